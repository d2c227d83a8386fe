//! Makes a build cost only what it has changed, since a match's history may hold hundreds of them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Build;
use crate::compile::Unit;

/// Roughly what a finished definition takes, with its decoded form.
const DEFINITION_BYTES: usize = 1024;
/// Roughly what a file takes once it is compiled, for each byte of its text.
const COMPILED_BYTES: usize = 8;

impl Build {
    /// Frees each unit and schema that `earlier` has too, and uses that one's.
    pub(super) fn share_with(&mut self, earlier: &Self) {
        for (own, earlier) in self.units.iter_mut().zip(&earlier.units) {
            if !Arc::ptr_eq(own, earlier) && own.has_same_result(earlier) {
                *own = earlier.clone();
            }
        }
        for schema in &mut self.schemas {
            let old = earlier.names.kind(schema.name).map(|old| &earlier.schemas[old]);
            if let Some(same) = old.filter(|old| old.fingerprint == schema.fingerprint) {
                *schema = same.clone();
            }
        }
    }

    /// Roughly the memory that dropping this build would free while `other` is kept, apart from the packs' own files.
    pub fn unshared_bytes(&self, other: &Self) -> usize {
        let kept: FxHashSet<_> = other.units.iter().map(Arc::as_ptr).collect();
        let units = self.units.iter().filter(|unit| !kept.contains(&Arc::as_ptr(unit)));
        let units: usize = units.map(|unit| unit_bytes(unit)).sum();
        let kinds: usize = (0..self.schemas.len()).map(|kind| self.unshared_bytes_of_kind(kind, other)).sum();
        size_of_val(self.units.as_slice()) + self.scopes.unshared_bytes(&other.scopes) + units + kinds
    }

    fn unshared_bytes_of_kind(&self, kind: usize, other: &Self) -> usize {
        let (names, resolved) = (&self.names.kinds[kind], &self.resolutions[kind].slots);
        let Some(theirs) = other.names.kind(names.name) else { return names.all.len() * DEFINITION_BYTES };
        let (their_names, their_resolved) = (&other.names.kinds[theirs], &other.resolutions[theirs].slots);
        let changed = resolved.unshared(their_resolved).filter(|(slot, own)| {
            let kept = their_names.slot(names.all[*slot].id).map(|slot| &their_resolved[slot].definition);
            kept.is_none_or(|kept| !Arc::ptr_eq(kept, &own.definition))
        });
        let slots = if Arc::ptr_eq(&names.slots, &their_names.slots) { 0 } else { names.slots.capacity() * 20 };
        changed.count() * DEFINITION_BYTES
            + slots
            + names.all.unshared_bytes(&their_names.all)
            + resolved.unshared_bytes(their_resolved)
            + self.plans[kind].unshared_bytes(&other.plans[theirs])
    }
}

fn unit_bytes(unit: &Unit) -> usize {
    unit.document.toml_file().map_or(unit.layers.len() * DEFINITION_BYTES, |file| file.size() as usize * COMPILED_BYTES)
}
