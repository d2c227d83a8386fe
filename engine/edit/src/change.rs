//! What a designer asks for.

use serde_json::Value as Json;
use starloom_kinds::Id;

/// A change to one field of one definition.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The definition's kind, as the catalog names it.
    pub kind: &'static str,
    /// Its whole id.
    pub id: Id,
    /// The keys from the definition down to the field.
    pub field: Vec<String>,
    /// What to do there.
    pub action: Action,
}

/// What to do to a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Gives it this finished value, in which references are whole. A table is a new entry of a map.
    Set(Json),
    /// Takes it back to its kind's default, or takes a key out of its map, whatever earlier layers say.
    Unset,
    /// Takes away what the pack says of it, so that the other layers decide.
    Revert,
    /// Gives an entry of a map this key, and lists its old one under its `formerly`.
    Rename(String),
    /// Makes the definition itself, with these fields. It must be new, and belong to the pack that is written to.
    Define(Json),
}

impl Change {
    /// A change to the field that these keys lead to.
    pub fn new(kind: &'static str, id: Id, field: &[impl AsRef<str>], action: Action) -> Self {
        Self { kind, id, field: field.iter().map(|key| key.as_ref().to_owned()).collect(), action }
    }

    /// The field as `explain` and `unset` name it, such as `projectile.speed`.
    pub fn dotted(&self) -> String {
        starloom_content::dotted(&self.field.iter().map(|key| Id::from(key.as_str())).collect::<Vec<_>>())
    }
}
