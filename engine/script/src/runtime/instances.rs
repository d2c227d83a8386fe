//! Every agent's instance of its tree: attaching and halting it, thinking, sleeping and waking, and carrying it through a reload.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_behavior::{Kind, Leaves, Progress, SavedNode};
use starloom_kinds::{EntityId, Id};

use super::Shared;
use super::agent::{Agent, Run};
use super::budget::takes_turn;
use super::compiled::{CompiledBehavior, Params};
use super::schedule::{NEVER, ThinkSchedule};
use super::trace::Tracer;
use crate::Data;

pub(super) struct TreeInstance {
    pub agent: Agent,
    pub progress: Progress,
    /// Whether its last think ran no Lua, so that it has no orders, and left it only waiting.
    pub asleep: bool,
    due: u64,
}

impl TreeInstance {
    /// An instance that goes on from `dormant`, or else starts afresh.
    fn new(shared: &Shared, mut agent: Agent, dormant: Option<Dormant>) -> Self {
        let Some(Dormant { outline, nodes, runs, asleep, .. }) = dormant else {
            return Self { progress: Progress::new(&agent.compiled.tree), agent, asleep: false, due: NEVER };
        };
        let (tree, now) = (&agent.compiled.tree, shared.tick());
        let edit = agent.compiled.edit_from(outline.as_ref().unwrap_or(tree.outline()));
        let (saved, places) = Progress::restore(&nodes, edit.old(), now);
        // The code of what has gone has gone too, so nothing is halted.
        let progress = edit.carry(&saved, tree, now, |_| {});
        agent.runs = runs;
        agent.move_runs(|place| edit.follow((*places.get(place)?)?), &progress);
        Self { agent, progress, asleep, due: NEVER }
    }

    /// Goes on in another version of its tree. What cannot go on is halted by the old code.
    fn carry_over(&mut self, shared: &Shared, compiled: Rc<CompiledBehavior>, params: Rc<Params>) {
        let Self { agent, progress, .. } = self;
        let (edit, now) = (compiled.edit_from(agent.compiled.tree.outline()), shared.tick());
        (*progress, _) =
            agent.with_leaves(shared, |_, old| edit.carry(progress, &compiled.tree, now, |node| old.halt(node)));
        agent.change_behavior(shared, compiled, params);
        agent.move_runs(|node| edit.follow(node), progress);
    }

    /// Books its next think. One that is asleep stays so only if its tree has nothing to do but wait.
    #[inline]
    fn book(&mut self, schedule: &mut ThinkSchedule, slot: usize) {
        let Agent { entity, compiled, .. } = &self.agent;
        let idle_until = if self.asleep { self.progress.idle_until(&compiled.tree) } else { None };
        self.asleep = idle_until.is_some();
        self.due = schedule.book(*entity, slot, compiled.period, idle_until.unwrap_or(0));
    }

    fn book_anew(&mut self, schedule: &mut ThinkSchedule, slot: usize) {
        schedule.cancel(self.agent.entity, slot, self.due);
        self.book(schedule, slot);
    }
}

/// What is kept of an instance while nothing plays its entity, or its behavior is absent. Its runs are by saved node.
pub(super) struct Dormant {
    pub behavior: Id,
    /// That of the tree which the nodes are from. An old save has none.
    pub outline: Option<Arc<str>>,
    pub nodes: Vec<SavedNode>,
    pub runs: Vec<Run>,
    pub asleep: bool,
}

#[derive(Default)]
pub(super) struct TreeInstances {
    /// Kept side by side, mostly in the order in which they think.
    slots: Vec<Option<TreeInstance>>,
    free: Vec<usize>,
    by_entity: BTreeMap<EntityId, usize>,
    pub dormant: BTreeMap<EntityId, Dormant>,
    /// How far each entity had come in the behaviors that are absent, while another plays it.
    pub absent: BTreeMap<EntityId, BTreeMap<Id, Dormant>>,
    behaviors: FxHashMap<Id, Rc<CompiledBehavior>>,
    pub schedule: ThinkSchedule,
    pub tracer: Option<Tracer>,
    /// Room for the agents of one tick.
    batch: Vec<(EntityId, usize)>,
}

