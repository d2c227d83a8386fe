//! How a body is placed and moving, and the ways to turn one.

use glam::{Mat3, Quat, Vec3};

/// No push makes anything faster than this, in meters a second, so no number in a pack can overflow a position.
pub const MAX_SPEED: f32 = 2000.0;

/// All of a body that moving it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyState {
    /// Its origin, which for a character is at its feet.
    pub position: Vec3,
    /// Its front is toward +z, and its top toward +y.
    pub rotation: Quat,
    /// In meters a second.
    pub velocity: Vec3,
    /// Radians a second about each axis. Only props tumble.
    pub spin: Vec3,
    /// Whether it stands on something.
    pub is_grounded: bool,
    /// Whether it can stay as it is with no more work.
    pub is_still: bool,
}

/// `velocity`, at no more than [`MAX_SPEED`].
pub fn limit_speed(velocity: Vec3) -> Vec3 {
    if velocity.length() <= MAX_SPEED {
        velocity
    } else {
        velocity.clamp(Vec3::splat(-1e9), Vec3::splat(1e9)).normalize_or_zero() * MAX_SPEED
    }
}

/// Turns `rotation` toward `goal` by at most `angle` radians, and says whether it was there already.
pub fn turn_toward(rotation: &mut Quat, goal: Quat, angle: f32) -> bool {
    let left = rotation.angle_between(goal);
    // Rounding alone makes two equal rotations seem this far apart.
    if left < 2e-3 {
        return true;
    }
    *rotation = if angle < left { rotation.slerp(goal, angle / left).normalize() } else { goal };
    false
}

/// The rotation that stands along `up` and faces as near to `forward` as that allows.
pub fn facing(forward: Vec3, up: Vec3) -> Option<Quat> {
    let side = up.cross(forward.try_normalize()?);
    let side = (side.length_squared() > 1e-6).then(|| side.normalize())?;
    Some(Quat::from_mat3(&Mat3::from_cols(side, up, side.cross(up))).normalize())
}

/// `rotation`, tipped by the shortest way until its top is along `up`.
pub fn upright(rotation: Quat, up: Vec3) -> Quat {
    facing(rotation * Vec3::Z, up)
        .unwrap_or_else(|| (Quat::from_rotation_arc(rotation * Vec3::Y, up) * rotation).normalize())
}
