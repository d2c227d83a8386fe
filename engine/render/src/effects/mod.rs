//! Everything that shines or fades, gathered anew each frame into one mesh over the atlas.

mod attached;
mod blob_shadows;
mod drawings;
mod engines;
mod grapple_lines;
mod particles;
mod shots;
mod swings;

use bevy::prelude::*;

pub use self::blob_shadows::{BlobShadow, BlobShadows};
#[cfg(test)]
pub use self::particles::Particles;
use super::DrawStep;
use super::atlas::SpriteAtlas;
use super::lighting::Lighting;
use super::materials::{SpriteLayer, SpriteMaterial};
use super::sprite_batch::SpriteBatch;

/// Nothing is drawn narrower than this angle, in radians, or it would flicker between pixels.
const THINNEST: f32 = 0.004;

pub fn plugin(app: &mut App) {
    app.init_resource::<Billboards>()
        .add_plugins((blob_shadows::plugin, particles::plugin))
        .add_systems(Update, face_camera.in_set(DrawStep::Prepare))
        .add_systems(
            Update,
            (
                drawings::draw,
                attached::emit,
                particles::draw,
                engines::draw,
                grapple_lines::draw,
                shots::draw,
                shots::flash,
                swings::draw,
            )
                .chain()
                .in_set(DrawStep::Sprites),
        )
        .add_systems(Update, flush.in_set(DrawStep::Upload));
}

/// This frame's sprites, all of which face the camera.
#[derive(Resource)]
struct Billboards {
    batch: SpriteBatch,
    eye: Transform,
}

/// A point on a ribbon.
#[derive(Clone, Copy)]
struct RibbonPoint {
    position: Vec3,
    width: f32,
    color: Vec4,
}

/// The vertex color of something that shines. It also covers a little, so that its hue shows against a bright day.
fn emissive(color: Vec3, glow: f32, opacity: f32) -> Vec4 {
    (color * glow).extend(0.7 * glow.min(1.0)) * opacity
}

impl FromWorld for Billboards {
    fn from_world(world: &mut World) -> Self {
        let material = SpriteMaterial::new(
            SpriteLayer::Near,
            world.resource::<SpriteAtlas>().texture(),
            world.resource::<Lighting>(),
        );
        let material = MeshMaterial3d(world.add_asset(material));
        Self { batch: SpriteBatch::new(world, material), eye: default() }
    }
}

impl Billboards {
    fn dot(&mut self, position: Vec3, diameter: f32, color: Vec4) {
        self.sprite(position, diameter, 0.0, SpriteAtlas::dot(), color);
    }

    fn sprite(&mut self, position: Vec3, diameter: f32, angle: f32, uv: Rect, color: Vec4) {
        let turn = self.eye.rotation * Quat::from_rotation_z(angle);
        self.batch.quads.square(position, [Vec3::X, Vec3::Y].map(|axis| turn * axis * diameter / 2.0), uv, color);
    }

    /// Half the width of a ribbon that runs along `course` through `point`.
    fn side(&self, point: &RibbonPoint, course: Vec3) -> Vec3 {
        let sight = point.position - self.eye.translation;
        course.cross(sight).normalize_or_zero() * point.width.max(sight.length() * THINNEST) / 2.0
    }

    /// The part `uv` of the atlas, stretched from one point to the other.
    fn streak(&mut self, points: [RibbonPoint; 2], uv: Rect) {
        let ends = points.map(|point| point.position);
        let sides = points.map(|point| self.side(&point, ends[1] - ends[0]));
        self.batch.quads.strip(ends, sides, uv, points.map(|point| point.color));
    }

    /// A band with soft edges through all of `points`.
    fn ribbon(&mut self, points: &[RibbonPoint]) {
        let dot = SpriteAtlas::dot();
        let section = Rect::new(dot.min.x, dot.center().y, dot.max.x, dot.center().y);
        for index in 1..points.len() {
            let course =
                |at: usize| points[(at + 1).min(points.len() - 1)].position - points[at.saturating_sub(1)].position;
            let pair = [index - 1, index];
            let sides = pair.map(|at| self.side(&points[at], course(at)));
            self.batch.quads.strip(pair.map(|at| points[at].position), sides, section, pair.map(|at| points[at].color));
        }
    }
}

fn face_camera(lighting: Res<Lighting>, mut billboards: ResMut<Billboards>) {
    billboards.eye = lighting.eye;
}

fn flush(
    mut billboards: ResMut<Billboards>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut visibilities: Query<&mut Visibility>,
) {
    billboards.batch.flush(&mut meshes, &mut visibilities);
}
