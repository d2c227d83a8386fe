//! Which of the widgets and marks one player sees.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::prelude::*;
use starloom_kinds::Id;

use crate::world::players::{Screen, Shown};
use crate::world::{Content, Players};
use crate::{Hud, HudChanges, HudKey, PlayerId};

/// What the packs that are present show to a player in one layer, by pack and key. Their own hides the shared.
pub fn visible<T>(world: &World, player: PlayerId, layer: fn(&Screen) -> &Shown<T>) -> BTreeMap<(Id, &str), &Arc<T>> {
    let (players, catalog) = (world.resource::<Players>(), &world.resource::<Content>().catalog);
    let screens = std::iter::once(&players.shared).chain(players.each.get(&player).map(|seat| &seat.screen));
    let packs = screens.flat_map(layer).filter(|(pack, _)| catalog.pack(pack).is_some());
    packs.flat_map(|(&pack, all)| all.iter().map(move |(key, one)| ((pack, key.as_str()), one))).collect()
}

pub fn hud(world: &World, player: PlayerId) -> Hud {
    let mut hud = Hud::default();
    hud.apply(&changes(world, player, &hud));
    hud
}

pub fn changes(world: &World, player: PlayerId, known: &Hud) -> HudChanges {
    HudChanges {
        widgets: differences(&known.widgets, visible(world, player, |screen| &screen.hud)),
        marks: differences(&known.marks, visible(world, player, |screen| &screen.marks)),
    }
}

fn differences<'a, T>(
    known: &'a BTreeMap<HudKey, Arc<T>>,
    mut now: BTreeMap<(Id, &'a str), &Arc<T>>,
) -> Vec<(HudKey, Option<Arc<T>>)> {
    let mut changes = Vec::new();
    for (key, old) in known {
        let new = now.remove(&(key.0, key.1.as_str()));
        if new.is_none_or(|new| !Arc::ptr_eq(new, old)) {
            changes.push((key.clone(), new.cloned()));
        }
    }
    changes.extend(now.into_iter().map(|((pack, key), new)| ((pack, key.to_owned()), Some(new.clone()))));
    changes
}
