//! `entity:modify`.

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Weapon};
use starloom_script::{Call, Data};

use super::{Factors, MAX_FACTOR, Modifier, Modifiers, PathFactors, WEAPON, paths, stat_of};
use crate::api::{Reply, ScriptHost, gone, living, name, name_fits};
use crate::registry::SimBuilder;
use crate::world::{Agent, Content, Definition, HeldMemory, Identity, Lookup, Match, stats, ticks, weapons};

/// Keys that one pack may have on one entity.
const MAX_MODIFIERS: usize = 32;
/// Numbers that one modifier may multiply.
const MAX_PATHS: usize = 64;

/// What a modifier takes, with its key; and each of its paths.
const MODIFIER_BYTES: usize = 512;
const PATH_BYTES: usize = 64;

pub fn declare(sim: &mut SimBuilder) {
    sim.api.section("Modifiers and poses");
    sim.api.type_alias(
        "Factors",
        "{ [string]: number? }",
        "Multipliers, by path. Anything takes `health`, `shield`, `speed`, `damage`, `fire_rate`, and the numbers of a \
         weapon, as in `[\"weapon.range\"]`. Any other path is of a number in its own definition, such as `jump`. What \
         a pilot has for weapons applies to its vehicle too.",
    );
    sim.api.entity_method(
        "modify",
        "(key: string, factors: Factors?, seconds: number?): ()",
        "Multiplies what its definition says, in place of what this pack last set under `key`, for so long or else \
         until nil takes that away. Health and shield keep their fractions.",
        modify,
    );
    sim.api.entity_query(
        "can_modify",
        "(path: string): boolean",
        "Whether `modify` takes this path for it.",
        |world: &mut ScriptHost, call: &Call, id, path: String| {
            living::<Identity>(world, id)?;
            call.bill(200);
            Ok(name_fits(&path).and_then(|()| check(world, id, &path)).is_ok())
        },
    );
}

/// Calls a function of `paths` with a living entity's definition, as the catalog has it.
macro_rules! with_definition {
    ($function:path, $world:expr, $id:expr $(, $more:expr)*) => {{
        let identity = living::<Identity>($world, $id)?;
        match Definition::find(&$world.resource::<Content>().catalog, identity.kind, identity.definition) {
            Some(Definition::Character(it)) => $function($world, identity.definition, it $(, $more)*),
            Some(Definition::Vehicle(it)) => $function($world, identity.definition, it $(, $more)*),
            Some(Definition::Prop(it)) => $function($world, identity.definition, it $(, $more)*),
            Some(Definition::Planet(it)) => $function($world, identity.definition, &**it $(, $more)*),
            None => return Err(gone($id)),
        }
    }};
}

fn is_common(path: &str) -> bool {
    Factors::default().named(path).is_some()
}

fn check(world: &World, id: EntityId, path: &str) -> Reply<()> {
    match path.strip_prefix(WEAPON) {
        Some(_) if !world.has::<Agent>(id) => Err(format!("only a character or a vehicle has a `{path}`")),
        Some(path) => paths::check_of_weapon(path),
        None if is_common(path) => Ok(()),
        None if stat_of(path).is_some_and(|name| stats::get(world, id, name).as_number().is_some()) => Ok(()),
        None => with_definition!(paths::check, world, id, path),
    }
}

fn read_factors(world: &World, id: EntityId, given: &Data) -> Reply<PathFactors> {
    let fields = given.as_table().ok_or_else(|| format!("factors are a table, not {}", given.kind()))?;
    if fields.len() > MAX_PATHS {
        return Err(format!("one modifier may multiply {MAX_PATHS} numbers"));
    }
    let read = |(path, factor): (&Data, &Data)| {
        let path = name(path.read().map_err(|why| format!("a path {why}"))?)?;
        if factor.as_table().is_some() {
            return Err(format!("`{path}` must be a number; write a path as one key, as in `[\"weapon.range\"]`"));
        }
        check(world, id, &path)?;
        match factor.read::<f32>().map_err(|why| format!("`{path}` {why}"))? {
            factor if (0.0..=MAX_FACTOR).contains(&factor) => Ok((path, factor)),
            factor => Err(format!("`{path}` multiplies, so it is from 0 to {MAX_FACTOR}, not {factor}")),
        }
    };
    fields.iter().map(read).collect()
}

/// The bytes of the copies of definitions that an entity's modifiers call for, once it has `factors` too.
fn size_of_copies(world: &World, id: EntityId, factors: &PathFactors) -> Reply<usize> {
    let mut bytes = 0;
    if factors.keys().any(|path| !is_common(path) && !path.starts_with(WEAPON) && stat_of(path).is_none()) {
        bytes += with_definition!(paths::size_of_copy, world, id);
    }
    if factors.keys().any(|path| path.starts_with(WEAPON)) {
        let catalog = &world.resource::<Content>().catalog;
        let size = |weapon| Some(paths::size_of_copy(world, weapon, &**catalog.get::<Weapon>(weapon)?));
        bytes += weapons::all_held(world, world.carrier(id)).filter_map(size).sum::<usize>();
    }
    Ok(bytes)
}

fn modify(
    world: &mut ScriptHost,
    call: &Call,
    id: EntityId,
    (key, given, seconds): (String, Data, Option<f32>),
) -> Reply<()> {
    if seconds.is_some_and(|seconds| seconds < 0.0) {
        return Err("`seconds` cannot be negative".to_owned());
    }
    let end = seconds.map(|seconds| world.resource::<Match>().tick.saturating_add(ticks(seconds).max(1)));
    let key = (call.pack(), name(key)?);
    let mut modifier = None;
    if !given.is_nil() {
        let factors = read_factors(world, id, &given)?;
        let copies = size_of_copies(world, id, &factors)?;
        call.bill(copies as u64);
        modifier = Some(Modifier { end, bytes: MODIFIER_BYTES + PATH_BYTES * factors.len() + copies, factors });
    }
    let each = &world.ensure::<Modifiers>(id).ok_or_else(|| gone(id))?.each;
    let others = each.keys().filter(|other| other.0 == key.0 && **other != key);
    if modifier.is_some() && others.count() >= MAX_MODIFIERS {
        return Err(format!("a pack may put {MAX_MODIFIERS} modifiers on one entity; take old ones away with nil"));
    }
    call.charge(20 + each.values().map(|other| other.factors.len() as u64).sum::<u64>())?;
    let [old, new] = [each.get(&key), modifier.as_ref()].map(|modifier| modifier.map_or(0, |it| it.bytes));
    world.resource_mut::<HeldMemory>().replace_on(id, call.payer(), old, new)?;
    let Modifiers { each, .. } = world.component_mut(id).ok_or_else(|| gone(id))?;
    match modifier {
        Some(modifier) => each.insert(key, modifier),
        None => each.remove(&key),
    };
    super::apply(world, id);
    Ok(())
}
