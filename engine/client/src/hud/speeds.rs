//! Pausing and hurrying time, in a mode that offers `speeds`.

use bevy::prelude::{MessageWriter, Res};
use bevy_egui::egui::{Align2, Button, Vec2};
use starloom_protocol::{Pace, Request};
use starloom_render::MatchView;

use super::MARGIN;
use crate::input::{Control, Controls};
use crate::localization::Localization;
use crate::session::{HostRequest, LocalPlayerView};
use crate::widgets::{Gui, parts};

const MAX_SPEEDS: usize = 8;

pub fn draw(
    gui: Res<Gui>,
    (match_view, locale, controls): (Res<MatchView>, Res<Localization>, Controls),
    player_view: Res<LocalPlayerView>,
    mut requests: MessageWriter<HostRequest>,
) {
    let Some(mode) = match_view.mode().filter(|mode| !mode.speeds.is_empty()) else { return };
    let Some(status) = &player_view.status else { return };
    let mut pace = status.pace;
    // egui may draw a frame twice, and a key must count once.
    let is_first_pass = gui.current_pass_index() == 0;
    pace.is_paused ^= controls.just_pressed(&Control::Freeze) && is_first_pass && !gui.egui_wants_keyboard_input();
    if mode.hud.speeds {
        parts::floating("speeds", Align2::RIGHT_BOTTOM, Vec2::splat(MARGIN / 2.0)).show(&gui, |ui| {
            ui.horizontal(|ui| {
                let pause = ui.add(Button::new(locale.get("speed-paused")).selected(pace.is_paused));
                pace.is_paused ^= pause.on_hover_text(locale.get("control-freeze")).clicked();
                for &speed in mode.speeds.iter().take(MAX_SPEEDS) {
                    if ui
                        .add(Button::new(format!("{speed}×")).selected(!pace.is_paused && pace.speed == speed))
                        .clicked()
                    {
                        pace = Pace { is_paused: false, speed };
                    }
                }
            });
        });
    }
    if pace != status.pace {
        requests.write(HostRequest(Request::SetPace(pace)));
    }
}
