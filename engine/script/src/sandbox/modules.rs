//! `require`: which file a name means, running it once, and forgetting it when it or what it required changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::Value;
use mlua::chunk::ChunkMode;
use starloom_kinds::Id;
use starloom_pack::{File, Hash, Pack, nearest};

use super::endless::{EndlessInTrial, EndlessScripts};
use super::fault::{Cause, Fault, Frame};
use super::libraries::Running;
use super::{CallLimits, ReadErrorKind, Sandbox, caller, split_file};
use crate::{Sources, limits};

/// The files that one VM has run.
#[derive(Default)]
pub(super) struct Modules {
    loaded: BTreeMap<Id, Module>,
    /// The files whose top levels are running, outermost first, with what each has required so far.
    running: Vec<(Id, Vec<Import>)>,
    endless: Option<EndlessInTrial>,
    entries: Vec<Entry>,
}

/// A file that was run other than by a top level. Top levels may write into what they require, so their order is state.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub file: Id,
    pub is_required: bool,
}

struct Module {
    value: Value,
    hash: Hash,
    imports: Vec<Import>,
    /// The entries whose top levels have changed its tables or locals.
    writers: Vec<Id>,
    overhead: usize,
}

/// A `require` that ran in a top level. One that found nothing counts too, since a later pack may supply it.
struct Import {
    from: Id,
    name: String,
    found: Option<Id>,
}

impl Sandbox {
    /// What a script's `require(name)` gives.
    pub fn require(&self, sources: &dyn Sources, name: &Value) -> mlua::Result<Value> {
        let name = name.as_string().filter(|name| name.as_bytes().len() <= 1024);
        let name = name.ok_or_else(|| mlua::Error::runtime("`require` takes a string of up to 1024 bytes"))?;
        self.charge(50)?;
        let (name, (from, line)) = (name.to_string_lossy(), caller(&self.lua)?);
        let found = resolve(sources, from, &name);
        if let Some((_, imports)) = self.modules.borrow_mut().running.last_mut() {
            imports.push(Import { from, name, found: found.as_ref().ok().copied() });
        }
        // A file that runs well costs its caller nothing, because it may or may not have run before.
        let file = found.map_err(mlua::Error::runtime)?;
        self.run(sources, file, Running::Library(file)).or_else(|mut fault| {
            if fault.is_endless() && self.modules.borrow().endless.is_some() {
                fault.frames.push(Frame { file: from.to_string(), line: Some(line), function: None });
            }
            if fault.is_overrun() {
                return Err(self.meter.latch(*fault));
            }
            self.charge(1_000)?;
            Err(mlua::Error::external(*fault))
        })
    }

    /// What the top level of the file `pack:path` returns.
    pub fn load(&self, sources: &dyn Sources, file: Id) -> Result<Value, Box<Fault>> {
        self.run(sources, file, Running::Script)
    }

    /// Runs a test file's top level afresh. Its locals are the test's own, and no part of the match.
    pub fn load_test(&self, sources: &dyn Sources, file: Id) -> Result<Value, Box<Fault>> {
        self.modules.borrow_mut().loaded.remove(&file);
        self.run(sources, file, Running::Test)
    }

    fn run(&self, sources: &dyn Sources, file: Id, running: Running) -> Result<Value, Box<Fault>> {
        let is_outermost = self.modules.borrow().running.is_empty();
        let known = self.modules.borrow().loaded.get(&file).map(|module| module.value.clone());
        if let Some(value) = known {
            if !is_outermost {
                self.reach(file);
            }
            return Ok(value);
        }
        let gate = self.meter.gate.borrow().clone();
        if gate.is_shut.get() {
            let message = format!("this may only read, and the match has not run `{file}` yet");
            return Err(Fault::new(gate.refuse(ReadErrorKind::Loads, message)).into());
        }
        let result = self.run_top_level(sources, file, running);
        if is_outermost {
            let written: Vec<String> = self.call_locals("resume", file.as_str()).unwrap_or_default();
            let modules = &mut *self.modules.borrow_mut();
            for other in written {
                modules.loaded.entry(other.as_str().into()).and_modify(|module| module.writers.push(file));
            }
            if result.is_ok() && running != Running::Test && modules.entries.iter().all(|entry| entry.file != file) {
                modules.entries.push(Entry { file, is_required: running != Running::Script });
            }
        }
        result
    }

