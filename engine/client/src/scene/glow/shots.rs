//! Shots in flight, and the flash as they leave.

use bevy::prelude::*;
use starloom_kinds::{EntityId, Id, Weapon};
use starloom_sim::{Cue, ShotView};

use super::{Glows, Knot, shine};
use crate::scene::atlas::Icons;
use crate::scene::color::own_or_team;
use crate::scene::lighting::Lighting;
use crate::scene::things::{Figure, Figures};
use crate::stage::{Cued, Stage};

/// Seconds in a tick.
const TICK: f32 = 1.0 / 60.0;
/// Seconds for which a muzzle flashes.
const FLASH: f64 = 0.07;

/// Where a shot is in this frame, and how far it has flown by then.
fn place(shot: &ShotView, blend: f32) -> (Vec3, f32) {
    let behind = (shot.velocity.length() * TICK * (1.0 - blend)).min(shot.flown);
    (shot.position - shot.velocity.normalize_or_zero() * behind, shot.flown - behind)
}

pub fn draw(stage: Res<Stage>, mut glows: ResMut<Glows>, mut lighting: ResMut<Lighting>) {
    for shot in &stage.current.shots {
        let Some(Weapon { projectile, .. }) = stage.catalog.get::<Weapon>(shot.weapon).map(|it| &**it) else {
            continue;
        };
        let color = own_or_team(projectile.color, &stage, shot.team);
        let (head, flown) = place(shot, stage.blend);
        let tail = head - shot.velocity.normalize_or_zero() * projectile.trail.min(flown);
        // A halo in the shot's colour, then a core that is nearly white.
        for (width, color) in [(7.0, shine(color, 2.5, 1.0)), (2.2, shine(color + 0.5, 2.0, 1.0))] {
            let width = width * projectile.radius;
            glows.ribbon(&[
                Knot { position: head, width, color },
                Knot { position: tail, width: width * 0.4, color: color * 0.1 },
            ]);
            glows.dot(head, width * 1.2, color);
        }
        lighting.add_lamp(head, 2.5 + 14.0 * projectile.radius, color * 1.2);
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
    stage: Res<Stage>,
    mut cues: MessageReader<Cued>,
    ids: Res<Figures>,
    figures: Query<(&Figure, &Transform)>,
    mut glows: ResMut<Glows>,
    mut lighting: ResMut<Lighting>,
    mut flashes: Local<Vec<Flash>>,
) {
    flashes.retain(|flash| (0.0..FLASH).contains(&(stage.time - flash.time)));
    for Cued(cue) in cues.read() {
        if let Cue::Fired { by, weapon, position, direction } = *cue {
            flashes.retain(|flash| flash.by != by);
            flashes.push(Flash { by, weapon, position, direction, time: stage.time });
        }
    }
    for flash in &*flashes {
        let Some(Ok((figure, pose))) = ids.get(&flash.by).map(|&entity| figures.get(entity)) else { continue };
        let Some(weapon) = stage.catalog.get::<Weapon>(flash.weapon) else { continue };
        // It rides on the muzzle, or a quick ship would leave it behind.
        let carried = flash.position + figure.thing.velocity * (stage.time - flash.time) as f32;
        let position = figure.muzzle.map_or(carried, |muzzle| *pose * muzzle);
        let color = own_or_team(weapon.projectile.color, &stage, figure.thing.team);
        let size = 0.3 + 3.0 * weapon.projectile.radius.min(2.0);
        let flame = |along: f32| Knot {
            position: position + flash.direction * size * along,
            width: size,
            color: shine(color + 0.3, 3.0, 1.0),
        };
        glows.dot(position, size * 1.6, shine(color, 2.0, 0.8));
        glows.streak([flame(-0.5), flame(1.9)], Icons::dot());
        lighting.add_lamp(position, size * 8.0, color + 0.3);
    }
}
