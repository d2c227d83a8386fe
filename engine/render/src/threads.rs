//! Runs each schedule on one thread where cores are few.
//!
//! Most of Bevy's systems have next to nothing to do in a scene like ours, so waking a thread for each costs more than
//! it saves, and takes the time from a software renderer.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

const FEW_CORES: usize = 4;

pub struct SingleThreadedSchedules;

impl Plugin for SingleThreadedSchedules {
    fn build(&self, _: &mut App) {}

    /// By now all schedules exist, and the render world has not yet left for its own thread.
    fn finish(&self, app: &mut App) {
        // Elsewhere, some of the renderer's systems must be handed to the main thread.
        if cfg!(target_os = "linux") && bevy::tasks::available_parallelism() <= FEW_CORES {
            let worlds = app.sub_apps_mut().iter_mut().map(SubApp::world_mut);
            for mut schedules in worlds.filter_map(World::get_resource_mut::<Schedules>) {
                // A new executor would apply extraction's commands at once, which Bevy puts off until rendering.
                for (_, schedule) in schedules.iter_mut() {
                    let is_extraction = schedule.label() == ExtractSchedule.intern();
                    schedule.set_executor(SingleThreadedExecutor::new()).set_apply_final_deferred(!is_extraction);
                }
            }
        }
    }
}
