//! The planets of a match.

use std::ops::Deref;

use glam::Vec3;
use starloom_kinds::EntityId;

use super::Globe;

/// The planets, in order of id.
#[derive(Default)]
pub struct Globes {
    all: Vec<Globe>,
    /// Each one's center, and its extent. Everything that moves scans these in every tick.
    bounds: Vec<(Vec3, f32)>,
}

impl Deref for Globes {
    type Target = [Globe];

    fn deref(&self) -> &[Globe] {
        &self.all
    }
}

impl Globes {
    /// Adds, replaces or removes the planet `id`.
    pub fn replace(&mut self, id: EntityId, globe: Option<Globe>) {
        let place = self.partition_point(|globe| globe.id < id)..self.partition_point(|globe| globe.id <= id);
        self.bounds.splice(place.clone(), globe.iter().map(|globe| (globe.center, globe.extent)));
        self.all.splice(place, globe);
    }

    /// Moves `id`, if it is a planet.
    pub fn shift(&mut self, id: EntityId, center: Vec3) {
        if let Ok(index) = self.binary_search_by_key(&id, |globe| globe.id) {
            (self.all[index].center, self.bounds[index].0) = (center, center);
        }
    }

    /// Those whose zone, scenery or shield comes within `radius` of `point`.
    pub fn near(&self, point: Vec3, radius: f32) -> impl Iterator<Item = &Globe> {
        let is_near = move |&(center, bound): &(Vec3, f32)| center.distance_squared(point) <= (bound + radius).powi(2);
        self.bounds.iter().zip(&self.all).filter_map(move |(bounds, globe)| is_near(bounds).then_some(globe))
    }
}
