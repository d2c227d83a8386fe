//! The files that commands write. Each is checked before the work starts, and replaces only a file of its own sort.

use std::path::{Path, PathBuf};

use starloom_pack::{Error, ModList, Pack, check_output, read_packs, real_path};
use starloom_sim::{Replay, Save, StorageFile};

/// The first line of `galaxy --csv`.
pub const STAR_COLUMNS: &str = "index,x,y,z,w,star";
/// The title in the header of `galaxy --png`, which tells it from a photo or a texture.
pub const GALAXY_TITLE: &str = "Starloom galaxy";

/// What a command writes.
#[derive(Clone, Copy)]
pub enum Sort<'a> {
    Save,
    Replay,
    Storage,
    ModList,
    Stars,
    Galaxy,
    #[cfg(feature = "window")]
    Picture,
    Zip(&'a Pack),
}

impl Sort<'_> {
    pub fn check(self, path: &Path) -> Result<(), Error> {
        match self {
            Self::Save => check_output(path, "a save", |start| start.starts_with(&Save::MAGIC)),
            Self::Replay => check_output(path, "a replay", |start| start.starts_with(&Replay::MAGIC)),
            Self::Storage => check_output(path, "a storage file", |start| start.starts_with(&StorageFile::MAGIC)),
            Self::ModList => check_output(path, "a mod list", |_| ModList::read(path).is_ok()),
            Self::Stars => check_output(path, "a list of stars", |start| start.starts_with(STAR_COLUMNS.as_bytes())),
            Self::Galaxy => check_output(path, "a picture of a galaxy", |start| {
                start.starts_with(b"\x89PNG") && String::from_utf8_lossy(start).contains(GALAXY_TITLE)
            }),
            #[cfg(feature = "window")]
            Self::Picture => check_output(path, "a PNG or JPEG picture", |start| {
                matches!(image::guess_format(start), Ok(image::ImageFormat::Png | image::ImageFormat::Jpeg))
            }),
            Self::Zip(pack) => check_output(path, &format!("a zip of `{}`", pack.id()), |start| {
                start.starts_with(b"PK") && read_packs(path).iter().all(|old| pack.manifest().is_called(old.id()))
            }),
        }
    }
}

/// Checks those of a command's two outputs that were asked for, which must not be one file.
pub fn check_both(outputs: [(Sort, &Option<PathBuf>); 2]) -> Result<(), Error> {
    for (sort, path) in outputs {
        path.iter().try_for_each(|path| sort.check(path))?;
    }
    if let [(_, Some(one)), (_, Some(other))] = outputs
        && real_path(one)? == real_path(other)?
        && (one.is_file() || !one.exists())
    {
        return Err(Error::new(format!("two outputs would be written to one file, {}", one.display()))
            .with_help("give each its own name"));
    }
    Ok(())
}
