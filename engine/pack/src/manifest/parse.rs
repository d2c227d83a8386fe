//! Reads a manifest, with all of its errors.

use semver::{Version, VersionReq};

use super::reader::Reader;
use super::{Dependency, FORMAT, Manifest, Replacement, fields, is_valid_id, is_within, suggest_id};
use crate::syntax::{Item, Key, Table};
use crate::{Code, Diagnostic, Span, parse_toml};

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
    let mut reader = Reader::new(text, syntax_errors);
    let mut manifest = Manifest::unknown(label);
    reader.read(&table, fields::MANIFEST, &mut manifest);
    if let Some(problem) = reader.other_release {
        let Manifest { id, formerly, version, name, .. } = manifest;
        let manifest = Manifest { id, formerly, version, name, ..Manifest::unknown(label) };
        return Parsed { manifest, problems: vec![problem], understood: false };
    }
    for (name, example) in fields::REQUIRED {
        if is_toml && table.get(name).is_none() {
            let problem = Diagnostic::error(Code::MissingField, format!("the manifest has no `{name}`"))
                .with_help(format!("add a line such as `{name} = {example}`, above the first [heading]"));
            reader.problems.push(problem.in_file(super::MANIFEST).at(text, 0..0));
        }
    }
    check_renames(&mut reader, &table, &manifest);
    reader.problems.sort_by_key(|problem| (problem.line, problem.column));
    Parsed { manifest, problems: reader.problems, understood: true }
}

pub(super) fn version(reader: &mut Reader, value: &Item) -> Option<Version> {
    let text = reader.string("version", value)?;
    let version = parse_version(text);
    if version.is_none() {
        let help = "write up to three numbers with no leading zeros, as in \"1.2.0\" or \"2.0.0-beta.1\"";
        reader.invalid(value.span(), format!("`{text:.80}` is not a version"), help);
    }
    version
}

/// A former name must be out of use, or it would mean two things.
fn check_renames(reader: &mut Reader, table: &Table, manifest: &Manifest) {
    let help = "take it out of `formerly`";
    let span = table.get("formerly").map_or(0..0, |value| value.span());
    for id in &manifest.formerly {
        if *id == manifest.id {
            reader.invalid(span.clone(), format!("`{id}` is still this pack's id"), help);
        } else if manifest.dependency(id).is_some() {
            reader.invalid(span.clone(), format!("`{id}` cannot be both a former id and a dependency"), help);
        }
    }
    for setting in manifest.settings.values() {
        for key in setting.formerly.iter().filter(|key| manifest.settings.contains_key(*key)) {
            reader.invalid(setting.span.clone(), format!("`{key:.80}` is still the name of a setting"), help);
        }
    }
}

pub(super) fn check_id(reader: &mut Reader, id: &str, span: Span) -> bool {
    let valid = is_valid_id(id) && id.len() <= LONGEST_ID;
    if !valid {
        let message = format!(
            "`{id:.80}` is not a pack id, which is a small letter and then small letters, digits and `_`, {LONGEST_ID} at most"
        );
        reader.invalid(span, message, format!("write `{:.40}`", suggest_id(id)));
    }
    valid
}

pub(super) fn engine(reader: &mut Reader, value: &Item) {
    let engine = parse_version(env!("CARGO_PKG_VERSION")).unwrap_or(Version::new(0, 0, 0));
    if let Some(wanted) = range(reader, "engine", value).filter(|wanted| !is_within(wanted, &engine)) {
        let problem =
            Diagnostic::error(Code::EngineVersion, format!("this pack needs Starloom {wanted}, and this is {engine}"))
                .with_help("update Starloom, or get the version of the pack that was made for this one");
        reader.refuse_release(problem, value.span());
    }
}

pub(super) fn format(reader: &mut Reader, value: &Item) {
    match reader.number("format", value) {
        Some(format) if format > FORMAT as f64 && format.fract() == 0.0 => {
            let message = format!("this pack is in format {format}, which is newer than this Starloom's, {FORMAT}");
            reader.refuse_release(
                Diagnostic::error(Code::NewerFormat, message).with_help("update Starloom"),
                value.span(),
            );
        }
        Some(format) if format != FORMAT as f64 => {
            reader.invalid(
                value.span(),
                format!("there is no pack format {format}"),
                format!("write `format = {FORMAT}`"),
            );
        }
        _ => {}
    }
}

pub(super) fn range(reader: &mut Reader, name: &str, value: &Item) -> Option<VersionReq> {
    let text = reader.string(name, value)?;
    let parsed = VersionReq::parse(text).ok();
    if parsed.is_none() {
        let help = "write \"1.2\" for 1.2 up to but not 2, \">=1.2, <1.5\" for bounds, or \"*\" for any";
        reader.invalid(value.span(), format!("`{text:.80}` is not a range of versions"), help);
    }
    parsed
}

/// `id = "range"`
pub(super) fn named_pack(reader: &mut Reader, key: &Key, value: &Item) -> Option<Dependency> {
    let id = key.get_ref().as_ref();
    let is_range = value.get_ref().as_str().is_some_and(|text| VersionReq::parse(text).is_ok());
    if fields::MANIFEST.iter().any(|field| field.name == id) && !is_range {
        let message = format!("`{id}` is under a [heading], where it is taken for the id of another pack");
        reader.invalid(key.span(), message, "move this line above the first heading");
        return None;
    }
    let range = range(reader, id, value)?;
    let span = key.span().start..value.span().end;
    check_id(reader, id, key.span()).then(|| Dependency { id: id.into(), range, optional: false, span })
}

/// `id = "range"` or `id = { version = "range", optional = true }`
pub(super) fn dependency(reader: &mut Reader, key: &Key, value: &Item) -> Option<Dependency> {
    let Some(table) = value.get_ref().as_table() else { return named_pack(reader, key, value) };
    let id = key.get_ref().as_ref();
    let mut needed = Dependency { id: id.into(), range: VersionReq::STAR, optional: false, span: key.span() };
    reader.read(table, fields::DEPENDENCY, &mut needed);
    if check_id(reader, id, key.span()) { Some(needed) } else { None }
}

pub(super) fn replacement(reader: &mut Reader, key: &Key, value: &Item) -> Option<Replacement> {
    let with = reader.string(key.get_ref(), value)?.into();
    let Some((pack, target)) = key.get_ref().split_once(':').filter(|(pack, _)| is_valid_id(pack)) else {
        let message = format!("`{:.80}` does not say which pack's asset to replace", key.get_ref());
        reader.invalid(key.span(), message, "write it as in \"pack:assets/old.png\" = \"assets/new.png\"");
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
