//! What an agent knows and has been told: its orders, memory and params.

use bevy::math::Vec3;
use bevy_egui::egui::{ScrollArea, Ui};
use starloom_client::toolkit::MatchView;
use starloom_client::toolkit::theme::TEXT;
use starloom_kinds::EntityId;
use starloom_sim::Sim;

use crate::frame::fields::{self, FieldList, row};
use crate::frame::style;

/// Returns the entity that was clicked.
pub fn show(ui: &mut Ui, sim: &Sim, match_view: &MatchView, agent: EntityId) -> Option<EntityId> {
    let mut list = FieldList { match_view, is_unfolded: false, clicked: None };
    let blackboard = sim.blackboard(agent);
    ScrollArea::vertical().id_salt("facts").auto_shrink(false).show(ui, |ui| {
        fields::tighten(ui);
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
            list.table(ui, "Memory", &[]);
        }
        for (pack, memory) in &blackboard.memory {
            list.table(ui, &format!("Memory · {pack}"), memory);
        }
        list.table(ui, "Params", &blackboard.params);
    });
    list.clicked
}

fn point(point: Option<Vec3>) -> String {
    point.map_or("none".into(), |Vec3 { x, y, z }| format!("{x:.1}, {y:.1}, {z:.1}"))
}
