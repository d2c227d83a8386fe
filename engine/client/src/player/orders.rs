//! Turns controls into the commands that a behavior tree could also give.

use bevy::input::mouse::MouseWheel;
use bevy::prelude::*;
use starloom_kinds::{Camera as Viewpoint, Character, Flight};
use starloom_protocol::{CameraShot, Command, EntityKind, EntityView, Orders};
use starloom_render::{MainCamera, MatchView};

use super::AimAssist;
use super::pointer::{WorldPointer, on_plane};
use super::wheel::Wheel;
use crate::camera::Rig;
use crate::input::{Control, ControlMode, Controls, FlightControls, InputFocus};
use crate::session::{LocalPlayerView, PlayerCommand};
use crate::settings::Settings;

/// A ship aims no nearer than this at anything but a target, so that it does not veer as the ground slips by.
const FLIGHT_AIM: f32 = 400.0;
/// With no crosshair and no target, a walker aims this far ahead.
const LEVEL_AIM: f32 = 30.0;

pub fn give(
    controls: Controls,
    (rig, flight_controls, aim_assist): (Res<Rig>, Res<FlightControls>, Res<AimAssist>),
    (match_view, player_view, focus): (Res<MatchView>, Res<LocalPlayerView>, Res<InputFocus>),
    (pointer, camera): (Res<WorldPointer>, Single<&Transform, With<MainCamera>>),
    mut commanded: MessageWriter<PlayerCommand>,
    mut is_armed: Local<bool>,
) {
    // The click that closes a menu, works the HUD or focuses the window is not a shot.
    let is_clicking = controls.pressed(&Control::Fire) || controls.pressed(&Control::Secondary);
    let has_triggers =
        focus.is_aiming || focus.is_pointing || (focus.is_playing && focus.stick_aims && focus.uses_gamepad);
    *is_armed = has_triggers && (*is_armed || !is_clicking);
    let is_running = match_view.delta > 0.0 && !player_view.is_over();
    let (Some(body), true) = (match_view.steered(), is_running) else { return };
    let (control_mode, movement) = (ControlMode::of(&match_view), controls.movement());
    let jumps = movement.y > 0.0;
    let fire = (*is_armed && controls.pressed(&Control::Fire))
        || (jumps && control_mode == ControlMode::Cruising(Flight::Keys));
    let fire_secondary = *is_armed && controls.pressed(&Control::Secondary);
    let locked = aim_assist.filter(|target| target.is_locked && (fire || fire_secondary));
    // Under a script's shot a walker goes by what is on the screen.
    let is_held = player_view.player.camera.is_some_and(CameraShot::takes_view) && !control_mode.is_in_ship();
    let rig = if is_held { Rig { rotation: camera.rotation, ..*rig } } else { *rig };
    let aims_at_pointer = !(control_mode.is_in_ship() || (focus.uses_gamepad && focus.stick_aims));
    let aim = match (locked, pointer.ray) {
        (Some(target), _) => Some(target.point),
        (None, Some(ray)) if aims_at_pointer => pointer_aim(ray, &pointer, body, &rig, &match_view),
        _ if is_held => None,
        _ => free_aim(control_mode, controls.aim_stick(), body, &rig, &match_view),
    };
    commanded.write(PlayerCommand(Command::Orders(Orders {
        movement: match control_mode {
            ControlMode::Walking(Viewpoint::Side) if body.kind == EntityKind::Vehicle => {
                along_plane(movement.xz() * vec2(1.0, -1.0), &rig, &match_view)
            }
            ControlMode::Walking(Viewpoint::Side) => rig.stride(Vec3::X * movement.x),
            ControlMode::Walking(_) if body.kind == EntityKind::Vehicle => {
                (rig.stride(movement) + rig.up * movement.y).clamp_length_max(1.0)
            }
            ControlMode::Walking(_) => rig.stride(movement),
            ControlMode::Hovering => rig.flight(movement),
            ControlMode::Cruising(_) => rig.forward() * flight_controls.throttle,
            ControlMode::Gunning | ControlMode::Watching => Vec3::ZERO,
        },
        aim,
        fire,
        jump: jumps && matches!(control_mode, ControlMode::Walking(_)),
        fire_secondary,
        grapple: focus.is_playing && controls.pressed(&Control::Grapple),
    })));
}

