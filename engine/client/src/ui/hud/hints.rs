//! Says which key does what: a prompt when there is something to board or leave, and a list of the rest.

use bevy::prelude::Res;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, pos2, vec2};
use starloom_sim::ThingKind;

use super::{MARGIN, status};
use crate::controls::{Bindings, Control, Grip};
use crate::session::Sight;
use crate::settings::Settings;
use crate::stage::Stage;
use crate::ui::theme::{EDGE, GLASS, GOLD, RAISED, TEXT};
use crate::ui::{Gui, parts};
use crate::words::Words;

const MOST_HINTS: usize = 14;

pub fn draw(
    gui: Res<Gui>,
    (stage, sight, words): (Res<Stage>, Res<Sight>, Res<Words>),
    (bindings, grip, settings): (Res<Bindings>, Res<Grip>, Res<Settings>),
) {
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect());
    let input = |control: &Control| {
        let binding = bindings.of(control)?;
        let button = binding.button.filter(|_| grip.uses_gamepad).map(|button| words.button(button));
        button.or(binding.key.map(|key| words.key(key)))
    };
    if let Some((key, text)) = input(&Control::Interact).zip(prompt(&stage, &sight, &words)) {
        hint(&painter, screen.center() + vec2(40.0, 90.0), &key, &text, 18.0);
    }
    if !settings.hints {
        return;
    }
    let moves = [Control::Forward, Control::Left, Control::Backward, Control::Right].iter().filter_map(input);
    let moves = if grip.uses_gamepad { words.get("left-stick") } else { moves.collect::<Vec<_>>().join(" ") };
    let mut foot = pos2(MARGIN, screen.bottom() - MARGIN - status::HEIGHT - 22.0);
    let others = hints(&stage, &sight, &bindings, &words)
        .into_iter()
        .filter_map(|(control, text)| Some((input(&control)?, text)));
    let inspector = (!grip.uses_gamepad).then(|| ("F1".to_owned(), words.get("hint-inspector")));
    let all: Vec<_> =
        [(moves, words.get("hint-move"))].into_iter().chain(others).chain(inspector).take(MOST_HINTS).collect();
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

fn hints(stage: &Stage, sight: &Sight, bindings: &Bindings, words: &Words) -> Vec<(Control, String)> {
    let mut hints = match stage.steered().map(|body| body.kind) {
        Some(ThingKind::Character) => {
            vec![(Control::Jump, words.get("hint-jump")), (Control::NextWeapon, words.get("control-next-weapon"))]
        }
        Some(_) => vec![(Control::Jump, words.get("hint-climb")), (Control::Descend, words.get("hint-land"))],
        None => vec![(Control::Jump, words.get("hint-climb")), (Control::Descend, words.get("control-descend"))],
    };
    if stage.mode().is_some_and(|mode| mode.palette) {
        hints.push((Control::Palette, words.get("control-palette")));
    }
    if stage.current.galaxy.is_some() {
        hints.push((Control::Maps, words.get("control-maps")));
    }
    if sight.player.hud.iter().any(|(_, widget)| super::widgets::has_button(widget)) {
        hints.push((Control::Pointer, words.get("control-pointer")));
    }
    let actions = bindings.iter().filter(|binding| matches!(binding.control, Control::Action(_)));
    hints.extend(
        actions.map(|binding| (binding.control.clone(), words.control(stage, &binding.control, &binding.name))),
    );
    hints.push((Control::Hints, words.get("hint-hide")));
    hints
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
