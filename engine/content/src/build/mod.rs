//! Runs the stages in order, taking from earlier builds whatever is still true.

mod memory;
mod query;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starloom_pack::{Diagnostic, File};
use ustr::Ustr;

pub use query::{Explanation, KindView, Stage, Step};

use crate::chunked::ChunkedVec;
use crate::compile::{Compiler, Hints, Surroundings, Unit};
use crate::document::Document;
use crate::names::{Names, Placed};
use crate::resolve::{Conflict, Earlier, Plan, Resolved, Resolver, Vetoes};
use crate::schema::{KindSchema, declare};
use crate::scope::{Input, Scopes};
use crate::value::{fingerprint, mix};

/// An error or a warning, and the packs that had a hand in it.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What is wrong, and which pack is blamed.
    pub diagnostic: Diagnostic,
    /// Inputs that wrote to the same field. Without one of them, the problem may go away.
    pub involved: Vec<usize>,
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, involved: Vec::new() }
    }
}

/// Every definition of a list of packs. Where it has errors, the values that they touch are only a best effort.
#[derive(Debug, Default)]
pub struct Build {
    scopes: Scopes,
    /// For each pack, a fingerprint of the ids of its dependencies.
    relations: Vec<u64>,
    names: Names,
    schemas: Vec<Arc<KindSchema>>,
    /// One for each document, and then one for each declared kind.
    units: Vec<Arc<Unit>>,
    plans: Vec<Plan>,
    vetoes: Vetoes,
    resolved: Vec<ChunkedVec<Resolved>>,
    /// For each kind, the slots of its invalid definitions.
    invalid: Vec<Vec<usize>>,
    conflicts: Vec<Conflict>,
    problems: Vec<Problem>,
}

/// What earlier builds made of each file, by its pack and path.
type Compiled<'a> = FxHashMap<(Ustr, &'a str), smallvec::SmallVec<[&'a Arc<Unit>; 2]>>;

impl Build {
    /// Builds `inputs`, which are in load order, with the `engine`'s kinds. `earlier` builds only make it faster, and
    /// a definition that has not changed is shared with the first of them that has it.
    pub fn new(engine: &[Arc<KindSchema>], inputs: Vec<Input>, vetoes: Vetoes, earlier: &[&Self]) -> Self {
        let mut compiled = Compiled::default();
        for unit in earlier.iter().flat_map(|build| &build.units) {
            compiled.entry((unit.document.source.pack, unit.document.source.path())).or_default().push(unit);
        }
        let scopes = Scopes::new(inputs);
        let documents = parse(&scopes, &compiled);
        let mut diagnostics: Vec<_> =
            documents.iter().flat_map(|(_, document)| &document.diagnostics).cloned().collect();
        let names = Names::new(engine, &scopes, &documents, &mut diagnostics);
        let hints = Hints::new(names.kinds.len(), scopes.inputs.len());
        let around = Surroundings { scopes: &scopes, names: &names, documents: &documents, hints: &hints };
        let (declared, declarations): (Vec<_>, Vec<_>) = declare_kinds(around).unzip();
        let schemas = [engine, &declared].concat();
        let mut units = compile(around, &schemas, &compiled);
        let plans = Plan::for_kinds(&names, &schemas, &scopes, &documents, &units, &mut diagnostics);
        units.extend(declarations);
        diagnostics.extend(units.iter().flat_map(|unit| &unit.diagnostics).cloned());
        let problems = diagnostics.into_iter().map(Problem::from).collect();
        let mut build = Self { scopes, names, schemas, units, plans, vetoes, problems, ..Self::default() };
        build.resolve(earlier);
        if let Some(first) = earlier.first() {
            build.share_with(first);
        }
        build
    }

    fn resolver(&self, kind: usize) -> Resolver<'_> {
        let Self { scopes, units, vetoes, .. } = self;
        Resolver {
            schema: &self.schemas[kind],
            names: &self.names.kinds[kind],
            plan: &self.plans[kind],
            units,
            scopes,
            vetoes,
        }
    }

    fn resolve(&mut self, earlier: &[&Self]) {
        let ids: Vec<_> = self
            .scopes
            .inputs
            .iter()
            .map(|input| fingerprint((input.pack.id(), &input.pack.manifest().formerly)))
            .collect();
        self.relations = sum_over_dependencies(&self.scopes, &ids);
        let resolve = |kind: usize| {
            let resolver = self.resolver(kind);
            let earlier: Vec<_> = earlier.iter().filter_map(|build| build.as_earlier(resolver.names.name)).collect();
            let (resolved, mut conflicts) = (resolver.resolve(&earlier, &self.relations), Vec::new());
            let invalid = resolver.invalid(&resolved);
            let mut problems =
                resolver.errors(invalid.iter().map(|&slot| (slot, resolver.evidence(slot, &resolved[slot]))));
            problems.extend(resolver.skips(&resolved).into_iter().map(Problem::from));
            problems.extend(resolver.unmatched_tags(&resolved).into_iter().map(Problem::from));
            problems
                .extend(resolver.conflicts(&resolved, self.label(kind), &mut conflicts).into_iter().map(Problem::from));
            (resolved.into(), invalid, problems, conflicts)
        };
        let kinds: Vec<_> = (0..self.schemas.len()).into_par_iter().map(resolve).collect();
        for (resolved, invalid, problems, conflicts) in kinds {
            self.resolved.push(resolved);
            self.invalid.push(invalid);
            self.problems.extend(problems);
            self.conflicts.extend(conflicts);
        }
    }

    fn as_earlier(&self, kind: Ustr) -> Option<Earlier<'_>> {
        self.names.kind(kind).map(|kind| (&self.names.kinds[kind], &self.resolved[kind]))
    }
}

