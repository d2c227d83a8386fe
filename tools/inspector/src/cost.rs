//! The Cost tab: the time and memory that scripts take, by pack and by node.

use std::time::Duration;

use bevy::prelude::{App, IntoScheduleConfigs, Local, NonSendMut, Res, ResMut, Update};
use bevy_egui::egui::{Align2, Color32, Response, ScrollArea, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{ACCENT, DIM, NIGHT, TEXT};
use starloom_client::toolkit::{MatchView, SimulateSet, parts};
use starloom_host::Host;
use starloom_pack::printable;
use starloom_sim::{Costs, NodeCost, TICKS_PER_SECOND};

use crate::frame::{self, Dock, Inspector, Tab, style};
use crate::selection::{branch_name, node_name};
use crate::tree::SelectedNode;
use crate::world::OrbitCamera;

const ROW: f32 = 21.0;
/// The width of each column of figures.
const FIGURE: f32 = 78.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, measure.in_set(SimulateSet::Prepare));
    frame::add_tab(app, Tab::Cost, draw);
}

/// Reading the clock around each call has a cost too, so it is done only while the tab is showing.
fn measure(
    mut host: NonSendMut<Host>,
    inspector: Res<Inspector>,
    match_view: Res<MatchView>,
    mut measured: Local<Option<u64>>,
) {
    let wanted = if inspector.is_open && inspector.tab == Tab::Cost { Some(match_view.generation) } else { None };
    if let Some(sim) = &mut host.sim
        && std::mem::replace(&mut *measured, wanted) != wanted
    {
        sim.measure(wanted.is_some());
    }
}

fn draw(
    dock: Dock,
    mut host: NonSendMut<Host>,
    (mut inspector, mut focus, mut orbit_camera): (ResMut<Inspector>, ResMut<SelectedNode>, ResMut<OrbitCamera>),
) {
    let Some(sim) = &mut host.sim else { return };
    let costs = sim.costs();
    let clicked = dock.show(|ui| {
        let total = costs.packs.iter().map(|pack| pack.time).sum();
        ui.horizontal(|ui| {
            ui.heading(format!("Scripts take {} a tick", each_tick(total, costs.ticks)));
            if ui.button("Start again").clicked() {
                sim.measure(true);
            }
        });
        style::hint(ui, &summary(total, costs.ticks));
        packs(ui, &costs, total);
        nodes(ui, &costs)
    });
    let Some(cost) = clicked else { return };
    let plays = |id: &_| sim.tree(*id).is_some_and(|tree| tree.behavior == cost.behavior);
    if let Some(agent) = inspector.selected.into_iter().chain(sim.agents()).find(plays) {
        (inspector.selected, inspector.tab) = (Some(agent), Tab::Tree);
        focus.seek(&cost.node);
        orbit_camera.follow();
    }
}

fn summary(total: Duration, ticks: u64) -> String {
    if ticks == 0 {
        return "Ticks are measured while this tab is open. Let the match play.".into();
    }
    let share = total.as_secs_f64() / ticks as f64 * f64::from(TICKS_PER_SECOND);
    format!("That is {:.1}% of the time that a tick has, as the mean of {ticks} ticks.", share * 100.0)
}

fn packs(ui: &mut Ui, costs: &Costs, total: Duration) {
    style::section(ui, "By pack");
    row(ui, ["pack", ""], ["time a tick", "calls a tick", "memory"].map(String::from), None);
    let area = ScrollArea::vertical().id_salt("packs").max_height(6.0 * (ROW + 5.0)).min_scrolled_height(0.0);
    area.show_rows(ui, ROW, costs.packs.len(), |ui, rows| {
        for pack in &costs.packs[rows] {
            let figures = [each_tick(pack.time, costs.ticks), rate(pack.calls, costs.ticks), bytes(pack.memory)];
            row(ui, [&pack.pack, ""], figures, Some(pack.time.div_duration_f32(total)));
        }
    });
}

