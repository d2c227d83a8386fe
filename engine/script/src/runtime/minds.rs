//! Every agent's mind: attaching and halting it, thinking, sleeping and waking, and carrying it through a reload.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use starloom_behavior::{Edit, Leaves, Progress, SavedNode, Status};
use starloom_kinds::{EntityId, Id};

use super::Shared;
use super::agenda::{Agenda, NEVER};
use super::agent::{Agent, Run};
use super::brain::Brain;
use super::trace::Tracer;
use crate::Data;

pub(super) struct Mind {
    pub agent: Agent,
    pub progress: Progress,
    /// Whether its last think ran no Lua, so that it has no orders, and left it only waiting.
    pub asleep: bool,
    due: u64,
}

/// What is kept of a mind while nothing plays its entity, or its behaviour is absent. Its runs are by saved node.
pub(super) struct Dormant {
    pub behavior: Id,
    pub nodes: Vec<SavedNode>,
    pub runs: Vec<Run>,
    pub asleep: bool,
}

#[derive(Default)]
pub(super) struct Minds {
    /// Kept side by side, mostly in the order in which they think.
    slots: Vec<Option<Mind>>,
    free: Vec<usize>,
    by_entity: BTreeMap<EntityId, usize>,
    pub dormant: BTreeMap<EntityId, Dormant>,
    brains: FxHashMap<Id, Rc<Brain>>,
    pub agenda: Agenda,
    pub tracer: Option<Tracer>,
    /// Room for the agents of one tick.
    batch: Vec<(EntityId, usize)>,
}

impl Minds {
    pub fn get(&self, entity: EntityId) -> Option<&Mind> {
        self.slots[*self.by_entity.get(&entity)?].as_ref()
    }

    /// In the order of their entities.
    pub fn iter(&self) -> impl Iterator<Item = &Mind> {
        self.by_entity.values().filter_map(|&slot| self.slots[slot].as_ref())
    }

    pub fn think(&mut self, shared: &Shared) {
        let now = shared.tick();
        self.agenda.take(now, &mut self.batch);
        for (entity, slot) in self.batch.drain(..) {
            let Some(mind) = self.slots[slot].as_mut().filter(|mind| mind.agent.entity == entity && mind.due <= now)
            else {
                continue;
            };
            let mut idle_until = None;
            if shared.host.borrow_mut().begin_think(entity) {
                let Mind { agent, progress, .. } = mind;
                let has_called = match &mut self.tracer {
                    None => agent.with_leaves(shared, |brain, leaves| progress.tick(&brain.tree, now, leaves)).1,
                    Some(tracer) => tracer.think(shared, agent, progress, now),
                };
                idle_until = if has_called { None } else { progress.idle_until(&agent.brain.tree) };
            }
            mind.asleep = idle_until.is_some();
            mind.due = self.agenda.book(entity, slot, mind.agent.brain.period, idle_until.unwrap_or(0));
        }
    }

    /// Makes an entity's mind what the host says that it should be. `edits` keeps the edit from each old behaviour's
    /// tree, for the other agents on it.
    pub fn sync(&mut self, shared: &Shared, entity: EntityId, edits: &mut FxHashMap<Id, Edit>) {
        let (wanted, content) = (shared.host.borrow().mind(entity), shared.content());
        let exists = |behavior: Id| self.brains.contains_key(&behavior) || content.behavior(behavior).is_some();
        let Some((behavior, overrides)) = wanted.filter(|(behavior, _)| exists(*behavior)) else {
            return self.retire(shared, entity);
        };
        let brain = self.brains.entry(behavior).or_insert_with(|| Rc::new(Brain::new(shared, behavior))).clone();
        let is_same = |old: Id| old == behavior || content.current_id("behavior", &old) == Some(behavior);
        match self.get(entity).map(|mind| &mind.agent) {
            Some(agent) if Rc::ptr_eq(&agent.brain, &brain) && agent.params.overrides == overrides => return,
            Some(agent) if !is_same(agent.brain.behavior) => self.retire(shared, entity),
            _ => {}
        }
        let (now, params, tree) = (shared.tick(), brain.params(shared, overrides), &brain.tree);
        let restored;
        let (progress, edit, runs, asleep) = match (self.remove(entity), self.dormant.remove(&entity)) {
            (Some(Mind { mut agent, progress, asleep, .. }), _) => {
                let edit = edits.entry(agent.brain.behavior).or_insert_with(|| Edit::between(&agent.brain.tree, tree));
                let (carried, _) =
                    agent.with_leaves(shared, |_, old| edit.carry(&progress, tree, now, |node| old.halt(node)));
                (carried, Some(&*edit), agent.detach(), asleep)
            }
            (None, Some(dormant)) if is_same(dormant.behavior) => {
                let progress;
                (progress, restored) = Progress::restore(&dormant.nodes, tree, now);
                (progress, Some(&restored), dormant.runs, dormant.asleep)
            }
            (None, _) => (Progress::new(tree), None, Vec::new(), false),
        };
        let mut agent = Agent::attach(shared, entity, brain, params);
        agent.adopt(runs, |node| edit?.follow(node).filter(|&to| progress.status(to) == Some(Status::Running)));
        let mind = Mind { agent, progress, asleep, due: NEVER };
        self.tracer.iter_mut().for_each(|tracer| tracer.follow(shared, &mind));
        self.insert(mind);
    }

