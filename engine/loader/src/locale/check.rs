//! Warns of message keys that are misspelled: in translations, and in the widgets of scripts.
//!
//! A script can make up any key, and a pack can translate one that is not installed. So a key that nothing is seen to
//! use gets a warning only where there is some sign that it is a mistake.

use std::sync::{Arc, LazyLock, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use starloom_pack::{Code, Diagnostic, File, Hash, NameIndex, Pack, Span, nearest};

use super::ftl::Ftl;
use super::keys::{Meaning, keys_of_pack, meaning};
use super::widgets::WidgetKey;
use super::{FALLBACK_LANGUAGE, Language, WINDOW_MESSAGES, WidgetKeys, negotiate, translations_of};
use crate::Catalog;

/// For one file.
const MAX_WARNINGS: usize = 100;

/// The window's own keys, which a build with no window checks too.
static WINDOW_KEYS: LazyLock<NameIndex> =
    LazyLock::new(|| NameIndex::new(Ftl::parse(WINDOW_MESSAGES[0].1).names.into_iter().map(|(key, _)| key)));
/// The window asks for any key or button by its code.
const OPEN_WINDOW_KEYS: [&str; 3] = ["ui-key-", "ui-mouse-", "ui-gamepad-"];

/// What the check has found.
#[derive(Default)]
pub(crate) struct Findings {
    pub warnings: Vec<Diagnostic>,
    /// For a key, those that name the same thing by an old id.
    pub former_keys: FxHashMap<String, Vec<String>>,
}

pub(crate) fn check(catalog: &Catalog, widgets: &WidgetKeys) -> Findings {
    let languages = &catalog.messages.languages;
    let checker = Checker {
        catalog,
        files: catalog.messages.files().collect(),
        english: negotiate(FALLBACK_LANGUAGE, catalog.languages()).iter().map(|name| &*languages[name]).collect(),
        packs: catalog.packs().iter().map(|_| PackIndexes::default()).collect(),
        pack_ids: OnceLock::new(),
        names: OnceLock::new(),
        english_names: OnceLock::new(),
    };
    let of_pack = |pack| {
        let mut findings = checker.translations(pack);
        findings.warnings.extend(checker.scripts(pack, widgets));
        findings
    };
    let mut all = Findings::default();
    for findings in (0..checker.packs.len()).into_par_iter().map(of_pack).collect::<Vec<_>>() {
        all.warnings.extend(findings.warnings);
        findings.former_keys.into_iter().for_each(|(key, old)| all.former_keys.entry(key).or_default().extend(old));
    }
    all
}

/// Each index is made at the first doubt that needs it.
struct Checker<'a> {
    catalog: &'a Catalog,
    files: FxHashMap<Hash, &'a Arc<Ftl>>,
    english: Vec<&'a Language>,
    packs: Vec<PackIndexes>,
    pack_ids: OnceLock<NameIndex>,
    names: OnceLock<NameIndex>,
    english_names: OnceLock<NameIndex>,
}

#[derive(Default)]
struct PackIndexes {
    /// Every word of its Lua and TOML, and each message that its translations use.
    words: OnceLock<FxHashSet<String>>,
    keys: OnceLock<NameIndex>,
    has_english_for_scripts: OnceLock<bool>,
}

fn unknown(message: String, meant: Option<&str>, otherwise: &str) -> Diagnostic {
    let help = meant.map_or_else(|| otherwise.into(), |meant| format!("did you mean `{meant}`?"));
    Diagnostic::warning(Code::UnknownMessage, message).with_help(help)
}

fn index_of_names<'a>(languages: impl Iterator<Item = &'a Language>) -> NameIndex {
    let names = languages.flat_map(|language| &language.files).flat_map(|file| &file.names);
    NameIndex::new(names.map(|(name, _)| name.as_str()).collect::<FxHashSet<_>>())
}

