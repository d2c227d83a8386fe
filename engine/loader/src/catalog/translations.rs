//! Text in the player's language. None of it enters the simulation or a save.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use starloom_content::Build;
use starloom_kinds::Id;
use starloom_pack::File;
use unic_langid::LanguageIdentifier;

use crate::round::{Files, Located};
use crate::{Asset, AssetFormat, Catalog};

/// The language of a message that the player's language lacks.
const FALLBACK: &str = "en";
/// The most decimals that a message may ask `NUMBER` for.
const MOST_DECIMALS: usize = 15;

/// A value for a `{ $name }` in a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// Shown as it is.
    Text(String),
    /// Can choose a plural form.
    Number(f64),
}

#[derive(Default)]
struct Language {
    /// In load order, so that a later pack's message wins.
    resources: Vec<Arc<FluentResource>>,
    bundle: OnceLock<FluentBundle<Arc<FluentResource>>>,
}

#[derive(Default)]
pub(crate) struct Translations {
    languages: BTreeMap<String, Language>,
    fonts: OnceLock<Vec<Asset>>,
}

/// The language of `locale/de.ftl`, or of any file in `locale/de/`.
pub(crate) fn language_of(file: &File) -> Option<String> {
    let language: LanguageIdentifier = file.path().split(['/', '.']).nth(1)?.parse().ok()?;
    (language.language.as_str().len() <= 3).then(|| language.to_string())
}

impl Translations {
    pub fn new(build: &Build, files: &Files) -> Self {
        let mut languages = BTreeMap::<_, Language>::new();
        for file in build
            .inputs()
            .iter()
            .flat_map(|input| input.pack.files_in("locale"))
            .filter(|file| file.has_extension("ftl"))
        {
            if let Some((language, resource)) = language_of(file).zip(files.translation(file)) {
                languages.entry(language).or_default().resources.push(resource.clone());
            }
        }
        Self { languages, fonts: OnceLock::new() }
    }

    /// From `language`, or else the same without its region.
    fn format(&self, language: &str, key: &str, arguments: Option<&FluentArgs>) -> Option<String> {
        let (key, attribute) = key.split_once('.').map_or((key, None), |(key, attribute)| (key, Some(attribute)));
        [language, language.split('-').next()?].into_iter().find_map(|name| {
            let language = self.languages.get(name)?;
            let bundle = language.bundle.get_or_init(|| bundle(name, &language.resources));
            let message = bundle.get_message(key)?;
            let pattern =
                attribute.map_or(message.value(), |name| message.get_attribute(name).map(|found| found.value()))?;
            // Fluent panics on choosing a plural for a number too long to count its digits.
            starloom_pack::contain(|| bundle.format_pattern(pattern, arguments, &mut Vec::new()).into_owned()).ok()
        })
    }
}

fn bundle(language: &str, resources: &[Arc<FluentResource>]) -> FluentBundle<Arc<FluentResource>> {
    let mut bundle = FluentBundle::new_concurrent(language.parse().into_iter().collect());
    // The window's fonts would draw the marks as boxes.
    bundle.set_use_isolating(false);
    bundle.add_function("NUMBER", number).expect("a new bundle has no functions");
    resources.iter().for_each(|resource| bundle.add_resource_overriding(resource.clone()));
    bundle
}

fn number<'a>(positional: &[FluentValue<'a>], named: &FluentArgs) -> FluentValue<'a> {
    let mut value = fluent_bundle::builtins::NUMBER(positional, named);
    if let FluentValue::Number(number) = &mut value {
        let decimals = &mut number.options.minimum_fraction_digits;
        *decimals = decimals.map(|decimals| decimals.min(MOST_DECIMALS));
    }
    value
}

impl Catalog {
    /// The languages that any pack has text in, such as `de` and `pt-BR`.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.translations.languages.keys().map(String::as_str)
    }

    /// The fonts beside the packs' translations, in load order.
    pub fn fonts(&self) -> &[Asset] {
        self.translations.fonts.get_or_init(|| {
            let packs = self.packs().iter().enumerate();
            let files =
                packs.flat_map(|(pack, loaded)| loaded.pack.files_in("locale").map(move |file| Located { pack, file }));
            let tried = files.filter(|at| self.files.media(at.file).is_some());
            tried.filter_map(|at| self.read(at)).filter(|asset| asset.format == AssetFormat::Font).collect()
        })
    }

    /// The message `key`, or `key.attribute`, in `language` or else in English. The window has its own words for a key
    /// that starts with `ui-`, so for such a key only `language` counts.
    pub fn translate(&self, language: &str, key: &str, arguments: &[(&str, Argument)]) -> Option<String> {
        let mut values = FluentArgs::with_capacity(arguments.len());
        for (name, argument) in arguments {
            match argument {
                Argument::Text(text) => values.set(*name, text.as_str()),
                Argument::Number(number) => values.set(*name, *number),
            }
        }
        let fallback = (!key.starts_with("ui-")).then_some(FALLBACK);
        [language]
            .into_iter()
            .chain(fallback)
            .find_map(|language| self.translations.format(language, key, Some(&values)))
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
        let attribute = if field == "name" { String::new() } else { format!(".{field}") };
        let key = format!("{}-{}{attribute}", kind.schema().short_name(), id.replace(':', "-"));
        let written = || definition.text(field).filter(|text| !text.is_empty()).map(Into::into);
        self.translations.format(language, &key, None).or_else(written)
    }
}
