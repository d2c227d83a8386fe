//! What the world's systems have done in this tick for each pack, and which packs they no longer work for.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::prelude::*;
use starloom_kinds::Id;
use starloom_script::Suspension;
use starloom_script::limits::TICK_BUDGET;

use super::{Controls, CurrentDefinition, Identity, Piloted};

/// Past this many steps in a tick, the rest of a pack's triggers wait.
const MAX_TRIGGER_STEPS: u64 = 2 * TICK_BUDGET;

#[derive(Resource, Default)]
pub struct Workload {
    /// The steps that each pack's crowded triggers have cost, and the definition of the last.
    pub triggers: BTreeMap<Id, (u64, Id)>,
    /// The weapons that have lost shots or hits to a limit.
    pub limited_weapons: BTreeSet<Id>,
    pub suspended: BTreeMap<Id, Suspension>,
}

impl Workload {
    pub fn runs_trigger_of(&self, identity: &Identity) -> bool {
        if self.triggers.is_empty() && self.suspended.is_empty() {
            return true;
        }
        let owner = owner(identity);
        !self.suspended.contains_key(&owner)
            && self.triggers.get(&owner).is_none_or(|&(steps, _)| steps < MAX_TRIGGER_STEPS)
    }

    pub fn bill_trigger(&mut self, identity: &Identity, steps: u64) {
        let before = self.triggers.get(&owner(identity)).map_or(0, |&(steps, _)| steps);
        self.triggers.insert(owner(identity), (before + steps, identity.definition));
    }

    /// Whether an entity must lie dormant with the pack that spawned it. Nobody loses the ground or what they play.
    pub fn hides(&self, entity: EntityRef) -> bool {
        let Some(identity) = entity.get::<Identity>() else { return false };
        let suspension = identity.spawner.and_then(|pack| self.suspended.get(&pack));
        let is_played = || entity.get::<Controls>().is_some_and(|controls| controls.player.is_some());
        // A load asks this before the entity has been given its markers.
        let is_planet = matches!(entity.get(), Some(CurrentDefinition::Planet(_)));
        suspension.is_some_and(|suspension| suspension.hides_entities)
            && !(is_planet || is_played() || entity.contains::<Piloted>())
    }
}

fn owner(identity: &Identity) -> Id {
    identity.spawner.unwrap_or_else(|| identity.definition.split(':').next().unwrap_or_default().into())
}
