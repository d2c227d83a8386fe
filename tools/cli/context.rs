//! The options that every command takes, and what follows from them.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use starloom_pack::{BuiltIn, Error, Folders, Profile, Profiles, Sources, printable};

use crate::output::{WARN, shown};

const BUILT_IN: &[BuiltIn] = &include!(concat!(env!("OUT_DIR"), "/built_in.rs"));
const LOCAL_MODS: &str = "mods";

/// The options that every command takes.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// The mods folder [default: ./mods where it exists, else your data folder]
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
    /// The mods folder. It need not exist yet.
    pub mods: PathBuf,
    /// The profile in use. It need not exist yet.
    pub profile_name: String,
}

impl Context {
    /// Fills in the defaults.
    pub fn new(options: Options) -> Result<Self, Error> {
        let folders = Folders::locate();
        let local = Path::new(LOCAL_MODS);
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
        let mods = options.mods.unwrap_or_else(|| if local.is_dir() { local.into() } else { folders.mods() });
        if mods.exists() && !mods.is_dir() {
            return Err(Error::new(format!("the mods folder, {}, is a file", mods.display()))
                .with_help("--mods takes the folder that holds packs; to check one pack, use `starloom check PATH`"));
        }
        let profile_name = options.profile.unwrap_or_else(|| Profiles::new(&folders).current());
        Ok(Self { json: options.json, folders, mods, profile_name })
    }

    /// The built-in packs, the mods folder and the profile's file.
    pub fn sources(&self) -> Sources {
        Sources {
            built_in: BUILT_IN.to_vec(),
            mods: Some(self.mods.clone()),
            named: Vec::new(),
            profile: Some(self.profiles().path(&self.profile_name)),
        }
    }

    /// Says so if `./mods` has taken the place of a folder in which the user has mods.
    pub fn mention_hidden_mods(&self) {
        let usual = self.folders.mods();
        let is_pack = |entry: std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let has_mods = || usual.read_dir().is_ok_and(|entries| entries.flatten().any(is_pack));
        if self.mods == Path::new(LOCAL_MODS)
            && self.mods.canonicalize().ok() != usual.canonicalize().ok()
            && has_mods()
        {
            note!("{WARN}note{WARN:#}: ./{LOCAL_MODS} is in use, so the mods in {} are not", shown(&usual));
        }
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
