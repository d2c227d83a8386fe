//! A pack's settings, and the values that players give them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Span;

/// Something that a player can tune.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The label shown to players; the setting's key where none is given.
    pub name: String,
    /// Empty where none is given.
    pub description: String,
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
