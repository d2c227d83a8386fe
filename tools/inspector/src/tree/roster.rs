//! The list of agents to pick from.

use bevy_egui::egui::{Align2, Key, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{self, ACCENT, DIM, TEXT};
use starloom_client::toolkit::{Stage, parts};
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_sim::Sim;

use crate::frame::style;
use crate::subject;

const ROW: f32 = 24.0;

#[derive(Default)]
pub struct Roster {
    /// Whether it covers the selected agent's tree.
    pub is_open: bool,
    search: String,
}

struct Entry {
    id: EntityId,
    /// Its name, team, definition and what it is doing.
    columns: [String; 4],
}

impl Roster {
    /// Returns the agent that was picked.
    pub fn show(&mut self, ui: &mut Ui, sim: &Sim, stage: &Stage, takes_keys: bool) -> Option<EntityId> {
        let response = style::search(ui, &mut self.search, "Search by name, team, definition or action");
        if takes_keys {
            response.request_focus();
        }
        let (agents, search) = (sim.agents(), self.search.to_lowercase());
        let mut entries: Vec<_> = agents.iter().filter_map(|&id| entry(sim, stage, id)).collect();
        entries.retain(|entry| parts::matches(&entry.columns.join(" ").to_lowercase(), &search));
        if entries.is_empty() {
            style::hint(ui, if agents.is_empty() { "Nothing in this match has a tree." } else { "No agent matches." });
        }
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let mut picked = entries.first().filter(|_| is_entered).map(|entry| entry.id);
        parts::list(ui, "roster", entries.len(), ROW, |ui, index| {
            if row(ui, stage, &entries[index]) {
                picked = Some(entries[index].id);
            }
        });
        picked
    }
}

fn entry(sim: &Sim, stage: &Stage, id: EntityId) -> Option<Entry> {
    let thing = stage.current.thing(id)?;
    let team = thing.team.map_or("", |team| team.as_str());
    let columns = [&subject::name(stage, id), team, &thing.definition, &sim.doing(id).unwrap_or_default()];
    Some(Entry { id, columns: columns.map(|text| printable(parts::brief(text)).into()) })
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, stage: &Stage, entry: &Entry) -> bool {
    let response = parts::row(ui, entry.id, ROW, false, Sense::CLICK);
    let (painter, left, width) = (ui.painter(), response.rect.left_center(), response.rect.width() - 24.0);
    let team = stage.current.thing(entry.id).and_then(|thing| thing.team);
    painter.circle_filled(left + vec2(12.0, 0.0), 4.0, theme::of_team(stage, team));
    let places = [(0.0, 0.3, TEXT), (0.3, 0.15, DIM), (0.45, 0.3, DIM), (0.75, 0.25, ACCENT)];
    for (text, (start, share, color)) in entry.columns.iter().zip(places) {
        let text = parts::line(painter, text, 13.5, width * share - 6.0);
        parts::put(painter, left + vec2(24.0 + width * start, 0.0), Align2::LEFT_CENTER, text, color);
    }
    response.clicked()
}
