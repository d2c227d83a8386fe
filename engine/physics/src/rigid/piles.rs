//! Moves a body that is in a pile. Rapier would find every pair in the pile even if it were told to ignore them, so the
//! body stays out of it, and is swept against only what is fixed.

use glam::Vec3;

use crate::shape::{ConvexPart, SweptCapsule};
use crate::{BodyState, Collider, CollisionObject, PhysicsWorld};

const MAX_SLIDES: usize = 3;
/// It stops on a surface that faces against gravity by more than this cosine.
const LEVEL: f32 = 0.7;

impl PhysicsWorld {
    /// Moves it as the largest upright capsule that it holds, and says whether it has come to rest on something.
    pub(super) fn sweep_piled(&self, object: &CollisionObject, state: &mut BodyState, pull: Vec3, dt: f32) -> bool {
        let (shape, center) = (&object.collider.shape, object.collider.center);
        let (radius, mut motion) = (shape.inner_radius(), state.velocity * dt);
        let half_axis = state.rotation * Vec3::Y * (shape.half_height() - radius);
        let mut capsule = SweptCapsule { bottom: -half_axis, axis: half_axis * 2.0, radius };

        let (mut parts, reach) = (Vec::<ConvexPart>::new(), shape.half_height() + motion.length());
        let mut add = |collider: &Collider| collider.parts_near(center, reach, center, |part| parts.push(part));
        self.objects.fixed_props_near(center, reach, |other| {
            if other.is_solid() {
                add(&other.collider);
            }
        });
        for terrain in self.planets.near(center, reach) {
            terrain.scenery_near(center, reach, |_, piece| add(&piece));
        }

        for _ in 0..MAX_SLIDES {
            let touches = parts.iter().filter_map(|part| part.sweep(&capsule, part.separation(&capsule), motion));
            let first = touches.min_by_key(|(time, touch)| (time.to_bits(), touch.normal.to_array().map(f32::to_bits)));
            let Some((time, touch)) = first else {
                state.position += motion;
                break;
            };
            state.position += motion * time;
            if touch.normal.dot(pull.normalize_or_zero()) < -LEVEL {
                state.velocity = Vec3::ZERO;
                return true;
            }
            capsule = capsule.moved(motion * time);
            motion = (motion * (1.0 - time)).reject_from_normalized(touch.normal);
            state.velocity = state.velocity.reject_from_normalized(touch.normal);
        }
        false
    }
}
