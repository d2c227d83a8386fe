//! Chooses which edits apply. An edit is held back while it is broken, or would fail a pack that runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use starloom_pack::{Code, Diagnostic, Pack};

use crate::Catalog;
use crate::loader::Outcome;

pub(super) struct Selection {
    pub outcome: Outcome,
    /// The packs that stay at their last good version.
    pub held: Vec<String>,
    pub reasons: Vec<Diagnostic>,
}

/// Loads `chosen` through `attempt`, with the version that `running` has in the place of each edit that must wait.
pub(super) fn select(
    chosen: &[Arc<Pack>],
    running: &Catalog,
    mut attempt: impl FnMut(&[Arc<Pack>]) -> Outcome,
) -> Selection {
    let ids: BTreeSet<_> = chosen.iter().map(|pack| pack.id()).collect();
    // A pack that has just been renamed runs under its former id.
    let last_good = |pack: &Pack| {
        let is_own = |old: &&Arc<Pack>| {
            pack.manifest().is_called(old.id()) && (old.id() == pack.id() || !ids.contains(old.id()))
        };
        pack.manifest().ids().filter_map(|id| running.pack(id)).map(|loaded| &loaded.pack).find(is_own)
    };
    let is_edited = |pack: &&Arc<Pack>| last_good(pack).is_some_and(|old| old.revision() != pack.revision());
    let edited: BTreeSet<_> = chosen.iter().filter(is_edited).map(|pack| pack.id()).collect();
    let mut without = |held: &BTreeSet<&str>| {
        let version = |pack: &Arc<Pack>| last_good(pack).filter(|_| held.contains(pack.id())).unwrap_or(pack).clone();
        attempt(&chosen.iter().map(version).collect::<Vec<_>>())
    };

    // Edits that only work together get their chance first. Then suspects are taken back until nothing more can be saved.
    let (mut held, mut with_every_edit) = (BTreeSet::new(), None);
    let mut outcome = without(&held);
    loop {
        let casualties: Vec<_> = outcome.failed.iter().filter(|pack| last_good(pack).is_some()).collect();
        let suspects = suspects(&casualties, &(&edited - &held));
        if suspects.is_empty() {
            break;
        }
        held.extend(suspects);
        with_every_edit.get_or_insert(std::mem::replace(&mut outcome, without(&held)));
    }

    // Each is then tried alone, which clears the innocent and says what is wrong with the rest.
    let mut reasons = Vec::new();
    for id in held.clone() {
        held.remove(id);
        let trial = with_every_edit.take_if(|_| held.is_empty()).unwrap_or_else(|| without(&held));
        let lost: Vec<_> = trial
            .failed
            .iter()
            .filter(|pack| {
                last_good(pack).is_some_and(|old| outcome.has_loaded(old.id()) || outcome.has_loaded(pack.id()))
            })
            .collect();
        if lost.is_empty() {
            outcome = trial;
        } else {
            held.insert(id);
            reasons.extend(explain(id, &lost, &trial));
        }
    }
    let held = chosen.iter().filter(|pack| held.contains(pack.id())).filter_map(|pack| last_good(pack));
    Selection { outcome, held: held.map(|old| old.id().into()).collect(), reasons }
}

/// Those of `packs` that did not fail merely because another of them did.
fn root_causes<'a>(packs: &[&'a Arc<Pack>]) -> Vec<&'a Arc<Pack>> {
    let ids: BTreeSet<_> = packs.iter().flat_map(|pack| pack.manifest().ids()).collect();
    let is_root = |pack: &&Arc<Pack>| {
        pack.manifest().dependencies.iter().all(|needed| needed.optional || !ids.contains(needed.id.as_str()))
    };
    let roots: Vec<_> = packs.iter().copied().filter(is_root).collect();
    if roots.is_empty() { packs.into() } else { roots }
}

/// The `edits` most likely to have failed `casualties`: their own, else their dependencies', else all.
fn suspects<'a>(casualties: &[&Arc<Pack>], edits: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let roots = root_causes(casualties);
    let tests: [&dyn Fn(&Pack, &str) -> bool; 3] =
        [&|root, id| root.id() == id, &|root, id| root.manifest().dependency(id).is_some(), &|_, _| true];
    let matching = |test: &dyn Fn(&Pack, &str) -> bool| {
        edits.iter().copied().filter(|id| roots.iter().any(|root| test(root, id))).collect()
    };
    tests.into_iter().map(matching).find(|found: &BTreeSet<_>| !found.is_empty()).unwrap_or_default()
}

/// Why the edit to `id` waits, given the packs that were `lost` in a `trial` of it.
fn explain(id: &str, lost: &[&Arc<Pack>], trial: &Outcome) -> Vec<Diagnostic> {
    let errors_of = |id: &str| {
        let errors =
            trial.diagnostics.iter().filter(|problem| problem.is_error() && problem.pack.as_deref() == Some(id));
        errors.cloned().collect::<Vec<_>>()
    };
    if trial.has_failed(id) && root_causes(lost).iter().any(|root| root.id() == id) {
        return errors_of(id);
    }
    let explain = |victim: &Arc<Pack>| {
        let message =
            format!("the edit to `{id}` is held back, because it would fail `{}`, which is running", victim.id());
        let help = format!(
            "undo the edit, or fix or disable `{}`; a definition that is renamed can keep its old id with `formerly`",
            victim.id()
        );
        std::iter::once(Diagnostic::error(Code::HeldBack, message).with_help(help).in_pack(id))
            .chain(errors_of(victim.id()))
    };
    root_causes(lost).into_iter().flat_map(explain).collect()
}
