//! Finding out what is where.

use glam::Vec3;
use starloom_kinds::{EntityId, SteeringMethod};
use starloom_script::{Api, Call, Data, Options};

use super::crowds::Search;
use super::filter::Filter;
use super::{Reply, ScriptHost, body, filter, gone, living, place, point, word};
use crate::registry::SimBuilder;
use crate::sense_log::SenseLog;
use crate::space::{CollisionObject, Layer, Ray, Space, kind_of};
use crate::world::{Body, Identity, Lookup, modifiers};
use crate::{SightCheck, space};

/// The steps that casting one ray costs.
const RAY_COST: u64 = 100;
/// The steps that testing one place for a path costs.
const PROBE_COST: u64 = 20;
/// How far up its body, from the center, a character's eyes are.
const EYE_HEIGHT: f32 = 0.7;

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("Senses");
    declare_searches(api);
    declare_sight(api);
    declare_ways(api);
}

fn declare_searches(api: &mut Api<ScriptHost>) {
    api.entity_method(
        "distance_to",
        "(target: Entity | vector): number",
        "The straight distance from its center to a target's.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| {
            Ok(body(world, id)?.center().distance(place(world, &target)?))
        },
    );
    api.entity_method(
        "nearest_enemy",
        "(range: number?, kind: string?): Entity?",
        "The nearest character or vehicle of another team, seen or not. Without `range`, however far. `kind` \
         keeps to one of the two.",
        |world: &mut ScriptHost, call: &Call, id, (asked, kind): (Option<f32>, Option<String>)| {
            let kind = kind.as_deref().map(filter::kind).transpose()?;
            let (own, center) = (living::<Identity>(world, id)?, living::<Body>(world, id)?.center());
            let (range, mut nearest, mut met) = (asked.unwrap_or(f32::MAX), None, 0);
            let objects = &world.resource::<Space>().objects;
            objects.others_near(center, range, |other| {
                met += 1;
                let is_sought = other.layer != Layer::Prop && kind.is_none_or(|kind| kind == kind_of(other.layer));
                if is_sought && other.is_enemy_of(own.team) {
                    let found = (other.collider.center.distance(center), other.id);
                    if found.0 <= range && nearest.is_none_or(|nearest| found < nearest) {
                        nearest = Some(found);
                    }
                }
            });
            let search =
                Search::new(world, call, met, |visit| objects.others_near(center, range, |other| visit(other.id)));
            search.bill(world, call, &[]);
            call.charge(met as u64)?;
            let enemy = nearest.map(|(_, id)| id);
            SenseLog::note(world, id, |notes| notes.searched(asked, enemy));
            Ok(enemy)
        },
    );
    api.entity_method(
        "nearby",
        "(range: number, filter: Filter?): { Entity }",
        "The other characters, vehicles and props within range, nearest first.",
        |world: &mut ScriptHost, call: &Call, id, (range, filter): (f32, Data)| {
            let mut found = near(world, call, body(world, id)?.center(), range, &filter)?;
            found.retain(|&other| other != world.carrier(id));
            SenseLog::note(world, id, |notes| notes.searched(Some(range), None));
            Ok(found)
        },
    );
    api.game_method(
        "near",
        "(position: vector, range: number, filter: Filter?): { Entity }",
        "The characters, vehicles and props within range of a point, nearest first.",
        |world: &mut ScriptHost, call: &Call, (position, range, filter): (Vec3, f32, Data)| {
            near(world, call, point(position)?, range, &filter)
        },
    );
    api.game_method(
        "gravity",
        "(position: vector): vector",
        "The pull of gravity at a point.",
        |world: &mut ScriptHost, _: &Call, position: Vec3| Ok(world.resource::<Space>().pull(point(position)?)),
    );
    api.entity_method(
        "surface",
        "(direction: vector, height: number?): vector",
        "For a planet: the point on its ground in this direction from its center, or `height` above that.",
        |world: &mut ScriptHost, _: &Call, id, (direction, height): (Vec3, Option<f32>)| {
            living::<Identity>(world, id)?;
            let terrain =
                world.resource::<Space>().planet(id).ok_or("only a planet has a surface; try `entity.planet`")?;
            let up = direction.normalize_or(Vec3::Y);
            Ok(terrain.center + up * (terrain.surface.ground(up) + height.unwrap_or(0.0)))
        },
    );
}

fn declare_sight(api: &mut Api<ScriptHost>) {
    api.entity_method(
        "can_see",
        "(target: Entity | vector, view: { range: number?, angle: number? }?): boolean",
        "Whether nothing but characters, and what is `attach`ed, stands between its eyes and a target. `angle` is the \
         whole width of its field of view, in degrees; by default it sees all round, however far.",
        can_see,
    );
    api.type_alias(
        "Hit",
        "{ entity: Entity, position: vector, normal: vector, distance: number }",
        "Where a ray ended. A planet's ground and scenery count as that planet.",
    );
    api.game_method(
        "raycast",
        "(origin: vector, direction: vector, length: number, ignore: Entity?): Hit?",
        "The first thing on a line.",
        |world: &mut ScriptHost,
         call: &Call,
         (origin, direction, length, ignore): (Vec3, Vec3, f32, Option<EntityId>)| {
            call.charge(RAY_COST)?;
            let direction = direction.try_normalize().ok_or("a ray's direction cannot be zero")?;
            let ray = Ray {
                origin: point(origin)?,
                direction,
                length: length.clamp(0.0, crate::EDGE_OF_SPACE),
                thickness: 0.0,
            };
            let ignore = ignore.map(|id| world.carrier(id));
            let (hit, cost) = world.resource::<Space>().cast_with_cost(ray, |other| Some(other.id) != ignore, |_| true);
            call.bill(cost);
            Ok(hit.map(|hit| {
                let found = Data::table().with("entity", hit.entity).with("distance", hit.distance);
                found.with("position", hit.position).with("normal", hit.normal)
            }))
        },
    );
}

