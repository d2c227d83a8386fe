//! Warns of a lobby's choice that has nothing to offer, or a filter with nothing to filter.

use rustc_hash::FxHashSet;
use starloom_content::{Problem, Vetoes};
use starloom_kinds::{Choice, Kind, Mode};
use starloom_pack::Diagnostic;

use crate::Catalog;

/// Blaming one replays its definition.
const MOST_PROBLEMS: usize = 20;

pub(super) fn check(catalog: &Catalog, vetoes: &mut Vetoes, problems: &mut Vec<Problem>) {
    let Some(modes) = catalog.kind(Mode::NAME) else { return };
    // A mode's children inherit its faults.
    let mut seen = FxHashSet::default();
    for (id, mode) in catalog.all::<Mode>() {
        let faults = mode.choices.iter().filter_map(|(key, choice)| Some((key, fault(catalog, key, choice)?)));
        for (key, (field, warning)) in faults.take(MOST_PROBLEMS) {
            let blamed = modes.blame(id, &["choices", key, field], warning, vetoes);
            problems.extend(blamed.filter(|warning| seen.insert(warning.clone())).map(Problem::from));
        }
    }
}

/// The field at fault, and what is wrong.
fn fault(catalog: &Catalog, key: &str, choice: &Choice) -> Option<(&'static str, Diagnostic)> {
    let filters = [("tag", &choice.tag), ("without_tag", &choice.without_tag)];
    let filter = filters.into_iter().find(|(_, tag)| tag.is_some()).map(|(field, _)| field);
    let Some(kind) = &choice.kind else {
        let message = format!("`choices.{key}.{}` does nothing without a `kind`", filter?);
        return Some((filter?, Diagnostic::warning("choice-field", message)));
    };
    catalog.offered(choice).next().is_none().then(|| {
        let warning = Diagnostic::warning("empty-choice", format!("`choices.{key}` has no `{kind}` to offer"));
        (filter.unwrap_or("kind"), warning.with_help("check how its kind and tags are spelt"))
    })
}
