//! `require`: which file a name means, running it once, and forgetting it when it or what it required changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Lua, Table, Value};
use rustc_hash::FxHashSet;
use starloom_kinds::Id;
use starloom_pack::{File, Hash, Pack, nearest};

use super::endless::{EndlessInTrial, EndlessScripts};
use super::fault::{Cause, Fault, Frame};
use super::libraries::Running;
use super::{Sandbox, Terms, caller, split_file};
use crate::{Sources, limits};

/// The files that one VM has run.
#[derive(Default)]
pub(super) struct Modules {
    loaded: BTreeMap<Id, Module>,
    /// The files whose top levels are running, outermost first, with what each has required so far.
    running: Vec<(Id, Vec<Import>)>,
    endless: Option<EndlessInTrial>,
}

struct Module {
    value: Value,
    hash: Hash,
    imports: Vec<Import>,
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

    fn run(&self, sources: &dyn Sources, file: Id, running: Running) -> Result<Value, Box<Fault>> {
        if let Some(module) = self.modules.borrow().loaded.get(&file) {
            return Ok(module.value.clone());
        }
        self.modules.borrow().refuse_cycle(file)?;
        if let Some(fault) = self.modules.borrow_mut().endless.as_mut().and_then(|endless| endless.fault_of(file)) {
            return Err(fault);
        }
        let source = find(sources, file).ok_or_else(|| Fault::new(format!("there is no file `{file}`")))?;
        let uncompiled = || Fault { cause: Cause::Uncompiled, ..Fault::new(format!("`{file}` has a syntax error")) };
        let script = sources.script(source).ok_or_else(uncompiled)?;
        self.modules.borrow_mut().running.push((file, Vec::new()));
        self.libraries.forget(file);
        let outer = self.libraries.running.replace(Running::Bytecode);
        let outer_text = self.libraries.text.replace(script.text.clone());
        let result = self.meter.run(&self.lua, Terms::TOP_LEVEL, || {
            let chunk = self.lua.load(&*script.bytecode).set_name(format!("={file}")).set_mode(ChunkMode::Binary);
            let top_level = chunk.into_function()?;
            self.libraries.running.set(running);
            let value = top_level.call::<Value>(module_name(&file))?;
            value.as_table().map(|table| freeze_deeply(&self.lua, table)).transpose()?;
            Ok(value)
        });
        self.libraries.running.set(outer);
        self.libraries.text.replace(outer_text);
        let mut modules = self.modules.borrow_mut();
        let imports = modules.running.pop().map(|(_, imports)| imports).unwrap_or_default();
        let value = result.map_err(|mut fault| {
            self.libraries.explain(&mut fault);
            modules.endless.iter_mut().for_each(|endless| endless.note(file, &mut fault));
            fault
        })?;
        modules.loaded.insert(file, Module { value: value.clone(), hash: source.hash(), imports });
        Ok(value)
    }

    /// Does `work`, in which no file that is `known` to be endless is run again. Says also whether it met such a file.
    pub fn skipping<T>(&self, known: &EndlessScripts, work: impl FnOnce() -> T) -> (T, bool) {
        self.modules.borrow_mut().endless = Some(EndlessInTrial { known: known.clone(), has_met_one: false });
        let result = work();
        (result, self.modules.borrow_mut().endless.take().is_some_and(|endless| endless.has_met_one))
    }

    pub fn has_loaded(&self, file: Id) -> bool {
        self.modules.borrow().loaded.contains_key(&file)
    }

    /// Forgets the files that would now run differently: those that changed, and those that required them.
    pub fn forget_changed(&self, sources: &dyn Sources) {
        let loaded = &mut self.modules.borrow_mut().loaded;
        loaded.retain(|&file, module| {
            let resolves_alike = |import: &Import| resolve(sources, import.from, &import.name).ok() == import.found;
            find(sources, file).is_some_and(|now| now.hash() == module.hash)
                && module.imports.iter().all(resolves_alike)
        });
        loop {
            let kept: BTreeSet<Id> = loaded.keys().copied().collect();
            let is_kept = |import: &Import| import.found.is_none_or(|file| kept.contains(&file));
            loaded.retain(|_, module| module.imports.iter().all(is_kept));
            if loaded.len() == kept.len() {
                return;
            }
        }
    }

    pub fn forget(&self, file: Id) {
        self.modules.borrow_mut().loaded.remove(&file);
    }

    pub fn forget_all(&self) {
        self.modules.borrow_mut().loaded.clear();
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

/// The tables wait in Lua, because there can be more of them than Rust may hold references to.
fn freeze_deeply(lua: &Lua, table: &Table) -> mlua::Result<()> {
    let (waiting, mut seen) = (lua.create_sequence_from([table])?, FxHashSet::from_iter([table.to_pointer()]));
    while waiting.raw_len() > 0 {
        let table: Table = waiting.raw_pop()?;
        table.set_readonly(true);
        table.for_each(|_: Value, value: Value| {
            if let Value::Table(inner) = value
                && seen.insert(inner.to_pointer())
            {
                waiting.raw_push(inner)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}
