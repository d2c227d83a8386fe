//! The designer's inspector: an overlay on F1 that [`plugin`] adds to the client's app.
//!
//! `frame` opens and shuts it, lays the screen out, and says where the pointer is in the world. Each tab is a module
//! with one `plugin` function, which draws into the frame's dock.

mod definitions;
mod frame;
mod placing;

use bevy::prelude::*;

/// Adds the inspector to the client's app.
pub fn plugin(app: &mut App) {
    app.add_plugins((frame::plugin, definitions::plugin, placing::plugin));
}
