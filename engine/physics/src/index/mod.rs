//! Finds the entities near a point or a ray without looking at all of them.

mod grid;
mod tree;

use std::collections::hash_map::Entry;

use glam::Vec3;
use grid::BoundsGrid;
use rustc_hash::FxHashMap;
use starloom_kinds::{EntityId, Id};
pub(crate) use tree::BoundsTree;

use crate::{Collider, CollisionObject, Layer, Ray};

/// More than this many entities that overlap one, or are within this radius of it, are a pile.
const PILE: usize = 24;
const PILE_RADIUS: f32 = 0.5;

/// A ball that holds a collider.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    center: Vec3,
    radius: f32,
}

impl Bounds {
    fn of(collider: &Collider) -> Self {
        Self { center: collider.center, radius: collider.shape.bound() }
    }

    #[inline]
    fn is_near(&self, point: Vec3, radius: f32) -> bool {
        self.center.distance_squared(point) <= (radius + self.radius).powi(2)
    }

    #[inline]
    fn is_on(&self, ray: &Ray) -> bool {
        ray.passes(self.center, self.radius)
    }
}

/// Every entity's [`CollisionObject`], by id and by place. Searches visit them in no fixed order.
#[derive(Default)]
pub struct SpatialIndex {
    /// By slot. One that is free keeps its last object, which nothing finds.
    objects: Vec<CollisionObject>,
    slots: FxHashMap<EntityId, u32>,
    free_slots: Vec<u32>,
    fixed_props: BoundsTree,
    /// All else. For what moves in every tick and searches widely, a grid is cheaper than a tree.
    others: BoundsGrid,
    /// How many characters and vehicles each team has, if any.
    team_sizes: FxHashMap<Id, usize>,
}

impl SpatialIndex {
    /// The entity with this id.
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&CollisionObject> {
        self.slots.get(&id).map(|&slot| &self.objects[slot as usize])
    }

    /// Gives what was known of the entity before.
    pub(crate) fn set(&mut self, object: CollisionObject) -> Option<CollisionObject> {
        let known = self.slots.get(&object.id).copied();
        let slot = known.unwrap_or_else(|| {
            let slot = self.free_slots.pop().unwrap_or(self.objects.len() as u32);
            self.slots.insert(object.id, slot);
            slot
        });
        self.change_team(known.and_then(|slot| fighting_team(&self.objects[slot as usize])), fighting_team(&object));
        if object.is_fixed_prop() && !object.is_held {
            self.others.remove(slot);
            self.fixed_props.set(slot, Bounds::of(&object.collider));
        } else {
            self.fixed_props.remove(slot);
            self.others.set(slot, Bounds::of(&object.collider));
        }
        let Some(stored) = self.objects.get_mut(slot as usize) else {
            self.objects.push(object);
            return None;
        };
        let old = std::mem::replace(stored, object);
        known.map(|_| old)
    }

    pub(crate) fn remove(&mut self, id: EntityId) {
        let Some(slot) = self.slots.remove(&id) else { return };
        self.fixed_props.remove(slot);
        self.others.remove(slot);
        self.free_slots.push(slot);
        self.change_team(fighting_team(&self.objects[slot as usize]), None);
    }

    #[inline]
    fn change_team(&mut self, from: Option<Id>, to: Option<Id>) {
        if from != to {
            to.into_iter().for_each(|team| *self.team_sizes.entry(team).or_default() += 1);
            if let Some(Entry::Occupied(mut size)) = from.map(|team| self.team_sizes.entry(team)) {
                *size.get_mut() -= 1;
                if *size.get() == 0 {
                    size.remove();
                }
            }
        }
    }

    /// Whether any character or vehicle anywhere is an enemy of `team`.
    pub fn has_enemy_of(&self, team: Option<Id>) -> bool {
        self.team_sizes.keys().any(|&other| Some(other) != team)
    }

    /// Calls `visit` with each entity whose bounds come within `radius` of `point`.
    pub fn near<'a>(&'a self, point: Vec3, radius: f32, mut visit: impl FnMut(&'a CollisionObject)) {
        self.fixed_props_near(point, radius, &mut visit);
        self.others_near(point, radius, visit);
    }

    /// Likewise, for only the fixed props.
    pub fn fixed_props_near<'a>(&'a self, point: Vec3, radius: f32, mut visit: impl FnMut(&'a CollisionObject)) {
        self.fixed_props.any_near(point, radius, &mut |slot| {
            visit(&self.objects[slot as usize]);
            false
        });
    }

    /// Likewise, for all but the fixed props.
    pub fn others_near<'a>(&'a self, point: Vec3, radius: f32, mut visit: impl FnMut(&'a CollisionObject)) {
        self.others.any_near(point, radius, &mut |slot| {
            visit(&self.objects[slot as usize]);
            false
        });
    }

    /// Like [`Self::others_near`], unless a body that holds a ball of `inner_radius` round `center` is in a pile: among so
    /// many at one spot that pushing them apart, pair by pair, would stall the match. It then stops early and says so, and
    /// what it has visited is no answer. Small bodies inside a large one are no pile.
    pub(crate) fn others_near_unless_piled<'a>(
        &'a self,
        (center, inner_radius): (Vec3, f32),
        radius: f32,
        mut visit: impl FnMut(&'a CollisionObject),
    ) -> bool {
        let mut count = 0;
        self.others.any_near(center, radius.max(PILE_RADIUS), &mut |slot| {
            let other = &self.objects[slot as usize];
            let depth = (2.0 * inner_radius.min(other.collider.shape.inner_radius())).max(PILE_RADIUS);
            count += usize::from(!other.is_ghost && other.collider.center.distance_squared(center) < depth * depth);
            visit(other);
            count > PILE
        })
    }

    /// Calls `visit` with each entity that a ray may touch.
    pub(crate) fn along<'a>(&'a self, ray: &Ray, mut visit: impl FnMut(&'a CollisionObject)) {
        self.fixed_props.along(ray, &mut |slot| visit(&self.objects[slot as usize]));
        self.others_near(ray.at(ray.length / 2.0), ray.length / 2.0 + ray.margin(), visit);
    }
}

fn fighting_team(object: &CollisionObject) -> Option<Id> {
    if object.layer == Layer::Prop { None } else { object.team }
}
