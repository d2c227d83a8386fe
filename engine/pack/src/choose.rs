//! Which of several copies of an id is used.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Code, Diagnostic, Pack, Profile, Role};

/// The outcome of [`choose`].
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// One copy of each pack. Packs whose id is unknown are all here.
    pub chosen: Vec<Arc<Pack>>,
    /// The copies that lost.
    pub shadowed: Vec<Arc<Pack>>,
    /// A warning for each copy that lost, and for each pin that cannot be met.
    pub diagnostics: Vec<Diagnostic>,
}

/// Picks one copy of each pack: one named on the command line, else the pinned version, the new id over a former one,
/// the higher version, a mod over a built-in, a folder over a zip, and last the first path. The order of `packs` does
/// not matter.
pub fn choose(packs: &[Arc<Pack>], profile: &Profile) -> Choice {
    let mut choice = Choice::default();
    let packs = without_built_in_former_ids(packs, &mut choice.diagnostics);
    let renames = Renames::among(&packs);
    let mut packs: Vec<_> = packs.iter().map(|pack| (renames.latest(pack), pack)).collect();
    let pin_of = |latest: &Pack| profile.pin_of(latest.manifest());
    packs.sort_by_key(|&(latest, pack)| {
        let (origin, is_pinned) = (pack.origin(), pin_of(latest) == Some(pack.version()));
        // Build metadata, the `+x` of a version, does not make it higher.
        let version = pack.version();
        let age = (pack.id() != latest.id(), Reverse((version.major, version.minor, version.patch, &version.pre)));
        (latest.id(), origin.role != Role::Named, !is_pinned, age, pack.is_built_in(), origin.zipped, origin)
    });
    for copies in packs.chunk_by(|(a, _), (b, _)| a.id() == b.id() && a.is_identified()) {
        let ((latest, winner), losers) = (copies[0], copies[1..].iter().map(|&(_, pack)| pack));
        choice.chosen.push(winner.clone());
        choice.shadowed.extend(losers.clone().cloned());
        let is_named = |pack: &Pack| pack.origin().role == Role::Named;
        if !is_named(winner) && !profile.is_enabled(winner.manifest()) {
            continue;
        }
        let (pin, is_pinned) = (pin_of(latest), pin_of(latest) == Some(winner.version()));
        let rivals = losers.filter(|loser| is_named(loser) == is_named(winner));
        choice.diagnostics.extend(rivals.map(|loser| duplicate(winner, loser, is_pinned)));
        if let Some(pin) = pin
            && !is_pinned
            && !is_named(winner)
        {
            let message = format!("version {pin} is pinned, but is not installed; using {}", winner.version());
            let help = format!("install it, or run `starloom unpin {}`", winner.id());
            choice
                .diagnostics
                .push(Diagnostic::warning(Code::MissingPin, message).with_help(help).in_pack(winner.id()));
        }
    }
    choice
}

/// A mod that kept such an id would share the built-in pack's choices, so that disabling one disabled both.
fn without_built_in_former_ids(packs: &[Arc<Pack>], warnings: &mut Vec<Diagnostic>) -> Vec<Arc<Pack>> {
    let built_in: FxHashSet<_> = packs.iter().filter(|pack| pack.is_built_in()).map(|pack| pack.id()).collect();
    let corrected = |pack: &Arc<Pack>| {
        let (taken, free): (Vec<_>, Vec<_>) =
            pack.manifest().formerly.iter().cloned().partition(|old| built_in.contains(old.as_str()));
        warnings.extend(taken.iter().map(|old| {
            let message = format!("`{old}` is built in, so `{}` does not take its place", pack.id());
            let warning = Diagnostic::warning(Code::FormerId, message).with_help("take it out of `formerly`");
            warning.in_pack(pack.id()).in_file(crate::MANIFEST)
        }));
        if taken.is_empty() { pack.clone() } else { pack.with_former_ids(free) }
    };
    let packs = packs.iter().map(corrected).collect();
    warnings.sort_by(|a, b| a.message.cmp(&b.message));
    packs
}

/// For each former id, the pack that has taken over from it.
struct Renames<'a>(FxHashMap<&'a str, &'a Pack>);

impl<'a> Renames<'a> {
    fn among(packs: &'a [Arc<Pack>]) -> Self {
        let mut renamed: Vec<_> = packs.iter().filter(|pack| !pack.manifest().formerly.is_empty()).collect();
        // Where a pack was renamed and then renamed back, the higher version has the last word.
        renamed.sort_by_key(|&pack| (Reverse(pack.version()), pack.id(), pack.origin()));
        let mut renames = Self(FxHashMap::default());
        for pack in renamed {
            for old in &pack.manifest().formerly {
                if renames.latest(pack).id() != old {
                    renames.0.entry(old).or_insert(pack);
                }
            }
        }
        renames
    }

    /// The last in the line of renames that starts at `pack`.
    fn latest(&self, mut pack: &'a Pack) -> &'a Pack {
        while let Some(&next) = self.0.get(pack.id()) {
            pack = next;
        }
        pack
    }
}

fn duplicate(winner: &Pack, loser: &Pack, is_pinned: bool) -> Diagnostic {
    let is_other_version = winner.version().cmp_precedence(loser.version()).is_ne();
    let renamed = format!("`{}` is its former id", loser.id());
    let why = if is_pinned && is_other_version {
        "its version is pinned"
    } else if winner.id() != loser.id() {
        &renamed
    } else if is_other_version {
        "its version is higher"
    } else if winner.is_built_in() != loser.is_built_in() {
        "a mod wins over a built-in pack"
    } else if winner.origin().zipped != loser.origin().zipped {
        "a folder wins over a zip"
    } else {
        "its path comes first"
    };
    let describe = |pack: &Pack| format!("{} ({})", pack.origin(), pack.version());
    let (id, used, unused) = (winner.id(), describe(winner), describe(loser));
    let help = match winner.version() == loser.version() {
        true if loser.is_built_in() => "to go back to the built-in pack, remove the mod".into(),
        true => "delete the one that you do not want".into(),
        false => format!("delete one, or choose a version with `starloom pin {id} VERSION`"),
    };
    Diagnostic::warning(
        Code::DuplicatePack,
        format!("there are two copies of `{id}`: using {used} and not {unused}, as {why}"),
    )
    .with_help(help)
    .in_pack(id)
}
