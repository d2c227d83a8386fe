//! Runs the stages in order, taking from earlier builds whatever is still true.

mod kinds;
mod memory;
mod query;
mod skips;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use starloom_pack::{Diagnostic, File};
use ustr::Ustr;

pub use query::{Explanation, KindView, Stage, Step};

use crate::compile::{CompileContext, Hints, Unit};
use crate::document::{Document, DocumentKey, Generated};
use crate::names::{Names, PackDocument};
use crate::resolve::{Conflict, Plan, PlanInput, Resolution, Resolver, Vetoes};
use crate::schema::KindSchema;
use crate::scope::{Input, Scopes};
use crate::value::{fingerprint, mix};
use kinds::Kinds;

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
    names: Names,
    schemas: Vec<Arc<KindSchema>>,
    /// One for each document, and then one for each declaration.
    units: Vec<Arc<Unit>>,
    plans: Vec<Arc<Plan>>,
    vetoes: Vetoes,
    resolutions: Vec<Resolution>,
    conflicts: Vec<Conflict>,
    problems: Vec<Problem>,
}

/// What earlier builds made of each document, each with the number of the first build that has it.
type Compiled<'a> = FxHashMap<DocumentKey<'a>, SmallVec<[(&'a Arc<Unit>, usize); 2]>>;

impl Build {
    /// Builds `inputs`, which are in load order, with the `engine`'s kinds.
    ///
    /// `generated` has, by input, what its generators wrote. Where a pack has generators and nothing there, any id of
    /// that pack may be named. `earlier` builds only make it faster, and a definition that has not changed is shared with
    /// the first of them that has it.
    pub fn new(
        engine: &[Arc<KindSchema>],
        inputs: &[Input],
        generated: &[Option<Generated>],
        vetoes: &Vetoes,
        earlier: &[&Self],
    ) -> Self {
        let _span = tracing::info_span!("build_definitions", packs = inputs.len()).entered();
        let scopes = Scopes::new(inputs, &Vec::from_iter(earlier.iter().map(|build| &build.scopes)));
        let compiled = index_units(earlier);
        let output = |pack: usize| generated.get(pack).and_then(Option::as_ref);
        let documents = documents(&scopes, output, vetoes, &compiled);
        let mut diagnostics: Vec<_> =
            documents.iter().flat_map(|(_, document)| &document.diagnostics).cloned().collect();
        let earlier_names = Vec::from_iter(earlier.iter().map(|build| &build.names));
        let names = Names::new(engine, &scopes, &documents, &earlier_names, &mut diagnostics);

        let hints = Hints::new(names.kinds.len(), inputs.len());
        let is_pending =
            |(pack, input): (usize, &Input)| !input.pack.manifest().generators.is_empty() && output(pack).is_none();
        let pending: Vec<_> = inputs.iter().enumerate().map(is_pending).collect();
        let context =
            CompileContext { scopes: &scopes, names: &names, documents: &documents, hints: &hints, pending: &pending };
        let kinds = Kinds::new(engine, context);
        let mut units = compile(context, &kinds, &compiled, earlier);
        let plans = plan(context, &kinds.schemas, &units, earlier);
        units.extend(kinds.units);
        diagnostics.extend(
            plans.iter().flat_map(|plan| &plan.errors).chain(units.iter().flat_map(|it| &it.diagnostics)).cloned(),
        );

        let (problems, vetoes) = (diagnostics.into_iter().map(Problem::from).collect(), vetoes.clone());
        let mut build =
            Self { scopes, names, schemas: kinds.schemas, units, plans, vetoes, problems, ..Self::default() };
        build.resolve(earlier);
        earlier.iter().take(1).for_each(|first| build.share_with(first));
        build
    }

    /// Whether it has the same packs, kinds and ids as `other`, each in the same place.
    pub fn has_names_of(&self, other: &Self) -> bool {
        let (kinds, others) = (&self.names.kinds, &other.names.kinds);
        self.scopes.key == other.scopes.key
            && kinds.len() == others.len()
            && kinds.iter().zip(others).all(|(kind, other)| kind.is_same(other))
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
        let resolve = |kind: usize| {
            let (resolver, resolution, mut conflicts) =
                (self.resolver(kind), self.resolve_kind(kind, earlier), Vec::new());
            let evidence = |&slot: &usize| (slot, resolver.evidence(slot, &resolution.slots[slot]));
            let mut problems = resolver.errors(resolution.invalid.iter().map(evidence));
            let warnings = [
                resolver.skips(&resolution),
                resolver.unmatched_tags(&resolution),
                resolver.conflicts(&resolution, self.label(kind), &mut conflicts),
            ];
            problems.extend(warnings.into_iter().flatten().map(Problem::from));
            (resolution, problems, conflicts)
        };
        let kinds: Vec<_> = (0..self.schemas.len()).into_par_iter().map(resolve).collect();
        for (resolution, problems, conflicts) in kinds {
            self.resolutions.push(resolution);
            self.problems.extend(problems);
            self.conflicts.extend(conflicts);
        }
    }

    fn resolve_kind(&self, kind: usize, earlier: &[&Self]) -> Resolution {
        let resolver = self.resolver(kind);
        let builds = || earlier.iter().filter_map(|build| Some((*build, build.names.kind(resolver.names.name)?)));
        let before: Vec<_> =
            builds().map(|(build, old)| (&build.names.kinds[old], &build.resolutions[old].slots)).collect();
        let is_alike = |&(build, old): &(&Self, usize)| {
            Arc::ptr_eq(&build.plans[old], &self.plans[kind])
                && build.schemas[old].fingerprint == resolver.schema.fingerprint
                && build.vetoes.selectors == self.vetoes.selectors
        };
        match builds().find(is_alike) {
            Some((build, old)) => resolver.update(&build.resolutions[old], &build.units, &before),
            None => resolver.resolve(&before),
        }
    }
}

fn index_units<'a>(earlier: &[&'a Build]) -> Compiled<'a> {
    let mut compiled = Compiled::default();
    compiled.reserve(earlier.first().map_or(0, |build| build.units.len()));
    for (number, build) in earlier.iter().enumerate() {
        for unit in &build.units {
            let known = compiled.entry(unit.document.key()).or_default();
            if !known.iter().any(|(other, _)| Arc::ptr_eq(other, unit)) {
                known.push((unit, number));
            }
        }
    }
    compiled
}

