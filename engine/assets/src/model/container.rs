//! Takes a `.gltf` or `.glb` apart into its JSON and its bytes.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::json::{Asset, Header, Root};
use super::{Result, damaged, too_large};
use crate::AssetError;
use crate::format::without_byte_order_mark;

/// `{}` takes two bytes in the file, and a hundred times as many once it is parsed.
const MAX_OBJECTS: usize = 2_000_000;

/// The JSON, and the binary chunk of a `.glb`.
pub fn parse(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let (text, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let text = without_byte_order_mark(text);
    if text.iter().filter(|byte| matches!(byte, b'{' | b'[')).count() > MAX_OBJECTS {
        return Err(too_large(format!("has over {MAX_OBJECTS} objects and lists in its JSON")));
    }
    match serde_json::from_slice::<Root>(text) {
        Ok(root) => check_version(&root.asset).map(|()| (root, binary)),
        Err(error) => {
            serde_json::from_slice(text).iter().try_for_each(|Header { asset }| check_version(asset))?;
            // An error quotes the string that it did not expect, and ends with its place.
            let (words, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
            Err(damaged(format!("{:.200}{place}", words.trim_end_matches(&place))))
        }
    }
}

fn check_version(asset: &Asset) -> Result<()> {
    match asset.version.to_string().trim_matches('"').split('.').next() {
        Some("2") => Ok(()),
        Some("1") => Err(first_version()),
        _ => Err(damaged("its `asset.version` is not 2.0").with_help("export it as glTF 2.0")),
    }
}

fn first_version() -> AssetError {
    damaged("it is glTF 1.0, and only 2.0 is read").with_help("convert it with `npx gltf-pipeline -i OLD -o NEW.glb`")
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_off = || damaged("it is cut off");
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    // Each has a length and a type, and then its data.
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    if word(4) == Some(1) {
        return Err(first_version());
    }
    let text = chunk(12).ok_or_else(cut_off)?;
    let next = 20 + text.len();
    let has_binary = bytes.get(next + 4..next + 8) == Some(b"BIN\0");
    Ok((text, has_binary.then(|| chunk(next).ok_or_else(cut_off)).transpose()?))
}

pub fn is_embedded(uri: &str) -> bool {
    uri.starts_with("data:")
}

/// The bytes of a `data:` URI. Its media type is often wrong, and is not looked at.
pub fn embedded(uri: &str) -> Result<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let (media, data) = uri.split_once(',').ok_or_else(|| damaged("its embedded data is cut off"))?;
    let data = Cow::from(percent_encoding::percent_decode_str(data));
    if !media.ends_with(";base64") {
        return Ok(data.into_owned());
    }
    BASE64.decode(data).map_err(|_| damaged("its embedded data is damaged"))
}
