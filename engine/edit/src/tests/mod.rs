//! Changes written to real folders, and loaded again.

mod files;
mod layers;
mod layout;
mod renames;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use starloom_loader::{Catalog, Loaded, Progress, load};
use starloom_pack::{Error, Profile, Sources};
use tempfile::TempDir;

use crate::{Action, Change, EditSession, WritablePacks};

/// A mods folder, and an edit session on it.
struct Bench {
    mods: TempDir,
    session: EditSession,
    loaded: Loaded,
}

impl Bench {
    /// Each pack is its id, with those that it needs after it, and its `content/a.toml`.
    fn new(packs: &[(&str, &str)]) -> Self {
        let mods = tempfile::tempdir().unwrap();
        let session = EditSession::new(WritablePacks::new(&sources(&mods)));
        let mut bench = Self { mods, session, loaded: Loaded::default() };
        for (heading, content) in packs {
            let (id, needs) = heading.split_once(' ').unwrap_or((heading, ""));
            let needs = if needs.is_empty() { String::new() } else { format!("dependencies.{needs} = \"1\"\n") };
            let setting = "\n[settings.s]\ntype = \"number\"\ndefault = 2\nmin = 0\nmax = 9\n";
            bench.put(
                &format!("{id}/pack.toml"),
                format!("format = 1\nid = \"{id}\"\nversion = \"1.0.0\"\n{needs}{setting}"),
            );
            bench.put(&format!("{id}/content/a.toml"), content);
        }
        bench.reload();
        bench
    }

    fn path(&self, file: &str) -> PathBuf {
        self.mods.path().join(file)
    }

    fn put(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_default()
    }

    #[track_caller]
    fn reload(&mut self) {
        self.loaded = load(&sources(&self.mods), &Profile::default(), &Progress::default());
        assert_eq!(self.loaded.errors().collect::<Vec<_>>(), Vec::<&starloom_pack::Diagnostic>::new());
    }

    fn catalog(&self) -> Arc<Catalog> {
        self.loaded.catalog.clone()
    }

    /// Writes to `pack` as part of a drag.
    fn drag(&mut self, pack: &str, address: &'static str, action: Action) -> Result<Vec<String>, Error> {
        self.session.write(&self.catalog(), pack, address, &[change(address, action)])
    }

    /// Makes one whole step, loads the result, and holds it to its promises.
    #[track_caller]
    fn act(&mut self, pack: &str, address: &'static str, action: Action) -> Result<Vec<String>, Error> {
        let notes = self.drag(pack, address, action);
        self.session.finish();
        self.reload();
        assert_eq!((self.session.review(&self.catalog()), self.session.is_waiting()), (vec![], false));
        notes
    }

    fn value(&self, address: &'static str) -> Json {
        let Change { kind, id, field, .. } = change(address, Action::Revert);
        field.iter().fold(self.loaded.catalog.json(kind, id).unwrap(), |value, key| value[key].clone())
    }
}

fn sources(mods: &TempDir) -> Sources {
    Sources { mods: Some(mods.path().into()), ..Sources::default() }
}

/// An address is such as `weapon a:w projectile.speed`.
fn change(address: &'static str, action: Action) -> Change {
    let [kind, id, field] = address.split(' ').collect::<Vec<_>>()[..] else { panic!("{address}") };
    Change::new(kind, id.into(), &field.split('.').collect::<Vec<_>>(), action)
}

fn set(value: impl Into<Json>) -> Action {
    Action::Set(value.into())
}
