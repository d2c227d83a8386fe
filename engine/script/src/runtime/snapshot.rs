//! From running scripts to their saved state, and back.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{LuaString, Table};
use starloom_behavior::SavedNode;
use starloom_kinds::{EntityId, Id};
use starloom_pack::{Code, Diagnostic, Hash};

use super::agent::Run;
use super::heap::{Scan, rebuild};
use super::instances::{Dormant, TreeInstances};
use super::starting::Started;
use super::timers::Timers;
use super::{Scripts, Shared, Vm};
use crate::sandbox::{Entry, whole_id};
use crate::state::{PackState, Root, Saved, State, TreeState};
use crate::{Api, Content, Data, Host, ScriptState, limits};

/// The `state` tables of running actions, by the pack whose VM they are in.
type Runs<'a> = BTreeMap<Id, Vec<(Root, &'a Table)>>;

impl Scripts {
    /// The state of all scripts, between two ticks. Taking it changes nothing.
    ///
    /// A value that cannot be saved is left out, with an error that names its key.
    pub fn snapshot(&self) -> (ScriptState, Vec<Diagnostic>) {
        let (state, problems) = self.capture();
        (state, problems.into_iter().map(|(_, problem)| problem).collect())
    }

    /// The hash of a [`snapshot`](Self::snapshot), and the errors for what memory holds. A local may hold anything in a
    /// match that is never saved.
    pub fn fingerprint(&self) -> (Hash, Vec<Diagnostic>) {
        let (state, problems) = self.capture();
        let in_memory = problems.into_iter().filter(|(root, _)| !matches!(root, Root::Locals | Root::LocalNotes));
        (state.fingerprint(), in_memory.map(|(_, problem)| problem).collect())
    }

    fn capture(&self) -> (ScriptState, Vec<(Root, Diagnostic)>) {
        let (shared, mut problems) = (&*self.shared, Vec::new());
        let (trees, runs) = self.save_trees();
        let pack = |vm: &Rc<Vm>| {
            let runs = runs.get(&vm.pack).map_or(&[][..], Vec::as_slice);
            (vm.pack.as_str().to_owned(), save_pack(vm, runs, &mut problems))
        };
        let packs = shared.vms.borrow().values().map(pack).filter(|(_, pack)| *pack != PackState::default()).collect();
        let timers = shared.timers.borrow();
        let state = State {
            mode: shared.mode.get().as_str().to_owned(),
            seed: shared.seed,
            started: self.started.versions.clone(),
            packs,
            trees,
            timers_started: timers.started,
            timers: timers.all.clone(),
            remains: shared.remains.borrow().clone(),
            remains_limit: self.remains_limit as u64,
            overruns: shared.watchdog.overruns(),
            accounts: shared.budgets.saved_accounts(),
            failed: self.started.failed.clone(),
            sources: self.started.sources.clone(),
            unread_storage: shared.unread_storage.borrow().clone(),
            origin: self.origin,
            absent_trees: self.instances.absent.iter().map(|(&entity, kept)| (entity, saved_nodes(kept))).collect(),
            outlines: self.save_outlines(),
        };
        (ScriptState(state), problems)
    }

    fn save_trees(&self) -> (BTreeMap<EntityId, TreeState>, Runs<'_>) {
        let (mut trees, mut runs) = (BTreeMap::new(), Runs::new());
        for instance in self.instances.iter() {
            let (entity, compiled) = (instance.agent.entity, &instance.agent.compiled);
            let (places, nodes): (Vec<_>, Vec<_>) = instance.progress.save(&compiled.tree).into_iter().unzip();
            for run in &instance.agent.runs {
                let place = places.partition_point(|&node| node < run.node);
                runs.entry(run.pack).or_default().push((Root::Run(entity, place as u32), &run.state));
            }
            trees.insert(
                entity,
                TreeState { behavior: compiled.behavior.as_str().to_owned(), asleep: instance.asleep, nodes },
            );
        }
        for (&entity, Dormant { behavior, nodes, runs: kept, asleep, .. }) in &self.instances.dormant {
            for run in kept {
                runs.entry(run.pack).or_default().push((Root::Run(entity, run.node as u32), &run.state));
            }
            trees.insert(
                entity,
                TreeState { behavior: behavior.as_str().to_owned(), asleep: *asleep, nodes: nodes.clone() },
            );
        }
        (trees, runs)
    }

