//! Finds the copies that file managers, sync tools and merge tools leave beside a file.
//!
//! A name only raises the suspicion: `wave 2.toml` may be iCloud's copy of `wave.toml`, or the second wave. So the less
//! a name says, the more the two files must have in common.

mod entries;
mod names;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::entries::Entries;
use self::names::Mark;
use crate::path::{self, Class};
use crate::{Code, Diagnostic, File, Pack};

/// The folders whose every file applies, whether or not anything names it.
const APPLIED: [&str; 3] = ["content", "locale", "tests"];

/// What a pack's files are to each other.
#[derive(Debug, Default)]
pub(crate) struct Copies {
    /// The paths of the files that are left out, sorted.
    ignored: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Separate,
    Doubtful,
    Copy,
}

impl Copies {
    pub fn of(pack: &Pack) -> Self {
        let mut copies = Self::default();
        let mut known = FxHashMap::default();
        let is_source = |file: &&Arc<File>| path::is_in_use(file.path()) && Class::of(file.path()) == Class::Source;
        for file in pack.files().iter().filter(is_source) {
            let originals = names::originals(file.path()).filter_map(|(path, mark)| Some((pack.file(&path)?, mark)));
            let verdicts =
                originals.map(|(original, mark)| (verdict(file, original, mark, &mut known), original.path()));
            let path = file.path();
            let warning = match verdicts.max() {
                Some((Verdict::Copy, original)) => {
                    copies.ignored.push(path.into());
                    Diagnostic::warning(
                        Code::FileCopy,
                        format!("`{path}` is a copy of `{original}`, so it is not used"),
                    )
                    .with_help("keep the one that you want and delete the other; to use both, rename this one")
                }
                Some((Verdict::Doubtful, original)) => Diagnostic::warning(
                    Code::PossibleCopy,
                    format!("`{path}` may be a copy of `{original}`, but they differ, so both are used"),
                )
                .with_help("delete it if it is a leftover, and otherwise give it a name of its own"),
                _ => continue,
            };
            copies.warnings.push(warning.in_pack(pack.id()).in_file(path));
        }
        copies
    }

    pub fn has(&self, file: &File) -> bool {
        self.ignored.binary_search_by(|path| path.as_str().cmp(file.path())).is_ok()
    }
}

/// `known` has what each original says, by its path.
fn verdict<'a>(file: &File, original: &'a File, mark: Mark, known: &mut FxHashMap<&'a str, Entries>) -> Verdict {
    if mark == Mark::Conflict {
        return Verdict::Copy;
    }
    // A script does nothing until something names it, and then it was meant.
    if !APPLIED.iter().any(|folder| path::is_under(file.path(), folder)) {
        return Verdict::Separate;
    }
    let overlap = Entries::of(file).overlap(known.entry(original.path()).or_insert_with(|| Entries::of(original)));
    let is_identical = overlap.is_identical || (mark != Mark::Suffix && file.hash() == original.hash());
    match mark {
        _ if is_identical => Verdict::Copy,
        Mark::CopyWord if overlap.shares_a_name || (overlap.shares_a_field && !overlap.has_own_name) => Verdict::Copy,
        Mark::CopyWord => Verdict::Doubtful,
        Mark::Number if overlap.shares_a_name || (overlap.is_mostly_same && !overlap.has_own_name) => Verdict::Copy,
        Mark::Number if overlap.shares_a_field && !overlap.has_own_name => Verdict::Doubtful,
        _ => Verdict::Separate,
    }
}
