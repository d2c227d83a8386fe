//! The bottom corners: health and shield, the weapon in hand, and a pilot's instruments.

use bevy::prelude::{NonSend, Res};
use bevy_egui::egui::{Align2, Color32, Painter, Rect, pos2, vec2};
use starloom_kinds::{Character, Kind, Vehicle, Weapon};
use starloom_sim::{Sim, ThingView};

use super::{MARGIN, fraction};
use crate::session::Session;
use crate::stage::Stage;
use crate::ui::pictures::Pictures;
use crate::ui::theme::{self, ACCENT, BAD, DIM, EDGE, GLASS, GOLD, GOOD, TEXT};
use crate::ui::{Gui, parts};
use crate::words::Words;

pub const HEIGHT: f32 = 78.0;
const WIDTH: f32 = 270.0;

pub fn draw(gui: Res<Gui>, stage: Res<Stage>, words: Res<Words>, session: NonSend<Session>, mut pictures: Pictures) {
    let Some((body, sim)) = stage.steered().zip(session.sim.as_ref()) else { return };
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect().shrink(MARGIN));
    let corner = |align: Align2| align.align_size_within_rect(vec2(WIDTH, HEIGHT), screen);
    vitals(&painter, corner(Align2::LEFT_BOTTOM), body, &stage, &words);
    weapon(&painter, corner(Align2::RIGHT_BOTTOM), body, &stage, &words, &mut pictures);
    if let Some(ship) = stage.definition::<Vehicle>(body) {
        instruments(&painter, screen, body, ship, sim, &words);
    }
}

fn vitals(painter: &Painter, rect: Rect, body: &ThingView, stage: &Stage, words: &Words) {
    painter.add(parts::plate(rect, 12.0, GLASS, EDGE));
    let inner = rect.shrink2(vec2(16.0, 12.0));
    let name = parts::capitals(painter, &words.name(body.kind.name(), body.definition), 13.0);
    let team = theme::of_team(stage, body.team).lerp_to_gamma(TEXT, 0.35);
    parts::bold(&painter.with_clip_rect(inner), inner.left_top(), Align2::LEFT_TOP, name, team);
    let health = if fraction(body.health) < 0.3 { BAD } else { GOOD };
    for (gauge, color, middle, thickness, size) in
        [(body.shield, ACCENT, 26.0, 5.0, 14.0), (body.health, health, 45.0, 13.0, 22.0)]
    {
        if gauge[1] > 0.0 {
            let bar = Rect::from_min_size(
                inner.min + vec2(0.0, middle - thickness / 2.0),
                vec2(inner.width() - 54.0, thickness),
            );
            parts::bar(painter, bar, fraction(gauge), color);
            let number = parts::line(painter, &format!("{:.0}", gauge[0].ceil()), size, 80.0);
            parts::bold(painter, pos2(inner.right(), bar.center().y), Align2::RIGHT_CENTER, number, color);
        }
    }
}

fn weapon(painter: &Painter, rect: Rect, body: &ThingView, stage: &Stage, words: &Words, pictures: &mut Pictures) {
    let Some((id, weapon)) = body.weapon.and_then(|id| Some((id, stage.catalog.get::<Weapon>(id)?))) else { return };
    painter.add(parts::plate(rect, 12.0, GLASS, EDGE));
    let (picture, text) = rect.shrink(10.0).split_left_right_at_x(rect.left() + HEIGHT);
    let (name, text) = (words.name(Weapon::NAME, id), text.shrink2(vec2(8.0, 2.0)));
    match weapon.icon.and_then(|icon| pictures.icon(icon.0)) {
        Some(icon) => icon.paint(painter, picture, Color32::WHITE),
        None => parts::initial(painter, picture, &name),
    }
    parts::bold(painter, text.left_top(), Align2::LEFT_TOP, parts::line(painter, &name, 18.0, text.width()), TEXT);
    let readiness = Rect::from_min_size(text.min + vec2(0.0, 27.0), vec2(text.width(), 4.0));
    parts::bar(painter, readiness, 1.0 - body.cooling, if body.cooling > 0.0 { DIM } else { GOLD });

    let carried = (stage.definition::<Character>(body).map(|character| &character.weapons))
        .or(stage.definition::<Vehicle>(body).map(|vehicle| &vehicle.weapons));
    for (place, carried) in carried.into_iter().flatten().take(9).enumerate() {
        let slot = Rect::from_min_size(text.left_bottom() + vec2(place as f32 * 19.0, -16.0), vec2(16.0, 16.0));
        let (fill, ink) = if carried.id == id { (GOLD, Color32::BLACK) } else { (EDGE, TEXT) };
        painter.rect_filled(slot, 2.0, fill);
        parts::bold(
            painter,
            slot.center(),
            Align2::CENTER_CENTER,
            parts::line(painter, &(place + 1).to_string(), 12.0, 16.0),
            ink,
        );
    }
}

/// Speed to the left of the crosshair, and height to the right.
fn instruments(painter: &Painter, screen: Rect, body: &ThingView, ship: &Vehicle, sim: &Sim, words: &Words) {
    let ground = body.gravity_up.and_then(|up| sim.raycast(body.position, -up, 2000.0, Some(body.id)));
    let altitude = ground.map(|ground| (ground.distance - ship.clearance).max(0.0));
    let gauges = [
        (-1.0, Align2::RIGHT_CENTER, words.get("speed"), Some(body.velocity.length()), ship.speed.max(1.0)),
        (1.0, Align2::LEFT_CENTER, words.get("altitude"), altitude, 40.0),
    ];
    for (side, align, label, value, full) in gauges {
        let middle = screen.center() + vec2(side * 190.0, 0.0);
        let scale = Rect::from_center_size(middle, vec2(3.0, 130.0));
        let filled = value.map_or(0.0, |value| (value / full).min(1.0));
        painter.rect_filled(scale.expand(1.0), 1.0, EDGE);
        painter.rect_filled(scale.with_min_y(scale.bottom() - scale.height() * filled), 0.0, ACCENT);
        let number = parts::line(painter, &value.map_or("–".into(), |value| format!("{value:.0}")), 26.0, 120.0);
        parts::shadowed(painter, middle + vec2(side * 14.0, -8.0), align, number, TEXT);
        parts::shadowed(
            painter,
            middle + vec2(side * 14.0, 16.0),
            align,
            parts::line(painter, &label, 13.0, 160.0),
            TEXT,
        );
    }
}
