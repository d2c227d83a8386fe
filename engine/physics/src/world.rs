//! The planets, the entities and gravity.

use glam::{Quat, Vec3};
use starloom_kinds::{EntityId, Gravity};

use crate::rigid::RigidBodies;
use crate::{CollisionObject, FixedChanges, Planets, SpatialIndex, Terrain};

/// Everything that can be collided with. It answers at once after a change, with no step between.
pub struct PhysicsWorld {
    /// The planets, in order of id.
    pub planets: Planets,
    /// The characters, vehicles and props, by place.
    pub objects: SpatialIndex,
    /// Where gravity comes from.
    pub gravity: Gravity,
    /// The pull of [`Gravity::Uniform`].
    pub uniform_gravity: Vec3,
    /// What riding a track adds to that. It does not change which way is up.
    pub lean: Vec3,
    /// Where what is fixed has lately changed.
    pub fixed_changes: FixedChanges,
    pub(crate) rigid_bodies: RigidBodies,
}

impl Default for PhysicsWorld {
    fn default() -> Self {
        Self {
            planets: Planets::default(),
            objects: SpatialIndex::default(),
            gravity: Gravity::Zones,
            uniform_gravity: Vec3::ZERO,
            lean: Vec3::ZERO,
            rigid_bodies: RigidBodies::default(),
            fixed_changes: FixedChanges::default(),
        }
    }
}

impl PhysicsWorld {
    /// Adds an entity, or moves or changes it. Something fixed that moves shoves what it meets, unless its rigid body
    /// has been [dropped](Self::drop_rigid_body).
    pub fn set(&mut self, object: CollisionObject) {
        if self.rigid_bodies.contains(object.id) {
            match self.objects.get(object.id) {
                Some(old) if old.has_body_of(&object) => self.rigid_bodies.follow(&object),
                _ => self.rigid_bodies.remove(object.id),
            }
        }
        let new = object.fixed_collider();
        let old = self.objects.set(object).and_then(|old| old.fixed_collider());
        if old != new {
            old.iter().chain(&new).for_each(|it| self.fixed_changes.note(it.center, it.shape.bound()));
        }
    }

    /// Adds or replaces a planet.
    pub fn set_planet(&mut self, terrain: Terrain) {
        self.rigid_bodies.remove(terrain.id);
        self.fixed_changes.note(terrain.center, f32::INFINITY);
        self.planets.replace(terrain.id, Some(terrain));
    }

    /// Moves a planet with its scenery.
    pub fn move_planet(&mut self, id: EntityId, center: Vec3) {
        if self.planets.shift(id, center) {
            self.rigid_bodies.move_kinematic(id, center, Quat::IDENTITY);
            self.fixed_changes.note(center, f32::INFINITY);
        }
    }

    /// Takes an entity or a planet away.
    pub fn remove(&mut self, id: EntityId) {
        self.rigid_bodies.remove(id);
        if let Some(collider) = self.objects.get(id).and_then(CollisionObject::fixed_collider) {
            self.fixed_changes.note(collider.center, collider.shape.bound());
        } else if let Some(terrain) = self.planets.get(id) {
            self.fixed_changes.note(terrain.center, f32::INFINITY);
        }
        self.objects.remove(id);
        self.planets.replace(id, None);
    }

    /// The planet with this id.
    pub fn planet(&self, id: EntityId) -> Option<&Terrain> {
        self.planets.get(id)
    }

    /// Of the planets whose zone holds `point`, the one whose surface is nearest.
    pub fn planet_at(&self, point: Vec3) -> Option<&Terrain> {
        let altitude = |terrain: &Terrain| terrain.center.distance(point) - terrain.planet.radius;
        let holding = self.planets.near(point, 0.0).filter(|terrain| terrain.holds(point));
        holding.reduce(|nearest, other| if altitude(nearest) <= altitude(other) { nearest } else { other })
    }

    /// The acceleration of gravity at `point`.
    pub fn pull(&self, point: Vec3) -> Vec3 {
        match self.gravity {
            Gravity::Zones => self.planet_at(point).map_or(Vec3::ZERO, |it| -it.up(point) * it.planet.gravity),
            Gravity::InverseSquare => self.planets.iter().map(|terrain| terrain.inverse_square_pull(point)).sum(),
            Gravity::Uniform => self.uniform_gravity + self.lean,
        }
    }

    /// The way that someone standing at `point` would call up.
    pub fn up(&self, point: Vec3) -> Option<Vec3> {
        match self.gravity {
            Gravity::Uniform => (-self.uniform_gravity).try_normalize(),
            _ => self.planet_at(point).map(|terrain| terrain.up(point)).or_else(|| (-self.pull(point)).try_normalize()),
        }
    }

    /// [`pull`](Self::pull) and [`up`](Self::up), mostly for the price of one.
    pub(crate) fn pull_and_up(&self, point: Vec3) -> (Vec3, Option<Vec3>) {
        if self.gravity == Gravity::Zones
            && let Some(terrain) = self.planet_at(point)
        {
            let up = terrain.up(point);
            return (-up * terrain.planet.gravity, Some(up));
        }
        (self.pull(point), self.up(point))
    }
}