    fn save_outlines(&self) -> BTreeMap<(Id, Arc<str>), Vec<EntityId>> {
        let agents = self.instances.iter().map(|instance| &instance.agent);
        let playing = agents.map(|agent| (agent.entity, agent.compiled.behavior, agent.compiled.tree.outline()));
        let absent = self.instances.absent.iter().flat_map(|(entity, kept)| kept.values().map(move |it| (entity, it)));
        let kept = self.instances.dormant.iter().chain(absent);
        let kept = kept.filter_map(|(&entity, it)| Some((entity, it.behavior, it.outline.as_ref()?)));
        let mut outlines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (entity, behavior, outline) in playing.chain(kept) {
            outlines.entry((behavior, outline.clone())).or_default().push(entity);
        }
        outlines
    }

    /// Scripts that go on from a saved state, in fresh VMs. The host must be restored first.
    ///
    /// Content that has changed since is taken up as by [`reload`](Self::reload). The trees that were saved follow
    /// [`Host::behavior`]; an entity that had none needs [`sync_tree`](Self::sync_tree).
    pub fn restore<H: Host>(
        content: Arc<dyn Content>,
        api: &Api<H>,
        host: Rc<RefCell<H>>,
        state: &ScriptState,
    ) -> Result<Self, String> {
        let state = &state.0;
        let mut scripts = Self::new(content.clone(), api, host, state.mode.as_str().into(), state.seed);
        let shared = &*scripts.shared;
        restore_trees(&mut scripts.instances, state);
        for (id, pack) in &state.packs {
            if !pack.heap.is_sound() {
                return Err(format!("the memory of the pack `{id}` is damaged"));
            }
            let vm = shared.vm(id.as_str().into());
            restore_pack(shared, &vm, pack, |entity, node, state| {
                let run = Run { node: node as usize, pack: vm.pack, state };
                scripts.instances.dormant.entry(entity).and_modify(|instance| instance.runs.push(run));
            });
        }
        let timers = state.timers.clone().into_iter();
        shared.timers.replace(Timers::restore(state.timers_started, timers, &mut *shared.host.borrow_mut()));
        shared.remains.replace(state.remains.clone());
        shared.unread_storage.replace(state.unread_storage.clone());
        scripts.origin = state.origin;
        shared.watchdog.restore(&state.overruns);
        shared.budgets.restore(&state.accounts);
        scripts.remains_limit = state.remains_limit as usize;
        scripts.started =
            Started { versions: state.started.clone(), failed: state.failed.clone(), sources: state.sources.clone() };
        scripts.reload(content);
        Ok(scripts)
    }

    /// Lets every suspended script and pack, and every failed `start` or `migrate`, run again, because the cause may
    /// have been another pack.
    pub fn pardon_all(&mut self) {
        self.shared.pardon(true);
        self.started.failed.clear();
    }

    /// Says again which scripts and packs are suspended, as a match that has just been loaded must.
    pub fn report_suspended(&self) {
        let overruns = self.shared.watchdog.overruns().into_iter().filter(|(_, it)| it.count >= limits::OVERRUNS);
        overruns.for_each(|((payer, script), _)| self.shared.report_suspended(payer, script, None));
        self.shared.report_suspended_packs();
    }

    /// Ends a reload: what play has changed goes to the files that have run again, and objects take their new classes.
    pub(super) fn carry_locals_over(&self, vm: &Vm) {
        let runs = self.instances.runs().filter(|run| run.pack == vm.pack).map(|run| &run.state);
        let roots = vm.engine(|| {
            let roots = vm.sandbox.lua.create_sequence_from(runs)?;
            roots.raw_push(&*vm.storage.borrow())?;
            roots.raw_push(vm.game.raw_get::<Table>("memory")?).map(|()| roots)
        });
        if vm.sandbox.call_locals("carry_over", (&vm.handles, roots)) == Some(true) {
            let mut problems = Vec::new();
            save_pack(vm, &[], &mut problems);
            problems.into_iter().for_each(|(_, problem)| self.shared.report(problem));
        }
    }

    /// Forgets the earliest-spawned of the dead that no memory or timer refers to, so that a long match stays small.
    pub(super) fn prune_remains(&mut self) {
        let (state, _) = self.snapshot();
        let tables = state.0.packs.values().flat_map(|pack| &pack.heap.tables);
        let values = tables.flat_map(|table| &table.fields).flat_map(|&(key, value)| [key, value]);
        let mut wanted: BTreeSet<_> =
            values.filter_map(|value| if let Saved::Entity(entity) = value { Some(entity) } else { None }).collect();
        state.0.timers.values().for_each(|timer| note_entities(&timer.event, &mut wanted));
        let mut remains = self.shared.remains.borrow_mut();
        wanted.extend(remains.keys().rev().take(limits::REMAINS / 2));
        remains.retain(|entity, _| wanted.contains(entity));
        self.remains_limit = limits::REMAINS.max(2 * remains.len());
    }
}

fn saved_nodes(kept: &BTreeMap<Id, Dormant>) -> BTreeMap<Id, Vec<SavedNode>> {
    kept.iter().map(|(&behavior, dormant)| (behavior, dormant.nodes.clone())).collect()
}

