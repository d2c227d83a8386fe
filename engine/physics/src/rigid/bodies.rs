//! Rapier's world, by entity.

use glam::{Quat, Vec3};
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group, IntegrationParameters,
    InteractionGroups, InteractionTestMode, PairFilterContext, PhysicsHooks, PhysicsWorld, RigidBody, RigidBodyBuilder,
    RigidBodyHandle, RigidBodyType, SolverFlags,
};
use rustc_hash::{FxHashMap, FxHashSet};
use starloom_kinds::EntityId;
use starloom_pack::contain;

use crate::convert::{Convert, pose};
use crate::{BodyState, CollisionObject, Layer, MAX_SPEED, Terrain};

const SOLIDS: Group = Group::GROUP_1;
const LOOSE_PROPS: Group = Group::GROUP_2;
/// What only loose props touch: slabs and characters.
const FOR_PROPS: Group = Group::GROUP_3;
/// A slab is moved once its prop has gone this far across it, since each move wakes the prop.
const SLAB_SLACK: f32 = 0.25;
const SLAB_HALF_DEPTH: f32 = 1.0;
const FRICTION: f32 = 0.9;
/// A piece of scenery's `user_data` is its index plus this, which no entity's id reaches.
const SCENERY: u128 = 1 << 64;

/// Each body's and collider's `user_data` is its entity's id, so all else here follows from Rapier's own state.
#[derive(Default)]
pub struct RigidBodies {
    pub world: PhysicsWorld,
    handles: FxHashMap<EntityId, RigidBodyHandle>,
    slabs: FxHashMap<EntityId, ColliderHandle>,
    /// The pieces of scenery that each planet's body holds.
    scenery: FxHashMap<EntityId, FxHashSet<u32>>,
    dynamic_count: usize,
    /// Why Rapier gave up. Its world stays empty until this is taken.
    pub failure: Option<String>,
}

fn entity(user_data: u128) -> EntityId {
    EntityId(user_data as u64)
}

impl From<PhysicsWorld> for RigidBodies {
    fn from(world: PhysicsWorld) -> Self {
        let mut all = Self::default();
        for (handle, body) in world.bodies.iter() {
            all.handles.insert(entity(body.user_data), handle);
            all.dynamic_count += usize::from(body.is_dynamic());
        }
        for (handle, collider) in world.colliders.iter() {
            let parent = collider.parent().and_then(|parent| world.bodies.get(parent));
            match (parent, collider.user_data.checked_sub(SCENERY)) {
                (Some(planet), Some(piece)) => {
                    all.scenery.entry(entity(planet.user_data)).or_default().insert(piece as u32);
                }
                (None, _) => _ = all.slabs.insert(entity(collider.user_data), handle),
                _ => {}
            }
        }
        Self { world, ..all }
    }
}

impl RigidBodies {
    /// A panic in Rapier costs the match its contacts, and nothing else.
    fn change<T>(&mut self, act: impl FnOnce(&mut PhysicsWorld) -> T) -> Option<T> {
        if self.failure.is_some() {
            return None;
        }
        contain(|| act(&mut self.world)).map_err(|why| *self = Self { failure: Some(why), ..Self::default() }).ok()
    }

    pub fn contains(&self, id: EntityId) -> bool {
        self.handles.contains_key(&id)
    }

    pub fn count(&self) -> usize {
        self.handles.len()
    }

    fn get(&self, id: EntityId) -> Option<&RigidBody> {
        self.world.bodies.get(*self.handles.get(&id)?)
    }

    fn get_mut(&mut self, id: EntityId) -> Option<&mut RigidBody> {
        self.world.bodies.get_mut(*self.handles.get(&id)?)
    }

    pub fn insert(&mut self, object: &CollisionObject, state: &BodyState) {
        let Some(shape) = object.collider.shape.shared() else { return };
        let collider = ColliderBuilder::new(shape).user_data(object.id.0.into());
        let (body, collider) = if object.is_fixed() {
            let body = RigidBodyBuilder::fixed().pose(pose(object.collider.center, object.collider.rotation));
            (body, collider.collision_groups(groups(SOLIDS, Group::ALL)))
        } else {
            let body = RigidBodyBuilder::dynamic()
                .pose(pose(state.position, state.rotation))
                .linvel(state.velocity.convert())
                .angvel(state.spin.convert());
            let collider = collider.translation(object.offset.convert()).mass(object.mass);
            let slippery = |it: ColliderBuilder| it.friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
            match object.layer {
                Layer::Prop => (
                    body.angular_damping(0.8),
                    collider.friction(FRICTION).collision_groups(groups(LOOSE_PROPS, Group::ALL)),
                ),
                Layer::Vehicle => (
                    body.lock_rotations().dominance_group(1),
                    slippery(collider).collision_groups(groups(SOLIDS, Group::ALL)),
                ),
                Layer::Character => {
                    (body.lock_rotations(), slippery(collider).collision_groups(groups(FOR_PROPS, LOOSE_PROPS)))
                }
            }
        };
        if let Some((handle, _)) = self.change(|world| world.insert(body.user_data(object.id.0.into()), collider)) {
            self.handles.insert(object.id, handle);
            self.dynamic_count += usize::from(!object.is_fixed());
        }
    }

