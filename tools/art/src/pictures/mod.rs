//! Icons, particle sprites and planet maps.

mod canvas;
mod games;
mod icons;
mod textures;

use std::path::Path;

use crate::Result;

/// Writes every picture into its pack.
pub fn write(packs: &Path) -> Result {
    for (name, picture) in icons::all().into_iter().chain(games::all()).chain(textures::all()) {
        let path = packs.join(name).with_extension("png");
        std::fs::create_dir_all(path.parent().unwrap_or(packs))?;
        picture.save(path)?;
    }
    Ok(())
}
