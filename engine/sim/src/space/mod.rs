//! Where everything is: gravity, ground, neighbors and rays.
//!
//! [`Space`] is derived from the entities in a match and is never saved, so no answer of its may depend on the order in
//! which it was filled. It answers at once after a spawn, and for entities that have no rigid body.

mod globe;
mod globes;
mod grid;
mod paths;
mod rays;
mod round;
mod shape;
mod steering;

use bevy::ecs::resource::Resource;
use glam::Vec3;
pub use globe::Globe;
use globes::Globes;
pub use grid::{Grid, Occupant, PILE};
pub use paths::find_path;
pub use rays::{Hit, Ray};
pub use shape::{ColliderShape, PosedShape};
use starloom_kinds::{EntityId, Gravity};
pub use steering::steer;

/// The planets, and everything else by place.
#[derive(Resource)]
pub struct Space {
    pub globes: Globes,
    pub grid: Grid,
    pub gravity: Gravity,
    pub uniform_gravity: Vec3,
    /// What riding a track adds to that. It does not change which way is up.
    pub lean: Vec3,
}

impl Default for Space {
    fn default() -> Self {
        Self {
            globes: Globes::default(),
            grid: Grid::default(),
            gravity: Gravity::Zones,
            uniform_gravity: Vec3::ZERO,
            lean: Vec3::ZERO,
        }
    }
}

impl Space {
    /// The planet with this id.
    pub fn globe(&self, id: EntityId) -> Option<&Globe> {
        self.globes.binary_search_by_key(&id, |globe| globe.id).ok().map(|index| &self.globes[index])
    }

    /// Of the planets whose zone holds `point`, the one whose surface is nearest.
    pub fn globe_at(&self, point: Vec3) -> Option<&Globe> {
        let altitude = |globe: &Globe| globe.center.distance(point) - globe.planet.radius;
        let mut nearest: Option<&Globe> = None;
        for globe in self.globes.near(point, 0.0).filter(|globe| globe.holds(point)) {
            nearest = nearest.filter(|nearest| altitude(nearest) <= altitude(globe)).or(Some(globe));
        }
        nearest
    }

    /// The acceleration of gravity at `point`.
    pub fn pull(&self, point: Vec3) -> Vec3 {
        match self.gravity {
            Gravity::Zones => self.globe_at(point).map_or(Vec3::ZERO, |globe| -globe.up(point) * globe.planet.gravity),
            Gravity::InverseSquare => self.globes.iter().map(|globe| globe.inverse_square_pull(point)).sum(),
            Gravity::Uniform => self.uniform_gravity + self.lean,
        }
    }

    /// The way that someone standing at `point` would call up.
    pub fn up(&self, point: Vec3) -> Option<Vec3> {
        match self.gravity {
            Gravity::Uniform => (-self.uniform_gravity).try_normalize(),
            _ => self.globe_at(point).map(|globe| globe.up(point)).or_else(|| (-self.pull(point)).try_normalize()),
        }
    }

    /// [`pull`](Self::pull) and [`up`](Self::up), mostly for the price of one.
    pub fn pull_and_up(&self, point: Vec3) -> (Vec3, Option<Vec3>) {
        match (self.gravity == Gravity::Zones).then(|| self.globe_at(point)).flatten() {
            Some(globe) => (-globe.up(point) * globe.planet.gravity, Some(globe.up(point))),
            None => (self.pull(point), self.up(point)),
        }
    }

    /// Calls `visit` with whatever may stand within `radius` of `point` and in a walker's way, in no fixed order.
    pub fn obstacles_near(
        &self,
        globe: Option<&Globe>,
        point: Vec3,
        radius: f32,
        mut visit: impl FnMut(Option<&Occupant>, &PosedShape),
    ) {
        self.grid.near(point, radius, |occupant| visit(Some(occupant), &occupant.collider));
        globe
            .into_iter()
            .flat_map(|globe| globe.scenery_near(point, radius))
            .for_each(|(_, collider)| visit(None, &collider));
    }
}