impl TreeInstances {
    pub fn get(&self, entity: EntityId) -> Option<&TreeInstance> {
        self.slots[*self.by_entity.get(&entity)?].as_ref()
    }

    /// In the order of their entities.
    pub fn iter(&self) -> impl Iterator<Item = &TreeInstance> {
        self.by_entity.values().filter_map(|&slot| self.slots[slot].as_ref())
    }

    pub fn think(&mut self, shared: &Shared) {
        let now = shared.tick();
        self.schedule.take(now, &mut self.batch);
        for (entity, slot) in self.batch.drain(..) {
            let Some(instance) =
                self.slots[slot].as_mut().filter(|instance| instance.agent.entity == entity && instance.due <= now)
            else {
                continue;
            };
            instance.asleep = false;
            let is_skipped = shared.budgets.is_alert.get()
                && !takes_turn(entity, now, instance.agent.compiled.period, instance.agent.slowdown());
            if !is_skipped && shared.host.borrow_mut().begin_think(entity) {
                let TreeInstance { agent, progress, .. } = instance;
                let has_called = match &mut self.tracer {
                    None => agent.with_leaves(shared, |compiled, leaves| progress.tick(&compiled.tree, now, leaves)).1,
                    Some(tracer) => tracer.think(shared, agent, progress, now),
                };
                instance.asleep = !has_called;
            }
            instance.book(&mut self.schedule, slot);
        }
    }

    /// Makes an entity's instance what the host says that it should be.
    pub fn sync(&mut self, shared: &Shared, entity: EntityId) {
        let wanted = shared.host.borrow().behavior(entity);
        let wanted = wanted.and_then(|(behavior, overrides)| Some((self.compiled(shared, behavior)?, overrides)));
        let Some((compiled, overrides)) = wanted else { return self.retire(shared, entity) };
        let behavior = compiled.behavior;
        let is_same = |old: Id| old == behavior || shared.content().current_id("behavior", &old) == Some(behavior);
        if let Some(&slot) = self.by_entity.get(&entity)
            && let Some(instance) =
                self.slots[slot].as_mut().filter(|instance| is_same(instance.agent.compiled.behavior))
        {
            let old = &instance.agent.compiled;
            if !Rc::ptr_eq(old, &compiled) || instance.agent.params.overrides != overrides {
                let params = compiled.params(shared, overrides);
                instance.carry_over(shared, compiled, params);
                self.tracer.iter_mut().for_each(|tracer| tracer.follow(shared, instance));
                instance.book_anew(&mut self.schedule, slot);
            }
            return;
        }
        self.retire(shared, entity);
        let dormant = self.take_dormant(shared, entity, is_same);
        let params = compiled.params(shared, overrides);
        let instance = TreeInstance::new(shared, Agent::attach(shared, entity, compiled, params), dormant);
        self.tracer.iter_mut().for_each(|tracer| tracer.follow(shared, &instance));
        self.insert(instance);
    }

    /// What was kept of an entity's progress in the behavior that is to play it. That in any other is dropped, unless
    /// the other is only absent.
    fn take_dormant(&mut self, shared: &Shared, entity: EntityId, is_wanted: impl Fn(Id) -> bool) -> Option<Dormant> {
        if let Some(dormant) = self.dormant.remove(&entity) {
            if is_wanted(dormant.behavior) {
                return Some(dormant);
            } else if shared.content().behavior(dormant.behavior).is_none() {
                let kept = Dormant { runs: Vec::new(), asleep: false, ..dormant };
                self.absent.entry(entity).or_default().insert(kept.behavior, kept);
            }
        }
        let kept = self.absent.get_mut(&entity)?;
        let dormant = kept.remove(&kept.keys().copied().find(|&behavior| is_wanted(behavior))?)?;
        if kept.is_empty() {
            self.absent.remove(&entity);
        }
        Some(dormant)
    }

    /// A behavior in its compiled form, unless it is absent.
    fn compiled(&mut self, shared: &Shared, behavior: Id) -> Option<Rc<CompiledBehavior>> {
        if let Some(known) = self.behaviors.get(&behavior) {
            return Some(known.clone());
        }
        shared.content().behavior(behavior)?;
        Some(self.behaviors.entry(behavior).or_insert(Rc::new(CompiledBehavior::new(shared, behavior))).clone())
    }

