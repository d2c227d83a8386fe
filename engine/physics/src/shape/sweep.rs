//! Shape casts of a capsule.
//!
//! They are built on exact nearest points. GJK's normals are too rough on a wide floor for a character to slide on.

use glam::Vec3;
use rapier3d::parry::query::PointQuery;

use super::mesh::{cast_at_triangle, triangle};
use super::{Collider, ColliderShape};
use crate::Ray;
use crate::convert::Convert;

/// Shapes that are this near touch.
const TOUCHING: f32 = 1e-3;
/// A sweep ignores a part that it would go no deeper into than this, so that rounding cannot stop a slide.
const GRAZING: f32 = 1e-4;
const MAX_ADVANCES: usize = 12;
const BISECTIONS: usize = 8;

/// The points within `radius` of the line from `bottom` to `bottom + axis`.
#[derive(Clone, Copy, Debug)]
pub struct SweptCapsule {
    pub bottom: Vec3,
    pub axis: Vec3,
    pub radius: f32,
}

impl SweptCapsule {
    pub fn moved(&self, by: Vec3) -> Self {
        Self { bottom: self.bottom + by, ..*self }
    }

    /// How `other` stands to it, from the nearest points of their axes.
    #[inline]
    fn separation(&self, other: &Self) -> Separation {
        let (between, both) = (other.bottom - self.bottom, self.axis.dot(other.axis));
        let [own, theirs] = [self.axis, other.axis].map(|axis| axis.length_squared().max(1e-12));
        let [along_own, along_theirs] = [self.axis, other.axis].map(|axis| axis.dot(between));
        // For parallel axes any first guess will do.
        let guess =
            ((along_own * theirs - along_theirs * both) / (own * theirs - both * both).max(1e-6)).clamp(0.0, 1.0);
        let on_theirs = ((guess * both - along_theirs) / theirs).clamp(0.0, 1.0);
        let nearest = self.axis * ((on_theirs * both + along_own) / own).clamp(0.0, 1.0);
        let away = between + other.axis * on_theirs - nearest;
        let length = away.length();
        let normal =
            if length > 1e-6 { away / length } else { self.axis.normalize_or(Vec3::Y).any_orthonormal_vector() };
        Separation {
            gap: length - self.radius - other.radius,
            normal,
            point: self.bottom + nearest + normal * self.radius,
        }
    }
}

/// How a capsule stands to a convex part. The plane through `point` has the part wholly behind it.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// Less than 0 where they overlap.
    pub gap: f32,
    /// Toward the capsule.
    pub normal: Vec3,
    /// On the part.
    pub point: Vec3,
}

impl Separation {
    /// Whether moving the capsule by `motion` keeps it clear of the part, or at least takes it no deeper.
    pub fn allows(&self, motion: Vec3) -> bool {
        self.gap.max(0.0) + motion.dot(self.normal) >= -GRAZING
    }
}

/// A convex collider, or one triangle of a mesh.
#[derive(Clone, Debug)]
pub enum ConvexPart {
    Solid(Collider),
    Triangle([Vec3; 3]),
}

impl ConvexPart {
    /// How a ball stands to it.
    fn separation_at(&self, center: Vec3, radius: f32) -> Separation {
        let (away, is_inside) = match self {
            Self::Solid(collider) => collider.offset_from_surface(center).unwrap_or((Vec3::MAX, false)),
            &Self::Triangle(corners) => {
                (center - triangle(corners).project_local_point(center.convert(), false).point.convert(), false)
            }
        };
        let (length, sign) = (away.length(), if is_inside { -1.0 } else { 1.0 });
        let normal = match self {
            _ if length > 1e-6 => away * (sign / length),
            Self::Solid(collider) => (center - collider.center).normalize_or(Vec3::Y),
            &Self::Triangle([a, b, c]) => (b - a).cross(c - a).normalize_or(Vec3::Y),
        };
        Separation { gap: length * sign - radius, normal, point: center - away }
    }

