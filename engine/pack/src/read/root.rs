//! Reads one item of a mods folder, or one path that was named, with all the packs that are in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

use super::discover::{Discovery, discover};
use super::{Reading, folder, zipped};
use crate::error::reason;
use crate::{Code, Diagnostic, MANIFEST, Origin, Pack, Role, Severity};

#[derive(Default)]
pub(crate) struct Root {
    readings: BTreeMap<Origin, Reading>,
    /// The symbolic links that lead to its packs.
    pub(crate) links: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

impl Root {
    pub(crate) fn read(path: &Path, role: Role, before: &Self) -> Self {
        let nothing = Reading::default();
        let read_one = |origin: Origin| {
            let before = before.readings.get(&origin).unwrap_or(&nothing);
            let read = if origin.zipped { zipped::read } else { folder::read };
            (origin.clone(), read(origin, before))
        };
        let Discovery { origins, links, warnings } =
            discover(path, role, &|origin| before.readings.contains_key(origin));
        let mut root = Self { readings: origins.into_par_iter().map(read_one).collect(), links, warnings };
        if role == Role::Named && root.packs().next().is_none() {
            let origin = Origin { path: path.into(), inner: String::new(), zipped: !path.is_dir(), role };
            let problem = match (path.metadata(), root.warnings().next()) {
                (Err(error), _) => {
                    Diagnostic::error(Code::Unreadable, format!("cannot read {origin}: {}", reason(&error)))
                }
                (Ok(_), Some(cause)) => Diagnostic { severity: Severity::Error, ..cause.clone() },
                (Ok(_), None) => {
                    Diagnostic::error(Code::NoManifest, format!("{origin} is not a pack: there is no {MANIFEST} in it"))
                }
            };
            root.readings = [(origin.clone(), Reading::failed(origin, problem, &nothing))].into();
            root.warnings.clear();
        }
        root
    }

    /// See [`Reading::wait_for_writer`].
    pub(crate) fn wait_for_writer(&self, before: &Self, started: SystemTime) -> Option<Duration> {
        let nothing = Reading::default();
        let waits = self.readings.iter().filter_map(|(origin, reading)| {
            reading.wait_for_writer(before.readings.get(origin).unwrap_or(&nothing), started)
        });
        waits.max()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.readings.is_empty() && self.links.is_empty() && self.warnings.is_empty()
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.warnings.iter().chain(self.readings.values().flat_map(|reading| &reading.warnings))
    }

    pub(crate) fn packs(&self) -> impl Iterator<Item = &Arc<Pack>> {
        self.readings.values().flat_map(|reading| &reading.packs)
    }
}
