//! Replaces files, but only while they hold what was last seen of them.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, iter};

use starloom_loader::Catalog;
use starloom_pack::{Error, decode_text, encode_like, with_plain_line_ends, write_atomically_with};
use unicode_normalization::UnicodeNormalization;

use crate::syntax::TomlDocument;

/// A file's bytes, or `None` where there is no such file.
pub type Contents = Option<Arc<[u8]>>;

/// One file of a pack that is a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub pack: String,
    /// As the loader names it.
    pub file: String,
    pub path: PathBuf,
}

impl Place {
    /// The loader composes the letters of a name, and the disk may not have.
    pub fn new(pack: &str, folder: &Path, file: &str) -> Self {
        let enter = |folder: PathBuf, name: &str| {
            let entries = iter::once(&folder).filter(|_| !name.is_ascii()).flat_map(fs::read_dir).flatten().flatten();
            let found = entries.map(|entry| entry.file_name()).find(|it| it.to_string_lossy().nfc().eq(name.chars()));
            folder.join(found.unwrap_or_else(|| name.into()))
        };
        Self { pack: pack.into(), file: file.into(), path: file.split('/').fold(folder.into(), enter) }
    }

    pub fn read(&self) -> Result<Contents, Error> {
        read(&self.path).map_err(Error::io("read", &self.path))
    }

    /// Whether `catalog` was loaded from this file while it had these contents.
    pub fn is_loaded(&self, catalog: &Catalog, contents: &Contents) -> bool {
        let file = catalog.pack(&self.pack).and_then(|loaded| loaded.pack.file(&self.file));
        let (Some(file), Some(bytes)) = (file, contents.as_deref()) else {
            return file.is_none() && contents.is_none();
        };
        let text = decode_text(bytes).map(|text| with_plain_line_ends(text.into()));
        text.is_some_and(|text| file.text().is_ok_and(|loaded| *loaded == *text))
    }

    pub fn changed_meanwhile(&self) -> Error {
        Error::new(format!("{self} has been changed elsewhere, so it was left as it is"))
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}/{}", self.pack, self.file)
    }
}

fn read(path: &Path) -> io::Result<Contents> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(bytes?.into())),
    }
}

/// A file going from one state to another.
#[derive(Clone, Debug)]
pub struct Swap {
    pub place: Place,
    pub from: Contents,
    pub to: Contents,
}

impl Swap {
    pub fn reversed(&self) -> Self {
        Self { place: self.place.clone(), from: self.to.clone(), to: self.from.clone() }
    }

    /// The same change to the file as it is now, provided that what has been edited since is on other lines.
    pub fn rebased(&self) -> Result<Self, Error> {
        let now = self.place.read()?;
        if now == self.from {
            return Ok(self.clone());
        }
        let to = now.as_deref().and_then(|now| self.merge_into(now)).ok_or_else(|| self.place.changed_meanwhile())?;
        Ok(Self { place: self.place.clone(), from: now, to: Some(to.into()) })
    }

    fn merge_into(&self, now: &[u8]) -> Option<Vec<u8>> {
        let (from, to) = (
            decode_text(self.from.as_deref().unwrap_or_default())?,
            decode_text(self.to.as_deref().unwrap_or_default())?,
        );
        let merged = TomlDocument::parse(diffy::merge(&from, &to, &decode_text(now)?).ok()?).ok()?.into_text().ok()?;
        Some(encode_like(now, &merged))
    }

    fn carry_out(&self) -> Result<(), Error> {
        let path = &self.place.path;
        if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
            return Err(
                Error::new(format!("{} is read-only", self.place)).with_help("save to another pack, as a patch")
            );
        }
        let check = || if read(path)? == self.from { Ok(()) } else { Err(io::Error::from(ErrorKind::ResourceBusy)) };
        let result = check().and_then(|()| match &self.to {
            // The slow part is the flush, so the file is compared again after it, just before the rename.
            Some(bytes) => {
                write_atomically_with(path, |file| file.write_all(bytes).and(file.sync_all()).and_then(|()| check()))
            }
            None => fs::remove_file(path),
        });
        result.map_err(|error| match error.kind() {
            ErrorKind::ResourceBusy => self.place.changed_meanwhile(),
            _ => Error::io("write", path)(error),
        })
    }
}

/// Carries out every swap, in order, or else none.
pub fn swap_all(swaps: &[Swap]) -> Result<(), Error> {
    let swaps: Vec<_> = swaps.iter().filter(|swap| swap.from != swap.to).collect();
    for (done, swap) in swaps.iter().enumerate() {
        swap.carry_out().inspect_err(|_| {
            // The first error is the one to report, and a file that cannot be put back is still whole.
            swaps[..done].iter().rev().for_each(|swap| drop(swap.reversed().carry_out()));
        })?;
    }
    Ok(())
}
