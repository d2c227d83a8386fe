//! Applies each definition's layers.
//!
//! There are two results for each definition: what its children inherit (its parent, its body and the patches that
//! name it), and the finished value (with `"*"`, `"#tag"` and `final` patches). Each is known by a key that covers
//! exactly the layers that made it, so an edit recomputes only what it reaches.

mod blame;
mod conflict;
mod plan;
mod renames;
mod warnings;

use std::sync::Arc;

use rayon::prelude::*;
use smallvec::SmallVec;
use ustr::{Ustr, UstrMap};

pub use conflict::Conflict;
pub(crate) use plan::{LayerId, Plan};
pub(crate) use renames::renamed_path;

use crate::chunked::ChunkedVec;
use crate::compile::Unit;
use crate::definition::{Definition, words};
use crate::layer::{Layer, Op, Target, dotted};
use crate::names::KindNames;
use crate::schema::{HIDDEN, KindSchema, TAGS, Type};
use crate::scope::Scopes;
use crate::value::{Table, fingerprint, mix};
use conflict::Clash;
use plan::Ancestry;

/// Splitting less work than this among threads costs more than it saves.
const LEAST_BATCH: usize = 512;

/// Steps 1 to 3 of a definition.
#[derive(Clone, Debug)]
struct Inherited {
    key: u64,
    fields: Arc<Table>,
    is_valid: bool,
}

/// What went amiss in finishing a definition. It has no places, so it stays true when lines move.
#[derive(Debug, Default)]
struct Remarks {
    /// Each selector that would have made it invalid, by its place in the plan, with the reason.
    skipped: Vec<(usize, String)>,
    clashes: Vec<Clash>,
    has_bad_final: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Resolved {
    inherited: Inherited,
    key: u64,
    pub definition: Arc<Definition>,
    remarks: Option<Arc<Remarks>>,
}

impl PartialEq for Resolved {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && Arc::ptr_eq(&self.definition, &other.definition)
    }
}

/// One kind's layers, and the work on them.
#[derive(Clone, Copy)]
pub(crate) struct Resolver<'a> {
    pub schema: &'a KindSchema,
    pub names: &'a KindNames,
    pub plan: &'a Plan,
    pub units: &'a [Arc<Unit>],
    pub scopes: &'a Scopes,
    pub vetoes: &'a Vetoes,
}

/// The `"*"` and `"#tag"` patches that must skip a definition for a reason that its schema cannot show, by its id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vetoes(pub(crate) UstrMap<Vec<Veto>>);

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Veto {
    pub kind: Ustr,
    /// The layer's fingerprint.
    pub patch: u64,
    pub reason: String,
}

/// A kind as an earlier build resolved it.
pub(crate) type Earlier<'a> = (&'a KindNames, &'a ChunkedVec<Resolved>);

