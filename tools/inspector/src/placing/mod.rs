//! The Placing tab: lays out the mode's `placed` with the pointer.
//!
//! The `plan` is the designer's copy of that map. `pointer_input` and `panel` change it, through `drag`, `walls` and
//! `ground`, and `marks` draws it. What differs is written to the pack, and the match follows by the ordinary hot
//! reload, so nothing here touches the simulation.

mod drag;
mod extent;
mod gizmo;
mod ground;
mod lasso;
mod marks;
mod panel;
mod plan;
mod pointer_input;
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
use crate::frame::{self, Dock, Inspector, Tab, Viewport, style};
use crate::workbench::{Workbench, owner};
use crate::world::OrbitCamera;
use drag::Motion;
use extent::Extents;
use gizmo::{GizmoInput, GizmoProxy};
use panel::PanelRequest;
use plan::{Plan, Spot, clearance};
use pointer_input::Drag;
use walls::{Walls, wall_prop};

pub fn plugin(app: &mut App) {
    app.insert_resource(Placer { clone_offset: Vec3::X * 3.0, ..default() }).add_plugins(gizmo::plugin);
    frame::add_tab(app, Tab::Placing, draw);
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Handles(TransformGizmoMode),
    Add,
    Wall,
}

impl Tool {
    const ALL: [(Self, &str, Key); 5] = [
        (Self::Handles(TransformGizmoMode::Translate), "Move", Key::Num1),
        (Self::Handles(TransformGizmoMode::Rotate), "Turn", Key::Num2),
        (Self::Handles(TransformGizmoMode::Scale), "Scale", Key::Num3),
        (Self::Add, "Add", Key::Num4),
        (Self::Wall, "Wall", Key::Num5),
    ];
}

impl Default for Tool {
    fn default() -> Self {
        Self::Handles(TransformGizmoMode::Translate)
    }
}

#[derive(Resource, Default)]
struct Placer {
    plan: Plan,
    /// The workbench's revision and the match that the plan was read for.
    source: Option<(u64, u64)>,
    extents: Extents,
    tool: Tool,
    drag: Option<Drag>,
    /// How far the drag has gone, in words.
    amount: String,
    search: String,
    clone_offset: Vec3,
    browser: Browser,
    /// What a click adds, and on which side.
    brush: Option<Address>,
    team: Option<Id>,
    walls: Walls,
    /// A definition that the plan's changes need.
    new_definition: Option<Change>,
}

/// All that the tools look at.
struct Scene<'a> {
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

impl Scene<'_> {
    fn living(&self, key: &str) -> Option<&EntityView> {
        let index = self.placed.binary_search_by(|(other, _)| other.as_str().cmp(key)).ok()?;
        self.match_view.current.entity(self.placed[index].1)
    }

    fn prop(&self, spot: &Spot) -> Option<&Prop> {
        if spot.kind == EntityKind::Prop { self.catalog.get::<Prop>(spot.definition).map(|it| &**it) } else { None }
    }

    fn is_invisible(&self, spot: &Spot) -> bool {
        self.prop(spot).is_some_and(|prop| !prop.visible)
    }

    /// Whether a point is on this side of every planet. Hills and trees do not count.
    fn can_see(&self, point: Vec3) -> bool {
        let eye = self.viewport.eye();
        (1..4u8).map(|step| point.lerp(eye, f32::from(step) / 8.0)).all(|between| {
            self.sim.ground_below(between).is_none_or(|floor| (between - floor).dot(ground::up(self.sim, floor)) > -1.5)
        })
    }
}

impl Placer {
    fn delete(&mut self) {
        self.plan.selection().iter().for_each(|(key, _)| self.plan.put("delete", key, None));
    }

