//! Paths inside a pack, and what a file's name says about it.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::{AssetFormat, MANIFEST, limits};

/// The one spelling of a path: forward slashes, composed Unicode, no `.` or `..`. None where it leaves its root.
pub(crate) fn normalize(path: &str) -> Option<String> {
    if is_absolute(path) {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    let path = parts.join("/");
    Some(if path.is_ascii() { path } else { path.nfc().collect() })
}

/// Makes a name that is in an unknown code page safe to split and to test for litter.
///
/// In Shift JIS, GBK and Big5, a letter's second byte can be that of `\` or `~`. Those get their wide forms here.
pub(crate) fn from_code_page(name: &str) -> String {
    let mut safe = String::with_capacity(name.len());
    let (mut may_be_second_byte, has_slashes) = (false, name.contains('/'));
    for (at, c) in name.char_indices() {
        let rest = &name[at + c.len_utf8()..];
        safe.push(match c {
            // Where backslashes part the folders, one that no name follows cannot be doing that.
            '\\' if may_be_second_byte && (has_slashes || rest.starts_with(['.', '\\'])) => '＼',
            '~' if may_be_second_byte && !rest.is_empty() => '～',
            c => c,
        });
        may_be_second_byte = !c.is_ascii();
    }
    safe
}

/// The path inside a pack that a path from its folder stands for.
pub(crate) fn from_disk(path: &Path) -> Option<String> {
    match path.to_str() {
        Some(path) => normalize(path),
        None => normalize(&from_code_page(&path.to_string_lossy())),
    }
}

/// Whether the path is absolute on any system.
pub(crate) fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The path up to and including its last slash.
pub(crate) fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

pub(crate) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(crate) fn has_extension(path: &str, any_of: &[&str]) -> bool {
    let extension = extension(path);
    any_of.iter().any(|one| extension.eq_ignore_ascii_case(one))
}

/// Whether `path` is inside `folder`, in whatever case that is spelt.
pub(crate) fn is_under(path: &str, folder: &str) -> bool {
    let folder = folder.trim_end_matches('/');
    path.split_at_checked(folder.len())
        .is_some_and(|(head, rest)| head.eq_ignore_ascii_case(folder) && rest.starts_with('/'))
}

/// Whether the engine looks at this path of its own accord.
pub(crate) fn is_in_use(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or(path);
    [MANIFEST, "content", "scripts", "assets", "locale", "tests"].iter().any(|used| top.eq_ignore_ascii_case(used))
}

/// Whether a file or folder with this name was left by a system, an editor or a download.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || name.contains("___jb_")
        || ["__MACOSX", "Thumbs.db", "ehthumbs.db", "desktop.ini", "Icon\r"]
            .iter()
            .any(|n| name.eq_ignore_ascii_case(n))
        || name.ends_with(":Zone.Identifier")
        || has_extension(name, &["swp", "swo", "swx", "tmp", "bak", "orig", "blend1", "crswap", "kate-swp"])
}

/// How well a file's name marks its folder as a pack; the least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Marker {
    Manifest,
    /// Such as `pack.toml.txt`, which Notepad makes and Explorer shows as `pack.toml`.
    Misnamed,
}

pub(crate) fn marker(name: &str) -> Option<Marker> {
    let is = |other: &str| name.eq_ignore_ascii_case(other);
    if is(MANIFEST) {
        return Some(Marker::Manifest);
    }
    if ["pack.toml.txt", "pack.toml.toml", "pack.toml.rtf"].into_iter().any(is) { Some(Marker::Misnamed) } else { None }
}

/// Whether a file with this name is searched for packs. Only a zip can be opened; the others get an error.
pub(crate) fn is_archive(name: &str) -> bool {
    has_extension(name, &["zip", "rar", "7z"])
}

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// TOML, Lua or a translation.
    Source,
    /// A `.gltf`: an asset, but text.
    TextAsset,
    Asset,
    Other,
}

impl Class {
    pub(crate) fn of(path: &str) -> Self {
        match AssetFormat::by_name(path) {
            AssetFormat::Other if has_extension(path, &["toml", "lua", "luau", "ftl"]) => Self::Source,
            // A `.bin` is a model's buffer.
            AssetFormat::Other if !has_extension(path, &["bin"]) => Self::Other,
            AssetFormat::Gltf => Self::TextAsset,
            _ => Self::Asset,
        }
    }
}

/// The most bytes that the file at `path` may have, and what such a file is called.
pub(crate) fn size_limit(path: &str) -> (u64, &'static str) {
    match Class::of(path) {
        Class::Source => (limits::TEXT_BYTES, "a TOML, Lua or translation file"),
        Class::Other if !is_under(path, "assets") => (limits::PACK_BYTES, "a pack"),
        _ => (limits::ASSET_BYTES, "an asset"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_have_one_spelling_and_stay_inside() {
        assert_eq!(normalize("./a\\b//../E\u{301}.png").as_deref(), Some("a/É.png"));
        for outside in ["../a", "a/../../b", "/etc/a", "\\\\host\\a", "C:\\a", "c:/a"] {
            assert_eq!(normalize(outside), None, "{outside}");
        }
    }
}
