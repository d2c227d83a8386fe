//! Effects: bursts of particles from one pool, with a flash of light and a shake.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::LazyLock;

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::{Color, Effect, Emitter, Id};
use starloom_protocol::Cue;

use super::{Billboards, RibbonPoint, emissive};
use crate::atlas::SpriteAtlas;
use crate::color::{linear, own_or_team};
use crate::frame_rate::FrameRate;
use crate::lighting::Lighting;
use crate::quality::Quality;
use crate::view::{CameraShake, CueMessage, MatchView};
use crate::{DrawStep, ViewChanges, random_direction, smoothstep};

/// When there are more particles than this, the oldest go.
pub const POOL: usize = 4096;
/// At low quality an emitter is thinned until its particles, laid side by side, would fill this many steradians.
const LOW_QUALITY_AREA: f32 = 0.12;
/// Seconds for which an effect's light lasts.
const LIGHT: f32 = 0.3;
/// A shake is felt at half strength from this many meters away.
const SHAKE_REACH: f32 = 9.0;

const SMOKE: Color = Color::hex(0xb8b4c0);

pub fn plugin(app: &mut App) {
    app.insert_resource(Particles {
        pool: VecDeque::with_capacity(POOL),
        lights: Vec::new(),
        clock: 0.0,
        random: Pcg32::seed_from_u64(0),
    })
    .add_systems(Update, emit.in_set(DrawStep::Prepare));
}

#[derive(Resource)]
pub struct Particles {
    pool: VecDeque<Particle>,
    lights: Vec<Light>,
    random: Pcg32,
    /// Seconds that particles have lived through. Unlike the match's time, this goes on after its end.
    clock: f64,
}

/// A particle as it was born. Where it is later follows from its age, so it is the same at any frame rate.
struct Particle {
    born: f64,
    seconds: f32,
    position: Vec3,
    velocity: Vec3,
    acceleration: Vec3,
    drag: f32,
    streak: f32,
    angle: f32,
    spin: f32,
    size: [f32; 2],
    colors: [Vec3; 2],
    glow: f32,
    opacity: f32,
    sprite: Option<Id>,
}

struct Light {
    born: f64,
    position: Vec3,
    reach: f32,
    color: Vec3,
}

impl Particle {
    fn position(&self, age: f32) -> Vec3 {
        let coasted = if self.drag > 1e-3 { (1.0 - (-self.drag * age).exp()) / self.drag } else { age };
        self.position + self.velocity * coasted + self.acceleration * age * age / 2.0
    }
}

impl Particles {
    /// `share` of the emitter's particles are made, and always at least one.
    fn burst(&mut self, emitter: &Emitter, position: Vec3, direction: Vec3, color: Vec3, share: f32, born: f64) {
        self.add(emitter, (emitter.count as f32 * share).ceil() as usize, position, direction, color, born);
    }

    /// Adds one of an emitter's particles, which is already `age` seconds old, somewhere in the box of `body`.
    pub fn add_one(&mut self, emitter: &Emitter, body: Transform, direction: Vec3, color: Vec3, age: f64) {
        let scatter = if emitter.count > 1 { self.random.random::<[f32; 3]>().map(|it| it - 0.5) } else { [0.0; 3] };
        self.add(emitter, 1, body * Vec3::from(scatter), direction, color, self.clock - age);
    }

    fn add(&mut self, emitter: &Emitter, count: usize, position: Vec3, direction: Vec3, color: Vec3, born: f64) {
        self.pool.drain(..(self.pool.len() + count).saturating_sub(POOL).min(self.pool.len()));
        let random = &mut self.random;
        // A lone particle is a flash or a wave, which should be just as its author wrote it.
        let vary =
            |random: &mut Pcg32, least: f32| if emitter.count > 1 { random.random_range(least..1.0) } else { 1.0 };
        self.pool.extend((0..count).map(|_| Particle {
            born,
            seconds: emitter.seconds * vary(random, 0.55),
            position,
            velocity: random_direction(random, direction, emitter.spread) * emitter.speed * vary(random, 0.3),
            acceleration: direction * emitter.rise,
            drag: emitter.drag,
            streak: emitter.streak,
            angle: (1.0 - vary(random, 0.0)) * TAU,
            spin: (1.0 - vary(random, 0.0)) * random.random_range(-4.0..4.0),
            size: emitter.size,
            colors: [color, emitter.end_color.map_or(color, linear)],
            glow: emitter.glow,
            opacity: 1.0,
            sprite: emitter.sprite.map(|file| file.0),
        }));
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.pool.len()
    }

    /// Leaves a puff of a shot's smoke, which starts with a tinge of the shot's `color`.
    pub fn puff(&mut self, position: Vec3, width: f32, seconds: f32, color: Vec3) {
        let size = [width * 1.3, width * 3.2];
        let smoke =
            Emitter { count: 1, speed: width * 1.5, seconds, size, end_color: Some(SMOKE), glow: 0.0, ..default() };
        self.burst(&smoke, position, Vec3::Y, linear(SMOKE).lerp(color, 0.3), 1.0, self.clock);
        self.pool.back_mut().into_iter().for_each(|puff| puff.opacity = 0.55);
    }
}

/// An effect's emitters, or else a small flash.
pub fn emitters(effect: &Effect) -> impl Iterator<Item = &Emitter> {
    static SMALL_FLASH: LazyLock<Emitter> =
        LazyLock::new(|| Emitter { count: 1, speed: 0.0, seconds: 0.16, size: [1.2, 0.3], glow: 3.0, ..default() });
    let stand_in = if effect.emitters.is_empty() { Some(&*SMALL_FLASH) } else { None };
    effect.emitters.values().chain(stand_in)
}