    /// A crowd is all capsules, so those have a closed form.
    #[inline]
    pub fn separation(&self, capsule: &SweptCapsule) -> Separation {
        let &Self::Solid(Collider { shape: ColliderShape::Capsule { radius, half_height }, center, rotation }) = self
        else {
            return self.search_along_axis(capsule);
        };
        let half_axis = rotation * Vec3::Y * (half_height - radius);
        SweptCapsule { bottom: center - half_axis, axis: half_axis * 2.0, radius }.separation(capsule)
    }

    /// The distance to a convex part has one minimum along the capsule's axis, and a normal tells which way that lies.
    fn search_along_axis(&self, capsule: &SweptCapsule) -> Separation {
        let &SweptCapsule { bottom, axis, radius } = capsule;
        let at = |along: f32| self.separation_at(bottom + axis * along, radius);
        let is_nearer_above = |here: &Separation| here.normal.dot(axis) < -1e-5;
        let mut nearest = at(0.0);
        if !is_nearer_above(&nearest) {
            return nearest;
        }
        nearest = at(1.0);
        if is_nearer_above(&nearest) {
            return nearest;
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..BISECTIONS {
            let middle = f32::midpoint(low, high);
            nearest = at(middle);
            match nearest.normal.dot(axis) {
                ..-1e-5 => low = middle,
                1e-5.. => high = middle,
                _ => return nearest,
            }
        }
        match *self {
            // A triangle that the axis goes through is left by the side that the capsule's middle is on.
            Self::Triangle([a, b, c]) if nearest.gap + radius < axis.length() / 100.0 => {
                let face = (b - a).cross(c - a).normalize_or(Vec3::Y);
                let normal = face * face.dot(bottom + axis / 2.0 - a).signum();
                Separation { gap: normal.dot(bottom - a) + normal.dot(axis).min(0.0) - radius, normal, ..nearest }
            }
            _ => at(((nearest.point - bottom).dot(axis) / axis.length_squared()).clamp(low, high)),
        }
    }

    /// The fraction of `motion` after which the capsule, from its separation `start`, touches it. Each advance goes as far as a separating plane
    /// allows, so no speed can tunnel.
    pub fn sweep(&self, capsule: &SweptCapsule, start: Separation, motion: Vec3) -> Option<(f32, Separation)> {
        let (mut time, mut now) = (0.0, start);
        for _ in 0..MAX_ADVANCES {
            if now.allows(motion * (1.0 - time)) {
                return None;
            }
            if now.gap <= TOUCHING {
                break;
            }
            time += now.gap / -motion.dot(now.normal);
            now = self.separation(&capsule.moved(motion * time));
        }
        Some((time, now))
    }

    pub fn is_hit_by(&self, ray: &Ray) -> bool {
        match self {
            Self::Solid(collider) => collider.cast(ray).is_some(),
            &Self::Triangle(corners) => cast_at_triangle(corners, ray).is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn the_closed_form_for_capsules_finds_what_the_search_does() {
        let mut random = Pcg32::seed_from_u64(1);
        let mut point = |reach: f32| Vec3::from_array([(); 3].map(|()| random.random_range(-reach..reach)));
        for tilt in [1e-9, 1e-3, 0.03, 2.0].into_iter().cycle().take(2000) {
            let shape = ColliderShape::Capsule { radius: 0.3, half_height: 0.9 };
            let part = ConvexPart::Solid(Collider {
                shape,
                center: point(2.0),
                rotation: Quat::from_scaled_axis(point(tilt)),
            });
            let capsule = SweptCapsule { bottom: Vec3::ZERO, axis: Vec3::Y * 0.9, radius: 0.45 };
            let (quick, searched) = (part.separation(&capsule), part.search_along_axis(&capsule));
            assert!((quick.gap - searched.gap).abs() < 3e-3, "{part:?}: {quick:?} {searched:?}");
        }
    }
}
