//! Which kinds and ids exist, and who defines them. This is settled before any value is read.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starloom_pack::{Code, Diagnostic, is_valid_id, listed};
use ustr::{Ustr, UstrMap};

use crate::chunked::{ChunkedVec, share};
use crate::document::{Block, Document, Entry, Node, Raw, Word, find, is_valid_name};
use crate::schema::KindSchema;
use crate::scope::{Scopes, Visibility};
use crate::source::{MAX_PROBLEMS, Report, Source};
use crate::value::{fingerprint, mix};

/// A content file, and the index of its pack.
pub type PackDocument = (usize, Arc<Document>);

/// Where a definition is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    pub id: Ustr,
    pub pack: u32,
    pub document: u32,
    /// Its place in that document's outline, which stays the same when lines move.
    section: u32,
    block: u32,
    pub is_abstract: bool,
}

impl Name {
    /// Its heading in `document`, which must be its own.
    pub fn block(self, document: &Document) -> &Block {
        &document.outline.sections[self.section as usize].blocks[self.block as usize]
    }
}

/// The definitions of one kind.
#[derive(Debug, Default)]
pub struct KindNames {
    pub name: Ustr,
    /// For a declared kind: its pack, its document, and its place among that document's declarations.
    pub declared: Option<(usize, usize, usize)>,
    /// For a declared kind, its old names, each with a pack.
    pub formerly: Vec<Ustr>,
    /// Whether it gives way where another declared kind has its name.
    pub is_fallback: bool,
    /// By load order and then id. A definition's place here is its slot in every later stage.
    pub all: ChunkedVec<Name>,
    /// By id, and by each former id.
    pub slots: Arc<UstrMap<u32>>,
    /// Covers all that `all` and `slots` were made from. There is none where that had errors.
    pub key: Option<u64>,
}

impl KindNames {
    /// Whether every id is known to have the same slot in `other`.
    pub fn is_same(&self, other: &Self) -> bool {
        self.key.is_some() && self.key == other.key
    }

    pub fn slot(&self, id: Ustr) -> Option<usize> {
        self.slots.get(&id).map(|&slot| slot as usize)
    }

    pub fn get(&self, id: Ustr) -> Option<&Name> {
        self.slot(id).map(|slot| &self.all[slot])
    }

    pub fn of_pack(&self, pack: usize) -> impl Iterator<Item = &Name> {
        self.all.iter_from(move |name| name.pack as usize >= pack).take_while(move |name| name.pack as usize == pack)
    }
}

/// Why a word means no kind.
#[derive(Debug)]
pub enum NoKind {
    Unknown,
    Ambiguous(Vec<usize>),
    /// Its pack is an optional dependency that is not loaded.
    Absent,
}

#[derive(Debug, Default)]
pub struct Names {
    /// The engine's, and then the declared ones in load order.
    pub kinds: Vec<KindNames>,
    by_name: UstrMap<usize>,
    declared_by_short_name: FxHashMap<&'static str, Vec<usize>>,
    renamed_by_short_name: FxHashMap<&'static str, Vec<usize>>,
}

impl Names {
    /// Mistakes in a heading are left for the compiler, which meets them too. Only clashes are reported here.
    pub fn new(
        engine: &[Arc<KindSchema>],
        scopes: &Scopes,
        documents: &[PackDocument],
        earlier: &[&Self],
        clashes: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut names = Self::default();
        engine.iter().for_each(|kind| names.add_kind(kind.name, None));
        let is_active = |(pack, document): &PackDocument| {
            scopes.holds(*pack, &document.outline.when, &mut Report::new(&document.source))
        };
        let active: Vec<_> = documents.iter().enumerate().filter(|(_, placed)| is_active(placed)).collect();
        active.iter().for_each(|(index, _)| names.declare_kinds(documents, *index, clashes));
        (0..names.kinds.len()).for_each(|kind| names.add_former_names(kind, scopes, documents, clashes));
        add_former_packs(&mut names.by_name, scopes);
        let (mut sections, mut keys) = (vec![Vec::new(); names.kinds.len()], vec![scopes.key; names.kinds.len()]);
        for (index, (pack, document)) in active {
            for (place, section) in document.outline.sections.iter().enumerate().filter(|(_, it)| !it.is_patch) {
                let Ok(kind) = names.kind_of_section(scopes, *pack, &document.source, section.kind) else { continue };
                sections[kind].push((index, place));
                keys[kind] = mix(keys[kind], fingerprint((pack, index, place, section.names_key)));
            }
        }
        let fill = |((kind, mut sections), key): ((&mut KindNames, Vec<(usize, usize)>), u64)| {
            let name = kind.name;
            let mut old = earlier.iter().filter_map(|names| Some(&names.kinds[names.kind(name)?]));
            let (first, mut clashes) = (old.clone().next(), Vec::new());
            match old.find(|old| old.key == Some(key)) {
                Some(same) => (kind.all, kind.slots) = (same.all.clone(), same.slots.clone()),
                None => {
                    sections.sort_by_key(|(document, _)| documents[*document].0);
                    kind.index(&sections, scopes, documents, &mut clashes);
                    first.into_iter().for_each(|first| kind.share_with(first));
                }
            }
            kind.key = if clashes.is_empty() { Some(key) } else { None };
            clashes
        };
        clashes.extend(names.kinds.par_iter_mut().zip(sections).zip(keys).flat_map_iter(fill).collect::<Vec<_>>());
        names
    }

