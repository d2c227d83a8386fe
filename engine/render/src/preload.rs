//! Holds a new match still until it is on the screen: its models and images decoded, and their shaders compiled.
//!
//! Drawing its first frames asks for each of them, so there is no list to keep in step. What comes later is loaded as it
//! is first seen.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_asset_loader::prelude::*;

use crate::assets::PackAssets;
use crate::view::MatchView;
use crate::{DrawStep, ViewChanges};

/// What has arrived takes this many frames to be spawned, and to ask for its shaders.
const QUIET_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    // What fails to load is left out of the picture, as it would be later in the match.
    let loading = LoadingState::new(Preload::Loading)
        .continue_to_state(Preload::Drawing)
        .on_failure_continue_to_state(Preload::Drawing)
        .load_collection::<OpeningAssets>();
    let is_compiling = Arc::new(AtomicBool::new(false));
    let steps =
        (begin.run_if(|changes: Res<ViewChanges>| changes.match_view), settle.run_if(in_state(Preload::Drawing)));
    app.init_state::<Preload>()
        .init_resource::<OpeningAssets>()
        .insert_resource(Wait { is_compiling: is_compiling.clone(), ..default() })
        .add_loading_state(loading)
        .add_systems(Update, steps.chain().in_set(DrawStep::Tint));
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        let report = move |pipelines: Res<PipelineCache>| {
            is_compiling.store(pipelines.waiting_pipelines().next().is_some(), Ordering::Relaxed);
        };
        renderer.add_systems(Render, report.in_set(RenderSystems::Cleanup));
    }
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Preload {
    #[default]
    Done,
    Loading,
    Drawing,
}

#[derive(Resource, Default)]
struct Wait {
    /// Set by the renderer, which leaves out whatever has no shader yet.
    is_compiling: Arc<AtomicBool>,
    quiet_frames: u32,
    has_lacked_something: bool,
}

/// What is being waited for.
#[derive(Resource, Default)]
struct OpeningAssets(Vec<UntypedHandle>);

impl AssetCollection for OpeningAssets {
    fn load(world: &mut World) -> Vec<UntypedHandle> {
        let handles = world.resource::<PackAssets>().pending();
        world.insert_resource(Self(handles.clone()));
        handles
    }

    fn create(world: &mut World) -> Self {
        std::mem::take(&mut *world.resource_mut::<Self>())
    }
}

fn begin(mut wait: ResMut<Wait>, mut match_view: ResMut<MatchView>, mut next: ResMut<NextState<Preload>>) {
    (match_view.is_loading, wait.quiet_frames, wait.has_lacked_something) = (true, 0, false);
    next.set(Preload::Drawing);
}

fn settle(
    assets: Res<PackAssets>,
    (mut wait, mut opening): (ResMut<Wait>, ResMut<OpeningAssets>),
    (mut match_view, mut next): (ResMut<MatchView>, ResMut<NextState<Preload>>),
) {
    // `PackAssets` keeps the handles from here on, until an edit.
    opening.0.clear();
    let lacks_something = assets.is_loading() || wait.is_compiling.load(Ordering::Relaxed);
    wait.has_lacked_something |= lacks_something;
    wait.quiet_frames = if lacks_something { 0 } else { wait.quiet_frames + 1 };
    if assets.is_loading() {
        next.set(Preload::Loading);
    } else if wait.quiet_frames == QUIET_FRAMES {
        match_view.is_loading = false;
        next.set(Preload::Done);
    }
}

/// The models and images that a match is waiting for, while [`MatchView::is_loading`].
#[derive(SystemParam)]
pub struct MatchAssets<'w> {
    opening: Res<'w, OpeningAssets>,
    wait: Res<'w, Wait>,
    server: Res<'w, AssetServer>,
}

impl MatchAssets<'_> {
    /// Whether the picture is unfinished, and should be covered. A match that has all it needs only pauses for a blink.
    pub fn are_awaited(&self) -> bool {
        self.wait.has_lacked_something
    }

    /// The share of them that has arrived, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let handles = &self.opening.0;
        let arrived = handles.iter().filter(|handle| self.server.is_loaded(*handle)).count();
        if handles.is_empty() { 1.0 } else { arrived as f32 / handles.len() as f32 }
    }
}
