//! Tries every file that a build uses, and checks that each is what its use needs.

use rustc_hash::FxHashSet;
use starloom_content::{AssetClass, Build};
use starloom_pack::{Diagnostic, File, Hash, Severity};

use super::files::{Files, Purpose};
use super::models::{self, parts};
use super::replace::{Line, Replacements};
use super::{Located, layout};
use crate::loader::Services;
use crate::validate::Media;
use crate::{AssetFormat, Catalog};

#[derive(Default)]
pub(crate) struct Assets {
    pub replacements: Replacements,
    pub(super) models: models::Outcomes,
}

impl Assets {
    /// Tries every file of `build`, into `files`.
    pub fn check(
        build: &Build,
        files: &mut Files,
        earlier: &[&Catalog],
        services: &Services,
        problems: &mut Vec<Diagnostic>,
    ) -> Self {
        let _span = tracing::info_span!("validate_files").entered();
        let (replacements, lines) = Replacements::read(build, problems);
        let mut wanted = wanted_files(build);
        wanted.extend(lines.iter().filter(|line| is_media(line.target.file)).map(|line| (line.with, Purpose::Media)));
        let mut seen = FxHashSet::default();
        let mut validate_all = |files: &mut Files, wanted: &[(Located, Purpose)], problems: &mut _| {
            let new =
                wanted.iter().filter(|(at, purpose)| seen.insert((at.pack, std::ptr::from_ref(at.file), *purpose)));
            let new: Vec<_> = new.map(|(at, purpose)| (at.owner(build), at.file, *purpose)).collect();
            files.validate_all(&new, earlier, services, problems);
        };
        validate_all(files, &wanted, problems);

        // Only a model that has been tried says which textures it has.
        let is_model = |at: &Located| files.media(at.file).is_some_and(Media::is_model);
        let models: Vec<_> = wanted.iter().map(|(at, _)| *at).filter(is_model).collect();
        let textures = models.iter().flat_map(|&model| parts(build, files, model));
        let textures = textures.filter(|(_, link)| link.is_texture && !link.is_optional);
        let textures: Vec<_> =
            textures.flat_map(|(at, _)| [at, replacements.follow(build, at)]).map(|at| (at, Purpose::Media)).collect();
        validate_all(files, &textures, problems);

        // Those that have not been tried by now are spare, or else images that only a script names.
        let mut warnings = Vec::new();
        validate_all(files, &files_by_place(build).filter(is_optional).collect::<Vec<_>>(), &mut warnings);
        problems.extend(warnings.into_iter().map(|problem| Diagnostic { severity: Severity::Warning, ..problem }));

        problems.extend(
            build.check_assets(|used| files.wrong_class(Located::find(build, &used.reference)?.file, used.class)),
        );
        build.inputs().iter().for_each(|input| layout::check(&input.pack, files, problems));
        for Line { target, with, written } in lines {
            let class = files.media(target.file).map_or(AssetClass::Any, |media| media.format.class());
            let error = files.wrong_class(with.file, class);
            problems.extend(error.map(|error| with.owner(build).manifest().blame(error, &written.with_span)));
        }
        let models = models::check(build, files, &replacements, &models, earlier, services.store.as_ref(), problems);
        Self { replacements, models }
    }

    /// A hash of a file and, for a model, of the files that it is drawn with.
    pub fn hash(&self, build: &Build, files: &Files, at: Located) -> Hash {
        let parts: Vec<_> =
            parts(build, files, at).map(|(part, _)| self.replacements.follow(build, part).file.hash()).collect();
        if parts.is_empty() { at.file.hash() } else { Hash::of_parts([at.file.hash()].iter().chain(&parts)) }
    }
}

fn files_by_place(build: &Build) -> impl Iterator<Item = (Located<'_>, Purpose)> {
    build.inputs().iter().enumerate().flat_map(|(pack, input)| {
        Purpose::of_files(&input.pack).map(move |(file, purpose)| (Located { pack, file }, purpose))
    })
}

fn is_optional((at, _): &(Located, Purpose)) -> bool {
    at.file.named_format().is_newer()
}

/// The files that must pass: for their place, or because a field or a manifest names them.
fn wanted_files(build: &Build) -> Vec<(Located<'_>, Purpose)> {
    let mut wanted: Vec<_> = files_by_place(build).filter(|it| !is_optional(it)).collect();
    for (pack, input) in build.inputs().iter().enumerate() {
        wanted.extend(layout::icon(&input.pack).map(|file| (Located { pack, file }, Purpose::Media)));
    }
    for used in build.asset_uses() {
        let Some(at) = Located::find(build, &used.reference) else { continue };
        match used.class {
            AssetClass::Script if at.file.is_lua() => wanted.push((at, Purpose::Script)),
            AssetClass::Script | AssetClass::Any => {}
            _ => wanted.push((at, Purpose::Media)),
        }
    }
    let mut seen = FxHashSet::default();
    wanted.retain(|(at, purpose)| seen.insert((at.pack, at.file.path(), *purpose)));
    wanted
}

/// Whether a file is an image, a sound or a model, by its name or its first bytes.
fn is_media(file: &File) -> bool {
    file.named_format().class() != AssetClass::Any
        || file.bytes().is_ok_and(|bytes| !matches!(AssetFormat::of(&bytes), AssetFormat::Other | AssetFormat::Gltf))
}
