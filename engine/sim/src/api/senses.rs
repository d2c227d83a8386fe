//! Searches for neighbors, and lines of sight.

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_script::{Api, Call, Data, Options};

use super::crowds::Search;
use super::filter::Filter;
use super::raycasts::RAY_COST;
use super::{Reply, ScriptHost, body, filter, living, place, point};
use crate::SightCheck;
use crate::registry::SimBuilder;
use crate::sense_log::SenseLog;
use crate::space::{CollisionObject, Layer, Ray, Space, kind_of};
use crate::world::{Body, Identity, Lookup};

/// How far up its body, from the center, a character's eyes are.
const EYE_HEIGHT: f32 = 0.7;

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("Senses");
    declare_searches(api);
    declare_sight(api);
}

fn declare_searches(api: &mut Api<ScriptHost>) {
    api.entity_query(
        "distance_to",
        "(target: Entity | vector): number",
        "The straight distance from its center to a target's.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| {
            Ok(body(world, id)?.center().distance(place(world, &target)?))
        },
    );
    api.entity_query(
        "nearest_enemy",
        "(range: number?, kind: string?): Entity?",
        "The nearest character or vehicle of another team, seen or not. Without `range`, however far. `kind` \
         keeps to one of the two.",
        |world: &mut ScriptHost, call: &Call, id, (asked, kind): (Option<f32>, Option<String>)| {
            let kind = kind.as_deref().map(filter::kind).transpose()?;
            let (own, center) = (living::<Identity>(world, id)?, living::<Body>(world, id)?.center());
            let (range, mut nearest, mut met) = (asked.unwrap_or(f32::MAX), None, 0);
            let objects = &world.resource::<Space>().objects;
            if !objects.has_enemy_of(own.team) {
                SenseLog::note(world, id, |notes| notes.searched(asked, None));
                return Ok(None);
            }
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
    api.entity_query(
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
    api.game_query(
        "near",
        "(position: vector, range: number, filter: Filter?): { Entity }",
        "The characters, vehicles and props within range of a point, nearest first.",
        |world: &mut ScriptHost, call: &Call, (position, range, filter): (Vec3, f32, Data)| {
            near(world, call, point(position)?, range, &filter)
        },
    );
    api.game_query(
        "gravity",
        "(position: vector): vector",
        "The pull of gravity at a point.",
        |world: &mut ScriptHost, _: &Call, position: Vec3| Ok(world.resource::<Space>().pull(point(position)?)),
    );
    api.entity_query(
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
    api.entity_query(
        "can_see",
        "(target: Entity | vector, view: { range: number?, angle: number? }?): boolean",
        "Whether nothing but characters, and what is `attach`ed, stands between its eyes and a target. `angle` is the \
         whole width of its field of view, in degrees; by default it sees all round, however far.",
        can_see,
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
