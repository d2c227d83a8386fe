//! Checks that a pack's icon, fonts, translations and definitions are what their places say.

use std::sync::Arc;

use starloom_content::AssetClass;
use starloom_pack::{Diagnostic, File, Pack};

use super::Files;
use crate::AssetFormat;
use crate::catalog::language_of;

pub(super) fn icon(pack: &Pack) -> Option<&Arc<File>> {
    pack.file(pack.manifest().icon.as_ref()?)
}

pub(super) fn check(pack: &Pack, files: &Files, problems: &mut Vec<Diagnostic>) {
    let wrong_icon = icon(pack).and_then(|file| files.wrong_class(file, AssetClass::Image));
    problems.extend(wrong_icon.map(|error| pack.manifest().blame(error, &pack.manifest().icon_span)));
    for file in pack.files_in("locale") {
        problems.extend(locale_problem(file, files).map(|problem| problem.in_pack(pack.id()).in_file(file.path())));
    }
    problems.extend(stray_definitions(pack));
}

fn locale_problem(file: &File, files: &Files) -> Option<Diagnostic> {
    if file.has_extension("ttf") || file.has_extension("otf") {
        let format = files.media(file).map(|media| media.format).filter(|format| *format != AssetFormat::Font)?;
        return Some(Diagnostic::error("wrong-asset", format!("this is {}, not a font", format.describe())));
    }
    (file.has_extension("ftl") && language_of(file).is_none()).then(|| {
        Diagnostic::warning("unknown-language", "this file is not named after a language, so it is not used")
            .with_help("name it as in locale/de.ftl or locale/pt-BR.ftl")
    })
}

/// A pack with nothing in `content/` and TOML elsewhere has most likely put its definitions in the wrong place.
fn stray_definitions(pack: &Pack) -> Option<Diagnostic> {
    const NOT_DEFINITIONS: [&str; 6] =
        ["pack.toml", "selene.toml", "stylua.toml", "taplo.toml", "aftman.toml", "rokit.toml"];
    let is_stray = |file: &&Arc<File>| {
        file.has_extension("toml") && !NOT_DEFINITIONS.iter().any(|name| file.path().eq_ignore_ascii_case(name))
    };
    let stray = pack.files_in("content").next().is_none().then(|| pack.files().iter().find(is_stray))??.path();
    let warning =
        Diagnostic::warning("misplaced-file", format!("`{stray}` is not loaded, because it is not in `content/`"));
    Some(warning.with_help("definitions go in a folder called `content`").in_pack(pack.id()).in_file(stray))
}