    fn run_top_level(&self, sources: &dyn Sources, file: Id, running: Running) -> Result<Value, Box<Fault>> {
        self.modules.borrow().refuse_cycle(file)?;
        if let Some(fault) = self.modules.borrow_mut().endless.as_mut().and_then(|endless| endless.fault_of(file)) {
            return Err(fault);
        }
        let source = find(sources, file).ok_or_else(|| Fault::new(format!("there is no file `{file}`")))?;
        let uncompiled = || Fault { cause: Cause::Uncompiled, ..Fault::new(format!("`{file}` has a syntax error")) };
        let script = sources.script(source).ok_or_else(uncompiled)?;
        self.modules.borrow_mut().running.push((file, Vec::new()));
        self.libraries.forget(file);
        self.locals.iter().for_each(|locals| _ = locals.texts.borrow_mut().insert(file, script.text.clone()));
        let outer = self.libraries.running.replace(Running::Bytecode);
        let outer_text = self.libraries.text.replace(script.text.clone());
        let result = self.meter.run(&self.lua, CallLimits::TOP_LEVEL, || {
            let chunk =
                self.lua.load(script.bytecode_for(self)).set_name(format!("={file}")).set_mode(ChunkMode::Binary);
            let top_level = chunk.into_function()?;
            self.libraries.running.set(running);
            top_level.call::<Value>(module_name(&file))
        });
        self.libraries.running.set(outer);
        self.libraries.text.replace(outer_text);
        let imports = self.modules.borrow_mut().running.pop().map(|(_, imports)| imports).unwrap_or_default();
        let value = result.map_err(|mut fault| {
            self.libraries.explain(&mut fault);
            self.modules.borrow_mut().endless.iter_mut().for_each(|endless| endless.note(file, &mut fault));
            fault
        })?;
        let overhead = if running == Running::Test { 0 } else { self.adopt(file, &value) };
        let module = Module { value: value.clone(), hash: source.hash(), imports, writers: Vec::new(), overhead };
        self.modules.borrow_mut().loaded.insert(file, module);
        Ok(value)
    }

    /// Does `work`, in which no file that is `known` to be endless is run again. Says also whether it met such a file.
    pub fn skipping<T>(&self, known: &EndlessScripts, work: impl FnOnce() -> T) -> (T, bool) {
        self.modules.borrow_mut().endless = Some(EndlessInTrial { known: known.clone(), has_met_one: false });
        let result = work();
        (result, self.modules.borrow_mut().endless.take().is_some_and(|endless| endless.has_met_one))
    }

    /// Has what a top level has made named and watched. Returns the bytes that this takes.
    fn adopt(&self, file: Id, value: &Value) -> usize {
        let (Some(locals), before) = (&self.locals, self.lua.used_memory()) else { return 0 };
        let prefix = format!("{}: ", locals.short_name(&file));
        self.call_locals::<()>("adopt", (file.as_str(), prefix, value, self.libraries.globals_of(file)));
        let overhead = self.lua.used_memory().saturating_sub(before);
        self.set_overhead(self.meter.overhead.get() + overhead);
        overhead
    }

    fn set_overhead(&self, bytes: usize) {
        self.meter.overhead.set(bytes);
        _ = self.lua.set_memory_limit(self.meter.memory_limit());
    }

    /// The running top level can now reach a file that has run before, and all that that one has required.
    fn reach(&self, file: Id) {
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            if self.call_locals("reach", file.as_str()) == Some(true) {
                let modules = self.modules.borrow();
                waiting
                    .extend(modules.loaded.get(&file).into_iter().flat_map(|it| &it.imports).filter_map(|it| it.found));
            }
        }
    }

    pub fn loaded_files(&self) -> Vec<Id> {
        self.modules.borrow().loaded.keys().copied().collect()
    }

    pub fn has_loaded(&self, file: Id) -> bool {
        self.modules.borrow().loaded.contains_key(&file)
    }

    /// Forgets the files that would now run differently: those that changed, those that required them, and those that
    /// their top levels wrote into.
    pub fn forget_changed(&self, sources: &dyn Sources) {
        let mut modules = self.modules.borrow_mut();
        let has_changed = |file: Id, module: &Module| {
            let resolves_alike = |import: &Import| resolve(sources, import.from, &import.name).ok() == import.found;
            find(sources, file).is_none_or(|now| now.hash() != module.hash)
                || !module.imports.iter().all(resolves_alike)
        };
        let mut dropped: BTreeMap<_, _> = modules.loaded.extract_if(.., |&file, it| has_changed(file, it)).collect();
        let mut count = 0;
        while dropped.len() > count {
            count = dropped.len();
            let is_affected = |_: &Id, module: &mut Module| {
                let imports = module.imports.iter().filter_map(|import| import.found);
                imports.chain(module.writers.iter().copied()).any(|file| dropped.contains_key(&file))
            };
            let affected: Vec<_> = modules.loaded.extract_if(.., is_affected).collect();
            dropped.extend(affected);
        }
        drop(modules);
        for (file, module) in dropped {
            self.call_locals::<()>("retire", file.as_str());
            self.set_overhead(self.meter.overhead.get() - module.overhead);
        }
    }

    /// Runs again, in their order, the entries that have been forgotten. One that fails is reported when it is needed,
    /// and is tried again at the next edit, so that its locals come back when it is fixed.
    pub fn run_entries(&self, sources: &dyn Sources) {
        let mut entries = std::mem::take(&mut self.modules.borrow_mut().entries);
        entries.retain(|&Entry { file, is_required }| {
            let running = if is_required { Running::Library(file) } else { Running::Script };
            sources.pack(split_file(&file).0).is_none()
                || self
                    .run(sources, file, running)
                    .err()
                    .is_none_or(|fault| !fault.is_overrun() && find(sources, file).is_some())
        });
        self.modules.borrow_mut().entries = entries;
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.modules.borrow().entries.clone()
    }

    pub fn set_entries(&self, entries: Vec<Entry>) {
        self.modules.borrow_mut().entries = entries;
    }

    pub fn forget_all(&self) {
        self.modules.take();
        self.libraries.forget_all();
    }
}

