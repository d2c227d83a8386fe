//! Rapier's world, which keeps entities out of each other.
//!
//! The ground is not in it. Walkers and ships are held up by the terrain's own function, which no speed can tunnel
//! through and which adds nothing to a snapshot. A tumbling prop needs real contacts, so each gets a slab of its own
//! that follows the hillside under it.

use bevy::ecs::prelude::*;
use bevy_rapier3d::parry::partitioning::TraversalAction;
use bevy_rapier3d::rapier::prelude::*;
use glam::{Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use starloom_kinds::EntityId;
use starloom_pack::contain;

use super::body::TOP_SPEED;
use super::{Body, DT, Identity};
use crate::EntityKind;
use crate::space::Globe;

const SOLIDS: Group = Group::GROUP_1;
const LOOSE_PROPS: Group = Group::GROUP_2;
const FOOTINGS: Group = Group::GROUP_3;
/// A slab is moved once its prop has gone this far across it, since each move wakes the prop.
const FOOTING_SLACK: f32 = 0.25;
const FOOTING_HALF_DEPTH: f32 = 1.0;
/// A piece of scenery's `user_data` is its index plus this, which no entity's id reaches.
const SCENERY: u128 = 1 << 64;

/// The rigid bodies of a match. A body's `user_data` is its entity's id.
#[derive(Resource)]
pub struct Physics {
    pub world: PhysicsWorld,
    /// The pieces of scenery that each planet's body holds.
    scenery: FxHashMap<RigidBodyHandle, FxHashSet<u32>>,
    /// Why Rapier gave up. Its world then stays empty until [`life::mend_physics`](super::life::mend_physics).
    failure: Option<String>,
}

impl Default for Physics {
    fn default() -> Self {
        PhysicsWorld::new().into()
    }
}

impl From<PhysicsWorld> for Physics {
    fn from(mut world: PhysicsWorld) -> Self {
        // A save has no say in these.
        world.gravity = Vec3::ZERO;
        world.integration_parameters = IntegrationParameters {
            dt: DT,
            normalized_max_linear_velocity: TOP_SPEED,
            num_solver_iterations: 2,
            ..Default::default()
        };
        let mut scenery = FxHashMap::<_, FxHashSet<_>>::default();
        for (_, collider) in world.colliders.iter() {
            if let Some((planet, piece)) = collider.parent().zip(collider.user_data.checked_sub(SCENERY)) {
                scenery.entry(planet).or_default().insert(piece as u32);
            }
        }
        let mut physics = Self { world, scenery, failure: None };
        physics.change(|world| refuse_loops(world));
        physics
    }
}

impl Physics {
    /// Rapier trusts its indices, which a stranger's save can get wrong, so all that follows them goes through here.
    fn change<T>(&mut self, act: impl FnOnce(&mut PhysicsWorld) -> T) -> Option<T> {
        if self.failure.is_some() {
            return None;
        }
        contain(|| act(&mut self.world)).map_err(|why| *self = Self { failure: Some(why), ..Self::default() }).ok()
    }

    /// Why Rapier gave up, if it has. The caller forgets every handle.
    pub fn take_failure(&mut self) -> Option<String> {
        self.failure.take()
    }

    /// Gives an entity its rigid body, if it has a shape and no body yet.
    pub fn solidify(&mut self, identity: &Identity, body: &mut Body) {
        if body.rigid.is_some() || body.is_ghost {
            return;
        }
        let Some(shape) = body.build.shape.shared() else { return };
        let collider = ColliderBuilder::new(shape).translation(body.build.center).user_data(identity.id.0.into());
        let (rigid, collider) = match identity.kind {
            _ if body.is_fixed() => (RigidBodyBuilder::fixed(), collider.collision_groups(groups(SOLIDS, Group::ALL))),
            EntityKind::Prop => (
                RigidBodyBuilder::dynamic().angular_damping(0.8),
                collider.mass(body.build.mass).friction(0.9).collision_groups(groups(LOOSE_PROPS, Group::ALL)),
            ),
            // Walkers and ships turn by their controls alone, slide along what they touch, and a walker moves no ship.
            _ => (
                RigidBodyBuilder::dynamic()
                    .lock_rotations()
                    .dominance_group(i8::from(identity.kind == EntityKind::Vehicle)),
                collider
                    .mass(body.build.mass)
                    .friction(0.0)
                    .friction_combine_rule(CoefficientCombineRule::Min)
                    .collision_groups(groups(SOLIDS, Group::ALL)),
            ),
        };
        let rigid = rigid.pose(pose(body)).linvel(body.velocity).angvel(body.spin).user_data(identity.id.0.into());
        body.rigid = self.change(|world| world.insert(rigid, collider).0);
    }

    /// Adds a piece of a planet's scenery to the one fixed body that holds all that has been touched so far.
    pub fn solidify_scenery(&mut self, globe: &Globe, piece: u32, body: &mut Body) {
        let holder = || RigidBodyBuilder::fixed().translation(globe.center).user_data(globe.id.0.into());
        body.rigid = body.rigid.or_else(|| self.change(|world| world.insert_body(holder())));
        let Some(rigid) = body.rigid else { return };
        let collider = globe.piece(piece);
        if self.world.bodies.contains(rigid)
            && self.scenery.entry(rigid).or_default().insert(piece)
            && let Some(shape) = collider.shape.shared()
        {
            let collider = ColliderBuilder::new(shape)
                .position(Pose::from_parts(collider.center, collider.rotation))
                .collision_groups(groups(SOLIDS, Group::ALL))
                .user_data(SCENERY + u128::from(piece));
            self.change(|world| world.insert_collider(collider, Some(rigid)));
        }
    }

    /// Takes an entity's rigid body away.
    pub fn dissolve(&mut self, body: &mut Body) {
        if let Some(rigid) = body.rigid.take() {
            self.change(|world| world.remove_body(rigid));
            self.scenery.remove(&rigid);
        }
        self.remove_footing(body);
    }

    /// Brings the rigid body into line with `body`, under this acceleration.
    pub fn send(&mut self, body: &Body, acceleration: Vec3) {
        let Some(rigid) = body.rigid.and_then(|handle| self.world.bodies.get_mut(handle)) else { return };
        let has_changed = *rigid.position() != pose(body) || rigid.linvel() != body.velocity;
        if has_changed {
            rigid.set_position(pose(body), true);
            rigid.set_linvel(body.velocity, true);
        }
        rigid.reset_forces(false);
        rigid.add_force(acceleration * body.build.mass, false);
    }

    /// Moves the rigid body of something that is being carried. Unless it jumps, what is fixed shoves what it meets.
    pub fn convey(&mut self, body: &Body, is_jump: bool) {
        let Some(rigid) = body.rigid.and_then(|handle| self.world.bodies.get_mut(handle)) else { return };
        if is_jump || !body.is_fixed() {
            return rigid.set_position(pose(body), true);
        }
        rigid.set_body_type(RigidBodyType::KinematicPositionBased, true);
        rigid.set_next_kinematic_position(pose(body));
    }

    /// A sleeping body takes no notice of a change in the forces on it.
    pub fn wake(&mut self, body: &Body) {
        if let Some(rigid) = body.rigid.and_then(|handle| self.world.bodies.get_mut(handle)) {
            rigid.wake_up(true);
        }
    }

    /// Reads the outcome of a step back into `body`, and says whether Rapier has let it fall asleep.
    pub fn receive(&self, body: &mut Body) -> bool {
        let Some(rigid) = body.rigid.and_then(|handle| self.world.bodies.get(handle)) else { return false };
        (body.position, body.rotation) = (rigid.translation(), *rigid.rotation());
        (body.velocity, body.spin) = (rigid.linvel(), rigid.angvel());
        rigid.is_sleeping()
    }

    /// Keeps a loose prop's slab on the ground below it.
    pub fn keep_footing(&mut self, id: EntityId, body: &mut Body, globe: Option<&Globe>) {
        let Some(globe) = globe else { return self.remove_footing(body) };
        let ground = globe.ground_at(body.center());
        let top = |slab: &Collider| slab.position().transform_point(Vec3::Y * FOOTING_HALF_DEPTH);
        let slab = body.footing.and_then(|handle| self.world.colliders.get(handle));
        if slab.is_some_and(|slab| top(slab).distance(ground) < FOOTING_SLACK) {
            return;
        }
        let normal = globe.surface.normal(globe.up(ground));
        let place = Pose::from_parts(ground - normal * FOOTING_HALF_DEPTH, Quat::from_rotation_arc(Vec3::Y, normal));
        match body.footing.and_then(|handle| self.world.colliders.get_mut(handle)) {
            Some(slab) => slab.set_position(place),
            None => {
                let half_width = body.build.shape.bound() + 1.0;
                let slab = ColliderBuilder::cuboid(half_width, FOOTING_HALF_DEPTH, half_width)
                    .position(place)
                    .friction(0.9)
                    .collision_groups(groups(FOOTINGS, LOOSE_PROPS))
                    .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
                    .user_data(id.0.into());
                body.footing = self.change(|world| world.insert_collider(slab, None));
            }
        }
    }

    pub fn step(&mut self) {
        if !self.world.bodies.is_empty() {
            self.change(|world| world.step_with_events(&OwnFootingOnly, &()));
        }
    }

    /// The entities that the last step set in motion or left so.
    pub fn moving(&self) -> impl Iterator<Item = EntityId> {
        self.world.active_bodies().map(|(_, rigid)| EntityId(rigid.user_data as u64))
    }

    /// Whether a step has moved the rigid body away from `body`.
    pub fn has_displaced(&self, body: &Body) -> bool {
        body.rigid.and_then(|handle| self.world.bodies.get(handle)).is_some_and(|rigid| {
            rigid.translation().distance_squared(body.position) > 1e-6 || rigid.angvel() != body.spin
        })
    }

    fn remove_footing(&mut self, body: &mut Body) {
        if let Some(slab) = body.footing.take() {
            self.change(|world| world.remove_collider(slab));
        }
    }
}

/// Rapier would follow a loop in its tree of bounds until the stack overflowed, which cannot be caught as this panic
/// is.
fn refuse_loops(world: &PhysicsWorld) {
    let mut seen = FxHashSet::default();
    world.query_pipeline().bvh.traverse_indexed(None, |_, node| {
        assert!(seen.insert(node.0), "its tree of bounds has a loop");
        TraversalAction::Continue
    });
}

struct OwnFootingOnly;

impl PhysicsHooks for OwnFootingOnly {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let owner = |handle| pair.colliders.get(handle).map(|collider| collider.user_data);
        (owner(pair.collider1) == owner(pair.collider2)).then_some(SolverFlags::COMPUTE_IMPULSES)
    }
}

fn groups(member: Group, touches: Group) -> InteractionGroups {
    InteractionGroups::new(member, touches, InteractionTestMode::And)
}

fn pose(body: &Body) -> Pose {
    Pose::from_parts(body.position, body.rotation)
}
