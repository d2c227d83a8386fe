//! Which kinds and ids exist, and who defines them. This is settled before any value is read.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_pack::{Diagnostic, is_valid_id, listed};
use ustr::{Ustr, UstrMap};

use crate::document::{Block, Document, is_valid_name};
use crate::schema::KindSchema;
use crate::scope::{Scopes, Standing};
use crate::source::{MOST_PROBLEMS, Report, Span};

/// A content file, and the index of its pack.
pub type Placed = (usize, Arc<Document>);

/// Where a definition is.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub id: Ustr,
    pub pack: u32,
    pub document: u32,
    pub span: Span,
    pub is_abstract: bool,
}

/// The definitions of one kind.
#[derive(Debug)]
pub struct KindNames {
    pub name: Ustr,
    /// For a declared kind: its pack, its document, and its place among that document's declarations.
    pub declared: Option<(usize, usize, usize)>,
    /// By load order and then id. A definition's place here is its slot in every later stage.
    pub all: Vec<Name>,
    /// By id, and by each former id.
    slots: UstrMap<u32>,
}

impl KindNames {
    pub fn slot(&self, id: Ustr) -> Option<usize> {
        self.slots.get(&id).map(|&slot| slot as usize)
    }

    pub fn get(&self, id: Ustr) -> Option<&Name> {
        self.slot(id).map(|slot| &self.all[slot])
    }

    pub fn of_pack(&self, pack: usize) -> &[Name] {
        let until = |end: usize| self.all.partition_point(|name| (name.pack as usize) < end);
        &self.all[until(pack)..until(pack + 1)]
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
}

impl Names {
    /// Mistakes in a heading are left for the compiler, which meets them too. Only clashes are reported here.
    pub fn new(
        engine: &[Arc<KindSchema>],
        scopes: &Scopes,
        documents: &[Placed],
        clashes: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut names = Self::default();
        engine.iter().for_each(|kind| names.add_kind(kind.name, None));
        let is_active =
            |(pack, document): &Placed| scopes.holds(*pack, &document.outline.when, &mut Report::new(&document.source));
        let active: Vec<_> = documents.iter().enumerate().filter(|(_, placed)| is_active(placed)).collect();
        active.iter().for_each(|(index, _)| names.declare_kinds(documents, *index, clashes));
        let mut renamed = Vec::new();
        for (index, (pack, document)) in active {
            let mut unheard = Report::new(&document.source);
            for section in document.outline.sections.iter().filter(|section| !section.is_patch) {
                let Ok(kind) = names.kind_for(scopes, *pack, &section.kind) else { continue };
                for block in
                    section.blocks.iter().filter(|block| scopes.holds(*pack, &block.heading().when, &mut unheard))
                {
                    let (pack, document, is_abstract) = (*pack as u32, index as u32, block.heading().is_abstract);
                    names.kinds[kind].all.push(Name { id: block.name, pack, document, span: block.span, is_abstract });
                    renamed.extend((!block.heading().formerly.is_empty()).then_some((kind, index, block)));
                }
            }
        }
        names.kinds.iter_mut().for_each(|kind| kind.index(documents, clashes));
        for (kind, document, block) in renamed {
            names.kinds[kind].add_former_ids(&documents[document], block, clashes);
        }
        names
    }

    fn add_kind(&mut self, name: Ustr, declared: Option<(usize, usize, usize)>) {
        self.by_name.insert(name, self.kinds.len());
        self.kinds.push(KindNames { name, declared, all: Vec::new(), slots: UstrMap::default() });
    }

    fn declare_kinds(&mut self, documents: &[Placed], index: usize, clashes: &mut Vec<Diagnostic>) {
        let (pack, document) = &documents[index];
        for (position, entry) in document.outline.declarations.iter().enumerate() {
            let name = Ustr::from(&format!("{}:{}", document.source.pack, entry.key));
            let earlier = self.by_name.get(&name).and_then(|&kind| self.kinds[kind].declared);
            let problem = if let Some((_, first, position)) = earlier {
                let first = &documents[first].1;
                let first = first.source.address(first.outline.declarations[position].span);
                Diagnostic::error(
                    "duplicate-id",
                    format!("the kind `{}` is declared twice: here and at {first}", entry.key),
                )
            } else if !is_valid_id(&entry.key) || ["kind", "patch", "when"].contains(&entry.key.as_str()) {
                Diagnostic::error("bad-kind", format!("a kind cannot be called `{}`", entry.key)).with_help(
                    "use lower-case letters, digits and `_`, and none of the words `kind`, `patch` and `when`",
                )
            } else {
                self.declared_by_short_name.entry(entry.key.as_str()).or_default().push(self.kinds.len());
                self.add_kind(name, Some((*pack, index, position)));
                continue;
            };
            clashes.push(document.source.place(problem, entry.span));
        }
    }

    /// The kind with exactly this name: `weapon` or `pack:recipe`.
    pub fn kind(&self, name: Ustr) -> Option<usize> {
        self.by_name.get(&name).copied()
    }

    /// The kinds that packs declare as `word`.
    pub fn declared_as(&self, word: &str) -> &[usize] {
        self.declared_by_short_name.get(word).map_or(&[], Vec::as_slice)
    }

