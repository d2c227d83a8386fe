//! The list of definitions, narrowed by kind and by a search.

use bevy_egui::egui::{Align2, ComboBox, Sense, Ui, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{DIM, TEXT};
use starloom_loader::Catalog;
use starloom_pack::printable;

use super::Address;
use crate::frame::style;

const ROW: f32 = 32.0;

#[derive(Default)]
pub struct Browser {
    search: String,
    kind: Option<&'static str>,
    found: Vec<Address>,
    /// The revision that `found` is of, unless the search has changed since.
    revision: Option<u64>,
}

impl Browser {
    /// Offers the definitions of `kinds`, and returns the one that has just been clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        catalog: &Catalog,
        revision: u64,
        kinds: &[&'static str],
        chosen: Option<Address>,
    ) -> Option<Address> {
        let is_retyped = style::search(ui, &mut self.search, "Search ids, names, tags").changed();
        let before = self.kind;
        let text = format!("{} ({})", self.kind.unwrap_or("Every kind"), self.found.len());
        ComboBox::from_id_salt("kind")
            .selected_text(text)
            .width(ui.available_width())
            .truncate()
            .height(420.0)
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut self.kind, None, "Every kind");
                kinds.iter().for_each(|&kind| _ = ui.selectable_value(&mut self.kind, Some(kind), printable(kind)));
            });
        if self.revision.replace(revision) != Some(revision) || is_retyped || self.kind != before {
            self.found = find(catalog, self.kind.as_ref().map_or(kinds, std::slice::from_ref), &self.search);
        }
        let mut clicked = None;
        parts::list(ui, "definitions", self.found.len(), ROW, |ui, index| {
            let address @ (kind, id) = self.found[index];
            let row = parts::row(ui, index, ROW, chosen == Some(address), Sense::CLICK);
            let (painter, at, width) = (ui.painter(), row.rect.left_center() + vec2(8.0, 1.0), row.rect.width() - 12.0);
            let (pack, name) = id.split_once(':').unwrap_or_default();
            parts::put(painter, at, Align2::LEFT_BOTTOM, parts::line(painter, name, 13.5, width), TEXT);
            parts::put(
                painter,
                at,
                Align2::LEFT_TOP,
                parts::line(painter, &format!("{kind} · {pack}"), 11.0, width),
                DIM,
            );
            if row.clicked() {
                clicked = Some(address);
            }
        });
        clicked
    }
}

/// The definitions that have every word of `search` in their kind, id, name or tags. Those that are only parents come
/// last in their kind.
fn find(catalog: &Catalog, kinds: &[&'static str], search: &str) -> Vec<Address> {
    let (search, mut haystack, mut found) = (search.to_lowercase(), String::new(), Vec::new());
    let mut matches = |words: &mut dyn Iterator<Item = &str>| {
        haystack.clear();
        words.take_while(|_| !search.is_empty()).for_each(|word| haystack.extend([word, " "]));
        if haystack.is_ascii() {
            haystack.make_ascii_lowercase();
        } else {
            haystack = haystack.to_lowercase();
        }
        parts::matches(&haystack, &search)
    };
    for (&kind, view) in kinds.iter().filter_map(|kind| Some((kind, catalog.kind(kind)?))) {
        for (id, definition) in view.definitions() {
            let words = &mut [kind, id.as_str()].into_iter().chain(definition.text("name")).chain(definition.tags());
            if matches(words) {
                found.push((kind, id));
            }
        }
        found.extend(
            view.abstract_ids().filter(|id| matches(&mut [kind, id.as_str()].into_iter())).map(|id| (kind, id)),
        );
    }
    found
}

#[cfg(test)]
mod tests {
    use starloom_loader::load_fixture;

    use super::*;

    #[track_caller]
    fn check(search: &str, expected: &[&str]) {
        let text = "[weapon.gun]\nname = 'Große Kanone'\ntags = ['heavy']\n[weapon.parent]\nabstract = true
            [kind.recipe.fields]\n[recipe.gunpowder]";
        let catalog = load_fixture(&[("t/content/a.toml", text)]).catalog;
        let found = find(&catalog, &catalog.kinds().collect::<Vec<_>>(), search);
        assert_eq!(found.iter().map(|(_, id)| id.as_str()).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_search_covers_kinds_ids_names_and_tags() {
        check("", &["t:gun", "t:parent", "t:gunpowder"]);
        check("GUN", &["t:gun", "t:gunpowder"]);
        check("recipe gun", &["t:gunpowder"]);
        check("heavy GROßE", &["t:gun"]);
        check("nothing", &[]);
    }
}
