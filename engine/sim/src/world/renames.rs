//! Gives the state the ids that definitions and packs have now, so that an old id never comes back out of it.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Id};
use starloom_loader::Catalog;

use super::{Arms, Content, Extras, Lookup, Match, Mind, Players, Roster, Shots, Thing};
use crate::Answer;

fn rename(catalog: &Catalog, kind: &str, id: &mut Id) {
    *id = catalog.current_id(kind, *id).unwrap_or(*id);
}

fn pack_now(catalog: &Catalog, pack: Id) -> Id {
    catalog.pack(&pack).filter(|loaded| pack != loaded.pack.id()).map_or(pack, |loaded| loaded.pack.id().into())
}

fn rename_packs<T>(catalog: &Catalog, by_pack: &mut BTreeMap<Id, T>) {
    *by_pack = std::mem::take(by_pack).into_iter().map(|(pack, value)| (pack_now(catalog, pack), value)).collect();
}

/// All that belongs to no entity.
pub fn follow_in_match(world: &mut World, catalog: &Catalog) {
    let mode = world.resource::<Content>().mode.clone();
    let state = world.resource_mut::<Match>().into_inner();
    rename(catalog, "mode", &mut state.setup.mode);
    state.music.iter_mut().flatten().for_each(|id| rename(catalog, "sound", id));
    state.galaxy.iter_mut().for_each(|id| rename(catalog, "galaxy", id));
    state.ride.chosen.iter_mut().flatten().for_each(|id| rename(catalog, "track", id));
    for (key, answer) in &mut state.setup.choices {
        if let (Some(choice), Answer::Word(word)) = (mode.choices.get(key), answer) {
            *word = crate::lobby::current_word(catalog, choice, word).to_owned();
        }
    }
    world.resource_mut::<Shots>().flying.iter_mut().for_each(|shot| rename(catalog, "weapon", &mut shot.weapon));
    let Players { each, shared, .. } = world.resource_mut::<Players>().into_inner();
    for screen in each.values_mut().map(|player| &mut player.screen).chain([shared]) {
        rename_packs(catalog, &mut screen.hud);
        rename_packs(catalog, &mut screen.marks);
    }
}

pub fn follow_in_entity(world: &mut World, id: EntityId, catalog: &Catalog) {
    let Some(&entity) = world.resource::<Roster>().living.get(&id) else { return };
    let mut entity = world.entity_mut(entity);
    let Ok((mut thing, mut arms, mut mind)) = entity.get_components_mut::<(&mut Thing, &mut Arms, &mut Mind)>() else {
        return;
    };
    rename(catalog, thing.kind.name(), &mut thing.definition);
    arms.given.iter_mut().for_each(|id| rename(catalog, "weapon", id));
    mind.behavior.iter_mut().for_each(|id| rename(catalog, "behavior", id));
    if let Some(old) = thing.spawner
        && let new = pack_now(catalog, old)
        && new != old
    {
        thing.spawner = Some(new);
        let counts = &mut world.resource_mut::<Roster>().into_inner().spawned_by;
        counts.entry(old).and_modify(|count| *count = count.saturating_sub(1));
        *counts.entry(new).or_default() += 1;
    }
    let has_ids = |extras: &&mut Extras| extras.chosen_track.is_some() || !extras.modifiers.is_empty();
    if let Some(rare) = world.part_mut::<Extras>(id).filter(has_ids).map(Extras::edit) {
        rare.chosen_track.iter_mut().flatten().for_each(|id| rename(catalog, "track", id));
        let modifiers = std::mem::take(&mut rare.modifiers).into_iter();
        rare.modifiers = modifiers.map(|((pack, key), factors)| ((pack_now(catalog, pack), key), factors)).collect();
    }
}