impl<'a> Resolver<'a> {
    pub fn layer(&self, id: LayerId) -> &'a Layer {
        self.plan.layer(id, self.units)
    }

    /// `relations` has a fingerprint of each pack's dependencies, on which conflicts depend.
    pub fn resolve(&self, earlier: &[Earlier], relations: &[u64]) -> Vec<Resolved> {
        let fold = |key, id: &LayerId| mix(mix(key, self.layer(*id).fingerprint), relations[id.pack as usize]);
        let selectors_key = self.plan.selectors.iter().fold(0, fold);
        let finish = |(slot, inherited): (usize, Inherited)| {
            let recipe = &self.plan.recipes[slot];
            let key = mix(mix(inherited.key, selectors_key), self.names.all[slot].is_abstract.into());
            let key = self.vetoes(slot).map(fingerprint).fold(recipe.patches.iter().fold(key, fold), mix);
            let mut before = self.before(earlier, slot);
            before
                .find(|before| before.key == key)
                .cloned()
                .unwrap_or_else(|| self.finish(slot, inherited, key, earlier))
        };
        self.all_inherited(earlier).into_par_iter().enumerate().with_min_len(LEAST_BATCH).map(finish).collect()
    }

    fn vetoes(&self, slot: usize) -> impl Iterator<Item = &Veto> {
        self.vetoes.0.get(&self.names.all[slot].id).into_iter().flatten().filter(|veto| veto.kind == self.names.name)
    }

    /// What earlier builds made of the definition in `slot`. Most edits move no definition, which spares a search.
    fn before<'e>(&self, earlier: &'e [Earlier], slot: usize) -> impl Iterator<Item = &'e Resolved> {
        let id = self.names.all[slot].id;
        earlier.iter().filter_map(move |(names, resolved)| {
            let has_stayed = names.all.get(slot).is_some_and(|name| name.id == id);
            resolved.get(if has_stayed { slot } else { names.slot(id)? })
        })
    }

    fn all_inherited(&self, earlier: &[Earlier]) -> Vec<Inherited> {
        let mut done: Vec<Option<Inherited>> = vec![None; self.plan.recipes.len()];
        for generation in self.plan.generations.iter() {
            let inherit = |&slot: &u32| {
                let recipe = &self.plan.recipes[slot as usize];
                let parent = recipe.parent().and_then(|parent| done[parent].as_ref());
                let start = parent.map_or(self.schema.fingerprint, |parent| parent.key);
                let key = self.inheritable(slot as usize).fold(start, |key, id| mix(key, self.layer(id).fingerprint));
                let before = self
                    .before(earlier, slot as usize)
                    .map(|before| &before.inherited)
                    .find(|before| before.key == key);
                before.cloned().unwrap_or_else(|| self.inherit(slot as usize, parent, key))
            };
            let all_inherited: Vec<_> = generation.par_iter().with_min_len(LEAST_BATCH).map(inherit).collect();
            generation.iter().zip(all_inherited).for_each(|(&slot, inherited)| done[slot as usize] = Some(inherited));
        }
        done.into_iter().flatten().collect()
    }

    /// A definition's body and the patches that its children inherit.
    fn inheritable(&self, slot: usize) -> impl Iterator<Item = LayerId> {
        let recipe = &self.plan.recipes[slot];
        recipe.body.into_iter().chain(recipe.named().iter().copied())
    }

    fn inherit(&self, slot: usize, parent: Option<&Inherited>, key: u64) -> Inherited {
        let root = &self.schema.root;
        let mut fields = match parent {
            Some(parent) => Table::clone(&parent.fields),
            None => Table::with_capacity(self.plan.recipes[slot].body.map_or(0, |id| self.layer(id).ops.len())),
        };
        fields.remove(*HIDDEN);
        let misses = self.inheritable(slot).filter(|id| !self.layer(*id).apply(&mut fields, root)).count();
        Inherited { key, is_valid: misses == 0 && root.violations(&fields).is_empty(), fields: Arc::new(fields) }
    }

    /// The selectors that match a definition, each with its place in the plan.
    fn selectors(&self, slot: usize, inherited: &Inherited) -> impl Iterator<Item = (usize, LayerId)> {
        let (plan, mut places) = (self.plan, SmallVec::<[usize; 8]>::new());
        if inherited.is_valid && !self.names.all[slot].is_abstract {
            places.extend_from_slice(&plan.wildcards);
            if !plan.by_tag.is_empty() {
                places.extend(
                    words(inherited.fields.get(*TAGS)).filter_map(|tag| plan.by_tag.get(tag)).flatten().copied(),
                );
                places.sort_unstable();
                places.dedup();
            }
        }
        let layer = move |place| *plan.renamed_selectors.get(&(slot, place)).unwrap_or(&plan.selectors[place]);
        places.into_iter().map(move |place| (place, layer(place)))
    }

    fn finish(&self, slot: usize, inherited: Inherited, key: u64, earlier: &[Earlier]) -> Resolved {
        let (root, finals) = (&self.schema.root, self.plan.recipes[slot].finals());
        let (mut remarks, mut applied) = (Remarks::default(), SmallVec::<[_; 8]>::new());
        let mut draft = Draft { inherited: &inherited.fields, keys: SmallVec::new(), fields: Table::default() };
        for (place, id) in self.selectors(slot, &inherited) {
            let layer = self.layer(id);
            let veto = self.vetoes(slot).find(|veto| veto.patch == layer.fingerprint);
            match veto.map_or_else(|| try_selector(layer, draft.open(layer), root), |veto| Err(veto.reason.clone())) {
                Ok(()) => applied.push(id),
                Err(reason) => remarks.skipped.push((place, reason)),
            }
        }
        for layer in finals.iter().map(|id| self.layer(*id)) {
            remarks.has_bad_final |= !layer.apply(draft.open(layer), root);
        }
        remarks.has_bad_final |= !finals.is_empty() && !root.violations(&draft.fields).is_empty();
        remarks.clashes = self.clashes(slot, &applied);
        let fresh = draft.into_definition();
        let same = self.before(earlier, slot).map(|before| &before.definition).find(|old| fresh.has_same_value(old));
        let definition = same.cloned().unwrap_or_else(|| Arc::new(fresh));
        let has_remarks = remarks.has_bad_final || !remarks.skipped.is_empty() || !remarks.clashes.is_empty();
        Resolved { inherited, key, definition, remarks: has_remarks.then(|| Arc::new(remarks)) }
    }

    /// The layers of a definition's ancestors, the oldest first, and then its own body.
    fn lineage(&self, slot: usize) -> Vec<LayerId> {
        let ancestors: Vec<_> =
            std::iter::successors(self.plan.recipes[slot].parent(), |&at| self.plan.recipes[at].parent()).collect();
        ancestors
            .iter()
            .rev()
            .flat_map(|&ancestor| self.inheritable(ancestor))
            .chain(self.plan.recipes[slot].body)
            .collect()
    }

    /// Every layer that made a definition, in order.
    pub fn history(&self, slot: usize, resolved: &Resolved) -> Vec<LayerId> {
        let recipe = &self.plan.recipes[slot];
        let is_skipped =
            |place| resolved.remarks.iter().flat_map(|remarks| &remarks.skipped).any(|skip| skip.0 == place);
        let selectors =
            self.selectors(slot, &resolved.inherited).filter(|(place, _)| !is_skipped(*place)).map(|(_, id)| id);
        let patches = recipe.named().iter().copied().chain(selectors).chain(recipe.finals().iter().copied());
        self.lineage(slot).into_iter().chain(patches).collect()
    }

    /// Applies `layers` to the defaults, and shows `watch` the fields after each operation.
    pub fn replay(&self, layers: &[LayerId], mut watch: impl FnMut(Moment<'a>, &Table)) -> Table {
        let mut fields = Table::default();
        let last_body = layers.iter().rposition(|id| matches!(self.layer(*id).target, Target::Own(..))).unwrap_or(0);
        for (place, &layer) in layers.iter().enumerate() {
            for op in self.layer(layer).ops.iter().filter(|op| place >= last_body || op.path[0] != *HIDDEN) {
                let has_missed = op.apply(&mut fields, &self.schema.root).is_err();
                watch(Moment { layer, op, has_missed }, &fields);
            }
        }
        fields
    }

    /// Whether a broken `extends`, reported elsewhere, leaves the definition's value unknown.
    fn is_orphan(&self, slot: usize) -> bool {
        let mut line = std::iter::successors(Some(slot), |&at| self.plan.recipes[at].parent());
        line.any(|at| self.plan.recipes[at].ancestry == Ancestry::Broken)
    }
}

