//! What the pointer and the keys do in the world.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Modifiers, PointerButton, Pos2, Response};
use starloom_kinds::{EntityId, Planet, Prop};
use starloom_sim::EntityKind;

use super::drag::HandleDrag;
use super::gizmo::{Gizmo, Handle};
use super::placements::{PlacedEntity, clearance};
use super::route_tool::RouteDrag;
use super::{PlacingContext, PlacingTab, Tool, ground, lasso};
use crate::frame::{self, REACH};

/// Where there is nothing to put an entity on, it goes this far from the camera.
const ARMS_LENGTH: f32 = 30.0;

/// What the left button is doing.
pub enum Drag {
    Handle(HandleDrag),
    Lasso(Vec<Pos2>),
    Route(RouteDrag),
}

/// The word for a drag in the list of steps to undo.
fn verb(mode: TransformGizmoMode) -> &'static str {
    match mode {
        TransformGizmoMode::Translate => "move",
        TransformGizmoMode::Rotate => "turn",
        TransformGizmoMode::Scale => "scale",
    }
}

impl PlacingTab {
    pub fn use_keys(&mut self, gui: &egui::Context, context: &PlacingContext) {
        if gui.text_edit_focused() || self.drag.is_some() {
            return;
        }
        let pressed = |modifiers, key| gui.input_mut(|input| input.consume_key(modifiers, key));
        for (tool, _, key) in Tool::ALL {
            self.tool = if frame::pressed(gui, key) { tool } else { self.tool };
        }
        let wants_removal = pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::NONE, Key::Backspace);
        self.routes.selected.take_if(|point| !self.placements.selected.contains(&point.route.0));
        match self.tool {
            Tool::Wall if wants_removal => _ = self.walls.points.pop(),
            Tool::Wall if pressed(Modifiers::NONE, Key::Enter) => self.raise_walls(context),
            tool if wants_removal && (tool == Tool::Route || self.routes.selected.is_some()) => {
                self.remove_route_point()
            }
            _ if wants_removal => self.delete(),
            _ if pressed(Modifiers::COMMAND, Key::D) => self.clone_selection(context),
            _ if pressed(Modifiers::COMMAND, Key::A) => {
                self.placements.selected = self.placements.entities.keys().cloned().collect()
            }
            Tool::Handles(_) if frame::pressed(gui, Key::Escape) => self.placements.selected.clear(),
            _ if frame::pressed(gui, Key::Escape) => self.tool = Tool::default(),
            _ => {}
        }
        if self.tool != Tool::Wall {
            self.walls.points.clear();
        }
    }

    pub fn use_pointer(&mut self, view: &Response, context: &PlacingContext) {
        match self.tool {
            Tool::Handles(_) | Tool::Route => self.handle(view, context),
            Tool::Add if view.clicked() => {
                let placed = self.entity_at_cursor(context);
                self.placements.add("place", placed, context.mode, context.pack.as_deref());
            }
            Tool::Wall if view.clicked() => self.extend_wall(view, context),
            Tool::Add | Tool::Wall => {}
        }
    }

    /// A click adds a point. On the first point it closes the wall, and on that or the last it raises it.
    fn extend_wall(&mut self, view: &Response, context: &PlacingContext) {
        let is_clicked = |point: &Vec3| {
            context
                .viewport
                .project(*point)
                .zip(view.hover_pos())
                .is_some_and(|(at, pointer)| at.distance(pointer) < 10.0)
        };
        let first = self.walls.points.first().copied().filter(is_clicked);
        let is_last = self.walls.points.last().is_some_and(is_clicked);
        if !is_last {
            self.walls.points.extend(first.or_else(|| self.cursor(context)));
        }
        if is_last || first.is_some() {
            self.raise_walls(context);
        }
    }

    /// The place under the pointer: on the ground or a prop that can be seen, else on the floor of a world with no
    /// ground, else at arm's length.
    pub fn cursor(&self, context: &PlacingContext) -> Option<Vec3> {
        let ray = context.viewport.ray?;
        let is_surface = |id: EntityId| {
            let prop =
                context.match_view.current.entity(id).and_then(|entity| context.match_view.definition::<Prop>(entity));
            self.tool != Tool::Wall && prop.is_some_and(|prop| prop.visible)
        };
        let hit = context.sim.raycast_among(ray.origin, *ray.direction, REACH, is_surface).map(|hit| hit.position);
        let floor = || match context.sim.ground_below(ray.origin) {
            Some(_) => None,
            None => ground::on_plane(ray, Vec3::ZERO, ground::up(context.sim, ray.origin)),
        };
        Some(
            hit.or_else(|| floor().filter(|it| it.distance(ray.origin) < 10.0 * ARMS_LENGTH))
                .unwrap_or(ray.get_point(ARMS_LENGTH)),
        )
    }

    /// What a click would add. It faces the camera.
    pub fn entity_at_cursor(&self, context: &PlacingContext) -> Option<PlacedEntity> {
        let ((kind, definition), point, ray) = (self.chosen_definition?, self.cursor(context)?, context.viewport.ray?);
        // One that is only a parent cannot be placed.
        let definition = context.catalog.current_id(kind, definition)?;
        let (kind, up) = (EntityKind::named(kind)?, ground::up(context.sim, point));
        // The same heading all over the screen, so that entities added side by side line up.
        let view = context.viewport.response.as_ref()?.rect;
        let toward_camera = -*context.viewport.ray_through(view.center_top())?.direction;
        let planet = if kind == EntityKind::Planet { context.catalog.get::<Planet>(definition) } else { None };
        let pose = match planet {
            Some(planet) if context.viewport.hit.is_some() => {
                Transform::from_translation(point + up * planet.radius * 3.0)
            }
            Some(planet) => Transform::from_translation(ray.get_point(planet.radius * 6.0)),
            None => {
                ground::standing(context.sim, point + up * clearance(context.catalog, kind, definition), toward_camera)
            }
        };
        Some(PlacedEntity { kind, definition, pose, team: if planet.is_some() { None } else { self.team } })
    }

    /// The nearest placed entity on the line through a point of the screen: where it starts, or where it has got to.
    pub fn key_at(&mut self, at: Pos2, context: &PlacingContext) -> Option<String> {
        let ray = context.viewport.ray_through(at)?;
        let ground = context
            .sim
            .raycast_among(ray.origin, *ray.direction, REACH, |_| false)
            .map_or(f32::MAX, |hit| hit.distance);
        let mut nearest: Option<((bool, f32), &String)> = None;
        for (key, placed) in self.placements.entities.iter().filter(|(_, placed)| placed.kind != EntityKind::Planet) {
            let extent = self.bounds.get(context.catalog, placed.kind, placed.definition);
            let poses = [Some(placed.pose), context.living(key).map(|entity| context.match_view.pose(entity))];
            for distance in
                poses.into_iter().flatten().filter_map(|pose| extent.cast(pose, ray)).filter(|it| *it < ground + 0.5)
            {
                // What can be seen through a wall is picked before the wall.
                let rank = (context.is_invisible(placed), distance);
                nearest = nearest.filter(|(best, _)| *best <= rank).or(Some((rank, key)));
            }
        }
        nearest.map(|(_, key)| key.clone())
    }

    pub fn gizmo(&self, gizmo_mode: TransformGizmoMode, context: &PlacingContext) -> Option<Gizmo> {
        Gizmo::new(gizmo_mode, &self.placements.selection(), context.sim)
    }

    /// A click on an entity, here or in the list. With Shift it joins or leaves the selection.
    pub fn pick(&mut self, key: Option<String>, adds: bool) {
        if !adds {
            self.placements.selected.clear();
        }
        let fresh = key.filter(|key| !self.placements.selected.remove(key));
        self.placements.selected.extend(fresh);
    }

    fn handle(&mut self, view: &Response, context: &PlacingContext) {
        let (origin, modifiers, cancels) =
            view.ctx.input(|it| (it.pointer.press_origin(), it.modifiers, it.key_pressed(Key::Escape)));
        let pointer = view.interact_pointer_pos();
        if view.clicked()
            && let Some(at) = pointer
            && !self.click_route(at, context)
        {
            if self.tool == Tool::Route {
                self.extend_route(at, context);
            } else {
                let key = self.key_at(at, context);
                self.pick(key, modifiers.shift);
            }
        }
        if view.drag_started_by(PointerButton::Primary)
            && let Some(start) = origin
        {
            self.drag = self.begin_route_drag(start, context).or_else(|| match self.tool {
                Tool::Handles(gizmo_mode) => Some(self.begin_drag(gizmo_mode, start, modifiers.shift, context)),
                _ => None,
            });
        }
        self.drag_route(cancels, modifiers.command, context);
        let is_over = cancels || !view.dragged_by(PointerButton::Primary);
        match (&mut self.drag, pointer) {
            (Some(Drag::Handle(drag)), _) if cancels => {
                drag.selection
                    .iter()
                    .for_each(|(key, placed)| self.placements.put(verb(drag.gizmo.mode), key, Some(*placed)));
            }
            (Some(Drag::Handle(drag)), Some(pointer)) => {
                if let Some((motion, amount)) = drag.motion(pointer, modifiers.command, context) {
                    for (key, placed) in &drag.selection {
                        let moved = motion.apply(*placed, drag.gizmo.pose.translation, context.sim);
                        self.placements.put(verb(drag.gizmo.mode), key, Some(moved));
                    }
                    self.amount = amount;
                }
            }
            (Some(Drag::Lasso(points)), Some(pointer))
                if points.last().is_none_or(|last| last.distance(pointer) > 4.0) =>
            {
                points.push(pointer)
            }
            _ => {}
        }
        if is_over
            && let Some(Drag::Lasso(points)) = self.drag.take()
            && !cancels
        {
            self.select_within(&lasso::outline(points), modifiers.shift, context);
        }
    }

    /// A drag takes a handle, or slides the entity that it starts on, or else draws a lasso.
    fn begin_drag(
        &mut self,
        gizmo_mode: TransformGizmoMode,
        start: Pos2,
        adds: bool,
        context: &PlacingContext,
    ) -> Drag {
        let axis = context.gizmo.dragged.map(|(axis, _)| axis);
        let mut held = self
            .gizmo(gizmo_mode, context)
            .and_then(|gizmo| Some((gizmo, gizmo.handle_at(start, axis, context.viewport)?)));
        // A drag that has just missed a point of a route must not carry off the floor under it.
        let shows_route = self.placements.selected.iter().any(|key| self.routes.of(key).next().is_some());
        if held.is_none()
            && !adds
            && let Some(key) = self.key_at(start, context)
            && (!shows_route || self.placements.selected.contains(&key))
        {
            if !self.placements.selected.contains(&key) {
                self.pick(Some(key), false);
            }
            held = self.gizmo(TransformGizmoMode::Translate, context).map(|gizmo| (gizmo, Handle::Middle));
        }
        let handle_drag =
            |(gizmo, handle)| Drag::Handle(HandleDrag { gizmo, handle, start, selection: self.placements.selection() });
        held.map_or(Drag::Lasso(vec![start]), handle_drag)
    }

    fn select_within(&mut self, outline: &[Pos2], adds: bool, context: &PlacingContext) {
        self.pick(None, adds);
        for (key, placed) in self.placements.entities.iter().filter(|(_, placed)| placed.kind != EntityKind::Planet) {
            let middle = placed.pose * self.bounds.get(context.catalog, placed.kind, placed.definition).center;
            if context.viewport.project(middle).is_some_and(|at| lasso::encloses(outline, at))
                && context.can_see(middle)
            {
                self.placements.selected.insert(key.clone());
            }
        }
    }
}
