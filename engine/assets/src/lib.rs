//! Decodes models, images and sounds into plain data.
//!
//! The loader accepts a file when its decoder here succeeds, and the window draws or plays what the same decoder gives,
//! so the two cannot disagree. A file is known by its bytes ([`AssetFormat::of`]), and never by its name.

mod error;
mod format;
mod image;
pub mod model;
mod sound;

pub use self::image::{Alpha, check_image, fit, image_size, mipmaps, read_image};
pub use error::{AssetError, guarded};
pub use sound::{SoundReader, StereoFrame, check_sound};
pub use starloom_pack::AssetFormat;

/// Changes with the decoders, so that what an older one said of a file is not taken for this one's.
pub const DECODER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCES_HASH"));
