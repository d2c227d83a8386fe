//! Warns of files that are plainly meant for the game, and that it does not read where they are.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use starloom_content::Build;
use starloom_kinds::Id;
use starloom_pack::{Code, Diagnostic, File, MANIFEST, Pack, nearest, parse_toml};

use super::Located;
use crate::Catalog;

/// For one pack.
const MAX_WARNINGS: usize = 100;

/// Each folder that the game searches, and what other games and tools call it.
const FOLDERS: [(&str, &[&str]); 4] = [
    ("content", &["data", "defs", "definitions", "patches", "prototypes"]),
    ("locale", &["lang", "langs", "language", "languages", "i18n", "l10n", "translations", "localization"]),
    ("scripts", &["lua", "luau"]),
    ("tests", &["spec", "specs"]),
];
/// The extensions of text that somebody may have taken for a definition or a translation.
const DATA: [&str; 18] = [
    "",
    "cfg",
    "conf",
    "csv",
    "ftl",
    "ini",
    "json",
    "json5",
    "jsonc",
    "lang",
    "po",
    "properties",
    "ron",
    "rtf",
    "toml",
    "tsv",
    "txt",
    "xml",
];
const OTHER_TOOLS: [&str; 6] = [MANIFEST, "selene.toml", "stylua.toml", "taplo.toml", "aftman.toml", "rokit.toml"];

pub(super) fn check(catalog: &Catalog) -> Vec<Diagnostic> {
    let build = &catalog.build;
    let data_files =
        catalog.data_files.iter().map(|(pack, file)| Located { pack: *pack, file }.reference(build).into());
    let named: FxHashSet<Id> = build.asset_uses().map(|used| used.reference).chain(data_files).collect();
    let mut warnings = Vec::new();
    for pack in build.inputs().iter().map(|input| &*input.pack) {
        let is_named = |file: &File| {
            Id::from_existing(&format!("{}:{}", pack.id(), file.path())).is_some_and(|it| named.contains(&it))
        };
        let has_content = pack.files_in("content").next().is_some();
        let warn = |file: &Arc<File>| {
            let (folder, _) = file.path().split_once('/').unwrap_or_default();
            let warning = if let Some(help) = wrong_type(file, folder)
                && !is_named(file)
            {
                Diagnostic::warning(Code::UnusedFile, format!("`{}` is not loaded", file.path())).with_help(help)
            } else if let Some(home) = home_of(build, pack, file, folder, has_content)
                && !is_named(file)
            {
                let message = format!("`{}` is not loaded, because it is not in `{home}/`", file.path());
                Diagnostic::warning(Code::MisplacedFile, message)
                    .with_help(format!("move it to a folder called `{home}`"))
            } else {
                let twin = lua_twin(pack, file, folder).filter(|twin| !(is_named(file) && is_named(twin)))?;
                let message =
                    format!("`{}` and `{}` are both here, and `require` takes the first", twin.path(), file.path());
                Diagnostic::warning(Code::ScriptTwins, message).with_help("delete or rename one of them")
            };
            Some(warning.in_pack(pack.id()).in_file(file.path()))
        };
        warnings.extend(pack.files().iter().filter_map(warn).take(MAX_WARNINGS));
        warnings.extend_from_slice(pack.copy_warnings());
    }
    warnings
}

fn lower_case_name(file: &File) -> String {
    file.path().rsplit('/').next().unwrap_or_default().to_lowercase()
}

/// What to do about a file that is in a searched folder, and not of the type that is read there.
fn wrong_type(file: &File, folder: &str) -> Option<String> {
    let (wanted, format) = match folder.to_ascii_lowercase().as_str() {
        "content" => ("toml", "definitions are TOML"),
        "locale" => ("ftl", "translations are Fluent"),
        _ => return None,
    };
    if file.has_extension(wanted) {
        return None;
    }
    let name = lower_case_name(file);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_data = DATA.contains(&extension)
        || nearest(extension, [wanted, "yaml"]).is_some()
        || stem.ends_with(&format!(".{wanted}"));
    // The pack's reader warns of `x.toml.txt`.
    let is_known = extension == "txt" && [".toml", ".lua", ".luau", ".ftl"].iter().any(|it| stem.ends_with(it));
    if is_known || file.is_note() {
        None
    } else if file.is_lua() {
        Some("scripts go in a folder called `scripts`".into())
    } else {
        is_data.then(|| format!("{format}, in files whose names end in `.{wanted}`"))
    }
}

/// The folder in which a file belongs, if it is not there and was most likely meant to be.
fn home_of(build: &Build, pack: &Pack, file: &File, folder: &str, has_content: bool) -> Option<&'static str> {
    let folder = folder.to_ascii_lowercase();
    let resembles = |home: &str| {
        let synonyms = FOLDERS.iter().filter(|(name, _)| *name == home).flat_map(|(_, synonyms)| *synonyms);
        let first_word = folder.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        folder != home && (nearest(first_word, [home]).is_some() || synonyms.into_iter().any(|it| *it == folder))
    };
    let home = if file.has_extension("ftl") {
        if folder != "locale" { Some("locale") } else { None }
    } else if file.is_lua() {
        ["scripts", "tests"].into_iter().find(|home| resembles(home))
    } else if file.has_extension("toml") && folder != "content" && !OTHER_TOOLS.contains(&&*lower_case_name(file)) {
        let is_near = folder.is_empty() || resembles("content") || ["scripts", "assets"].contains(&folder.as_str());
        if !has_content || (is_near && has_definitions(build, file)) { Some("content") } else { None }
    } else {
        None
    }?;
    // What lies beside another manifest is that pack's.
    let mut folders = file.path().match_indices('/').map(|(slash, _)| &file.path()[..=slash]);
    folders.all(|folder| pack.file(&format!("{folder}{MANIFEST}")).is_none()).then_some(home)
}

fn has_definitions(build: &Build, file: &File) -> bool {
    let is_kind = |word: &str| ["patch", "kind", "extend"].contains(&word) || build.kinds_called(word).next().is_some();
    let text = file.text().unwrap_or_default();
    let (document, _) = parse_toml(&text);
    document.iter().any(|(key, item)| is_kind(key.get_ref()) && item.get_ref().as_table().is_some())
}

/// `x.lua`, for `x.luau`.
fn lua_twin<'a>(pack: &'a Pack, file: &File, folder: &str) -> Option<&'a Arc<File>> {
    if !file.has_extension("luau") || !folder.eq_ignore_ascii_case("scripts") {
        return None;
    }
    Some(pack.find(&file.path()[..file.path().len() - 1]).ok()?.file)
}
