//! The Definitions tab: every definition of every kind, why each field is what it is, and controls that change it.
//!
//! `browser` finds a definition, `rows` lays its fields out from the schema, `controls` has the widget for each type,
//! `form` turns what is done to those into changes, and `steps` explains the chosen field.

mod browser;
mod controls;
mod form;
mod rows;
mod steps;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Label, RichText, Ui};
use starloom_client::toolkit::theme::{DIM, EDGE, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_kinds::{EntityId, Id, Kind, Mode};
use starloom_loader::Catalog;
use starloom_pack::printable;

use crate::editing::PackEditor;
use crate::frame::{self, Dock, Inspector, Tab, style};
pub use browser::Browser;
use form::Form;

/// The height of the explanation under the fields, where there is room.
const STEPS: f32 = 150.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Definitions>();
    frame::add_tab(app, Tab::Definitions, draw);
}

/// A definition, by its kind and id.
pub type Address = (&'static str, Id);

#[derive(Resource, Default)]
pub struct Definitions {
    browser: Browser,
    form: Option<Form>,
    /// The definitions that were shown before this one.
    trail: Vec<Address>,
    /// The selected entity, as it was last jumped to.
    followed: Option<EntityId>,
}

impl Definitions {
    /// Shows a definition for another tab, and not that of `selected`, which the tab would otherwise jump to.
    pub fn open_instead(&mut self, address: Address, selected: Option<EntityId>) {
        self.followed = selected;
        self.open(address);
    }

    fn open(&mut self, address: Address) {
        let shown = self.form.as_ref().map(|form| form.address);
        if shown != Some(address) {
            self.trail.extend(shown);
            self.form = Some(Form::new(address));
        }
    }

    fn title(&mut self, ui: &mut Ui, catalog: &Catalog, (kind, id): Address) {
        ui.horizontal(|ui| {
            if ui.add_enabled(!self.trail.is_empty(), Button::new("⏴")).on_hover_text("Back").clicked() {
                self.form = self.trail.pop().map(Form::new);
            }
            ui.colored_label(DIM, kind);
            ui.add(Label::new(RichText::new(printable(&id)).heading().color(TEXT)).truncate());
        });
        let home = catalog.kind(kind).and_then(|kind| kind.home(id));
        let place =
            home.map_or("It is no longer defined.".into(), |(pack, file, line)| format!("{pack}/{file}:{line}"));
        style::code(ui, &printable(&place), DIM);
    }
}

fn draw(
    dock: Dock,
    (match_view, inspector): (Res<MatchView>, Res<Inspector>),
    mut editor: ResMut<PackEditor>,
    mut tab: ResMut<Definitions>,
) {
    let catalog = editor.catalog();
    let selected =
        inspector.selected.and_then(|id| match_view.current.entity(id)).map(|it| (it.kind.name(), it.definition));
    let mode = match_view.mode.map(|mode| (Mode::NAME, mode));
    let is_new = std::mem::replace(&mut tab.followed, inspector.selected) != inspector.selected;
    let mut next = match selected {
        Some(_) if is_new => selected,
        _ if tab.form.is_none() => mode,
        _ => None,
    };
    let shown = tab.form.as_ref().map(|form| form.address);
    dock.show(|ui| {
        let whole = ui.max_rect();
        let (left, right) = whole.split_left_right_at_x(whole.left() + (whole.width() * 0.3).min(240.0));
        ui.painter().vline(left.right() + 6.0, whole.y_range(), (1.0, EDGE.gamma_multiply(0.6)));
        let list = &mut parts::within(ui, left);
        list.horizontal(|ui| {
            let jumps = [
                ("Selected", selected, "The definition of what is selected in the world"),
                ("Mode", mode, "This match's mode"),
            ];
            for (name, address, help) in jumps {
                if ui.add_enabled(address.is_some(), Button::new(name)).on_hover_text(help).clicked() {
                    next = address;
                }
            }
        });
        let kinds: Vec<_> = catalog.kinds().collect();
        next = tab.browser.show(list, &catalog, editor.revision(), &kinds, shown).or(next);

        let Some(address) = shown else { return };
        let right = right.with_min_x(right.left() + 14.0);
        let (fields, steps) = right.split_top_bottom_at_y(right.bottom() - STEPS.min(right.height() * 0.3));
        let top = &mut parts::within(ui, fields);
        tab.title(top, &catalog, address);
        editor.header(top, address.1, 2);
        let Some(form) = &mut tab.form else { return };
        next = form.show(top, &catalog, &mut editor).or(next);
        ui.painter().hline(steps.x_range(), steps.top() + 3.0, (1.0, EDGE));
        form.explain(&mut parts::within(ui, steps.with_min_y(steps.top() + 8.0)), &catalog, &mut editor);
    });
    next.into_iter().for_each(|address| tab.open(address));
}
