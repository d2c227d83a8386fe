//! The people in a match, and what their commands do.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Id, Weapon};

use super::life::{self, Spawn};
use super::{Arms, Body, Content, Controls, Cues, Definition, Event, Events, Extras, Lookup, Trigger, seats};
use crate::{Command, MapRequest, Mark, Orders, PlayerId, Widget, is_in_reach};

/// What scripts show, by the pack that set it and its key. It is hidden while that pack is absent.
#[derive(Clone, Debug, Default)]
pub struct Screen {
    pub hud: Shown<Widget>,
    pub marks: Shown<Mark>,
}

/// Keys come and go by the thousand, so they are not interned.
pub type Shown<T> = BTreeMap<Id, BTreeMap<String, Arc<T>>>;

impl Screen {
    /// The bytes that each widget and mark takes, with its pack.
    pub fn memory(&self) -> impl Iterator<Item = (Id, usize)> {
        let hud = self.hud.iter().map(|(&pack, all)| (pack, all.values().map(|it| it.size().memory()).sum()));
        hud.chain(self.marks.iter().map(|(&pack, all)| (pack, all.values().map(|it| it.size().memory()).sum())))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Player {
    pub entity: Option<EntityId>,
    /// What their camera follows while they play nothing.
    pub watching: Option<EntityId>,
    pub screen: Screen,
    pub map: MapRequest,
}

#[derive(Resource, Clone, Debug, Default)]
pub struct Players {
    pub each: BTreeMap<PlayerId, Player>,
    /// What everyone sees.
    pub shared: Screen,
    /// False only while a new match's `start` runs.
    pub have_joined: bool,
}

impl Players {
    /// One player's screen, or else the one that all share.
    pub fn screen(&mut self, player: Option<PlayerId>) -> &mut Screen {
        player.and_then(|player| self.each.get_mut(&player)).map_or(&mut self.shared, |seat| &mut seat.screen)
    }
}

/// Makes room for a player, so that a mode's `start` already sees them.
pub fn seat(world: &mut World, player: PlayerId) {
    world.resource_mut::<Players>().each.insert(player, Player::default());
}

pub fn announce_all(world: &mut World) {
    let mut players = world.resource_mut::<Players>();
    players.have_joined = true;
    let people: Vec<_> = players.each.keys().copied().collect();
    people.into_iter().for_each(|player| world.resource_mut::<Events>().push(Event::Joined(player)));
}

/// Hands `entity` to `player`. What they played before goes back to its tree.
pub fn control(world: &mut World, player: PlayerId, entity: Option<EntityId>) {
    let before = world.resource::<Players>().each.get(&player).and_then(|seat| seat.entity);
    before.into_iter().chain(entity).for_each(|id| release(world, id));
    if let Some(seat) = world.resource_mut::<Players>().each.get_mut(&player) {
        seat.entity = entity;
    }
    if let Some(controls) = entity.and_then(|id| world.part_mut::<Controls>(id)) {
        controls.player = Some(player);
    }
}

/// Takes `id` away from whoever plays it.
pub fn release(world: &mut World, id: EntityId) {
    let Some(controls) = world.part_mut::<Controls>(id).map(std::mem::take) else { return };
    let mut players = world.resource_mut::<Players>();
    if let Some(seat) = controls.player.and_then(|player| players.each.get_mut(&player)) {
        seat.entity = None;
    }
    world.resource_mut::<Events>().push(Event::MindChanged(id));
}

/// Changes a thing's orders. Keyboards and trees both come through here.
pub fn order(world: &mut World, id: EntityId, change: impl FnOnce(&mut Orders)) {
    let Some(controls) = world.part_mut::<Controls>(id) else { return };
    let was_jumping = controls.orders.jump;
    change(&mut controls.orders);
    if controls.orders.jump && !was_jumping {
        cue_jump(world, id);
    }
    world.rouse(world.carrier(id));
}

fn cue_jump(world: &mut World, id: EntityId) {
    let standing = world.part::<Body>(id).filter(|body| body.is_grounded && world.carrier(id) == id);
    if let Some((body, Definition::Character(character))) = standing.zip(world.definition(id)) {
        let (sound, position) = (character.jump_sound, body.position);
        world.resource_mut::<Cues>().sound(sound, position);
    }
}

/// Takes the weapon at `slot` in a list of `id` or of its vehicle, and says whether there is one.
pub fn select_weapon(world: &mut World, id: EntityId, trigger: Trigger, slot: impl FnOnce(u32, u32) -> u32) -> bool {
    let id = world.carrier(id);
    let count = world.definition(id).map_or(0, |definition| definition.weapons(trigger).len() as u32);
    let arms = match trigger {
        _ if count == 0 => None,
        Trigger::Main => world.part_mut::<Arms>(id),
        Trigger::Secondary => world.part_mut::<Extras>(id).map(|extras| &mut extras.edit().secondary),
    };
    let Some(arms) = arms else { return false };
    let slot = slot(arms.slot, count);
    if slot < count && (slot != arms.slot || arms.given.is_some()) {
        arms.select(slot);
    }
    slot < count
}

/// Puts any weapon in the hand of `id`, or on its vehicle, and says whether there is such a weapon.
pub fn equip(world: &mut World, id: EntityId, weapon: Id) -> bool {
    let catalog = &world.resource::<Content>().catalog;
    let (exists, weapon) =
        (catalog.get::<Weapon>(weapon).is_some(), catalog.current_id("weapon", weapon).unwrap_or(weapon));
    if let Some(arms) = world.part_mut::<Arms>(world.carrier(id)).filter(|_| exists) {
        (arms.given, arms.rounds_left) = (Some(weapon), 0);
    }
    exists
}

/// Carries out a command. One that makes no sense, as a damaged replay might hold, does nothing.
pub fn obey(world: &mut World, player: PlayerId, command: &Command) {
    let Some(entity) = world.resource::<Players>().each.get(&player).map(|seat| seat.entity) else { return };
    let mode = world.resource::<Content>().mode.clone();
    match (command, entity) {
        (&Command::Orders(orders), Some(id)) if is_in_reach(orders.movement) && orders.aim.is_none_or(is_in_reach) => {
            order(world, id, |stored| *stored = orders);
        }
        (&Command::SelectWeapon(slot), Some(id)) => _ = select_weapon(world, id, Trigger::Main, |_, _| slot),
        (&Command::CycleWeapon(by), Some(id)) => {
            select_weapon(world, id, Trigger::Main, |slot, count| {
                (i64::from(slot) + i64::from(by)).rem_euclid(count.into()) as u32
            });
        }
        (Command::Interact, Some(id)) => match seats::vehicle_in_reach(world, id) {
            Some(vehicle) => _ = seats::board(world, id, vehicle),
            None if seats::leave(world, id) => {}
            None => _ = select_weapon(world, id, Trigger::Secondary, |slot, count| slot.saturating_add(1) % count),
        },
        (&Command::Action(action), _) if mode.actions.contains_key(action.as_str()) => {
            world.resource_mut::<Events>().push(Event::Action { player, action });
        }
        (&Command::MapClick { spot, secondary }, _) => {
            world.resource_mut::<Events>().push(Event::MapClick { player, spot, secondary })
        }
        (&Command::MapShown(map), _) => world.resource_mut::<Events>().push(Event::MapShown { player, map }),
        (Command::Click(button), _) => {
            world.resource_mut::<Events>().push(Event::Click { player, button: button.clone() })
        }
        (&Command::Equip(weapon), Some(id)) if mode.palette => _ = equip(world, id, weapon),
        (&Command::Spawn { kind, definition, position, team }, _) if mode.palette && is_in_reach(position) => {
            let forward = entity.and_then(|id| world.part::<Body>(id)).map(Body::forward);
            let spawn = Spawn { forward, team, player: Some(player), ..Spawn::at(position, kind, definition) };
            // The definition may have gone since the palette was drawn, and then there is nothing to do.
            _ = life::spawn(world, spawn);
        }
        _ => {}
    }
}

/// Stops a thing whose behaviour has been taken from it, so that its last orders do not stand for ever.
pub fn drop_orders_of_the_mindless(world: &mut World, id: EntityId) {
    let has_mind = super::behavior_of(world, id).is_some();
    if let Some(controls) = world.part_mut::<Controls>(id).filter(|controls| controls.has_mind != has_mind) {
        controls.has_mind = has_mind;
        if !has_mind && controls.player.is_none() {
            controls.orders = Orders::default();
        }
    }
}
