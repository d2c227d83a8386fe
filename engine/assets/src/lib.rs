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
pub use format::AssetFormat;
pub use sound::{SoundReader, StereoFrame, check_sound};
