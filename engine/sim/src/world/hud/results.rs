//! The screen at the end of a match: what `game:finish` puts on it, and how each player sees it.

use std::sync::Arc;

use bevy::ecs::prelude::*;
use starloom_kinds::Id;
use starloom_script::{Api, Call, Data, Options};

use super::widgets::{self, Table};
use super::{admit, shown};
use crate::api::{Reply, ScriptHost, definition, player};
use crate::world::{Content, Match, Players, views};
use crate::{PlayerId, Results, Setup, Text, Widget, lobby};

/// One player's own have all but the last.
const FIELDS: [&str; 7] = ["won", "title", "text", "table", "widgets", "again", "players"];

pub fn declare(api: &mut Api<ScriptHost>) {
    api.type_alias(
        "Results",
        "{ won: boolean?, title: (string | Widget)?, text: (string | Widget)?, table: { { any } }?, widgets: { Widget }?, \
         again: { mode: string?, choices: { [string]: any }? }?, players: { [number]: Results }? }",
        "The screen at the end of a match. Without `won`, a player has won if the `winner` is the team of what they last \
         played. `title` and `text` are words or text widgets, which take the place of *Victory* and the line below it. \
         Each cell of the `table` is words, a number or a widget. `again` changes what *Play again* starts. An entry in \
         `players` overrides any of those for one player.",
    );
    api.game_query(
        "results",
        "(player: number): { won: boolean?, title: Shown?, text: Shown?, shown: { Shown } }?",
        "For tests: what a player is shown once the match has ended. `shown` has the table and the widgets, in reading order.",
        |world: &mut ScriptHost, call: &Call, number: u32| {
            let Some(results) = views::player(world, player(world, number)?).results else { return Ok(None) };
            let words = |text: &Option<Text>| text.as_ref().map(shown::words);
            let lines: Vec<_> = results.body().flat_map(shown::lines).collect();
            call.charge(lines.len() as u64 * 50)?;
            let head = Data::table().with("title", words(&results.title)).with("text", words(&results.text));
            Ok(Some(head.with("won", results.has_won).with("shown", lines)))
        },
    );
}

/// Reads the `results` of a match that is ending. If any of it is wrong, nothing is kept.
pub fn set(world: &mut ScriptHost, call: &Call, data: &Data) -> Reply<()> {
    let mut all = vec![(None, read(world, call, data, &FIELDS)?)];
    for (number, own) in table_at(data, "players")?.fields() {
        let number = number.read::<u32>().map_err(|why| format!("a key of `players` {why}"))?;
        all.push((Some(player(world, number)?), read(world, call, own, &FIELDS[..FIELDS.len() - 1])?));
    }
    let mut players = world.resource_mut::<Players>();
    all.into_iter().for_each(|(player, results)| players.screen(player).results = Some(results.into()));
    Ok(())
}

/// A field that is a table or nil.
fn table_at<'a>(data: &'a Data, name: &str) -> Reply<&'a Data> {
    match data.get(name) {
        field @ (Data::Nil | Data::Table(_)) => Ok(field),
        other => Err(format!("`{name}` must be a table, not {}", other.kind())),
    }
}

fn read(world: &mut ScriptHost, call: &Call, data: &Data, known: &[&str]) -> Reply<Results> {
    let mut table = Table::new(world, call, data, known)?;
    let (has_won, title, text) = (table.get("won")?, table.label("title")?, table.label("text")?);
    let (rows, again) = (table_at(data, "table")?, data.get("again"));
    let grid = if rows.is_nil() { Data::Nil } else { map_values(rows, |_, row| map_values(row, cell)) };
    Ok(Results {
        has_won,
        title,
        text,
        table: tree(world, call, "grid", grid).map_err(|why| format!("`table`: {why}"))?,
        widgets: tree(world, call, "column", data.get("widgets").clone()).map_err(|why| format!("`widgets`: {why}"))?,
        again: if again.is_nil() { None } else { Some(rematch(world, call, again)?) },
    })
}

/// What is no table is left for the reader of widgets to refuse.
fn map_values(table: &Data, change: impl Fn(&Data, &Data) -> Data) -> Data {
    match table {
        Data::Table(_) => table.fields().map(|(key, value)| (key.clone(), change(key, value))).collect(),
        other => other.clone(),
    }
}

/// Names line up at the left, and figures at the right.
fn cell(column: &Data, value: &Data) -> Data {
    let mut widget = Data::table().with("align", if column.as_number() == Some(1.0) { "left" } else { "right" });
    match value {
        Data::Table(_) => widget.merge(value),
        words => widget.set("text", words.clone()),
    }
    widget
}

fn tree(world: &mut ScriptHost, call: &Call, kind: &str, children: Data) -> Reply<Option<Arc<Widget>>> {
    if children.is_nil() {
        return Ok(None);
    }
    let root = widgets::read(world, call, &Data::table().with(kind, children))?;
    if root.any(&|widget| widget.kind.id().is_some()) {
        return Err("no script runs after the end, so this cannot hold a button, an input, a slider or a toggle".into());
    }
    admit(call, root.size()).map(|()| Some(root.into()))
}

fn rematch(world: &ScriptHost, call: &Call, data: &Data) -> Reply<Setup> {
    let mut setup = world.resource::<Match>().setup.clone();
    if let Some(mode) = Options::new(data, &["mode", "choices"])?.get::<Option<String>>("mode")? {
        setup.mode = definition(world, call, "mode", &mode)?;
    }
    for (key, answer) in table_at(data, "choices")?.fields() {
        lobby::choose(&mut setup, &world.resource::<Content>().catalog, &key.to_string(), &answer.to_string())
            .map_err(|error| format!("`again`: {}", error.message))?;
    }
    Ok(setup)
}

/// The results as a player who is on `team` sees them, once the match has ended.
pub fn seen_by(world: &World, player: PlayerId, team: Option<Id>) -> Option<Results> {
    let (outcome, players) = (world.resource::<Match>().outcome.as_ref()?, world.resource::<Players>());
    let by_team = outcome.winner.as_deref().zip(team).map(|(winner, team)| team == winner);
    let screens = [&players.shared].into_iter().chain(players.each.get(&player).map(|seat| &seat.screen));
    let given = screens.filter_map(|screen| screen.results.as_deref().cloned());
    Some(given.fold(Results { has_won: by_team, ..Results::default() }, |usual, own| own.or(usual)))
}
