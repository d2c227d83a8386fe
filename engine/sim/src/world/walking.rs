//! Moves characters, one after another, with the character controller.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_physics::{CharacterInput, Shove};

use super::controls::orders_for;
use super::modifiers::{self, Modifiers};
use super::{ActiveSet, Body, Controls, CurrentDefinition, DT, Definition, EntityIndex, Identity, InVehicle, Stunned};
use crate::Orders;
use crate::registry::{SimBuilder, Step};
use crate::space::Space;

/// A collision that has changed a character's velocity.
#[derive(Clone, Copy)]
pub struct Bump {
    pub entity: EntityId,
    pub before: Vec3,
    pub after: Vec3,
}

/// The bumps of this tick, for [`Step::Collisions`].
#[derive(Resource, Default)]
pub struct Bumps(pub Vec<Bump>);

impl Bumps {
    pub(super) fn note(&mut self, entity: EntityId, before: Vec3, after: Vec3) {
        if before != after {
            self.0.push(Bump { entity, before, after });
        }
    }
}

/// The active characters, in order of id.
#[derive(Resource, Default)]
pub(super) struct Walkers(pub Vec<Entity>);

pub fn register(sim: &mut SimBuilder) {
    sim.derived_resource::<Bumps>();
    sim.derived_resource::<Walkers>();
    sim.system(Step::Walk, walk);
}

fn walk(
    index: Res<EntityIndex>,
    mut space: ResMut<Space>,
    mut active: ResMut<ActiveSet>,
    mut walkers: ResMut<Walkers>,
    mut bumps: ResMut<Bumps>,
    characters: Query<(&Identity, &CurrentDefinition, Option<&Modifiers>, Has<Stunned>), Without<InVehicle>>,
    controls: Query<&Controls>,
    mut bodies: Query<&mut Body>,
) {
    for entity in walkers.0.drain(..) {
        let (Ok((identity, current, modifiers, is_stunned)), Ok(body)) = (characters.get(entity), bodies.get(entity))
        else {
            continue;
        };
        let Some(Definition::Character(character)) = current.get() else { continue };
        let Orders { movement, aim, jump, .. } =
            if is_stunned { Orders::default() } else { orders_for(entity, None, &index, &controls) };
        let input = CharacterInput { movement, aim, jump, pace: modifiers::factors(modifiers).speed };
        let velocity_of =
            |id| index.living.get(&id).and_then(|&it| bodies.get(it).ok()).map_or(Vec3::ZERO, |it| it.velocity);
        let mut state = body.state();
        let moved = space.move_character((identity.id, character), &mut state, &input, DT, velocity_of);
        bumps.note(identity.id, state.velocity - moved.bump, state.velocity);

        let Ok(mut body) = bodies.get_mut(entity) else { continue };
        body.set_state(state);
        body.ground = moved.ground;
        space.set(body.collision_object(identity));
        for Shove { entity: id, velocity } in moved.shoves {
            let Some(&other) = index.living.get(&id) else { continue };
            let Ok(mut body) = bodies.get_mut(other) else { continue };
            bumps.note(id, body.velocity, body.velocity + velocity);
            (body.velocity, body.is_still) = (body.velocity + velocity, false);
            active.mark(id, other, &mut body);
        }
    }
}
