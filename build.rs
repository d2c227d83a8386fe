//! Zips the built-in packs into the program.
fn main() {}
