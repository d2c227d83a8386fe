//! The switch that makes every VM of a match read-only, and what has been refused while it was on.

use std::cell::{Cell, RefCell};
use std::fmt;

/// Why code that may only read has given no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// What sort of trouble it is.
    pub kind: ReadErrorKind,
    /// For the author of the code.
    pub message: String,
}

/// The sorts of [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadErrorKind {
    /// It raised an error.
    Failed,
    /// It ran out of steps, time or memory.
    Overran,
    /// It would have changed the match.
    Writes,
    /// It needs a file that the match has not run, and running one is a change.
    Loads,
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

#[derive(Default)]
pub(crate) struct WriteGate {
    pub is_shut: Cell<bool>,
    /// The first refusal. It is kept here because `pcall` may swallow the error.
    pub refusal: RefCell<Option<ReadError>>,
}

impl WriteGate {
    /// Fails if the match is read-only. `what` goes on from "it would".
    #[inline]
    pub fn pass(&self, what: impl FnOnce() -> String) -> Result<(), String> {
        if self.is_shut.get() { Err(self.refuse_write(&what())) } else { Ok(()) }
    }

    #[cold]
    pub fn refuse_write(&self, what: &str) -> String {
        self.refuse(ReadErrorKind::Writes, format!("this may only read, and it would {what}"))
    }

    pub fn refuse(&self, kind: ReadErrorKind, message: String) -> String {
        self.refusal.borrow_mut().get_or_insert_with(|| ReadError { kind, message: message.clone() });
        message
    }

    /// Notes an error of Luau's own, which may be that of a table that is frozen for the while.
    pub fn note_error(&self, message: &str) {
        let is_write = |words: &&str| message.contains(*words);
        if self.is_shut.get() && ["attempt to modify a readonly table", "table is already frozen"].iter().any(is_write)
        {
            self.refuse_write("change a table");
        }
    }
}
