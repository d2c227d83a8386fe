//! Turns the player's controls into commands for the match.

mod aim_assist;
mod orders;
mod wheel;

use bevy::prelude::*;

pub use self::aim_assist::{AimAssist, is_enemy};
use crate::screen::Screen;
use crate::view::Step;

pub fn plugin(app: &mut App) {
    let systems = (aim_assist::mark, orders::give, orders::press).chain();
    app.init_resource::<AimAssist>().add_systems(Update, systems.in_set(Step::Command).run_if(in_state(Screen::Match)));
}