    fn add_kind(&mut self, name: Ustr, declared: Option<(usize, usize, usize)>) {
        self.by_name.insert(name, self.kinds.len());
        self.kinds.push(KindNames { name, declared, ..KindNames::default() });
    }

    fn declare_kinds(&mut self, documents: &[PackDocument], index: usize, clashes: &mut Vec<Diagnostic>) {
        let (pack, document) = &documents[index];
        for (position, entry) in document.outline.declarations.iter().enumerate() {
            let name = Ustr::from(&format!("{}:{}", document.source.pack, entry.key));
            let earlier = self.by_name.get(&name).and_then(|&kind| self.kinds[kind].declared);
            let problem = if let Some((_, first, position)) = earlier {
                let first = &documents[first].1;
                let first = first.source.address(first.outline.declarations[position].span);
                Diagnostic::error(
                    Code::DuplicateId,
                    format!("the kind `{}` is declared twice: here and at {first}", entry.key),
                )
            } else if let Some(error) = bad_kind_name(&entry.key) {
                error
            } else {
                self.declared_by_short_name.entry(entry.key.as_str()).or_default().push(self.kinds.len());
                self.add_kind(name, Some((*pack, index, position)));
                self.kinds.last_mut().into_iter().for_each(|kind| kind.is_fallback = is_fallback(entry));
                let Some(warning) = self.hiding(entry.key) else { continue };
                warning
            };
            clashes.push(document.source.place(problem, entry.span));
        }
    }

    fn add_former_names(
        &mut self,
        kind: usize,
        scopes: &Scopes,
        documents: &[PackDocument],
        clashes: &mut Vec<Diagnostic>,
    ) {
        let Some((pack, document, position)) = self.kinds[kind].declared else { return };
        let document = &documents[document].1;
        for (former, span) in former_names(&document.outline.declarations[position]) {
            let (owner, short) =
                former.as_str().split_once(':').unwrap_or((scopes.ids[pack].as_str(), former.as_str()));
            let name = Ustr::from(&format!("{owner}:{short}"));
            let problem = match (bad_kind_name(short), self.kind(name).map(|holder| &self.kinds[holder])) {
                (Some(error), _) => Some(error),
                // Between packs the first keeps it, so that neither can fail the other.
                (_, Some(holder)) if holder.declared.is_some_and(|(other, ..)| other != pack) => None,
                (_, Some(holder)) => Some(taken(former, &format!("the kind `{}`", holder.name))),
                (_, None) => {
                    self.by_name.insert(name, kind);
                    self.kinds[kind].formerly.push(name);
                    let renamed = self.renamed_by_short_name.entry(short).or_default();
                    if renamed.last() != Some(&kind) {
                        renamed.push(kind);
                    }
                    self.hiding(short.into())
                }
            };
            clashes.extend(problem.map(|problem| document.source.place(problem, span)));
        }
    }

    /// The warning for a declared kind that has the name of one of the engine's.
    fn hiding(&self, name: Ustr) -> Option<Diagnostic> {
        self.kind(name)?;
        let message = format!("this hides the engine's kind `{name}`, in this pack and in those that depend on it");
        let help = format!("the game does nothing with a `{name}` of this kind; give the kind another name");
        Some(Diagnostic::warning(Code::HiddenKind, message).with_help(help))
    }

    /// The kind with exactly this name: `weapon` or `pack:recipe`.
    pub fn kind(&self, name: Ustr) -> Option<usize> {
        self.by_name.get(&name).copied()
    }

    /// Of the declared kinds that are `wanted`, those called `word`, or else those that once were.
    pub fn declared_as(&self, word: &str, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let called = |names: &FxHashMap<&str, Vec<usize>>| -> Vec<_> {
            names.get(word).into_iter().flatten().copied().filter(|&kind| wanted(kind)).collect()
        };
        let current = called(&self.declared_by_short_name);
        if current.is_empty() { called(&self.renamed_by_short_name) } else { current }
    }

