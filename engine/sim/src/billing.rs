//! Bills packs for the world's work in a tick, and has the world follow their suspensions.

use starloom_kinds::Id;
use starloom_pack::{Code, Diagnostic};

use crate::Sim;
use crate::world::{EntityIndex, MAX_HITS, MAX_SHOTS, Workload, reload};

impl Sim {
    pub(crate) fn bill_workload(&mut self) {
        let (triggers, weapons) = {
            let mut world = self.world_mut();
            let workload = world.resource_mut::<Workload>().into_inner();
            (std::mem::take(&mut workload.triggers), std::mem::take(&mut workload.limited_weapons))
        };
        for (pack, (steps, definition)) in triggers {
            self.scripts.bill_triggers(self.payer_of_triggers(pack), steps, definition);
        }
        for weapon in weapons {
            let message = format!(
                "`{weapon}` fires too many shots, and loses some: a match has at most {MAX_SHOTS} in flight, and a \
                 weapon {MAX_HITS} hits in a tick"
            );
            let help =
                format!("`starloom explain weapon {weapon}` shows who set its `cooldown`, `pellets` and `range`");
            let pack = weapon.split(':').next().unwrap_or_default();
            self.scripts.report(Diagnostic::warning(Code::TooManyShots, message).with_help(help).in_pack(pack));
        }
    }

    /// The game's triggers cannot know what a mod will spawn, so a mod whose crowd is the larger pays for them.
    fn payer_of_triggers(&self, owner: Id) -> Id {
        let largest =
            self.world().resource::<EntityIndex>().largest_crowd(|pack| pack == owner || !self.scripts.is_game(pack));
        match largest {
            Some((_, pack)) if self.scripts.is_game(owner) => pack,
            _ => owner,
        }
    }

    /// Says whether any suspension has begun or ended, and so may have queued events.
    pub(crate) fn follow_suspensions(&mut self) -> bool {
        let Some(suspended) = self.scripts.take_suspensions() else { return false };
        let (catalog, mut world) = (self.catalog(), self.world_mut());
        world.resource_mut::<Workload>().suspended = suspended;
        reload::update_all(&mut world, &catalog);
        true
    }
}
