//! The Entity tab: the selected entity's notes from scripts, its modifiers, stats and memory, and every component that a save would hold.

use bevy::prelude::{App, NonSend, Res, ResMut};
use bevy_egui::egui::{RichText, ScrollArea, Ui};
use starloom_client::toolkit::MatchView;
use starloom_client::toolkit::theme::{self, BAD, DIM, GOOD, TEXT};
use starloom_host::Host;
use starloom_pack::printable;
use starloom_sim::{FieldView, ModifierView};

use crate::frame::fields::{self, FieldList, row};
use crate::frame::{self, Dock, Inspector, Tab, style};
use crate::past::{Watches, facts};
use crate::selection;

pub fn plugin(app: &mut App) {
    frame::add_tab(app, Tab::Entity, draw);
}

fn draw(
    dock: Dock,
    host: NonSend<Host>,
    match_view: Res<MatchView>,
    (mut inspector, mut watches): (ResMut<Inspector>, ResMut<Watches>),
) {
    let (Some(sim), Some(entity)) = (&host.sim, inspector.selected.and_then(|id| match_view.current.entity(id))) else {
        dock.show(|ui| style::hint(ui, "Click an entity in the world."));
        return;
    };
    let mut list = FieldList { match_view: &match_view, is_unfolded: true, clicked: None };
    dock.show(|ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(selection::name(&match_view, entity.id)).size(17.0));
            if let Some(team) = entity.team {
                style::chip(ui, &printable(&team), theme::of_team(&match_view, Some(team)));
            }
        });
        style::code(ui, &format!("{} {}", entity.kind.name(), entity.definition), DIM);
        ScrollArea::vertical().id_salt("entity").auto_shrink(false).show(ui, |ui| {
            fields::tighten(ui);
            for (name, [now, most]) in [("health", entity.health), ("shield", entity.shield)] {
                if most > 0.0 {
                    row(ui, name, &format!("{now:.0} of {most:.0}"), TEXT);
                }
            }
            for ((kind, owner), notes) in sim.notes(entity.id) {
                let title = printable(&match_view.catalog.name(kind, owner, "en")).to_string();
                let failure = |value| vec![FieldView { key: "`inspect` failed".into(), value, ..FieldView::default() }];
                list.table(ui, &title, &notes.unwrap_or_else(failure));
            }
            modifiers(ui, &sim.modifiers(entity.id));
            list.table(ui, "Stats", &sim.stats(entity.id));
            facts::own(ui, &mut list, &mut watches, sim, entity.id);
            list.is_unfolded = false;
            list.table(ui, "Components", &sim.components(entity.id));
        });
    });
    inspector.selected = list.clicked.or(inspector.selected);
}

fn modifiers(ui: &mut Ui, modifiers: &[ModifierView]) {
    ui.add_space(4.0);
    style::section(ui, "Modifiers");
    if modifiers.is_empty() {
        row(ui, "none", "", DIM);
    }
    for (place, ModifierView { pack, key, seconds_left, factors }) in modifiers.iter().enumerate() {
        let left = seconds_left.map_or("until taken away".to_owned(), |seconds| format!("{seconds:.1} s left"));
        row(ui, &format!("{} · {pack}", printable(key)), &left, TEXT);
        ui.indent(place, |ui| {
            for (path, &factor) in factors {
                row(ui, &printable(path), &format!("× {factor}"), if factor < 1.0 { BAD } else { GOOD });
            }
        });
    }
}
