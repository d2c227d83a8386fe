//! The camera of a player who plays nothing. It keeps to what a script tells it to watch. Otherwise it stays on the
//! place where they fell, follows an agent of their choice, or flies free.

use bevy::prelude::*;
use starloom_kinds::{Character, EntityId, Id, Planet, Prop, Vehicle};
use starloom_protocol::{EntityKind, EntityView};
use starloom_render::{MatchView, corners_of};

use super::{Rig, clearance, ease, overview};
use crate::input::{Control, Controls};
use crate::session::{Collision, LocalPlayerView};

/// Meters a second near a planet, and in open space.
const SPEEDS: [f32; 2] = [25.0, 70.0];
/// Seconds after the mouse has last moved until the camera turns by itself.
const IDLE_SECONDS: f32 = 3.0;
/// Radians a second round what stands still.
const CIRCLING: f32 = 0.12;
/// How far below the horizon it then looks, in radians.
const DIP: f32 = 0.3;

/// What the camera is on, while the player plays nothing.
#[derive(Resource, Default)]
pub struct Spectator {
    /// The entity that it follows.
    pub subject: Option<EntityId>,
    /// How far it keeps from that, or from the place where it was last. It is 0 in free flight.
    distance: f32,
    /// From the subject to the pivot. It shrinks as the camera glides over.
    gap: Vec3,
    /// Seconds for which the camera is still left as the player has turned it.
    held: f32,
}

impl Spectator {
    /// Draws back from where the player has just fallen.
    pub fn after_death(rig: &Rig) -> Self {
        Self { distance: (rig.distance * 1.8).max(5.0), ..default() }
    }

    /// Takes up what the script or the player has chosen. With `cuts` it does not glide there.
    pub fn choose(
        &mut self,
        controls: &Controls,
        match_view: &MatchView,
        player_view: &LocalPlayerView,
        cuts: bool,
        rig: &mut Rig,
    ) {
        let step = [(Control::Interact, 1), (Control::NextWeapon, 1), (Control::PreviousWeapon, -1)];
        let step = step
            .into_iter()
            .find(|(control, _)| is_free(match_view) && controls.is_playing() && controls.just_pressed(control));
        let wanted = match (player_view.player.watching, step) {
            (Some(told), _) => Some(told),
            (None, Some((_, step))) => next(match_view, player_view.player.team, self.subject, step),
            (None, None) if is_free(match_view) && controls.movement() != Vec3::ZERO => return *self = default(),
            (None, None) => self.subject,
        };
        let Some(entity) = wanted.and_then(|id| match_view.outermost(id)) else { return self.subject = None };
        if self.subject.replace(entity.id) != Some(entity.id) {
            self.distance = distance_for(match_view, entity);
            self.gap = rig.pivot - focus(match_view, entity);
            if cuts || self.gap.length() > 6.0 * self.distance {
                let up = entity.gravity_up.unwrap_or(Vec3::Y);
                rig.face((entity.rotation * Vec3::Z).reject_from(up).normalize_or_zero() - up * DIP, up);
                (self.gap, rig.distance) = (Vec3::ZERO, self.distance);
            }
        }
    }

    pub fn place(
        &mut self,
        controls: &Controls,
        match_view: &MatchView,
        collision: &Collision,
        time: &Time<Real>,
        rig: &mut Rig,
    ) {
        let subject = self.subject.and_then(|id| match_view.current.entity(id));
        if let Some(entity) = subject {
            self.gap *= 1.0 - ease(5.0, time);
            rig.pivot = focus(match_view, entity) + self.gap;
        }
        let planet = subject.filter(|entity| entity.kind == EntityKind::Planet);
        let ground = if planet.is_none() { overview::up_at(match_view, rig.pivot) } else { None };
        let up = subject.and_then(|entity| entity.gravity_up).or(ground).unwrap_or(rig.up);
        if up.dot(rig.up) > 0.8 {
            rig.carry(up);
        }
        rig.up = up;
        rig.level(ease(4.0, time));
        if self.distance == 0.0 {
            let speed = if is_free(match_view) { SPEEDS[usize::from(ground.is_none())] } else { 0.0 };
            return fly(controls.movement() * speed * time.delta_secs(), match_view, collision, rig);
        }
        self.held = if controls.look() == Vec2::ZERO { self.held - time.delta_secs() } else { IDLE_SECONDS };
        if self.held <= 0.0 {
            auto_orbit(subject.map_or(Vec3::ZERO, |entity| entity.velocity), match_view.delta, rig);
        }
        let wanted = rig.distance.lerp(self.distance, ease(2.5, time));
        // The middle of a planet, or of a station in space, is inside what would stop the camera.
        let is_inside = planet.is_some() || subject.is_some_and(|it| it.kind == EntityKind::Prop && ground.is_none());
        rig.distance = if is_inside {
            wanted
        } else {
            clearance(collision, match_view, rig.pivot, -rig.forward(), wanted, self.subject)
        };
    }
}

