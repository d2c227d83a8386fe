//! What dragging a handle, or an entity itself, does to the selection.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};
use starloom_sim::{EntityKind, Sim};

use super::gizmo::{Gizmo, Handle, SNAP_SCALE};
use super::placements::{PlacedEntity, SCALES};
use super::{PlacingContext, ground};
use crate::frame::{REACH, Viewport};

/// Dragging the middle handle this many points up or to the right doubles the scale.
const DOUBLING: f32 = 80.0;

/// What a drag has done so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DragMotion {
    /// Along the ground, from one point to another.
    Slide(Vec3, Vec3),
    /// In a straight line.
    Shift(Vec3),
    Turn(Quat),
    Stretch(Vec3),
}

impl DragMotion {
    /// What takes the gizmo from one pose to another, and a few words that say how much. A level move follows the ground.
    pub fn between(from: Transform, to: Transform, mode: TransformGizmoMode, sim: &Sim) -> (Self, String) {
        match mode {
            TransformGizmoMode::Translate => {
                let by = to.translation - from.translation;
                let is_level = by.dot(ground::up(sim, from.translation)).abs() < 0.1 * by.length();
                let motion = if is_level { Self::Slide(from.translation, to.translation) } else { Self::Shift(by) };
                (motion, format!("{:.2} m", by.length()))
            }
            TransformGizmoMode::Rotate => {
                let degrees = from.rotation.angle_between(to.rotation).to_degrees();
                (Self::Turn(to.rotation * from.rotation.inverse()), format!("{degrees:.0}°"))
            }
            TransformGizmoMode::Scale => (Self::Stretch(to.scale), format!("× {:.2}", to.scale.element_product())),
        }
    }

    /// `placed` as one of a group about `pivot`. A planet is never turned, and only a prop is scaled.
    pub fn apply(self, placed: PlacedEntity, pivot: Vec3, sim: &Sim) -> PlacedEntity {
        let (mut pose, is_planet) = (placed.pose, placed.kind == EntityKind::Planet);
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
        pose.rotation = if is_planet { placed.pose.rotation } else { pose.rotation.normalize() };
        pose.scale = if placed.kind == EntityKind::Prop { pose.scale } else { Vec3::ONE };
        PlacedEntity { pose, ..placed }
    }
}

/// A handle that is being dragged.
pub struct HandleDrag {
    /// As it was when it was taken.
    pub gizmo: Gizmo,
    pub handle: Handle,
    pub start: Pos2,
    pub selection: Vec<(String, PlacedEntity)>,
}

impl HandleDrag {
    /// The motion that the pointer asks for, and a few words that say how much.
    pub fn motion(&self, pointer: Pos2, snaps: bool, context: &PlacingContext) -> Option<(DragMotion, String)> {
        let (pivot, PlacingContext { sim, viewport, .. }) = (self.gizmo.pose.translation, context);
        Some(match (self.handle, self.gizmo.mode) {
            (Handle::Middle, TransformGizmoMode::Scale) => {
                let factor = ((pointer - self.start).dot(egui::vec2(1.0, -1.0)) / DOUBLING).exp2();
                let factor = if snaps { (factor / SNAP_SCALE).round().max(1.0) * SNAP_SCALE } else { factor };
                (DragMotion::Stretch(Vec3::splat(factor.max(SCALES[0]))), format!("× {factor:.2}"))
            }
            (Handle::Middle, _) => {
                let middle = viewport.project(pivot)?;
                let (from, to) = self.slide(middle, middle + (pointer - self.start), sim, viewport)?;
                (DragMotion::Slide(pivot, pivot + to - from), format!("{:.2} m", from.distance(to)))
            }
            (Handle::Axis(_), mode) => DragMotion::between(self.gizmo.pose, context.gizmo.dragged?.1, mode, sim),
        })
    }

    /// The points under two places on the screen: of the ground, or else of a plane through the pivot.
    fn slide(&self, from: Pos2, to: Pos2, sim: &Sim, viewport: &Viewport) -> Option<(Vec3, Vec3)> {
        let (pivot, from, to) = (self.gizmo.pose.translation, viewport.ray_through(from)?, viewport.ray_through(to)?);
        let has_planet = self.selection.iter().any(|(_, placed)| placed.kind == EntityKind::Planet);
        let land = |ray: Ray3d| sim.raycast_among(ray.origin, *ray.direction, REACH, |_| false).map(|hit| hit.position);
        let near = 3.0 * self.gizmo.arm(viewport);
        if !has_planet && let Some(start) = land(from).filter(|start| start.distance(pivot) < near) {
            return Some((start, land(to)?));
        }
        let normal = Some(ground::up(sim, pivot)).filter(|up| up.dot(*from.direction).abs() > 0.15);
        Some((pivot, ground::on_plane(to, pivot, normal.unwrap_or(*from.direction))?))
    }
}
