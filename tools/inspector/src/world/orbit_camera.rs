//! The inspector's own camera, which circles a point: the selected entity, or one that the keys move.

use bevy::camera::SubCameraView;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, PointerButton};
use starloom_client::toolkit::{Gui, MainCamera, MatchView, Rig, up_at};
use starloom_sim::{EntityKind, EntityView};

use crate::frame::{self, Inspector, Layout, Viewport};

const DISTANCES: [f32; 2] = [2.0, 3000.0];
/// Where the camera settles when it begins to follow: meters away, and radians below the horizon.
const OVERLOOK: [f32; 2] = [22.0, -0.8];
/// Radians for each point that the pointer is dragged.
const TURN: f32 = 0.006;
/// The share of a gap that is closed in a second is 1 - e^-GLIDE.
const GLIDE: f32 = 9.0;

#[derive(Resource, Default)]
pub struct OrbitCamera {
    /// There is none while the inspector is shut. The player's own is left alone, since it aims their weapon.
    rig: Option<Rig>,
    pub is_following: bool,
    /// How much of the way to the overlook is still to go, from 1 to 0.
    approach: f32,
    /// What was followed in the last frame, and how far the pivot was from it.
    trailing: Option<(starloom_kinds::EntityId, Vec3)>,
}

impl OrbitCamera {
    /// Glides to the selected entity, and stays with it.
    pub fn follow(&mut self) {
        (self.is_following, self.approach, self.trailing) = (true, 1.0, None);
    }

    /// Frees the camera if it is following, and follows if it is free.
    pub fn toggle(&mut self) {
        if !std::mem::take(&mut self.is_following) {
            self.follow();
        }
    }

    fn trail(&mut self, entity: &EntityView, match_view: &MatchView, seconds: f32) {
        let Some(rig) = &mut self.rig else { return };
        let left = (-GLIDE * seconds).exp();
        let anchor = match_view.pose(entity).translation + rig.up * f32::from(entity.kind == EntityKind::Character);
        let gap = self.trailing.filter(|it| it.0 == entity.id).map_or(rig.pivot - anchor, |it| it.1) * left;
        let gap = if gap.length() < 0.01 { Vec3::ZERO } else { gap };
        (rig.pivot, self.trailing) = (anchor + gap, Some((entity.id, gap)));
        if self.approach > 0.0 {
            self.approach = if self.approach < 0.002 { 0.0 } else { self.approach * left };
            let share = if self.approach > 0.0 { 1.0 - left } else { 1.0 };
            rig.turn_upright(Vec2::new(0.0, (OVERLOOK[1] - rig.pitch()) * share));
            rig.distance = rig.distance.lerp(OVERLOOK[0], share);
        }
    }
}

/// Takes the player's view as it is, turning about a point further ahead.
fn borrowed(player: &Rig) -> Rig {
    let distance = player.distance.max(OVERLOOK[0] / 2.0);
    Rig { pivot: player.pivot + player.forward() * (distance - player.distance), distance, ..*player }
}

pub fn steer(
    gui: Res<Gui>,
    viewport: Res<Viewport>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time<Real>>),
    mut orbit_camera: ResMut<OrbitCamera>,
) {
    if frame::pressed(&gui, Key::F) {
        orbit_camera.toggle();
    }
    let (OrbitCamera { rig: Some(rig), is_following, approach, .. }, Some(view)) =
        (&mut *orbit_camera, &viewport.response)
    else {
        return;
    };
    let drag = |button| if view.dragged_by(button) { view.drag_delta() } else { egui::Vec2::ZERO };
    let (turn, slide) = (drag(PointerButton::Secondary) * TURN, drag(PointerButton::Middle));
    let wheel = if view.hovered() { gui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    if turn != egui::Vec2::ZERO || wheel != 0.0 {
        rig.turn_upright(Vec2::new(turn.x, -turn.y));
        rig.distance = (rig.distance * (-wheel / 300.0).exp()).clamp(DISTANCES[0], DISTANCES[1]);
        *approach = 0.0;
    }
    let movement =
        if gui.egui_wants_keyboard_input() { Vec3::ZERO } else { movement(&keys, gui.input(|input| input.modifiers)) };
    let flown = (rig.stride(movement) + rig.up * movement.y) * rig.distance.max(10.0) * time.delta_secs().min(0.2);
    let slid = rig.rotation * Vec3::new(-slide.x, slide.y, 0.0) * rig.distance / gui.content_rect().height();
    if flown + slid != Vec3::ZERO {
        rig.pivot += flown + slid;
        *is_following = false;
    }
}

/// Right, up and backward.
fn movement(keys: &ButtonInput<KeyCode>, modifiers: egui::Modifiers) -> Vec3 {
    use KeyCode::*;
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let haste = if modifiers.command { 0.0 } else { 1.0 + 3.0 * f32::from(modifiers.shift) };
    Vec3::new(axis(KeyD, KeyA), axis(KeyE, KeyQ), axis(KeyS, KeyW)) * haste
}

pub fn place(
    (inspector, layout, match_view, gui): (Res<Inspector>, Res<Layout>, Res<MatchView>, Res<Gui>),
    (player, time): (Res<Rig>, Res<Time<Real>>),
    mut orbit_camera: ResMut<OrbitCamera>,
    camera: Single<(&mut Transform, &mut Camera), With<MainCamera>>,
) {
    let (mut transform, mut camera) = camera.into_inner();
    if !inspector.is_open {
        if orbit_camera.rig.is_some() {
            (*orbit_camera, camera.sub_camera_view) = (OrbitCamera::default(), None);
        }
        return;
    }
    orbit_camera.rig.get_or_insert_with(|| borrowed(&player));
    let selected = inspector.selected.and_then(|id| match_view.current.entity(id));
    match selected {
        Some(entity) if orbit_camera.is_following => orbit_camera.trail(entity, &match_view, time.delta_secs()),
        _ => orbit_camera.trailing = None,
    }
    let Some(rig) = &mut orbit_camera.rig else { return };
    if let Some(up) = up_at(&match_view, rig.pivot).filter(|up| up.distance(rig.up) > 1e-5) {
        rig.carry(up);
        rig.level(1.0);
    }
    *transform = Transform::from_translation(rig.pivot - rig.forward() * rig.distance).with_rotation(rig.rotation);
    // The projection is shifted, so that the middle of the picture is the middle of what the panels leave.
    let (screen, shift) = (gui.content_rect().size(), gui.content_rect().center() - layout.view.center());
    let size = UVec2::new(screen.x as u32, screen.y as u32).max(UVec2::ONE);
    camera.sub_camera_view = Some(SubCameraView { full_size: size, offset: Vec2::new(shift.x, shift.y), size });
}
