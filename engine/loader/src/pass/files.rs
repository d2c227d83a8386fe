//! Tries each file that is not TOML, once for each content.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starloom_content::AssetClass;
use starloom_pack::{Code, Diagnostic, File, Hash, Pack};
use starloom_script::Script;

use crate::progress::Stage;
use crate::validate::{self, Media};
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
    /// An image, a sound, a model or a font, which is told by its bytes.
    Media,
}

impl Purpose {
    /// Each file of a pack that has a purpose by its folder and extension, whether or not anything names it.
    pub fn of_files(pack: &Pack) -> impl Iterator<Item = (&Arc<File>, Self)> {
        const PLACES: [(&str, &[&str], Purpose); 4] = [
            ("scripts", LUA, Purpose::Script),
            ("tests", LUA, Purpose::Script),
            ("assets", MEDIA, Purpose::Media),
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
    Media(Media),
}

/// The problems have no pack or file: copies of a file share one outcome.
type Outcome = Arc<Result<Tried, Vec<Diagnostic>>>;

type Key = (Hash, Purpose);

/// The outcome of validating each file, by its hash. It is in parts, so that catalogs can share those that are equal.
#[derive(Default)]
pub(crate) struct Files([Arc<FxHashMap<Key, Outcome>>; 32]);

impl Files {
    /// Tries those of `wanted` that neither this pass nor an earlier one has, and reports every one that fails.
    pub fn try_all(
        &mut self,
        wanted: &[(&Pack, &File, Purpose)],
        earlier: &[&Catalog],
        progress: &Progress,
        errors: &mut Vec<Diagnostic>,
    ) {
        let wanted = || wanted.iter().filter(|(_, file, _)| !file.is_damaged() && !file.is_absent());
        let mut untried = FxHashMap::default();
        for &(pack, file, purpose) in wanted() {
            let key = (file.hash(), purpose);
            match self.outcome(key).or_else(|| earlier.iter().find_map(|catalog| catalog.files.outcome(key))).cloned() {
                Some(outcome) => self.insert(key, outcome),
                None if is_known_sound(pack, file, purpose) => {
                    let media = Media { format: AssetFormat::Ogg, links: Vec::new(), clips: Vec::new(), size: None };
                    self.insert(key, Arc::new(Ok(Tried::Media(media))));
                }
                None => drop(untried.insert(key, file)),
            }
        }
        let (done, total) = (AtomicUsize::new(0), untried.len());
        let tried = untried.into_par_iter().map(|(key, file)| {
            progress.reach(Stage::Trying, done.fetch_add(1, Ordering::Relaxed), total);
            (key, Arc::new(try_file(file, key.1)))
        });
        tried.collect::<Vec<_>>().into_iter().for_each(|(key, outcome)| self.insert(key, outcome));
        for &(pack, file, purpose) in wanted() {
            let problems =
                self.outcome((file.hash(), purpose)).and_then(|it| it.as_ref().as_ref().err()).into_iter().flatten();
            errors.extend(problems.map(|problem| problem.clone().in_pack(pack.id()).in_file(file.path())));
        }
    }

    fn part_of(&self, (hash, _): Key) -> usize {
        usize::from(hash.0[31]) % self.0.len()
    }

    fn outcome(&self, key: Key) -> Option<&Outcome> {
        self.0[self.part_of(key)].get(&key)
    }

    fn insert(&mut self, key: Key, outcome: Outcome) {
        Arc::make_mut(&mut self.0[self.part_of(key)]).insert(key, outcome);
    }

    pub fn share_with(&mut self, earlier: &Self) {
        for (own, earlier) in self.0.iter_mut().zip(&earlier.0) {
            if own.len() == earlier.len() && own.keys().all(|key| earlier.contains_key(key)) {
                *own = earlier.clone();
            }
        }
    }

    /// The memory of the parts that are held apart from `other`'s.
    pub fn unshared_bytes(&self, other: &Self) -> usize {
        let own = self.0.iter().zip(&other.0).filter(|(own, other)| !Arc::ptr_eq(own, other));
        own.map(|(own, _)| own.capacity() * size_of::<(Key, Outcome)>()).sum()
    }

    fn get(&self, file: &File, purpose: Purpose) -> Option<&Tried> {
        self.outcome((file.hash(), purpose))?.as_ref().as_ref().ok()
    }

    pub fn script(&self, file: &File) -> Option<&Script> {
        if let Tried::Script(script) = self.get(file, Purpose::Script)? { Some(script) } else { None }
    }

    pub fn media(&self, file: &File) -> Option<&Media> {
        if let Tried::Media(media) = self.get(file, Purpose::Media)? { Some(media) } else { None }
    }

    /// The error for a file that is not of `class`. One that failed validation has its error already.
    pub fn wrong_class(&self, file: &File, class: AssetClass) -> Option<Diagnostic> {
        let actual = match class {
            AssetClass::Any => return None,
            AssetClass::Script => Some("not named .lua or .luau").filter(|_| !is_lua(file))?,
            _ => Some(self.media(file)?.format).filter(|format| format.class() != class)?.describe(),
        };
        let message = format!("this must be {}, but `{}` is {actual}", class.describe(), file.path());
        Some(Diagnostic::error(Code::WrongAsset, message))
    }
}

/// Decoding the program's own music would be most of every command's time. A test tries it, from its sources.
fn is_known_sound(pack: &Pack, file: &File, purpose: Purpose) -> bool {
    pack.is_built_in() && pack.origin().zipped && purpose == Purpose::Media && file.has_extension("ogg")
}

fn try_file(file: &File, purpose: Purpose) -> Result<Tried, Vec<Diagnostic>> {
    let unreadable = |error| vec![Diagnostic::error(Code::Unreadable, format!("cannot read this file: {error}"))];
    match purpose {
        Purpose::Script => {
            starloom_script::compile(&file.text().map_err(unreadable)?).map(Tried::Script).map_err(|error| vec![error])
        }
        Purpose::Media => validate::media(&file.bytes().map_err(unreadable)?)
            .map(Tried::Media)
            .map_err(|refusal| vec![refusal.into()]),
    }
}
