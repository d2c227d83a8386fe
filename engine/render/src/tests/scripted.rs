//! What scripts change in the picture: tints, visibility, clips, effects and ghosts.

use starloom_kinds::Color;
use starloom_protocol::{ClipEnd, ClipId, Drawing, ModelKind, Playback, Shape, ShapeKind, WorldTarget};

use super::assets::{app_with, model_pack, wait_for};
use super::*;
use crate::appearance::ModelRig;
use crate::effects::Particles;

/// The tint of each mesh that has one.
fn tints(app: &mut App) -> Vec<Vec4> {
    meshes(app);
    let mut meshes = app.world_mut().query::<&MeshMaterial3d<LitMaterial>>();
    let materials = app.world().resource::<Assets<LitMaterial>>();
    let tints = meshes.iter(app.world()).map(|it| materials.get(it).unwrap().params.tint);
    tints.filter(|tint| *tint != Vec4::ONE).collect()
}

#[test]
fn a_tint_reaches_every_mesh_follows_an_edit_and_leaves_no_material_behind() {
    let mut app = with_knight();
    let materials = |app: &App| app.world().resource::<Assets<LitMaterial>>().len();
    let before = materials(&app);
    match_view(&mut app).current.entities[1].tint = Some(Color::hex(0xff0000));
    let tinted = tints(&mut app);
    assert!(tinted.len() > 3 && tinted.iter().all(|tint| *tint == vec4(1.0, 0.0, 0.0, 1.0)), "{tinted:?}");
    assert_eq!(materials(&app), before + 2, "one for the opaque parts, and one for the glass");
    reload(&mut app, &CONTENT.replace("[1, 2, 1]", "[1, 3, 1]"));
    assert_eq!(tints(&mut app), tinted);
    match_view(&mut app).current.entities[1].tint = None;
    assert_eq!((tints(&mut app), materials(&app)), (vec![], before));
}

#[test]
fn an_entity_is_hidden_and_shown_again() {
    let mut app = with_knight();
    for is_visible in [false, true] {
        match_view(&mut app).current.entities[1].is_visible = is_visible;
        app.update();
        let visual = app.world().resource::<entities::VisualIndex>()[&EntityId(2)];
        assert_eq!(app.world().get(visual) != Some(&Visibility::Hidden), is_visible);
    }
}

#[test]
fn a_ghost_is_translucent_and_goes_with_its_time_or_its_entity() {
    let mut app = with_knight();
    let before = count::<Mesh3d>(&mut app);
    let ghost = Shape {
        kind: ShapeKind::Ghost { kind: ModelKind::Character, definition: "t:walker".into(), team: None, scale: 1.0 },
        at: WorldTarget::Entity(EntityId(2)),
        offset: Vec3::X,
        up: None,
        forward: Vec3::Z,
        color: Color::hex(0x00ff00),
        opacity: 0.2,
        end: 10,
    };
    let orphan = Shape { at: WorldTarget::Entity(EntityId(9)), ..ghost.clone() };
    match_view(&mut app).drawings = vec![Arc::new(Drawing { shapes: vec![ghost, orphan] })];
    assert_eq!(tints(&mut app), [vec4(0.0, 1.0, 0.0, 0.2)]);
    match_view(&mut app).current.tick = 10;
    assert_eq!(count::<Mesh3d>(&mut app), before);
}

#[test]
fn an_attached_effect_keeps_about_its_count_of_particles_alive_at_any_frame_rate() {
    for seconds in [0.01, 0.1, 5.0] {
        let mut app = app();
        app.insert_resource(Quality::High);
        reload(&mut app, &format!("{CONTENT}[effect.fire]\nemitters.a = {{ count = 100, seconds = 1 }}"));
        match_view(&mut app).current.effects = vec![(EntityId(2), "t:fire".into())];
        while match_view(&mut app).time < 1.5 {
            match_view(&mut app).time += f64::from(seconds);
            match_view(&mut app).delta = seconds;
            app.update();
        }
        let alive = app.world().resource::<Particles>().count();
        assert!((65..=101).contains(&alive), "{alive} at {seconds}");
    }
}

#[test]
fn a_scripted_clip_shows_the_frame_of_the_match_s_time() {
    let mut app = app_with(&model_pack());
    app.add_plugins(bevy::animation::AnimationPlugin);
    let hand = wait_for(&mut app, |world| world.query::<&ModelRig>().single(world).ok()?.hand);
    let mut check = |end, time: f64, height: f32| {
        let playback = Playback { clip: ClipId::of("wave"), since: 0, played: 0.0, speed: 1.0, blend: 0.0, end };
        match_view(&mut app).current.animations = vec![(EntityId(2), playback)];
        match_view(&mut app).time = time;
        wait_for(&mut app, |world| ((world.get::<Transform>(hand)?.translation.y - height).abs() < 1e-3).then_some(()));
    };
    check(ClipEnd::Hold, 0.25, 1.75);
    check(ClipEnd::Loop, 5.5, 3.5);
    check(ClipEnd::Hold, 9.0, 7.0);
    check(ClipEnd::Return, 0.75, 5.25);
    check(ClipEnd::Return, 9.0, 7.0);
}
