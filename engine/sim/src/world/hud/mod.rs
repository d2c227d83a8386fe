//! What scripts show to people. None of it changes the match.

pub mod drawings;
pub mod maps;
pub mod visible;
mod widgets;

use std::sync::Arc;

use bevy::ecs::prelude::*;
use starloom_script::{Call, Data};

use super::hud::widgets::Reader;
use super::players::{Screen, Shown};
use super::{HeldMemory, Players};
use crate::api::{Reply, ScriptHost, name, player};
use crate::registry::SimBuilder;
use crate::{Argument, Text, Widget, WidgetKind, WidgetSize};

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
    api.type_alias(
        "Widget",
        "{ text: string?, key: string?, args: { [string]: any }?, bar: number?, button: string?, image: string?, \
         row: { Widget }?, column: { Widget }?, panel: { Widget }?, grid: { { Widget } }?, radar: number?, \
         kinds: { string }?, arrow: (Entity | vector)?, model: Miniature?, modal: boolean?, anchor: string?, color: string?, \
         scale: number?, width: number?, height: number?, align: string?, tip: Widget?, disabled: boolean?, selected: boolean? }",
        "A piece of HUD: a `bar` (0 to 1), a `button` (its id), an `image` (a file), a `row`, `column` or `panel` of \
         others, a `grid` of rows of them, or else plain text. Its words are the Fluent message `key` with the variables `args`, or `text` where \
         no language has that message. A variable `{ kind = \"weapon\", id = \"rifle\" }` is that definition's name. \
         `anchor` is `top_left`, `top`, `top_right`, `left`, `center`, `right`, `bottom_left`, `bottom` or \
         `bottom_right`; `color` is `#rrggbb`. `scale`, from 0.25 to 8, multiplies the size; an `image` is 32 points \
         high before that. `width` is a least width in points, at which text wraps; a column \
         or grid taller than `height` scrolls; `align` is `left`, `center` or `right`; `tip` shows under the pointer. \
         A button can be `disabled` or `selected`. A `radar` maps the things of these `kinds` within that many metres. \
         An `arrow` marks something in the world, or points to it from the screen's edge. A `model` is a look in \
         miniature. While an outermost widget is `modal`, the pointer is free and the player's hands are off the controls.",
    );
    api.type_alias(
        "Miniature",
        "{ kind: string, id: string, team: string?, forward: vector?, up: vector? }",
        "The definition that a `model` widget shows. Without `forward` and `up` it turns slowly.",
    );
    api.game_method(
        "hud",
        "(key: string, widget: Widget?, player: number?): ()",
        "Shows a widget to one player, or else to all, in place of the one that this pack last set under `key`. Nil \
         takes it away.",
        show,
    );
    api.type_alias(
        "Shown",
        "{ text: string, key: string?, args: { [string]: any }, bar: number?, button: string?, disabled: boolean? }",
        "One text, bar, button or arrow of a widget. A variable that names a definition is its whole id.",
    );
    api.game_method(
        "shown",
        "(key: string, player: number?): { Shown }?",
        "For tests: what this pack shows under `key` to one player, or else to all, in reading order.",
        shown,
    );
}

fn shown(world: &mut ScriptHost, call: &Call, (key, number): (String, Option<u32>)) -> Reply<Option<Vec<Data>>> {
    let (player, players) = (number.map(|number| player(world, number)).transpose()?, world.resource::<Players>());
    let own = player.and_then(|player| players.each.get(&player)).map(|seat| &seat.screen);
    let mut screens = own.into_iter().chain([&players.shared]);
    let Some(root) = screens.find_map(|screen| screen.hud.get(&call.pack())?.get(&key)) else { return Ok(None) };
    let mut lines = Vec::new();
    list_words(root, &mut lines);
    call.charge(lines.len() as u64 * 50).map(|()| Some(lines))
}

fn list_words(widget: &Widget, lines: &mut Vec<Data>) {
    let variable = |(name, argument): &(String, Argument)| match argument {
        Argument::Number(number) => (name.clone(), Data::from(*number)),
        Argument::Word(word) => (name.clone(), word.as_str().into()),
        Argument::Name { id, .. } => (name.clone(), (*id).into()),
    };
    let words = |text: &Text| {
        let arguments: Data = text.arguments.iter().map(variable).collect();
        Data::table().with("text", text.fallback.as_str()).with("key", text.key.clone()).with("args", arguments)
    };
    lines.extend(match &widget.kind {
        WidgetKind::Text(text) | WidgetKind::Arrow { text, .. } => Some(words(text)),
        WidgetKind::Bar { value, text } => Some(words(text).with("bar", *value)),
        WidgetKind::Button { id, text, is_disabled, .. } => {
            Some(words(text).with("button", id.as_str()).with("disabled", *is_disabled))
        }
        _ => None,
    });
    widget.children().for_each(|child| list_words(child, lines));
}

fn show(world: &mut ScriptHost, call: &Call, (key, tree, number): (String, Data, Option<u32>)) -> Reply<()> {
    let widget = (!tree.is_nil()).then(|| Reader { world, call }.widget(&tree, 1)).transpose()?;
    let hud = Layer { noun: "widgets", max_keys: MAX_TREES, of: |screen| &mut screen.hud, size: Widget::size };
    hud.set(world, call, number, key, widget)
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
