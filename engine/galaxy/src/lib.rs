//! Generates spiral galaxies from a seed and definitions.
//!
//! A [`Generator`] holds no state that changes: star `i` depends on the seed, `i` and the definitions alone, so any
//! star can be made on its own, on any thread. Its place (`shape`), its class (`race`) and each thing in its [`System`]
//! come from separate draws (`dice`), so a mod that adds a class moves no star, and one that adds stars keeps those
//! that there were. A [`Chart`] holds them all, to find those near a point, and a [`Pose`] paints their light.
//!
//! A [`Swarm`] stands apart from all that: a small cluster whose stars really do pull on each other.

mod chart;
mod dice;
mod generator;
mod names;
mod photograph;
mod placed;
mod race;
mod shape;
mod swarm;
mod system;

pub use chart::Chart;
pub use generator::{Generator, StarSummary};
pub use photograph::{Pose, smoothstep};
pub use shape::{Place, Population};
pub use swarm::{Swarm, Twinkle};
pub use system::{Body, Orbit, Sun, System};
