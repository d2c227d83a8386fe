//! Places the camera: on the player's body, at a fixed angle, on what a spectator watches, or circling behind the menu.
//! That is the [`Rig`]. A script's shot is laid over it.

mod chase;
mod fixed_angle;
mod overview;
mod rig;
mod scripted;
mod spectator;

use bevy::prelude::*;
use bevy_egui::PrimaryEguiContext;
use starloom_kinds::{Camera as Viewpoint, EntityId, Flight, PlayerControls, Vehicle};
use starloom_protocol::{CameraShot, Cue, EntityKind, EntityView, WorldTarget};
use starloom_render::{CameraShake, CueMessage, Frame, MainCamera, MatchView, SimulateSet};

pub use overview::up_at;
pub use rig::Rig;
pub use spectator::{Spectator, focus};

use self::chase::{BEHIND_DIP, Chase};
use self::fixed_angle::FixedAngle;
use self::scripted::{CameraPose, ScriptedCamera};
use crate::input::{ControlMode, Controls, FlightControls};
use crate::screen::{Screen, Takeover};
use crate::session::{Collision, LocalPlayerView};

/// Degrees by which the mode's field of view widens at a ship's top speed, or through the eyes.
const WIDENING: f32 = 14.0;
/// Meters that the camera keeps from whatever is solid.
const MARGIN: f32 = 0.35;
/// How far the crosshair reaches.
const AIM_RANGE: f32 = 400.0;
/// How far the keys may lead a ship's nose, in radians.
const MAX_LEAD: f32 = 0.45;

pub fn plugin(app: &mut App) {
    app.init_resource::<Rig>()
        .init_resource::<Spectator>()
        .add_systems(PreStartup, spawn)
        .add_systems(Update, turn.in_set(SimulateSet::Turn).run_if(in_state(Screen::Match)))
        .add_systems(Update, (place, apply).chain().in_set(Frame::PlaceCamera));
}

fn spawn(mut commands: Commands) {
    let perspective = PerspectiveProjection { near: 0.1, far: 1e7, ..default() };
    commands.spawn((MainCamera, Camera3d::default(), Projection::Perspective(perspective), PrimaryEguiContext));
}

/// The share of the way that something moves in this frame, if it closes the gap at `rate` times a second.
fn ease(rate: f32, time: &Time<Real>) -> f32 {
    1.0 - (-rate * time.delta_secs()).exp()
}

/// Turns before the ticks of the frame, so that a shot goes where the crosshair is now.
fn turn(
    controls: Controls,
    (match_view, flight_controls, time): (Res<MatchView>, Res<FlightControls>, Res<Time<Real>>),
    (collision, player_view): (Res<Collision>, Res<LocalPlayerView>),
    mut rig: ResMut<Rig>,
) {
    let (control_mode, body) = (ControlMode::of(&match_view), match_view.steered());
    let has_own_angle = match_view.mode().is_some_and(|mode| mode.controls.camera.has_fixed_angle());
    let is_held = player_view.player.camera.is_some_and(CameraShot::takes_view) && !control_mode.is_in_ship();
    let can_look = !is_held && match_view.mode().is_none_or(|mode| mode.controls.look);
    let look = if can_look { controls.look() } else { Vec2::ZERO };
    match (control_mode, body) {
        _ if has_own_angle => {}
        (ControlMode::Cruising(Flight::Keys), Some(ship)) => steer(ship, flight_controls.swing, &match_view, &mut rig),
        (ControlMode::Hovering | ControlMode::Cruising(_), Some(ship)) if !ship.grounded => rig.turn_freely(look),
        (ControlMode::Walking(Viewpoint::Behind), _) => {
            let nod = (-BEHIND_DIP - rig.pitch()) * ease(6.0, &time);
            rig.turn_upright(vec2(look.x, nod));
        }
        _ => rig.turn_upright(look),
    }
    let hit = collision.raycast(rig.pivot, rig.forward(), AIM_RANGE, body.map(|body| body.id));
    // Aiming at what is nearer than the muzzle would spin the walker round.
    rig.aim = rig.pivot + rig.forward() * hit.as_ref().map_or(AIM_RANGE, |hit| hit.distance.max(2.5));
    let entity = hit.and_then(|hit| match_view.current.entity(hit.entity));
    rig.target = entity.filter(|entity| entity.health[1] > 0.0 && control_mode.has_crosshair()).map(|entity| entity.id);
}

/// Swings the view, which is the course, as fast as the ship can follow it.
fn steer(ship: &EntityView, swing: Vec2, match_view: &MatchView, rig: &mut Rig) {
    let turn = swing * match_view.definition::<Vehicle>(ship).map_or(0.0, |it| it.turn.to_radians()) * match_view.delta;
    if ship.grounded {
        return rig.turn_upright(turn);
    }
    rig.turn_freely(turn);
    rig.keep_near(ship.rotation * Vec3::Z, MAX_LEAD);
}

/// What was on show in the last frame.
#[derive(Default)]
struct LastFrame {
    generation: u64,
    player: Option<EntityId>,
    tick: u64,
}

