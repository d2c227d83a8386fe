//! The `starloom` program.
fn main() {}
