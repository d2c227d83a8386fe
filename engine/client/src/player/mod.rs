//! Turns the player's controls into commands for the match.

mod actions;
mod aim_assist;
mod orders;
mod pointer;
mod wheel;

use bevy::prelude::*;
use starloom_render::SimulateSet;

pub use self::aim_assist::{AimAssist, is_enemy};
pub use self::pointer::WorldPointer;
use crate::screen::Screen;

pub fn plugin(app: &mut App) {
    let systems = (pointer::point, aim_assist::mark, orders::give, orders::press, actions::send).chain();
    app.init_resource::<AimAssist>()
        .init_resource::<WorldPointer>()
        .add_systems(Update, systems.in_set(SimulateSet::Command).run_if(in_state(Screen::Match)));
}
