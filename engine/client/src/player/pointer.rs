//! In a mode with `controls.pointer`: what the pointer is on in the world, its clicks, and the boxes that it drags.

use bevy::prelude::*;
use starloom_kinds::EntityId;
use starloom_protocol::{Command, EntityKind, EntityView, MAX_SELECTED, Pointer};
use starloom_render::{MainCamera, MatchView};

use crate::camera::{Rig, focus};
use crate::input::{ControlMode, InputFocus, ScreenPointer};
use crate::session::{Collision, LocalPlayerView, PlayerCommand};

/// How far the pointer reaches, beyond what the camera looks at.
const REACH: f32 = 2000.0;
/// The share of the screen that it must move across for a click to become a drag.
const DRAG: f32 = 0.012;
/// No script can attach more entities one to another.
const MAX_CHAIN: usize = 16;

#[derive(Resource, Default)]
pub struct WorldPointer {
    /// From the camera through the pointer, while that is on the world.
    pub ray: Option<Ray3d>,
    /// What it meets.
    pub target: Option<Pointer>,
    /// The box that is being dragged, in shares of the screen from its top left.
    pub selection: Option<Rect>,
    /// Where the button went down, and on what, while that may yet be a click or a drag.
    press: Option<(Vec2, Option<Pointer>)>,
    generation: u64,
}

/// The camera of the frame that the player is looking at.
struct Viewport {
    transform: Transform,
    /// Half the width and height of the screen, a meter in front of it.
    half_size: Vec2,
}

impl Viewport {
    fn ray(&self, share: Vec2) -> Option<Ray3d> {
        let through = ((share * 2.0 - 1.0) * vec2(1.0, -1.0) * self.half_size).extend(-1.0);
        Some(Ray3d::new(self.transform.translation, Dir3::new(self.transform.rotation * through).ok()?))
    }

    fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.transform.rotation.inverse() * (point - self.transform.translation);
        if seen.z < 0.0 { Some((seen.xy() / -seen.z / self.half_size * vec2(1.0, -1.0) + 1.0) / 2.0) } else { None }
    }
}

/// Where `ray` meets the plane of play through `point`: the ground, or for a `side` camera the plane that faces it.
pub fn on_plane(ray: Ray3d, point: Vec3, rig: &Rig, match_view: &MatchView) -> Option<Vec3> {
    let normal = if ControlMode::is_side_on(match_view) { rig.stride(Vec3::Z) } else { rig.up };
    let distance = ray.intersect_plane(point, InfinitePlane3d { normal: Dir3::new(normal).ok()? })?;
    if distance < rig.distance + REACH { Some(ray.get_point(distance)) } else { None }
}

/// The pointer passes through whatever is carried by something that it passes through.
fn is_pickable(entity: &EntityView, match_view: &MatchView) -> bool {
    let chain = std::iter::successors(Some(entity), |entity| match_view.current.entity(entity.carrier?));
    chain.take(MAX_CHAIN).all(|entity| entity.is_pickable && Some(entity.id) != match_view.eyes)
}

fn pick(ray: Ray3d, collision: &Collision, rig: &Rig, match_view: &MatchView) -> Option<Pointer> {
    let counts = |id| match_view.current.entity(id).is_none_or(|entity| is_pickable(entity, match_view));
    let Some(hit) = collision.pick(ray, rig.distance + REACH, counts) else {
        return on_plane(ray, rig.pivot, rig, match_view).map(|position| Pointer { position, entity: None });
    };
    let entity = match_view.current.entity(hit.entity).filter(|entity| entity.kind != EntityKind::Planet);
    Some(Pointer { position: hit.position, entity: entity.map(|entity| entity.id) })
}

