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
use super::facets::Quads;
use super::lighting::{self, Lighting};
use super::materials::{Layer, Sprite};
use super::{Changes, Step, pictures, shown_if};
use crate::frame_rate::FrameRate;
use crate::quality::Quality;
use crate::view::{MatchView, PendingJobs};

pub fn plugin(app: &mut App) {
    let is_due = |changes: Res<Changes>, quality: Res<Quality>| changes.any() || quality.is_changed();
    app.init_resource::<Backdrop>().add_plugins(swarm::plugin).add_systems(
        Update,
        ((spawn_stars, start_galaxy).run_if(is_due), spawn_galaxy, turn, outshine).chain().in_set(Step::Solids),
    );
}

/// Marks a mesh of the sky, which turns as a ride does.
#[derive(Component)]
struct Celestial;

fn turn(lighting: Res<Lighting>, mut meshes: Query<&mut Transform, With<Celestial>>) {
    for mut transform in &mut meshes {
        transform.set_if_neq(Transform::from_rotation(lighting.sky));
    }
}

/// While frames run slow, the stars that full daylight all but hides are left out.
fn outshine(
    (lighting, pace): (Res<Lighting>, Res<FrameRate>),
    backdrop: Res<Backdrop>,
    mut visibilities: Query<&mut Visibility>,
) {
    if let Some((_, [Some(field), _])) = backdrop.stars
        && let Ok(mut visibility) = visibilities.get_mut(field)
    {
        visibility.set_if_neq(shown_if(!pace.is_slow || lighting.daylight() < 0.9));
    }
}

/// The sky's entities, and what they were made from.
#[derive(Resource, Default)]
struct Backdrop {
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
    sprites: ResMut<'w, Assets<Sprite>>,
}

impl SkySpawner<'_, '_> {
    fn spawn(&mut self, mut quads: Quads, layer: Layer, picture: image::RgbaImage) -> Option<Entity> {
        let mesh = self.meshes.add(quads.take_mesh()?);
        let material =
            self.sprites.add(Sprite::new(layer, self.images.add(pictures::texture(picture)), &self.lighting));
        Some(self.commands.spawn((Celestial, Mesh3d(mesh), MeshMaterial3d(material), NoFrustumCulling)).id())
    }

    fn despawn(&mut self, entities: [Option<Entity>; 2]) {
        entities.into_iter().flatten().for_each(|entity| self.commands.entity(entity).despawn());
    }
}

fn soft_dot() -> image::RgbaImage {
    pictures::dot(64, pictures::soft)
}

fn sky_of(match_view: &MatchView) -> Sky {
    match_view.mode().map_or_else(Sky::default, |mode| mode.sky.clone())
}

fn spawn_stars(
    match_view: Res<MatchView>,
    quality: Res<Quality>,
    mut backdrop: ResMut<Backdrop>,
    mut spawner: SkySpawner,
) {
    let (direction, sun) = lighting::sun(&match_view, &sky_of(&match_view));
    let source = (direction, sun, *quality);
    if let Some((_, stale)) = backdrop.stars.take_if(|(made_from, _)| *made_from != source) {
        spawner.despawn(stale);
    }
    if backdrop.stars.is_none() {
        let field = spawner.spawn(stars::field(*quality), Layer::Stars, soft_dot());
        let sun = spawner.spawn(stars::sun(direction, &source.1), Layer::Sky, stars::sun_picture());
        backdrop.stars = Some((source, [field, sun]));
    }
}

fn start_galaxy(
    match_view: Res<MatchView>,
    quality: Res<Quality>,
    mut backdrop: ResMut<Backdrop>,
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
    if galaxy_source == backdrop.galaxy_source {
        return;
    }
    backdrop.pending = galaxy_source
        .clone()
        .map(|galaxy_source| AsyncComputeTaskPool::get().spawn(async move { galaxy_source.render() }));
    if galaxy_source.is_none() {
        spawner.despawn(std::mem::take(&mut backdrop.galaxy));
    }
    backdrop.galaxy_source = galaxy_source;
}

fn spawn_galaxy(mut backdrop: ResMut<Backdrop>, mut spawner: SkySpawner, mut pending_jobs: ResMut<PendingJobs>) {
    let Some(task) = &mut backdrop.pending else { return };
    pending_jobs.jobs += 1;
    if let Some(GalaxyPicture { frame, photograph, stars }) = check_ready(task) {
        spawner.despawn(backdrop.galaxy);
        backdrop.galaxy = [spawner.spawn(frame, Layer::Deep, photograph), spawner.spawn(stars, Layer::Sky, soft_dot())];
        backdrop.pending = None;
    }
}

/// Adds a round sprite in the sky, `radius` radians across each way.
fn add_dot(quads: &mut Quads, direction: Vec3, radius: f32, light: Vec3) {
    let direction = direction.normalize();
    let (east, north) = direction.any_orthonormal_pair();
    quads.square(direction, [east * radius, north * radius], Quads::WHOLE, light.extend(0.0));
}
