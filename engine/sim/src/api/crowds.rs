//! Passes the cost of a large search on to the mod whose entities made it large.

use bevy::ecs::world::World;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Call, Crowd};

use crate::world::{CROWD, EntityIndex, Identity, Lookup};

/// The searches that a script may well make for each entity of the match, in one call.
const SEARCHES_EACH: u64 = 4;

/// A search that is yet to be billed. For an ordinary one there is nothing to do.
pub struct Search(Option<Crowd>);

impl Search {
    /// `met` is how many entities it has looked at, and `each` visits them again.
    #[inline]
    pub fn new(world: &World, call: &Call, met: usize, each: impl FnOnce(&mut dyn FnMut(EntityId))) -> Self {
        if met <= CROWD {
            return Self(None);
        }
        let index = world.resource::<EntityIndex>();
        Self(index.largest_crowd(|pack| call.can_bill_crowd_of(pack)).map(|(_, pack)| {
            let (mut met_of_pack, searches_left) = (0, SEARCHES_EACH * index.living.len() as u64);
            each(&mut |id| met_of_pack += u64::from(is_of(world, id, pack)));
            Crowd { pack, met: met as u64, met_of_pack, found_of_pack: 0, searches_left }
        }))
    }

    #[inline]
    pub fn bill(self, world: &World, call: &Call, found: &[EntityId]) {
        if let Some(crowd) = self.0 {
            let found_of_pack = found.iter().filter(|&&id| is_of(world, id, crowd.pack)).count() as u64;
            call.bill_crowd(Crowd { found_of_pack, ..crowd });
        }
    }
}

fn is_of(world: &World, id: EntityId, pack: Id) -> bool {
    world.component::<Identity>(id).is_some_and(|identity| identity.spawner == Some(pack))
}
