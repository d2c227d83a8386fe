//! Validates files by decoding them, with the libraries that the window uses, so that none can stop the game later.

mod cache;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use starloom_assets::model::{Link, Outline, model_outline, read_model};
use starloom_assets::{AssetError, AssetFormat, check_image, check_sound, guarded};
use starloom_pack::{AssetClass, Code, Diagnostic, File, FileStore, Hash};
use starloom_script::Script;

use cache::cached;

/// A problem has no pack or file yet.
type Validated<T> = Result<T, Box<Diagnostic>>;

/// A file that passed validation.
#[derive(Serialize, Deserialize)]
pub(crate) struct Media {
    pub format: AssetFormat,
    /// The other files that a model needs: its buffers in order, and then its textures.
    pub links: Vec<Link>,
    /// The names of a model's clips.
    pub clips: Vec<String>,
    /// The width and height of an image.
    pub size: Option<[u32; 2]>,
}

impl Media {
    pub fn is_model(&self) -> bool {
        self.format.class() == AssetClass::Model
    }
}

pub(crate) fn script(file: &File) -> Validated<Script> {
    Ok(starloom_script::compile(&file.text().map_err(unreadable)?)?)
}

/// Decodes an image, a sound, a font, or as much of a model as is in this file.
pub(crate) fn media(file: &File, store: Option<&FileStore>) -> Validated<Media> {
    cached(store, "media", file.hash(), || {
        let bytes = file.bytes().map_err(unreadable)?;
        let mut media = Media { format: AssetFormat::of(&bytes), links: Vec::new(), clips: Vec::new(), size: None };
        let decode = || {
            match media.format.class() {
                AssetClass::Image => media.size = Some(check_image(&bytes)?.into()),
                AssetClass::Model => Outline { links: media.links, clips: media.clips } = model_outline(&bytes)?,
                AssetClass::Sound => check_sound(bytes.clone())?,
                _ if media.format == AssetFormat::Font => font(&bytes)?,
                _ => return Err(AssetError::unknown_format(&bytes)),
            }
            Ok(())
        };
        guarded(decode).map_err(Diagnostic::from)?;
        Ok(media)
    })
}

/// Decodes a model's data, given the file of each buffer among its `links`, and a `hash` of them all. A texture's file is
/// validated by itself.
pub(crate) fn whole_model(
    file: &File,
    links: &[Link],
    buffers: &[&File],
    hash: Hash,
    store: Option<&FileStore>,
) -> Validated<()> {
    cached(store, "model", hash, || {
        let (mut by_file, mut by_uri) = (FxHashMap::default(), FxHashMap::default());
        for (link, buffer) in links.iter().zip(buffers) {
            // A model may name one large file many times.
            let bytes = by_file.entry(buffer.hash()).or_insert_with(|| buffer.bytes().map_err(unreadable));
            by_uri.insert(link.uri.as_str(), bytes.clone()?);
        }
        let model = read_model(&file.bytes().map_err(unreadable)?, |uri| by_uri.get(uri).cloned());
        Ok(model.and_then(|model| model.check_images()).map_err(Diagnostic::from)?)
    })
}

fn unreadable(error: std::io::Error) -> Box<Diagnostic> {
    Diagnostic::error(Code::Unreadable, format!("cannot read this file: {error}")).into()
}

fn font(bytes: &[u8]) -> Result<(), AssetError> {
    use skrifa::raw::TableProvider;
    let tables =
        skrifa::FontRef::from_index(bytes, 0).and_then(|font| font.head().and(font.hhea()).and(font.cmap()).map(drop));
    tables.map_err(|error| AssetError::damaged("font", error))
}