    /// Halts an entity's tree, and keeps what outlasts a run in case the behaviour comes back.
    pub fn retire(&mut self, shared: &Shared, entity: EntityId) {
        let Some(Mind { mut agent, mut progress, .. }) = self.remove(entity) else { return };
        self.tracer.iter_mut().for_each(|tracer| tracer.retire(shared, entity));
        agent.with_leaves(shared, |brain, leaves| progress.halt(&brain.tree, |node| leaves.halt(node)));
        let nodes: Vec<_> = progress.save(&agent.brain.tree).into_iter().map(|(_, node)| node).collect();
        if !nodes.is_empty() {
            self.dormant
                .insert(entity, Dormant { behavior: agent.brain.behavior, nodes, runs: Vec::new(), asleep: false });
        }
        agent.detach();
    }

    /// Moves every mind to new content. The VMs must just have forgotten their changed files.
    pub fn reload(&mut self, shared: &Shared) {
        self.brains.retain(|_, brain| Rc::strong_count(brain) > 1 && brain.is_current(shared));
        let mut entities: Vec<_> = self.by_entity.keys().chain(self.dormant.keys()).copied().collect();
        entities.sort();
        let mut edits = FxHashMap::default();
        entities.into_iter().for_each(|entity| self.sync(shared, entity, &mut edits));
    }

    pub fn listens(&self, name: &str) -> bool {
        self.brains.values().any(|brain| brain.waits.contains_key(name))
    }

    /// Tells the `wait_for` nodes that an event is for.
    pub fn hear(&mut self, shared: &Shared, name: &str, event: &Data) {
        let subject = event.get("entity").as_entity();
        let is_widely_heard = |brain: &Rc<Brain>| {
            brain
                .waits
                .get(name)
                .into_iter()
                .flatten()
                .any(|&node| subject.is_none() || brain.nodes[node].hears_anyone())
        };
        let hearers: Vec<_> = match self.brains.values().any(is_widely_heard) {
            true => self.by_entity.values().copied().collect(),
            false => subject.and_then(|entity| self.by_entity.get(&entity).copied()).into_iter().collect(),
        };
        for slot in hearers {
            let Some(Mind { agent, progress, asleep, due }) = &mut self.slots[slot] else { continue };
            let is_addressed = subject.is_none_or(|subject| subject == agent.entity);
            for &node in agent.brain.waits.get(name).into_iter().flatten() {
                if (is_addressed || agent.brain.nodes[node].hears_anyone()) && progress.hear(node) {
                    agent.keep_event(shared, node, event);
                    if std::mem::take(asleep) {
                        self.agenda.cancel(agent.entity, slot, *due);
                        *due = self.agenda.book(agent.entity, slot, agent.brain.period, 0);
                    }
                }
            }
        }
    }

    fn insert(&mut self, mut mind: Mind) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        let Agent { entity, brain, .. } = &mind.agent;
        let idle_until = mind.asleep.then(|| mind.progress.idle_until(&brain.tree)).flatten();
        mind.asleep = idle_until.is_some();
        mind.due = self.agenda.book(*entity, slot, brain.period, idle_until.unwrap_or(0));
        self.by_entity.insert(*entity, slot);
        self.slots[slot] = Some(mind);
    }

    fn remove(&mut self, entity: EntityId) -> Option<Mind> {
        let slot = self.by_entity.remove(&entity)?;
        self.free.push(slot);
        self.slots[slot].take().inspect(|mind| self.agenda.cancel(entity, slot, mind.due))
    }
}
