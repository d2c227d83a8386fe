//! Tells a file's format by its first bytes.

use starloom_content::AssetClass;
use starloom_pack::Code;

use crate::AssetError;

/// What a file holds, told by its bytes and not its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetFormat {
    /// A PNG image, of any depth and color type.
    Png,
    /// A JPEG image.
    Jpeg,
    /// A WebP image, lossy or lossless.
    WebP,
    /// A glTF model in JSON.
    Gltf,
    /// A glTF model in one binary file.
    Glb,
    /// An Ogg sound.
    Ogg,
    /// A WAV sound.
    Wav,
    /// An MP3 sound.
    Mp3,
    /// A FLAC sound.
    Flac,
    /// A TrueType or OpenType font.
    Font,
    /// Anything else, or a file that has not been checked. It must not be decoded.
    Other,
}

impl AssetFormat {
    /// The format that `bytes` begin as.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            [b'g', b'l', b'T', b'F', ..] => Self::Glb,
            [b'O', b'g', b'g', b'S', ..] => Self::Ogg,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Self::Wav,
            [b'f', b'L', b'a', b'C', ..] => Self::Flac,
            // A tag, or the header of a frame of MPEG's third layer.
            [b'I', b'D', b'3', ..] | [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..] => Self::Mp3,
            [0, 1, 0, 0, ..]
            | [b'O', b'T', b'T', b'O', ..]
            | [b't', b'r', b'u', b'e', 0, ..]
            | [b't', b't', b'c', b'f', ..] => Self::Font,
            _ if without_byte_order_mark(bytes).trim_ascii_start().starts_with(b"{") => Self::Gltf,
            _ => Self::Other,
        }
    }

    /// The fields that can name a file of this format.
    pub fn class(self) -> AssetClass {
        match self {
            Self::Png | Self::Jpeg | Self::WebP => AssetClass::Image,
            Self::Gltf | Self::Glb => AssetClass::Model,
            Self::Ogg | Self::Wav | Self::Mp3 | Self::Flac => AssetClass::Sound,
            Self::Font | Self::Other => AssetClass::Any,
        }
    }

    /// Such as "a PNG image".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Png => "a PNG image",
            Self::Jpeg => "a JPEG image",
            Self::WebP => "a WebP image",
            Self::Gltf | Self::Glb => "a glTF model",
            Self::Ogg => "an Ogg sound",
            Self::Wav => "a WAV sound",
            Self::Mp3 => "an MP3 sound",
            Self::Flac => "a FLAC sound",
            Self::Font => "a font",
            Self::Other => "something else",
        }
    }
}

pub(crate) fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

impl AssetError {
    /// Says what a file of no [`AssetFormat`] is, and what to make of it.
    pub fn unknown_format(bytes: &[u8]) -> Self {
        const IMAGE: &str = "save it as PNG, JPEG or WebP; changing its name is not enough";
        const SOUND: &str = "save it as Ogg Vorbis, WAV, MP3 or FLAC; changing its name is not enough";
        const MODEL: &str = "export it as glTF 2.0; changing its name is not enough";
        const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
            (0, b"GIF8", "a GIF image", IMAGE),
            (0, b"BM", "a BMP image", IMAGE),
            (0, b"8BPS", "a Photoshop document", IMAGE),
            (0, b"DDS ", "a DDS texture", IMAGE),
            (0, b"\xabKTX", "a KTX texture", IMAGE),
            (4, b"ftypavif", "an AVIF image", IMAGE),
            (4, b"ftypM4A", "an AAC sound", SOUND),
            (0, b"RIFX", "a big-endian WAV sound", "save it as an ordinary WAV, Ogg Vorbis, MP3 or FLAC"),
            (0, b"FORM", "an AIFF sound", SOUND),
            (0, b"BLENDER", "a Blender project", MODEL),
            (0, b"Kaydara FBX", "an FBX model", MODEL),
            (0, b"wOF", "a web font", "use the .ttf or .otf form of it"),
            (0, b"<", "a web page or an SVG drawing", "download the file itself, or export it again"),
        ];
        let known = SIGNATURES
            .iter()
            .find(|(at, signature, ..)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(signature)));
        let (what, help) = match known {
            Some((_, _, what, help)) => (*what, *help),
            None if bytes.is_empty() => ("empty", "copy it into the pack again"),
            None => (
                "in no format that a pack can use",
                "images are PNG, JPEG or WebP, sounds Ogg Vorbis, WAV, MP3 or FLAC, and models glTF",
            ),
        };
        Self { code: Code::BadAsset, message: format!("this file is {what}"), help }
    }
}
