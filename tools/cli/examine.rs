//! Loads packs apart from the player's other mods, so that whatever is wrong is their own fault.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use starloom_loader::{Loaded, load_packs};
use starloom_pack::{Diagnostic, Error, Pack, Profile, Role, Scanner, Sources, choose, index_by_id};

use crate::{Context, output};

/// The packs at some paths, and what is wrong with them.
pub struct Examined {
    /// At least one for each path; a broken one where nothing was found.
    pub packs: Vec<Arc<Pack>>,
    /// Their errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and checks the packs at `paths`. Their dependencies may be among them, built in, or in the mods folder.
pub fn examine(paths: Vec<PathBuf>, context: &Context) -> Result<Examined, Error> {
    let _spinner = output::spinner("Checking");
    let all = Scanner::new(Sources { named: paths, ..context.sources() }).scan().packs;
    let packs: Vec<_> = all.iter().filter(|pack| pack.origin().role == Role::Named).cloned().collect();
    let mut diagnostics = load_alone(&packs, &all, &context.profile()?).diagnostics;
    diagnostics.retain(|problem| packs.iter().any(|pack| problem.pack.as_deref() == Some(pack.id())));
    Ok(Examined { packs, diagnostics })
}

/// Loads `packs` and their dependencies among `all`, optional ones too. Of the profile, only its pins count.
pub fn load_alone(packs: &[Arc<Pack>], all: &[Arc<Pack>], profile: &Profile) -> Loaded {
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
    load_packs(&needed, &profile)
}
