//! Decides where the devices' input goes: to the match, to a map, to a modal widget or to a menu.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_egui::egui;
use leafwing_input_manager::prelude::ActionState;
use starloom_render::{Frame, MatchView, SimulateSet};

use crate::input::{Control, Controls, InputFocus, Rebinding, ScreenPointer};
use crate::launch::Launch;
use crate::maps::Maps;
use crate::screen::{Menu, Screen, Takeover, is_players};
use crate::session::LocalPlayerView;
use crate::widgets::Gui;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, open_and_close.run_if(is_players).before(Frame::Simulate))
        .add_systems(Update, update_focus.in_set(SimulateSet::Prepare).before(crate::input::update_flight_controls));
}

fn open_and_close(
    controls: Controls,
    screen: Res<State<Screen>>,
    match_view: Res<MatchView>,
    player_view: Res<LocalPlayerView>,
    (rebinding, focus): (Res<Rebinding>, Res<InputFocus>),
    mut keys: MessageReader<KeyboardInput>,
    mut menu: ResMut<Menu>,
) {
    // The palette's key may be a letter, and then it is one that the player wants to search for.
    let is_typing = keys.read().filter(|key| matches!(key.logical_key, Key::Character(_))).count() > 0;
    let has_palette =
        *screen == Screen::Match && !player_view.is_over() && match_view.mode().is_some_and(|mode| mode.palette);
    let toggles_palette = controls.just_pressed(&Control::Palette);
    let goes_back =
        controls.just_pressed(&Control::Pause) || (*menu != Menu::Closed && controls.just_pressed(&Control::Cancel));
    match *menu {
        _ if rebinding.is_busy() || focus.is_typing => {}
        _ if goes_back => *menu = menu.back(**screen),
        Menu::Closed if toggles_palette && has_palette => *menu = Menu::Palette,
        Menu::Palette if (toggles_palette && !is_typing) || !has_palette => *menu = Menu::Closed,
        _ => {}
    }
}

/// Lets go of the mouse when the window loses the focus, but plays on: an author is watching from their editor.
fn update_focus(
    state: Single<&ActionState<Control>>,
    window: Single<(&Window, &mut CursorOptions)>,
    (screen, menu, player_view, launch): (Res<State<Screen>>, Res<Menu>, Res<LocalPlayerView>, Res<Launch>),
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    (takeover, pointer): (Res<Takeover>, Res<ScreenPointer>),
    (maps, match_view, gui): (Res<Maps>, Res<MatchView>, Res<Gui>),
    mut focus: ResMut<InputFocus>,
) {
    let (window, mut cursor) = window.into_inner();
    let is_in_match =
        *screen == Screen::Match && *menu == Menu::Closed && !player_view.is_over() && takeover.view.is_none();
    focus.is_on_maps = is_in_match && maps.is_open();
    focus.is_on_modal = is_in_match && !maps.is_open() && player_view.has_modal();
    focus.is_typing = is_in_match && gui.text_edit_focused();
    focus.is_playing = is_in_match && !focus.is_on_maps && !focus.is_on_modal && !focus.is_typing;
    focus.has_pointer = match_view.mode().is_some_and(|mode| mode.controls.pointer);
    let aims_on_plane = match_view.mode().is_some_and(|it| it.controls.aim && it.controls.camera.has_fixed_angle());
    focus.stick_aims = focus.has_pointer && aims_on_plane && match_view.steered().is_some();
    let has_mouse = focus.is_playing && launch.screenshot.is_none();
    // Where the pointer is free anyway, its key gives the mouse to the camera.
    focus.is_aiming = has_mouse && window.focused && state.pressed(&Control::Pointer) == focus.has_pointer;
    focus.is_pointing = has_mouse && focus.has_pointer && !focus.is_aiming && is_on_world(&pointer, &gui);
    let is_touched = |pad: &Gamepad| pad.get_just_pressed().next().is_some() || pad.left_stick().length() > 0.5;
    if keys.get_just_pressed().len() > 0 {
        focus.uses_gamepad = false;
    } else if pointer.is_on_stick || gamepads.iter().any(is_touched) {
        focus.uses_gamepad = true;
    }
    let grab_mode = if focus.is_aiming { CursorGrabMode::Locked } else { CursorGrabMode::None };
    let wanted = (!focus.is_aiming && !pointer.is_on_stick, grab_mode);
    if (cursor.visible, cursor.grab_mode) != wanted {
        (cursor.visible, cursor.grab_mode) = wanted;
    }
}

/// By where the pointer is now. egui's own idea of that is a frame old, and a click may come in the same frame as a move.
fn is_on_world(pointer: &ScreenPointer, gui: &Gui) -> bool {
    let Some(share) = pointer.position else { return false };
    let layer = gui.layer_id_at(gui.content_rect().lerp_inside([share.x, share.y]));
    layer.is_none_or(|layer| layer.order == egui::Order::Background)
}
