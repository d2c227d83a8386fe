//! Decodes files on trial, with the libraries that the window uses, so that none can stop the game later.

mod accessors;
mod image;
mod model;
mod sound;
mod translation;

use starloom_assets::{AssetError, AssetFormat, guarded};
use starloom_content::AssetClass;
use starloom_pack::File;

pub(crate) use translation::translation;

/// A file that passed its trial.
pub(crate) struct Media {
    pub format: AssetFormat,
    /// The other files that a model needs: its buffers in order, and then its textures.
    pub links: Vec<Link>,
}

impl Media {
    pub fn is_model(&self) -> bool {
        self.format.class() == AssetClass::Model
    }
}

pub(crate) struct Link {
    pub uri: String,
    pub is_texture: bool,
}

/// Tries an image, a sound, a font, or as much of a model as is in this file.
pub(crate) fn media(bytes: &[u8]) -> Result<Media, AssetError> {
    let format = AssetFormat::of(bytes);
    let decode = || match format {
        AssetFormat::Png | AssetFormat::Jpeg => image::decode(bytes, format).map(|()| Vec::new()),
        AssetFormat::Gltf | AssetFormat::Glb => model::links(bytes),
        AssetFormat::Ogg => sound::decode_ogg(bytes).map(|()| Vec::new()),
        AssetFormat::Wav => sound::decode_wav(bytes).map(|()| Vec::new()),
        AssetFormat::Font => font(bytes).map(|()| Vec::new()),
        AssetFormat::WebP | AssetFormat::Mp3 | AssetFormat::Flac | AssetFormat::Other => {
            Err(AssetError::unknown_format(bytes))
        }
    };
    guarded(decode).map(|links| Media { format, links })
}

/// Tries a model's data, given the files that hold its buffers.
pub(crate) fn whole_model(file: &File, buffers: &[&File]) -> Result<(), AssetError> {
    let read = |file: &File| file.bytes().map_err(|error| AssetError::damaged("model", error));
    let buffers = buffers.iter().map(|file| read(file)).collect::<Result<Vec<_>, _>>()?;
    guarded(|| model::check(&read(file)?, &buffers))
}

fn font(bytes: &[u8]) -> Result<(), AssetError> {
    use skrifa::raw::TableProvider;
    let tables =
        skrifa::FontRef::from_index(bytes, 0).and_then(|font| font.head().and(font.hhea()).and(font.cmap()).map(drop));
    tables.map_err(|error| AssetError::damaged("font", error))
}
