//! The sun, the nearest planet and the brightest lamps: what every shader is told once a frame.

use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use bevy::render::storage::ShaderBuffer;
use starloom_kinds::{Planet, Sky, Star};

use super::color::linear;
use super::{DrawStep, ride, smoothstep};
use crate::frame_rate::FrameRate;
use crate::quality::Quality;
use crate::view::{MainCamera, MatchView};

/// As many as `environment.wgsl` has room for.
const LAMPS: usize = 16;
/// So many of them are lit at low quality, as `light.wgsl` also has it.
const LOW_QUALITY_LAMPS: usize = 8;
/// A lamp whose reach spans less than this angle, in radians, lights too little of the picture to be worth it.
const SMALLEST_POOL: f32 = 0.03;
/// The tangent of half the upright field of view that LOD distances are given for.
const USUAL_HALF_VIEW: f32 = 0.55;
/// A steady lamp counts as this many times as prominent as a flash, so that a passing shot does not put it out.
const STEADINESS: f32 = 4.0;
/// While frames run slow, glass this faint is not worth blending half the picture with.
const FAINT_GLASS: f32 = 0.1;
/// The shaders' clock starts again after this many seconds, before it grows too coarse to animate with.
const CLOCK_PERIOD: f64 = std::f64::consts::TAU * 600.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Lighting>()
        .add_systems(Startup, spawn_sun)
        .add_systems(Update, update_environment.in_set(DrawStep::DetectChanges))
        .add_systems(Update, (aim_sun, upload).in_set(DrawStep::Upload));
}

/// This frame's light, and the place that it is seen from.
#[derive(Resource)]
pub struct Lighting {
    /// The buffer that every material binds.
    pub buffer: Handle<ShaderBuffer>,
    /// The camera's pose.
    pub eye: Transform,
    /// Takes the sky's directions to the match's. Only a ride turns it.
    pub sky: Quat,
    /// The tangents of half the field of view, across and up.
    half_view: Vec2,
    environment: Environment,
    /// Each with its prominence.
    lamps: Vec<(f32, Lamp)>,
}

/// A planet, as the shaders see it. One of no radius is none.
#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
pub struct PlanetParams {
    pub center: Vec3,
    pub radius: f32,
    pub air: Vec3,
    pub depth: f32,
}

#[derive(ShaderType, Clone, Copy, Default)]
struct Lamp {
    position: Vec3,
    reach: f32,
    color: Vec3,
}

#[derive(ShaderType, Clone, Default)]
struct Environment {
    sun_direction: Vec3,
    time: f32,
    sun_color: Vec3,
    /// How much daylit air is over the camera, from 0 to 1.
    daylight: f32,
    ambient: Vec3,
    lamp_count: u32,
    /// At low quality, glass that is less opaque than this is left out.
    faintest_glass: f32,
    nearest: PlanetParams,
    lamps: [Lamp; LAMPS],
}

impl PlanetParams {
    pub fn of(planet: &Planet, center: Vec3) -> Self {
        Self { center, radius: planet.radius, air: linear(planet.atmosphere.color), depth: planet.atmosphere.depth }
    }

    fn altitude(&self, point: Vec3) -> f32 {
        point.distance(self.center) - self.radius
    }

    /// Whether the planet's bulk hides everything within `reach` of `point` from `eye`.
    pub fn hides(&self, eye: Vec3, point: Vec3, reach: f32) -> bool {
        let sight = point - eye;
        let along = ((self.center - eye).dot(sight) / sight.length_squared()).clamp(0.0, 1.0);
        self.altitude(eye) > -reach && along < 1.0 && self.altitude(eye + sight * along) < -reach
    }

    /// The same for what is too large for that, but lies well beyond, as another planet does.
    pub fn eclipses(&self, eye: Vec3, point: Vec3, reach: f32) -> bool {
        let (near, far) = (self.center - eye, point - eye);
        // Facets cut the corners of its outline.
        let (own, other) = ((0.95 * self.radius / near.length()).asin(), (reach / far.length()).asin());
        far.length() - reach > near.length() && near.angle_between(far) + other < own
    }
}

