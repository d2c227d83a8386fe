//! Checks each model together with the buffers and textures that it names.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starloom_assets::model::Link;
use starloom_content::{AssetClass, Build};
use starloom_pack::{Diagnostic, FileStore, Hash, Severity};

use super::replace::{Replacements, Substitute};
use super::{Files, Located};
use crate::validate;
use crate::{AssetFormat, Catalog};

/// Whether each model holds together, by the hash of it and its buffers.
pub(super) type Outcomes = FxHashMap<Hash, Result<(), Box<Diagnostic>>>;

struct Trial<'a> {
    model: Located<'a>,
    buffers: Vec<Located<'a>>,
    /// The last line that replaced one of them. There is none for the model as its author made it.
    culprit: Option<&'a Substitute>,
}

impl Trial<'_> {
    fn run(
        &self,
        files: &Files,
        earlier: &[&Catalog],
        store: Option<&FileStore>,
    ) -> (Hash, Result<(), Box<Diagnostic>>) {
        let buffers: Vec<_> = self.buffers.iter().map(|at| at.file).collect();
        let key = Hash::of_parts([&self.model.file].into_iter().chain(&buffers).map(|file| file.hash()));
        let known = earlier.iter().find_map(|catalog| catalog.assets.models.get(&key)).cloned();
        let links = files.media(self.model.file).map_or(&[][..], |media| &media.links);
        (key, known.unwrap_or_else(|| validate::whole_model(self.model.file, links, &buffers, key, store)))
    }
}

/// A model must hold together as its author made it, and again with other packs' buffers in the place of its own.
pub(super) fn check(
    build: &Build,
    files: &Files,
    replacements: &Replacements,
    models: &[Located],
    earlier: &[&Catalog],
    store: Option<&FileStore>,
    problems: &mut Vec<Diagnostic>,
) -> Outcomes {
    let mut trials = Vec::new();
    for &model in models {
        let Some(own) = buffers(build, files, model, problems) else { continue };
        let replaced = own.iter().map(|&buffer| replacements.follow(build, buffer)).collect();
        let lines = own.iter().filter_map(|&buffer| replacements.substitutes(build, buffer).last());
        let culprit = lines.max_by_key(|line| line.pack);
        trials.push(Trial { model, buffers: own, culprit: None });
        if culprit.is_some() {
            trials.push(Trial { model, buffers: replaced, culprit });
        }
    }
    let outcomes: Vec<_> = trials.par_iter().map(|trial| trial.run(files, earlier, store)).collect();
    let mut is_sound = true;
    for (Trial { model, culprit, .. }, (_, outcome)) in trials.iter().zip(&outcomes) {
        match (outcome.clone().map_err(|error| *error), culprit) {
            (Err(error), None) => problems.push(error.in_pack(model.owner(build).id()).in_file(model.file.path())),
            (Err(mut error), Some(culprit)) if is_sound => {
                error.message = format!("this file does not fit `{}`: {}", model.reference(build), error.message);
                problems.push(culprit.located().owner(build).manifest().blame(error, &culprit.line.with_span));
            }
            _ => {}
        }
        is_sound = outcome.is_ok();
    }
    outcomes.into_iter().collect()
}

/// The files that a model names and that exist, each with its link.
pub(crate) fn parts<'a, 'f>(
    build: &'a Build,
    files: &'f Files,
    model: Located<'a>,
) -> impl Iterator<Item = (Located<'a>, &'f Link)> {
    let links = files.media(model.file).into_iter().flat_map(|media| &media.links);
    links.filter_map(move |link| Some((model.beside(build, &link.uri).ok()?, link)))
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
            Ok(part) if link.is_texture => files.wrong_class(part.file, AssetClass::Image),
            Ok(_) => None,
            Err(why) => Some(pack.not_found(&link.uri, why)),
        };
        let severity = if link.is_optional { Severity::Warning } else { Severity::Error };
        let problem = problem.map(|problem| Diagnostic { severity, ..problem });
        let spelling = || {
            pack.find_beside(model.file.path(), &link.uri)
                .ok()?
                .warning(&link.uri)
                .map(|warning| Diagnostic { help: None, ..warning })
        };
        if let Some(problem) =
            problem.or_else(spelling).map(|problem| problem.in_pack(pack.id()).in_file(model.file.path()))
        {
            let text = if model.file.named_format() == AssetFormat::Gltf {
                model.file.text().unwrap_or_default()
            } else {
                "".into()
            };
            problems.push(match text.find(&link.uri) {
                Some(at) => problem.at(&text, at..at + link.uri.len()),
                None => problem,
            });
        }
        if !link.is_texture {
            buffers.push(found.ok().filter(|buffer| !buffer.file.is_damaged() && !buffer.file.is_absent()));
        }
    }
    buffers.into_iter().collect()
}