fn parse(scopes: &Scopes, compiled: &Compiled) -> Vec<Placed> {
    let mut files: Vec<(usize, &Arc<File>)> = Vec::new();
    for (pack, input) in scopes.inputs.iter().enumerate() {
        let content = input.pack.files_in("content").filter(|file| file.has_extension("toml") && !file.is_damaged());
        files.extend(content.map(|file| (pack, file)));
    }
    let document = |(pack, file): (usize, &Arc<File>)| {
        let mut known = compiled.get(&(scopes.ids[pack], file.path())).into_iter().flatten().map(|unit| &unit.document);
        let known = known.find(|document| document.source.file.hash() == file.hash()).cloned();
        (pack, known.unwrap_or_else(|| Arc::new(Document::parse(scopes.ids[pack], file))))
    };
    files.into_par_iter().map(document).collect()
}

/// Each declared kind's schema, and a unit that holds its problems and the files that its defaults name.
fn declare_kinds(around: Surroundings) -> impl Iterator<Item = (Arc<KindSchema>, Arc<Unit>)> {
    around.names.kinds.iter().filter_map(move |kind| {
        let (pack, document, position) = kind.declared?;
        let document = &around.documents[document].1;
        let mut compiler = Compiler::new(around, pack, &document.source);
        let schema = declare(kind.name, &document.outline.declarations[position], &mut compiler);
        Some((Arc::new(schema), Arc::new(compiler.finish(document, Vec::new(), None))))
    })
}

fn compile(around: Surroundings, schemas: &[Arc<KindSchema>], compiled: &Compiled) -> Vec<Arc<Unit>> {
    let scopes = scope_fingerprints(around, schemas);
    let unit = |placed: &Placed| {
        let (scope, source) = (scopes[placed.0], &placed.1.source);
        let mut known = compiled.get(&(source.pack, source.path())).into_iter().flatten().copied();
        let known = known.find(|unit| Arc::ptr_eq(&unit.document, &placed.1) && unit.is_current(around, scope));
        known.cloned().unwrap_or_else(|| Arc::new(Unit::compile(around, schemas, placed, scope)))
    };
    around.documents.par_iter().map(unit).collect()
}

/// For each pack, a fingerprint of the packs and kinds that it can see.
fn scope_fingerprints(around: Surroundings, schemas: &[Arc<KindSchema>]) -> Vec<u64> {
    let ids = |pack| (around.scopes.ids[pack], around.scopes.former_ids(pack).collect::<Vec<_>>());
    let mut offers: Vec<_> = (0..around.scopes.ids.len()).map(ids).map(fingerprint).collect();
    let mut engine = 0;
    for (kind, schema) in around.names.kinds.iter().zip(schemas) {
        let holder = kind.declared.map_or(&mut engine, |(pack, ..)| &mut offers[pack]);
        *holder = mix(*holder, fingerprint((schema.fingerprint, &kind.formerly)));
    }
    let own = |(input, seen): (&Arc<Input>, u64)| {
        let declared: Vec<_> =
            input.pack.manifest().dependencies.iter().map(|needed| (&needed.id, needed.optional)).collect();
        let present: Vec<_> = input.dependencies.iter().map(|&other| around.scopes.ids[other]).collect();
        fingerprint((engine, seen, declared, present, input.is_doomed))
    };
    around.scopes.inputs.iter().zip(sum_over_dependencies(around.scopes, &offers)).map(own).collect()
}

/// A sum, so that the order of a pack's dependencies does not count.
fn sum_over_dependencies(scopes: &Scopes, fingerprints: &[u64]) -> Vec<u64> {
    let sum = |pack| scopes.seen_by(pack).fold(0, |sum: u64, seen| sum.wrapping_add(fingerprints[seen]));
    (0..scopes.inputs.len()).map(sum).collect()
}
