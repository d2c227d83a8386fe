//! Planets: their ground, and what grows on it.

mod surface;
mod terrain;

use glam::Vec3;
use starloom_kinds::EntityId;
pub use surface::{Scenery, Surface};
pub use terrain::Terrain;

/// The planets, in order of id.
#[derive(Default)]
pub struct Planets(Vec<Entry>);

/// Everything that moves scans these in every tick, so they are small.
struct Entry {
    id: EntityId,
    center: Vec3,
    extent: f32,
    terrain: Box<Terrain>,
}

impl Planets {
    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Terrain> {
        self.0.iter().map(|entry| &*entry.terrain)
    }

    /// Those whose zone, scenery or shield comes within `radius` of `point`.
    pub fn near(&self, point: Vec3, radius: f32) -> impl Iterator<Item = &Terrain> {
        let is_near = move |entry: &&Entry| entry.center.distance_squared(point) <= (entry.extent + radius).powi(2);
        self.0.iter().filter(is_near).map(|entry| &*entry.terrain)
    }

    fn find(&self, id: EntityId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&id, |entry| entry.id)
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<&Terrain> {
        Some(&self.0[self.find(id).ok()?].terrain)
    }

    /// Adds, replaces or removes the planet `id`.
    pub(crate) fn replace(&mut self, id: EntityId, terrain: Option<Terrain>) {
        let place = self.find(id).map_or_else(|at| at..at, |at| at..at + 1);
        let entry = terrain.map(|it| Entry { id, center: it.center, extent: it.extent, terrain: it.into() });
        self.0.splice(place, entry);
    }

    /// Moves `id`, and says whether it is a planet.
    pub(crate) fn shift(&mut self, id: EntityId, center: Vec3) -> bool {
        let Ok(index) = self.find(id) else { return false };
        let entry = &mut self.0[index];
        (entry.center, entry.terrain.center) = (center, center);
        true
    }
}
