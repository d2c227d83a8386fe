//! Divides a ball into triangular patches, finer near the camera.

use std::sync::LazyLock;

use bevy::prelude::*;
use starloom_physics::Surface;

/// Facets along a patch's edge.
const SEGMENTS: usize = 16;
/// A patch is not divided once its facets are narrower than this many meters.
const FINEST: f32 = 1.9;
/// Nor once it has been divided this often, past which single precision cannot tell its corners apart.
const DEEPEST: u32 = 13;
/// A patch is divided when the camera is nearer than this many times its edge.
const NEAR: f32 = 1.7;
/// While frames run slow it must be this near, and a patch further than [`HAZY`] has facets twice as wide.
const NEAR_WHEN_SLOW: f32 = 0.9;
const HAZY: f32 = 1.15;
/// From further than this many radii, a planet is one mesh, with so many facets along each edge.
const AFAR: [(f32, usize); 3] = [(22.0, 3), (12.0, 5), (5.5, 8)];

/// A triangle on a face of an icosahedron, which stands for the ground above it.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    /// Different for each patch of a planet, and never under 32: the face, then two bits for each division. The highest
    /// bit marks its coarser copy.
    pub id: u64,
    /// Anticlockwise from outside. They stay on the flat face, so that neighbors agree on the points between.
    pub corners: [Vec3; 3],
    depth: u32,
    /// Whether the whole planet is drawn coarsely, and so has no cracks to hide.
    pub is_afar: bool,
    segments: usize,
}

/// The twenty largest patches.
pub static FACES: LazyLock<Vec<Patch>> = LazyLock::new(|| {
    let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
    let quarter = [(1.0, golden), (-1.0, golden), (1.0, -golden), (-1.0, -golden)];
    let corners =
        quarter.map(|(a, b)| [vec3(0.0, a, b), vec3(a, b, 0.0), vec3(b, 0.0, a)].map(Vec3::normalize)).concat();
    let triples = (0..12).flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])));
    let faces = triples
        .map(|triple| triple.map(|at| corners[at]))
        .filter(|&[a, b, c]| a.dot(b) > 0.4 && b.dot(c) > 0.4 && c.dot(a) > 0.4 && a.dot(b.cross(c)) > 0.1);
    faces.zip(32..).map(|(corners, id)| Patch { id, corners, depth: 0, is_afar: false, segments: SEGMENTS }).collect()
});

impl Patch {
    /// The direction of its middle.
    pub fn middle(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>().normalize()
    }

    /// Roughly the angle that an edge spans, in radians. It is the same for all patches of one depth.
    pub fn span(&self) -> f32 {
        1.15 / (1 << self.depth) as f32
    }

    /// Facets along its edge.
    pub fn segments(&self) -> usize {
        self.segments
    }

    /// The four patches that it divides into.
    pub fn quarters(&self) -> [Self; 4] {
        let [a, b, c] = self.corners;
        let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
        let quarters = [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]];
        std::array::from_fn(|at| Self {
            id: self.id << 2 | at as u64,
            corners: quarters[at],
            depth: self.depth + 1,
            ..*self
        })
    }

    /// Whether anything on it, up to `top` from the center, can be seen from `eye` over a ball of radius `floor`.
    pub fn is_in_sight(&self, eye: Vec3, floor: f32, top: f32) -> bool {
        let horizon = |distance: f32| (floor / distance).min(1.0).acos();
        let angle = 2.0 * (self.middle().distance(eye.normalize_or_zero()) / 2.0).min(1.0).asin();
        angle - self.span() * 0.7 < horizon(eye.length()) + horizon(top)
    }
}

/// The triangles of an icosahedron that has been divided so many times, with their corners on a ball of radius 1.
pub fn triangles(divisions: u32) -> impl Iterator<Item = [Vec3; 3]> {
    let divide = |patches: Vec<Patch>, _| patches.iter().flat_map(Patch::quarters).collect();
    (0..divisions).fold(FACES.clone(), divide).into_iter().map(|patch| patch.corners.map(Vec3::normalize))
}

/// If a planet is so far from `eye` that it is drawn whole, as [`afar`], the facets along each edge.
pub fn afar_segments(eye: Vec3, surface: &Surface) -> Option<usize> {
    AFAR.into_iter().find(|(radii, _)| eye.length() > radii * surface.highest()).map(|(_, segments)| segments)
}

/// The patches of a planet that is far away.
pub fn afar(segments: usize) -> Vec<Patch> {
    FACES.iter().map(|&face| Patch { is_afar: true, segments, ..face }).collect()
}

/// The patches that draw the ground for a camera at `eye`, from the planet's center.
pub fn in_sight(eye: Vec3, surface: &Surface, is_slow: bool) -> Vec<Patch> {
    let (mut open, mut chosen) = (FACES.clone(), Vec::new());
    while let Some(patch) = open.pop() {
        if !patch.is_in_sight(eye, surface.lowest(), surface.highest()) {
            continue;
        }
        let (edge, middle) = (patch.span() * surface.lowest(), patch.middle());
        let is_coarse = edge / SEGMENTS as f32 > FINEST && patch.depth < DEEPEST;
        let edges_away = eye.distance(middle * surface.ground(middle)) / edge;
        if is_coarse && edges_away < if is_slow { NEAR_WHEN_SLOW } else { NEAR } {
            open.extend(patch.quarters());
        } else if is_slow && edges_away > HAZY {
            chosen.push(Patch { id: patch.id | 1 << 63, segments: SEGMENTS / 2, ..patch });
        } else {
            chosen.push(patch);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use starloom_kinds::Planet;

    use super::*;

    #[test]
    fn a_planet_of_any_size_is_a_few_hundred_patches_and_fine_underfoot() {
        assert_eq!(FACES.len(), 20);
        for (radius, is_slow) in [0.5, 40.0, 1000.0, 100_000.0].into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let surface = Surface::new(&Planet { radius, ..default() });
            let up = vec3(1.0, 2.0, 3.0).normalize();
            let patches = in_sight(up * (surface.ground(up) + 2.0), &surface, is_slow);
            assert!(patches.len() < 400, "{} patches at {radius}", patches.len());
            let is_underfoot = |patch: &&Patch| {
                let [a, b, c] = patch.corners;
                [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|&(from, to)| from.as_dvec3().cross(to.as_dvec3()).dot(up.as_dvec3()) >= 0.0)
            };
            let underfoot = patches.iter().find(is_underfoot).unwrap();
            assert!(underfoot.span() * surface.lowest() <= FINEST * underfoot.segments() as f32);
        }
    }
}
