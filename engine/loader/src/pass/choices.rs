//! Warns of a lobby's choice that has nothing to offer, or a field of one that does nothing.

use starloom_kinds::{Choice, Id, Kind, Mode};
use starloom_pack::{Code, Diagnostic, listed};

use super::faults::{Faults, MAX_BLAMED};
use crate::Catalog;

pub(super) fn check(catalog: &Catalog, faults: &mut Faults) {
    for (id, mode) in catalog.all::<Mode>() {
        let found = mode.choices.iter().filter_map(|(key, choice)| {
            let (field, warning) = fault(catalog, key, choice)?;
            Some((vec!["choices", key, field], warning))
        });
        faults.blame(Mode::NAME, id, found.collect());
        let unoffered = mode.choices.iter().filter_map(|(key, choice)| Some((key, unoffered(catalog, key, choice)?)));
        for (key, warning) in unoffered.take(MAX_BLAMED) {
            faults.warn(Mode::NAME, id, &[&["choices", key, "selected"]], &warning);
        }
    }
}

/// The field at fault, and what is wrong.
fn fault(catalog: &Catalog, key: &str, choice: &Choice) -> Option<(&'static str, Diagnostic)> {
    let filters = [("tag", &choice.tag), ("without_tag", &choice.without_tag)];
    let filter = filters.into_iter().find(|(_, tag)| tag.is_some()).map(|(field, _)| field);
    let Some(kind) = &choice.kind else {
        let message = format!("`choices.{key}.{}` does nothing without a `kind`", filter?);
        return Some((filter?, Diagnostic::warning(Code::ChoiceField, message)));
    };
    catalog.offered(choice).next().is_none().then(|| {
        let warning = Diagnostic::warning(Code::EmptyChoice, format!("`choices.{key}` has no `{kind}` to offer"));
        (filter.unwrap_or("kind"), warning.with_help("check how its kind and tags are spelled"))
    })
}

fn unoffered(catalog: &Catalog, key: &str, choice: &Choice) -> Option<Diagnostic> {
    let selected = choice.selected.as_deref()?;
    let offers: Vec<_> = match &choice.kind {
        Some(kind) => {
            let current = Id::from_existing(selected).and_then(|id| catalog.current_id(kind, id));
            // It may be of a pack that is not installed, and then the first on offer is a fair default.
            let is_absent = selected.split_once(':').is_some_and(|(pack, _)| catalog.pack(pack).is_none());
            if is_absent || current.is_some() {
                return None;
            }
            catalog.offered(choice).map(|id| id.as_str()).collect()
        }
        None if choice.options.iter().any(|option| option == selected) => return None,
        None => choice.options.iter().map(String::as_str).collect(),
    };
    let message = format!("`choices.{key}.selected` does nothing, because `{selected}` is not on offer");
    let warning = Diagnostic::warning(Code::ChoiceField, message).with_help(format!("it offers {}", listed(&offers)));
    Some(warning.suggesting(selected, offers))
}
