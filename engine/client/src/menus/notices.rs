//! Draws notices, and the errors that stay until they are fixed.

use bevy::prelude::{App, IntoScheduleConfigs, Res, State};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Color32, FontId, Order, RichText, Ui, vec2};
use starloom_pack::Diagnostic;

use crate::localization::Localization;
use crate::notices::{Notices, Tone};
use crate::screen::{Menu, Screen, Takeover};
use crate::widgets::theme::{BAD, GOLD, GOOD, PANEL};
use crate::widgets::{Gui, Layer, parts};

const WIDTH: f32 = 420.0;
/// Errors shown in full, of each sort. The terminal has the rest.
const SHOWN: usize = 2;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.in_set(Layer::Notices));
}

fn draw(
    gui: Res<Gui>,
    notices: Res<Notices>,
    locale: Res<Localization>,
    menu: Res<Menu>,
    takeover: Res<Takeover>,
    screen: Res<State<Screen>>,
) {
    // They would cover the screens that fill the window, of which Mods lists them anyway.
    let has_room = matches!(*menu, Menu::Closed | Menu::Pause | Menu::Palette) && *screen != Screen::Failed;
    let (align, margin) =
        if has_room { (Align2::RIGHT_TOP, vec2(16.0, 16.0)) } else { (Align2::RIGHT_BOTTOM, vec2(36.0, 30.0)) };
    let area = parts::floating("notices", align, margin).constrain_to(takeover.view.unwrap_or(gui.content_rect()));
    area.order(Order::Tooltip).interactable(false).show(&gui, |ui| {
        ui.set_width(WIDTH);
        if has_room {
            let rejected: Vec<_> = notices.rejected.iter().map(|error| (error, 1)).collect();
            let faults = notices.faults.iter().map(|(fault, count)| (fault, *count));
            let (errors, warnings): (Vec<_>, Vec<_>) = faults.partition(|(fault, _)| fault.is_error());
            problems(ui, &locale, "rejected", BAD, &rejected);
            problems(ui, &locale, "script-fault", BAD, &errors);
            problems(ui, &locale, "script-warning", GOLD, &warnings);
        }
        for notice in &notices.brief {
            let color = match notice.tone {
                Tone::Good => GOOD,
                Tone::Warning => GOLD,
                Tone::Bad => BAD,
            };
            let text =
                ui.painter().layout(parts::brief(&notice.text).into(), FontId::proportional(16.0), color, WIDTH - 28.0);
            let (_, row) = ui.allocate_space(vec2(WIDTH, text.size().y + 18.0));
            let (rect, mut painter) = (row.with_min_x(row.right() - text.size().x - 28.0), ui.painter().clone());
            painter.multiply_opacity((notice.seconds_left * 2.0).min(1.0));
            painter.add(parts::plate(rect, 8.0, PANEL, color));
            parts::put(&painter, rect.center(), Align2::CENTER_CENTER, text, color);
        }
    });
}

fn problems(ui: &mut Ui, locale: &Localization, title: &str, color: Color32, problems: &[(&Diagnostic, u64)]) {
    let count = problems.len();
    if count == 0 {
        return;
    }
    parts::panel(ui, PANEL, color, 14, |ui| {
        ui.set_width(WIDTH - 28.0);
        parts::heading(ui, &locale.get(title), 14.0, color);
        for &(problem, times) in problems.iter().take(SHOWN) {
            parts::problem(ui, problem);
            if times > 1 {
                ui.label(RichText::new(locale.with("times", &[("count", (times as usize).into())])).small().weak());
            }
        }
        if count > SHOWN {
            ui.label(RichText::new(locale.with("more-errors", &[("count", (count - SHOWN).into())])).small().weak());
        }
        ui.label(RichText::new(locale.get(&format!("{title}-help"))).small().weak());
    });
}
