//! Checkpoints: a script asks for an autosave, and whoever runs the match makes it between two ticks.

use bevy::ecs::prelude::*;
use starloom_script::Call;

use super::Match;
use crate::registry::SimBuilder;
use crate::{ScriptHost, Sim, TICKS_PER_SECOND};

/// The fewest ticks between two, so that no script can keep the disk busy.
const MIN_GAP: u64 = TICKS_PER_SECOND as u64;

#[derive(Resource, Default)]
struct AutosaveRequest {
    is_waiting: bool,
    not_before: u64,
}

pub fn register(sim: &mut SimBuilder) {
    sim.derived_resource::<AutosaveRequest>();
    sim.api.game_method(
        "autosave",
        "(): ()",
        "Has the window save the match after this tick, and `game.storage` with it. It waits if the last was under a \
         second ago.",
        |world: &mut ScriptHost, _: &Call, ()| {
            world.resource_mut::<AutosaveRequest>().is_waiting = true;
            Ok(())
        },
    );
}

impl Sim {
    /// Whether a script has asked for an autosave that is now due.
    pub fn take_autosave_request(&mut self) -> bool {
        let mut world = self.world_mut();
        let tick = world.resource::<Match>().tick;
        let mut request = world.resource_mut::<AutosaveRequest>();
        let is_due = request.is_waiting && tick >= request.not_before;
        if is_due {
            *request = AutosaveRequest { is_waiting: false, not_before: tick + MIN_GAP };
        }
        is_due
    }
}
