//! From a world to records, and back.

use std::sync::Arc;

use bevy::ecs::world::World;
use bevy_rapier3d::rapier::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use glam::{Quat, Vec3};
use starloom_kinds::EntityId;
use starloom_loader::Catalog;

use super::extras;
use super::records::{
    KindRecord, PlacedRecord, PlayerRecord, ScreenRecord, SetupRecord, ShotRecord, ShownRecord, ThingRecord,
    WorldRecord,
};
use crate::world::goals::Goals;
use crate::world::placed::{Placed, Placing};
use crate::world::players::{Screen, Shown};
use crate::world::ride::{self, Ride};
use crate::world::{
    self, Body, Build, Controls, Definition, Health, HeldMemory, Match, Mind, Nose, Parts, Physics, Player, Players,
    Roster, Seat, Shot, Shots, Stats, Thing, Trigger, life,
};
use crate::{Answer, Orders, Outcome, PlayerId, Setup, ThingKind};

pub fn capture(world: &World) -> WorldRecord {
    let (state, roster) = (world.resource::<Match>(), world.resource::<Roster>());
    let (shots, players) = (world.resource::<Shots>(), world.resource::<Players>());
    let living = roster
        .living
        .values()
        .filter_map(|&entity| Parts::copy_of(world, entity))
        .map(|parts| thing_record(parts, false));
    let mut things: Vec<_> =
        living.chain(roster.dormant.values().map(|parts| thing_record(parts.clone(), true))).collect();
    things.sort_unstable_by_key(|thing| thing.id);
    // A record has no room for a goal, and without its goal an entity would walk on for ever.
    let Goals(goals) = world.resource();
    things.iter_mut().filter(|it| goals.contains_key(&EntityId(it.id))).for_each(|it| it.movement = [0.0; 3]);
    let player_record = |(number, seat): (&PlayerId, &Player)| PlayerRecord {
        number: number.0,
        entity: seat.entity.map(|id| id.0),
        watching: seat.watching.map(|id| id.0),
        screen: (&seat.screen).into(),
        map: json(&seat.map),
    };
    WorldRecord {
        setup: (&state.setup).into(),
        tick: state.tick,
        outcome: state.outcome.clone().map(|outcome| outcome.winner),
        music: state.music,
        galaxy: state.galaxy,
        ride: (state.ride.chosen, state.ride.progress),
        random: state.random.clone(),
        last_id: roster.last_id,
        things,
        placed: world.resource::<Placed>().0.iter().map(placed_record).collect(),
        last_shot: shots.last_serial,
        shots: shots.flying.iter().map(ShotRecord::from).collect(),
        players: players.each.iter().map(player_record).collect(),
        screen: (&players.shared).into(),
    }
}

/// The world as it was saved, not yet fitted to `catalog`. Without `physics`, nothing has a rigid body.
pub fn restore(record: &WorldRecord, catalog: Arc<Catalog>, physics: Option<PhysicsWorld>) -> World {
    let setup = Setup::from(&record.setup);
    let mut world = world::empty(catalog.clone(), setup.clone());
    let outcome = record.outcome.clone().map(|winner| Outcome { winner });
    world.insert_resource(Match {
        setup,
        tick: record.tick,
        outcome,
        music: record.music,
        galaxy: record.galaxy,
        ride: Ride { chosen: record.ride.0, progress: record.ride.1 },
        random: record.random.clone(),
    });
    ride::feel(&mut world);
    world.insert_resource(Shots {
        flying: record.shots.iter().map(Shot::from).collect(),
        last_serial: record.last_shot,
    });
    let player = |seat: &PlayerRecord| {
        (
            PlayerId(seat.number),
            Player {
                entity: seat.entity.map(EntityId),
                watching: seat.watching.map(EntityId),
                screen: (&seat.screen).into(),
                map: serde_json::from_str(&seat.map).unwrap_or_default(),
            },
        )
    };
    let players = Players {
        each: record.players.iter().map(player).collect(),
        shared: (&record.screen).into(),
        have_joined: true,
    };
    let screens = players.each.values().map(|seat| &seat.screen).chain([&players.shared]);
    let mut memory = world.resource_mut::<HeldMemory>();
    screens.flat_map(Screen::memory).for_each(|(pack, bytes)| _ = memory.reserve(pack, bytes));
    world.insert_resource(players);
    world.insert_resource(Placed(record.placed.iter().map(placed).collect()));
    world.resource_mut::<Roster>().last_id = record.last_id;
    for thing in &record.things {
        let parts = parts(thing, &catalog, physics.is_some());
        let mut roster = world.resource_mut::<Roster>();
        thing.spawner.into_iter().for_each(|pack| *roster.spawned_by.entry(pack).or_default() += 1);
        if thing.dormant {
            roster.dormant.insert(parts.thing.id, parts);
        } else {
            life::enter(&mut world, parts);
        }
    }
    physics.into_iter().for_each(|physics| world.insert_resource(Physics::from(physics)));
    world
}

