//! What is above a planet's ground: its atmosphere, clouds and rings.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::{Part, Planet, Shape};

use super::{PlanetMaterials, PlanetSpawner};
use crate::appearance::add_part;
use crate::color::linear;
use crate::flat_mesh::{FlatMesh, VertexData};
use crate::lighting::Lighting;
use crate::view::MatchView;
use crate::{random_direction, shown_if};

/// The air fades to nothing at this many times its depth, as `atmosphere.wgsl` also has it.
const REACH: f32 = 1.6;
/// Radians a second.
const WIND: f64 = 0.012;
const RING_BANDS: u32 = 13;
const RING_SEGMENTS: u32 = 56;

/// A cloud further away than this many times its size would be a speck, and is left out.
const CLOUD_DISTANCE: f32 = 45.0;

/// Air is drawn coarsely from further away than this many times its outer radius.
const HALO_DETAIL: f32 = 4.0;

/// A planet's air, which has one mesh for within `range` and another for beyond.
#[derive(Component)]
pub struct AtmosphereMeshes {
    fine: Handle<Mesh>,
    coarse: Handle<Mesh>,
    range: f32,
}

/// Drifts about its planet's axis.
#[derive(Component)]
pub struct Cloud {
    /// From the planet's center, before it has drifted.
    middle: Vec3,
    size: f32,
}

pub fn spawn(planet: &Planet, root: Entity, materials: &PlanetMaterials, spawner: &mut PlanetSpawner) {
    let PlanetSpawner { commands, meshes, .. } = spawner;
    let mut random = Pcg32::seed_from_u64(planet.terrain.seed.into());
    if planet.atmosphere.depth > 0.0 {
        let top = Vec3::splat(planet.radius * (1.0 + planet.atmosphere.depth * REACH));
        let bounds = (Aabb::from_min_max(-top, top), NoAutoAabb);
        let [fine, coarse] = [halo(28, 48), halo(8, 28)].map(|mesh| meshes.add(mesh));
        let halo = AtmosphereMeshes { fine, coarse: coarse.clone(), range: HALO_DETAIL * top.x };
        commands.spawn((halo, Mesh3d(coarse), MeshMaterial3d(materials.air.clone()), bounds, ChildOf(root)));
    }
    if let Some(rings) = rings(planet, &mut random).build() {
        let tilt = Transform::from_rotation(Quat::from_rotation_z(planet.rings.tilt.to_radians()));
        commands.spawn((
            Mesh3d(meshes.add(rings)),
            MeshMaterial3d(materials.rings.clone()),
            NotShadowCaster,
            tilt,
            ChildOf(root),
        ));
    }
    for _ in 0..planet.atmosphere.clouds {
        let (cloud, flat_mesh) = cloud(planet, &mut random);
        if let Some(mesh) = flat_mesh.build() {
            commands.spawn((cloud, Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.scenery.clone()), ChildOf(root)));
        }
    }
}

/// The rings that `atmosphere.wgsl` lays round a planet. A corner's x and y say which way it lies, and its z how far out.
fn halo(rings: u16, spokes: u16) -> Mesh {
    let corner = |index: u16| {
        Vec2::from_angle(f32::from(index % spokes) * TAU / f32::from(spokes))
            .extend(f32::from(index / spokes) / f32::from(rings))
    };
    let quads = (0..rings * spokes).flat_map(|here| {
        let next = here - here % spokes + (here + 1) % spokes;
        [here, next, next + spokes, here, next + spokes, here + spokes]
    });
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, (0..(rings + 1) * spokes).map(corner).collect::<Vec<_>>())
        .with_inserted_indices(Indices::U16(quads.collect()))
}

/// A row of rocks, largest in the middle.
fn cloud(planet: &Planet, random: &mut Pcg32) -> (Cloud, FlatMesh) {
    let air = planet.radius * planet.atmosphere.depth.clamp(0.1, 0.5);
    let height = planet.radius + planet.terrain.height + air * random.random_range(0.62..0.85);
    let turn = Quat::from_rotation_arc(Vec3::Y, random_direction(random, Vec3::Y, 180.0));
    let placement = Mat4::from_quat(turn * Quat::from_rotation_y(random.random::<f32>() * TAU));
    let size = air * random.random_range(0.26..0.42);
    let mut flat_mesh = FlatMesh::default();
    for (along, share) in [(-0.62, 0.62), (0.0, 1.0), (0.55, 0.75), (1.0, 0.45)] {
        let width = size * share * random.random_range(0.85..1.15);
        let rock = Part {
            shape: Shape::Rock,
            sides: 6,
            size: [width * 1.15, width * 0.66, width],
            position: [along * size, height + width * 0.15, size * random.random_range(-0.2..0.2)],
            color: planet.atmosphere.cloud_color,
            glow: 0.12,
            ..default()
        };
        add_part(&mut flat_mesh, &rock, placement);
    }
    // Sunlight gets through a cloud, so its underside is bright too.
    flat_mesh.lean_toward(turn * Vec3::Y * 1.15);
    (Cloud { middle: turn * Vec3::Y * height, size: size * 1.4 }, flat_mesh)
}

/// Flat bands of differing brightness, with one gap.
fn rings(planet: &Planet, random: &mut Pcg32) -> FlatMesh {
    let mut flat_mesh = FlatMesh::default();
    let rings = &planet.rings;
    if rings.width <= 0.0 {
        return flat_mesh;
    }
    for band in 0..RING_BANDS {
        let edge = |band: u32| planet.radius * (rings.inner + rings.width * band as f32 / RING_BANDS as f32);
        let body = ((band as f32 + 0.7) / (RING_BANDS as f32 + 0.4) * TAU / 2.0).sin().sqrt();
        let opacity = if band == RING_BANDS * 2 / 3 { 0.06 } else { body * random.random_range(0.45..0.9) };
        let vertex_data =
            VertexData { color: (linear(rings.color) * random.random_range(0.6..1.05)).extend(opacity), ..default() };
        flat_mesh.grid([1, RING_SEGMENTS], vertex_data, |outward, round| {
            (Quat::from_rotation_y(round * TAU) * Vec3::Z * edge(band).lerp(edge(band + 1), outward), Vec3::Y)
        });
    }
    flat_mesh
}

pub fn refine(lighting: Res<Lighting>, mut halos: Query<(&AtmosphereMeshes, &GlobalTransform, &mut Mesh3d)>) {
    for (halo, placed, mut mesh) in &mut halos {
        let is_near = placed.translation().distance(lighting.eye.translation) < halo.range;
        mesh.set_if_neq(Mesh3d(if is_near { &halo.fine } else { &halo.coarse }.clone()));
    }
}

pub fn drift(
    match_view: Res<MatchView>,
    lighting: Res<Lighting>,
    mut clouds: Query<(&Cloud, &GlobalTransform, &mut Transform, &mut Visibility)>,
) {
    let turn = Transform::from_rotation(Quat::from_rotation_y((match_view.time * WIND % f64::from(TAU)) as f32));
    let eye = lighting.eye.translation;
    for (cloud, placed, mut transform, mut visibility) in &mut clouds {
        let middle = *placed * cloud.middle;
        transform.set_if_neq(turn);
        visibility.set_if_neq(shown_if(
            middle.distance(eye) < CLOUD_DISTANCE * cloud.size && !lighting.nearest().hides(eye, middle, cloud.size),
        ));
    }
}