/// A definition being finished. It copies only the fields that a patch writes.
struct Draft<'a> {
    inherited: &'a Arc<Table>,
    keys: SmallVec<[Ustr; 4]>,
    fields: Table,
}

impl Draft<'_> {
    /// A table that has all that `layer` works on.
    fn open(&mut self, layer: &Layer) -> &mut Table {
        for key in layer.ops.iter().map(|op| op.path[0]) {
            if !self.keys.contains(&key) {
                self.keys.push(key);
                self.fields.restore(key, self.inherited.get(key).cloned());
            }
        }
        &mut self.fields
    }

    fn into_definition(self) -> Definition {
        let overrides = self.keys.iter().map(|&key| (key, self.fields.get(key).cloned()));
        Definition::new(self.inherited.clone(), overrides.collect())
    }
}

/// One operation in a replay.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub layer: LayerId,
    pub op: &'a Op,
    has_missed: bool,
}

/// Applies a `"*"` or `"#tag"` patch to valid fields, or leaves them as they were and says why it must be skipped.
fn try_selector(layer: &Layer, fields: &mut Table, root: &Type) -> Result<(), String> {
    let before: SmallVec<[_; 4]> = layer.ops.iter().map(|op| (op.path[0], fields.get(op.path[0]).cloned())).collect();
    let missed = layer.ops.iter().find(|op| op.apply(fields, root).is_err()).map(blame::miss);
    let invalid = |op: &Op| {
        let rule = match root.lookup(fields, &op.path) {
            Some((holds, value)) => holds.broken_by(value)?,
            None => root.omissions(fields).into_iter().find(|omission| *omission.path == *op.path)?.rule,
        };
        Some(format!("`{}` must be {rule}", dotted(&op.path)))
    };
    let Some(reason) = missed.or_else(|| layer.ops.iter().find_map(invalid)) else { return Ok(()) };
    before.into_iter().for_each(|(key, value)| fields.restore(key, value));
    Err(reason)
}
