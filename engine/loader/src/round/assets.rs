//! Checks what ties files together: a field to its file, a model to its buffers and textures, and `[replace]`.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use starloom_content::{AssetClass, Build, Conflict};
use starloom_pack::{Diagnostic, File, Hash, NotFound, Pack, Replacement};

use super::files::{Files, Purpose, stray_definitions};
use crate::trial::{self, Media, Refusal};
use crate::{AssetFormat, Catalog, Progress};

/// A file, and the place of its pack in the load order.
#[derive(Clone, Copy)]
pub(crate) struct Located<'a> {
    pub pack: usize,
    pub file: &'a File,
}

impl<'a> Located<'a> {
    /// The file that a whole reference means, before `[replace]`.
    pub fn find(build: &'a Build, reference: &str) -> Option<Self> {
        let (pack, path) = reference.split_once(':')?;
        let pack = build.index_of(pack)?;
        Some(Self { pack, file: build.inputs()[pack].pack.find(path).ok()?.file })
    }

    /// The file that a URI in this model means. Exporters differ on whether they escape a name.
    pub fn beside(self, build: &'a Build, uri: &str) -> Result<Self, NotFound> {
        let find = |path: &str| build.inputs()[self.pack].pack.find_beside(self.file.path(), path);
        let found = find(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()).or_else(|_| find(uri))?;
        Ok(Self { file: found.file, ..self })
    }

    pub fn owner(self, build: &Build) -> &Pack {
        &build.inputs()[self.pack].pack
    }

    pub fn reference(self, build: &Build) -> String {
        format!("{}:{}", self.owner(build).id(), self.file.path())
    }
}

/// A line of `[replace]` that is in force.
pub(crate) struct Substitute {
    pub pack: usize,
    pub line: Replacement,
    file: Arc<File>,
}

impl Substitute {
    pub fn located(&self) -> Located<'_> {
        Located { pack: self.pack, file: &self.file }
    }
}

#[derive(Default)]
pub(crate) struct Assets {
    /// By the whole reference that is replaced.
    substitutes: FxHashMap<String, Substitute>,
    /// Whether each model holds together, by the hash of it and its buffers.
    models: FxHashMap<Hash, Result<(), Refusal>>,
    pub conflicts: Vec<Conflict>,
}

impl Assets {
    /// Tries every file of `build`, into `files`.
    pub fn check(
        build: &Build,
        files: &mut Files,
        earlier: &[&Catalog],
        progress: &Progress,
        problems: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut assets = Self::default();
        let lines = assets.replace(build, problems);
        let mut wanted = wanted_files(build);
        wanted
            .extend(lines.iter().filter(|(target, _)| is_media(target.file)).map(|(_, with)| (with.0, Purpose::Media)));
        let mut seen = FxHashSet::default();
        let mut try_all = |files: &mut Files, wanted: &[(Located, Purpose)], problems: &mut _| {
            let new =
                wanted.iter().filter(|(at, purpose)| seen.insert((at.pack, std::ptr::from_ref(at.file), *purpose)));
            let new: Vec<_> = new.map(|(at, purpose)| (at.owner(build), at.file, *purpose)).collect();
            files.try_all(&new, earlier, progress, problems);
        };
        try_all(files, &wanted, problems);
        let models: Vec<_> = wanted
            .iter()
            .map(|wanted| wanted.0)
            .filter(|at| files.media(at.file).is_some_and(Media::is_model))
            .collect();
        let textures =
            models.iter().flat_map(|&model| parts(build, files, model)).filter(|part| part.1).map(|part| part.0);
        let textures: Vec<_> =
            textures.flat_map(|at| [at, assets.follow(build, at)]).map(|at| (at, Purpose::Media)).collect();
        try_all(files, &textures, problems);
        problems.extend(
            build.check_assets(|used| wrong_class(files, Located::find(build, &used.reference)?.file, used.class)),
        );
        problems.extend(icons_and_fonts(build, files));
        problems.extend(build.inputs().iter().filter_map(|input| stray_definitions(&input.pack)));
        for (target, (with, line)) in lines {
            let class = files.media(target.file).map_or(AssetClass::Any, |media| media.format.class());
            problems.extend(
                wrong_class(files, with.file, class)
                    .map(|error| with.owner(build).manifest().blame(error, &line.with_span)),
            );
        }
        assets.check_models(build, files, &models, earlier, problems);
        assets
    }

