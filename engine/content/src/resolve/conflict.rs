//! Finds the fields on which the order of two unrelated packs decides the result.
//!
//! Trying each pair of packs the other way round would cost the cube of their number. Instead, each pack's writes to a
//! field are sorted into classes whose members can be swapped freely, and only two from different classes conflict.

use std::collections::BTreeMap;
use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value as Json;
use ustr::Ustr;

use super::{LayerId, Resolver};
use crate::layer::{Op, Path, Verb};
use crate::value::{Table, Value};

/// A field whose value depends on the order of packs that know nothing of each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    /// The definition's kind.
    pub kind: String,
    /// The definition's id.
    pub id: String,
    /// Such as `projectile.speed`.
    pub field: String,
    /// In load order.
    pub packs: Vec<String>,
    /// The one whose write applies last.
    pub winner: String,
}

#[derive(Debug)]
pub(super) struct Clash {
    pub path: Path,
    /// In the order in which they apply.
    pub packs: Vec<Ustr>,
}

/// What one pack does to one field in one step.
struct Writer<'a> {
    step: usize,
    pack: usize,
    ops: Vec<&'a Op>,
}

impl Writer<'_> {
    /// The operator, where it uses only one and that one gives the same whatever the order.
    fn orderless_verb(&self) -> Option<Verb> {
        let verb = self.ops.first()?.verb;
        if verb != Verb::Set && self.ops.iter().all(|op| op.verb == verb) { Some(verb) } else { None }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|writer| writer.ops.iter().map(|op| (op.verb, &op.path, &op.operand)));
        self.orderless_verb().is_some_and(|verb| other.orderless_verb() == Some(verb)) || own.eq(others)
    }

    /// The one number that its sums and products leave as it is, which is infinite where it only adds. Two writers
    /// with the same can be swapped. `None` where it changes no number.
    fn fixed_point(&self) -> Option<String> {
        let (factor, offset) = self.ops.iter().fold((1.0, 0.0), |(factor, offset), op| match (op.verb, &op.operand) {
            (Verb::Add, Value::Number(by)) => (factor, offset + by),
            (Verb::Multiply, Value::Number(by)) => (factor * by, offset * by),
            _ => (factor, offset),
        });
        match (factor, offset) {
            (1.0, 0.0) => None,
            (1.0, _) => Some(rounded(f64::INFINITY)),
            _ => Some(rounded(offset / (1.0 - factor))),
        }
    }

    /// What it does to each item of a list.
    fn item_edits(&self) -> FxHashMap<&Value, ItemEdit> {
        let mut edits = FxHashMap::default();
        for op in &self.ops {
            let Value::List(items) = &op.operand else { continue };
            for item in items.iter() {
                let edit = edits.entry(item).or_insert(ItemEdit::Append);
                match (op.verb, &mut *edit) {
                    (Verb::Remove, _) => *edit = ItemEdit::Remove { appended_again: 0 },
                    (_, ItemEdit::Remove { appended_again }) => *appended_again += 1,
                    (_, ItemEdit::Append) => {}
                }
            }
        }
        edits
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ItemEdit {
    Append,
    Remove { appended_again: usize },
}

impl<'a> Resolver<'a> {
    /// The conflicts among a definition's patches, of which `selectors` are the `"*"` and `"#tag"` ones that applied.
    pub(super) fn clashes(&self, slot: usize, selectors: &[LayerId]) -> Vec<Clash> {
        let recipe = &self.plan.recipes[slot];
        let steps = [recipe.named(), selectors, recipe.finals()];
        let is_shared = |step: &[LayerId]| step.iter().any(|id| id.pack != step[0].pack);
        if !(is_shared(recipe.named())
            || is_shared(recipe.finals())
            || (self.plan.may_selectors_clash && is_shared(selectors)))
        {
            return Vec::new();
        }
        let in_step = |(step, layers): (usize, &[LayerId])| layers.iter().map(|id| (step, *id)).collect::<Vec<_>>();
        let layers = steps.into_iter().enumerate().flat_map(in_step);
        let writes =
            layers.flat_map(|(step, id)| self.layer(id).ops.iter().map(move |op| (step, id.pack as usize, op)));
        let writes: Vec<_> = writes.collect();
        let mut by_path = BTreeMap::<&[Ustr], Vec<usize>>::new();
        writes.iter().enumerate().for_each(|(place, write)| by_path.entry(&write.2.path).or_default().push(place));
        let clash = |path: &&[Ustr]| {
            let mut places: Vec<_> =
                (1..=path.len()).filter_map(|depth| by_path.get(&path[..depth])).flatten().collect();
            places.sort();
            let writers = writers(places.into_iter().map(|&place| writes[place]).filter(|write| write.2.touches(path)));
            let packs = self.rivals(path, &writers);
            (!packs.is_empty()).then(|| Clash { path: (*path).into(), packs })
        };
        by_path.keys().filter_map(clash).collect()
    }

    /// The packs of which some two, swapped, change what is at `path`.
    fn rivals(&self, path: &[Ustr], writers: &[Writer]) -> Vec<Ustr> {
        if writers.windows(2).all(|pair| pair[0].step != pair[1].step || pair[0].agrees_with(&pair[1])) {
            return Vec::new();
        }
        let mut is_rival = vec![false; writers.len()];
        let overwrite = writers.iter().rposition(|writer| overwrites(writer, path));
        if let Some(last) = overwrite {
            self.mark_rivals(writers, &self.overwrite_classes(path, writers, last), last, &mut is_rival);
        }
        let edits = || writers.iter().enumerate().skip(overwrite.map_or(0, |last| last + 1));
        let sums: Vec<_> = edits().filter_map(|(place, writer)| Some((place, writer.fixed_point()?))).collect();
        self.mark_rivals(writers, &sums, 0, &mut is_rival);
        // The order of a list's items does not count, so each item is like a field of its own, which `remove` overwrites.
        let mut by_item = FxHashMap::<_, Vec<_>>::default();
        for (place, writer) in edits() {
            writer
                .item_edits()
                .into_iter()
                .for_each(|(item, edit)| by_item.entry(item).or_default().push((place, edit)));
        }
        for classes in by_item.values() {
            if let Some(&(last, _)) = classes.iter().rfind(|(_, edit)| *edit != ItemEdit::Append) {
                self.mark_rivals(writers, classes, last, &mut is_rival);
            }
        }
        let mut seen = FxHashSet::default();
        let rivals =
            writers.iter().zip(is_rival).rev().filter(|(writer, is_rival)| *is_rival && seen.insert(writer.pack));
        let mut packs: Vec<_> = rivals.map(|(writer, _)| self.scopes.ids[writer.pack]).collect();
        packs.reverse();
        packs
    }

    /// A writer that overwrites is classed by the value that it leaves. All that would change the value of the `last`
    /// one make a further class, `None`.
    fn overwrite_classes(&self, path: &[Ustr], writers: &[Writer], last: usize) -> Vec<(usize, Option<String>)> {
        let root = &self.schema.root;
        let after = |writer: &Writer, mut fields: Table| {
            writer.ops.iter().for_each(|op| _ = op.apply(&mut fields, root));
            fields
        };
        let outcome = |fields: &Table| match root.lookup(fields, path).map(|(holds, value)| holds.complete(value)) {
            Some(Json::Number(number)) => rounded(number.as_f64().unwrap_or_default()),
            other => other.unwrap_or_default().to_string(),
        };
        let winning = after(&writers[last], Table::default());
        let winning_outcome = outcome(&winning);
        let class = |(place, writer): (usize, &Writer)| {
            if overwrites(writer, path) {
                return Some((place, Some(outcome(&after(writer, Table::default())))));
            }
            if outcome(&after(writer, winning.clone())) != winning_outcome { Some((place, None)) } else { None }
        };
        writers.iter().enumerate().filter_map(class).collect()
    }

    /// Marks each writer that has an unrelated one of another class in its step. What comes before the writer
    /// `decisive` is overwritten, so one of the two must be that or a later one.
    fn mark_rivals<C: Hash + Eq>(
        &self,
        writers: &[Writer],
        classes: &[(usize, C)],
        decisive: usize,
        is_rival: &mut [bool],
    ) {
        for step in classes.chunk_by(|a, b| writers[a.0].step == writers[b.0].step) {
            let [all, live] = [0, decisive].map(|first| {
                let mut packs = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
                for (place, class) in step.iter().filter(|(place, _)| *place >= first) {
                    packs.entry(class).or_default().push(writers[*place].pack);
                }
                packs
            });
            for (place, class) in step {
                let (pack, partners) = (writers[*place].pack, if *place >= decisive { &all } else { &live });
                let mut others = partners.iter().filter(|(other, _)| **other != class).flat_map(|(_, packs)| packs);
                is_rival[*place] |=
                    others.any(|&other| !self.scopes.sees(pack, other) && !self.scopes.sees(other, pack));
            }
        }
    }
}

fn overwrites(writer: &Writer, path: &[Ustr]) -> bool {
    writer.ops.iter().any(|op| op.overwrites(path))
}

fn writers<'a>(writes: impl Iterator<Item = (usize, usize, &'a Op)>) -> Vec<Writer<'a>> {
    let mut writers: Vec<Writer> = Vec::new();
    for (step, pack, op) in writes {
        match writers.last_mut().filter(|last| (last.step, last.pack) == (step, pack)) {
            Some(last) => last.ops.push(op),
            None => writers.push(Writer { step, pack, ops: vec![op] }),
        }
    }
    writers
}

/// Rounding error is no difference. Adding zero turns -0 into 0.
fn rounded(number: f64) -> String {
    format!("{:.11e}", number + 0.0)
}
