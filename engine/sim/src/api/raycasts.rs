//! Raycasts and overlaps for scripts.

use bevy::ecs::world::World;
use glam::Vec3;
use starloom_kinds::{ColliderShape as ShapeKind, EntityId};
use starloom_physics::{facing, upright};
use starloom_script::{Call, Data, Options};

use super::crowds::Search;
use super::filter::Filter;
use super::{Reply, ScriptHost, point, word};
use crate::EDGE_OF_SPACE;
use crate::registry::SimBuilder;
use crate::space::{Collider, ColliderShape, Ray, Space};
use crate::world::Lookup;

/// The steps that casting one ray costs.
pub const RAY_COST: u64 = 100;
const MAX_SIZE: f32 = 100_000.0;

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("Senses");
    api.type_alias(
        "Hit",
        "{ entity: Entity, position: vector, normal: vector, distance: number }",
        "Where a ray ended. A planet's ground and scenery count as that planet.",
    );
    api.game_query(
        "raycast",
        "(origin: vector, direction: vector, length: number, \
         options: (Entity | { ignore: (Entity | { Entity })?, filter: Filter?, radius: number? })?): Hit?",
        "The first entity or ground on a line. It passes through whatever `ignore` names or `filter` does not keep. With a \
         `radius` it casts a ball, and gives where that ball's center stops. An entity in place of the options is ignored.",
        raycast,
    );
    api.type_alias(
        "Volume",
        "{ shape: \"sphere\" | \"box\" | \"cylinder\" | \"capsule\", position: vector, radius: number?, height: number?, \
         size: vector?, forward: vector? }",
        "A shape with its middle at `position`, upright and facing `forward`. A box takes a `size`, and the others a \
         `radius`; a cylinder and a capsule also take a `height`.",
    );
    api.game_query(
        "overlap",
        "(volume: Volume, options: { ignore: (Entity | { Entity })?, filter: Filter? }?): { Entity }",
        "The characters, vehicles and props whose colliders touch a shape, in spawn order. A prop with no collider counts \
         as a point.",
        overlap,
    );
}

/// What a query takes notice of.
struct QueryFilter {
    /// Sorted. A pilot stands for its vehicle.
    ignored: Vec<EntityId>,
    filter: Option<Filter>,
}

impl QueryFilter {
    fn read(world: &World, call: &Call, ignore: &Data, filter: &Data) -> Reply<Self> {
        let mut ignored: Vec<EntityId> = match ignore {
            Data::Nil => Vec::new(),
            &Data::Entity(id) => vec![id],
            list => list.read().map_err(|why| format!("`ignore` {why}"))?,
        };
        call.charge(RAY_COST + ignored.len() as u64 * 4)?;
        ignored.iter_mut().for_each(|id| *id = world.carrier(*id));
        ignored.sort_unstable();
        Ok(Self { ignored, filter: if filter.is_nil() { None } else { Some(Filter::read(world, call, filter)?) } })
    }

    fn keeps(&self, world: &World, id: EntityId) -> bool {
        self.ignored.binary_search(&id).is_err() && self.filter.as_ref().is_none_or(|filter| filter.keeps(world, id))
    }
}

fn size(name: &str, given: f32) -> Reply<f32> {
    match given {
        0.0..=MAX_SIZE => Ok(given),
        _ => Err(format!("`{name}` must be from 0 to {MAX_SIZE}, not {given}")),
    }
}

fn raycast(
    world: &mut ScriptHost,
    call: &Call,
    (origin, direction, length, options): (Vec3, Vec3, f32, Data),
) -> Reply<Option<Data>> {
    let (filter, thickness) = if options.as_entity().is_some() {
        (QueryFilter::read(world, call, &options, &Data::Nil)?, 0.0)
    } else {
        let options = Options::new(&options, &["ignore", "filter", "radius"])?;
        let radius = size("radius", options.get::<Option<f32>>("radius")?.unwrap_or(0.0))?;
        (QueryFilter::read(world, call, &options.get("ignore")?, &options.get("filter")?)?, radius)
    };
    let direction = direction.try_normalize().ok_or("a ray's direction cannot be zero")?;
    let ray = Ray { origin: point(origin)?, direction, length: length.clamp(0.0, EDGE_OF_SPACE), thickness };
    // A planet that is given in place of the options has never been ignored.
    let keeps_planet = |id| options.as_entity().is_some() || filter.keeps(world, id);
    let (hit, cost) = world.resource::<Space>().cast_with_cost(ray, |it| filter.keeps(world, it.id), keeps_planet);
    call.bill(cost);
    Ok(hit.map(|hit| {
        let found = Data::table().with("entity", hit.entity).with("distance", hit.distance);
        found.with("position", hit.position).with("normal", hit.normal)
    }))
}

fn volume(space: &Space, data: &Data) -> Reply<Collider> {
    let shapes = [
        ("sphere", (ShapeKind::Sphere, &["radius"][..])),
        ("box", (ShapeKind::Box, &["size"][..])),
        ("cylinder", (ShapeKind::Cylinder, &["radius", "height"][..])),
        ("capsule", (ShapeKind::Capsule, &["radius", "height"][..])),
    ];
    let name = data.get("shape").read::<String>().map_err(|why| format!("a volume's `shape` {why}"))?;
    let (kind, sizes) = word("shape", &name, &shapes)?;
    let fields = Options::new(data, &[&["shape", "position", "forward"][..], sizes].concat())?;
    let measure = |name| size(name, fields.get(name)?);
    let extent = match kind {
        ShapeKind::Box => {
            let extent: Vec3 = fields.get("size")?;
            size("size", extent.min_element()).and(size("size", extent.max_element())).map(|_| extent)?
        }
        ShapeKind::Sphere => Vec3::splat(measure("radius")? * 2.0),
        _ => Vec3::splat(measure("radius")? * 2.0).with_y(measure("height")?),
    };
    let center = point(fields.get("position")?)?;
    let up = space.up(center).unwrap_or(Vec3::Y);
    let rotation = fields.get::<Option<Vec3>>("forward")?.and_then(|forward| facing(forward, up));
    let rotation = rotation.unwrap_or_else(|| upright(Default::default(), up));
    Ok(Collider { shape: ColliderShape::primitive(kind, extent.max(Vec3::splat(1e-3)), Vec3::ONE), center, rotation })
}

fn overlap(world: &mut ScriptHost, call: &Call, (shape, options): (Data, Data)) -> Reply<Vec<EntityId>> {
    let options = Options::new(&options, &["ignore", "filter"])?;
    let filter = QueryFilter::read(world, call, &options.get("ignore")?, &options.get("filter")?)?;
    let space = world.resource::<Space>();
    let (mut found, cost) = space.overlap(&volume(space, &shape)?);
    let search = Search::new(world, call, found.len(), |visit| found.iter().copied().for_each(visit));
    call.charge(cost)?;
    found.retain(|&id| filter.keeps(world, id));
    search.bill(world, call, &found);
    Ok(found)
}
