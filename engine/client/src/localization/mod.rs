//! Everything that the window says, in the player's language.
//!
//! Its own messages are in `locale/`, with ids that start `ui-`. A pack's translation of one comes first.

mod names;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use starloom_kinds::Id;
/// A variable of a message.
pub use starloom_loader::Argument as Value;
use starloom_loader::{Catalog, FALLBACK_LANGUAGE, Messages, negotiate};
use starloom_protocol::{Argument, Text};
use starloom_render::{MatchView, SimulateSet};

use crate::input::{Bindings, InputFocus, KeyLabels};
use crate::settings::Settings;

static OWN_MESSAGES: LazyLock<Messages> = LazyLock::new(|| Messages::new(starloom_loader::WINDOW_MESSAGES));

/// Starts the variables that a widget's message gets for the player's keys.
const KEY_PREFIX: &str = "key-";

pub fn plugin(app: &mut App) {
    let locale = Localization::new(default(), app.world().resource::<Settings>());
    app.insert_resource(locale).add_systems(Update, follow.in_set(SimulateSet::Prepare));
}

fn follow(
    match_view: Res<MatchView>,
    settings: Res<Settings>,
    (bindings, focus, labels): (Res<Bindings>, Res<InputFocus>, Res<KeyLabels>),
    mut locale: ResMut<Localization>,
) {
    if locale.chosen != settings.language
        || locale.mode != match_view.mode
        || !Arc::ptr_eq(&locale.catalog, &match_view.catalog)
    {
        *locale = Localization { mode: match_view.mode, ..Localization::new(match_view.catalog.clone(), &settings) };
    }
    if locale.is_changed() || labels.is_changed() {
        locale.key_labels = labels.clone();
    }
    if locale.is_changed() || bindings.is_changed() || locale.uses_gamepad != focus.uses_gamepad {
        // Whoever keeps text until the localization changes keeps none of a widget's.
        let locale = locale.bypass_change_detection();
        (locale.keys, locale.uses_gamepad) = (locale.key_variables(&bindings, focus.uses_gamepad), focus.uses_gamepad);
    }
}

/// The player's language, the catalog that translates into it, and the mode in play. It changes when any does.
#[derive(Resource, Clone)]
pub struct Localization {
    pub language: String,
    chosen: Option<String>,
    catalog: Arc<Catalog>,
    mode: Option<Id>,
    /// See [`key_variables`](Self::key_variables).
    keys: Vec<(String, String)>,
    key_labels: KeyLabels,
    uses_gamepad: bool,
    /// The languages in which a message of the window's is looked for, in turn.
    fallbacks: Vec<String>,
}

impl Localization {
    pub fn new(catalog: Arc<Catalog>, settings: &Settings) -> Self {
        let chosen = settings.language.clone();
        let mut locale = Self {
            language: String::new(),
            chosen,
            catalog,
            mode: None,
            keys: Vec::new(),
            key_labels: default(),
            uses_gamepad: false,
            fallbacks: Vec::new(),
        };
        let known = locale.languages();
        let serving = |wished: &str| negotiate(wished, known.iter().map(String::as_str));
        let wished: Vec<_> = locale.chosen.clone().map_or_else(|| sys_locale::get_locales().collect(), |it| vec![it]);
        let best = wished.iter().find_map(|wished| serving(wished).into_iter().next());
        locale.language = best.unwrap_or_else(|| FALLBACK_LANGUAGE.into());
        locale.fallbacks = [serving(&locale.language), vec![FALLBACK_LANGUAGE.into()]].concat();
        locale
    }

    /// Every language that the window or a pack speaks.
    pub fn languages(&self) -> BTreeSet<String> {
        OWN_MESSAGES.languages().chain(self.catalog.languages()).map(String::from).collect()
    }

    /// What a language calls itself, else its code.
    pub fn language_name(&self, language: &str) -> String {
        self.in_language(language, "ui-language-name", &[]).unwrap_or_else(|| language.into())
    }

    /// The window's message `ui-{key}`.
    pub fn get(&self, key: &str) -> String {
        self.with(key, &[])
    }

    /// Like [`get`](Self::get), with variables.
    pub fn with(&self, key: &str, values: &[(&str, Value)]) -> String {
        self.find(key, values).unwrap_or_else(|| key.into())
    }

    /// Like [`with`](Self::with), for a message that need not exist.
    pub fn find(&self, key: &str, values: &[(&str, Value)]) -> Option<String> {
        let key = format!("ui-{key}");
        self.fallbacks.iter().find_map(|language| self.in_language(language, &key, values))
    }