impl Modules {
    fn refuse_cycle(&self, file: Id) -> Result<(), Fault> {
        let chain = self.running.iter().map(|(running, _)| running.as_str());
        let cycle: Vec<_> = chain.skip_while(|&running| running != file).collect();
        if !cycle.is_empty() {
            return Err(Fault::new(format!("these files require each other: {} → {file}", cycle.join(" → "))));
        } else if self.running.len() >= limits::NESTING {
            return Err(Fault::new(format!("files require each other more than {} deep", limits::NESTING)));
        }
        Ok(())
    }
}

fn find(sources: &dyn Sources, file: Id) -> Option<&Arc<File>> {
    let (pack, path) = split_file(file.as_str());
    Some(sources.pack(pack)?.find(path).ok()?.file)
}

/// The file that `name` means when the file `from` requires it.
fn resolve(sources: &dyn Sources, from: Id, name: &str) -> Result<Id, String> {
    let (own, from_path) = split_file(from.as_str());
    let (pack, stem) = match name.strip_prefix('@').map(|rest| rest.split_once('/').unwrap_or((rest, "init"))) {
        Some(("self", path)) => (own, format!("{}/{path}", module_path(from_path))),
        Some((pack, path)) => (pack, format!("scripts/lib/{path}")),
        None if name.starts_with("./") || name.starts_with("../") => {
            (own, format!("{}{name}", &from_path[..from_path.rfind('/').map_or(0, |slash| slash + 1)]))
        }
        // As Lua writes it, which is how a library's files require each other.
        None if let Ok(found) = resolve(sources, from, &format!("@{own}/{}", name.replace('.', "/"))) => {
            return Ok(found);
        }
        None => {
            return Err(format!("`{name}` must start with `./` for a file beside this one, or `@pack/` for a library"));
        }
    };
    let Some(pack) = sources.pack(pack).filter(|it| it.id() == own || sources.depends_on(own, it.id())) else {
        return Err(format!("`{name}` is in the pack `{pack}`, which is not a loaded dependency of `{own}`"));
    };
    let endings = [".lua", ".luau", "/init.lua", "/init.luau", ""];
    let mut candidates = endings.iter().filter_map(|ending| pack.find(&format!("{stem}{ending}")).ok());
    let Some(found) = candidates.find(|found| is_lua(found.file)) else { return Err(missing(pack, name, &stem)) };
    let path = found.file.path();
    if pack.id() != own && !path.to_lowercase().starts_with("scripts/lib/") {
        return Err(format!("`{name}` is outside `scripts/lib`, which is all that other packs may require"));
    }
    Ok(Id::from(&format!("{}:{path}", pack.id())))
}

/// A file's path without its extension, or for an `init` file, its folder. That is what Luau means by `@self`.
fn module_path(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    stem.strip_suffix("/init").unwrap_or(stem)
}

/// The `...` of a top level: a name by which the file could require itself. Libraries find their other files from it.
fn module_name(file: &str) -> String {
    let path = split_file(file).1;
    let (module, folder) = (module_path(path), path.rsplit_once('/').map_or("", |(folder, _)| folder));
    if module == folder { ".".into() } else { format!("./{}", module.rsplit('/').next().unwrap_or(module)) }
}

pub(crate) fn is_lua(file: &File) -> bool {
    file.has_extension("lua") || file.has_extension("luau")
}

fn missing(pack: &Pack, name: &str, stem: &str) -> String {
    let file_stem = |path: &str| path.rsplit('/').next()?.split('.').next().map(str::to_owned);
    let stems = pack.files().iter().filter(|file| is_lua(file)).filter_map(|file| file_stem(file.path()));
    let asked = file_stem(stem).unwrap_or_default();
    // A file of that very name is in another folder, and proposing it would only puzzle.
    let meant = nearest(&asked, stems).filter(|meant| *meant != asked);
    let advice = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    format!("`{name}` names no script in the pack `{}`{advice}", pack.id())
}
