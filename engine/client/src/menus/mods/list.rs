//! The list of packs: search, switch on and off, and drag into order.

use bevy_egui::egui::{self, Align2, Color32, DragAndDrop, Rect, Response, Sense, Stroke, Ui, pos2, vec2};
use starloom_pack::Status;

use super::ModsContext;
use super::jobs::Job;
use super::pack_rows::{PackRows, Row, status_word};
use crate::widgets::parts;
use crate::widgets::theme::{ACCENT, BAD, DIM, EDGE, GOLD, GOOD, NIGHT, TEXT};

const ROW: f32 = 48.0;
/// A drag within this many points of the list's end scrolls it, and the faster the further it goes.
const SCROLL_ZONE: f32 = 30.0;

/// The id of the pack that is being dragged.
struct Dragged(String);

/// Returns whether a pack was clicked.
pub fn draw(ui: &mut Ui, pack_rows: &mut PackRows, mods: &mut ModsContext) -> bool {
    let line = vec2(ui.available_width(), 30.0);
    ui.allocate_ui_with_layout(line, egui::Layout::right_to_left(egui::Align::Center), |ui| head(ui, pack_rows, mods));
    let (view, mut clicked) = (ui.available_rect_before_wrap(), None);
    let mut scroll = DragAndDrop::has_payload_of_type::<Dragged>(ui.ctx()).then(|| drag_scroll(ui, view));
    parts::list(ui, &pack_rows.search, pack_rows.shown.len(), ROW, |ui, shown| {
        if let Some(distance) = scroll.take() {
            ui.scroll_with_delta_animation(vec2(0.0, distance), egui::style::ScrollAnimation::none());
        }
        let (index, row) = (pack_rows.shown[shown], &pack_rows.rows[pack_rows.shown[shown]]);
        let is_selected = pack_rows.selected.as_ref() == Some(row.pack.origin());
        let response = parts::row(ui, (row.pack.id(), row.pack.origin()), ROW, is_selected, Sense::click_and_drag());
        contents(ui, &response, row, mods);
        if response.clicked() || response.drag_started() {
            clicked = Some(row.pack.origin().clone());
        }
        response.dnd_set_drag_payload(Dragged(row.pack.id().into()));
        if let Some((id, is_after)) = dropped(ui, response.rect) {
            mods.jobs.push(Job::Order(pack_rows.order_with(&id, index + usize::from(is_after))));
        }
    });
    if let Some((dragged, pointer)) = DragAndDrop::payload::<Dragged>(ui.ctx()).zip(ui.pointer_latest_pos()) {
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, "dragged".into()));
        parts::shadowed(
            &painter,
            pointer + vec2(16.0, 0.0),
            Align2::LEFT_TOP,
            parts::line(&painter, &dragged.0, 16.0, 300.0),
            GOLD,
        );
    }
    clicked.map(|origin| pack_rows.selected = Some(origin)).is_some()
}

/// The search, and buttons that switch all that it finds. Built-in packs are only ever switched off one by one.
fn head(ui: &mut Ui, pack_rows: &mut PackRows, mods: &mut ModsContext) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for (label, is_on) in [(mods.locale.get("all-off"), false), (mods.locale.get("all-on"), true)] {
        if ui.button(label).clicked() {
            let found = pack_rows.shown.iter().map(|&index| &pack_rows.rows[index].pack);
            let ids = found.filter(|pack| is_on || !pack.is_built_in()).map(|pack| pack.id().into());
            mods.jobs.push(Job::Switch(ids.collect(), is_on));
        }
    }
    if parts::search(ui, &mut pack_rows.search, mods.locale).changed() {
        pack_rows.filter();
    }
}

fn drag_scroll(ui: &Ui, view: Rect) -> f32 {
    let calm = view.y_range().shrink(SCROLL_ZONE.min(view.height() / 2.0));
    let beyond = ui.pointer_latest_pos().map_or(0.0, |pointer| calm.clamp(pointer.y) - pointer.y);
    beyond * beyond.abs() * ui.input(|input| input.stable_dt)
}

