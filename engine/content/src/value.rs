//! Plain data, cheap to copy.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde_json::Value as Json;
use starloom_pack::SettingValue;
use ustr::Ustr;

/// The largest whole number below which every other has an exact `f64`.
pub const LARGEST_WHOLE: f64 = 9_007_199_254_740_991.0;

/// A field's value. Lists and tables are shared until written to.
#[derive(Clone, Debug)]
pub enum Value {
    /// True or false.
    Boolean(bool),
    /// Whole or not.
    Number(f64),
    /// A string.
    Text(Arc<str>),
    /// A whole reference to a definition or a file. It equals the same text.
    Reference(Ustr),
    /// Items in order.
    List(Arc<Vec<Value>>),
    /// Values by key.
    Table(Arc<Table>),
}

impl Value {
    pub(crate) fn empty_list() -> Self {
        Self::List(Arc::default())
    }

    pub(crate) fn empty_table() -> Self {
        Self::Table(Arc::default())
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Reference(id) => Some(id),
            _ => None,
        }
    }

    /// `None` for null, which stands for an absent field.
    pub(crate) fn from_json(json: &Json) -> Option<Self> {
        Some(match json {
            Json::Null => return None,
            Json::Bool(on) => Self::Boolean(*on),
            Json::Number(number) => Self::Number(number.as_f64()?),
            Json::String(text) => Self::Text(text.as_str().into()),
            Json::Array(items) => Self::List(Arc::new(items.iter().filter_map(Self::from_json).collect())),
            Json::Object(entries) => Self::Table(Arc::new(
                entries.iter().filter_map(|(key, value)| Some((Ustr::from(key), Self::from_json(value)?))).collect(),
            )),
        })
    }

    /// As it stands, with no defaults filled in. A whole number has no decimal point.
    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::Boolean(on) => (*on).into(),
            Self::Number(number) if number.fract() == 0.0 && number.abs() <= LARGEST_WHOLE => (*number as i64).into(),
            Self::Number(number) => (*number).into(),
            Self::Text(_) | Self::Reference(_) => self.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Table(table) => table.iter().map(|(key, value)| (key.as_str(), value.to_json())).collect(),
        }
    }
}

impl From<&SettingValue> for Value {
    fn from(setting: &SettingValue) -> Self {
        match setting {
            SettingValue::Boolean(on) => Self::Boolean(*on),
            SettingValue::Number(number) => Self::Number(*number),
            SettingValue::Choice(word) => Self::Text(word.as_str().into()),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => a == b,
            _ => self.as_str().is_some_and(|text| other.as_str() == Some(text)),
        }
    }
}

/// NaN is refused on the way in, and arithmetic that makes one is an error.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Boolean(on) => (0u8, on).hash(state),
            // Adding zero turns -0 into 0, which it equals.
            Self::Number(number) => (1u8, (number + 0.0).to_bits()).hash(state),
            Self::Text(_) | Self::Reference(_) => (2u8, self.as_str()).hash(state),
            Self::List(items) => (3u8, items).hash(state),
            Self::Table(table) => (4u8, table).hash(state),
        }
    }
}

/// For a message: short, whatever its size.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(on) => write!(out, "{on}"),
            Self::Number(number) if number.abs() > LARGEST_WHOLE => write!(out, "{number:e}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(_) | Self::Reference(_) => write!(out, "\"{:.60}\"", self.as_str().unwrap_or_default()),
            Self::List(items) => write!(out, "a list of {}", items.len()),
            Self::Table(_) => write!(out, "a table"),
        }
    }
}

/// Values by key, in the order of the keys' text.
#[derive(Clone, Debug)]
pub enum Table {
    /// Nearly every table: comparing each key's address beats comparing a few keys' text.
    Small(Vec<(Ustr, Value)>),
    /// One with many keys.
    Large(BTreeMap<Ustr, Value>),
}

impl Table {
    const MAX_IN_SMALL: usize = 32;

    /// An empty table with room for some keys.
    pub fn with_capacity(keys: usize) -> Self {
        Self::Small(Vec::with_capacity(keys.min(Self::MAX_IN_SMALL)))
    }

    pub(crate) fn get(&self, key: Ustr) -> Option<&Value> {
        match self {
            Self::Small(entries) => entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1),
            Self::Large(entries) => entries.get(&key),
        }
    }

    pub(crate) fn get_mut(&mut self, key: Ustr) -> Option<&mut Value> {
        match self {
            Self::Small(entries) => entries.iter_mut().find(|entry| entry.0 == key).map(|entry| &mut entry.1),
            Self::Large(entries) => entries.get_mut(&key),
        }
    }

    /// Adds or replaces a value.
    pub fn set(&mut self, key: Ustr, value: Value) {
        if let Some(old) = self.get_mut(key) {
            *old = value;
            return;
        }
        match self {
            Self::Small(entries) if entries.len() < Self::MAX_IN_SMALL => {
                // There are many thousands of these, so none has room to spare. Keys mostly arrive in order.
                entries.reserve_exact(1);
                let place = entries.iter().rposition(|entry| entry.0 < key).map_or(0, |before| before + 1);
                entries.insert(place, (key, value));
            }
            Self::Small(entries) => *self = Self::Large(entries.drain(..).chain([(key, value)]).collect()),
            Self::Large(entries) => drop(entries.insert(key, value)),
        }
    }

    pub(crate) fn remove(&mut self, key: Ustr) {
        match self {
            Self::Small(entries) => entries.retain(|entry| entry.0 != key),
            Self::Large(entries) => drop(entries.remove(&key)),
        }
    }

    /// Sets or removes.
    pub(crate) fn restore(&mut self, key: Ustr, value: Option<Value>) {
        match value {
            Some(value) => self.set(key, value),
            None => self.remove(key),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Ustr, &Value)> {
        let (small, large) = match self {
            Self::Small(entries) => (entries.as_slice(), Default::default()),
            Self::Large(entries) => (&[][..], entries.iter()),
        };
        small.iter().map(|(key, value)| (*key, value)).chain(large.map(|(key, value)| (*key, value)))
    }
}

impl Default for Table {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.iter().eq(other.iter())
    }
}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().count().hash(state);
        self.iter().for_each(|entry| entry.hash(state));
    }
}

impl FromIterator<(Ustr, Value)> for Table {
    fn from_iter<I: IntoIterator<Item = (Ustr, Value)>>(entries: I) -> Self {
        let mut table = Self::default();
        entries.into_iter().for_each(|(key, value)| table.set(key, value));
        table
    }
}

/// A hash of content, by which a later build knows that it has the same input.
pub fn fingerprint(content: impl Hash) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

/// Folds one more fingerprint into `key`. The order counts.
pub fn mix(key: u64, next: u64) -> u64 {
    let mixed = (key.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}
