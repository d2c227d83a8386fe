//! Lays out the widgets that scripts put on the screen. `painters` draws each kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Align, Align2, Area, Color32, FontId, Galley, Id, Layout, Order, Painter, Pos2, Rect, ScrollArea, Sense, Ui,
    UiBuilder, Vec2, vec2,
};
use starloom_protocol::widget::Alignment;
use starloom_protocol::{Anchor, Text, Widget, WidgetKind, WorldTarget};
use starloom_render::{MatchView, Quality};

use super::model_preview::Previews;
use super::projector::{Projector, top};
use super::table::{Cell, Table};
use super::text_sizes::TextSizes;
use super::{MARGIN, status};
use crate::camera::Rig;
use crate::localization::Localization;
use crate::session::{LocalPlayerView, PlayerCommand};
use crate::settings::Settings;
use crate::widgets::pictures::Pictures;
use crate::widgets::theme::{self, RAISED};
use crate::widgets::{Gui, parts};

const GAP: Vec2 = vec2(10.0, 4.0);
const PADDING: f32 = 10.0;
/// A modal panel has the screen to itself, and so more air: round its contents, and between them.
const MODAL_PADDING: f32 = 18.0;
const MODAL_GAP: Vec2 = vec2(10.0, 9.0);
/// A grid with this many rows and columns is striped.
const STRIPED: usize = 5;
pub const TYPE: f32 = 17.0;
/// Room beside what scrolls, for its bar.
const SCROLL_BAR: f32 = 12.0;
/// Points between a pinned widget and what it is over, which leave room for a health bar.
const PIN_GAP: f32 = 12.0;

/// An arrow is drawn in the world, wherever in a tree it is written.
fn takes_room(widget: &&Widget) -> bool {
    !matches!(widget.kind, WidgetKind::Arrow(_))
}

/// Through any other tree, a click reaches the world.
fn takes_pointer(root: &Widget) -> bool {
    root.any(&|it| {
        it.kind.id().is_some()
            || it.tip.is_some()
            || (it.height.is_some() && !it.kind.rows().is_empty())
            || matches!(it.kind, WidgetKind::Panel(_))
    })
}

pub fn draw(
    gui: Res<Gui>,
    (player_view, match_view, settings): (Res<LocalPlayerView>, Res<MatchView>, Res<Settings>),
    mut drawing: WidgetPainter,
) {
    let mut stacks: BTreeMap<(bool, Anchor), Vec<&Widget>> = BTreeMap::new();
    let roots = player_view.hud.widgets.values().map(|widget| &**widget).filter(takes_room);
    for widget in roots.filter(|widget| !is_pinned(widget)) {
        stacks.entry((widget.is_modal, widget.anchor)).or_default().push(widget);
    }
    for ((is_modal, anchor), stack) in stacks {
        let align = alignment(anchor);
        let margin = match anchor {
            _ if match_view.mode().is_some_and(|mode| mode.on_maps) => Vec2::splat(MARGIN / 2.0),
            // In the world, the bottom corners are the window's own.
            Anchor::BottomLeft => {
                let has_hints = settings.hints && match_view.mode().is_some_and(|mode| mode.hud.hints);
                vec2(if has_hints { MARGIN + 190.0 } else { MARGIN }, MARGIN + status::height_at_left(&match_view))
            }
            Anchor::BottomRight => vec2(MARGIN, MARGIN + status::height_at_right(&match_view)),
            _ => Vec2::splat(MARGIN),
        };
        parts::floating(("hud", is_modal, anchor as u8), align, margin)
            .order(if is_modal { Order::Foreground } else { Order::Middle })
            .interactable(is_modal || stack.iter().any(|root| takes_pointer(root)))
            .show(&gui, |ui| {
                let draw = |ui: &mut Ui| drawing.column(ui, stack.into_iter(), align.x());
                if is_modal {
                    // Its buttons may be the only way on, so they must be in reach on any screen.
                    let room = gui.content_rect().size() - Vec2::splat(SCROLL_BAR);
                    let area = ScrollArea::both().max_width(room.x).max_height(room.y);
                    area.min_scrolled_width(room.x).min_scrolled_height(room.y).show(ui, draw);
                } else {
                    draw(ui);
                }
            });
    }
    drawing.drop_into_world(&gui);
}