/// Returns the node that was clicked.
fn nodes<'a>(ui: &mut Ui, costs: &'a Costs) -> Option<&'a NodeCost> {
    style::section(ui, "By node");
    row(ui, ["node", "behavior"], ["time a tick", "calls a tick", "time a call"].map(String::from), None);
    let (mut clicked, dearest) = (None, costs.nodes.first()?.time);
    parts::list(ui, "nodes", costs.nodes.len(), ROW, |ui, index| {
        let node = &costs.nodes[index];
        let name = branch_name(&node.node).into_iter().chain([node_name(&node.node)]).collect::<Vec<_>>().join(" › ");
        let figures =
            [each_tick(node.time, costs.ticks), rate(node.calls, costs.ticks), each_tick(node.time, node.calls)];
        let response = row(ui, [&printable(&name), &node.behavior], figures, Some(node.time.div_duration_f32(dearest)));
        if response.on_hover_text(format!("From the pack {}. Click to see it in the tree.", node.pack)).clicked() {
            clicked = Some(node);
        }
    });
    clicked
}

/// Two names and three figures, over a bar of this `share` of the width. With none, it is a row of headings.
fn row(ui: &mut Ui, names: [&str; 2], figures: [String; 3], share: Option<f32>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    let (painter, room) = (ui.painter(), rect.width() - 3.0 * FIGURE - 12.0);
    let (size, gizmo_color): (f32, Color32) = if share.is_some() { (13.0, TEXT) } else { (12.0, DIM) };
    if let Some(share) = share {
        let glow = if response.hovered() { 0.1 } else { 0.0 };
        let bar = rect.with_max_x(rect.left() + rect.width() * if share > 0.0 { share.min(1.0) } else { 0.0 });
        painter.rect_filled(rect, 2.0, NIGHT.lerp_to_gamma(ACCENT, glow));
        painter.rect_filled(bar, 2.0, NIGHT.lerp_to_gamma(ACCENT, 0.22 + glow));
    }
    for (name, start, width, color) in [(names[0], 0.0, 0.62, gizmo_color), (names[1], 0.62, 0.38, DIM)] {
        let name = parts::line(painter, name, size, room * width - 6.0);
        parts::put(painter, rect.left_center() + vec2(6.0 + room * start, 0.0), Align2::LEFT_CENTER, name, color);
    }
    for (column, figure) in figures.iter().rev().enumerate() {
        let at = rect.right_center() - vec2(6.0 + FIGURE * column as f32, 0.0);
        parts::put(painter, at, Align2::RIGHT_CENTER, parts::line(painter, figure, size, FIGURE), gizmo_color);
    }
    response
}

fn each_tick(time: Duration, ticks: u64) -> String {
    match time.as_secs_f64() * 1e6 / ticks.max(1) as f64 {
        micros @ ..99.95 => format!("{micros:.1} µs"),
        micros @ ..999.5 => format!("{micros:.0} µs"),
        micros => format!("{:.2} ms", micros / 1000.0),
    }
}

fn rate(calls: u64, ticks: u64) -> String {
    format!("{:.2}", calls as f64 / ticks.max(1) as f64)
}

fn bytes(count: usize) -> String {
    match count as f64 / 1024.0 {
        kibibytes @ ..1024.0 => format!("{kibibytes:.0} KiB"),
        kibibytes => format!("{:.1} MiB", kibibytes / 1024.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_take_the_unit_that_suits_them() {
        let times = [(0, 0), (250, 100), (31_000, 100), (99_999, 100)];
        let times = times.map(|(micros, ticks)| each_tick(Duration::from_micros(micros), ticks));
        assert_eq!(times, ["0.0 µs", "2.5 µs", "310 µs", "1.00 ms"]);
        assert_eq!([0, 2048, 5 << 19].map(bytes), ["0 KiB", "2 KiB", "2.5 MiB"]);
    }
}
