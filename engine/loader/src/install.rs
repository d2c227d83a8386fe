//! Checks packs apart from the player's other mods, so that whatever is wrong is their own fault.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use starloom_pack::{
    Diagnostic, Error, Export, FileStore, Pack, Profile, Role, Scan, Scanner, Sources, choose, index_by_id,
};

use crate::{Loaded, Progress, Session};

/// The packs at `paths` as they are to be installed, unless one is broken. Their dependencies may be among them or in
/// `sources`. With `force`, errors in definitions, scripts and assets are accepted.
pub fn check_install(
    paths: Vec<PathBuf>,
    sources: &Sources,
    profile: &Profile,
    force: bool,
) -> Result<Vec<Arc<Pack>>, Error> {
    let (packs, all) = read_named(paths, sources);
    let packs: Vec<_> = packs.iter().map(|pack| Export::of(pack, None).pack).collect();
    let mut errors = own_problems(&packs, &all, profile, sources.store.clone());
    errors.retain(|problem| problem.is_error() && !problem.code.is_unmet_need());
    if packs.iter().any(|pack| pack.has_errors()) || (!errors.is_empty() && !force) {
        return Err(Error::new("nothing was installed, because the pack has errors").because(errors));
    }
    Ok(packs)
}

/// The packs at `paths`, at least one for each, and then those together with all of `sources`.
pub fn read_named(paths: Vec<PathBuf>, sources: &Sources) -> (Vec<Arc<Pack>>, Vec<Arc<Pack>>) {
    let all = Scanner::new(Sources { named: paths, ..sources.clone() }).scan().packs;
    (all.iter().filter(|pack| pack.origin().role == Role::Named).cloned().collect(), all)
}

/// The errors and warnings that `packs` have when they are loaded alone.
pub fn own_problems(
    packs: &[Arc<Pack>],
    all: &[Arc<Pack>],
    profile: &Profile,
    store: Option<FileStore>,
) -> Vec<Diagnostic> {
    let ids: BTreeSet<_> = packs.iter().map(|pack| pack.id()).collect();
    let mut diagnostics = load_alone(packs, all, profile, store).diagnostics;
    diagnostics.retain(|problem| problem.pack.as_deref().is_some_and(|id| ids.contains(id)));
    diagnostics
}

/// Loads `packs` and their dependencies among `all`, optional ones too. Of the profile, only its pins count.
pub fn load_alone(packs: &[Arc<Pack>], all: &[Arc<Pack>], profile: &Profile, store: Option<FileStore>) -> Loaded {
    let profile = Profile { pinned: profile.pinned.clone(), ..Profile::default() };
    let chosen = choose(all, &profile).chosen;
    let by_id = index_by_id(&chosen);
    let (mut needed, mut seen) = (packs.to_vec(), packs.iter().map(|pack| pack.id()).collect::<BTreeSet<_>>());
    let mut pending: Vec<_> = packs.iter().collect();
    while let Some(pack) = pending.pop() {
        for &index in pack.manifest().dependencies.iter().filter_map(|dependency| by_id.get(dependency.id.as_str())) {
            let other = &chosen[index];
            if seen.insert(other.id()) {
                needed.push(other.clone());
                pending.push(other);
            }
        }
    }
    Session::new(Progress::default(), store).update(&Scan { packs: needed, diagnostics: Vec::new() }, &profile).loaded
}
