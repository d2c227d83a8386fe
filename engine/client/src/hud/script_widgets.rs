//! Places the widgets that scripts put on the screen. `layout` finds their sizes, and `painters` draws each kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::{
    Align, Align2, Area, Color32, Context, Galley, Id, Layout, Order, Painter, Pos2, Rect, ScrollArea, Sense, Ui,
    UiBuilder, Vec2, vec2,
};
use starloom_protocol::{Anchor, Widget, WidgetKind, WorldTarget};
use starloom_render::{MatchView, Quality};

use super::layout::{GAP, Measured, SCROLL_BAR, takes_room};
use super::model_preview::Previews;
use super::projector::{Projector, top};
use super::table::Table;
use super::text_sizes::TextSizes;
use super::{MARGIN, status};
use crate::camera::Rig;
use crate::localization::Localization;
use crate::session::{LocalPlayerView, PlayerCommand};
use crate::settings::Settings;
use crate::widgets::pictures::Pictures;
use crate::widgets::theme::RAISED;
use crate::widgets::{Gui, parts};

/// A grid with this many rows and columns is striped.
const STRIPED: usize = 5;
/// Points between a pinned widget and what it is over, which leave room for a health bar.
const PIN_GAP: f32 = 12.0;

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
    (mut drawing, mut projector): (WidgetPainter, ResMut<Projector>),
) {
    projector.panels.clear();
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
        let (screen, table) = (gui.content_rect(), drawing.lay_out(&gui, stack.iter().copied(), align.x()));
        // The buttons of a modal widget may be the only way on, so they must be in reach on any screen.
        let room = if is_modal { screen.size() - Vec2::splat(SCROLL_BAR) } else { Vec2::INFINITY };
        let rect = anchored(screen, align, margin, table.size.min(room));
        projector.panels.push(rect);
        exactly_at(Area::new(Id::new(("hud", is_modal, anchor as u8))), rect.min)
            .order(if is_modal { Order::Foreground } else { Order::Middle })
            .interactable(is_modal || stack.iter().any(|root| takes_pointer(root)))
            .show(&gui, |ui| {
                if is_modal {
                    let area = ScrollArea::both().max_width(room.x).max_height(room.y);
                    area.min_scrolled_width(room.x).min_scrolled_height(room.y).show(ui, |ui| drawing.show(ui, &table));
                } else {
                    drawing.show(ui, &table);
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
        let area = Area::new(Id::new(("over", key))).interactable(takes_pointer(root));
        drawing.pin(&gui, area, (Align2::CENTER_BOTTOM, at - vec2(0.0, PIN_GAP)), root, Align::Center);
    }
}

/// egui would place an area by the size that it had in the last frame, and so one that grows would jump.
fn exactly_at(area: Area, corner: Pos2) -> Area {
    area.fixed_pos(corner).constrain(false).fade_in(false).sense(Sense::hover())
}

/// Where something of this `size` goes, `margin` in from a corner or side of the screen, and on it if it fits.
fn anchored(screen: Rect, align: Align2, margin: Vec2, size: Vec2) -> Rect {
    let corner = align.align_size_within_rect(size, screen).min - align.to_sign() * margin;
    Rect::from_min_size(corner.min(screen.max - size).max(screen.min), size)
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
    pub(super) text_sizes: ResMut<'w, TextSizes>,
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
    /// Shows widgets in an area of their own, with this `pivot` of theirs `at` a point.
    pub fn pin(&mut self, gui: &Context, area: Area, (pivot, at): (Align2, Pos2), root: &Widget, align: Align) {
        let table = self.lay_out(gui, [root].into_iter(), align);
        exactly_at(area, pivot.anchor_size(at, table.size).min).show(gui, |ui| self.show(ui, &table));
    }

    /// Draws what has been laid out.
    pub fn show(&mut self, ui: &mut Ui, table: &Table<Measured>) {
        let (_, rect) = ui.allocate_space(table.size);
        self.table(ui, table, rect.min, Place { id: ui.id(), is_backed: false });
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
                ui.interact(rect, id.with("tip"), Sense::hover()).on_hover_ui(|ui| {
                    let table = self.lay_out(ui.ctx(), [&**tip].into_iter(), Align::Min);
                    self.show(ui, &table);
                });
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

#[cfg(test)]
mod tests {
    use bevy_egui::egui::pos2;

    use super::*;

    #[test]
    fn a_panel_grows_away_from_its_edge_and_stays_on_the_screen() {
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        let corner = |height| anchored(screen, Align2::CENTER_BOTTOM, Vec2::splat(20.0), vec2(100.0, height)).min;
        assert_eq!([50.0, 200.0, 590.0].map(corner), [pos2(350.0, 530.0), pos2(350.0, 380.0), pos2(350.0, 0.0)]);
    }
}
