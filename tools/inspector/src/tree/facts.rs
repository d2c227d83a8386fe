//! What an agent knows and has been told: its orders, memory and params.

use bevy::math::Vec3;
use bevy_egui::egui::{Align2, CollapsingHeader, Color32, Response, RichText, ScrollArea, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{DIM, GOLD, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_sim::{FieldView, Sim};

use crate::frame::style;
use crate::subject;

/// Returns the entity that was clicked.
pub fn show(ui: &mut Ui, sim: &Sim, match_view: &MatchView, agent: EntityId) -> Option<EntityId> {
    let mut facts = Facts { match_view, clicked: None };
    let blackboard = sim.blackboard(agent);
    ScrollArea::vertical().id_salt("facts").auto_shrink(false).show(ui, |ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y, ui.spacing_mut().indent) =
            (1.0, 16.0, 12.0);
        if let Some([now, most]) = match_view.current.entity(agent).map(|it| it.health).filter(|health| health[1] > 0.0)
        {
            row(ui, "health", &format!("{now:.0} of {most:.0}"), TEXT);
        }
        style::section(ui, "Orders");
        let senses = sim.senses(agent);
        let speed = senses.orders.movement.length().min(1.0);
        row(ui, "move", &if speed > 0.0 { format!("{:.0}% speed", speed * 100.0) } else { "no".into() }, TEXT);
        row(ui, "to", &point(senses.destination), TEXT);
        row(ui, "aim", &point(senses.orders.aim), TEXT);
        // Few agents can use these two, so they are listed only while they are given.
        let rare = [("secondary", senses.orders.fire_secondary), ("grapple", senses.orders.grapple)];
        let usual = [("fire", senses.orders.fire), ("jump", senses.orders.jump)];
        for (order, is_given) in usual.into_iter().chain(rare.into_iter().filter(|(_, is_given)| *is_given)) {
            row(ui, order, if is_given { "yes" } else { "no" }, TEXT);
        }
        if blackboard.memory.is_empty() {
            facts.table(ui, "Memory", &[]);
        }
        for (pack, memory) in &blackboard.memory {
            facts.table(ui, &format!("Memory · {pack}"), memory);
        }
        facts.table(ui, "Params", &blackboard.params);
    });
    facts.clicked
}

fn point(point: Option<Vec3>) -> String {
    point.map_or("none".into(), |Vec3 { x, y, z }| format!("{x:.1}, {y:.1}, {z:.1}"))
}

struct Facts<'a> {
    match_view: &'a MatchView,
    clicked: Option<EntityId>,
}

impl Facts<'_> {
    fn table(&mut self, ui: &mut Ui, title: &str, entries: &[FieldView]) {
        ui.add_space(4.0);
        style::section(ui, title);
        if entries.is_empty() {
            row(ui, "empty", "", DIM);
        }
        ui.push_id(title, |ui| self.entries(ui, entries));
    }

    fn entries(&mut self, ui: &mut Ui, entries: &[FieldView]) {
        for entry in entries {
            let key = printable(&entry.key);
            if !entry.children.is_empty() {
                let header = CollapsingHeader::new(RichText::new(key).size(12.5).color(DIM)).id_salt(&entry.key);
                header.show(ui, |ui| self.entries(ui, &entry.children));
            } else if let Some(entity) = entry.entity.filter(|&entity| self.match_view.current.entity(entity).is_some())
            {
                if row(ui, &key, &subject::name(self.match_view, entity), GOLD).clicked() {
                    self.clicked = Some(entity);
                }
            } else {
                row(ui, &key, &printable(&entry.value), TEXT);
            }
        }
    }
}

/// A key on the left and its value on the right. Hovering shows what had to be cut.
fn row(ui: &mut Ui, key: &str, value: &str, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::CLICK);
    let painter = ui.painter();
    let left = parts::line(painter, key, 12.5, rect.width() * 0.6);
    let right = parts::line(painter, value, 12.5, rect.width() - left.size().x - 8.0);
    let is_cut = left.elided || right.elided;
    parts::put(painter, rect.left_center(), Align2::LEFT_CENTER, left, DIM);
    parts::put(painter, rect.right_center(), Align2::RIGHT_CENTER, right, color);
    if is_cut { response.on_hover_text(format!("{key} = {}", parts::brief(value))) } else { response }
}
