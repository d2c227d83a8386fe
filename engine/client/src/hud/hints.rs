//! Says which key does what: a prompt when there is something to board or leave, and a list of the rest.

use bevy::prelude::Res;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, pos2, vec2};
use starloom_kinds::{Camera as Viewpoint, Character, Flight, Mode};
use starloom_render::MatchView;

use super::{MARGIN, status};
use crate::input::{Bindings, Control, ControlMode, InputFocus};
use crate::localization::Localization;
use crate::session::LocalPlayerView;
use crate::settings::Settings;
use crate::widgets::theme::{EDGE, GLASS, GOLD, RAISED, TEXT};
use crate::widgets::{Gui, parts};

const MAX_HINTS: usize = 14;

/// Controls, and what they do between them.
type Hint = (Vec<Control>, String);

pub fn draw(
    gui: Res<Gui>,
    (match_view, player_view, locale): (Res<MatchView>, Res<LocalPlayerView>, Res<Localization>),
    (bindings, focus, settings): (Res<Bindings>, Res<InputFocus>, Res<Settings>),
) {
    let Some(mode) = match_view.mode() else { return };
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect());
    let input = |controls: &[Control]| locale.inputs(controls, &bindings, focus.uses_gamepad);
    if mode.hud.prompt
        && mode.controls.board
        && let Some((key, text)) = input(&[Control::Interact]).zip(prompt(&match_view, &player_view, &locale))
    {
        hint(&painter, screen.center() + vec2(40.0, 90.0), &key, &text, 18.0);
    }
    if !settings.hints || !mode.hud.hints {
        return;
    }
    let named = |(controls, text): Hint| Some((input(&controls)?, text));
    let hints = of_body(mode, &match_view, &player_view, &locale).into_iter().chain(of_mode(
        mode,
        &match_view,
        &player_view,
        &bindings,
        &locale,
    ));
    let inspector = (!focus.uses_gamepad).then(|| ("F1".to_owned(), locale.get("hint-inspector")));
    let all: Vec<_> = hints.filter_map(named).chain(inspector).take(MAX_HINTS).collect();
    let mut foot = pos2(MARGIN, screen.bottom() - MARGIN - status::height_at_left(&match_view) - 10.0);
    for (key, text) in all.iter().rev() {
        hint(&painter, foot, key, text, 13.0);
        foot.y -= 23.0;
    }
}

fn prompt(match_view: &MatchView, player_view: &LocalPlayerView, locale: &Localization) -> Option<String> {
    match player_view.player.can_board.and_then(|ship| match_view.current.entity(ship)) {
        Some(ship) => Some(locale.with("board", &[("ship", locale.name(ship.kind.name(), ship.definition).into())])),
        None => player_view.player.can_leave.then(|| locale.get("leave")),
    }
}