    /// Leaves out those that are fallbacks, unless all are.
    pub fn without_fallbacks(&self, mut kinds: Vec<usize>) -> Vec<usize> {
        if kinds.iter().any(|&kind| !self.kinds[kind].is_fallback) {
            kinds.retain(|&kind| !self.kinds[kind].is_fallback);
        }
        kinds
    }

    /// A generator has been given the kind's whole name, and may use any kind.
    pub fn kind_of_section(&self, scopes: &Scopes, pack: usize, source: &Source, word: Ustr) -> Result<usize, NoKind> {
        if source.is_lua() { self.kind(word).ok_or(NoKind::Unknown) } else { self.kind_for(scopes, pack, &word) }
    }

    /// The kind that `word` means in `pack`: its own, else a dependency's, else the engine's.
    pub fn kind_for(&self, scopes: &Scopes, pack: usize, word: &str) -> Result<usize, NoKind> {
        let exact = || Ustr::from_existing(word).and_then(|name| self.kind(name)).ok_or(NoKind::Unknown);
        if let Some((owner, _)) = word.split_once(':') {
            return match scopes.visibility(pack, owner) {
                Visibility::Visible(_) => exact(),
                Visibility::Absent => Err(NoKind::Absent),
                Visibility::Unknown | Visibility::Undeclared => Err(NoKind::Unknown),
            };
        }
        let owner = |kind: usize| self.kinds[kind].declared.map(|(owner, ..)| owner);
        let seen = self.declared_as(word, |kind| owner(kind).is_some_and(|owner| scopes.sees(pack, owner)));
        let (own, seen) = (seen.iter().copied().find(|&kind| owner(kind) == Some(pack)), self.without_fallbacks(seen));
        match (own, seen.as_slice()) {
            (Some(kind), _) | (None, &[kind]) => Ok(kind),
            (None, []) => exact(),
            _ => Err(NoKind::Ambiguous(seen)),
        }
    }

    /// The error for a `word` that [`kind_for`](Self::kind_for) refused.
    pub fn no_kind(&self, scopes: &Scopes, pack: usize, word: &str, why: &NoKind) -> Diagnostic {
        let whole_names = |kinds: &[usize]| listed(kinds.iter().map(|&kind| self.kinds[kind].name));
        let unknown = Diagnostic::error(Code::UnknownKind, format!("there is no kind `{word}`"));
        let owner = word.split_once(':').map(|(owner, _)| owner);
        let namesakes = self.declared_as(word, |_| true);
        match (why, owner) {
            (NoKind::Ambiguous(kinds), _) => {
                Diagnostic::error(Code::AmbiguousKind, format!("`{word}` could mean any of {}", whole_names(kinds)))
                    .with_help(format!("write the one that you mean in quotes: \"{}\"", self.kinds[kinds[0]].name))
            }
            (NoKind::Absent, Some(owner)) => {
                unknown.with_help(format!("`{owner}` is not loaded; add `when = [\"{owner}\"]`"))
            }
            (_, Some(owner)) if scopes.visibility(pack, owner) == Visibility::Undeclared => {
                scopes.undeclared(pack, owner, false)
            }
            _ if !namesakes.is_empty() => {
                unknown.with_help(format!("to use {}, depend on its pack in pack.toml", whole_names(&namesakes)))
            }
            _ => {
                let seen =
                    self.kinds.iter().filter(|kind| kind.declared.is_none_or(|(owner, ..)| scopes.sees(pack, owner)));
                let known: Vec<_> = seen.filter_map(|kind| kind.name.as_str().rsplit(':').next()).collect();
                let unknown = unknown.with_help(format!("the kinds are {}", listed(&known)));
                let word = word.rsplit(':').next().unwrap_or(word);
                unknown.suggesting(word, known.into_iter().chain(["patch", "kind", "extend"]))
            }
        }
    }
}

/// Makes each `pack:name` go by its pack's former ids too.
fn add_former_packs<T: Copy>(ids: &mut UstrMap<T>, scopes: &Scopes) {
    let mut aliases = Vec::new();
    for (id, &value) in ids.iter() {
        let Some((owner, name)) = id.split_once(':') else { continue };
        let pack = scopes.index_of(owner).filter(|&pack| scopes.ids[pack] == owner);
        let former = pack.into_iter().flat_map(|pack| scopes.former_ids(pack));
        aliases.extend(former.map(|old| (Ustr::from(&format!("{old}:{name}")), value)));
    }
    aliases.into_iter().for_each(|(id, value)| _ = ids.entry(id).or_insert(value));
}

fn bad_kind_name(name: &str) -> Option<Diagnostic> {
    (!is_valid_id(name) || ["kind", "patch", "when", "extend"].contains(&name)).then(|| {
        Diagnostic::error(Code::BadKind, format!("a kind cannot be called `{name}`")).with_help(
            "use lower-case letters, digits and `_`, and none of the words `kind`, `patch`, `extend` and `when`",
        )
    })
}

