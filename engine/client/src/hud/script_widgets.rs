//! The widgets that scripts put on the screen.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Align, Align2, Button, Color32, Direction, FontId, Galley, Id, Layout, Order, Pos2, Rect, RichText, ScrollArea,
    Sense, TextWrapMode, Ui, UiBuilder, Vec2, vec2,
};
use starloom_protocol::{Alignment, Anchor, Command, Text, Widget, WidgetKind};

use super::miniature::{Figure, Miniatures};
use super::table::{Cell, Table};
use super::text_sizes::TextSizes;
use super::{MARGIN, radar, status};
use crate::camera::Rig;
use crate::localization::Localization;
use crate::quality::Quality;
use crate::session::{LocalPlayerView, PlayerCommand};
use crate::settings::Settings;
use crate::view::MatchView;
use crate::widgets::pictures::{Pictures, pixels};
use crate::widgets::theme::{self, ACCENT, EDGE, GLASS, PANEL, RAISED, TEXT};
use crate::widgets::{Gui, parts};

const GAP: Vec2 = vec2(10.0, 4.0);
const PADDING: f32 = 10.0;
/// A modal panel has the screen to itself, and so more air: round its contents, and between them.
const MODAL_PADDING: f32 = 18.0;
const MODAL_GAP: Vec2 = vec2(10.0, 9.0);
/// A grid with this many rows and columns is striped.
const STRIPED: usize = 5;
const TYPE: f32 = 17.0;
/// Room beside what scrolls, for its bar.
const SCROLL_BAR: f32 = 12.0;
/// Points across a radar and a model.
const RADAR: f32 = 150.0;
const MODEL: f32 = 96.0;

pub fn has_button(widget: &Widget) -> bool {
    matches!(widget.kind, WidgetKind::Button { .. }) || widget.children().any(has_button)
}

/// An arrow is drawn in the world, wherever in a tree it is written.
fn takes_room(widget: &&Widget) -> bool {
    !matches!(widget.kind, WidgetKind::Arrow { .. })
}

pub fn draw(
    gui: Res<Gui>,
    (player_view, match_view, settings): (Res<LocalPlayerView>, Res<MatchView>, Res<Settings>),
    mut drawing: WidgetPainter,
) {
    let mut stacks: BTreeMap<(bool, Anchor), Vec<&Widget>> = BTreeMap::new();
    for widget in player_view.hud.widgets.values().map(|widget| &**widget).filter(takes_room) {
        stacks.entry((widget.is_modal, widget.anchor)).or_default().push(widget);
    }
    for ((is_modal, anchor), stack) in stacks {
        let align = alignment(anchor);
        let margin = match anchor {
            _ if match_view.mode().is_some_and(|mode| mode.on_maps) => Vec2::splat(MARGIN / 2.0),
            // In the world, the bottom corners are the window's own.
            Anchor::BottomLeft if settings.hints => vec2(MARGIN + 190.0, MARGIN + status::HEIGHT + 12.0),
            Anchor::BottomLeft => vec2(MARGIN, MARGIN + status::HEIGHT + 12.0),
            Anchor::BottomRight => vec2(MARGIN, MARGIN + status::height_at_right(&match_view) + 12.0),
            _ => Vec2::splat(MARGIN),
        };
        parts::floating(("hud", is_modal, anchor as u8), align, margin)
            .order(if is_modal { Order::Foreground } else { Order::Middle })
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

/// Draws widgets, and turns clicks on them into commands.
#[derive(bevy::ecs::system::SystemParam)]
pub struct WidgetPainter<'w> {
    locale: Res<'w, Localization>,
    match_view: Res<'w, MatchView>,
    rig: Res<'w, Rig>,
    quality: Res<'w, Quality>,
    pictures: Pictures<'w>,
    miniatures: Miniatures<'w>,
    text_sizes: ResMut<'w, TextSizes>,
    commanded: MessageWriter<'w, PlayerCommand>,
}

/// A widget, measured. egui cannot line up what it has not yet laid out, so this comes first.
struct Laid<'a> {
    widget: &'a Widget,
    align: Align,
    size: Vec2,
    inside: Table<Laid<'a>>,
}

/// Where a widget is being drawn.
#[derive(Clone, Copy)]
struct Place {
    id: Id,
    /// Whether a panel is behind it, so that its text needs no shadow.
    is_backed: bool,
}

impl Cell for Laid<'_> {
    fn size(&self) -> Vec2 {
        self.size
    }

    fn align(&self) -> Align {
        self.align
    }
}

