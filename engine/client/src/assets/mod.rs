//! Hands packs' images and models to Bevy, through one asset source in which a file is named by its content.
//!
//! An edited file therefore has a new name and a new handle, so Bevy never reloads anything itself and a reload is
//! seen whole. An unchanged file keeps its handle, whichever pack it is in.

mod deep_color;
mod model;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::io::{AssetReader, AssetReaderError, AssetSourceBuilder, PathStream, Reader, VecReader};
use bevy::asset::{AssetPath, AssetTrackingSystems};
use bevy::gltf::Gltf;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_loader::{Asset as PackFile, AssetFormat, Catalog};
use starloom_pack::{File, Hash};

const SOURCE: &str = "packs";
/// Ends the name of a PNG that egui shows, which keeps it apart from the same file in a model.
const FOR_INTERFACE: &str = "interface.png";
const THUMBNAIL_SIDE: u32 = 96;

/// Registers the asset source, which Bevy demands before its own plugins are added.
pub fn source_plugin(app: &mut App) {
    let shelf = Shelf::default();
    app.insert_resource(shelf.clone());
    app.register_asset_source(SOURCE, AssetSourceBuilder::new(move || Box::new(shelf.clone())));
}

pub fn plugin(app: &mut App) {
    let convert = (deep_color::flatten, premultiply_loaded).chain().after(AssetTrackingSystems);
    app.init_resource::<PackAssets>().add_systems(PreUpdate, convert);
}

fn premultiply_loaded(
    mut events: MessageReader<AssetEvent<Image>>,
    mut images: ResMut<Assets<Image>>,
    server: Res<AssetServer>,
) {
    for event in events.read() {
        if let AssetEvent::LoadedWithDependencies { id } = *event
            && server.get_path(id).is_some_and(|path| path.to_string().ends_with(FOR_INTERFACE))
            && let Some(mut image) = images.get_mut(id)
        {
            image.data.iter_mut().for_each(|pixels| premultiply(pixels));
        }
    }
}

/// Both egui and our sprites take a colour that has been multiplied by its opacity. A PNG's has not.
pub fn premultiply(rgba: &mut [u8]) {
    for pixel in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        let color = LinearRgba::from(Srgba::from_u8_array(*pixel));
        *pixel = Srgba::from((color * color.alpha).with_alpha(color.alpha)).to_u8_array();
    }
}

/// Turns a whole file reference, such as `pack:assets/ship.glb`, into a handle. `[replace]` is followed.
///
/// Asking again is cheap. After a reload the answer is another handle exactly if the file, or a file that it refers
/// to, has changed.
#[derive(Resource)]
pub struct PackAssets {
    server: AssetServer,
    shelf: Shelf,
    catalog: Arc<Catalog>,
    handles: Mutex<FxHashMap<Id, Option<UntypedHandle>>>,
    /// The last catalog's handles, held so that unchanged files are not decoded again.
    retired: Vec<UntypedHandle>,
    thumbnails: Mutex<FxHashMap<Hash, Handle<Image>>>,
}

impl FromWorld for PackAssets {
    fn from_world(world: &mut World) -> Self {
        let (server, shelf) = (world.resource::<AssetServer>().clone(), world.resource::<Shelf>().clone());
        Self { server, shelf, catalog: default(), handles: default(), retired: default(), thumbnails: default() }
    }
}

impl PackAssets {
    /// A PNG or JPEG for egui. It arrives with 8 bits a channel whatever the file has, multiplied by its opacity.
    pub fn image(&self, reference: Id) -> Option<Handle<Image>> {
        self.load(reference, |file| match file.format {
            AssetFormat::Png => Some(self.shelf.put(file.hash, FOR_INTERFACE, file.bytes)),
            AssetFormat::Jpeg => Some(self.shelf.put_file(&file)),
            _ => None,
        })
    }

