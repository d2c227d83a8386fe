//! What one field is for, and each step that made its value.

use bevy_egui::egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui};
use serde_json::Value as Json;
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{DIM, TEXT};
use starloom_edit::{Action, Change};
use starloom_loader::{Catalog, Stage, Step};
use starloom_pack::{Hash, printable};

use super::Address;
use super::form::color_of;
use super::rows::{Path, Row};
use crate::editing::PackEditor;
use crate::frame::style;

/// Of a large table's steps, only the last are listed.
const MAX_STEPS: usize = 60;

pub struct ExplainedField {
    /// Of its row.
    pub path: Path,
    /// The change that reverts the field.
    revert: Change,
    about: String,
    steps: Vec<Step>,
    /// The catalog that the steps are of.
    catalog: Option<Hash>,
}

impl ExplainedField {
    pub fn new((kind, id): Address, row: &Row) -> Self {
        let revert = Change::new(kind, id, &row.path[..row.field_length], Action::Revert);
        let about = format!("{} It is {}.", parts::brief(row.description), row.holds.describe());
        Self { path: row.path.clone(), revert, about: printable(about.trim()).into(), steps: Vec::new(), catalog: None }
    }

    pub fn show(&mut self, ui: &mut Ui, catalog: &Catalog, editor: &mut PackEditor) {
        let (Change { kind, id, .. }, field) = (self.revert.clone(), self.revert.dotted());
        if self.catalog.replace(catalog.hash()) != Some(catalog.hash()) {
            self.steps =
                catalog.explain(kind, id, Some(&field)).and_then(Result::ok).map(|it| it.steps).unwrap_or_default();
        }
        let pack = editor.destination(id);
        let is_direct = |step: &Step| matches!(step.stage, Stage::Body | Stage::Patch | Stage::Final);
        let can_revert = self.steps.iter().any(|step| step.pack == pack && is_direct(step));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let help = format!("Take out what {} says of it", pack.unwrap_or_default());
                if ui.add_enabled(can_revert, Button::new("Revert").small()).on_hover_text(help).clicked() {
                    editor.propose(id, format!("revert {field} of {id}"), vec![self.revert.clone()]);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| style::code(ui, &printable(&field), TEXT));
            });
        });
        ScrollArea::vertical().id_salt("steps").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            style::hint(ui, &self.about);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 16.0);
            let left_out = self.steps.len().saturating_sub(MAX_STEPS);
            if left_out > 0 {
                style::hint(ui, &format!("{left_out} earlier steps are left out."));
            }
            self.steps[left_out..].iter().for_each(|step| show_step(ui, catalog, step, &field));
        });
    }
}

fn show_step(ui: &mut Ui, catalog: &Catalog, step: &Step, field: &str) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let (Some(pack), Some(file), Some(line)) = (&step.pack, &step.file, step.line) {
                let place = RichText::new(printable(&format!("{pack}/{file}:{line}"))).small().color(DIM);
                let help =
                    format!("In {}. Click to copy the place.", printable(step.layer.as_deref().unwrap_or_default()));
                if ui.add(Label::new(place).sense(Sense::CLICK)).on_hover_text(help).clicked() {
                    let folder =
                        catalog.pack(pack).and_then(|it| it.pack.origin().folder()).unwrap_or_else(|| pack.into());
                    ui.copy_text(format!("{}:{line}", folder.join(file).display()));
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                style::code(ui, &sentence(step, field), color_of(step.stage))
            });
        });
    });
}

/// Such as `multiply 2 = 24`.
fn sentence(step: &Step, field: &str) -> String {
    let shown = |value: &Json| match value.as_f64() {
        _ if value.is_null() => "none".into(),
        Some(number) => (number as f32).to_string(),
        None => printable(parts::brief(&value.to_string())).into_owned(),
    };
    let inner = step.field.strip_prefix(field).unwrap_or_default().trim_start_matches('.');
    let operand = match &step.operand {
        Some(operand) if step.op != "set" => format!("{} =", shown(operand)),
        _ => String::new(),
    };
    let words = [step.op, &printable(inner), &operand, &shown(&step.value)].map(String::from);
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