fn declare_ways(api: &mut Api<ScriptHost>) {
    api.entity_method(
        "path_to",
        "(target: Entity | vector): { vector }?",
        "Waypoints over the ground of its planet, round scenery, props and vehicles, to the free place nearest the \
         target. It is nil where there is no way. Off a planet, the only waypoint is the target.",
        |world: &mut ScriptHost, call: &Call, id, target: Data| {
            let (body, target, space) = (living::<Body>(world, id)?, place(world, &target)?, world.resource::<Space>());
            let Some(terrain) = space.planet_at(body.center()) else { return Ok(Some(vec![target])) };
            let path = space::find_path(space, terrain, body.position, target, body.properties.shape.half_width());
            call.charge(path.probes as u64 * PROBE_COST)?;
            SenseLog::note(world, id, |notes| notes.planned(path.waypoints.as_deref().unwrap_or_default()));
            Ok(path.waypoints)
        },
    );
    api.entity_method(
        "steer",
        "(direction: vector, method: (\"feelers\" | \"field\")?): vector",
        "A direction for `move`, bent round obstacles as its definition's `steering` says, or by the given method.",
        |world: &mut ScriptHost, call: &Call, asker, (direction, method): (Vec3, Option<String>)| {
            let (id, space) = (world.carrier(asker), world.resource::<Space>());
            let (agent, definition) = space.objects.get(id).zip(world.definition(id)).ok_or_else(|| gone(id))?;
            let steering = definition.steering().ok_or("only characters and vehicles steer")?;
            let methods = [("feelers", SteeringMethod::Feelers), ("field", SteeringMethod::Field)];
            let method = method.map_or(Ok(steering.method), |method| word("way to steer", &method, &methods))?;
            call.charge(RAY_COST * (5 + 2 * steering.feelers.len() as u64))?;
            let speed = definition.speed() * modifiers::factors(world.component(id)).speed;
            let (course, feelers) = space::steer(space, agent, steering, method, speed, point(direction)?);
            SenseLog::note(world, asker, |notes| notes.felt(&feelers));
            Ok(course)
        },
    );
}

fn near(world: &ScriptHost, call: &Call, center: Vec3, range: f32, filter: &Data) -> Reply<Vec<EntityId>> {
    let (filter, mut found) = (Filter::read(world, call, filter)?, Vec::new());
    world
        .resource::<Space>()
        .objects
        .near(center, range, |other| found.push((other.collider.center.distance(center), other.id)));
    let search = Search::new(world, call, found.len(), |visit| found.iter().for_each(|&(_, id)| visit(id)));
    call.charge(found.len() as u64 * 4)?;
    found.retain(|&(distance, id)| distance <= range && filter.keeps(world, id));
    found.sort_unstable_by_key(|&(distance, id)| (distance.to_bits(), id));
    let found: Vec<_> = found.into_iter().map(|(_, id)| id).collect();
    search.bill(world, call, &found);
    Ok(found)
}

fn can_see(world: &mut ScriptHost, call: &Call, asker: EntityId, (target, view): (Data, Data)) -> Reply<bool> {
    let view = Options::new(&view, &["range", "angle"])?;
    let (range, angle) = (view.get::<Option<f32>>("range")?, view.get::<Option<f32>>("angle")?);
    let (id, seen) = (world.carrier(asker), target.as_entity().map(|other| world.carrier(other)));
    if seen.is_some_and(|seen| world.component::<Body>(seen).is_none()) {
        return Ok(false);
    }
    let body = living::<Body>(world, id)?;
    let (forward, up, target) = (body.forward(), body.up(), place(world, &target)?);
    let ray = Ray::between(body.center() + up * body.properties.offset.y * EYE_HEIGHT, target);
    let mut is_seen = angle.is_none_or(|angle| forward.angle_between(ray.direction) <= (angle / 2.0).to_radians())
        && range.is_none_or(|range| ray.length <= range);
    if is_seen {
        call.charge(RAY_COST)?;
        let is_carried = |other: &CollisionObject| {
            other.is_ghost && world.component(other.id).is_some_and(|it: &Body| it.is_carried)
        };
        let blocks = |other: &CollisionObject| other.id != id && other.layer != Layer::Character && !is_carried(other);
        let (hit, cost) = world.resource::<Space>().cast_with_cost(ray, blocks, |_| true);
        call.bill(cost);
        is_seen = hit.is_none_or(|hit| Some(hit.entity) == seen || hit.distance > ray.length - 0.1);
    }
    let sight = SightCheck { eye: ray.origin, forward, up, target, range, angle, seen: is_seen };
    SenseLog::note(world, asker, |notes| notes.looked(sight));
    Ok(is_seen)
}