/// The share of their particles that emitters make.
pub fn share(quality: Quality, frame_rate: &FrameRate) -> f32 {
    let share = if quality == Quality::Low { 0.7 } else { 1.0 };
    if frame_rate.is_slow { share / 2.0 } else { share }
}

fn emit(
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    (quality, frame_rate): (Res<Quality>, Res<FrameRate>),
    (lighting, atlas): (Res<Lighting>, Res<SpriteAtlas>),
    mut cues: MessageReader<CueMessage>,
    mut particles: ResMut<Particles>,
    mut shake: ResMut<CameraShake>,
) {
    particles.clock += f64::from(match_view.delta);
    let now = particles.clock;
    let is_alive = |born: f64, seconds: f32| !changes.match_view && (0.0..seconds).contains(&((now - born) as f32));
    particles.pool.retain(|particle| is_alive(particle.born, particle.seconds));
    particles.lights.retain(|light| is_alive(light.born, LIGHT));
    let share = share(*quality, &frame_rate);
    let plain = Effect::default();
    for CueMessage(cue) in cues.read() {
        let Cue::Effect { effect, position, direction, team } = *cue else { continue };
        let effect = effect.and_then(|effect| match_view.catalog.get::<Effect>(effect)).map_or(&plain, |effect| effect);
        let direction = direction.normalize_or(Vec3::Y);
        // A little off the surface that was hit, so that it does not cut the sprites in half.
        let position = position + direction * 0.15;
        let range = position.distance(lighting.eye.translation).max(1.0);
        for emitter in emitters(effect) {
            // Asking now has the sprite packed by the time that it is drawn.
            emitter.sprite.inspect(|file| _ = atlas.square(file.0));
            let area = emitter.count as f32 * (emitter.size[0].midpoint(emitter.size[1]) / range).powi(2);
            let share = if *quality == Quality::Low { share.min(LOW_QUALITY_AREA / area) } else { share };
            particles.burst(emitter, position, direction, own_or_team(emitter.color, &match_view, team), share, now);
        }
        let color = own_or_team(effect.light_color, &match_view, team);
        particles.lights.push(Light { born: now, position: position + direction * 0.5, reach: effect.light, color });
        shake.add(effect.shake / (1.0 + (range / SHAKE_REACH).powi(2)));
    }
}

pub fn draw(
    quality: Res<Quality>,
    particles: Res<Particles>,
    atlas: Res<SpriteAtlas>,
    mut lighting: ResMut<Lighting>,
    mut billboards: ResMut<Billboards>,
) {
    let (smoke, fire) =
        (particles.pool.iter().filter(|it| it.glow == 0.0), particles.pool.iter().filter(|it| it.glow > 0.0));
    let nearest = if *quality == Quality::Low { 1.5 } else { 0.5 };
    for particle in smoke.chain(fire) {
        let Some(uv) = particle.sprite.map_or(Some(SpriteAtlas::dot()), |file| atlas.square(file)) else { continue };
        let age = (particles.clock - particle.born) as f32;
        let (spent, position) = (age / particle.seconds, particle.position(age));
        let width = particle.size[0].lerp(particle.size[1], spent);
        // One that is about to fill the screen fades instead, which also spares a software renderer.
        let opacity = particle.opacity
            * smoothstep(1.0, 0.4, spent)
            * smoothstep(nearest, nearest * 2.0, position.distance(lighting.eye.translation) / width);
        let color = particle.colors[0].lerp(particle.colors[1], spent);
        let color = if particle.glow > 0.0 {
            emissive(color, particle.glow, opacity)
        } else {
            (color * (0.25 + 0.75 * lighting.sunlight(position))).extend(1.0) * opacity
        };
        if opacity > 0.0 && particle.streak > 0.0 {
            let tail = particle.position((age - particle.streak).max(0.0));
            let round = (position - tail).normalize_or(particle.velocity.normalize_or(Vec3::Y)) * width / 2.0;
            billboards
                .streak([position + round, tail - round].map(|position| RibbonPoint { position, width, color }), uv);
        } else if opacity > 0.0 {
            billboards.sprite(position, width, particle.angle + particle.spin * age, uv, color);
        }
    }
    for light in &particles.lights {
        lighting.add_lamp(
            light.position,
            light.reach,
            light.color * 4.0 * (1.0 - (particles.clock - light.born) as f32 / LIGHT),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn burst(emitter: &Emitter, share: f32, times: usize) -> VecDeque<Particle> {
        let mut particles =
            Particles { pool: default(), lights: default(), clock: 0.0, random: Pcg32::seed_from_u64(0) };
        (0..times).for_each(|time| particles.burst(emitter, Vec3::ZERO, Vec3::X, Vec3::ONE, share, time as f64));
        particles.pool
    }

    #[test]
    fn particles_keep_within_their_emitter_s_limits() {
        let emitter = Emitter { count: 200, spread: 30.0, speed: 6.0, drag: 2.0, seconds: 9.0, ..default() };
        for particle in burst(&emitter, 1.0, 1) {
            assert!(particle.velocity.angle_between(Vec3::X).to_degrees() <= 30.01);
            assert!(particle.seconds <= 9.0 && particle.position(9.0).length() <= 3.0);
        }
    }

    #[test]
    fn thinning_spares_a_lone_flash_and_a_full_pool_drops_the_oldest() {
        assert_eq!(burst(&Emitter { count: 1, ..default() }, 0.3, 1).len(), 1);
        let pool = burst(&Emitter { count: 1000, ..default() }, 1.0, 9);
        assert_eq!((pool.len(), pool[0].born), (POOL, 4.0));
    }
}
