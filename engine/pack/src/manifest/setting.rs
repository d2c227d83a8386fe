//! A pack's settings, and the values that players give them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::fields::{Field, Holds};
use super::reader::Reader;
use crate::Span;
use crate::syntax::{Item, Key};

/// A value that a player can tune.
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

    /// The default of a setting that gives none.
    fn first_value(&self) -> SettingValue {
        match self {
            Self::Number { min, max } => SettingValue::Number(min.unwrap_or(0.0).max(0.0).min(max.unwrap_or(f64::MAX))),
            Self::Boolean => SettingValue::Boolean(false),
            Self::Choice(choices) => SettingValue::Choice(choices.first().cloned().unwrap_or_default()),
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
        Some(value).filter(|value| self.allows(value))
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

/// The fields of a number, of a choice, and of every setting. The default is read once the others have set its bounds.
pub(super) const FIELDS: [&[Field<Setting>]; 3] = [NUMBER, CHOICE, COMMON];

const NUMBER: &[Field<Setting>] = &[
    Field {
        name: "min",
        holds: Holds::Number,
        description: "The least that a number may be.",
        read: |reader, name, value, setting| {
            if let SettingKind::Number { min, .. } = &mut setting.kind {
                *min = reader.number(name, value);
            }
        },
    },
    Field {
        name: "max",
        holds: Holds::Number,
        description: "The most that a number may be.",
        read: |reader, name, value, setting| {
            if let SettingKind::Number { max, .. } = &mut setting.kind {
                *max = reader.number(name, value);
            }
        },
    },
];

const CHOICES: Field<Setting> = Field {
    name: "choices",
    holds: Holds::Texts,
    description: "The words that a choice offers.",
    read: |reader, name, value, setting| setting.kind = SettingKind::Choice(reader.strings(name, value)),
};

/// Other games' formats call the list by these other names, and their modders will too.
const CHOICE: &[Field<Setting>] = &[
    CHOICES,
    Field { name: "options", holds: Holds::Alias, ..CHOICES },
    Field { name: "values", holds: Holds::Alias, ..CHOICES },
];

const COMMON: &[Field<Setting>] = &[
    Field {
        name: "type",
        holds: Holds::Schema(|| serde_json::json!({ "enum": ["number", "boolean", "choice"] })),
        description: "What it holds, which decides its other fields.",
        read: |_, _, _, _| {},
    },
    Field {
        name: "default",
        holds: Holds::Schema(|| serde_json::json!({ "type": ["number", "boolean", "string"] })),
        description: "Its value until the player chooses another.",
        read: |reader, name, value, setting| {
            let written = match setting.kind {
                SettingKind::Number { .. } => reader.number(name, value).map(SettingValue::Number),
                SettingKind::Boolean => reader.boolean(name, value).map(SettingValue::Boolean),
                SettingKind::Choice(_) => reader.string(name, value).map(|word| SettingValue::Choice(word.into())),
            };
            setting.default = written.unwrap_or_else(|| setting.kind.first_value());
        },
    },
    Field {
        name: "name",
        holds: Holds::Text,
        description: "The label that players see.",
        read: |reader, name, value, setting| reader.text_into(name, value, &mut setting.name),
    },
    Field {
        name: "description",
        holds: Holds::Text,
        description: "What it does.",
        read: |reader, name, value, setting| reader.text_into(name, value, &mut setting.description),
    },
    Field {
        name: "formerly",
        holds: Holds::Texts,
        description: "Its keys in earlier versions. The player's value follows it.",
        read: |reader, name, value, setting| setting.formerly = reader.names(name, value),
    },
];

/// Reads `[settings.KEY]`.
pub(super) fn parse(reader: &mut Reader, key: &Key, value: &Item) -> Option<(String, Setting)> {
    let (name, span) = (key.get_ref().to_string(), key.span());
    let table = reader.table(&format!("settings.{name}"), value)?;
    let Some(written) = table.get("type") else {
        reader.missing(span, "this setting has no `type`: number, boolean or choice", "type = \"number\"");
        return None;
    };
    let (kind, own_fields) = match reader.string("type", written)? {
        "number" => (SettingKind::Number { min: None, max: None }, NUMBER),
        "boolean" => (SettingKind::Boolean, &[][..]),
        "choice" => (SettingKind::Choice(Vec::new()), CHOICE),
        other => {
            let message = format!("`{other:.80}` is not a type of setting");
            reader.invalid(written.span(), message, "write number, boolean or choice");
            return None;
        }
    };
    let (default, description, formerly) = (kind.first_value(), String::new(), Vec::new());
    let mut setting = Setting { name: name.clone(), description, formerly, kind, default, span: span.clone() };
    reader.read(table, own_fields.iter().chain(COMMON), &mut setting);
    if setting.kind == SettingKind::Choice(Vec::new()) {
        reader.missing(span, "this setting has nothing to choose from", "choices = [\"easy\", \"hard\"]");
        return None;
    }
    let default_span = table.get("default").map(|value| value.span());
    if default_span.is_none() {
        setting.default = setting.kind.first_value();
    }
    if !setting.kind.allows(&setting.default) {
        let message = format!("the default of `{name}` is {}, but it must be {}", setting.default, setting.kind);
        reader.invalid(default_span.unwrap_or(span), message, "change one or the other");
    }
    Some((name, setting))
}
