//! Places in files, and problems at them.

use std::ops::Range;
use std::sync::Arc;

use starloom_pack::{Code, Diagnostic, File};
use ustr::Ustr;

/// Past this many problems a file is not what its author thinks it is, and listing more helps nobody.
pub const MAX_PROBLEMS: usize = 1000;
const LARGEST_SEARCHED: u64 = 256 << 10;

/// A place in a [`Source`]. In TOML it is a range of bytes. In Lua, `start` numbers a call site and `end` a write.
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

/// What a document was made from, and whose it is.
#[derive(Clone, Debug)]
pub struct Source {
    pub pack: Ustr,
    pub origin: Origin,
}

/// It holds no text, because the pack may be keeping that on disk.
#[derive(Clone, Debug)]
pub enum Origin {
    Toml(Arc<File>),
    Lua(Arc<[CallSite]>),
}

/// A line of a generator that writes.
#[derive(Debug)]
pub struct CallSite {
    pub file: Arc<File>,
    pub line: u32,
}

impl Source {
    pub fn is_lua(&self) -> bool {
        matches!(self.origin, Origin::Lua(_))
    }

    /// The path, and the line counted from 1.
    pub fn locate(&self, span: Span) -> (&str, u32) {
        match &self.origin {
            Origin::Toml(file) => (file.path(), file.line(span.start as usize)),
            Origin::Lua(sites) => (sites[span.start as usize].file.path(), sites[span.start as usize].line),
        }
    }

    /// `pack:path:line`, for a message that names a second place.
    pub fn address(&self, span: Span) -> String {
        let (path, line) = self.locate(span);
        format!("{}:{path}:{line}", self.pack)
    }

    /// Blames this source for `diagnostic`, at `span`.
    pub fn place(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        let (diagnostic, start) = (diagnostic.in_pack(self.pack.as_str()), span.start as usize);
        match &self.origin {
            Origin::Toml(file) => file.place(diagnostic, start..span.end as usize),
            Origin::Lua(sites) => sites[start].file.place_at_line(diagnostic, sites[start].line),
        }
    }
}

/// Whether a broken file may have `words` in it. This is asked for each missing name, so a large one is not searched.
pub fn may_mention(file: &File, words: &str) -> bool {
    file.size() > LARGEST_SEARCHED || file.text().is_ok_and(|text| text.contains(words))
}

/// Gathers the problems of one file.
pub struct Report<'a> {
    pub source: &'a Source,
    pub diagnostics: Vec<Diagnostic>,
    /// In Lua, the values that are of the right type and yet not allowed, each with why.
    pub bad_values: Vec<(Span, String)>,
}

impl<'a> Report<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, diagnostics: Vec::new(), bad_values: Vec::new() }
    }

    /// Adds a problem, which is worded only if there is room for it. Returns `None`, for the caller to give up with.
    pub fn add<T>(&mut self, span: Span, problem: impl FnOnce() -> Diagnostic) -> Option<T> {
        if self.diagnostics.len() < MAX_PROBLEMS {
            let problem = problem();
            if problem.code == Code::BadValue && self.source.is_lua() {
                self.bad_values.push((span, problem.message.clone()));
            }
            self.diagnostics.push(self.source.place(problem, span));
        } else if self.diagnostics.len() == MAX_PROBLEMS {
            let message = format!("this file has over {MAX_PROBLEMS} problems, and the rest are not listed");
            self.diagnostics.push(self.source.place(Diagnostic::error(Code::TooManyProblems, message), span));
        }
        None
    }
}
