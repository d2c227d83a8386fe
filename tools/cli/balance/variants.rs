//! Loads changes as the patches of a pack that comes after all others. Each load costs only what it changes.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use starloom_content::Type;
use starloom_loader::{Catalog, KindView, Loaded, Progress, Session};
use starloom_pack::{Error, Pack, Profile, Scan, Scanner};

use super::change::{Change, Field, quoted};
use crate::{Context, load};

const PACK: &str = "balance_set";

pub struct Variants {
    /// With no change.
    pub baseline: Loaded,
    session: Session,
    scan: Scan,
    profile: Profile,
}

/// The numbers that a field takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Whole,
    Any,
    /// No schema says, as for a tree's `params`. It may be a count.
    Undeclared,
}

impl Variants {
    pub fn load(context: &Context) -> Result<Self, Error> {
        let (sources, profile, progress) = (context.sources(), context.profile()?, Progress::default());
        let mut session = Session::new(progress.clone(), sources.store.clone());
        let scan = Scanner::new(sources).scan();
        let baseline = load::with_progress(&progress, || session.update(&scan, &profile).loaded);
        Ok(Self { baseline, session, scan, profile })
    }

    /// The catalog with `changes` made.
    pub fn with<'a>(&mut self, changes: impl IntoIterator<Item = &'a Change>) -> Result<Arc<Catalog>, Error> {
        let mut manifest = format!("format = 1\nid = \"{PACK}\"\nversion = \"1.0.0\"\n\n[dependencies]\n");
        for loaded in self.baseline.catalog.packs() {
            _ = writeln!(manifest, "{} = \"={}\"", loaded.pack.id(), loaded.pack.version());
        }
        let (mut patches, mut changed) = (String::new(), BTreeSet::new());
        for Change { field, value } in changes {
            let id = self.whole_id(field)?;
            if !changed.insert((&field.kind, id, &field.path)) {
                return Err(Error::new(format!("{field} is changed twice")).with_help("leave out a --set of it"));
            }
            _ = writeln!(patches, "patch.{}.{}.{} = {value}", quoted(&field.kind), quoted(id), field.path);
        }
        self.scan.packs.push(Pack::from_files([("pack.toml", manifest), ("content/set.toml", patches)]));
        let reload = self.session.update(&self.scan, &self.profile);
        self.scan.packs.pop();
        if reload.rejected.is_empty() && reload.loaded.catalog.pack(PACK).is_some() {
            Ok(reload.loaded.catalog)
        } else {
            Err(Error::new("a change given with --set, --sweep or --solve cannot be made").because(reload.rejected))
        }
    }

    /// Which numbers are worth trying for a field.
    pub fn numbers(&self, field: &Field) -> Result<Numbers, Error> {
        let path = field.path.strip_prefix("add.").unwrap_or(&field.path);
        let holds = |kind: &KindView<'_>| match path.split('.').try_fold(&kind.schema().root, Type::inner)? {
            Type::Number(bounds) if bounds.is_whole() => Some(Numbers::Whole),
            Type::Free => Some(Numbers::Undeclared),
            _ => None,
        };
        Ok(load::kinds(&self.baseline, &field.kind)?.iter().find_map(holds).unwrap_or(Numbers::Any))
    }

    /// The whole id of what a field is in. A misspelled param is refused.
    fn whole_id<'a>(&self, Field { kind, id, path }: &'a Field) -> Result<&'a str, Error> {
        if id.starts_with(['*', '#']) {
            return Ok(id);
        }
        let (kind, id) = load::definition(&self.baseline, kind, id)?;
        super::params::check_spelling(&self.baseline.catalog, kind, &id, path).map(|()| id.as_str())
    }
}
