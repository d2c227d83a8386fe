//! How the time since the mark came out, before an edit and after it.

use std::collections::BTreeMap;
use std::fmt::Display;

use bevy_egui::egui::{Grid, Label, RichText, Ui};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{DIM, GOLD, TEXT};
use starloom_pack::printable;
use starloom_sim::{Comparison, RunResult};

use crate::frame::style;
use crate::time::seconds;
use crate::world::{AFTER, BEFORE};

/// The most rows of one sort. Those that have changed most come first.
const MAX_ROWS: usize = 6;

pub fn show(ui: &mut Ui, Comparison { before, after, .. }: &Comparison) {
    style::section(ui, "Outcome");
    let runs = [before, after];
    let mut rows = vec![("winner".to_owned(), runs.map(winner))];
    rows.extend(sums("deaths of", runs.map(|run| &run.totals.deaths), |&count| count as f64));
    rows.extend(sums("damage by", runs.map(|run| &run.totals.damage), |&damage| damage.round()));
    rows.extend(sums("count of", runs.map(|run| &run.totals.counts), |&count| (count * 100.0).round() / 100.0));
    let width = ui.available_width();
    Grid::new("outcome").min_row_height(16.0).spacing([12.0, 2.0]).min_col_width(width * 0.22).show(ui, |ui| {
        ui.label("");
        ui.colored_label(BEFORE, "before");
        ui.colored_label(AFTER, "after");
        ui.end_row();
        for (name, [before, after]) in rows {
            let color = if before == after { DIM } else { GOLD };
            ui.scope(|ui| {
                ui.set_width(width * 0.42);
                ui.add(Label::new(RichText::new(name).color(if before == after { DIM } else { TEXT })).truncate())
            });
            ui.colored_label(if before == after { DIM } else { TEXT }, before);
            ui.colored_label(color, after);
            ui.end_row();
        }
    });
}

fn winner(run: &RunResult) -> String {
    let Some(outcome) = &run.outcome else { return "none yet".into() };
    format!("{} at {}", printable(parts::brief(outcome.winner.as_deref().unwrap_or("a draw"))), seconds(run.tick))
}

/// A row for each key that either run has.
fn sums<K: Ord + Display, N>(
    word: &str,
    runs: [&BTreeMap<K, N>; 2],
    number: fn(&N) -> f64,
) -> Vec<(String, [String; 2])> {
    let keys = runs[0].keys().chain(runs[1].keys().filter(|key| !runs[0].contains_key(key)));
    let mut rows: Vec<_> = keys.map(|key| (key, runs.map(|run| run.get(key).map_or(0.0, number)))).collect();
    rows.sort_by(|(_, one), (_, other)| (other[0] - other[1]).abs().total_cmp(&(one[0] - one[1]).abs()));
    let row = |(key, sums): (&K, [f64; 2])| {
        (format!("{word} {}", printable(&key.to_string())), sums.map(|it| it.to_string()))
    };
    rows.into_iter().take(MAX_ROWS).map(row).collect()
}
