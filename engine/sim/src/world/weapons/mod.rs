//! Holding, changing and reloading weapons.

pub mod aiming;
mod api;
mod firing;
mod slot;

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
pub use slot::ModifiedWeapon;
use slot::{Mount, WeaponSlot};
use starloom_kinds::{EntityId, Id, Target, Weapon};

use super::modifiers::Factors;
use super::renames::rename;
use super::{
    Body, Components, Content, Cues, Definition, Events, Lookup, Match, Piloted, each_mut, lifecycle, modifiers,
};
use crate::registry::{SimBuilder, Step};
use crate::{EntityKind, EntityView, Orders};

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
    hardpoints: BTreeMap<String, WeaponSlot>,
    /// Its own modifiers and its pilot's.
    #[serde(skip)]
    factors: Factors,
}

impl Weapons {
    fn slots(&self) -> impl Iterator<Item = &WeaponSlot> {
        [&self.main, &self.secondary].into_iter().chain(self.hardpoints.values())
    }

    fn slots_mut(&mut self) -> impl Iterator<Item = &mut WeaponSlot> {
        [&mut self.main, &mut self.secondary].into_iter().chain(self.hardpoints.values_mut())
    }

    /// The selected weapon of a trigger, or else the first of its hardpoints.
    fn on(&self, trigger: Trigger) -> Option<&WeaponSlot> {
        self.slots().find(|slot| slot.mount.as_ref().is_some_and(|mount| mount.trigger == trigger))
    }

    fn on_mut(&mut self, trigger: Trigger) -> Option<&mut WeaponSlot> {
        self.slots_mut().find(|slot| slot.mount.as_ref().is_some_and(|mount| mount.trigger == trigger))
    }

    /// That of its most charged weapon, if any charges.
    fn charge(&self) -> Option<f32> {
        self.slots().filter_map(WeaponSlot::charge).reduce(f32::max)
    }

