//! What scripts show to people. None of it changes the match.

pub mod drawings;
pub mod maps;
pub mod results;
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
    results::declare(api);
}

fn show(world: &mut ScriptHost, call: &Call, (key, tree, number): (String, Data, Option<u32>)) -> Reply<()> {
    let mut widget = if tree.is_nil() { None } else { Some(widgets::read(world, call, &tree)?) };
    let hud = Layer {
        noun: "widgets",
        max_keys: MAX_TREES,
        of: |screen| &mut screen.hud,
        size: Widget::size,
        is_spent: |world, root| root.over.is_some_and(|it| is_gone(world, it)),
    };
    if let (Some(new), Some(old)) = (&mut widget, hud.get(world, call, number, &key)) {
        values::carry_over(new, &old);
    }
    hud.set(world, call, number, key, widget)
}

/// Whether it names an entity that is dead.
fn is_gone(world: &World, target: WorldTarget) -> bool {
    matches!(target, WorldTarget::Entity(id) if !world.has::<Identity>(id))
}

/// Bills for a tree of this size, unless it is too large.
fn admit(call: &Call, size: WidgetSize) -> Reply<()> {
    call.bill(WIDGET_COST * size.widgets as u64);
    if size.widgets > MAX_WIDGETS {
        return Err(format!("one key may show {MAX_WIDGETS} widgets, and this has {}", size.widgets));
    } else if size.text > MAX_TEXT {
        return Err(format!("one key may show {} MiB of text, and this has {} bytes", MAX_TEXT >> 20, size.text));
    }
    Ok(())
}

/// The HUD, or the marks on the maps.
pub struct Layer<T> {
    pub noun: &'static str,
    /// The keys that one pack may have on one screen.
    pub max_keys: usize,
    pub of: fn(&mut Screen) -> &mut Shown<T>,
    pub size: fn(&T) -> WidgetSize,
    /// Whether it can never show again. Such a one is dropped only when its key is needed, so that a tick does nothing for it.
    pub is_spent: fn(&World, &T) -> bool,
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
        admit(call, size)?;
        world.resource_scope(|world, mut players: Mut<Players>| {
            let shown = (self.of)(players.screen(player)).entry(call.pack()).or_default();
            let needs_key = new.is_some() && !shown.contains_key(&key);
            if needs_key && shown.len() >= self.max_keys {
                call.bill(self.max_keys as u64);
                let spent = shown.extract_if(.., |_, old| (self.is_spent)(world, old));
                let bytes = spent.map(|(_, old)| (self.size)(&old).memory()).sum();
                world.resource_mut::<HeldMemory>().release(call.pack(), bytes);
            }
            if needs_key && shown.len() >= self.max_keys {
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
