//! The camera of a player who has a body: in its eyes, over its shoulder, or behind it.

use bevy::prelude::*;
use starloom_kinds::{Camera as Viewpoint, Character, EntityId, Vehicle};
use starloom_protocol::{EntityKind, EntityView};
use starloom_render::MatchView;

use super::{Rig, clearance, ease};
use crate::input::ControlMode;
use crate::session::Collision;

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
    pub fn place(
        &mut self,
        match_view: &MatchView,
        collision: &Collision,
        time: &Time<Real>,
        swing: Vec2,
        cuts: bool,
        rig: &mut Rig,
    ) {
        let (Some(body), control_mode) = (match_view.steered(), ControlMode::of(match_view)) else { return };
        let is_other = self.body.replace(body.id) != Some(body.id);
        let up = up(body, match_view, control_mode, cuts || is_other, rig);
        let is_same_ground = std::mem::replace(&mut self.planet, body.planet) == body.planet && up.dot(rig.up) > 0.8;
        let nose = match_view.pose(body).rotation * Vec3::Z;
        match control_mode {
            // Here the view is the course, so any other would be an order to turn.
            ControlMode::Cruising(_) if cuts || is_other => rig.face(nose, up),
            _ if cuts => rig.face(nose.reject_from(up).normalize_or_zero() - up * first_dip(control_mode), up),
            _ if body.gravity_up.is_some() && is_same_ground => rig.carry(up),
            _ => rig.up = up,
        }
        // Rolling upright at the top of a loop would turn it back on itself.
        let is_flying = control_mode.is_in_ship() && !body.grounded;
        rig.level(ease(if is_flying { 2.5 * (1.0 - swing.y.abs()) } else { 10.0 }, time));

        let (anchor, offset, distance) = framing(body, match_view, control_mode, swing, rig);
        let glide = if cuts { 1.0 } else { ease(6.0, time) };
        if is_other && !cuts {
            self.offset = rig.rotation.inverse() * (rig.pivot - anchor);
        }
        self.offset = self.offset.lerp(offset, glide);
        if control_mode == ControlMode::Walking(Viewpoint::FirstPerson) {
            // Its offset is only a height, and does not turn with the head.
            return (rig.pivot, rig.distance) = (anchor + rig.up * self.offset.y, 0.0);
        }
        let to_pivot = rig.rotation * self.offset;
        let side = to_pivot.normalize_or(rig.up);
        rig.pivot = anchor + side * clearance(collision, match_view, anchor, side, to_pivot.length(), Some(body.id));
        // It darts in at once, and eases back out.
        let wanted = rig.distance.lerp(distance, glide);
        rig.distance = clearance(collision, match_view, rig.pivot, -rig.forward(), wanted, Some(body.id));
    }
}

/// What the horizon is kept level by.
fn up(body: &EntityView, match_view: &MatchView, control_mode: ControlMode, is_new: bool, rig: &Rig) -> Vec3 {
    let earlier = match_view.previous.entity(body.id).and_then(|before| before.gravity_up);
    match body.gravity_up {
        Some(up) => earlier.unwrap_or(up).lerp(up, match_view.blend).normalize_or(up),
        // A turret's own top tips with its gun.
        None if control_mode == ControlMode::Gunning && !is_new => rig.up,
        None => *match_view.pose(body).up(),
    }
}

fn first_dip(control_mode: ControlMode) -> f32 {
    match control_mode {
        ControlMode::Walking(Viewpoint::Shoulder) | ControlMode::Hovering => 0.25,
        ControlMode::Walking(Viewpoint::Behind) => BEHIND_DIP.tan(),
        _ => 0.0,
    }
}

/// The point of `body` that the camera hangs from, the pivot as seen from there, and the distance behind that.
fn framing(
    body: &EntityView,
    match_view: &MatchView,
    control_mode: ControlMode,
    swing: Vec2,
    rig: &Rig,
) -> (Vec3, Vec3, f32) {
    let position = match_view.pose(body).translation;
    if body.kind == EntityKind::Vehicle {
        let radius = match_view.definition::<Vehicle>(body).map_or(2.0, |ship| ship.radius);
        // The camera runs wide in a turn, so that the ship is seen to lead into it.
        let (rise, back) = if matches!(control_mode, ControlMode::Cruising(_)) { (1.7, 6.5) } else { (1.5, 4.5) };
        return (position, vec3(-0.8 * swing.x, rise - 0.35 * swing.y, 0.0) * radius, radius * back + 1.0);
    }
    let (height, radius) = match_view.definition::<Character>(body).map_or((1.8, 0.45), |it| (it.height, it.radius));
    let shoulders = position + rig.up * height * 0.85;
    match control_mode {
        ControlMode::Walking(Viewpoint::FirstPerson) => {
            (position, Vec3::Y * height * EYES[usize::from(body.is_down)], 0.0)
        }
        ControlMode::Walking(Viewpoint::Behind) => (shoulders, Vec3::Y * height * 0.45, height * 3.2 + radius * 3.5),
        _ => (shoulders, vec3(radius * 2.1, height * 0.35, 0.0), height * 2.0 + radius * 3.5),
    }
}
