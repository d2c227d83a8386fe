//! Turns packs into a catalog, at start-up and on every edit.
