//! Loads the packs behind the loading screen, and then swaps in each reload between two ticks.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::{Kind, Mode};
use starloom_loader::{Loaded, Reload, Reloader};
use starloom_pack::{Error, Profile, Profiles, Status};
use starloom_render::{CatalogChanged, MatchView, PackAssets, SimulateSet};

use crate::fatal::give_up;
use crate::launch::{Launch, Opening};
use crate::localization::Localization;
use crate::notices::{Notices, Tone};
use crate::screen::Screen;

pub fn plugin(app: &mut App) {
    let packs = Packs::start(app.world().resource::<Launch>());
    app.insert_resource(packs)
        .add_message::<CatalogChanged>()
        .add_systems(Update, (receive, try_opening).chain().in_set(SimulateSet::Reload));
}

/// Every pack that was found, and the thread that watches them.
#[derive(Resource)]
pub struct Packs {
    /// Watches the packs and loads them again.
    pub reloader: Reloader,
    /// The latest load, once there has been one.
    pub loaded: Option<Arc<Loaded>>,
    /// Every profile on disk.
    pub profiles: Profiles,
    /// The one in use.
    pub profile_name: String,
    /// That profile, as it was last read or written.
    pub profile: Profile,
    /// Why the screen is [`Screen::Failed`].
    pub obstacle: Option<Error>,
}

impl Packs {
    pub(crate) fn start(launch: &Launch) -> Self {
        let profiles = Profiles::new(&launch.folders);
        // The loader reports a damaged profile.
        let profile = profiles.load(&launch.profile).unwrap_or_default();
        let reloader = Reloader::start(launch.sources.clone(), profile.clone());
        Self { reloader, loaded: None, profiles, profile, profile_name: launch.profile.clone(), obstacle: None }
    }

    /// Changes the current profile, on disk and in the game.
    pub fn edit_profile<T>(&mut self, edit: impl FnOnce(&mut Profile) -> T) -> Result<T, Error> {
        let (result, profile) = self.profiles.update(&self.profile_name, |profile| (edit(profile), profile.clone()))?;
        self.reloader.set_profile(profile.clone());
        self.profile = profile;
        Ok(result)
    }

    /// Makes another profile the current one.
    pub fn switch_profile(&mut self, name: &str) -> Result<(), Error> {
        let profile = self.profiles.load(name)?;
        self.profiles.set_current(name)?;
        self.profile_name = name.into();
        self.reloader.switch_profile(self.profiles.path(name), profile.clone());
        self.profile = profile;
        Ok(())
    }

    /// How many packs could not be loaded.
    pub fn failures(&self) -> usize {
        self.loaded.iter().flat_map(|loaded| &loaded.packs).filter(|pack| pack.status == Status::Failed).count()
    }
}

fn receive(
    mut packs: ResMut<Packs>,
    mut match_view: ResMut<MatchView>,
    mut assets: ResMut<PackAssets>,
    mut notices: ResMut<Notices>,
    mut changed: MessageWriter<CatalogChanged>,
    locale: Res<Localization>,
) {
    let Some(reload) = packs.reloader.poll() else { return };
    let is_first = packs.loaded.is_none();
    if is_first {
        notices.terminal.loaded(&reload.loaded);
    } else {
        announce(&reload, match_view.current.tick, &locale, &mut notices);
    }
    if reload.is_new || is_first {
        match_view.catalog = reload.loaded.catalog.clone();
        assets.follow(match_view.catalog.clone());
        changed.write(CatalogChanged);
    }
    packs.loaded = Some(Arc::new(reload.loaded));
    // Another program may have changed it.
    if let Ok(profile) = packs.profiles.load(&packs.profile_name) {
        packs.profile = profile;
    }
    if is_first && packs.failures() > 0 {
        notices.post(Tone::Warning, locale.with("packs-failed", &[("count", packs.failures().into())]));
    }
}

fn announce(reload: &Reload, tick: u64, locale: &Localization, notices: &mut Notices) {
    notices.terminal.reloaded(reload, tick);
    if reload.is_new {
        let milliseconds = (reload.elapsed.as_millis() as usize).max(1);
        let values = [("packs", locale.listed(&reload.changed).into()), ("milliseconds", milliseconds.into())];
        notices.post(Tone::Good, locale.with("reloaded", &values));
    }
    notices.rejected.clone_from(&reload.rejected);
}

/// Decides whether the game can open. If not, it tries again after each reload, so an author only has to save a fix.
fn try_opening(
    mut packs: ResMut<Packs>,
    launch: Res<Launch>,
    screen: Res<State<Screen>>,
    locale: Res<Localization>,
    mut next: ResMut<NextState<Screen>>,
    mut commands: Commands,
) {
    let (Some(loaded), Screen::Loading | Screen::Failed) = (packs.loaded.clone(), **screen) else { return };
    packs.obstacle = obstacle(&loaded, &launch.opening, &locale);
    let is_mistyped = |error: &Error| matches!(launch.opening, Opening::Mode(_)) && error.diagnostics.is_empty();
    match &packs.obstacle {
        None => next.set(Screen::Title),
        Some(_) if *screen == Screen::Failed => {}
        Some(error) if launch.screenshot.is_some() || is_mistyped(error) => commands.queue(give_up(error.clone())),
        Some(_) => next.set(Screen::Failed),
    }
}

fn obstacle(loaded: &Loaded, opening: &Opening, locale: &Localization) -> Option<Error> {
    match opening {
        Opening::Mode(find) => find(loaded).err(),
        Opening::Menu if loaded.catalog.ids(Mode::NAME).next().is_none() => Some(Error::new(locale.get("no-modes"))),
        _ => None,
    }
}
