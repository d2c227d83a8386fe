//! Where the free pointer is. The mouse moves it, and so does a gamepad's right stick, whose triggers then click.
//!
//! Wayland lets no program move the system's cursor, so the stick's is one of our own, which the HUD draws.

use bevy::prelude::*;

use super::{Bindings, Control, InputFocus};
use crate::settings::Settings;

const DEAD_ZONE: f32 = 0.15;
/// Heights of the screen that it crosses in a second, with the stick held over.
const SPEED: f32 = 1.3;
/// Heights of the screen from the middle at which it stands, where the stick aims.
const AIM_RADIUS: f32 = 0.3;

#[derive(Resource, Default)]
pub struct ScreenPointer {
    /// In shares of the screen from its top left, unless it is outside the window.
    pub position: Option<Vec2>,
    /// Whether the stick has it, and not the mouse.
    pub is_on_stick: bool,
    /// The mouse buttons that triggers have pressed (true) or let go in this frame.
    pub trigger_clicks: Vec<(MouseButton, bool)>,
    held_by_triggers: Vec<MouseButton>,
    /// Where the mouse was in the last frame.
    mouse: Option<Vec2>,
}

pub fn follow_devices(
    window: Single<&Window>,
    gamepads: Query<&Gamepad>,
    (focus, bindings, settings, time): (Res<InputFocus>, Res<Bindings>, Res<Settings>, Res<Time<Real>>),
    (mut pointer, mut buttons): (ResMut<ScreenPointer>, ResMut<ButtonInput<MouseButton>>),
) {
    let mouse = window.cursor_position().map(|position| position / window.size());
    let has_mouse_moved = std::mem::replace(&mut pointer.mouse, mouse) != mouse;
    let is_free = focus.has_pointer && (focus.is_playing || focus.is_on_modal) && !focus.is_aiming;
    let stick = gamepads.iter().map(Gamepad::right_stick).find(|stick| stick.length() > DEAD_ZONE);
    let triggers = [(Control::Fire, MouseButton::Left), (Control::Secondary, MouseButton::Right)]
        .map(|(control, button)| (bindings.of(&control).and_then(|binding| binding.button), button));
    let is_pulled =
        |trigger: Option<_>| trigger.is_some_and(|it: GamepadButton| gamepads.iter().any(|pad| pad.just_pressed(it)));

    if is_free && (stick.is_some() || triggers.iter().any(|&(trigger, _)| is_pulled(trigger))) {
        let (middle, per_height) = (Vec2::splat(0.5), vec2(window.height() / window.width(), -1.0));
        let from = pointer.position.unwrap_or(middle);
        let to = match stick {
            Some(stick) if focus.stick_aims && focus.is_playing => middle + stick.normalize() * AIM_RADIUS * per_height,
            Some(stick) => {
                from + stick * stick.length() * SPEED * settings.sensitivity * time.delta_secs() * per_height
            }
            None => from,
        };
        (pointer.position, pointer.is_on_stick) = (Some(to.clamp(Vec2::ZERO, Vec2::ONE)), true);
    } else if has_mouse_moved || !is_free || !pointer.is_on_stick {
        (pointer.position, pointer.is_on_stick) = (mouse, false);
    }

    pointer.trigger_clicks.clear();
    for (trigger, button) in triggers {
        if is_free && is_pulled(trigger) {
            buttons.press(button);
            pointer.held_by_triggers.push(button);
            pointer.trigger_clicks.push((button, true));
        } else if pointer.held_by_triggers.contains(&button) && !gamepads.iter().any(|pad| pad.any_pressed(trigger)) {
            buttons.release(button);
            pointer.held_by_triggers.retain(|held| *held != button);
            pointer.trigger_clicks.push((button, false));
        }
    }
}
