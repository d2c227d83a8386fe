//! The runtime, on packs written inline and a world that is only a list of entities.

mod checks;
mod fixture;
mod libraries;
mod locals;
mod modes;
mod order;
mod reloads;
mod sandbox;
mod saves;
mod trees;
mod world;
