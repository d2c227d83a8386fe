//! Says what is wrong with a file of no format that a pack can use.

use starloom_pack::Code;
pub(crate) use starloom_pack::without_byte_order_mark;

use crate::AssetError;

impl AssetError {
    /// Says what a file of no known format is, and what to make of it.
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
