//! Chooses what Rapier has to know of: only what is about to touch something. All else moves by plain sums.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::EntityId;

use super::{Aboard, ActiveSet, Body, DT, EntityIndex, Identity, Physics};
use crate::EntityKind;
use crate::space::{PILE, Space};

/// A rigid body is kept until everything is this much further off than when it was made, so that it is not made and
/// dropped in every other tick.
const LINGER: f32 = 0.5;

/// What one tick needs. It is kept only for its memory.
#[derive(Default)]
pub struct Needs {
    entities: Vec<EntityId>,
    /// Each with its planet.
    scenery: Vec<(EntityId, u32)>,
    /// What has a rigid body, and nothing in reach.
    loners: Vec<(EntityId, Entity)>,
    /// What has a rigid body, and has been put into a pile.
    piled: Vec<Entity>,
}

/// What is fixed stays solid, however many loose bodies are in it.
fn pile_radius(body: &Body) -> f32 {
    if body.is_fixed() { 0.0 } else { body.build.shape.inner_radius() }
}

impl Needs {
    /// Adds whatever a moving entity may touch in this tick, and the entity itself if there is any.
    fn add(&mut self, entity: Entity, identity: &Identity, body: &Body, space: &Space) {
        let (center, has_body) = (body.center(), body.rigid.is_some());
        let reach = body.build.shape.bound() + body.velocity.length() * DT * 2.0 + if has_body { LINGER } else { 0.0 };
        let has_company = space.grid.any_near(center, reach, |other| other.obstructs(identity.id));
        // Entities spawned in a pile pass through each other until they are out of it.
        if has_company && !has_body && space.grid.has_pile_at(center, pile_radius(body)) {
            return;
        }
        if has_company {
            let (before, radius, mut sunk) = (self.entities.len(), pile_radius(body), 0);
            space.grid.near(center, reach, |other| {
                if other.obstructs(identity.id) {
                    self.entities.push(other.id);
                    sunk += usize::from(other.is_sunk_in(center, radius));
                }
            });
            if sunk > PILE {
                self.entities.truncate(before);
                return self.piled.push(entity);
            }
        }
        let scenery_before = self.scenery.len();
        for globe in space.globes.near(center, reach).filter(|_| !body.is_fixed()) {
            let touched = globe.scenery_near(center, reach).filter(|(_, collider)| collider.is_within(center, reach));
            self.scenery.extend(touched.map(|(piece, _)| (globe.id, piece)));
        }
        // A loose prop tumbles on the ground, which takes real contacts.
        if has_company || self.scenery.len() > scenery_before || identity.kind == EntityKind::Prop {
            self.entities.push(identity.id);
        } else if has_body && !body.is_fixed() {
            self.loners.push((identity.id, entity));
        }
    }
}

/// Gives rigid bodies to what may touch in this tick, and takes them from walkers and ships that are in the clear.
pub fn choose_rigid_bodies(
    space: Res<Space>,
    index: Res<EntityIndex>,
    mut active: ResMut<ActiveSet>,
    mut physics: ResMut<Physics>,
    mut entities: Query<(&Identity, &mut Body, Has<Aboard>)>,
    mut needs: Local<Needs>,
) {
    for entity in active.in_order() {
        let Ok((identity, body, is_aboard)) = entities.get(entity) else { continue };
        // A parked ship has no velocity of its own, and may still be shoved along.
        let may_move = body.velocity != Vec3::ZERO || (body.rigid.is_some() && !body.is_fixed());
        if may_move && !is_aboard && !body.is_ghost {
            needs.add(entity, identity, body, &space);
        }
    }
    let Needs { entities: wanted, scenery, loners, piled } = &mut *needs;
    // Rapier's results depend on the order in which it is filled.
    wanted.sort_unstable();
    wanted.dedup();
    scenery.sort_unstable();
    let unwanted = loners.drain(..).filter(|(id, _)| wanted.binary_search(id).is_err());
    for entity in unwanted.map(|(_, entity)| entity).chain(piled.drain(..)) {
        if let Ok((_, mut body, _)) = entities.get_mut(entity) {
            physics.dissolve(&mut body);
        }
    }
    for &entity in wanted.drain(..).filter_map(|id| index.living.get(&id)) {
        if let Ok((identity, mut body, _)) = entities.get_mut(entity)
            && body.rigid.is_none()
            && !space.grid.has_pile_at(body.center(), pile_radius(&body))
        {
            physics.solidify(identity, &mut body);
        }
    }
    for (planet, piece) in scenery.drain(..) {
        let found = index.living.get(&planet).and_then(|&entity| entities.get_mut(entity).ok());
        if let Some(((_, mut body, _), globe)) = found.zip(space.globe(planet)) {
            physics.solidify_scenery(globe, piece, &mut body);
        }
    }
}
