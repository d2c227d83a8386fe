//! Where shots go, a gamepad's pointer, and the box that the pointer drags.

use std::f32::consts::TAU;

use bevy::prelude::{Res, Vec3};
use bevy_egui::egui::{Color32, LayerId, Order, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use starloom_kinds::{Flight, Weapon};
use starloom_protocol::CameraShot;
use starloom_render::MatchView;

use super::projector::Projector;
use super::status::color_of_weapon;
use crate::camera::Rig;
use crate::input::{ControlMode, InputFocus, ScreenPointer};
use crate::player::WorldPointer;
use crate::session::LocalPlayerView;
use crate::widgets::theme::{self, ACCENT, GOOD, TEXT};
use crate::widgets::{Gui, parts};

pub fn draw(
    (gui, match_view, rig, projector): (Res<Gui>, Res<MatchView>, Res<Rig>, Res<Projector>),
    (focus, player_view): (Res<InputFocus>, Res<LocalPlayerView>),
) {
    let is_elsewhere =
        (focus.has_pointer && !focus.is_aiming) || player_view.player.camera.is_some_and(CameraShot::takes_view);
    let (Some(body), true) = (match_view.steered(), ControlMode::of(&match_view).has_crosshair() && !is_elsewhere)
    else {
        return;
    };
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect());
    let center = screen.center();

    let target = rig.target.and_then(|target| match_view.current.entity(target));
    let color = target.map_or(TEXT, |target| theme::of_team(&match_view, target.team));
    let spread =
        body.weapon.and_then(|weapon| match_view.catalog.get::<Weapon>(weapon)).map_or(0.0, |weapon| weapon.spread);
    let gap = 5.0 + (spread * screen.height() / 70.0).min(60.0) + 4.0 * body.cooling;
    for (width, color) in [(4.0, Color32::from_black_alpha(170)), (2.4, color)] {
        ticks(&painter, center, Vec2::X, [gap, gap + 7.0], Stroke::new(width, color));
        painter.circle_filled(center, width * 0.6, color);
        if ControlMode::of(&match_view).is_in_ship() {
            painter.circle_stroke(center, 22.0, Stroke::new(width - 1.0, color.gamma_multiply(0.7)));
        }
    }

    // A ring that closes as the weapon is reloaded or charged.
    let (share, color) = body.reloading.map_or((body.charge, GOOD), |done| (done, ACCENT));
    if share > 0.0 {
        let ring =
            (0..=32).map(|step| center + Vec2::angled(TAU * (share * step as f32 / 32.0 - 0.25)) * 27.0).collect();
        painter.circle_stroke(center, 27.0, Stroke::new(5.5, Color32::from_black_alpha(120)));
        painter.add(Shape::line(ring, Stroke::new(3.5, color)));
    }

    // An arc in the secondary's color, which grows back as that cools.
    if let Some(color) = body.secondary.map(|secondary| color_of_weapon(&match_view, body, secondary)) {
        let sweep = 0.6 * (1.0 - body.secondary_cooling);
        let arc = (-6..=6).map(|step| center + Vec2::angled(sweep * step as f32 / 6.0) * 34.0).collect();
        let opacity = if body.secondary_cooling > 0.0 { 0.45 } else { 0.95 };
        painter.add(Shape::line(arc, Stroke::new(3.0, color.gamma_multiply(opacity))));
    }

    // A ring where the nose points, while it is still swinging round after the mouse.
    if matches!(ControlMode::of(&match_view), ControlMode::Gunning | ControlMode::Cruising(Flight::Mouse)) {
        let ahead = projector.eye() + match_view.pose(body).rotation * Vec3::Z * 100.0;
        let nose = projector.project(ahead).unwrap_or_else(|| projector.rim(ahead).0);
        let opacity = (nose.distance(center) / 60.0 - 0.3).clamp(0.0, 0.8);
        painter.circle_stroke(nose, 9.0, Stroke::new(1.5, TEXT.gamma_multiply(opacity)));
    }
}

pub fn draw_pointer(gui: Res<Gui>, pointer: Res<ScreenPointer>) {
    let Some(share) = pointer.position.filter(|_| pointer.is_on_stick) else { return };
    let tip = gui.content_rect().lerp_inside(share.to_array());
    let arrow =
        Shape::convex_polygon(vec![tip, tip + vec2(16.0, 15.0), tip + vec2(0.0, 22.0)], TEXT, (1.5, Color32::BLACK));
    gui.layer_painter(LayerId::new(Order::Debug, "pointer".into())).add(arrow);
}

pub fn draw_selection(gui: Res<Gui>, pointer: Res<WorldPointer>) {
    let Some(selection) = pointer.selection else { return };
    let [min, max] = [selection.min, selection.max].map(|share| gui.content_rect().lerp_inside([share.x, share.y]));
    let (fill, edge) = (ACCENT.gamma_multiply(0.12), Stroke::new(1.5, ACCENT));
    parts::backdrop(&gui).rect(Rect::from_min_max(min, max), 0.0, fill, edge, StrokeKind::Inside);
}

/// Four strokes at right angles, from one distance to another.
pub fn ticks(painter: &Painter, center: Pos2, first: Vec2, span: [f32; 2], stroke: Stroke) {
    for direction in [first, first.rot90(), -first, -first.rot90()] {
        painter.line_segment(span.map(|distance| center + direction * distance), stroke);
    }
}
