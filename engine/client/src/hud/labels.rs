//! The labels that scripts draw in the world.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::{Align2, vec2};
use starloom_protocol::{ShapeKind, WorldTarget};
use starloom_render::MatchView;

use super::projector::{Projector, top};
use crate::localization::Localization;
use crate::widgets::{Gui, parts, theme};

/// Any more on the screen are left out.
const MAX_LABELS: usize = 256;
/// In points, before a label's `scale`.
const SIZE: f32 = 15.0;
const WIDEST: f32 = 400.0;

pub fn draw(gui: Res<Gui>, locale: Res<Localization>, match_view: Res<MatchView>, mut projector: ResMut<Projector>) {
    let labels = match_view.shapes().filter_map(|(shape, pose)| {
        let ShapeKind::Label { text, scale } = &shape.kind else { return None };
        let place = match shape.at {
            WorldTarget::Point(_) => pose.translation,
            WorldTarget::Entity(id) => top(&match_view, match_view.current.entity(id)?) + shape.offset,
        };
        let at = if projector.is_eclipsed(place) { None } else { projector.project(place) };
        Some((shape, text, scale, at?))
    });
    for (shape, text, scale, at) in labels.take(MAX_LABELS).collect::<Vec<_>>() {
        let mut painter = parts::backdrop(&gui);
        painter.multiply_opacity(shape.opacity);
        // A font is rasterized for each size, so sizes are whole points.
        let words = parts::line(&painter, &locale.text(text), (SIZE * scale).round(), WIDEST * scale);
        projector.claim(parts::shadowed(
            &painter,
            at - vec2(0.0, 8.0),
            Align2::CENTER_BOTTOM,
            words,
            theme::of_pack(shape.color),
        ));
    }
}
