//! The list of agents to pick from.

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{Align2, Button, Key, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{self, ACCENT, DIM, GOLD, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_sim::{EntityView, Sim};

use crate::frame::style;
use crate::past::{MAX_PINS, Watches};
use crate::selection;

const ROW: f32 = 24.0;
const PIN: &str = "A pinned agent has a lane on the timeline";
const PIN_WIDTH: f32 = 44.0;

#[derive(Default)]
pub struct AgentList {
    /// Whether it covers the selected agent's tree.
    pub is_open: bool,
    search: String,
}

impl AgentList {
    /// Returns the agent that was picked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        sim: &Sim,
        match_view: &MatchView,
        watches: &mut Watches,
        takes_keys: bool,
    ) -> Option<EntityId> {
        let response = style::search(ui, &mut self.search, "Search by name, key, team, definition, behavior or action");
        if takes_keys {
            response.request_focus();
        }
        let (agents, search) = (sim.agents(), self.search.to_lowercase());
        let keys: HashMap<_, _> = sim.placed().into_iter().map(|(key, id)| (id, key)).collect();
        let texts = |entity: &EntityView| columns(sim, match_view, entity, keys.get(&entity.id));
        // A crowd has thousands, so only a search reads more of them than are in view.
        let is_found = |entity: &&EntityView| {
            search.is_empty()
                || parts::matches(&format!("{} {}", texts(entity).join(" "), entity.definition).to_lowercase(), &search)
        };
        let found: Vec<_> = agents.iter().filter_map(|&id| match_view.current.entity(id)).filter(is_found).collect();
        if found.is_empty() {
            style::hint(ui, if agents.is_empty() { "Nothing in this match has a tree." } else { "No agent matches." });
        }
        if (2..=MAX_PINS).contains(&found.len())
            && ui.button(format!("Pin these {}", found.len())).on_hover_text(PIN).clicked()
        {
            let unpinned: Vec<_> = found.iter().map(|it| it.id).filter(|id| !watches.pinned.contains(id)).collect();
            unpinned.into_iter().for_each(|id| watches.toggle_pin(id));
        }
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let mut picked = if is_entered { found.first().map(|entity| entity.id) } else { None };
        parts::list(ui, "roster", found.len(), ROW, |ui, index| {
            if row(ui, &texts(found[index]), match_view, watches, found[index]) {
                picked = Some(found[index].id);
            }
        });
        picked
    }
}

/// An agent's name, its key if it was placed, its team, its behavior and what it is doing.
fn columns(sim: &Sim, match_view: &MatchView, entity: &EntityView, key: Option<&String>) -> [String; 5] {
    let team = entity.team.map_or("", |team| team.as_str());
    let behavior = sim.behavior(entity.id).unwrap_or_default();
    let columns: [&str; 5] = [
        &selection::name(match_view, entity.id),
        key.map_or("", String::as_str),
        team,
        &behavior,
        &sim.doing(entity.id).unwrap_or_default(),
    ];
    columns.map(|text| printable(parts::brief(text)).into())
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, texts: &[String], match_view: &MatchView, watches: &mut Watches, entity: &EntityView) -> bool {
    let response = parts::row(ui, entity.id, ROW, false, Sense::CLICK);
    let place = response.rect.with_min_x(response.rect.right() - PIN_WIDTH).shrink(1.0);
    let pin = Button::new("Pin").selected(watches.pinned.contains(&entity.id));
    if ui.place(place, pin).on_hover_text(PIN).clicked() {
        watches.toggle_pin(entity.id);
    }
    let (painter, left, width) = (ui.painter(), response.rect.left_center(), response.rect.width() - 24.0 - PIN_WIDTH);
    painter.circle_filled(left + vec2(12.0, 0.0), 4.0, theme::of_team(match_view, entity.team));
    let places = [(0.0, 0.22, TEXT), (0.22, 0.18, GOLD), (0.4, 0.13, DIM), (0.53, 0.24, DIM), (0.77, 0.23, ACCENT)];
    for (text, (start, share, color)) in texts.iter().zip(places) {
        let text = parts::line(painter, text, 13.5, width * share - 6.0);
        parts::put(painter, left + vec2(24.0 + width * start, 0.0), Align2::LEFT_CENTER, text, color);
    }
    response.clicked()
}