    /// The lines of `[replace]` that lead away from a file, in turn.
    pub fn substitutes<'a>(&'a self, build: &'a Build, at: Located) -> impl Iterator<Item = &'a Substitute> + use<'a> {
        let first = if self.substitutes.is_empty() { None } else { self.substitutes.get(&at.reference(build)) };
        // Each step leads to a later pack, so this ends.
        std::iter::successors(first, |last| {
            self.substitutes.get(&last.located().reference(build)).filter(|next| next.pack > last.pack)
        })
    }

    /// The file that is used in the place of `at`.
    pub fn follow<'a>(&'a self, build: &'a Build, at: Located<'a>) -> Located<'a> {
        self.substitutes(build, at).last().map_or(at, Substitute::located)
    }

    /// A hash of a file and, for a model, of the files that it is drawn with.
    pub fn hash(&self, build: &Build, files: &Files, at: Located) -> Hash {
        let parts: Vec<_> = parts(build, files, at).map(|(part, _)| self.follow(build, part).file.hash()).collect();
        if parts.is_empty() { at.file.hash() } else { Hash::of_parts([at.file.hash()].iter().chain(&parts)) }
    }

    /// Puts each pack's `[replace]` in force, and returns every sound line with its target and its file.
    fn replace<'a>(
        &mut self,
        build: &'a Build,
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<(Located<'a>, (Located<'a>, &'a Replacement))> {
        let mut lines = Vec::new();
        for (pack, input) in build.inputs().iter().enumerate() {
            for line in &input.pack.manifest().replace {
                let Some((target, file)) = read_replacement(build, pack, line, problems) else { continue };
                lines.push((target, (Located { pack, file }, line)));
                let substitute = Substitute { pack, line: line.clone(), file: file.clone() };
                let earlier =
                    if input.is_doomed { None } else { self.substitutes.insert(target.reference(build), substitute) };
                if let Some(rival) =
                    earlier.filter(|rival| !build.sees(pack, rival.pack) && rival.file.hash() != file.hash())
                {
                    let [loser, winner] = [rival.pack, pack].map(|pack| build.inputs()[pack].pack.id().to_owned());
                    let id = target.reference(build);
                    let warning =
                        Diagnostic::warning("conflict", format!("`{loser}` and `{winner}` both replace `{id}`"))
                            .with_help(format!("`{winner}` loads later, so its file is used; their priority decides"));
                    problems.push(input.pack.manifest().blame(warning, &line.target_span));
                    self.conflicts.push(Conflict {
                        kind: "asset".into(),
                        id,
                        field: "file".into(),
                        packs: vec![loser, winner.clone()],
                        winner,
                    });
                }
            }
        }
        lines
    }

    /// A model must hold together as its author made it, and again with other packs' buffers in the place of its own.
    fn check_models(
        &mut self,
        build: &Build,
        files: &Files,
        models: &[Located],
        earlier: &[&Catalog],
        problems: &mut Vec<Diagnostic>,
    ) {
        let mut trials = Vec::new();
        for &model in models {
            let Some(own) = buffers(build, files, model, problems) else { continue };
            let replaced: Vec<_> = own.iter().map(|&buffer| self.follow(build, buffer)).collect();
            let culprit =
                own.iter().filter_map(|&buffer| self.substitutes(build, buffer).last()).max_by_key(|line| line.pack);
            trials.push((model, own, None));
            trials.extend(culprit.map(|culprit| (model, replaced, Some(culprit))));
        }
        let try_model = |(model, buffers, _): &(Located, Vec<Located>, _)| {
            let key = Hash::of_parts([model].into_iter().chain(buffers).map(|at| at.file.hash()));
            let known = earlier.iter().find_map(|catalog| catalog.assets.models.get(&key)).cloned();
            (
                key,
                known.unwrap_or_else(|| {
                    trial::whole_model(model.file, &buffers.iter().map(|at| at.file).collect::<Vec<_>>())
                }),
            )
        };
        let outcomes: Vec<_> = trials.par_iter().map(try_model).collect();
        let mut is_sound = true;
        for ((model, _, culprit), (_, outcome)) in trials.iter().zip(&outcomes) {
            match (outcome.clone().map_err(Diagnostic::from), culprit) {
                (Err(error), None) => problems.push(error.in_pack(model.owner(build).id()).in_file(model.file.path())),
                (Err(mut error), Some(culprit)) if is_sound => {
                    error.message = format!("this file does not fit `{}`: {}", model.reference(build), error.message);
                    problems.push(culprit.located().owner(build).manifest().blame(error, &culprit.line.with_span));
                }
                _ => {}
            }
            is_sound = outcome.is_ok();
        }
        self.models = outcomes.into_iter().collect();
    }
}

