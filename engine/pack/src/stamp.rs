//! Telling that a file has not changed without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// The coarsest clock of a common file system, FAT's.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// What the file system says of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// When its contents or name last changed. Unlike `modified`, no copy or unzip can set this back.
    pub(crate) changed: Option<SystemTime>,
    /// Which file it is, where the system numbers them.
    pub(crate) inode: u64,
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().ok();
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            (SystemTime::UNIX_EPOCH.checked_add(since_epoch), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Self { size: metadata.len(), modified, changed, inode }
    }

    /// A stamp that any later write will change. A file written a moment ago has none, because a second write
    /// within the same tick of the clock would look like the first.
    pub(crate) fn settled(metadata: &Metadata) -> Option<Self> {
        let stamp = Self::of(metadata);
        if stamp.changed?.elapsed().ok()? > COARSEST_CLOCK { Some(stamp) } else { None }
    }
}
