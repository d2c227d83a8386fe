//! Draws free places from a prop's `spawns`.

use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;
use starloom_kinds::Spawns;

use super::Body;
use crate::space::Space;

pub const TRIES: usize = 64;
/// The floor that it stands on is not in its way.
const SOLE: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Pool,
    Floor,
}

/// The upright capsule that must be free.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub radius: f32,
    pub height: f32,
}

/// A free place on `body`, or `None` if none was found.
pub fn draw(
    spawns: &Spawns,
    source: Source,
    body: &Body,
    room: Room,
    space: &Space,
    random: &mut Pcg32,
) -> Option<Vec3> {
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
    space.obstacles_near(space.globe_at(foot), low, span + radius, |_, solid| {
        is_free &= !spine.clone().any(|point| solid.is_within(point, radius));
    });
    is_free
}