    /// A glTF model, with the buffers and textures that it refers to.
    pub fn model(&self, reference: Id) -> Option<Handle<Gltf>> {
        self.load(reference, |file| {
            let rename = |uri: &str| Some(self.shelf.put_file(&self.catalog.asset_beside(&file, uri)?));
            let bytes = model::with_uris(&file.bytes, rename)?;
            Some(self.shelf.put(Hash::of(&bytes), extension(&file), bytes.into()))
        })
    }

    /// A small copy of an image in a pack that need not be loaded, and whose files have then not been tried.
    pub fn thumbnail(&self, file: &Arc<File>) -> Handle<Image> {
        let file = file.clone();
        let mut thumbnails = lock(&self.thumbnails);
        let handle =
            thumbnails.entry(file.hash()).or_insert_with(|| self.server.add_async(async move { thumbnail(&file) }));
        handle.clone()
    }

    /// Whether something that was asked for has yet to arrive.
    pub fn is_loading(&self) -> bool {
        let is_loading = |handle: &UntypedHandle| self.server.recursive_dependency_load_state(handle).is_loading();
        lock(&self.handles).values().flatten().any(is_loading)
    }

    /// Answers from `catalog` from now on.
    pub fn follow(&mut self, catalog: Arc<Catalog>) {
        if !self.is_loading() {
            lock(&self.shelf.0).clear();
        }
        self.catalog = catalog;
        self.retired = lock(&self.handles).drain().filter_map(|(_, handle)| handle).collect();
    }

    fn load<A: Asset>(&self, reference: Id, shelve: impl FnOnce(PackFile) -> Option<String>) -> Option<Handle<A>> {
        let mut handles = lock(&self.handles);
        let handle = handles.entry(reference).or_insert_with(|| {
            let name = shelve(self.catalog.asset(&reference)?)?;
            Some(self.server.load::<A>(AssetPath::from_path_buf(name.into()).with_source(SOURCE)).untyped())
        });
        handle.clone()?.try_typed().ok()
    }
}

/// The decoder's own limits refuse an image that would take too much memory.
fn thumbnail(file: &File) -> image::ImageResult<Image> {
    let mut small = image::load_from_memory(&file.bytes()?)?.thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE).into_rgba8();
    premultiply(&mut small);
    Ok(Image::from_dynamic(small.into(), true, default()))
}

/// The files that Bevy may ask for, by name.
#[derive(Resource, Clone, Default)]
struct Shelf(Arc<Mutex<FxHashMap<String, Arc<[u8]>>>>);

impl Shelf {
    fn put(&self, hash: Hash, extension: &str, bytes: Arc<[u8]>) -> String {
        let name = format!("{hash}.{extension}");
        lock(&self.0).insert(name.clone(), bytes);
        name
    }

    fn put_file(&self, file: &PackFile) -> String {
        self.put(file.hash, extension(file), file.bytes.clone())
    }
}

/// Bevy picks a decoder by extension, while the loader goes by a file's bytes.
fn extension(file: &PackFile) -> &'static str {
    match file.format {
        AssetFormat::Png => "png",
        AssetFormat::Jpeg => "jpg",
        AssetFormat::Gltf => "gltf",
        AssetFormat::Glb => "glb",
        _ => "bin",
    }
}

impl AssetReader for Shelf {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let bytes = path.to_str().and_then(|name| lock(&self.0).get(name).cloned());
        bytes.map(|bytes| VecReader::new(bytes.to_vec())).ok_or_else(|| AssetReaderError::NotFound(path.into()))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Err::<VecReader, _>(AssetReaderError::NotFound(path.into()))
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        Err(AssetReaderError::NotFound(path.into()))
    }

    async fn is_directory<'a>(&'a self, _: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(false)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clear_pixel_loses_its_colour_and_a_solid_one_keeps_it() {
        let mut pixels = [[255, 255, 255, 0], [255, 0, 255, 128], [9, 99, 199, 255]].concat();
        premultiply(&mut pixels);
        assert_eq!(pixels, [[0, 0, 0, 0], [188, 0, 188, 128], [9, 99, 199, 255]].concat());
    }
}
