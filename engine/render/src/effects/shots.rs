//! Shots in flight, their smoke, and the flash as they leave.

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{EntityId, Id, Projectile, Vehicle, Weapon};
use starloom_protocol::Cue;

use super::particles::Particles;
use super::{Billboards, RibbonPoint, emissive};
use crate::atlas::SpriteAtlas;
use crate::color::own_or_team;
use crate::entities::{EntityVisual, SHRINK, ShotBodies, ViewModel, VisualIndex, place_shot};
use crate::lighting::Lighting;
use crate::quality::Quality;
use crate::view::{CueMessage, MatchView};
use crate::{ViewChanges, smoothstep};

/// Seconds for which a muzzle flashes.
const FLASH: f64 = 0.07;
/// A shot is drawn no thinner than if its radius spanned this angle, so that a far fight can be followed.
const FINEST: f32 = 0.0009;
/// A shot's smoke is about this many puffs at a time, as a rule and at low quality.
const PUFFS: [f32; 2] = [70.0, 32.0];

/// A shot as it was last drawn.
pub struct Tracer {
    weapon: Id,
    color: Vec3,
    head: Vec3,
    velocity: Vec3,
    /// Where it last left smoke.
    puffed: Vec3,
}

impl Tracer {
    /// Whether it can have got to `point` within `seconds`.
    fn reaches(&self, point: Vec3, seconds: f32) -> bool {
        let (course, speed) = self.velocity.normalize_and_length();
        let along = (point - self.head).dot(course);
        (0.0..speed * seconds).contains(&along) && point.distance(self.head + course * along) < 0.2 + 0.03 * along
    }

    fn smoke(&mut self, projectile: &Projectile, puffs: f32, particles: &mut Particles) {
        let spacing = (projectile.speed * projectile.smoke / puffs).max(projectile.radius * 1.5).max(0.05);
        let width = (projectile.radius * 3.0).max(spacing * 0.9);
        // After a jump in time there is no telling where it has been.
        if self.puffed.distance(self.head) > spacing * puffs {
            self.puffed = self.head;
        }
        while self.puffed.distance(self.head) > spacing {
            self.puffed = self.puffed.move_towards(self.head, spacing);
            particles.puff(self.puffed, width, projectile.smoke, self.color);
        }
    }
}

/// A halo in the shot's color, then a core that is nearly white.
fn bolt(billboards: &mut Billboards, [head, tail]: [Vec3; 2], radius: f32, color: Vec3) {
    let eye = billboards.eye.translation;
    let radius = radius.max(head.distance(eye) * FINEST);
    for (width, color) in [(7.0, emissive(color, 2.5, 1.0)), (2.2, emissive(color + 0.5, 2.0, 1.0))] {
        // One that leaves from beside the eye, or passes it, must not fill the picture.
        let point = |position: Vec3, width: f32, color| RibbonPoint {
            position,
            width: width.min(position.distance(eye) * 0.25),
            color,
        };
        let (front, back) = (point(head, width * radius, color), point(tail, width * radius * 0.4, color * 0.1));
        if head != tail {
            billboards.ribbon(&[front, back]);
        }
        billboards.dot(head, front.width * 1.2, color);
    }
}

