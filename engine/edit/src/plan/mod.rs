//! Turns changes into new texts for a pack's files.

mod files;
mod layers;
mod order;
mod rename;
mod site;
mod spelling;
mod writes;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use serde_json::Value as Json;
use starloom_kinds::Id;
use starloom_loader::{Catalog, Stage, Step};
use starloom_pack::{Error, Profile};

use crate::disk::{Contents, Place, Swap};
use crate::{Action, Change, WritablePacks};
use files::Files;
use layers::Layers;
use order::{LoadOrder, load_order};
use site::{Site, Subject};
use spelling::Speller;
pub use spelling::kind_of_reference;
use writes::{Job, Write};

/// A number is as asked for if it is off by less than this fraction, which is about what the engine's own can hold.
pub const TOLERANCE: f64 = 1e-7;

/// The packs as they were when a gesture began. Each of its drafts starts again from here.
pub struct Basis {
    catalog: Arc<Catalog>,
    profile: Profile,
    originals: BTreeMap<Place, Contents>,
    steps: BTreeMap<(&'static str, Id, Vec<String>), Vec<Step>>,
}

impl Basis {
    pub fn new(catalog: Arc<Catalog>, profile: Profile) -> Self {
        Self { catalog, profile, originals: BTreeMap::new(), steps: BTreeMap::new() }
    }
}

/// What is to be written, and what should come of it.
#[derive(Default)]
pub struct Draft {
    pub swaps: Vec<Swap>,
    pub notes: Vec<String>,
    pub promises: Vec<(Change, Json)>,
}

pub fn draft(
    basis: &mut Basis,
    writable_packs: &WritablePacks,
    written: &BTreeMap<Place, Contents>,
    pack: &str,
    changes: &[Change],
) -> Result<Draft, Error> {
    let Basis { catalog, profile, originals, steps } = basis;
    let loaded = &catalog.pack(pack).ok_or_else(|| Error::new(format!("the pack `{pack}` is not loaded")))?.pack;
    let folder = writable_packs.folder_of(loaded).ok_or_else(|| {
        Error::new(format!("`{pack}` is built in or zipped, and so is never changed"))
            .with_help("save to a pack that is a folder")
    })?;
    let mut writer = Writer {
        files: Files { catalog, pack: loaded, folder, written, originals, documents: BTreeMap::new() },
        speller: Speller { catalog, pack, needed: Default::default() },
        draft: Draft::default(),
    };
    let mut orders = BTreeMap::new();
    for change in changes {
        let kind =
            catalog.kind(change.kind).ok_or_else(|| Error::new(format!("there is no kind `{}`", change.kind)))?;
        let subject = Subject { kind, id: change.id };
        if let Action::Define(fields) = &change.action {
            writer.define(subject, fields)?;
            continue;
        }
        let steps = match steps.entry((change.kind, change.id, change.field.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(steps_of(subject, change)?),
        };
        if let Action::Rename(key) = &change.action {
            writer.rename(subject, change, key, steps)?;
            continue;
        }
        let owner = change.id.as_str().split(':').next().unwrap_or_default();
        let order = orders.entry(owner).or_insert_with(|| load_order(catalog, profile, loaded, owner));
        writer.change(subject, change, steps, order)?;
    }
    writer.finish()
}

fn steps_of(Subject { kind, id }: Subject, change: &Change) -> Result<Vec<Step>, Error> {
    let explained = if !change.field.is_empty() { kind.explain(id, Some(&change.dotted())) } else { None };
    // A key that its map does not have yet has no steps.
    let explained = explained.ok_or_else(|| Error::new(format!("there is no {} `{id}`", change.kind)))?;
    Ok(explained.map(|explained| explained.steps).unwrap_or_default())
}

struct Writer<'a> {
    files: Files<'a>,
    speller: Speller<'a>,
    draft: Draft,
}

impl Writer<'_> {
    fn define(&mut self, Subject { kind, id }: Subject, fields: &Json) -> Result<(), Error> {
        let file = format!("{}.toml", site::EDITS);
        let name = id.split_once(':').filter(|(owner, _)| *owner == self.speller.pack && kind.home(id).is_none());
        let (_, name) = name.ok_or_else(|| Error::new(format!("`{}` cannot define `{id}`", self.speller.pack)))?;
        spelling::check(fields, &kind.schema().root, name)?;
        let fields = self.speller.spell(fields, &kind.schema().root);
        let site = Site { stage: Stage::Body, file, block: vec![kind.label().into(), name.into()] };
        self.files.edit(&site.file, |document| {
            document.open(&site.block)?;
            let mut entries = fields.as_object().into_iter().flatten();
            entries.try_for_each(|(key, value)| document.set(&site.path(None, std::slice::from_ref(key)), value))
        })
    }

    fn change(&mut self, subject: Subject, change: &Change, steps: &[Step], order: &LoadOrder) -> Result<(), Error> {
        let holds = spelling::type_at(&subject.kind.schema().root, &change.field)?;
        if let Action::Set(value) = &change.action {
            spelling::check(value, holds, &change.dotted())?;
        }
        let pack = self.speller.pack;
        let owner = subject.id.split(':').next().unwrap_or_default();
        let attempt = |files: &mut Files, site: &Site| {
            let layers = Layers::split(steps, site, pack, order);
            Job { change, holds, site, document: files.document(&site.file)?, layers }.solve()
        };
        let mut site = subject.site(&mut self.files, steps)?;
        let mut solution = attempt(&mut self.files, &site);
        // An author's own files are for all to patch, so only a patch insists.
        if solution.is_err() && site.stage == Stage::Patch && owner != pack && change.action != Action::Revert {
            site = subject.patch(&mut self.files, Stage::Final)?;
            solution = attempt(&mut self.files, &site);
            self.draft
                .notes
                .push(format!("Later layers would override `{}`, so it is in a final patch.", change.dotted()));
        }
        let solution = solution?;
        self.draft.notes.extend(solution.note);
        self.draft.promises.extend(solution.result.map(|value| (change.clone(), value)));
        solution.writes.iter().try_for_each(|write| self.carry_out(&site, change, holds, write))?;
        if solution.writes.iter().any(|write| !matches!(write, Write::Remove(_))) {
            self.speller.needed.insert(owner.into());
        }
        Ok(())
    }

    fn carry_out(
        &mut self,
        site: &Site,
        change: &Change,
        holds: &starloom_content::Type,
        write: &Write,
    ) -> Result<(), Error> {
        let word = |word: &str| site.path(Some(word), &[]);
        let speller = &mut self.speller;
        self.files.edit(&site.file, |document| {
            let (path, value) = match write {
                Write::Remove(verb) => {
                    document.remove(&site.path(*verb, &change.field), site.block.len())?;
                    return writes::tidy(document, site);
                }
                Write::Unsets(fields) if fields.is_empty() => {
                    document.remove(&word("unset"), site.block.len())?;
                    return writes::tidy(document, site);
                }
                Write::Unsets(fields) => (word("unset"), fields.clone().into()),
                Write::Set(verb, value) => (site.path(*verb, &change.field), speller.spell(value, holds)),
            };
            document.open(&site.block)?;
            if site.stage == Stage::Final {
                document.set(&word("final"), &true.into())?;
            }
            document.set(&path, &value)
        })
    }

    fn finish(mut self) -> Result<Draft, Error> {
        self.draft.notes.extend(spelling::depend_on(&mut self.files, &self.speller.needed)?);
        self.draft.notes.dedup();
        Ok(Draft { swaps: self.files.into_swaps()?, ..self.draft })
    }
}
