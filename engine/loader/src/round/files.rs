//! Tries each file that is not TOML, once for each content.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fluent_bundle::FluentResource;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starloom_content::AssetClass;
use starloom_pack::{Diagnostic, File, Hash, Pack};
use starloom_script::Script;

use crate::progress::Stage;
use crate::trial::{self, Media};
use crate::{AssetFormat, Catalog, Progress};

const LUA: &[&str] = &["lua", "luau"];
pub(super) const MEDIA: &[&str] = &["glb", "gltf", "png", "jpg", "jpeg", "webp", "ogg", "wav", "mp3", "flac"];

pub(super) fn is_lua(file: &File) -> bool {
    LUA.iter().any(|extension| file.has_extension(extension))
}

/// What a file is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Script,
    Translation,
    /// An image, a sound, a model or a font, which is told by its bytes.
    Media,
}

impl Purpose {
    /// Each file of a pack that has a purpose by its folder and extension, whether or not anything names it.
    pub fn of_files(pack: &Pack) -> impl Iterator<Item = (&Arc<File>, Self)> {
        const PLACES: [(&str, &[&str], Purpose); 5] = [
            ("scripts", LUA, Purpose::Script),
            ("tests", LUA, Purpose::Script),
            ("assets", MEDIA, Purpose::Media),
            ("locale", &["ftl"], Purpose::Translation),
            ("locale", &["ttf", "otf"], Purpose::Media),
        ];
        PLACES.into_iter().flat_map(move |(folder, extensions, purpose)| {
            let files =
                pack.files_in(folder).filter(|file| extensions.iter().any(|extension| file.has_extension(extension)));
            files.map(move |file| (file, purpose))
        })
    }
}

enum Tried {
    Script(Script),
    Translation(Arc<FluentResource>),
    Media(Media),
}

/// The problems have no pack or file: copies of a file share one outcome.
type Outcome = Arc<Result<Tried, Vec<Diagnostic>>>;

/// The outcome of each trial, by the hash of the file.
#[derive(Default)]
pub(crate) struct Files(FxHashMap<(Hash, Purpose), Outcome>);

impl Files {
    /// Tries those of `wanted` that neither this round nor an earlier one has, and reports every one that fails.
    pub fn try_all(
        &mut self,
        wanted: &[(&Pack, &File, Purpose)],
        earlier: &[&Catalog],
        progress: &Progress,
        errors: &mut Vec<Diagnostic>,
    ) {
        let wanted = || wanted.iter().filter(|(_, file, _)| !file.is_damaged());
        let mut untried = FxHashMap::default();
        for &(pack, file, purpose) in wanted() {
            let key = (file.hash(), purpose);
            match self.0.get(&key).or_else(|| earlier.iter().find_map(|catalog| catalog.files.0.get(&key))).cloned() {
                Some(outcome) => drop(self.0.insert(key, outcome)),
                None if is_known_sound(pack, file, purpose) => {
                    let media = Media { format: AssetFormat::Ogg, links: Vec::new(), size: None };
                    self.0.insert(key, Arc::new(Ok(Tried::Media(media))));
                }
                None => drop(untried.insert(key, file)),
            }
        }
        let (done, total) = (AtomicUsize::new(0), untried.len());
        let tried = untried.into_par_iter().map(|(key, file)| {
            progress.reach(Stage::Trying, done.fetch_add(1, Ordering::Relaxed), total);
            (key, Arc::new(try_file(file, key.1)))
        });
        self.0.extend(tried.collect::<Vec<_>>());
        for &(pack, file, purpose) in wanted() {
            let problems = self.0[&(file.hash(), purpose)].as_ref().as_ref().err().into_iter().flatten();
            errors.extend(problems.map(|problem| problem.clone().in_pack(pack.id()).in_file(file.path())));
        }
    }

    fn get(&self, file: &File, purpose: Purpose) -> Option<&Tried> {
        self.0.get(&(file.hash(), purpose))?.as_ref().as_ref().ok()
    }

    pub fn script(&self, file: &File) -> Option<&Script> {
        if let Tried::Script(script) = self.get(file, Purpose::Script)? { Some(script) } else { None }
    }

    pub fn translation(&self, file: &File) -> Option<&Arc<FluentResource>> {
        if let Tried::Translation(resource) = self.get(file, Purpose::Translation)? { Some(resource) } else { None }
    }

    pub fn media(&self, file: &File) -> Option<&Media> {
        if let Tried::Media(media) = self.get(file, Purpose::Media)? { Some(media) } else { None }
    }

    /// The error for a file that is not of `class`. One that failed its trial has its error already.
    pub fn wrong_class(&self, file: &File, class: AssetClass) -> Option<Diagnostic> {
        let actual = match class {
            AssetClass::Any => return None,
            AssetClass::Script => Some("not named .lua or .luau").filter(|_| !is_lua(file))?,
            _ => Some(self.media(file)?.format).filter(|format| format.class() != class)?.describe(),
        };
        let message = format!("this must be {}, but `{}` is {actual}", class.describe(), file.path());
        Some(Diagnostic::error("wrong-asset", message))
    }
}

/// Decoding the program's own music would be most of every command's time. A test tries it, from its sources.
fn is_known_sound(pack: &Pack, file: &File, purpose: Purpose) -> bool {
    pack.is_built_in() && pack.origin().zipped && purpose == Purpose::Media && file.has_extension("ogg")
}

fn try_file(file: &File, purpose: Purpose) -> Result<Tried, Vec<Diagnostic>> {
    let unreadable = |error| vec![Diagnostic::error("unreadable", format!("cannot read this file: {error}"))];
    match purpose {
        Purpose::Script => {
            starloom_script::compile(&file.text().map_err(unreadable)?).map(Tried::Script).map_err(|error| vec![error])
        }
        Purpose::Translation => trial::translation(&file.text().map_err(unreadable)?).map(Tried::Translation),
        Purpose::Media => {
            trial::media(&file.bytes().map_err(unreadable)?).map(Tried::Media).map_err(|refusal| vec![refusal.into()])
        }
    }
}