fn is_fallback(declaration: &Entry) -> bool {
    let Raw::Table(entries) = &declaration.node.raw else { return false };
    find(entries, "fallback").is_some_and(|entry| matches!(entry.node.raw, Raw::Boolean(true)))
}

/// What a kind's declaration lists under `formerly`.
fn former_names(declaration: &Entry) -> Vec<Word> {
    let Raw::Table(entries) = &declaration.node.raw else { return Vec::new() };
    let Some(Raw::List(items)) = find(entries, "formerly").map(|entry| &entry.node.raw) else { return Vec::new() };
    let word = |item: &Node| if let Raw::Text(text) = &item.raw { Some((Ustr::from(text), item.span)) } else { None };
    items.iter().filter_map(word).collect()
}

fn taken(former: Ustr, holder: &str) -> Diagnostic {
    Diagnostic::error(Code::DuplicateId, format!("`{former}` already means {holder}"))
        .with_help("`formerly` lists ids that are no longer in use")
}

impl KindNames {
    /// Lists the definitions of some sections, each given by its document and its place there.
    fn index(
        &mut self,
        sections: &[(usize, usize)],
        scopes: &Scopes,
        documents: &[PackDocument],
        clashes: &mut Vec<Diagnostic>,
    ) {
        let (mut all, mut renamed) = (Vec::new(), Vec::new());
        for &(index, section) in sections {
            let (pack, document) = &documents[index];
            let mut unheard = Report::new(&document.source);
            for (block, place) in document.outline.sections[section].blocks.iter().zip(0..) {
                let heading = block.heading();
                if !scopes.holds(*pack, &heading.when, &mut unheard) {
                    continue;
                }
                let (pack, document, section) = (*pack as u32, index as u32, section as u32);
                all.push(Name {
                    id: block.name,
                    pack,
                    document,
                    section,
                    block: place,
                    is_abstract: heading.is_abstract,
                });
                if !heading.formerly.is_empty() {
                    renamed.push((index, block));
                }
            }
        }
        self.assign_slots(all, documents, clashes);
        renamed.into_iter().for_each(|(document, block)| self.add_former_ids(&documents[document], block, clashes));
        if scopes.inputs.iter().any(|input| !input.pack.manifest().formerly.is_empty()) {
            add_former_packs(Arc::make_mut(&mut self.slots), scopes);
        }
    }

    /// Frees each part that `earlier` has too.
    fn share_with(&mut self, earlier: &Self) {
        self.all.share_with(&earlier.all);
        share(&mut self.slots, &earlier.slots);
    }

    fn assign_slots(&mut self, mut all: Vec<Name>, documents: &[PackDocument], clashes: &mut Vec<Diagnostic>) {
        all.chunk_by_mut(|a, b| a.pack == b.pack).for_each(|names| names.sort_by_key(|name| name.id));
        let source = |name: &Name| &documents[name.document as usize].1.source;
        let span = |name: &Name| name.block(&documents[name.document as usize].1).span;
        let mut reported = FxHashMap::<u32, usize>::default();
        let mut has_room = |name: &Name| {
            let count = reported.entry(name.document).or_default();
            *count += 1;
            *count <= MAX_PROBLEMS
        };
        all.dedup_by(|again, first| {
            if again.id == first.id && has_room(again) {
                let first = source(first).address(span(first));
                let message = format!("{} `{}` is defined twice: here and at {first}", self.name, again.id);
                let error =
                    Diagnostic::error(Code::DuplicateId, message).with_help("rename one, or make this one a patch");
                clashes.push(source(again).place(error, span(again)));
            }
            again.id == first.id
        });
        self.slots = Arc::new(all.iter().enumerate().map(|(slot, name)| (name.id, slot as u32)).collect());
        self.all = all.into();
    }

    fn add_former_ids(&mut self, (pack, document): &PackDocument, block: &Block, clashes: &mut Vec<Diagnostic>) {
        let Some(slot) = self.slot(block.name) else { return };
        for (former, span) in &block.heading().formerly {
            let (owner, name) = former.split_once(':').unwrap_or((&document.source.pack, former));
            let id = Ustr::from(&format!("{owner}:{name}"));
            let problem = match self.get(id) {
                _ if !is_valid_id(owner) || !is_valid_name(name) => {
                    Diagnostic::error(Code::BadId, format!("`{former}` is not an id"))
                }
                // Between packs the first keeps it, so that neither can fail the other.
                Some(holder) if holder.pack as usize != *pack => continue,
                Some(holder) => taken(*former, &format!("{} `{}`", self.name, holder.id)),
                None => {
                    Arc::make_mut(&mut self.slots).insert(id, slot as u32);
                    continue;
                }
            };
            clashes.push(document.source.place(problem, *span));
        }
    }
}
