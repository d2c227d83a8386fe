//! The designer's inspector: an overlay on F1 that [`plugin`] adds to the client's app.
//!
//! `frame` opens and shuts it, lays the screen out, and says where the pointer is in the world. Each tab is a module
//! with one `plugin` function, which draws into the frame's dock. `time` and `world` are there on every tab, and
//! `selection` reads the selected agent once a frame for all of them.
//!
//! History, traces, plots and replays are the simulation's, and pausing is the host's clock. This crate only shows them, so
//! looking changes nothing. The console and the placing tools are the exceptions, which are asked to.

mod console;
mod cost;
mod definitions;
mod editing;
mod entity;
mod frame;
mod outcome;
mod past;
mod placing;
mod replay;
mod restart;
mod save_test;
mod selection;
mod time;
mod tree;
mod world;

use bevy::prelude::*;

/// Adds the inspector to the client's app.
pub fn plugin(app: &mut App) {
    app.add_plugins((frame::plugin, selection::plugin, time::plugin, world::plugin, editing::plugin)).add_plugins((
        tree::plugin,
        entity::plugin,
        past::plugin,
        restart::plugin,
        replay::plugin,
        definitions::plugin,
        placing::plugin,
        cost::plugin,
        console::plugin,
    ));
}
