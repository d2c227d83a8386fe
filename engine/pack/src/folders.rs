//! The user's folders.

use std::path::{Path, PathBuf};

/// Where the program keeps what belongs to its user. The folders are made when first written to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folders {
    /// Settings and profiles.
    pub config: PathBuf,
    /// Mods and saves.
    pub data: PathBuf,
    /// Whatever can be made again.
    pub cache: PathBuf,
}

impl Folders {
    /// The system's usual folders, or those under `STARLOOM_HOME` where that is set.
    pub fn locate() -> Self {
        if let Some(home) = std::env::var_os("STARLOOM_HOME").filter(|home| !home.is_empty()) {
            return Self::under(Path::new(&home));
        }
        match directories::ProjectDirs::from("", "", "Starloom") {
            Some(usual) => Self {
                config: usual.config_dir().into(),
                data: usual.data_dir().into(),
                cache: usual.cache_dir().into(),
            },
            None => Self::under(Path::new(".starloom")),
        }
    }

    /// Everything under one folder.
    pub fn under(home: &Path) -> Self {
        Self { config: home.into(), data: home.into(), cache: home.join("cache") }
    }

    /// The default mods folder.
    pub fn mods(&self) -> PathBuf {
        self.data.join("mods")
    }

    /// The folder of saved games.
    pub fn saves(&self) -> PathBuf {
        self.data.join("saves")
    }
}
