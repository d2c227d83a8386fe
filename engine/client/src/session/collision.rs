//! The window's own collision world, which follows the latest snapshot, for the camera's and the pointer's raycasts.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::{Character, EntityId, Planet, Prop, Vehicle};
use starloom_loader::Catalog;
use starloom_physics::{BodyProperties, CollisionObject, Hit, PhysicsWorld, Ray, Terrain};
use starloom_protocol::{EntityKind, EntityView};

use crate::view::MatchView;

#[derive(Resource, Default)]
pub struct Collision {
    world: PhysicsWorld,
    /// What is in `world`, as it was put there, in order of id.
    placed: Vec<Placement>,
    /// The match and the definitions that they are of.
    source: (u64, Arc<Catalog>),
}

/// All that an entity's collider depends on, besides the catalog.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    id: EntityId,
    definition: starloom_kinds::Id,
    pose: Transform,
}

impl Collision {
    /// The first hit on a line, other than `ignore`.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, length: f32, ignore: Option<EntityId>) -> Option<Hit> {
        self.raycast_among(origin, direction, length, |other| Some(other) != ignore)
    }

    /// What a line meets first, of ground, scenery and the entities for which `counts` holds.
    pub fn raycast_among(
        &self,
        origin: Vec3,
        direction: Vec3,
        length: f32,
        counts: impl Fn(EntityId) -> bool,
    ) -> Option<Hit> {
        let ray = Ray { origin, direction: direction.try_normalize()?, length, thickness: 0.0 };
        self.world.cast(ray, |object| counts(object.id))
    }

    fn place(&mut self, entity: &EntityView, match_view: &MatchView) {
        let (id, catalog) = (entity.id, &*match_view.catalog);
        let properties = match entity.kind {
            EntityKind::Character => {
                match_view.definition::<Character>(entity).map(|it| BodyProperties::of_character(it))
            }
            EntityKind::Vehicle => match_view.definition::<Vehicle>(entity).map(|it| BodyProperties::of_vehicle(it)),
            EntityKind::Prop => {
                match_view.definition::<Prop>(entity).map(|it| BodyProperties::of_prop(it, entity.scale, catalog))
            }
            EntityKind::Planet => {
                let Some(planet) = match_view.definition::<Planet>(entity) else { return };
                if self.world.planet(id).is_some_and(|terrain| terrain.is_current(planet, catalog)) {
                    self.world.move_planet(id, entity.position);
                } else {
                    self.world.set_planet(Terrain::new(id, entity.position, planet.clone(), catalog));
                }
                return;
            }
        };
        if let Some(properties) = properties {
            self.world.set(CollisionObject::new(id, &properties, entity.position, entity.rotation));
        }
    }
}

/// Only what has moved is put in again.
pub fn follow_view(match_view: Res<MatchView>, mut collision: ResMut<Collision>, mut spare: Local<Vec<Placement>>) {
    let collision = &mut *collision;
    if collision.source.0 != match_view.generation {
        *collision = default();
    }
    let is_reloaded = !Arc::ptr_eq(&collision.source.1, &match_view.catalog);
    collision.source = (match_view.generation, match_view.catalog.clone());
    // Nothing is cast behind the menu.
    if match_view.local_player.is_none() {
        return;
    }
    std::mem::swap(&mut collision.placed, &mut spare);
    let mut before = spare.drain(..).peekable();
    for entity in match_view.current.entities.iter().filter(|entity| entity.aboard.is_none()) {
        while let Some(gone) = before.next_if(|it| it.id < entity.id) {
            collision.world.remove(gone.id);
        }
        let pose = Transform { translation: entity.position, rotation: entity.rotation, scale: entity.scale };
        let placement = Placement { id: entity.id, definition: entity.definition, pose };
        if before.next_if(|it| it.id == entity.id) != Some(placement) || is_reloaded {
            collision.place(entity, &match_view);
        }
        collision.placed.push(placement);
    }
    before.for_each(|gone| _ = collision.world.remove(gone.id));
}
