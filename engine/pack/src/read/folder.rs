//! Reads a pack that is a folder.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Container, Entry, Listing, Reading, assemble};
use crate::error::reason;
use crate::stamp::Stamp;
use crate::{Code, Diagnostic, Origin, limits, path};

/// Links to folders can multiply a few files into endless paths, so the walk itself has an end.
const MAX_STEPS: usize = 4 * limits::PACK_FILES;

struct OnDisk(Vec<PathBuf>);

impl Container for OnDisk {
    fn open(&mut self, key: usize) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(fs::File::open(&self.0[key])?))
    }
}

/// Reads the pack at `origin`, and of its files only those that were touched since `before`.
pub(crate) fn read(origin: Origin, before: &Reading) -> Reading {
    let (listing, mut files) = list(&origin.path.join(&origin.inner));
    let is_untouched = |entry: &Entry| entry.stamp.is_some() && before.stamps.get(&entry.path) == entry.stamp.as_ref();
    if matches!(&before.packs[..], [pack] if pack.diagnostics().is_empty())
        && listing.problems.is_empty()
        && listing.entries.len() == before.packs[0].files().len()
        && listing.entries.iter().all(is_untouched)
    {
        return before.clone();
    }
    let stamps = listing.entries.iter().filter_map(|entry| Some((entry.path.clone(), entry.stamp?))).collect();
    Reading { stamps, changed: listing.changed, ..Reading::of(vec![assemble(origin, listing, &mut files, before)]) }
}

fn list(root: &Path) -> (Listing, OnDisk) {
    let (mut listing, mut files) = (Listing::default(), Vec::new());
    let real_root = fs::canonicalize(root).unwrap_or_else(|_| root.into());
    let inside = |full: &Path| path::from_disk(full.strip_prefix(root).ok()?);
    let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
    let mut steps = 0..MAX_STEPS;
    while let Some(step) = walk.next() {
        if steps.next().is_none() || listing.entries.len() > limits::PACK_FILES {
            let message = format!("this pack has more files than the limit, {}", limits::PACK_FILES);
            listing = Listing { refusal: Some(Diagnostic::error(Code::Limit, message)), ..Listing::default() };
            // Only the manifest is still wanted, to say which pack this is.
            files = vec![root.join(crate::MANIFEST)];
            let size =
                fs::symlink_metadata(&files[0]).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
            listing.entries.extend(size.map(|size| Entry::new(crate::MANIFEST.into(), size, 0)));
            break;
        }
        let full = step.as_ref().map_or_else(|error| error.path().unwrap_or(root), |entry| entry.path()).to_owned();
        let is_folder = step.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
        let is_link =
            step.as_ref().map_or_else(|error| error.depth() > 0 && full.is_symlink(), |entry| entry.path_is_symlink());
        let path = inside(&full).filter(|path| !path.split('/').any(path::is_litter));
        let strays =
            is_link && (step.is_err() || !fs::canonicalize(&full).is_ok_and(|real| real.starts_with(&real_root)));
        if is_folder && (strays || path.is_none()) {
            walk.skip_current_dir();
        }
        let Some(path) = path else { continue };
        if strays {
            listing.leave_out_link(&path);
            continue;
        }
        match step.and_then(|entry| entry.metadata()).map_err(io::Error::from) {
            Ok(metadata) if metadata.is_file() => {
                if path::is_in_use(&path) {
                    listing.changed = listing.changed.max(Stamp::of(&metadata).changed);
                }
                listing.entries.push(Entry {
                    stamp: Stamp::settled(&metadata),
                    is_in_code_page: full.strip_prefix(root).is_ok_and(|inner| inner.to_str().is_none()),
                    ..Entry::new(path, metadata.len(), files.len())
                });
                files.push(full);
            }
            Ok(metadata) if metadata.is_dir() => {}
            Ok(_) => listing.leave_out(&path, Code::Unreadable, "is a pipe or a device, not a file", "delete it"),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) if path.is_empty() => {
                let message = format!("cannot read the folder {}: {}", root.display(), reason(&error.kind().into()));
                listing.problems.push(Diagnostic::error(Code::Unreadable, message).with_help("check its permissions"));
            }
            Err(error) => {
                let why = format!("cannot be read: {}", reason(&error.kind().into()));
                listing.leave_out(&path, Code::Unreadable, &why, "check its permissions");
            }
        }
    }
    (listing, OnDisk(files))
}
