//! Text in the player's language. None of it enters the simulation or a save.

mod check;
mod ftl;
mod keys;
mod numbers;
mod widgets;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::resolver::ResolverError;
use fluent_bundle::resolver::errors::ReferenceKind;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use fluent_langneg::NegotiationStrategy;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use starloom_content::Build;
use starloom_pack::{File, Hash, Pack};
use unic_langid::LanguageIdentifier;

pub(crate) use self::check::check;
use self::ftl::Ftl;
pub(crate) use self::keys::key_of;
pub(crate) use self::widgets::WidgetKeys;

/// The language of a message that the player's language lacks.
pub const FALLBACK_LANGUAGE: &str = "en";

/// The window's own messages, by language, the fallback first. Packs translate them, with or without a window to check by.
pub const WINDOW_MESSAGES: [(&str, &str); 2] =
    [("en", include_str!("../../locale/en.ftl")), ("de", include_str!("../../locale/de.ftl"))];

/// A value for a `{ $name }` in a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// Shown as it is.
    Text(String),
    /// Can choose a plural form.
    Number(f64),
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Argument {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

/// Those of the `available` languages that serve a reader of `wished`, the best first. That may be written as any
/// system does: `zh-Hans-CN`, `pt_BR.UTF-8`, `de_DE@euro`.
pub fn negotiate<'a>(wished: &str, available: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let subtags = wished.split(['.', '@']).take(1).flat_map(|tag| tag.split(['-', '_']));
    // A single letter starts an extension, such as the calendar in `en-US-u-ca-gregory`.
    let tag = subtags.take_while(|subtag| subtag.len() > 1).collect::<Vec<_>>().join("-");
    let Ok(mut wished) = tag.parse::<LanguageIdentifier>() else { return Vec::new() };
    if wished.region.is_some() {
        // Without its script, `zh-TW` would take `zh` before `zh-Hant`.
        wished.maximize();
    }
    let mut available: Vec<LanguageIdentifier> = available.into_iter().filter_map(|tag| tag.parse().ok()).collect();
    // Of those that match equally well, the library takes the first.
    available.sort_by_key(|language| Reverse((language.region.is_some(), language.script.is_some())));
    let found = fluent_langneg::negotiate_languages(&[wished], &available, None, NegotiationStrategy::Filtering);
    found.iter().map(ToString::to_string).collect()
}

/// The language of `locale/de.ftl`, or of any file in `locale/de/`.
pub(crate) fn language_of(file: &File) -> Option<String> {
    let language: LanguageIdentifier = file.path().split(['/', '.']).nth(1)?.parse().ok()?;
    (language.language.as_str().len() <= 3).then(|| language.to_string())
}

fn translations_of(pack: &Pack) -> impl Iterator<Item = (String, &Arc<File>)> {
    let files = pack.files_in("locale").filter(|file| file.has_extension("ftl"));
    files.filter_map(|file| Some((language_of(file)?, file)))
}

/// The messages of one language. Catalogs share it until one of its files changes.
#[derive(Default)]
struct Language {
    /// In load order, so that a later pack's message wins.
    files: Vec<Arc<Ftl>>,
    bundle: OnceLock<FluentBundle<Arc<FluentResource>>>,
    names: OnceLock<FxHashSet<String>>,
}

impl Language {
    fn has(&self, name: &str) -> bool {
        let names = || self.files.iter().flat_map(|file| &file.names).map(|(name, _)| name.clone()).collect();
        self.names.get_or_init(names).contains(name)
    }

    fn bundle(&self, language: &str) -> &FluentBundle<Arc<FluentResource>> {
        self.bundle.get_or_init(|| {
            let mut bundle = FluentBundle::new_concurrent(language.parse().into_iter().collect());
            // The window's fonts would draw the marks as boxes.
            bundle.set_use_isolating(false);
            bundle.add_function("NUMBER", numbers::number).expect("a new bundle has no functions");
            self.files.iter().for_each(|file| bundle.add_resource_overriding(file.resource.clone()));
            bundle
        })
    }
}

/// Fluent messages, by language.
#[derive(Default)]
pub struct Messages {
    languages: BTreeMap<String, Arc<Language>>,
    /// For a key, those by which a translation still names the same thing under an old id.
    pub(crate) former_keys: FxHashMap<String, Vec<String>>,
}

