//! Draws what the selected agent senses: its target, path, field of view and feelers.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use starloom_client::toolkit::MatchView;
use starloom_client::toolkit::theme::{ACCENT, BAD, DIM, GOLD, GOOD, TEXT};
use starloom_host::Host;
use starloom_sim::{EntityView, Senses, SightCheck};

use super::{Overlays, SolidLines, gizmo_color, lifted};
use crate::frame::Inspector;

const ARC_STEPS: usize = 48;

pub fn draw(
    host: NonSend<Host>,
    (match_view, inspector, overlays): (Res<MatchView>, Res<Inspector>, Res<Overlays>),
    mut gizmos: Gizmos<SolidLines>,
) {
    let (Some(sim), Some(entity)) = (&host.sim, inspector.selected.and_then(|id| match_view.current.entity(id))) else {
        return;
    };
    let pose = match_view.pose(entity);
    ring(&mut gizmos, pose.translation, *pose.up(), 0.9, gizmo_color(TEXT));
    if !overlays.senses {
        return;
    }
    let senses = sim.senses(entity.id);
    let planet =
        if entity.grounded { entity.planet.and_then(|id| Some(match_view.current.entity(id)?.position)) } else { None };
    // The circle of a search would drown out a field of view that the agent's own nodes draw.
    if match_view.inspected.shapes.is_empty() || senses.sight_checks.iter().any(|sight| sight.angle.is_some()) {
        field_of_view(&mut gizmos, &senses, pose, planet);
    }
    for sight in &senses.sight_checks {
        gizmos.line(sight.eye, sight.target, gizmo_color(if sight.seen { GOOD } else { DIM }));
    }
    path(&mut gizmos, &senses, &match_view, pose);
    for feeler in &senses.feelers {
        gizmos.line(feeler.from, feeler.to, gizmo_color(if feeler.hit { BAD } else { TEXT }));
    }
    if let Some((entity, point)) = senses.target {
        let target = entity.and_then(|id| match_view.current.entity(id));
        let up = target.and_then(|target: &EntityView| target.gravity_up).unwrap_or(*pose.up());
        let foot = target.map_or(point, |target| match_view.pose(target).translation);
        ring(&mut gizmos, foot, up, 0.9, gizmo_color(BAD));
        ring(&mut gizmos, foot, up, 1.2, gizmo_color(BAD));
    }
    if senses.orders.fire
        && let Some(aim) = senses.orders.aim
    {
        gizmos.line(pose.translation + *pose.up(), aim, gizmo_color(BAD));
    }
}

fn ring(gizmos: &mut Gizmos<SolidLines>, foot: Vec3, up: Vec3, radius: f32, color: Color) {
    let flat = Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_rotation_x(FRAC_PI_2);
    gizmos.circle(Isometry3d::new(foot + up * 0.15, flat), radius, color);
}

fn path(gizmos: &mut Gizmos<SolidLines>, senses: &Senses, match_view: &MatchView, pose: Transform) {
    let (from, color) = (lifted(match_view, pose.translation), gizmo_color(ACCENT));
    let points: Vec<_> = senses.path.iter().map(|&point| lifted(match_view, point)).collect();
    gizmos.linestrip(points.iter().copied(), color);
    for &point in &points {
        ring(gizmos, point, *pose.up(), 0.12, color);
    }
    if let Some(destination) = senses.destination {
        gizmos.line(from, lifted(match_view, destination), color);
        ring(gizmos, destination, *pose.up(), 0.5, color);
    } else if senses.orders.movement != Vec3::ZERO {
        gizmos.arrow(from, from + senses.orders.movement * 2.5, color);
    }
}

/// The scripts choose how far and how wide to look, so this is what they last asked.
fn field_of_view(gizmos: &mut Gizmos<SolidLines>, senses: &Senses, pose: Transform, planet: Option<Vec3>) {
    let narrowest = senses.sight_checks.iter().min_by_key(|sight| sight.angle.map_or(360, |angle| angle as u32));
    let reach = |sight: &SightCheck| sight.range.or(senses.search).unwrap_or(sight.eye.distance(sight.target));
    let Some(range) = narrowest.map(reach).or(senses.search).filter(|range| range.is_finite()) else { return };
    let half = narrowest.and_then(|sight| sight.angle).map_or(PI, |angle| (angle.to_radians() / 2.0).min(PI));
    let fan = ViewCone { eye: pose.translation + *pose.up(), forward: *pose.back(), up: *pose.up(), planet };
    for (share, opacity) in [(1.0, 1.0), (0.66, 0.25), (0.33, 0.25)] {
        let turns = (0..=ARC_STEPS).map(|step| half * (2.0 * step as f32 / ARC_STEPS as f32 - 1.0));
        gizmos.linestrip(turns.map(|turn| fan.point(turn, range * share)), gizmo_color(GOLD).with_alpha(opacity));
    }
    if half == PI {
        return;
    }
    for side in [-half, half] {
        gizmos.linestrip((0..=16).map(|step| fan.point(side, range * step as f32 / 16.0)), gizmo_color(GOLD));
    }
}

struct ViewCone {
    eye: Vec3,
    forward: Vec3,
    up: Vec3,
    /// The center of the planet underfoot.
    planet: Option<Vec3>,
}

impl ViewCone {
    /// The point `distance` from the eye and `turn` to its side. On a planet it is as high as the eye is, since a flat
    /// fan would stand off into the sky.
    fn point(&self, turn: f32, distance: f32) -> Vec3 {
        let along = Quat::from_axis_angle(self.up, turn) * self.forward;
        let dip = self.planet.map_or(0.0, |center| (distance / (2.0 * self.eye.distance(center))).min(1.0));
        self.eye + (along * (1.0 - dip * dip).sqrt() - self.up * dip) * distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fan_keeps_its_range_and_curves_with_the_planet() {
        let fan = ViewCone { eye: Vec3::Y * 40.0, forward: Vec3::Z, up: Vec3::Y, planet: Some(Vec3::ZERO) };
        for (turn, distance) in [(0.0, 1.0), (1.0, 26.0), (-3.0, 79.0)] {
            let point = fan.point(turn, distance);
            assert!((point.distance(fan.eye) - distance).abs() < 1e-3 && (point.length() - 40.0).abs() < 1e-3);
        }
        assert_eq!(ViewCone { planet: None, ..fan }.point(0.0, 5.0), Vec3::new(0.0, 40.0, 5.0));
    }
}
