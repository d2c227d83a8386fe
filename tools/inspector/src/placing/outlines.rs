//! What is drawn over the world: outlines, invisible walls, the lasso and the gizmo.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, CursorIcon, Painter, Pos2, Response, Shape, Stroke};
use starloom_client::toolkit::theme::{ACCENT, BAD, GOLD, TEXT};
use starloom_kinds::{ColliderShape, Prop};
use starloom_pack::printable;
use starloom_sim::EntityKind;

use super::extent::BoundingBox;
use super::placements::PlacedEntity;
use super::pointer_input::Drag;
use super::{PlacingContext, PlacingTab, Tool, lasso};
use crate::world::tag;

const WALL: Color32 = Color32::from_rgb(214, 140, 255);
/// The corners of each face, as [`BoundingBox::corners`] numbers them.
const FACES: [[usize; 4]; 6] = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
const UNIT_BOX: BoundingBox = BoundingBox { center: Vec3::new(0.0, 0.5, 0.0), size: Vec3::ONE };
/// Past this many outlines, only the selected get one.
const MAX_OUTLINES: usize = 1500;

pub struct WorldPainter<'a> {
    pub screen: Painter,
    pub context: &'a PlacingContext<'a>,
}

impl WorldPainter<'_> {
    /// Draws a line through the points, less the stretches that have an end behind the camera.
    pub fn line(&self, points: impl IntoIterator<Item = Vec3>, stroke: impl Into<Stroke> + Copy) {
        let points: Vec<_> = points.into_iter().map(|point| self.context.viewport.project(point)).collect();
        for ends in points.array_windows().filter_map(|&[one, other]| one.zip(other)) {
            self.screen.line_segment(ends.into(), stroke);
        }
    }

    fn cuboid(&self, extent: BoundingBox, pose: Transform, stroke: (f32, Color32), fill: f32) {
        let corners = extent.corners().map(|corner| pose * corner);
        for (corner, axis) in
            (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))).filter(|(corner, axis)| corner & axis == 0)
        {
            self.line([corners[corner], corners[corner | axis]], stroke);
        }
        if fill == 0.0 {
            return;
        }
        let project = |face: [usize; 4]| {
            face.iter().map(|&corner| self.context.viewport.project(corners[corner])).collect::<Option<Vec<_>>>()
        };
        // A mesh has no feathered edge, which on a face seen edge-on would shoot out in spikes.
        let mut mesh = egui::Mesh::default();
        for face in FACES.into_iter().filter_map(project) {
            let first = mesh.vertices.len() as u32;
            face.into_iter().for_each(|at| mesh.colored_vertex(at, stroke.1.gamma_multiply(fill)));
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
        }
        self.screen.add(mesh);
    }

    fn collider(&self, prop: &Prop, pose: Transform) {
        let (extent, stroke) = (BoundingBox::of_collider(prop, self.context.catalog), (1.5, ACCENT));
        let frame = Transform::from_translation(pose * extent.center).with_rotation(pose.rotation);
        let around = |step: u8| Vec2::from_angle(f32::from(step) / 24.0 * std::f32::consts::TAU);
        let ring = |place: &dyn Fn(Vec2) -> Vec3| self.line((0..=24).map(|step| frame * place(around(step))), stroke);
        let half = extent.size * pose.scale / 2.0;
        match prop.collider.shape {
            ColliderShape::None => {}
            ColliderShape::Box | ColliderShape::Mesh | ColliderShape::Convex => self.cuboid(extent, pose, stroke, 0.0),
            ColliderShape::Sphere => (0..3).for_each(|axis| {
                ring(&|at| (Vec3::AXES[axis] * at.x + Vec3::AXES[(axis + 1) % 3] * at.y) * half.max_element())
            }),
            ColliderShape::Cylinder | ColliderShape::Capsule => {
                let rim = |at: Vec2, side: f32| (vec3(at.x, 0.0, at.y) * half.x.max(half.z)).with_y(half.y * side);
                [-1.0, 1.0].into_iter().for_each(|side| ring(&|at| rim(at, side)));
                (0..4).for_each(|step| self.line([-1.0, 1.0].map(|side| frame * rim(around(step * 6), side)), stroke));
            }
        }
    }

    pub fn label(&self, at: Option<Pos2>, text: &str, color: Color32) {
        at.into_iter().for_each(|at| tag(&self.screen, at - egui::vec2(0.0, 16.0), &printable(text), color));
    }
}

