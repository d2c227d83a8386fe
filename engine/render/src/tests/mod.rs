//! The whole scene with no renderer, seen through the meshes that it makes.

pub mod assets;
mod scripted;

use std::collections::BTreeSet;

use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::render::storage::ShaderBuffer;
use starloom_kinds::EntityId;
use starloom_loader::load_fixture;
use starloom_protocol::{Cue, EntityKind, EntityView, RideView, ShotView};

use super::materials::{AtmosphereMaterial, LitMaterial, ShieldMaterial, SpriteMaterial};
use super::*;
use crate::quality::Quality;
use crate::view::{CueMessage, MainCamera};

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
[character.knight]
shell.color = "#00ffff"
parts.body.size = [1, 2, 1]
parts.arm = { position = [1, 1, 0], pivot = [1, 2, 0], mirror = true }
parts.visor.opacity = 0.5
poses.cheer = { ease = 0, parts.arm.offset = [0, 7, 0] }
[vehicle.turret]
seat.open = true
[weapon.rocket]
projectile.parts.nose.shape = "cone"
[track.line]
closed = false
points = [{ position = [0, 0, 0] }, { position = [0, 0, 50], sign = "tree" }]
"##;

fn entity(id: u64, kind: EntityKind, definition: &str, position: Vec3) -> EntityView {
    EntityView { position, grounded: true, health: [1.0; 2], ..EntityView::new(EntityId(id), kind, definition.into()) }
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), bevy::state::app::StatesPlugin));
    app.init_asset::<Mesh>().init_asset::<Image>().init_asset::<ShaderBuffer>();
    app.init_asset::<SkinnedMeshInverseBindposes>().init_asset::<AnimationClip>().init_asset::<AnimationGraph>();
    app.init_asset::<LitMaterial>().init_asset::<AtmosphereMaterial>().init_asset::<SpriteMaterial>();
    app.init_asset::<ShieldMaterial>().insert_resource(Quality::Low);
    app.add_plugins(without_renderer);
    app.world_mut().spawn((MainCamera, Transform::from_xyz(0.0, 80.0, 0.0)));
    app.world_mut().resource_mut::<MatchView>().current.entities = vec![
        entity(1, EntityKind::Planet, "t:home", Vec3::ZERO),
        entity(2, EntityKind::Character, "t:walker", Vec3::Y * 9.0),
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
    app.world_mut().resource_mut::<MatchView>().catalog = loaded.catalog;
    meshes(app)
}

#[test]
fn a_reload_remakes_only_what_looks_different_and_leaks_nothing() {
    let mut app = app();
    let mut check = |from: &str, to: &str, remade: std::ops::Range<usize>| {
        let census = |app: &App| (app.world().entity_count(), app.world().resource::<Assets<LitMaterial>>().len());
        let (before, census_before) = (reload(&mut app, CONTENT), census(&app));
        let after = reload(&mut app, &CONTENT.replace(from, to));
        assert!(remade.contains(&after.difference(&before).count()), "{to}: {:?}", after.difference(&before));
        assert_eq!((after.len(), census(&app)), (before.len(), census_before), "{to}");
    };
    check("health = 50", "health = 60", 0..1);
    check("gravity = 9", "gravity = 3", 0..1);
    check("glow = 0", "glow = 1", 1..2);
    // The prop's own mesh, its LOD mesh, its chunk's, and that chunk's shadows.
    check("[1, 90, 1]", "[2, 90, 2]", 4..5);
    check("#00ff00", "#ff0000", 5..99);
}

#[test]
fn the_dead_linger_and_the_removed_do_not() {
    let check = |dies: bool, visuals_after: [(f32, usize); 2]| {
        let mut app = app();
        reload(&mut app, CONTENT);
        let entity = app.world_mut().resource_mut::<MatchView>().current.entities.pop().unwrap();
        app.world_mut().write_message_batch(dies.then_some(CueMessage(Cue::Died { entity: entity.into(), by: None })));
        for (seconds, expected) in visuals_after {
            app.world_mut().resource_mut::<MatchView>().delta = seconds;
            app.update();
            assert_eq!(app.world_mut().query::<&entities::EntityVisual>().iter(app.world()).count(), expected);
        }
    };
    check(true, [(1.0, 1), (2.0, 0)]);
    check(false, [(0.0, 0), (0.0, 0)]);
}

