//! Hands queued events to the scripts, in order, and carries out what they let through.

use starloom_kinds::{EntityId, Id};
use starloom_script::Data;

use crate::registry::registry;
use crate::world::{Agent, Damage, Event, Events, Health, HeldMemory, Identity, Lookup, controls, health, lifecycle};
use crate::{OccurrenceKind, Sim};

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
            Event::Proposal { name, fill, apply } => {
                if !self.scripts.listens(name) {
                    apply(&mut self.world_mut(), &Data::Nil);
                } else if let Some(event) = self.scripts.before(name, fill(Data::table()), cause) {
                    apply(&mut self.world_mut(), &event);
                    self.scripts.on(name, &event, cause);
                }
            }
            Event::Deferred(work) => work(&mut self.world_mut()),
            Event::Damage(damage) => self.handle_damage(damage, cause),
            Event::Kill(damage) if self.world().living(damage.entity).is_some() => self.handle_death(damage, cause),
            Event::Kill(_) => {}
            Event::Warning(diagnostic) => self.scripts.report(*diagnostic),
            Event::Emitted { name, data, pack, bytes } => {
                self.world_mut().resource_mut::<HeldMemory>().release(pack, bytes);
                if let Some(data) = self.scripts.before(&name, data, cause) {
                    self.occur(|| OccurrenceKind::Event(name.clone()), data.get("entity").as_entity(), None);
                    self.scripts.on(&name, &data, cause);
                }
            }
            Event::Counted { name, amount } => self.totals.count(name, amount),
            Event::BehaviorChanged(entity) => {
                controls::stop_if_uncontrolled(&mut self.world_mut(), entity);
                self.scripts.sync_tree(entity);
            }
            Event::Gone(entity) => self.handle_removal(entity),
        }
    }

    fn handle_damage(&mut self, mut damage: Damage, cause: Option<Id>) {
        if !self.world().component(damage.entity).is_some_and(Health::can_be_hurt) {
            return;
        }
        registry().on_damage.iter().for_each(|hook| hook(&self.world(), &mut damage));
        let mut heard = None;
        if self.scripts.listens("damage") {
            let Some(event) = self.scripts.before(
                "damage",
                damage.describe("attacker", &self.catalog()).with("amount", damage.amount),
                cause,
            ) else {
                return;
            };
            damage.amount = event
                .get("amount")
                .as_number()
                .filter(|amount| *amount > 0.0)
                .map_or(0.0, |amount| (amount as f32).min(f32::MAX));
            heard = Some(event);
        }
        let is_fatal = health::deal(&mut self.world_mut(), &damage);
        self.occur(|| OccurrenceKind::Damage(damage.amount), Some(damage.entity), damage.by);
        if let Some(source) = damage.weapon.or_else(|| Some(Id::from(&format!("{}:(scripts)", damage.script?)))) {
            *self.totals.damage.entry(source).or_default() += f64::from(damage.amount);
        }
        if let Some(event) = heard {
            self.scripts.on("damage", &event, cause);
        }
        // A handler may have healed it in time.
        if is_fatal && self.world().component::<Health>(damage.entity).is_some_and(|health| health.health == 0.0) {
            self.handle_death(damage, cause);
        }
    }

    fn handle_death(&mut self, damage: Damage, cause: Option<Id>) {
        let is_spared = self.scripts.listens("died")
            && self.scripts.before("died", damage.describe("killer", &self.catalog()), cause).is_none();
        if !is_spared {
            self.occur(|| OccurrenceKind::Death, Some(damage.entity), damage.by);
        }
        let mut world = self.host.borrow_mut();
        if is_spared {
            if let Some(health) = world.component_mut::<Health>(damage.entity).filter(|health| health.health == 0.0) {
                health.health = health.max_health.min(1.0);
            }
            return;
        }
        if let Some(team) = damage.team
            && world.has::<Agent>(damage.entity)
        {
            *self.totals.kills.entry(team).or_default() += 1;
        }
        if let Some(team) = world.component::<Identity>(damage.entity).and_then(|identity| identity.team)
            && world.has::<Agent>(damage.entity)
        {
            *self.totals.deaths.entry(team).or_default() += 1;
        }
        health::kill(&mut world, &damage);
    }

    /// Leaves with the scripts what stays readable of the departed, and forgets the rest.
    fn handle_removal(&mut self, entity: EntityId) {
        let last = lifecycle::drop_departed(&mut self.world_mut(), entity);
        if let Some(last) = last {
            self.scripts.forget(entity, last);
        }
    }
}
