//! What the controls mean for the body that is played, and the levers that stay where they were left.

use bevy::prelude::*;
use starloom_kinds::{Camera as Viewpoint, EntityId, Flight, Handling, Vehicle};
use starloom_protocol::EntityView;
use starloom_render::MatchView;

use super::{Control, Controls};

/// The share of top speed by which the throttle moves in a second.
const THROTTLE_RATE: f32 = 0.6;
/// Seconds in which a held key builds up to a full turn, so that a tap is a fine correction, and in which it dies away.
const SWING_IN: f32 = 0.3;
const SWING_OUT: f32 = 0.08;
/// A winged ship takes its course from its movement, which must therefore keep a direction.
const MIN_THROTTLE: f32 = 0.01;

/// How the player sees and steers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ControlMode {
    /// They play nothing.
    #[default]
    Watching,
    /// On foot, or in any vehicle under a camera with a fixed angle. The keys move along the ground.
    Walking(Viewpoint),
    /// At a turret.
    Gunning,
    /// The mouse points a ship, and the keys thrust any way.
    Hovering,
    /// A ship goes where it is pointed, at the speed of its throttle.
    Cruising(Flight),
}

impl ControlMode {
    pub fn of(match_view: &MatchView) -> Self {
        let Some(body) = match_view.steered() else { return Self::Watching };
        let (viewpoint, flight) = match_view
            .mode()
            .map_or((Viewpoint::Shoulder, Flight::Mouse), |it| (it.controls.camera, it.controls.flight));
        match (match_view.definition::<Vehicle>(body).map(|vehicle| vehicle.handling), flight) {
            _ if viewpoint.has_fixed_angle() => Self::Walking(viewpoint),
            (None, _) => Self::Walking(viewpoint),
            (Some(Handling::Turret), _) => Self::Gunning,
            (Some(Handling::Hover), Flight::Mouse) => Self::Hovering,
            (Some(_), flight) => Self::Cruising(flight),
        }
    }

    /// Whether the player aims at the middle of the screen.
    pub fn has_crosshair(self) -> bool {
        !matches!(self, Self::Watching | Self::Walking(Viewpoint::Behind | Viewpoint::Overhead | Viewpoint::Side))
    }

    /// Whether the match is seen from the side, whoever is played.
    pub fn is_side_on(match_view: &MatchView) -> bool {
        match_view.mode().is_some_and(|mode| mode.controls.camera == Viewpoint::Side)
    }

    pub fn is_in_ship(self) -> bool {
        matches!(self, Self::Hovering | Self::Cruising(_))
    }
}

/// A pilot's throttle and steering.
#[derive(Resource, Default)]
pub struct FlightControls {
    /// The share of top speed that is asked for.
    pub throttle: f32,
    /// How hard the keys are turning the ship, to the right and up, from -1 to 1.
    pub swing: Vec2,
    /// The match and the ship that these were set for.
    ship: Option<(u64, EntityId)>,
}

impl FlightControls {
    /// A winged ship is taken over at half speed or more, and any other at the speed that it has.
    fn take_over(&mut self, body: &EntityView, ship: &Vehicle) {
        let least = if ship.handling == Handling::Winged { 0.5 } else { 0.0 };
        (self.throttle, self.swing) = ((body.velocity.length() / ship.speed.max(1e-3)).max(least), Vec2::ZERO);
    }

    fn work(&mut self, ship: &Vehicle, push: f32, steer: Vec2, seconds: f32) {
        let least = match ship.handling {
            Handling::Winged => (ship.least_speed / ship.speed.max(1e-3)).clamp(MIN_THROTTLE, 1.0),
            _ => 0.0,
        };
        self.throttle = (self.throttle + push * THROTTLE_RATE * seconds).clamp(least, 1.0);
        let follow = |now: f32, target: f32| {
            let step = seconds / if now * (target - now) < 0.0 { SWING_OUT } else { SWING_IN };
            now + (target - now).clamp(-step, step)
        };
        self.swing = vec2(follow(self.swing.x, steer.x), follow(self.swing.y, steer.y));
    }
}

pub fn update_flight_controls(
    controls: Controls,
    match_view: Res<MatchView>,
    mut flight_controls: ResMut<FlightControls>,
) {
    let piloted = match_view.steered().and_then(|body| Some((body, match_view.definition::<Vehicle>(body)?)));
    let (Some((body, ship)), ControlMode::Cruising(flight)) = (piloted, ControlMode::of(&match_view)) else {
        return *flight_controls = default();
    };
    if flight_controls.ship.replace((match_view.generation, body.id)) != flight_controls.ship {
        flight_controls.take_over(body, ship);
    }
    let movement = controls.movement();
    let (push, steer) = match flight {
        Flight::Mouse => (-movement.z, Vec2::ZERO),
        Flight::Keys => (controls.axis_pair(&Control::LookStick).y, vec2(movement.x, -movement.z) * controls.sense()),
    };
    let push = if controls.focus.is_playing { push + controls.between(Control::Faster, Control::Slower) } else { 0.0 };
    flight_controls.work(ship, push.clamp(-1.0, 1.0), steer, match_view.delta);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_throttle_stays_between_a_ships_least_and_top_speeds() {
        let check = |handling, least_speed, push, expected| {
            let mut flight_controls = FlightControls { throttle: 0.5, ..default() };
            flight_controls.work(&Vehicle { handling, least_speed, speed: 40.0, ..default() }, push, Vec2::ZERO, 5.0);
            assert_eq!(flight_controls.throttle, expected);
        };
        check(Handling::Winged, 10.0, 1.0, 1.0);
        check(Handling::Winged, 10.0, -1.0, 0.25);
        check(Handling::Winged, 0.0, -1.0, MIN_THROTTLE);
        check(Handling::Winged, 99.0, -1.0, 1.0);
        check(Handling::Hover, 10.0, -1.0, 0.0);
    }

    #[test]
    fn a_turn_builds_up_slowly_and_stops_at_once() {
        let (mut flight_controls, ship) = (FlightControls::default(), Vehicle::default());
        flight_controls.work(&ship, 0.0, Vec2::X, SWING_IN / 2.0);
        assert_eq!(flight_controls.swing, Vec2::X / 2.0);
        flight_controls.work(&ship, 0.0, Vec2::ZERO, SWING_OUT);
        assert_eq!(flight_controls.swing, Vec2::ZERO);
    }
}
