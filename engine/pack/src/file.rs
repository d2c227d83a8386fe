//! One file of a pack.

use std::io;
use std::sync::{Arc, OnceLock};

use crate::lines::LineTable;
use crate::stored::Stored;
use crate::{AssetClass, AssetFormat, Diagnostic, FileId, Hash, Span, path};

/// A file as it was when its pack was read. Overwriting or deleting the original changes nothing here.
#[derive(Debug)]
pub struct File {
    pub(crate) path: String,
    pub(crate) hash: Hash,
    pub(crate) size: u64,
    pub(crate) stored: Stored,
    /// What is wrong with it, kept here so that reusing the file keeps the error too.
    pub(crate) problem: Option<Diagnostic>,
    lines: OnceLock<Box<LineTable>>,
}

impl File {
    pub(crate) fn new(path: String, hash: Hash, size: u64, stored: Stored, problem: Option<Diagnostic>) -> Self {
        Self { path, hash, size, stored, problem, lines: OnceLock::new() }
    }

    /// The path from the pack's root: forward slashes, composed Unicode (NFC), and the author's capitals.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether the path ends in `.extension`, in any case.
    pub fn has_extension(&self, extension: &str) -> bool {
        path::extension(&self.path).eq_ignore_ascii_case(extension)
    }

    /// The hash of [`bytes`](Self::bytes).
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The length of [`bytes`](Self::bytes).
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Its hash and size.
    pub fn id(&self) -> FileId {
        FileId { hash: self.hash, size: self.size }
    }

    /// Whether it is TOML, Lua or a translation.
    pub fn is_source(&self) -> bool {
        path::Class::of(&self.path) == path::Class::Source
    }

    /// Whether it is named `.lua` or `.luau`.
    pub fn is_lua(&self) -> bool {
        AssetClass::Script.fits_name(&self.path)
    }

    /// The format that its name claims.
    pub fn named_format(&self) -> AssetFormat {
        AssetFormat::by_name(&self.path)
    }

    /// Whether only its hash and size are known, because a [`FileFinder`](crate::FileFinder) did not find it.
    pub fn is_absent(&self) -> bool {
        matches!(self.stored, Stored::Absent)
    }

    /// How much of it is held in memory: none of a large file.
    pub fn memory_bytes(&self) -> usize {
        if matches!(self.stored, Stored::Text(_) | Stored::Bytes(_)) { self.size as usize } else { 0 }
    }

    /// Whether the pack's diagnostics already hold an error for it, such as a Git LFS pointer, so that decoding it
    /// would only repeat that.
    pub fn is_damaged(&self) -> bool {
        self.problem.as_ref().is_some_and(Diagnostic::is_error)
    }

    /// Its contents. Small files are shared from memory, and large ones are read back from a private copy on disk.
    pub fn bytes(&self) -> io::Result<Arc<[u8]>> {
        self.stored.bytes()
    }

    /// Its contents, for a text file (`.toml`, `.lua`, `.luau`, `.ftl`, `.gltf` and the like): UTF-8, with `\n` line
    /// ends and no byte-order mark, however it was saved.
    pub fn text(&self) -> io::Result<Arc<str>> {
        self.stored.text()
    }

    /// The line of its text, counted from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: usize) -> u32 {
        self.lines().number(offset)
    }

    /// Names this file in `diagnostic`, and points at `span` of its text.
    pub fn place(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        // A problem is still reported where its text cannot be read back, only less exactly.
        self.lines().place(diagnostic.in_file(&self.path), span, |part| self.stored.excerpt(part).unwrap_or_default())
    }

    /// Names this file in `diagnostic`, and points at a whole line of it, counted from 1.
    pub fn place_at_line(&self, diagnostic: Diagnostic, line: u32) -> Diagnostic {
        let start = self.lines().start_of(line);
        Diagnostic { column: None, length: None, ..self.place(diagnostic, start..start) }
    }

    fn lines(&self) -> &LineTable {
        self.lines.get_or_init(|| Box::new(LineTable::new(&self.text().unwrap_or_default())))
    }
}
