//! Reads a manifest, with all of its errors.

use semver::{Version, VersionReq};

use super::fields::Fields;
use super::{Dependency, FORMAT, Manifest, Replacement, is_valid_id, is_within, setting, suggest_id};
use crate::syntax::{Item, Key, Table};
use crate::{Code, Diagnostic, Span, parse_toml};

const TOP_FIELDS: &[&str] = &[
    "format",
    "id",
    "formerly",
    "version",
    "name",
    "description",
    "authors",
    "license",
    "homepage",
    "icon",
    "engine",
    "dependencies",
    "incompatible",
    "replace",
    "settings",
];
/// The longest id. Ids become file names.
const LONGEST_ID: usize = 200;

/// What came of reading a manifest.
pub(crate) struct Parsed {
    pub(crate) manifest: Manifest,
    pub(crate) problems: Vec<Diagnostic>,
    /// False where the pack is for another release, whose files this one would only misjudge.
    pub(crate) understood: bool,
}

/// Reads a version in which the later numbers may be left out: `1.2` is 1.2.0.
pub fn parse_version(text: &str) -> Option<Version> {
    let text = text.trim();
    let (numbers, rest) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let zeros = ".0".repeat(2usize.saturating_sub(numbers.matches('.').count()));
    Version::parse(&format!("{numbers}{zeros}{rest}")).ok()
}

/// Reads `text`. The pack is called `label` if it has no valid id.
pub(crate) fn parse(text: &str, label: &str) -> Parsed {
    let (table, syntax_errors) = parse_toml(text);
    let is_toml = syntax_errors.is_empty();
    let mut fields = Fields::new(text, syntax_errors);
    let mut manifest = Manifest::unknown(label);
    identity(&mut fields, &table, &mut manifest);

    let mut release = Fields::new(text, Vec::new());
    if !is_for_this_release(&mut release, &table) {
        return Parsed { manifest, problems: release.problems, understood: false };
    }
    release.problems.retain(|problem| fields.problems.iter().all(|other| other.line != problem.line));
    fields.problems.append(&mut release.problems);
    for (name, example) in [("format", "format = 1"), ("id", "id = \"my_mod\""), ("version", "version = \"1.0.0\"")] {
        if is_toml && table.get(name).is_none() {
            let problem = Diagnostic::error(Code::MissingField, format!("the manifest has no `{name}`"))
                .with_help(format!("add a line such as `{example}`, above the first [heading]"));
            fields.problems.push(problem.in_file(super::MANIFEST).at(text, 0..0));
        }
    }
    fields.only(&table, TOP_FIELDS);
    manifest.description = fields.text_of(&table, "description").unwrap_or_default();
    manifest.authors = table.get("authors").map(|value| fields.strings("authors", value)).unwrap_or_default();
    manifest.license = fields.text_of(&table, "license");
    manifest.homepage = fields.text_of(&table, "homepage");
    manifest.icon = fields.text_of(&table, "icon");
    manifest.icon_span = table.get("icon").map_or(0..0, |icon| icon.span());
    manifest.dependencies = section(&mut fields, &table, "dependencies", dependency);
    manifest.incompatible = section(&mut fields, &table, "incompatible", named_pack);
    manifest.replace = section(&mut fields, &table, "replace", replacement);
    manifest.settings = section(&mut fields, &table, "settings", setting::parse).into_iter().collect();
    check_renames(&mut fields, &table, &manifest);
    fields.problems.sort_by_key(|problem| (problem.line, problem.column));
    Parsed { manifest, problems: fields.problems, understood: true }
}

fn section<T>(
    fields: &mut Fields,
    table: &Table,
    name: &str,
    read: fn(&mut Fields, &Key, &Item) -> Option<T>,
) -> Vec<T> {
    fields.entries_of(table, name).into_iter().filter_map(|(key, value)| read(fields, key, value)).collect()
}

fn identity(fields: &mut Fields, table: &Table, manifest: &mut Manifest) {
    if let Some(value) = table.get("id")
        && let Some(id) = fields.string("id", value)
        && check_id(fields, id, value.span())
    {
        manifest.id = id.into();
    }
    manifest.formerly = fields.formerly(table);
    if let Some(value) = table.get("formerly") {
        manifest.formerly.retain(|id| check_id(fields, id, value.span()));
    }
    if let Some(value) = table.get("version")
        && let Some(text) = fields.string("version", value)
    {
        match parse_version(text) {
            Some(version) => manifest.version = version,
            None => fields.invalid(
                value.span(),
                format!("`{text:.80}` is not a version"),
                "write up to three numbers with no leading zeros, as in \"1.2.0\" or \"2.0.0-beta.1\"",
            ),
        }
    }
    manifest.name = fields.text_of(table, "name").unwrap_or_else(|| manifest.id.clone());
}

