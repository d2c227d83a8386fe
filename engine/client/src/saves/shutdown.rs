//! Saves the match on the ways out that leave no time to ask: a signal, a lost device or display, Cmd+Q and a panic.
//!
//! Most of those end the app between two frames, with no further one, and take its world with them. So between frames
//! the match is kept outside the world, where whatever ends the program can still save it.

use std::cell::Cell;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use starloom_pack::{Error, contain, printable};
use starloom_sim::Sim;

use super::{Game, Saves};
use crate::fatal::{Fatal, give_up};
use crate::notices::Notices;
use crate::session::Session;

thread_local! {
    /// Xlib calls `exit` when it loses its server, and that still drops this.
    static BETWEEN_FRAMES: Cell<Option<HeldMatch>> = const { Cell::new(None) };
}

pub fn plugin(app: &mut App) {
    let exit = |mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
    app.add_systems(Update, exit.run_if(|notices: Res<Notices>| notices.terminal.should_stop()));
    app.insert_resource(RenderErrorHandler(|error, world, _| {
        let message = format!("the graphics device has failed ({:?}) {}", error.ty, error.description);
        give_up(Error::new(message.trim_end()).with_help("start the game again, and choose Continue"))(world);
        RenderErrorPolicy::StopRendering
    }));
    hold_match_between_frames(app);
}

/// Runs [`Main`].
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct WholeFrame;

pub fn hold_match_between_frames(app: &mut App) {
    let mut schedule = Schedule::new(WholeFrame);
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(run_frame);
    app.add_schedule(schedule).insert_non_send(SaveOnDrop).main_mut().update_schedule = Some(WholeFrame.intern());
}

fn run_frame(world: &mut World) {
    if let Some((sim, game)) = BETWEEN_FRAMES.take().and_then(|mut held| held.state.take()) {
        world.non_send_mut::<Session>().sim = Some(sim);
        world.resource_mut::<Saves>().game = Some(game);
    }
    let frame = catch_unwind(AssertUnwindSafe(|| world.run_schedule(Main)));
    if let Some(mut game) = world.resource_mut::<Saves>().game.take() {
        // The panic may have come in the middle of a tick.
        game.keeps_older_autosaves |= frame.is_err();
        let state = world.non_send_mut::<Session>().sim.take().map(|sim| (sim, game));
        BETWEEN_FRAMES.set(Some(HeldMatch { state, fatal: world.resource::<Fatal>().clone() }));
    }
    if let Err(panic) = frame {
        save_last_match();
        resume_unwind(panic);
    }
}

/// Saves the match of the last frame, unless that has been done.
pub fn save_last_match() {
    drop(BETWEEN_FRAMES.take());
}

/// On Cmd+Q, winit clears the world and never returns.
struct SaveOnDrop;

impl Drop for SaveOnDrop {
    fn drop(&mut self) {
        save_last_match();
    }
}

struct HeldMatch {
    state: Option<(Sim, Game)>,
    fatal: Fatal,
}

impl Drop for HeldMatch {
    fn drop(&mut self) {
        let Some((mut sim, mut game)) = self.state.take() else { return };
        if let Err(error) = contain(|| game.save_to_leave(&mut sim, None)).unwrap_or_else(|panic| Err(panic.into())) {
            // There may be no return to a caller, and no terminal either.
            _ = writeln!(std::io::stderr(), "error: {}", printable(&error.message));
            self.fatal.0.get_or_init(|| Error::new("the match was not saved"));
        }
    }
}