pub fn point(
    (match_view, player_view, collision): (Res<MatchView>, Res<LocalPlayerView>, Res<Collision>),
    (input_focus, mouse, window): (Res<InputFocus>, Res<ButtonInput<MouseButton>>, Single<&Window>),
    (camera, on_screen): (Single<(&Transform, &Projection), With<MainCamera>>, Res<ScreenPointer>),
    (mut pointer, mut rig): (ResMut<WorldPointer>, ResMut<Rig>),
    mut commanded: MessageWriter<PlayerCommand>,
) {
    let (&transform, Projection::Perspective(projection)) = *camera else { return };
    let viewport = Viewport { transform, half_size: window.size() / window.height() * (projection.fov / 2.0).tan() };
    let cursor = on_screen.position;
    let mut send = |command| _ = commanded.write(PlayerCommand(command));

    pointer.ray = if input_focus.is_pointing { cursor.and_then(|cursor| viewport.ray(cursor)) } else { None };
    let target = pointer.ray.and_then(|ray| pick(ray, &collision, &rig, &match_view));
    // A match that has just been loaded may remember a pointer.
    let is_new = std::mem::replace(&mut pointer.generation, match_view.generation) != match_view.generation;
    if std::mem::replace(&mut pointer.target, target) != target || (is_new && input_focus.has_pointer) {
        send(Command::Point(target));
    }
    if input_focus.has_pointer && !input_focus.is_aiming {
        let entity = target.and_then(|target| match_view.current.entity(target.entity?));
        rig.target = entity.filter(|entity| entity.health[1] > 0.0).map(|entity| entity.id);
    }

    if let (Some(at), true) = (target, mouse.just_pressed(MouseButton::Right)) {
        send(Command::WorldClick { at, secondary: true });
    }
    if mouse.just_pressed(MouseButton::Left) && pointer.ray.is_some() {
        // Where nothing can be selected, a click need not wait to see whether it is a drag.
        match target {
            _ if player_view.player.can_select => pointer.press = cursor.map(|cursor| (cursor, target)),
            Some(at) => send(Command::WorldClick { at, secondary: false }),
            None => {}
        }
    }
    let (Some((start, pressed_on)), true) = (pointer.press, input_focus.is_playing) else {
        return (pointer.press, pointer.selection) = (None, None);
    };
    if let Some(cursor) = cursor.filter(|cursor| pointer.selection.is_some() || cursor.distance(start) > DRAG) {
        pointer.selection = Some(Rect::from_corners(start, cursor));
    }
    if !mouse.pressed(MouseButton::Left) {
        pointer.press = None;
        match (pointer.selection.take(), pressed_on) {
            (Some(selection), _) => {
                send(Command::WorldSelect(select(selection, &viewport, |id| collision.radius(id), &match_view)))
            }
            (None, Some(at)) => send(Command::WorldClick { at, secondary: false }),
            (None, None) => {}
        }
    }
}

/// Characters and vehicles come first, so that no number of floor tiles crowds them out.
fn select(
    selection: Rect,
    viewport: &Viewport,
    radius: impl Fn(EntityId) -> f32,
    match_view: &MatchView,
) -> Vec<EntityId> {
    let is_inside = |entity: &&EntityView| {
        let middle = focus(match_view, entity).midpoint(match_view.pose(entity).translation);
        let across = 2.0 * radius(entity.id) / middle.distance(viewport.transform.translation);
        // A box that is dragged on a floor is not round it.
        let fits = entity.kind != EntityKind::Prop || across < (selection.size() * 2.0 * viewport.half_size).length();
        fits && viewport.project(middle).is_some_and(|at| selection.contains(at))
    };
    let can_select = |it: &&EntityView| {
        it.kind != EntityKind::Planet && it.aboard.is_none() && it.is_visible && is_pickable(it, match_view)
    };
    let mut inside: Vec<_> = match_view.current.entities.iter().filter(can_select).filter(is_inside).collect();
    inside.sort_by_key(|entity| entity.kind == EntityKind::Prop);
    inside.into_iter().map(|entity| entity.id).take(MAX_SELECTED).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_takes_units_first_and_neither_the_floor_nor_what_cannot_be_picked() {
        let new = |id, kind| EntityView::new(EntityId(id), kind, "t:x".into());
        let mut match_view = MatchView::default();
        match_view.current.entities = vec![
            new(1, EntityKind::Prop),
            new(2, EntityKind::Prop),
            new(3, EntityKind::Character),
            EntityView { is_visible: false, ..new(4, EntityKind::Character) },
            EntityView { is_pickable: false, ..new(5, EntityKind::Character) },
            EntityView { carrier: Some(EntityId(5)), ..new(6, EntityKind::Prop) },
        ];
        let transform = Transform::from_xyz(0.0, 20.0, 10.0).looking_at(Vec3::ZERO, Vec3::Y);
        let (viewport, radius) =
            (Viewport { transform, half_size: vec2(1.0, 0.5) }, |id: EntityId| if id.0 == 1 { 50.0 } else { 1.0 });
        assert_eq!(select(Rect::new(0.3, 0.3, 0.7, 0.7), &viewport, radius, &match_view), [3, 2].map(EntityId));
    }

    #[test]
    fn a_point_is_seen_where_the_pointer_would_pick_it() {
        let transform = Transform::from_xyz(3.0, 20.0, 10.0).looking_at(Vec3::ZERO, Vec3::Y);
        let (viewport, cursor) = (Viewport { transform, half_size: vec2(1.0, 0.5) }, vec2(0.8, 0.3));
        let ground = on_plane(viewport.ray(cursor).unwrap(), Vec3::ZERO, &default(), &default()).unwrap();
        assert!(ground.y.abs() < 1e-3 && ground.x > 0.0 && ground.z < 0.0, "{ground}");
        assert!(viewport.project(ground).unwrap().abs_diff_eq(cursor, 1e-4));
        assert_eq!(viewport.project(transform.translation * 2.0), None);
    }
}
