//! Validates each file that is not TOML, once for each content.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starloom_content::AssetClass;
use starloom_pack::{Code, Diagnostic, File, FileStore, Hash, Pack};
use starloom_script::Script;

use crate::loader::Services;
use crate::progress::Stage;
use crate::validate::{self, Media};
use crate::{AssetFormat, Catalog};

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
        const PLACES: [(&str, fn(&File) -> bool, Purpose); 4] = [
            ("scripts", File::is_lua, Purpose::Script),
            ("tests", File::is_lua, Purpose::Script),
            ("assets", |file| file.named_format().class() != AssetClass::Any, Purpose::Media),
            ("locale", |file| file.named_format() == AssetFormat::Font, Purpose::Media),
        ];
        PLACES.into_iter().flat_map(move |(folder, is_wanted, purpose)| {
            pack.files_in(folder).filter(move |file| is_wanted(file)).map(move |file| (file, purpose))
        })
    }
}

enum Validated {
    Script(Script),
    Media(Media),
}

/// The problems have no pack or file: copies of a file share one outcome.
type Outcome = Arc<Result<Validated, Box<Diagnostic>>>;

type Key = (Hash, Purpose);

/// The outcome of validating each file, by its hash. It is in parts, so that catalogs can share those that are equal.
#[derive(Default)]
pub(crate) struct Files([Arc<FxHashMap<Key, Outcome>>; 32]);

impl Files {
    /// Validates those of `wanted` that neither this pass nor an earlier one has, and reports every one that fails.
    pub fn validate_all(
        &mut self,
        wanted: &[(&Pack, &File, Purpose)],
        earlier: &[&Catalog],
        services: &Services,
        errors: &mut Vec<Diagnostic>,
    ) {
        let wanted = || wanted.iter().filter(|(_, file, _)| !file.is_damaged() && !file.is_absent());
        let mut untried = FxHashMap::default();
        for &(_, file, purpose) in wanted() {
            let key = (file.hash(), purpose);
            match self.outcome(key).or_else(|| earlier.iter().find_map(|catalog| catalog.files.outcome(key))).cloned() {
                Some(outcome) => self.insert(key, outcome),
                None => drop(untried.insert(key, file)),
            }
        }
        let (done, total) = (AtomicUsize::new(0), untried.len());
        let tried = untried.into_par_iter().map(|(key, file)| {
            services.progress.reach(Stage::Validating, done.fetch_add(1, Ordering::Relaxed), total);
            (key, Arc::new(validate(file, key.1, services.store.as_ref())))
        });
        tried.collect::<Vec<_>>().into_iter().for_each(|(key, outcome)| self.insert(key, outcome));
        if let (1.., Some(store)) = (total, &services.store) {
            store.trim_if_due();
        }
        for &(pack, file, purpose) in wanted() {
            let problems = self.outcome((file.hash(), purpose)).and_then(|it| it.as_ref().as_ref().err());
            errors.extend(problems.map(|problem| Diagnostic::clone(problem).in_pack(pack.id()).in_file(file.path())));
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

    fn get(&self, file: &File, purpose: Purpose) -> Option<&Validated> {
        self.outcome((file.hash(), purpose))?.as_ref().as_ref().ok()
    }

    pub fn script(&self, file: &File) -> Option<&Script> {
        if let Validated::Script(script) = self.get(file, Purpose::Script)? { Some(script) } else { None }
    }

    pub fn media(&self, file: &File) -> Option<&Media> {
        if let Validated::Media(media) = self.get(file, Purpose::Media)? { Some(media) } else { None }
    }

    /// The error for a file that is not of `class`. One that failed validation has its error already.
    pub fn wrong_class(&self, file: &File, class: AssetClass) -> Option<Diagnostic> {
        let actual = match class {
            AssetClass::Any => return None,
            AssetClass::Script if file.is_lua() => return None,
            AssetClass::Script => "not named .lua or .luau",
            _ => Some(self.media(file)?.format).filter(|format| format.class() != class)?.describe(),
        };
        let message = format!("this must be {}, but `{}` is {actual}", class.describe(), file.path());
        Some(Diagnostic::error(Code::WrongAsset, message))
    }
}

fn validate(file: &File, purpose: Purpose, store: Option<&FileStore>) -> Result<Validated, Box<Diagnostic>> {
    match purpose {
        Purpose::Script => validate::script(file).map(Validated::Script),
        Purpose::Media => validate::media(file, store).map(Validated::Media),
    }
}
