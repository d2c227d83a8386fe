//! Routes in the world and in the dock: drawing them, and dragging, adding and removing their points.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, CursorIcon, FontId, Pos2, Stroke, TextEdit, Ui};
use starloom_client::toolkit::theme::{DIM, GOLD, NIGHT, TEXT};
use starloom_kinds::Mode;
use starloom_pack::printable;
use starloom_sim::EntityKind;

use super::gizmo::SNAP_METERS;
use super::outlines::WorldPainter;
use super::placements::rounded;
use super::pointer_input::Drag;
use super::routes::{RouteId, RoutePoint};
use super::{PlacingContext, PlacingTab, Tool, ground};
use crate::frame::style;

/// The param that a new route is written to, unless another is typed.
pub const USUAL_NAME: &str = "waypoints";
const ROUTE: Color32 = Color32::from_rgb(90, 225, 205);
/// How near the pointer must come to a point, on the screen.
const GRIP: f32 = 13.0;
/// A point that would cover the middle handle of the gizmo is shown this far from its place.
const ASIDE: egui::Vec2 = egui::vec2(-20.0, 18.0);
/// Past this many points, only the routes of the selected are drawn.
const MAX_POINTS: usize = 3000;
/// On a planet, a leg is drawn in so many pieces, so that it follows the ground.
const PIECES: u8 = 8;

/// Something of a route that can be dragged: a point, or the middle of a leg, which gives a new point there.
#[derive(Clone, PartialEq)]
pub struct RouteHandle {
    pub point: RoutePoint,
    pub is_new: bool,
}

pub struct RouteDrag {
    handle: RouteHandle,
    before: Vec<DVec3>,
}

/// A place on the leg between two points.
fn along(context: &PlacingContext, [from, to]: [Vec3; 2], share: f32) -> Vec3 {
    let lift = |point: Vec3| Some((point - context.sim.ground_below(point)?).dot(ground::up(context.sim, point)));
    let point = from.lerp(to, share);
    match (context.sim.ground_below(point), lift(from), lift(to)) {
        (Some(floor), Some(first), Some(last)) => floor + ground::up(context.sim, floor) * first.lerp(last, share),
        _ => point,
    }
}

/// Each point with the next. The last leads back to the first, unless that would be the same leg again.
fn legs(points: &[DVec3]) -> impl Iterator<Item = [Vec3; 2]> {
    let count = if points.len() > 2 { points.len() } else { points.len().saturating_sub(1) };
    (0..count).map(|index| [index, (index + 1) % points.len()].map(|index| points[index].as_vec3()))
}

impl PlacingTab {
    /// The route that the Route tool adds to, if one entity that can have a tree is selected.
    fn current_route(&self) -> Option<RouteId> {
        let [(key, placed)] = &self.placements.selection()[..] else { return None };
        matches!(placed.kind, EntityKind::Character | EntityKind::Vehicle)
            .then(|| (key.clone(), self.route_name.trim().to_owned()))
    }

    /// The handles of the selected entities' routes, and where they are on the screen.
    fn route_handles(&self, context: &PlacingContext) -> Vec<(RouteHandle, Pos2)> {
        let gizmo = if let Tool::Handles(mode) = self.tool { self.gizmo(mode, context) } else { None };
        let middle = gizmo.and_then(|gizmo| context.viewport.project(gizmo.pose.translation));
        let aside = |at: Pos2| middle.filter(|middle| middle.distance(at) < GRIP).map_or(at, |middle| middle + ASIDE);
        let mut handles = Vec::new();
        for (route, points) in self.placements.selected.iter().flat_map(|key| self.routes.of(key)) {
            let middles = legs(points).zip(1..).map(|(leg, index)| (along(context, leg, 0.5), index, true));
            let own = points.iter().zip(0..).map(|(point, index)| (point.as_vec3(), index, false));
            for (place, index, is_new) in middles.chain(own).filter(|&(place, ..)| context.can_see(place)) {
                let handle = RouteHandle { point: RoutePoint { route: route.clone(), index }, is_new };
                handles.extend(context.viewport.project(place).map(|at| (handle, aside(at))));
            }
        }
        handles
    }

