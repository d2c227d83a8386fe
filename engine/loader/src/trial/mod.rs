//! Decodes files on trial, with the libraries that the window uses, so that none can stop the game later.

mod accessors;
mod image;
mod model;
mod sound;
mod translation;

use starloom_content::AssetClass;
use starloom_pack::{Diagnostic, File, contain};

pub(crate) use translation::translation;

/// What a file holds, told by its bytes and not its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetFormat {
    /// A PNG image, of any depth and colour type.
    Png,
    /// A JPEG image.
    Jpeg,
    /// A glTF model in JSON.
    Gltf,
    /// A glTF model in one binary file.
    Glb,
    /// An Ogg Vorbis sound.
    Ogg,
    /// A WAV sound.
    Wav,
    /// A TrueType or OpenType font.
    Font,
    /// Anything else, or a file that has not been tried. It must not be decoded.
    Other,
}

impl AssetFormat {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'g', b'l', b'T', b'F', ..] => Self::Glb,
            [b'O', b'g', b'g', b'S', ..] => Self::Ogg,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Self::Wav,
            [0, 1, 0, 0, ..]
            | [b'O', b'T', b'T', b'O', ..]
            | [b't', b'r', b'u', b'e', 0, ..]
            | [b't', b't', b'c', b'f', ..] => Self::Font,
            _ if bytes.trim_ascii_start().starts_with(b"{") => Self::Gltf,
            _ => Self::Other,
        }
    }

    pub(crate) fn class(self) -> AssetClass {
        match self {
            Self::Png | Self::Jpeg => AssetClass::Image,
            Self::Gltf | Self::Glb => AssetClass::Model,
            Self::Ogg | Self::Wav => AssetClass::Sound,
            Self::Font | Self::Other => AssetClass::Any,
        }
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Png => "a PNG image",
            Self::Jpeg => "a JPEG image",
            Self::Gltf | Self::Glb => "a glTF model",
            Self::Ogg => "an Ogg sound",
            Self::Wav => "a WAV sound",
            Self::Font => "a font",
            Self::Other => "something else",
        }
    }
}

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

/// Why a file cannot be used.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    code: &'static str,
    message: String,
    help: &'static str,
}

impl Refusal {
    fn damaged(what: &str, why: impl std::fmt::Display) -> Self {
        Self { code: "bad-asset", message: format!("this {what} cannot be used: {why}"), help: "export it again" }
    }
}

impl From<Refusal> for Diagnostic {
    fn from(refusal: Refusal) -> Self {
        Self::error(refusal.code, refusal.message).with_help(refusal.help)
    }
}

/// Tries an image, a sound, a font, or as much of a model as is in this file.
pub(crate) fn media(bytes: &[u8]) -> Result<Media, Refusal> {
    let format = AssetFormat::of(bytes);
    let decode = || match format {
        AssetFormat::Png | AssetFormat::Jpeg => image::decode(bytes, format).map(|()| Vec::new()),
        AssetFormat::Gltf | AssetFormat::Glb => model::links(bytes),
        AssetFormat::Ogg => sound::decode_ogg(bytes).map(|()| Vec::new()),
        AssetFormat::Wav => sound::decode_wav(bytes).map(|()| Vec::new()),
        AssetFormat::Font => font(bytes).map(|()| Vec::new()),
        AssetFormat::Other => Err(unknown(bytes)),
    };
    guarded(decode).map(|links| Media { format, links })
}

/// Tries a model's data, given the files that hold its buffers.
pub(crate) fn whole_model(file: &File, buffers: &[&File]) -> Result<(), Refusal> {
    let read = |file: &File| file.bytes().map_err(|error| Refusal::damaged("model", error));
    let buffers = buffers.iter().map(|file| read(file)).collect::<Result<Vec<_>, _>>()?;
    guarded(|| model::check(&read(file)?, &buffers))
}

/// A decoder that panics here would have panicked in the game.
fn guarded<T>(decode: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    contain(decode).unwrap_or_else(|_| Err(Refusal::damaged("file", "its decoder gave up on it")))
}

fn font(bytes: &[u8]) -> Result<(), Refusal> {
    use skrifa::raw::TableProvider;
    let tables =
        skrifa::FontRef::from_index(bytes, 0).and_then(|font| font.head().and(font.hhea()).and(font.cmap()).map(drop));
    tables.map_err(|error| Refusal::damaged("font", error))
}

fn unknown(bytes: &[u8]) -> Refusal {
    const IMAGE: &str = "save it as PNG or JPEG; changing its name is not enough";
    const SOUND: &str = "save it as Ogg Vorbis or WAV; changing its name is not enough";
    const MODEL: &str = "export it as glTF 2.0; changing its name is not enough";
    let signatures: [(usize, &[u8], &str, &str); 14] = [
        (8, b"WEBP", "a WebP image", IMAGE),
        (0, b"GIF8", "a GIF image", IMAGE),
        (0, b"BM", "a BMP image", IMAGE),
        (0, b"8BPS", "a Photoshop document", IMAGE),
        (0, b"DDS ", "a DDS texture", IMAGE),
        (4, b"ftypavif", "an AVIF image", IMAGE),
        (0, b"ID3", "an MP3 sound", SOUND),
        (0, b"\xff\xfb", "an MP3 sound", SOUND),
        (0, b"fLaC", "a FLAC sound", SOUND),
        (4, b"ftypM4A", "an AAC sound", SOUND),
        (0, b"BLENDER", "a Blender project", MODEL),
        (0, b"Kaydara FBX", "an FBX model", MODEL),
        (0, b"wOF", "a web font", "use the .ttf or .otf form of it"),
        (0, b"<", "a web page or an SVG drawing", "download the file itself, or export it again"),
    ];
    let known =
        signatures.iter().find(|(at, signature, ..)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(signature)));
    let (what, help) = match known {
        Some((_, _, what, help)) => (*what, *help),
        None if bytes.is_empty() => ("empty", "copy it into the pack again"),
        None => {
            ("in no format that a pack can use", "images are PNG or JPEG, sounds Ogg Vorbis or WAV, and models glTF")
        }
    };
    Refusal { code: "bad-asset", message: format!("this file is {what}"), help }
}
