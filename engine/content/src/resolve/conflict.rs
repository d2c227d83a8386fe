//! Finds the fields on which the order of two unrelated packs decides the result.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use serde_json::Value as Json;
use ustr::Ustr;

use super::{LayerId, Resolver};
use crate::layer::{Op, Path, Verb};
use crate::value::Table;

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
        (verb != Verb::Set && self.ops.iter().all(|op| op.verb == verb)).then_some(verb)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|writer| writer.ops.iter().map(|op| (op.verb, &op.path, &op.operand)));
        self.orderless_verb().is_some_and(|verb| other.orderless_verb() == Some(verb)) || own.eq(others)
    }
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
        let start = std::cell::LazyCell::new(|| self.replay(&self.lineage(slot), |_, _| {}));
        let clash = |path: &&[Ustr]| {
            let mut places: Vec<_> =
                (1..=path.len()).filter_map(|depth| by_path.get(&path[..depth])).flatten().collect();
            places.sort();
            let writers = writers(places.into_iter().map(|&place| writes[place]).filter(|write| write.2.touches(path)));
            let packs = self.rivals(path, &writers, || &start);
            (!packs.is_empty()).then(|| Clash { path: (*path).into(), packs })
        };
        by_path.keys().filter_map(clash).collect()
    }

    /// The packs of which some two, swapped, change what is at `path`.
    fn rivals<'t>(&self, path: &[Ustr], writers: &[Writer], start: impl Fn() -> &'t Table) -> Vec<Ustr> {
        if writers.windows(2).all(|pair| pair[0].step != pair[1].step || pair[0].agrees_with(&pair[1])) {
            return Vec::new();
        }
        let overwrites: Vec<_> = writers.iter().map(|writer| writer.ops.iter().any(|op| op.overwrites(path))).collect();
        let outcome = |swapped: &Range<usize>| {
            let at = |place| {
                if place == swapped.start {
                    swapped.end
                } else if place == swapped.end {
                    swapped.start
                } else {
                    place
                }
            };
            let from = (0..writers.len()).rfind(|&place| overwrites[at(place)]).unwrap_or(0);
            let mut fields = start().clone();
            for op in (from..writers.len()).flat_map(|place| &writers[at(place)].ops) {
                op.apply(&mut fields, &self.schema.root).ok()?;
            }
            self.schema.root.lookup(&fields, path).map(|(holds, value)| holds.complete(value))
        };
        let actual = outcome(&(0..0));
        let mut is_rival = vec![false; writers.len()];
        // Whatever comes before the last overwrite makes no difference, so one of a pair is that or after it.
        for later in (overwrites.iter().rposition(|&does| does).unwrap_or(0)..writers.len()).rev() {
            for earlier in (0..later).rev().take_while(|&earlier| writers[earlier].step == writers[later].step) {
                let (a, b) = (&writers[earlier], &writers[later]);
                let is_known = is_rival[earlier] && is_rival[later];
                if is_known || self.scopes.sees(a.pack, b.pack) || self.scopes.sees(b.pack, a.pack) || a.agrees_with(b)
                {
                    continue;
                }
                if !is_same(
                    actual.as_ref(),
                    outcome(&(earlier..later)).as_ref(),
                    overwrites[earlier] || overwrites[later],
                ) {
                    (is_rival[earlier], is_rival[later]) = (true, true);
                }
            }
        }
        let mut packs = Vec::new();
        for (writer, _) in writers.iter().zip(is_rival).filter(|(_, is_rival)| *is_rival) {
            packs.retain(|pack| *pack != self.scopes.ids[writer.pack]);
            packs.push(self.scopes.ids[writer.pack]);
        }
        packs
    }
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

/// Rounding error is no difference, nor is the order in which items were appended.
fn is_same(a: Option<&Json>, b: Option<&Json>, does_order_count: bool) -> bool {
    match (a, b) {
        (Some(Json::Array(a)), Some(Json::Array(b))) if !does_order_count => {
            let [mut a, mut b] = [a, b].map(|items| items.iter().map(Json::to_string).collect::<Vec<_>>());
            a.sort();
            b.sort();
            a == b
        }
        _ => match a.and_then(Json::as_f64).zip(b.and_then(Json::as_f64)) {
            Some((a, b)) => (a - b).abs() <= 1e-12 * a.abs().max(b.abs()),
            None => a == b,
        },
    }
}
