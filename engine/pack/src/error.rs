//! Why a job could not be done.

use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

/// Why a job such as an install could not be done, in its user's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Error {
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The problems in packs or other files that caused it.
    pub diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// An error that says `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// For `map_err`: "cannot `verb` `path`", and the system's reason.
    pub fn io<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |error| Self::new(format!("cannot {verb} {}: {}", path.display(), reason(&error)))
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Proposes the candidate nearest to `name`. Where none is near, the help stays as it was.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(mut self, name: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        self.help = Diagnostic::default().suggesting(name, candidates).help.or(self.help);
        self
    }

    /// Attaches the problems that caused it.
    #[must_use]
    pub fn because(mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        self.diagnostics.extend(diagnostics);
        self
    }
}

/// The system's words for `error`, without the number and the names of temporary files that follow them.
pub(crate) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).into()
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(reason(&error))
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}
