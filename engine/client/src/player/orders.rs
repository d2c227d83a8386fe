//! Turns controls into the commands that a behaviour tree could also give.

use bevy::input::mouse::MouseWheel;
use bevy::prelude::*;
use starloom_kinds::{Camera as Viewpoint, Character, Flight};
use starloom_sim::{Command, Orders, ThingView};

use super::Marked;
use super::wheel::Wheel;
use crate::camera::Rig;
use crate::input::{Control, Controls, Grip, Helm, Stance};
use crate::session::{Commanded, Sight};
use crate::settings::Settings;
use crate::view::Stage;

/// A ship aims no nearer than this at anything but a target, so that it does not veer as the ground slips by.
const FLIGHT_AIM: f32 = 400.0;
/// With no crosshair and no target, a walker aims this far ahead.
const LEVEL_AIM: f32 = 30.0;

pub fn give(
    controls: Controls,
    (rig, helm, marked): (Res<Rig>, Res<Helm>, Res<Marked>),
    (stage, sight, grip): (Res<Stage>, Res<Sight>, Res<Grip>),
    mut commanded: MessageWriter<Commanded>,
    mut is_armed: Local<bool>,
) {
    // The click that closes a menu or focuses the window is not a shot.
    let is_clicking = controls.pressed(&Control::Fire) || controls.pressed(&Control::Secondary);
    *is_armed = grip.is_aiming && (*is_armed || !is_clicking);
    let Some(body) = stage.steered().filter(|_| stage.delta > 0.0 && !sight.is_over()) else { return };
    let (stance, wish) = (Stance::of(&stage), controls.movement());
    let jumps = wish.y > 0.0;
    let fire = (*is_armed && controls.pressed(&Control::Fire)) || (jumps && stance == Stance::Cruising(Flight::Keys));
    let fire_secondary = *is_armed && controls.pressed(&Control::Secondary);
    let locked = marked.filter(|quarry| quarry.is_locked && (fire || fire_secondary));
    commanded.write(Commanded(Command::Orders(Orders {
        movement: match stance {
            Stance::Walking(_) => rig.stride(wish),
            Stance::Hovering => rig.flight(wish),
            Stance::Cruising(_) => rig.forward() * helm.throttle,
            Stance::Gunning | Stance::Watching => Vec3::ZERO,
        },
        aim: Some(locked.map_or_else(|| free_aim(stance, body, &rig, &stage), |quarry| quarry.point)),
        fire,
        jump: jumps && matches!(stance, Stance::Walking(_)),
        fire_secondary,
        grapple: grip.is_playing && controls.pressed(&Control::Grapple),
    })));
}

fn free_aim(stance: Stance, body: &ThingView, rig: &Rig, stage: &Stage) -> Vec3 {
    match stance {
        Stance::Walking(Viewpoint::Behind) => {
            let height = stage.definition::<Character>(body).map_or(1.0, |character| character.hand[1]);
            body.position + rig.up * height + rig.stride(Vec3::NEG_Z) * LEVEL_AIM
        }
        Stance::Walking(_) => rig.aim,
        _ if rig.target.is_some() => rig.aim,
        _ => rig.pivot + rig.forward() * FLIGHT_AIM,
    }
}

/// Sends what a single press does.
pub fn press(
    controls: Controls,
    (stage, grip, gui): (Res<Stage>, Res<Grip>, Res<crate::widgets::Gui>),
    mut commands: Commands,
    mut commanded: MessageWriter<Commanded>,
    (mut scrolled, mut wheel, time): (MessageReader<MouseWheel>, Local<Wheel>, Res<Time<Real>>),
) {
    let is_on_own_maps = grip.is_on_maps && stage.mode().is_some_and(|mode| mode.on_maps);
    let has_actions = grip.is_playing || grip.is_on_modal || (is_on_own_maps && !gui.egui_wants_keyboard_input());
    // While the pointer is held the D-pad moves among buttons.
    let has_hands = grip.is_playing && !controls.pressed(&Control::Pointer);
    let counts = |control: &&Control| if matches!(control, Control::Action(_)) { has_actions } else { has_hands };
    let step = wheel.step(scrolled.read().map(|event| (event.unit, event.y)), time.delta_secs());
    let cycle = if grip.is_aiming && step != 0 { Some(Command::CycleWeapon(-step)) } else { None };
    let pressed = controls.get_just_pressed();
    commanded.write_batch(pressed.iter().filter(counts).filter_map(command).chain(cycle).map(Commanded));
    if grip.is_playing && controls.just_pressed(&Control::Hints) {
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
