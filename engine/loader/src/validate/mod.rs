//! Validates files by decoding them, with the libraries that the window uses, so that none can stop the game later.

use rustc_hash::FxHashMap;
use starloom_assets::model::{Link, Outline, model_outline, read_model};
use starloom_assets::{AssetError, AssetFormat, check_image, check_sound, guarded};
use starloom_content::AssetClass;
use starloom_pack::File;

/// A file that passed validation.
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

/// Tries an image, a sound, a font, or as much of a model as is in this file.
pub(crate) fn media(bytes: &[u8]) -> Result<Media, AssetError> {
    let format = AssetFormat::of(bytes);
    let mut size = None;
    let decode = || match format {
        AssetFormat::Png | AssetFormat::Jpeg | AssetFormat::WebP => {
            size = Some(check_image(bytes)?.into());
            Ok(Outline::default())
        }
        AssetFormat::Gltf | AssetFormat::Glb => model_outline(bytes),
        AssetFormat::Ogg | AssetFormat::Wav | AssetFormat::Mp3 | AssetFormat::Flac => {
            check_sound(bytes.into()).map(|()| Outline::default())
        }
        AssetFormat::Font => font(bytes).map(|()| Outline::default()),
        AssetFormat::Other => Err(AssetError::unknown_format(bytes)),
    };
    let Outline { links, clips } = guarded(decode)?;
    Ok(Media { format, links, clips, size })
}

/// Tries a model's data, given the file of each buffer among its `links`. A texture's file is tried by itself.
pub(crate) fn whole_model(file: &File, links: &[Link], buffers: &[&File]) -> Result<(), AssetError> {
    let read = |file: &File| file.bytes().map_err(|error| AssetError::damaged("model", error));
    let (mut by_file, mut by_uri) = (FxHashMap::default(), FxHashMap::default());
    for (link, buffer) in links.iter().zip(buffers) {
        // A model may name one large file many times.
        let bytes = by_file.entry(buffer.hash()).or_insert_with(|| read(buffer));
        by_uri.insert(link.uri.as_str(), bytes.clone()?);
    }
    read_model(&read(file)?, |uri| by_uri.get(uri).cloned())?.check_images()
}

fn font(bytes: &[u8]) -> Result<(), AssetError> {
    use skrifa::raw::TableProvider;
    let tables =
        skrifa::FontRef::from_index(bytes, 0).and_then(|font| font.head().and(font.hhea()).and(font.cmap()).map(drop));
    tables.map_err(|error| AssetError::damaged("font", error))
}
