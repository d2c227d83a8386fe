//! Which of several copies of an id is used.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::{Diagnostic, Pack, Profile, Role};

/// The outcome of [`choose`].
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// One copy of each id, sorted by id. Packs whose id is unknown are all here.
    pub chosen: Vec<Arc<Pack>>,
    /// The copies that lost.
    pub shadowed: Vec<Arc<Pack>>,
    /// A warning for each copy that lost, and for each pin that cannot be met.
    pub diagnostics: Vec<Diagnostic>,
}

/// Picks one copy of each id: a pack named on the command line, else the pinned version, the higher version, a mod over
/// a built-in, a folder over a zip, and last the first path. The order of `packs` does not matter.
pub fn choose(packs: &[Arc<Pack>], profile: &Profile) -> Choice {
    let is_pinned = |pack: &Pack| profile.pinned.get(pack.id()) == Some(pack.version());
    let mut packs: Vec<_> = packs.iter().collect();
    packs.sort_by_key(|&pack| {
        let origin = pack.origin();
        // Build metadata, the `+x` of a version, does not make it higher.
        let version = pack.version();
        let height = Reverse((version.major, version.minor, version.patch, &version.pre));
        (pack.id(), origin.role != Role::Named, !is_pinned(pack), height, pack.is_built_in(), origin.zipped, origin)
    });
    let mut choice = Choice::default();
    for copies in packs.chunk_by(|a, b| a.id() == b.id() && a.is_identified()) {
        let (winner, losers) = (copies[0], &copies[1..]);
        choice.chosen.push(winner.clone());
        choice.shadowed.extend(losers.iter().copied().cloned());
        let is_named = |pack: &Pack| pack.origin().role == Role::Named;
        if !is_named(winner) && !profile.is_enabled(winner.id()) {
            continue;
        }
        let rivals = losers.iter().filter(|loser| is_named(loser) == is_named(winner));
        choice.diagnostics.extend(rivals.map(|loser| duplicate(winner, loser, is_pinned(winner))));
        if let Some(pin) = profile.pinned.get(winner.id()).filter(|_| !is_pinned(winner) && !is_named(winner)) {
            let message = format!("version {pin} is pinned, but is not installed; using {}", winner.version());
            let help = format!("install it, or run `starloom unpin {}`", winner.id());
            choice.diagnostics.push(Diagnostic::warning("missing-pin", message).with_help(help).in_pack(winner.id()));
        }
    }
    choice
}

fn duplicate(winner: &Pack, loser: &Pack, is_pinned: bool) -> Diagnostic {
    let why = if winner.version().cmp_precedence(loser.version()).is_ne() {
        if is_pinned { "its version is pinned" } else { "its version is higher" }
    } else if winner.is_built_in() != loser.is_built_in() {
        "a mod wins over a built-in pack"
    } else if winner.origin().zipped != loser.origin().zipped {
        "a folder wins over a zip"
    } else {
        "its path comes first"
    };
    let describe = |pack: &Pack| format!("{} ({})", pack.origin(), pack.version());
    let (id, used, unused) = (winner.id(), describe(winner), describe(loser));
    Diagnostic::warning(
        "duplicate-pack",
        format!("there are two copies of `{id}`: using {used} and not {unused}, as {why}"),
    )
    .with_help(format!("delete one, or choose a version with `starloom pin {id} VERSION`"))
    .in_pack(id)
}