    /// The first few of `names`, and how many more there are.
    pub fn listed(&self, names: &[String]) -> String {
        const NAMED: usize = 5;
        let first = names[..names.len().min(NAMED)].join(", ");
        match names.len().saturating_sub(NAMED) {
            0 => first,
            more => self.with("and-more", &[("first", first.into()), ("count", more.into())]),
        }
    }

    /// What a script has put in a widget.
    pub fn text(&self, text: &Text) -> String {
        let fallback = || text.lookup.as_deref().map_or_else(|| text.fallback.clone(), |lookup| self.look_up(lookup));
        let Some(key) = &text.key else { return fallback() };
        let (mut values, mut teams) = (Vec::new(), Vec::new());
        for (variable, argument) in &text.arguments {
            let value = match argument {
                Argument::Number(number) => Value::Number(*number),
                Argument::Word(word) => {
                    // The word itself stays, because messages select on it.
                    teams.extend(self.listed_team(word).map(|name| (format!("{variable}-name"), name)));
                    word.as_str().into()
                }
                lookup => self.look_up(lookup).into(),
            };
            values.push((variable.as_str(), value));
        }
        // Ours come first, so that a script's own variable of that name has the last word.
        values.splice(..0, variables(&teams));
        let mut said = self.of_packs(key, &values);
        // Few messages name a key, so only those are given them all. Fluent leaves a missing variable as `{$name}`.
        if said.as_ref().is_some_and(|said| said.split("{$").skip(1).any(|name| name.starts_with(KEY_PREFIX))) {
            values.splice(..0, variables(&self.keys));
            said = self.of_packs(key, &values);
        }
        // With no words at all, the key shows its author what is missing.
        said.unwrap_or_else(|| if text.fallback.is_empty() { key.clone() } else { fallback() })
    }

    fn look_up(&self, argument: &Argument) -> String {
        match argument {
            Argument::Number(number) => number.to_string(),
            Argument::Word(word) => word.clone(),
            Argument::Action(name) => self.action_key(name),
            Argument::Name { kind, id } => self.name(kind, *id),
            Argument::Description { kind, id } => self.description(kind, *id),
        }
    }

    fn of_packs(&self, key: &str, values: &[(&str, Value)]) -> Option<String> {
        self.catalog.translate(&self.language, key, values)
    }

    fn in_language(&self, language: &str, key: &str, values: &[(&str, Value)]) -> Option<String> {
        [self.catalog.messages(), &OWN_MESSAGES].iter().find_map(|messages| messages.format(language, key, values))
    }
}

