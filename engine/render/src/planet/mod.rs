//! Draws planets.
//!
//! A planet's ground is a tree of triangular patches, each meshed when it first comes over the horizon, and finer near
//! the camera. So a planet of any size costs about the same, and matches the ground that is walked on.

mod atmosphere;
mod debris;
mod ground;
mod patch;
mod scenery;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{EntityId, Planet};
use starloom_physics::Surface;

use self::patch::Patch;
pub use self::patch::triangles;
use self::scenery::SceneryChunks;
use super::flat_mesh::FlatMesh;
use super::lighting::{Lighting, PlanetParams};
use super::materials::{AtmosphereMaterial, LitMaterial, ShaderVariant};
use super::{DrawStep, ViewChanges, shown_if, textures};
use crate::assets::{PackAssets, Usage};
use crate::frame_rate::{Detail, FrameRate};
use crate::view::MatchView;

/// A patch that has been out of sight for this many frames is dropped.
const PATCH_MEMORY: u32 = 600;

pub fn plugin(app: &mut App) {
    app.init_resource::<Planets>()
        .add_systems(
            Update,
            (follow_view, show_ground, scenery::show, atmosphere::refine, atmosphere::drift)
                .chain()
                .in_set(DrawStep::Meshes),
        )
        .add_systems(Update, (debris::crumble, debris::scatter).chain().in_set(DrawStep::Meshes));
}

/// The planets of the match.
#[derive(Resource, Default)]
pub struct Planets(FxHashMap<EntityId, DrawnPlanet>);

impl Planets {
    /// The center and the ground of the planet on which `point` lies, or into which it has sunk a little.
    pub fn ground_at(&self, point: Vec3) -> Option<(Vec3, &Surface)> {
        self.0.values().map(|drawn| (drawn.globe.center, &drawn.surface)).find(|(center, surface)| {
            let (up, distance) = (point - *center).normalize_and_length();
            distance < surface.highest() + 1.0 && (-1.0..0.05).contains(&(distance - surface.ground(up)))
        })
    }

    /// The center and the ground of a planet.
    pub fn surface(&self, id: EntityId) -> Option<(&PlanetParams, &Surface)> {
        self.0.get(&id).map(|drawn| (&drawn.globe, &drawn.surface))
    }
}

/// One planet, and what it was made from.
struct DrawnPlanet {
    planet: Arc<Planet>,
    /// Until its `texture` has been decoded, it is drawn in its `colors`.
    map: Option<Handle<Image>>,
    surface: Surface,
    globe: PlanetParams,
    /// At its center, and above all its entities.
    root: Entity,
    materials: PlanetMaterials,
    /// Each patch's entity, and for how many frames it has been out of sight.
    patches: FxHashMap<u64, (Entity, u32)>,
    chunks: Option<SceneryChunks>,
}

/// A planet's own materials, which know its size and its air.
struct PlanetMaterials {
    land: Handle<LitMaterial>,
    undergrowth: Handle<LitMaterial>,
    scenery: Handle<LitMaterial>,
    water: Handle<LitMaterial>,
    rings: Handle<LitMaterial>,
    air: Handle<AtmosphereMaterial>,
}

#[derive(SystemParam)]
struct PlanetSpawner<'w, 's> {
    commands: Commands<'w, 's>,
    lighting: Res<'w, Lighting>,
    meshes: ResMut<'w, Assets<Mesh>>,
    lit_materials: ResMut<'w, Assets<LitMaterial>>,
    atmospheres: ResMut<'w, Assets<AtmosphereMaterial>>,
}

impl DrawnPlanet {
    fn new(planet: Arc<Planet>, map: Option<Handle<Image>>, spawner: &mut PlanetSpawner) -> Self {
        let globe = PlanetParams::of(&planet, Vec3::ZERO);
        let material = |variant| {
            let mut material = LitMaterial::new(variant, &spawner.lighting);
            material.params.globe = globe;
            material
        };
        let mut land = material(if map.is_some() { ShaderVariant::Map } else { ShaderVariant::Ground });
        land.texture = map.clone();
        let [undergrowth, scenery, water, rings] =
            [ShaderVariant::Ground, ShaderVariant::Scenery, ShaderVariant::Water, ShaderVariant::Rings]
                .map(|variant| spawner.lit_materials.add(material(variant)));
        let air = spawner.atmospheres.add(AtmosphereMaterial { environment: spawner.lighting.buffer.clone(), globe });
        let materials =
            PlanetMaterials { land: spawner.lit_materials.add(land), undergrowth, scenery, water, rings, air };
        let root = spawner.commands.spawn((Transform::default(), Visibility::default())).id();
        atmosphere::spawn(&planet, root, &materials, spawner);
        let surface = Surface::new(&planet);
        Self { planet, map, surface, globe, root, materials, patches: default(), chunks: None }
    }

