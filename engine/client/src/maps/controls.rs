//! The maps' own controls: a bar with the search and the ways in and out, and a card of facts.

use bevy_egui::egui::{Align2, Button, Context, Grid, Key, RichText, TextEdit, Ui, vec2};
use starloom_galaxy::Generator;
use starloom_kinds::Planet;
use starloom_loader::Catalog;
use starloom_protocol::{Map, MapLocation};

use super::{Maps, galaxy, system, whole};
use crate::localization::Localization;
use crate::widgets::parts;
use crate::widgets::theme::{ACCENT, DIM, EDGE, GLASS};

const MAX_FOUND: usize = 6;
/// A star that is found is shown from this many times the closest view, or nearer.
const FOUND_REACH: f32 = 12.0;

/// `shut` is the text of the button that shuts the maps, if they can be.
pub fn bar(
    context: &Context,
    maps: &mut Maps,
    generator: &Generator,
    search: &mut String,
    locale: &Localization,
    shut: Option<String>,
) {
    let found = find(generator, search);
    let mut chosen = None;
    parts::floating("map-bar", Align2::CENTER_BOTTOM, vec2(0.0, 12.0)).show(context, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            let edit = TextEdit::singleline(search).hint_text(locale.get("map-search")).margin(vec2(8.0, 5.0));
            let edit = ui.add(edit.char_limit(40).desired_width(130.0));
            if edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                chosen = found.first().copied();
            }
            way(ui, maps, locale);
            if shut.is_some_and(|text| ui.button(text).clicked()) {
                maps.show(None);
            }
        });
    });
    if !search.trim().is_empty() {
        parts::floating("map-found", Align2::CENTER_BOTTOM, vec2(0.0, 48.0)).show(context, |ui| {
            parts::panel(ui, GLASS, EDGE, 8, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                for &star in found.iter().rev() {
                    if ui.add(Button::new(generator.name(star)).min_size(vec2(200.0, 0.0))).clicked() {
                        chosen = Some(star);
                    }
                }
                if found.is_empty() {
                    ui.label(RichText::new(locale.get("map-none-found")).color(DIM));
                }
            });
        });
    }
    if let Some(star) = chosen {
        search.clear();
        maps.show(Some(Map::Galaxy));
        let reach = (galaxy::limits(generator).closest * FOUND_REACH).min(maps.galaxy_pan_zoom.reach());
        maps.look_at(Some(star), Some(reach));
        maps.click(Some(whole(star)), false);
    }
}

/// Into the picked star's system, or back out.
fn way(ui: &mut Ui, maps: &mut Maps, locale: &Localization) {
    let (text, map) = match maps.shown {
        Some(Map::System(_)) => (locale.get("map-galaxy"), Some(Map::Galaxy)),
        _ => (locale.get("map-enter"), maps.picked.map(|location| Map::System(location.star))),
    };
    if ui.add_enabled(map.is_some(), Button::new(text)).clicked() {
        maps.show(map);
    }
}

/// The shortest names first, so that a whole name finds its own star.
fn find(generator: &Generator, search: &str) -> Vec<u32> {
    if search.trim().is_empty() {
        return Vec::new();
    }
    let mut found: Vec<_> = generator.search(search).take(100).map(|star| (generator.name(star), star)).collect();
    found.sort_by(|one, other| (one.0.len(), one).cmp(&(other.0.len(), other)));
    found.into_iter().take(MAX_FOUND).map(|(_, star)| star).collect()
}

pub fn card(
    context: &Context,
    (generator, catalog): (&Generator, &Catalog),
    location: MapLocation,
    locale: &Localization,
) {
    let system = generator.system(location.star);
    let (name, kinds, facts) = match system::body(&system, location) {
        Some(body) => {
            let Some(planet) = catalog.get::<Planet>(body.definition) else { return };
            let mut facts = vec![
                (locale.get("map-radius"), format!("{:.0} m", planet.radius * body.size)),
                (locale.get("map-gravity"), format!("{:.0} m/s²", planet.gravity)),
                (locale.get("map-moons"), body.moons.len().to_string()),
            ];
            facts.extend(body.deposits.iter().take(12).map(|(key, richness)| (key.clone(), format!("{richness:.1}"))));
            (&body.name, vec![locale.name("planet", body.definition)], facts)
        }
        None => {
            let distance = galaxy::flat(generator.place(location.star).position).length();
            let moons: usize = system.planets.iter().map(|planet| planet.moons.len()).sum();
            let facts = vec![
                (locale.get("map-planets"), system.planets.len().to_string()),
                (locale.get("map-moons"), moons.to_string()),
                (locale.get("map-distance"), format!("{distance:.0}")),
            ];
            let classes = system.suns.iter().filter_map(|sun| Some(locale.name("star", sun.class?)));
            (&system.name, classes.collect(), facts)
        }
    };
    parts::floating("map-card", Align2::RIGHT_CENTER, vec2(24.0, 0.0)).show(context, |ui| {
        parts::panel(ui, GLASS, EDGE, 14, |ui| {
            ui.set_width(230.0);
            parts::heading(ui, name, 17.0, ACCENT);
            ui.label(parts::brief(&kinds.join(", ")));
            Grid::new("facts").min_row_height(0.0).spacing(vec2(18.0, 4.0)).show(ui, |ui| {
                for (what, value) in facts {
                    ui.label(RichText::new(what).color(DIM));
                    ui.label(value);
                    ui.end_row();
                }
            });
        });
    });
}

#[cfg(test)]
mod tests {
    use starloom_kinds::Galaxy;

    use super::*;

    #[test]
    fn a_whole_name_is_found_first() {
        let generator = Generator::new(&Galaxy::default(), [], 1);
        for name in (0..50).map(|star| generator.name(star)) {
            assert_eq!(generator.name(find(&generator, &name.to_lowercase())[0]), name);
        }
        assert!(find(&generator, " ").is_empty());
    }
}
