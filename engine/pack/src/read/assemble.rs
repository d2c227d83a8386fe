//! Makes a pack of a list of files: manifest first, then the limits, then everything else.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use semver::Version;

use super::{Container, Entry, Listing, Reading, names, unused};
use crate::error::reason;
use crate::limits::{self, describe};
use crate::manifest::{self, Parsed};
use crate::path::{self, Marker};
use crate::{Code, Diagnostic, File, Hash, MANIFEST, Manifest, Origin, Pack, Role};

pub(super) fn assemble(origin: Origin, listing: Listing, container: &mut dyn Container, before: &Reading) -> Arc<Pack> {
    let Listing { mut entries, problems, refusal, .. } = listing;
    let earlier = before.packs.iter().find(|pack| pack.origin == origin);
    let mut draft = Draft { pack: blank(origin), container, earlier, before };
    draft.pack.diagnostics = problems;
    draft.pack.diagnostics.sort_by(|a, b| a.file.cmp(&b.file));
    entries.sort_by(|a, b| a.path.cmp(&b.path));

    draft.read_manifest(&mut entries);
    let mut refusals = broken_limits(&entries);
    if refusals.is_empty() {
        refusals.extend(refusal);
    }
    draft.pack.readable &= refusals.is_empty();
    draft.pack.diagnostics.extend(refusals);
    if draft.pack.readable {
        draft.pack.diagnostics.extend(names::in_code_page(&entries).into_iter().chain(names::confusable(&entries)));
        entries.dedup_by(|a, b| a.path == b.path);
        entries.retain(|entry| entry.path != MANIFEST);
        draft.pack.readable =
            entries.iter().all(|entry| draft.verify(entry)) && entries.iter().all(|entry| draft.read(entry));
        draft.pack.files.sort_by(|a, b| a.path.cmp(&b.path));
    }
    if draft.pack.readable {
        resolve_icon(&mut draft.pack);
        let nested = unused::nested_packs(&draft.pack);
        draft.pack.diagnostics.extend(nested);
    } else {
        draft.pack.manifest.icon = None;
        draft.pack.files.retain(|file| file.path == MANIFEST);
    }
    finish(draft.pack, earlier)
}

/// `pack` without the files that `keep` refuses, and without what was wrong with those.
pub(crate) fn retaining(pack: &Pack, keep: impl Fn(&str) -> bool) -> Arc<Pack> {
    let files = pack.files.iter().filter(|file| keep(file.path())).cloned().collect();
    let is_kept = |problem: &&Diagnostic| problem.file.as_deref().is_none_or(&keep);
    let diagnostics = pack.diagnostics.iter().filter(is_kept).cloned().collect();
    let (manifest, readable) = (pack.manifest.clone(), pack.readable);
    finish(Pack { manifest, files, diagnostics, readable, ..blank(pack.origin.clone()) }, None)
}

/// A pack of which nothing can be read, because of `problem`.
pub(super) fn refused(origin: Origin, problem: Diagnostic, earlier: Option<&Arc<Pack>>) -> Arc<Pack> {
    finish(Pack { diagnostics: vec![problem], ..blank(origin) }, earlier)
}

struct Draft<'a> {
    pack: Pack,
    container: &'a mut dyn Container,
    /// The pack that was last read from the same place.
    earlier: Option<&'a Arc<Pack>>,
    before: &'a Reading,
}

impl Draft<'_> {
    /// Reads the manifest, whatever its entry is called.
    fn read_manifest(&mut self, entries: &mut [Entry]) {
        let rank = |entry: &Entry| Some((path::marker(&entry.path)?, entry.path != MANIFEST));
        let Some(entry) = entries.iter_mut().filter(|entry| rank(entry).is_some()).min_by_key(|entry| rank(entry))
        else {
            // One that is there and cannot be read has its error.
            let is_left_out = |problem: &Diagnostic| problem.file.as_deref().is_none_or(|file| file == MANIFEST);
            if self.pack.diagnostics.iter().any(is_left_out) {
                return;
            }
            let problem = Diagnostic::error(Code::NoManifest, format!("{} has no {MANIFEST}", self.pack.origin))
                .with_help("a pack needs one beside its content folder, with `format`, `id` and `version`");
            self.pack.diagnostics.push(problem.in_file(MANIFEST));
            return;
        };
        let name = std::mem::replace(&mut entry.path, MANIFEST.into());
        if path::marker(&name) == Some(Marker::Misnamed) {
            let problem = Diagnostic::error(Code::MisnamedManifest, format!("the manifest is called `{name}`"))
                .with_help("rename it to pack.toml; Windows and macOS hide the last ending unless told to show it");
            self.pack.diagnostics.push(problem.in_file(name));
        }
        if entry.size > limits::TEXT_BYTES || !self.read(entry) {
            return;
        }
        let Some(text) = self.pack.files.first().and_then(|file| file.text().ok()) else { return };
        let Parsed { manifest, problems, understood } = manifest::parse(&text, self.pack.id());
        self.pack.manifest = Manifest { file: self.pack.files.first().cloned(), ..manifest };
        self.pack.diagnostics.extend(problems);
        self.pack.readable = understood && self.pack.is_identified();
    }

    /// Adds a file to the pack. False where it cannot be read, and so reading should stop.
    fn read(&mut self, entry: &Entry) -> bool {
        let earlier = self.earlier.and_then(|pack| pack.file(&entry.path));
        let is_untouched = entry.stamp.is_some() && self.before.stamps.get(&entry.path) == entry.stamp.as_ref();
        let keep_all = self.pack.origin.role == Role::Named;
        let read = match earlier {
            Some(file) if is_untouched => Ok(file.clone()),
            _ => self.container.read(entry, keep_all).map(|file| {
                let is_same = |old: &&Arc<File>| old.hash == file.hash && old.problem == file.problem;
                earlier.filter(is_same).cloned().unwrap_or(file)
            }),
        };
        match read {
            Ok(file) => {
                self.pack.diagnostics.extend(file.problem.clone());
                self.pack.files.push(file);
            }
            // An editor's temporary file, gone since the listing.
            Err(error) if error.kind() == ErrorKind::NotFound && entry.path != MANIFEST => {}
            Err(error) => return self.refuse(entry, &error),
        }
        true
    }

    /// Like [`read`](Self::read), but only asks the container whether the file is what it claims.
    fn verify(&mut self, entry: &Entry) -> bool {
        self.container.verify(entry).map_or_else(|error| self.refuse(entry, &error), |()| true)
    }

    /// Reports a file that cannot be read, and returns false.
    fn refuse(&mut self, entry: &Entry, error: &io::Error) -> bool {
        let message = format!("cannot read `{}` in {}: {}", entry.path, self.pack.origin, reason(error));
        let mut problem = Diagnostic::error(Code::Unreadable, message).in_file(&entry.path);
        if self.pack.origin.zipped && error.raw_os_error().is_none() {
            problem = problem.with_help("the zip is damaged: download or make it again");
        }
        self.pack.diagnostics.push(problem);
        false
    }
}

