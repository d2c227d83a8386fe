//! The client's theme, set closer for a tool, and the small pieces that tabs share.

use std::sync::Arc;

use bevy::prelude::{Res, ResMut, Resource};
use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{
    self, Align2, Color32, Context, FontId, Rect, Response, RichText, Sense, StrokeKind, Style, TextStyle, Ui, vec2,
};
use starloom_client::toolkit::theme::{ACCENT, DIM, GOLD, NIGHT, PANEL, RAISED};
use starloom_client::toolkit::{Gui, parts};

/// The client's style, while the inspector's stands in for it.
#[derive(Resource, Default)]
pub struct Styles(Option<Arc<Style>>);

/// The style is swapped for the whole context, so that tooltips and pop-ups have it too.
pub fn enter(gui: Res<Gui>, mut styles: ResMut<Styles>) {
    styles.0 = Some(gui.global_style());
    gui.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 5.0), vec2(8.0, 3.0));
        (spacing.interact_size.y, spacing.slider_width, spacing.slider_rail_height) = (22.0, 130.0, 4.0);
        (spacing.icon_width, spacing.icon_width_inner, spacing.scroll.bar_width) = (15.0, 9.0, 6.0);
    });
}

pub fn leave(gui: Res<Gui>, mut styles: ResMut<Styles>) {
    if let Some(style) = styles.0.take() {
        gui.set_global_style(style);
    }
}

/// An opaque panel in exactly this part of the screen, with a column inside it.
pub fn pane<R>(context: &Context, id: &str, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    parts::region(context, id, rect, |ui| {
        ui.set_clip_rect(rect);
        ui.painter().rect(rect.expand(1.0), 0.0, PANEL.to_opaque(), (2.0, RAISED), StrokeKind::Inside);
        contents(&mut parts::within(ui, rect.shrink2(vec2(10.0, 8.0))))
    })
}

/// The heading of a part of a tab.
pub fn section(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    parts::heading(ui, text, 11.0, ACCENT);
}

/// A quiet line that explains something.
pub fn hint(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Label::new(RichText::new(text).size(13.0).color(DIM)).wrap())
}

/// A box to type a search in, as wide as there is room for.
pub fn search(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let edit = egui::TextEdit::singleline(text).hint_text(hint).margin(vec2(6.0, 3.0)).char_limit(100);
    ui.add(edit.desired_width(f32::INFINITY))
}

/// An id or a place, on one line.
pub fn code(ui: &mut Ui, text: &str, color: Color32) -> Response {
    ui.add(egui::Label::new(RichText::new(text).monospace().color(color)).truncate())
}

/// A word on a small plate of its own color.
pub fn chip(ui: &mut Ui, text: &str, color: Color32) -> Response {
    let text = parts::line(ui.painter(), text, 12.0, 260.0);
    let (rect, response) = ui.allocate_exact_size(vec2(text.size().x + 14.0, 18.0), Sense::CLICK);
    ui.painter().rect_filled(rect, 9.0, NIGHT.lerp_to_gamma(color, 0.25));
    parts::put(ui.painter(), rect.center(), Align2::CENTER_CENTER, text, color.lerp_to_gamma(Color32::WHITE, 0.25));
    response
}

/// A message that stands on a point, over everything else.
pub fn callout(ui: &Ui, corner: Align2, at: egui::Pos2, text: &str, color: Color32) {
    let area = egui::Area::new(egui::Id::new(("callout", text))).order(egui::Order::Tooltip).interactable(false);
    area.pivot(corner)
        .fixed_pos(at)
        .show(ui, |ui| egui::Frame::popup(ui.style()).show(ui, |ui| prose(ui, text, color)));
}

/// A sentence in which the names between backquotes stand out.
pub fn prose(ui: &mut Ui, text: &str, color: Color32) -> Response {
    let mut job = LayoutJob::default();
    for (part, color) in text.split('`').zip([color, GOLD].into_iter().cycle()) {
        job.append(part, 0.0, TextFormat::simple(FontId::proportional(14.0), color));
    }
    ui.add(egui::Label::new(job).wrap())
}