fn thing_record(parts: Parts, dormant: bool) -> ThingRecord {
    let Parts { thing, body, health, arms, controls, seat, mind, stats, extras } = parts;
    ThingRecord {
        id: thing.id.0,
        kind: thing.kind.into(),
        definition: thing.definition,
        team: thing.team,
        spawner: thing.spawner,
        dormant,
        position: body.position.into(),
        rotation: body.rotation.into(),
        scale: body.scale.into(),
        velocity: body.velocity.into(),
        spin: body.spin.into(),
        grounded: body.is_grounded,
        busy: body.is_busy,
        still: body.is_still,
        ghost: body.is_ghost,
        down: body.down,
        rigid: body.rigid.map(RigidBodyHandle::into_raw_parts),
        footing: body.footing.map(ColliderHandle::into_raw_parts),
        health: health.health,
        max_health: health.max_health,
        shield: health.shield,
        max_shield: health.max_shield,
        last_hurt: health.last_hurt,
        arms: arms.into(),
        movement: controls.orders.movement.into(),
        aim: controls.orders.aim.map(Into::into),
        fire: controls.orders.fire,
        jump: controls.orders.jump,
        fire_secondary: controls.orders.fire_secondary,
        grapple: controls.orders.grapple,
        player: controls.player.map(|player| player.0),
        has_mind: controls.has_mind,
        aboard: seat.aboard.map(|id| id.0),
        pilot: seat.pilot.map(|id| id.0),
        borrowed: seat.is_borrowed,
        behavior: mind.behavior,
        params: mind.params.map(|params| *params),
        stats: stats.0,
        extras: extras::record(&extras),
    }
}

fn parts(record: &ThingRecord, catalog: &Catalog, has_physics: bool) -> Parts {
    let kind = ThingKind::from(record.kind);
    let &ThingRecord {
        definition,
        team,
        spawner,
        health,
        max_health,
        shield,
        max_shield,
        last_hurt,
        fire,
        jump,
        fire_secondary,
        grapple,
        ..
    } = record;
    let handle = |raw: Option<(u32, u32)>| raw.filter(|_| has_physics);
    let body = Body {
        position: record.position.into(),
        rotation: Quat::from_array(record.rotation),
        scale: record.scale.into(),
        velocity: record.velocity.into(),
        spin: record.spin.into(),
        is_grounded: record.grounded,
        is_busy: record.busy,
        is_still: record.still,
        is_ghost: record.ghost,
        down: record.down,
        build: Definition::find(catalog, kind, definition).map_or(Build::NOTHING, |it| it.build(record.scale.into())),
        rigid: handle(record.rigid).map(|(index, generation)| RigidBodyHandle::from_raw_parts(index, generation)),
        footing: handle(record.footing).map(|(index, generation)| ColliderHandle::from_raw_parts(index, generation)),
    };
    let orders = Orders {
        movement: record.movement.into(),
        aim: record.aim.map(Vec3::from),
        fire,
        jump,
        fire_secondary,
        grapple,
    };
    Parts {
        thing: Thing { id: EntityId(record.id), kind, definition, team, spawner },
        body,
        health: Health { health, max_health, shield, max_shield, last_hurt },
        arms: record.arms.into(),
        controls: Controls { orders, player: record.player.map(PlayerId), has_mind: record.has_mind },
        seat: Seat {
            aboard: record.aboard.map(EntityId),
            pilot: record.pilot.map(EntityId),
            is_borrowed: record.borrowed,
        },
        mind: Mind { behavior: record.behavior, params: record.params.clone().map(Box::new) },
        stats: Stats(record.stats.clone()),
        extras: record.extras.as_deref().map(extras::restore).unwrap_or_default(),
    }
}

pub fn placed_record((key, (entity, placing)): (&String, &(EntityId, Placing))) -> PlacedRecord {
    PlacedRecord {
        key: key.clone(),
        entity: entity.0,
        kind: placing.kind.into(),
        definition: placing.definition,
        position: placing.position.into(),
        rotation: placing.rotation.map(Into::into),
        scale: placing.scale.into(),
        team: placing.team,
    }
}