/// The files that have a purpose by their place, or because a field or a manifest names them.
fn wanted_files(build: &Build) -> Vec<(Located<'_>, Purpose)> {
    let mut wanted = Vec::new();
    for (pack, input) in build.inputs().iter().enumerate() {
        let icon = icon(&input.pack).map(|file| (file, Purpose::Media));
        wanted.extend(
            Purpose::of_files(&input.pack).chain(icon).map(|(file, purpose)| (Located { pack, file }, purpose)),
        );
    }
    build.check_assets(|used| {
        let at = Located::find(build, &used.reference)?;
        match used.class {
            AssetClass::Script if is_lua(at.file) => wanted.push((at, Purpose::Script)),
            AssetClass::Script | AssetClass::Any => {}
            _ => wanted.push((at, Purpose::Media)),
        }
        None
    });
    let mut seen = FxHashSet::default();
    wanted.retain(|(at, purpose)| seen.insert((at.pack, at.file.path(), *purpose)));
    wanted
}

fn icon(pack: &Pack) -> Option<&Arc<File>> {
    pack.file(pack.manifest().icon.as_ref()?)
}

fn is_lua(file: &File) -> bool {
    file.has_extension("lua") || file.has_extension("luau")
}

/// Whether a file is an image, a sound or a model, by its name or its first bytes.
fn is_media(file: &File) -> bool {
    let is_named_so =
        ["glb", "gltf", "png", "jpg", "jpeg", "ogg", "wav"].iter().any(|extension| file.has_extension(extension));
    is_named_so
        || file.bytes().is_ok_and(|bytes| !matches!(AssetFormat::of(&bytes), AssetFormat::Other | AssetFormat::Gltf))
}

/// A file that failed its trial has its error already.
fn wrong_class(files: &Files, file: &File, class: AssetClass) -> Option<Diagnostic> {
    let actual = match class {
        AssetClass::Any => return None,
        AssetClass::Script => Some("not named .lua or .luau").filter(|_| !is_lua(file))?,
        _ => Some(files.media(file)?.format).filter(|format| format.class() != class)?.describe(),
    };
    Some(Diagnostic::error(
        "wrong-asset",
        format!("this must be {}, but `{}` is {actual}", class.describe(), file.path()),
    ))
}

