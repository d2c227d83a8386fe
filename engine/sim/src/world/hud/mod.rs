//! What scripts show to people. None of it changes the match.

pub mod drawings;
pub mod maps;
mod shown;
pub mod values;
pub mod visible;
pub mod widgets;

use std::sync::Arc;

use bevy::ecs::prelude::*;
use starloom_script::{Call, Data};

use super::players::{Screen, Shown};
use super::{HeldMemory, Identity, Lookup, Players};
use crate::api::{Reply, ScriptHost, name, player};
use crate::registry::SimBuilder;
use crate::{Widget, WidgetSize, WorldTarget};

/// The widgets, and the bytes of text, that one key may show.
const MAX_WIDGETS: usize = 50_000;
const MAX_TEXT: usize = 4 << 20;
/// What reading one widget costs a pack's budget.
const WIDGET_COST: u64 = 60;
/// Keys that one pack may have on one screen.
const MAX_TREES: usize = 256;

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("Showing and sounding");
    widgets::declare(api);
    api.game_method(
        "hud",
        "(key: string, widget: Widget?, player: number?): ()",
        "Shows a widget to one player, or else to all, in place of the one that this pack last set under `key`. Nil \
         takes it away.",
        show,
    );
    shown::declare(api);
}

fn show(world: &mut ScriptHost, call: &Call, (key, tree, number): (String, Data, Option<u32>)) -> Reply<()> {
    let mut widget = if tree.is_nil() { None } else { Some(widgets::read(world, call, &tree)?) };
    let hud = Layer { noun: "widgets", max_keys: MAX_TREES, of: |screen| &mut screen.hud, size: Widget::size };
    if let (Some(new), Some(old)) = (&mut widget, hud.get(world, call, number, &key)) {
        values::carry_over(new, &old);
    }
    for orphan in orphans(world, call, number)? {
        hud.set(world, call, number, orphan, None)?;
    }
    hud.set(world, call, number, key, widget)
}

/// Once a pack has no key left on a screen, those of its widgets that are pinned over the dead.
fn orphans(world: &World, call: &Call, number: Option<u32>) -> Reply<Vec<String>> {
    let (player, players) = (number.map(|number| player(world, number)).transpose()?, world.resource::<Players>());
    let screen = player.and_then(|player| players.each.get(&player)).map_or(&players.shared, |seat| &seat.screen);
    let Some(own) = screen.hud.get(&call.pack()).filter(|own| own.len() >= MAX_TREES) else { return Ok(Vec::new()) };
    call.bill(MAX_TREES as u64);
    let is_orphan = |root: &Widget| matches!(root.over, Some(WorldTarget::Entity(id)) if !world.has::<Identity>(id));
    Ok(own.iter().filter(|(_, root)| is_orphan(root)).map(|(key, _)| key.clone()).collect())
}

/// The HUD, or the marks on the maps.
pub struct Layer<T> {
    pub noun: &'static str,
    /// The keys that one pack may have on one screen.
    pub max_keys: usize,
    pub of: fn(&mut Screen) -> &mut Shown<T>,
    pub size: fn(&T) -> WidgetSize,
}

impl<T> Layer<T> {
    /// What the calling pack shows under `key`, to one player or to all.
    fn get(&self, world: &mut ScriptHost, call: &Call, number: Option<u32>, key: &str) -> Option<Arc<T>> {
        let player = number.map(|number| player(world, number)).transpose().ok()?;
        (self.of)(world.resource_mut::<Players>().screen(player)).get(&call.pack())?.get(key).cloned()
    }

    /// Puts `new` in place of what the calling pack shows under `key`, to one player or to all.
    pub fn set(
        &self,
        world: &mut ScriptHost,
        call: &Call,
        number: Option<u32>,
        key: String,
        new: Option<T>,
    ) -> Reply<()> {
        let (key, player) = (name(key)?, number.map(|number| player(world, number)).transpose()?);
        let size = new.as_ref().map(self.size).unwrap_or_default();
        call.bill(WIDGET_COST * size.widgets as u64);
        if size.widgets > MAX_WIDGETS {
            return Err(format!("one key may show {MAX_WIDGETS} widgets, and this has {}", size.widgets));
        } else if size.text > MAX_TEXT {
            return Err(format!("one key may show {} MiB of text, and this has {} bytes", MAX_TEXT >> 20, size.text));
        }
        world.resource_scope(|world, mut players: Mut<Players>| {
            let shown = (self.of)(players.screen(player)).entry(call.pack()).or_default();
            if new.is_some() && shown.len() >= self.max_keys && !shown.contains_key(&key) {
                let Self { max_keys, noun, .. } = self;
                return Err(format!("a pack may show {max_keys} {noun} at once; take old ones away with nil"));
            }
            let old = shown.get(&key).map_or(0, |old| (self.size)(old).memory());
            world.resource_mut::<HeldMemory>().replace(call.pack(), old, size.memory())?;
            match new {
                Some(new) => shown.insert(key, Arc::new(new)),
                None => shown.remove(&key),
            };
            Ok(())
        })
    }
}
