//! Who an entity is, how one is found by its id, and which have something to do.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

use bevy::ecs::component::Mutable;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_loader::Catalog;

use super::renames::{pack_now, rename};
use super::{Body, CurrentDefinition, Definition, InVehicle};
use crate::EntityKind;
use crate::registry::SimBuilder;

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<EntityIndex>("entities");
    sim.saved_component::<Identity>("identity");
    sim.saved_component::<Dormant>("dormant");
    sim.derived::<CurrentDefinition>();
    sim.derived_resource::<ActiveSet>();
    sim.on_rename(follow_renames);
}

fn follow_renames(world: &mut World, catalog: &Catalog) {
    let mut spawned_by = FxHashMap::default();
    each_mut(world, |identity: &mut Identity| {
        rename(catalog, identity.kind.name(), &mut identity.definition);
        if let Some(pack) = &mut identity.spawner {
            *pack = pack_now(catalog, *pack);
            *spawned_by.entry(*pack).or_default() += 1;
        }
    });
    world.resource_mut::<EntityIndex>().spawned_by = spawned_by;
}

/// Who an entity is.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
#[require(CurrentDefinition)]
pub struct Identity {
    pub id: EntityId,
    pub kind: EntityKind,
    pub definition: Id,
    pub team: Option<Id>,
    /// The pack that had it spawned, and whose limit it counts against.
    pub spawner: Option<Id>,
}

/// Marks an entity that is kept for the return of its definition or its pack. No query finds it.
#[derive(Component, Default, Serialize, Deserialize)]
#[require(Disabled)]
pub struct Dormant;

/// Hashes ids so that runs of neighbors stay side by side in a map. Agents think in order of id, and a crowd would
/// otherwise miss the cache once for each.
#[derive(Default)]
pub struct SequentialHasher(u64);

impl Hasher for SequentialHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, id: u64) {
        self.0 = id;
    }

    /// The map picks a bucket by the low bits, and tells keys apart by the top seven.
    fn finish(&self) -> u64 {
        (self.0 >> 4).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26).wrapping_add(self.0 & 15) ^ (self.0 << 57)
    }
}

/// Every entity of the match, by id.
#[derive(Resource, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntityIndex {
    #[serde(skip)]
    pub living: HashMap<EntityId, Entity, BuildHasherDefault<SequentialHasher>>,
    #[serde(skip)]
    pub dormant: BTreeMap<EntityId, Entity>,
    /// Those that have just left, kept until scripts have heard of it. There are none while systems run.
    #[serde(skip)]
    pub departed: FxHashMap<EntityId, Entity>,
    pub last_id: u64,
    /// How many living or dormant entities each pack has spawned.
    #[serde(skip)]
    pub spawned_by: FxHashMap<Id, usize>,
}

/// More entities than this are a crowd, which the mod that has spawned them may have to pay for.
pub const CROWD: usize = 256;

impl EntityIndex {
    /// Of the packs for which `counts` holds, the one with the largest crowd, after the size of that.
    pub fn largest_crowd(&self, counts: impl Fn(Id) -> bool) -> Option<(usize, Id)> {
        let spawners = self.spawned_by.iter().map(|(&pack, &count)| (count, pack));
        spawners.filter(|&(count, pack)| count > CROWD && counts(pack)).max()
    }

    /// An entity that is living or dormant.
    #[inline]
    pub fn existing(&self, id: EntityId) -> Option<Entity> {
        self.living.get(&id).or_else(|| self.dormant.get(&id)).copied()
    }

    /// The living, in spawn order.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids: Vec<EntityId> = self.living.keys().copied().collect();
        ids.sort_unstable();
        ids
    }
}

/// The entities that have something to do. Systems walk this list, so that the rest cost nothing.
#[derive(Resource, Default)]
pub struct ActiveSet {
    entities: Vec<(EntityId, Entity)>,
    /// Whether every entity is about to be woken.
    pub is_wake_all_queued: bool,
}

impl ActiveSet {
    pub fn mark(&mut self, id: EntityId, entity: Entity, body: &mut Body) {
        if !std::mem::replace(&mut body.is_active, true) {
            self.entities.push((id, entity));
        }
    }

    /// The active, in order of id. Some may have died since they were marked.
    pub fn in_order(&mut self) -> impl Iterator<Item = Entity> {
        self.entities.sort_unstable();
        // One that was dormant for a moment has been marked twice.
        self.entities.dedup();
        self.entities.iter().map(|&(_, entity)| entity)
    }

    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Entity) -> bool) {
        self.entities.retain(|&(_, entity)| keep(entity));
    }
}

