//! Keeps the bytes of files that have been read, in bounded memory.
//!
//! A running pack must not depend on its files staying as they were, so it holds copies. Small files are held in memory
//! up to a budget. The rest go to unnamed temporary files, which the system frees when the last user drops them.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::{Folders, Hash, Span};

/// The largest file that is held in memory, and so the largest that needs reading in one piece.
pub(crate) const LARGEST_IN_MEMORY: u64 = 16 << 20;
/// Past this many bytes in memory, assets go to disk.
const ASSET_BUDGET: u64 = 64 << 20;
/// Past this many, text does too.
const TEXT_BUDGET: u64 = 192 << 20;
/// Files share a temporary file up to this size, so that few are open, and yet old ones are freed.
const SEGMENT_BYTES: u64 = 256 << 20;

static IN_MEMORY: AtomicU64 = AtomicU64::new(0);
/// The temporary file being filled, and how much of it is spoken for.
static FILLING: Mutex<(Weak<Segment>, u64)> = Mutex::new((Weak::new(), 0));

type Segment = Mutex<fs::File>;

pub(crate) enum Stored {
    Text(Arc<str>),
    Bytes(Arc<[u8]>),
    OnDisk(Extent),
    /// A large file that the engine has no use for, such as an author's Blender scene.
    Skipped,
    /// A file that is known only by its hash.
    Absent,
}

/// A stretch of a temporary file, which is read or written from its start on.
#[derive(Clone)]
pub(crate) struct Extent {
    segment: Arc<Segment>,
    start: u64,
    size: u64,
}

impl Stored {
    pub(crate) fn from_text(text: String) -> io::Result<Self> {
        if fits(text.len(), TEXT_BUDGET) { Ok(Self::Text(text.into())) } else { Self::spill(text.as_bytes()) }
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>) -> io::Result<Self> {
        if fits(bytes.len(), ASSET_BUDGET) { Ok(Self::Bytes(bytes.into())) } else { Self::spill(&bytes) }
    }

    fn spill(bytes: &[u8]) -> io::Result<Self> {
        let extent = Extent::reserve(bytes.len() as u64)?;
        extent.clone().write_all(bytes)?;
        Ok(Self::OnDisk(extent))
    }

    /// Hashes `size` bytes in small pieces, and copies them to disk if they are to be kept.
    pub(crate) fn from_stream(mut from: impl Read, size: u64, keep: bool) -> io::Result<(Self, Hash)> {
        let extent = keep.then(|| Extent::reserve(size)).transpose()?;
        let (mut to, mut hasher, mut piece) = (extent.clone(), blake3::Hasher::new(), vec![0; 1 << 18]);
        loop {
            let count = from.read(&mut piece)?;
            if count == 0 {
                return Ok((extent.map_or(Self::Skipped, Self::OnDisk), hasher.finalize().into()));
            }
            hasher.update(&piece[..count]);
            to.iter_mut().try_for_each(|to| to.write_all(&piece[..count]))?;
        }
    }

    /// Whether its bytes can be read.
    pub(crate) fn is_kept(&self) -> bool {
        !matches!(self, Self::Skipped | Self::Absent)
    }

    /// The same bytes, with no copy made.
    pub(crate) fn share(&self) -> Self {
        // Each of the two gives this back when it is dropped.
        IN_MEMORY.fetch_add(self.size_in_memory() as u64, Relaxed);
        match self {
            Self::Text(text) => Self::Text(text.clone()),
            Self::Bytes(bytes) => Self::Bytes(bytes.clone()),
            Self::OnDisk(extent) => Self::OnDisk(extent.clone()),
            Self::Skipped => Self::Skipped,
            Self::Absent => Self::Absent,
        }
    }

