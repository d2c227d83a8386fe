//! The handles that move, turn and scale the selection.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Painter, Pos2, Shape, Stroke};
use starloom_client::toolkit::theme::{GOLD, NIGHT, TEXT};
use starloom_sim::{EntityKind, Sim};

use super::ground;
use super::plan::{SCALES, Spot};
use crate::frame::{REACH, Viewport};

/// The length of an arm on the screen, in points.
const ARM: f32 = 80.0;
/// How near the pointer must come to a handle, in points.
const GRIP: f32 = 9.0;
pub const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(255, 92, 92), Color32::from_rgb(130, 240, 110), Color32::from_rgb(96, 160, 255)];
/// With Ctrl held, the steps in meters, degrees and factor.
const SNAPS: (f32, f32, f32) = (0.5, 15.0, 0.25);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Move,
    Turn,
    Scale,
}

/// A part of the gizmo: an axis, or with none its middle, which slides over the ground or scales evenly.
pub type Handle = Option<usize>;

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub job: Job,
    pub pivot: Vec3,
    rotation: Quat,
    /// The length of an arm, in meters.
    arm: f32,
}

impl Gizmo {
    /// One entity's gizmo has its axes. That of several stands upright in their middle.
    pub fn new(job: Job, selection: &[(String, Spot)], sim: &Sim, viewport: &Viewport) -> Option<Self> {
        let first = selection.first()?.1.pose;
        let pivot = selection.iter().map(|(_, spot)| spot.pose.translation).sum::<Vec3>() / selection.len() as f32;
        let is_own = selection.len() == 1 || job == Job::Scale;
        let rotation =
            if is_own { first.rotation } else { ground::standing(sim, pivot, first.rotation * Vec3::Z).rotation };
        let beside = viewport.ray_through(viewport.project(pivot)? + egui::vec2(ARM, 0.0))?;
        let arm = beside.get_point(beside.origin.distance(pivot)).distance(pivot);
        Some(Self { job, pivot, rotation, arm })
    }

    fn axis(&self, index: usize) -> Vec3 {
        self.rotation * Vec3::AXES[index % 3]
    }

    /// An axis's arm or ring, as points on the screen.
    fn trace(&self, index: usize, viewport: &Viewport) -> Vec<Pos2> {
        let points: Vec<Vec3> = match self.job {
            Job::Turn => {
                let around = (0..=48).map(|step| (step as f32 / 48.0 * TAU).sin_cos());
                around.map(|(sin, cos)| self.axis(index + 1) * cos + self.axis(index + 2) * sin).collect()
            }
            Job::Move | Job::Scale => vec![self.axis(index) * 0.18, self.axis(index)],
        };
        points.into_iter().filter_map(|point| viewport.project(self.pivot + point * self.arm)).collect()
    }

    pub fn handle_at(&self, pointer: Pos2, viewport: &Viewport) -> Option<Handle> {
        if self.job != Job::Turn && viewport.project(self.pivot)?.distance(pointer) < GRIP + 3.0 {
            return Some(None);
        }
        let gap = |index| {
            self.trace(index, viewport).array_windows().map(|&ends| distance_to(ends, pointer)).fold(f32::MAX, f32::min)
        };
        let (index, gap) = (0..3).map(|index| (index, gap(index))).min_by(|one, other| one.1.total_cmp(&other.1))?;
        (gap < GRIP).then_some(Some(index))
    }

    pub fn paint(&self, painter: &Painter, viewport: &Viewport, lit: Option<Handle>) {
        let Some(middle) = viewport.project(self.pivot) else { return };
        let edge = Stroke::new(1.5, NIGHT);
        for (index, color) in AXIS_COLORS.into_iter().enumerate() {
            let (trace, color) = (self.trace(index, viewport), if lit == Some(Some(index)) { GOLD } else { color });
            painter.add(Shape::line(trace.clone(), (5.0, NIGHT.gamma_multiply(0.6))));
            painter.add(Shape::line(trace.clone(), (2.5, color)));
            let Some(&tip) = trace.last() else { continue };
            let along = (tip - middle).normalized();
            let (ahead, aside) = (along * 13.0, along.rot90() * 6.0);
            match self.job {
                Job::Move => {
                    _ = painter.add(Shape::convex_polygon(vec![tip + ahead, tip - aside, tip + aside], color, edge))
                }
                Job::Scale => {
                    _ = painter.rect(
                        egui::Rect::from_center_size(tip, egui::Vec2::splat(11.0)),
                        1.0,
                        color,
                        edge,
                        egui::StrokeKind::Outside,
                    )
                }
                Job::Turn => {}
            }
        }
        if self.job != Job::Turn {
            painter.circle(middle, 7.0, if lit == Some(None) { GOLD } else { TEXT }, edge);
        }
    }
}

fn distance_to([start, end]: [Pos2; 2], point: Pos2) -> f32 {
    let along = (point - start).dot(end - start) / (end - start).length_sq().max(1e-6);
    start.lerp(end, along.clamp(0.0, 1.0)).distance(point)
}

