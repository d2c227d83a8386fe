//! A pack's settings, and the values that players give them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::fields::Fields;
use crate::Span;
use crate::syntax::{Item, Key, Table};

/// Something that a player can tune.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The label shown to players; the setting's key where none is given.
    pub name: String,
    /// Empty where none is given.
    pub description: String,
    /// The keys that it had in earlier versions.
    pub formerly: Vec<String>,
    /// The values that it can take.
    pub kind: SettingKind,
    /// Its value until the player chooses another.
    pub default: SettingValue,
    /// Where it is declared in the manifest.
    pub span: Span,
}

/// The values that a setting can take.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingKind {
    /// A finite number.
    Number {
        /// The least allowed.
        min: Option<f64>,
        /// The most allowed.
        max: Option<f64>,
    },
    /// On or off.
    Boolean,
    /// One of these words.
    Choice(Vec<String>),
}

/// A setting's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a setting is a number, true, false or a word in quotes")]
pub enum SettingValue {
    /// For [`SettingKind::Boolean`].
    Boolean(bool),
    /// For [`SettingKind::Number`].
    Number(f64),
    /// For [`SettingKind::Choice`].
    Choice(String),
}

impl SettingKind {
    /// Whether `value` is of this kind and within its bounds.
    pub fn allows(&self, value: &SettingValue) -> bool {
        match (self, value) {
            (Self::Number { min, max }, SettingValue::Number(n)) => {
                n.is_finite() && min.is_none_or(|min| *n >= min) && max.is_none_or(|max| *n <= max)
            }
            (Self::Boolean, SettingValue::Boolean(_)) => true,
            (Self::Choice(choices), SettingValue::Choice(choice)) => choices.contains(choice),
            _ => false,
        }
    }

    /// Reads a value that a player typed, if it is allowed.
    pub fn parse(&self, typed: &str) -> Option<SettingValue> {
        let value = match self {
            Self::Number { .. } => SettingValue::Number(typed.parse().ok()?),
            Self::Boolean => SettingValue::Boolean(match typed.to_lowercase().as_str() {
                "true" | "on" | "yes" => true,
                "false" | "off" | "no" => false,
                _ => return None,
            }),
            Self::Choice(_) => SettingValue::Choice(typed.into()),
        };
        self.allows(&value).then_some(value)
    }
}

/// Completes the sentence "it must be ...".
impl fmt::Display for SettingKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number { min: Some(min), max: Some(max) } => write!(out, "a number from {min} to {max}"),
            Self::Number { min: Some(min), max: None } => write!(out, "a number, at least {min}"),
            Self::Number { min: None, max: Some(max) } => write!(out, "a number, at most {max}"),
            Self::Number { .. } => write!(out, "a number"),
            Self::Boolean => write!(out, "true or false"),
            Self::Choice(choices) => write!(out, "one of {}", choices.join(", ")),
        }
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(value) => value.fmt(out),
            Self::Number(value) => value.fmt(out),
            Self::Choice(value) => value.fmt(out),
        }
    }
}

/// Reads `[settings.KEY]`.
pub(super) fn parse(fields: &mut Fields, key: &Key, value: &Item) -> Option<(String, Setting)> {
    let name = key.get_ref().to_string();
    let table = fields.table(&format!("settings.{name}"), value)?;
    let kind = parse_kind(fields, table, key.span())?;
    let default = match (&kind, table.get("default")) {
        (SettingKind::Number { .. }, Some(value)) => SettingValue::Number(fields.number("default", value)?),
        (SettingKind::Boolean, Some(value)) => SettingValue::Boolean(fields.boolean("default", value)?),
        (SettingKind::Choice(_), Some(value)) => SettingValue::Choice(fields.string("default", value)?.into()),
        (SettingKind::Number { min, max }, None) => {
            SettingValue::Number(min.unwrap_or(0.0).max(0.0).min(max.unwrap_or(f64::MAX)))
        }
        (SettingKind::Boolean, None) => SettingValue::Boolean(false),
        (SettingKind::Choice(choices), None) => SettingValue::Choice(choices.first()?.clone()),
    };
    if !kind.allows(&default) {
        let span = table.get("default").map_or(key.span(), |value| value.span());
        fields.invalid(
            span,
            format!("the default of `{name}` is {default}, but it must be {kind}"),
            "change one or the other",
        );
    }
    let label = fields.text_of(table, "name").unwrap_or_else(|| name.clone());
    let description = fields.text_of(table, "description").unwrap_or_default();
    let formerly = fields.formerly(table);
    Some((name, Setting { name: label, description, formerly, kind, default, span: key.span() }))
}

fn parse_kind(fields: &mut Fields, table: &Table, span: Span) -> Option<SettingKind> {
    let Some(written) = table.get("type") else {
        fields.missing(span, "this setting has no `type`: number, boolean or choice", "type = \"number\"");
        return None;
    };
    let (kind, own_fields): (_, &[&str]) = match fields.string("type", written)? {
        "number" => {
            let [min, max] = ["min", "max"].map(|name| table.get(name).and_then(|value| fields.number(name, value)));
            (SettingKind::Number { min, max }, &["min", "max"])
        }
        "boolean" => (SettingKind::Boolean, &[]),
        "choice" => {
            // Other games' formats call the list by these other names, and their modders will too.
            let name =
                ["choices", "options", "values"].iter().find(|name| table.get(name).is_some()).unwrap_or(&"choices");
            let choices = table.get(name).map(|value| fields.strings(name, value)).unwrap_or_default();
            if choices.is_empty() {
                fields.missing(span, "this setting has nothing to choose from", "choices = [\"easy\", \"hard\"]");
                return None;
            }
            (SettingKind::Choice(choices), std::slice::from_ref(name))
        }
        other => {
            fields.invalid(
                written.span(),
                format!("`{other:.80}` is not a type of setting"),
                "write number, boolean or choice",
            );
            return None;
        }
    };
    fields.only(table, &[&["type", "default", "name", "description", "formerly"], own_fields].concat());
    Some(kind)
}
