//! Holding weapons, and pulling their triggers.

pub mod aiming;
mod api;

use std::f32::consts::TAU;

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use rand::RngExt;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id, Target, Weapon};
use starloom_loader::Catalog;

use super::controls::orders_for;
use super::modifiers::Modifiers;
use super::renames::rename;
use super::{
    ActiveSet, Body, Components, Content, Controls, Cues, Definition, EntityIndex, Event, Events, Identity, InVehicle,
    Lookup, Match, MissileNose, Piloted, Shot, Shots, Stunned, each_mut, modifiers, seats, ticks,
};
use crate::registry::{SimBuilder, Step};
use crate::space::Space;
use crate::{Cue, EntityKind, Orders};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    Main,
    Secondary,
}

impl Trigger {
    pub fn is_held(self, orders: &Orders) -> bool {
        if self == Self::Main { orders.fire } else { orders.fire_secondary }
    }
}

#[derive(Component, Default, Serialize, Deserialize)]
#[serde(default)]
struct Weapons {
    main: WeaponSlot,
    secondary: WeaponSlot,
}

impl Weapons {
    fn on(&self, trigger: Trigger) -> &WeaponSlot {
        if trigger == Trigger::Main { &self.main } else { &self.secondary }
    }

    fn on_mut(&mut self, trigger: Trigger) -> &mut WeaponSlot {
        if trigger == Trigger::Main { &mut self.main } else { &mut self.secondary }
    }
}

/// The weapon on one trigger, and when it can fire.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct WeaponSlot {
    /// A place in the definition's list, so that an edit to the list changes what is held.
    slot: u32,
    /// A weapon from outside that list, held instead.
    given: Option<Id>,
    /// The tick of the last round. Readiness is worked out from it, so that an edit to `cooldown` applies at once.
    last_round: Option<u64>,
    /// What is left of a burst.
    rounds_left: u32,
}

impl WeaponSlot {
    fn weapon<'a>(&self, definition: Definition, trigger: Trigger, catalog: &'a Catalog) -> Option<(Id, &'a Weapon)> {
        let find = |id: Id| Some((id, &**catalog.get::<Weapon>(id)?));
        let listed = definition.weapons(trigger);
        self.given.and_then(find).or_else(|| find(listed.get(self.slot as usize).or(listed.first())?.id))
    }

    /// How far from ready `weapon` is, from 1 down to 0.
    fn cooling(&self, weapon: &Weapon, fire_rate: f32, tick: u64) -> f32 {
        let wait = ticks(if self.rounds_left > 0 { weapon.burst.interval } else { weapon.cooldown } / fire_rate).max(1);
        self.last_round.map_or(0.0, |last| wait.saturating_sub(tick.saturating_sub(last)) as f32 / wait as f32)
    }

    fn select(&mut self, slot: u32) {
        (self.slot, self.given, self.rounds_left) = (slot, None, 0);
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Weapons>("weapons");
    sim.on_definition(|entity, definition| {
        // It stays when they go, since a script may have equipped another.
        if [Trigger::Main, Trigger::Secondary].iter().any(|&trigger| !definition.weapons(trigger).is_empty()) {
            entity.set_present::<Weapons>(true);
        }
    });
    sim.on_reload(|world, catalog| {
        each_mut(world, |weapons: &mut Weapons| {
            weapons.main.given.iter_mut().for_each(|id| rename(catalog, "weapon", id))
        });
    });
    sim.system(Step::Fire, fire);
    sim.entity_view(|world, entity, view| {
        if entity.contains::<Weapons>() {
            (view.weapon, view.cooling) = readiness(world, view.id, Trigger::Main).unwrap_or_default();
            (view.secondary, view.secondary_cooling) =
                readiness(world, view.id, Trigger::Secondary).unwrap_or_default();
        }
    });
    sim.api.event("fired", "entity: Entity, weapon: string", "A weapon has fired a round.");
    api::declare(sim);
}

/// The weapon on one of a living entity's triggers.
pub fn held(world: &World, id: EntityId, trigger: Trigger) -> Option<(Id, &Weapon)> {
    world.component::<Weapons>(id)?.on(trigger).weapon(
        world.definition(id)?,
        trigger,
        &world.resource::<Content>().catalog,
    )
}

/// That weapon's id, and how far from ready it is.
fn readiness(world: &World, id: EntityId, trigger: Trigger) -> Option<(Option<Id>, f32)> {
    let (weapon_id, weapon) = held(world, id, trigger)?;
    let crew = [Some(id), seats::pilot_of(world, id)].into_iter().flatten();
    let fire_rate = crew.map(|id| modifiers::factors(world.component(id)).fire_rate).product();
    Some((
        Some(weapon_id),
        world.component::<Weapons>(id)?.on(trigger).cooling(weapon, fire_rate, world.resource::<Match>().tick),
    ))
}

/// Takes the weapon at `slot` in a list of `id` or of its vehicle, and says whether there is one.
pub fn select_weapon(world: &mut World, id: EntityId, trigger: Trigger, slot: impl FnOnce(u32, u32) -> u32) -> bool {
    let id = world.carrier(id);
    let count = world.definition(id).map_or(0, |definition| definition.weapons(trigger).len() as u32);
    let (1.., Some(weapons)) = (count, world.component_mut::<Weapons>(id)) else { return false };
    let held = weapons.on_mut(trigger);
    let slot = slot(held.slot, count);
    if slot < count && (slot != held.slot || held.given.is_some()) {
        held.select(slot);
    }
    slot < count
}