/// What a drag has done so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Along the ground, from one point to another.
    Slide(Vec3, Vec3),
    /// In a straight line.
    Shift(Vec3),
    Turn(Quat),
    Stretch(Vec3),
}

impl Motion {
    /// `spot` as one of a group about `pivot`. A planet is never turned, and only a prop is scaled.
    pub fn apply(self, spot: Spot, pivot: Vec3, sim: &Sim) -> Spot {
        let (mut pose, is_planet) = (spot.pose, spot.kind == EntityKind::Planet);
        match self {
            Self::Slide(from, to) if is_planet => pose.translation += to - from,
            Self::Slide(from, to) => pose = ground::carry(sim, pose, from, to),
            Self::Shift(by) => pose.translation += by,
            Self::Turn(by) => pose.rotate_around(pivot, by),
            Self::Stretch(by) => {
                pose.scale = (pose.scale * by).clamp(Vec3::splat(SCALES[0]), Vec3::splat(SCALES[1]));
                if by.min_element() == by.max_element() {
                    pose.translation = pivot + (pose.translation - pivot) * by;
                }
            }
        }
        pose.rotation = if is_planet { spot.pose.rotation } else { pose.rotation.normalize() };
        pose.scale = if spot.kind == EntityKind::Prop { pose.scale } else { Vec3::ONE };
        Spot { pose, ..spot }
    }
}

/// A handle that is being dragged.
pub struct HandleDrag {
    /// As it was when it was taken.
    pub gizmo: Gizmo,
    pub handle: Handle,
    pub start: Pos2,
    pub selection: Vec<(String, Spot)>,
}

impl HandleDrag {
    /// The motion that the pointer asks for, and a few words that say how much.
    pub fn motion(&self, pointer: Pos2, snaps: bool, sim: &Sim, viewport: &Viewport) -> Option<(Motion, String)> {
        let (gizmo, middle) = (self.gizmo, viewport.project(self.gizmo.pivot)?);
        let snap = |amount: f32, step: f32| if snaps { (amount / step).round() * step } else { amount };
        // How many arms' lengths the pointer has gone along an arm, as that looks on the screen.
        let arms = |index| {
            let arm = viewport.project(gizmo.pivot + gizmo.axis(index) * gizmo.arm)? - middle;
            Some((pointer - self.start).dot(arm) / arm.length_sq().max(100.0))
        };
        Some(match (gizmo.job, self.handle) {
            (Job::Turn, Some(index)) => {
                let clockwise = (pointer - middle).angle() - (self.start - middle).angle();
                let degrees = clockwise.to_degrees() * gizmo.axis(index).dot(gizmo.pivot - viewport.eye()).signum();
                let degrees = snap((degrees + 180.0).rem_euclid(360.0) - 180.0, SNAPS.1);
                (Motion::Turn(Quat::from_axis_angle(gizmo.axis(index), degrees.to_radians())), format!("{degrees:.0}°"))
            }
            (Job::Scale, handle) => {
                let outward = (pointer - self.start).dot(egui::vec2(1.0, -1.0)) / ARM;
                let factor = snap(handle.map_or(Some(outward), arms)?.exp2(), SNAPS.2).max(SCALES[0]);
                let axes = handle.map_or(Vec3::ONE, |index| Vec3::AXES[index]);
                (Motion::Stretch(Vec3::ONE + axes * (factor - 1.0)), format!("× {factor:.2}"))
            }
            (_, Some(index)) => {
                let (meters, axis) = (snap(arms(index)? * gizmo.arm, SNAPS.0), gizmo.axis(index));
                let is_level = axis.dot(ground::up(sim, gizmo.pivot)).abs() < 0.1;
                let motion = if is_level {
                    Motion::Slide(gizmo.pivot, gizmo.pivot + axis * meters)
                } else {
                    Motion::Shift(axis * meters)
                };
                (motion, format!("{meters:.2} m"))
            }
            (_, None) => {
                let (from, to) = self.slide(middle, middle + (pointer - self.start), sim, viewport)?;
                (Motion::Slide(gizmo.pivot, gizmo.pivot + to - from), format!("{:.2} m", from.distance(to)))
            }
        })
    }

    /// The points under two places on the screen: of the ground, or else of a plane through the pivot.
    fn slide(&self, from: Pos2, to: Pos2, sim: &Sim, viewport: &Viewport) -> Option<(Vec3, Vec3)> {
        let (pivot, from, to) = (self.gizmo.pivot, viewport.ray_through(from)?, viewport.ray_through(to)?);
        let has_planet = self.selection.iter().any(|(_, spot)| spot.kind == EntityKind::Planet);
        let land = |ray: Ray3d| sim.raycast_among(ray.origin, *ray.direction, REACH, |_| false).map(|hit| hit.position);
        if let Some(start) = land(from).filter(|start| !has_planet && start.distance(pivot) < 3.0 * self.gizmo.arm) {
            return Some((start, land(to)?));
        }
        let normal = Some(ground::up(sim, pivot)).filter(|up| up.dot(*from.direction).abs() > 0.15);
        Some((pivot, ground::on_plane(to, pivot, normal.unwrap_or(*from.direction))?))
    }
}
