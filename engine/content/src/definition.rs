//! A finished definition.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use ustr::Ustr;

use crate::schema::{EXT, HIDDEN, KindSchema, TAGS, Type};
use crate::value::{Table, Value};

/// A finished definition. Builds share it for as long as its value stays the same.
#[derive(Debug)]
pub struct Definition {
    /// As its children inherit them.
    inherited: Arc<Table>,
    /// The fields that later patches wrote or unset. A `"*"` patch reaches thousands of definitions, and copies none.
    overrides: Box<[(Ustr, Option<Value>)]>,
    decoded: OnceLock<Option<Box<dyn Any + Send + Sync>>>,
}

impl Definition {
    pub(crate) fn new(inherited: Arc<Table>, overrides: Box<[(Ustr, Option<Value>)]>) -> Self {
        Self { inherited, overrides, decoded: OnceLock::new() }
    }

    fn field(&self, key: Ustr) -> Option<&Value> {
        self.overrides
            .iter()
            .find(|entry| entry.0 == key)
            .map_or_else(|| self.inherited.get(key), |entry| entry.1.as_ref())
    }

    pub(crate) fn fields(&self) -> Cow<'_, Table> {
        let mut fields = Cow::Borrowed(&*self.inherited);
        self.overrides.iter().for_each(|(key, value)| fields.to_mut().restore(*key, value.clone()));
        fields
    }

    /// Whether every field is equal.
    pub fn has_same_value(&self, other: &Self) -> bool {
        self.overrides.iter().all(|(key, value)| other.field(*key) == value.as_ref()) && self.fields() == other.fields()
    }

    /// Whether it is kept out of menus and random choices.
    pub fn is_hidden(&self) -> bool {
        self.field(*HIDDEN) == Some(&Value::Boolean(true))
    }

    /// Its tags.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        words(self.field(*TAGS))
    }

    /// A text field such as `name`, if any layer set it.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.text_at(Ustr::from_existing(field)?)
    }

    /// Like [`text`](Self::text), and quicker where many definitions are asked.
    pub fn text_at(&self, field: Ustr) -> Option<&str> {
        self.field(field)?.as_str()
    }

    /// Whether anything has asked for it as a Rust type.
    pub fn is_decoded(&self) -> bool {
        self.decoded.get().is_some()
    }

    /// Every field, with defaults filled in. An optional field that is absent has no key.
    pub fn to_json(&self, kind: &KindSchema) -> Json {
        kind.root.complete_table(&self.fields())
    }

    /// Calls `visit` with what to write over the kind's [defaults](KindSchema::defaults) to get [`to_json`](Self::to_json):
    /// each value after the keys of the tables that it is in, and its own. Those of one table come together.
    pub fn visit_written(&self, kind: &KindSchema, visit: &mut dyn FnMut(&[Ustr], Ustr, Json)) {
        visit_written(&kind.root, &self.fields(), &mut Vec::new(), visit);
    }

    /// Like [`to_json`](Self::to_json), with only the top-level fields that differ from those of `before`. `None` if one
    /// has gone, or if the kind is a union, whose other defaults follow its tag.
    pub fn edited_json(&self, before: &Self, kind: &KindSchema) -> Option<Json> {
        let (now, before) = (self.fields(), before.fields());
        if kind.root.as_union().is_some() || before.iter().any(|(key, _)| now.get(key).is_none()) {
            return None;
        }
        let edited = now.iter().filter(|&(key, value)| before.get(key) != Some(value));
        edited.map(|(key, value)| Some((key.as_str(), kind.root.child(key)?.0.complete(value)))).collect()
    }

    /// As the Rust type that `kind` was made from. It is decoded when first asked for, and then kept. Only an invalid
    /// definition gives `None`, and no build that has one is ever run.
    pub fn decoded<T: DeserializeOwned + Send + Sync + 'static>(&self, kind: &KindSchema) -> Option<&Arc<T>> {
        let decode = || {
            if !kind.root.violations(&self.fields()).is_empty() {
                return None;
            }
            let mut json = self.to_json(kind);
            if let Json::Object(fields) = &mut json {
                fields.retain(|key, _| key != HIDDEN.as_str() && key != EXT.as_str());
            }
            let decoded = serde_json::from_value::<T>(json)
                .unwrap_or_else(|error| panic!("the schema of `{}` allows what its type refuses: {error}", kind.name));
            Some(Box::new(Arc::new(decoded)) as Box<dyn Any + Send + Sync>)
        };
        let decoded = self.decoded.get_or_init(decode).as_ref()?;
        Some(decoded.downcast_ref().expect("a kind has one Rust type"))
    }
}

fn visit_written(holder: &Type, table: &Table, path: &mut Vec<Ustr>, visit: &mut dyn FnMut(&[Ustr], Ustr, Json)) {
    for (key, value) in table.iter() {
        match (holder.child_in(table, key), value) {
            (Some((holds @ Type::Record(_), Some(Value::Table(default)))), Value::Table(inner))
                if holder.as_union().or(holds.as_union()).is_none() && default.iter().next().is_none() =>
            {
                path.push(key);
                visit_written(holds, inner, path, visit);
                path.pop();
            }
            (Some((holds, _)), _) => visit(path, key, holds.complete(value)),
            (None, _) => {}
        }
    }
}

/// The text in a list.
pub(crate) fn words(list: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = match list {
        Some(Value::List(items)) => items.as_slice(),
        _ => &[],
    };
    items.iter().filter_map(Value::as_str)
}
