//! The part of the screen that shows the world: what the pointer does there, and where entities appear.

use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId, Order, Painter, Pos2, Response, Sense};
use starloom_client::toolkit::{Gui, MainCamera};
use starloom_host::Host;
use starloom_sim::Hit;

use super::Layout;

/// How far the pointer reaches, in meters.
pub const REACH: f32 = 5000.0;

/// The world as it is seen in this frame.
#[derive(Resource, Default)]
pub struct Viewport {
    /// Clicks and drags that no panel took. The left button is the tab's; the others move the camera.
    pub response: Option<Response>,
    /// The line under the pointer, while that is over the world or dragging in it.
    pub ray: Option<Ray3d>,
    /// The first entity on that line.
    pub hit: Option<Hit>,
    projector: Option<Projector>,
}

struct Projector {
    camera: Camera,
    pose: GlobalTransform,
    /// Bevy's logical pixels to one of egui's points.
    zoom: f32,
}

impl Viewport {
    /// Whether the world was clicked with the left button.
    pub fn clicked(&self) -> bool {
        self.response.as_ref().is_some_and(Response::clicked)
    }

    /// Where a point of the world is on the screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let projector = self.projector.as_ref()?;
        let at = projector.camera.world_to_viewport(&projector.pose, point).ok()? / projector.zoom;
        Some(egui::pos2(at.x, at.y))
    }

    /// The line from the camera through a point of the screen.
    pub fn ray_through(&self, at: Pos2) -> Option<Ray3d> {
        let projector = self.projector.as_ref()?;
        projector.camera.viewport_to_world(&projector.pose, Vec2::new(at.x, at.y) * projector.zoom).ok()
    }

    /// Where the camera is.
    pub fn eye(&self) -> Vec3 {
        self.projector.as_ref().map_or(Vec3::ZERO, |projector| projector.pose.translation())
    }

    /// The way that the camera looks.
    pub fn forward(&self) -> Vec3 {
        self.projector.as_ref().map_or(Vec3::NEG_Z, |projector| *projector.pose.forward())
    }

    /// Paints over the world and under every panel.
    pub fn painter(&self) -> Option<Painter> {
        self.response.as_ref().map(|view| Painter::new(view.ctx.clone(), LayerId::background(), view.rect))
    }
}

pub fn sense(
    gui: Res<Gui>,
    layout: Res<Layout>,
    host: NonSend<Host>,
    camera: Single<(&Camera, &Transform), With<MainCamera>>,
    mut viewport: ResMut<Viewport>,
) {
    let area = egui::Area::new("world".into()).order(Order::Background).fixed_pos(layout.view.min).constrain(false);
    let response = area.show(&gui, |ui| ui.allocate_rect(layout.view, Sense::CLICK | Sense::DRAG)).inner;
    viewport.projector =
        Some(Projector { camera: camera.0.clone(), pose: (*camera.1).into(), zoom: gui.zoom_factor() });
    viewport.ray = response.interact_pointer_pos().or(response.hover_pos()).and_then(|at| viewport.ray_through(at));
    let cast = |ray: Ray3d| host.sim.as_ref()?.raycast(ray.origin, *ray.direction, REACH, None);
    viewport.hit = viewport.ray.and_then(cast);
    viewport.response = Some(response);
}
