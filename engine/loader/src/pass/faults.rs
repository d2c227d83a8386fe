//! Turns what is wrong with finished definitions into problems at the lines that wrote it.

use rustc_hash::FxHashSet;
use starloom_content::{Problem, Vetoes};
use starloom_kinds::Id;
use starloom_pack::Diagnostic;

use crate::Catalog;

/// For one definition, since each blame replays it.
pub(super) const MAX_BLAMED: usize = 100;

/// The path of a field, and what is wrong with it.
pub(super) type Fault<'a> = (Vec<&'a str>, Diagnostic);

pub(super) struct Faults<'a> {
    catalog: &'a Catalog,
    vetoes: &'a mut Vetoes,
    problems: &'a mut Vec<Problem>,
    /// A definition's children inherit its faults.
    seen: FxHashSet<Diagnostic>,
}

impl<'a> Faults<'a> {
    pub fn new(catalog: &'a Catalog, vetoes: &'a mut Vetoes, problems: &'a mut Vec<Problem>) -> Self {
        Self { catalog, vetoes, problems, seen: FxHashSet::default() }
    }

    /// Warns at the one of `fields` that was written last. Unlike [`blame`](Self::blame), it makes no patch skip.
    pub fn warn(&mut self, kind: &str, id: Id, fields: &[&[&str]], warning: &Diagnostic) {
        let Some(kind) = self.catalog.kind(kind) else { return };
        let placed = fields.iter().filter_map(|field| kind.place(id, field, warning.clone()));
        let last = placed.max_by_key(|it| (it.pack.as_deref().and_then(|id| self.catalog.build.index_of(id)), it.line));
        self.problems.extend(last.filter(|warning| self.seen.insert(warning.clone())).map(Problem::from));
    }

    /// Errors go first, so that no number of warnings hides one.
    pub fn blame(&mut self, kind: &str, id: Id, mut faults: Vec<Fault>) {
        let Some(kind) = self.catalog.kind(kind) else { return };
        faults.sort_by_key(|(_, diagnostic)| diagnostic.severity);
        for (path, diagnostic) in faults.into_iter().take(MAX_BLAMED) {
            let blamed = kind.blame(id, &path, diagnostic, self.vetoes);
            self.problems.extend(blamed.filter(|diagnostic| self.seen.insert(diagnostic.clone())).map(Problem::from));
        }
    }
}
