//! Places the camera: over a walker's shoulder, behind a ship, free for a spectator, or circling behind the menu.

mod overview;
mod rig;

use bevy::prelude::*;
use bevy_egui::PrimaryEguiContext;
use starloom_kinds::{Character, EntityId, Vehicle};
use starloom_sim::{Sim, ThingKind, ThingView};

pub use overview::up_at;
pub use rig::Rig;

use crate::controls::Controls;
use crate::screen::Screen;
use crate::session::{Session, Step};
use crate::stage::{CameraShake, Frame, MainCamera, Stage};

/// Degrees from the top of the picture to the bottom, and how many more at a ship's top speed.
const FIELD_OF_VIEW: f32 = 58.0;
const SPEED_WIDENING: f32 = 14.0;
/// Metres that the camera keeps from whatever is solid.
const MARGIN: f32 = 0.35;
/// How far the crosshair reaches.
const SIGHT: f32 = 400.0;
const SPECTATOR_SPEED: f32 = 25.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Rig>()
        .add_systems(PreStartup, spawn)
        .add_systems(Update, turn.in_set(Step::Turn).run_if(in_state(Screen::Match)))
        .add_systems(Update, (place, apply).chain().in_set(Frame::PlaceCamera));
}

fn spawn(mut commands: Commands) {
    let lens = PerspectiveProjection { fov: FIELD_OF_VIEW.to_radians(), near: 0.1, far: 1e7, ..default() };
    commands.spawn((MainCamera, Camera3d::default(), Projection::Perspective(lens), PrimaryEguiContext));
}

/// The share of the way that something moves in this frame, if it closes the gap at `rate` times a second.
fn ease(rate: f32, time: &Time<Real>) -> f32 {
    1.0 - (-rate * time.delta_secs()).exp()
}

/// Turns before the ticks of the frame, so that a shot goes where the crosshair is now.
fn turn(controls: Controls, stage: Res<Stage>, session: NonSend<Session>, mut rig: ResMut<Rig>) {
    let body = stage.steered();
    match body {
        Some(ship) if ship.kind == ThingKind::Vehicle && !ship.grounded => rig.turn_freely(controls.look()),
        _ => rig.turn_upright(controls.look()),
    }
    let Some(sim) = &session.sim else { return };
    let hit = sim.raycast(rig.pivot, rig.forward(), SIGHT, body.map(|body| body.id));
    // Aiming at what is nearer than the muzzle would spin the walker round.
    rig.aim = rig.pivot + rig.forward() * hit.as_ref().map_or(SIGHT, |hit| hit.distance.max(2.5));
    let thing = hit.and_then(|hit| stage.current.thing(hit.entity));
    rig.target = thing.filter(|thing| thing.health[1] > 0.0).map(|thing| thing.id);
}

/// What the camera was on in the last frame.
#[derive(Default)]
struct Followed {
    generation: u64,
    player: Option<EntityId>,
    /// From the body to the pivot, as the camera sees it. It glides, as when boarding a ship.
    offset: Vec3,
    body: Option<EntityId>,
    planet: Option<EntityId>,
}

fn place(
    controls: Controls,
    stage: Res<Stage>,
    session: NonSend<Session>,
    time: Res<Time<Real>>,
    mut rig: ResMut<Rig>,
    mut followed: Local<Followed>,
) {
    let Some(sim) = &session.sim else { return };
    let is_new = std::mem::replace(&mut followed.generation, stage.generation) != stage.generation;
    let is_reborn = std::mem::replace(&mut followed.player, stage.player) != stage.player;
    match stage.steered() {
        _ if session.is_backdrop => overview::circle(&stage, &mut rig),
        Some(body) => {
            let cuts = is_new || is_reborn;
            steady(body, &stage, &time, cuts, &mut followed, &mut rig);
            trail(body, &stage, sim, if cuts { 1.0 } else { ease(6.0, &time) }, &mut followed, &mut rig);
        }
        None if is_new => overview::survey(&stage, &mut rig),
        None => spectate(controls.movement(), &stage, sim, &time, &mut rig),
    }
}

/// Keeps the horizon level around `body`.
fn steady(body: &ThingView, stage: &Stage, time: &Time<Real>, cuts: bool, followed: &mut Followed, rig: &mut Rig) {
    let pose = stage.pose(body);
    let earlier = stage.previous.thing(body.id).and_then(|before| before.gravity_up);
    let gravity_up = body.gravity_up.map(|up| earlier.unwrap_or(up).lerp(up, stage.blend).normalize_or(up));
    let up = gravity_up.unwrap_or(*pose.up());
    let is_same_ground = std::mem::replace(&mut followed.planet, body.planet) == body.planet && up.dot(rig.up) > 0.8;
    if cuts {
        rig.face((pose.rotation * Vec3::Z).reject_from(up).normalize_or_zero() - up * 0.25, up);
    } else if gravity_up.is_some() && is_same_ground {
        rig.carry(up);
    } else {
        rig.up = up;
    }
    let is_flying = body.kind == ThingKind::Vehicle && !body.grounded;
    rig.level(ease(if is_flying { 2.5 } else { 10.0 }, time));
}

