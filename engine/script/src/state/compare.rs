//! Hashing and comparing states by what their tables hold, whether or not those are shared.
//!
//! A script may keep a definition, or its params, in memory. A save then holds a copy, so that after a load the two
//! are no longer the same table. That is no difference unless it comes to change a value.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;
use starloom_kinds::{EntityId, Id};
use starloom_pack::Hash;

use super::{Heap, PackState, Root, Saved, SavedTable, ScriptState, State, TreeState};
use crate::runtime::SavedAccount;

/// Where two states first differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The pack whose state it is, if it is one pack's.
    pub pack: Option<String>,
    /// The entity that it is about, if any.
    pub entity: Option<EntityId>,
    /// What differs, such as `memory.route[2]`.
    pub field: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.field)?;
        self.entity.iter().try_for_each(|entity| write!(out, " of entity {entity}"))?;
        self.pack.iter().try_for_each(|pack| write!(out, " in pack {pack}"))
    }
}

fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("saved state is plain data")
}

impl State {
    /// What the packs will still owe when the next tick begins.
    fn debts(&self) -> Vec<(Id, SavedAccount)> {
        self.accounts.iter().filter_map(|(&pack, account)| Some((pack, account.carried_over()?))).collect()
    }
}

impl ScriptState {
    /// A hash of the whole state, in which a shared table counts as its copies would.
    pub fn fingerprint(&self) -> Hash {
        let state = &self.0;
        let packs = state.packs.iter().map(|(id, pack)| (id, &pack.streams, root_hashes(&pack.heap)));
        let packs: Vec<_> = packs.filter(|(_, streams, roots)| !streams.is_empty() || !roots.is_empty()).collect();
        let bytes =
            append(Vec::new(), &(&state.mode, state.seed, &state.started, packs, &state.trees, &state.overruns));
        let bytes = append(bytes, &(state.timers_started, &state.timers, state.remains_limit, &state.remains));
        Hash::of(&append(bytes, &(&state.absent_trees, &state.failed, state.debts(), &state.unread_storage)))
    }

    /// The first difference between two states.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let (a, b, nothing) = (&self.0, &other.0, PackState::default());
        let in_pack = |id: &String| {
            let [a, b] = [a, b].map(|state| state.packs.get(id).unwrap_or(&nothing));
            let in_stream = |entity: EntityId| (if entity.0 > 0 { Some(entity) } else { None }, "math.random".into());
            let (entity, field) =
                in_heaps(&a.heap, &b.heap).or_else(|| first_key(&a.streams, &b.streams).map(in_stream))?;
            Some(Difference { pack: Some(id.clone()), entity, field })
        };
        let about = |entity, field: String| Difference { pack: None, entity, field };
        let in_tree = |entity| about(Some(entity), in_trees(a.trees.get(&entity), b.trees.get(&entity)));
        let rest = [
            ("the mode", (&a.mode, a.seed) != (&b.mode, b.seed)),
            ("which rules have started", a.started != b.started),
            ("timers", (a.timers_started, &a.timers) != (b.timers_started, &b.timers)),
            ("what is remembered of the dead", (a.remains_limit, &a.remains) != (b.remains_limit, &b.remains)),
            ("the trees of absent behaviors", a.absent_trees != b.absent_trees),
            ("scripts' overruns", a.overruns != b.overruns),
            ("which rules have failed to start", a.failed != b.failed),
            ("game.storage", a.unread_storage != b.unread_storage),
            ("packs' budgets", a.debts() != b.debts()),
        ];
        (keys(&a.packs, &b.packs).into_iter().find_map(in_pack))
            .or_else(|| first_key(&a.trees, &b.trees).map(in_tree))
            .or_else(|| rest.iter().find(|(_, differs)| *differs).map(|(field, _)| about(None, (*field).to_owned())))
    }
}

fn keys<'a, K: Ord, V>(a: &'a BTreeMap<K, V>, b: &'a BTreeMap<K, V>) -> BTreeSet<&'a K> {
    a.keys().chain(b.keys()).collect()
}

fn first_key<K: Ord + Copy, V: PartialEq>(a: &BTreeMap<K, V>, b: &BTreeMap<K, V>) -> Option<K> {
    keys(a, b).into_iter().find(|key| a.get(key) != b.get(key)).copied()
}

fn in_trees(a: Option<&TreeState>, b: Option<&TreeState>) -> String {
    let Some((a, b)) = a.zip(b) else { return "the tree".into() };
    let (longer, shorter) = if a.nodes.len() >= b.nodes.len() { (&a.nodes, &b.nodes) } else { (&b.nodes, &a.nodes) };
    let first = (0..longer.len()).find(|&index| longer.get(index) != shorter.get(index));
    let parent = |&index: &usize| longer[index].parent.map(|at| at as usize).filter(|&at| at < index);
    let mut path: Vec<_> = std::iter::successors(first, parent).map(|index| &*longer[index].segment).collect();
    path.reverse();
    if path.is_empty() { "the tree".into() } else { format!("node {}", path.join("/")) }
}

