//! The fields on which packs disagree, what each pack wrote, and a way to pick the winner.

use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};
use starloom_loader::Conflict;

use super::ModsContext;
use super::jobs::Job;
use super::pack_rows::PackRows;
use crate::widgets::parts;
use crate::widgets::theme::{DIM, GOLD, TEXT};

const ROW: f32 = 44.0;

#[derive(Default)]
pub struct Conflicts {
    selected: usize,
    /// Each pack's writes to the selected field, once they have been asked for.
    writes: Option<Vec<(String, String)>>,
}

pub fn title(conflict: &Conflict) -> String {
    format!("{} {}  {}", conflict.kind, conflict.id, conflict.field).trim_end().into()
}

impl Conflicts {
    pub fn refresh(&mut self) {
        self.writes = None;
    }

    pub fn draw(&mut self, ui: &mut Ui, pack_rows: &PackRows, mods: &mut ModsContext) {
        let (conflicts, locale) = (mods.loaded.catalog.conflicts(), mods.locale);
        self.selected = self.selected.min(conflicts.len().saturating_sub(1));
        let Some(selected) = conflicts.get(self.selected) else {
            ui.weak(locale.get("no-conflicts"));
            return;
        };
        let (top, bottom) = ui.available_rect_before_wrap().split_top_bottom_at_fraction(0.55);
        self.draw_one(&mut parts::within(ui, bottom), selected, pack_rows, mods);
        parts::list(&mut parts::within(ui, top), "conflicts", conflicts.len(), ROW, |ui, index| {
            let (conflict, row) =
                (&conflicts[index], parts::row(ui, index, ROW, index == self.selected, Sense::click()));
            let winner = locale.with("wins", &[("pack", conflict.winner.as_str().into())]);
            let detail = format!("{winner}  ·  {}", conflict.packs.join(", "));
            parts::two_lines(ui, row.rect.shrink2(vec2(14.0, 0.0)), &title(conflict), &detail, TEXT);
            if row.clicked() {
                (self.selected, self.writes) = (index, None);
            }
        });
    }

    fn draw_one(&mut self, ui: &mut Ui, conflict: &Conflict, pack_rows: &PackRows, mods: &mut ModsContext) {
        let writes = self.writes.get_or_insert_with(|| writes(conflict, mods));
        parts::section(ui, &mods.locale.get("later-wins"));
        let row = ui.spacing().interact_size.y;
        egui::ScrollArea::vertical().id_salt("writes").auto_shrink(false).show_rows(
            ui,
            row,
            writes.len(),
            |ui, rows| {
                for (pack, written) in &writes[rows] {
                    ui.horizontal(|ui| {
                        let wins = *pack == conflict.winner;
                        if ui.add_enabled(!wins, egui::Button::new(mods.locale.get("prefer"))).clicked() {
                            let winner = pack_rows.rows.iter().rposition(|row| row.pack.id() == conflict.winner);
                            mods.jobs.push(Job::Order(
                                pack_rows.order_with(pack, winner.map_or(usize::MAX, |place| place + 1)),
                            ));
                        }
                        ui.colored_label(if wins { GOLD } else { TEXT }, pack);
                        ui.add(
                            egui::Label::new(RichText::new(parts::brief(written)).monospace().color(DIM)).truncate(),
                        );
                    });
                }
            },
        );
    }
}

fn writes(conflict: &Conflict, mods: &ModsContext) -> Vec<(String, String)> {
    let explained = mods.loaded.catalog.explain(&conflict.kind, conflict.id.as_str().into(), Some(&conflict.field));
    let steps = explained.and_then(Result::ok).map(|explanation| explanation.steps).unwrap_or_default();
    let written = |pack: &String| {
        let own = steps.iter().filter(|step| step.pack.as_ref() == Some(pack));
        let each = own.map(|step| format!("{} {}", step.op, step.operand.as_ref().unwrap_or(&step.value)));
        (pack.clone(), each.collect::<Vec<_>>().join(", "))
    };
    conflict.packs.iter().map(written).collect()
}
