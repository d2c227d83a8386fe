//! A catalog's text in the player's language.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_pack::File;

use crate::locale::key_of;
use crate::pass::Located;
use crate::{Argument, AssetFormat, Catalog, FALLBACK_LANGUAGE, Messages, negotiate};

/// What the window asks for in every frame.
#[derive(Default)]
pub(super) struct TextCache {
    /// For each language that was asked for, the ones that serve it.
    negotiated: Mutex<FxHashMap<String, Arc<[String]>>>,
    fonts: OnceLock<Vec<Arc<File>>>,
}

impl Catalog {
    /// The packs' messages.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// The languages that any pack has text in, such as `de` and `pt-BR`.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.messages.languages()
    }

    /// The fonts beside the packs' translations, in load order.
    pub fn fonts(&self) -> &[Arc<File>] {
        self.text_cache.fonts.get_or_init(|| {
            let packs = self.packs().iter().enumerate();
            let files =
                packs.flat_map(|(pack, loaded)| loaded.pack.files_in("locale").map(move |file| Located { pack, file }));
            let used = files.map(|at| self.assets.replacements.follow(&self.build, at));
            let fonts = used.filter(|at| self.files.media(at.file).is_some_and(|it| it.format == AssetFormat::Font));
            fonts.filter_map(|at| at.owner(&self.build).file(at.file.path()).cloned()).collect()
        })
    }

    /// The message `key`, or `key.attribute`, in the nearest language to `language` that has it, or else in English.
    pub fn translate(&self, language: &str, key: &str, arguments: &[(&str, Argument)]) -> Option<String> {
        [language, FALLBACK_LANGUAGE].into_iter().find_map(|language| self.format(language, key, arguments))
    }

    fn format(&self, language: &str, key: &str, arguments: &[(&str, Argument)]) -> Option<String> {
        self.negotiated(language).iter().find_map(|language| self.messages.format(language, key, arguments))
    }

    fn negotiated(&self, language: &str) -> Arc<[String]> {
        let mut known = self.text_cache.negotiated.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(language.into()).or_insert_with(|| negotiate(language, self.languages()).into()).clone()
    }

    /// What players call a definition: its translation, or its `name`, or else its id without the pack.
    pub fn name(&self, kind: &str, id: Id, language: &str) -> String {
        self.text(kind, id, language, "name").unwrap_or_else(|| id.rsplit(':').next().unwrap_or_default().into())
    }

    /// A definition's translated description, or its `description`. It may be empty.
    pub fn description(&self, kind: &str, id: Id, language: &str) -> String {
        self.text(kind, id, language, "description").unwrap_or_default()
    }

    fn text(&self, kind: &str, id: Id, language: &str, field: &str) -> Option<String> {
        let kind = self.kind(kind)?;
        let (id, definition) = kind.get(id)?;
        let key = key_of(kind, id) + if field == "name" { "" } else { ".description" };
        let written = || definition.text(field).filter(|text| !text.is_empty()).map(Into::into);
        self.format(language, &key, &[]).or_else(written).or_else(|| self.format(FALLBACK_LANGUAGE, &key, &[]))
    }
}
