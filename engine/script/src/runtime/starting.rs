//! Runs each mode's and rule's `start` and `migrate`, once, and its `reloaded` after each edit. A `start` or `migrate` that
//! fails is undone, and waits for its pack to change.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::Function;
use starloom_kinds::Id;
use starloom_pack::{Hash, parse_version};

use super::programs::Program;
use super::watchdog::code_hash;
use super::{Shared, Vm};
use crate::sandbox::{Prelude, prelude};
use crate::{Content, Data, limits};

static BACKUP: Prelude = prelude!("backup.luau");

/// A mode or rule, by kind and id.
pub(crate) type Key = (String, String);

#[derive(Default)]
pub(crate) struct Started {
    /// The highest version of its pack that each has started or migrated under.
    pub versions: BTreeMap<Key, String>,
    /// The hash of the code whose `start` or `migrate` has failed.
    pub failed: BTreeMap<Key, Hash>,
    /// For those that have a `reloaded` handler, the hash of what they last ran under.
    pub sources: BTreeMap<Key, Hash>,
}

/// The memory of each VM that has run since a `start` or `migrate` began, as a function that puts it back.
#[derive(Default)]
pub(crate) struct Backups(RefCell<Option<BTreeMap<Id, (Rc<Vm>, Function)>>>);

impl Backups {
    /// Called before any handler or export runs in `vm`.
    pub fn include(&self, shared: &Shared, vm: &Rc<Vm>) {
        let mut backups = self.0.borrow_mut();
        let Some(backups) = backups.as_mut().filter(|backups| !backups.contains_key(&vm.pack)) else { return };
        let storage = vm.storage(shared);
        let (lua, before) = (&vm.sandbox.lua, vm.sandbox.lua.used_memory());
        let locals = vm.sandbox.locals.as_ref().map(|locals| &locals.api);
        let restore = vm.engine(|| {
            vm.sandbox.prelude(&BACKUP)?.call((&vm.game, storage, &vm.handles, locals, &vm.sandbox.natives))
        });
        // The backup is not the pack's to pay for.
        _ = lua.set_memory_limit(vm.sandbox.meter.memory_limit() + lua.used_memory().saturating_sub(before));
        backups.insert(vm.pack, (vm.clone(), restore));
    }
}

impl Started {
    /// Follows renames.
    pub fn follow(&mut self, content: &dyn Content) {
        let renamed = |((kind, id), version): (Key, String)| {
            let id = content.current_id(&kind, &id).map_or(id, |id| id.as_str().to_owned());
            ((kind, id), version)
        };
        self.versions = std::mem::take(&mut self.versions).into_iter().map(renamed).collect();
    }

    /// Migrates those whose packs have a newer version, and then starts the new ones, which may call on them.
    pub fn run_pending(&mut self, shared: &Shared, programs: &[Rc<Program>]) {
        let mut new = Vec::new();
        for program in programs {
            match self.versions.get(&program.key()) {
                None => new.push(program),
                // Going back a version leaves memory as the newer one made it, so going forward again must not migrate.
                Some(from) if is_newer(&program.version, from) => {
                    _ = self.attempt(shared, program, program.handlers.migrate.as_ref(), &from.as_str().into());
                }
                Some(_) => {}
            }
        }
        let started: Vec<_> = programs.iter().filter(|it| self.versions.contains_key(&it.key())).collect();
        for program in started {
            if let (true, Some(reloaded)) = (self.note_source(shared, program), &program.handlers.reloaded) {
                program.script.handle(shared, reloaded, &Data::Nil);
            }
        }
        for program in new {
            let has_started = self.attempt(shared, program, program.handlers.start.as_ref(), &Data::Nil);
            program.has_started.set(has_started);
            if has_started {
                self.note_source(shared, program);
                let players = shared.host.borrow().joined_players();
                players.into_iter().for_each(|it| program.tell_joined(shared, &Data::table().with("player", it)));
            }
        }
    }

    /// Says whether what its `reloaded` handler hears of has changed since the last time.
    fn note_source(&mut self, shared: &Shared, program: &Program) -> bool {
        if program.handlers.reloaded.is_none() {
            self.sources.remove(&program.key());
            return false;
        }
        let now = program.source_hash(&*shared.content());
        self.sources.insert(program.key(), now) != Some(now)
    }

    fn attempt(&mut self, shared: &Shared, program: &Program, handler: Option<&Function>, argument: &Data) -> bool {
        let (key, code) = (program.key(), || code_hash(&program.script.file, &*shared.content()));
        if self.failed.get(&key).is_some_and(|failed| *failed == code()) {
            return false;
        }
        let has_succeeded =
            handler.is_none_or(|handler| all_or_nothing(shared, || program.script.handle(shared, handler, argument)));
        if has_succeeded && program.has_loaded {
            self.failed.remove(&key);
            self.versions.insert(key, program.version.clone());
        } else {
            self.failed.insert(key, code());
        }
        has_succeeded
    }
}

fn is_newer(version: &str, than: &str) -> bool {
    parse_version(version).zip(parse_version(than)).is_none_or(|(new, old)| new.cmp_precedence(&old).is_gt())
}

fn all_or_nothing(shared: &Shared, run: impl FnOnce() -> bool) -> bool {
    shared.timers.borrow_mut().begin_transaction();
    shared.backups.0.replace(Some(BTreeMap::new()));
    shared.host.borrow_mut().begin_transaction();
    let has_succeeded = run();
    for (vm, restore) in shared.backups.0.take().into_iter().flat_map(BTreeMap::into_values) {
        if !has_succeeded {
            vm.engine(|| restore.call::<()>(()));
        }
        drop(restore);
        if vm.sandbox.lua.used_memory() > limits::MEMORY / 2 {
            _ = vm.sandbox.lua.gc_collect();
        }
        _ = vm.sandbox.lua.set_memory_limit(vm.sandbox.meter.memory_limit());
    }
    let host = &mut *shared.host.borrow_mut();
    shared.timers.borrow_mut().end_transaction(has_succeeded, host);
    host.end_transaction(has_succeeded);
    has_succeeded
}
