//! Turns controls into the commands that a behaviour tree could also give.

use bevy::prelude::*;
use starloom_sim::{Command, Orders, ThingKind};

use super::{Control, Controls, Grip};
use crate::camera::Rig;
use crate::session::{Commanded, Sight};
use crate::settings::Settings;
use crate::stage::Stage;

/// A ship aims no nearer than this at anything but a target, so that it does not veer as the ground slips by.
const FLIGHT_AIM: f32 = 400.0;

pub fn give(
    controls: Controls,
    grip: Res<Grip>,
    rig: Res<Rig>,
    stage: Res<Stage>,
    (sight, gui): (Res<Sight>, Res<crate::ui::Gui>),
    mut commands: Commands,
    mut commanded: MessageWriter<Commanded>,
    mut is_armed: Local<bool>,
) {
    // The click that closes a menu or focuses the window is not a shot.
    *is_armed = grip.is_aiming && (*is_armed || !controls.pressed(&Control::Fire));
    if let Some(body) = stage.steered() {
        let wish = controls.movement();
        let is_flying = body.kind == ThingKind::Vehicle;
        let aim = match rig.target {
            None if is_flying => rig.pivot + rig.forward() * FLIGHT_AIM,
            _ => rig.aim,
        };
        let orders = Orders {
            movement: if is_flying { rig.flight(wish) } else { rig.stride(wish) },
            aim: Some(aim),
            fire: *is_armed && controls.pressed(&Control::Fire),
            jump: !is_flying && wish.y > 0.0,
        };
        if stage.delta > 0.0 && !sight.is_over() {
            commanded.write(Commanded(Command::Orders(orders)));
        }
    }
    if grip.is_on_maps && stage.mode().is_some_and(|mode| mode.on_maps) && !gui.egui_wants_keyboard_input() {
        let actions = controls.get_just_pressed().into_iter().filter(|control| matches!(control, Control::Action(_)));
        commanded.write_batch(actions.filter_map(|action| command(&action)).map(Commanded));
    }
    if !grip.is_playing {
        return;
    }
    let wheel = controls.axis_pair(&Control::Wheel).y;
    let cycle = (grip.is_aiming && wheel.abs() >= 1.0).then_some(Command::CycleWeapon(-wheel.signum() as i32));
    commanded.write_batch(controls.get_just_pressed().iter().filter_map(command).chain(cycle).map(Commanded));
    if controls.just_pressed(&Control::Hints) {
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