/// A modal widget that could go out of view would leave the player stuck, so it stays at its anchor.
fn is_pinned(root: &Widget) -> bool {
    root.over.is_some() && !root.is_modal
}

pub fn draw_pinned(
    (gui, projector): (Res<Gui>, Res<Projector>),
    (player_view, match_view): (Res<LocalPlayerView>, Res<MatchView>),
    mut drawing: WidgetPainter,
) {
    for (key, root) in player_view.hud.widgets.iter().filter(|(_, root)| is_pinned(root)) {
        let position = root.over.and_then(|target| match target {
            WorldTarget::Entity(id) => match_view.outermost(id).map(|entity| top(&match_view, entity)),
            WorldTarget::Point(point) => Some(point),
        });
        let Some(at) = position.filter(|it| !projector.is_eclipsed(*it)).and_then(|it| projector.project(it)) else {
            continue;
        };
        let area = Area::new(Id::new(("over", key))).pivot(Align2::CENTER_BOTTOM).fixed_pos(at - vec2(0.0, PIN_GAP));
        let area = area.constrain(false).fade_in(false).sense(Sense::hover()).interactable(takes_pointer(root));
        area.show(&gui, |ui| drawing.column(ui, [&**root].into_iter(), Align::Center));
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

/// Draws widgets, and turns what the player does to them into commands.
#[derive(bevy::ecs::system::SystemParam)]
pub struct WidgetPainter<'w> {
    pub(super) locale: Res<'w, Localization>,
    pub(super) match_view: Res<'w, MatchView>,
    pub(super) rig: Res<'w, Rig>,
    pub(super) quality: Res<'w, Quality>,
    pub(super) pictures: Pictures<'w>,
    pub(super) previews: Previews<'w>,
    pub(super) commanded: MessageWriter<'w, PlayerCommand>,
    text_sizes: ResMut<'w, TextSizes>,
}

/// A widget, with its size. egui cannot line up what it has not yet laid out, so this comes first.
pub(super) struct Measured<'a> {
    pub widget: &'a Widget,
    pub align: Align,
    size: Vec2,
    inside: Table<Measured<'a>>,
}

impl Measured<'_> {
    /// In steps, because each size of type takes room in egui's atlas of letters.
    pub fn scale(&self) -> f32 {
        let scale = self.widget.scale;
        if scale.is_finite() { (scale.clamp(0.25, 8.0) * 16.0).round() / 16.0 } else { 1.0 }
    }

    pub fn color(&self, usual: Color32) -> Color32 {
        self.widget.color.map_or(usual, theme::of_pack)
    }

    pub fn padding(&self) -> f32 {
        if self.widget.is_modal { MODAL_PADDING } else { PADDING }
    }

    /// The room that its children take, or as much of that as is seen if they scroll.
    pub fn contents_size(&self) -> Vec2 {
        let scrolls = self.widget.height.filter(|&height| height < self.inside.size.y);
        scrolls.map_or(self.inside.size, |height| vec2(self.inside.size.x + SCROLL_BAR, height))
    }

    fn wraps_at(&self) -> Option<f32> {
        if let WidgetKind::Text(_) = self.widget.kind { self.widget.width } else { None }
    }

    /// What [`TextSizes`] keeps the size of its words under.
    fn text_key(&self, text: &Text) -> Id {
        TextSizes::key(text, Id::new((self.widget.scale.to_bits(), self.wraps_at().map(f32::to_bits), self.align)))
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

/// Where a widget is being drawn.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub id: Id,
    /// Whether a panel is behind it, so that its text needs no shadow.
    pub is_backed: bool,
}

impl Place {
    pub fn write(self, painter: &Painter, at: Pos2, align: Align2, text: Arc<Galley>, color: Color32) {
        let write = if self.is_backed { parts::bold } else { parts::shadowed };
        write(painter, at, align, text, color);
    }
}

