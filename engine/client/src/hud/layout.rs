//! Finds the size of each widget of a tree, and wraps the words of those that would be too wide.

use std::sync::Arc;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align, Color32, Context, FontId, Galley, Id, Vec2, vec2};
use starloom_protocol::widget::Alignment;
use starloom_protocol::{Text, Widget, WidgetKind};

use super::MARGIN;
use super::script_widgets::WidgetPainter;
use super::table::{Cell, Table};
use super::text_sizes::TextSizes;
use crate::widgets::{parts, theme};

pub const TYPE: f32 = 17.0;
pub const GAP: Vec2 = vec2(10.0, 4.0);
/// Room beside what scrolls, for its bar.
pub const SCROLL_BAR: f32 = 12.0;
const PADDING: f32 = 10.0;
const BUTTON_PADDING: Vec2 = vec2(10.0, 4.0);
/// A modal panel has the screen to itself, and so more air: round its contents, and between them.
const MODAL_PADDING: f32 = 18.0;
const MODAL_GAP: Vec2 = vec2(10.0, 9.0);
/// Points, before a widget's scale. Words widen what holds them sooner than wrap at less, which would split them.
const NARROWEST: f32 = 120.0;

/// An arrow is drawn in the world, wherever in a tree it is written.
pub fn takes_room(widget: &&Widget) -> bool {
    !matches!(widget.kind, WidgetKind::Arrow(_))
}

/// A widget, with its size. egui cannot line up what it has not yet laid out, so this comes first.
pub struct Measured<'a> {
    pub widget: &'a Widget,
    pub align: Align,
    pub size: Vec2,
    pub inside: Table<Measured<'a>>,
    wraps_at: Option<f32>,
}

impl<'a> Measured<'a> {
    /// In steps, because each size of type takes room in egui's atlas of letters.
    pub fn scale(&self) -> f32 {
        let scale = self.widget.scale;
        if scale.is_finite() { (scale.clamp(0.25, 8.0) * 16.0).round() / 16.0 } else { 1.0 }
    }

    pub fn color(&self, usual: Color32) -> Color32 {
        self.widget.color.map_or(usual, theme::of_pack)
    }

    /// Round the contents of a panel or a button.
    pub fn padding(&self) -> Vec2 {
        match self.widget.kind {
            WidgetKind::Button(_) => BUTTON_PADDING * self.scale(),
            _ => Vec2::splat(if self.widget.is_modal { MODAL_PADDING } else { PADDING }),
        }
    }

    /// The room that its children take, or as much of that as is seen if they scroll.
    pub fn contents_size(&self) -> Vec2 {
        let scrolls = self.widget.height.filter(|&height| height < self.inside.size.y);
        scrolls.map_or(self.inside.size, |height| vec2(self.inside.size.x + SCROLL_BAR, height))
    }

    fn gap(&self) -> Vec2 {
        if self.widget.is_modal { MODAL_GAP } else { GAP }
    }

    /// The words that can wrap. Those of a bar or an input keep to one line.
    fn words(&self) -> Option<&'a Text> {
        match &self.widget.kind {
            WidgetKind::Text(label) => Some(&label.text),
            WidgetKind::Button(button) => Some(&button.text),
            WidgetKind::Slider(slider) => Some(&slider.text),
            WidgetKind::Toggle(toggle) => Some(&toggle.text),
            _ => None,
        }
    }

    /// What [`TextSizes`] keeps the size of its words under.
    fn text_key(&self, text: &Text) -> Id {
        TextSizes::key(text, Id::new((self.widget.scale.to_bits(), self.wraps_at.map(f32::to_bits), self.align)))
    }
}

impl Cell for Measured<'_> {
    fn size(&self) -> Vec2 {
        self.size
    }

    fn align(&self) -> Align {
        self.align
    }
}

