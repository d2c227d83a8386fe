//! Checks what a schema cannot say of `mounts`: that spawning one entity spawns only so many.

use rustc_hash::FxHashMap;
use starloom_kinds::{Id, Kind, Mounts, Prop, Vehicle};
use starloom_pack::{Code, Diagnostic};

use crate::Catalog;

/// The entities that may come with one entity, its mounts' own mounts included.
const MAX_MOUNTED: usize = 1000;
const DEEPEST: usize = 8;

/// Every prop and vehicle that has mounts.
pub(super) fn holders(catalog: &Catalog) -> impl Iterator<Item = (&'static str, Id, &Mounts)> {
    let props = catalog.all::<Prop>().map(|(id, prop)| (Prop::NAME, id, &prop.mounts));
    let vehicles = catalog.all::<Vehicle>().map(|(id, vehicle)| (Vehicle::NAME, id, &vehicle.mounts));
    props.chain(vehicles).filter(|(.., mounts)| !mounts.is_empty())
}

/// Counts what comes with each definition, and remembers it.
#[derive(Default)]
pub(super) struct MountCounter(FxHashMap<(&'static str, Id, usize), Option<usize>>);

impl MountCounter {
    pub fn excess(&mut self, catalog: &Catalog, kind: &'static str, id: Id) -> Option<Diagnostic> {
        let message = match self.count(catalog, kind, id, 0) {
            Some(count) if count <= MAX_MOUNTED => return None,
            Some(_) => format!("more than {MAX_MOUNTED} entities come with `{id}`, counting its mounts' own mounts"),
            None => format!("the mounts of `{id}` are nested more than {DEEPEST} deep; does one hold itself?"),
        };
        Some(Diagnostic::error(Code::TooManyMounts, message))
    }

    /// `None` where they are nested too deep.
    fn count(&mut self, catalog: &Catalog, kind: &'static str, id: Id, depth: usize) -> Option<usize> {
        if let Some(&known) = self.0.get(&(kind, id, depth)) {
            return known;
        }
        let mounts = match kind {
            Prop::NAME => catalog.get::<Prop>(id).map(|prop| &prop.mounts),
            Vehicle::NAME => catalog.get::<Vehicle>(id).map(|vehicle| &vehicle.mounts),
            _ => None,
        };
        let mut children = mounts.into_iter().flat_map(Mounts::values).filter_map(|mount| mount.definitions().next());
        let count = children.try_fold(0_usize, |sum, (kind, child)| {
            let own = (depth < DEEPEST).then(|| self.count(catalog, kind, child, depth + 1))??;
            Some(sum.saturating_add(own).saturating_add(1))
        });
        self.0.insert((kind, id, depth), count);
        count
    }
}
