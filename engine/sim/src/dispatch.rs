//! Hands queued events to the scripts, in order, and carries out what they let through.

use starloom_kinds::{EntityId, Id};
use starloom_script::Data;

use crate::world::{Damage, Event, Events, Health, HeldMemory, Lookup, Roster, Thing, damage, players};
use crate::{Map, PlayerId, Sim, ThingKind};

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
        let about = |entity: EntityId| Data::table().with("entity", entity);
        let from = |player: PlayerId| Data::table().with("player", u32::from(player.0));
        match event {
            Event::Spawned { entity, player } => {
                self.tell(cause, "spawned", || about(entity).with("player", player.map(|player| u32::from(player.0))));
            }
            Event::Fired { entity, weapon } => self.tell(cause, "fired", || about(entity).with("weapon", weapon)),
            Event::Damage(damage) => self.hurt(damage, cause),
            Event::Died(blow) => self.tell(cause, "died", || describe(blow, "killer")),
            Event::Boarded { entity, vehicle } => {
                self.tell(cause, "boarded", || about(entity).with("vehicle", vehicle))
            }
            Event::Left { entity, vehicle } => self.tell(cause, "left", || about(entity).with("vehicle", vehicle)),
            Event::Entered { entity, trigger } => {
                self.tell(cause, "entered", || about(entity).with("trigger", trigger))
            }
            Event::Exited { entity, trigger } => self.tell(cause, "exited", || about(entity).with("trigger", trigger)),
            Event::Joined(player) => self.tell(cause, "joined", || from(player)),
            Event::Action { player, action } => self.tell(cause, "action", || from(player).with("action", action)),
            Event::Click { player, button } => self.tell(cause, "click", || from(player).with("button", button)),
            Event::MapClick { player, spot, secondary } => self.tell(cause, "map_click", || {
                let spot = spot.map(|spot| {
                    Data::table().with("star", spot.star).with("planet", spot.planet).with("moon", spot.moon)
                });
                from(player).with("spot", spot).with("secondary", secondary)
            }),
            Event::MapShown { player, map } => self.tell(cause, "map_shown", || match map {
                Some(Map::Galaxy) => from(player).with("map", "galaxy"),
                Some(Map::System(star)) => from(player).with("map", "system").with("star", star),
                None => from(player),
            }),
            Event::Emitted { name, data, pack, bytes } => {
                self.world_mut().resource_mut::<HeldMemory>().release(pack, bytes);
                if let Some(data) = self.scripts.before(&name, data, cause) {
                    self.scripts.on(&name, &data, cause);
                }
            }
            Event::Counted { name, amount } => self.tally.count(name, amount),
            Event::MindChanged(entity) => {
                players::drop_orders_of_the_mindless(&mut self.world_mut(), entity);
                self.scripts.sync_mind(entity);
            }
            Event::Gone(entity) => self.bury(entity),
        }
    }

    /// Building an event allocates, so it is built only for a listener.
    fn tell(&mut self, cause: Option<Id>, name: &str, event: impl FnOnce() -> Data) {
        if self.scripts.listens(name) {
            self.scripts.on(name, &event(), cause);
        }
    }

    fn hurt(&mut self, mut blow: Damage, cause: Option<Id>) {
        if !damage::can_be_hurt(&self.world(), &blow) {
            return;
        }
        blow.amount = damage::after_resistance(&self.world(), &blow);
        let mut heard = None;
        if self.scripts.listens("damage") {
            let Some(event) =
                self.scripts.before("damage", describe(blow, "attacker").with("amount", blow.amount), cause)
            else {
                return;
            };
            blow.amount = event
                .get("amount")
                .as_number()
                .filter(|amount| *amount > 0.0)
                .map_or(0.0, |amount| (amount as f32).min(f32::MAX));
            heard = Some(event);
        }
        let is_fatal = damage::deal(&mut self.world_mut(), blow);
        if let Some(weapon) = blow.weapon {
            *self.tally.damage.entry(weapon).or_default() += f64::from(blow.amount);
        }
        if let Some(event) = heard {
            self.scripts.on("damage", &event, cause);
        }
        // A handler may have healed it in time.
        if is_fatal && self.world().part::<Health>(blow.entity).is_some_and(|health| health.health == 0.0) {
            self.slay(blow, cause);
        }
    }

    fn slay(&mut self, blow: Damage, cause: Option<Id>) {
        let is_spared =
            self.scripts.listens("died") && self.scripts.before("died", describe(blow, "killer"), cause).is_none();
        let mut world = self.arena.borrow_mut();
        if is_spared {
            if let Some(health) = world.part_mut::<Health>(blow.entity).filter(|health| health.health == 0.0) {
                health.health = health.max_health.min(1.0);
            }
            return;
        }
        let is_agent = |thing: &Thing| matches!(thing.kind, ThingKind::Character | ThingKind::Vehicle);
        if let Some(team) = blow.team.filter(|_| world.part::<Thing>(blow.entity).is_some_and(is_agent)) {
            *self.tally.kills.entry(team).or_default() += 1;
        }
        damage::kill(&mut world, blow);
    }

    /// Leaves with the scripts what stays readable of the departed, and forgets the rest.
    fn bury(&mut self, entity: EntityId) {
        let Some(parts) = self.world_mut().resource_mut::<Roster>().departed.remove(&entity) else { return };
        let last = Data::table()
            .with("kind", parts.thing.kind.name())
            .with("definition", parts.thing.definition)
            .with("team", parts.thing.team)
            .with("position", parts.body.position)
            .with("health", 0)
            .with("max_health", parts.health.max_health);
        self.world_mut().resource_mut::<HeldMemory>().forget(entity);
        self.scripts.forget(entity, last);
    }
}

fn describe(blow: Damage, culprit: &str) -> Data {
    Data::table().with("entity", blow.entity).with(culprit, blow.by).with("team", blow.team).with("weapon", blow.weapon)
}
