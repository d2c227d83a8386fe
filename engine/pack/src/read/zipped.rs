//! Reads the packs in a zip.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::sync::Arc;

use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipArchive};

use super::contents::Exactly;
use super::{Container, Entry, Listing, Reading, assemble, refused, unused};
use crate::error::reason;
use crate::limits::{self, describe};
use crate::path::{self, Marker};
use crate::stamp::Stamp;
use crate::{Code, Diagnostic, Origin, Pack, stored};

/// A zip may hold several packs, folders and litter, but not endlessly many.
const MAX_ENTRIES: usize = 4 * limits::PACK_FILES;
const MAX_BYTES: u64 = 4 * limits::PACK_BYTES;
/// A zip up to this size is read with one call to the system.
const SMALL: u64 = 1 << 20;
/// Real images, sounds and models unpack to less than this many times their packed size.
const USUAL_RATIO: u64 = 32;

impl<R: Read + Seek> Container for ZipArchive<R> {
    fn open(&mut self, key: usize) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.by_index(key)?))
    }

    /// Unpacking alone is several times as fast as hashing and keeping what comes out.
    fn verify(&mut self, entry: &Entry) -> io::Result<()> {
        let packed = self.by_index_data(entry.key)?.compressed_size();
        if entry.size > SMALL.max(packed.saturating_mul(USUAL_RATIO)) {
            let from = Exactly { from: self.open(entry.key)?, left: entry.size };
            io::copy(&mut BufReader::with_capacity(1 << 18, from), &mut io::sink())?;
        }
        Ok(())
    }
}

