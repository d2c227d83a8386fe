//! Makes a build cost only what it has changed, since a match's history may hold hundreds of them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Build;
use crate::chunked::share;

/// Roughly what a finished definition takes, with its decoded form.
const DEFINITION_BYTES: usize = 1024;
/// Roughly what a file takes once it is compiled, for each byte of its text.
const COMPILED_BYTES: usize = 8;

impl Build {
    /// Frees each part that `earlier` has too, and uses that one's.
    pub(super) fn share_with(&mut self, earlier: &Self) {
        self.scopes.share_with(&earlier.scopes);
        for (own, earlier) in self.units.iter_mut().zip(&earlier.units) {
            if !Arc::ptr_eq(own, earlier) && own.has_same_result(earlier) {
                *own = earlier.clone();
            }
        }
        for (kind, names) in self.names.kinds.iter_mut().enumerate() {
            let Some(old) = earlier.names.kind(names.name) else { continue };
            let (plan, resolved) = (&mut self.plans[kind], &mut self.resolved[kind]);
            rayon::join(
                || share(&mut names.slots, &earlier.names.kinds[old].slots),
                || {
                    names.all.share_with(&earlier.names.kinds[old].all);
                    plan.share_with(&earlier.plans[old]);
                    resolved.share_with(&earlier.resolved[old]);
                },
            );
            if self.schemas[kind].fingerprint == earlier.schemas[old].fingerprint {
                self.schemas[kind] = earlier.schemas[old].clone();
            }
        }
    }

    /// Roughly the memory that dropping this build would free while `other` is kept, apart from the packs' own files.
    pub fn unshared_bytes(&self, other: &Self) -> usize {
        let kept: FxHashSet<_> = other.units.iter().map(Arc::as_ptr).collect();
        let units = self.units.iter().filter(|unit| !kept.contains(&Arc::as_ptr(unit)));
        let units: usize = units.map(|unit| unit.document.source.file.size() as usize * COMPILED_BYTES).sum();
        let kinds: usize = (0..self.schemas.len()).map(|kind| self.unshared_bytes_of_kind(kind, other)).sum();
        size_of_val(self.units.as_slice()) + self.scopes.unshared_bytes(&other.scopes) + units + kinds
    }

    fn unshared_bytes_of_kind(&self, kind: usize, other: &Self) -> usize {
        let (names, resolved) = (&self.names.kinds[kind], &self.resolved[kind]);
        let Some(theirs) = other.names.kind(names.name) else { return names.all.len() * DEFINITION_BYTES };
        let (their_names, their_resolved) = (&other.names.kinds[theirs], &other.resolved[theirs]);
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
