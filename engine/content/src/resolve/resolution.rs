//! All the definitions of one kind: made from scratch, or from an earlier build's by redoing what an edit reaches.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Earlier, Inherited, Resolved, Resolver};
use crate::chunked::ChunkedVec;
use crate::compile::Unit;
use crate::layer::Target;

/// Splitting less work than this among threads costs more than it saves.
const LEAST_BATCH: usize = 512;

#[derive(Clone, Debug, Default)]
pub(crate) struct Resolution {
    pub slots: ChunkedVec<Resolved>,
    /// The slots of the definitions that are invalid, parents first.
    pub invalid: Vec<usize>,
    /// The slots of those that have skipped patches or conflicts, in order.
    pub remarked: Vec<usize>,
}

impl Resolver<'_> {
    pub fn resolve(&self, earlier: &[Earlier]) -> Resolution {
        let (mut inherited, selectors) = (vec![None::<Inherited>; self.plan.recipes.len()], self.selectors_key());
        for generation in self.plan.generations.iter() {
            let inherit = |&slot: &u32| {
                let parent = self.plan.recipes[slot as usize].parent().and_then(|parent| inherited[parent].as_ref());
                self.inherited(slot as usize, parent, earlier)
            };
            let done: Vec<_> = generation.par_iter().with_min_len(LEAST_BATCH).map(inherit).collect();
            generation.iter().zip(done).for_each(|(&slot, done)| inherited[slot as usize] = Some(done));
        }
        let finish = |(slot, done): (usize, Option<Inherited>)| {
            self.finished(slot, done.expect("every definition is in a generation"), selectors, earlier)
        };
        let slots: Vec<_> = inherited.into_par_iter().enumerate().with_min_len(LEAST_BATCH).map(finish).collect();
        let mut resolution = Resolution { slots: slots.into(), ..Resolution::default() };
        self.note(0..resolution.slots.len(), &mut resolution);
        earlier.iter().take(1).for_each(|(_, slots)| resolution.slots.share_with(slots));
        resolution
    }

    /// From `old`, which was made of `old_units` with the same schema, plan and vetoes.
    pub fn update(&self, old: &Resolution, old_units: &[Arc<Unit>], earlier: &[Earlier]) -> Resolution {
        let reached = self.reached_by_edits(old_units);
        if reached.len() > LEAST_BATCH.max(old.slots.len() / 4) {
            return self.resolve(earlier);
        }
        let mut order = Vec::from_iter(reached.iter().copied());
        order.sort_by_cached_key(|&slot| self.ancestry(slot).count());
        let (mut resolution, selectors) = (old.clone(), self.selectors_key());
        for &slot in &order {
            let parent = self.plan.recipes[slot].parent().map(|parent| &resolution.slots[parent].inherited);
            let inherited = self.inherited(slot, parent, earlier);
            resolution.slots[slot] = self.finished(slot, inherited, selectors, earlier);
        }
        resolution.invalid.retain(|slot| !reached.contains(slot));
        resolution.remarked.retain(|slot| !reached.contains(slot));
        self.note(order.into_iter(), &mut resolution);
        resolution
    }

    /// The slots whose layers differ from those in `old_units`, and their descendants.
    fn reached_by_edits(&self, old_units: &[Arc<Unit>]) -> FxHashSet<usize> {
        let (mut reached, mut pending) = (FxHashSet::default(), Vec::new());
        for (unit, range) in
            self.plan.layers.iter().filter(|(unit, _)| !Arc::ptr_eq(&self.units[*unit], &old_units[*unit]))
        {
            for (new, old) in
                self.units[*unit].layers[range.clone()].iter().zip(&old_units[*unit].layers[range.clone()])
            {
                if let Target::Own(id, _) | Target::Named(id) | Target::Final(id) = new.target
                    && new.fingerprint != old.fingerprint
                {
                    pending.extend(self.names.slot(id));
                }
            }
        }
        while let Some(slot) = pending.pop() {
            if reached.insert(slot) {
                pending.extend(self.plan.children(slot));
            }
        }
        reached
    }

    fn note(&self, slots: impl Iterator<Item = usize>, resolution: &mut Resolution) {
        for slot in slots {
            let resolved = &resolution.slots[slot];
            if resolved.remarks.is_some() {
                resolution.remarked.push(slot);
            }
            if !self.is_valid(slot, resolved) && !self.is_orphan(slot) {
                resolution.invalid.push(slot);
            }
        }
        resolution.invalid.sort_by_cached_key(|&slot| (self.ancestry(slot).count(), slot));
        resolution.remarked.sort_unstable();
    }
}
