//! The Placing tab: lays out the mode's `placed` with the pointer.
//!
//! The `placements` are the designer's copy of that map. `pointer_input` and `panel` change it, through `drag`, `walls` and
//! `ground`, and `outlines` draws it. `routes` and `route_tool` do the same for the lists of points in its `params`.
//! What differs is written to the pack, and the match follows by the ordinary hot
//! reload, so nothing here touches the simulation.

mod drag;
mod extent;
mod gizmo;
mod ground;
mod lasso;
mod outlines;
mod panel;
mod placements;
mod pointer_input;
mod route_tool;
mod routes;
#[cfg(test)]
mod tests;
mod walls;

use bevy::prelude::*;
use bevy_egui::egui::Key;
use starloom_client::toolkit::MatchView;
use starloom_edit::Change;
use starloom_host::Host;
use starloom_kinds::{EntityId, Id, Mode, Prop};
use starloom_loader::Catalog;
use starloom_sim::{EntityKind, EntityView, Sim};

use crate::definitions::{Address, Browser, Definitions};
use crate::editing::{PackEditor, owner};
use crate::frame::{self, Dock, Inspector, Tab, Viewport, style};
use crate::world::OrbitCamera;
use drag::DragMotion;
use extent::BoundingBoxCache;
use gizmo::{GizmoInput, GizmoProxy};
use panel::PanelRequest;
use placements::{PlacedEntity, Placements, clearance};
use pointer_input::Drag;
use routes::Routes;
use walls::{Walls, wall_prop};

pub fn plugin(app: &mut App) {
    let (clone_offset, route_name) = (Vec3::X * 3.0, route_tool::USUAL_NAME.to_owned());
    app.insert_resource(PlacingTab { clone_offset, route_name, ..default() }).add_plugins(gizmo::plugin);
    frame::add_tab(app, Tab::Placing, draw);
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Handles(TransformGizmoMode),
    Add,
    Wall,
    Route,
}

impl Tool {
    const ALL: [(Self, &str, Key); 6] = [
        (Self::Handles(TransformGizmoMode::Translate), "Move", Key::Num1),
        (Self::Handles(TransformGizmoMode::Rotate), "Turn", Key::Num2),
        (Self::Handles(TransformGizmoMode::Scale), "Scale", Key::Num3),
        (Self::Add, "Add", Key::Num4),
        (Self::Wall, "Wall", Key::Num5),
        (Self::Route, "Route", Key::Num6),
    ];
}

impl Default for Tool {
    fn default() -> Self {
        Self::Handles(TransformGizmoMode::Translate)
    }
}

#[derive(Resource, Default)]
struct PlacingTab {
    placements: Placements,
    /// The editor's revision and the match that the placements were read for.
    source: Option<(u64, u64)>,
    bounds: BoundingBoxCache,
    tool: Tool,
    drag: Option<Drag>,
    /// How far the drag has gone, in words.
    amount: String,
    search: String,
    clone_offset: Vec3,
    browser: Browser,
    /// What a click adds, and on which side.
    chosen_definition: Option<Address>,
    team: Option<Id>,
    walls: Walls,
    routes: Routes,
    /// The param that the Route tool adds points to.
    route_name: String,
    /// A key, and what has been typed over it.
    renaming: Option<(String, String)>,
    /// A definition that the placements' changes need.
    new_definition: Option<Change>,
}

/// All that the tools look at.
struct PlacingContext<'a> {
    sim: &'a Sim,
    match_view: &'a MatchView,
    viewport: &'a Viewport,
    gizmo: GizmoInput,
    catalog: &'a Catalog,
    mode: Id,
    /// The pack that is saved to.
    pack: Option<String>,
    /// In order of key.
    placed: Vec<(String, EntityId)>,
}

impl PlacingContext<'_> {
    fn living(&self, key: &str) -> Option<&EntityView> {
        let index = self.placed.binary_search_by(|(other, _)| other.as_str().cmp(key)).ok()?;
        self.match_view.current.entity(self.placed[index].1)
    }

    fn prop(&self, placed: &PlacedEntity) -> Option<&Prop> {
        if placed.kind == EntityKind::Prop { self.catalog.get::<Prop>(placed.definition).map(|it| &**it) } else { None }
    }

    fn is_invisible(&self, placed: &PlacedEntity) -> bool {
        self.prop(placed).is_some_and(|prop| !prop.visible)
    }

    /// Whether a point is on this side of every planet. Hills and trees do not count.
    fn can_see(&self, point: Vec3) -> bool {
        let eye = self.viewport.eye();
        (1..4u8).map(|step| point.lerp(eye, f32::from(step) / 8.0)).all(|between| {
            self.sim.ground_below(between).is_none_or(|floor| (between - floor).dot(ground::up(self.sim, floor)) > -1.5)
        })
    }
}

