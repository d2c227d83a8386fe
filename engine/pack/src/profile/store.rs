//! The user's named profiles.

use std::fs;
use std::path::PathBuf;

use crate::atomic::FolderLock;
use crate::{Error, Folders, Profile, write_atomically};

/// The folder of profiles, one file each. Several programs can use it at once.
#[derive(Clone, Debug)]
pub struct Profiles {
    folder: PathBuf,
}

impl Profiles {
    /// The profiles in the user's folders.
    pub fn new(folders: &Folders) -> Self {
        Self { folder: folders.config.join("profiles") }
    }

    /// Refuses a name that could not be a file's on every system. A path that ends in `.toml` is also a name: that of
    /// a profile kept elsewhere.
    pub fn check_name(name: &str) -> Result<(), Error> {
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.len() <= 200
            && name.chars().all(|c| c.is_alphanumeric() || " _-+.,'()".contains(c));
        if is_plain || name.ends_with(".toml") {
            return Ok(());
        }
        Err(Error::new("a profile's name starts with a letter or digit, and has only those, spaces and _-+.,'()"))
    }

    /// The profile's file, which need not exist.
    pub fn path(&self, name: &str) -> PathBuf {
        if name.ends_with(".toml") { name.into() } else { self.folder.join(format!("{name}.toml")) }
    }

    /// Every profile's name, sorted. The default and the current one are always there.
    pub fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: Vec<String> =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.into())).collect();
        names.retain(|name| Self::check_name(name).is_ok());
        names.extend([Profile::DEFAULT.into(), self.current()]);
        names.sort();
        names.dedup();
        names
    }

    /// Whether it is one of the [`names`](Self::names), or a file that exists.
    pub fn exists(&self, name: &str) -> bool {
        name == Profile::DEFAULT || self.path(name).exists() || name == self.current()
    }

    /// The profile that is used where none is asked for.
    pub fn current(&self) -> String {
        let name = fs::read_to_string(self.folder.join("current")).unwrap_or_default().trim().to_owned();
        if Self::check_name(&name).is_ok() { name } else { Profile::DEFAULT.into() }
    }

    /// Makes `name` the [`current`](Self::current) profile.
    pub fn set_current(&self, name: &str) -> Result<(), Error> {
        Self::check_name(name)?;
        let (_lock, path) = (self.lock(), self.folder.join("current"));
        write_atomically(&path, name.as_bytes()).map_err(Error::io("write", &path))
    }

    /// Reads a profile. One that does not exist yet is empty.
    pub fn load(&self, name: &str) -> Result<Profile, Error> {
        Self::check_name(name)?;
        Profile::read(&self.path(name))
    }

    /// Replaces a profile, whole or not at all.
    pub fn save(&self, name: &str, profile: &Profile) -> Result<(), Error> {
        Self::check_name(name)?;
        let _lock = self.lock();
        profile.write(&self.path(name))
    }

    /// Changes a profile, without losing what another program changes at the same moment. A damaged profile is left
    /// as it is.
    pub fn update<T>(&self, name: &str, change: impl FnOnce(&mut Profile) -> T) -> Result<T, Error> {
        let _lock = self.lock();
        let before = self.load(name)?;
        let mut profile = before.clone();
        let result = change(&mut profile);
        if profile != before {
            profile.write(&self.path(name))?;
        }
        Ok(result)
    }

    /// Deletes a profile. If it was the current one, the default takes over.
    pub fn delete(&self, name: &str) -> Result<(), Error> {
        Self::check_name(name)?;
        if self.current() == name {
            self.set_current(Profile::DEFAULT)?;
        }
        let path = self.path(name);
        if path.exists() { fs::remove_file(&path).map_err(Error::io("delete", &path)) } else { Ok(()) }
    }

    fn lock(&self) -> FolderLock {
        FolderLock::take(&self.folder)
    }
}
