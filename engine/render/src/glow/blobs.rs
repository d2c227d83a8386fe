//! Round shadows under entities, where there are no shadow maps.

use bevy::prelude::*;
use starloom_protocol::{EntityKind};
use starloom_sim::{Surface};

use crate::quality::Quality;
use crate::batch::Batch;
use crate::entities::Figure;
use crate::facets::Quads;
use crate::lighting::Lighting;
use crate::materials::{Layer, Sprite};
use crate::planet::Planets;
use crate::{Step, pictures, shown_if, smoothstep};
use crate::view::MatchView;

/// A blob floats this far over the ground, to clear the facets.
const LIFT: f32 = 0.1;
/// An entity this many of its own radii above the ground casts none.
const HIGHEST: f32 = 12.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Blobs>().add_systems(Update, (draw, follow_quality).in_set(Step::Finish));
}

/// The shadows of entities that move.
#[derive(Resource)]
pub struct Blobs {
    pub material: MeshMaterial3d<Sprite>,
    batch: Batch,
}

/// Marks a mesh of blobs that stay where they are.
#[derive(Component)]
pub struct BlobShadow;

impl FromWorld for Blobs {
    fn from_world(world: &mut World) -> Self {
        let blob = world.add_asset(pictures::texture(pictures::dot(64, |distance| smoothstep(1.0, 0.55, distance))));
        let material = Sprite::new(Layer::Shadow, blob, world.resource::<Lighting>());
        let material = MeshMaterial3d(world.add_asset(material));
        Self { batch: Batch::new(world, material.clone()), material }
    }
}

impl Blobs {
    /// Adds a blob on the ground that is in the direction `up` from a planet's `center`.
    pub fn lay(quads: &mut Quads, center: Vec3, surface: &Surface, up: Vec3, radius: f32, strength: f32) {
        let (east, north) = surface.normal(up).any_orthonormal_pair();
        let position = center + up * (surface.ground(up) + LIFT);
        quads.square(position, [east, north].map(|axis| axis * radius * 1.15), Quads::WHOLE, Vec4::W * 0.55 * strength);
    }
}

fn draw(
    (match_view, quality): (Res<MatchView>, Res<Quality>),
    planets: Res<Planets>,
    figures: Query<(&Figure, &Transform, &InheritedVisibility)>,
    mut blobs: ResMut<Blobs>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut visibilities: Query<&mut Visibility>,
) {
    for (figure, pose, _) in figures.iter().filter(|(.., visibility)| *quality == Quality::Low && visibility.get()) {
        if figure.sim_entity.planet.is_none()
            && figure.sim_entity.kind == EntityKind::Character
            && figure.sim_entity.grounded
        {
            // Away from planets, the only floor that is known is the one under a walker's feet.
            let (turn, radius) = (figure.sim_entity.rotation, figure.reach().xz().element_sum() * 0.55);
            let axes = [Vec3::X, Vec3::Z].map(|axis| turn * axis * radius);
            let middle = match_view.pose(&figure.sim_entity).translation + turn * Vec3::Y * LIFT / 2.0;
            blobs.batch.quads.square(middle, axes, Quads::WHOLE, Vec4::W * 0.5);
        }
        let Some((globe, surface)) = figure.sim_entity.planet.and_then(|planet| planets.surface(planet)) else {
            continue;
        };
        let Some(look) = &figure.look else { continue };
        let (up, distance) = (pose.translation - globe.center).normalize_and_length();
        let radius = look.reach.xz().element_sum() * 0.46 * pose.scale.x;
        let strength = smoothstep(HIGHEST * radius, 0.0, distance - surface.ground(up));
        if strength > 0.0 {
            Blobs::lay(&mut blobs.batch.quads, globe.center, surface, up, radius, strength);
        }
    }
    blobs.batch.flush(&mut meshes, &mut visibilities);
}

fn follow_quality(quality: Res<Quality>, mut shadows: Query<&mut Visibility, With<BlobShadow>>) {
    for mut visibility in &mut shadows {
        visibility.set_if_neq(shown_if(*quality == Quality::Low));
    }
}
