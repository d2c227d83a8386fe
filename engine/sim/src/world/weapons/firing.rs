//! Pulls each weapon's trigger, and turns the rounds that scripts let through into shots.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{EntityId, Weapon};
use starloom_script::Data;

use super::slot::WeaponSlot;
use super::{Weapons, direction_of_fire};
use crate::Cue;
use crate::world::controls::orders_for;
use crate::world::shots::{self, Round};
use crate::world::{
    ActiveSet, Body, Controls, Cues, EntityIndex, Event, Events, Identity, InVehicle, Lookup, Match, Piloted, Shots,
    Stunned,
};

/// Reloads and charges, and proposes a round from each weapon that is due to fire one.
pub fn fire(
    index: Res<EntityIndex>,
    state: Res<Match>,
    mut active: ResMut<ActiveSet>,
    mut shots: ResMut<Shots>,
    mut events: ResMut<Events>,
    mut cues: ResMut<Cues>,
    mut shooters: Query<(&Identity, &mut Body, &mut Weapons, Option<&Piloted>, Has<InVehicle>, Has<Stunned>)>,
    controls: Query<&Controls>,
) {
    let tick = state.tick;
    for entity in active.in_order() {
        let Ok((identity, mut body, mut weapons, piloted, is_in_vehicle, is_stunned)) = shooters.get_mut(entity) else {
            continue;
        };
        let (id, pilot, factors) = (identity.id, piloted.map(|piloted| piloted.pilot), weapons.factors);
        let orders = orders_for(entity, piloted, &index, &controls);
        for (place, slot) in weapons.slots_mut().enumerate() {
            let Some(trigger) = slot.mount.as_ref().map(|mount| mount.trigger) else { continue };
            let is_held = trigger.is_held(&orders);
            if !is_held && !slot.is_busy() {
                continue;
            }
            body.keep_active();
            go_on_reloading(slot, identity, body.center(), tick, &mut events, &mut cues);
            if is_in_vehicle || is_stunned || factors.fire_rate == 0.0 {
                slot.interrupt();
                continue;
            }
            // The wait after a held shot starts when it is let go.
            let holds =
                |(weapon, definition): (_, &Weapon)| definition.projectile.held && shots.hold(id, trigger, weapon);
            if is_held && slot.weapon().is_some_and(holds) && slot.rounds_left == 0 {
                slot.last_round = Some(tick);
            }
            let (Some(charge), Some(mount)) = (slot.pull(is_held, factors.fire_rate, tick), &slot.mount) else {
                continue;
            };
            let swings_round = mount.weapon.definition.is_melee() && mount.gimbal.is_none();
            let position = if swings_round { body.center() } else { body.frame().point(mount.muzzle) };
            let round = Round {
                weapon: mount.weapon.clone(),
                trigger,
                shooter: Some(id),
                by: Some(pilot.unwrap_or(id)),
                team: identity.team,
                cause: identity.spawner,
                power: factors.damage,
                charge,
                position,
                direction: direction_of_fire(&body, position, mount.gimbal, &orders),
            };
            events.push_for(identity.spawner, propose(id, place, round));
        }
    }
}

fn go_on_reloading(
    slot: &mut WeaponSlot,
    holder: &Identity,
    at: Vec3,
    tick: u64,
    events: &mut Events,
    cues: &mut Cues,
) {
    let Some((weapon, sound)) = slot.weapon().map(|(id, weapon)| (id, weapon.magazine.sound)) else { return };
    if slot.is_empty() && slot.start_reload(tick) {
        cues.sound(sound, at);
    } else if slot.finish_reload(tick) {
        let id = holder.id;
        let event = Event::notice("reloaded", move |event| event.with("entity", id).with("weapon", weapon));
        events.push_for(holder.spawner, event);
    }
}

/// `place` is that of its slot among the shooter's.
fn propose(id: EntityId, place: usize, round: Round) -> Event {
    let (weapon, Round { position, direction, charge, .. }) = (round.weapon.id, &round);
    let (position, direction, charge) = (*position, *direction, *charge);
    let fill = move |event: Data| {
        let event = event.with("entity", id).with("weapon", weapon).with("charge", charge);
        event.with("position", position).with("direction", direction)
    };
    Event::proposal("fired", fill, move |world, event| {
        let given = |field| event.get(field).read::<Vec3>().ok();
        let position = given("position").filter(|&it| crate::is_in_reach(it)).unwrap_or(position);
        let turned = given("direction").filter(|&it| it != direction).and_then(Vec3::try_normalize);
        let direction = turned.unwrap_or(direction);
        let slot = world.component_mut::<Weapons>(id).and_then(|weapons| weapons.slots_mut().nth(place));
        // A handler may have changed its weapon.
        if let Some(slot) = slot.filter(|slot| slot.weapon().is_some_and(|(held, _)| held == weapon)) {
            slot.spend_round();
        }
        let recoil = round.weapon.definition.recoil;
        if recoil != 0.0
            && let Some(body) = world.component_mut::<Body>(id)
        {
            body.push(-direction * recoil);
        }
        world.resource_mut::<Cues>().push(Cue::Fired { by: id, weapon, position, direction });
        shots::shoot(world, Round { position, direction, ..round });
    })
}
