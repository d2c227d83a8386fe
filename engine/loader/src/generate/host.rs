//! Answers one generator's questions from its view, noting each, and gathers what it writes.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};
use starloom_content::{Build, KindView};
use starloom_kinds::{Behavior, Id};
use starloom_pack::{Code, Diagnostic, File, Pack, listed, nearest};
use starloom_script::{GeneratorHost, Script, Sources, WriteCall, limits, run_generator};

use super::Run;
use super::reads::{KindReads, Reads, kind_for, versions};
use super::writes::{Documents, Writes};
use crate::catalog::IdLists;

/// For one generator.
const MAX_PRINTS: usize = 100;

pub(super) fn run(view: &Build, place: usize, script: Id) -> Run {
    let _span = tracing::info_span!("generator", script = script.as_str()).entered();
    let pack = &*view.inputs()[place].pack;
    let reads = Reads { pack: Id::from(pack.id()), ..Reads::default() }.into();
    let (outcome, reads, mut diagnostics) = rayon::in_place_scope(|scope| {
        let writes = Writes::new(Id::from(pack.id()), scope).into();
        let host = Host { view, place, pack, reads, lists: Default::default(), writes, notes: Default::default() };
        let outcome = run_generator(&host, script, pack.manifest().generators.len());
        (outcome.map(|()| host.writes.into_inner().finish()), host.reads.into_inner(), host.notes.into_inner())
    });
    let output = outcome.map(Documents::collect).map_err(|error| diagnostics.extend(error)).ok();
    Run { output, diagnostics, reads }
}

struct Host<'a> {
    view: &'a Build,
    place: usize,
    pack: &'a Pack,
    reads: RefCell<Reads>,
    lists: RefCell<FxHashMap<Id, IdLists>>,
    writes: RefCell<Writes<'a>>,
    /// What it printed, and the syntax errors that it met.
    notes: RefCell<Vec<Diagnostic>>,
}

impl<'a> Host<'a> {
    fn view_of(&self, kind: Id) -> KindView<'a> {
        self.view.kind(&kind).expect("a generator is given only the names of kinds that exist")
    }

    fn note(&self, kind: Id, read: impl FnOnce(&mut KindReads)) {
        read(self.reads.borrow_mut().kinds.entry(kind).or_default());
    }

    fn own_script(&self, file: Id) -> Option<&'a Arc<File>> {
        self.pack.file(file.split_once(':')?.1)
    }
}

impl Sources for Host<'_> {
    fn pack(&self, id: &str) -> Option<&Pack> {
        self.reads.borrow_mut().script_packs.insert(id.into());
        self.view.index_of(id).map(|place| &*self.view.inputs()[place].pack)
    }

    fn depends_on(&self, pack: &str, other: &str) -> bool {
        self.reads.borrow_mut().script_packs.extend([pack.into(), other.into()]);
        self.view.depends_on(pack, other)
    }

    fn script(&self, file: &File) -> Option<Script> {
        self.reads.borrow_mut().scripts.insert(file.hash());
        let owners = self.view.inputs().iter().map(|input| &input.pack);
        let owner = || owners.clone().find(|pack| pack.file(file.path()).is_some_and(|own| std::ptr::eq(&**own, file)));
        let report = |error: Diagnostic| {
            self.notes
                .borrow_mut()
                .push(error.in_pack(owner().map_or(self.pack.id(), |it| it.id())).in_file(file.path()));
        };
        crate::validate::script(file).map_err(|error| report(*error)).ok()
    }

    fn current_id(&self, _: &str, _: &str) -> Option<Id> {
        None
    }

    fn behavior(&self, _: Id) -> Option<Arc<Behavior>> {
        None
    }
}