/// Reads the zip at `origin`, unless it is untouched since `before`.
pub(crate) fn read(origin: Origin, before: &Reading) -> Reading {
    let (mut stamp, mut changed) = (None, None);
    let opened = fs::File::open(&origin.path).and_then(|mut file| {
        let metadata = file.metadata()?;
        (stamp, changed) = (Stamp::settled(&metadata), Stamp::of(&metadata).changed);
        if stamp.is_some() && stamp == before.stamp {
            return Ok(before.clone());
        }
        if metadata.len() > SMALL {
            return Ok(read_from(BufReader::with_capacity(1 << 16, file), origin.clone(), before));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        file.by_ref().take(2 * SMALL).read_to_end(&mut bytes)?;
        Ok(read_from(Cursor::new(&bytes[..]), origin.clone(), before))
    });
    match opened {
        // A failure may be the system's, such as a full disk, and so is worth another try.
        Ok(reading) => {
            Reading { stamp: stamp.filter(|_| reading.packs.iter().all(|pack| pack.is_readable())), changed, ..reading }
        }
        Err(error) => {
            let problem = Diagnostic::error(Code::Unreadable, format!("cannot read {origin}: {}", reason(&error)));
            Reading::failed(origin, problem, before)
        }
    }
}

/// Reads a zip from anywhere.
pub(crate) fn read_from(from: impl Read + Seek, origin: Origin, before: &Reading) -> Reading {
    let (mut allowance, mut warnings) = (MAX_BYTES, Vec::new());
    match packs_in(from, &origin, before, &mut allowance, &mut warnings) {
        Ok(packs) => Reading { warnings, ..Reading::of(packs) },
        Err(problem) => Reading::failed(origin, *problem, before),
    }
}

/// `origin.inner` is empty, or else the path of this zip inside another. `allowance` is shared between them.
fn packs_in(
    mut from: impl Read + Seek,
    origin: &Origin,
    before: &Reading,
    allowance: &mut u64,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Arc<Pack>>, Box<Diagnostic>> {
    let name = origin.path.join(&origin.inner).components().as_path().display().to_string();
    let mut head = Vec::new();
    let size = from.by_ref().take(16).read_to_end(&mut head).and_then(|_| from.seek(io::SeekFrom::End(0))).unwrap_or(0);
    // Opening a zip makes room for as many entries as it claims, up to one a byte, so a large one is counted first.
    if size > MAX_ENTRIES as u64
        && ZipIterable::try_new(&mut from, Default::default()).is_ok_and(|zip| zip.len() > MAX_ENTRIES)
    {
        let message = format!("{name} has more files than the limit for a pack, {}", limits::PACK_FILES);
        return Err(Diagnostic::error(Code::Limit, message).into());
    }
    let mut zip = ZipArchive::new(from).map_err(|_| not_a_zip(&name, &head))?;
    let Index { entries, links, refusal } = index(&mut zip, &name)?;
    let (mut listings, strays) = group(entries, links);
    let mut inner_zips: Vec<_> = strays.iter().filter(|entry| path::is_archive(&entry.path)).collect();
    if listings.is_empty() && inner_zips.is_empty() {
        let mut stray_files = unused::StrayFiles::default();
        strays.iter().for_each(|entry| stray_files.note(&entry.path));
        warnings.push(stray_files.no_manifest(&name));
    } else if !origin.inner.is_empty() {
        warnings.extend(inner_zips.drain(..).map(|entry| unused::nested_archive(&name, &entry.path)));
    }
    // Beside a pack these may be anything, such as a repository's website, so they must not fail the download.
    let bare: BTreeSet<_> = strays.iter().filter_map(root_of_definitions).collect();
    warnings.extend(bare.iter().map(|root| unused::StrayFiles::default().no_manifest(format_args!("{name}/{root}"))));

    let wanted = listings.values().flat_map(|listing| &listing.entries).chain(inner_zips.iter().copied());
    let claimed = wanted.fold(0u64, |total, entry| total.saturating_add(entry.size));
    let refusal = refusal.or_else(|| (claimed > *allowance).then(|| too_large(&name, claimed)));
    *allowance = allowance.saturating_sub(claimed);
    if let Some(refusal) = refusal {
        if listings.len() != 1 {
            return Err(refusal.into());
        }
        // The manifest is still read, so that the report can say which pack this is.
        listings.values_mut().for_each(|listing| listing.refusal = Some(refusal.clone()));
    }

    let within = |inner: &str| {
        let inner = format!("{}/{inner}", origin.inner).trim_matches('/').into();
        Origin { inner, ..origin.clone() }
    };
    let mut packs: Vec<_> =
        listings.into_iter().map(|(root, listing)| assemble(within(&root), listing, &mut zip, before)).collect();
    for entry in inner_zips.into_iter().take_while(|_| claimed <= MAX_BYTES) {
        let origin = within(&entry.path);
        let unpacked = unpack(&mut zip, entry).map_err(|_| not_a_zip(&name, b"PK").into());
        let found = unpacked.and_then(|file| packs_in(BufReader::new(file), &origin, before, allowance, warnings));
        packs.extend(found.unwrap_or_else(|problem| vec![refused(origin, *problem, None)]));
    }
    Ok(packs)
}

fn unpack(zip: &mut dyn Container, entry: &Entry) -> io::Result<fs::File> {
    zip.verify(entry)?;
    let mut file = stored::temporary_file()?;
    io::copy(&mut Exactly { from: zip.open(entry.key)?, left: entry.size }, &mut file)?;
    file.rewind().map(|()| file)
}

#[derive(Default)]
struct Index {
    /// With paths from the zip's root.
    entries: Vec<Entry>,
    /// Each symbolic link, and the path that it leads to if that is inside the zip.
    links: Vec<(String, Option<String>)>,
    refusal: Option<Diagnostic>,
}

fn index<R: Read + Seek>(zip: &mut ZipArchive<R>, name: &str) -> Result<Index, Box<Diagnostic>> {
    let mut index = Index::default();
    let remake = "make the zip again with your system's own tool, or with `starloom pack`";
    if zip.has_duplicate_names() {
        index.refusal =
            Some(Diagnostic::error(Code::DuplicateFile, format!("{name} has two files of one name")).with_help(remake));
    }
    for key in 0..zip.len() {
        let entry = zip.by_index_data(key).map_err(|_| not_a_zip(name, b"PK"))?;
        let written = entry.name().map_err(|_| not_a_zip(name, b"PK"))?;
        // The format's own reading of such a name is code page 437, which is right only for some Western ones.
        let is_in_code_page = str::from_utf8(entry.name_raw()).is_err();
        let written = if is_in_code_page { path::from_code_page(&written).into() } else { written };
        // Some tools mark a folder only by its attributes.
        let is_folder = entry.size() == 0 && entry.unix_mode().is_some_and(|mode| mode & 0o170_000 == 0o040_000);
        if is_folder || written.ends_with(['/', '\\']) {
            continue;
        }
        let Some(path) = path::normalize(&written) else {
            let message = format!("{name} has a file that would land outside it, `{written:.200}`");
            index.refusal = Some(Diagnostic::error(Code::OutsidePack, message).with_help(remake));
            continue;
        };
        if path.is_empty() || path.split('/').any(path::is_litter) {
            continue;
        }
        if entry.encrypted() {
            let problem = Diagnostic::error(Code::EncryptedZip, format!("{name} is encrypted with a password"));
            return Err(problem.with_help("unzip it with the password, and put the folder in its place").into());
        }
        if ![CompressionMethod::STORE, CompressionMethod::DEFLATE, CompressionMethod::DEFLATE64]
            .contains(&entry.compression())
        {
            let message =
                format!("{name} uses a compression method other than Deflate, such as BZip2, LZMA or Zstandard");
            return Err(Diagnostic::error(Code::UnsupportedZip, message)
                .with_help(format!("unzip it, or {remake}"))
                .into());
        }
        if entry.is_symlink() {
            let target = zip.open(key).and_then(|link| io::read_to_string(link.take(4096))).ok();
            let target = target.filter(|target| !path::is_absolute(target));
            let target = target.and_then(|target| path::normalize(&format!("{}{target}", path::folder(&path))));
            index.links.push((path, target));
        } else {
            index.entries.push(Entry { is_in_code_page, ..Entry::new(path, entry.size(), key) });
        }
    }
    Ok(index)
}

/// Sorts entries into packs, by the folder that holds the manifest. Also returns the entries outside any.
fn group(mut entries: Vec<Entry>, links: Vec<(String, Option<String>)>) -> (BTreeMap<String, Listing>, Vec<Entry>) {
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    let marked = |marker| {
        let found = entries.iter().filter(|entry| path::marker(path::file_name(&entry.path)) == Some(marker));
        found.map(|entry| path::folder(&entry.path).to_owned()).collect::<Vec<_>>()
    };
    let mut roots = [marked(Marker::Manifest), marked(Marker::Misnamed)].concat();
    if roots.is_empty() {
        // Definitions with no manifest were meant as a pack, and their author should hear what is missing.
        roots.extend(entries.iter().find_map(root_of_definitions).map(String::from));
    }
    // A manifest inside a pack, such as an example, is only one of its files.
    roots.sort();
    roots.dedup_by(|inner, outer| inner.starts_with(outer.as_str()));

    let root_of = |path: &str| {
        roots[..roots.partition_point(|root| root.as_str() <= path)].last().filter(|root| path.starts_with(*root))
    };
    let mut listings: BTreeMap<String, Listing> = BTreeMap::new();
    for (path, target) in links {
        let Some(root) = root_of(&path) else { continue };
        let listing = listings.entry(root.clone()).or_default();
        let target = target.filter(|target| target.starts_with(root));
        match target.and_then(|target| entries.binary_search_by(|entry| entry.path.cmp(&target)).ok()) {
            Some(found) => listing.entries.push(Entry { path: path[root.len()..].into(), ..entries[found].clone() }),
            None => listing.leave_out_link(&path[root.len()..]),
        }
    }
    let mut strays = Vec::new();
    for mut entry in entries {
        let Some(root) = root_of(&entry.path) else {
            strays.push(entry);
            continue;
        };
        entry.path.drain(..root.len());
        listings.entry(root.clone()).or_default().entries.push(entry);
    }
    (listings, strays)
}

/// If `entry` is TOML in a `content` folder, the folder that holds that.
fn root_of_definitions(entry: &Entry) -> Option<&str> {
    let root = path::folder(&entry.path).strip_suffix("content/")?;
    if path::has_extension(&entry.path, &["toml"]) && (root.is_empty() || root.ends_with('/')) {
        Some(root)
    } else {
        None
    }
}

fn too_large(name: &str, claimed: u64) -> Diagnostic {
    let message = format!(
        "{name} unpacks to {}, and the limit for a pack is {}",
        describe(claimed),
        describe(limits::PACK_BYTES)
    );
    Diagnostic::error(Code::Limit, message)
}

/// Says what a file that does not open as a zip really is, going by its first bytes.
fn not_a_zip(name: &str, head: &[u8]) -> Diagnostic {
    let other_archive = |kind: &str| {
        Diagnostic::error(Code::NotAZip, format!("{name} is {kind} archive, and only zips and folders can be packs"))
            .with_help("unpack it, and put the folder in its place")
    };
    let damaged = |what: &str| {
        Diagnostic::error(Code::DamagedZip, format!("{name} is {what}")).with_help("download or make it again")
    };
    match head.trim_ascii_start() {
        [b'P', b'K', ..] => damaged("cut off or damaged"),
        [b'R', b'a', b'r', b'!', ..] => other_archive("a RAR"),
        [b'7', b'z', ..] => other_archive("a 7-Zip (7z)"),
        [0x1f, 0x8b, ..] => other_archive("a gzip"),
        _ if path::has_extension(name, &["rar"]) => other_archive("a RAR"),
        _ if path::has_extension(name, &["7z"]) => other_archive("a 7-Zip (7z)"),
        [] => damaged("empty, as after a download that was cut off"),
        [b'<', ..] => damaged("a web page, and not the zip that it links to"),
        start if start.starts_with(b"version https://") => {
            damaged("a Git LFS pointer, and not the zip that it stands for")
        }
        _ => damaged("not a zip"),
    }
}