impl FromWorld for Lighting {
    fn from_world(world: &mut World) -> Self {
        let buffer = world.add_asset(ShaderBuffer::from(Environment::default()));
        Self { buffer, eye: default(), sky: default(), half_view: Vec2::ONE, environment: default(), lamps: default() }
    }
}

impl Lighting {
    /// The planet whose ground is nearest to the camera.
    pub fn nearest(&self) -> &PlanetParams {
        &self.environment.nearest
    }

    /// How many times larger than usual a narrow field of view shows what is far away. LOD distances grow by it.
    pub fn zoom(&self) -> f32 {
        (USUAL_HALF_VIEW / self.half_view.y).max(1.0)
    }

    /// How bright the sky over the camera is, from 0 by night or in space to 1 by day.
    pub fn daylight(&self) -> f32 {
        self.environment.daylight
    }

    /// Lights what is within `reach` of `position`, for this frame.
    pub fn add_lamp(&mut self, position: Vec3, reach: f32, color: Vec3) {
        self.rank(Lamp { position, reach, color }, 1.0);
    }

    /// The same for a lamp that is there in every frame.
    pub fn add_steady_lamp(&mut self, position: Vec3, reach: f32, color: Vec3) {
        self.rank(Lamp { position, reach, color }, STEADINESS);
    }

    fn rank(&mut self, lamp: Lamp, weight: f32) {
        let offset = lamp.position - self.eye.translation;
        let pool = lamp.reach / (lamp.reach + offset.length());
        let in_view = share_in_view(self.eye.rotation.inverse() * offset, lamp.reach, self.half_view);
        if pool > SMALLEST_POOL && in_view > 0.0 {
            self.lamps.push((weight * pool * in_view * lamp.color.max_element(), lamp));
        }
    }

    /// How much of the sun reaches `point` past the nearest planet, from 0 to 1. `environment.wgsl` has its twin.
    pub fn sunlight(&self, point: Vec3) -> f32 {
        let (globe, sun) = (self.nearest(), self.environment.sun_direction);
        let offset = point - globe.center;
        let beside = offset.reject_from_normalized(sun).length() / globe.radius.max(1e-6);
        smoothstep(-0.2, 0.1, offset.normalize_or(sun).dot(sun)).max(smoothstep(1.1, 1.25, beside))
    }
}

/// 1 for a lamp that is in the picture, down to 0 for one whose light does not reach it. `seen` is in the camera's frame.
fn share_in_view(seen: Vec3, reach: f32, half_view: Vec2) -> f32 {
    let outside = (seen.xy().abs() + half_view * seen.z) / (half_view * half_view + 1.0).map(f32::sqrt);
    (1.0 - outside.max_element() / reach).clamp(0.0, 1.0).powi(2)
}

/// The sun of `sky`.
pub fn sun(match_view: &MatchView, sky: &Sky) -> (Vec3, Star) {
    let class = sky.sun.and_then(|class| match_view.catalog.get::<Star>(class.id));
    (Vec3::from(sky.sun_direction).normalize_or(Vec3::Y), class.map_or_else(Star::default, |class| Star::clone(class)))
}

fn update_environment(
    match_view: Res<MatchView>,
    camera: Single<(&Transform, Option<&Projection>), With<MainCamera>>,
    mut lighting: ResMut<Lighting>,
) {
    let (camera, projection) = *camera;
    if let Some(Projection::Perspective(projection)) = projection {
        lighting.half_view = vec2(projection.aspect_ratio, 1.0) * (projection.fov / 2.0).tan();
    }
    let eye = camera.translation;
    let sky = match_view.mode().map_or_else(Sky::default, |mode| mode.sky.clone());
    let (sun_direction, class) = sun(&match_view, &sky);
    let globes = match_view.current.entities.iter().filter_map(|entity| {
        Some(PlanetParams::of(match_view.definition::<Planet>(entity)?, match_view.pose(entity).translation))
    });
    let nearest = globes.min_by(|one, other| one.altitude(eye).total_cmp(&other.altitude(eye))).unwrap_or_default();
    lighting.eye = *camera;
    lighting.sky = ride::surroundings(&match_view).rotation;
    lighting.environment = Environment {
        sun_direction: lighting.sky * sun_direction,
        time: (match_view.time % CLOCK_PERIOD) as f32,
        sun_color: linear(class.color),
        ambient: linear(sky.ambient),
        nearest,
        ..default()
    };
    let air = nearest.depth * nearest.radius;
    let within = if air > 0.0 { smoothstep(1.6 * air, 0.6 * air, nearest.altitude(eye)) } else { 0.0 };
    lighting.environment.daylight = within * lighting.sunlight(eye);
}

