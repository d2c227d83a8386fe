//! Places the camera: on the player's body, on what a spectator watches, or circling behind the menu.

mod chase;
mod overview;
mod rig;
mod spectator;

use bevy::prelude::*;
use bevy_egui::PrimaryEguiContext;
use starloom_kinds::{Camera as Viewpoint, EntityId, Flight, Vehicle};
use starloom_protocol::{EntityKind, EntityView};

pub use overview::up_at;
pub use rig::Rig;
pub use spectator::Spectator;

use self::chase::{BEHIND_DIP, Chase};
use crate::input::{ControlMode, Controls, FlightControls};
use crate::screen::{Screen, Takeover};
use crate::session::{Collision, LocalPlayerView};
use crate::view::{CameraShake, Frame, MainCamera, MatchView, Step};

/// Degrees from the top of the picture to the bottom, and how many more at a ship's top speed or through the eyes.
const FIELD_OF_VIEW: f32 = 58.0;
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
        .add_systems(Update, turn.in_set(Step::Turn).run_if(in_state(Screen::Match)))
        .add_systems(Update, (place, apply).chain().in_set(Frame::PlaceCamera));
}

fn spawn(mut commands: Commands) {
    let perspective = PerspectiveProjection { fov: FIELD_OF_VIEW.to_radians(), near: 0.1, far: 1e7, ..default() };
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
    collision: Res<Collision>,
    mut rig: ResMut<Rig>,
) {
    let (control_mode, body) = (ControlMode::of(&match_view), match_view.steered());
    match (control_mode, body) {
        (ControlMode::Cruising(Flight::Keys), Some(ship)) => steer(ship, flight_controls.swing, &match_view, &mut rig),
        (ControlMode::Hovering | ControlMode::Cruising(_), Some(ship)) if !ship.grounded => {
            rig.turn_freely(controls.look())
        }
        (ControlMode::Walking(Viewpoint::Behind), _) => {
            let nod = (-BEHIND_DIP - rig.pitch()) * ease(6.0, &time);
            rig.turn_upright(vec2(controls.look().x, nod));
        }
        _ => rig.turn_upright(controls.look()),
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
struct Seen {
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
    (mut chase, mut seen): (Local<Chase>, Local<Seen>),
) {
    if match_view.mode.is_none() {
        return;
    }
    let now = Seen { generation: match_view.generation, player: match_view.player, tick: match_view.current.tick };
    let last = std::mem::replace(&mut *seen, now);
    let (is_new, control_mode) = (last.generation != match_view.generation, ControlMode::of(&match_view));
    match_view.eyes = match_view
        .player
        .filter(|_| control_mode == ControlMode::Walking(Viewpoint::FirstPerson) && takeover.view.is_none());
    if match_view.local_player.is_none() {
        return overview::circle(&match_view, &mut rig);
    }
    if control_mode != ControlMode::Watching {
        let cuts = is_new
            || last.player != match_view.player
            || (last.tick != match_view.current.tick && match_view.is_player_turned());
        return chase.place(&match_view, &collision, &time, flight_controls.swing, cuts, &mut rig);
    }
    if is_new {
        *spectator = default();
        overview::star_charts(&match_view, &mut rig);
    } else if last.player.is_some() {
        *spectator = Spectator::bereaved(&rig);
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
    rig: Res<Rig>,
    match_view: Res<MatchView>,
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

    let haste =
        |ship: &EntityView| Some(ship.velocity.length() / match_view.definition::<Vehicle>(ship)?.speed.max(1.0));
    let widening = WIDENING * match_view.steered().and_then(haste).unwrap_or(match_view.eyes.is_some().into()).min(1.0);
    if let Projection::Perspective(perspective) = &mut *projection {
        perspective.fov = perspective.fov.lerp((FIELD_OF_VIEW + widening).to_radians(), ease(4.0, &time));
    }
}
