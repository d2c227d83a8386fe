//! Applies each definition's layers.
//!
//! There are two results for each definition: what its children inherit (its parent, its body and the patches that
//! name it), and the finished value (with `"*"`, `"#tag"` and `final` patches). Each is known by a key that covers
//! exactly the layers that made it, so an edit recomputes only what it reaches.

mod blame;
mod conflict;
mod plan;
mod renames;
mod resolution;
mod vetoes;
mod warnings;

use std::sync::Arc;

use smallvec::SmallVec;
use ustr::Ustr;

pub use conflict::Conflict;
pub(crate) use plan::{LayerId, Plan, PlanInput};
pub(crate) use renames::renamed_path;
pub(crate) use resolution::Resolution;
pub(crate) use vetoes::Veto;
pub use vetoes::Vetoes;

use crate::chunked::ChunkedVec;
use crate::compile::Unit;
use crate::definition::{Definition, words};
use crate::layer::{Layer, Op, Target, dotted};
use crate::names::KindNames;
use crate::schema::{HIDDEN, KindSchema, TAGS, Type};
use crate::scope::Scopes;
use crate::source::Span;
use crate::value::{Table, fingerprint, mix};
use conflict::Clash;
use plan::Ancestry;

/// What a definition's children inherit.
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

/// A kind as an earlier build resolved it.
pub(crate) type Earlier<'a> = (&'a KindNames, &'a ChunkedVec<Resolved>);

impl<'a> Resolver<'a> {
    pub fn layer(&self, id: LayerId) -> &'a Layer {
        self.plan.layer(id, self.units)
    }

    /// Conflicts depend on who depends on whom, so that counts too.
    fn with_patch(&self, key: u64, id: &LayerId) -> u64 {
        mix(mix(key, self.layer(*id).fingerprint), self.scopes.relations[id.pack as usize])
    }

    fn selectors_key(&self) -> u64 {
        self.plan.selectors.iter().fold(0, |key, id| self.with_patch(key, id))
    }

    fn inherited(&self, slot: usize, parent: Option<&Inherited>, earlier: &[Earlier]) -> Inherited {
        let start = parent.map_or(self.schema.fingerprint, |parent| parent.key);
        let key = self.inheritable(slot).fold(start, |key, id| mix(key, self.layer(id).fingerprint));
        let before = self.before(earlier, slot).map(|before| &before.inherited).find(|before| before.key == key);
        before.cloned().unwrap_or_else(|| self.inherit(slot, parent, key))
    }

    fn finished(&self, slot: usize, inherited: Inherited, selectors_key: u64, earlier: &[Earlier]) -> Resolved {
        let key = mix(mix(inherited.key, selectors_key), self.names.all[slot].is_abstract.into());
        let key = self.plan.recipes[slot].patches.iter().fold(key, |key, id| self.with_patch(key, id));
        let key = self.vetoes(slot).map(fingerprint).fold(key, mix);
        let before = self.before(earlier, slot).find(|before| before.key == key);
        before.cloned().unwrap_or_else(|| self.finish(slot, inherited, key, earlier))
    }

    fn vetoes(&self, slot: usize) -> impl Iterator<Item = &Veto> {
        self.vetoes
            .selectors
            .get(&self.names.all[slot].id)
            .into_iter()
            .flatten()
            .filter(|veto| veto.kind == self.names.name)
    }

    /// What earlier builds made of the definition in `slot`. Most edits move no definition, which spares a search.
    fn before<'e>(&self, earlier: &'e [Earlier], slot: usize) -> impl Iterator<Item = &'e Resolved> {
        let id = self.names.all[slot].id;
        earlier.iter().filter_map(move |(names, resolved)| {
            let has_stayed = names.all.get(slot).is_some_and(|name| name.id == id);
            resolved.get(if has_stayed { slot } else { names.slot(id)? })
        })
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
        let ancestors: Vec<_> = self.ancestry(slot).skip(1).collect();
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
    pub fn replay(&self, layers: &[LayerId], mut watch: impl FnMut(AppliedOp<'a>, &Table)) -> Table {
        let mut fields = Table::default();
        let last_body = layers.iter().rposition(|id| matches!(self.layer(*id).target, Target::Own(..))).unwrap_or(0);
        for (place, &layer) in layers.iter().enumerate() {
            for op in self.layer(layer).ops.iter().filter(|op| place >= last_body || op.path[0] != *HIDDEN) {
                let has_missed = op.apply(&mut fields, &self.schema.root).is_err();
                watch(AppliedOp { layer, op, has_missed }, &fields);
            }
        }
        fields
    }

    /// Whether a broken `extends`, reported elsewhere, leaves the definition's value unknown.
    pub fn is_orphan(&self, slot: usize) -> bool {
        self.ancestry(slot).any(|at| self.plan.recipes[at].ancestry == Ancestry::Broken)
    }

    /// `slot`, its parent's, and so on.
    fn ancestry(&self, slot: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(slot), |&at| self.plan.recipes[at].parent())
    }

    pub fn is_valid(&self, slot: usize, Resolved { inherited, definition, remarks, .. }: &Resolved) -> bool {
        let must_be_whole = self.schema.has_required && !self.names.all[slot].is_abstract;
        inherited.is_valid
            && remarks.as_ref().is_none_or(|remarks| !remarks.has_bad_final)
            && (!must_be_whole || self.schema.root.omissions(&definition.fields()).is_empty())
    }

    /// The unit and the place of a definition's heading.
    pub fn heading(&self, slot: usize) -> (u32, Span) {
        let name = self.names.all[slot];
        (name.document, name.block(&self.units[name.document as usize].document).span)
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
pub(crate) struct AppliedOp<'a> {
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
            Some(_) => root.broken_at(fields, &op.path)?,
            None => root.omissions(fields).into_iter().find(|omission| *omission.path == *op.path)?.rule,
        };
        Some(format!("`{}` must be {rule}", dotted(&op.path)))
    };
    let Some(reason) = missed.or_else(|| layer.ops.iter().find_map(invalid)) else { return Ok(()) };
    before.into_iter().for_each(|(key, value)| fields.restore(key, value));
    Err(reason)
}