    pub fn route_handle_at(&self, pointer: Pos2, context: &PlacingContext) -> Option<RouteHandle> {
        let near = self.route_handles(context).into_iter().filter(|(_, at)| at.distance(pointer) < GRIP);
        near.min_by_key(|(handle, at)| (handle.is_new, at.distance(pointer) as u32)).map(|(handle, _)| handle)
    }

    pub fn begin_route_drag(&self, start: Pos2, context: &PlacingContext) -> Option<Drag> {
        let handle = self.route_handle_at(start, context)?;
        Some(Drag::Route(RouteDrag { before: self.routes.points(&handle.point.route), handle }))
    }

    /// Puts the dragged point under the pointer, or gives the drag up.
    pub fn drag_route(&mut self, cancels: bool, snaps: bool, context: &PlacingContext) {
        let Some(Drag::Route(drag)) = &self.drag else { return };
        let Some(mut place) = self.cursor(context) else { return };
        let (RouteHandle { point, is_new }, mut points) = (&drag.handle, drag.before.clone());
        if snaps {
            let step = (place / SNAP_METERS).round() * SNAP_METERS - place;
            place += step.reject_from_normalized(ground::up(context.sim, place));
        }
        if !cancels {
            points.splice(point.index..point.index + usize::from(!is_new), [rounded(place)]);
        }
        self.routes.put(if *is_new { "add a point to" } else { "move a point of" }, &point.route, points);
        self.routes.selected = (!cancels).then(|| point.clone());
    }

    /// A click on a handle selects its point, adding that first if it is new. Returns whether there was one.
    pub fn click_route(&mut self, pointer: Pos2, context: &PlacingContext) -> bool {
        self.routes.selected = None;
        let Some(RouteHandle { point, is_new }) = self.route_handle_at(pointer, context) else { return false };
        let mut points = self.routes.points(&point.route);
        let leg = is_new.then(|| legs(&points).nth(point.index - 1)).flatten();
        if let Some(leg) = leg {
            points.insert(point.index, rounded(along(context, leg, 0.5)));
            self.routes.put("add a point to", &point.route, points);
        }
        (self.route_name, self.routes.selected) = (point.route.1.clone(), Some(point));
        true
    }

    /// A click of the Route tool on a character or a vehicle selects it, and one on the ground adds a point.
    pub fn extend_route(&mut self, pointer: Pos2, context: &PlacingContext) {
        let can_walk = |kind| matches!(kind, EntityKind::Character | EntityKind::Vehicle);
        let key = self.key_at(pointer, context).filter(|key| can_walk(self.placements.entities[key].kind));
        if let Some(key) = key {
            self.pick(Some(key), false);
        } else if let Some((route, place)) = self.current_route().zip(self.cursor(context))
            && self.route_problem(&route, context).is_none()
        {
            self.routes.append(&route, place);
        }
    }

