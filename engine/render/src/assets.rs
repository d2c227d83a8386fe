//! Decodes packs' images and models in the background, each when it is first asked for.
//!
//! An edited file gets a new handle, so Bevy never reloads anything itself and a reload is seen whole. An unchanged
//! file keeps its handle.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_assets::{Alpha, AssetError, fit, read_image};
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_pack::{File, Hash};

const THUMBNAIL_SIDE: u32 = 96;

pub fn plugin(app: &mut App) {
    app.init_resource::<PackAssets>().add_systems(Last, forget_unused_maps);
}

/// What is made of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// An image for egui, at most so many pixels a side.
    Picture(u32),
    /// These are large, so one is kept only while it is asked for in every frame.
    PlanetMap,
    Model,
    /// A model's triangles, for the HUD.
    Preview,
}

/// Turns a whole file reference, such as `pack:assets/ship.glb`, into a handle. `[replace]` is followed.
///
/// Asking again is cheap. After a reload the answer is another handle exactly if the file, or a file that it refers
/// to, has changed.
#[derive(Resource)]
pub struct PackAssets {
    server: AssetServer,
    catalog: Arc<Catalog>,
    entries: Mutex<FxHashMap<(Id, Usage), Entry>>,
    thumbnails: Mutex<FxHashMap<Hash, Handle<Image>>>,
}

struct Entry {
    content: Hash,
    handle: UntypedHandle,
    /// Whether it was asked for in this frame.
    is_wanted: bool,
}

impl FromWorld for PackAssets {
    fn from_world(world: &mut World) -> Self {
        let server = world.resource::<AssetServer>().clone();
        Self { server, catalog: default(), entries: default(), thumbnails: default() }
    }
}

impl PackAssets {
    /// What `make` makes of a file, on another thread. The handle is given at once.
    pub(crate) fn load<A: Asset>(
        &self,
        file: Id,
        usage: Usage,
        make: impl FnOnce(&Catalog, &AssetServer) -> Result<A, AssetError> + Send + 'static,
    ) -> Option<Handle<A>> {
        let mut entries = lock(&self.entries);
        if let Some(entry) = entries.get_mut(&(file, usage)) {
            entry.is_wanted = true;
            return entry.handle.clone().try_typed().ok();
        }
        let (content, catalog, server) = (self.catalog.asset_hash(&file)?, self.catalog.clone(), self.server.clone());
        let handle =
            self.server.add_async(async move { info_span!("load_asset", %file).in_scope(|| make(&catalog, &server)) });
        entries.insert((file, usage), Entry { content, handle: handle.clone().untyped(), is_wanted: true });
        Some(handle)
    }

    /// What `make` makes of an image file's bytes, once that has arrived.
    pub(crate) fn image(
        &self,
        file: Id,
        usage: Usage,
        make: impl FnOnce(&[u8]) -> Result<Image, AssetError> + Send + 'static,
    ) -> Option<Handle<Image>> {
        let unreadable = move || AssetError::damaged("image", format!("`{file}` cannot be read"));
        let handle =
            self.load(file, usage, move |catalog, _| make(&catalog.asset(&file).ok_or_else(unreadable)?.bytes));
        handle.filter(|handle| self.server.is_loaded(handle))
    }

    /// An image for egui, of a size that is good for drawing it `side` pixels along its longer side. Until that has
    /// arrived, any other size of it stands in.
    pub fn picture(&self, file: Id, side: u32) -> Option<Handle<Image>> {
        let side = side.min(UVec2::from(self.image_size(file)?).max_element()).next_power_of_two();
        self.image(file, Usage::Picture(side), move |bytes| for_egui(bytes, side)).or_else(|| {
            let entries = lock(&self.entries);
            let sizes = (0..u32::BITS).rev().filter_map(|power| entries.get(&(file, Usage::Picture(1 << power))));
            sizes.map(|entry| &entry.handle).find(|handle| self.server.is_loaded(*handle))?.clone().try_typed().ok()
        })
    }

    /// The width and height of an image file.
    pub fn image_size(&self, file: Id) -> Option<[u32; 2]> {
        self.catalog.image_size(&file)
    }

    /// A small copy of an image in a pack that need not be loaded, and whose files have then not been checked.
    pub fn thumbnail(&self, file: &Arc<File>) -> Handle<Image> {
        let (hash, file) = (file.hash(), file.clone());
        let make = async move {
            for_egui(&file.bytes().map_err(|error| AssetError::damaged("image", error))?, THUMBNAIL_SIDE)
        };
        lock(&self.thumbnails).entry(hash).or_insert_with(|| self.server.add_async(make)).clone()
    }

    /// Whether something that was asked for has yet to arrive.
    pub fn is_loading(&self) -> bool {
        !self.pending().is_empty()
    }

    pub(crate) fn pending(&self) -> Vec<UntypedHandle> {
        let entries = lock(&self.entries);
        let handles = entries.values().map(|entry| &entry.handle);
        handles.filter(|handle| self.server.load_state(*handle).is_loading()).cloned().collect()
    }

    /// Answers from `catalog` from now on.
    pub fn follow(&mut self, catalog: Arc<Catalog>) {
        lock(&self.entries).retain(|(file, _), entry| catalog.asset_hash(file) == Some(entry.content));
        self.catalog = catalog;
    }
}

fn for_egui(bytes: &[u8], side: u32) -> Result<Image, AssetError> {
    Ok(Image::from_dynamic(read_image(bytes, Alpha::Premultiplied, |size| fit(size, side))?.into(), true, default()))
}

fn forget_unused_maps(assets: Res<PackAssets>) {
    lock(&assets.entries)
        .retain(|(_, usage), entry| std::mem::take(&mut entry.is_wanted) || *usage != Usage::PlanetMap);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
