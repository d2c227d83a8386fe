//! Which packs can be written to, and making one that can.

use std::path::{Path, PathBuf};

use starloom_loader::Loaded;
use starloom_pack::{Error, FORMAT, Library, MANIFEST, Pack, Sources, is_valid_id, suggest_id, write_atomically};

/// Which packs can be written to, and where new ones go.
#[derive(Clone, Debug, Default)]
pub struct WritablePacks {
    library: Option<Library>,
    /// In a checkout, the folder that each built-in zip was made from, by the zip's name.
    checked_out: Vec<(&'static str, PathBuf)>,
}

impl WritablePacks {
    /// The packs of these sources.
    pub fn new(sources: &Sources) -> Self {
        let folders = sources.built_in.iter().filter_map(|pack| Some((pack.name, PathBuf::from(pack.folder?))));
        Self {
            library: sources.mods.clone().map(|mods| Library::new(mods, sources.local_mods.clone())),
            checked_out: folders.filter(|(_, it)| it.join(MANIFEST).is_file()).collect(),
        }
    }

    /// The folder in which a pack can be edited. A zip has none, unless it is built in and its source is at hand.
    pub fn folder_of(&self, pack: &Pack) -> Option<PathBuf> {
        let is_its = |name: &str| pack.is_built_in() && pack.origin().path.ends_with(name);
        pack.origin().folder().or_else(|| Some(self.checked_out.iter().find(|(name, _)| is_its(name))?.1.clone()))
    }

    /// Makes a pack with nothing in it in the mods folder. The next reload has it.
    pub fn create(&self, loaded: &Loaded, id: &str) -> Result<PathBuf, Error> {
        let Some(library) = &self.library else {
            return Err(Error::new("mods are switched off, so no pack can be made"));
        };
        if !is_valid_id(id) {
            return Err(Error::new("an id is a small letter, then small letters, digits and `_`")
                .with_help(format!("try `{}`", suggest_id(id))));
        }
        if loaded.report(id).is_some() {
            return Err(Error::new(format!("there is already a pack `{id}`")).with_help("choose another id"));
        }
        let manifest = format!("format = {FORMAT}\nid = \"{id}\"\nversion = \"0.1.0\"\n");
        let fill = |folder: &Path| {
            write_atomically(&folder.join(MANIFEST), manifest.as_bytes()).map_err(Error::io("write to", folder))
        };
        library.create(id, fill)
    }
}
