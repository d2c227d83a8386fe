//! Turns controls into the commands that a behavior tree could also give.

use bevy::input::mouse::MouseWheel;
use bevy::prelude::*;
use starloom_kinds::{Camera as Viewpoint, Character, Flight};
use starloom_protocol::{Command, EntityView, Orders};

use super::AimAssist;
use super::wheel::Wheel;
use crate::camera::Rig;
use crate::input::{Control, ControlMode, Controls, FlightControls, InputFocus};
use crate::session::{LocalPlayerView, PlayerCommand};
use crate::settings::Settings;
use crate::view::MatchView;

/// A ship aims no nearer than this at anything but a target, so that it does not veer as the ground slips by.
const FLIGHT_AIM: f32 = 400.0;
/// With no crosshair and no target, a walker aims this far ahead.
const LEVEL_AIM: f32 = 30.0;

pub fn give(
    controls: Controls,
    (rig, flight_controls, aim_assist): (Res<Rig>, Res<FlightControls>, Res<AimAssist>),
    (match_view, player_view, focus): (Res<MatchView>, Res<LocalPlayerView>, Res<InputFocus>),
    mut commanded: MessageWriter<PlayerCommand>,
    mut is_armed: Local<bool>,
) {
    // The click that closes a menu or focuses the window is not a shot.
    let is_clicking = controls.pressed(&Control::Fire) || controls.pressed(&Control::Secondary);
    *is_armed = focus.is_aiming && (*is_armed || !is_clicking);
    let Some(body) = match_view.steered().filter(|_| match_view.delta > 0.0 && !player_view.is_over()) else { return };
    let (control_mode, movement) = (ControlMode::of(&match_view), controls.movement());
    let jumps = movement.y > 0.0;
    let fire = (*is_armed && controls.pressed(&Control::Fire))
        || (jumps && control_mode == ControlMode::Cruising(Flight::Keys));
    let fire_secondary = *is_armed && controls.pressed(&Control::Secondary);
    let locked = aim_assist.filter(|target| target.is_locked && (fire || fire_secondary));
    commanded.write(PlayerCommand(Command::Orders(Orders {
        movement: match control_mode {
            ControlMode::Walking(_) => rig.stride(movement),
            ControlMode::Hovering => rig.flight(movement),
            ControlMode::Cruising(_) => rig.forward() * flight_controls.throttle,
            ControlMode::Gunning | ControlMode::Watching => Vec3::ZERO,
        },
        aim: Some(locked.map_or_else(|| free_aim(control_mode, body, &rig, &match_view), |target| target.point)),
        fire,
        jump: jumps && matches!(control_mode, ControlMode::Walking(_)),
        fire_secondary,
        grapple: focus.is_playing && controls.pressed(&Control::Grapple),
    })));
}

fn free_aim(control_mode: ControlMode, body: &EntityView, rig: &Rig, match_view: &MatchView) -> Vec3 {
    match control_mode {
        ControlMode::Walking(Viewpoint::Behind) => {
            let height = match_view.definition::<Character>(body).map_or(1.0, |character| character.hand[1]);
            body.position + rig.up * height + rig.stride(Vec3::NEG_Z) * LEVEL_AIM
        }
        ControlMode::Walking(_) => rig.aim,
        _ if rig.target.is_some() => rig.aim,
        _ => rig.pivot + rig.forward() * FLIGHT_AIM,
    }
}

/// Sends what a single press does.
pub fn press(
    controls: Controls,
    (match_view, focus, gui): (Res<MatchView>, Res<InputFocus>, Res<crate::widgets::Gui>),
    mut commands: Commands,
    mut commanded: MessageWriter<PlayerCommand>,
    (mut scrolled, mut wheel, time): (MessageReader<MouseWheel>, Local<Wheel>, Res<Time<Real>>),
) {
    let is_on_own_maps = focus.is_on_maps && match_view.mode().is_some_and(|mode| mode.on_maps);
    let has_actions = focus.is_playing || focus.is_on_modal || (is_on_own_maps && !gui.egui_wants_keyboard_input());
    // While the pointer is held the D-pad moves among buttons.
    let has_hands = focus.is_playing && !controls.pressed(&Control::Pointer);
    let counts = |control: &&Control| if matches!(control, Control::Action(_)) { has_actions } else { has_hands };
    let step = wheel.step(scrolled.read().map(|event| (event.unit, event.y)), time.delta_secs());
    let cycle = if focus.is_aiming && step != 0 { Some(Command::CycleWeapon(-step)) } else { None };
    let pressed = controls.get_just_pressed();
    commanded.write_batch(pressed.iter().filter(counts).filter_map(command).chain(cycle).map(PlayerCommand));
    if focus.is_playing && controls.just_pressed(&Control::Hints) {
        commands.queue(|world: &mut World| world.resource_mut::<Settings>().hints ^= true);
    }
}

fn command(control: &Control) -> Option<Command> {
    match control {
        Control::Interact => Some(Command::Interact),
        Control::NextWeapon => Some(Command::CycleWeapon(1)),
        Control::PreviousWeapon => Some(Command::CycleWeapon(-1)),
        Control::Weapon(place) => Some(Command::SelectWeapon(*place)),
        Control::Action(name) => Some(Command::Action(name.as_str().into())),
        _ => None,
    }
}
