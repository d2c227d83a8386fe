//! The thread that puts a frame together and shows it, while the renderer starts on the next.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::RawHandleWrapper;
use softbuffer::{Context, Surface};
use starloom_raster::Canvas;

use super::interface::Layers;
use super::readback::Scene;

/// Nothing here waits for the screen, so a menu would otherwise be drawn as often as the CPU allows.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 60);
const MAX_PAINTERS: usize = 4;

type Job = (Scene, Layers, UVec2);

#[derive(Clone)]
pub struct Presenter {
    /// Dropped first, which ends the thread.
    jobs: SyncSender<Job>,
    thread: Arc<Joined>,
}

/// The thread must be out of the graphics driver before the program ends.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

impl Presenter {
    pub fn start(window: RawHandleWrapper) -> Self {
        let (jobs, taken) = sync_channel(0);
        let work = move || {
            if let Err(error) = present(&window, &taken) {
                error!("frames go through the graphics driver from now on: {error}");
            }
        };
        let thread = std::thread::Builder::new().name("presenter".into()).spawn(work);
        Self { jobs, thread: Arc::new(Joined(thread.ok())) }
    }

    /// False once the window has refused its pixels.
    pub fn is_working(&self) -> bool {
        self.thread.0.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Returns when the frame before this one has been shown.
    pub fn show(&self, scene: Scene, interface: Layers, window: UVec2) {
        _ = self.jobs.send((scene, interface, window));
    }
}

fn present(window: &RawHandleWrapper, jobs: &Receiver<Job>) -> Result {
    #[expect(unsafe_code, reason = "Bevy has no safe way to share its window")]
    // SAFETY: some platforms tie a window to the main thread, but X11 and Wayland do not, and this is only for Linux.
    let [display, window] = unsafe { [window.get_handle(), window.get_handle()] };
    let refused = |error: softbuffer::SoftBufferError| error.to_string();
    let mut surface = Surface::new(&Context::new(display).map_err(refused)?, window).map_err(refused)?;
    let (painters, mut due) = (bevy::tasks::available_parallelism().min(MAX_PAINTERS), Instant::now());
    for (scene, interface, size) in jobs {
        let span = info_span!("present").entered();
        surface.resize(size.x.try_into()?, size.y.try_into()?).map_err(refused)?;
        let mut pixels = surface.buffer_mut().map_err(refused)?;
        let mut canvas = Canvas::new(&mut pixels, size.x as usize).ok_or("the window has no pixels")?;
        scene.cover(&mut canvas)?;
        interface.paint(&mut canvas, painters);
        pixels.present().map_err(refused)?;
        span.exit();
        due = (due + SHORTEST_FRAME).max(Instant::now());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}