    /// The copies are selected, so that cloning again makes a row.
    fn clone_selection(&mut self, scene: &Scene) {
        let selection = self.plan.selection();
        let Some(first) = selection.first().map(|(_, spot)| spot.pose) else { return };
        let (pivot, offset) = (first.translation, first.rotation * self.clone_offset);
        let (slide, lift) = (Motion::Slide(pivot, pivot + offset), offset.dot(ground::up(scene.sim, pivot)));
        let copy = |(_, spot): (String, Spot)| {
            let slid = slide.apply(spot, pivot, scene.sim);
            let is_on_planet = spot.kind != EntityKind::Planet && scene.sim.ground_below(pivot).is_some();
            let up = ground::up(scene.sim, slid.pose.translation);
            if is_on_planet { Motion::Shift(up * lift).apply(slid, pivot, scene.sim) } else { slid }
        };
        self.plan.add("clone as", selection.into_iter().map(copy), scene.mode, scene.pack.as_deref());
    }

    fn stand(&mut self, scene: &Scene) {
        for (key, spot) in self.plan.selection().into_iter().filter(|(_, spot)| spot.kind != EntityKind::Planet) {
            let pose = ground::settle(scene.sim, spot.pose, clearance(scene.catalog, spot.kind, spot.definition));
            self.plan.put("stand", &key, Some(Spot { pose, ..spot }));
        }
    }

    fn raise_walls(&mut self, scene: &Scene) {
        let (definition, new) =
            wall_prop(scene.catalog, scene.mode, scene.pack.as_deref().unwrap_or(owner(scene.mode)));
        let pieces = self.walls.pieces(scene.sim, None);
        self.new_definition = if pieces.is_empty() { None } else { new };
        let spots = pieces.into_iter().map(|pose| Spot { kind: EntityKind::Prop, definition, pose, team: None });
        self.plan.add("raise", spots, scene.mode, scene.pack.as_deref());
        self.plan.selected.clear();
        // With nowhere to save to, the points are kept for another try.
        self.walls.points.retain(|_| scene.pack.is_none());
    }
}

fn draw(
    dock: Dock,
    mut proxy: GizmoProxy,
    host: NonSend<Host>,
    (match_view, viewport): (Res<MatchView>, Res<Viewport>),
    (mut bench, mut placer): (ResMut<Workbench>, ResMut<Placer>),
    (mut inspector, mut definitions, mut orbit_camera): (ResMut<Inspector>, ResMut<Definitions>, ResMut<OrbitCamera>),
) {
    let (catalog, placer) = (bench.catalog(), &mut *placer);
    let mode = match_view.mode.and_then(|id| Some((id, catalog.get::<Mode>(id)?)));
    let (Some(sim), Some((mode, definition)), Some(view)) = (&host.sim, mode, &viewport.response) else {
        dock.show(|ui| style::hint(ui, "The match's mode is not loaded, so there is nowhere to place anything."));
        return;
    };
    if placer.drag.is_none() && placer.source.replace((bench.revision(), match_view.generation)) != placer.source {
        placer.plan.read(&catalog, definition, sim);
        placer.extents.forget_definitions();
    }
    let (pack, placed) = (bench.destination(mode), sim.placed());
    let scene = Scene {
        sim,
        match_view: &match_view,
        viewport: &viewport,
        gizmo: proxy.input(),
        catalog: &catalog,
        mode,
        pack,
        placed,
    };
    placer.use_keys(&dock.gui, &scene);
    placer.use_pointer(view, &scene);
    match dock.show(|ui| placer.panel(ui, &scene, &mut bench)) {
        Some(PanelRequest::ShowDefinition(spot)) => {
            definitions.open_instead((spot.kind.name(), spot.definition), inspector.selected);
            inspector.tab = Tab::Definitions;
        }
        Some(PanelRequest::Follow(key)) => {
            inspector.selected = scene.living(&key).map(|entity| entity.id);
            orbit_camera.follow();
        }
        None => {}
    }
    placer.paint(view, &scene);
    if let Tool::Handles(mode) = placer.tool
        && let Some(gizmo) = placer.gizmo(mode, &scene)
    {
        proxy.follow(gizmo, dock.gui.input(|input| input.modifiers.command));
    }
    if let Some(description) = placer.plan.description.take() {
        bench.propose(
            mode,
            description,
            placer.new_definition.take().into_iter().chain(placer.plan.changes(mode)).collect(),
        );
    }
    if !dock.gui.input(|input| input.pointer.primary_down()) {
        placer.plan.end_gesture();
    }
}