#[test]
fn a_pack_that_is_removed_and_comes_back_leaves_and_finds_its_entities() {
    let mut app = app();
    let sky = reload(&mut app, "");
    let all = reload(&mut app, CONTENT);
    assert!(all.len() > sky.len());
    assert_eq!(reload(&mut app, ""), sky);
    assert_eq!(reload(&mut app, CONTENT).len(), all.len());
}

/// The app with a knight in place of the walker.
fn with_knight() -> App {
    let mut app = app();
    match_view(&mut app).current.entities[1].definition = "t:knight".into();
    reload(&mut app, CONTENT);
    app
}

fn match_view(app: &mut App) -> &mut MatchView {
    app.world_mut().resource_mut::<MatchView>().into_inner()
}

/// How many entities have a `C`, a second later.
fn count<C: Component>(app: &mut App) -> usize {
    match_view(app).delta = 1.0;
    meshes(app);
    app.world_mut().query::<&C>().iter(app.world()).count()
}

#[test]
fn a_pose_moves_the_parts_that_it_names_and_follows_an_edit() {
    let mut app = with_knight();
    let mut raised = |pose: Option<&str>, content: &str, height: f32| {
        match_view(&mut app).current.entities[1].pose = pose.map(Into::into);
        reload(&mut app, content);
        // Hidden joints are left as they are, and with no renderer nothing else would show these.
        let all: Vec<_> = app.world_mut().query_filtered::<Entity, With<Mesh3d>>().iter(app.world()).collect();
        app.world_mut().insert_batch(all.into_iter().map(|submesh| (submesh, InheritedVisibility::VISIBLE)));
        count::<Mesh3d>(&mut app);
        let mut submeshes = app.world_mut().query_filtered::<&Transform, With<Mesh3d>>();
        submeshes.iter(app.world()).filter(|submesh| submesh.translation.y == height).count()
    };
    assert_eq!(raised(Some("cheer"), CONTENT, 7.0), 2);
    assert_eq!(raised(None, CONTENT, 7.0), 0);
    assert_eq!(raised(Some("cheer"), &CONTENT.replace("[0, 7, 0]", "[0, 8, 0]"), 8.0), 2);
}

#[test]
fn a_bubble_needs_some_shield_and_for_a_planet_a_team() {
    let mut app = with_knight();
    let mut bubbles = |shield: f32, team: Option<&str>| {
        for entity in &mut match_view(&mut app).current.entities {
            (entity.shield, entity.team) = ([shield, 9.0], team.map(Into::into));
        }
        count::<shields::Bubble>(&mut app)
    };
    assert_eq!([bubbles(9.0, None), bubbles(1.0, Some("red")), bubbles(0.0, Some("red"))], [1, 2, 0]);
}

#[test]
fn a_character_is_hidden_in_a_closed_seat_and_from_its_own_eyes() {
    let mut app = with_knight();
    match_view(&mut app).current.entities.push(entity(3, EntityKind::Vehicle, "t:turret", Vec3::Y * 9.0));
    let mut is_drawn = |content: &str, aboard: Option<u64>, eyes: Option<u64>| {
        match_view(&mut app).current.entities[1].aboard = aboard.map(EntityId);
        match_view(&mut app).eyes = eyes.map(EntityId);
        reload(&mut app, content);
        let visual = app.world().resource::<entities::VisualIndex>()[&EntityId(2)];
        app.world().get(visual) != Some(&Visibility::Hidden)
    };
    assert!(is_drawn(CONTENT, Some(3), None));
    assert!(!is_drawn(&CONTENT.replace("open = true", "open = false"), Some(3), None));
    assert!(!is_drawn(CONTENT, None, Some(2)));
}

