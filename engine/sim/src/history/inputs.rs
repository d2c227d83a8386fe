//! What has reached a match from outside, in order, and the memory that it keeps alive.

use std::collections::VecDeque;
use std::sync::Arc;

use starloom_loader::Catalog;

use super::Input;
use super::timeline::Snapshot;

/// A step on the way from one tick to the next.
#[derive(Clone)]
pub enum Action {
    Take(Input),
    /// Stands for a run of reloads, whose catalogs are gone. Each may have changed the world for good, so the last
    /// alone would not do.
    Restore(Arc<Snapshot>),
}

#[derive(Clone)]
struct Entry {
    /// How many ticks had run.
    tick: u64,
    step: Action,
    /// The catalog that it replaced, if any. History needs that for as long as it has this entry.
    replaced: Option<Arc<Catalog>>,
    bytes: usize,
}

#[derive(Clone, Default)]
pub struct Inputs {
    entries: VecDeque<Entry>,
    bytes: usize,
}

impl Inputs {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// `before` is the catalog that was in force.
    pub fn push(&mut self, tick: u64, input: Input, before: Arc<Catalog>) {
        let (bytes, replaced) = match &input {
            Input::Command(..) => (0, None),
            Input::Console(.., line) => (line.len(), None),
            Input::Reload(catalog) => (before.unshared_bytes(catalog), Some(before)),
        };
        self.push_entry(Entry { tick, step: Action::Take(input), replaced, bytes: bytes + size_of::<Entry>() });
    }

    fn push_entry(&mut self, entry: Entry) {
        self.bytes += entry.bytes;
        self.entries.push_back(entry);
    }

    fn first_at(&self, tick: u64) -> usize {
        self.entries.partition_point(|entry| entry.tick < tick)
    }

    fn at(&self, tick: u64) -> impl Iterator<Item = &Entry> {
        self.entries.range(self.first_at(tick)..).take_while(move |entry| entry.tick == tick)
    }

    /// What leads from the end of `tick` to the start of the next.
    pub fn actions_at(&self, tick: u64) -> Vec<Action> {
        let mut steps: Vec<_> = self.at(tick).map(|entry| entry.step.clone()).collect();
        steps.drain(..steps.iter().rposition(|step| matches!(step, Action::Restore(_))).unwrap_or(0));
        steps
    }

    /// All but the reloads.
    pub fn commands_at(&self, tick: u64) -> impl Iterator<Item = &Input> {
        self.at(tick).filter_map(|entry| match &entry.step {
            Action::Take(input) if entry.replaced.is_none() => Some(input),
            _ => None,
        })
    }

    /// Whether the latest input is a reload, and the catalogs that came and went at `tick` hold more than `bytes`.
    pub fn has_reloads_over(&self, tick: u64, bytes: usize) -> bool {
        let passing = || self.at(tick).filter(|entry| entry.replaced.is_some()).skip(1).map(|entry| entry.bytes);
        self.entries.back().is_some_and(|last| last.replaced.is_some()) && passing().sum::<usize>() > bytes
    }

    /// Puts the `present` in the place of its tick's reloads. The commands stay, for a replay under other packs.
    pub fn collapse_reloads(&mut self, present: Snapshot, catalog: &Catalog) {
        let tick = present.tick;
        if !present.can_restore() {
            return;
        }
        let Some(replaced) = self.at(tick).find_map(|entry| entry.replaced.clone()) else { return };
        let commands: Vec<_> = self.at(tick).filter(|entry| entry.replaced.is_none()).cloned().collect();
        self.drop_from(tick);
        commands.into_iter().for_each(|entry| self.push_entry(entry));
        let bytes = present.weight + replaced.unshared_bytes(catalog);
        self.push_entry(Entry { tick, step: Action::Restore(present.into()), replaced: Some(replaced), bytes });
    }

    pub fn drop_before(&mut self, tick: u64) {
        self.bytes -= self.entries.drain(..self.first_at(tick)).map(|entry| entry.bytes).sum::<usize>();
    }

    pub fn drop_from(&mut self, tick: u64) {
        self.bytes -= self.entries.drain(self.first_at(tick)..).map(|entry| entry.bytes).sum::<usize>();
    }
}
