//! The bar along the top, with the tabs.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::{Align2, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{ACCENT, DIM, RAISED, TEXT};
use starloom_client::toolkit::{Gui, parts};

use super::{Inspector, Layout, Tab, style};

pub fn draw(gui: Res<Gui>, layout: Res<Layout>, mut inspector: ResMut<Inspector>) {
    style::pane(&gui, "bar", layout.bar, |ui| {
        parts::within(ui, layout.bar).horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for each in Tab::ALL {
                if tab(ui, &format!("{each:?}"), each == inspector.tab, layout.bar.height()) {
                    inspector.tab = each;
                }
            }
        });
    });
}

fn tab(ui: &mut Ui, name: &str, is_chosen: bool, height: f32) -> bool {
    let name = parts::capitals(ui.painter(), name, 13.0);
    let (rect, response) = ui.allocate_exact_size(vec2(name.size().x + 28.0, height), Sense::CLICK);
    if is_chosen {
        ui.painter().rect_filled(rect, 0.0, RAISED);
        ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 2.0), 0.0, ACCENT);
    }
    let color = if is_chosen || response.hovered() { TEXT } else { DIM };
    parts::put(ui.painter(), rect.center(), Align2::CENTER_CENTER, name, color);
    response.clicked()
}