pub fn draw(
    (match_view, changes, quality, bodies): (Res<MatchView>, Res<ViewChanges>, Res<Quality>, Res<ShotBodies>),
    mut cues: MessageReader<CueMessage>,
    mut billboards: ResMut<Billboards>,
    mut particles: ResMut<Particles>,
    mut lighting: ResMut<Lighting>,
    mut tracers: Local<FxHashMap<u64, Tracer>>,
) {
    let projectile = |weapon: Id| match_view.catalog.get::<Weapon>(weapon).map(|weapon| &weapon.projectile);
    if changes.match_view {
        tracers.clear();
    }
    let is_flying = |serial: u64| match_view.current.shots.binary_search_by_key(&serial, |shot| shot.serial).is_ok();
    let hit =
        |CueMessage(cue): &CueMessage| if let Cue::Effect { position, .. } = cue { Some(*position) } else { None };
    let hits: Vec<_> = cues.read().filter_map(hit).collect();
    // A quick shot ends meters from where it was last seen, so it is drawn once more, going in.
    for (_, spent) in tracers.extract_if(|serial, _| !is_flying(*serial)) {
        let hit = hits.iter().find(|&&hit| spent.reaches(hit, match_view.delta + 0.05));
        if let Some((&hit, projectile)) = hit.zip(projectile(spent.weapon)) {
            bolt(
                &mut billboards,
                [hit, hit.move_towards(spent.head, projectile.trail * 2.0)],
                projectile.radius,
                spent.color,
            );
        }
    }
    for shot in &match_view.current.shots {
        let Some(projectile) = projectile(shot.weapon) else { continue };
        let color = own_or_team(projectile.color, &match_view, shot.team);
        let (pose, flown) = place_shot(&match_view, shot);
        // A shot with a body trails its flame from its tail.
        let (head, back, radius) = match bodies.tail(shot) {
            Some(tail) => (pose * (Vec3::NEG_Z * tail), pose.rotation * Vec3::NEG_Z, projectile.radius * 0.5),
            None => (pose.translation, -shot.velocity.normalize_or_zero(), projectile.radius),
        };
        if projectile.trail > 0.0 || projectile.parts.is_empty() {
            let throb = if projectile.held { 1.0 + 0.15 * (match_view.time * 22.0).sin() as f32 } else { 1.0 };
            bolt(&mut billboards, [head, head + back * projectile.trail.min(flown)], radius * throb, color);
        }
        lighting.add_lamp(pose.translation, projectile.light, color * 2.5 * smoothstep(-1.0, 2.0, flown));
        let puffed = tracers.get(&shot.serial).map_or(head, |tracer| tracer.puffed);
        let mut tracer = Tracer { weapon: shot.weapon, color, head, velocity: shot.velocity, puffed };
        if projectile.smoke > 0.0 {
            tracer.smoke(projectile, PUFFS[usize::from(*quality == Quality::Low)], &mut particles);
        }
        tracers.insert(shot.serial, tracer);
    }
}

/// A round that has just been fired.
pub struct Flash {
    by: EntityId,
    weapon: Id,
    position: Vec3,
    direction: Vec3,
    time: f64,
}

pub fn flash(
    (match_view, ids, view_model): (Res<MatchView>, Res<VisualIndex>, Res<ViewModel>),
    mut cues: MessageReader<CueMessage>,
    visuals: Query<(&EntityVisual, &Transform)>,
    mut billboards: ResMut<Billboards>,
    mut lighting: ResMut<Lighting>,
    mut flashes: Local<Vec<Flash>>,
) {
    flashes.retain(|flash| (0.0..FLASH).contains(&(match_view.time - flash.time)));
    for CueMessage(cue) in cues.read() {
        if let Cue::Fired { by, weapon, position, direction } = *cue {
            // Several guns may fire at once.
            flashes.retain(|flash| flash.by != by || flash.time == match_view.time);
            flashes.push(Flash { by, weapon, position, direction, time: match_view.time });
        }
    }
    for flash in &*flashes {
        let Some(Ok((visual, pose))) = ids.get(&flash.by).map(|&entity| visuals.get(entity)) else { continue };
        let Some(weapon) = match_view.catalog.get::<Weapon>(flash.weapon).filter(|it| !it.is_melee()) else { continue };
        // It rides on the muzzle, or a quick ship would leave it behind.
        let carried = flash.position + visual.sim_entity.velocity * (match_view.time - flash.time) as f32;
        let in_view = view_model.muzzle(&match_view, flash.by);
        let has_hardpoints =
            match_view.definition::<Vehicle>(&visual.sim_entity).is_some_and(|it| !it.hardpoints.is_empty());
        let position = match visual.muzzle {
            Some(muzzle) if !has_hardpoints => in_view.unwrap_or(*pose * muzzle),
            _ => in_view.unwrap_or(carried),
        };
        let color = own_or_team(weapon.projectile.color, &match_view, visual.sim_entity.team);
        let size = 0.3 + 3.0 * weapon.projectile.radius.min(2.0);
        lighting.add_lamp(position + flash.direction * size, size * 8.0, color + 0.3);
        let size = if in_view.is_some() { size.min(0.7) * SHRINK * 0.5 } else { size };
        let flame = |along: f32| RibbonPoint {
            position: position + flash.direction * size * along,
            width: size,
            color: emissive(color + 0.3, 3.0, 1.0),
        };
        billboards.dot(position, size * 1.6, emissive(color, 2.0, 0.8));
        billboards.streak([flame(-0.5), flame(1.9)], SpriteAtlas::dot());
    }
}