fn variables(texts: &[(String, String)]) -> impl Iterator<Item = (&str, Value)> {
    texts.iter().map(|(variable, text)| (variable.as_str(), text.as_str().into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(source: &str) -> BTreeSet<&str> {
        source.lines().filter_map(|line| line.strip_prefix("ui-")?.split(" =").next()).collect()
    }

    #[test]
    fn every_built_in_language_has_every_message() {
        for (language, source) in starloom_loader::WINDOW_MESSAGES {
            let loaded = starloom_loader::load_fixture(&[(format!("t/locale/{language}.ftl"), source)]);
            assert_eq!(loaded.diagnostics, [], "{language}");
            assert_eq!(keys(source), keys(starloom_loader::WINDOW_MESSAGES[0].1), "{language}");
        }
    }

    #[test]
    fn every_message_that_the_code_asks_for_exists() {
        let (known, mut asked) = (keys(starloom_loader::WINDOW_MESSAGES[0].1), 0);
        let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap() + "/src";
        for file in walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let code = std::fs::read_to_string(file.path()).unwrap_or_default().replace(char::is_whitespace, "");
            for call in ["get", "with"].map(|method| format!("locale.{method}(\"")) {
                for key in code.split(&call).skip(1).filter_map(|rest| rest.split('"').next()) {
                    assert!(known.contains(key), "{} asks for ui-{key}", file.path().display());
                    asked += 1;
                }
            }
        }
        assert!(asked > 50);
    }

    #[test]
    fn a_variable_that_holds_a_team_brings_its_name() {
        let files = [
            ("t/content/a.toml", "[mode.m]\nteams.red.name = 'Reds'"),
            ("t/locale/en.ftl", "t-lead = { $side }: { $side-name }\n"),
            ("t/locale/de.ftl", "mode-t-m-team-red = Rote\n"),
        ];
        let catalog = starloom_loader::load_fixture(&files).catalog;
        let arguments = vec![("side".into(), Argument::Word("red".into()))];
        let text = Text { key: Some("t-lead".into()), arguments, ..default() };
        for (language, expected) in [("en", "red: Reds"), ("de", "red: Rote")] {
            let settings = Settings { language: Some(language.into()), ..default() };
            let locale = Localization { mode: Some("t:m".into()), ..Localization::new(catalog.clone(), &settings) };
            assert_eq!(locale.text(&text), expected);
        }
    }

    #[test]
    fn a_message_names_the_keys_as_the_player_has_bound_them() {
        let files = [
            ("t/content/a.toml", "[mode.m]\nactions.wave.key = 'J'"),
            (
                "t/locale/en.ftl",
                "t-help = { $key-move }, { $key-left }, { $key-jump }, { $key-action-wave }, { $key-maps }, { $key-previous-weapon }\n",
            ),
        ];
        let catalog = starloom_loader::load_fixture(&files).catalog;
        let mut settings = Settings { language: Some("en".into()), ..default() };
        settings.keys.insert("jump".into(), crate::settings::Key::Mouse(MouseButton::Middle));
        let bindings = Bindings::new(&settings, Some((&catalog, "t:m".into())));
        let mut locale = Localization::new(catalog.clone(), &settings);
        for (uses_gamepad, expected) in [
            (false, "W A S D, A, Middle mouse, J, M, (Not bound)"),
            (true, "Left stick, Stick left, A, Y, M, D-pad left"),
        ] {
            locale.keys = locale.key_variables(&bindings, uses_gamepad);
            assert_eq!(locale.text(&Text { key: Some("t-help".into()), ..default() }), expected);
            assert_eq!(locale.action_key("wave"), if uses_gamepad { "Y" } else { "J" });
        }
    }

    #[test]
    fn a_text_can_be_a_definitions_description() {
        let files = [("t/content/a.toml", "[prop.key]\ndescription = 'Opens the crypt.'")];
        let locale = Localization::new(starloom_loader::load_fixture(&files).catalog, &default());
        let lookup = Some(Argument::Description { kind: "prop".into(), id: "t:key".into() }.into());
        assert_eq!(locale.text(&Text { fallback: "t:key".into(), lookup, ..default() }), "Opens the crypt.");
    }

    #[test]
    fn a_missing_message_shows_its_text_or_else_its_key() {
        let locale = Localization::new(default(), &default());
        let said =
            |fallback: &str| locale.text(&Text { key: Some("t-gone".into()), fallback: fallback.into(), ..default() });
        assert_eq!([said("Gone"), said("")], ["Gone", "t-gone"]);
    }

    #[test]
    fn a_pack_can_translate_the_window() {
        let files = [
            ("t/locale/fr.ftl", "ui-quit = Quitter"),
            ("t/locale/zh-Hans.ftl", "ui-quit = 退出"),
            ("t/locale/pt-BR.ftl", "ui-quit = Sair"),
            ("t/locale/de-CH.ftl", "ui-quit = Adieu"),
        ];
        let catalog = starloom_loader::load_fixture(&files).catalog;
        let check = |language: &str, key, expected| {
            let settings = Settings { language: Some(language.into()), ..default() };
            assert_eq!(Localization::new(catalog.clone(), &settings).get(key), expected);
        };
        check("fr", "quit", "Quitter");
        check("fr", "settings", "Settings");
        check("de-AT", "quit", "Beenden");
        check("tlh", "quit", "Quit");
        check("de-CH", "quit", "Adieu");
        check("de-CH", "settings", "Optionen");
        check("zh-Hans-CN", "quit", "退出");
        check("pt_BR.UTF-8", "quit", "Sair");
    }

    #[test]
    fn a_mode_can_name_exactly_the_keys_that_the_window_knows() {
        use bevy::reflect::Typed;
        let known = KeyCode::type_info().as_enum().unwrap().variant_names();
        let known: BTreeSet<_> = known.iter().copied().filter(|name| *name != "Unidentified").collect();
        assert_eq!(known, starloom_kinds::key_codes().iter().map(String::as_str).collect());
    }

    #[test]
    fn hints_follow_the_layout() {
        let mut app = App::new();
        app.init_resource::<Settings>().init_resource::<MatchView>();
        app.insert_resource(Bindings::new(&default(), None)).init_resource::<InputFocus>();
        app.init_resource::<KeyLabels>().add_plugins(plugin);
        for (typed, hint) in [(['z', 'q'], "Z Q S D"), (['w', 'a'], "W A S D")] {
            let mut labels = app.world_mut().resource_mut::<KeyLabels>();
            [KeyCode::KeyW, KeyCode::KeyA].into_iter().zip(typed).for_each(|(key, typed)| labels.learn(key, typed));
            app.update();
            let (locale, bindings) = (app.world().resource::<Localization>(), app.world().resource());
            assert_eq!(locale.inputs(&crate::input::Control::MOVES, bindings, false).unwrap(), hint);
        }
    }
}
