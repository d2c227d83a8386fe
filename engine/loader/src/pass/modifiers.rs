//! Checks the paths in declared fields of the type `modifiers`.

use serde_json::Value as Json;
use starloom_content::{Record, Type};
use starloom_kinds::modifiers::{is_modifiable, modifiable_paths};
use starloom_pack::{Code, Diagnostic};

use super::faults::{Faults, MAX_BLAMED};
use crate::Catalog;

pub(super) fn check(catalog: &Catalog, faults: &mut Faults) {
    for kind in catalog.build.kinds().filter(|kind| has_modifiers(&kind.schema().root)) {
        for (id, definition) in kind.definitions() {
            let (json, mut wrong) = (definition.to_json(kind.schema()), Vec::new());
            find_wrong(&kind.schema().root, &json, &mut Vec::new(), &mut wrong);
            let fault = |path: Vec<_>| {
                let key: &str = path.last().copied().unwrap_or_default();
                let error = Diagnostic::error(
                    Code::BadValue,
                    format!("nothing has a number `{key}` that a modifier can multiply"),
                );
                (path, error.suggesting(key, modifiable_paths()))
            };
            faults.blame(kind.label(), id, wrong.into_iter().take(MAX_BLAMED).map(fault).collect());
        }
    }
}

fn has_modifiers(holds: &Type) -> bool {
    match holds {
        Type::Record(record) => record.fields().any(|(_, field)| field.holds_modifiers || has_modifiers(&field.holds)),
        Type::List(item, _) | Type::Map(item) => has_modifiers(item),
        _ => false,
    }
}

/// Adds the place of each key that no entity takes.
fn find_wrong<'a>(holds: &Type, value: &'a Json, path: &mut Vec<&'a str>, wrong: &mut Vec<Vec<&'a str>>) {
    if let (Type::List(item, _), Json::Array(items)) = (holds, value) {
        return items.iter().for_each(|value| find_wrong(item, value, path, wrong));
    }
    for (name, value) in value.as_object().into_iter().flatten() {
        path.push(name);
        if matches!(holds, Type::Record(record) if is_of_modifiers(record, name)) {
            let keys = value.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
            wrong.extend(keys.filter(|key| !is_modifiable(key)).map(|key| [&path[..], &[key]].concat()));
        } else if let Some(inner) = holds.inner(name).filter(|inner| has_modifiers(inner)) {
            find_wrong(inner, value, path, wrong);
        }
        path.pop();
    }
}

fn is_of_modifiers(record: &Record, name: &str) -> bool {
    record.fields().any(|(own, field)| own == name && field.holds_modifiers)
}