/// A pack of which nothing is known yet. Until it has an id it goes by its file's name, with a `/` where that could
/// be mistaken for an id.
fn blank(origin: Origin) -> Pack {
    let mut label = origin.path.file_name().unwrap_or(origin.path.as_os_str()).to_string_lossy().into_owned();
    if !origin.zipped || !origin.inner.is_empty() || !label.contains('.') {
        label = format!("{label}/{}", origin.inner);
    }
    Pack {
        manifest: Manifest::unknown(&label),
        origin,
        hash: Hash::default(),
        revision: Hash::default(),
        uses_tests: false,
        files: Vec::new(),
        diagnostics: Vec::new(),
        readable: false,
        indexes: Default::default(),
    }
}

fn broken_limits(entries: &[Entry]) -> Vec<Diagnostic> {
    let help = "leave out what the game does not need, or split it into several packs";
    if entries.len() > limits::PACK_FILES {
        let message = format!("this pack has more files than the limit, {}", limits::PACK_FILES);
        return vec![Diagnostic::error(Code::Limit, message).with_help(help)];
    }
    let total = entries.iter().fold(0u64, |total, entry| total.saturating_add(entry.size));
    if total > limits::PACK_BYTES {
        let message =
            format!("this pack unpacks to {}, and the limit is {}", describe(total), describe(limits::PACK_BYTES));
        let mut problem = Diagnostic::error(Code::Limit, message).with_help(help);
        problem.file = entries.iter().max_by_key(|entry| entry.size).map(|largest| largest.path.clone());
        return vec![problem];
    }
    let too_large = entries.iter().filter_map(|Entry { path, size, .. }| {
        let (limit, what) = path::size_limit(path);
        (*size > limit).then(|| {
            let message = format!("`{path}` is {}, and the limit for {what} is {}", describe(*size), describe(limit));
            Diagnostic::error(Code::Limit, message).with_help("make it smaller, or split it").in_file(path)
        })
    });
    too_large.collect()
}

fn resolve_icon(pack: &mut Pack) {
    let Some(written) = pack.manifest.icon.take() else { return };
    let (icon, problem) = match pack.find(&written) {
        Ok(found) => (Some(found.file.path.clone()), found.warning(&written)),
        Err(why) => (None, Some(pack.not_found(&written, why))),
    };
    pack.manifest.icon = icon;
    pack.diagnostics.extend(problem.map(|problem| pack.manifest.blame(problem, &pack.manifest.icon_span)));
}

/// Hashes the pack, and gives back the `earlier` one where nothing has changed.
fn finish(mut pack: Pack, earlier: Option<&Arc<Pack>>) -> Arc<Pack> {
    // A pack in the middle of a save is still the same pack, even while its manifest cannot say so.
    if let Some(earlier) = earlier.filter(|earlier| earlier.is_identified() && pack.has_errors()) {
        if !pack.is_identified() {
            pack.manifest.id.clone_from(&earlier.manifest.id);
            pack.manifest.formerly.clone_from(&earlier.manifest.formerly);
            pack.manifest.name.clone_from(&earlier.manifest.name);
        }
        if pack.manifest.version == Version::new(0, 0, 0) {
            pack.manifest.version.clone_from(earlier.version());
        }
    }
    for problem in &mut pack.diagnostics {
        problem.pack = Some(pack.manifest.id.clone());
    }
    fn parts(file: &Arc<File>) -> [&[u8]; 2] {
        [file.path.as_bytes(), file.hash.as_ref()]
    }
    pack.uses_tests = crate::game_files::uses_tests(&pack.files);
    pack.hash = Hash::of_parts(pack.game_files().flat_map(parts));
    let errors = pack.diagnostics.iter().filter(|problem| problem.is_error()).map(|error| error.message.as_bytes());
    pack.revision = Hash::of_parts(pack.files.iter().flat_map(parts).chain(errors));
    match earlier {
        Some(earlier) if earlier.revision == pack.revision && earlier.diagnostics == pack.diagnostics => {
            earlier.clone()
        }
        _ => Arc::new(pack),
    }
}
