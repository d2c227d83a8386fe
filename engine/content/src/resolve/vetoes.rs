//! The patches and generated writes that a build must leave out, as an earlier build of the same packs has shown.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use starloom_pack::Hash;
use ustr::{Ustr, UstrMap};

use crate::compile::Unit;
use crate::document::Document;
use crate::layer::Layer;

/// What must be skipped for a reason that shows only once a build is finished.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vetoes {
    /// The `"*"` and `"#tag"` patches that must skip a definition, by its id.
    pub(crate) selectors: UstrMap<Vec<Veto>>,
    /// By the pack and hash of a generated document, the number of each write with the reason.
    pub(crate) writes: FxHashMap<(Ustr, Hash), BTreeMap<u32, String>>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Veto {
    pub kind: Ustr,
    /// The layer's fingerprint.
    pub patch: u64,
    pub reason: String,
}

impl Vetoes {
    pub(crate) fn writes_of(&self, document: &Document) -> Option<&BTreeMap<u32, String>> {
        self.writes.get(&(document.source.pack, document.hash))
    }

    pub(crate) fn skips_write(&self, unit: &Unit, layer: &Layer) -> bool {
        self.writes_of(&unit.document).is_some_and(|skipped| skipped.contains_key(&layer.span.end))
    }

    pub(crate) fn skip_write(&mut self, unit: &Unit, layer: &Layer, reason: String) {
        let skipped = self.writes.entry((unit.document.source.pack, unit.document.hash)).or_default();
        skipped.entry(layer.span.end).or_insert(reason);
    }
}
