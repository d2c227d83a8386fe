//! The lines, rings and decals that scripts draw. On a planet's ground, the last two follow its hills.

use std::f32::consts::TAU;

use bevy::prelude::*;
use starloom_physics::Surface;
use starloom_protocol::{ShapeKind, WorldTarget};

use super::{Billboards, RibbonPoint, THINNEST};
use crate::atlas::SpriteAtlas;
use crate::color::linear;
use crate::entities::{EntityVisual, VisualIndex};
use crate::flat_mesh::SpriteMesh;
use crate::planet::Planets;
use crate::view::MatchView;

/// Past this many quads in a frame, further shapes are left out.
const MAX_QUADS: usize = 100_000;
/// Meters by which a shape floats, to clear a floor and to clear a planet's facets.
const FLOOR_LIFT: f32 = 0.03;
const GROUND_LIFT: f32 = 0.12;
/// What follows the ground is cut into cells about this many meters wide, up to so many across.
const CELL: f32 = 1.0;
const MAX_CELLS: f32 = 16.0;

/// What a flat shape lies on.
struct Floor<'a> {
    pose: Transform,
    /// A planet's center and ground.
    ground: Option<(Vec3, &'a Surface)>,
}

impl<'a> Floor<'a> {
    fn under(pose: Transform, planets: &'a Planets) -> Self {
        let is_level = |(center, _): &(Vec3, _)| (pose.translation - *center).normalize_or_zero().dot(*pose.up()) > 0.7;
        Self { pose, ground: planets.ground_at(pose.translation).filter(is_level) }
    }

    /// The point that is `at` meters to the right of its middle and ahead of it.
    fn point(&self, at: Vec2) -> Vec3 {
        let flat = self.pose * vec3(-at.x, FLOOR_LIFT, at.y);
        let Some((center, surface)) = self.ground else { return flat };
        let (up, along) = ((self.pose.translation - center).normalize_or(Vec3::Y), flat - self.pose.translation);
        // It wraps round the planet, so that a distance along the ground is true.
        let turn = up.cross(along) / self.pose.translation.distance(center).max(1e-3);
        let up = Quat::from_scaled_axis(turn) * up;
        center + up * (surface.ground(up) + GROUND_LIFT)
    }

    fn cells(&self, meters: f32) -> u32 {
        if self.ground.is_some() { (meters / CELL).ceil().clamp(1.0, MAX_CELLS) as u32 } else { 1 }
    }

    /// Fills the band between two radii.
    fn band(&self, quads: &mut SpriteMesh, [inner, outer]: [f32; 2], color: Vec4) {
        let (spokes, rows) = ((outer * 12.0).clamp(32.0, 96.0) as u32, self.cells(outer - inner));
        let corner = |spoke: u32, row: u32| {
            let radius = inner.lerp(outer, row as f32 / rows as f32);
            self.point(Vec2::from_angle(spoke as f32 / spokes as f32 * TAU) * radius)
        };
        grid(quads, [spokes, rows], SpriteAtlas::white(), color, corner);
    }

    fn decal(&self, quads: &mut SpriteMesh, size: f32, uv: Rect, color: Vec4) {
        let cells = self.cells(size);
        let corner = |x: u32, y: u32| self.point((uvec2(x, y).as_vec2() / cells as f32 - 0.5) * vec2(size, -size));
        grid(quads, [cells; 2], uv, color, corner);
    }
}

/// Spreads `uv` over a grid, each of whose corners is worked out once.
fn grid(quads: &mut SpriteMesh, [columns, rows]: [u32; 2], uv: Rect, color: Vec4, corner: impl Fn(u32, u32) -> Vec3) {
    let row_of = |y| (0..=columns).map(|x| corner(x, y)).collect::<Vec<_>>();
    let texel = |x, y| uv.min + uv.size() * uvec2(x, y).as_vec2() / uvec2(columns, rows).as_vec2();
    let mut upper = row_of(0);
    for y in 0..rows {
        let lower = row_of(y + 1);
        for (x, at) in (0..columns).zip(0..) {
            let part = Rect { min: texel(x, y), max: texel(x + 1, y + 1) };
            quads.quad([upper[at], upper[at + 1], lower[at + 1], lower[at]], part, [color; 2]);
        }
        upper = lower;
    }
}

pub fn draw(
    (match_view, planets, atlas): (Res<MatchView>, Res<Planets>, Res<SpriteAtlas>),
    (index, visuals): (Res<VisualIndex>, Query<&EntityVisual>),
    mut billboards: ResMut<Billboards>,
) {
    let locate = |place: &WorldTarget| match *place {
        WorldTarget::Point(point) => Some(point),
        WorldTarget::Entity(id) => {
            let center = index.get(&id).and_then(|&it| visuals.get(it).ok()).map_or(Vec3::ZERO, EntityVisual::center);
            Some(match_view.pose(match_view.current.entity(id)?) * center)
        }
    };
    let eye = billboards.eye.translation;
    for (shape, pose) in match_view.shapes() {
        let (quads, color) = (&mut billboards.batch.quads, linear(shape.color).extend(1.0) * shape.opacity);
        if quads.quad_count() > MAX_QUADS {
            return;
        }
        match shape.kind {
            ShapeKind::Line { ref through, width } => {
                let lift = shape.offset + pose.up() * (FLOOR_LIFT + width / 2.0);
                let point = |place| Some(RibbonPoint { position: locate(place)? + lift, width, color });
                let points: Option<Vec<_>> = [&shape.at].into_iter().chain(through).map(point).collect();
                for &ends in points.unwrap_or_default().array_windows() {
                    billboards.streak(ends, SpriteAtlas::white());
                }
            }
            ShapeKind::Ring { radius, width, fill } => {
                let floor = Floor::under(pose, &planets);
                // From afar or at a slant, a thin outline would break up between pixels.
                let (sight, range) = (eye - pose.translation).normalize_and_length();
                let thinnest = (range * THINNEST / sight.dot(*pose.up()).abs().max(0.25)).min(radius / 2.0);
                let width = if width > 0.0 { width.max(thinnest) } else { 0.0 };
                let inner = (radius - width).max(0.0);
                if fill > 0.0 {
                    floor.band(quads, [0.0, inner], color * fill);
                }
                floor.band(quads, [inner, radius], color);
            }
            ShapeKind::Decal { image, size } => {
                if let Some(uv) = atlas.square(image) {
                    Floor::under(pose, &planets).decal(quads, size, uv, color);
                }
            }
            // The HUD has the fonts, and a ghost is made of meshes.
            ShapeKind::Label { .. } | ShapeKind::Ghost { .. } => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use starloom_kinds::Planet;

    use super::*;

    #[test]
    fn a_shape_lies_flat_on_a_floor_and_wraps_round_a_planet() {
        let mut planet = Planet { radius: 10.0, ..default() };
        (planet.terrain.height, planet.terrain.sea) = (0.0, 0.0);
        let (surface, pose) = (Surface::new(&planet), Transform::from_xyz(0.0, 10.0, 0.0));
        let ahead = |ground| Floor { pose, ground }.point(Vec2::Y * 10.0 * TAU / 4.0);
        assert!(ahead(None).abs_diff_eq(vec3(0.0, 10.0 + FLOOR_LIFT, 10.0 * TAU / 4.0), 1e-4));
        assert!(ahead(Some((Vec3::ZERO, &surface))).abs_diff_eq(Vec3::Z * (10.0 + GROUND_LIFT), 1e-3));
    }
}
