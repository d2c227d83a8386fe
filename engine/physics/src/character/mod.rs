//! The character controller: one kinematic capsule, moved alone against the world as it is.
//!
//! `walk` turns a player's or an agent's input into a velocity. `obstacles` gathers what that may run into, and `slide`
//! sweeps the capsule among them: along walls, up steps and slopes, and down onto the floor.

mod obstacles;
mod slide;
mod walk;

use glam::Vec3;
use obstacles::{Obstacle, Obstacles};
use slide::Mover;
use smallvec::SmallVec;
use starloom_kinds::{Character, EntityId};

use crate::{BodyProperties, BodyState, Layer, PhysicsWorld, limit_speed};

/// The speed that a character gains in each tick for which it is balanced on another.
const OFF_A_HEAD: f32 = 1.0;

/// What a character is told to do for one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharacterInput {
    /// The way to go. At a length of 1 or more it goes at its `speed`.
    pub movement: Vec3,
    /// The point to face. Without one it faces the way that it goes.
    pub aim: Option<Vec3>,
    /// Whether to jump, if it is on its feet.
    pub jump: bool,
    /// Multiplies its `speed`.
    pub pace: f32,
}

/// What a move has come to, beside the character's new state.
#[derive(Clone, Debug, Default)]
pub struct CharacterMove {
    /// The entity or planet that it stands on, if it has had to look.
    pub ground: Option<EntityId>,
    /// How running into something has changed its velocity.
    pub bump: Vec3,
    /// What it has done to the characters and loose props that it ran into. The caller passes these on.
    pub shoves: SmallVec<[Shove; 2]>,
}

/// A change to another body's velocity.
#[derive(Clone, Copy, Debug)]
pub struct Shove {
    /// Whose.
    pub entity: EntityId,
    /// In meters a second.
    pub velocity: Vec3,
}

impl PhysicsWorld {
    /// Moves one character for `dt` seconds. It changes nothing in the world, so a guest can predict with it what the host
    /// will do. `velocity_of` gives the velocity of a body that the character runs into.
    pub fn move_character(
        &self,
        (id, character): (EntityId, &Character),
        state: &mut BodyState,
        input: &CharacterInput,
        dt: f32,
        velocity_of: impl Fn(EntityId) -> Vec3,
    ) -> CharacterMove {
        let (body, was_still) = (BodyProperties::of_character(character), state.is_still);
        let (pull, up) = self.pull_and_up(state.position + state.rotation * body.offset);
        walk::accelerate(state, character, input, (pull, up), dt);
        if was_still && state.velocity == Vec3::ZERO {
            return CharacterMove::default();
        }

        let mover = Mover::new(self, Obstacles::gather(self, id, character, state, dt), character, up);
        let moved = mover.advance(state, dt);
        let (before, mut shoves) = (state.velocity, SmallVec::new());
        for &(Obstacle { entity, layer, mass, .. }, normal) in &moved.bumps {
            // No character moves a vehicle. With anything else it shares its momentum, and does not bounce.
            let share = if *layer == Layer::Vehicle { 1.0 } else { mass / (mass + character.mass) };
            let closing = (velocity_of(*entity) - state.velocity).dot(normal);
            if closing > 0.0 {
                state.velocity += normal * closing * share;
                if share < 1.0 {
                    shoves.push(Shove { entity: *entity, velocity: -normal * closing * (1.0 - share) });
                }
            }
        }
        let is_on_a_head = |&(obstacle, normal): &(&Obstacle, Vec3)| {
            obstacle.layer == Layer::Character && up.is_some_and(|up| normal.dot(up) > 0.999)
        };
        if moved.bumps.iter().any(is_on_a_head) {
            // Nobody can stand there, and a capsule that is dead center would never slide off.
            state.velocity += state.rotation * Vec3::Z * OFF_A_HEAD;
        }
        state.velocity = limit_speed(mover.deflect(state.velocity, &moved.walls));
        let bump = state.velocity - before;

        (state.position, state.is_grounded) = (moved.position, moved.ground.is_some());
        if let Some((_, up)) = moved.ground.zip(up) {
            state.velocity = state.velocity.reject_from_normalized(up);
        }
        // What stands on a prop stays awake, because the prop may break.
        let is_held = moved.ground.map_or(up.is_none(), |ground| ground.is_terrain);
        state.is_still &= is_held && !moved.was_pushed && state.velocity.length_squared() < 1e-8;
        if state.is_still {
            state.velocity = Vec3::ZERO;
        }
        CharacterMove { ground: moved.ground.map(|ground| ground.entity), bump, shoves }
    }
}
