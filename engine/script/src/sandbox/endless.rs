//! The files whose top level never ends. Finding that out takes a whole call's steps, so a load does it once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use starloom_kinds::Id;

use super::fault::{Cause, Fault};

/// What the trial runs of one list of packs have learned. Clones share it.
#[derive(Clone, Default)]
pub struct EndlessScripts(Arc<Mutex<BTreeMap<Id, Fault>>>);

/// One trial run's use of it.
pub(super) struct EndlessInTrial {
    pub known: EndlessScripts,
    pub has_met_one: bool,
}

impl EndlessInTrial {
    pub fn fault_of(&mut self, file: Id) -> Option<Box<Fault>> {
        let fault = self.known.0.lock().unwrap_or_else(PoisonError::into_inner).get(&file).cloned()?;
        self.has_met_one = true;
        Some(Box::new(fault))
    }

    /// Takes the calls of whoever required `file` out of its fault, so that all get the same whichever is first.
    pub fn note(&mut self, file: Id, fault: &mut Fault) {
        if fault.is_endless() {
            let own = fault.frames.iter().rposition(|frame| frame.file == file.as_str());
            fault.frames.truncate(own.map_or(0, |last| last + 1));
            self.known.0.lock().unwrap_or_else(PoisonError::into_inner).insert(file, fault.clone());
            self.has_met_one = true;
        }
    }
}

impl Fault {
    pub(crate) fn is_endless(&self) -> bool {
        matches!(self.cause, Cause::Steps | Cause::Time(_))
    }
}
