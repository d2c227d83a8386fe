//! Plain data as TOML writes it.

use std::ops::Range;

use serde_json::Value as Json;
use toml_edit::{Key, Value};

/// Above this, a whole number is written as a float, which TOML can hold.
const LARGEST_INTEGER: f64 = 9e15;

pub fn keys(path: &[String]) -> String {
    path.iter().map(|key| Key::new(key).display_repr().into_owned()).collect::<Vec<_>>().join(".")
}

/// Where each part is of the dotted key that starts at `at`, in a text that is known to be TOML.
pub fn key_parts(text: &str, mut at: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = at + text[at..].find(|letter| !matches!(letter, ' ' | '\t' | '.'))?;
        let rest = &text[start..];
        // A quoted key ends at the first quote at which it can be read.
        let length = match rest.chars().next()? {
            quote @ ('"' | '\'') => {
                rest.match_indices(quote).map(|(end, _)| end + 1).find(|&end| rest[..end].parse::<Key>().is_ok())?
            }
            _ => rest.find([' ', '\t', '.', '=', ']'])?,
        };
        at = start + length;
        Some(start..at)
    })
}

/// `value`, with the quotes or the decimal point of `like`, the text that it replaces.
pub fn literal(value: &Json, like: &str) -> String {
    match value {
        Json::Number(number) => match number.as_f64().unwrap_or_default() + 0.0 {
            whole if whole.fract() == 0.0 && whole.abs() < LARGEST_INTEGER && !like.contains('.') => whole.to_string(),
            number => format!("{number:?}"),
        },
        Json::String(text) if like.starts_with('\'') && !text.contains(|c: char| c == '\'' || c.is_control()) => {
            format!("'{text}'")
        }
        // A string in JSON is one in TOML too, but for the one control character that JSON lets stand.
        Json::String(_) => value.to_string().replace('\u{7f}', "\\u007f"),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(|item| literal(item, "")).collect::<Vec<_>>().join(", "))
        }
        Json::Object(entries) if entries.is_empty() => "{}".into(),
        Json::Object(entries) => {
            let pairs: Vec<_> = entries.iter().map(|(key, value)| pair(std::slice::from_ref(key), value)).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        Json::Bool(_) | Json::Null => value.to_string(),
    }
}

pub fn pair(path: &[String], value: &Json) -> String {
    format!("{} = {}", keys(path), literal(value, ""))
}

/// What a written value says. A date, which no field takes, is null.
pub fn read(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(whole) => (*whole.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(on) => (*on.value()).into(),
        Value::Array(items) => items.iter().map(read).collect(),
        Value::InlineTable(entries) => entries.iter().map(|(key, value)| (key, read(value))).collect(),
        Value::Datetime(_) => Json::Null,
    }
}

/// Equality, where `5` is `5.0`.
pub fn is_same(one: &Json, other: &Json) -> bool {
    is_within(one, other, 0.0)
}

/// Equality, where numbers may differ by this fraction.
pub fn is_within(one: &Json, other: &Json, tolerance: f64) -> bool {
    let is_near = |one, other| is_within(one, other, tolerance);
    match (one, other) {
        (Json::Array(one), Json::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_near(one, other))
        }
        (Json::Object(one), Json::Object(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|other| is_near(one, other)))
        }
        _ => match one.as_f64().zip(other.as_f64()) {
            Some((one, other)) => (one - other).abs() <= tolerance * one.abs().max(other.abs()).max(1e-3),
            None => one == other,
        },
    }
}
