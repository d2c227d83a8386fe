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

use self::galaxy::{Portrait, Sitter};
use super::facets::Quads;
use super::lighting::{self, Lighting};
use super::materials::{Layer, Sprite};
use super::{Changes, Step, pictures, shown_if};
use crate::frame_rate::Pace;
use crate::quality::Quality;
use crate::view::{Stage, Unfinished};

pub fn plugin(app: &mut App) {
    let is_due = |changes: Res<Changes>, quality: Res<Quality>| changes.any() || quality.is_changed();
    app.init_resource::<Backdrop>().add_plugins(swarm::plugin).add_systems(
        Update,
        ((hang_stars, start_galaxy).run_if(is_due), hang_galaxy, turn, outshine).chain().in_set(Step::Solids),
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
    (lighting, pace): (Res<Lighting>, Res<Pace>),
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
    sitter: Option<Sitter>,
    /// The galaxy that is being made. The last one stays up meanwhile.
    developing: Option<Task<Portrait>>,
    galaxy: [Option<Entity>; 2],
}

#[derive(SystemParam)]
struct Gallery<'w, 's> {
    commands: Commands<'w, 's>,
    lighting: Res<'w, Lighting>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    sprites: ResMut<'w, Assets<Sprite>>,
}

impl Gallery<'_, '_> {
    fn hang(&mut self, mut quads: Quads, layer: Layer, picture: image::RgbaImage) -> Option<Entity> {
        let mesh = self.meshes.add(quads.take_mesh()?);
        let material =
            self.sprites.add(Sprite::new(layer, self.images.add(pictures::texture(picture)), &self.lighting));
        Some(self.commands.spawn((Celestial, Mesh3d(mesh), MeshMaterial3d(material), NoFrustumCulling)).id())
    }

    fn take_down(&mut self, entities: [Option<Entity>; 2]) {
        entities.into_iter().flatten().for_each(|entity| self.commands.entity(entity).despawn());
    }
}

fn soft_dot() -> image::RgbaImage {
    pictures::dot(64, pictures::soft)
}

fn sky_of(stage: &Stage) -> Sky {
    stage.mode().map_or_else(Sky::default, |mode| mode.sky.clone())
}

fn hang_stars(stage: Res<Stage>, quality: Res<Quality>, mut backdrop: ResMut<Backdrop>, mut gallery: Gallery) {
    let (direction, sun) = lighting::sun(&stage, &sky_of(&stage));
    let source = (direction, sun, *quality);
    if let Some((_, stale)) = backdrop.stars.take_if(|(made_from, _)| *made_from != source) {
        gallery.take_down(stale);
    }
    if backdrop.stars.is_none() {
        let field = gallery.hang(stars::field(*quality), Layer::Stars, soft_dot());
        let sun = gallery.hang(stars::sun(direction, &source.1), Layer::Sky, stars::sun_picture());
        backdrop.stars = Some((source, [field, sun]));
    }
}

fn start_galaxy(stage: Res<Stage>, quality: Res<Quality>, mut backdrop: ResMut<Backdrop>, mut gallery: Gallery) {
    let sky = sky_of(&stage);
    let sitter = sky.galaxy.and_then(|galaxy| stage.catalog.get::<Galaxy>(galaxy.id)).map(|galaxy| Sitter {
        galaxy: galaxy.clone(),
        classes: stage.catalog.all::<Star>().map(|(id, class)| (id, class.clone())).collect(),
        seed: stage.seed,
        direction: Vec3::from(sky.galaxy_direction).normalize_or(Vec3::Z),
        quality: *quality,
    });
    if sitter == backdrop.sitter {
        return;
    }
    backdrop.developing =
        sitter.clone().map(|sitter| AsyncComputeTaskPool::get().spawn(async move { sitter.portray() }));
    if sitter.is_none() {
        gallery.take_down(std::mem::take(&mut backdrop.galaxy));
    }
    backdrop.sitter = sitter;
}

fn hang_galaxy(mut backdrop: ResMut<Backdrop>, mut gallery: Gallery, mut unfinished: ResMut<Unfinished>) {
    let Some(task) = &mut backdrop.developing else { return };
    unfinished.jobs += 1;
    if let Some(Portrait { frame, photograph, stars }) = check_ready(task) {
        gallery.take_down(backdrop.galaxy);
        backdrop.galaxy = [gallery.hang(frame, Layer::Deep, photograph), gallery.hang(stars, Layer::Sky, soft_dot())];
        backdrop.developing = None;
    }
}

/// Adds a round sprite in the sky, `radius` radians across each way.
fn add_dot(quads: &mut Quads, direction: Vec3, radius: f32, light: Vec3) {
    let direction = direction.normalize();
    let (east, north) = direction.any_orthonormal_pair();
    quads.square(direction, [east * radius, north * radius], Quads::WHOLE, light.extend(0.0));
}
