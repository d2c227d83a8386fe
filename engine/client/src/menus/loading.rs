//! The loading screen, and where it leads when there is nothing to play.

use bevy::prelude::{App, AppExit, IntoScheduleConfigs, MessageWriter, NextState, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, LayerId, Order, Painter, RichText, vec2};
use starloom_render::{MatchAssets, MatchView};

use super::{logo, uncovered};
use crate::launch::{Launch, Opening};
use crate::localization::Localization;
use crate::packs::Packs;
use crate::screen::{Menu, Screen};
use crate::widgets::theme::{ACCENT, BAD, DIM, NIGHT};
use crate::widgets::{Gui, Layer, parts};

const MAX_PROBLEMS: usize = 50;

pub fn plugin(app: &mut App) {
    let screens = (
        loading_packs.run_if(uncovered(Screen::Loading)),
        loading_match.run_if(uncovered(Screen::Match)),
        failed.run_if(uncovered(Screen::Failed)),
    );
    app.add_systems(EguiPrimaryContextPass, screens.in_set(Layer::Menus));
}

fn loading_packs(gui: Res<Gui>, packs: Res<Packs>, locale: Res<Localization>) {
    show_progress(&parts::backdrop(&gui), &locale, "loading", packs.reloader.progress().fraction().clamp(0.0, 1.0));
}

fn loading_match(gui: Res<Gui>, assets: MatchAssets, match_view: Res<MatchView>, locale: Res<Localization>) {
    if match_view.is_loading && assets.are_awaited() {
        // The scene is drawn behind this, which has its shaders compiled meanwhile.
        let painter = gui.layer_painter(LayerId::new(Order::Foreground, "loading".into()));
        painter.rect_filled(gui.content_rect(), 0.0, NIGHT);
        show_progress(&painter, &locale, "loading-match", assets.progress());
    }
}

fn show_progress(painter: &Painter, locale: &Localization, message: &str, progress: f32) {
    let screen = painter.ctx().content_rect();
    logo::paint(painter, screen.center() - logo::size(480.0) / 2.0, 480.0, progress);
    let text = locale.with(message, &[("percent", ((progress * 100.0) as usize).into())]);
    parts::put(
        painter,
        screen.center() + vec2(0.0, 80.0),
        Align2::CENTER_TOP,
        parts::capitals(painter, &text, 14.0),
        DIM,
    );
}

fn failed(
    gui: Res<Gui>,
    (packs, locale): (Res<Packs>, Res<Localization>),
    (mut menu, mut launch, mut next): (ResMut<Menu>, ResMut<Launch>, ResMut<NextState<Screen>>),
    mut exit: MessageWriter<AppExit>,
) {
    let goes_back = parts::dialog(&gui, &locale, &locale.get("cannot-start"), vec2(820.0, 560.0), |ui| {
        ui.label(RichText::new(packs.obstacle.as_ref().map_or("", |error| &error.message)).size(20.0));
        ui.weak(locale.get("cannot-start-help"));
        egui::ScrollArea::vertical().max_height(ui.available_height() - 52.0).auto_shrink(false).show(ui, |ui| {
            // The cause may be in another pack, which the one that was asked for needs.
            let own = packs.obstacle.as_ref().map_or(&[][..], |error| &error.diagnostics);
            let others = packs.loaded.iter().flat_map(|loaded| loaded.errors()).filter(|error| !own.contains(error));
            let errors = own.iter().chain(others);
            for error in errors.take(MAX_PROBLEMS) {
                ui.separator();
                parts::problem(ui, error);
            }
        });
        ui.columns_const(|[left, right]| {
            if parts::action(left, &locale.get("mods"), ACCENT, 40.0).clicked() {
                *menu = Menu::Mods;
            }
            if parts::action(right, &locale.get("quit"), BAD, 40.0).clicked() {
                exit.write(AppExit::Success);
            }
        });
    });
    if goes_back {
        launch.opening = Opening::Menu;
        next.set(Screen::Title);
    }
}
