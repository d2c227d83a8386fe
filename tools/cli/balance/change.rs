//! The arguments that name a field and values to try for it.

use std::fmt;

use serde_json::Value as Json;

use crate::assignment;

/// The most values in a sweep.
const MAX_VALUES: usize = 100;
/// Past this, not every whole number is an `f64`.
const LARGEST: f64 = 1e15;

/// One field of one definition.
#[derive(Clone)]
pub struct Field {
    pub kind: String,
    /// It may also be `*` or a `#tag`.
    pub id: String,
    /// A dotted TOML key, which may start with an operator such as `multiply`.
    pub path: String,
}

/// A field, and the value to try as TOML.
#[derive(Clone)]
pub struct Change {
    pub field: Field,
    pub value: String,
}

/// A field, and each value to try as TOML.
#[derive(Clone)]
pub struct Sweep {
    pub field: Field,
    pub values: Vec<String>,
}

/// A field, and the least and greatest number to try.
#[derive(Clone)]
pub struct Range {
    pub field: Field,
    pub ends: [f64; 2],
}

/// The share of matches that someone is to win.
#[derive(Clone)]
pub struct Target {
    pub winner: String,
    pub rate: f64,
}

impl Field {
    /// Gives what follows the `=` too. `example` is such a text.
    fn parse(text: &str, example: &str) -> Result<(Self, String), String> {
        if text.contains(char::is_control) {
            return Err("a change is one line".to_owned());
        }
        let (target, value) = assignment::split(text)?;
        match <[String; 3]>::try_from(Vec::from_iter(target.splitn(3, '.').map(str::to_owned))) {
            Ok([kind, id, path]) => Ok((Self { kind, id, path }, value)),
            Err(_) => Err(format!("expected a kind, an id and a field, as in weapon.pack:rifle.damage={example}")),
        }
    }

    pub fn set_to(&self, value: impl ToString) -> Change {
        Change { field: self.clone(), value: value.to_string() }
    }
}

impl Change {
    pub fn parse(text: &str) -> Result<Self, String> {
        Field::parse(text, "12").map(|(field, value)| Self { field, value: as_toml(&value) })
    }
}

impl Sweep {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (field, list) = Field::parse(text, "8,10,12")?;
        let (mut depth, mut quote) = (0, None);
        let is_between_values = |letter: char| {
            match (quote, letter) {
                (Some(open), _) => quote = quote.filter(|_| letter != open),
                (None, '"' | '\'') => quote = Some(letter),
                (None, '[' | '{') => depth += 1,
                (None, ']' | '}') => depth -= 1,
                _ => {}
            }
            letter == ',' && depth == 0 && quote.is_none()
        };
        let values: Vec<String> = list.split(is_between_values).map(str::trim).map(as_toml).collect();
        if values.iter().any(|value| value.is_empty() || ends_of(value).is_some()) {
            Err("expected values with commas between them, as in 8,10,12; only --solve takes a range".to_owned())
        } else if values.len() > MAX_VALUES {
            Err(format!("a sweep has at most {MAX_VALUES} values"))
        } else {
            Ok(Self { field, values })
        }
    }
}

impl Range {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (field, range) = Field::parse(text, "5..20")?;
        match ends_of(&range) {
            Some([one, other]) if one == other => Err("the two ends of the range are the same".to_owned()),
            Some([one, other]) => Ok(Self { field, ends: [one.min(other), one.max(other)] }),
            None => Err(format!("expected a range of two numbers, as in 5..20, each within {LARGEST:e} of 0")),
        }
    }
}

impl Target {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (winner, rate) = text.rsplit_once('=').ok_or("expected a winner and a rate, as in red=0.5")?;
        let (number, whole) = rate.trim().strip_suffix('%').map_or((rate.trim(), 1.0), |percent| (percent, 100.0));
        let rate = number.parse::<f64>().ok().map(|number| number / whole).filter(|rate| (0.0..=1.0).contains(rate));
        let rate = rate.ok_or("a rate is from 0 to 1, or a percentage such as 70%")?;
        Ok(Self { winner: winner.trim().to_owned(), rate })
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}: {}", self.kind, self.id, self.path)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} = {}", self.field, self.value)
    }
}

fn ends_of(range: &str) -> Option<[f64; 2]> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.abs() <= LARGEST);
    let (low, high) = range.split_once("..")?;
    Some([number(low)?, number(high)?])
}

/// A shell has usually eaten the quotes round a word.
fn as_toml(value: &str) -> String {
    let is_word = value.starts_with(|c: char| c.is_alphabetic() || c == '#') && !["true", "false"].contains(&value);
    match value.parse::<f64>() {
        _ if is_word => quoted(value),
        // TOML wants a digit on each side of the point.
        Ok(number) if value.trim_start_matches('-').starts_with('.') || value.ends_with('.') => number.to_string(),
        _ => value.to_owned(),
    }
}

/// A JSON string is also a TOML string.
pub fn quoted(text: &str) -> String {
    Json::from(text).to_string()
}

/// A value that has loaded as TOML.
pub fn as_json(value: &str) -> Json {
    toml::from_str::<Json>(&format!("value = {value}")).map(|mut table| table["value"].take()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_is_split_only_between_values() {
        let values = |list: &str| Sweep::parse(&format!("prop.a:b.c={list}")).map(|sweep| sweep.values);
        assert_eq!(values("1, .5,a:gun,true").unwrap(), ["1", "0.5", "\"a:gun\"", "true"]);
        assert_eq!(values("[1,2],{a=1,b=2},'x,]'").unwrap(), ["[1,2]", "{a=1,b=2}", "'x,]'"]);
        assert!(["", "1,,2", "1..5"].iter().all(|list| values(list).is_err()));
    }
}