    pub(crate) fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        match self {
            Self::Text(text) => Ok(Box::new(text.as_bytes())),
            Self::Bytes(bytes) => Ok(Box::new(&bytes[..])),
            Self::OnDisk(extent) => Ok(Box::new(extent.clone())),
            Self::Skipped => Err(io::Error::other("a large file of this type is only loaded from inside assets/")),
            Self::Absent => Err(io::Error::other("it is not installed, and not in the cache")),
        }
    }

    pub(crate) fn bytes(&self) -> io::Result<Arc<[u8]>> {
        let size = match self {
            Self::Text(text) => return Ok(text.clone().into()),
            Self::Bytes(bytes) => return Ok(bytes.clone()),
            Self::OnDisk(extent) => extent.size,
            Self::Skipped | Self::Absent => 0,
        };
        // Made in place: going through a `Vec` would hold a large asset twice.
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, size as usize).collect();
        self.reader()?.read_exact(Arc::make_mut(&mut bytes))?;
        Ok(bytes)
    }

    pub(crate) fn text(&self) -> io::Result<Arc<str>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            _ => io::read_to_string(self.reader()?).map(Arc::from),
        }
    }

    /// Some of a text, without reading the rest.
    pub(crate) fn excerpt(&self, span: Span) -> Option<Cow<'_, str>> {
        match self {
            Self::Text(text) => text.get(span).map(Cow::from),
            Self::OnDisk(whole) if span.end as u64 <= whole.size => {
                let part = Extent { start: whole.start + span.start as u64, size: span.len() as u64, ..whole.clone() };
                io::read_to_string(part).ok().map(Cow::from)
            }
            _ => None,
        }
    }

    fn size_in_memory(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::OnDisk(_) | Self::Skipped | Self::Absent => 0,
        }
    }
}

/// Charges `size` bytes to the memory budget, if they fit.
fn fits(size: usize, budget: u64) -> bool {
    let size = size as u64;
    size <= LARGEST_IN_MEMORY
        && IN_MEMORY.fetch_update(Relaxed, Relaxed, |used| (used + size <= budget).then_some(used + size)).is_ok()
}

impl Drop for Stored {
    fn drop(&mut self) {
        IN_MEMORY.fetch_sub(self.size_in_memory() as u64, Relaxed);
    }
}

impl std::fmt::Debug for Stored {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} bytes in memory", self.size_in_memory())
    }
}

/// An unnamed file, in the cache folder by preference: the system's temporary folder is often itself in memory.
pub(crate) fn temporary_file() -> io::Result<fs::File> {
    let cache = Folders::locate().cache;
    fs::create_dir_all(&cache).and_then(|()| tempfile::tempfile_in(&cache)).or_else(|_| tempfile::tempfile())
}

impl Extent {
    fn reserve(size: u64) -> io::Result<Self> {
        let mut filling = FILLING.lock().unwrap_or_else(PoisonError::into_inner);
        let (segment, start) = match filling.0.upgrade() {
            Some(segment) if filling.1 + size <= SEGMENT_BYTES => (segment, filling.1),
            _ => (Arc::new(Mutex::new(temporary_file()?)), 0),
        };
        *filling = (Arc::downgrade(&segment), start + size);
        Ok(Self { segment, start, size })
    }

    /// Moves up to `wanted` bytes with `transfer`, and steps past them.
    fn advance(
        &mut self,
        wanted: usize,
        transfer: impl FnOnce(&mut fs::File, usize) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let mut file = self.segment.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start))?;
        let moved = transfer(&mut file, self.size.min(wanted as u64) as usize)?;
        self.start += moved as u64;
        self.size -= moved as u64;
        Ok(moved)
    }
}

impl Read for Extent {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.advance(into.len(), |file, count| file.read(&mut into[..count]))
    }
}

impl Write for Extent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.advance(bytes.len(), |file, count| file.write(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Diagnostic, File};

    #[test]
    fn a_problem_is_placed_alike_in_memory_and_on_disk() {
        let text = "a = \"星\"\n".repeat(999);
        let (span, _earlier) = (5005..5008, Stored::spill(b"another file").unwrap());
        let file = File::new("a.toml".into(), Hash::default(), 0, Stored::spill(text.as_bytes()).unwrap(), None);
        let expected = Diagnostic::default().in_file("a.toml").at(&text, span.clone());
        assert_eq!((file.line(span.start), file.place(Diagnostic::default(), span)), (501, expected));
    }
}
