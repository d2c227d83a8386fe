//! What an agent knows and has been told: its memory and state, what its packs share, its orders and its params.

use bevy::math::Vec3;
use bevy_egui::egui::{Button, ScrollArea, Ui};
use starloom_client::toolkit::MatchView;
use starloom_client::toolkit::theme::TEXT;
use starloom_kinds::{EntityId, Id};
use starloom_sim::Sim;

use crate::frame::fields::{self, FieldList, row};
use crate::frame::style;
use crate::past::{Watches, facts};
use crate::selection::{self, Agent};

/// Returns the entity that was clicked.
pub fn show(ui: &mut Ui, sim: &Sim, match_view: &MatchView, agent: &Agent, watches: &mut Watches) -> Option<EntityId> {
    let mut list = FieldList { match_view, is_unfolded: false, clicked: None };
    ui.horizontal(|ui| {
        let pin = ui.add(Button::new("Pin").selected(watches.pinned.contains(&agent.id)));
        if pin.on_hover_text("Give it a lane on the timeline").clicked() {
            watches.toggle_pin(agent.id);
        }
        style::hint(ui, "Click a key to plot it.");
    });
    ScrollArea::vertical().id_salt("facts").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        fields::tighten(ui);
        let health = match_view.current.entity(agent.id).map(|it| it.health).filter(|health| health[1] > 0.0);
        if let Some([now, most]) = health
            && row(ui, "health", &format!("{now:.0} of {most:.0}"), TEXT).clicked()
        {
            watches.toggle(
                selection::mode_pack(sim),
                &format!("entity({}).health", agent.id),
                "health",
                Some(agent.id),
            );
        }
        let params = facts::own(ui, &mut list, watches, sim, agent.id);
        facts::scores(ui, &mut list, watches, sim, agent);
        let mut packs: Vec<Id> = Vec::new();
        let own = selection::pack_of(sim, agent.id).into_iter().chain([selection::mode_pack(sim)]);
        for pack in own.chain(agent.tree.nodes.iter().map(|node| node.pack)) {
            if !packs.contains(&pack) {
                packs.push(pack);
                facts::shared(ui, &mut list, watches, sim, pack);
            }
        }
        orders(ui, sim, agent.id);
        list.table(ui, "Params", &params);
    });
    list.clicked
}

fn orders(ui: &mut Ui, sim: &Sim, agent: EntityId) {
    ui.add_space(4.0);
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
}

fn point(point: Option<Vec3>) -> String {
    point.map_or("none".into(), |Vec3 { x, y, z }| format!("{x:.1}, {y:.1}, {z:.1}"))
}
