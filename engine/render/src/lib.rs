//! Draws the [`MatchView`] in 3D. It knows the match only by the protocol's views, and nothing of menus or input.
//!
//! Everything is drawn with four small `materials` of our own, under one sun and one planet's atmosphere (`lighting`).
//! All qualities share them: medium adds antialiasing, and high shadow maps and bloom (`camera`). Meshes are made from
//! definitions when first seen: each `planet`, the `entities` with their `appearance`, `shields`, and the rails of a `ride`.
//! Particles and other `effects` go into one batch of billboards in each frame, in front of the `sky`.
//!
//! Each of these remembers what it was made from, and after a reload remakes only what would now come out otherwise.

mod appearance;
mod assets;
mod atlas;
mod camera;
mod color;
mod effects;
mod entities;
mod flat_mesh;
mod frame_rate;
mod lighting;
mod lod;
mod materials;
mod planet;
mod preload;
mod quality;
mod ride;
mod shields;
mod sky;
#[cfg(all(feature = "software-presenter", target_os = "linux"))]
mod software;
mod spans;
mod sprite_batch;
#[cfg(test)]
mod tests;
pub mod textures;
mod threads;
mod view;

use std::sync::Arc;

use bevy::prelude::*;
use starloom_galaxy::smoothstep;
use starloom_loader::Catalog;

pub use self::appearance::{PreviewCamera, PreviewMeshes, PreviewTriangle, corners_of};
pub use self::assets::PackAssets;
pub use self::atlas::SpriteAtlas;
pub use self::color::team_color;
use self::frame_rate::FrameRate;
pub use self::preload::MatchAssets;
pub use self::quality::{Quality, is_software};
pub use self::view::{
    CameraShake, CatalogChanged, CueMessage, Frame, MainCamera, MatchView, PendingJobs, SimulateSet, last_for_menu,
};

/// Draws the [`MatchView`] through the [`MainCamera`]. It goes after Bevy's own plugins and egui's.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        materials::plugin,
        without_renderer,
        camera::plugin,
        spans::plugin,
        threads::SingleThreadedSchedules,
    ));
}

/// Trades detail for speed on a slow machine. Without it, a picture is the same on every machine.
pub fn adaptive_plugin(app: &mut App) {
    app.add_plugins(frame_rate::plugin);
    #[cfg(all(feature = "software-presenter", target_os = "linux"))]
    app.add_plugins(software::plugin);
}

/// All that makes entities and assets, and so can be tested with no window.
fn without_renderer(app: &mut App) {
    let steps = (
        DrawStep::DetectChanges,
        DrawStep::Prepare,
        DrawStep::Meshes,
        DrawStep::Sprites,
        DrawStep::Upload,
        DrawStep::Tint,
    );
    app.init_resource::<ViewChanges>()
        .init_resource::<FrameRate>()
        .configure_sets(Update, steps.chain().in_set(Frame::Draw))
        .add_systems(Update, detect_changes.in_set(DrawStep::DetectChanges))
        .add_plugins((view::plugin, assets::plugin, preload::plugin))
        .add_plugins((lighting::plugin, atlas::plugin, shields::plugin, ride::plugin))
        .add_plugins((appearance::plugin, planet::plugin, entities::plugin, sky::plugin, effects::plugin));
}

/// The steps of drawing, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum DrawStep {
    /// Finds what has changed in the match view.
    DetectChanges,
    /// Forgets what is stale, and reads cues.
    Prepare,
    /// Places planets and entities.
    Meshes,
    /// Fills the batch of sprites.
    Sprites,
    /// Hands the frame's buffers to the renderer.
    Upload,
    /// Swaps the materials of the meshes that are tinted, new ones too.
    Tint,
}

/// What is new since the last frame.
#[derive(Resource, Default)]
struct ViewChanges {
    /// The catalog was swapped.
    catalog: bool,
    /// Another match is on show.
    match_view: bool,
}

impl ViewChanges {
    fn any(&self) -> bool {
        self.catalog || self.match_view
    }
}

fn detect_changes(
    match_view: Res<MatchView>,
    mut changes: ResMut<ViewChanges>,
    mut pending_jobs: ResMut<PendingJobs>,
    mut last: Local<(Arc<Catalog>, Option<u64>)>,
) {
    *changes = ViewChanges {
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
