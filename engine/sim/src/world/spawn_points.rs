//! Draws free places from a prop's `spawns`.

use bevy::ecs::prelude::*;
use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;
use starloom_kinds::{EntityId, Spawns};
use starloom_script::{Call, Data, Options};

use super::{Body, Definition, Lookup, Match};
use crate::api::{Reply, ScriptHost, gone, living, word};
use crate::registry::SimBuilder;
use crate::space::Space;

const TRIES: usize = 64;
/// The floor that it stands on is not in its way.
const SOLE: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Pool,
    Floor,
}

/// The upright capsule that must be free.
#[derive(Clone, Copy, Debug)]
struct Room {
    radius: f32,
    height: f32,
}

pub fn register(sim: &mut SimBuilder) {
    sim.api.section("Mounts, triggers and spawn points");
    sim.api.entity_method(
        "spawn_point",
        "(options: { from: (\"pool\" | \"floor\")?, radius: number?, height: number? }?): vector?",
        "A random place from a prop's `spawns` with room for a body of this `radius` (0.5) and `height` (1.8), or nil \
         after 64 tries. It is from the `floor` if there is one, unless `from` says.",
        spawn_point,
    );
}

fn spawn_point(world: &mut ScriptHost, call: &Call, id: EntityId, options: Data) -> Reply<Option<Vec3>> {
    let options = Options::new(&options, &["from", "radius", "height"])?;
    let size = |field, default| options.get::<Option<f32>>(field).map(|size| size.unwrap_or(default).clamp(0.01, 1e3));
    let room = Room { radius: size("radius", 0.5)?, height: size("height", 1.8)? };
    let sources = [("pool", Source::Pool), ("floor", Source::Floor)];
    let asked = options.get::<Option<String>>("from")?.map(|from| word("source", &from, &sources)).transpose()?;
    world.resource_scope(|world, mut state: Mut<Match>| {
        let body = living(world, id)?;
        let Definition::Prop(prop) = world.definition(id).ok_or_else(|| gone(id))? else {
            return Err("only a prop has `spawns`".to_owned());
        };
        let spawns = &prop.spawns;
        let source = asked.unwrap_or(if spawns.floor.is_empty() { Source::Pool } else { Source::Floor });
        match source {
            Source::Pool if spawns.pool.is_empty() => return Err("its `spawns.pool` is empty".to_owned()),
            Source::Floor if spawns.floor.is_empty() => return Err("its `spawns.floor` is empty".to_owned()),
            _ => call.charge((TRIES * 10 + spawns.floor.len()) as u64)?,
        }
        Ok(draw(spawns, source, body, room, world.resource(), &mut state.random))
    })
}

/// A free place on `body`, or `None` if none was found.
fn draw(spawns: &Spawns, source: Source, body: &Body, room: Room, space: &Space, random: &mut Pcg32) -> Option<Vec3> {
    let corners = |triangle: &[[f32; 3]; 3]| triangle.map(|corner| Vec3::from(corner) * body.scale);
    let add_area = |sum: &mut f32, [a, b, c]: [Vec3; 3]| {
        *sum += (b - a).cross(c - a).length();
        Some(*sum)
    };
    let areas: Vec<f32> = spawns.floor.iter().map(corners).scan(0.0, add_area).collect();
    let mut candidate = || match source {
        Source::Pool => {
            let place = spawns.pool.get(random.random_range(0..spawns.pool.len().max(1) as u32) as usize)?;
            Some(Vec3::from(*place) * body.scale)
        }
        Source::Floor => {
            let share = random.random::<f32>() * areas.last()?;
            let [a, b, c] = corners(spawns.floor.get(areas.partition_point(|&sum| sum < share))?);
            let (outward, across) = (random.random::<f32>().sqrt(), random.random::<f32>());
            Some(a.lerp(b.lerp(c, across), outward))
        }
    };
    let places = (0..TRIES).map_while(|_| candidate()).map(|place| body.frame().point(place));
    places
        .filter(|&foot| crate::is_in_reach(foot))
        .find(|&foot| is_free(foot, space.up(foot).unwrap_or(body.up()), room, space))
}

fn is_free(foot: Vec3, up: Vec3, Room { radius, height }: Room, space: &Space) -> bool {
    let (low, span) = (foot + up * (radius + SOLE), (height - 2.0 * radius - SOLE).max(0.0));
    let steps = (span / radius).ceil().clamp(1.0, 16.0);
    let spine = (0..=steps as u32).map(|step| low + up * span * step as f32 / steps);
    let mut is_free = true;
    space.obstacles_near(space.planet_at(foot), low, span + radius, |_, collider| {
        is_free &= !spine.clone().any(|point| collider.is_within(point, radius));
    });
    is_free
}
