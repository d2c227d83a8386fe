//! Places in files, and problems at them.

use std::ops::Range;
use std::sync::Arc;

use starloom_pack::{Code, Diagnostic, File};
use ustr::Ustr;

/// Past this many problems a file is not what its author thinks it is, and listing more helps nobody.
pub const MAX_PROBLEMS: usize = 1000;
const LARGEST_SEARCHED: u64 = 256 << 10;

/// A range of bytes in a file, which is at most 16 MiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A file, and whose it is. It holds no text, because the pack may be keeping that on disk.
#[derive(Debug)]
pub struct Source {
    pub pack: Ustr,
    pub file: Arc<File>,
}

impl Source {
    pub fn path(&self) -> &str {
        self.file.path()
    }

    /// Counts from 1.
    pub fn line(&self, span: Span) -> u32 {
        self.file.line(span.start as usize)
    }

    /// `pack:path:line`, for a message that names a second place.
    pub fn address(&self, span: Span) -> String {
        format!("{}:{}:{}", self.pack, self.path(), self.line(span))
    }

    /// Blames this file for `diagnostic`, at `span`.
    pub fn place(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        self.file.place(diagnostic.in_pack(self.pack.as_str()), span.start as usize..span.end as usize)
    }
}

/// Whether a broken file may have `words` in it. This is asked for each missing name, so a large one is not searched.
pub fn may_mention(file: &File, words: &str) -> bool {
    file.size() > LARGEST_SEARCHED || file.text().is_ok_and(|text| text.contains(words))
}

/// Gathers the problems of one file.
pub struct Report<'a> {
    source: &'a Source,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, diagnostics: Vec::new() }
    }

    /// Adds a problem, which is worded only if there is room for it. Returns `None`, for the caller to give up with.
    pub fn add<T>(&mut self, span: Span, problem: impl FnOnce() -> Diagnostic) -> Option<T> {
        if self.diagnostics.len() < MAX_PROBLEMS {
            self.diagnostics.push(self.source.place(problem(), span));
        } else if self.diagnostics.len() == MAX_PROBLEMS {
            let message = format!("this file has over {MAX_PROBLEMS} problems, and the rest are not listed");
            self.diagnostics.push(self.source.place(Diagnostic::error(Code::TooManyProblems, message), span));
        }
        None
    }
}