/// A direction on the screen, to the right and up, in the plane of play.
fn along_plane(direction: Vec2, rig: &Rig, match_view: &MatchView) -> Vec3 {
    let up = if ControlMode::is_side_on(match_view) { rig.up } else { rig.stride(Vec3::NEG_Z) };
    rig.stride(Vec3::X) * direction.x + up * direction.y
}

/// The point of a body at the height of its weapon.
fn hand(body: &EntityView, rig: &Rig, match_view: &MatchView) -> Vec3 {
    body.position + rig.up * match_view.definition::<Character>(body).map_or(0.0, |character| character.hand[1])
}

/// Under a camera with a fixed angle, shots stay level unless the pointer is on someone, and do not go into the floor.
fn pointer_aim(
    ray: Ray3d,
    pointer: &WorldPointer,
    body: &EntityView,
    rig: &Rig,
    match_view: &MatchView,
) -> Option<Vec3> {
    let is_on_other = rig.target.is_some_and(|id| id != body.id);
    let is_level = match ControlMode::of(match_view) {
        ControlMode::Walking(Viewpoint::Side) => true,
        ControlMode::Walking(Viewpoint::Overhead) => !is_on_other,
        _ => false,
    };
    if !is_level {
        return pointer.target.map(|target| target.position);
    }
    // Aiming at what is nearer than the muzzle would spin the walker round.
    let hand = hand(body, rig, match_view);
    Some(hand + (on_plane(ray, hand, rig, match_view)? - hand).try_normalize()? * LEVEL_AIM)
}

/// Without one, a body faces the way that it moves.
fn free_aim(
    control_mode: ControlMode,
    stick: Vec2,
    body: &EntityView,
    rig: &Rig,
    match_view: &MatchView,
) -> Option<Vec3> {
    Some(match control_mode {
        ControlMode::Walking(Viewpoint::Behind) => hand(body, rig, match_view) + rig.stride(Vec3::NEG_Z) * LEVEL_AIM,
        ControlMode::Walking(Viewpoint::Overhead | Viewpoint::Side) => {
            hand(body, rig, match_view) + along_plane(stick.try_normalize()?, rig, match_view) * LEVEL_AIM
        }
        ControlMode::Walking(_) => rig.aim,
        _ if rig.target.is_some() => rig.aim,
        _ => rig.pivot + rig.forward() * FLIGHT_AIM,
    })
}

/// Sends what a single press does.
pub fn press(
    controls: Controls,
    (match_view, focus): (Res<MatchView>, Res<InputFocus>),
    mut commands: Commands,
    mut commanded: MessageWriter<PlayerCommand>,
    (mut scrolled, mut wheel, time): (MessageReader<MouseWheel>, Local<Wheel>, Res<Time<Real>>),
) {
    let step = wheel.step(scrolled.read().map(|event| (event.unit, event.y)), time.delta_secs());
    let zooms = match_view.mode().is_some_and(|mode| mode.controls.camera.has_fixed_angle() && mode.controls.look);
    if (focus.is_aiming || focus.is_pointing) && !zooms && step != 0 {
        commanded.write(PlayerCommand(Command::CycleWeapon(-step)));
    }
    // While the pointer is held the D-pad moves among buttons.
    if focus.is_playing && !controls.pressed(&Control::Pointer) {
        commanded.write_batch(controls.get_just_pressed().iter().filter_map(command).map(PlayerCommand));
    }
    if focus.is_playing && controls.just_pressed(&Control::Hints) {
        commands.queue(|world: &mut World| world.resource_mut::<Settings>().hints ^= true);
    }
}

fn command(control: &Control) -> Option<Command> {
    match control {
        Control::Interact => Some(Command::Interact),
        Control::Reload => Some(Command::Reload),
        Control::NextWeapon => Some(Command::CycleWeapon(1)),
        Control::PreviousWeapon => Some(Command::CycleWeapon(-1)),
        Control::Weapon(place) => Some(Command::SelectWeapon(*place)),
        _ => None,
    }
}