/// Bevy's light is there only to cast the shadow maps, which our shader reads.
#[derive(Component)]
struct Sun;

fn spawn_sun(mut commands: Commands) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 3,
        first_cascade_far_bound: 18.0,
        maximum_distance: 140.0,
        ..default()
    };
    commands.spawn((Sun, DirectionalLight { shadow_depth_bias: 0.04, ..default() }, cascades.build()));
}

fn aim_sun(
    lighting: Res<Lighting>,
    quality: Res<Quality>,
    sun: Single<(&mut DirectionalLight, &mut Transform), With<Sun>>,
) {
    let (light, mut transform) = sun.into_inner();
    light.map_unchanged(|light| &mut light.shadow_maps_enabled).set_if_neq(*quality == Quality::High);
    transform.set_if_neq(Transform::default().looking_to(-lighting.environment.sun_direction, Vec3::Y));
}

fn upload(
    (quality, pace): (Res<Quality>, Res<FrameRate>),
    mut lighting: ResMut<Lighting>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) {
    let Lighting { buffer, environment, lamps, .. } = &mut *lighting;
    lamps.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    lamps.truncate(if *quality == Quality::Low { LOW_QUALITY_LAMPS } else { LAMPS });
    environment.faintest_glass = if pace.is_slow { FAINT_GLASS } else { 0.0 };
    environment.lamp_count = lamps.len() as u32;
    environment.lamps.iter_mut().zip(lamps.drain(..)).for_each(|(slot, (_, lamp))| *slot = lamp);
    if let Some(mut buffer) = buffers.get_mut(&*buffer) {
        buffer.set_data(&*environment);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lamp_counts_by_how_far_its_light_reaches_into_the_picture() {
        let share = |seen| share_in_view(seen, 8.0, vec2(0.6, 0.33));
        assert_eq!(
            [vec3(0.0, 0.0, -25.0), vec3(14.0, 8.0, -25.0), vec3(0.0, -16.0, -20.0)].map(share),
            [1.0, 1.0, 0.0]
        );
        assert!((0.1..0.5).contains(&share(vec3(0.0, -10.0, -20.0))));
        assert!(share(Vec3::Z) > 0.5 && share(Vec3::Z * 30.0) == 0.0);
    }

    #[test]
    fn a_planet_hides_only_what_is_beyond_its_horizon() {
        let globe = PlanetParams { radius: 40.0, ..default() };
        let hides = |degrees: f32, height: f32| {
            globe.hides(Vec3::Y * 43.0, Quat::from_rotation_x(degrees.to_radians()) * Vec3::Y * height, 2.0)
        };
        assert!(!hides(0.0, 40.0) && !hides(35.0, 40.0) && !hides(90.0, 400.0));
        assert!(hides(60.0, 40.0) && hides(180.0, 400.0));
        assert!(!PlanetParams::default().hides(Vec3::X, Vec3::NEG_X, 1.0));
    }

    #[test]
    fn a_planet_eclipses_another_only_when_none_of_it_shows() {
        let globe = PlanetParams { radius: 40.0, ..default() };
        let eclipses = |eye: f32, point: Vec3| globe.eclipses(Vec3::Y * eye, point, 50.0);
        assert!(eclipses(43.0, vec3(200.0, -300.0, 0.0)) && !eclipses(43.0, vec3(400.0, -150.0, 0.0)));
        assert!(eclipses(200.0, Vec3::NEG_Y * 200.0) && !eclipses(2000.0, Vec3::NEG_Y * 200.0));
        assert!(!eclipses(43.0, Vec3::ZERO) && !eclipses(10.0, Vec3::NEG_Y * 900.0));
    }
}