impl WidgetPainter<'_> {
    /// Lays widgets out one below another, no wider than the screen.
    pub fn lay_out<'a>(
        &mut self,
        gui: &Context,
        roots: impl Iterator<Item = &'a Widget>,
        align: Align,
    ) -> Table<Measured<'a>> {
        let rows = roots.map(|root| {
            let mut measured = self.measure(gui, root, align);
            self.narrow(gui, &mut measured, gui.content_rect().width() - 2.0 * MARGIN);
            vec![measured]
        });
        Table::new(rows.collect(), 0.0, GAP)
    }

    fn measure<'a>(&mut self, gui: &Context, widget: &'a Widget, inherited: Align) -> Measured<'a> {
        let align = widget.align.map_or(inherited, |align| match align {
            Alignment::Left => Align::Min,
            Alignment::Center => Align::Center,
            Alignment::Right => Align::Max,
        });
        let mut measure = |row: &'a [Widget]| {
            row.iter().filter(takes_room).map(|child| self.measure(gui, child, align)).collect::<Vec<_>>()
        };
        let rows = match (&widget.kind, widget.kind.rows()) {
            (WidgetKind::Column(_) | WidgetKind::Panel(_) | WidgetKind::Button(_), [column]) => {
                column.chunks(1).map(measure).filter(|row| !row.is_empty()).collect()
            }
            (_, rows) => rows.iter().map(|row| measure(row)).collect(),
        };
        let wraps_at = if let WidgetKind::Text(_) = widget.kind { widget.width } else { None };
        let mut it = Measured { widget, align, size: Vec2::ZERO, inside: Table::default(), wraps_at };
        self.fill(gui, &mut it, rows);
        // The `width` of a panel or a list is that of its contents.
        let frame = if it.words().is_some() { 0.0 } else { it.size.x - it.inside.size.x };
        widget.width.into_iter().for_each(|width| self.narrow(gui, &mut it, width + frame));
        it
    }

    fn fill<'a>(&mut self, gui: &Context, it: &mut Measured<'a>, rows: Vec<Vec<Measured<'a>>>) {
        let width = it.widget.width.unwrap_or(0.0);
        let frame = if it.words().is_some() { 2.0 * it.padding().x } else { 0.0 };
        it.inside = Table::new(rows, width - frame, it.gap());
        it.size = self.size(gui, it).max(vec2(width, 0.0));
    }

    /// Wraps the words in a widget so that it is no wider than `limit`, as far as that can be done.
    fn narrow(&mut self, gui: &Context, it: &mut Measured, limit: f32) {
        if it.size.x <= limit.max(it.widget.width.unwrap_or(0.0)) + 0.5 {
            return;
        }
        let words = it.words().map_or(0.0, |words| self.text_size(gui, it, words).x);
        let room = limit - (it.size.x - words.max(it.inside.size.x));
        if words > room {
            it.wraps_at = Some(room.max(NARROWEST * it.scale()).floor());
        }
        let gap = it.gap().x;
        let rows = std::mem::take(&mut it.inside).squeeze(room, gap, |cell, share| self.narrow(gui, cell, share));
        self.fill(gui, it, rows);
    }

    /// The size of a widget's words, which are shaped only if they are new.
    pub(super) fn text_size(&mut self, gui: &Context, it: &Measured, text: &Text) -> Vec2 {
        let key = it.text_key(text);
        let size = self.text_sizes.get(key).unwrap_or_else(|| self.shape(gui, it, text).size());
        self.text_sizes.keep(key, size);
        size
    }

    /// Those words, to be drawn.
    pub(super) fn text(&mut self, gui: &Context, it: &Measured, text: &Text) -> Arc<Galley> {
        let galley = self.shape(gui, it, text);
        self.text_sizes.confirm(it.text_key(text), galley.size());
        galley
    }

    fn shape(&self, gui: &Context, it: &Measured, text: &Text) -> Arc<Galley> {
        let (painter, words, size) = (parts::backdrop(gui), self.locale.text(text), TYPE * it.scale());
        let width = it.wraps_at.unwrap_or(gui.content_rect().width());
        let job =
            LayoutJob::simple(parts::brief(&words).into(), FontId::proportional(size), Color32::PLACEHOLDER, width);
        painter.layout_job(LayoutJob { halign: it.align, ..job })
    }
}
