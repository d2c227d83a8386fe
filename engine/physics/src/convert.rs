//! Between our glam and Rapier's.

use glam::{Quat, Vec3};
use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::Ray;

/// A vector or rotation that the other version of glam also has.
pub trait Convert {
    type Other;

    fn convert(self) -> Self::Other;
}

macro_rules! both_ways {
    ($ours:ty, $theirs:ty) => {
        both_ways!($ours => $theirs);
        both_ways!($theirs => $ours);
    };
    ($from:ty => $to:ty) => {
        impl Convert for $from {
            type Other = $to;

            #[inline]
            fn convert(self) -> $to {
                <$to>::from_array(self.to_array())
            }
        }
    };
}

both_ways!(Vec3, Vector);
both_ways!(Quat, Rotation);

pub fn pose(position: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(position.convert(), rotation.convert())
}

pub fn ray(origin: Vec3, direction: Vec3) -> Ray {
    Ray::new(origin.convert(), direction.convert())
}

pub fn aabb(center: Vec3, half: Vec3) -> Aabb {
    Aabb::from_half_extents(center.convert(), half.convert())
}
