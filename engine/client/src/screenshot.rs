//! `--screenshot`: waits for its tick and for the whole picture, saves it, and exits.

use std::io::Cursor;
use std::path::Path;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use starloom_pack::{Error, write_atomically};
use starloom_render::{MatchView, PackAssets, PendingJobs};

use crate::fatal::give_up;
use crate::launch::Launch;
use crate::screen::Screen;
use crate::session::LocalPlayerView;

/// What has just been loaded takes a few frames to be spawned, sent to the graphics card and laid out.
const QUIET_FRAMES: u32 = 8;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, take_when_ready.run_if(in_state(Screen::Title).or_else(in_state(Screen::Match))));
}

fn take_when_ready(
    launch: Res<Launch>,
    (match_view, player_view): (Res<MatchView>, Res<LocalPlayerView>),
    (pending_jobs, assets): (Res<PendingJobs>, Res<PackAssets>),
    mut commands: Commands,
    mut quiet: Local<u32>,
) {
    let (Some(wanted), true) = (launch.screenshot.clone(), *quiet < QUIET_FRAMES) else { return };
    let is_due = match_view.mode.is_none() || match_view.current.tick >= wanted.ticks || player_view.is_over();
    *quiet =
        if is_due && pending_jobs.jobs == 0 && !assets.is_loading() && !match_view.is_loading { *quiet + 1 } else { 0 };
    if *quiet == QUIET_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(
            move |taken: On<ScreenshotCaptured>, mut commands: Commands| match write(&taken.image, &wanted.path) {
                Ok(()) => _ = commands.write_message(AppExit::Success),
                Err(error) => {
                    commands.queue(give_up(Error::new(format!("cannot write {}: {error}", wanted.path.display()))))
                }
            },
        );
    }
}

/// Bevy's own `save_to_disk` only logs a failure.
fn write(picture: &Image, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let mut file = Cursor::new(Vec::new());
    picture.clone().try_into_dynamic()?.into_rgb8().write_to(&mut file, image::ImageFormat::from_path(path)?)?;
    Ok(write_atomically(path, file.get_ref())?)
}
