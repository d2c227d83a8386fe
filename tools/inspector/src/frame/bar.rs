//! The bar along the top, with the tabs and the switches for the world.

use bevy::prelude::{KeyCode, Res, ResMut};
use bevy_egui::egui::{self, Align, Align2, Button, Grid, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{ACCENT, DIM, RAISED, TEXT};
use starloom_client::toolkit::{Gui, KeyLabels, parts};

use super::{Inspector, Layout, Tab, style};
use crate::world::{OrbitCamera, Overlays};

const SENSES: &str = "Draw the agent's field of view (gold), lines of sight (green if clear), target (red rings), \
                      path (blue) and feelers (white, red on a hit), and whatever its nodes draw";

const NAVIGATION: &str = "Draw the navigation mesh (green) and every agent's path (blue)";

pub fn draw(
    gui: Res<Gui>,
    (layout, labels): (Res<Layout>, Res<KeyLabels>),
    mut inspector: ResMut<Inspector>,
    mut orbit_camera: ResMut<OrbitCamera>,
    mut overlays: ResMut<Overlays>,
) {
    style::pane(&gui, "bar", layout.bar, |ui| {
        parts::within(ui, layout.bar).horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for each in Tab::ALL {
                if tab(ui, &format!("{each:?}"), each == inspector.tab, layout.bar.height()) {
                    inspector.tab = each;
                }
            }
        });
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Close").on_hover_text("Go back to the game (F1)").clicked() {
                inspector.is_open = false;
            }
            ui.add(Button::new("?")).on_hover_ui(|ui| keys(ui, &labels));
            ui.add_space(8.0);
            overlays.ghosts ^= switch(ui, "Ghosts", overlays.ghosts, "Draw the paths from before and after an edit");
            overlays.labels ^= switch(ui, "Labels", overlays.labels, "Say over every agent who it is and what it does");
            overlays.navigation ^= switch(ui, "Paths", overlays.navigation, NAVIGATION);
            overlays.senses ^= switch(ui, "Senses", overlays.senses, SENSES);
            let help = format!("Keep the camera on the selected agent ({})", labels.name(KeyCode::KeyF));
            if switch(ui, "Follow", orbit_camera.is_following, &help) {
                orbit_camera.toggle();
            }
        });
    });
}

/// Returns whether it was clicked.
fn switch(ui: &mut Ui, name: &str, is_on: bool, help: &str) -> bool {
    ui.add(Button::new(name).selected(is_on)).on_hover_text(help).clicked()
}

fn keys(ui: &mut Ui, labels: &KeyLabels) {
    use KeyCode::*;
    let named = |keys: &[KeyCode]| keys.iter().map(|&key| labels.name(key)).collect::<Vec<_>>().join(" ");
    let keys = [
        ("Click".into(), "Select; twice to follow"),
        ("Right drag".into(), "Circle the camera"),
        ("Middle drag, wheel".into(), "Slide and zoom"),
        (format!("{}, {}", named(&[KeyW, KeyA, KeyS, KeyD]), named(&[KeyQ, KeyE])), "Fly; faster with Shift"),
        (named(&[KeyF]), "Follow the selected agent"),
        ("Wheel on the timeline".into(), "Zoom it; right drag slides it"),
        ("Space".into(), "Pause, or play on"),
        (format!("{} and {}", named(&[Comma]), named(&[Period])), "One tick back or on; 15 with Shift"),
        (named(&[KeyM]), "Mark this moment"),
        ("F6".into(), "Start the match anew at each edit"),
        ("F1".into(), "Close"),
    ];
    Grid::new("keys").min_row_height(16.0).show(ui, |ui| {
        for (key, effect) in keys {
            ui.colored_label(ACCENT, key);
            ui.label(effect);
            ui.end_row();
        }
    });
}

fn tab(ui: &mut Ui, name: &str, is_chosen: bool, height: f32) -> bool {
    let name = parts::capitals(ui.painter(), name, 13.0);
    let (rect, response) = ui.allocate_exact_size(vec2(name.size().x + 22.0, height), Sense::CLICK);
    if is_chosen {
        ui.painter().rect_filled(rect, 0.0, RAISED);
        ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 2.0), 0.0, ACCENT);
    }
    let color = if is_chosen || response.hovered() { TEXT } else { DIM };
    parts::put(ui.painter(), rect.center(), Align2::CENTER_CENTER, name, color);
    response.clicked()
}