/// The entity and path of the first differing value, looking through both heaps side by side.
fn in_heaps(a: &Heap, b: &Heap) -> Option<(Option<EntityId>, String)> {
    let (empty, mut seen) = (SavedTable::default(), FxHashSet::default());
    for root in keys(&a.roots, &b.roots) {
        // For each pair of inner tables, the key and the earlier pair that led to it.
        let mut trail: Vec<([Saved; 2], Option<usize>)> = Vec::new();
        let mut waiting = VecDeque::from([(a.roots.get(root).copied(), b.roots.get(root).copied(), None)]);
        while let Some((in_a, in_b, via)) = waiting.pop_front() {
            let [ours, theirs] =
                [(a, in_a), (b, in_b)].map(|(heap, at)| at.map_or(&empty, |at| &heap.tables[at as usize]));
            let last = first_differing_key((a, ours), (b, theirs));
            if last.is_some() || ours.frozen != theirs.frozen {
                let steps: Vec<_> = std::iter::successors(via, |&at: &usize| trail[at].1).collect();
                // The keys are told as the heap that has the last one has them.
                let side = last.map_or(0, |(side, _)| side);
                let keys = steps.iter().rev().map(|&at| trail[at].0[side]).chain(last.map(|(_, key)| key));
                return Some((root.entity(), root.path([a, b][side], &keys.collect::<Vec<_>>())));
            }
            for (x, y) in ours.fields.iter().zip(&theirs.fields) {
                for pair in [(x.0, y.0), (x.1, y.1)] {
                    if let (Saved::Table(in_a), Saved::Table(in_b)) = pair
                        && seen.insert((in_a, in_b))
                    {
                        trail.push(([x.0, y.0], via));
                        waiting.push_back((Some(in_a), Some(in_b), Some(trail.len() - 1)));
                    }
                }
            }
        }
    }
    None
}

/// The first key that only one table has, or whose values differ, leaving aside what is inside inner tables. It comes
/// after 0 if it is ours, or 1 if theirs.
fn first_differing_key((a, ours): (&Heap, &SavedTable), (b, theirs): (&Heap, &SavedTable)) -> Option<(usize, Saved)> {
    let same = |x: Saved, y: Saved| match (x, y) {
        (Saved::Text(_), Saved::Text(_)) | (Saved::Named(_), Saved::Named(_)) | (Saved::Table(_), Saved::Table(_)) => {
            a.order(x, b, y).is_eq()
        }
        _ => x == y,
    };
    let differing = |at: usize| match (ours.fields.get(at), theirs.fields.get(at)) {
        (Some(x), Some(y)) if same(x.0, y.0) && same(x.1, y.1) => None,
        (Some(x), Some(y)) if a.order(x.0, b, y.0).is_gt() => Some((1, y.0)),
        (Some(x), _) => Some((0, x.0)),
        (None, y) => y.map(|y| (1, y.0)),
    };
    (0..ours.fields.len().max(theirs.fields.len())).find_map(differing)
}

/// The hash of each root that is not empty. A table's hash is made of those of its keys and values. A way back to a
/// table that is still being hashed counts as a constant.
fn root_hashes(heap: &Heap) -> Vec<(Root, [u8; 32])> {
    let strings: Vec<_> = heap.strings.iter().map(|text| Hash::of(text)).collect();
    let mut hashes: Vec<Option<Hash>> = vec![None; heap.tables.len()];
    // Tables can nest far deeper than the call stack could.
    let (mut stack, mut bytes) = (Vec::new(), Vec::new());
    let mut hash_from = |top: u32| {
        stack.push((top, false));
        while let Some((index, has_inner_hashed)) = stack.pop() {
            let table = &heap.tables[index as usize];
            if has_inner_hashed {
                bytes.clear();
                bytes.push(table.frozen.into());
                for &value in table.fields.iter().flat_map(|(key, value)| [key, value]) {
                    let (value, inner) = match value {
                        Saved::Text(at) => (Saved::Text(0), Some(strings[at as usize])),
                        Saved::Named(at) => (Saved::Named(0), Some(strings[at as usize])),
                        Saved::Table(at) => (Saved::Table(0), hashes[at as usize]),
                        plain => (plain, None),
                    };
                    bytes = append(std::mem::take(&mut bytes), &value);
                    inner.iter().for_each(|hash| bytes.extend_from_slice(&hash.0));
                }
                hashes[index as usize] = Some(Hash::of(&bytes));
            } else if hashes[index as usize].is_none() {
                hashes[index as usize] = Some(Hash::default());
                stack.push((index, true));
                let inner = |value: Saved| if let Saved::Table(at) = value { Some((at, false)) } else { None };
                stack.extend(table.fields.iter().flat_map(|&(key, value)| [key, value]).filter_map(inner));
            }
        }
        hashes[top as usize].unwrap_or_default().0
    };
    let filled = heap.roots.iter().filter(|&(_, &index)| heap.tables[index as usize] != SavedTable::default());
    filled.map(|(&root, &index)| (root, hash_from(index))).collect()
}
