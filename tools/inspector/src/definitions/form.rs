//! One definition's fields, each with its control.

use std::collections::{BTreeMap, BTreeSet};

use bevy_egui::egui::{
    Align, Align2, Button, Color32, Key, Layout, Popup, PopupCloseBehavior, Rect, ScrollArea, Sense, Ui, UiBuilder,
    vec2,
};
use serde_json::Value as Json;
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{ACCENT, DIM, GOLD, RAISED, TEXT};
use starloom_content::Type;
use starloom_edit::{Action, Change};
use starloom_loader::{Catalog, KindView, Stage};
use starloom_pack::printable;

use super::Address;
use super::controls::{control, referred_kind, starter};
use super::rows::{Path, Row, at, put, rows};
use super::steps::ExplainedField;
use crate::editing::PackEditor;
use crate::frame::style;

const ROW: f32 = 24.0;
const INDENT: f32 = 12.0;

pub struct Form {
    pub address: Address,
    revision: Option<u64>,
    /// The definition as the catalog has it.
    resting: Json,
    /// The same, with the changes that have yet to reload.
    value: Json,
    /// The sort of layer that wrote each field last.
    origins: BTreeMap<String, Stage>,
    toggled: BTreeSet<Path>,
    explained: Option<ExplainedField>,
}

/// Something that was done to a row.
enum RowAction {
    /// Puts a value at a path, or takes away what is there.
    Put(Path, Option<Json>),
    Follow(Address),
}

impl Form {
    pub fn new(address: Address) -> Self {
        let (resting, value) = (Json::Null, Json::Null);
        Self {
            address,
            revision: None,
            resting,
            value,
            origins: BTreeMap::new(),
            toggled: BTreeSet::new(),
            explained: None,
        }
    }

    fn read(&mut self, kind: KindView) {
        self.resting = kind.show(self.address.1).unwrap_or_default();
        self.value = self.resting.clone();
        let steps = kind.explain(self.address.1, None).and_then(Result::ok).into_iter().flat_map(|it| it.steps);
        self.origins = steps.map(|step| (step.field, step.stage)).collect();
    }

    /// Returns a definition that a reference was followed to.
    pub fn show(&mut self, ui: &mut Ui, catalog: &Catalog, editor: &mut PackEditor) -> Option<Address> {
        let kind = catalog.kind(self.address.0)?;
        if self.revision.replace(editor.revision()) != Some(editor.revision()) {
            self.read(kind);
        }
        let rows =
            if self.value.is_null() { Vec::new() } else { rows(&kind.schema().root, &self.value, &self.toggled) };
        let mut done = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(self.address).auto_shrink(false);
        area.show_rows(ui, ROW, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                done = self.row(ui, catalog, row).map(|action| (row, action)).or(done.take());
            }
        });
        match done? {
            (_, RowAction::Follow(address)) => return Some(address),
            (row, RowAction::Put(path, value)) => self.put(row, &path, value, editor),
        }
        None
    }

    /// Draws the explanation of the field that was last clicked or changed.
    pub fn explain(&mut self, ui: &mut Ui, catalog: &Catalog, editor: &mut PackEditor) {
        match &mut self.explained {
            Some(explained) => explained.show(ui, catalog, editor),
            None => {
                style::hint(ui, "Click a field to see what it is for, and each step that made its value.");
                ui.horizontal_wrapped(|ui| {
                    let key = [
                        (Stage::Body, "written here"),
                        (Stage::Inherited, "inherited"),
                        (Stage::Patch, "patched"),
                        (Stage::Default, "default"),
                    ];
                    key.into_iter().for_each(|(stage, meaning)| _ = ui.colored_label(color_of(stage), meaning));
                });
            }
        }
    }

    fn put(&mut self, row: &Row, path: &[String], value: Option<Json>, editor: &mut PackEditor) {
        // A new key of a map is a field of its own.
        let is_new_key = row.field_length == row.path.len() && at(&self.value, &row.path).is_object();
        let field = if is_new_key { path } else { &path[..row.field_length] };
        put(&mut self.value, path, value);
        let action = match at(&self.value, field) {
            Json::Null => Action::Unset,
            value => Action::Set(value.clone()),
        };
        let change = Change::new(self.address.0, self.address.1, field, action);
        editor.propose(change.id, format!("{} of {}", change.dotted(), change.id), vec![change]);
        self.select(row);
    }

    fn select(&mut self, row: &Row) {
        if self.explained.as_ref().is_none_or(|explained| explained.path != row.path) {
            self.explained = Some(ExplainedField::new(self.address, row));
        }
    }

    fn row(&mut self, ui: &mut Ui, catalog: &Catalog, row: &Row) -> Option<RowAction> {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width() - 4.0, ROW));
        if self.explained.as_ref().is_some_and(|explained| explained.path == row.path) {
            ui.painter().rect_filled(rect, 3.0, RAISED.gamma_multiply(0.55));
        }
        let (name, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.36).min(220.0));
        self.name(ui, row, name);
        // An id of its own keeps a control's state when rows scroll or come and go.
        let place = UiBuilder::new().id(ui.id().with(&row.path)).max_rect(rest);
        let ui = &mut ui.new_child(place.layout(Layout::right_to_left(Align::Center)));
        let (value, mut action) = (at(&self.value, &row.path), None);
        let mut button = |text: &str, help: &str| {
            ui.add(Button::new(text).small().frame_when_inactive(false)).on_hover_text(help).clicked()
        };
        if row.is_removable && !value.is_null() && button("×", "Take it away") {
            action = Some(RowAction::Put(row.path.clone(), None));
        }
        let target = referred_kind(catalog, row.holds, value).zip(value.as_str());
        if let Some((kind, id)) = target
            && button("⏵", "Go to that definition")
        {
            action = Some(RowAction::Follow((kind, id.into())));
        }
        let changed = ui.with_layout(Layout::left_to_right(Align::Center), |ui| match row.is_open {
            Some(_) => summary(ui, catalog, row, value),
            None => {
                control(ui, catalog, row.holds, value, at(&self.resting, &row.path)).map(|new| (row.path.clone(), new))
            }
        });
        changed.inner.map(|(path, new)| RowAction::Put(path, Some(new))).or(action)
    }

    fn name(&mut self, ui: &mut Ui, row: &Row, rect: Rect) {
        let response = ui.interact(rect, ui.id().with((&row.path, "name")), Sense::CLICK);
        let (painter, start) = (ui.painter(), rect.left_center() + vec2(INDENT * row.path.len() as f32 + 2.0, 0.0));
        let field = Change::new(self.address.0, self.address.1, &row.path[..row.field_length], Action::Revert).dotted();
        let inside = format!("{field}.");
        let under = self.origins.range(inside.clone()..).take_while(|(other, _)| other.starts_with(&inside));
        let origin = under.take(200).map(|(_, stage)| stage).chain(self.origins.get(&field)).max();
        let text = parts::line(
            painter,
            &printable(row.path.last().map_or("", String::as_str)),
            13.5,
            rect.right() - start.x - 4.0,
        );
        parts::put(painter, start, Align2::LEFT_CENTER, text, color_of(origin.copied().unwrap_or_default()));
        if let Some(is_open) = row.is_open {
            parts::put(
                painter,
                start,
                Align2::RIGHT_CENTER,
                parts::line(painter, if is_open { "⏷" } else { "⏵" }, 11.0, 20.0),
                DIM,
            );
        }
        if response.on_hover_text(printable(parts::brief(row.description))).clicked() {
            self.select(row);
            if row.is_open.is_some() && !self.toggled.remove(&row.path) {
                self.toggled.insert(row.path.clone());
            }
        }
    }
}

