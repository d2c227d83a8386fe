//! Rigid bodies, which keep vehicles and loose props out of everything else.
//!
//! Rapier knows only of what is about to touch something, and all else moves by plain sums. A character is in it only so
//! that a loose prop can bounce off it. The ground is not in it at all: a tumbling prop gets a slab of its own, which
//! follows the hillside under it.

mod bodies;
mod membership;
mod piles;
mod snapshot;

pub(crate) use bodies::RigidBodies;
use glam::Vec3;
use membership::Membership;
pub use snapshot::RigidBodySnapshot;
use starloom_kinds::EntityId;

use crate::{BodyState, Layer, PhysicsWorld, limit_speed};

/// A body that has something to do in a step.
#[derive(Clone, Copy, Debug)]
pub struct ActiveBody {
    /// Whose it is.
    pub id: EntityId,
    /// Before the step, and then after it.
    pub state: BodyState,
    /// What gravity adds.
    pub acceleration: Vec3,
}

/// What a step has done to the bodies that it was not given.
#[derive(Default)]
pub struct StepOutcome {
    /// Those that were shoved, as they are now.
    pub shoved: Vec<(EntityId, BodyState)>,
    /// The characters that something may have run into, and which must therefore be moved.
    pub disturbed: Vec<EntityId>,
}

impl PhysicsWorld {
    /// Moves vehicles and loose props on by `dt` seconds. The caller then [sets](Self::set) each in its new place.
    ///
    /// `active` is in order of id. It must have each fixed body that is moving or new, and each active character that
    /// [has a rigid body](Self::has_rigid_body), of which only the velocity changes. `state_of` gives any other body.
    pub fn step(
        &mut self,
        dt: f32,
        active: &mut [ActiveBody],
        state_of: impl Fn(EntityId) -> Option<BodyState>,
    ) -> StepOutcome {
        let mut membership = Membership::default();
        active.iter().for_each(|body| membership.add(self, body, dt));
        membership.apply(self, &state_of);
        let Membership { piled, disturbed, .. } = membership;
        for body in active.iter() {
            let Some(object) = self.objects.get(body.id).filter(|object| !object.is_fixed()) else { continue };
            let acceleration = limit_speed(body.acceleration * dt) / dt;
            // A sleeping body takes no notice of a change in the forces on it.
            self.rigid_bodies.write(body.id, &body.state, acceleration * object.mass, self.lean != Vec3::ZERO);
            if object.layer == Layer::Prop {
                let center = object.collider.center;
                let ground = self.planet_at(center).map(|terrain| terrain.id).and_then(|id| self.planets.get(id));
                self.rigid_bodies.keep_slab_under(object, ground);
            }
        }
        self.rigid_bodies.step(dt);
        active.iter_mut().for_each(|body| self.advance(body, &piled, dt));

        let is_idle = |id: &EntityId| active.binary_search_by_key(id, |body| body.id).is_err();
        let was_shoved = |id| {
            let (before, mut after) = state_of(id).map(|state| (state, state))?;
            self.read_rigid_body(id, &mut after);
            let has_moved = before.position.distance_squared(after.position) > 1e-6 || before.spin != after.spin;
            if has_moved || before.velocity.distance_squared(after.velocity) > 1e-3 { Some((id, after)) } else { None }
        };
        StepOutcome { shoved: self.rigid_bodies.awake().filter(is_idle).filter_map(was_shoved).collect(), disturbed }
    }

    fn advance(&self, ActiveBody { id, state, acceleration }: &mut ActiveBody, piled: &[EntityId], dt: f32) {
        let Some(object) = self.objects.get(*id).filter(|object| !object.is_fixed()) else { return };
        if !self.read_rigid_body(*id, state) && object.layer != Layer::Character {
            state.velocity = limit_speed(state.velocity + limit_speed(*acceleration * dt));
            // What rests on a prop stays awake, because the prop may break.
            let mut is_resting = false;
            if piled.binary_search(id).is_ok() {
                is_resting = self.sweep_piled(object, state, *acceleration, dt);
            } else {
                state.position += state.velocity * dt;
            }
            if object.layer == Layer::Prop {
                state.is_still = state.velocity == Vec3::ZERO && !is_resting;
            }
        }
    }

    /// Takes what Rapier decides of a body into `state`, if it has one.
    fn read_rigid_body(&self, id: EntityId, state: &mut BodyState) -> bool {
        let Some((rigid, object)) = self.rigid_bodies.read(id).zip(self.objects.get(id)) else { return false };
        match object.layer {
            Layer::Character => state.velocity = rigid.velocity,
            Layer::Vehicle => *state = BodyState { is_grounded: state.is_grounded, is_still: state.is_still, ..rigid },
            Layer::Prop => *state = BodyState { is_grounded: state.is_grounded, ..rigid },
        }
        true
    }

    /// Tells the rigid body of a character or vehicle where it has come to rest.
    pub fn rest(&mut self, id: EntityId, state: &BodyState) {
        if self.objects.get(id).is_some_and(|object| object.layer != Layer::Prop && !object.is_fixed()) {
            self.rigid_bodies.write(id, state, Vec3::ZERO, false);
        }
    }

    /// Whether an entity is in Rapier now.
    pub fn has_rigid_body(&self, id: EntityId) -> bool {
        self.rigid_bodies.contains(id)
    }

    /// How many entities and planets are.
    pub fn rigid_body_count(&self) -> usize {
        self.rigid_bodies.count()
    }

    /// Forgets an entity's contacts, so that it can be put somewhere else and shove nothing on the way.
    pub fn drop_rigid_body(&mut self, id: EntityId) {
        self.rigid_bodies.remove(id);
    }

    /// Forgets every contact. The caller wakes every body, and each then joins Rapier again as it needs to.
    pub fn reset_rigid_bodies(&mut self) {
        self.rigid_bodies = RigidBodies::default();
    }

    /// Why Rapier gave up, if it has. Its bodies have then been [reset](Self::reset_rigid_bodies).
    pub fn take_failure(&mut self) -> Option<String> {
        self.rigid_bodies.failure.take()
    }
}