/// Shows where a drag over this row would land. Once it is let go: the pack, and whether it goes after the row.
fn dropped(ui: &Ui, rect: Rect) -> Option<(String, bool)> {
    let dragged = DragAndDrop::payload::<Dragged>(ui.ctx())?;
    let pointer = ui.pointer_latest_pos().filter(|at| rect.expand(1.5).intersect(ui.clip_rect()).contains(*at))?;
    let is_after = pointer.y > rect.center().y;
    ui.painter().hline(
        rect.x_range(),
        if is_after { rect.bottom() + 1.5 } else { rect.top() - 1.5 },
        Stroke::new(3.0, GOLD),
    );
    ui.input(|input| input.pointer.any_released()).then(|| {
        DragAndDrop::clear_payload(ui.ctx());
        (dragged.0.clone(), is_after)
    })
}

fn contents(ui: &mut Ui, response: &Response, row: &Row, mods: &mut ModsContext) {
    let (rect, manifest) = (response.rect, row.pack.manifest());
    let at = |x: f32| pos2(rect.left() + x, rect.center().y);
    for dot in (0..6).map(|dot| vec2((dot % 2) as f32 * 4.0, (dot / 2 - 1) as f32 * 5.0)) {
        ui.painter().circle_filled(at(11.0) + dot, 1.1, DIM);
    }
    let is_enabled = mods.profile.is_enabled(manifest);
    if row.status != Status::Shadowed
        && switch(ui, Rect::from_center_size(at(44.0), vec2(44.0, ROW)), response, is_enabled)
    {
        mods.jobs.push(Job::Switch(vec![manifest.id.clone()], !is_enabled));
    }
    icon(ui, Rect::from_center_size(at(88.0), vec2(38.0, 38.0)), row, mods);
    let (status, color) = status(row, mods);
    let status = parts::capitals(ui.painter(), &status, 12.0);
    let status = parts::bold(ui.painter(), at(rect.width() - 12.0), Align2::RIGHT_CENTER, status, color);
    let text = rect.with_min_x(at(116.0).x).with_max_x(status.left() - 10.0);
    let detail =
        [&[manifest.version.to_string()], &manifest.authors[..manifest.authors.len().min(4)]].concat().join("  ·  ");
    parts::two_lines(ui, text, &row.name, &detail, if row.status == Status::Loaded { TEXT } else { DIM });
}

/// Returns whether it was clicked.
fn switch(ui: &Ui, rect: Rect, row: &Response, is_on: bool) -> bool {
    let response = ui.interact(rect, row.id.with("switch"), Sense::click());
    let (track, on) =
        (Rect::from_center_size(rect.center(), vec2(32.0, 16.0)), ui.ctx().animate_bool(response.id, is_on));
    let edge = if response.hovered() || response.has_focus() { TEXT } else { EDGE };
    ui.painter().rect(
        track,
        8.0,
        NIGHT.lerp_to_gamma(ACCENT, on * 0.6),
        Stroke::new(1.0, edge),
        egui::StrokeKind::Outside,
    );
    ui.painter().circle_filled(
        track.left_center() + vec2(8.0 + 16.0 * on, 0.0),
        6.0,
        DIM.lerp_to_gamma(Color32::WHITE, on),
    );
    response.clicked()
}

pub fn icon(ui: &Ui, rect: Rect, row: &Row, mods: &mut ModsContext) {
    match row.pack.manifest().icon.as_ref().and_then(|path| mods.pictures.file(row.pack.file(path)?)) {
        Some(icon) => icon.paint(ui.painter(), rect, Color32::WHITE),
        None => parts::initial(ui.painter(), rect, &row.name),
    }
}

pub fn status(row: &Row, mods: &ModsContext) -> (String, Color32) {
    let color = match row.status {
        Status::Loaded if row.is_held => return (mods.locale.get("status-held"), BAD),
        Status::Loaded if row.has_problems => return (mods.locale.get("status-warned"), GOLD),
        Status::Loaded => GOOD,
        Status::Failed => BAD,
        Status::Disabled | Status::Shadowed => DIM,
    };
    (status_word(row.status, mods.locale), color)
}