fn icons_and_fonts(build: &Build, files: &Files) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for pack in build.inputs().iter().map(|input| &input.pack) {
        let wrong_icon = icon(pack).and_then(|file| wrong_class(files, file, AssetClass::Image));
        problems.extend(wrong_icon.map(|error| pack.manifest().blame(error, &pack.manifest().icon_span)));
        for file in pack.files_in("locale").filter(|file| file.has_extension("ttf") || file.has_extension("otf")) {
            let format = files.media(file).map(|media| media.format).filter(|format| *format != AssetFormat::Font);
            let error = |format: AssetFormat| {
                Diagnostic::error("wrong-asset", format!("this is {}, not a font", format.describe()))
            };
            problems.extend(format.map(|format| error(format).in_pack(pack.id()).in_file(file.path())));
        }
        for file in pack
            .files_in("locale")
            .filter(|file| file.has_extension("ftl") && crate::catalog::language_of(file).is_none())
        {
            let warning =
                Diagnostic::warning("unknown-language", "this file is not named after a language, so it is not used")
                    .with_help("name it as in locale/de.ftl or locale/pt-BR.ftl");
            problems.push(warning.in_pack(pack.id()).in_file(file.path()));
        }
    }
    problems
}

/// The files that a model names and that exist, each with whether it is a texture.
fn parts<'a>(build: &'a Build, files: &Files, model: Located<'a>) -> impl Iterator<Item = (Located<'a>, bool)> {
    let links = files.media(model.file).into_iter().flat_map(|media| &media.links);
    links.filter_map(move |link| Some((model.beside(build, &link.uri).ok()?, link.is_texture)))
}

/// A model's external buffers, if all are there. Reports what is amiss with any file that it names.
fn buffers<'a>(
    build: &'a Build,
    files: &Files,
    model: Located<'a>,
    problems: &mut Vec<Diagnostic>,
) -> Option<Vec<Located<'a>>> {
    let (pack, mut buffers) = (model.owner(build), Vec::new());
    for link in &files.media(model.file)?.links {
        let found = model.beside(build, &link.uri);
        let problem = match found {
            Ok(part) if link.is_texture => wrong_class(files, part.file, AssetClass::Image),
            Ok(_) => None,
            Err(why) => Some(pack.not_found(&link.uri, why)),
        };
        let spelling = || {
            pack.find_beside(model.file.path(), &link.uri)
                .ok()?
                .warning(&link.uri)
                .map(|warning| Diagnostic { help: None, ..warning })
        };
        if let Some(problem) =
            problem.or_else(spelling).map(|problem| problem.in_pack(pack.id()).in_file(model.file.path()))
        {
            let text = model.file.text().ok().filter(|_| model.file.has_extension("gltf")).unwrap_or_default();
            problems.push(match text.find(&link.uri) {
                Some(at) => problem.at(&text, at..at + link.uri.len()),
                None => problem,
            });
        }
        buffers.extend((!link.is_texture).then_some(found.ok().filter(|buffer| !buffer.file.is_damaged())));
    }
    buffers.into_iter().collect()
}

/// A line's target and the file that takes its place. `None` also where its pack is an absent optional dependency.
fn read_replacement<'a>(
    build: &'a Build,
    pack: usize,
    line: &Replacement,
    problems: &mut Vec<Diagnostic>,
) -> Option<(Located<'a>, &'a Arc<File>)> {
    let manifest = build.inputs()[pack].pack.manifest();
    let find = |owner: usize, path: &str, span, problems: &mut Vec<_>| {
        let owner = &build.inputs()[owner].pack;
        let found =
            owner.find(path).map_err(|why| problems.push(manifest.blame(owner.not_found(path, why), span))).ok()?;
        problems.extend(found.warning(path).map(|warning| manifest.blame(warning, span)));
        Some(found.file)
    };
    let own_path = line.with.strip_prefix(&format!("{}:", manifest.id)).unwrap_or(&line.with);
    let with = find(pack, own_path, &line.with_span, problems);
    let owner = build
        .dependency(pack, &line.pack)
        .map_err(|error| problems.push(manifest.blame(*error, &line.target_span)))
        .ok()??;
    let target = find(owner, &line.target, &line.target_span, problems)?;
    if owner == pack || is_lua(target) || target.has_extension("toml") || target.has_extension("ftl") {
        let error = Diagnostic::error("bad-replacement", "only a dependency's asset can be replaced")
            .with_help("to change a definition, or which script it runs, write a patch");
        problems.push(manifest.blame(error, &line.target_span));
        return None;
    }
    Some((Located { pack: owner, file: target }, with?))
}