    /// Why no point can be added to a route.
    fn route_problem(&self, route: &RouteId, context: &PlacingContext) -> Option<&'static str> {
        let (key, name) = route;
        let value = context.catalog.get::<Mode>(context.mode)?.placed.get(key)?.params.0.get(name);
        let is_other = value.is_some_and(|it| it.as_array().is_none_or(|list| !list.is_empty()));
        if name.is_empty() {
            return Some("Type the name of the param that is to hold the route.");
        }
        (is_other && !self.routes.all.contains_key(route)).then_some("That param holds something else.")
    }

    pub fn paint_routes(&self, painter: &WorldPainter, pointer: Option<Pos2>) {
        let (context, mut room) = (painter.context, MAX_POINTS);
        for ((key, _), points) in &self.routes.all {
            let is_selected = self.placements.selected.contains(key);
            room = room.saturating_sub(points.len());
            if !is_selected && (room == 0 || !self.placements.entities.contains_key(key)) {
                continue;
            }
            let (width, color) = if is_selected { (2.5, ROUTE) } else { (1.5, ROUTE.gamma_multiply(0.45)) };
            for (leg, number) in legs(points).zip(1..).filter(|(leg, _)| leg.iter().any(|&end| context.can_see(end))) {
                let pieces = (0..=PIECES).map(|piece| along(context, leg, f32::from(piece) / f32::from(PIECES)));
                let is_way_back = number == points.len();
                painter.line(pieces, if is_way_back { (1.0, color.gamma_multiply(0.7)) } else { (width, color) });
            }
        }
        if !matches!(self.tool, Tool::Handles(_) | Tool::Route) {
            return;
        }
        let hovered = pointer.filter(|_| self.drag.is_none()).and_then(|at| self.route_handle_at(at, context));
        for (handle, at) in self.route_handles(context) {
            let is_selected = !handle.is_new && self.routes.selected.as_ref() == Some(&handle.point);
            let color = if hovered.as_ref() == Some(&handle) { TEXT } else { ROUTE };
            let color = if is_selected { GOLD } else { color };
            let (radius, fill, ink, text) = match handle.is_new {
                true => (6.0, NIGHT, color, "+".to_owned()),
                false => (9.0, color, NIGHT, (handle.point.index + 1).to_string()),
            };
            painter.screen.circle(at, radius, fill, Stroke::new(1.2, ink));
            painter.screen.text(at, Align2::CENTER_CENTER, text, FontId::proportional(11.5), ink);
        }
        if let Some(RouteHandle { point, is_new }) = &hovered {
            let what = if *is_new { "add a point".to_owned() } else { format!("point {}", point.index + 1) };
            painter.label(pointer, &format!("{}: {what}", point.route.1), ROUTE);
            painter.screen.ctx().set_cursor_icon(CursorIcon::Grab);
        }
    }

    pub fn route_options(&mut self, ui: &mut Ui, context: &PlacingContext) {
        let Some(current) = self.current_route() else {
            style::hint(ui, "Click a placed character or vehicle, to give it a route or to change one.");
            return;
        };
        style::hint(
            ui,
            "Click the ground to add a point at the end. Drag a point to move it, or a + to add one between two.",
        );
        style::hint(ui, "Delete takes out the selected point, or else the last.");
        ui.add_space(6.0);
        style::code(ui, &current.0, GOLD);
        ui.horizontal(|ui| {
            ui.colored_label(DIM, "Param");
            ui.add(TextEdit::singleline(&mut self.route_name).char_limit(100)).on_hover_text(
                "Its tree reads the route from this key of `agent.params`. Type another for a second route.",
            );
        });
        self.route_problem(&current, context).into_iter().for_each(|problem| _ = style::hint(ui, problem));
        let routes: Vec<_> = self.routes.of(&current.0).map(|(route, points)| (route.clone(), points.len())).collect();
        for (route, count) in routes {
            ui.horizontal(|ui| {
                let text = format!("{}: {count} point{}", printable(&route.1), if count == 1 { "" } else { "s" });
                if ui.selectable_label(route == current, text).clicked() {
                    self.route_name.clone_from(&route.1);
                }
                if ui.small_button("×").on_hover_text("Remove this route").clicked() {
                    self.routes.put("remove", &route, Vec::new());
                }
            });
        }
    }

    /// Takes out the selected point. With the Route tool and none selected, it is the last.
    pub fn remove_route_point(&mut self) {
        let last = |route| Some(RoutePoint { index: self.routes.points(&route).len().checked_sub(1)?, route });
        if let Some(point) = self.routes.selected.clone().or_else(|| self.current_route().and_then(last)) {
            self.routes.remove(&point);
        }
    }
}
