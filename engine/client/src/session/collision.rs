//! The window's own collision world, which follows the latest snapshot, for the camera's and the pointer's raycasts.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::EntityId;
use starloom_loader::{Catalog, Definition};
use starloom_physics::{ColliderShape, CollisionObject, Hit, PhysicsWorld, Ray, Terrain};
use starloom_protocol::{BodySize, EntityView};
use starloom_render::MatchView;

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
    size: Option<BodySize>,
    definition: starloom_kinds::Id,
    pose: Transform,
    is_carried: bool,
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
        self.world.raycast(origin, direction, length, |object| !object.is_ghost && counts(object.id))
    }

    /// What a pointer meets first of what `counts`, which may be a pickup.
    pub fn pick(&self, ray: Ray3d, length: f32, counts: impl Fn(EntityId) -> bool) -> Option<Hit> {
        let ray = Ray { origin: ray.origin, direction: *ray.direction, length, thickness: 0.0 };
        self.world.cast(ray, |object| counts(object.id))
    }

    /// How far an entity's collider reaches from its middle.
    pub fn radius(&self, id: EntityId) -> f32 {
        self.world.objects.get(id).map_or(0.0, |object| object.collider.shape.bound())
    }

    fn place(&mut self, entity: &EntityView, size: Option<BodySize>, catalog: &Catalog) {
        let (id, Some(definition)) = (entity.id, Definition::find(catalog, entity.kind, entity.definition)) else {
            return;
        };
        if let Definition::Planet(planet) = definition {
            if self.world.planet(id).is_some_and(|terrain| terrain.is_current(planet, catalog)) {
                return self.world.move_planet(id, entity.position);
            }
            return self.world.set_planet(Terrain::new(id, entity.position, planet.clone(), catalog));
        }
        let mut properties = definition.body_properties(entity.scale, catalog);
        let is_ghost = properties.shape == ColliderShape::None;
        // What cannot be seen is not picked by its trigger.
        if is_ghost && matches!(definition, Definition::Prop(prop) if !prop.parts.is_empty() || prop.model.is_some()) {
            properties = definition.picked_body(entity.scale, catalog);
        }
        if let Some(BodySize { half, offset }) = size {
            (properties.shape, properties.offset) = (properties.shape.resized(half), offset);
        }
        self.world.set(CollisionObject {
            // A cape must not pull the camera in, nor a shield take the aim.
            is_ghost: is_ghost || entity.carrier.is_some(),
            ..CollisionObject::new(id, &properties, entity.position, entity.rotation)
        });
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
        let size = match_view.current.size(entity.id);
        let placement = Placement {
            id: entity.id,
            size,
            definition: entity.definition,
            pose,
            is_carried: entity.carrier.is_some(),
        };
        if before.next_if(|it| it.id == entity.id) != Some(placement) || is_reloaded {
            collision.place(entity, size, &match_view.catalog);
        }
        collision.placed.push(placement);
    }
    before.for_each(|gone| collision.world.remove(gone.id));
}

#[cfg(test)]
mod tests {
    use starloom_kinds::EntityKind;

    use super::*;

    #[test]
    fn it_follows_what_moves_goes_or_is_edited_and_only_a_pointer_meets_a_pickup() {
        let packs = |depth: f32| {
            let text = format!(
                "[prop.wall]\ncollider.size = [4, 4, {depth}]\n[prop.coin]\ncollider.shape = 'none'\nparts.a = {{}}
                trigger = {{ shape = 'box', size = [4, 4, 2] }}"
            );
            starloom_loader::load_fixture(&[("t/content/a.toml", &text)]).catalog
        };
        let prop = |id, definition: &str, z| EntityView {
            position: Vec3::Z * z,
            ..EntityView::new(EntityId(id), EntityKind::Prop, definition.into())
        };
        let mut app = App::new();
        app.init_resource::<Collision>().add_systems(Update, follow_view);
        let grown = BodySize { half: Vec3::splat(5.0), offset: Vec3::ZERO };
        let mut distances = |catalog: &Arc<Catalog>, entities| {
            let current = starloom_protocol::View { entities, sizes: vec![(EntityId(3), grown)], ..default() };
            let local_player = Some(starloom_protocol::PlayerId(1));
            app.insert_resource(MatchView { catalog: catalog.clone(), current, local_player, ..default() }).update();
            let collision = app.world().resource::<Collision>();
            let hits = [
                collision.raycast(Vec3::Y, Vec3::Z, 99.0, None),
                collision.pick(Ray3d::new(Vec3::Y, Dir3::Z), 99.0, |_| true),
            ];
            hits.map(|hit| hit.map(|hit| hit.distance.round()))
        };
        let (thin, thick) = (packs(2.0), packs(6.0));
        assert_eq!(distances(&thin, vec![prop(1, "t:coin", 5.0), prop(2, "t:wall", 10.0)]), [Some(9.0), Some(4.0)]);
        assert_eq!(distances(&thin, vec![prop(2, "t:wall", 20.0)]), [Some(19.0); 2]);
        assert_eq!(distances(&thick, vec![prop(2, "t:wall", 20.0)]), [Some(17.0); 2]);
        assert_eq!(distances(&thick, vec![prop(3, "t:wall", 20.0)]), [Some(15.0); 2]);
        let carried = EntityView { carrier: Some(EntityId(1)), ..prop(2, "t:wall", 20.0) };
        assert_eq!(distances(&thick, vec![carried]), [None, Some(17.0)]);
        assert_eq!(distances(&thick, Vec::new()), [None; 2]);
    }
}
