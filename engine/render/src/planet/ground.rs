//! The facets of one patch of land and sea.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::Planet;
use starloom_physics::Surface;

use super::patch::Patch;
use crate::color::linear;
use crate::flat_mesh::{FlatMesh, VertexData};
use crate::smoothstep;

/// The elevations between which lie the shore, the slopes and the peaks. Facets are cut along them.
const CONTOURS: [f32; 4] = [-2.0, 0.06, 0.88, 2.0];

/// A corner of a facet.
#[derive(Clone, Copy)]
struct Sample {
    up: Vec3,
    elevation: f32,
    /// The distance from the planet's center.
    ground: f32,
}

/// The land and the water of `patch`, from the planet's center.
pub fn flat_mesh(patch: &Patch, planet: &Planet, surface: &Surface) -> (FlatMesh, FlatMesh) {
    let rows: Vec<Vec<_>> = (0..=patch.segments())
        .map(|row| (0..=row).map(|column| sample(patch, row, column, planet, surface)).collect())
        .collect();
    let mut builder = GroundBuilder {
        planet,
        random: Pcg32::seed_from_u64(patch.id),
        sea_depth: planet.radius - surface.lowest(),
        skirt: patch.span() * planet.radius / patch.segments() as f32 * 0.3,
        is_cut: patch.segments() > 5,
        land: default(),
        water: default(),
    };
    for (row, [upper, lower]) in rows.array_windows().enumerate() {
        for column in 0..=row {
            let edges =
                [column == 0, row == patch.segments() - 1, column == row].map(|is_edge| is_edge && !patch.is_afar);
            builder.facet([upper[column], lower[column], lower[column + 1]], edges);
            if column < row {
                builder.facet([upper[column], lower[column + 1], upper[column + 1]], [false; 3]);
            }
        }
    }
    (builder.land, builder.water)
}

fn sample(patch: &Patch, row: usize, column: usize, planet: &Planet, surface: &Surface) -> Sample {
    let [a, b, c] = patch.corners;
    let point =
        (a * (patch.segments() - row) as f32 + b * (row - column) as f32 + c * column as f32) / patch.segments() as f32;
    // A smooth wobble breaks up the grid. On an edge it would open a gap beside a neighbor with other facets, and a
    // skirt hides only a step.
    let is_on_edge = column == 0 || column == row || row == patch.segments();
    let facet = patch.span() / patch.segments() as f32;
    let wobble = ((point.yzx() * 2.9 + point.zxy() * 4.3) / facet).map(f32::sin) * facet * 0.17;
    let up = if is_on_edge { point } else { point + wobble }.normalize();
    // A map shows its own seas, so they are drawn as level ground.
    let floor = if planet.texture.is_some() { planet.radius } else { 0.0 };
    Sample { up, elevation: surface.elevation(up), ground: surface.ground(up).max(floor) }
}

struct GroundBuilder<'a> {
    planet: &'a Planet,
    random: Pcg32,
    sea_depth: f32,
    /// How far the skirts hang that hide the cracks between a patch and a coarser neighbor.
    skirt: f32,
    /// Whether facets are cut along the contours, which from far away would not be seen.
    is_cut: bool,
    land: FlatMesh,
    water: FlatMesh,
}

impl GroundBuilder<'_> {
    /// `edges` says, from each corner to the next, whether that is the edge of the patch.
    fn facet(&mut self, samples: [Sample; 3], edges: [bool; 3]) {
        let (radius, chance) = (self.planet.radius, self.random.random::<f32>());
        if samples.iter().any(|sample| sample.ground >= radius) {
            let corners = samples.map(|sample| sample.up * sample.ground);
            let steepness = normal(corners).cross(samples[0].up).length();
            let elevation = samples.iter().map(|sample| sample.elevation).sum::<f32>() / 3.0;
            let colors = &self.planet.colors;
            let slope = linear(colors.land)
                .lerp(linear(colors.hill), smoothstep(0.25, 0.7, elevation))
                .lerp(linear(colors.cliff), smoothstep(0.5, 0.62, steepness));
            let corner_data = [linear(colors.shore), slope, linear(colors.peak)]
                .map(|color| VertexData::plain(color * (0.92 + 0.16 * chance)));
            // Facets are lit as if they were steeper than they are, so that gentle ground still shows them.
            let facing = (normal(corners) * 1.6 - samples[0].up * 0.6).normalize();
            let outline =
                [0, 1, 2].map(|at| (corners[at], if self.is_cut { samples[at].elevation } else { elevation }));
            for (&[low, high], vertex_data) in CONTOURS.array_windows().zip(corner_data) {
                let band = cut(&cut(&outline, |elevation| elevation - low), |elevation| high - elevation);
                self.land.face_toward(facing, band.into_iter().map(|(corner, _)| (corner, vertex_data)));
            }
            add_skirts(&mut self.land, facing, corners.map(|corner| (corner, corner_data[1])), edges, self.skirt);
        }
        if samples.iter().any(|sample| sample.ground < radius) {
            let corners = samples.map(|sample| (sample.up * radius, self.sea_data(sample, chance)));
            let facing = normal(corners.map(|(corner, _)| corner));
            self.water.face_toward(facing, corners);
            add_skirts(&mut self.water, facing, corners, edges, self.skirt);
        }
    }

    fn sea_data(&self, sample: Sample, phase: f32) -> VertexData {
        let colors = &self.planet.colors;
        let sea = linear(colors.sea);
        let shallows = (sea * 1.25).lerp(sea.map(f32::sqrt), 0.6).lerp(linear(colors.shore), 0.12);
        let color = shallows.lerp(sea * 0.8, smoothstep(0.0, 0.55, -sample.elevation));
        let depth = (self.planet.radius - sample.ground) / self.sea_depth;
        VertexData { color: color.extend(colors.sea_glow), extra: vec2(depth, phase) }
    }
}

fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or(a.normalize())
}

/// The part of a convex outline, whose corners have elevations, where `margin` of the elevation is above 0.
fn cut(outline: &[(Vec3, f32)], margin: impl Fn(f32) -> f32) -> Vec<(Vec3, f32)> {
    let mut kept = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (here, there) = (margin(from.1), margin(to.1));
        if here > 0.0 {
            kept.push(from);
        }
        if (here > 0.0) != (there > 0.0) {
            let along = here / (here - there);
            kept.push((from.0.lerp(to.0, along), from.1.lerp(to.1, along)));
        }
    }
    kept
}

fn add_skirts(flat_mesh: &mut FlatMesh, normal: Vec3, corners: [(Vec3, VertexData); 3], edges: [bool; 3], skirt: f32) {
    for edge in (0..3).filter(|&edge| edges[edge]) {
        let [from, to] = [corners[edge], corners[(edge + 1) % 3]];
        let lowered = |(corner, vertex_data): (Vec3, VertexData)| (corner - corner.normalize() * skirt, vertex_data);
        flat_mesh.face_toward(normal, [to, from, lowered(from), lowered(to)]);
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec3;

    use super::super::patch;
    use super::*;

    #[test]
    fn the_land_that_is_drawn_is_the_ground_that_is_walked_on() {
        let planet = Planet::default();
        let surface = Surface::new(&planet);
        for patch in patch::FACES[3].quarters() {
            let corner = |row, column| sample(&patch, row, column, &planet, &surface);
            for (row, column) in (0..patch.segments()).flat_map(|row| (0..=row).map(move |column| (row, column))) {
                let corners = [corner(row, column), corner(row + 1, column), corner(row + 1, column + 1)];
                let middle = corners.iter().map(|sample| sample.up * sample.ground).sum::<Vec3>() / 3.0;
                assert!((middle.length() - surface.ground(middle.normalize())).abs() < 0.15);
            }
        }
    }

    /// How far along a ray it meets the front of a triangle.
    fn hit(origin: DVec3, direction: DVec3, triangle: [Vec3; 3]) -> Option<f64> {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - origin);
        let normal = (b - a).cross(c - a);
        let is_inside = [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| from.cross(to).dot(direction) <= 0.0);
        (is_inside && normal.dot(direction) < 0.0).then(|| normal.dot(a) / normal.dot(direction))
    }

    #[test]
    fn no_line_of_sight_passes_between_two_patches() {
        let mut random = Pcg32::seed_from_u64(0);
        let views =
            [(40.0, 3.0, 1.7, true), (150.0, 0.0, 1.4, true), (150.0, 0.0, 1.4, false), (60.0, 25.0, 1.6, true)];
        for (radius, height, distance, is_slow) in views {
            let planet = Planet { radius, terrain: starloom_kinds::Terrain { height, ..default() }, ..default() };
            let (surface, eye) = (Surface::new(&planet), vec3(1.0, 2.0, 3.0).normalize() * radius * distance);
            let patches = patch::in_sight(eye, &surface, is_slow);
            let meshes: Vec<_> = patches.iter().map(|patch| flat_mesh(patch, &planet, &surface)).collect();
            for _ in 0..400 {
                let [from, to, _] = patches[random.random_range(0..patches.len())].corners;
                let aside = from.cross(to).normalize() * from.distance(to) * random.random_range(-0.01..0.01);
                let up = (from.lerp(to, random.random()) + aside).normalize();
                let target = up * surface.ground(up).max(radius);
                let (origin, direction) = (eye.as_dvec3(), (target - eye).normalize().as_dvec3());
                // One that only grazes the planet may rightly miss it.
                if origin.cross(direction).length() > 0.9 * f64::from(radius) {
                    continue;
                }
                let is_near = |patch: &Patch| {
                    origin.cross(direction).distance((patch.middle() * radius).as_dvec3().cross(direction))
                        < f64::from(patch.span() * radius + height)
                };
                let near = patches.iter().zip(&meshes).filter(|(patch, _)| is_near(patch));
                let mut triangles = near.flat_map(|(_, (land, water))| land.triangles().chain(water.triangles()));
                assert!(
                    triangles.any(|triangle| hit(origin, direction, triangle).is_some_and(|far| far < origin.length())),
                    "a crack at {target} on a planet of radius {radius}"
                );
            }
        }
    }

    #[test]
    fn a_planet_with_a_map_or_no_sea_has_no_water() {
        let has_water = |planet: Planet| {
            let surface = Surface::new(&planet);
            patch::FACES.iter().any(|patch| flat_mesh(patch, &planet, &surface).1.build().is_some())
        };
        assert!(has_water(Planet::default()));
        assert!(!has_water(Planet { texture: Some(starloom_kinds::ImageFile("t:a.png".into())), ..default() }));
        assert!(!has_water(Planet { terrain: starloom_kinds::Terrain { sea: 0.0, ..default() }, ..default() }));
    }
}
