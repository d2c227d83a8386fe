//! The Definitions tab.

use bevy::prelude::*;

use crate::frame::{self, Dock, Tab};

pub fn plugin(app: &mut App) {
    frame::add_tab(app, Tab::Definitions, draw);
}

fn draw(dock: Dock) {
    dock.show(|ui| ui.label("Definitions"));
}
