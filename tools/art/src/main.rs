//! Generates the built-in packs' sounds and pictures: `cargo run -p starloom-art -- packs`.
//!
//! The results are committed, so only someone who changes a recipe runs this. Sounds need `oggenc`, from
//! `vorbis-tools`.

mod pictures;
mod sounds;

use std::error::Error;
use std::path::PathBuf;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let packs = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: starloom-art PACKS_FOLDER")?);
    pictures::write(&packs)?;
    sounds::write(&packs)?;
    Ok(())
}