/// Every pack's content files, and then what generators wrote, so that a file has one number with or without that.
fn documents<'a>(
    scopes: &'a Scopes,
    output: impl Fn(usize) -> Option<&'a Generated>,
    vetoes: &Vetoes,
    compiled: &Compiled,
) -> Vec<PackDocument> {
    enum Unread<'a> {
        File(&'a Arc<File>),
        Generated(&'a Arc<Document>),
    }
    let mut unread = Vec::new();
    for (pack, input) in scopes.inputs.iter().enumerate() {
        let content = input.pack.files_in("content").filter(|file| file.has_extension("toml") && !file.is_damaged());
        unread.extend(content.map(|file| (pack, Unread::File(file))));
    }
    for pack in 0..scopes.inputs.len() {
        unread
            .extend(output(pack).into_iter().flat_map(|it| &it.0).map(|document| (pack, Unread::Generated(document))));
    }
    let read = |(pack, unread): (usize, Unread)| {
        let id = scopes.ids[pack];
        let known = |key: DocumentKey| Some(compiled.get(&key)?.first()?.0.document.clone());
        let document = match unread {
            Unread::File(file) => {
                known((id, file.path(), file.hash(), 0)).unwrap_or_else(|| Arc::new(Document::parse(id, file)))
            }
            Unread::Generated(all) => match vetoes.writes_of(all) {
                Some(skipped) => {
                    known((id, "", all.hash, fingerprint(skipped))).unwrap_or_else(|| Arc::new(all.without(skipped)))
                }
                None => known(all.key()).unwrap_or_else(|| all.clone()),
            },
        };
        (pack, document)
    };
    unread.into_par_iter().map(read).collect()
}

fn compile(context: CompileContext, kinds: &Kinds, compiled: &Compiled, earlier: &[&Build]) -> Vec<Arc<Unit>> {
    let CompileContext { scopes, names, .. } = context;
    let scope_of = |pack: usize| mix(scopes.visibility_keys[pack], kinds.fingerprint(|other| scopes.sees(pack, other)));
    let toml_scopes: Vec<_> = (0..scopes.inputs.len()).map(scope_of).collect();
    let lua_scope = mix(scopes.key, kinds.fingerprint(|_| true));
    let renumbered_since = |build: &&Build| {
        let changed =
            build.names.kinds.iter().filter(|old| !names.kind(old.name).is_some_and(|it| names.kinds[it].is_same(old)));
        changed.map(|kind| kind.name).collect()
    };
    let renumbered: Vec<Vec<Ustr>> = earlier.iter().map(renumbered_since).collect();
    let unit = |own: &PackDocument| {
        let scope = if own.1.source.is_lua() { lua_scope } else { toml_scopes[own.0] };
        let mut known = compiled.get(&own.1.key()).into_iter().flatten();
        let current = known.find(|(unit, build)| unit.is_current(context, scope, &renumbered[*build]));
        current
            .map_or_else(|| Arc::new(Unit::compile(context, &kinds.schemas, own, scope)), |(unit, _)| Arc::clone(unit))
    };
    context.documents.par_iter().map(unit).collect()
}

fn plan(
    context: CompileContext,
    schemas: &[Arc<KindSchema>],
    units: &[Arc<Unit>],
    earlier: &[&Build],
) -> Vec<Arc<Plan>> {
    let plan = |(kind, input): (usize, PlanInput)| {
        let names = &context.names.kinds[kind];
        let old = || earlier.iter().filter_map(|build| Some(&build.plans[build.names.kind(names.name)?]));
        old().find(|old| old.key.is_some() && old.key == input.key).cloned().unwrap_or_else(|| {
            let mut plan = Plan::new(input, names, &schemas[kind].root, context, units);
            old().take(1).for_each(|first| plan.share_with(first));
            Arc::new(plan)
        })
    };
    Plan::inputs(context.names, units).into_par_iter().enumerate().map(plan).collect()
}
