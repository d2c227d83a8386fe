//! Holds a new match behind the loading screen until the models and images that it opens with have been decoded.
//!
//! Drawing its first frame asks for each of them, so there is no list to keep in step. What comes later is loaded as it
//! is first seen.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_asset_loader::prelude::*;

use crate::assets::PackAssets;
use crate::view::MatchView;
use crate::{DrawStep, ViewChanges};

pub fn plugin(app: &mut App) {
    // What fails to load is left out of the picture, as it would be later in the match.
    let loading = LoadingState::new(Preload::Loading)
        .continue_to_state(Preload::Done)
        .on_failure_continue_to_state(Preload::Done)
        .load_collection::<OpeningAssets>();
    app.init_state::<Preload>()
        .init_resource::<OpeningAssets>()
        .add_loading_state(loading)
        .add_systems(Update, begin.run_if(|changes: Res<ViewChanges>| changes.match_view).in_set(DrawStep::Upload))
        .add_systems(OnEnter(Preload::Done), end);
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Preload {
    #[default]
    Done,
    Loading,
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

fn begin(assets: Res<PackAssets>, mut match_view: ResMut<MatchView>, mut next: ResMut<NextState<Preload>>) {
    if assets.is_loading() {
        match_view.is_loading = true;
        next.set(Preload::Loading);
    }
}

/// [`PackAssets`] keeps the handles from here on, until an edit.
fn end(mut opening: ResMut<OpeningAssets>, mut match_view: ResMut<MatchView>) {
    opening.0.clear();
    match_view.is_loading = false;
}

/// The models and images that a match is waiting for, while [`MatchView::is_loading`].
#[derive(SystemParam)]
pub struct MatchAssets<'w> {
    opening: Res<'w, OpeningAssets>,
    server: Res<'w, AssetServer>,
}

impl MatchAssets<'_> {
    /// The share of them that has arrived, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let handles = &self.opening.0;
        let arrived = handles.iter().filter(|handle| self.server.is_loaded(*handle)).count();
        arrived as f32 / handles.len().max(1) as f32
    }
}
