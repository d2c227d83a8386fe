//! Plain data: the copies that pass between packs, and between a pack and the engine.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use starloom_kinds::{EntityId, FreeTable, Id};

use crate::compile::is_name;

/// A Lua value with no functions, metatables or cycles in it.
///
/// The order is that of loops: numbers, strings, booleans, entities.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Data {
    /// No value. A table never holds it.
    #[default]
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// Any number, infinities and NaN included.
    Number(f64),
    /// A string.
    Text(String),
    /// A vector.
    Vector(Vec3),
    /// An entity, living or not.
    Entity(EntityId),
    /// A table. A list has the keys 1, 2, 3 and so on.
    Table(BTreeMap<Data, Data>),
}

static NIL: Data = Data::Nil;

impl Data {
    /// An empty table, to be filled by [`with`](Self::with).
    pub fn table() -> Self {
        Self::Table(BTreeMap::new())
    }

    /// A list.
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        (1_u64..).zip(items).collect()
    }

    /// This table with one more field.
    #[must_use]
    pub fn with(mut self, key: impl Into<Self>, value: impl Into<Self>) -> Self {
        self.set(key, value);
        self
    }

    /// Sets a field, or removes it if the value is nil. What was not a table becomes one.
    pub fn set(&mut self, key: impl Into<Self>, value: impl Into<Self>) {
        let Self::Table(fields) = self else {
            *self = Self::table().with(key, value);
            return;
        };
        match value.into() {
            Self::Nil => fields.remove(&key.into()),
            value => fields.insert(key.into(), value),
        };
    }

    /// A field, or nil where there is none or this is no table.
    pub fn get(&self, key: &str) -> &Self {
        let Self::Table(fields) = self else { return &NIL };
        // Most tables are small, and scanning those spares making an owned key.
        let found = match fields.len() {
            ..=16 => fields.iter().find(|(name, _)| name.as_str() == Some(key)).map(|(_, value)| value),
            _ => fields.get(&key.into()),
        };
        found.unwrap_or(&NIL)
    }

    /// A table's keys and values, in order. Anything else has none.
    pub fn fields(&self) -> impl Iterator<Item = (&Self, &Self)> {
        self.as_table().into_iter().flatten()
    }

    /// A list's items, up to the first gap.
    pub fn items(&self) -> impl Iterator<Item = &Self> {
        (1_u64..).map_while(|index| self.as_table()?.get(&index.into()))
    }

    /// Lays `other` over this: tables merge key by key, and lists and all else replace. Nil changes nothing.
    pub fn merge(&mut self, other: &Self) {
        match (self, other) {
            (_, Self::Nil) => {}
            (Self::Table(under), Self::Table(over)) if !is_list(under) && !is_list(over) => {
                over.iter().for_each(|(key, value)| under.entry(key.clone()).or_default().merge(value));
            }
            (this, _) => *this = other.clone(),
        }
    }

    /// Whether this is nil.
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// Whether Lua takes it as true.
    pub fn is_truthy(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    /// The string, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(value) = self { Some(value) } else { None }
    }

    /// The vector, if it is one.
    pub fn as_vector(&self) -> Option<Vec3> {
        if let Self::Vector(value) = self { Some(*value) } else { None }
    }

    /// The entity, if it is one.
    pub fn as_entity(&self) -> Option<EntityId> {
        if let Self::Entity(value) = self { Some(*value) } else { None }
    }

    /// The table, if it is one.
    pub fn as_table(&self) -> Option<&BTreeMap<Self, Self>> {
        if let Self::Table(value) = self { Some(value) } else { None }
    }

    /// What it is, for a message: "a number", "nil".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::Vector(_) => "a vector",
            Self::Entity(_) => "an entity",
            Self::Table(_) => "a table",
        }
    }

    /// As JSON: a vector becomes a list of three, an entity its id, and a number that JSON lacks null.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Nil => Json::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(value) if value.fract() == 0.0 && value.abs() < 9e15 => (*value as i64).into(),
            Self::Number(value) => (*value).into(),
            Self::Text(value) => value.as_str().into(),
            Self::Vector(value) => value.to_array().into_iter().collect(),
            Self::Entity(value) => value.0.into(),
            Self::Table(fields) if is_list(fields) => fields.values().map(Self::to_json).collect(),
            Self::Table(fields) => fields.iter().map(|(key, value)| (key.to_string(), value.to_json())).collect(),
        }
    }

    /// On one line, much as Lua would write it, with numbers cut to four decimals.
    pub fn to_lua(&self) -> String {
        self.to_lua_with(&|id| Self::Entity(id).to_string())
    }

    /// The same, with a name for each entity.
    pub fn to_lua_with(&self, name_of: &dyn Fn(EntityId) -> String) -> String {
        let show = |data: &Self| data.to_lua_with(name_of);
        let short =
            |number: f64| if (1e-4..1e9).contains(&number.abs()) { (number * 1e4).round() / 1e4 } else { number };
        let field = |(key, value): (&Self, &Self)| match key {
            Self::Text(name) if is_name(name) => format!("{name} = {}", show(value)),
            key => format!("[{}] = {}", show(key), show(value)),
        };
        let braced = |parts: Vec<String>| format!("{{ {} }}", parts.join(", "));
        match self {
            Self::Number(number) => short(*number).to_string(),
            Self::Text(text) => format!("{text:?}"),
            Self::Vector(Vec3 { x, y, z }) => format!("({x:.2}, {y:.2}, {z:.2})"),
            Self::Entity(id) => name_of(*id),
            Self::Table(fields) if fields.is_empty() => "{}".to_owned(),
            Self::Table(fields) if is_list(fields) => braced(fields.values().map(show).collect()),
            Self::Table(fields) => braced(fields.iter().map(field).collect()),
            other => other.to_string(),
        }
    }

    /// About how many bytes it takes.
    #[inline]
    pub fn weight(&self) -> usize {
        let held = match self {
            Self::Text(text) => text.len(),
            Self::Table(fields) => weight_of(fields),
            _ => 0,
        };
        size_of::<Self>() + held
    }

    /// The bytes that it really allocates. A small table takes a whole node of its tree, which holds eleven fields.
    pub fn memory(&self) -> usize {
        const NODE: usize = 16 + 22 * size_of::<Data>();
        match self {
            Self::Text(text) => text.len(),
            Self::Table(fields) => {
                let inner: usize = fields.iter().map(|(key, value)| key.memory() + value.memory()).sum();
                fields.len().div_ceil(11) * NODE + inner
            }
            _ => 0,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Nil => 0,
            Self::Number(_) => 1,
            Self::Text(_) => 2,
            Self::Bool(_) => 3,
            Self::Entity(_) => 4,
            Self::Vector(_) => 5,
            Self::Table(_) => 6,
        }
    }
}

