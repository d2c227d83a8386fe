//! A planet's scenery, merged into one mesh for each of eighty chunks.

use std::sync::Arc;

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_physics::Scenery;

use super::patch::{FACES, Patch};
use super::{DrawnPlanet, Planets};
use crate::appearance::{Appearance, Appearances, TagColor, is_same};
use crate::effects::{BlobShadow, BlobShadows};
use crate::flat_mesh::{FlatMesh, SpriteMesh};
use crate::frame_rate::Detail;
use crate::lighting::Lighting;
use crate::lod::LodDistances;
use crate::view::MatchView;
use crate::{ViewChanges, color, shown_if};

/// Scenery is left out when it is further away than this many times its size, as a rule and at low quality.
const DRAW_DISTANCE: [f32; 2] = [100.0, 36.0];
/// Scenery lower than this is undergrowth, which has chunks of its own so that it is left out sooner.
const UNDERGROWTH: f32 = 0.8;
/// A model may be larger than its collider, so it is taken to be at least this tall.
const MODEL_HEIGHT: f32 = 4.0;

/// All of one planet's scenery.
pub struct SceneryChunks {
    cache: FxHashMap<Id, Option<Arc<Appearance>>>,
    chunks: Vec<SceneryChunk>,
}

struct SceneryChunk {
    patch: Patch,
    members: Vec<(Scenery, Arc<Appearance>)>,
    /// The height of its tallest member.
    height: f32,
    /// Made when it is first seen.
    entity: Option<Entity>,
}

impl SceneryChunks {
    fn new(drawn: &DrawnPlanet, appearances: &mut Appearances) -> Self {
        let patches: Vec<_> = FACES.iter().flat_map(Patch::quarters).map(|patch| (patch, patch.middle())).collect();
        let (mut cache, mut chunks) = (FxHashMap::default(), FxHashMap::default());
        for scenery in drawn.surface.scenery(&drawn.planet) {
            let appearance = cache.entry(scenery.prop).or_insert_with(|| appearances.of_scenery(scenery.prop));
            let nearness = |(_, middle): &&(Patch, Vec3)| middle.dot(scenery.position);
            let nearest = patches.iter().max_by(|one, other| nearness(one).total_cmp(&nearness(other)));
            let (Some(appearance), Some(&(patch, _))) = (appearance, nearest) else { continue };
            let height = scenery.scale
                * appearance.reach.max_element().max(if appearance.is_model() { MODEL_HEIGHT } else { 0.0 });
            let empty = SceneryChunk { patch, members: Vec::new(), height, entity: None };
            let chunk = chunks.entry((patch.id, height < UNDERGROWTH)).or_insert(empty);
            chunk.members.push((scenery, appearance.clone()));
            chunk.height = chunk.height.max(height);
        }
        Self { cache, chunks: chunks.into_values().collect() }
    }
}

impl SceneryChunk {
    fn is_in_sight(&self, eye: Vec3, drawn: &DrawnPlanet, draw_distance: f32) -> bool {
        let (floor, top) = (drawn.surface.lowest(), drawn.surface.highest());
        let distance = eye.distance(self.patch.middle() * top) - self.patch.span() * top * 0.6;
        distance < draw_distance * self.height && self.patch.is_in_sight(eye, floor, top + self.height)
    }

    fn spawn(
        &self,
        drawn: &DrawnPlanet,
        tag_color: TagColor,
        blobs: &BlobShadows,
        commands: &mut Commands,
        meshes: &mut Assets<Mesh>,
    ) -> Entity {
        let chunk = commands.spawn((Transform::default(), Visibility::default(), tag_color, ChildOf(drawn.root))).id();
        let (mut flat_mesh, mut shadows) = (FlatMesh::default(), SpriteMesh::default());
        let mut random = Pcg32::seed_from_u64(self.patch.id);
        for (Scenery { position, rotation, scale, .. }, appearance) in &self.members {
            let pose = Transform { translation: *position, rotation: *rotation, scale: Vec3::splat(*scale) };
            if let Some(still) = &appearance.still {
                flat_mesh.append(still, pose, random.random_range(0.85..1.1));
            } else {
                let owner = commands.spawn((pose, Visibility::default(), ChildOf(chunk))).id();
                appearance.spawn(commands, owner);
            }
            if self.height >= UNDERGROWTH {
                let radius = (appearance.reach.xz().max_element() * scale).min(2.5);
                BlobShadows::lay(&mut shadows, Vec3::ZERO, &drawn.surface, position.normalize(), radius, 0.8);
            }
        }
        if let Some(mesh) = flat_mesh.build() {
            let params =
                if self.height < UNDERGROWTH { &drawn.materials.undergrowth } else { &drawn.materials.scenery };
            commands.spawn((Mesh3d(meshes.add(mesh)), MeshMaterial3d(params.clone()), ChildOf(chunk)));
        }
        if let Some(mesh) = shadows.take_mesh() {
            commands.spawn((BlobShadow, Mesh3d(meshes.add(mesh)), blobs.material.clone(), ChildOf(chunk)));
        }
        chunk
    }
}

pub fn show(
    mut commands: Commands,
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    distances: LodDistances,
    (lighting, blobs): (Res<Lighting>, Res<BlobShadows>),
    mut planets: ResMut<Planets>,
    mut appearances: Appearances,
    mut visibilities: Query<&mut Visibility>,
) {
    let tag_color = TagColor::new(color::of_team(&match_view, None), 0.0, 0.0);
    let draw_distance = distances.of(Detail::Scenery, DRAW_DISTANCE);
    for drawn in planets.0.values_mut() {
        let stale = drawn.chunks.take_if(|chunks| {
            changes.any()
                && chunks.cache.iter().any(|(prop, appearance)| !is_same(appearance, &appearances.of_scenery(*prop)))
        });
        for entity in stale.into_iter().flat_map(|stale| stale.chunks).filter_map(|chunk| chunk.entity) {
            commands.entity(entity).despawn();
        }
        let mut chunks = drawn.chunks.take().unwrap_or_else(|| SceneryChunks::new(drawn, &mut appearances));
        for chunk in &mut chunks.chunks {
            let is_in_sight = chunk.is_in_sight(lighting.eye.translation - drawn.globe.center, drawn, draw_distance);
            if let Some(Ok(mut visibility)) = chunk.entity.map(|entity| visibilities.get_mut(entity)) {
                visibility.set_if_neq(shown_if(is_in_sight));
            } else if is_in_sight {
                chunk.entity = Some(chunk.spawn(drawn, tag_color, &blobs, &mut commands, &mut appearances.meshes));
            }
        }
        drawn.chunks = Some(chunks);
    }
}
