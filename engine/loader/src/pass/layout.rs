//! Checks that a pack's icon, fonts and translations are what their places say.

use std::sync::Arc;

use starloom_content::AssetClass;
use starloom_pack::{Code, Diagnostic, File, Pack};

use super::Files;
use crate::AssetFormat;
use crate::locale::language_of;

pub(super) fn icon(pack: &Pack) -> Option<&Arc<File>> {
    pack.file(pack.manifest().icon.as_ref()?)
}

pub(super) fn check(pack: &Pack, files: &Files, problems: &mut Vec<Diagnostic>) {
    let wrong_icon = icon(pack).and_then(|file| files.wrong_class(file, AssetClass::Image));
    problems.extend(wrong_icon.map(|error| pack.manifest().blame(error, &pack.manifest().icon_span)));
    for file in pack.files_in("locale") {
        problems.extend(locale_problem(file, files).map(|problem| problem.in_pack(pack.id()).in_file(file.path())));
    }
}

fn locale_problem(file: &File, files: &Files) -> Option<Diagnostic> {
    if file.named_format() == AssetFormat::Font {
        let format = files.media(file).map(|media| media.format).filter(|format| *format != AssetFormat::Font)?;
        return Some(Diagnostic::error(Code::WrongAsset, format!("this is {}, not a font", format.describe())));
    }
    (file.has_extension("ftl") && language_of(file).is_none()).then(|| {
        Diagnostic::warning(Code::UnknownLanguage, "this file is not named after a language, so it is not used")
            .with_help("name it as in locale/de.ftl or locale/pt-BR.ftl")
    })
}
