//! The Mods screen. It draws the latest load, and asks for [`Job`]s, whose results come back as reloads.

mod conflicts;
mod details;
mod jobs;
mod list;
mod roster;
mod toolbar;

use bevy::prelude::{App, DetectChanges, Local, MessageWriter, Res, ResMut, State};
use bevy_egui::egui::{Button, Rect, RichText, ScrollArea, Ui, vec2};
use starloom_loader::Loaded;
use starloom_pack::Profile;

use self::jobs::{Job, Jobs};
use self::roster::Roster;
use super::add_menu;
use crate::launch::Launch;
use crate::localization::Words;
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
struct Desk<'a, 'w> {
    loaded: &'a Loaded,
    profile: &'a Profile,
    words: &'a Words,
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
struct Sheet {
    roster: Roster,
    tab: Tab,
    toolbar: toolbar::Toolbar,
    conflicts: conflicts::Conflicts,
}

fn draw(
    gui: Res<Gui>,
    (packs, words, launch, screen): (Res<Packs>, Res<Words>, Res<Launch>, Res<State<Screen>>),
    (jobs, notices, pictures): (Res<Jobs>, Res<Notices>, Pictures),
    (mut menu, mut requests): (ResMut<Menu>, MessageWriter<Job>),
    mut sheet: Local<Sheet>,
) {
    let Some(loaded) = &packs.loaded else { return };
    if menu.is_changed() || packs.is_changed() || words.is_changed() {
        sheet.roster.refresh(loaded, &notices.rejected, &words, !menu.is_changed());
        sheet.toolbar.refresh(&packs, &launch);
        sheet.conflicts.refresh();
    }
    let mut desk = Desk { loaded, profile: &packs.profile, words: &words, pictures, jobs: Vec::new() };
    let window = gui.content_rect().shrink(8.0);
    let rect = Rect::from_center_size(window.center(), window.size().min(vec2(1500.0, f32::MAX)));
    let goes_back = parts::page(&gui, &words, &words.get("mods"), rect, |ui| {
        sheet.toolbar.draw(ui, &packs.profile_name, &mut desk);
        let (body, foot) = ui.available_rect_before_wrap().split_top_bottom_at_y(ui.max_rect().bottom() - 20.0);
        let (left, right) = body.with_max_y(body.bottom() - 6.0).split_left_right_at_fraction(0.46);
        if list::draw(&mut parts::within(ui, left), &mut sheet.roster, &mut desk) {
            sheet.tab = Tab::Pack;
        }
        sheet.draw_tabs(&mut parts::within(ui, right.with_min_x(right.left() + 20.0)), &mut desk);
        let help = match launch.sources.mods {
            _ if jobs.is_busy() => words.get("working"),
            None => words.get("safe-mode"),
            Some(_) => words.get("mods-help"),
        };
        parts::within(ui, foot).label(RichText::new(help).small().weak());
    });
    requests.write_batch(desk.jobs);
    if goes_back {
        *menu = menu.back(**screen);
    }
}

impl Sheet {
    fn draw_tabs(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let counted = |key, count: usize| desk.words.with(key, &[("count", count.into())]);
        let tabs = [
            (Tab::Pack, desk.words.get("tab-pack")),
            (Tab::Conflicts, counted("tab-conflicts", desk.loaded.catalog.conflicts().len())),
            (Tab::Problems, counted("tab-problems", self.roster.problems.len())),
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
            Tab::Pack => details::draw(ui, &self.roster, desk),
            Tab::Conflicts => self.conflicts.draw(ui, &self.roster, desk),
            Tab::Problems if self.roster.problems.is_empty() => _ = ui.weak(desk.words.get("no-problems")),
            Tab::Problems => {
                let scroll = ScrollArea::vertical().id_salt("problems").auto_shrink(false);
                scroll.show(ui, |ui| details::problems(ui, self.roster.problems.iter(), desk.words));
            }
        }
    }
}
