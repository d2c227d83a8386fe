//! Everything that shines or fades, gathered anew each frame into one mesh over the atlas.

mod blobs;
mod engines;
mod lines;
mod particles;
mod shots;

use bevy::prelude::*;

pub use self::blobs::{BlobShadow, Blobs};
use super::Step;
use super::atlas::Icons;
use super::batch::Batch;
use super::lighting::Lighting;
use super::materials::{Layer, Sprite};

/// Nothing is drawn narrower than this angle, in radians, or it would flicker between pixels.
const THINNEST: f32 = 0.004;

pub fn plugin(app: &mut App) {
    app.init_resource::<Glows>()
        .add_plugins((blobs::plugin, particles::plugin))
        .add_systems(Update, face_camera.in_set(Step::Prepare))
        .add_systems(
            Update,
            (particles::draw, engines::draw, lines::draw, shots::draw, shots::flash).chain().in_set(Step::Glows),
        )
        .add_systems(Update, flush.in_set(Step::Finish));
}

/// This frame's sprites, all of which face the camera.
#[derive(Resource)]
struct Glows {
    batch: Batch,
    eye: Transform,
}

/// A point on a ribbon.
#[derive(Clone, Copy)]
struct Knot {
    position: Vec3,
    width: f32,
    color: Vec4,
}

/// The vertex color of something that shines. It also covers a little, so that its hue shows against a bright day.
fn shine(color: Vec3, glow: f32, opacity: f32) -> Vec4 {
    (color * glow).extend(0.7 * glow.min(1.0)) * opacity
}

impl FromWorld for Glows {
    fn from_world(world: &mut World) -> Self {
        let material = Sprite::new(Layer::Near, world.resource::<Icons>().texture(), world.resource::<Lighting>());
        let material = MeshMaterial3d(world.add_asset(material));
        Self { batch: Batch::new(world, material), eye: default() }
    }
}

impl Glows {
    fn dot(&mut self, position: Vec3, diameter: f32, color: Vec4) {
        self.sprite(position, diameter, 0.0, Icons::dot(), color);
    }

    fn sprite(&mut self, position: Vec3, diameter: f32, angle: f32, uv: Rect, color: Vec4) {
        let turn = self.eye.rotation * Quat::from_rotation_z(angle);
        self.batch.quads.square(position, [Vec3::X, Vec3::Y].map(|axis| turn * axis * diameter / 2.0), uv, color);
    }

    /// Half the width of a ribbon that runs along `course` through `knot`.
    fn side(&self, knot: &Knot, course: Vec3) -> Vec3 {
        let sight = knot.position - self.eye.translation;
        course.cross(sight).normalize_or_zero() * knot.width.max(sight.length() * THINNEST) / 2.0
    }

    /// The part `uv` of the atlas, stretched from one knot to the other.
    fn streak(&mut self, knots: [Knot; 2], uv: Rect) {
        let ends = knots.map(|knot| knot.position);
        let sides = knots.map(|knot| self.side(&knot, ends[1] - ends[0]));
        self.batch.quads.strip(ends, sides, uv, knots.map(|knot| knot.color));
    }

    /// A band with soft edges through all of `knots`.
    fn ribbon(&mut self, knots: &[Knot]) {
        let dot = Icons::dot();
        let section = Rect::new(dot.min.x, dot.center().y, dot.max.x, dot.center().y);
        for index in 1..knots.len() {
            let course =
                |at: usize| knots[(at + 1).min(knots.len() - 1)].position - knots[at.saturating_sub(1)].position;
            let pair = [index - 1, index];
            let sides = pair.map(|at| self.side(&knots[at], course(at)));
            self.batch.quads.strip(pair.map(|at| knots[at].position), sides, section, pair.map(|at| knots[at].color));
        }
    }
}

fn face_camera(lighting: Res<Lighting>, mut glows: ResMut<Glows>) {
    glows.eye = lighting.eye;
}

fn flush(mut glows: ResMut<Glows>, mut meshes: ResMut<Assets<Mesh>>, mut visibilities: Query<&mut Visibility>) {
    glows.batch.flush(&mut meshes, &mut visibilities);
}
