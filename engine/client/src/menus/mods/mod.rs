//! The Mods screen. It draws the latest load, and asks for [`Job`]s, whose results come back as reloads.

mod conflicts;
mod details;
mod jobs;
mod list;
mod pack_rows;
mod toolbar;

use bevy::prelude::{App, DetectChanges, Local, MessageWriter, Res, ResMut, State};
use bevy_egui::egui::{Button, Rect, RichText, ScrollArea, Ui, vec2};
use starloom_loader::Loaded;
use starloom_pack::Profile;

use self::jobs::{Job, Jobs};
use self::pack_rows::PackRows;
use super::add_menu;
use crate::launch::Launch;
use crate::localization::Localization;
use crate::notices::Notices;
use crate::packs::Packs;
use crate::screen::{Menu, Screen};
use crate::widgets::pictures::Pictures;
use crate::widgets::{Gui, parts};

pub fn plugin(app: &mut App) {
    app.add_plugins(jobs::plugin);
    add_menu(app, Menu::Mods, draw);
}

/// What every part of the screen reads, and where it leaves its jobs.
struct ModsContext<'a, 'w> {
    loaded: &'a Loaded,
    profile: &'a Profile,
    locale: &'a Localization,
    pictures: Pictures<'w>,
    jobs: Vec<Job>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Pack,
    Conflicts,
    Problems,
}

#[derive(Default)]
struct ModsScreen {
    pack_rows: PackRows,
    tab: Tab,
    toolbar: toolbar::Toolbar,
    conflicts: conflicts::Conflicts,
}

fn draw(
    gui: Res<Gui>,
    (packs, locale, launch, screen): (Res<Packs>, Res<Localization>, Res<Launch>, Res<State<Screen>>),
    (jobs, notices, pictures): (Res<Jobs>, Res<Notices>, Pictures),
    (mut menu, mut requests): (ResMut<Menu>, MessageWriter<Job>),
    mut mods_screen: Local<ModsScreen>,
) {
    let Some(loaded) = &packs.loaded else { return };
    if menu.is_changed() || packs.is_changed() || locale.is_changed() {
        mods_screen.pack_rows.refresh(loaded, &notices.rejected, &locale, !menu.is_changed());
        mods_screen.toolbar.refresh(&packs, &launch);
        mods_screen.conflicts.refresh();
    }
    let mut mods = ModsContext { loaded, profile: &packs.profile, locale: &locale, pictures, jobs: Vec::new() };
    let window = gui.content_rect().shrink(8.0);
    let rect = Rect::from_center_size(window.center(), window.size().min(vec2(1500.0, f32::MAX)));
    let goes_back = parts::page(&gui, &locale, &locale.get("mods"), rect, |ui| {
        mods_screen.toolbar.draw(ui, &packs.profile_name, &mut mods);
        let (body, foot) = ui.available_rect_before_wrap().split_top_bottom_at_y(ui.max_rect().bottom() - 20.0);
        let (left, right) = body.with_max_y(body.bottom() - 6.0).split_left_right_at_fraction(0.46);
        if list::draw(&mut parts::within(ui, left), &mut mods_screen.pack_rows, &mut mods) {
            mods_screen.tab = Tab::Pack;
        }
        mods_screen.draw_tabs(&mut parts::within(ui, right.with_min_x(right.left() + 20.0)), &mut mods);
        let help = match launch.sources.mods {
            _ if jobs.is_busy() => locale.get("working"),
            None => locale.get("safe-mode"),
            Some(_) => locale.get("mods-help"),
        };
        parts::within(ui, foot).label(RichText::new(help).small().weak());
    });
    requests.write_batch(mods.jobs);
    if goes_back {
        *menu = menu.back(**screen);
    }
}

impl ModsScreen {
    fn draw_tabs(&mut self, ui: &mut Ui, mods: &mut ModsContext) {
        let counted = |key, count: usize| mods.locale.with(key, &[("count", count.into())]);
        let tabs = [
            (Tab::Pack, mods.locale.get("tab-pack")),
            (Tab::Conflicts, counted("tab-conflicts", mods.loaded.catalog.conflicts().len())),
            (Tab::Problems, counted("tab-problems", self.pack_rows.problems.len())),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (tab, title) in tabs {
                if ui.add(Button::new(title).selected(tab == self.tab).min_size(vec2(110.0, 30.0))).clicked() {
                    self.tab = tab;
                }
            }
        });
        match self.tab {
            Tab::Pack => details::draw(ui, &self.pack_rows, mods),
            Tab::Conflicts => self.conflicts.draw(ui, &self.pack_rows, mods),
            Tab::Problems if self.pack_rows.problems.is_empty() => _ = ui.weak(mods.locale.get("no-problems")),
            Tab::Problems => {
                let scroll = ScrollArea::vertical().id_salt("problems").auto_shrink(false);
                scroll.show(ui, |ui| details::problems(ui, self.pack_rows.problems.iter(), mods.locale));
            }
        }
    }
}
