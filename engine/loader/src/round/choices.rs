//! Warns of a lobby's choice that has nothing to offer, or a filter with nothing to filter.

use starloom_kinds::{Choice, Kind, Mode};
use starloom_pack::Diagnostic;

use super::faults::Faults;
use crate::Catalog;

pub(super) fn check(catalog: &Catalog, faults: &mut Faults) {
    for (id, mode) in catalog.all::<Mode>() {
        let found = mode.choices.iter().filter_map(|(key, choice)| {
            let (field, warning) = fault(catalog, key, choice)?;
            Some((vec!["choices", key, field], warning))
        });
        faults.blame(Mode::NAME, id, found.collect());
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
