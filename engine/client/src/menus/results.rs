//! The end of a match: victory or defeat, what the mode has to show, and where to go next.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align, Align2, Color32, FontId, Rect, ScrollArea, Vec2, vec2};
use starloom_kinds::Id;
use starloom_protocol::{Outcome, Request, Results, Setup};
use starloom_render::MatchView;

use super::pause::{BUTTON, MenuButtons, clock};
use super::uncovered;
use crate::hud::WidgetPainter;
use crate::launch::Launch;
use crate::localization::Localization;
use crate::screen::{Menu, Screen};
use crate::session::LocalPlayerView;
use crate::widgets::theme::{self, ACCENT, BAD, DIM, GOLD, PANEL, TEXT};
use crate::widgets::{Gui, Layer, parts};

/// Points: the least width of the contents, the room round them, and that between their parts.
const WIDTH: f32 = 540.0;
const PADDING: f32 = 28.0;
const GAP: f32 = 18.0;
const TITLE: f32 = 44.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.run_if(uncovered(Screen::Match)).in_set(Layer::Menus));
}

fn draw(
    (gui, launch): (Res<Gui>, Res<Launch>),
    (match_view, player_view): (Res<MatchView>, Res<LocalPlayerView>),
    (mut drawing, mut buttons): (WidgetPainter, MenuButtons),
) {
    let Some(status) = player_view.status.as_ref().filter(|status| !status.is_dormant) else { return };
    let Some((outcome, results)) = status.outcome.as_ref().zip(player_view.player.results.as_ref()) else { return };
    let (painter, screen) = (parts::backdrop(&gui), gui.content_rect().shrink(PADDING + 12.0));
    let (title, text, color) = heading(outcome, results, &match_view, &buttons.locale);
    let body = drawing.lay_out(&gui, results.body(), Align::Center);

    let natural = parts::capitals(&painter, &title, TITLE).size().x;
    let width = WIDTH.max(natural).max(body.size.x).min(screen.width());
    let title = parts::capitals(&painter, &title, (TITLE * width / natural.max(width)).floor().max(12.0));
    let job = LayoutJob::simple(parts::brief(&text).into(), FontId::proportional(17.0), DIM, width);
    let text = painter.layout_job(LayoutJob { halign: Align::Center, ..job });
    let (head, foot) = (title.size().y + 6.0 + text.size().y + GAP, BUTTON + if body.size.y > 0.0 { GAP } else { 0.0 });
    let rect = Rect::from_center_size(screen.center(), vec2(width, (head + body.size.y + foot).min(screen.height())));

    painter.add(parts::plate(rect.expand(PADDING), 22.0, PANEL, color));
    let title = parts::bold(&painter.with_clip_rect(rect), rect.center_top(), Align2::CENTER_TOP, title, color);
    parts::bold(&painter, title.center_bottom() + vec2(0.0, 6.0), Align2::CENTER_TOP, text, DIM);
    parts::region(&gui, "results", rect, |ui| {
        let middle = rect.with_min_y(rect.top() + head).with_max_y(rect.bottom() - foot);
        let middle = middle.shrink2(Vec2::X * (width - body.size.x).max(0.0) / 2.0);
        ScrollArea::vertical().show(&mut parts::within(ui, middle), |ui| drawing.show(ui, &body));
        parts::within(ui, rect.with_min_y(rect.bottom() - BUTTON)).columns_const(|[left, middle, right]| {
            let setup = results.again.as_ref().unwrap_or(&status.setup);
            let again = || Request::Start(Setup { choices: setup.choices.clone(), ..launch.setup(setup.mode) });
            buttons.ask(left, "play-again", GOLD, again);
            buttons.open(middle, "load", ACCENT, Menu::Load);
            buttons.main_menu(right);
        });
    });
}

/// The title, the line below it, and the title's color.
fn heading(
    outcome: &Outcome,
    results: &Results,
    match_view: &MatchView,
    locale: &Localization,
) -> (String, String, Color32) {
    let winner = outcome.winner.as_deref().map(Id::from);
    let (title, color) = match results.has_won {
        Some(true) => ("victory", GOLD),
        Some(false) => ("defeat", BAD),
        None => ("match-over", winner.map_or(TEXT, |winner| theme::of_team(match_view, Some(winner)))),
    };
    let time = ("time", clock(match_view.current.tick).into());
    let text = match (&results.text, winner) {
        (Some(text), _) => locale.text(text),
        (None, Some(winner)) => locale.with("winner", &[("winner", locale.team(winner).into()), time]),
        (None, None) => locale.with(if results.has_won.is_some() { "ended" } else { "no-winner" }, &[time]),
    };
    (results.title.as_ref().map_or_else(|| locale.get(title), |title| locale.text(title)), text, color)
}