    fn move_to(&mut self, center: Vec3, spawner: &mut PlanetSpawner) {
        if std::mem::replace(&mut self.globe.center, center) != center {
            spawner.commands.entity(self.root).insert(Transform::from_translation(center));
        }
    }

    fn spawn_ground(&self, patches: &[Patch], commands: &mut Commands, meshes: &mut Assets<Mesh>) -> Entity {
        let (mut land, mut water) = (FlatMesh::default(), FlatMesh::default());
        for (more_land, more_water) in patches.iter().map(|patch| ground::flat_mesh(patch, &self.planet, &self.surface))
        {
            land.append(&more_land, Transform::IDENTITY, 1.0);
            water.append(&more_water, Transform::IDENTITY, 1.0);
        }
        let entity = commands.spawn((Transform::default(), Visibility::default(), ChildOf(self.root))).id();
        if let Some(land) = land.build() {
            commands.spawn((Mesh3d(meshes.add(land)), MeshMaterial3d(self.materials.land.clone()), ChildOf(entity)));
        }
        if let Some(water) = water.build() {
            let water = (Mesh3d(meshes.add(water)), MeshMaterial3d(self.materials.water.clone()), NotShadowCaster);
            commands.spawn((water, ChildOf(entity)));
        }
        entity
    }
}

/// Whether two versions of a planet differ in nothing that is drawn.
fn looks_alike(one: &Arc<Planet>, other: &Arc<Planet>) -> bool {
    let drawn = |planet: &Planet| {
        let Planet { radius, terrain, colors, texture, atmosphere, rings, scatter, .. } = planet.clone();
        (radius, terrain, colors, texture, atmosphere, rings, scatter)
    };
    Arc::ptr_eq(one, other) || drawn(one) == drawn(other)
}

fn follow_view(
    match_view: Res<MatchView>,
    changes: Res<ViewChanges>,
    assets: Res<PackAssets>,
    mut planets: ResMut<Planets>,
    mut spawner: PlanetSpawner,
) {
    let map_of = |planet: &Planet| assets.image(planet.texture?.0, Usage::PlanetMap, textures::planet_map);
    let is_stale = |id: &EntityId, drawn: &mut DrawnPlanet| {
        match_view.current.entity(*id).and_then(|entity| match_view.definition::<Planet>(entity)).is_none_or(|planet| {
            let has_new_map = map_of(planet).is_some_and(|map| Some(map) != drawn.map);
            has_new_map || (changes.any() && !looks_alike(planet, &drawn.planet))
        })
    };
    for (_, drawn) in planets.0.extract_if(is_stale) {
        spawner.commands.entity(drawn.root).despawn();
    }
    for sim_entity in &match_view.current.entities {
        let Some(planet) = match_view.definition::<Planet>(sim_entity) else { continue };
        let drawn = planets
            .0
            .entry(sim_entity.id)
            .or_insert_with(|| DrawnPlanet::new(planet.clone(), map_of(planet), &mut spawner));
        drawn.move_to(match_view.pose(sim_entity).translation, &mut spawner);
    }
}

fn show_ground(
    mut commands: Commands,
    (lighting, frame_rate): (Res<Lighting>, Res<FrameRate>),
    mut planets: ResMut<Planets>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut visibilities: Query<&mut Visibility>,
) {
    for drawn in planets.0.values_mut() {
        drawn.patches.values_mut().for_each(|(_, unseen)| *unseen += 1);
        let eye = lighting.eye.translation - drawn.globe.center;
        let mut show = |drawn: &mut DrawnPlanet, id: u64, patches: &[Patch]| {
            let known = drawn.patches.get(&id).map(|(entity, _)| *entity);
            let entity = known.unwrap_or_else(|| drawn.spawn_ground(patches, &mut commands, &mut meshes));
            drawn.patches.insert(id, (entity, 0));
        };
        if !lighting.nearest().eclipses(lighting.eye.translation, drawn.globe.center, drawn.surface.highest()) {
            match patch::afar_segments(eye / frame_rate.lod_scale(Detail::Surfaces), &drawn.surface) {
                Some(segments) => show(drawn, segments as u64, &patch::afar(segments)),
                None => patch::in_sight(eye, &drawn.surface, frame_rate.is_slow)
                    .into_iter()
                    .for_each(|patch| show(drawn, patch.id, &[patch])),
            }
        }
        for (_, (entity, _)) in drawn.patches.extract_if(|_, (_, unseen)| *unseen > PATCH_MEMORY) {
            commands.entity(entity).despawn();
        }
        for &(entity, unseen) in drawn.patches.values() {
            if let Ok(mut visibility) = visibilities.get_mut(entity) {
                visibility.set_if_neq(shown_if(unseen == 0));
            }
        }
    }
}