    /// Adds a piece of a planet's scenery to the one fixed body that holds all that has been touched so far.
    pub fn insert_scenery(&mut self, terrain: &Terrain, index: u32) {
        if !self.contains(terrain.id) {
            let holder = RigidBodyBuilder::fixed().translation(terrain.center.convert()).user_data(terrain.id.0.into());
            let handle = self.change(|world| world.insert_body(holder));
            self.handles.extend(handle.map(|handle| (terrain.id, handle)));
        }
        let piece = terrain.piece(index);
        if let Some(&holder) = self.handles.get(&terrain.id)
            && self.scenery.entry(terrain.id).or_default().insert(index)
            && let Some(shape) = piece.shape.shared()
        {
            let collider = ColliderBuilder::new(shape)
                .position(pose(piece.center, piece.rotation))
                .collision_groups(groups(SOLIDS, Group::ALL))
                .user_data(SCENERY + u128::from(index));
            self.change(|world| world.insert_collider(collider, Some(holder)));
        }
    }

    pub fn remove(&mut self, id: EntityId) {
        let Some(handle) = self.handles.remove(&id) else { return };
        self.scenery.remove(&id);
        self.remove_slab(id);
        if self.change(|world| world.remove_body(handle)).flatten().is_some_and(|body| body.is_dynamic()) {
            self.dynamic_count -= 1;
        }
    }

    /// Keeps the body of something fixed where its object is.
    #[inline]
    pub fn follow(&mut self, object: &CollisionObject) {
        if object.is_fixed() {
            self.move_kinematic(object.id, object.collider.center, object.collider.rotation);
        }
    }

    /// Has a body that no force moves go here in the next step, and shove what it meets.
    pub fn move_kinematic(&mut self, id: EntityId, center: Vec3, rotation: Quat) {
        let goal = pose(center, rotation);
        if self.get(id).is_some_and(|body| *body.next_position() != goal)
            && let Some(body) = self.get_mut(id)
        {
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            body.set_next_kinematic_position(goal);
        }
    }

    /// Brings a dynamic body into line with `state`, under this force.
    pub fn write(&mut self, id: EntityId, state: &BodyState, force: Vec3, must_wake: bool) {
        let Some(body) = self.get_mut(id) else { return };
        let (pose, velocity) = (pose(state.position, state.rotation), state.velocity.convert());
        if *body.position() != pose || body.linvel() != velocity {
            body.set_position(pose, true);
            body.set_linvel(velocity, true);
        }
        body.reset_forces(false);
        body.add_force(force.convert(), false);
        if must_wake {
            body.wake_up(true);
        }
    }

    /// A dynamic body's state. It is still once Rapier has let it fall asleep.
    pub fn read(&self, id: EntityId) -> Option<BodyState> {
        self.get(id).filter(|body| body.is_dynamic()).map(|body| BodyState {
            position: body.translation().convert(),
            rotation: body.rotation().convert(),
            velocity: body.linvel().convert(),
            spin: body.angvel().convert(),
            is_grounded: false,
            is_still: body.is_sleeping(),
        })
    }

    /// Keeps a loose prop's slab on the ground below it.
    pub fn keep_slab_under(&mut self, prop: &CollisionObject, terrain: Option<&Terrain>) {
        let (Some(terrain), true) = (terrain, self.contains(prop.id)) else { return self.remove_slab(prop.id) };
        let (ground, handle) = (terrain.ground_at(prop.collider.center), self.slabs.get(&prop.id).copied());
        let slab = handle.and_then(|handle| self.world.colliders.get(handle));
        let top = slab.map(|slab| slab.position().transform_point((Vec3::Y * SLAB_HALF_DEPTH).convert()).convert());
        if top.is_some_and(|top| top.distance(ground) < SLAB_SLACK) {
            return;
        }
        let normal = terrain.surface.normal(terrain.up(ground));
        let place = pose(ground - normal * SLAB_HALF_DEPTH, Quat::from_rotation_arc(Vec3::Y, normal));
        if let Some(slab) = handle.and_then(|handle| self.world.colliders.get_mut(handle)) {
            return slab.set_position(place);
        }
        let half_width = prop.collider.shape.bound() + 1.0;
        let slab = ColliderBuilder::cuboid(half_width, SLAB_HALF_DEPTH, half_width)
            .position(place)
            .friction(FRICTION)
            .collision_groups(groups(FOR_PROPS, LOOSE_PROPS))
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
            .user_data(prop.id.0.into());
        let handle = self.change(|world| world.insert_collider(slab, None));
        self.slabs.extend(handle.map(|handle| (prop.id, handle)));
    }

    fn remove_slab(&mut self, id: EntityId) {
        if let Some(slab) = self.slabs.remove(&id) {
            self.change(|world| world.remove_collider(slab));
        }
    }

    /// With nothing dynamic left, what is fixed leaves too.
    pub fn step(&mut self, dt: f32) {
        if self.dynamic_count > 0 {
            self.world.gravity = Vec3::ZERO.convert();
            self.world.integration_parameters = IntegrationParameters {
                dt,
                normalized_max_linear_velocity: MAX_SPEED,
                num_solver_iterations: 2,
                ..Default::default()
            };
            self.change(|world| world.step_with_events(&OwnSlabOnly, &()));
        } else if !self.handles.is_empty() {
            *self = Self::default();
        }
    }

    /// The entities that the last step set in motion or left so.
    pub fn awake(&self) -> impl Iterator<Item = EntityId> {
        self.world.active_bodies().map(|(_, body)| entity(body.user_data))
    }
}

struct OwnSlabOnly;

impl PhysicsHooks for OwnSlabOnly {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let owner = |handle| pair.colliders.get(handle).map(|collider| collider.user_data);
        if owner(pair.collider1) == owner(pair.collider2) { Some(SolverFlags::default()) } else { None }
    }
}

fn groups(member: Group, touches: Group) -> InteractionGroups {
    InteractionGroups::new(member, touches, InteractionTestMode::And)
}
