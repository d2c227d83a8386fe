//! Checks a value against its field, and spells its references as one pack must.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use starloom_content::Type;
use starloom_kinds::{Color, Id};
use starloom_loader::Catalog;
use starloom_pack::{Error, MANIFEST, Version, requirements};

use super::files::Files;

/// The kind of which `text` is a whole id. In a free table, that is what tells a reference from a string.
pub fn kind_of_reference(catalog: &Catalog, text: &str) -> Option<&'static str> {
    let id = Id::from_existing(text).filter(|_| text.contains(':'))?;
    catalog.kinds().find(|kind| catalog.current_id(kind, id).is_some())
}

/// The type of the field that `path` leads to.
pub fn type_at<'a>(root: &'a Type, path: &[String]) -> Result<&'a Type, Error> {
    path.iter()
        .try_fold(root, |holder, key| holder.inner(key).ok_or_else(|| Error::new(format!("there is no field `{key}`"))))
}

/// Refuses what the loader would.
pub fn check(value: &Json, holds: &Type, field: &str) -> Result<(), Error> {
    let fits = match (holds, value) {
        (Type::Number(bounds), _) => value
            .as_f64()
            .is_some_and(|number| bounds.broken_by(number).is_none() && (number.fract() == 0.0 || !bounds.is_whole())),
        (Type::Color, Json::String(text)) => Color::parse(text).is_some(),
        (Type::Choice(words), Json::String(text)) => words.iter().any(|(word, _)| word == text),
        (Type::List(item, length), Json::Array(items)) if length.is_none_or(|length| length == items.len()) => {
            return items.iter().try_for_each(|value| check(value, item, field));
        }
        (Type::Record(_) | Type::Map(_), Json::Object(entries)) => {
            return entries
                .iter()
                .try_for_each(|(key, value)| check(value, type_at(holds, std::slice::from_ref(key))?, key));
        }
        (Type::Boolean, Json::Bool(_)) | (Type::Text | Type::Reference(_) | Type::Asset(_), Json::String(_)) => true,
        (holds, value) => matches!(holds, Type::Free) && !value.is_null(),
    };
    fits.then_some(()).ok_or_else(|| Error::new(format!("`{field}` must be {}, and not {value}", holds.describe())))
}

/// Writes values as `pack` does, and notes the packs that they name.
pub struct Speller<'a> {
    pub catalog: &'a Catalog,
    pub pack: &'a str,
    pub needed: BTreeSet<String>,
}

impl Speller<'_> {
    pub fn spell(&mut self, value: &Json, holds: &Type) -> Json {
        match (value, holds) {
            (Json::String(whole), Type::Reference(_) | Type::Asset(_)) => self.reference(whole),
            (Json::String(text), Type::Free) => match kind_of_reference(self.catalog, text) {
                Some(kind) => json!({ "ref": self.reference(text), "kind": kind }),
                None => value.clone(),
            },
            (Json::Array(items), Type::List(item, _)) => items.iter().map(|value| self.spell(value, item)).collect(),
            (Json::Array(items), _) => items.iter().map(|value| self.spell(value, holds)).collect(),
            (Json::Object(entries), _) => {
                entries.iter().map(|(key, value)| (key, self.spell(value, holds.inner(key).unwrap_or(holds)))).collect()
            }
            _ => value.clone(),
        }
    }

    fn reference(&mut self, whole: &str) -> Json {
        let Some((owner, name)) = whole.split_once(':') else { return whole.into() };
        self.needed.insert(owner.into());
        if owner == self.pack && !name.contains(':') { name.into() } else { whole.into() }
    }
}

/// Adds to the manifest those of `needed` that the pack cannot see yet, and says which.
pub fn depend_on(files: &mut Files, needed: &BTreeSet<String>) -> Result<Vec<String>, Error> {
    let (pack, mut notes) = (files.pack, Vec::new());
    let packs: Vec<_> = files.catalog.packs().iter().map(|loaded| loaded.pack.clone()).collect();
    let required = requirements(&[pack.id()], &packs);
    let is_seen = |id: &String| id == pack.id() || pack.manifest().dependency(id).is_some() || required.contains(id);
    for id in needed.iter().filter(|id| !is_seen(id)) {
        let other = files.catalog.pack(id).ok_or_else(|| Error::new(format!("the pack `{id}` is not loaded")))?;
        if requirements(&[id], &packs).iter().any(|further| further == pack.id()) {
            return Err(Error::new(format!(
                "`{}` cannot use what is in `{id}`, because `{id}` depends on it",
                pack.id()
            ))
            .with_help("save to another pack, as a patch"));
        }
        let version = Version { build: Default::default(), ..other.pack.version().clone() }.to_string();
        let path = ["dependencies".to_owned(), id.clone()];
        files
            .edit(MANIFEST, |document| document.open(&path[..1]).and_then(|()| document.set(&path, &version.into())))?;
        notes.push(format!("`{}` now depends on `{id}`.", pack.id()));
    }
    Ok(notes)
}
