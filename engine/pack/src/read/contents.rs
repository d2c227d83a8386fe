//! Reads one file.

use std::io::{self, ErrorKind, Read};

use super::Entry;
use crate::path::{self, Class};
use crate::stored::{LARGEST_IN_MEMORY, Stored};
use crate::{AssetFormat, Code, Diagnostic, File, Hash, Severity, text};

/// A `.gltf` with its buffers inside can be large. Past this size it is taken byte for byte.
const LARGEST_TEXT_ASSET: u64 = 64 << 20;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// Reads `entry`. Large files of no use to the engine are only hashed, unless `keep_all`.
pub(super) fn read(entry: &Entry, from: impl Read, keep_all: bool) -> io::Result<File> {
    let (path, class) = (entry.path.clone(), Class::of(&entry.path));
    let mut from = Exactly { from, left: entry.size };
    if entry.size > if class == Class::TextAsset { LARGEST_TEXT_ASSET } else { LARGEST_IN_MEMORY } {
        let keep = keep_all || class != Class::Other || path::is_under(&path, "assets");
        let (stored, hash) = Stored::from_stream(from, entry.size, keep)?;
        return Ok(File::new(path, hash, entry.size, stored, None));
    }
    let mut bytes = vec![0; entry.size as usize];
    from.read_exact(&mut bytes)?;
    // Reaching the end is what makes a zip compare its checksum.
    io::copy(&mut from, &mut io::sink())?;

    let mut problem = (class != Class::Other && bytes.starts_with(LFS_POINTER)).then(|| lfs_pointer(&path));
    let is_source = class == Class::Source && path::is_in_use(&path);
    let (hash, size, stored) = if is_source || (class != Class::Asset && text::is_plainly_text(&bytes)) {
        let (text, bad_encoding) = text::decode(&bytes);
        problem = problem.or(bad_encoding);
        (Hash::of(text.as_bytes()), text.len(), Stored::from_text(text)?)
    } else {
        (Hash::of(&bytes), bytes.len(), Stored::from_bytes(bytes)?)
    };
    // A pack plays without any of its translations, and the loader fails it for a newer format's file that it uses.
    let is_optional = path::has_extension(&path, &["ftl"]) || AssetFormat::by_name(&path).is_newer();
    if is_optional && let Some(problem) = &mut problem {
        problem.severity = Severity::Warning;
    }
    let problem = problem.map(|problem| problem.in_file(&path));
    Ok(File::new(path, hash, size as u64, stored, problem))
}

fn lfs_pointer(path: &str) -> Diagnostic {
    let (code, message) =
        (Code::LfsPointer, format!("`{path}` is a Git LFS pointer, and not the file that it stands for"));
    let problem =
        if path::is_in_use(path) { Diagnostic::error(code, message) } else { Diagnostic::warning(code, message) };
    problem.with_help("download a release of the pack and not its source, or run `git lfs pull` in a clone")
}

/// Fails as soon as a file turns out longer or shorter than was claimed, since the limits were checked on that claim.
pub(super) struct Exactly<R> {
    pub(super) from: R,
    pub(super) left: u64,
}

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.from.read(into)?;
        if count as u64 > self.left || (count == 0 && self.left > 0 && !into.is_empty()) {
            return Err(io::Error::new(ErrorKind::InvalidData, "its size is not the size that was declared"));
        }
        self.left -= count as u64;
        Ok(count)
    }
}
