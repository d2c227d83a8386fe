//! No code: see `Cargo.toml`. With `--all-features`, `cargo tree` should show no new feature on a crate beneath Bevy.