fn place(
    controls: Controls,
    mut match_view: ResMut<MatchView>,
    collision: Res<Collision>,
    (player_view, flight_controls, takeover, time): (
        Res<LocalPlayerView>,
        Res<FlightControls>,
        Res<Takeover>,
        Res<Time<Real>>,
    ),
    (mut rig, mut spectator): (ResMut<Rig>, ResMut<Spectator>),
    (mut chase, mut fixed_angle, mut seen): (Local<Chase>, Local<FixedAngle>, Local<LastFrame>),
) {
    if match_view.mode.is_none() {
        return;
    }
    let now = LastFrame { generation: match_view.generation, player: match_view.player, tick: match_view.current.tick };
    let last = std::mem::replace(&mut *seen, now);
    let (is_new, control_mode) = (last.generation != match_view.generation, ControlMode::of(&match_view));
    match_view.eyes = match player_view.player.camera.and_then(|shot| shot.position) {
        _ if takeover.view.is_some() => None,
        Some(WorldTarget::Entity(id)) => {
            match_view.current.entity(id).filter(|it| it.kind == EntityKind::Character).map(|it| it.id)
        }
        None if control_mode == ControlMode::Walking(Viewpoint::FirstPerson) => match_view.player,
        _ => None,
    };
    if match_view.local_player.is_none() {
        return overview::circle(&match_view, &mut rig);
    }
    if let Some(mode) = match_view.mode().filter(|mode| mode.controls.camera.has_fixed_angle()) {
        let subject = match_view.steered().or_else(|| match_view.outermost(player_view.player.watching?));
        spectator.subject = subject.map(|entity| entity.id);
        return fixed_angle.place(mode, subject, (&controls, &match_view, &time), is_new, &mut rig);
    }
    *fixed_angle = default();
    if control_mode != ControlMode::Watching {
        let cuts = is_new
            || last.player != match_view.player
            || (last.tick != match_view.current.tick && match_view.is_player_turned());
        return chase.place(&match_view, &collision, &time, flight_controls.swing, cuts, &mut rig);
    }
    if is_new {
        *spectator = default();
        overview::establishing_shot(&match_view, &mut rig);
    } else if last.player.is_some() {
        *spectator = Spectator::after_death(&rig);
    }
    spectator.choose(&controls, &match_view, &player_view, is_new, &mut rig);
    spectator.place(&controls, &match_view, &collision, &time, &mut rig);
}

/// How much of `length` the camera can go along `direction`. It passes through walkers, who would make it jump about.
fn clearance(
    collision: &Collision,
    match_view: &MatchView,
    from: Vec3,
    direction: Vec3,
    length: f32,
    body: Option<EntityId>,
) -> f32 {
    let (mut gone, mut ignored) = (0.0, body);
    for _ in 0..4 {
        let reach = length - gone + 4.0 * MARGIN;
        let Some(hit) = collision.raycast(from + direction * gone, direction, reach, ignored) else { return length };
        gone += hit.distance;
        match match_view.current.entity(hit.entity) {
            Some(walker) if walker.kind == EntityKind::Character => ignored = Some(walker.id),
            // A glancing surface is nearer to the side than it is ahead.
            _ => return (gone - MARGIN / hit.normal.dot(direction).abs().max(0.25)).clamp(0.0, length),
        }
    }
    gone.min(length)
}

fn apply(
    (rig, match_view, player_view): (Res<Rig>, Res<MatchView>, Res<LocalPlayerView>),
    (screen, time): (Res<State<Screen>>, Res<Time<Real>>),
    (mut shake, mut cues): (ResMut<CameraShake>, MessageReader<CueMessage>),
    camera: Single<(&mut Transform, &mut Projection), With<MainCamera>>,
    (mut scripted, mut widening): (Local<ScriptedCamera>, Local<f32>),
) {
    let speed =
        |ship: &EntityView| Some(ship.velocity.length() / match_view.definition::<Vehicle>(ship)?.speed.max(1.0));
    let wanted = match ControlMode::of(&match_view) {
        ControlMode::Walking(viewpoint) => f32::from(viewpoint == Viewpoint::FirstPerson && match_view.eyes.is_some()),
        _ => match_view.steered().and_then(speed).unwrap_or_default().min(1.0),
    };
    *widening = widening.lerp(wanted, ease(4.0, &time));
    let fov = match_view.mode().map_or_else(|| PlayerControls::default().fov, |mode| mode.controls.fov);
    let own = CameraPose {
        transform: Transform::from_translation(rig.pivot - rig.forward() * rig.distance).with_rotation(rig.rotation),
        fov: (fov + WIDENING * *widening).to_radians(),
    };
    let shown = scripted.follow(player_view.player.camera, own, &rig, &match_view);

    shake.strength = (shake.strength - 1.8 * time.delta_secs()).max(0.0);
    for cue in cues.read() {
        if let Cue::Shake { strength, .. } = **cue {
            shake.add(strength);
        }
    }
    let strength = if *screen == Screen::Match { 0.03 * shake.strength.powi(2) } else { 0.0 };
    let [yaw, pitch, roll] = [37.0, 43.0, 29.0].map(|rate| (time.elapsed_secs_wrapped() * rate).sin() * strength);
    let (mut transform, mut projection) = camera.into_inner();
    *transform = shown.transform * Transform::from_rotation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll));
    if let Projection::Perspective(perspective) = &mut *projection {
        perspective.fov = shown.fov;
    }
}
