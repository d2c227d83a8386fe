//! What every thing in a match is made of, and how one is found by its id.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

use bevy::ecs::component::Mutable;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Behavior, EntityId, Id};
use starloom_script::Data;

use super::{Arms, Body, Content, Definition, Extras, Health};
use crate::{Orders, PlayerId, ThingKind};

/// Who a thing is.
#[derive(Component, Clone, Copy, Debug)]
pub struct Thing {
    pub id: EntityId,
    pub kind: ThingKind,
    pub definition: Id,
    pub team: Option<Id>,
    /// The pack that had it spawned, and whose limit it counts against.
    pub spawner: Option<Id>,
}

/// The orders in force, and the person who gives them, if one does.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Controls {
    pub orders: Orders,
    pub player: Option<PlayerId>,
    /// Whether a tree gives them.
    pub has_mind: bool,
}

/// Ties a character to the vehicle that it is in.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Seat {
    pub aboard: Option<EntityId>,
    pub pilot: Option<EntityId>,
    /// Whether this vehicle has a team only because its pilot does.
    pub is_borrowed: bool,
}

/// What a script has chosen in place of the definition's behaviour and its parameters.
#[derive(Component, Clone, Debug, Default)]
pub struct Mind {
    pub behavior: Option<Id>,
    pub params: Option<Box<Data>>,
}

impl Mind {
    /// The bytes of its params, which the scripts hold twice more.
    pub fn memory(&self) -> usize {
        self.params.as_ref().map_or(0, |params| 3 * params.memory())
    }
}

/// The behaviour that should be playing `id`. There is none while a person plays it or a pilot flies it.
pub fn behavior_of(world: &World, id: EntityId) -> Option<Id> {
    if world.part::<Controls>(id)?.player.is_some() || world.part::<Seat>(id)?.pilot.is_some() {
        return None;
    }
    let exists = |&behavior: &Id| world.resource::<Content>().catalog.get::<Behavior>(behavior).is_some();
    let (defined, _) = world.definition(id)?.mind()?;
    world.part::<Mind>(id)?.behavior.filter(exists).or(defined.map(|behavior| behavior.id))
}

/// The stats that scripts have written. The rest are read from the definition, and so follow its edits.
#[derive(Component, Clone, Debug, Default)]
pub struct Stats(pub BTreeMap<String, Data>);

/// A whole thing, outside the world: about to be spawned, dormant, or just dead.
#[derive(Bundle, Clone, Debug)]
pub struct Parts {
    pub thing: Thing,
    pub body: Body,
    pub health: Health,
    pub arms: Arms,
    pub controls: Controls,
    pub seat: Seat,
    pub mind: Mind,
    pub stats: Stats,
    pub extras: Extras,
}

impl Parts {
    pub fn copy_of(world: &World, entity: Entity) -> Option<Self> {
        let entity = world.entity(entity);
        Some(Self {
            thing: *entity.get()?,
            body: entity.get::<Body>()?.clone(),
            health: *entity.get()?,
            arms: *entity.get()?,
            controls: *entity.get()?,
            seat: *entity.get()?,
            mind: entity.get::<Mind>()?.clone(),
            stats: entity.get::<Stats>()?.clone(),
            extras: entity.get::<Extras>()?.clone(),
        })
    }
}

/// Hashes ids so that runs of neighbours stay side by side in a map. Agents think in order of id, and a crowd would
/// otherwise miss the cache once for each.
#[derive(Default)]
pub struct InOrder(u64);

impl Hasher for InOrder {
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

/// Every thing of the match, by id.
#[derive(Resource, Default)]
pub struct Roster {
    pub living: HashMap<EntityId, Entity, BuildHasherDefault<InOrder>>,
    /// Things whose definition has gone.
    pub dormant: BTreeMap<EntityId, Parts>,
    /// Things that have left in this tick, kept until scripts have heard of it.
    pub departed: FxHashMap<EntityId, Parts>,
    pub last_id: u64,
    /// How many living or dormant things each pack has spawned.
    pub spawned_by: FxHashMap<Id, usize>,
}

/// More entities than this are a crowd, which the mod that has spawned them may have to pay for.
pub const CROWD: usize = 256;

impl Roster {
    /// Of the packs for which `counts` holds, the one with the largest crowd, after the size of that.
    pub fn largest_crowd(&self, counts: impl Fn(Id) -> bool) -> Option<(usize, Id)> {
        let spawners = self.spawned_by.iter().map(|(&pack, &count)| (count, pack));
        spawners.filter(|&(count, pack)| count > CROWD && counts(pack)).max()
    }

    /// The living, in spawn order.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids: Vec<EntityId> = self.living.keys().copied().collect();
        ids.sort_unstable();
        ids
    }
}

/// The things that have something to do. Systems walk this list, so that the rest cost nothing.
#[derive(Resource, Default)]
pub struct Busy(Vec<(EntityId, Entity)>);

impl Busy {
    pub fn mark(&mut self, id: EntityId, entity: Entity, body: &mut Body) {
        if !std::mem::replace(&mut body.is_busy, true) {
            self.0.push((id, entity));
        }
    }

    /// The busy, in order of id. Some may have died since they were marked.
    pub fn in_order(&mut self) -> impl Iterator<Item = Entity> {
        self.0.sort_unstable();
        self.0.iter().map(|&(_, entity)| entity)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Entity) -> bool) {
        self.0.retain(|&(_, entity)| keep(entity));
    }
}

/// Reaches a living thing's components by its id.
pub trait Lookup {
    fn part<C: Component>(&self, id: EntityId) -> Option<&C>;
    fn part_mut<C: Component<Mutability = Mutable>>(&mut self, id: EntityId) -> Option<&mut C>;
    /// A component of something living, or else what `pick` finds in something dormant or just dead.
    fn last_known<C: Component>(&self, id: EntityId, pick: fn(&Parts) -> &C) -> Option<&C>;
    fn definition(&self, id: EntityId) -> Option<Definition<'_>>;
    /// The vehicle that `id` is aboard, or else `id`: the one that its orders move.
    fn carrier(&self, id: EntityId) -> EntityId;
    /// Puts it on the list of things that have something to do.
    fn rouse(&mut self, id: EntityId);
}

impl Lookup for World {
    fn part<C: Component>(&self, id: EntityId) -> Option<&C> {
        self.get(*self.resource::<Roster>().living.get(&id)?)
    }

    fn part_mut<C: Component<Mutability = Mutable>>(&mut self, id: EntityId) -> Option<&mut C> {
        let entity = *self.resource::<Roster>().living.get(&id)?;
        self.get_mut(entity).map(Mut::into_inner)
    }

    fn last_known<C: Component>(&self, id: EntityId, pick: fn(&Parts) -> &C) -> Option<&C> {
        self.part(id).or_else(|| {
            let roster = self.resource::<Roster>();
            roster.departed.get(&id).or(roster.dormant.get(&id)).map(pick)
        })
    }

    fn definition(&self, id: EntityId) -> Option<Definition<'_>> {
        Definition::of(&self.resource::<Content>().catalog, self.last_known(id, |parts| &parts.thing)?)
    }

    fn carrier(&self, id: EntityId) -> EntityId {
        self.part::<Seat>(id).and_then(|seat| seat.aboard).unwrap_or(id)
    }

    fn rouse(&mut self, id: EntityId) {
        let Some(&entity) = self.resource::<Roster>().living.get(&id) else { return };
        if self.get_mut::<Body>(entity).is_some_and(|mut body| !std::mem::replace(&mut body.is_busy, true)) {
            self.resource_mut::<Busy>().0.push((id, entity));
        }
    }
}