impl WidgetPainter<'_> {
    /// Draws widgets one below another.
    pub fn column<'a>(&mut self, ui: &mut Ui, widgets: impl Iterator<Item = &'a Widget>, align: Align) {
        let table = Table::new(widgets.map(|widget| vec![self.measure(ui, widget, align)]).collect(), 0.0, GAP);
        let (_, rect) = ui.allocate_space(table.size);
        self.table(ui, &table, rect.min, Place { id: ui.id(), is_backed: false });
    }

    fn measure<'a>(&mut self, ui: &Ui, widget: &'a Widget, inherited: Align) -> Measured<'a> {
        let align = widget.align.map_or(inherited, |align| match align {
            Alignment::Left => Align::Min,
            Alignment::Center => Align::Center,
            Alignment::Right => Align::Max,
        });
        let mut measure = |row: &'a [Widget]| {
            row.iter().filter(takes_room).map(|child| self.measure(ui, child, align)).collect::<Vec<_>>()
        };
        let rows = match (&widget.kind, widget.kind.rows()) {
            (WidgetKind::Column(_) | WidgetKind::Panel(_), [column]) => {
                column.chunks(1).map(measure).filter(|row| !row.is_empty()).collect()
            }
            (_, rows) => rows.iter().map(|row| measure(row)).collect(),
        };
        let width = widget.width.unwrap_or(0.0);
        let inside = Table::new(rows, width, if widget.is_modal { MODAL_GAP } else { GAP });
        let measured = Measured { widget, align, size: Vec2::ZERO, inside };
        Measured { size: self.size(ui, &measured).max(vec2(width, 0.0)), ..measured }
    }

    /// The size of a widget's words, which are shaped only if they are new.
    pub(super) fn text_size(&mut self, ui: &Ui, it: &Measured, text: &Text) -> Vec2 {
        let key = it.text_key(text);
        let size = self.text_sizes.get(key).unwrap_or_else(|| self.shape(ui, it, text).size());
        self.text_sizes.keep(key, size);
        size
    }

    /// Those words, to be drawn.
    pub(super) fn text(&mut self, ui: &Ui, it: &Measured, text: &Text) -> Arc<Galley> {
        let galley = self.shape(ui, it, text);
        self.text_sizes.confirm(it.text_key(text), galley.size());
        galley
    }

    fn shape(&self, ui: &Ui, it: &Measured, text: &Text) -> Arc<Galley> {
        let (words, size) = (self.locale.text(text), TYPE * it.scale());
        let Some(width) = it.wraps_at() else {
            return parts::line(ui.painter(), &words, size, ui.content_rect().width());
        };
        let job =
            LayoutJob::simple(parts::brief(&words).into(), FontId::proportional(size), Color32::PLACEHOLDER, width);
        ui.painter().layout_job(LayoutJob { halign: it.align, ..job })
    }

    fn table(&mut self, ui: &mut Ui, table: &Table<Measured>, corner: Pos2, place: Place) {
        if table.rows.len() >= STRIPED && table.cells.len() >= STRIPED * table.rows.len() {
            for &(top, height) in table.rows.iter().skip(1).step_by(2) {
                let row = Rect::from_min_size(corner + vec2(0.0, top), vec2(table.size.x, height));
                ui.painter().rect_filled(row.expand(GAP.y / 2.0), 2.0, RAISED.gamma_multiply(0.45));
            }
        }
        for (index, (offset, cell)) in table.cells.iter().enumerate() {
            let (rect, id) = (Rect::from_min_size(corner + *offset, cell.size), place.id.with(index));
            if !ui.is_rect_visible(rect) {
                continue;
            }
            self.paint(ui, cell, rect, Place { id, ..place });
            if let Some(tip) = &cell.widget.tip {
                ui.interact(rect, id.with("tip"), Sense::hover())
                    .on_hover_ui(|ui| self.column(ui, [&**tip].into_iter(), Align::Min));
            }
        }
    }

    /// Draws a widget's children.
    pub(super) fn contents(&mut self, ui: &mut Ui, it: &Measured, rect: Rect, place: Place) {
        let table = &it.inside;
        if table.size.y <= rect.height() + 0.5 {
            return self.table(ui, table, rect.min, place);
        }
        let room = UiBuilder::new().id(place.id).max_rect(rect).layout(Layout::top_down(Align::Min));
        ScrollArea::vertical().auto_shrink(false).show(&mut ui.new_child(room), |ui| {
            let (_, whole) = ui.allocate_space(table.size);
            self.table(ui, table, whole.min, place);
        });
    }
}
