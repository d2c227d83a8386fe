//! The match: spawning, players, and its end.

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_pack::Code;
use starloom_script::{Api, Call, Data, Options};

use super::crowds::Search;
use super::filter::Filter;
use super::{Reply, ScriptHost, allow_event, definition, filter, name_fits, point, team};
use crate::registry::SimBuilder;
use crate::world::hud::results;
use crate::world::lifecycle::{MAX_ENTITIES, SCALES, Spawn, SpawnError};
use crate::world::{BehaviorOverride, Content, EntityIndex, Event, Events, HeldMemory, Match, lifecycle};
use crate::{Answer, EntityKind, Outcome, lobby};

/// The steps that a spawn costs, which let one call make well over 10,000.
const SPAWN_COST: u64 = 100;
/// A planet lays out its scenery and wakes everything else.
pub const PLANET_COST: u64 = 10_000;
/// The bytes of params that one entity may be given.
const MAX_PARAMS: usize = 16 << 10;

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("The match");
    api.type_alias(
        "SpawnOptions",
        "{ team: string?, position: vector?, forward: vector?, up: vector?, scale: (number | vector)?, velocity: vector?, \
         behavior: string?, params: { [string]: any }? }",
        "How to spawn. A position below a planet's ground is lifted onto it. It stands upright, unless `up` is given \
         too: then it faces exactly `forward`. Only a prop has a `scale`. `behavior` and `params` override the \
         definition's `behavior` and `behavior_params`.",
    );
    api.game_method(
        "spawn",
        "(kind: string, id: string, options: SpawnOptions?): Entity",
        "Spawns a `character`, `vehicle`, `prop` or `planet`.",
        spawn,
    );

    filter::declare(api);
    api.game_query(
        "entities",
        "(filter: Filter?): { Entity }",
        "The living entities, in spawn order.",
        |world: &mut ScriptHost, call: &Call, filter: Data| {
            let (filter, mut ids) = (Filter::read(world, call, &filter)?, world.resource::<EntityIndex>().ids());
            let search = Search::new(world, call, ids.len(), |visit| ids.iter().copied().for_each(visit));
            call.bill(4 * ids.len() as u64);
            call.charge(ids.len() as u64)?;
            ids.retain(|&id| filter.keeps(world, id));
            search.bill(world, call, &ids);
            Ok(ids)
        },
    );
    api.game_field("choices", "{ [string]: any }", "The answers to the mode's lobby, by the choice's key.", choices);
    declare_result(api);
}

fn declare_result(api: &mut Api<ScriptHost>) {
    api.game_method(
        "finish",
        "(result: { winner: string?, next: string?, results: Results? }?): ()",
        "Ends the match after this tick. The first call decides. With no `winner` it is a draw. The window goes \
         straight on to the mode `next`, or else shows the `results`.",
        |world: &mut ScriptHost, call: &Call, result: Data| {
            let winner = result.get("winner").read::<Option<String>>().map_err(|why| format!("`winner`: {why}"))?;
            let next = result.get("next").read::<Option<String>>().map_err(|why| format!("`next`: {why}"))?;
            let next = next.map(|id| definition(world, call, "mode", &id)).transpose()?;
            if world.resource::<Match>().outcome.is_some() {
                return Ok(());
            }
            // The first release took any table.
            if let Err(why) = Options::new(&result, &["winner", "next", "results"]) {
                call.warn(Code::NoEffect, || why);
            }
            let given = result.get("results");
            if !given.is_nil() {
                results::set(world, call, given).map_err(|why| format!("`results`: {why}"))?;
                if next.is_some() {
                    call.warn(Code::NoEffect, || "`results` are not shown where there is a `next` mode".to_owned());
                }
            }
            world.resource_mut::<Match>().outcome = Some(Outcome { winner, next });
            Ok(())
        },
    );
    api.game_field(
        "result",
        "{ winner: string?, next: string? }?",
        "How the match has ended, once it has.",
        |world: &ScriptHost| {
            let outcome = world.resource::<Match>().outcome.as_ref();
            Ok(outcome.map(|outcome| Data::table().with("winner", outcome.winner.clone()).with("next", outcome.next)))
        },
    );
    api.game_method(
        "count",
        "(name: string, amount: number?): ()",
        "Adds 1, or `amount`, to a total that `starloom balance` shows. Totals are no part of the match, and the first \
         256 names are kept.",
        |world: &mut ScriptHost, call: &Call, (name, amount): (String, Option<f32>)| {
            name_fits(&name)?;
            call.charge(20)?;
            world.resource_mut::<Events>().push(Event::Counted { name, amount: amount.unwrap_or(1.0).into() });
            Ok(())
        },
    );
}