pub fn color_of(stage: Stage) -> Color32 {
    match stage {
        Stage::Default => DIM.gamma_multiply(0.75),
        Stage::Inherited => ACCENT,
        Stage::Body => TEXT,
        Stage::Patch | Stage::Selector | Stage::Final => GOLD,
    }
}

/// The row that heads a list or a map: how many it has, and a way to add one. Returns the new one and its path.
fn summary(ui: &mut Ui, catalog: &Catalog, row: &Row, value: &Json) -> Option<(Path, Json)> {
    let item = match row.holds {
        Type::Record(_) | Type::List(_, Some(_)) => return None,
        Type::List(item, None) | Type::Map(item) => item,
        free => free,
    };
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|entries| entries.len()))?;
    ui.colored_label(DIM, count.to_string());
    let (add, under) = (ui.small_button("Add"), |key: String| [row.path.as_slice(), &[key]].concat());
    if let Json::Array(items) = value {
        let like_the_last = if matches!(item, Type::Free) { items.last().cloned() } else { None };
        return add
            .clicked()
            .then(|| (under(count.to_string()), like_the_last.unwrap_or_else(|| starter(catalog, item))));
    }
    let popup = Popup::from_toggle_button_response(&add).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let typed = popup.width(220.0).show(|ui| ask_for_entry(ui, matches!(item, Type::Free)))?.inner?;
    let (key, text) = match (item, typed.split_once('=')) {
        (Type::Free, Some(halves)) => halves,
        _ => (typed.as_str(), ""),
    };
    let new = match item {
        Type::Free => serde_json::from_str(text).unwrap_or_else(|_| text.trim().into()),
        _ => starter(catalog, item),
    };
    (!key.trim().is_empty() && value.get(key.trim()).is_none()).then(|| (under(key.trim().into()), new))
}

fn ask_for_entry(ui: &mut Ui, is_free: bool) -> Option<String> {
    let mut typed: String = ui.data_mut(|data| data.remove_temp(ui.id())).unwrap_or_default();
    style::search(ui, &mut typed, if is_free { "key = value, then Enter" } else { "Its key, then Enter" })
        .request_focus();
    if ui.input(|input| input.key_pressed(Key::Enter)) {
        ui.close();
        return Some(typed);
    }
    ui.data_mut(|data| data.insert_temp(ui.id(), typed));
    None
}