    fn selected(&mut self, trigger: Trigger) -> &mut WeaponSlot {
        if trigger == Trigger::Main { &mut self.main } else { &mut self.secondary }
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Weapons>("weapons");
    sim.on_definition(mount_weapons);
    sim.on_reload(|world, catalog| {
        each_mut(world, |weapons: &mut Weapons| {
            for WeaponSlot { given, spent, mount, .. } in weapons.slots_mut() {
                *mount = None;
                given.iter_mut().chain(spent.iter_mut().map(|(id, _)| id)).for_each(|id| rename(catalog, "weapon", id));
            }
        });
    });
    sim.system(Step::Fire, firing::fire);
    sim.entity_view(fill_view);
    api::declare(sim);
}

/// Has every living entity take up its weapons as they are defined now.
pub fn remount_all(world: &mut World) {
    for entity in super::entities::entities_with::<Weapons>(world) {
        let mut entity = world.entity_mut(entity);
        let current =
            entity.get::<super::CurrentDefinition>().filter(|_| !entity.contains::<super::Dormant>()).cloned();
        current.iter().flat_map(super::CurrentDefinition::get).for_each(|it| mount_weapons(&mut entity, it));
    }
}

/// Looks up and modifies the weapon of each slot.
fn mount_weapons(entity: &mut EntityWorldMut, definition: Definition) {
    let (triggers, none) = ([Trigger::Main, Trigger::Secondary], BTreeMap::new());
    let hardpoints = definition.hardpoints().unwrap_or(&none);
    // It stays when they go, since a script may have equipped another.
    if !hardpoints.is_empty()
        || triggers.iter().any(|&trigger| !definition.weapons(trigger == Trigger::Secondary).is_empty())
    {
        entity.set_present::<Weapons>(true);
    }
    let Some(mut weapons) = entity.get_mut::<Weapons>().map(|mut weapons| std::mem::take(&mut *weapons)) else {
        return;
    };
    let world = entity.world();
    let pilot = entity.get::<Piloted>().and_then(|piloted| world.component(piloted.pilot));
    let (common, factors) = modifiers::of_weapons([entity.get(), pilot]);
    weapons.factors = common;
    let mount = |slot: &mut WeaponSlot, choices: [Option<Id>; 2], trigger, muzzle, gimbal| {
        // A modified copy is dear to make, and most calls here change no weapon.
        let old = slot.mount.take().map(|mount| mount.weapon).filter(|old| old.factors == factors);
        let find =
            |id| old.clone().filter(|old| old.id == id).or_else(|| ModifiedWeapon::find(world, id, factors.clone()));
        let weapon = choices.into_iter().flatten().find_map(find);
        slot.mount = weapon.map(|weapon| Box::new(Mount { weapon, trigger, muzzle, gimbal }));
        if slot.mount.is_none() {
            slot.put_away();
        }
    };
    for trigger in triggers {
        let (slot, listed) = (weapons.selected(trigger), definition.weapons(trigger == Trigger::Secondary));
        let choices = [slot.given, listed.get(slot.slot as usize).or(listed.first()).map(|weapon| weapon.id)];
        mount(slot, choices, trigger, definition.muzzle(), definition.gimbal());
    }
    weapons.hardpoints.retain(|name, _| hardpoints.contains_key(name));
    for (name, hardpoint) in hardpoints {
        let slot = weapons.hardpoints.entry(name.clone()).or_default();
        let (weapon, trigger) = (hardpoint.weapon.map(|weapon| weapon.id), triggers[usize::from(hardpoint.secondary)]);
        mount(slot, [weapon, None], trigger, hardpoint.position.into(), Some(hardpoint.swivel.to_radians()));
    }
    if let Some(mut stored) = entity.get_mut() {
        *stored = weapons;
    }
}

fn fill_view(world: &World, entity: EntityRef, view: &mut EntityView) {
    let Some(weapons) = entity.get::<Weapons>() else { return };
    let (tick, fire_rate) = (world.resource::<Match>().tick, weapons.factors.fire_rate);
    let readiness = |slot: &WeaponSlot| (slot.weapon().map(|(id, _)| id), slot.cooling(fire_rate, tick));
    if let Some(main) = weapons.on(Trigger::Main) {
        (view.weapon, view.cooling) = readiness(main);
        (view.ammo, view.reloading) = (main.ammo(), main.reloading(tick));
    }
    (view.secondary, view.secondary_cooling) = weapons.on(Trigger::Secondary).map(readiness).unwrap_or_default();
    view.charge = weapons.charge().unwrap_or(0.0);
    view.swing = weapons.slots().find_map(|slot| slot.swing(fire_rate, tick));
}

/// The weapon on one of a living entity's triggers.
pub fn held(world: &World, id: EntityId, trigger: Trigger) -> Option<(Id, &Weapon)> {
    world.component::<Weapons>(id)?.on(trigger)?.weapon()
}

/// Those on both, with every hardpoint's.
pub fn all_held(world: &World, id: EntityId) -> impl Iterator<Item = Id> {
    world.component(id).into_iter().flat_map(Weapons::slots).filter_map(|slot| Some(slot.weapon()?.0))
}

/// Takes the weapon at `slot` in a list of `id` or of its vehicle, and says whether there is one.
pub fn select_weapon(world: &mut World, id: EntityId, trigger: Trigger, slot: impl FnOnce(u32, u32) -> u32) -> bool {
    let id = world.carrier(id);
    let count =
        world.definition(id).map_or(0, |definition| definition.weapons(trigger == Trigger::Secondary).len() as u32);
    let (1.., Some(weapons)) = (count, world.component_mut::<Weapons>(id)) else { return false };
    let held = weapons.selected(trigger);
    let slot = slot(held.slot, count);
    if slot < count && (slot != held.slot || held.given.is_some()) {
        (held.slot, held.given) = (slot, None);
        take_selected(world, id, trigger);
    }
    slot < count
}

/// Puts any weapon in the hand of `id`, or on its vehicle, and says whether there is such a weapon.
pub fn equip(world: &mut World, id: EntityId, mut weapon: Id) -> bool {
    let (catalog, id) = (&world.resource::<Content>().catalog, world.carrier(id));
    if catalog.get::<Weapon>(weapon).is_none() {
        return false;
    }
    rename(catalog, "weapon", &mut weapon);
    if let Some(Weapons { main, .. }) = world.ensure(id)
        && main.given.replace(weapon) != Some(weapon)
    {
        take_selected(world, id, Trigger::Main);
    }
    true
}

/// Puts away what a trigger had, for what has just been selected, and tells scripts.
fn take_selected(world: &mut World, id: EntityId, trigger: Trigger) {
    let in_hand = |world: &mut World| Some(world.component_mut::<Weapons>(id)?.selected(trigger).weapon()?.0);
    let previous = in_hand(world);
    lifecycle::apply_definition(world, id);
    let weapon = in_hand(world);
    if weapon != previous
        && let Some(weapons) = world.component_mut::<Weapons>(id)
    {
        weapons.selected(trigger).put_away();
        // Its magazine may be empty.
        world.wake(id);
        world.resource_mut::<Events>().notify("equipped", move |event| {
            let event = event.with("entity", id).with("weapon", weapon).with("previous", previous);
            event.with("secondary", trigger == Trigger::Secondary)
        });
    }
}

/// Starts to reload each weapon that `id` or its vehicle holds and that is not full, and says whether there was one.
pub fn reload(world: &mut World, id: EntityId) -> bool {
    let (id, tick) = (world.carrier(id), world.resource::<Match>().tick);
    let Some(position) = world.component(id).map(Body::center) else { return false };
    let mut sounds = Vec::new();
    for slot in world.component_mut(id).into_iter().flat_map(Weapons::slots_mut) {
        if slot.start_reload(tick) {
            sounds.push(slot.weapon().and_then(|(_, weapon)| weapon.magazine.sound));
        }
    }
    sounds.iter().for_each(|&sound| world.resource_mut::<Cues>().sound(sound, position));
    world.wake(id);
    !sounds.is_empty()
}

pub fn hurts(weapon: &Weapon, kind: EntityKind) -> bool {
    weapon.hurts.contains(&match kind {
        EntityKind::Character => Target::Character,
        EntityKind::Vehicle => Target::Vehicle,
        EntityKind::Prop => Target::Prop,
        EntityKind::Planet => Target::Planet,
    })
}

/// Where the shots of an entity's selected weapons start, and which way they go under `orders`.
pub fn line_of_fire(body: &Body, definition: Definition, orders: &Orders) -> (Vec3, Vec3) {
    let muzzle = body.frame().point(definition.muzzle());
    (muzzle, direction_of_fire(body, muzzle, definition.gimbal(), orders))
}

fn direction_of_fire(body: &Body, muzzle: Vec3, gimbal: Option<f32>, orders: &Orders) -> Vec3 {
    let wanted = orders.aim.and_then(|point| (point - muzzle).try_normalize()).unwrap_or(body.forward());
    gimbal.map_or(wanted, |angle| body.forward().rotate_towards(wanted, angle))
}
