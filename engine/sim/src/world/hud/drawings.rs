//! Lines, rings, decals, labels and ghosts that scripts draw in the world.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{Color, Id};
use starloom_protocol::widget::ImageId;
use starloom_protocol::{Drawing, Shape, ShapeKind, WorldTarget};
use starloom_script::{Call, Data, Options};

use super::widgets::{self, Table};
use super::{Layer, is_gone};
use crate::ModelKind;
use crate::api::{Reply, ScriptHost, point, team};
use crate::registry::SimBuilder;
use crate::space::Space;
use crate::world::{Match, ticks};

/// Keys that one pack may have on one screen.
const MAX_DRAWINGS: usize = 4096;
/// The most meters in a radius, a width or a size.
const MAX_LENGTH: f32 = 1e6;

const LAYER: Layer<Drawing> = Layer {
    noun: "drawings",
    max_keys: MAX_DRAWINGS,
    of: |screen| &mut screen.drawings,
    size: Drawing::size,
    is_spent,
};

/// The field that makes a shape of each sort, and those that it has besides `COMMON`.
const SORTS: [(&str, &[&str]); 5] = [
    ("line", &["width"]),
    ("ring", &["position", "up", "width", "fill"]),
    ("decal", &["position", "up", "forward", "size"]),
    ("label", &["position", "scale"]),
    ("ghost", &["position", "up", "forward", "scale"]),
];
const COMMON: [&str; 4] = ["offset", "color", "opacity", "seconds"];

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("Showing and sounding");
    api.type_alias(
        "Shape",
        "{ line: { Entity | vector }?, ring: number?, decal: string?, label: (string | Widget)?, \
         ghost: { kind: string, id: string, team: string? }?, position: (Entity | vector)?, offset: vector?, up: vector?, \
         forward: vector?, width: number?, fill: number?, size: number?, scale: number?, color: string?, opacity: number?, \
         seconds: number? }",
        "Something drawn in the world: a `line` through places, a `ring` of that radius, a `decal` (an image file), a \
         `label` (words, or a text widget), or a `ghost` of a definition. All but a line need a `position`, and each \
         follows the entities that it names. `width` is a line's or a ring's, and `size` a decal's, in meters; `fill` is \
         the opacity inside a ring; `scale` multiplies the size of a label or a ghost. `up` is against gravity unless \
         given. With `seconds` it goes away by itself.",
    );
    api.game_method(
        "draw",
        "(key: string, shape: (Shape | { Shape })?, player: number?): ()",
        "Draws a shape, or a list of them, for one player or else for all, in place of what this pack last drew under \
         `key`. Nil takes it away.",
        draw,
    );
}

fn draw(world: &mut ScriptHost, call: &Call, (key, data, number): (String, Data, Option<u32>)) -> Reply<()> {
    let shapes = shapes(world, call, data)?;
    LAYER.set(world, call, number, key, if shapes.is_empty() { None } else { Some(Drawing { shapes }) })
}

/// Reads a shape, a list of them, or nil.
pub fn shapes(world: &mut ScriptHost, call: &Call, data: Data) -> Reply<Vec<Shape>> {
    let is_list = data.fields().all(|(key, _)| key.as_number().is_some());
    let tables = if is_list { data.read::<Option<Vec<Data>>>()?.unwrap_or_default() } else { vec![data] };
    tables.iter().map(|table| shape(world, call, table)).collect()
}

fn is_spent(world: &World, drawing: &Drawing) -> bool {
    let tick = world.resource::<Match>().tick;
    drawing.shapes.iter().all(|shape| shape.end <= tick || is_gone(world, shape.at))
}

fn shape(world: &mut ScriptHost, call: &Call, data: &Data) -> Reply<Shape> {
    let mut sorts = SORTS.into_iter().filter(|(sort, _)| !data.get(sort).is_nil());
    let (sort, own) = match (sorts.next(), sorts.next()) {
        (Some(sort), None) => sort,
        (Some((one, _)), Some((other, _))) => return Err(format!("a shape cannot be both a `{one}` and a `{other}`")),
        (None, _) => return Err("a shape needs one of `line`, `ring`, `decal`, `label` and `ghost`".to_owned()),
    };
    let fields = [&[sort], own, &COMMON].concat();
    let (options, mut table) = (Options::new(data, &fields)?, Table::new(world, call, data, &fields)?);
    let number = |field, usual: f32, most: f32| match options.get::<Option<f32>>(field)?.unwrap_or(usual) {
        number if (0.0..=most).contains(&number) => Ok(number),
        number => Err(format!("`{field}` must be from 0 to {most}, not {number}")),
    };
    let mut places: Vec<WorldTarget> = match sort {
        "line" => table.get("line")?.unwrap_or_default(),
        _ => vec![table.get("position")?.ok_or_else(|| format!("a `{sort}` needs a `position`"))?],
    };
    if places.is_empty() {
        return Err("a `line` needs places to go through".to_owned());
    }
    let at = places.remove(0);
    let kind = match sort {
        "line" => ShapeKind::Line { through: places, width: number("width", 0.08, MAX_LENGTH)? },
        "ring" => ShapeKind::Ring {
            radius: number("ring", 0.0, MAX_LENGTH)?,
            width: number("width", 0.08, MAX_LENGTH)?,
            fill: number("fill", 0.0, 1.0)?,
        },
        "decal" => ShapeKind::Decal {
            image: table.get::<ImageId>("decal")?.unwrap_or_default().0,
            size: number("size", 1.0, MAX_LENGTH)?,
        },
        "label" => ShapeKind::Label { text: table.label("label")?.unwrap_or_default(), scale: table.scale()? },
        _ => ghost(table.world, call, data.get("ghost"), number("scale", 1.0, MAX_LENGTH)?)?,
    };
    let direction = |field| options.get::<Option<Vec3>>(field).map(|given| given.and_then(Vec3::try_normalize));
    let up = match (direction("up")?, at) {
        (None, WorldTarget::Point(point)) => Some(table.world.resource::<Space>().up(point).unwrap_or(Vec3::Y)),
        (up, _) => up,
    };
    let tick = table.world.resource::<Match>().tick;
    Ok(Shape {
        at,
        up,
        offset: point(options.get::<Option<Vec3>>("offset")?.unwrap_or_default())?,
        forward: direction("forward")?.unwrap_or(Vec3::Z),
        color: table.get("color")?.unwrap_or(Color::hex(0xffffff)),
        opacity: number("opacity", if sort == "ghost" { 0.6 } else { 1.0 }, 1.0)?,
        end: options.get::<Option<f32>>("seconds")?.map_or(u64::MAX, |it| tick.saturating_add(ticks(it).max(1))),
        kind,
    })
}

fn ghost(world: &mut ScriptHost, call: &Call, data: &Data, scale: f32) -> Reply<ShapeKind> {
    let options = Options::new(data, &["kind", "id", "team"])?;
    let (kind, definition) = widgets::model(world, call, &options)?;
    if kind == ModelKind::Planet {
        return Err("a ghost is of a character, a vehicle, a prop or a weapon".to_owned());
    }
    // A new team's name would count against the pack's memory.
    let team = match options.get::<Option<String>>("team")? {
        name if call.is_read_only() => name.and_then(|name| Id::from_existing(&name)),
        name => team(world, call.pack(), name)?,
    };
    Ok(ShapeKind::Ghost { kind, definition, team, scale })
}
