//! Draws planets.
//!
//! A planet's ground is a tree of triangular patches, each meshed when it first comes over the horizon, and finer near
//! the camera. So a planet of any size costs about the same, and matches the ground that is walked on.

mod air;
mod ground;
mod patch;
mod rubble;
mod scenery;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{EntityId, Planet};
use starloom_protocol::{EntityKind};
use starloom_sim::{Surface};

use self::patch::Patch;
pub use self::patch::triangles;
use self::scenery::SceneryChunks;
use super::facets::Facets;
use super::lighting::{Globe, Lighting};
use super::materials::{Air, Finish, Solid};
use super::{Changes, Step, pictures, shown_if};
use crate::assets::{PackAssets, Usage};
use crate::frame_rate::{Detail, FrameRate};
use crate::view::MatchView;

/// A patch that has been out of sight for this many frames is dropped.
const PATCH_MEMORY: u32 = 600;

pub fn plugin(app: &mut App) {
    app.init_resource::<Planets>()
        .add_systems(
            Update,
            (follow_view, show_ground, scenery::show, air::refine, air::drift).chain().in_set(Step::Solids),
        )
        .add_systems(Update, (rubble::crumble, rubble::scatter).chain().in_set(Step::Solids));
}

/// The planets of the match.
#[derive(Resource, Default)]
pub struct Planets(FxHashMap<EntityId, Drawn>);

impl Planets {
    /// The center and the ground of a planet.
    pub fn surface(&self, id: EntityId) -> Option<(&Globe, &Surface)> {
        self.0.get(&id).map(|drawn| (&drawn.globe, &drawn.surface))
    }
}

/// One planet, and what it was made from.
struct Drawn {
    planet: Arc<Planet>,
    /// Until its `texture` has been decoded, it is drawn in its `colors`.
    map: Option<Handle<Image>>,
    surface: Surface,
    globe: Globe,
    /// At its center, and above all its entities.
    root: Entity,
    paints: Paints,
    /// Each patch's entity, and for how many frames it has been out of sight.
    patches: FxHashMap<u64, (Entity, u32)>,
    chunks: Option<SceneryChunks>,
}

/// A planet's own materials, which know its size and its air.
struct Paints {
    land: Handle<Solid>,
    undergrowth: Handle<Solid>,
    scenery: Handle<Solid>,
    water: Handle<Solid>,
    rings: Handle<Solid>,
    air: Handle<Air>,
}

#[derive(SystemParam)]
struct PlanetSpawner<'w, 's> {
    commands: Commands<'w, 's>,
    lighting: Res<'w, Lighting>,
    meshes: ResMut<'w, Assets<Mesh>>,
    solids: ResMut<'w, Assets<Solid>>,
    airs: ResMut<'w, Assets<Air>>,
}

impl Drawn {
    fn new(planet: Arc<Planet>, map: Option<Handle<Image>>, spawner: &mut PlanetSpawner) -> Self {
        let globe = Globe::of(&planet, Vec3::ZERO);
        let solid = |finish| {
            let mut solid = Solid::new(finish, &spawner.lighting);
            solid.paint.globe = globe;
            solid
        };
        let mut land = solid(if map.is_some() { Finish::Map } else { Finish::Ground });
        land.texture = map.clone();
        let [undergrowth, scenery, water, rings] = [Finish::Ground, Finish::Scenery, Finish::Water, Finish::Rings]
            .map(|finish| spawner.solids.add(solid(finish)));
        let air = spawner.airs.add(Air { environment: spawner.lighting.buffer.clone(), globe });
        let paints = Paints { land: spawner.solids.add(land), undergrowth, scenery, water, rings, air };
        let root = spawner.commands.spawn((Transform::default(), Visibility::default())).id();
        air::spawn(&planet, root, &paints, spawner);
        let surface = Surface::new(&planet);
        Self { planet, map, surface, globe, root, paints, patches: default(), chunks: None }
    }

    fn move_to(&mut self, center: Vec3, spawner: &mut PlanetSpawner) {
        if std::mem::replace(&mut self.globe.center, center) != center {
            spawner.commands.entity(self.root).insert(Transform::from_translation(center));
        }
    }

    fn spawn_ground(&self, patches: &[Patch], commands: &mut Commands, meshes: &mut Assets<Mesh>) -> Entity {
        let (mut land, mut water) = (Facets::default(), Facets::default());
        for (more_land, more_water) in patches.iter().map(|patch| ground::facets(patch, &self.planet, &self.surface)) {
            land.append(&more_land, Transform::IDENTITY, 1.0);
            water.append(&more_water, Transform::IDENTITY, 1.0);
        }
        let entity = commands.spawn((Transform::default(), Visibility::default(), ChildOf(self.root))).id();
        if let Some(land) = land.mesh() {
            commands.spawn((Mesh3d(meshes.add(land)), MeshMaterial3d(self.paints.land.clone()), ChildOf(entity)));
        }
        if let Some(water) = water.mesh() {
            let water = (Mesh3d(meshes.add(water)), MeshMaterial3d(self.paints.water.clone()), NotShadowCaster);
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
    changes: Res<Changes>,
    assets: Res<PackAssets>,
    mut planets: ResMut<Planets>,
    mut spawner: PlanetSpawner,
) {
    let map_of = |planet: &Planet| assets.image(planet.texture?.0, Usage::PlanetMap, pictures::planet_map);
    let is_stale = |id: &EntityId, drawn: &mut Drawn| {
        let sim_entity = match_view.current.entity(*id).filter(|sim_entity| sim_entity.kind == EntityKind::Planet);
        sim_entity.and_then(|sim_entity| match_view.catalog.get::<Planet>(sim_entity.definition)).is_none_or(|planet| {
            let has_new_map = map_of(planet).is_some_and(|map| Some(map) != drawn.map);
            has_new_map || (changes.any() && !looks_alike(planet, &drawn.planet))
        })
    };
    for (_, drawn) in planets.0.extract_if(is_stale) {
        spawner.commands.entity(drawn.root).despawn();
    }
    for sim_entity in match_view.current.entities.iter().filter(|sim_entity| sim_entity.kind == EntityKind::Planet) {
        let Some(planet) = match_view.catalog.get::<Planet>(sim_entity.definition) else { continue };
        let drawn =
            planets.0.entry(sim_entity.id).or_insert_with(|| Drawn::new(planet.clone(), map_of(planet), &mut spawner));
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
        let mut show = |drawn: &mut Drawn, id: u64, patches: &[Patch]| {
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
