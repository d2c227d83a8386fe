//! The options that every command takes, and what follows from them.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use starloom_pack::{BuiltIn, Error, FileStore, Folders, Library, Profile, Profiles, Sources, printable};

use crate::output::{WARN, shown};

const BUILT_IN: &[BuiltIn] = &include!(concat!(env!("OUT_DIR"), "/built_in.rs"));
const LOCAL_MODS: &str = "mods";

/// The options that every command takes.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// The only mods folder [default: your own, and ./mods beside it]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub mods: Option<PathBuf>,
    /// Whose choices to use: a profile's name, or a .toml file [default: the current profile]
    #[arg(long, global = true, value_name = "NAME", value_parser = profile_name)]
    pub profile: Option<String>,
    /// Report in JSON
    #[arg(long, global = true)]
    pub json: bool,
}

/// Parses a profile's name on the command line.
pub fn profile_name(name: &str) -> Result<String, Error> {
    Profiles::check_name(name).map(|()| name.into())
}

/// Where a command finds things, and how it reports.
#[derive(Clone)]
pub struct Context {
    /// Whether to report in JSON.
    pub json: bool,
    /// The user's folders.
    pub folders: Folders,
    /// The only mods folder, if one was asked for. It need not exist yet.
    pub only_mods: Option<PathBuf>,
    /// The profile in use. It need not exist yet.
    pub profile_name: String,
}

impl Context {
    /// Fills in the defaults.
    pub fn new(options: Options) -> Result<Self, Error> {
        let folders = Folders::locate();
        // Both are made when first written to, so a slip in either would otherwise pass for "no mods" or "no choices".
        if let Some(mods) = options.mods.as_ref().filter(|mods| !mods.exists()) {
            note!("{WARN}note{WARN:#}: there is no folder {} yet", shown(mods));
        }
        if let Some(name) = options.profile.as_ref().filter(|name| !Profiles::new(&folders).exists(name)) {
            note!(
                "{WARN}note{WARN:#}: there is no profile `{}` yet, so it starts with every pack enabled",
                printable(name)
            );
        }
        let mods = options.mods.clone().unwrap_or_else(|| folders.mods());
        if mods.exists() && !mods.is_dir() {
            return Err(Error::new(format!("the mods folder, {}, is a file", mods.display()))
                .with_help("--mods takes the folder that holds packs; to check one pack, use `starloom check PATH`"));
        }
        let profile_name = options.profile.unwrap_or_else(|| Profiles::new(&folders).current());
        Ok(Self { json: options.json, folders, only_mods: options.mods, profile_name })
    }

    /// The built-in packs, the mods folders and the profile's file.
    pub fn sources(&self) -> Sources {
        Sources {
            built_in: BUILT_IN.to_vec(),
            mods: Some(self.mods()),
            local_mods: self.local_mods(),
            named: Vec::new(),
            store: Some(FileStore::new(&self.folders)),
            profile: Some(self.profiles().path(&self.profile_name)),
        }
    }

    /// The mods folders, for changing what is in them.
    pub fn library(&self) -> Library {
        Library::new(self.mods(), self.local_mods())
    }

    fn mods(&self) -> PathBuf {
        self.only_mods.clone().unwrap_or_else(|| self.folders.mods())
    }

    fn local_mods(&self) -> Option<PathBuf> {
        let local = Path::new(LOCAL_MODS);
        let is_own = || local.canonicalize().ok() == self.mods().canonicalize().ok();
        (self.only_mods.is_none() && local.is_dir() && !is_own()).then(|| local.into())
    }

    /// The user's profiles.
    pub fn profiles(&self) -> Profiles {
        Profiles::new(&self.folders)
    }

    /// The profile in use.
    pub fn profile(&self) -> Result<Profile, Error> {
        self.profiles().load(&self.profile_name)
    }
}
