//! Says which key does what: a prompt when there is something to board or leave, and a list of the rest.

use bevy::prelude::Res;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, pos2, vec2};
use starloom_kinds::{Character, Flight};

use super::{MARGIN, status};
use crate::input::{Bindings, Control, Grip, Stance};
use crate::localization::Words;
use crate::session::Sight;
use crate::settings::Settings;
use crate::view::Stage;
use crate::widgets::theme::{EDGE, GLASS, GOLD, RAISED, TEXT};
use crate::widgets::{Gui, parts};

const MOST_HINTS: usize = 14;

/// Controls, and what they do between them.
type Hint = (Vec<Control>, String);

pub fn draw(
    gui: Res<Gui>,
    (stage, sight, words): (Res<Stage>, Res<Sight>, Res<Words>),
    (bindings, grip, settings): (Res<Bindings>, Res<Grip>, Res<Settings>),
) {
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect());
    let input = |controls: &[Control]| words.inputs(controls, &bindings, grip.uses_gamepad);
    if let Some((key, text)) = input(&[Control::Interact]).zip(prompt(&stage, &sight, &words)) {
        hint(&painter, screen.center() + vec2(40.0, 90.0), &key, &text, 18.0);
    }
    if !settings.hints {
        return;
    }
    let named = |(controls, text): Hint| Some((input(&controls)?, text));
    let hints = of_body(&stage, &sight, &words).into_iter().chain(of_mode(&stage, &sight, &bindings, &words));
    let inspector = (!grip.uses_gamepad).then(|| ("F1".to_owned(), words.get("hint-inspector")));
    let all: Vec<_> = hints.filter_map(named).chain(inspector).take(MOST_HINTS).collect();
    let mut foot = pos2(MARGIN, screen.bottom() - MARGIN - status::height_at_left(&stage) - 22.0);
    for (key, text) in all.iter().rev() {
        hint(&painter, foot, key, text, 13.0);
        foot.y -= 23.0;
    }
}

fn prompt(stage: &Stage, sight: &Sight, words: &Words) -> Option<String> {
    match sight.player.can_board.and_then(|ship| stage.current.thing(ship)) {
        Some(ship) => Some(words.with("board", &[("ship", words.name(ship.kind.name(), ship.definition).into())])),
        None => sight.player.can_leave.then(|| words.get("leave")),
    }
}

/// How to work what is played, or the spectator's camera.
fn of_body(stage: &Stage, sight: &Sight, words: &Words) -> Vec<Hint> {
    use Control::*;
    let moves = (Control::MOVES.into(), words.get("hint-move"));
    let fire = (vec![Fire], words.get("control-fire"));
    let climb = (vec![Jump], words.get("hint-climb"));
    let mut hints = match Stance::of(stage) {
        Stance::Watching if sight.player.watching.is_some() => Vec::new(),
        Stance::Watching => {
            vec![(Control::MOVES.into(), words.get("hint-fly-free")), (vec![Interact], words.get("hint-watch-next"))]
        }
        Stance::Walking(_) => vec![moves, (vec![Jump], words.get("hint-jump")), fire],
        Stance::Gunning => vec![fire],
        Stance::Hovering => vec![moves, climb, (vec![Descend], words.get("hint-land")), fire],
        Stance::Cruising(Flight::Mouse) => vec![(vec![Backward, Forward], words.get("hint-throttle")), fire],
        Stance::Cruising(Flight::Keys) => vec![
            (vec![Left, Right], words.get("hint-turn")),
            (vec![Forward, Backward], words.get("hint-pitch")),
            (vec![Slower, Faster], words.get("hint-throttle")),
            (vec![Jump], words.get("control-fire")),
        ],
    };
    let Some(body) = stage.steered() else { return hints };
    let character = stage.definition::<Character>(body);
    let extras = [
        (body.secondary.is_some(), Secondary, words.get("control-secondary")),
        (character.is_some_and(|it| it.secondaries.len() > 1), Interact, words.get("hint-next-secondary")),
        (character.is_some_and(|it| it.grapple.range > 0.0), Grapple, words.get("control-grapple")),
        (status::weapons_of(stage, body).len() > 1, NextWeapon, words.get("control-next-weapon")),
    ];
    hints.extend(extras.into_iter().filter(|(has, ..)| *has).map(|(_, control, text)| (vec![control], text)));
    hints
}

/// What the mode offers, whatever is played.
fn of_mode(stage: &Stage, sight: &Sight, bindings: &Bindings, words: &Words) -> Vec<Hint> {
    let is_offered = |control: &Control| match control {
        Control::Palette => stage.mode().is_some_and(|mode| mode.palette),
        Control::Maps => stage.current.galaxy.is_some(),
        Control::Pointer => sight.player.hud.iter().any(|(_, widget)| super::script_widgets::has_button(widget)),
        Control::Action(name) => stage.mode().and_then(|mode| mode.actions.get(name)).is_some_and(|it| it.hint),
        _ => false,
    };
    let offered = bindings.iter().filter(|binding| is_offered(&binding.control));
    let hints = offered.map(|it| (vec![it.control.clone()], words.control(it)));
    hints.chain([(vec![Control::Hints], words.get("hint-hide"))]).collect()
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
