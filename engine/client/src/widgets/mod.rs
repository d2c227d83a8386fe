//! What the menus, the maps and the HUD are built from: the egui context, one theme, and shared parts.

pub mod parts;
pub mod pictures;
pub mod theme;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiInput, EguiPostUpdateSet, EguiPreUpdateSet, EguiPrimaryContextPass, egui};
use leafwing_input_manager::plugin::InputManagerSystem;

use crate::input::{InputFocus, Rebinding, ScreenPointer};
use crate::screen::{Menu, is_players};

pub fn plugin(app: &mut App) {
    app.init_resource::<Gui>()
        .configure_sets(EguiPrimaryContextPass, (Layer::Hud, Layer::Menus, Layer::Tools, Layer::Notices).chain())
        .configure_sets(EguiPrimaryContextPass, (Layer::Hud, Layer::Menus).run_if(is_players))
        .add_systems(Startup, |mut gui: ResMut<Gui>, mut context: Single<&mut EguiContext>| {
            gui.0 = context.get_mut().clone();
            theme::apply(&gui);
        })
        // Else a letter that is drawn for the first time reaches the graphics card a frame late.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(
            PreUpdate,
            steer
                .after(EguiPreUpdateSet::ProcessInput)
                .after(InputManagerSystem::Unify)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_plugins(theme::plugin);
}

/// The window's egui context.
#[derive(Resource, Default, Deref)]
pub struct Gui(egui::Context);

/// What is drawn, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// What the player sees of a match.
    Hud,
    /// Screens and menus.
    Menus,
    /// Whatever a tool draws.
    Tools,
    /// Notices and errors.
    Notices,
}

/// Keeps the game's keys and clicks from egui, and lets a gamepad work the menus as the arrow keys do.
fn steer(
    gui: Res<Gui>,
    (focus, rebinding, menu): (Res<InputFocus>, Res<Rebinding>, Res<Menu>),
    (gamepads, pointer): (Query<&Gamepad>, Res<ScreenPointer>),
    mut input: Single<&mut EguiInput>,
    mut deferred: Local<Vec<egui::Event>>,
) {
    use egui::{Event, Key};
    let events = &mut input.0.events;
    for event in events.iter_mut() {
        // bevy_egui passes a trackpad's pixels on as points.
        if let Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } = event {
            *delta /= gui.pixels_per_point();
        }
    }
    events.extend(stick_events(&pointer, gui.content_rect()));
    spread_clicks(events, &mut deferred);
    let is_deaf = focus.is_aiming || rebinding.is_busy();
    events.retain(|event| match event {
        Event::Key { key, pressed: true, .. } => {
            // Tab may be the very key that shuts the palette or a modal widget.
            !is_deaf && !focus.is_playing && (*key != Key::Tab || (*menu != Menu::Palette && !focus.is_on_modal))
        }
        Event::PointerButton { pressed: true, .. } => !is_deaf,
        _ => true,
    });
    if is_deaf {
        return events.push(Event::PointerGone);
    }
    // Where the stick can point at the HUD, the D-pad is left to the match.
    if focus.is_playing && focus.has_pointer && !focus.stick_aims {
        return;
    }
    let has_focus = gui.memory(|memory| memory.focused().is_some());
    for button in gamepads.iter().flat_map(Gamepad::get_just_pressed) {
        let key = match button {
            GamepadButton::DPadUp => Key::ArrowUp,
            GamepadButton::DPadDown => Key::ArrowDown,
            GamepadButton::DPadLeft => Key::ArrowLeft,
            GamepadButton::DPadRight => Key::ArrowRight,
            GamepadButton::South => Key::Enter,
            _ => continue,
        };
        let (key, modifiers) = (if has_focus { key } else { Key::Tab }, egui::Modifiers::NONE);
        events.extend([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }
}

/// What a mouse would have sent, for what a gamepad has done with the pointer.
fn stick_events(pointer: &ScreenPointer, screen: egui::Rect) -> impl Iterator<Item = egui::Event> {
    let pos = screen.lerp_inside(pointer.position.unwrap_or_default().to_array());
    let click = move |&(button, pressed): &(MouseButton, bool)| {
        let button =
            if button == MouseButton::Left { egui::PointerButton::Primary } else { egui::PointerButton::Secondary };
        egui::Event::PointerButton { pos, button, pressed, modifiers: egui::Modifiers::NONE }
    };
    pointer
        .is_on_stick
        .then_some(egui::Event::PointerMoved(pos))
        .into_iter()
        .chain(pointer.trigger_clicks.iter().map(click))
}

/// Leaves a button's release for the next frame if its press is in this one. A slider misses a click that is over
/// within a frame, as clicks are on a slow renderer.
fn spread_clicks(events: &mut Vec<egui::Event>, deferred: &mut Vec<egui::Event>) {
    events.splice(..0, deferred.drain(..));
    let is_button =
        |event: &egui::Event, down| matches!(event, egui::Event::PointerButton { pressed, .. } if *pressed == down);
    if let Some(press) = events.iter().position(|event| is_button(event, true))
        && let Some(release) = events[press..].iter().position(|event| is_button(event, false))
    {
        deferred.extend(events.drain(press + release..));
    }
}
