//! The handles that move, turn and scale the selection.
//!
//! Bevy's `TransformGizmoPlugin` finds the handle under the pointer, drags it and snaps it. It works on one entity, so a
//! proxy stands for the whole selection. Its meshes need a second camera, which the software presenter does not show and
//! which would draw over the panels, so egui paints the handles.

use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::gizmos::transform_gizmo::{AXIS_START_OFFSET, VIEW_RING_MAJOR};
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;
use bevy_egui::egui::{self, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind};
use starloom_client::toolkit::MainCamera;
use starloom_client::toolkit::theme::{GOLD, NIGHT, TEXT};
use starloom_sim::Sim;

use super::ground;
use super::placements::PlacedEntity;
use crate::frame::{self, Tab, Viewport};

/// The length of an arm, as a fraction of its distance from the camera.
const ARM: f32 = 0.15;
/// How near the pointer must come to a handle, in points.
const GRIP: f32 = 11.0;
pub const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(255, 92, 92), Color32::from_rgb(130, 240, 110), Color32::from_rgb(96, 160, 255)];
const AXES: [TransformGizmoAxis; 3] = [TransformGizmoAxis::X, TransformGizmoAxis::Y, TransformGizmoAxis::Z];
/// The steps while Ctrl is held.
pub const SNAP_METERS: f32 = 0.5;
const SNAP_DEGREES: f32 = 15.0;
pub const SNAP_SCALE: f32 = 0.25;

pub fn plugin(app: &mut App) {
    let systems = TransformGizmoSystems.run_if(frame::showing(Tab::Placing)).before(EguiPostUpdateSet::EndPass);
    app.add_plugins(TransformGizmoPlugin).configure_sets(PostUpdate, systems).add_systems(PostStartup, set_up);
    // Bevy spawns its meshes and their camera if the settings are there at `Startup`.
    app.world_mut().remove_resource::<TransformGizmoSettings>();
}

fn set_up(mut commands: Commands, camera: Single<Entity, With<MainCamera>>) {
    commands.entity(*camera).insert(TransformGizmoCamera);
    commands.spawn((TransformGizmoFocus, Transform::IDENTITY));
    commands.insert_resource(TransformGizmoSettings {
        space: TransformGizmoSpace::Local,
        screen_scale_factor: ARM,
        axis_hit_distance: GRIP,
        confine_cursor: false,
        ..default()
    });
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    /// An arm or a ring, which Bevy drags.
    Axis(TransformGizmoAxis),
    /// Slides over the ground or scales evenly, neither of which Bevy's gizmo does.
    Middle,
}

/// What Bevy has made of the mouse in this frame.
#[derive(Clone, Copy)]
pub struct GizmoInput {
    pub hovered: Option<TransformGizmoAxis>,
    /// The handle that is held, and the pose to which it has taken the proxy.
    pub dragged: Option<(TransformGizmoAxis, Transform)>,
}

#[derive(SystemParam)]
pub struct GizmoProxy<'w, 's> {
    settings: ResMut<'w, TransformGizmoSettings>,
    state: Res<'w, TransformGizmoState>,
    pose: Single<'w, 's, &'static mut Transform, With<TransformGizmoFocus>>,
}

impl GizmoProxy<'_, '_> {
    pub fn input(&self) -> GizmoInput {
        GizmoInput { hovered: self.state.hovered_axis, dragged: self.state.axis.map(|axis| (axis, **self.pose)) }
    }

    /// Puts the proxy where the selection is, unless it is being dragged.
    pub fn follow(&mut self, gizmo: Gizmo, snaps: bool) {
        if !self.state.active {
            (**self.pose, self.settings.mode) = (gizmo.pose, gizmo.mode);
        }
        let step = |step| if snaps { Some(step) } else { None };
        self.settings.snap_translate = step(SNAP_METERS);
        self.settings.snap_rotate = step(SNAP_DEGREES.to_radians());
        self.settings.snap_scale = step(SNAP_SCALE);
    }
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub mode: TransformGizmoMode,
    pub pose: Transform,
}

impl Gizmo {
    /// One entity's gizmo has its axes. That of several stands upright in their middle.
    pub fn new(mode: TransformGizmoMode, selection: &[(String, PlacedEntity)], sim: &Sim) -> Option<Self> {
        let first = selection.first()?.1.pose;
        let pivot = selection.iter().map(|(_, placed)| placed.pose.translation).sum::<Vec3>() / selection.len() as f32;
        let is_own = selection.len() == 1 || mode == TransformGizmoMode::Scale;
        let rotation =
            if is_own { first.rotation } else { ground::standing(sim, pivot, first.rotation * Vec3::Z).rotation };
        Some(Self { mode, pose: Transform::from_translation(pivot).with_rotation(rotation) })
    }

    /// The length of an arm, in meters.
    pub fn arm(&self, viewport: &Viewport) -> f32 {
        ARM * self.pose.translation.distance(viewport.eye())
    }

    /// The handle at a point of the screen, where Bevy has found `axis`.
    pub fn handle_at(&self, point: Pos2, axis: Option<TransformGizmoAxis>, viewport: &Viewport) -> Option<Handle> {
        let is_central =
            viewport.project(self.pose.translation)?.distance(point) < GRIP || axis == Some(TransformGizmoAxis::View);
        if is_central && self.mode != TransformGizmoMode::Rotate {
            Some(Handle::Middle)
        } else {
            axis.map(Handle::Axis)
        }
    }

    pub fn paint(&self, painter: &Painter, viewport: &Viewport, lit: Option<Handle>) {
        let Some(middle) = viewport.project(self.pose.translation) else { return };
        let project = |offset: Vec3| viewport.project(self.pose.translation + offset * self.arm(viewport));
        let color = |handle, own| if lit == Some(handle) { GOLD } else { own };
        let line = |points: Vec<Pos2>, color| {
            painter.add(Shape::line(points.clone(), (5.0, NIGHT.gamma_multiply(0.6))));
            painter.add(Shape::line(points, (2.5, color)));
        };
        let ring = |normal: Vec3, radius: f32, color| {
            let spoke = normal.any_orthonormal_vector() * radius;
            let spokes = (0..=48).map(|step| Quat::from_axis_angle(normal, step as f32 / 48.0 * TAU) * spoke);
            line(spokes.filter_map(project).collect(), color);
        };
        let edge = Stroke::new(1.5, NIGHT);
        for ((axis, direction), own) in AXES.into_iter().zip(Vec3::AXES).zip(AXIS_COLORS) {
            let (direction, color) = (self.pose.rotation * direction, color(Handle::Axis(axis), own));
            if self.mode == TransformGizmoMode::Rotate {
                ring(direction, 1.0, color);
            } else if let Some((root, tip)) = project(direction * AXIS_START_OFFSET).zip(project(direction)) {
                line(vec![root, tip], color);
                let along = (tip - middle).normalized();
                let (ahead, aside) = (along * 10.0, along.rot90() * 6.0);
                if self.mode == TransformGizmoMode::Translate {
                    painter.add(Shape::convex_polygon(vec![tip + ahead, tip - aside, tip + aside], color, edge));
                } else {
                    let knob = Rect::from_center_size(tip, egui::Vec2::splat(11.0));
                    painter.rect(knob, 1.0, color, edge, StrokeKind::Outside);
                }
            }
        }
        if self.mode == TransformGizmoMode::Rotate {
            ring(viewport.forward(), VIEW_RING_MAJOR, color(Handle::Axis(TransformGizmoAxis::View), TEXT));
        } else {
            painter.circle(middle, 7.0, color(Handle::Middle, TEXT), edge);
        }
    }
}
