//! What scripts can lay on a thing for a while: modifiers, poses, a fall.

use starloom_kinds::{EntityId, Id};
use starloom_script::{Api, Call, Data, Options};

use super::{Arena, Reply, gone, living, name};
use crate::world::extras::{self, GREATEST_FACTOR};
use crate::world::{Body, Definition, Extras, Factors, HeldMemory, Lookup, Match, ticks};

/// Keys that one pack may have on one thing.
const MOST_MODIFIERS: usize = 32;
/// What one takes, with its key.
const MODIFIER_BYTES: usize = 256;

pub fn declare(api: &mut Api<Arena>) {
    api.section("Modifiers and poses");
    api.type_alias(
        "Factors",
        "{ health: number?, shield: number?, speed: number?, damage: number?, fire_rate: number? }",
        "Multipliers, each 1 unless given. A pilot's `damage` and `fire_rate` apply to its vehicle too.",
    );
    api.entity_method(
        "modify",
        "(key: string, factors: Factors?): ()",
        "Multiplies what its definition says, in place of what this pack last set under `key`. Nil takes that away. \
         Health and shield keep their fractions.",
        modify,
    );
    api.entity_method(
        "pose",
        "(name: string?, seconds: number?): ()",
        "Puts it in one of its definition's `poses`, for so long or else until it is given another. Nil ends it.",
        pose,
    );
    api.entity_field("posed", "string?", "The pose that it holds.", |world: &Arena, id| {
        Ok(world.part::<Extras>(id).and_then(|extras| extras.pose_at(world.resource::<Match>().tick)))
    });
    api.entity_field("down", "boolean", "Whether it has been knocked over.", |world: &Arena, id| {
        Ok(world.part::<Body>(id).is_some_and(|body| body.down > 0))
    });
    api.entity_method(
        "topple",
        "(): ()",
        "Knocks a character over, for its `topple.seconds`.",
        |world: &mut Arena, _: &Call, id, (): ()| {
            let topple = world.definition(id).and_then(Definition::topple).cloned();
            let body = world.part_mut::<Body>(id).ok_or_else(|| gone(id))?;
            body.fall(&topple.ok_or("only a character can be knocked over")?);
            world.rouse(id);
            Ok(())
        },
    );
}

fn modify(world: &mut Arena, call: &Call, id: EntityId, (key, given): (String, Data)) -> Reply<()> {
    let options = Options::new(&given, &["health", "shield", "speed", "damage", "fire_rate"])?;
    let factor = |field| match options.get::<Option<f32>>(field)?.unwrap_or(1.0) {
        factor if (0.0..=GREATEST_FACTOR).contains(&factor) => Ok(factor),
        factor => Err(format!("`{field}` multiplies, so it is from 0 to {GREATEST_FACTOR}, not {factor}")),
    };
    let factors = Factors {
        health: factor("health")?,
        shield: factor("shield")?,
        speed: factor("speed")?,
        damage: factor("damage")?,
        fire_rate: factor("fire_rate")?,
    };
    let key = (call.pack(), name(key)?);
    let modifiers = &living::<Extras>(world, id)?.modifiers;
    let others = modifiers.keys().filter(|other| other.0 == key.0 && **other != key);
    if !given.is_nil() && others.count() >= MOST_MODIFIERS {
        return Err(format!("a pack may put {MOST_MODIFIERS} modifiers on one entity; take old ones away with nil"));
    }
    call.charge(20)?;
    let [old, new] = [modifiers.contains_key(&key), !given.is_nil()].map(|is_set| usize::from(is_set) * MODIFIER_BYTES);
    world.resource_mut::<HeldMemory>().replace_on(id, call.payer(), old, new)?;
    extras::change(world, id, |rare| {
        rare.modifiers.remove(&key);
        rare.modifiers.extend((!given.is_nil()).then_some((key, factors)));
    });
    world.rouse(id);
    Ok(())
}

fn pose(world: &mut Arena, _: &Call, id: EntityId, (name, seconds): (Option<String>, Option<f32>)) -> Reply<()> {
    let known = |name: String| {
        let poses = || world.definition(id).and_then(Definition::poses).into_iter().flat_map(|poses| poses.keys());
        poses().any(|pose| *pose == name).then(|| Id::from(&name)).ok_or_else(|| {
            let hint = starloom_pack::nearest(&name, poses()).map(|near| format!("; did you mean `{near}`?"));
            format!("there is no pose `{name}` in this entity's `poses`{}", hint.unwrap_or_default())
        })
    };
    let end = seconds.map_or(u64::MAX, |seconds| world.resource::<Match>().tick.saturating_add(ticks(seconds)));
    let pose = name.map(known).transpose()?.map(|name| (name, end));
    world.part_mut::<Extras>(id).ok_or_else(|| gone(id))?.edit().pose = pose;
    Ok(())
}
