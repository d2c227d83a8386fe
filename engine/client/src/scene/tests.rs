//! The whole scene with no renderer, seen through the meshes that it makes.

use std::collections::BTreeSet;

use bevy::gltf::Gltf;
use bevy::render::storage::ShaderBuffer;
use starloom_kinds::EntityId;
use starloom_loader::load_fixture;
use starloom_sim::{Cue, ThingKind, ThingView};

use super::materials::{Air, Shield, Solid, Sprite};
use super::*;
use crate::quality::{Pace, Quality};
use crate::stage::{Cued, MainCamera};
use crate::{assets, stage};

const CONTENT: &str = r##"
[planet.home]
radius = 5
gravity = 9
colors.land = "#00ff00"
scatter.trees = { prop = "tree", count = 1 }
[prop.tree]
parts.trunk.size = [1, 90, 1]
[character.walker]
health = 50
parts.body.glow = 0
"##;

fn thing(id: u64, kind: ThingKind, definition: &str, position: Vec3) -> ThingView {
    ThingView {
        id: EntityId(id),
        kind,
        definition: definition.into(),
        team: None,
        position,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
        velocity: Vec3::ZERO,
        gravity_up: None,
        planet: None,
        grounded: true,
        effort: 0.0,
        aim: Vec3::Z,
        health: [1.0; 2],
        shield: [0.0; 2],
        weapon: None,
        cooling: 0.0,
        secondary: None,
        secondary_cooling: 0.0,
        hook: None,
        pose: None,
        is_down: false,
        aboard: None,
        pilot: None,
    }
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((assets::source_plugin, MinimalPlugins, AssetPlugin::default()));
    app.init_asset::<Mesh>().init_asset::<Image>().init_asset::<ShaderBuffer>().init_asset::<Gltf>();
    app.init_asset::<StandardMaterial>().init_asset::<Solid>().init_asset::<Air>().init_asset::<Sprite>();
    app.init_asset::<Shield>().insert_resource(Quality::Low).init_resource::<Pace>();
    app.add_plugins((stage::plugin, assets::plugin, without_renderer));
    app.world_mut().spawn((MainCamera, Transform::from_xyz(0.0, 80.0, 0.0)));
    app.world_mut().resource_mut::<Stage>().current.things = vec![
        thing(1, ThingKind::Planet, "t:home", Vec3::ZERO),
        thing(2, ThingKind::Character, "t:walker", Vec3::Y * 9.0),
    ];
    app
}

/// Every mesh there is, once a frame has been drawn and what it dropped has been freed.
fn meshes(app: &mut App) -> BTreeSet<AssetId<Mesh>> {
    app.update();
    app.update();
    app.world().resource::<Assets<Mesh>>().ids().collect()
}

fn reload(app: &mut App, content: &str) -> BTreeSet<AssetId<Mesh>> {
    let loaded = load_fixture(&[("t/content/a.toml", content)]);
    assert!(loaded.diagnostics.is_empty(), "{:?}", loaded.diagnostics);
    app.world_mut().resource_mut::<Stage>().catalog = loaded.catalog;
    meshes(app)
}

#[test]
fn a_reload_remakes_only_what_looks_different_and_leaks_nothing() {
    let mut app = app();
    let mut check = |from: &str, to: &str, remade: std::ops::Range<usize>| {
        let census = |app: &App| (app.world().entity_count(), app.world().resource::<Assets<Solid>>().len());
        let (before, census_before) = (reload(&mut app, CONTENT), census(&app));
        let after = reload(&mut app, &CONTENT.replace(from, to));
        assert!(remade.contains(&after.difference(&before).count()), "{to}: {:?}", after.difference(&before));
        assert_eq!((after.len(), census(&app)), (before.len(), census_before), "{to}");
    };
    check("health = 50", "health = 60", 0..1);
    check("gravity = 9", "gravity = 3", 0..1);
    check("glow = 0", "glow = 1", 1..2);
    // The prop's own mesh, its grove's, and that grove's shadows.
    check("[1, 90, 1]", "[2, 90, 2]", 3..4);
    check("#00ff00", "#ff0000", 5..99);
}

#[test]
fn the_dead_linger_and_the_removed_do_not() {
    let check = |dies: bool, figures_after: [(f32, usize); 2]| {
        let mut app = app();
        reload(&mut app, CONTENT);
        let thing = app.world_mut().resource_mut::<Stage>().current.things.pop().unwrap();
        app.world_mut().write_message_batch(dies.then_some(Cued(Cue::Died { thing, by: None })));
        for (seconds, expected) in figures_after {
            app.world_mut().resource_mut::<Stage>().delta = seconds;
            app.update();
            assert_eq!(app.world_mut().query::<&things::Figure>().iter(app.world()).count(), expected);
        }
    };
    check(true, [(1.0, 1), (2.0, 0)]);
    check(false, [(0.0, 0), (0.0, 0)]);
}

#[test]
fn a_pack_that_is_removed_and_comes_back_leaves_and_finds_its_things() {
    let mut app = app();
    let sky = reload(&mut app, "");
    let all = reload(&mut app, CONTENT);
    assert!(all.len() > sky.len());
    assert_eq!(reload(&mut app, ""), sky);
    assert_eq!(reload(&mut app, CONTENT).len(), all.len());
}
