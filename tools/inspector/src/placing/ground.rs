//! Standing on a round world.

use bevy::prelude::*;
use starloom_sim::Sim;

/// Up is y where nothing pulls.
pub fn up(sim: &Sim, point: Vec3) -> Vec3 {
    sim.up(point).unwrap_or(Vec3::Y)
}

/// Upright at `position`, facing as near to `forward` as that allows.
pub fn standing(sim: &Sim, position: Vec3, forward: Vec3) -> Transform {
    let up = up(sim, position);
    let level = forward.reject_from_normalized(up).try_normalize().unwrap_or(up.any_orthonormal_vector());
    // What Bevy calls forward is -z, and an entity's front is +z.
    Transform::from_translation(position).looking_to(-level, up)
}

/// Moves a pose as one of a group whose middle goes from `from` to `to`. On a planet it tips with the curve, and keeps
/// its height above the ground.
pub fn carry(sim: &Sim, pose: Transform, from: Vec3, to: Vec3) -> Transform {
    let Some((floor, (start, end))) =
        sim.ground_below(pose.translation).zip(sim.ground_below(from).zip(sim.ground_below(to)))
    else {
        return pose.with_translation(pose.translation + to - from);
    };
    let height = (pose.translation - floor).dot(up(sim, floor));
    let tip = Quat::from_rotation_arc(up(sim, start), up(sim, end));
    let moved = end + tip * (floor - start);
    let floor = sim.ground_below(moved).unwrap_or(moved);
    Transform { translation: floor + up(sim, floor) * height, rotation: (tip * pose.rotation).normalize(), ..pose }
}

/// Sets a pose upright on the ground below it, with its origin this high.
pub fn settle(sim: &Sim, pose: Transform, clearance: f32) -> Transform {
    let position =
        sim.ground_below(pose.translation).map_or(pose.translation, |floor| floor + up(sim, floor) * clearance);
    standing(sim, position, pose.rotation * Vec3::Z).with_scale(pose.scale)
}

/// Where a ray meets the plane through `point`.
pub fn on_plane(ray: Ray3d, point: Vec3, normal: Vec3) -> Option<Vec3> {
    Some(ray.get_point(ray.intersect_plane(point, InfinitePlane3d { normal: Dir3::new(normal).ok()? })?))
}