/// Whether the mode lets a spectator choose.
fn is_free(match_view: &MatchView) -> bool {
    match_view.mode().is_none_or(|mode| mode.controls.spectate)
}

/// The agent `step` places on from `current`, round the ends. The player's own side comes first.
fn next(match_view: &MatchView, team: Option<Id>, current: Option<EntityId>, step: isize) -> Option<EntityId> {
    let is_agent = |entity: &&EntityView| match entity.kind {
        EntityKind::Character => entity.aboard.is_none(),
        EntityKind::Vehicle => entity.pilot.is_some() || !entity.grounded,
        EntityKind::Prop | EntityKind::Planet => false,
    };
    let mut agents: Vec<_> = match_view.current.entities.iter().filter(is_agent).collect();
    agents.sort_by_key(|agent| agent.team != team);
    let place = agents.iter().position(|agent| Some(agent.id) == current).map_or(0, |place| place as isize + step);
    Some(agents[place.checked_rem_euclid(agents.len() as isize)? as usize].id)
}

/// The point of an entity that a camera looks at.
pub fn focus(match_view: &MatchView, entity: &EntityView) -> Vec3 {
    let height = (match_view.definition::<Character>(entity).map(|character| character.height))
        .or(match_view.definition::<Vehicle>(entity).map(|vehicle| vehicle.radius))
        .or(match_view.definition::<Prop>(entity).map(|prop| prop.collider.size[1] / 2.0 + prop.collider.offset[1]));
    match_view.pose(entity) * (Vec3::Y * height.unwrap_or(0.0))
}

fn distance_for(match_view: &MatchView, entity: &EntityView) -> f32 {
    let reach = |prop: &Prop| {
        let drawn = corners_of(&prop.parts).into_iter().map(Vec3::length).fold(0.0, f32::max) * prop.look_scale;
        drawn.max(Vec3::from(prop.collider.size).length() / 2.0) * entity.scale.max_element()
    };
    (match_view.definition::<Character>(entity).map(|character| character.height * 3.5))
        .or(match_view.definition::<Vehicle>(entity).map(|vehicle| vehicle.radius * 6.5))
        .or(match_view.definition::<Planet>(entity).map(|planet| planet.radius * 3.0))
        .or(match_view.definition::<Prop>(entity).map(|prop| reach(prop) * 2.2))
        .map_or(5.0, |distance| distance.max(2.0))
}

/// Swings round behind what moves, and circles what does not.
fn auto_orbit(velocity: Vec3, seconds: f32, rig: &mut Rig) {
    let (across, along) = (velocity.dot(rig.stride(Vec3::X)), velocity.dot(rig.stride(Vec3::NEG_Z)));
    let urgency = (vec2(across, along).length() / 12.0).min(1.5);
    let turn = if urgency > 0.1 { across.atan2(along) * urgency } else { CIRCLING };
    rig.turn_upright(vec2(turn, -DIP - rig.pitch()) * seconds.min(0.25));
}

/// Moves by `step`: right, up and backward.
fn fly(step: Vec3, match_view: &MatchView, collision: &Collision, rig: &mut Rig) {
    rig.pivot -= rig.forward() * std::mem::take(&mut rig.distance);
    let step = rig.rotation * step.with_y(0.0) + rig.up * step.y * 0.5;
    if let Some(direction) = step.try_normalize() {
        rig.pivot += direction * clearance(collision, match_view, rig.pivot, direction, step.length(), None);
    }
}