impl PlacingTab {
    fn delete(&mut self) {
        self.placements.selection().iter().for_each(|(key, _)| self.placements.put("delete", key, None));
    }

    /// The copies are selected, so that cloning again makes a row.
    fn clone_selection(&mut self, context: &PlacingContext) {
        let selection = self.placements.selection();
        let Some(first) = selection.first().map(|(_, placed)| placed.pose) else { return };
        let (pivot, offset) = (first.translation, first.rotation * self.clone_offset);
        let (slide, lift) = (DragMotion::Slide(pivot, pivot + offset), offset.dot(ground::up(context.sim, pivot)));
        let copy = |(_, placed): (String, PlacedEntity)| {
            let slid = slide.apply(placed, pivot, context.sim);
            let is_on_planet = placed.kind != EntityKind::Planet && context.sim.ground_below(pivot).is_some();
            let up = ground::up(context.sim, slid.pose.translation);
            if is_on_planet { DragMotion::Shift(up * lift).apply(slid, pivot, context.sim) } else { slid }
        };
        self.placements.add("clone as", selection.into_iter().map(copy), context.mode, context.pack.as_deref());
    }

    fn stand(&mut self, context: &PlacingContext) {
        for (key, placed) in
            self.placements.selection().into_iter().filter(|(_, placed)| placed.kind != EntityKind::Planet)
        {
            let pose =
                ground::settle(context.sim, placed.pose, clearance(context.catalog, placed.kind, placed.definition));
            self.placements.put("stand", &key, Some(PlacedEntity { pose, ..placed }));
        }
    }

    fn raise_walls(&mut self, context: &PlacingContext) {
        let (definition, new) =
            wall_prop(context.catalog, context.mode, context.pack.as_deref().unwrap_or(owner(context.mode)));
        let pieces = self.walls.pieces(context.sim, None);
        self.new_definition = if pieces.is_empty() { None } else { new };
        let entities =
            pieces.into_iter().map(|pose| PlacedEntity { kind: EntityKind::Prop, definition, pose, team: None });
        self.placements.add("raise", entities, context.mode, context.pack.as_deref());
        self.placements.selected.clear();
        // With nowhere to save to, the points are kept for another try.
        if context.pack.is_some() {
            self.walls.points.clear();
        }
    }
}

fn draw(
    dock: Dock,
    mut proxy: GizmoProxy,
    host: NonSend<Host>,
    (match_view, viewport): (Res<MatchView>, Res<Viewport>),
    (mut editor, mut tab): (ResMut<PackEditor>, ResMut<PlacingTab>),
    (mut inspector, mut definitions, mut orbit_camera): (ResMut<Inspector>, ResMut<Definitions>, ResMut<OrbitCamera>),
) {
    let (catalog, tab) = (editor.catalog(), &mut *tab);
    let mode = match_view.mode.and_then(|id| Some((id, catalog.get::<Mode>(id)?)));
    let (Some(sim), Some((mode, definition)), Some(view)) = (&host.sim, mode, &viewport.response) else {
        dock.show(|ui| style::hint(ui, "The match's mode is not loaded, so there is nowhere to place anything."));
        return;
    };
    if tab.drag.is_none() && tab.source.replace((editor.revision(), match_view.generation)) != tab.source {
        tab.placements.read(&catalog, definition, sim);
        tab.routes.read(definition);
        tab.bounds.forget_definitions();
    }
    let (pack, placed) = (editor.destination(mode), sim.placed());
    let context = PlacingContext {
        sim,
        match_view: &match_view,
        viewport: &viewport,
        gizmo: proxy.input(),
        catalog: &catalog,
        mode,
        pack,
        placed,
    };
    tab.use_keys(&dock.gui, &context);
    tab.use_pointer(view, &context);
    match dock.show(|ui| tab.panel(ui, &context, &mut editor)) {
        Some(PanelRequest::ShowDefinition(placed)) => {
            definitions.open_instead((placed.kind.name(), placed.definition), inspector.selected);
            inspector.tab = Tab::Definitions;
        }
        Some(PanelRequest::Follow(key)) => {
            inspector.selected = context.living(&key).map(|entity| entity.id);
            orbit_camera.follow();
        }
        None => {}
    }
    tab.paint(view, &context);
    if let Tool::Handles(mode) = tab.tool
        && let Some(gizmo) = tab.gizmo(mode, &context)
    {
        proxy.follow(gizmo, dock.gui.input(|input| input.modifiers.command));
    }
    if let Some(description) = tab.placements.description.take() {
        editor.propose(
            mode,
            description,
            tab.new_definition.take().into_iter().chain(tab.placements.changes(mode)).collect(),
        );
    }
    if let Some((description, change)) = tab.routes.take_change(mode) {
        editor.propose(mode, description, vec![change]);
    }
    if !dock.gui.input(|input| input.pointer.primary_down()) {
        tab.placements.end_gesture();
    }
}
