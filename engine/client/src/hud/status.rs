//! The bottom corners: health and shield or who is watched, the weapons in hand, and a pilot's instruments.

use bevy::prelude::Res;
use bevy_egui::egui::{Align2, Color32, Painter, Rect, Shape, Stroke, pos2, vec2};
use starloom_kinds::{Character, Id, Kind, Ref, Vehicle, Weapon};
use starloom_protocol::EntityView;
use starloom_render::MatchView;

use super::{MARGIN, fraction};
use crate::camera::Spectator;
use crate::input::{ControlMode, FlightControls};
use crate::localization::Localization;
use crate::session::Collision;
use crate::widgets::pictures::{Pictures, pixels};
use crate::widgets::theme::{self, ACCENT, BAD, DIM, EDGE, GLASS, GOLD, GOOD, TEXT};
use crate::widgets::{Gui, parts};

const HEIGHT: f32 = 78.0;
const GAP: f32 = 12.0;
const WIDTH: f32 = 270.0;
/// The height of the second trigger's plate, with the gap below it.
const SECONDARY: f32 = 62.0;
/// The height of the plate that names who is watched.
const WATCHED: f32 = 42.0;

/// How much of the bottom left corner is taken, with the gap above that.
pub fn height_at_left(match_view: &MatchView) -> f32 {
    match (match_view.mode(), match_view.steered()) {
        (Some(mode), Some(_)) if mode.hud.health => HEIGHT + GAP,
        (Some(mode), None) if mode.hud.watching => WATCHED + GAP,
        _ => 0.0,
    }
}

/// Likewise of the bottom right.
pub fn height_at_right(match_view: &MatchView) -> f32 {
    match (match_view.mode(), match_view.steered()) {
        (Some(mode), Some(body)) if mode.hud.weapon => HEIGHT + body.secondary.map_or(0.0, |_| SECONDARY) + GAP,
        (Some(mode), _) if mode.hud.speeds && !mode.speeds.is_empty() => WATCHED,
        _ => 0.0,
    }
}

/// The weapons that `body` can change between.
pub fn weapons_of<'a>(match_view: &'a MatchView, body: &EntityView) -> &'a [Ref<Weapon>] {
    let of_vehicle = || match_view.definition::<Vehicle>(body).map(|vehicle| &vehicle.weapons);
    match_view.definition::<Character>(body).map(|it| &it.weapons).or_else(of_vehicle).map_or(&[], Vec::as_slice)
}

/// The color of a weapon's shots, in the hands of `body`.
pub fn color_of_weapon(match_view: &MatchView, body: &EntityView, weapon: Id) -> Color32 {
    let own = match_view.catalog.get::<Weapon>(weapon).and_then(|weapon| weapon.projectile.color);
    own.map_or_else(|| theme::of_team(match_view, body.team), theme::of_pack)
}

pub fn draw(
    gui: Res<Gui>,
    (match_view, locale, flight_controls): (Res<MatchView>, Res<Localization>, Res<FlightControls>),
    collision: Res<Collision>,
    mut pictures: Pictures,
) {
    let (Some(body), Some(mode)) = (match_view.steered(), match_view.mode()) else { return };
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect().shrink(MARGIN));
    let corner = |align: Align2| align.align_size_within_rect(vec2(WIDTH, HEIGHT), screen);
    if mode.hud.health {
        vitals(&painter, corner(Align2::LEFT_BOTTOM), body, &match_view, &locale);
    }
    if mode.hud.weapon {
        weapon(&painter, corner(Align2::RIGHT_BOTTOM), body, &match_view, &locale, &mut pictures);
        let above = corner(Align2::RIGHT_BOTTOM).translate(vec2(0.0, -SECONDARY));
        secondary(&painter, above.with_max_y(above.top() + SECONDARY - 6.0), body, &match_view, &locale, &mut pictures);
    }
    let control_mode = ControlMode::of(&match_view);
    if mode.hud.instruments
        && control_mode.is_in_ship()
        && let Some(ship) = match_view.definition::<Vehicle>(body)
    {
        let throttle = if control_mode == ControlMode::Hovering { None } else { Some(flight_controls.throttle) };
        instruments(&painter, screen, body, ship, throttle, &collision, &locale);
    }
}

pub fn name_watched(
    gui: Res<Gui>,
    (match_view, locale, spectator): (Res<MatchView>, Res<Localization>, Res<Spectator>),
) {
    let watched = spectator.subject.and_then(|id| match_view.current.entity(id));
    let (Some(entity), None) = (watched, match_view.steered()) else { return };
    let (painter, corner) = (parts::backdrop(&gui), gui.content_rect().shrink(MARGIN).left_bottom());
    let text = locale.with("watching", &[("name", locale.name(entity.kind.name(), entity.definition).into())]);
    let text = parts::line(&painter, &text, 18.0, 320.0);
    let plate = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(text.size().x + 32.0, WATCHED));
    painter.add(parts::plate(plate, 10.0, GLASS, EDGE));
    let color = theme::of_team(&match_view, entity.team).lerp_to_gamma(TEXT, 0.35);
    parts::bold(&painter, plate.center(), Align2::CENTER_CENTER, text, color);
}