/// Reaches a living entity's components by its id.
pub trait Lookup {
    /// For several components at the price of one search.
    fn living(&self, id: EntityId) -> Option<EntityRef<'_>>;
    fn living_mut(&mut self, id: EntityId) -> Option<EntityWorldMut<'_>>;
    fn component<C: Component>(&self, id: EntityId) -> Option<&C>;
    fn component_mut<C: Component<Mutability = Mutable>>(&mut self, id: EntityId) -> Option<&mut C>;
    fn has<C: Component>(&self, id: EntityId) -> bool;
    /// A component of a living entity, which is first given the default if it has none.
    fn ensure<C: Component<Mutability = Mutable> + Default>(&mut self, id: EntityId) -> Option<&mut C>;
    /// Gives a living entity a component, or with `None` takes it away.
    fn set_component<C: Component>(&mut self, id: EntityId, component: Option<C>);
    /// A component of an entity that is living, dormant or just dead.
    fn last_known<C: Component>(&self, id: EntityId) -> Option<&C>;
    fn definition(&self, id: EntityId) -> Option<Definition<'_>>;
    /// The vehicle that `id` is aboard, or else `id`: the one that its orders move.
    fn carrier(&self, id: EntityId) -> EntityId;
    fn carrier_body(&self, id: EntityId) -> Option<&Body>;
    /// Puts it on the list of entities that have something to do.
    fn wake(&mut self, id: EntityId);
}

impl Lookup for World {
    #[inline]
    fn living(&self, id: EntityId) -> Option<EntityRef<'_>> {
        self.get_entity(*self.resource::<EntityIndex>().living.get(&id)?).ok()
    }

    #[inline]
    fn living_mut(&mut self, id: EntityId) -> Option<EntityWorldMut<'_>> {
        let entity = *self.resource::<EntityIndex>().living.get(&id)?;
        self.get_entity_mut(entity).ok()
    }

    fn component<C: Component>(&self, id: EntityId) -> Option<&C> {
        self.living(id)?.get()
    }

    fn component_mut<C: Component<Mutability = Mutable>>(&mut self, id: EntityId) -> Option<&mut C> {
        self.living_mut(id)?.into_mut().map(Mut::into_inner)
    }

    fn has<C: Component>(&self, id: EntityId) -> bool {
        self.component::<C>(id).is_some()
    }

    fn ensure<C: Component<Mutability = Mutable> + Default>(&mut self, id: EntityId) -> Option<&mut C> {
        let mut entity = self.living_mut(id)?;
        entity.set_present::<C>(true);
        entity.into_mut().map(Mut::into_inner)
    }

    fn set_component<C: Component>(&mut self, id: EntityId, component: Option<C>) {
        let Some(mut entity) = self.living_mut(id) else { return };
        match component {
            Some(component) => entity.insert(component),
            None => entity.remove::<C>(),
        };
    }

    fn last_known<C: Component>(&self, id: EntityId) -> Option<&C> {
        let index = self.resource::<EntityIndex>();
        self.get(index.existing(id).or_else(|| index.departed.get(&id).copied())?)
    }

    fn definition(&self, id: EntityId) -> Option<Definition<'_>> {
        self.last_known::<CurrentDefinition>(id)?.get()
    }

    fn carrier(&self, id: EntityId) -> EntityId {
        self.component(id).map_or(id, |&InVehicle(vehicle)| vehicle)
    }

    fn carrier_body(&self, id: EntityId) -> Option<&Body> {
        let entity = self.living(id)?;
        entity.get().map_or_else(|| entity.get(), |&InVehicle(vehicle)| self.component(vehicle))
    }

    fn wake(&mut self, id: EntityId) {
        if let Some(mut entity) = self.living_mut(id) {
            entity.wake(id);
        }
    }
}

pub trait Components {
    /// Gives an entity a component's default or takes the component away, unless it is so already.
    fn set_present<C: Component + Default>(&mut self, is_present: bool);
    /// Puts this living entity, whose id is `id`, in the active set.
    fn wake(&mut self, id: EntityId);
}

impl Components for EntityWorldMut<'_> {
    fn set_present<C: Component + Default>(&mut self, is_present: bool) {
        match (self.contains::<C>(), is_present) {
            (false, true) => _ = self.insert(C::default()),
            (true, false) => _ = self.remove::<C>(),
            _ => {}
        }
    }

    fn wake(&mut self, id: EntityId) {
        if self.get_mut::<Body>().is_some_and(|mut body| !std::mem::replace(&mut body.is_active, true)) {
            let entity = self.id();
            self.resource_mut::<ActiveSet>().entities.push((id, entity));
        }
    }
}

/// Changes a component on every entity that has it, the dormant too, in no fixed order.
pub fn each_mut<C: Component<Mutability = Mutable>>(world: &mut World, mut change: impl FnMut(&mut C)) {
    for entity in entities_with::<C>(world) {
        world.get_mut::<C>(entity).into_iter().for_each(|mut component| change(&mut component));
    }
}

/// The dormant too. Making a query for one use would cost more than the answer does.
pub fn entities_with<C: Component>(world: &World) -> Vec<Entity> {
    let Some(component) = world.component_id::<C>() else { return Vec::new() };
    let archetypes = world.archetypes().iter().filter(|archetype| archetype.contains(component));
    archetypes.flat_map(|archetype| archetype.entities()).map(|entity| entity.id()).collect()
}
