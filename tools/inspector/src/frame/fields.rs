//! Rows of keys and values, with tables that unfold, entities that are links, and keys that a click plots.

use bevy_egui::egui::collapsing_header::paint_default_icon;
use bevy_egui::egui::{Align2, Color32, CursorIcon, Rect, Response, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{DIM, GOLD, RAISED, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_kinds::{EntityId, Id};
use starloom_pack::printable;
use starloom_script::FieldView;

use super::style;
use crate::past::Watches;
use crate::selection;

const ROW: f32 = 16.0;

/// Sets rows close together.
pub fn tighten(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.interact_size.y, spacing.indent) = (1.0, ROW, 12.0);
}

pub struct FieldList<'a> {
    pub match_view: &'a MatchView,
    /// Whether tables start unfolded.
    pub is_unfolded: bool,
    pub clicked: Option<EntityId>,
}

/// How an expression reaches a table that is listed.
pub struct Source<'a> {
    pub pack: Id,
    pub table: String,
    /// The entity that the table belongs to.
    pub about: Option<EntityId>,
    pub watches: &'a mut Watches,
}

impl FieldList<'_> {
    pub fn table(&mut self, ui: &mut Ui, title: &str, entries: &[FieldView]) {
        self.titled(ui, title, entries, None);
    }

    pub fn plottable(&mut self, ui: &mut Ui, title: &str, entries: &[FieldView], mut source: Source) {
        self.titled(ui, title, entries, Some(&mut source));
    }

    fn titled(&mut self, ui: &mut Ui, title: &str, entries: &[FieldView], source: Option<&mut Source>) {
        ui.add_space(4.0);
        style::section(ui, title);
        if entries.is_empty() {
            row(ui, "empty", "", DIM);
        }
        ui.push_id(title, |ui| self.entries(ui, entries, source, ""));
    }

    /// `path` leads from the source's table to that of these entries.
    fn entries(&mut self, ui: &mut Ui, entries: &[FieldView], mut source: Option<&mut Source>, path: &str) {
        for entry in entries {
            let path = entry.suffix.as_ref().map(|suffix| format!("{path}{suffix}"));
            let mut source = source.as_deref_mut().filter(|_| path.is_some());
            let (path, id) = (path.unwrap_or_default(), ui.id().with(&entry.key));
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
            let (arrow, rest) =
                rect.split_left_right_at_x(rect.left() + if entry.children.is_empty() { 0.0 } else { 14.0 });
            let is_clicked = self.entry(ui, rest, entry, source.as_deref(), &path);
            if let Some(Source { pack, table, about, watches }) = source.as_mut().filter(|_| is_clicked) {
                let name = path.strip_prefix('.').unwrap_or(if path.starts_with('(') { &entry.key } else { &path });
                watches.toggle(*pack, &format!("{table}{path}"), name, *about);
            }
            if entry.children.is_empty() {
                continue;
            }
            let arrow = ui.interact(arrow, id.with("arrow"), Sense::CLICK);
            let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(self.is_unfolded);
            let is_open = was_open != (arrow.clicked() || (is_clicked && (source.is_none() || !was_open)));
            ui.data_mut(|data| data.insert_temp(id, is_open));
            let icon = Rect::from_center_size(arrow.rect.center(), vec2(10.0, 10.0));
            paint_default_icon(ui, is_open.into(), &arrow.with_new_rect(icon));
            if is_open {
                ui.indent(id, |ui| self.entries(ui, &entry.children, source, &path));
            }
        }
    }

    /// Returns whether it was clicked, other than on an entity that is its value.
    fn entry(&mut self, ui: &mut Ui, rect: Rect, entry: &FieldView, source: Option<&Source>, path: &str) -> bool {
        if !ui.is_rect_visible(rect) {
            return false;
        }
        let mut response = ui.interact(rect, ui.id().with((&entry.key, path)), Sense::CLICK);
        if source.is_some() && response.hovered() {
            ui.painter().rect_filled(rect, 2.0, RAISED);
            response = response.on_hover_cursor(CursorIcon::PointingHand);
        }
        let watch = source.and_then(|source| source.watches.find(source.pack, &format!("{}{path}", source.table)));
        let entity = entry.entity.filter(|&entity| self.match_view.current.entity(entity).is_some());
        let value = entity.map_or_else(|| printable(&entry.value).into(), |it| selection::name(self.match_view, it));
        let colors = [watch.map_or(DIM, |watch| watch.color), if entity.is_some() { GOLD } else { TEXT }];
        let key =
            entry.key_entity.map_or_else(|| printable(&entry.key).into(), |it| selection::name(self.match_view, it));
        let (response, value_rect) = paint(ui, response, [&key, &value], colors);
        let is_on_value = response.interact_pointer_pos().is_some_and(|pointer| pointer.x >= value_rect.left());
        if response.clicked() && entity.is_some() && (is_on_value || source.is_none()) {
            self.clicked = entity;
            return false;
        }
        response.clicked()
    }
}

/// A key on the left and its value on the right. Hovering shows what had to be cut.
pub fn row(ui: &mut Ui, key: &str, value: &str, color: Color32) -> Response {
    let (_, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    paint(ui, response, [key, value], [DIM, color]).0
}

/// Also returns where the value is.
fn paint(ui: &Ui, response: Response, [key, value]: [&str; 2], colors: [Color32; 2]) -> (Response, Rect) {
    let (painter, rect) = (ui.painter(), response.rect);
    let left = parts::line(painter, key, 12.5, rect.width() * 0.6);
    let right = parts::line(painter, value, 12.5, rect.width() - left.size().x - 8.0);
    let is_cut = left.elided || right.elided;
    parts::put(painter, rect.left_center(), Align2::LEFT_CENTER, left, colors[0]);
    let place = parts::put(painter, rect.right_center(), Align2::RIGHT_CENTER, right, colors[1]);
    (if is_cut { response.on_hover_text(format!("{key} = {}", parts::brief(value))) } else { response }, place)
}