    /// The kind that `word` means in `pack`: its own, else a dependency's, else the engine's.
    pub fn kind_for(&self, scopes: &Scopes, pack: usize, word: &str) -> Result<usize, NoKind> {
        let exact = || Ustr::from_existing(word).and_then(|name| self.kind(name)).ok_or(NoKind::Unknown);
        if let Some((owner, _)) = word.split_once(':') {
            return match scopes.standing(pack, owner) {
                Standing::Visible(_) => exact(),
                Standing::Absent => Err(NoKind::Absent),
                Standing::Unknown | Standing::Stranger => Err(NoKind::Unknown),
            };
        }
        let owner = |kind: usize| self.kinds[kind].declared.map(|(owner, ..)| owner);
        let is_seen = |kind: &usize| owner(*kind).is_some_and(|owner| scopes.sees(pack, owner));
        let seen: Vec<_> = self.declared_as(word).iter().copied().filter(is_seen).collect();
        match (seen.iter().find(|&&kind| owner(kind) == Some(pack)), seen.as_slice()) {
            (Some(&kind), _) | (None, &[kind]) => Ok(kind),
            (None, []) => exact(),
            _ => Err(NoKind::Ambiguous(seen)),
        }
    }

    /// The error for a `word` that [`kind_for`](Self::kind_for) refused.
    pub fn no_kind(&self, scopes: &Scopes, pack: usize, word: &str, why: &NoKind) -> Diagnostic {
        let whole_names = |kinds: &[usize]| listed(kinds.iter().map(|&kind| self.kinds[kind].name));
        let unknown = Diagnostic::error("unknown-kind", format!("there is no kind `{word}`"));
        let owner = word.split_once(':').map(|(owner, _)| owner);
        match (why, owner) {
            (NoKind::Ambiguous(kinds), _) => {
                Diagnostic::error("ambiguous-kind", format!("`{word}` could mean any of {}", whole_names(kinds)))
                    .with_help(format!("write the one that you mean in quotes: \"{}\"", self.kinds[kinds[0]].name))
            }
            (NoKind::Absent, Some(owner)) => {
                unknown.with_help(format!("`{owner}` is not loaded; add `when = [\"{owner}\"]`"))
            }
            (_, Some(owner)) if scopes.standing(pack, owner) == Standing::Stranger => {
                scopes.stranger(pack, owner, false)
            }
            _ if !self.declared_as(word).is_empty() => unknown
                .with_help(format!("to use {}, depend on its pack in pack.toml", whole_names(self.declared_as(word)))),
            _ => {
                let seen =
                    self.kinds.iter().filter(|kind| kind.declared.is_none_or(|(owner, ..)| scopes.sees(pack, owner)));
                let known: Vec<_> = seen.filter_map(|kind| kind.name.as_str().rsplit(':').next()).collect();
                let unknown = unknown.with_help(format!("the kinds are {}", listed(&known)));
                let word = word.rsplit(':').next().unwrap_or(word);
                unknown.suggesting(word, known.into_iter().chain(["patch", "kind"]))
            }
        }
    }
}

impl KindNames {
    fn index(&mut self, documents: &[Placed], clashes: &mut Vec<Diagnostic>) {
        self.all.chunk_by_mut(|a, b| a.pack == b.pack).for_each(|names| names.sort_by_key(|name| name.id));
        let source = |name: &Name| &documents[name.document as usize].1.source;
        let mut reported = FxHashMap::<u32, usize>::default();
        let mut has_room = |name: &Name| {
            let count = reported.entry(name.document).or_default();
            *count += 1;
            *count <= MOST_PROBLEMS
        };
        self.all.dedup_by(|again, first| {
            if again.id == first.id && has_room(again) {
                let first = source(first).address(first.span);
                let message = format!("{} `{}` is defined twice: here and at {first}", self.name, again.id);
                let error =
                    Diagnostic::error("duplicate-id", message).with_help("rename one, or make this one a patch");
                clashes.push(source(again).place(error, again.span));
            }
            again.id == first.id
        });
        self.slots = self.all.iter().enumerate().map(|(slot, name)| (name.id, slot as u32)).collect();
    }

    fn add_former_ids(&mut self, (pack, document): &Placed, block: &Block, clashes: &mut Vec<Diagnostic>) {
        let Some(slot) = self.slot(block.name) else { return };
        for (former, span) in &block.heading().formerly {
            let (owner, name) = former.split_once(':').unwrap_or((&document.source.pack, former));
            let id = Ustr::from(&format!("{owner}:{name}"));
            let problem = match self.get(id) {
                _ if !is_valid_id(owner) || !is_valid_name(name) => {
                    Diagnostic::error("bad-id", format!("`{former}` is not an id"))
                }
                // Between packs the first keeps it, so that neither can fail the other.
                Some(holder) if holder.pack as usize != *pack => continue,
                Some(holder) => {
                    Diagnostic::error("duplicate-id", format!("`{former}` already means {} `{}`", self.name, holder.id))
                        .with_help("`formerly` lists ids that are no longer in use")
                }
                None => {
                    self.slots.insert(id, slot as u32);
                    continue;
                }
            };
            clashes.push(document.source.place(problem, *span));
        }
    }
}
