//! Effects that an entity gives off until a script takes them away, such as flames.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Effect, EntityId, Id};
use starloom_pack::Code;
use starloom_script::Call;

use super::renames::{rename, rename_packs};
use super::{Body, Content, Cues, HeldMemory, Identity, Lookup, each_mut};
use crate::View;
use crate::api::{Reply, ScriptHost, definition, living, name};
use crate::registry::SimBuilder;

/// Keys that one pack may have on one entity.
const MAX_EFFECTS: usize = 16;
/// What one takes, with its key.
const EFFECT_BYTES: usize = 192;

/// By the pack that set them, and its key. They do not show while that pack is absent.
#[derive(Component, Default, Serialize, Deserialize)]
struct AttachedEffects(BTreeMap<Id, BTreeMap<String, Id>>);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<AttachedEffects>("effects");
    sim.on_rename(|world, catalog| {
        each_mut(world, |AttachedEffects(by_pack)| {
            rename_packs(catalog, by_pack);
            by_pack.values_mut().flat_map(BTreeMap::values_mut).for_each(|id| rename(catalog, "effect", id));
        });
    });
    sim.match_view(view);
    sim.api.section("Showing and sounding");
    sim.api.entity_method(
        "effect",
        "(key: string, id: string?): ()",
        "Has it give off an effect's particles and light, in place of the one that this pack last set under `key`. The \
         effect's sound plays once, as it starts. Nil takes it away.",
        attach,
    );
}

fn view(world: &World, view: &mut View) {
    view.effects.clear();
    let Some(mut query) = world.try_query::<(&Identity, &AttachedEffects)>() else { return };
    let catalog = &world.resource::<Content>().catalog;
    for (identity, AttachedEffects(by_pack)) in query.iter(world) {
        let present = by_pack.iter().filter(|(pack, _)| catalog.pack(pack).is_some());
        view.effects.extend(present.flat_map(|(_, by_key)| by_key.values()).map(|&effect| (identity.id, effect)));
    }
    view.effects.sort_by_key(|&(entity, _)| entity);
}

fn attach(world: &mut ScriptHost, call: &Call, id: EntityId, (key, effect): (String, Option<String>)) -> Reply<()> {
    let (key, pack, center) = (name(key)?, call.pack(), living::<Body>(world, id)?.center());
    let new = effect.map(|effect| definition(world, call, "effect", &effect)).transpose()?;
    let own = world.component::<AttachedEffects>(id).and_then(|it| it.0.get(&pack));
    let old = own.and_then(|own| own.get(&key)).copied();
    if old == new {
        if new.is_none() && key.contains(':') && definition(world, call, "effect", &key).is_ok() {
            call.warn(Code::NoEffect, || format!("`effect` takes a key first, as in `effect(\"fire\", \"{key}\")`"));
        }
        return Ok(());
    } else if old.is_none() && own.is_some_and(|own| own.len() >= MAX_EFFECTS) {
        return Err(format!("a pack may have {MAX_EFFECTS} effects on one entity; take old ones away with nil"));
    }
    let [before, after] = [old, new].map(|effect| effect.map_or(0, |_| EFFECT_BYTES));
    world.resource_mut::<HeldMemory>().replace_on(id, pack, before, after)?;
    if let Some(AttachedEffects(by_pack)) = world.ensure(id) {
        let own = by_pack.entry(pack).or_default();
        match new {
            Some(effect) => own.insert(key, effect),
            None => own.remove(&key),
        };
        by_pack.retain(|_, own| !own.is_empty());
    }
    let sound = new.and_then(|effect| world.resource::<Content>().catalog.get::<Effect>(effect)?.sound);
    world.resource_mut::<Cues>().sound(sound, center);
    Ok(())
}
