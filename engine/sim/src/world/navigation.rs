//! Pathfinding and steering for scripts.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{Character, EntityId, SteeringMethod, Vehicle};
use starloom_navigation::{Agent, Navigation, Path, Place, path_over_ground};
use starloom_script::{Call, Data, Options};

use super::{Body, Definition, Lookup, modifiers};
use crate::Sim;
use crate::api::raycasts::RAY_COST;
use crate::api::{Reply, ScriptHost, gone, living, place, point, word};
use crate::registry::SimBuilder;
use crate::sense_log::SenseLog;
use crate::space::{self, Ray, Space};

/// Building this many tiles of a match's mesh is the engine's own work. Any more count against a call's time.
const FREE_TILES: usize = 4096;

#[derive(Resource, Default)]
struct NavMeshes(Navigation);

pub fn register(sim: &mut SimBuilder) {
    sim.derived_resource::<NavMeshes>();
    sim.api.section("Senses");
    sim.api.entity_query(
        "path_to",
        "(target: Entity | vector): { vector }?",
        "Waypoints for walking to the free place nearest a target: round walls, up stairs and over a whole planet. With no \
         way it is nil on a planet; elsewhere it leads as near as it can. Off a planet it always ends with the target.",
        path_to,
    );
    sim.api.game_query(
        "path",
        "(from: Entity | vector, to: Entity | vector, \
         walker: { radius: number?, height: number?, step: number?, slope: number? }?): { vector }?",
        "Likewise between any two places, but nil wherever there is no way. The walker's sizes are by default a plain \
         character's.",
        path,
    );
    sim.api.entity_query(
        "steer",
        "(direction: vector, method: (\"feelers\" | \"field\")?, options: { ignore_fixed: boolean? }?): vector",
        "A direction for `move`, bent round obstacles as its definition's `steering` says, or by the given method. On a \
         path, which already leads round fixed props and scenery, give `ignore_fixed`.",
        steer,
    );
}

/// Either end may be an entity that is fixed, which stands for anywhere beside it.
fn find_path(world: &mut World, call: &Call, agent: &Agent, ends: [(Vec3, Option<EntityId>); 2]) -> Path {
    let mut navigation = std::mem::take(&mut world.resource_mut::<NavMeshes>().0);
    let (space, built_before) = (world.resource::<Space>(), navigation.tiles_built());
    let [from, to] = ends.map(|(point, entity)| {
        let obstacle = entity.and_then(|id| space.objects.get(id)).filter(|it| it.is_fixed() && it.is_solid());
        Place { point, obstacle: obstacle.map(|object| &object.collider) }
    });
    let path = navigation.find_path(space, agent, from, to);
    if built_before < navigation.tiles_built().min(FREE_TILES) {
        call.restart_clock();
    }
    world.resource_mut::<NavMeshes>().0 = navigation;
    path
}

/// A short way for a character round whatever keeps it from a waypoint, or none.
pub(super) fn detour(world: &mut World, id: EntityId, waypoint: Vec3) -> Vec<Vec3> {
    let (Some(Definition::Character(character)), Some(body)) = (world.definition(id), world.component::<Body>(id))
    else {
        return Vec::new();
    };
    let (agent, from) = (Agent::from(character), body.position);
    world.resource_scope(|world, mut meshes: Mut<NavMeshes>| {
        meshes.0.find_detour(world.resource::<Space>(), &agent, from, waypoint)
    })
}

/// Whether a vehicle has landed on a floor, or hovers just over one.
fn is_near_floor(space: &Space, position: Vec3, vehicle: &Vehicle) -> bool {
    let down = |up: Vec3| Ray::between(position, position - up * (vehicle.clearance + vehicle.radius * 2.0));
    space.up(position).is_some_and(|up| space.cast(down(up), |it| it.is_fixed_prop() && it.is_solid()).is_some())
}