/// How to work what is played, or the spectator's camera.
fn of_body(mode: &Mode, match_view: &MatchView, player_view: &LocalPlayerView, locale: &Localization) -> Vec<Hint> {
    use Control::*;
    let moves = (Control::MOVES.into(), locale.get("hint-move"));
    let fire = (vec![Fire], locale.get("control-fire"));
    let climb = (vec![Jump], locale.get("hint-climb"));
    let mut hints = match ControlMode::of(match_view) {
        ControlMode::Watching if player_view.player.watching.is_some() => Vec::new(),
        ControlMode::Watching if mode.controls.camera.has_fixed_angle() && mode.controls.look => {
            vec![(Control::MOVES.into(), locale.get("hint-pan"))]
        }
        ControlMode::Watching if mode.controls.camera.has_fixed_angle() || !mode.controls.spectate => Vec::new(),
        ControlMode::Watching => {
            vec![(Control::MOVES.into(), locale.get("hint-fly-free")), (vec![Interact], locale.get("hint-watch-next"))]
        }
        ControlMode::Walking(Viewpoint::Side) => {
            vec![(vec![Left, Right], locale.get("hint-move")), (vec![Jump], locale.get("hint-jump")), fire]
        }
        ControlMode::Walking(_) => vec![moves, (vec![Jump], locale.get("hint-jump")), fire],
        ControlMode::Gunning => vec![fire],
        ControlMode::Hovering => vec![moves, climb, (vec![Descend], locale.get("hint-land")), fire],
        ControlMode::Cruising(Flight::Mouse) => vec![(vec![Backward, Forward], locale.get("hint-throttle")), fire],
        ControlMode::Cruising(Flight::Keys) => vec![
            (vec![Left, Right], locale.get("hint-turn")),
            (vec![Forward, Backward], locale.get("hint-pitch")),
            (vec![Slower, Faster], locale.get("hint-throttle")),
            (vec![Jump], locale.get("control-fire")),
        ],
    };
    let Some(body) = match_view.steered() else { return hints };
    let character = match_view.definition::<Character>(body);
    let extras = [
        (body.ammo.is_some(), Reload, locale.get("control-reload")),
        (body.secondary.is_some(), Secondary, locale.get("control-secondary")),
        (character.is_some_and(|it| it.secondaries.len() > 1), Interact, locale.get("hint-next-secondary")),
        (character.is_some_and(|it| it.grapple.range > 0.0), Grapple, locale.get("control-grapple")),
        (status::weapons_of(match_view, body).len() > 1, NextWeapon, locale.get("control-next-weapon")),
    ];
    hints.extend(extras.into_iter().filter(|(has, ..)| *has).map(|(_, control, text)| (vec![control], text)));
    hints.retain(|(controls, _)| controls.iter().all(|control| control.is_on(&mode.controls)));
    hints
}

/// What the mode offers, whatever is played.
fn of_mode(
    mode: &Mode,
    match_view: &MatchView,
    player_view: &LocalPlayerView,
    bindings: &Bindings,
    locale: &Localization,
) -> Vec<Hint> {
    let actions = match_view.mode.into_iter().flat_map(|mode| match_view.catalog.actions(mode));
    let hinted: Vec<_> = actions.filter(|it| it.action.hint).map(|it| it.name).collect();
    let is_offered = |control: &Control| match control {
        Control::Palette => mode.palette,
        Control::Maps => match_view.current.galaxy.is_some() && mode.controls.maps,
        Control::Pointer if mode.controls.pointer => false,
        Control::Pointer => player_view.hud.widgets.values().any(|widget| widget.any(&|it| it.kind.id().is_some())),
        Control::Action(name) => hinted.contains(&name.as_str()),
        _ => false,
    };
    let offered = bindings.iter().filter(|binding| is_offered(&binding.control));
    let hints = offered.map(|it| (vec![it.control.clone()], locale.control(it)));
    let zooms = mode.controls.camera.has_fixed_angle() && mode.controls.look;
    let zoom = if zooms { Some((vec![Control::Slower, Control::Faster], locale.get("hint-zoom"))) } else { None };
    zoom.into_iter().chain(hints).chain([(vec![Control::Hints], locale.get("hint-hide"))]).collect()
}

/// A key cap and what it does, on one plate.
fn hint(painter: &Painter, left: Pos2, key: &str, text: &str, size: f32) {
    let (key, text) = (parts::line(painter, key, size - 1.0, 200.0), parts::line(painter, text, size, 320.0));
    let height = size * 1.5;
    let cap =
        Rect::from_min_size(left - vec2(0.0, height / 2.0), vec2((key.size().x + size * 0.8).max(height), height));
    painter.add(parts::plate(cap.with_max_x(cap.right() + text.size().x + 16.0), 4.0, GLASS, Color32::TRANSPARENT));
    painter.add(parts::plate(cap, 4.0, RAISED, EDGE));
    parts::bold(painter, cap.center(), Align2::CENTER_CENTER, key, GOLD);
    parts::bold(painter, cap.right_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, text, TEXT);
}