#[test]
fn a_narrow_field_of_view_keeps_the_detail_of_what_is_far_away() {
    let mut app = with_knight();
    let camera = app.world_mut().query_filtered::<Entity, With<MainCamera>>().single(app.world()).unwrap();
    let mut is_afar = |degrees: f32| {
        let projection = Projection::Perspective(PerspectiveProjection { fov: degrees.to_radians(), ..default() });
        app.world_mut().entity_mut(camera).insert(projection);
        app.update();
        app.world_mut().query::<&appearance::AnimationState>().single(app.world()).unwrap().is_afar
    };
    assert_eq!([is_afar(58.0), is_afar(20.0)], [true, false]);
}

#[test]
fn a_camera_with_a_fixed_angle_keeps_small_parts_at_low_quality() {
    let mut app = with_knight();
    match_view(&mut app).mode = Some("t:m".into());
    let mut is_afar = |camera: &str| {
        reload(&mut app, &format!("{CONTENT}[mode.m]\ncontrols.camera = '{camera}'"));
        app.world_mut().query::<&appearance::AnimationState>().single(app.world()).unwrap().is_afar
    };
    assert_eq!(["shoulder", "overhead", "side"].map(&mut is_afar), [true, false, false]);
}

#[test]
fn a_hardpoint_shows_its_gun_which_swivels_as_far_as_it_may_and_follows_an_edit() {
    let mut app = with_knight();
    let ship = EntityView { aim_point: Some(Vec3::X * 99.0), ..entity(3, EntityKind::Vehicle, "t:ship", Vec3::ZERO) };
    match_view(&mut app).current.entities.push(ship);
    let mut guns = |hardpoints: &str| {
        let ship = "[weapon.gun]\nparts.barrel = {}\n[vehicle.ship]\nparts.hull = {}\nhardpoints";
        reload(&mut app, &format!("{CONTENT}{ship} = {{ {hardpoints} }}"));
        let mut guns =
            app.world_mut().query_filtered::<&Transform, (With<appearance::AnimationState>, With<ChildOf>)>();
        let turn = |gun: &Transform| (gun.rotation * Vec3::Z).angle_between(Vec3::Z).to_degrees().round();
        let mut guns: Vec<_> = guns.iter(app.world()).map(|gun| (gun.translation.x, turn(gun))).collect();
        guns.sort_by(|one, other| one.0.total_cmp(&other.0));
        guns
    };
    let both =
        "a = { weapon = 'gun', position = [1, 0, 0] }, b = { weapon = 'gun', position = [2, 0, 0], swivel = 180 }";
    assert_eq!(guns(both), [(1.0, 20.0), (2.0, 90.0)]);
    assert_eq!(guns("a = { weapon = 'gun', position = [3, 0, 0] }, empty = {}, bare.weapon = 'rocket'"), [(3.0, 20.0)]);
    assert_eq!(guns(""), []);
}

#[test]
fn rails_and_the_bodies_of_shots_come_and_go_and_leave_nothing() {
    let mut app = with_knight();
    let (before, position, rotation) = (count::<Mesh3d>(&mut app), Vec3::ZERO, Quat::IDENTITY);
    let shot = ShotView {
        serial: 1,
        weapon: "t:rocket".into(),
        team: None,
        position,
        velocity: Vec3::Z,
        flown: 0.0,
        rotation,
    };
    match_view(&mut app).current.shots = vec![shot];
    assert_eq!(count::<Mesh3d>(&mut app), before + 2);
    match_view(&mut app).current.shots.clear();
    match_view(&mut app).current.ride = Some(RideView { track: "t:line".into(), position, rotation });
    assert!(count::<Mesh3d>(&mut app) > before + 2);
    reload(&mut app, &CONTENT.replace("closed = false", "rails.gauge = 0"));
    assert_eq!(count::<Mesh3d>(&mut app), before + 2, "only the sign is left");
    match_view(&mut app).current.ride = None;
    assert_eq!(count::<Mesh3d>(&mut app), before);
}

#[test]
fn a_planet_that_dies_leaves_rubble_for_a_while() {
    let mut app = with_knight();
    let entity = match_view(&mut app).current.entities.remove(0);
    app.world_mut().write_message(CueMessage(Cue::Died { entity: entity.into(), by: None }));
    let counts = [(); 6].map(|()| count::<Mesh3d>(&mut app));
    assert!(counts[0] > counts[4] + 50 && counts[4] == counts[5], "{counts:?}");
}