/// Puts any weapon in the hand of `id`, or on its vehicle, and says whether there is such a weapon.
pub fn equip(world: &mut World, id: EntityId, mut weapon: Id) -> bool {
    let catalog = &world.resource::<Content>().catalog;
    if catalog.get::<Weapon>(weapon).is_none() {
        return false;
    }
    rename(catalog, "weapon", &mut weapon);
    if let Some(Weapons { main, .. }) = world.ensure(world.carrier(id)) {
        (main.given, main.rounds_left) = (Some(weapon), 0);
    }
    true
}

pub fn hurts(weapon: &Weapon, kind: EntityKind) -> bool {
    weapon.hurts.contains(&match kind {
        EntityKind::Character => Target::Character,
        EntityKind::Vehicle => Target::Vehicle,
        EntityKind::Prop => Target::Prop,
        EntityKind::Planet => Target::Planet,
    })
}

/// Where an entity's shots start, and which way they go under `orders`.
pub fn line_of_fire(body: &Body, definition: Definition, orders: &Orders) -> (Vec3, Vec3) {
    let muzzle = body.frame().point(definition.muzzle());
    let wanted = orders.aim.and_then(|point| (point - muzzle).try_normalize()).unwrap_or(body.forward());
    (muzzle, definition.gimbal().map_or(wanted, |angle| body.forward().rotate_towards(wanted, angle)))
}

/// Fires a round from each weapon whose trigger is held, or whose burst is not over.
fn fire(
    content: Res<Content>,
    space: Res<Space>,
    index: Res<EntityIndex>,
    mut state: ResMut<Match>,
    mut active: ResMut<ActiveSet>,
    mut shots: ResMut<Shots>,
    mut events: ResMut<Events>,
    mut cues: ResMut<Cues>,
    mut shooters: Query<(&Identity, &mut Body, &mut Weapons, Option<&Piloted>, Has<InVehicle>, Has<Stunned>)>,
    modifiers: Query<&Modifiers>,
    controls: Query<&Controls>,
) {
    for entity in active.in_order() {
        let Ok((identity, mut body, mut weapons, piloted, is_in_vehicle, is_stunned)) = shooters.get_mut(entity) else {
            continue;
        };
        let (orders, pilot) = (orders_for(entity, piloted, &index, &controls), piloted.map(|piloted| piloted.pilot));
        for trigger in [Trigger::Main, Trigger::Secondary] {
            if !trigger.is_held(&orders) && weapons.on(trigger).rounds_left == 0 {
                continue;
            }
            let Some(definition) = Definition::of(&content.catalog, identity) else { continue };
            let skill = modifiers::factors(pilot.and_then(|pilot| modifiers.get(*index.living.get(&pilot)?).ok()));
            let factors = modifiers::factors(modifiers.get(entity).ok()).times(&skill);
            let held = weapons.on_mut(trigger);
            let is_able = !is_in_vehicle && !is_stunned && factors.fire_rate > 0.0;
            let Some((weapon_id, weapon)) = held.weapon(definition, trigger, &content.catalog).filter(|_| is_able)
            else {
                held.rounds_left = 0;
                continue;
            };
            // The wait after a held shot starts when it is let go.
            let is_holding =
                weapon.projectile.held && trigger.is_held(&orders) && shots.hold(identity.id, trigger, weapon_id);
            if is_holding && held.rounds_left == 0 {
                held.last_round = Some(state.tick);
            }
            if held.cooling(weapon, factors.fire_rate, state.tick) > 0.0 {
                continue;
            }
            let rounds = if held.rounds_left > 0 { held.rounds_left } else { weapon.burst.count };
            (held.rounds_left, held.last_round) = (rounds.saturating_sub(1), Some(state.tick));

            let (muzzle, direction) = line_of_fire(&body, definition, &orders);
            let is_homing = weapon.projectile.homing > 0.0;
            let target = is_homing.then(|| aiming::lock_on(identity, weapon, muzzle, direction, &space)).flatten();
            for _ in 0..weapon.pellets {
                let direction = scattered(direction, weapon.spread.to_radians(), &mut state.random);
                shots.launch(Shot {
                    serial: 0,
                    weapon: weapon_id,
                    trigger,
                    shooter: identity.id,
                    by: pilot.unwrap_or(identity.id),
                    team: identity.team,
                    power: factors.damage,
                    target,
                    position: muzzle,
                    velocity: direction * weapon.projectile.speed,
                    nose: MissileNose::along(direction),
                    flown: 0.0,
                    age: 0,
                    is_held: true,
                });
            }
            body.push(-direction * weapon.recoil);
            let id = identity.id;
            let fired = Event::notice("fired", move |event| event.with("entity", id).with("weapon", weapon_id));
            events.push_for(identity.spawner, fired);
            cues.push(Cue::Fired { by: identity.id, weapon: weapon_id, position: muzzle, direction });
            cues.sound(weapon.sound, muzzle);
        }
        if weapons.main.rounds_left > 0 || weapons.secondary.rounds_left > 0 {
            body.keep_active();
        }
    }
}

/// A direction drawn evenly from the disc within `spread` radians of `direction`.
fn scattered(direction: Vec3, spread: f32, random: &mut Pcg32) -> Vec3 {
    let axis = Quat::from_axis_angle(direction, random.random::<f32>() * TAU) * direction.any_orthonormal_vector();
    Quat::from_axis_angle(axis.normalize(), spread * random.random::<f32>().sqrt()) * direction
}