impl PlacingTab {
    pub fn paint(&mut self, view: &Response, context: &PlacingContext) {
        let Some(screen) = context.viewport.painter() else { return };
        let (painter, pointer) = (WorldPainter { screen, context }, view.hover_pos().or(view.interact_pointer_pos()));
        if context.sim.is_in_past() {
            let at = view.rect.center_bottom();
            painter.label(Some(at), "The past: changes show once it plays on", GOLD);
        }
        let is_on_route = pointer.is_some_and(|at| self.route_handle_at(at, context).is_some());
        let is_idle = matches!(self.tool, Tool::Handles(_)) && self.drag.is_none() && !is_on_route;
        let hovered = if is_idle { pointer.and_then(|at| self.key_at(at, context)) } else { None };
        self.paint_outlines(&painter, hovered.as_ref());
        match self.tool {
            Tool::Handles(gizmo_mode) => self.paint_handles(&painter, gizmo_mode, pointer, hovered.as_ref()),
            Tool::Add => {
                if let Some(placed) = self.entity_at_cursor(context) {
                    let extent = self.bounds.get(context.catalog, placed.kind, placed.definition);
                    painter.cuboid(extent, placed.pose, (1.5, ACCENT), 0.1);
                }
            }
            Tool::Wall => self.paint_wall(&painter),
            Tool::Route => {}
        }
        self.paint_routes(&painter, pointer);
    }

    fn paint_outlines(&mut self, painter: &WorldPainter, hovered: Option<&String>) {
        let (context, near_view) = (painter.context, painter.screen.clip_rect().expand(300.0));
        let mut room = 0..MAX_OUTLINES;
        for (key, placed) in &self.placements.entities {
            let extent = self.bounds.get(context.catalog, placed.kind, placed.definition);
            let (middle, is_selected) = (placed.pose * extent.center, self.placements.selected.contains(key));
            let is_in_view = placed.kind != EntityKind::Planet
                && context.viewport.project(middle).is_some_and(|at| near_view.contains(at));
            if is_selected || (is_in_view && room.next().is_some() && context.can_see(middle)) {
                outline(painter, key, placed, extent, is_selected, hovered == Some(key));
            }
        }
    }

    fn paint_handles(
        &self,
        painter: &WorldPainter,
        gizmo_mode: TransformGizmoMode,
        pointer: Option<Pos2>,
        hovered: Option<&String>,
    ) {
        let (gizmo, viewport) = (self.gizmo(gizmo_mode, painter.context), painter.context.viewport);
        let lit = match &self.drag {
            Some(Drag::Handle(handle_drag)) => Some(handle_drag.handle),
            Some(Drag::Lasso(_) | Drag::Route(_)) => None,
            None => {
                gizmo.zip(pointer).and_then(|(gizmo, at)| gizmo.handle_at(at, painter.context.gizmo.hovered, viewport))
            }
        };
        if let Some(gizmo) = gizmo {
            gizmo.paint(&painter.screen, viewport, lit);
        }
        match (&self.drag, hovered) {
            (Some(Drag::Handle(_)), _) => painter.label(pointer, &self.amount, GOLD),
            (Some(Drag::Lasso(points)), _) => {
                painter.screen.add(Shape::closed_line(lasso::outline(points.clone()), (1.5, TEXT)));
            }
            (None, _) if lit.is_some() => painter.screen.ctx().set_cursor_icon(CursorIcon::Grab),
            (None, Some(key)) => painter.label(pointer, key, TEXT),
            (Some(Drag::Route(_)), _) | (None, None) => {}
        }
    }

    fn paint_wall(&self, painter: &WorldPainter) {
        let next = self.cursor(painter.context);
        for pose in self.walls.pieces(painter.context.sim, next) {
            painter.cuboid(UNIT_BOX, pose, (1.5, ACCENT), 0.12);
        }
        for at in self.walls.points.iter().chain(&next).filter_map(|&point| painter.context.viewport.project(point)) {
            painter.screen.circle_filled(at, 4.5, GOLD);
        }
    }
}

fn outline(
    painter: &WorldPainter,
    key: &str,
    placed: &PlacedEntity,
    extent: BoundingBox,
    is_selected: bool,
    is_hovered: bool,
) {
    let (living, is_invisible) = (painter.context.living(key), painter.context.is_invisible(placed));
    let stroke = match living {
        _ if is_selected => (2.0, GOLD),
        _ if is_hovered => (1.5, TEXT),
        None => (1.5, BAD),
        Some(_) if is_invisible => (1.5, WALL),
        Some(_) => (1.0, TEXT.gamma_multiply(0.4)),
    };
    if is_selected
        && !is_invisible
        && let Some(prop) = painter.context.prop(placed)
    {
        painter.collider(prop, placed.pose);
    }
    painter.cuboid(extent, placed.pose, stroke, if is_invisible { 0.2 } else { 0.0 });
    // A line leads from where an entity starts to where it has got to.
    if (is_selected || is_hovered)
        && let Some(entity) = living
    {
        painter.line([placed.pose.translation, painter.context.match_view.pose(entity).translation], (1.0, stroke.1));
    }
}
