//! A problem in a pack, with its place.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::lines::CONTEXT;
use crate::{Code, Lines, printable};

/// A range of bytes in a file's text.
pub type Span = Range<usize>;

/// Whether a problem fails its pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The pack cannot be used.
    #[default]
    Error,
    /// The pack loads, but its author should look.
    Warning,
}

/// A problem, in its reader's words. It serializes to the JSON that the command line promises.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Whether it fails the pack.
    pub severity: Severity,
    /// A stable name for this kind of problem, such as `unknown-field`.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The id of the pack at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<String>,
    /// The path inside the pack.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Counts from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Counts characters from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// How many characters from `column` on are at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<u32>,
    /// The text of `line`, kept because the file may have changed by the time it is shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// How many characters were cut from the start of `source`, when the line is very long.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub source_offset: u32,
    /// For a script, the calls that led here, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<String>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Diagnostic {
    /// A problem that fails its pack.
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), ..Self::default() }
    }

    /// A problem that its pack survives.
    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// Whether it fails its pack.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Proposes the candidate nearest to `name`. Where none is near, the help stays as it was.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(self, name: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match nearest(name, candidates) {
            Some(meant) => self.with_help(format!("did you mean `{}`?", meant.as_ref())),
            None => self,
        }
    }

    /// Names the pack at fault.
    #[must_use]
    pub fn in_pack(mut self, id: impl Into<String>) -> Self {
        self.pack = Some(id.into());
        self
    }

    /// Names the file inside the pack.
    #[must_use]
    pub fn in_file(mut self, path: impl Into<String>) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Points at `span` of the file's `text`. To place many problems in one text, use [`Lines`].
    #[must_use]
    pub fn at(self, text: &str, span: Span) -> Self {
        Lines::new(text).place(self, span)
    }

    /// Points at a whole line of `text`, counted from 1, for sources that know no column.
    #[must_use]
    pub fn at_line(mut self, text: &str, line: u32) -> Self {
        self.line = Some(line);
        let found = line.checked_sub(1).and_then(|index| text.lines().nth(index as usize));
        self.source = found.map(|line| line[..line.floor_char_boundary(2 * CONTEXT)].to_owned());
        self
    }
}

/// One line, safe for a terminal: `pack: file:line:column: message (help)`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pack) = &self.pack {
            write!(out, "{}: ", printable(pack))?;
        }
        if let Some(file) = &self.file {
            write!(out, "{}", printable(file))?;
            [self.line, self.column].iter().flatten().try_for_each(|number| write!(out, ":{number}"))?;
            write!(out, ": ")?;
        }
        write!(out, "{}", printable(&self.message))?;
        self.help.iter().try_for_each(|help| write!(out, " ({})", printable(help)))
    }
}

/// The candidate that `name` is most likely a slip for, if any is near. Ties go to the first in the alphabet.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let name = name.to_lowercase();
    let length = name.chars().count();
    let allowed = length.div_ceil(3).clamp(1, 6);
    let distance = |candidate: &str| {
        let comparable = length <= 256 && candidate.chars().count().abs_diff(length) <= allowed;
        comparable.then(|| strsim::osa_distance(&name, &candidate.to_lowercase())).filter(|&edits| edits <= allowed)
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)))
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}
