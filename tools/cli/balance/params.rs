//! Catches a `--set` of a misspelt param, which would load well and change nothing.

use serde_json::Value as Json;
use starloom_kinds::{Behavior, Character, Id, Kind, Vehicle};
use starloom_loader::Catalog;
use starloom_pack::{Error, near_miss};

const OPERATORS: [&str; 4] = ["add", "multiply", "append", "remove"];

/// `field` is a dotted key of the definition.
pub fn check_spelling(catalog: &Catalog, kind: &str, id: &str, field: &str) -> Result<(), Error> {
    let keys = field.split('.').map(|key| key.trim().trim_matches(['"', '\'']));
    let mut keys = keys.skip_while(|key| OPERATORS.contains(key));
    let definition = catalog.json(kind, Id::from(id)).unwrap_or_default();
    let is_params = |key: &&str| matches!(*key, "params" | "behavior_params");
    let holder = keys.by_ref().take_while(|key| !is_params(key)).fold(&definition, |table, key| &table[key]);
    let layers = layers(catalog, holder);
    let mut tables: Vec<_> = layers.iter().filter_map(Json::as_object).collect();
    for key in keys {
        let names = tables.iter().flat_map(|table| table.keys());
        if let Some(meant) = near_miss(key, names.clone()).filter(|_| names.clone().all(|name| name != key)) {
            let message = format!("`{field}` cannot be changed: {kind} `{id}` has no param `{key}`");
            return Err(Error::new(message).with_help(format!(
                "did you mean `{meant}`? If `{key}` is right, give it a value in the pack's TOML first"
            )));
        }
        tables = tables.iter().filter_map(|table| table.get(key)?.as_object()).collect();
    }
    Ok(())
}

/// The params of a definition or a placed entry, and those that they are laid over.
fn layers(catalog: &Catalog, holder: &Json) -> Vec<Json> {
    let named = |kind: &str| catalog.json(kind, holder[kind].as_str()?.into());
    let under = [Character::NAME, Vehicle::NAME, Behavior::NAME].into_iter().filter_map(named);
    let own = [holder["params"].clone(), holder["behavior_params"].clone()];
    under.flat_map(|definition| layers(catalog, &definition)).chain(own).collect()
}
