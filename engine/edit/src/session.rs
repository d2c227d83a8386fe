//! A designer's changes in order: made, undone and made again.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;
use starloom_loader::Catalog;
use starloom_pack::{Error, MANIFEST, Profile};

use crate::disk::{Contents, Place, Swap, swap_all};
use crate::plan::{self, Basis};
use crate::syntax::{is_within, literal};
use crate::{Change, WritablePacks};

/// The oldest steps are forgotten once their files come to this many bytes.
const MEMORY: usize = 64 << 20;

/// What one undo takes back.
struct Step {
    label: String,
    swaps: Vec<Swap>,
}

/// A step that is still being made, as during a drag.
struct Gesture {
    step: Step,
    basis: Basis,
}

/// Writes changes to packs, and remembers how to take them back.
#[derive(Default)]
pub struct EditSession {
    writable_packs: WritablePacks,
    profile: Profile,
    open: Option<Gesture>,
    done: Vec<Step>,
    undone: Vec<Step>,
    /// What was last written to each file, which the catalog may not have yet.
    written: BTreeMap<Place, Contents>,
    /// The files of the latest write, until a catalog has them.
    awaited: Vec<Place>,
    /// The values that the latest write should give.
    promises: Vec<(Change, Json)>,
}

impl EditSession {
    /// A session that edits `writable_packs`.
    pub fn new(writable_packs: WritablePacks) -> Self {
        Self { writable_packs, ..Self::default() }
    }

    /// Tells it the player's priorities, which decide where a pack goes in the load order when it gains a dependency.
    pub fn set_profile(&mut self, profile: Profile) {
        self.profile = profile;
    }

    /// Where the packs are.
    pub fn writable_packs(&self) -> &WritablePacks {
        &self.writable_packs
    }

    /// Writes `changes` to the pack `pack`: to its own definitions where they stand, and to others' as patches. They take
    /// the place of all that has been written since the last [`finish`](Self::finish). It returns what the designer
    /// should know of how they were written. On an error no file has changed.
    pub fn write(
        &mut self,
        catalog: &Arc<Catalog>,
        pack: &str,
        label: &str,
        changes: &[Change],
    ) -> Result<Vec<String>, Error> {
        let Gesture { step, basis } = self.open.get_or_insert_with(|| Gesture {
            step: Step { label: String::new(), swaps: Vec::new() },
            basis: Basis::new(catalog.clone(), self.profile.clone()),
        });
        let draft = plan::draft(basis, &self.writable_packs, &self.written, pack, changes)?;
        let mut wanted: BTreeMap<_, _> = step
            .swaps
            .iter()
            .map(|swap| (swap.place.clone(), Swap { to: swap.from.clone(), ..swap.clone() }))
            .collect();
        wanted.extend(draft.swaps.into_iter().map(|swap| (swap.place.clone(), swap)));
        let mut wanted: Vec<Swap> = wanted.into_values().collect();
        // A dependency must be there before the patch that needs it.
        wanted.sort_by_key(|swap| swap.place.file != MANIFEST);
        let from_now = |swap: &Swap| {
            let so_far = step.swaps.iter().find(|earlier| earlier.place == swap.place);
            Swap { from: so_far.map_or(&swap.from, |earlier| &earlier.to).clone(), ..swap.clone() }
        };
        let swaps: Vec<Swap> = wanted.iter().map(from_now).collect();
        swap_all(&swaps)?;
        wanted.retain(|swap| swap.from != swap.to);
        *step = Step { label: label.into(), swaps: wanted };
        self.note(&swaps, draft.promises);
        Ok(draft.notes)
    }

    /// Ends a step. What is written next is undone apart from it.
    pub fn finish(&mut self) {
        let Some(Gesture { step, .. }) = self.open.take().filter(|open| !open.step.swaps.is_empty()) else { return };
        self.undone.clear();
        self.done.push(step);
        let size = |step: &Step| {
            step.swaps.iter().flat_map(|swap| swap.from.iter().chain(&swap.to)).map(|it| it.len()).sum::<usize>()
        };
        let mut total: usize = self.done.iter().map(size).sum();
        while total > MEMORY && self.done.len() > 1 {
            total -= size(&self.done.remove(0));
        }
    }

    /// The label of what [`undo`](Self::undo) would take back.
    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    /// The label of what [`redo`](Self::redo) would do again.
    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }

    /// Takes the last step back, and keeps what has been edited elsewhere since. Where that is on the same lines it
    /// changes nothing, and says so.
    pub fn undo(&mut self) -> Result<(), Error> {
        self.finish();
        let swaps = turn_over(&mut self.done, &mut self.undone)?;
        self.note(&swaps, Vec::new());
        Ok(())
    }

    /// Does the last undone step again, with the same care.
    pub fn redo(&mut self) -> Result<(), Error> {
        self.finish();
        let swaps = turn_over(&mut self.undone, &mut self.done)?;
        self.note(&swaps, Vec::new());
        Ok(())
    }

    /// Forgets a step that cannot be undone, so that those before it can be.
    pub fn skip_undo(&mut self) {
        self.done.pop();
    }

    /// The files of the last step, each as `pack/path`.
    pub fn last_files(&self) -> Vec<String> {
        let step = self.open.as_ref().map(|open| &open.step).or(self.done.last());
        step.iter().flat_map(|step| &step.swaps).map(|swap| swap.place.to_string()).collect()
    }

    /// Whether the last write has yet to reach a catalog that was [`review`](Self::review)ed.
    pub fn is_waiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// Looks at a new catalog. Once that has the last write, it says which values did not come out as they should.
    pub fn review(&mut self, catalog: &Catalog) -> Vec<String> {
        if !self.awaited.iter().all(|place| place.is_loaded(catalog, &self.written[place])) {
            return Vec::new();
        }
        self.awaited.clear();
        let mut shown = BTreeMap::new();
        let broken = |(change, promised): (Change, Json)| {
            let show = || catalog.kind(change.kind).and_then(|kind| kind.show(change.id)).unwrap_or_default();
            let definition = &*shown.entry((change.kind, change.id)).or_insert_with(show);
            let value = change.field.iter().fold(definition, |value, key| &value[key]);
            let complaint = || {
                format!(
                    "`{}` came out as {}, not {}: see its steps",
                    change.dotted(),
                    literal(value, ""),
                    literal(&promised, "")
                )
            };
            (!is_within(value, &promised, plan::TOLERANCE * 2.0)).then(complaint)
        };
        self.promises.drain(..).filter_map(broken).collect()
    }

    fn note(&mut self, swaps: &[Swap], promises: Vec<(Change, Json)>) {
        let changed = || swaps.iter().filter(|swap| swap.from != swap.to);
        if changed().next().is_some() {
            self.written.extend(changed().map(|swap| (swap.place.clone(), swap.to.clone())));
            self.awaited = changed().map(|swap| swap.place.clone()).collect();
            self.promises = promises;
        }
    }
}

/// Reverses the last step of one pile, and puts what that did on the other.
fn turn_over(from: &mut Vec<Step>, to: &mut Vec<Step>) -> Result<Vec<Swap>, Error> {
    let Some(step) = from.last() else { return Ok(Vec::new()) };
    let swaps = step.swaps.iter().rev().map(|swap| swap.reversed().rebased()).collect::<Result<Vec<_>, _>>()?;
    swap_all(&swaps)?;
    to.extend(from.pop().map(|step| Step { swaps: swaps.clone(), ..step }));
    Ok(swaps)
}