fn weight_of(fields: &BTreeMap<Data, Data>) -> usize {
    fields.iter().map(|(key, value)| key.weight() + value.weight()).sum()
}

fn is_list(fields: &BTreeMap<Data, Data>) -> bool {
    !fields.is_empty() && fields.keys().zip(1_u32..).all(|(key, index)| key.as_number() == Some(index.into()))
}

impl Ord for Data {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            // Adding zero turns -0 into 0, which Lua takes as the same key.
            (Self::Number(a), Self::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Vector(a), Self::Vector(b)) => a.to_array().map(f32::to_bits).cmp(&b.to_array().map(f32::to_bits)),
            (Self::Entity(a), Self::Entity(b)) => a.cmp(b),
            (Self::Table(a), Self::Table(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Data {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Data {}

/// Text as it is, and anything else much as Lua would write it.
impl fmt::Display for Data {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => write!(out, "nil"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Number(value) => write!(out, "{value}"),
            Self::Text(value) => write!(out, "{value}"),
            Self::Vector(value) => write!(out, "{}, {}, {}", value.x, value.y, value.z),
            Self::Entity(value) => write!(out, "entity {value}"),
            Self::Table(_) => write!(out, "{}", self.to_json()),
        }
    }
}

macro_rules! from {
    ($($source:ty => |$value:pat_param| $data:expr;)*) => {$(
        impl From<$source> for Data {
            #[inline]
            fn from($value: $source) -> Self {
                $data
            }
        }
    )*};
}

from! {
    () => |()| Self::Nil;
    bool => |value| Self::Bool(value);
    f64 => |value| Self::Number(value);
    f32 => |value| Self::Number(widen(value));
    i32 => |value| Self::Number(value.into());
    u32 => |value| Self::Number(value.into());
    i64 => |value| Self::Number(value as f64);
    u64 => |value| Self::Number(value as f64);
    usize => |value| Self::Number(value as f64);
    &str => |value| Self::Text(value.to_owned());
    String => |value| Self::Text(value);
    Id => |value| value.as_str().into();
    Vec3 => |value| Self::Vector(value);
    EntityId => |value| Self::Entity(value);
    &FreeTable => |value| (&value.0).into();
    &serde_json::Map<String, Json> => |map| map.iter().map(|(key, value)| (key.as_str(), value)).collect();
    &Json => |value| match value {
        Json::Null => Self::Nil,
        Json::Bool(value) => Self::Bool(*value),
        Json::Number(value) => value.as_f64().into(),
        Json::String(value) => value.as_str().into(),
        Json::Array(items) => Self::list(items),
        Json::Object(map) => map.into(),
    };
}

/// The `f64` that an author means by an `f32`: 0.1, and not 0.10000000149011612.
fn widen(value: f32) -> f64 {
    let exact = f64::from(value);
    let short = (exact * 1e4).round() / 1e4;
    if short as f32 == value { short } else { exact }
}

impl<T: Into<Self>> From<Option<T>> for Data {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Data {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

impl<K: Into<Self>, V: Into<Self>> FromIterator<(K, V)> for Data {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(fields: I) -> Self {
        let fields = fields.into_iter().map(|(key, value)| (key.into(), value.into()));
        Self::Table(fields.filter(|(_, value): &(Self, Self)| !value.is_nil()).collect())
    }
}
