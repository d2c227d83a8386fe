//! Runs the top level of each definition's script on trial, again only when what it read has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use starloom_content::{Definition, Problem, Vetoes};
use starloom_kinds::{Behavior, Id, Kind, Mode, Rule, ScriptFile};
use starloom_script::{Checked, EndlessScripts, ScriptOwner, check_behavior, check_handlers};

use crate::Catalog;

/// A definition that has a script, by its kind and id.
type Subject = (&'static str, Id);

struct Check {
    checked: Checked,
    /// The packs that other trials read, where this one may have taken their word that a script is endless.
    more_packs: Arc<[Id]>,
    read: Read,
}

/// The state of everything that a check read.
struct Read {
    packs: Vec<Option<u64>>,
    definitions: Vec<Option<(Id, Arc<Definition>)>>,
}

impl Read {
    fn now(catalog: &Catalog, fingerprints: &[u64], (kind, id): Subject, checked: &Checked, more_packs: &[Id]) -> Self {
        let definition = |kind, id| catalog.build.kind(kind)?.get(id).map(|(id, definition)| (id, definition.clone()));
        Self {
            packs: checked
                .packs
                .iter()
                .chain(more_packs)
                .map(|pack| catalog.build.index_of(pack).map(|pack| fingerprints[pack]))
                .collect(),
            definitions: checked
                .behaviors
                .iter()
                .map(|&id| definition(Behavior::NAME, id))
                .chain([definition(kind, id)])
                .collect(),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        let address = |known: &Option<(Id, Arc<Definition>)>| {
            known.as_ref().map(|(id, definition)| (*id, Arc::as_ptr(definition)))
        };
        self.packs == other.packs && self.definitions.iter().map(address).eq(other.definitions.iter().map(address))
    }
}

pub(super) struct ScriptChecks(FxHashMap<Subject, Arc<Check>>);

impl ScriptChecks {
    pub fn run(catalog: &Catalog, earlier: &[&Self], vetoes: &mut Vetoes, problems: &mut Vec<Problem>) -> Self {
        let _span = tracing::info_span!("check_scripts").entered();
        let fingerprints: Vec<_> = (0..catalog.packs().len()).map(|pack| fingerprint(catalog, pack)).collect();
        let kinds = [Behavior::NAME, Mode::NAME, Rule::NAME];
        let mut subjects: Vec<_> =
            kinds.into_iter().flat_map(|kind| catalog.ids(kind).map(move |id| (kind, id))).collect();
        // Thousands of weapons may share one script.
        let mut scripts = FxHashSet::default();
        let scripted = catalog.scripted().iter().filter(|(.., script)| scripts.insert(script.0));
        subjects.extend(scripted.map(|&(kind, id, _)| (kind, id)));
        let endless = EndlessScripts::default();
        let known = |subject: Subject| {
            let is_current = |check: &&Arc<Check>| {
                check.read.is_same(&Read::now(catalog, &fingerprints, subject, &check.checked, &check.more_packs))
            };
            earlier.iter().filter_map(|checks| checks.0.get(&subject)).find(is_current).cloned()
        };
        let outcome = |subject| match known(subject) {
            Some(check) => Some((subject, Ok(check))),
            None => Some((subject, Err(trial(catalog, subject, &endless)?))),
        };
        let outcomes: Vec<_> = subjects.into_par_iter().filter_map(outcome).collect();
        let fresh = outcomes.iter().filter_map(|(_, outcome)| outcome.as_ref().err());
        let read_by_endless = fresh.filter(|checked| checked.has_met_endless).flat_map(|checked| &checked.packs);
        let read_by_endless: Arc<[Id]> = read_by_endless.copied().collect::<FxHashSet<_>>().into_iter().collect();
        let finish = |subject, checked: Checked| {
            let more_packs = if checked.has_met_endless { read_by_endless.clone() } else { Arc::default() };
            Arc::new(Check {
                read: Read::now(catalog, &fingerprints, subject, &checked, &more_packs),
                checked,
                more_packs,
            })
        };
        let checks: Vec<_> = outcomes
            .into_iter()
            .map(|(subject, outcome)| (subject, outcome.unwrap_or_else(|checked| finish(subject, checked))))
            .collect();
        let mut seen = FxHashSet::default();
        for (subject, check) in &checks {
            let found = placed(catalog, *subject, &check.checked, vetoes);
            problems.extend(found.filter(|problem| seen.insert(problem.diagnostic.clone())));
        }
        Self(checks.into_iter().collect())
    }
}

fn trial(catalog: &Catalog, (kind, id): Subject, endless: &EndlessScripts) -> Option<Checked> {
    if kind == Behavior::NAME {
        return Some(check_behavior(catalog, id, endless));
    }
    let script = catalog.build.kind(kind)?.get(id)?.1.text("script")?;
    let owner =
        if [Mode::NAME, Rule::NAME].contains(&kind) { ScriptOwner::ModeOrRule } else { ScriptOwner::EntityOrWeapon };
    Some(check_handlers(catalog, ScriptFile(script.into()), owner, endless))
}

fn placed(
    catalog: &Catalog,
    (kind, id): Subject,
    checked: &Checked,
    vetoes: &mut Vetoes,
) -> impl Iterator<Item = Problem> {
    let build = &catalog.build;
    checked.problems.iter().filter_map(move |problem| {
        let diagnostic = problem.diagnostic.clone();
        if problem.field.is_empty() && diagnostic.pack.as_deref().is_some_and(|pack| build.index_of(pack).is_some()) {
            return Some(diagnostic.into());
        }
        let field: Vec<_> = problem.field.iter().map(String::as_str).collect();
        let diagnostic =
            build.kind(kind)?.blame(id, if field.is_empty() { &["script"] } else { &field }, diagnostic, vetoes)?;
        Some(Problem { diagnostic, involved: checked.packs.iter().filter_map(|pack| build.index_of(pack)).collect() })
    })
}

/// Covers what a script can learn of a pack: its files' names, its Lua, and its dependencies.
fn fingerprint(catalog: &Catalog, pack: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    let files = &catalog.packs()[pack].pack;
    catalog.build.visibility_key(pack).hash(&mut hasher);
    for file in files.files() {
        (file.path(), catalog.files.script(file).map(|_| file.hash())).hash(&mut hasher);
    }
    hasher.finish()
}