fn path_to(world: &mut ScriptHost, call: &Call, id: EntityId, given: Data) -> Reply<Option<Vec<Vec3>>> {
    let (body, target, space) = (living::<Body>(world, id)?, place(world, &given)?, world.resource::<Space>());
    let (from, terrain, radius) = (body.position, space.planet_at(body.position), body.properties.shape.half_width());
    let (is_on_planet, up) = (terrain.is_some(), space.up(from).unwrap_or(Vec3::Y));
    let ends = [(from, None), (target, given.as_entity())];
    let Path { mut waypoints, cost, .. } = match (world.definition(id), terrain) {
        (Some(Definition::Character(character)), _) => {
            let agent = Agent::from(character);
            find_path(world, call, &agent, ends)
        }
        (_, Some(terrain)) => path_over_ground(space, terrain, from, target, radius, 0.0),
        (Some(Definition::Vehicle(vehicle)), None) if is_near_floor(space, from, vehicle) => {
            let lift = vehicle.clearance.max(radius);
            let agent = Agent { radius, height: lift + radius, ..Agent::from(&Character::default()) };
            let mut path = find_path(world, call, &agent, [(from - up * lift, None), ends[1]]);
            path.waypoints.iter_mut().for_each(|waypoint| *waypoint += up * lift);
            path
        }
        (_, None) => Path::default(),
    };
    call.charge(cost)?;
    if !is_on_planet {
        waypoints.pop_if(|last| (target - *last).reject_from_normalized(up).length() < 1e-2);
        waypoints.push(target);
    }
    SenseLog::note(world, id, |notes| notes.planned(&waypoints));
    Ok(if waypoints.is_empty() { None } else { Some(waypoints) })
}

fn path(world: &mut ScriptHost, call: &Call, (from, to, walker): (Data, Data, Data)) -> Reply<Option<Vec<Vec3>>> {
    let walker = Options::new(&walker, &["radius", "height", "step", "slope"])?;
    let size = |name, default, most: f32| match walker.get::<Option<f32>>(name)?.unwrap_or(default) {
        size if (0.0..=most).contains(&size) => Ok(size),
        size => Err(format!("`{name}` must be from 0 to {most}, not {size}")),
    };
    let usual = Character::default();
    let agent = Agent {
        radius: size("radius", usual.radius, 1000.0)?,
        height: size("height", usual.height, 1000.0)?,
        step: size("step", usual.step, 1000.0)?,
        slope: size("slope", usual.slope, 80.0)?,
    };
    let ends = [(place(world, &from)?, from.as_entity()), (place(world, &to)?, to.as_entity())];
    let path = find_path(world, call, &agent, ends);
    call.charge(RAY_COST + path.cost)?;
    Ok(if path.is_complete { Some(path.waypoints) } else { None })
}

fn steer(
    world: &mut ScriptHost,
    call: &Call,
    asker: EntityId,
    (direction, method, options): (Vec3, Option<String>, Data),
) -> Reply<Vec3> {
    let ignores_fixed = Options::new(&options, &["ignore_fixed"])?.get::<Option<bool>>("ignore_fixed")? == Some(true);
    let (id, space) = (world.carrier(asker), world.resource::<Space>());
    let (agent, definition) = space.objects.get(id).zip(world.definition(id)).ok_or_else(|| gone(id))?;
    let steering = definition.steering().ok_or("only characters and vehicles steer")?;
    let methods = [("feelers", SteeringMethod::Feelers), ("field", SteeringMethod::Field)];
    let method = method.map_or(Ok(steering.method), |method| word("way to steer", &method, &methods))?;
    call.charge(RAY_COST * (5 + 2 * steering.feelers.len() as u64))?;
    let speed = definition.speed() * modifiers::factors(world.component(id)).speed;
    let (course, feelers) = space::steer(space, agent, steering, method, speed, point(direction)?, ignores_fixed);
    SenseLog::note(world, asker, |notes| notes.felt(&feelers));
    Ok(course)
}

impl Sim {
    /// The corners of each polygon of the navigation mesh within about `reach` of `near`, as far as the last search there
    /// has built it. This changes nothing.
    pub fn navigation_polygons(&self, near: Vec3, reach: f32) -> Vec<Vec<Vec3>> {
        let world = self.world();
        let polygons = world.resource::<NavMeshes>().0.polygons(world.resource::<Space>(), near, reach);
        polygons.into_iter().map(Vec::from).collect()
    }
}
