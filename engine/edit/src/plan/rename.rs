//! Gives an entry of a map, such as a mode's `placed`, another key.

use serde_json::Value as Json;
use starloom_loader::{Stage, Step};
use starloom_pack::Error;

use super::Writer;
use super::site::{Subject, is_generator};
use super::spelling::type_at;
use super::writes::VERBS;
use crate::Change;

const FORMERLY: &str = "formerly";
const LONGEST_KEY: usize = 100;

impl Writer<'_> {
    /// Changes the key where the entry is first written. Later layers, saves and scripts follow by `formerly`.
    pub(super) fn rename(&mut self, subject: Subject, change: &Change, new: &str, steps: &[Step]) -> Result<(), Error> {
        let [map, old] = &change.field[..] else { return Err(Error::new("only a key of a map can be renamed")) };
        let list = [map, new, FORMERLY].map(str::to_owned);
        type_at(&subject.kind.schema().root, &list)?;
        check_key(&self.files.catalog.json(change.kind, change.id).unwrap_or_default()[map], old, new)?;
        let first = steps.iter().position(|step| step.stage != Stage::Default);
        let steps = &steps[..=first.ok_or_else(|| Error::new(format!("there is no `{}`", change.dotted())))?];
        let (site, first) = (subject.site(&mut self.files, steps)?, &steps[steps.len() - 1]);
        let (pack, file) = (first.pack.as_deref().unwrap_or_default(), first.file.as_deref().unwrap_or_default());
        if (pack, file, first.stage) != (self.speller.pack, &site.file, site.stage) || is_generator(file) {
            let place = format!("{pack}/{file}:{}", first.line.unwrap_or_default());
            return Err(Error::new(format!("`{}` comes from {place}", change.dotted()))
                .with_help("a key can be renamed only in the definition or patch that adds it"));
        }
        self.files.edit(&site.file, |document| {
            VERBS.iter().try_for_each(|&verb| document.rename(&site.path(verb, &change.field), new))?;
            let known = document.value(&site.path(None, &list));
            let known = known.iter().filter_map(Json::as_array).flatten().filter(|&key| key != new).cloned();
            document.set(&site.path(None, &list), &known.chain([old.as_str().into()]).collect())
        })
    }
}

fn check_key(entries: &Json, old: &str, new: &str) -> Result<(), Error> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    if !(1..=LONGEST_KEY).contains(&new.len()) || !new.chars().all(is_plain) {
        return Err(Error::new(format!("a key is 1 to {LONGEST_KEY} letters, digits, `_` or `-`")));
    }
    let was_called = |entry: &Json| entry[FORMERLY].as_array().is_some_and(|keys| keys.iter().any(|key| key == new));
    let mut entries = entries.as_object().into_iter().flatten();
    match entries.find(|&(key, entry)| key == new || (key != old && was_called(entry))) {
        Some((key, _)) if key == new => Err(Error::new(format!("there is already a `{new}`"))),
        Some((key, _)) => Err(Error::new(format!("`{new}` is an old key of `{key}`"))),
        None => Ok(()),
    }
}
