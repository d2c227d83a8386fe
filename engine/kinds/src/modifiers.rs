//! Which numbers of a definition a modifier can multiply, by their paths.

use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::{Character, Kind, KindSchema, Planet, Prop, Vehicle, Weapon};

/// The factors that any entity takes, whatever its definition has.
const COMMON: [&str; 5] = ["health", "shield", "speed", "damage", "fire_rate"];

/// Large tables that only the window reads. A modified copy goes without them.
pub const LOOKS: [&str; 3] = ["parts", "lights", "engines"];

/// The rest of what the simulation does not read from an entity's own copy.
const UNUSED: [&str; 8] = [
    "look_scale",
    "poses",
    "mounts",
    "ext",
    "projectile.trail",
    "projectile.smoke",
    "projectile.light",
    "projectile.parts",
];

/// The window draws a planet's ground from its definition, so only these of a planet's may differ from that.
const OF_PLANETS: [&str; 3] = ["gravity", "zone", "recharge"];

/// Whether the simulation reads what is at this path from an entity's own copy of a definition.
pub fn is_used(kind: &str, path: &str) -> bool {
    let is_under = |root: &&str| path.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    if kind == Planet::NAME { OF_PLANETS.iter().any(is_under) } else { !LOOKS.iter().chain(&UNUSED).any(is_under) }
}

/// The JSON Schema of a field of one of the engine's kinds. It is null where there is no such field.
pub fn schema_at(kind: &str, path: &str) -> &'static Json {
    path.split('.')
        .fold(schema(kind), |table, name| table["properties"].get(name).unwrap_or(&table["additionalProperties"]))
}

fn schema(kind: &str) -> &'static Json {
    static SCHEMAS: LazyLock<Vec<KindSchema>> = LazyLock::new(crate::schemas);
    SCHEMAS.iter().find(|it| it.name == kind).map_or(&Json::Null, |it| &it.schema)
}

/// Whether a field's schema allows this type. An optional field has a list of them.
pub fn has_type(schema: &Json, name: &str) -> bool {
    schema["type"] == name || schema["type"].as_array().is_some_and(|types| types.iter().any(|it| it == name))
}

/// Each kind whose numbers can be multiplied, and what its paths start with.
const KINDS: [(&str, &str); 5] =
    [(Character::NAME, ""), (Vehicle::NAME, ""), (Prop::NAME, ""), (Planet::NAME, ""), (Weapon::NAME, "weapon.")];

/// Whether there could be an entity whose modifiers take this path.
pub fn is_modifiable(path: &str) -> bool {
    let is_number = |schema: &Json| has_type(schema, "number") || has_type(schema, "integer");
    let is_of = |&(kind, prefix): &(&str, &str)| {
        let Some(path) = path.strip_prefix(prefix).filter(|path| is_used(kind, path)) else { return false };
        let is_free = path
            .split_once('.')
            .is_some_and(|(root, _)| prefix.is_empty() && ["stats", "behavior_params"].contains(&root));
        is_free || is_number(schema_at(kind, path)) || is_number(&schema_at(kind, path)["items"])
    };
    COMMON.contains(&path) || KINDS.iter().any(is_of)
}

/// Those of such paths that do not depend on names that a pack chooses.
pub fn modifiable_paths() -> Vec<String> {
    fn list(schema: &Json, prefix: &str, paths: &mut Vec<String>) {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            paths.push(format!("{prefix}{name}"));
            list(field, &format!("{prefix}{name}."), paths);
        }
    }
    let mut paths = Vec::from(COMMON.map(String::from));
    KINDS.iter().for_each(|(kind, prefix)| list(schema(kind), prefix, &mut paths));
    paths.retain(|path| is_modifiable(path));
    paths
}