fn spawn(world: &mut ScriptHost, call: &Call, (kind, id, options): (String, String, Data)) -> Reply<EntityId> {
    let kind = filter::kind(&kind)?;
    let entities = world.resource::<EntityIndex>().living.len() as u64;
    call.charge(if kind == EntityKind::Planet { PLANET_COST + entities } else { SPAWN_COST })?;
    call.bill(3 * SPAWN_COST);
    allow_event(world, call)?;
    let fields = ["team", "position", "forward", "up", "scale", "velocity", "behavior", "params"];
    let options = Options::new(&options, &fields)?;
    let spawn = Spawn {
        kind,
        definition: definition(world, call, kind.name(), &id)?,
        position: point(options.get::<Option<Vec3>>("position")?.unwrap_or_default())?,
        forward: options.get("forward")?,
        up: options.get::<Option<Vec3>>("up")?.map(|up| up_direction(kind, up)).transpose()?,
        scale: scale(kind, options.get("scale")?)?,
        velocity: options.get::<Option<Vec3>>("velocity")?.unwrap_or_default(),
        team: team(world, call.pack(), options.get("team")?)?,
        behavior: behavior_override(world, call, kind, options.get("behavior")?, options.get("params")?)?,
        spawner: Some(call.payer()),
        player: None,
    };
    let (next, params) = (EntityId(world.resource::<EntityIndex>().last_id + 1), spawn.behavior.memory());
    world.resource_mut::<HeldMemory>().replace_on(next, call.payer(), 0, params)?;
    let spawned = lifecycle::spawn(world, spawn).inspect_err(|_| world.resource_mut::<HeldMemory>().forget(next));
    let id = spawned.map_err(|error| match error {
        SpawnError::NoDefinition => format!("the {} `{id}` is abstract, so it is only a parent", kind.name()),
        SpawnError::TooMany => {
            format!("a pack may have {MAX_ENTITIES} entities in a match, and this one has that many")
        }
    })?;
    let mounted = world.resource::<EntityIndex>().last_id - id.0;
    call.charge(mounted * SPAWN_COST).map(|()| id)
}

fn up_direction(kind: EntityKind, up: Vec3) -> Reply<Vec3> {
    match kind {
        EntityKind::Planet => Err("a planet is never turned, so it takes no `up`".to_owned()),
        _ => up.try_normalize().ok_or_else(|| "`up` cannot be zero".to_owned()),
    }
}

fn scale(kind: EntityKind, given: Data) -> Reply<Vec3> {
    let scale = match given {
        Data::Nil => return Ok(Vec3::ONE),
        _ if kind != EntityKind::Prop => return Err(format!("only a prop has a `scale`, and not a {}", kind.name())),
        Data::Number(number) => Vec3::splat(number as f32),
        Data::Vector(vector) => vector,
        other => return Err(format!("`scale` is a number or a vector, not {}", other.kind())),
    };
    if !scale.to_array().iter().all(|factor| SCALES.contains(factor)) {
        return Err(format!("`scale` is from {} to {}", SCALES.start(), SCALES.end()));
    }
    Ok(scale)
}

/// Reads a script's choice of behavior and parameters for one entity.
pub fn behavior_override(
    world: &ScriptHost,
    call: &Call,
    kind: EntityKind,
    behavior: Option<String>,
    params: Data,
) -> Reply<BehaviorOverride> {
    if matches!(kind, EntityKind::Prop | EntityKind::Planet) && (behavior.is_some() || !params.is_nil()) {
        let help = "only a character or a vehicle runs a tree";
        call.warn(Code::NoEffect, || format!("a behavior does nothing on a {}; {help}", kind.name()));
    }
    if !params.is_nil() && params.as_table().is_none() {
        return Err(format!("`params` is a table, not {}", params.kind()));
    }
    if params.weight() > MAX_PARAMS {
        return Err(format!("`params` may take {} KiB; keep more than that in `memory`", MAX_PARAMS >> 10));
    }
    let behavior = behavior.map(|id| definition(world, call, "behavior", &id)).transpose()?;
    Ok(BehaviorOverride { behavior, params: if params.is_nil() { None } else { Some(params.into()) } })
}

fn choices(world: &ScriptHost) -> Reply<Data> {
    let (Content { catalog, mode, .. }, given) =
        (world.resource::<Content>(), &world.resource::<Match>().setup.choices);
    let answer = |key: &String, choice| match lobby::answer(catalog, choice, given.get(key)) {
        Answer::Word(word) => Data::from(word),
        Answer::Number(number) => number.into(),
    };
    Ok(mode.choices.iter().map(|(key, choice)| (key.as_str(), answer(key, choice))).collect())
}
