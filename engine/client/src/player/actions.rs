//! Presses and releases the actions of the mode and its rules.

use std::collections::BTreeSet;

use bevy::prelude::*;
use starloom_kinds::Id;
use starloom_protocol::Command;
use starloom_render::MatchView;

use crate::input::{Bindings, Control, Controls, InputFocus};
use crate::screen::Takeover;
use crate::session::{LocalPlayerView, PlayerCommand};
use crate::settings::Key;

pub fn send(
    controls: Controls,
    (match_view, player_view, takeover): (Res<MatchView>, Res<LocalPlayerView>, Res<Takeover>),
    (focus, bindings, mouse): (Res<InputFocus>, Res<Bindings>, Res<ButtonInput<MouseButton>>),
    mut commanded: MessageWriter<PlayerCommand>,
    mut held: Local<BTreeSet<Id>>,
) {
    let is_on_own_maps = focus.is_on_maps && match_view.mode().is_some_and(|mode| mode.on_maps);
    let has_actions = (focus.is_playing || focus.is_on_modal || is_on_own_maps) && !focus.is_typing;
    let mut send = |command| _ = commanded.write(PlayerCommand(command));
    // A match that was saved or rewound may hold one down. A command would cut short a history that a tool is showing.
    let remembered = if takeover.view.is_none() { player_view.player.held.as_slice() } else { &[] };
    remembered.iter().filter(|name| !held.contains(name)).for_each(|&name| send(Command::Release(name)));

    let is_down = |name: &Id| has_actions && controls.pressed(&Control::Action(name.to_string()));
    held.extract_if(.., |name| !is_down(name)).for_each(|name| send(Command::Release(name)));
    for binding in bindings.iter().filter(|binding| has_actions && controls.just_pressed(&binding.control)) {
        let Control::Action(name) = &binding.control else { continue };
        let is_click = matches!(binding.key, Some(Key::Mouse(button)) if mouse.just_pressed(button));
        let is_on_hud = is_click && !focus.is_aiming && !focus.is_pointing;
        if !is_on_hud && held.insert(name.as_str().into()) {
            send(Command::Action(name.as_str().into()));
        }
    }
}
