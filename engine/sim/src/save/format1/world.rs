//! Sorts the records of format 1 into the tables of format 2. What follows from definitions is left for loading to add.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_bytes::ByteBuf;

use super::cbor;
use super::json::Json;
use super::records::*;

pub type Tables = BTreeMap<&'static str, ByteBuf>;

#[derive(Serialize)]
enum Answer<'a> {
    Word(&'a str),
    Number(f64),
}

#[derive(Serialize)]
enum Override<'a> {
    Unset,
    Nothing,
    Id(&'a str),
}

/// A component with no fields.
#[derive(Serialize)]
struct Marker;

fn chosen(choice: &Option<Option<Id>>) -> Override<'_> {
    match choice {
        None => Override::Unset,
        Some(None) => Override::Nothing,
        Some(Some(id)) => Override::Id(id),
    }
}

pub fn setup(old: &SetupRecord) -> impl Serialize {
    let words = old.words.iter().map(|(key, word)| (key, Answer::Word(word)));
    let numbers = old.numbers.iter().map(|(key, &number)| (key, Answer::Number(number)));
    record! { mode: &old.mode, seed: old.seed, players: old.players, choices: BTreeMap::from_iter(words.chain(numbers)) }
}

pub fn tables(old: &WorldRecord) -> Result<Tables, String> {
    let mut tables = Tables::new();
    add_resources(old, &mut tables)?;
    add_common_components(&old.entities, &mut tables)?;
    add_rare_components(&old.entities, &mut tables)?;
    Ok(tables)
}

fn add(tables: &mut Tables, name: &'static str, value: impl Serialize) -> Result<(), String> {
    tables.insert(name, cbor(&value)?.into());
    Ok(())
}

/// Adds a component to each entity for which `pick` gives one.
fn add_rows<'a, C: Serialize>(
    tables: &mut Tables,
    name: &'static str,
    entities: &'a [EntityRecord],
    pick: impl Fn(&'a EntityRecord) -> Option<C>,
) -> Result<(), String> {
    let rows: Vec<_> = entities.iter().filter_map(|entity| Some((entity.id, pick(entity)?))).collect();
    if rows.is_empty() { Ok(()) } else { add(tables, name, rows) }
}

fn add_resources(old: &WorldRecord, tables: &mut Tables) -> Result<(), String> {
    let outcome = old.outcome.as_ref().map(|winner| record! { winner: winner });
    add(tables, "match", record! { setup: setup(&old.setup), tick: old.tick, outcome: outcome, random: &old.random })?;
    add(tables, "entities", record! { last_id: old.last_id })?;
    add(tables, "placed", placements(&old.placed))?;
    add(tables, "shots", record! { flying: Vec::from_iter(old.shots.iter().map(shot)), last_serial: old.last_shot })?;
    add(tables, "music", chosen(&old.music))?;
    add(tables, "galaxy", &old.galaxy)?;
    if old.ride != (None, 0.0) {
        add(tables, "ride", record! { chosen: chosen(&old.ride.0), progress: old.ride.1 })?;
    }
    let mut each = BTreeMap::new();
    for it in &old.players {
        let (screen, map) = (screen(&it.screen)?, Json::parse(&it.map)?);
        each.insert(it.number, record! { entity: it.entity, watching: it.watching, screen: screen, map: map });
    }
    add(tables, "players", record! { each: each, shared: screen(&old.screen)?, have_joined: true })
}

