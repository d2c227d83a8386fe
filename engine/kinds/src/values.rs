//! The types of fields that are more than a number or a string.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Kind;

/// Interned text: a whole id such as `pack:rifle`, or a team's name. It compares in one step and sorts as text.
pub type Id = ustr::Ustr;

/// An entity in a match. Ids count from 1 in spawn order and are never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(pub u64);

impl fmt::Display for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

macro_rules! schema {
    ($name:expr, $schema:tt) => {
        fn schema_name() -> Cow<'static, str> {
            $name.into()
        }

        fn inline_schema() -> bool {
            true
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            json_schema!($schema)
        }
    };
}

/// The whole id of a definition of kind `K`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Ref<K> {
    /// The id, such as `pack:rifle`.
    pub id: Id,
    #[serde(skip)]
    kind: PhantomData<fn() -> K>,
}

impl<K> Clone for Ref<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Ref<K> {}

impl<K: Kind> JsonSchema for Ref<K> {
    schema!(format!("{}_reference", K::NAME), { "type": "string", "x-reference": K::NAME });
}

macro_rules! file_reference {
    ($(#[$attribute:meta])* $name:ident, $holds:literal) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub Id);

        impl JsonSchema for $name {
            schema!(stringify!($name), { "type": "string", "x-asset": $holds });
        }
    };
}

file_reference!(
    /// A whole reference to a PNG, JPEG or WebP file, such as `pack:assets/rock.png`.
    ImageFile, "image"
);
file_reference!(
    /// A whole reference to a glTF file.
    ModelFile, "model"
);
file_reference!(
    /// A whole reference to an Ogg Vorbis, WAV, MP3 or FLAC file.
    SoundFile, "sound"
);
file_reference!(
    /// A whole reference to a Lua file.
    ScriptFile, "script"
);

/// A table whose keys and values are the pack's own business.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FreeTable(pub serde_json::Map<String, serde_json::Value>);

impl JsonSchema for FreeTable {
    schema!("FreeTable", { "type": "object" });
}

/// An sRGB color, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The color `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Reads `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?;
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(Self::hex)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| serde::de::Error::custom("a color is written \"#rrggbb\""))
    }
}

impl JsonSchema for Color {
    schema!("Color", { "type": "string", "format": "color" });
}
