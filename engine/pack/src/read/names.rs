//! What is wrong with the names of a pack's files.

use rustc_hash::FxHashMap;

use super::Entry;
use crate::{Code, Diagnostic, path};

/// The code of the warning for names that are not UTF-8.
pub(crate) const CODE_PAGE_HELP: &str = "unzip it on a computer that is set to its author's language, and zip it again \
                                         with `starloom pack`, which stores names as UTF-8";

/// One warning for all the names that may not read as their author wrote them.
pub(super) fn in_code_page(entries: &[Entry]) -> Option<Diagnostic> {
    let is_garbled = |entry: &&Entry| entry.is_in_code_page && !entry.path.is_ascii() && path::is_in_use(&entry.path);
    let path = &entries.iter().find(is_garbled)?.path;
    let message = format!("file names here are in an old code page and not UTF-8, so one reads as `{path}`");
    Some(Diagnostic::warning(Code::FileNameEncoding, message).with_help(CODE_PAGE_HELP).in_file(path))
}

pub(super) fn confusable(entries: &[Entry]) -> Vec<Diagnostic> {
    let mut seen = FxHashMap::default();
    let problems = entries.iter().filter_map(|Entry { path, is_in_code_page, .. }| {
        let problem = match seen.insert(path.to_lowercase(), path) {
            Some(other) if other == path && *is_in_code_page => Diagnostic::error(
                Code::FileNameEncoding,
                format!("two names in an old code page both read as `{path}`"),
            )
            .with_help("rename the files"),
            Some(other) if other == path => {
                Diagnostic::error(Code::DuplicateFile, format!("two files are called `{path}`"))
                    .with_help("their names differ only in slashes or in how accents are stored; delete one")
            }
            Some(other) => {
                Diagnostic::warning(Code::DuplicateFile, format!("`{path}` and `{other}` differ only in letter case"))
                    .with_help("on Windows and macOS one overwrites the other; rename one")
            }
            None => {
                let meant = path.strip_suffix(".txt").filter(|meant| path::is_in_use(meant))?;
                path::has_extension(meant, &["toml", "lua", "luau", "ftl"]).then_some(())?;
                Diagnostic::warning(
                    Code::MisnamedFile,
                    format!("`{path}` is not loaded, because its name ends in .txt"),
                )
                .with_help(format!("rename it to `{meant}`"))
            }
        };
        Some(problem.in_file(path))
    });
    problems.collect()
}