fn add_common_components(entities: &[EntityRecord], tables: &mut Tables) -> Result<(), String> {
    add_rows(tables, "identity", entities, |it| {
        Some(record! { id: it.id, kind: it.kind, definition: &it.definition, team: &it.team, spawner: &it.spawner })
    })?;
    add_rows(tables, "body", entities, |it| {
        Some(record! {
            position: it.position, rotation: it.rotation, scale: it.scale, velocity: it.velocity, spin: it.spin,
            is_grounded: it.grounded, is_active: it.busy, is_still: it.still, is_ghost: it.ghost,
        })
    })?;
    add_rows(tables, "health", entities, |it| {
        (it.max_health > 0.0 || it.max_shield > 0.0).then_some(record! {
            health: it.health, max_health: it.max_health, shield: it.shield, max_shield: it.max_shield,
            last_hurt: it.last_hurt,
        })
    })?;
    add_rows(tables, "controls", entities, |it| {
        let orders = record! {
            movement: it.movement, aim: it.aim, fire: it.fire, jump: it.jump, fire_secondary: it.fire_secondary,
            grapple: it.grapple,
        };
        let is_used = matches!(it.kind, KindRecord::Character | KindRecord::Vehicle) || it.aim.is_some();
        is_used.then_some(record! { orders: orders, player: it.player, has_behavior: it.has_behavior })
    })?;
    let unused = WeaponSlotRecord::default();
    add_rows(tables, "weapons", entities, |it| {
        let secondary = it.extras.as_ref().map_or(&unused, |extras| &extras.secondary);
        (it.arms != unused || *secondary != unused).then_some(record! { main: &it.arms, secondary: secondary })
    })?;
    add_rows(tables, "behavior", entities, |it| {
        (it.behavior.is_some() || it.params.is_some()).then_some(record! { behavior: &it.behavior, params: &it.params })
    })?;
    add_rows(tables, "stats", entities, |it| (!it.stats.is_empty()).then_some(&it.stats))?;
    add_rows(tables, "dormant", entities, |it| it.dormant.then_some(Marker))?;
    add_rows(tables, "knocked_down", entities, |it| (it.down > 0).then_some(record! { ticks: it.down }))?;
    add_rows(tables, "in_vehicle", entities, |it| it.aboard)?;
    add_rows(tables, "piloted", entities, |it| Some(record! { pilot: it.pilot?, is_borrowed: it.borrowed }))
}

fn add_rare_components(entities: &[EntityRecord], tables: &mut Tables) -> Result<(), String> {
    add_rows(tables, "modifiers", entities, |it| {
        let each = BTreeMap::from_iter(it.extras.as_ref()?.modifiers.iter().map(|it| {
            let factors = record! {
                health: it.health, shield: it.shield, speed: it.speed, damage: it.damage, fire_rate: it.fire_rate,
            };
            ((&it.pack, &it.key), record! { factors: factors })
        }));
        (!each.is_empty()).then_some(record! { each: each })
    })?;
    add_rows(tables, "grapple", entities, |it| {
        let (anchor, offset) = it.extras.as_ref()?.hook?;
        Some(record! { caught: record! { anchor: anchor, offset: offset } })
    })?;
    add_rows(tables, "pose", entities, |it| {
        let (name, end) = it.extras.as_ref()?.pose.as_ref()?;
        Some(record! { name: name, end: end })
    })?;
    add_rows(tables, "home", entities, |it| {
        let (position, rotation) = it.extras.as_ref()?.home?;
        Some(record! { position: position, rotation: rotation })
    })?;
    add_rows(tables, "track_follower", entities, |it| {
        let ExtrasRecord { chosen_track, progress, .. } = it.extras.as_deref()?;
        (chosen_track.is_some() || *progress != 0.0)
            .then_some(record! { chosen: chosen(chosen_track), progress: progress })
    })?;
    add_rows(tables, "attached_to", entities, |it| it.extras.as_ref()?.parent)?;
    add_rows(tables, "attachments", entities, |it| {
        let mounts = &it.extras.as_ref()?.mounts;
        (!mounts.is_empty()).then(|| placements(mounts))
    })?;
    add_rows(tables, "trigger", entities, |it| Some(record! { inside: it.extras.as_ref()?.inside.as_ref()? }))
}

fn placements(old: &[PlacedRecord]) -> impl Serialize {
    BTreeMap::from_iter(old.iter().map(|it| {
        let placing = record! {
            kind: it.kind, definition: &it.definition, position: it.position, rotation: it.rotation, scale: it.scale,
            team: &it.team,
        };
        (&it.key, record! { entity: it.entity, placing: placing })
    }))
}

fn shot(it: &ShotRecord) -> impl Serialize {
    let nose = record! { rotation: it.nose, spin: it.spin, last_error: it.last_error, summed_error: it.summed_error };
    record! {
        serial: it.serial, weapon: &it.weapon, trigger: if it.secondary { "Secondary" } else { "Main" },
        shooter: it.shooter, by: it.by, team: &it.team, power: it.power, target: it.quarry, position: it.position,
        velocity: it.velocity, nose: nose, flown: it.flown, age: it.age,
    }
}

fn screen(old: &ScreenRecord) -> Result<impl Serialize, String> {
    Ok(record! { hud: shown(&old.hud)?, marks: shown(&old.marks)? })
}

fn shown(old: &[ShownRecord]) -> Result<impl Serialize, String> {
    let mut by_pack = BTreeMap::<_, BTreeMap<_, _>>::new();
    for ShownRecord { pack, key, json } in old {
        by_pack.entry(pack).or_default().insert(key, Json::parse(json)?);
    }
    Ok(by_pack)
}
