//! The people in a match, and what they play.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_protocol::Drawing;
use starloom_script::Call;

use super::renames::rename_packs;
use super::{Agent, Controls, Event, EventFields, Events, HeldMemory, Identity, Lookup, SetBy, players};
use crate::api::{ScriptHost, living, player};
use crate::registry::SimBuilder;
use crate::{CameraShot, MapRequest, Mark, Orders, PlayerId, Pointer, Results, Widget};

/// What scripts show, by the pack that set it and its key. It is hidden while that pack is absent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub hud: Shown<Widget>,
    pub marks: Shown<Mark>,
    pub drawings: Shown<Drawing>,
    pub results: Option<Box<Results>>,
}

/// Keys come and go by the thousand, so they are not interned.
pub type Shown<T> = BTreeMap<Id, BTreeMap<String, Arc<T>>>;

impl Screen {
    /// The bytes that each widget and mark takes, with its pack.
    pub fn memory(&self) -> impl Iterator<Item = (Id, usize)> {
        let hud = self.hud.iter().map(|(&pack, all)| (pack, all.values().map(|it| it.size().memory()).sum()));
        let drawings = self.drawings.iter().map(|(&pack, all)| (pack, all.values().map(|it| it.size().memory()).sum()));
        hud.chain(drawings)
            .chain(self.marks.iter().map(|(&pack, all)| (pack, all.values().map(|it| it.size().memory()).sum())))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Player {
    pub entity: Option<EntityId>,
    /// The side of what they last played.
    pub team: Option<Id>,
    /// What their camera follows while they play nothing.
    pub watching: Option<EntityId>,
    pub screen: Screen,
    pub map: MapRequest,
    pub camera: Option<SetBy<CameraShot>>,
    pub pointer: Option<Pointer>,
    /// The actions that they have pressed and not released.
    pub held: BTreeSet<Id>,
    /// What they last ordered, with the controls that are on.
    pub orders: Orders,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Players {
    pub each: BTreeMap<PlayerId, Player>,
    /// What everyone sees.
    pub shared: Screen,
    /// False only while a new match's `start` runs.
    pub have_joined: bool,
}

impl Players {
    fn screens(&mut self) -> impl Iterator<Item = &mut Screen> {
        self.each.values_mut().map(|player| &mut player.screen).chain([&mut self.shared])
    }

    /// One player's screen, or else the one that all share.
    pub fn screen(&mut self, player: Option<PlayerId>) -> &mut Screen {
        player.and_then(|player| self.each.get_mut(&player)).map_or(&mut self.shared, |seat| &mut seat.screen)
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<Players>("players");
    sim.on_rename(|world, catalog| {
        for screen in world.resource_mut::<Players>().screens() {
            rename_packs(catalog, &mut screen.hud);
            rename_packs(catalog, &mut screen.marks);
            rename_packs(catalog, &mut screen.drawings);
        }
    });
    sim.on_load(|world| {
        let held: Vec<_> = world.resource_mut::<Players>().screens().flat_map(|screen| screen.memory()).collect();
        held.into_iter().for_each(|(pack, bytes)| _ = world.resource_mut::<HeldMemory>().reserve(pack, bytes));
        Ok(())
    });
    sim.api.event(
        "joined",
        "player: number",
        "A person has joined the match, after `start`. Give them something to play with `game:control`.",
    );
    declare_api(sim);
}

/// Makes room for a player, so that a mode's `start` already sees them.
pub fn seat(world: &mut World, player: PlayerId) {
    world.resource_mut::<Players>().each.insert(player, Player::default());
}

pub fn announce_all(world: &mut World) {
    let mut players = world.resource_mut::<Players>();
    players.have_joined = true;
    let people: Vec<_> = players.each.keys().copied().collect();
    people.into_iter().for_each(|player| notify(world, player, "joined", |event| event));
}

/// Hands `entity` to `player`. What they played before goes back to its tree.
pub fn control(world: &mut World, player: PlayerId, entity: Option<EntityId>) {
    let before = world.resource::<Players>().each.get(&player).and_then(|seat| seat.entity);
    before.into_iter().chain(entity).for_each(|id| release(world, id));
    if let Some(seat) = world.resource_mut::<Players>().each.get_mut(&player) {
        seat.entity = entity;
    }
    if let Some(controls) = entity.and_then(|id| world.component_mut::<Controls>(id)) {
        controls.player = Some(player);
    }
}

/// Takes `id` away from whoever plays it.
pub fn release(world: &mut World, id: EntityId) {
    let Some(controls) = world.component_mut::<Controls>(id).map(std::mem::take) else { return };
    let team = world.component::<Identity>(id).and_then(|identity| identity.team);
    let mut players = world.resource_mut::<Players>();
    if let Some(seat) = controls.player.and_then(|player| players.each.get_mut(&player)) {
        (seat.entity, seat.team) = (None, team);
    }
    world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
}

/// Tells scripts of something that a player has done.
pub fn notify(world: &mut World, from: PlayerId, name: &'static str, fill: impl EventFields) {
    world.resource_mut::<Events>().notify(name, move |event| fill(event.with("player", u32::from(from.0))));
}

fn declare_api(sim: &mut SimBuilder) {
    sim.api.section("Players");
    sim.api.game_query(
        "players",
        "(): { number }",
        "The people in the match. There are none when the AI has every seat.",
        |world: &mut ScriptHost, _: &Call, (): ()| {
            Ok(world.resource::<Players>().each.keys().map(|player| u32::from(player.0)).collect::<Vec<_>>())
        },
    );
    sim.api.game_method(
        "control",
        "(player: number, entity: Entity?): ()",
        "Hands a character or vehicle to a player, and halts its tree. What they played before goes back to its own. \
         With nil they watch.",
        |world: &mut ScriptHost, _: &Call, (number, entity): (u32, Option<EntityId>)| {
            let player = player(world, number)?;
            if let Some(id) = entity.filter(|&id| !world.has::<Agent>(id)) {
                let kind = living::<Identity>(world, id)?.kind;
                return Err(format!("a player can control a character or a vehicle, but not a {}", kind.name()));
            }
            players::control(world, player, entity);
            Ok(())
        },
    );
    sim.api.game_method(
        "watch",
        "(player: number, entity: Entity?): ()",
        "Has a player's camera follow something for as long as they play nothing. With nil it chooses for itself.",
        |world: &mut ScriptHost, _: &Call, (number, entity): (u32, Option<EntityId>)| {
            let player = player(world, number)?;
            world.resource_mut::<Players>().each.entry(player).or_default().watching = entity;
            Ok(())
        },
    );
    sim.api.game_query(
        "controlled",
        "(player: number): Entity?",
        "What a player plays. It is nil once that has died.",
        |world: &mut ScriptHost, _: &Call, number: u32| {
            Ok(world.resource::<Players>().each[&player(world, number)?].entity)
        },
    );
}
