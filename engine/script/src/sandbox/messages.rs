//! Pieces of error messages, for a script's author.

use mlua::{Table, Value};
use starloom_pack::nearest;

use super::{Mark, is_plain};

/// `; did you mean ...?`, if one of the candidates is near.
pub(crate) fn suggestion<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates).map(|meant| format!("; did you mean `{}`?", meant.as_ref())).unwrap_or_default()
}

/// A [`suggestion`], or where no candidate is near, `otherwise`.
pub(crate) fn advice<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>, otherwise: &str) -> String {
    Some(suggestion(name, candidates)).filter(|meant| !meant.is_empty()).unwrap_or_else(|| format!("; {otherwise}"))
}

/// A key as a message shows it.
pub(crate) fn key_name(key: &Value) -> String {
    match key {
        Value::String(text) => String::from_utf8_lossy(&text.as_bytes()).chars().take(100).collect(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Boolean(value) => value.to_string(),
        other => other.type_name().to_owned(),
    }
}

/// What a value is, for a message: "a number", "nil".
pub(crate) fn kind_of(value: &Value) -> &'static str {
    let is = |table: &Table, mark: Mark| table.raw_get::<bool>(mark.key()).unwrap_or(false);
    match value {
        Value::Nil => "nil",
        Value::Boolean(_) => "a boolean",
        Value::Integer(_) | Value::Number(_) => "a number",
        Value::Vector(_) => "a vector",
        Value::String(_) => "a string",
        Value::Function(_) => "a function",
        Value::Table(table) if is_plain(table) => "a table",
        Value::Table(table) if is(table, Mark::Entity) => "an entity",
        Value::Table(table) if is(table, Mark::Node) => "a tree node",
        Value::Table(table) if is(table, Mark::Game) => "the game",
        Value::Table(table) if is(table, Mark::Contents) => "a view of the engine's data",
        Value::Table(_) => "a table with a metatable",
        _ => "a value of the engine's",
    }
}

/// The error for reaching the match from a file's top level.
pub(crate) fn top_level_error(what: &str) -> mlua::Error {
    mlua::Error::runtime(format!(
        "a file's top level cannot use `{what}`, because it runs anew on reload; use it in a function"
    ))
}

pub(crate) fn unknown_global(key: &Value, globals: &Table) -> mlua::Error {
    let name = key_name(key);
    let advice = match name.as_str() {
        "os" => "; scripts have no clock but `game.time`".to_owned(),
        "coroutine" => "; scripts have no coroutines, so keep your place in `memory` or in a tree".to_owned(),
        "game" | "agent" => "; it is the first argument of your function".to_owned(),
        "io" | "debug" | "package" | "load" | "loadstring" | "dofile" | "getfenv" | "setfenv" | "buffer"
        | "collectgarbage" | "gcinfo" | "newproxy" => "; the sandbox leaves it out".to_owned(),
        _ => suggestion(&name, names_in(globals)),
    };
    mlua::Error::runtime(format!("there is no `{name}`{advice}"))
}

pub(crate) fn names_in(table: &Table) -> Vec<String> {
    let keys = table.pairs::<Value, Value>().flatten().map(|(key, _)| key);
    keys.filter(Value::is_string).map(|key| key_name(&key)).collect()
}
