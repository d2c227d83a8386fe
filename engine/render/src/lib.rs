//! Draws the [`MatchView`](crate::view::MatchView) in 3D.
//!
//! Everything is drawn with four small materials of our own (`materials`), under one sun and one planet's air
//! (`lighting`). Both qualities share them: high adds shadow maps, bloom and smooth edges (`camera`). Solid
//! entities are faceted meshes, made from definitions when first seen: `planet`, `entities` with their `look`, and the
//! rails of a `ride`. Shields are `bubbles`. Whatever shines or fades goes into one batch of sprites each frame
//! (`glow`), before the `sky`.
//!
//! Each of these remembers what it was made from, and after a reload remakes only what would now come out otherwise.

mod assets;
mod atlas;
mod batch;
mod bubbles;
mod camera;
mod color;
mod entities;
mod facets;
mod frame_rate;
mod glow;
mod lighting;
mod look;
mod materials;
pub mod pictures;
mod planet;
mod quality;
mod ride;
mod sky;
#[cfg(all(feature = "software-presenter", target_os = "linux"))]
mod software;
#[cfg(test)]
mod tests;
mod threads;
mod view;

use std::sync::Arc;

use bevy::prelude::*;
use starloom_galaxy::smoothstep;
use starloom_loader::Catalog;

pub use self::assets::PackAssets;
pub use self::atlas::Icons;
pub use self::color::team_color;
pub use self::frame_rate::FrameRate;
pub use self::look::{Face, Faces, PreviewCamera, corners_of};
pub use self::quality::{Quality, is_software};
pub use self::view::{
    CameraShake, CatalogChanged, CueMessage, Frame, ME, MainCamera, MatchView, PendingJobs, Step as SimulateStep, last_for_menu, was_turned,
};

/// Draws the [`MatchView`] through the [`MainCamera`]. It goes after Bevy's own plugins and egui's.
pub fn plugin(app: &mut App) {
    app.add_plugins((materials::plugin, without_renderer, camera::plugin, threads::SpareThreads));
}

/// Trades detail for speed on a slow machine. Without it, a picture is the same on every machine.
pub fn adaptive_plugin(app: &mut App) {
    app.add_plugins(frame_rate::plugin);
    #[cfg(all(feature = "software-presenter", target_os = "linux"))]
    app.add_plugins(software::plugin);
}

/// All that makes entities and assets, and so can be tested with no window.
fn without_renderer(app: &mut App) {
    let steps = (Step::Notice, Step::Prepare, Step::Solids, Step::Glows, Step::Finish);
    app.init_resource::<Changes>()
        .init_resource::<FrameRate>()
        .configure_sets(Update, steps.chain().in_set(Frame::Draw))
        .add_systems(Update, notice_changes.in_set(Step::Notice))
        .add_plugins((view::plugin, assets::plugin))
        .add_plugins((lighting::plugin, atlas::plugin, bubbles::plugin, ride::plugin))
        .add_plugins((look::plugin, planet::plugin, entities::plugin, sky::plugin, glow::plugin));
}

/// The steps of drawing, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// Finds what has changed in the match view.
    Notice,
    /// Forgets what is stale, and reads cues.
    Prepare,
    /// Places planets and entities.
    Solids,
    /// Fills the batch of sprites.
    Glows,
    /// Hands the frame's buffers to the renderer.
    Finish,
}

/// What is new since the last frame.
#[derive(Resource, Default)]
struct Changes {
    /// The catalog was swapped.
    catalog: bool,
    /// Another match is on show.
    match_view: bool,
}

impl Changes {
    fn any(&self) -> bool {
        self.catalog || self.match_view
    }
}

fn notice_changes(
    match_view: Res<MatchView>,
    mut changes: ResMut<Changes>,
    mut pending_jobs: ResMut<PendingJobs>,
    mut last: Local<(Arc<Catalog>, Option<u64>)>,
) {
    *changes = Changes {
        catalog: !Arc::ptr_eq(&last.0, &match_view.catalog),
        match_view: last.1 != Some(match_view.generation),
    };
    *last = (match_view.catalog.clone(), Some(match_view.generation));
    pending_jobs.jobs = 0;
}

/// Visible along with its parent, or hidden.
fn shown_if(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}

/// A direction within `spread` degrees of `axis`, all such being equally likely.
fn random_direction(random: &mut impl rand::RngExt, axis: Vec3, spread: f32) -> Vec3 {
    let along = 1.0 - random.random::<f32>() * (1.0 - spread.to_radians().cos());
    let across = Vec2::from_angle(random.random::<f32>() * std::f32::consts::TAU) * (1.0 - along * along).sqrt();
    let (east, north) = axis.any_orthonormal_pair();
    axis * along + east * across.x + north * across.y
}
