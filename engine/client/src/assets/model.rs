//! Points a glTF model at the content names of the files that it refers to.

use serde_json::Value;

const BINARY_MAGIC: &[u8] = b"glTF";
/// In a `.glb`: the magic, a version, the file's length, the JSON's length and its chunk type, four bytes each.
const BINARY_HEADER: usize = 20;

/// A copy of a `.gltf` or `.glb` in which each relative file has the name that `rename` gives for its URI.
pub fn with_uris(model: &[u8], rename: impl Fn(&str) -> Option<String>) -> Option<Vec<u8>> {
    if !model.starts_with(BINARY_MAGIC) {
        return json_with_uris(model, rename);
    }
    let (header, rest) = model.split_at_checked(BINARY_HEADER)?;
    let (json, binary) = rest.split_at_checked(u32::from_le_bytes(header[12..16].try_into().ok()?) as usize)?;
    let mut json = json_with_uris(json, rename)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let length = u32::try_from(BINARY_HEADER + json.len() + binary.len()).ok()?.to_le_bytes();
    let json_length = u32::try_from(json.len()).ok()?.to_le_bytes();
    Some([&header[..8], &length, &json_length, &header[16..], &json, binary].concat())
}

fn json_with_uris(json: &[u8], rename: impl Fn(&str) -> Option<String>) -> Option<Vec<u8>> {
    // Some exporters pad with zeros where the standard asks for spaces.
    let mut document: Value = serde_json::Deserializer::from_slice(json).into_iter().next()?.ok()?;
    for list in ["buffers", "images"] {
        for entry in document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(Value::String(uri)) = entry.get_mut("uri")
                && !uri.starts_with("data:")
            {
                *uri = rename(uri)?;
            }
        }
    }
    serde_json::to_vec(&document).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: &str = r#"{"buffers":[{},{"uri":"data:,x"}],"images":[{"uri":"../a#1.png"}]}"#;
    const AFTER: &str = r#"{"buffers":[{},{"uri":"data:,x"}],"images":[{"uri":"h.png"}]}"#;

    fn binary(json: &str) -> Vec<u8> {
        let json = format!("{json:0$}", json.len().next_multiple_of(4));
        let lengths = [2, 20 + json.len() as u32 + 4, json.len() as u32].map(u32::to_le_bytes).concat();
        [b"glTF", &lengths[..], b"JSON", json.as_bytes(), b"rest"].concat()
    }

    #[test]
    fn only_relative_files_are_renamed() {
        let rename = |uri: &str| (uri == "../a#1.png").then(|| "h.png".to_owned());
        assert_eq!(with_uris(BEFORE.as_bytes(), rename), Some(AFTER.into()));
        assert_eq!(with_uris(&binary(BEFORE), rename), Some(binary(AFTER)));
        assert_eq!(with_uris(&binary(BEFORE)[..30], rename), None);
    }
}
