//! Finds the write, and so the pack, that made a definition invalid.

use std::collections::BTreeMap;
use std::ops::Bound;

use rustc_hash::FxHashSet;
use starloom_pack::{Code, Diagnostic, nearest};
use ustr::Ustr;

use super::{AppliedOp, LayerId, Resolved, Resolver};
use crate::build::Problem;
use crate::layer::{Op, Target, Verb, dotted};
use crate::schema::Violation;
use crate::value::{Table, Value};

/// Finding a culprit replays the definition, so only so many of one definition's faults are followed up.
const MAX_FAULTS: usize = 100;

/// Something wrong with a definition, and the operation after which it was so.
struct Fault<'a> {
    path: Vec<Ustr>,
    cause: Option<AppliedOp<'a>>,
    what: String,
    help: Option<String>,
}

/// What is wrong where `op` has nothing to work on.
pub(super) fn miss(op: &Op) -> String {
    let (needs, verb) = match op.verb {
        Verb::Add => ("number", "add to"),
        Verb::Multiply => ("number", "multiply"),
        Verb::Append => ("list", "append to"),
        _ => ("list", "remove from"),
    };
    format!("there is no {needs} `{}` to {verb}", dotted(&op.path))
}

fn out_of_range(path: &[Ustr], value: &Value, rule: &str) -> String {
    format!("`{}` comes to {value}, but it must be {rule}", dotted(path))
}

/// The operator of a sum or product, and whether it goes up. A change of sign has none.
fn direction(op: &Op) -> Option<(Verb, bool)> {
    match (op.verb, &op.operand) {
        (Verb::Add, Value::Number(by)) => Some((op.verb, *by > 0.0)),
        (Verb::Multiply, Value::Number(by)) if *by > 0.0 => Some((op.verb, *by > 1.0)),
        _ => None,
    }
}

impl<'a> Resolver<'a> {
    /// Whether a layer is one that a generator wrote about another pack's definition, or about a descendant of one.
    pub fn is_skippable(&self, id: LayerId) -> bool {
        let (Target::Own(target, _) | Target::Named(target) | Target::Final(target)) = self.layer(id).target else {
            return false;
        };
        let is_foreign = |slot| self.ancestry(slot).any(|at| self.names.all[at].pack != id.pack);
        self.units[id.unit as usize].document.source.is_lua() && self.names.slot(target).is_some_and(is_foreign)
    }

    /// The [skippable](Self::is_skippable) layers that make a definition invalid, each with what is wrong.
    pub fn skippable_causes(&self, slot: usize, resolved: &Resolved) -> Vec<(LayerId, String)> {
        let (layers, mut causes) = (self.evidence(slot, resolved), Vec::new());
        for fault in self.faults(&layers, !self.names.all[slot].is_abstract) {
            let is_patch_to_field = |id: &LayerId| {
                let layer = self.layer(*id);
                !matches!(layer.target, Target::Own(..)) && layer.ops.iter().any(|op| op.touches(&fault.path))
            };
            // A generated patch gives way even where a later pack's is the one that tips the field over.
            let patches: Vec<_> =
                layers.iter().copied().filter(|id| is_patch_to_field(id) && self.is_skippable(*id)).collect();
            let cause = fault.cause.map(|cause| cause.layer).or(self.plan.recipes[slot].body);
            let Some(first) = cause.filter(|&id| self.is_skippable(id)).or(patches.last().copied()) else { continue };
            // Its pack's later patches to the field go with it, or each could cost a build of its own.
            let later = patches.into_iter().skip_while(|id| *id != first).filter(|id| id.pack == first.pack);
            let reason = format!("in `{}`, {}", self.names.all[slot].id, fault.what);
            causes.extend(later.chain([first]).map(|id| (id, reason.clone())));
        }
        causes
    }

    /// The layers up to the step at which a definition is invalid.
    pub fn evidence(&self, slot: usize, resolved: &Resolved) -> Vec<LayerId> {
        let mut layers = self.history(slot, resolved);
        if !resolved.inherited.is_valid {
            layers.truncate(layers.len() - self.plan.recipes[slot].finals().len());
        }
        layers
    }

