//! `game:shown`: what a tree of widgets says, as plain data.

use starloom_script::{Api, Call, Data};

use super::widgets::luau_fields;
use crate::api::{Reply, ScriptHost, player};
use crate::widget::{Argument, FieldValue, Text, Widget, WidgetKind};
use crate::world::Players;

pub fn declare(api: &mut Api<ScriptHost>) {
    let worded = WidgetKind::SCHEMAS.iter().filter(|schema| schema.fields.iter().any(|(name, _)| *name == "text"));
    let is_plain = |(name, luau): &(&str, &str)| *name != "text" && ["boolean", "number", "string"].contains(luau);
    let fields: Vec<_> = worded.flat_map(|schema| schema.fields).copied().filter(is_plain).collect();
    api.type_alias(
        "Shown",
        &format!("{{ text: string, key: string?, args: {{ [string]: any }}, {} }}", luau_fields(&fields)),
        "One widget that has words, with its other plain fields. A text or a variable that names a definition is its whole id.",
    );
    api.game_query(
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
    let lines = lines(root);
    call.charge(lines.len() as u64 * 50).map(|()| Some(lines))
}

/// Each widget of a tree that has words.
pub fn lines(root: &Widget) -> Vec<Data> {
    let mut lines = Vec::new();
    root.visit(&mut |widget| lines.extend(describe(widget)));
    lines
}

pub fn words(text: &Text) -> Data {
    let variables = text.arguments.iter().map(|(name, argument)| (name.clone(), plain(argument)));
    Data::table()
        .with("text", text.fallback.as_str())
        .with("key", text.key.clone())
        .with("args", variables.collect::<Data>())
}

/// A variable as it is before the window has looked anything up.
pub fn plain(argument: &Argument) -> Data {
    match argument {
        Argument::Number(number) => (*number).into(),
        Argument::Word(word) | Argument::Action(word) => word.as_str().into(),
        Argument::Name { id, .. } | Argument::Description { id, .. } => (*id).into(),
    }
}

fn describe(widget: &Widget) -> Option<Data> {
    let (mut line, mut has_words) = (Data::table(), false);
    widget.kind.for_each_field(|name, value| match value {
        FieldValue::Flag(flag) => line.set(name, flag),
        FieldValue::Float(number) => line.set(name, number),
        FieldValue::Number(number) => line.set(name, number),
        FieldValue::Id(id) => line.set(name, id),
        FieldValue::Typed(text) => line.set(name, text),
        FieldValue::Image(file) => line.set(name, file),
        FieldValue::Text(text) => {
            line.merge(&words(text));
            has_words = true;
        }
        FieldValue::Other => {}
    });
    if has_words { Some(line) } else { None }
}
