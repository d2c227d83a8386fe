//! Hashes this crate's sources and its libraries' versions for `DECODER_VERSION`, so that nobody has to remember to raise a number.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

const LOCK_FILE: &str = "../../Cargo.lock";

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            std::fs::read(entry.path())?.hash(&mut hasher);
        }
    }
    std::fs::read(LOCK_FILE)?.hash(&mut hasher);
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed={LOCK_FILE}");
    println!("cargo::rustc-env=SOURCES_HASH={:016x}", hasher.finish());
    Ok(())
}
