//! Hands queued events to the scripts, in order, and carries out what they let through.

use starloom_kinds::{EntityId, Id};
use starloom_script::Data;

use crate::registry::registry;
use crate::world::{Damage, Event, Events, Health, HeldMemory, Identity, Lookup, controls, health, lifecycle};
use crate::{EntityKind, Sim};

impl Sim {
    pub(crate) fn dispatch_events(&mut self) {
        while let Some((event, cause)) = self.next_event() {
            self.handle(event, cause);
        }
    }

    fn next_event(&self) -> Option<(Event, Option<Id>)> {
        self.world_mut().resource_mut::<Events>().pop()
    }

    fn handle(&mut self, event: Event, cause: Option<Id>) {
        match event {
            Event::Notice { name, fill } => {
                if self.scripts.listens(name) {
                    self.scripts.on(name, &fill(Data::table()), cause);
                }
            }
            Event::Damage(damage) => self.hurt(damage, cause),
            Event::Warning(diagnostic) => self.scripts.report(*diagnostic),
            Event::Emitted { name, data, pack, bytes } => {
                self.world_mut().resource_mut::<HeldMemory>().release(pack, bytes);
                if let Some(data) = self.scripts.before(&name, data, cause) {
                    self.scripts.on(&name, &data, cause);
                }
            }
            Event::Counted { name, amount } => self.tally.count(name, amount),
            Event::BehaviorChanged(entity) => {
                controls::stop_if_unattended(&mut self.world_mut(), entity);
                self.scripts.sync_tree(entity);
            }
            Event::Gone(entity) => self.bury(entity),
        }
    }

    fn hurt(&mut self, mut hit: Damage, cause: Option<Id>) {
        if !self.world().component(hit.entity).is_some_and(Health::can_be_hurt) {
            return;
        }
        registry().on_damage.iter().for_each(|hook| hook(&self.world(), &mut hit));
        let mut heard = None;
        if self.scripts.listens("damage") {
            let Some(event) = self.scripts.before("damage", hit.describe("attacker").with("amount", hit.amount), cause)
            else {
                return;
            };
            hit.amount = event
                .get("amount")
                .as_number()
                .filter(|amount| *amount > 0.0)
                .map_or(0.0, |amount| (amount as f32).min(f32::MAX));
            heard = Some(event);
        }
        let is_fatal = health::deal(&mut self.world_mut(), hit);
        if let Some(weapon) = hit.weapon {
            *self.tally.damage.entry(weapon).or_default() += f64::from(hit.amount);
        }
        if let Some(event) = heard {
            self.scripts.on("damage", &event, cause);
        }
        // A handler may have healed it in time.
        if is_fatal && self.world().component::<Health>(hit.entity).is_some_and(|health| health.health == 0.0) {
            self.slay(hit, cause);
        }
    }

    fn slay(&mut self, hit: Damage, cause: Option<Id>) {
        let is_spared =
            self.scripts.listens("died") && self.scripts.before("died", hit.describe("killer"), cause).is_none();
        let mut world = self.host.borrow_mut();
        if is_spared {
            if let Some(health) = world.component_mut::<Health>(hit.entity).filter(|health| health.health == 0.0) {
                health.health = health.max_health.min(1.0);
            }
            return;
        }
        let is_agent = |identity: &Identity| matches!(identity.kind, EntityKind::Character | EntityKind::Vehicle);
        if let Some(team) = hit.team.filter(|_| world.component::<Identity>(hit.entity).is_some_and(is_agent)) {
            *self.tally.kills.entry(team).or_default() += 1;
        }
        health::kill(&mut world, hit);
    }

    /// Leaves with the scripts what stays readable of the departed, and forgets the rest.
    fn bury(&mut self, entity: EntityId) {
        let last = lifecycle::bury(&mut self.world_mut(), entity);
        if let Some(last) = last {
            self.scripts.forget(entity, last);
        }
    }
}
