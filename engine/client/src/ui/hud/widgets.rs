//! The widgets that scripts put on the screen.

use std::collections::BTreeMap;

use bevy::prelude::{MessageWriter, Res};
use bevy_egui::egui::{
    Align, Align2, Button, Color32, Layout, RichText, Sense, TextWrapMode, Ui, UiBuilder, Vec2, vec2,
};
use starloom_sim::{Anchor, Command, Widget, WidgetKind};

use super::{MARGIN, status};
use crate::session::{Commanded, Sight};
use crate::ui::pictures::Pictures;
use crate::ui::theme::{self, ACCENT, EDGE, GLASS, TEXT};
use crate::ui::{Gui, parts};
use crate::words::Words;

const GAP: Vec2 = vec2(12.0, 4.0);
const PADDING: f32 = 10.0;
const TYPE: f32 = 17.0;

pub fn has_button(widget: &Widget) -> bool {
    match &widget.kind {
        WidgetKind::Row(children) | WidgetKind::Column(children) | WidgetKind::Panel(children) => {
            children.iter().any(has_button)
        }
        kind => matches!(kind, WidgetKind::Button { .. }),
    }
}

pub fn draw(gui: Res<Gui>, sight: Res<Sight>, mut drawing: Drawing) {
    let mut stacks: BTreeMap<Anchor, Vec<&Widget>> = BTreeMap::new();
    sight.player.hud.iter().for_each(|(_, widget)| stacks.entry(widget.anchor).or_default().push(widget));
    for (anchor, stack) in stacks {
        let align = alignment(anchor);
        // The bottom corners are the window's own.
        let lift = if align.y() == Align::Max && align.x() != Align::Center { status::HEIGHT + 12.0 } else { 0.0 };
        let beside_hints = if anchor == Anchor::BottomLeft { 190.0 } else { 0.0 };
        parts::floating(("hud", anchor as u8), align, vec2(MARGIN + beside_hints, MARGIN + lift)).show(&gui, |ui| {
            ui.spacing_mut().item_spacing = GAP;
            drawing.column(ui, stack.into_iter(), align.x());
        });
    }
}

fn alignment(anchor: Anchor) -> Align2 {
    match anchor {
        Anchor::TopLeft => Align2::LEFT_TOP,
        Anchor::Top => Align2::CENTER_TOP,
        Anchor::TopRight => Align2::RIGHT_TOP,
        Anchor::Left => Align2::LEFT_CENTER,
        Anchor::Center => Align2::CENTER_CENTER,
        Anchor::Right => Align2::RIGHT_CENTER,
        Anchor::BottomLeft => Align2::LEFT_BOTTOM,
        Anchor::Bottom => Align2::CENTER_BOTTOM,
        Anchor::BottomRight => Align2::RIGHT_BOTTOM,
    }
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Drawing<'w> {
    words: Res<'w, Words>,
    pictures: Pictures<'w>,
    commanded: MessageWriter<'w, Commanded>,
}

impl Drawing<'_> {
    /// Widgets are measured first, because egui cannot centre what it has not yet laid out.
    fn size(&mut self, ui: &Ui, widget: &Widget) -> Vec2 {
        let scale = scale(widget);
        let text =
            |text| parts::line(ui.painter(), &self.words.text(text), TYPE * scale, ui.content_rect().width()).size();
        match &widget.kind {
            WidgetKind::Text(words) => text(words),
            WidgetKind::Button { text: words, .. } => text(words) + 2.0 * ui.spacing().button_padding,
            WidgetKind::Bar { .. } => vec2(200.0 * scale, 18.0),
            WidgetKind::Image(file) => vec2(self.pictures.image(*file).map_or(1.0, |it| it.aspect), 1.0) * 32.0 * scale,
            WidgetKind::Row(children) => self.extent(ui, children.iter(), 0),
            WidgetKind::Column(children) => self.extent(ui, children.iter(), 1),
            WidgetKind::Panel(children) => self.extent(ui, children.iter(), 1) + Vec2::splat(2.0 * PADDING),
        }
    }

    /// The room that widgets take, one after another along `axis`.
    fn extent<'a>(&mut self, ui: &Ui, widgets: impl Iterator<Item = &'a Widget>, axis: usize) -> Vec2 {
        let mut extent = Vec2::ZERO;
        for (index, widget) in widgets.enumerate() {
            let size = self.size(ui, widget);
            extent[axis] += size[axis] + if index > 0 { GAP[axis] } else { 0.0 };
            extent[1 - axis] = extent[1 - axis].max(size[1 - axis]);
        }
        extent
    }

    fn column<'a>(&mut self, ui: &mut Ui, widgets: impl Iterator<Item = &'a Widget> + Clone, align: Align) {
        let extent = self.extent(ui, widgets.clone(), 1);
        let (_, rect) = ui.allocate_space(extent);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(align)));
        widgets.for_each(|widget| self.widget(ui, widget, align));
    }

    fn widget(&mut self, ui: &mut Ui, widget: &Widget, align: Align) {
        let room = self.size(ui, widget);
        let (rect, _) = ui.allocate_exact_size(room, Sense::hover());
        let (painter, color, size) = (ui.painter().clone(), widget.color.map(theme::of_pack), TYPE * scale(widget));
        match &widget.kind {
            WidgetKind::Text(text) => {
                let text = parts::line(&painter, &self.words.text(text), size, ui.content_rect().width());
                parts::shadowed(&painter, rect.min, Align2::LEFT_TOP, text, color.unwrap_or(TEXT));
            }
            WidgetKind::Bar { value, text } => {
                parts::bar(&painter, rect, *value, color.unwrap_or(ACCENT).gamma_multiply(0.8));
                let text = parts::line(&painter, &self.words.text(text), 13.0, rect.width());
                parts::shadowed(&painter, rect.center(), Align2::CENTER_CENTER, text, TEXT);
            }
            WidgetKind::Button { id, text } => {
                let text = RichText::new(parts::brief(&self.words.text(text))).size(size).color(color.unwrap_or(TEXT));
                if ui.place(rect, Button::new(text).wrap_mode(TextWrapMode::Extend)).clicked() {
                    self.commanded.write(Commanded(Command::Click(*id)));
                }
            }
            WidgetKind::Image(file) => {
                if let Some(image) = self.pictures.image(*file) {
                    image.paint(&painter, rect, color.unwrap_or(Color32::WHITE));
                }
            }
            WidgetKind::Row(children) => {
                let ui =
                    &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
                children.iter().for_each(|child| self.widget(ui, child, align));
            }
            WidgetKind::Column(children) => self.column(&mut parts::within(ui, rect), children.iter(), align),
            WidgetKind::Panel(children) => {
                painter.add(parts::plate(rect, PADDING, GLASS, color.unwrap_or(EDGE)));
                self.column(&mut parts::within(ui, rect.shrink(PADDING)), children.iter(), align);
            }
        }
    }
}

/// In steps, because each size of type takes room in egui's atlas of letters.
fn scale(widget: &Widget) -> f32 {
    if widget.scale.is_finite() { (widget.scale.clamp(0.25, 8.0) * 16.0).round() / 16.0 } else { 1.0 }
}
