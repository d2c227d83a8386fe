//! Opening the maps, and marking them.

use starloom_script::{Call, Data, Options};

use super::widgets::Table;
use super::{Layer, values};
use crate::api::{Reply, ScriptHost, player};
use crate::registry::SimBuilder;
use crate::world::Players;
use crate::world::galaxy::star_index;
use crate::{Map, MapLocation, MapRequest, Mark, MarkShape, TICKS_PER_SECOND};

/// Marks that one pack may have on one player's maps.
const MAX_MARKS: usize = 10_000;

const SHAPES: [(&str, MarkShape); 5] = [
    ("none", MarkShape::None),
    ("ring", MarkShape::Ring),
    ("dot", MarkShape::Dot),
    ("diamond", MarkShape::Diamond),
    ("arrow", MarkShape::Arrow),
];

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("The maps");
    api.game_method(
        "open_map",
        "(player: number, view: { system: (number | string)?, center: (number | string)?, reach: number? }?): ()",
        "Shows a player the map of the star `system`, or else the galaxy. `center` is the star that the galaxy map \
         moves to, and `reach` how far round it is in view.",
        |world: &mut ScriptHost, _: &Call, (number, view): (u32, Data)| {
            let view = Options::new(&view, &["system", "center", "reach"])?;
            let map = Some(star(world, &view, "system")?.map_or(Map::Galaxy, Map::System));
            let center = star(world, &view, "center")?;
            request(world, number, MapRequest { serial: 0, map, center, reach: view.get("reach")? })
        },
    );
    api.game_method(
        "close_map",
        "(player: number): ()",
        "Shuts a player's maps, unless the mode is played on them.",
        |world: &mut ScriptHost, _: &Call, number: u32| request(world, number, MapRequest::default()),
    );
    api.type_alias(
        "Spot",
        "{ star: number, planet: number?, moon: number? }",
        "A star, or a planet or moon by its place in the system, from 1.",
    );
    api.type_alias("MarkSpot", "Spot | any", "A `Spot`, whose `star` may also be a placed star's key.");
    api.type_alias(
        "Mark",
        "{ at: MarkSpot, to: MarkSpot?, departs: number?, arrives: number?, shape: string?, \
         range: number?, color: string?, scale: number?, label: Widget?, panel: Widget? }",
        "Something on the maps. With `to` it is a route, along which its shape travels between the game times \
         `departs` and `arrives`. `shape` is `ring` (the default, except on a route), `dot`, `diamond`, `arrow` or \
         `none`. `range` draws a circle of that radius. `label` is a text widget, and `panel` any widget. A mark on a \
         planet shows in its system, and any other on the galaxy map.",
    );
    api.game_method(
        "mark",
        "(key: string, mark: Mark?, player: number?): ()",
        "Puts a mark on one player's maps, or else on everyone's, in place of the one that this pack last set under \
         `key`. Nil takes it away.",
        mark,
    );
}

fn request(world: &mut ScriptHost, number: u32, request: MapRequest) -> Reply<()> {
    let player = player(world, number)?;
    if let Some(seat) = world.resource_mut::<Players>().each.get_mut(&player) {
        seat.map = MapRequest { serial: seat.map.serial.wrapping_add(1).max(1), ..request };
    }
    Ok(())
}

fn mark(world: &mut ScriptHost, call: &Call, (key, data, number): (String, Data, Option<u32>)) -> Reply<()> {
    let mut mark = if data.is_nil() { None } else { Some(read(world, call, &data)?) };
    let marks = Layer {
        noun: "marks",
        max_keys: MAX_MARKS,
        of: |screen| &mut screen.marks,
        size: Mark::size,
        is_spent: |_, _| false,
    };
    if let Some(new) = mark.as_mut().and_then(|mark| mark.panel.as_mut()) {
        let old = marks.get(world, call, number, &key);
        old.iter().flat_map(|old| &old.panel).for_each(|old| values::carry_over(new, old));
    }
    marks.set(world, call, number, key, mark)
}

fn read(world: &mut ScriptHost, call: &Call, data: &Data) -> Reply<Mark> {
    let fields = ["at", "to", "departs", "arrives", "shape", "range", "color", "scale", "label", "panel"];
    let mut table = Table::new(world, call, data, &fields)?;
    let given = |field| Some(data.get(field)).filter(|value| !value.is_nil());
    let to = given("to").map(|to| location(table.world, to)).transpose()?;
    let journey = match (table.get::<f64>("departs")?, table.get::<f64>("arrives")?, to) {
        (None, None, _) => None,
        (Some(departs), Some(arrives), Some(_)) => {
            Some([departs, arrives].map(|time| time.clamp(0.0, 1e12) * f64::from(TICKS_PER_SECOND)))
        }
        _ => return Err("a mark that travels needs `to`, `departs` and `arrives`".to_owned()),
    };
    let usual = match (to, journey) {
        (None, _) => MarkShape::Ring,
        (Some(_), None) => MarkShape::None,
        (Some(_), Some(_)) => MarkShape::Arrow,
    };
    Ok(Mark {
        at: location(table.world, given("at").ok_or("a mark needs `at`, such as { star = 7 }")?)?,
        to,
        journey,
        shape: table.word("shape", "shape", &SHAPES)?.unwrap_or(usual),
        range: table.get("range")?,
        color: table.get("color")?,
        scale: table.scale()?,
        label: table.label("label")?,
        panel: table.get("panel")?,
    })
}

fn star(world: &ScriptHost, options: &Options, field: &str) -> Reply<Option<u32>> {
    let given = options.get::<Option<Data>>(field)?;
    given.map(|star| star_index(world, star).map_err(|why| format!("`{field}` {why}"))).transpose()
}

fn location(world: &ScriptHost, data: &Data) -> Reply<MapLocation> {
    let options = Options::new(data, &["star", "planet", "moon"])?;
    let star = star(world, &options, "star")?.ok_or("a place on the map needs a `star`")?;
    Ok(MapLocation { star, planet: options.get("planet")?, moon: options.get("moon")? })
}
