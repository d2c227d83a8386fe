//! Generates spiral galaxies from a seed and definitions.
//!
//! A [`Generator`] holds no state that changes: star `i` depends on the seed, `i` and the definitions alone, so any
//! star can be made on its own, on any thread. Its place (`shape`) and its class (`classes`) come from separate draws
//! (`dice`), so a mod that adds a class moves no star, and one that adds stars keeps those that there were.

mod classes;
mod dice;
mod generator;
mod shape;

pub use generator::{Generator, PlacedStar};
pub use shape::{Place, Population};
