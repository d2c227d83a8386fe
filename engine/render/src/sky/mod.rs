//! What is behind everything: a field of stars, the sun, and the mode's galaxy and swarm.

mod galaxy;
mod stars;
mod swarm;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use starloom_kinds::{Galaxy, Sky, Star};

use self::galaxy::{GalaxyPicture, GalaxySource};
use super::flat_mesh::SpriteMesh;
use super::lighting::{self, Lighting};
use super::materials::{SpriteLayer, SpriteMaterial};
use super::{DrawStep, ViewChanges, shown_if, textures};
use crate::frame_rate::FrameRate;
use crate::quality::Quality;
use crate::view::{MatchView, PendingJobs};

pub fn plugin(app: &mut App) {
    let is_due = |changes: Res<ViewChanges>, quality: Res<Quality>| changes.any() || quality.is_changed();
    app.init_resource::<Skybox>().add_plugins(swarm::plugin).add_systems(
        Update,
        ((spawn_stars, start_galaxy).run_if(is_due), spawn_galaxy, turn, hide_stars_by_day)
            .chain()
            .in_set(DrawStep::Meshes),
    );
}

/// Marks a mesh of the sky, which turns as a ride does.
#[derive(Component)]
struct SkyMesh;

fn turn(lighting: Res<Lighting>, mut meshes: Query<&mut Transform, With<SkyMesh>>) {
    for mut transform in &mut meshes {
        transform.set_if_neq(Transform::from_rotation(lighting.sky));
    }
}

/// While frames run slow, the stars that full daylight all but hides are left out.
fn hide_stars_by_day(
    (lighting, pace): (Res<Lighting>, Res<FrameRate>),
    skybox: Res<Skybox>,
    mut visibilities: Query<&mut Visibility>,
) {
    if let Some((_, [Some(field), _])) = skybox.stars
        && let Ok(mut visibility) = visibilities.get_mut(field)
    {
        visibility.set_if_neq(shown_if(!pace.is_slow || lighting.daylight() < 0.9));
    }
}

/// The sky's entities, and what they were made from.
#[derive(Resource, Default)]
struct Skybox {
    stars: Option<((Vec3, Star, Quality), [Option<Entity>; 2])>,
    galaxy_source: Option<GalaxySource>,
    /// The galaxy that is being made. The last one stays up meanwhile.
    pending: Option<Task<GalaxyPicture>>,
    galaxy: [Option<Entity>; 2],
}

#[derive(SystemParam)]
struct SkySpawner<'w, 's> {
    commands: Commands<'w, 's>,
    lighting: Res<'w, Lighting>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    sprites: ResMut<'w, Assets<SpriteMaterial>>,
}

impl SkySpawner<'_, '_> {
    fn spawn(&mut self, mut quads: SpriteMesh, layer: SpriteLayer, picture: image::RgbaImage) -> Option<Entity> {
        let mesh = self.meshes.add(quads.take_mesh()?);
        let material =
            self.sprites.add(SpriteMaterial::new(layer, self.images.add(textures::texture(picture)), &self.lighting));
        Some(self.commands.spawn((SkyMesh, Mesh3d(mesh), MeshMaterial3d(material), NoFrustumCulling)).id())
    }

    fn despawn(&mut self, entities: [Option<Entity>; 2]) {
        entities.into_iter().flatten().for_each(|entity| self.commands.entity(entity).despawn());
    }
}

fn soft_dot() -> image::RgbaImage {
    textures::dot(64, textures::soft)
}

fn sky_of(match_view: &MatchView) -> Sky {
    match_view.mode().map_or_else(Sky::default, |mode| mode.sky.clone())
}

fn spawn_stars(match_view: Res<MatchView>, quality: Res<Quality>, mut skybox: ResMut<Skybox>, mut spawner: SkySpawner) {
    let (direction, sun) = lighting::sun(&match_view, &sky_of(&match_view));
    let source = (direction, sun, *quality);
    if let Some((_, stale)) = skybox.stars.take_if(|(made_from, _)| *made_from != source) {
        spawner.despawn(stale);
    }
    if skybox.stars.is_none() {
        let field = spawner.spawn(stars::field(*quality), SpriteLayer::Stars, soft_dot());
        let sun = spawner.spawn(stars::sun(direction, &source.1), SpriteLayer::Sky, stars::sun_picture());
        skybox.stars = Some((source, [field, sun]));
    }
}

fn start_galaxy(
    match_view: Res<MatchView>,
    quality: Res<Quality>,
    mut skybox: ResMut<Skybox>,
    mut spawner: SkySpawner,
) {
    let sky = sky_of(&match_view);
    let galaxy_source =
        sky.galaxy.and_then(|galaxy| match_view.catalog.get::<Galaxy>(galaxy.id)).map(|galaxy| GalaxySource {
            galaxy: galaxy.clone(),
            classes: match_view.catalog.all::<Star>().map(|(id, class)| (id, class.clone())).collect(),
            seed: match_view.seed,
            direction: Vec3::from(sky.galaxy_direction).normalize_or(Vec3::Z),
            quality: *quality,
        });
    if galaxy_source == skybox.galaxy_source {
        return;
    }
    skybox.pending = galaxy_source
        .clone()
        .map(|galaxy_source| AsyncComputeTaskPool::get().spawn(async move { galaxy_source.render() }));
    if galaxy_source.is_none() {
        spawner.despawn(std::mem::take(&mut skybox.galaxy));
    }
    skybox.galaxy_source = galaxy_source;
}

fn spawn_galaxy(mut skybox: ResMut<Skybox>, mut spawner: SkySpawner, mut pending_jobs: ResMut<PendingJobs>) {
    let Some(task) = &mut skybox.pending else { return };
    pending_jobs.jobs += 1;
    if let Some(GalaxyPicture { frame, photograph, stars }) = check_ready(task) {
        spawner.despawn(skybox.galaxy);
        skybox.galaxy =
            [spawner.spawn(frame, SpriteLayer::Deep, photograph), spawner.spawn(stars, SpriteLayer::Sky, soft_dot())];
        skybox.pending = None;
    }
}

/// Adds a round sprite in the sky, `radius` radians across each way.
fn add_dot(quads: &mut SpriteMesh, direction: Vec3, radius: f32, light: Vec3) {
    let direction = direction.normalize();
    let (east, north) = direction.any_orthonormal_pair();
    quads.square(direction, [east * radius, north * radius], SpriteMesh::WHOLE, light.extend(0.0));
}