fn vitals(painter: &Painter, rect: Rect, body: &EntityView, match_view: &MatchView, locale: &Localization) {
    painter.add(parts::plate(rect, 12.0, GLASS, EDGE));
    let inner = rect.shrink2(vec2(16.0, 12.0));
    let name = parts::capitals(painter, &locale.name(body.kind.name(), body.definition), 13.0);
    let team = theme::of_team(match_view, body.team).lerp_to_gamma(TEXT, 0.35);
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

fn weapon(
    painter: &Painter,
    rect: Rect,
    body: &EntityView,
    match_view: &MatchView,
    locale: &Localization,
    pictures: &mut Pictures,
) {
    let Some(id) = body.weapon else { return };
    painter.add(parts::plate(rect, 12.0, GLASS, EDGE));
    let (picture, text) = rect.shrink(10.0).split_left_right_at_x(rect.left() + HEIGHT);
    let (name, text) = (locale.name(Weapon::NAME, id), text.shrink2(vec2(8.0, 2.0)));
    match pictures.icon(&match_view.catalog, Weapon::NAME, id, pixels(painter, picture)) {
        Some(icon) => icon.paint(painter, picture, Color32::WHITE),
        None => parts::initial(painter, picture, &name),
    }
    let mut room = text.width();
    if let Some([rounds, magazine]) = body.ammo {
        let color = if rounds <= magazine / 5 { BAD } else { TEXT };
        let count = parts::line(painter, &format!("{rounds}/{magazine}"), 18.0, room);
        room -= parts::bold(painter, text.right_top(), Align2::RIGHT_TOP, count, color).width() + 8.0;
    }
    parts::bold(painter, text.left_top(), Align2::LEFT_TOP, parts::line(painter, &name, 18.0, room), TEXT);
    let (share, color) = match body.reloading {
        Some(done) => (done, ACCENT),
        None if body.charge > 0.0 => (body.charge, GOOD),
        None => (1.0 - body.cooling, if body.cooling > 0.0 { DIM } else { GOLD }),
    };
    parts::bar(painter, Rect::from_min_size(text.min + vec2(0.0, 27.0), vec2(text.width(), 4.0)), share, color);
    if body.reloading.is_some() {
        let word = parts::line(painter, &locale.get("reloading"), 13.0, text.width());
        parts::bold(painter, text.right_bottom(), Align2::RIGHT_BOTTOM, word, ACCENT);
    }

    let carried = Some(weapons_of(match_view, body)).filter(|carried| carried.len() > 1);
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

/// What the second trigger fires, in its color, over a chip for each that could be selected.
fn secondary(
    painter: &Painter,
    rect: Rect,
    body: &EntityView,
    match_view: &MatchView,
    locale: &Localization,
    pictures: &mut Pictures,
) {
    let Some(id) = body.secondary else { return };
    let (name, color) = (locale.name(Weapon::NAME, id), color_of_weapon(match_view, body, id));
    painter.add(parts::plate(rect, 12.0, GLASS, color));
    let (picture, text) = rect.shrink(7.0).split_left_right_at_x(rect.left() + HEIGHT);
    let text = text.with_min_x(text.left() + 8.0).with_max_x(text.right() - 11.0);
    match pictures.icon(&match_view.catalog, Weapon::NAME, id, pixels(painter, picture)) {
        Some(icon) => icon.paint(painter, picture, Color32::WHITE),
        None => _ = painter.circle_filled(picture.center(), 12.0, color),
    }
    let name = parts::line(painter, &name, 16.0, text.width());
    parts::bold(painter, text.left_top(), Align2::LEFT_TOP, name, color.lerp_to_gamma(TEXT, 0.25));
    let readiness = Rect::from_min_size(text.min + vec2(0.0, 23.0), vec2(text.width(), 4.0));
    let ink = if body.secondary_cooling > 0.0 { color.lerp_to_gamma(EDGE, 0.5) } else { color };
    parts::bar(painter, readiness, 1.0 - body.secondary_cooling, ink);
    let carried = match_view.definition::<Character>(body).map(|character| &character.secondaries);
    for (place, carried) in carried.into_iter().flatten().take(9).enumerate() {
        let height = if carried.id == id { 9.0 } else { 3.0 };
        let chip = Rect::from_min_size(text.left_bottom() + vec2(place as f32 * 19.0, -height), vec2(16.0, height));
        painter.rect_filled(chip, 1.0, color_of_weapon(match_view, body, carried.id));
    }
}

/// Speed to the left of the crosshair, with a mark at the throttle, and over a planet the height to the right.
fn instruments(
    painter: &Painter,
    screen: Rect,
    body: &EntityView,
    ship: &Vehicle,
    throttle: Option<f32>,
    collision: &Collision,
    locale: &Localization,
) {
    let gauge = |side: f32, label: &str, value: f32, full: f32| {
        let middle = screen.center() + vec2(side * 190.0, 0.0);
        let align = if side < 0.0 { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
        let scale = Rect::from_center_size(middle, vec2(3.0, 130.0));
        painter.rect_filled(scale.expand(1.0), 1.0, EDGE);
        painter.rect_filled(scale.with_min_y(scale.bottom() - scale.height() * (value / full).min(1.0)), 0.0, ACCENT);
        for (text, size, down) in [(&*format!("{value:.0}"), 26.0, -8.0), (label, 13.0, 16.0)] {
            let text = parts::line(painter, text, size, 160.0);
            parts::shadowed(painter, middle + vec2(side * 14.0, down), align, text, TEXT);
        }
        scale
    };
    let scale = gauge(-1.0, &locale.get("speed"), body.velocity.length(), ship.speed.max(1.0));
    if let Some(throttle) = throttle {
        let tip = scale.right_bottom() + vec2(3.0, -scale.height() * throttle);
        let corners = vec![tip, tip + vec2(10.0, -6.0), tip + vec2(10.0, 6.0)];
        painter.add(Shape::convex_polygon(corners, GOLD, Stroke::new(1.0, GLASS)));
    }
    if let Some(ground) =
        body.planet.and(body.gravity_up).and_then(|up| collision.raycast(body.position, -up, 2000.0, Some(body.id)))
    {
        gauge(1.0, &locale.get("altitude"), (ground.distance - ship.clearance).max(0.0), 40.0);
    }
}
