//! A missile's PID controller, which works on rotations, and so has no angle at which it locks.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use starloom_kinds::Projectile;

use crate::world::DT;

/// The summed error is held to this, in radian seconds, so that a long turn does not overshoot for as long.
const WIND_UP: f32 = 1.0;

/// Where a missile points, and its controller's memory. Errors are rotation vectors, in the world's frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MissileNose {
    pub rotation: Quat,
    pub spin: Vec3,
    pub last_error: Vec3,
    pub summed_error: Vec3,
}

impl MissileNose {
    pub fn along(direction: Vec3) -> Self {
        let rotation = Quat::from_rotation_arc(Vec3::Z, direction.normalize_or(Vec3::Z));
        Self { rotation, spin: Vec3::ZERO, last_error: Vec3::ZERO, summed_error: Vec3::ZERO }
    }

    /// Turns toward a direction for one tick. With none, it holds still.
    pub fn swing(&mut self, toward: Option<Vec3>, projectile: &Projectile, is_first_tick: bool) {
        let Some(toward) = toward else { return self.spin = Vec3::ZERO };
        let gains = &projectile.guidance;
        let error = Quat::from_rotation_arc((self.rotation * Vec3::Z).normalize(), toward).to_scaled_axis();
        let change = if is_first_tick { Vec3::ZERO } else { (error - self.last_error) / DT };
        self.last_error = error;
        self.summed_error = (self.summed_error + error * DT).clamp_length_max(WIND_UP);
        let torque = error * gains.proportional + self.summed_error * gains.integral + change * gains.derivative;
        self.spin = (self.spin + torque * DT).clamp_length_max(projectile.homing.to_radians());
        self.rotation = (Quat::from_scaled_axis(self.spin * DT) * self.rotation).normalize();
    }
}