impl WidgetPainter<'_> {
    /// Draws widgets one below another.
    pub fn column<'a>(&mut self, ui: &mut Ui, widgets: impl Iterator<Item = &'a Widget>, align: Align) {
        let table = Table::new(widgets.map(|widget| vec![self.lay(ui, widget, align)]).collect(), 0.0, GAP);
        let (_, rect) = ui.allocate_space(table.size);
        self.table(ui, &table, rect.min, Place { id: ui.id(), is_backed: false });
    }

    fn lay<'a>(&mut self, ui: &Ui, widget: &'a Widget, inherited: Align) -> Laid<'a> {
        let align = widget.align.map_or(inherited, |align| match align {
            Alignment::Left => Align::Min,
            Alignment::Center => Align::Center,
            Alignment::Right => Align::Max,
        });
        let (scale, width) = (scale(widget), widget.width.unwrap_or(0.0));
        let mut lay = |row: &'a [Widget]| {
            row.iter().filter(takes_room).map(|child| self.lay(ui, child, align)).collect::<Vec<_>>()
        };
        let rows = match &widget.kind {
            WidgetKind::Row(row) => vec![lay(row)],
            WidgetKind::Column(column) | WidgetKind::Panel(column) => {
                column.chunks(1).map(lay).filter(|row| !row.is_empty()).collect()
            }
            WidgetKind::Grid(rows) => rows.iter().map(|row| lay(row)).collect(),
            _ => Vec::new(),
        };
        let inside = Table::new(rows, width, if widget.is_modal { MODAL_GAP } else { GAP });
        let text_size = text_of(widget, align).map_or(Vec2::ZERO, |(text, key)| {
            let size = self.text_sizes.get(key).unwrap_or_else(|| self.galley(ui, widget, text, align).size());
            self.text_sizes.keep(key, size);
            size
        });
        let size = match &widget.kind {
            WidgetKind::Text(_) => text_size,
            WidgetKind::Button { .. } => text_size + 2.0 * button_padding(scale),
            WidgetKind::Bar { .. } => vec2(widget.width.unwrap_or(200.0 * scale), 18.0),
            WidgetKind::Image(file) => vec2(self.pictures.aspect(*file), 1.0) * 32.0 * scale,
            WidgetKind::Radar { .. } => Vec2::splat(RADAR * scale),
            WidgetKind::Model { .. } => Vec2::splat(MODEL * scale),
            kind => {
                let padding =
                    if let WidgetKind::Panel(_) = kind { Vec2::splat(2.0 * padding(widget)) } else { Vec2::ZERO };
                let scrolls = widget.height.filter(|&height| height < inside.size.y);
                padding + scrolls.map_or(inside.size, |height| vec2(inside.size.x + SCROLL_BAR, height))
            }
        };
        Laid { widget, align, size: vec2(size.x.max(width), size.y), inside }
    }

    fn galley(&self, ui: &Ui, widget: &Widget, text: &Text, align: Align) -> Arc<Galley> {
        let (locale, size) = (self.locale.text(text), TYPE * scale(widget));
        let (WidgetKind::Text(_), Some(width)) = (&widget.kind, widget.width) else {
            return parts::line(ui.painter(), &locale, size, ui.content_rect().width());
        };
        let job =
            LayoutJob::simple(parts::brief(&locale).into(), FontId::proportional(size), Color32::PLACEHOLDER, width);
        ui.painter().layout_job(LayoutJob { halign: align, ..job })
    }

    fn table(&mut self, ui: &mut Ui, table: &Table<Laid>, corner: Pos2, place: Place) {
        if table.rows.len() >= STRIPED && table.cells.len() >= STRIPED * table.rows.len() {
            for &(top, height) in table.rows.iter().skip(1).step_by(2) {
                let row = Rect::from_min_size(corner + vec2(0.0, top), vec2(table.size.x, height));
                ui.painter().rect_filled(row.expand(GAP.y / 2.0), 2.0, RAISED.gamma_multiply(0.45));
            }
        }
        for (index, (offset, cell)) in table.cells.iter().enumerate() {
            let rect = Rect::from_min_size(corner + *offset, cell.size);
            if ui.is_rect_visible(rect) {
                self.paint(ui, cell, rect, Place { id: place.id.with(index), ..place });
            }
        }
    }

    /// Only buttons and what scrolls get a `Ui` of their own, which would cost a label more than its painting does.
    fn paint(&mut self, ui: &mut Ui, laid: &Laid, rect: Rect, place: Place) {
        let (widget, painter) = (laid.widget, ui.painter());
        let color = widget.color.map(theme::of_pack);
        let text = text_of(widget, laid.align).map(|(text, key)| {
            let galley = self.galley(ui, widget, text, laid.align);
            self.text_sizes.confirm(key, galley.size());
            galley
        });
        match (&widget.kind, &text) {
            (WidgetKind::Text(_), Some(text)) => {
                let left = (rect.width() - text.size().x) * laid.align.to_factor() - text.rect.left();
                let write = if place.is_backed { parts::bold } else { parts::shadowed };
                write(painter, rect.min + vec2(left, 0.0), Align2::LEFT_TOP, text.clone(), color.unwrap_or(TEXT));
            }
            (WidgetKind::Bar { value, text }, _) => {
                parts::bar(painter, rect, *value, color.unwrap_or(ACCENT).gamma_multiply(0.8));
                let text = parts::line(painter, &self.locale.text(text), 13.0, rect.width());
                parts::shadowed(painter, rect.center(), Align2::CENTER_CENTER, text, TEXT);
            }
            (&WidgetKind::Button { ref id, is_disabled, is_selected, .. }, Some(text)) => {
                let text = RichText::new(text.text()).size(TYPE * scale(widget)).color(color.unwrap_or(TEXT));
                let button =
                    Button::new(text).wrap_mode(TextWrapMode::Extend).selected(is_selected).min_size(rect.size());
                if button_room(ui, laid, rect, place.id).add_enabled(!is_disabled, button).clicked() {
                    self.commanded.write(PlayerCommand(Command::Click(id.clone())));
                }
            }
            (WidgetKind::Image(file), _) => {
                if let Some(image) = self.pictures.image(*file, pixels(painter, rect)) {
                    image.paint(painter, rect, color.unwrap_or(Color32::WHITE));
                }
            }
            (WidgetKind::Radar { range, kinds }, _) => {
                radar::paint(painter, rect, *range, kinds, &self.match_view, &self.rig, color.unwrap_or(EDGE));
            }
            (&WidgetKind::Model { kind, id, team, attitude }, _) => {
                let figure = Figure { kind, id, team, attitude, is_smooth: *self.quality == Quality::High };
                self.miniatures.paint(
                    painter,
                    place.id,
                    rect,
                    figure,
                    &self.match_view,
                    color.unwrap_or(Color32::WHITE),
                );
            }
            (WidgetKind::Panel(_), _) => {
                let fill = if widget.is_modal { PANEL } else { GLASS };
                painter.add(parts::plate(rect, padding(widget), fill, color.unwrap_or(EDGE)));
                self.contents(ui, &laid.inside, rect.shrink(padding(widget)), Place { is_backed: true, ..place });
            }
            _ => self.contents(ui, &laid.inside, rect, place),
        }
        if let Some(tip) = &widget.tip {
            ui.interact(rect, place.id.with("tip"), Sense::hover())
                .on_hover_ui(|ui| self.column(ui, [&**tip].into_iter(), Align::Min));
        }
    }

    fn contents(&mut self, ui: &mut Ui, table: &Table<Laid>, rect: Rect, place: Place) {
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

/// The text that sets a widget's size, and its key in [`TextSizes`].
fn text_of(widget: &Widget, align: Align) -> Option<(&Text, Id)> {
    let (WidgetKind::Text(text) | WidgetKind::Button { text, .. }) = &widget.kind else { return None };
    let wraps_at = if let WidgetKind::Text(_) = widget.kind { widget.width } else { None };
    let style = Id::new((widget.scale.to_bits(), wraps_at.map(f32::to_bits), align));
    Some((text, TextSizes::key(text, style)))
}

/// A `Ui` that a button fills exactly.
fn button_room(ui: &mut Ui, laid: &Laid, rect: Rect, id: Id) -> Ui {
    let align = if laid.align == Align::Center { Align::Center } else { Align::Min };
    let layout = Layout::centered_and_justified(Direction::LeftToRight).with_main_align(align);
    let mut room = ui.new_child(UiBuilder::new().id(id).max_rect(rect).layout(layout));
    let spacing = room.spacing_mut();
    (spacing.button_padding, spacing.interact_size) = (button_padding(scale(laid.widget)), Vec2::ZERO);
    room
}

fn padding(panel: &Widget) -> f32 {
    if panel.is_modal { MODAL_PADDING } else { PADDING }
}

fn button_padding(scale: f32) -> Vec2 {
    vec2(10.0, 4.0) * scale
}

/// In steps, because each size of type takes room in egui's atlas of letters.
fn scale(widget: &Widget) -> f32 {
    if widget.scale.is_finite() { (widget.scale.clamp(0.25, 8.0) * 16.0).round() / 16.0 } else { 1.0 }
}
