//! The camera of a player who has a body: in its eyes, over its shoulder, or behind it.

use bevy::prelude::*;
use starloom_kinds::{Camera as Viewpoint, Character, EntityId, Vehicle};
use starloom_sim::{Sim, ThingKind, ThingView};

use super::{Rig, clearance, ease};
use crate::input::Stance;
use crate::view::Stage;

/// How far below the horizon the view from behind looks, in radians.
pub const BEHIND_DIP: f32 = 0.36;
/// The height of the eyes as a share of the body's, standing and knocked over.
const EYES: [f32; 2] = [0.9, 0.25];

/// What the camera was on in the last frame.
#[derive(Default)]
pub struct Chase {
    /// From the body to the pivot, as the camera sees it. It glides, as when boarding a ship.
    offset: Vec3,
    body: Option<EntityId>,
    planet: Option<EntityId>,
}

impl Chase {
    /// `swing` is how hard a pilot is turning. With `cuts` the camera jumps to its place.
    pub fn place(&mut self, stage: &Stage, sim: &Sim, time: &Time<Real>, swing: Vec2, cuts: bool, rig: &mut Rig) {
        let (Some(body), stance) = (stage.steered(), Stance::of(stage)) else { return };
        let is_other = self.body.replace(body.id) != Some(body.id);
        let up = up(body, stage, stance, cuts || is_other, rig);
        let is_same_ground = std::mem::replace(&mut self.planet, body.planet) == body.planet && up.dot(rig.up) > 0.8;
        let nose = stage.pose(body).rotation * Vec3::Z;
        match stance {
            // Here the view is the course, so any other would be an order to turn.
            Stance::Cruising(_) if cuts || is_other => rig.face(nose, up),
            _ if cuts => rig.face(nose.reject_from(up).normalize_or_zero() - up * first_dip(stance), up),
            _ if body.gravity_up.is_some() && is_same_ground => rig.carry(up),
            _ => rig.up = up,
        }
        // Rolling upright at the top of a loop would turn it back on itself.
        let is_flying = stance.is_in_ship() && !body.grounded;
        rig.level(ease(if is_flying { 2.5 * (1.0 - swing.y.abs()) } else { 10.0 }, time));

        let (anchor, offset, distance) = hanging(body, stage, stance, swing, rig);
        let glide = if cuts { 1.0 } else { ease(6.0, time) };
        if is_other && !cuts {
            self.offset = rig.rotation.inverse() * (rig.pivot - anchor);
        }
        self.offset = self.offset.lerp(offset, glide);
        if stance == Stance::Walking(Viewpoint::FirstPerson) {
            // Its offset is only a height, and does not turn with the head.
            return (rig.pivot, rig.distance) = (anchor + rig.up * self.offset.y, 0.0);
        }
        let to_pivot = rig.rotation * self.offset;
        let side = to_pivot.normalize_or(rig.up);
        rig.pivot = anchor + side * clearance(sim, stage, anchor, side, to_pivot.length(), Some(body.id));
        // It darts in at once, and eases back out.
        let wanted = rig.distance.lerp(distance, glide);
        rig.distance = clearance(sim, stage, rig.pivot, -rig.forward(), wanted, Some(body.id));
    }
}

/// What the horizon is kept level by.
fn up(body: &ThingView, stage: &Stage, stance: Stance, is_new: bool, rig: &Rig) -> Vec3 {
    let earlier = stage.previous.thing(body.id).and_then(|before| before.gravity_up);
    match body.gravity_up {
        Some(up) => earlier.unwrap_or(up).lerp(up, stage.blend).normalize_or(up),
        // A turret's own top tips with its gun.
        None if stance == Stance::Gunning && !is_new => rig.up,
        None => *stage.pose(body).up(),
    }
}

fn first_dip(stance: Stance) -> f32 {
    match stance {
        Stance::Walking(Viewpoint::Shoulder) | Stance::Hovering => 0.25,
        Stance::Walking(Viewpoint::Behind) => BEHIND_DIP.tan(),
        _ => 0.0,
    }
}

/// The point of `body` that the camera hangs from, the pivot as seen from there, and the distance behind that.
fn hanging(body: &ThingView, stage: &Stage, stance: Stance, swing: Vec2, rig: &Rig) -> (Vec3, Vec3, f32) {
    let position = stage.pose(body).translation;
    if body.kind == ThingKind::Vehicle {
        let radius = stage.definition::<Vehicle>(body).map_or(2.0, |ship| ship.radius);
        // The camera runs wide in a turn, so that the ship is seen to lead into it.
        let (rise, back) = if matches!(stance, Stance::Cruising(_)) { (1.7, 6.5) } else { (1.5, 4.5) };
        return (position, vec3(-0.8 * swing.x, rise - 0.35 * swing.y, 0.0) * radius, radius * back + 1.0);
    }
    let (height, radius) = stage.definition::<Character>(body).map_or((1.8, 0.45), |it| (it.height, it.radius));
    let shoulders = position + rig.up * height * 0.85;
    match stance {
        Stance::Walking(Viewpoint::FirstPerson) => (position, Vec3::Y * height * EYES[usize::from(body.is_down)], 0.0),
        Stance::Walking(Viewpoint::Behind) => (shoulders, Vec3::Y * height * 0.45, height * 3.2 + radius * 3.5),
        _ => (shoulders, vec3(radius * 2.1, height * 0.35, 0.0), height * 2.0 + radius * 3.5),
    }
}