    /// Halts an entity's tree, and keeps what outlasts a run in case the behavior comes back.
    pub fn retire(&mut self, shared: &Shared, entity: EntityId) {
        let Some(TreeInstance { mut agent, mut progress, .. }) = self.remove(entity) else { return };
        self.tracer.iter_mut().for_each(|tracer| tracer.retire(shared, entity));
        agent.with_leaves(shared, |compiled, leaves| progress.halt(&compiled.tree, |node| leaves.halt(node)));
        let nodes: Vec<_> = progress.save(&agent.compiled.tree).into_iter().map(|(_, node)| node).collect();
        if !nodes.is_empty() {
            let (behavior, outline) = (agent.compiled.behavior, Some(agent.compiled.tree.outline().clone()));
            self.dormant.insert(entity, Dormant { behavior, outline, nodes, runs: Vec::new(), asleep: false });
        }
        agent.detach();
    }

    /// The running actions and scopes, of the dormant too.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        let dormant = self.dormant.values().flat_map(|instance| &instance.runs);
        self.slots.iter().flatten().flat_map(|instance| &instance.agent.runs).chain(dormant)
    }

    /// The VMs must just have forgotten their changed files.
    pub fn forget_changed(&mut self, shared: &Shared) {
        self.behaviors.retain(|_, compiled| Rc::strong_count(compiled) > 1 && compiled.is_current(shared));
    }

    /// Moves every instance to new content.
    pub fn reload(&mut self, shared: &Shared) {
        let mut entities: Vec<_> = self.by_entity.keys().chain(self.dormant.keys()).copied().collect();
        entities.sort();
        entities.into_iter().for_each(|entity| self.sync(shared, entity));
    }

    pub fn listens(&self, name: &str) -> bool {
        self.behaviors.values().any(|compiled| !compiled.waiting_for(name).is_empty())
    }

    /// Tells the `wait_for` and `on` nodes that an event is for, and returns how many agents it had to look at.
    pub fn hear(&mut self, shared: &Shared, name: &str, event: &Data) -> usize {
        let subject = event.get("entity").as_entity();
        let is_widely_heard = |compiled: &Rc<CompiledBehavior>| {
            compiled.waiting_for(name).iter().any(|&node| subject.is_none() || compiled.nodes[node].hears_anyone())
        };
        let hearers: Vec<_> = match self.behaviors.values().any(is_widely_heard) {
            true => self.by_entity.values().copied().collect(),
            false => subject.and_then(|entity| self.by_entity.get(&entity).copied()).into_iter().collect(),
        };
        for &slot in &hearers {
            let Some(instance) = &mut self.slots[slot] else { continue };
            let TreeInstance { agent, progress, .. } = instance;
            let (is_addressed, mut has_heard) = (subject.is_none_or(|subject| subject == agent.entity), false);
            let compiled = agent.compiled.clone();
            let nodes = compiled.waiting_for(name).iter().copied();
            for node in nodes.filter(|&node| is_addressed || compiled.nodes[node].hears_anyone()) {
                if compiled.tree.kind(node) == Kind::On {
                    // The tree of one that has just died is halted only after the events that came before that.
                    if progress.is_listening(&compiled.tree, node) && shared.host.borrow().is_valid(agent.entity) {
                        agent.with_leaves(shared, |_, leaves| leaves.hear(node, event));
                    }
                } else if progress.hear(&compiled.tree, node) {
                    agent.keep_event(shared, node, event);
                    has_heard = true;
                }
            }
            if has_heard && std::mem::take(&mut instance.asleep) {
                instance.book_anew(&mut self.schedule, slot);
            }
        }
        hearers.len()
    }

    fn insert(&mut self, mut instance: TreeInstance) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        instance.book(&mut self.schedule, slot);
        self.by_entity.insert(instance.agent.entity, slot);
        self.slots[slot] = Some(instance);
    }

    fn remove(&mut self, entity: EntityId) -> Option<TreeInstance> {
        let slot = self.by_entity.remove(&entity)?;
        self.free.push(slot);
        self.slots[slot].take().inspect(|instance| self.schedule.cancel(entity, slot, instance.due))
    }
}
