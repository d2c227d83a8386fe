//! A finished definition.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use ustr::Ustr;

use crate::schema::{HIDDEN, KindSchema, TAGS};
use crate::value::{Table, Value};

/// A finished definition. Builds share it for as long as its value stays the same.
#[derive(Debug)]
pub struct Definition {
    pub(crate) fields: Arc<Table>,
    decoded: OnceLock<Option<Box<dyn Any + Send + Sync>>>,
}

impl Definition {
    pub(crate) fn new(fields: Arc<Table>) -> Self {
        Self { fields, decoded: OnceLock::new() }
    }

    /// Whether it is kept out of menus and random choices.
    pub fn is_hidden(&self) -> bool {
        self.fields.get(*HIDDEN) == Some(&Value::Boolean(true))
    }

    /// Its tags.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        tags(&self.fields)
    }

    /// A text field such as `name`, if any layer set it.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(Ustr::from_existing(field)?)?.as_str()
    }

    /// Every field, with defaults filled in. An optional field that is absent has no key.
    pub fn to_json(&self, kind: &KindSchema) -> Json {
        kind.root.complete_table(&self.fields)
    }

    /// As the Rust type that `kind` was made from. It is decoded when first asked for, and then kept.
    pub fn decoded<T: DeserializeOwned + Send + Sync + 'static>(&self, kind: &KindSchema) -> Option<&Arc<T>> {
        let decode = || {
            let mut json = self.to_json(kind);
            json.as_object_mut()?.remove(HIDDEN.as_str());
            Some(Box::new(Arc::new(serde_json::from_value::<T>(json).ok()?)) as Box<dyn Any + Send + Sync>)
        };
        self.decoded.get_or_init(decode).as_ref()?.downcast_ref()
    }
}

pub(crate) fn tags(fields: &Table) -> impl Iterator<Item = &str> {
    let tags = match fields.get(*TAGS) {
        Some(Value::List(tags)) => tags.as_slice(),
        _ => &[],
    };
    tags.iter().filter_map(Value::as_str)
}
