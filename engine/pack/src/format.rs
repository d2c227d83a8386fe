//! The formats of images, models, sounds and fonts. Each is declared here, and nowhere else.

/// What a file must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetClass {
    /// A picture.
    Image,
    /// A glTF model.
    Model,
    /// A sound or music.
    Sound,
    /// Lua.
    Script,
    /// Whatever the pack likes.
    Any,
}

impl AssetClass {
    /// The formats that it takes, such as "PNG, JPEG or WebP".
    pub fn format_names(self) -> String {
        let mut names: Vec<_> = self.formats().map(|format| format.name).collect();
        names.dedup();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last.into() } else { format!("{} or {last}", names.join(", ")) }
    }

    /// Such as "an image (PNG, JPEG or WebP)".
    pub fn describe(self) -> String {
        match self {
            Self::Image => format!("an image ({})", self.format_names()),
            Self::Model => format!("a model ({})", self.format_names()),
            Self::Sound => format!("a sound ({})", self.format_names()),
            Self::Script => "a Lua script".into(),
            Self::Any => "a file".into(),
        }
    }

    /// Whether a file with this path is named as one of the class.
    pub fn fits_name(self, path: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Script => crate::path::has_extension(path, &["lua", "luau"]),
            _ => AssetFormat::by_name(path).class() == self,
        }
    }

    fn formats(self) -> impl Iterator<Item = &'static Declaration> {
        FORMATS.iter().filter(move |format| format.class == self)
    }
}

struct Declaration {
    format: AssetFormat,
    class: AssetClass,
    name: &'static str,
    description: &'static str,
    extensions: &'static [&'static str],
    is_start: fn(&[u8]) -> bool,
}

macro_rules! formats {
    ($($format:ident: $class:ident, $name:literal, $description:literal, $extensions:expr, $is_start:expr;)*) => {
        /// What a file holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum AssetFormat {
            $(#[doc = $description] $format,)*
            /// Anything else, or a file that has not been checked. It must not be decoded.
            Other,
        }

        const FORMATS: &[Declaration] = &[$(Declaration {
            format: AssetFormat::$format,
            class: AssetClass::$class,
            name: $name,
            description: $description,
            extensions: &$extensions,
            is_start: $is_start,
        },)*];
    };
}

formats! {
    Png: Image, "PNG", "a PNG image", ["png"], |bytes| bytes.starts_with(b"\x89PNG");
    Jpeg: Image, "JPEG", "a JPEG image", ["jpg", "jpeg"], |bytes| bytes.starts_with(b"\xff\xd8\xff");
    WebP: Image, "WebP", "a WebP image", ["webp"], |bytes| is_riff(bytes, b"WEBP");
    Glb: Model, "glTF", "a glTF model", ["glb"], |bytes| bytes.starts_with(b"glTF");
    Gltf: Model, "glTF", "a glTF model", ["gltf"],
        |bytes| without_byte_order_mark(bytes).trim_ascii_start().starts_with(b"{");
    Ogg: Sound, "Ogg Vorbis", "an Ogg sound", ["ogg"], |bytes| bytes.starts_with(b"OggS");
    Wav: Sound, "WAV", "a WAV sound", ["wav"], |bytes| is_riff(bytes, b"WAVE");
    // A tag, or the header of a frame of MPEG's third layer.
    Mp3: Sound, "MP3", "an MP3 sound", ["mp3"],
        |bytes| matches!(bytes, [b'I', b'D', b'3', ..] | [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..]);
    Flac: Sound, "FLAC", "a FLAC sound", ["flac"], |bytes| bytes.starts_with(b"fLaC");
    Font: Any, "TrueType", "a font", ["ttf", "otf"],
        |bytes| [&b"\0\x01\0\0"[..], b"OTTO", b"true\0", b"ttcf"].iter().any(|start| bytes.starts_with(start));
}

fn is_riff(bytes: &[u8], form: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(form)
}

/// UTF-8 text without the mark that some editors start it with.
pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

impl AssetFormat {
    /// The format that `bytes` begin as. This, and not a file's name, decides how it is decoded.
    pub fn of(bytes: &[u8]) -> Self {
        FORMATS.iter().find(|it| (it.is_start)(bytes)).map_or(Self::Other, |it| it.format)
    }

    /// The format that a path's extension claims.
    pub fn by_name(path: &str) -> Self {
        let extension = crate::path::extension(path);
        let is_named = |it: &&Declaration| it.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension));
        FORMATS.iter().find(is_named).map_or(Self::Other, |it| it.format)
    }

    /// The fields that can name a file of this format.
    pub fn class(self) -> AssetClass {
        FORMATS.get(self as usize).map_or(AssetClass::Any, |it| it.class)
    }

    /// Such as "a PNG image".
    pub fn describe(self) -> &'static str {
        FORMATS.get(self as usize).map_or("something else", |it| it.description)
    }

    /// Whether release 0.1 did not read it. A pack may then hold a broken one, and fails only if it uses that.
    pub fn is_newer(self) -> bool {
        matches!(self, Self::WebP | Self::Mp3 | Self::Flac)
    }

    /// Whether a zip could make it no smaller.
    pub(crate) fn is_compressed(self) -> bool {
        matches!(self.class(), AssetClass::Image | AssetClass::Sound) && self != Self::Wav
    }
}
