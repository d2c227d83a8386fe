//! The message keys that the window makes from ids: `KIND-PACK-NAME`, `pack-ID` and their parts.

use starloom_content::KindView;
use starloom_kinds::{Id, Kind, Mode, Rule};
use starloom_pack::{Manifest, Setting, SettingKind, nearest};

use crate::Catalog;

/// What a message's key stands for.
pub(super) enum Meaning {
    /// Something that is loaded, whose key is this today.
    Known(String),
    /// Something of this pack's, which it does not have.
    Missing(usize),
    /// Whatever a script uses it for, or something of a pack that is not loaded.
    Free,
}

pub(super) fn meaning(catalog: &Catalog, key: &str) -> Meaning {
    let Some((word, rest)) = key.split_once('-') else { return Meaning::Free };
    let (pack_id, name) = rest.split_once('-').unwrap_or((rest, ""));
    let Some(pack) = catalog.build.index_of(pack_id) else { return Meaning::Free };
    let manifest = catalog.packs()[pack].pack.manifest();
    let mut kinds = catalog.kinds_called(word).peekable();
    if word != "pack" && kinds.peek().is_none() {
        return Meaning::Free;
    }
    let of_pack = (word == "pack").then(|| pack_key(manifest, name)).flatten();
    let known = of_pack.or_else(|| kinds.find_map(|kind| definition_key(catalog, kind, pack_id, name)));
    known.map_or(Meaning::Missing(pack), Meaning::Known)
}

/// The key of a definition's name.
pub(crate) fn key_of(kind: KindView, id: Id) -> String {
    format!("{}-{}", kind.schema().short_name(), id.replace(':', "-"))
}

fn definition_key(catalog: &Catalog, kind: KindView, pack: &str, name: &str) -> Option<String> {
    let find = |name: &str| kind.current_id(Id::from_existing(&format!("{pack}:{name}"))?);
    let part_of_mode = |(dash, _)| {
        let (id, part) = (find(&name[..dash])?, &name[dash..]);
        let mode = if kind.schema().name == Mode::NAME { catalog.get::<Mode>(id) } else { None };
        // Scripts may use a team that the mode does not list.
        let is_unlisted = |team, mode: &Mode| nearest(team, mode.teams.keys()).is_none();
        let is_team = part.strip_prefix("-team-").zip(mode).is_some_and(|(team, mode)| is_unlisted(team, mode));
        (is_team || parts(catalog, kind, id).iter().any(|known| known == part)).then(|| key_of(kind, id) + part)
    };
    find(name).map(|id| key_of(kind, id)).or_else(|| name.match_indices('-').find_map(part_of_mode))
}

/// The ends of the keys that name something within a mode or a rule.
fn parts(catalog: &Catalog, kind: KindView, id: Id) -> Vec<String> {
    match kind.schema().name.as_str() {
        Mode::NAME => catalog.get::<Mode>(id).into_iter().flat_map(|mode| mode_parts(mode)).collect(),
        Rule::NAME => {
            catalog.get::<Rule>(id).into_iter().flat_map(|rule| rule.actions.keys()).map(action_part).collect()
        }
        _ => Vec::new(),
    }
}

fn action_part(action: impl std::fmt::Display) -> String {
    format!("-action-{action}")
}

fn mode_parts(mode: &Mode) -> impl Iterator<Item = String> {
    let teams = mode.teams.keys().map(|team| format!("-team-{team}"));
    let actions = mode.actions.keys().map(action_part);
    let choices =
        mode.choices.iter().flat_map(|(name, choice)| with_options(format!("-choice-{name}"), &choice.options));
    teams.chain(actions).chain(choices)
}

fn with_options(key: String, options: &[String]) -> Vec<String> {
    options.iter().map(|option| format!("{key}-{option}")).chain([key.clone()]).collect()
}

fn setting_keys(name: &str, setting: &Setting) -> Vec<String> {
    let options = if let SettingKind::Choice(options) = &setting.kind { options.as_slice() } else { &[] };
    with_options(format!("setting-{name}"), options)
}

fn pack_key(manifest: &Manifest, part: &str) -> Option<String> {
    if part.is_empty() {
        return Some(format!("pack-{}", manifest.id));
    }
    manifest.settings.iter().find_map(|(name, setting)| {
        let mut names = [name].into_iter().chain(&setting.formerly).filter(|name| part.contains(name.as_str()));
        let place = names.find_map(|name| setting_keys(name, setting).iter().position(|key| key == part))?;
        Some(format!("pack-{}-{}", manifest.id, setting_keys(name, setting)[place]))
    })
}

/// Every key that names something of a pack's.
pub(super) fn keys_of_pack(catalog: &Catalog, pack: usize) -> Vec<String> {
    let manifest = catalog.packs()[pack].pack.manifest();
    let settings = manifest.settings.iter().flat_map(|(name, setting)| setting_keys(name, setting));
    let mut keys: Vec<_> = settings.map(|key| format!("pack-{}-{key}", manifest.id)).collect();
    keys.push(format!("pack-{}", manifest.id));
    for kind in catalog.build.kinds() {
        for id in kind.ids_of(pack) {
            keys.extend(parts(catalog, kind, id).into_iter().map(|part| key_of(kind, id) + &part));
            keys.push(key_of(kind, id));
        }
    }
    keys
}