    /// The [`evidence`](Self::evidence) that is left once the packs that are `gone` are. `None` where they may have had
    /// a part in the other layers too, so that only a build can tell.
    pub fn evidence_without(&self, slot: usize, resolved: &Resolved, gone: &[bool]) -> Option<Vec<LayerId>> {
        let (lost, kept): (Vec<_>, Vec<_>) =
            self.evidence(slot, resolved).into_iter().partition(|id| gone[id.pack as usize]);
        let needs_the_gone = |id: &LayerId| self.scopes.seen_by(id.pack as usize).any(|seen| gone[seen]);
        // Which selectors apply depends on every layer before them.
        let may_change_selectors =
            |id: &LayerId| resolved.inherited.is_valid && !matches!(self.layer(*id).target, Target::Final(_));
        if !kept.iter().any(needs_the_gone) && !lost.iter().any(may_change_selectors) { Some(kept) } else { None }
    }

    /// An error for each write that makes one of these definitions invalid, given the layers with it. A write that
    /// reaches many children is reported once.
    pub fn errors(&self, definitions: impl IntoIterator<Item = (usize, Vec<LayerId>)>) -> Vec<Problem> {
        let (mut problems, mut blamed) = (Vec::new(), FxHashSet::default());
        for (slot, layers) in definitions {
            let is_concrete = !self.names.all[slot].is_abstract;
            for fault in self.faults(&layers, is_concrete) {
                let cause = fault.cause.map(|cause| self.culprit(cause, &fault.path, &layers, is_concrete));
                if cause.is_none_or(|cause| blamed.insert((cause.layer, cause.op.span))) {
                    problems.push(self.problem(slot, fault, cause, &layers));
                }
            }
        }
        problems
    }

    /// Given one definition with one fault, the errors that later packs will get in turn as each culprit goes. One pass
    /// finds them where every later write pushes the field the same way, so that none can mend it. Otherwise it is empty.
    pub fn later_culprits(&self, slot: usize, layers: &[LayerId]) -> Vec<Problem> {
        let root = &self.schema.root;
        let faults = self.faults(layers, false);
        let Some((path, cause)) = faults.first().and_then(|fault| Some((&fault.path, fault.cause?))) else {
            return Vec::new();
        };
        let (before, after) = layers.split_at(layers.iter().position(|id| *id == cause.layer).unwrap_or(0));
        let writes = after.iter().flat_map(|&id| self.layer(id).ops.iter().map(move |op| (id, op)));
        let writes: Vec<_> = writes.filter(|(_, op)| op.touches(path)).collect();
        let is_alike = |&(id, op): &(LayerId, &Op)| {
            let is_patch = matches!(self.layer(id).target, Target::Named(_) | Target::Final(_));
            is_patch && direction(op).is_some() && direction(op) == direction(cause.op)
        };
        let is_one_each = writes.windows(2).all(|pair| pair[0].0.pack < pair[1].0.pack);
        if !is_one_each || !writes.iter().all(is_alike) || before.iter().any(|id| id.pack > cause.layer.pack) {
            return Vec::new();
        }
        let (mut fields, mut gone, mut problems) = (self.replay(before, |_, _| {}), FxHashSet::default(), Vec::new());
        for (layer, op) in writes {
            // It may go with that pack, or write something else without it.
            if self.scopes.seen_by(layer.pack as usize).any(|seen| gone.contains(&seen)) {
                break;
            }
            let mut result = fields.clone();
            let what = match (op.apply(&mut result, root), root.lookup(&result, path)) {
                (Ok(()), Some((holds, value))) => holds.broken_by(value).map(|rule| out_of_range(path, value, &rule)),
                _ => Some(miss(op)),
            };
            let Some(what) = what else {
                fields = result;
                continue;
            };
            gone.insert(layer.pack as usize);
            if layer != cause.layer {
                let fault = Fault { path: path.clone(), cause: None, what, help: faults[0].help.clone() };
                let applied = AppliedOp { layer, op, has_missed: false };
                problems.push(self.problem(slot, fault, Some(applied), &before[before.len().saturating_sub(3)..]));
            }
        }
        problems
    }