impl<'a> Checker<'a> {
    fn pack(&self, pack: usize) -> &'a Pack {
        &self.catalog.packs()[pack].pack
    }

    fn files_of(&self, pack: usize) -> impl Iterator<Item = (&'a Language, &'a File, &'a Ftl)> {
        translations_of(self.pack(pack)).filter_map(|(language, file)| {
            Some((&**self.catalog.messages.languages.get(&language)?, &**file, &***self.files.get(&file.hash())?))
        })
    }

    fn is_english(&self, language: &Language) -> bool {
        self.english.iter().any(|english| std::ptr::eq(*english, language))
    }

    fn nearest_name(&self, name: &str) -> Option<&str> {
        let languages = self.catalog.messages.languages.values();
        self.names.get_or_init(|| index_of_names(languages.map(|language| &**language))).nearest(name)
    }

    fn mentions(&self, pack: usize, word: &str) -> bool {
        let words = self.packs[pack].words.get_or_init(|| {
            let references = self.files_of(pack).flat_map(|(.., ftl)| &ftl.references);
            let mut words: FxHashSet<_> = references.map(|(name, _)| name.clone()).collect();
            let is_source = |file: &&Arc<File>| ["lua", "luau", "toml"].iter().any(|it| file.has_extension(it));
            for text in self.pack(pack).files().iter().filter(is_source).filter_map(|file| file.text().ok()) {
                let own = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
                words.extend(own.collect::<FxHashSet<_>>().into_iter().map(String::from));
            }
            words
        });
        words.contains(word)
    }

    /// Whether a pack has the key written out, or the start of it, as in `quest-{number}`.
    fn may_use(&self, pack: usize, key: &str) -> bool {
        self.mentions(pack, key) || key.match_indices('-').any(|(dash, _)| self.mentions(pack, &key[..=dash]))
    }

    fn translations(&self, pack: usize) -> Findings {
        let (mut findings, mut defined) = (Findings::default(), FxHashMap::default());
        for (language, file, ftl) in self.files_of(pack) {
            let mut warnings = Vec::<(Diagnostic, &Span)>::new();
            let mut is_known = false;
            for (name, span) in &ftl.names {
                if let Some((_, attribute)) = name.split_once('.') {
                    let is_typo =
                        is_known && attribute != "description" && nearest(attribute, ["description"]).is_some();
                    let message = || format!("nothing shows the attribute `.{attribute}`");
                    warnings.extend(is_typo.then(|| (unknown(message(), Some(".description"), ""), span)));
                    continue;
                }
                if let Some((first, start)) = defined.insert((std::ptr::from_ref(language), name), (file, span.start)) {
                    let message =
                        format!("`{name}` is also at {}:{}, which is skipped", first.path(), first.line(start));
                    warnings.push((Diagnostic::warning(Code::DuplicateMessage, message), span));
                }
                let meaning = meaning(self.catalog, name);
                is_known = matches!(meaning, Meaning::Known(_));
                let warning = match meaning {
                    Meaning::Known(key) if key != *name => {
                        findings.former_keys.entry(key).or_default().push(name.clone());
                        None
                    }
                    _ if warnings.len() >= MAX_WARNINGS || name.starts_with('-') => None,
                    Meaning::Known(_) => None,
                    Meaning::Missing(owner) => self.missing(pack, owner, name),
                    Meaning::Free => self.free(pack, language, name),
                };
                warnings.extend(warning.map(|warning| (warning, span)));
            }
            for (name, span) in ftl.references.iter().filter(|(name, _)| !language.has(name)).take(MAX_WARNINGS) {
                let meant = self.nearest_name(name).filter(|meant| meant != name);
                let message = format!("this message is skipped, because its language has no `{name}`");
                let help = if name.starts_with('-') {
                    format!("each language defines its own terms: add `{name} = ...`")
                } else {
                    format!("add that message, or for a variable write `{{ ${name} }}`")
                };
                warnings.push((unknown(message, meant, &help), span));
            }
            let placed =
                warnings.into_iter().take(MAX_WARNINGS).map(|(warning, span)| file.place(warning, span.clone()));
            let all = ftl.warnings.iter().cloned().chain(placed);
            findings.warnings.extend(all.map(|warning| warning.in_pack(self.pack(pack).id()).in_file(file.path())));
        }
        findings
    }

    fn nearest_key(&self, owner: usize, key: &str) -> Option<&str> {
        self.packs[owner].keys.get_or_init(|| NameIndex::new(keys_of_pack(self.catalog, owner))).nearest(key)
    }

    /// For a key in the form of one of `owner`'s.
    fn missing(&self, pack: usize, owner: usize, key: &str) -> Option<Diagnostic> {
        let last_word = key.rsplit('-').next()?;
        // It may name something under a `when` that does not hold, or a team that only scripts know.
        let may_exist = |pack| self.catalog.build.lacks_optional(pack) || key.contains("-team-");
        let is_used = |pack| self.may_use(pack, key) || (may_exist(pack) && self.mentions(pack, last_word));
        if is_used(pack) || is_used(owner) {
            return None;
        }
        let message = format!("`{key}` names nothing in `{}`, so it is never shown", self.pack(owner).id());
        Some(unknown(message, self.nearest_key(owner, key), "a definition's key is KIND-PACK-NAME"))
    }

    /// For a key in no form that the window makes.
    fn free(&self, pack: usize, language: &Language, key: &str) -> Option<Diagnostic> {
        if key.starts_with("ui-") {
            let meant = WINDOW_KEYS.nearest(key);
            let is_known = meant == Some(key) || OPEN_WINDOW_KEYS.iter().any(|start| key.starts_with(start));
            let message = format!("the window has no message `{key}`");
            return (!is_known && !self.may_use(pack, key)).then(|| unknown(message, meant, "take it out"));
        }
        if let Some(meant) = self.corrected(pack, key)
            && !self.may_use(pack, key)
        {
            return Some(unknown(format!("`{key}` names nothing, so it is never shown"), Some(&meant), ""));
        }
        if self.english.iter().any(|english| english.has(key)) || self.mentions(pack, key) {
            return None;
        }
        // Keys mostly start with their pack's id.
        let first_word = key.split('-').next()?;
        let owner = self.catalog.build.index_of(first_word).unwrap_or(pack);
        let is_absent = self.pack(pack).manifest().dependency(first_word).is_some() && owner == pack;
        let is_definition = first_word == "pack" || self.catalog.kinds_called(first_word).next().is_some();
        if is_absent || !self.has_english_for_scripts(owner) || self.mentions(owner, key) {
            return None;
        }
        let english = self.english_names.get_or_init(|| index_of_names(self.english.iter().copied()));
        let meant = english.nearest(key).filter(|meant| !language.has(meant));
        let is_mistake = match meant {
            Some(meant) => !is_definition || matches!(meaning(self.catalog, meant), Meaning::Free),
            // Any other first word may be the id of a pack that is not installed.
            None => (first_word == key || first_word == self.pack(owner).id()) && !self.may_use(owner, key),
        };
        let message = format!("`{key}` translates nothing: no English file has it, and no script names it");
        is_mistake.then(|| unknown(message, meant, "add it to locale/en.ftl, or take it out"))
    }

    fn has_english_for_scripts(&self, pack: usize) -> bool {
        *self.packs[pack].has_english_for_scripts.get_or_init(|| {
            let english = self.files_of(pack).filter(|(language, ..)| self.is_english(language));
            let mut keys = english.flat_map(|(.., ftl)| &ftl.names).map(|(name, _)| name);
            keys.any(|key| {
                !key.contains('.') && !key.starts_with("ui-") && matches!(meaning(self.catalog, key), Meaning::Free)
            })
        })
    }

    /// The key of something loaded, which `key` is but for a typo in its kind or pack, or for leaving the pack out.
    fn corrected(&self, pack: usize, key: &str) -> Option<String> {
        let (kind, rest) = key.split_once('-')?;
        let (owner, name) = rest.split_at(rest.find('-').unwrap_or(rest.len()));
        let candidates = if kind == "pack" || self.catalog.kinds_called(kind).next().is_some() {
            let ids = || NameIndex::new(self.catalog.packs().iter().map(|loaded| loaded.pack.id()));
            let near = self.pack_ids.get_or_init(ids).nearest(owner).map(|owner| format!("{kind}-{owner}{name}"));
            let is_absent = self.pack(pack).manifest().dependency(owner).is_some();
            [near.filter(|_| !is_absent), Some(format!("{kind}-{}-{rest}", self.pack(pack).id()))]
        } else {
            self.catalog.build.index_of(owner)?;
            let kinds = self.catalog.build.kinds().map(|kind| kind.schema().short_name()).chain(["pack"]);
            [nearest(kind, kinds).map(|kind| format!("{kind}-{rest}")), None]
        };
        candidates.into_iter().flatten().find(|key| matches!(meaning(self.catalog, key), Meaning::Known(_)))
    }

    fn scripts(&self, pack: usize, widgets: &WidgetKeys) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for file in self.pack(pack).files_in("scripts") {
            let warn = |widget: &WidgetKey| Some(file.place(self.widget(pack, widget)?, widget.span.clone()));
            let found = widgets.of(file).iter().filter_map(warn).take(MAX_WARNINGS);
            warnings.extend(found.map(|warning| warning.in_pack(self.pack(pack).id())));
        }
        warnings
    }

    fn widget(&self, pack: usize, widget: &WidgetKey) -> Option<Diagnostic> {
        let key = widget.key.as_str();
        let others = self.catalog.messages.languages.values().map(|language| &**language);
        let may_be_widget = widget.is_in_hud || widget.has_args || key.contains('-');
        if !may_be_widget || self.english.iter().copied().chain(others).any(|language| language.has(key)) {
            return None;
        }
        let meant = self.nearest_name(key);
        let is_own = key.split_once('-').is_some_and(|(first, _)| first == self.pack(pack).id())
            && (widget.has_args || self.has_english_for_scripts(pack));
        let is_sure = is_own || (widget.is_in_hud && !self.catalog.build.lacks_optional(pack));
        let message = format!("there is no message `{key}` in any language");
        (meant.is_some() || (is_sure && !widget.has_text)).then(|| unknown(message, meant, "add it to locale/en.ftl"))
    }
}