/// A former name must be out of use, or it would mean two things.
fn check_renames(fields: &mut Fields, table: &Table, manifest: &Manifest) {
    let help = "take it out of `formerly`";
    let span = table.get("formerly").map_or(0..0, |value| value.span());
    for id in &manifest.formerly {
        if *id == manifest.id {
            fields.invalid(span.clone(), format!("`{id}` is still this pack's id"), help);
        } else if manifest.dependency(id).is_some() {
            fields.invalid(span.clone(), format!("`{id}` cannot be both a former id and a dependency"), help);
        }
    }
    for setting in manifest.settings.values() {
        for key in setting.formerly.iter().filter(|key| manifest.settings.contains_key(*key)) {
            fields.invalid(setting.span.clone(), format!("`{key:.80}` is still the name of a setting"), help);
        }
    }
}

fn check_id(fields: &mut Fields, id: &str, span: Span) -> bool {
    let valid = is_valid_id(id) && id.len() <= LONGEST_ID;
    if !valid {
        let message = format!(
            "`{id:.80}` is not a pack id, which is a small letter and then small letters, digits and `_`, {LONGEST_ID} at most"
        );
        fields.invalid(span, message, format!("write `{:.40}`", suggest_id(id)));
    }
    valid
}

/// Checks `engine` and `format`. False where either belongs to another release.
fn is_for_this_release(fields: &mut Fields, table: &Table) -> bool {
    let engine = parse_version(env!("CARGO_PKG_VERSION")).unwrap_or(Version::new(0, 0, 0));
    if let Some(value) = table.get("engine")
        && let Some(wanted) = range(fields, "engine", value)
        && !is_within(&wanted, &engine)
    {
        let problem =
            Diagnostic::error(Code::EngineVersion, format!("this pack needs Starloom {wanted}, and this is {engine}"))
                .with_help("update Starloom, or get the version of the pack that was made for this one");
        fields.report(problem, value.span());
        return false;
    }
    let Some(value) = table.get("format") else { return true };
    match fields.number("format", value) {
        Some(format) if format > FORMAT as f64 && format.fract() == 0.0 => {
            let message = format!("this pack is in format {format}, which is newer than this Starloom's, {FORMAT}");
            fields.report(Diagnostic::error(Code::NewerFormat, message).with_help("update Starloom"), value.span());
            return false;
        }
        Some(format) if format != FORMAT as f64 => {
            fields.invalid(
                value.span(),
                format!("there is no pack format {format}"),
                format!("write `format = {FORMAT}`"),
            );
        }
        _ => {}
    }
    true
}

fn range(fields: &mut Fields, name: &str, value: &Item) -> Option<VersionReq> {
    let text = fields.string(name, value)?;
    let parsed = VersionReq::parse(text).ok();
    if parsed.is_none() {
        let help = "write \"1.2\" for 1.2 up to but not 2, \">=1.2, <1.5\" for bounds, or \"*\" for any";
        fields.invalid(value.span(), format!("`{text:.80}` is not a range of versions"), help);
    }
    parsed
}

/// `id = "range"`
fn named_pack(fields: &mut Fields, key: &Key, value: &Item) -> Option<Dependency> {
    let id = key.get_ref().as_ref();
    let is_range = value.get_ref().as_str().is_some_and(|text| VersionReq::parse(text).is_ok());
    if TOP_FIELDS.contains(&id) && !is_range {
        let message = format!("`{id}` is under a [heading], where it is taken for the id of another pack");
        fields.invalid(key.span(), message, "move this line above the first heading");
        return None;
    }
    let range = range(fields, id, value)?;
    let span = key.span().start..value.span().end;
    check_id(fields, id, key.span()).then(|| Dependency { id: id.into(), range, optional: false, span })
}

/// `id = "range"` or `id = { version = "range", optional = true }`
fn dependency(fields: &mut Fields, key: &Key, value: &Item) -> Option<Dependency> {
    let Some(table) = value.get_ref().as_table() else { return named_pack(fields, key, value) };
    fields.only(table, &["version", "optional"]);
    let optional = table.get("optional").and_then(|value| fields.boolean("optional", value)).unwrap_or(false);
    let range = table.get("version").map_or(Some(VersionReq::STAR), |value| range(fields, "version", value))?;
    let id = key.get_ref().as_ref();
    check_id(fields, id, key.span()).then(|| Dependency { id: id.into(), range, optional, span: key.span() })
}