pub fn placed(record: &PlacedRecord) -> (String, (EntityId, Placing)) {
    let placing = Placing {
        kind: record.kind.into(),
        definition: record.definition,
        position: record.position.into(),
        rotation: record.rotation.map(Quat::from_array),
        scale: record.scale.into(),
        team: record.team,
    };
    (record.key.clone(), (EntityId(record.entity), placing))
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

impl From<&Screen> for ScreenRecord {
    fn from(screen: &Screen) -> Self {
        Self { hud: shown_records(&screen.hud), marks: shown_records(&screen.marks) }
    }
}

impl From<&ScreenRecord> for Screen {
    fn from(record: &ScreenRecord) -> Self {
        Self { hud: shown(&record.hud), marks: shown(&record.marks) }
    }
}

fn shown_records<T: serde::Serialize>(shown: &Shown<T>) -> Vec<ShownRecord> {
    let all = shown.iter().flat_map(|(&pack, all)| all.iter().map(move |(key, one)| (pack, key, one)));
    all.map(|(pack, key, one)| ShownRecord { pack, key: key.clone(), json: json(one) }).collect()
}

fn shown<T: serde::de::DeserializeOwned>(records: &[ShownRecord]) -> Shown<T> {
    let mut shown = Shown::new();
    for ShownRecord { pack, key, json } in records {
        shown.entry(*pack).or_default().extend(serde_json::from_str(json).ok().map(|one| (key.clone(), one)));
    }
    shown
}

impl From<ThingKind> for KindRecord {
    fn from(kind: ThingKind) -> Self {
        match kind {
            ThingKind::Character => Self::Character,
            ThingKind::Vehicle => Self::Vehicle,
            ThingKind::Prop => Self::Prop,
            ThingKind::Planet => Self::Planet,
        }
    }
}

impl From<KindRecord> for ThingKind {
    fn from(kind: KindRecord) -> Self {
        match kind {
            KindRecord::Character => Self::Character,
            KindRecord::Vehicle => Self::Vehicle,
            KindRecord::Prop => Self::Prop,
            KindRecord::Planet => Self::Planet,
        }
    }
}

impl From<&Setup> for SetupRecord {
    fn from(setup: &Setup) -> Self {
        let &Setup { mode, seed, players, .. } = setup;
        let mut record = Self { mode, seed, players, words: [].into(), numbers: [].into() };
        for (key, answer) in setup.choices.clone() {
            match answer {
                Answer::Word(word) => _ = record.words.insert(key, word),
                Answer::Number(number) => _ = record.numbers.insert(key, number),
            }
        }
        record
    }
}

impl From<&SetupRecord> for Setup {
    fn from(record: &SetupRecord) -> Self {
        let words = record.words.iter().map(|(key, word)| (key.clone(), Answer::Word(word.clone())));
        let numbers = record.numbers.iter().map(|(key, &number)| (key.clone(), Answer::Number(number)));
        Self { mode: record.mode, seed: record.seed, players: record.players, choices: words.chain(numbers).collect() }
    }
}

impl From<&Shot> for ShotRecord {
    fn from(shot: &Shot) -> Self {
        Self {
            serial: shot.serial,
            weapon: shot.weapon,
            secondary: shot.trigger == Trigger::Secondary,
            power: shot.power,
            shooter: shot.shooter.0,
            by: shot.by.0,
            team: shot.team,
            quarry: shot.quarry.map(|id| id.0),
            position: shot.position.into(),
            velocity: shot.velocity.into(),
            nose: shot.nose.rotation.into(),
            spin: shot.nose.spin.into(),
            last_error: shot.nose.last_error.into(),
            summed_error: shot.nose.summed_error.into(),
            flown: shot.flown,
            age: shot.age,
        }
    }
}

impl From<&ShotRecord> for Shot {
    fn from(record: &ShotRecord) -> Self {
        Self {
            serial: record.serial,
            weapon: record.weapon,
            trigger: if record.secondary { Trigger::Secondary } else { Trigger::Main },
            shooter: EntityId(record.shooter),
            by: EntityId(record.by),
            team: record.team,
            power: record.power,
            quarry: record.quarry.map(EntityId),
            position: record.position.into(),
            velocity: record.velocity.into(),
            nose: Nose {
                rotation: Quat::from_array(record.nose),
                spin: record.spin.into(),
                last_error: record.last_error.into(),
                summed_error: record.summed_error.into(),
            },
            flown: record.flown,
            age: record.age,
            is_held: false,
        }
    }
}