impl GeneratorHost for Host<'_> {
    fn kind(&self, name: &str) -> Result<Id, String> {
        let known = self.reads.borrow().kind_names.get(name).copied();
        let meant = known.unwrap_or_else(|| {
            let meant = kind_for(self.view, self.pack.id(), name).map(|kind| kind.schema().name);
            *self.reads.borrow_mut().kind_names.entry(name.into()).or_insert(meant)
        });
        meant.ok_or_else(|| {
            let namesakes: Vec<_> = self.view.kinds_called(name).map(|kind| kind.schema().name).collect();
            match nearest(name, self.view.kinds().map(KindView::label)) {
                _ if !namesakes.is_empty() => format!("`{name}` could mean any of {}", listed(namesakes)),
                Some(near) => format!("there is no kind `{name}`; did you mean `{near}`?"),
                None => format!("there is no kind `{name}`"),
            }
        })
    }

    fn list(&self, kind: Id, tag: Option<&str>) -> Vec<Id> {
        self.note(kind, |reads| match tag {
            Some(tag) => _ = reads.listed_tags.insert(tag.into()),
            None => reads.has_listed_all = true,
        });
        let view = self.view_of(kind);
        let finished = || view.definitions().filter_map(|(id, _)| view.finished(id)).map(|(id, it)| (id, &**it));
        self.lists
            .borrow_mut()
            .entry(kind)
            .or_default()
            .get(tag, || finished().filter(|(_, it)| !it.is_hidden()))
            .into()
    }

    fn former_ids(&self, kind: Id, id: &str) -> Vec<Id> {
        let mut reads = self.reads.borrow_mut();
        let all =
            reads.kinds.entry(kind).or_default().former_ids.get_or_insert_with(|| self.view_of(kind).former_ids());
        let own = all[all.partition_point(|(current, _)| current.as_str() < id)..].iter();
        own.take_while(|(current, _)| *current == id).map(|&(_, former)| former).collect()
    }

    fn defaults(&self, kind: Id) -> Json {
        self.view_of(kind).schema().defaults()
    }

    fn visit_written(&self, kind: Id, id: &str, visit: &mut dyn FnMut(&[Id], Id, Json)) -> bool {
        let view = self.view_of(kind);
        let Some((id, current)) = Id::from_existing(id).and_then(|id| Some((id, view.current_id(id)?))) else {
            self.note(kind, |reads| reads.has_missed = true);
            return false;
        };
        self.note(kind, |reads| reads.ids.extend([id, current]));
        view.finished(id).map(|(_, definition)| definition.visit_written(view.schema(), visit)).is_some()
    }

    fn text(&self, path: &str) -> Result<Arc<str>, String> {
        self.reads.borrow_mut().data_paths.insert(path.into());
        let file = self
            .pack
            .find(path)
            .map_err(|why| {
                let Diagnostic { message, help, .. } = self.pack.not_found(path, why);
                [message].into_iter().chain(help).collect::<Vec<_>>().join("; ")
            })?
            .file;
        if !self.pack.is_game_file(file) {
            return Err(format!(
                "`{path}` is not among the files that the game reads; move it to a folder called `data`"
            ));
        } else if file.size() > starloom_pack::limits::TEXT_BYTES {
            let limit = starloom_pack::limits::describe(starloom_pack::limits::TEXT_BYTES);
            return Err(format!("`{path}` is larger than the limit for text, {limit}"));
        }
        file.text().map_err(|error| format!("cannot read `{path}` as UTF-8 text: {error}"))
    }

    fn settings(&self) -> Map<String, Json> {
        crate::catalog::settings_json(&self.view.inputs()[self.place])
    }

    fn versions(&self) -> Map<String, Json> {
        self.reads.borrow_mut().has_read_versions = true;
        versions(self.view).into_iter().map(|(id, version)| (id.into(), version.to_string().into())).collect()
    }

    fn write(&self, call: WriteCall) -> Result<(), String> {
        let file = self.own_script(call.at.0).ok_or("only a script of the generator's own pack can write")?;
        self.writes.borrow_mut().push(call, file)
    }

    fn print(&self, text: &str, (file, line): (Id, u32)) {
        let mut notes = self.notes.borrow_mut();
        if let Some(file) = self.own_script(file)
            && notes.len() < MAX_PRINTS
        {
            let note =
                Diagnostic::warning(Code::ScriptLog, format!("the generator printed: {text:.0$}", limits::LINE_LENGTH));
            notes.push(file.place_at_line(note.in_pack(self.pack.id()), line));
        }
    }
}