    fn faults(&self, layers: &[LayerId], is_concrete: bool) -> Vec<Fault<'a>> {
        let root = &self.schema.root;
        let (mut faults, mut spoiled) = (Vec::new(), BTreeMap::<&[Ustr], AppliedOp>::new());
        let fields = self.replay(layers, |applied, fields| {
            let path = &*applied.op.path;
            if applied.has_missed && faults.len() < MAX_FAULTS {
                let help = Some(self.advice(path, fields));
                faults.push(Fault { path: path.into(), cause: Some(applied), what: miss(applied.op), help });
            } else if root.lookup(fields, path).is_some() && root.broken_at(fields, path).is_none() {
                spoiled.remove(path);
            } else {
                spoiled.entry(path).or_insert(applied);
            }
        });
        let omissions = if is_concrete { root.omissions(&fields) } else { Vec::new() };
        let fault = |Violation { path, rule, found }: Violation| {
            let what = match found {
                Some(found) => out_of_range(&path, &found, &rule),
                None => format!("`{}` has no default, and must be set to {rule}", dotted(&path)),
            };
            // A table that must not be there was made by a write to something in it.
            let first = spoiled.range::<[Ustr], _>((Bound::Included(path.as_slice()), Bound::Unbounded)).next();
            let cause = first.filter(|(written, _)| written.starts_with(&path)).map(|(_, cause)| *cause);
            Fault { cause, path, what, help: None }
        };
        faults.extend(root.violations(&fields).into_iter().chain(omissions).take(MAX_FAULTS).map(fault));
        faults
    }

    /// For an operator that found nothing at `path`: the nearest key that is there.
    fn advice(&self, path: &[Ustr], fields: &Table) -> String {
        let lookup = |depth| self.schema.root.lookup(fields, &path[..depth]).map(|(_, value)| value);
        let depth = (1..=path.len()).take_while(|&depth| lookup(depth).is_some()).count();
        let near = match (lookup(depth), path.get(depth)) {
            (Some(Value::Table(table)), Some(key)) => nearest(key, table.iter().map(|(key, _)| key)),
            (Some(value), None) => return format!("it is {value}"),
            _ => None,
        };
        near.map_or_else(|| "set it first, with `=`".into(), |key| format!("did you mean `{key}`?"))
    }

    /// A patch to a parent applies before the child's own layers, though its pack may be a stranger to the child's.
    /// Where the child is sound without such patches, the one that tips it over is at fault.
    fn culprit(&self, cause: AppliedOp<'a>, path: &[Ustr], layers: &[LayerId], is_concrete: bool) -> AppliedOp<'a> {
        let is_body = matches!(self.layer(cause.layer).target, Target::Own(..));
        let is_foreign = |id: &LayerId| {
            let is_later = id.pack > cause.layer.pack
                || (is_body && !self.scopes.sees(cause.layer.pack as usize, id.pack as usize));
            is_later && matches!(self.layer(*id).target, Target::Named(_))
        };
        let write = |layer: &LayerId| {
            let op = self.layer(*layer).ops.iter().rfind(|op| op.touches(path))?;
            Some(AppliedOp { layer: *layer, op, has_missed: false })
        };
        let earlier = layers.iter().take_while(|id| **id != cause.layer);
        let suspects: Vec<_> = earlier.filter(|id| is_foreign(id)).filter_map(write).collect();
        let is_sound_before = |count: &usize| {
            let later: FxHashSet<_> = suspects[*count..].iter().map(|suspect| suspect.layer).collect();
            let kept: Vec<_> = layers.iter().copied().filter(|id| !later.contains(id)).collect();
            self.faults(&kept, is_concrete).iter().all(|fault| fault.path != path)
        };
        let sound = (0..suspects.len()).collect::<Vec<_>>().partition_point(is_sound_before);
        sound.checked_sub(1).map_or(cause, |last| suspects[last])
    }

    fn problem(&self, slot: usize, fault: Fault, cause: Option<AppliedOp>, layers: &[LayerId]) -> Problem {
        let name = &self.names.all[slot];
        let (unit, span) = cause.map_or_else(|| self.heading(slot), |cause| (cause.layer.unit, cause.op.span));
        let writes = layers.iter().flat_map(|id| self.layer(*id).ops.iter().map(move |op| (id, op)));
        let writes: Vec<_> = writes.filter(|(_, op)| op.touches(&fault.path)).collect();
        let others = writes.iter().filter(|(id, op)| (id.unit, op.span) != (unit, span));
        let addresses: Vec<_> = others
            .rev()
            .take(3)
            .map(|(id, op)| self.units[id.unit as usize].document.source.address(op.span))
            .collect();
        let also = (!addresses.is_empty()).then(|| format!("it is also written at {}", addresses.join(", ")));
        let error =
            Diagnostic::error(Code::InvalidResult, format!("in {} `{}`, {}", self.names.name, name.id, fault.what));
        Problem {
            diagnostic: self.units[unit as usize]
                .document
                .source
                .place(Diagnostic { help: fault.help.or(also), ..error }, span),
            involved: writes.iter().map(|(id, _)| id.pack as usize).collect(),
        }
    }
}