/// Hangs the camera behind `body`, and as much nearer as it takes to stay out of the ground.
fn trail(body: &ThingView, stage: &Stage, sim: &Sim, glide: f32, followed: &mut Followed, rig: &mut Rig) {
    let position = stage.pose(body).translation;
    let (anchor, offset, distance) = if let Some(ship) = stage.definition::<Vehicle>(body) {
        (position, Vec3::Y * ship.radius * 1.5, ship.radius * 4.5 + 1.0)
    } else {
        let (height, radius) = stage.definition::<Character>(body).map_or((1.8, 0.45), |it| (it.height, it.radius));
        (position + rig.up * height * 0.85, Vec3::new(radius * 2.1, height * 0.35, 0.0), height * 2.0 + radius * 3.5)
    };
    if followed.body.replace(body.id) != Some(body.id) && glide < 1.0 {
        followed.offset = rig.rotation.inverse() * (rig.pivot - anchor);
    }
    followed.offset = followed.offset.lerp(offset, glide);
    let to_pivot = rig.rotation * followed.offset;
    let side = to_pivot.normalize_or(rig.up);
    rig.pivot = anchor + side * clearance(sim, stage, anchor, side, to_pivot.length(), Some(body.id));
    // It darts in at once, and eases back out.
    let wanted = rig.distance.lerp(distance, glide);
    rig.distance = clearance(sim, stage, rig.pivot, -rig.forward(), wanted, Some(body.id));
}

fn spectate(wish: Vec3, stage: &Stage, sim: &Sim, time: &Time<Real>, rig: &mut Rig) {
    rig.pivot -= rig.forward() * std::mem::take(&mut rig.distance);
    let up = overview::up_at(stage, rig.pivot).unwrap_or(rig.up);
    if up.dot(rig.up) > 0.8 {
        rig.carry(up);
    }
    rig.up = up;
    rig.level(ease(4.0, time));
    let step = rig.flight(wish) * SPECTATOR_SPEED * time.delta_secs();
    if let Some(direction) = step.try_normalize() {
        rig.pivot += direction * clearance(sim, stage, rig.pivot, direction, step.length(), None);
    }
}

/// How much of `length` the camera can go along `direction`. It passes through walkers, who would make it jump about.
fn clearance(sim: &Sim, stage: &Stage, from: Vec3, direction: Vec3, length: f32, body: Option<EntityId>) -> f32 {
    let (mut gone, mut ignored) = (0.0, body);
    for _ in 0..4 {
        let reach = length - gone + 4.0 * MARGIN;
        let Some(hit) = sim.raycast(from + direction * gone, direction, reach, ignored) else { return length };
        gone += hit.distance;
        match stage.current.thing(hit.entity) {
            Some(walker) if walker.kind == ThingKind::Character => ignored = Some(walker.id),
            // A glancing surface is nearer to the side than it is ahead.
            _ => return (gone - MARGIN / hit.normal.dot(direction).abs().max(0.25)).clamp(0.0, length),
        }
    }
    gone.min(length)
}

fn apply(
    rig: Res<Rig>,
    stage: Res<Stage>,
    screen: Res<State<Screen>>,
    time: Res<Time<Real>>,
    mut shake: ResMut<CameraShake>,
    camera: Single<(&mut Transform, &mut Projection), With<MainCamera>>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    shake.strength = (shake.strength - 1.8 * time.delta_secs()).max(0.0);
    let strength = if *screen == Screen::Match { 0.03 * shake.strength.powi(2) } else { 0.0 };
    let [yaw, pitch, roll] = [37.0, 43.0, 29.0].map(|rate| (time.elapsed_secs_wrapped() * rate).sin() * strength);
    transform.translation = rig.pivot - rig.forward() * rig.distance;
    transform.rotation = rig.rotation * Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);

    let haste = |ship: &ThingView| Some(ship.velocity.length() / stage.definition::<Vehicle>(ship)?.speed.max(1.0));
    let widening = SPEED_WIDENING * stage.steered().and_then(haste).unwrap_or(0.0).min(1.0);
    if let Projection::Perspective(lens) = &mut *projection {
        lens.fov = lens.fov.lerp((FIELD_OF_VIEW + widening).to_radians(), ease(4.0, &time));
    }
}
