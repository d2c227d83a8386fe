//! Round shadows under entities, where there are no shadow maps.

use bevy::prelude::*;
use starloom_physics::Surface;

use crate::entities::EntityVisual;
use crate::flat_mesh::SpriteMesh;
use crate::lighting::Lighting;
use crate::materials::{SpriteLayer, SpriteMaterial};
use crate::planet::Planets;
use crate::quality::Quality;
use crate::sprite_batch::SpriteBatch;
use crate::view::MatchView;
use crate::{DrawStep, shown_if, smoothstep, textures};

/// A blob floats this far over the ground, to clear the facets.
const LIFT: f32 = 0.1;
/// An entity this many of its own radii above the ground casts none.
const HIGHEST: f32 = 12.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<BlobShadows>().add_systems(Update, (draw, follow_quality).in_set(DrawStep::Upload));
}

/// The shadows of entities that move.
#[derive(Resource)]
pub struct BlobShadows {
    pub material: MeshMaterial3d<SpriteMaterial>,
    batch: SpriteBatch,
}

/// Marks a mesh of blobs that stay where they are.
#[derive(Component)]
pub struct BlobShadow;

impl FromWorld for BlobShadows {
    fn from_world(world: &mut World) -> Self {
        let blob = world.add_asset(textures::texture(textures::dot(64, |distance| smoothstep(1.0, 0.55, distance))));
        let material = SpriteMaterial::new(SpriteLayer::Shadow, blob, world.resource::<Lighting>());
        let material = MeshMaterial3d(world.add_asset(material));
        Self { batch: SpriteBatch::new(world, material.clone()), material }
    }
}

impl BlobShadows {
    /// Adds a blob on the ground that is in the direction `up` from a planet's `center`.
    pub fn lay(quads: &mut SpriteMesh, center: Vec3, surface: &Surface, up: Vec3, radius: f32, strength: f32) {
        let (east, north) = surface.normal(up).any_orthonormal_pair();
        let position = center + up * (surface.ground(up) + LIFT);
        quads.square(
            position,
            [east, north].map(|axis| axis * radius * 1.15),
            SpriteMesh::WHOLE,
            Vec4::W * 0.55 * strength,
        );
    }
}

fn draw(
    (match_view, quality): (Res<MatchView>, Res<Quality>),
    planets: Res<Planets>,
    visuals: Query<(&EntityVisual, &Transform, &InheritedVisibility)>,
    mut blobs: ResMut<BlobShadows>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut visibilities: Query<&mut Visibility>,
) {
    for (visual, pose, _) in visuals.iter().filter(|(.., visibility)| *quality != Quality::High && visibility.get()) {
        if visual.sim_entity.planet.is_none() && visual.is_character() && visual.sim_entity.grounded {
            // Away from planets, the only floor that is known is the one under a walker's feet.
            let (turn, radius) = (visual.sim_entity.rotation, visual.reach().xz().element_sum() * 0.55);
            let axes = [Vec3::X, Vec3::Z].map(|axis| turn * axis * radius);
            let middle = match_view.pose(&visual.sim_entity).translation + turn * Vec3::Y * LIFT / 2.0;
            blobs.batch.quads.square(middle, axes, SpriteMesh::WHOLE, Vec4::W * 0.5);
        }
        let Some((globe, surface)) = visual.sim_entity.planet.and_then(|planet| planets.surface(planet)) else {
            continue;
        };
        let Some(appearance) = &visual.appearance else { continue };
        let (up, distance) = (pose.translation - globe.center).normalize_and_length();
        let radius = appearance.reach.xz().element_sum() * 0.46 * pose.scale.x;
        let strength = smoothstep(HIGHEST * radius, 0.0, distance - surface.ground(up));
        if strength > 0.0 {
            BlobShadows::lay(&mut blobs.batch.quads, globe.center, surface, up, radius, strength);
        }
    }
    blobs.batch.flush(&mut meshes, &mut visibilities);
}

fn follow_quality(quality: Res<Quality>, mut shadows: Query<&mut Visibility, With<BlobShadow>>) {
    for mut visibility in &mut shadows {
        visibility.set_if_neq(shown_if(*quality != Quality::High));
    }
}