/// Every saved tree is dormant until the reload that ends a load.
fn restore_trees(instances: &mut TreeInstances, state: &State) {
    let dormant = |behavior, nodes: &Vec<SavedNode>, asleep| Dormant {
        behavior,
        outline: None,
        nodes: nodes.clone(),
        runs: Vec::new(),
        asleep,
    };
    for (&entity, TreeState { behavior, asleep, nodes }) in &state.trees {
        instances.dormant.insert(entity, dormant(behavior.as_str().into(), nodes, *asleep));
    }
    for (&entity, kept) in &state.absent_trees {
        let kept = kept.iter().map(|(&behavior, nodes)| (behavior, dormant(behavior, nodes, false)));
        instances.absent.insert(entity, kept.collect());
    }
    for ((behavior, outline), entities) in &state.outlines {
        for entity in entities {
            let saved = instances.dormant.get_mut(entity).filter(|saved| saved.behavior == *behavior);
            if let Some(saved) = saved.or_else(|| instances.absent.get_mut(entity)?.get_mut(behavior)) {
                saved.outline = Some(outline.clone());
            }
        }
    }
}

/// Puts a sound state in a new VM, and gives each running action's `state` to `keep_run`, with its entity and place.
pub(super) fn restore_pack(
    shared: &Shared,
    vm: &Vm,
    state: &PackState,
    mut keep_run: impl FnMut(EntityId, u32, Table),
) {
    vm.streams.replace(state.streams.clone().into_iter().collect());
    let entry = |(name, is_required): &(String, bool)| Entry {
        file: whole_id(name, || vm.pack.as_str()).as_str().into(),
        is_required: *is_required,
    };
    vm.sandbox.set_entries(state.files.iter().map(entry).collect());
    let (mut locals, mut notes) = (None, None);
    let place = |root, table| match root {
        Root::Locals => locals = Some(table),
        Root::LocalNotes => notes = Some(table),
        Root::Storage => _ = vm.storage.replace(table),
        Root::Game => vm.set_field(&vm.game, "memory", table),
        Root::Entity(entity) => vm.set_field(&vm.engine(|| vm.handle(shared, entity)), "memory", table),
        Root::Run(entity, node) => keep_run(entity, node, table),
    };
    vm.engine(|| rebuild(shared, vm, &state.heap, place));
    vm.sandbox.call_locals::<()>("restore", (locals, notes, state.hints.clone()));
}

pub(super) fn save_pack(vm: &Vm, runs: &[(Root, &Table)], problems: &mut Vec<(Root, Diagnostic)>) -> PackState {
    let mut hints = BTreeMap::new();
    let (heap, refusals) = vm.engine(|| {
        let mut scan = Scan::new(vm)?;
        scan.add_root(Root::Game, &vm.game.raw_get("memory")?)?;
        scan.add_root(Root::Storage, &vm.storage.borrow())?;
        vm.handles
            .for_each(|id: u64, handle: Table| scan.add_root(Root::Entity(EntityId(id)), &handle.raw_get("memory")?))?;
        runs.iter().try_for_each(|&(root, state)| scan.add_root(root, state))?;
        if let Some((locals, notes, hinted)) = vm.sandbox.call_locals::<(Table, Table, Table)>("collect", ()) {
            scan.add_root(Root::Locals, &locals)?;
            scan.add_root(Root::LocalNotes, &notes)?;
            hinted.for_each(|name: LuaString, hint: LuaString| {
                hints.insert(name.to_string_lossy(), hint.to_string_lossy());
                Ok(())
            })?;
        }
        scan.finish()
    });
    problems.extend(refusals.into_iter().map(|(root, what)| {
        let whose = root.entity().map(|entity| format!(" (entity {entity})")).unwrap_or_default();
        let error = Diagnostic::error(Code::ScriptNotPlain, format!("{what}, which cannot be saved{whose}"))
            .with_help("a function lasts only if a file's top level has made it; keep its arguments in a table instead")
            .in_pack(vm.pack.as_str());
        (root, error)
    }));
    let file = |Entry { file, is_required }| {
        (vm.sandbox.locals.as_ref().map_or(file.as_str(), |it| it.short_name(file.as_str())).to_owned(), is_required)
    };
    PackState {
        heap,
        hints,
        files: vm.sandbox.entries().into_iter().map(file).collect(),
        streams: vm.streams.borrow().iter().map(|(&entity, &drawn)| (entity, drawn)).collect(),
    }
}

fn note_entities(data: &Data, entities: &mut BTreeSet<EntityId>) {
    entities.extend(data.as_entity());
    data.fields().flat_map(|(key, value)| [key, value]).for_each(|inner| note_entities(inner, entities));
}