fn replacement(fields: &mut Fields, key: &Key, value: &Item) -> Option<Replacement> {
    let with = fields.string(key.get_ref(), value)?.into();
    let Some((pack, target)) = key.get_ref().split_once(':').filter(|(pack, _)| is_valid_id(pack)) else {
        let message = format!("`{:.80}` does not say which pack's asset to replace", key.get_ref());
        fields.invalid(key.span(), message, "write it as in \"pack:assets/old.png\" = \"assets/new.png\"");
        return None;
    };
    Some(Replacement {
        pack: pack.into(),
        target: target.into(),
        with,
        target_span: key.span(),
        with_span: value.span(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SettingValue;

    const HEAD: &str = "format = 1\nid = \"m\"\nversion = \"1.2\"\n";

    #[track_caller]
    fn check(text: &str, expected: &[(u32, &str)]) {
        let problems = parse(text, "m/").problems;
        let found: Vec<_> = problems.iter().map(|problem| (problem.line.unwrap(), problem.to_string())).collect();
        let matches =
            found.iter().zip(expected).all(|(found, (line, words))| found.0 == *line && found.1.contains(words));
        assert!(matches && found.len() == expected.len(), "{found:#?}");
    }

    #[test]
    fn a_whole_manifest() {
        let text = format!(
            "{HEAD}authors = \"A\"\n[dependencies]\nz = \"1\"\na = {{ version = \">=1.1\", optional = true }}\n\
             [replace]\n\"z:assets/a.png\" = \"assets/b.png\"\n[settings.mood]\ntype = \"choice\"\nchoices = [\"calm\", \"wild\"]"
        );
        let Parsed { manifest, problems, .. } = parse(&text, "m/");
        assert_eq!(problems, []);
        assert_eq!((manifest.version.to_string(), manifest.authors), ("1.2.0".into(), vec!["A".into()]));
        let needs: Vec<_> =
            manifest.dependencies.iter().map(|d| format!("{} {} {}", d.id, d.range, d.optional)).collect();
        assert_eq!(needs, ["a >=1.1 true", "z ^1 false"]);
        assert_eq!((&*manifest.replace[0].pack, &*manifest.replace[0].target), ("z", "assets/a.png"));
        assert_eq!(manifest.settings["mood"].default, SettingValue::Choice("calm".into()));
    }

    #[test]
    fn every_error_in_one_run() {
        check(
            "format = 1.0\nid = \"My Mod\"\nversion = 1.2\nlicence = \"MIT\"\n[dependencies]\na = \"one\"\nname = \"Mine\"",
            &[(2, "`my_mod`"), (3, "\"1.2\""), (4, "`license`"), (6, "range"), (7, "move this line")],
        );
        check("format = \"1\"\nid = \"m\"\nversion = \"1\"", &[(1, "take away the quotes")]);
        check("", &[(1, "`format`"), (1, "`id`"), (1, "`version`")]);
        check("format = 1\nid = “m”\nversion = \"1\"", &[(2, "curly")]);
    }

    #[test]
    fn another_release_is_the_only_complaint() {
        check(&format!("{HEAD}engine = \">=99\"\nfuture = 1"), &[(4, "update Starloom")]);
        check("format = 2\nid = \"m\"\nfuture = 1", &[(1, "format 2")]);
    }

    #[test]
    fn a_former_name_must_be_valid_and_out_of_use() {
        check(&format!("{HEAD}formerly = \"old\"\n[settings.a]\ntype = \"boolean\"\nformerly = [\"b\"]"), &[]);
        check(&format!("{HEAD}formerly = [\"Old One\"]"), &[(4, "`old_one`")]);
        check(&format!("{HEAD}formerly = [\"m\"]"), &[(4, "still this pack's id")]);
        check(&format!("{HEAD}formerly = [\"z\"]\n[dependencies]\nz = \"1\""), &[(4, "and a dependency")]);
        check(&format!("{HEAD}[settings.a]\ntype = \"boolean\"\nformerly = [\"a\"]"), &[(4, "still the name")]);
    }

    #[test]
    fn settings_are_checked() {
        check(&format!("{HEAD}[settings.a]\ntype = \"number\"\ndefault = 9\nmax = 4"), &[(6, "at most 4")]);
        check(&format!("{HEAD}[settings.a]\ntype = \"number\"\ndefault = nan"), &[(6, "finite")]);
        check(&format!("{HEAD}[settings.a]\ntype = \"boolean\"\nmin = 0"), &[(6, "unknown field `min`")]);
        check(&format!("{HEAD}[settings.a]\ntype = \"choice\""), &[(4, "nothing to choose")]);
    }
}
