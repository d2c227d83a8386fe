//! Places in files, and problems at them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use starloom_pack::Diagnostic;
use ustr::Ustr;

/// Past this many problems a file is not what its author thinks it is, and listing more helps nobody.
const MOST_PROBLEMS: usize = 1000;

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

/// A file's text, and whose it is.
#[derive(Debug)]
pub struct Source {
    pub pack: Ustr,
    pub path: String,
    pub text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(pack: Ustr, path: &str, text: Arc<str>) -> Self {
        Self { pack, path: path.into(), text, line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[usize] {
        let after_line_ends = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_line_ends()).collect())
    }

    /// Counts from 1.
    pub fn line(&self, span: Span) -> u32 {
        self.line_starts().partition_point(|&start| start <= span.start as usize) as u32
    }

    /// `pack:path:line`, for a message that names a second place.
    pub fn address(&self, span: Span) -> String {
        format!("{}:{}:{}", self.pack, self.path, self.line(span))
    }

    /// Blames this file for `diagnostic`, at `span`.
    pub fn place(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        let line = self.line(span);
        let start = self.line_starts()[line as usize - 1];
        let text = self.text[start..].lines().next().unwrap_or_default();
        let within = span.start as usize - start..(span.end as usize).saturating_sub(start);
        Diagnostic { line: Some(line), ..diagnostic.in_pack(self.pack.as_str()).in_file(&self.path).at(text, within) }
    }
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
        if self.diagnostics.len() < MOST_PROBLEMS {
            self.diagnostics.push(self.source.place(problem(), span));
        } else if self.diagnostics.len() == MOST_PROBLEMS {
            let message = format!("this file has over {MOST_PROBLEMS} problems, and the rest are not listed");
            self.diagnostics.push(self.source.place(Diagnostic::error("too-many-problems", message), span));
        }
        None
    }
}

/// `a`, `b` and `c`, each in backticks, with a long list cut short.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const MOST: usize = 40;
    let mut names = names.into_iter();
    let mut quoted: Vec<_> = names.by_ref().take(MOST).map(|name| format!("`{}`", name.as_ref())).collect();
    let last = match names.count() {
        0 => quoted.pop().unwrap_or_else(|| "none".into()),
        more => format!("{more} more"),
    };
    if quoted.is_empty() { last } else { format!("{} and {last}", quoted.join(", ")) }
}
