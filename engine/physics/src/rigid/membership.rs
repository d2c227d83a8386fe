//! Chooses what Rapier has to know of: the loose bodies that are about to touch something, and what they would touch.

use glam::Vec3;
use starloom_kinds::EntityId;

use super::ActiveBody;
use crate::{BodyState, CollisionObject, Layer, PhysicsWorld};

/// A rigid body is kept until everything is this much further off than when it was made, so that it is not made and
/// dropped in every other tick.
const LINGER: f32 = 0.5;

/// What one step needs.
#[derive(Default)]
pub struct Membership {
    wanted: Vec<EntityId>,
    /// Each piece after its planet.
    scenery: Vec<(EntityId, u32)>,
    /// What has a rigid body, and nothing in reach.
    alone: Vec<EntityId>,
    /// The loose bodies that are in a pile, in order of id.
    pub piled: Vec<EntityId>,
    /// The characters that something may run into.
    pub disturbed: Vec<EntityId>,
}

/// Whether it takes Rapier to keep the two apart.
fn need_contacts(one: &CollisionObject, other: &CollisionObject) -> bool {
    let is_loose_prop = |object: &CollisionObject| object.layer == Layer::Prop && !object.is_fixed();
    if one.layer == Layer::Character || other.layer == Layer::Character {
        is_loose_prop(one) || is_loose_prop(other)
    } else {
        !(one.is_fixed() && other.is_fixed())
    }
}

/// What is fixed stays solid, however many loose bodies are in it.
fn core(object: &CollisionObject) -> (Vec3, f32) {
    (object.collider.center, if object.is_fixed() { 0.0 } else { object.collider.shape.inner_radius() })
}

impl Membership {
    /// Adds whatever a body may touch in this step, and the body itself if there is any.
    pub fn add(&mut self, world: &PhysicsWorld, body: &ActiveBody, dt: f32) {
        let Some(object) = world.objects.get(body.id).filter(|object| object.is_solid()) else { return };
        let (has_body, velocity) = (world.has_rigid_body(body.id), body.state.velocity + body.acceleration * dt);
        // A parked ship has no velocity of its own, and may still be shoved along. A new wall may be in a sleeping crate.
        let may_touch = if object.is_fixed() { !body.state.is_still && world.rigid_body_count() > 0 } else { has_body };
        if velocity == Vec3::ZERO && !may_touch {
            return;
        }
        let (center, travel) = (object.collider.center, velocity.length().min(crate::MAX_SPEED) * dt * 2.0);
        let reach = object.collider.shape.bound() + travel + if has_body { LINGER } else { 0.0 };
        let before = (self.wanted.len(), self.scenery.len(), self.disturbed.len());
        let is_piled = world.objects.others_near_unless_piled(core(object), reach, |other| {
            if other.obstructs(body.id) && need_contacts(object, other) {
                self.wanted.push(other.id);
            }
            if other.layer == Layer::Character && object.layer != Layer::Character && velocity != Vec3::ZERO {
                self.disturbed.push(other.id);
            }
        });
        // Bodies in a pile pass through all that is loose until they are out of it.
        if is_piled {
            self.wanted.truncate(before.0);
            self.disturbed.truncate(before.2);
            if !object.is_fixed() {
                self.piled.push(body.id);
            }
            return;
        }
        if !object.is_fixed() && object.layer != Layer::Character {
            self.add_fixed_near(world, center, reach, object.layer == Layer::Prop);
        }
        let has_company = (self.wanted.len(), self.scenery.len()) != (before.0, before.1);
        // A loose prop tumbles on the ground, which takes real contacts.
        if has_company || (object.layer == Layer::Prop && !object.is_fixed()) {
            self.wanted.push(body.id);
        } else if has_body && !object.is_fixed() {
            self.alone.push(body.id);
        }
    }

    fn add_fixed_near(&mut self, world: &PhysicsWorld, center: Vec3, reach: f32, is_prop: bool) {
        world.objects.fixed_props_near(center, reach, |other| {
            // A prop stays in Rapier whatever is near, and so has only to bring in what is missing.
            if other.is_solid()
                && !(is_prop && world.has_rigid_body(other.id))
                && other.collider.is_within(center, reach)
            {
                self.wanted.push(other.id);
            }
        });
        for terrain in world.planets.near(center, reach) {
            terrain.scenery_near(center, reach, |piece, collider| {
                if collider.is_within(center, reach) {
                    self.scenery.push((terrain.id, piece));
                }
            });
        }
    }

    /// Makes and drops rigid bodies.
    pub fn apply(&mut self, world: &mut PhysicsWorld, state_of: impl Fn(EntityId) -> Option<BodyState>) {
        // Rapier's results depend on the order in which it is filled.
        self.wanted.sort_unstable();
        self.wanted.dedup();
        self.scenery.sort_unstable();
        self.alone.retain(|id| self.wanted.binary_search(id).is_err());
        self.alone.iter().chain(&self.piled).for_each(|&id| world.rigid_bodies.remove(id));
        for object in self.wanted.iter().filter_map(|&id| world.objects.get(id)) {
            let is_piled = || world.objects.others_near_unless_piled(core(object), core(object).1, |_| {});
            if !world.rigid_bodies.contains(object.id)
                && (object.is_fixed() || !is_piled())
                && let Some(state) = state_of(object.id)
            {
                world.rigid_bodies.insert(object, &state);
            }
        }
        for &(planet, piece) in &self.scenery {
            world.planets.get(planet).into_iter().for_each(|terrain| world.rigid_bodies.insert_scenery(terrain, piece));
        }
    }
}