impl Messages {
    /// From the text of one file for each language.
    pub fn new<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let language = |text| Arc::new(Language { files: vec![Arc::new(Ftl::parse(text))], ..Language::default() });
        let languages = sources.into_iter().map(|(name, text)| (name.to_owned(), language(text))).collect();
        Self { languages, ..Self::default() }
    }

    /// Every pack's translations. A file that `earlier` has is not parsed again.
    pub(crate) fn of_packs(build: &Build, earlier: &[&Self]) -> Self {
        let known: FxHashMap<_, _> = earlier.iter().flat_map(|messages| messages.files()).collect();
        let files: Vec<_> = build.inputs().iter().flat_map(|input| translations_of(&input.pack)).collect();
        let parse = |(language, file): (String, &Arc<File>)| {
            let fresh = || Some(Arc::new(Ftl { hash: file.hash(), ..Ftl::parse(&file.text().ok()?) }));
            Some((language, known.get(&file.hash()).copied().cloned().or_else(fresh)?))
        };
        let mut languages = BTreeMap::<_, Vec<_>>::new();
        for (language, file) in files.into_par_iter().filter_map(parse).collect::<Vec<_>>() {
            languages.entry(language).or_default().push(file);
        }
        let language = |(name, files): (String, Vec<Arc<Ftl>>)| {
            let is_same = |old: &&Arc<Language>| old.files.iter().map(|it| it.hash).eq(files.iter().map(|it| it.hash));
            let same = earlier.iter().filter_map(|messages| messages.languages.get(&name)).find(is_same).cloned();
            (name, same.unwrap_or_else(|| Arc::new(Language { files, ..Language::default() })))
        };
        Self { languages: languages.into_iter().map(language).collect(), ..Self::default() }
    }

    fn files(&self) -> impl Iterator<Item = (Hash, &Arc<Ftl>)> {
        self.languages.values().flat_map(|language| &language.files).map(|file| (file.hash, file))
    }

    /// Roughly the memory that is held apart from `other`'s.
    pub(crate) fn unshared_bytes(&self, other: &Self) -> usize {
        let is_shared = |name, own| other.languages.get(name).is_some_and(|theirs| Arc::ptr_eq(own, theirs));
        let own = self.languages.iter().filter(|(name, own)| !is_shared(*name, own));
        let names: usize = own.flat_map(|(_, language)| &language.files).map(|file| file.names.len()).sum();
        (names + self.former_keys.len()) * 256
    }

    /// The languages that there is text in, such as `de` and `pt-BR`.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.languages.keys().map(String::as_str)
    }

    /// The message `key`, or `key.attribute`, in exactly `language`.
    pub fn format(&self, language: &str, key: &str, arguments: &[(&str, Argument)]) -> Option<String> {
        let bundle = self.languages.get(language)?.bundle(language);
        let (key, attribute) = key.split_once('.').map_or((key, None), |(key, attribute)| (key, Some(attribute)));
        let mut former = self.former_keys.get(key).into_iter().flatten();
        let message = bundle.get_message(key).or_else(|| former.find_map(|key| bundle.get_message(key)))?;
        let pattern = attribute.map_or(message.value(), |name| message.get_attribute(name).map(|it| it.value()))?;
        let value = |argument: &Argument| match argument {
            Argument::Text(text) => FluentValue::from(text.clone()),
            Argument::Number(number) => numbers::round(*number, numbers::decimals_for(pattern)).into(),
        };
        let values: FluentArgs = arguments.iter().map(|(name, argument)| (*name, value(argument))).collect();
        let mut errors = Vec::new();
        // Fluent panics on choosing a plural for a number too long to count its digits.
        let text = starloom_pack::contain(|| bundle.format_pattern(pattern, Some(&values), &mut errors).into_owned());
        // A missing variable is shown as `{$name}`. Any other hole is the translation's fault, so the next language is used.
        let is_variable = |error: &FluentError| {
            matches!(error, FluentError::ResolverError(ResolverError::Reference(ReferenceKind::Variable { .. })))
        };
        if errors.iter().all(is_variable) { text.ok() } else { None }
    }
}
