//! Saves the match on the ways out that leave no time to ask: a signal, a lost device or display, Cmd+Q and a panic.
//!
//! Most of those end the app between two frames, with no further one, and take its world with them. So between frames
//! the host is kept outside the world, where whatever ends the program can still have it save.

use std::any::Any;
use std::cell::Cell;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use starloom_loader::Catalog;
use starloom_pack::{Error, contain, printable};
use starloom_protocol::{Connection, Destination, HostMessage, Reply, Request};

use crate::fatal::{Fatal, give_up};
use crate::notices::Notices;
use crate::session::HostConnection;

thread_local! {
    /// Xlib calls `exit` when it loses its server, and that still drops this.
    static BETWEEN_FRAMES: Cell<Option<HeldHost>> = const { Cell::new(None) };
}

pub fn plugin<H: HostConnection>(app: &mut App) {
    let exit = |mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
    app.add_systems(Update, exit.run_if(|notices: Res<Notices>| notices.terminal.should_stop()));
    app.insert_resource(RenderErrorHandler(|error, world, _| {
        let message = format!("the graphics device has failed ({:?}) {}", error.ty, error.description);
        give_up(Error::new(message.trim_end()).with_help("start the game again, and choose Continue"))(world);
        RenderErrorPolicy::StopRendering
    }));
    hold_host_between_frames::<H>(app);
}

/// Runs [`Main`].
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct WholeFrame;

pub fn hold_host_between_frames<H: HostConnection>(app: &mut App) {
    let mut schedule = Schedule::new(WholeFrame);
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(run_frame::<H>);
    app.add_schedule(schedule).insert_non_send(SaveOnDrop).main_mut().update_schedule = Some(WholeFrame.intern());
}

fn run_frame<H: HostConnection>(world: &mut World) {
    let held = BETWEEN_FRAMES.take().and_then(|mut held| held.host.take());
    if let Some(host) = held.and_then(|host| (host as Box<dyn Any>).downcast::<H>().ok()) {
        world.insert_non_send(*host);
    }
    let frame = catch_unwind(AssertUnwindSafe(|| world.run_schedule(Main)));
    if let Some(mut host) = world.remove_non_send::<H>() {
        // The panic may have come in the middle of a tick.
        if frame.is_err() {
            host.send(Request::Crashed);
        }
        BETWEEN_FRAMES.set(Some(HeldHost { host: Some(Box::new(host)), fatal: world.resource::<Fatal>().clone() }));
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

struct HeldHost {
    host: Option<Box<dyn Connection<Catalog = Arc<Catalog>>>>,
    fatal: Fatal,
}

impl Drop for HeldHost {
    fn drop(&mut self) {
        let Some(mut host) = self.host.take() else { return };
        let quit = || {
            host.send(Request::Leave(Destination::Quit));
            std::iter::from_fn(|| host.receive()).find_map(|message| match message {
                HostMessage::Reply(Reply::NotLeft(_, error)) => Some(error),
                _ => None,
            })
        };
        if let Some(error) = contain(quit).unwrap_or_else(|panic| Some(panic.into())) {
            // There may be no return to a caller, and no terminal either.
            _ = writeln!(std::io::stderr(), "error: {}", printable(&error.message));
            self.fatal.0.get_or_init(|| Error::new("the match was not saved"));
        }
    }
}
