//! Turns places in the world into places on the screen, and shares out the room there.

use bevy::prelude::{Projection, Res, ResMut, Resource, Single, Transform, Vec3, With};
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use starloom_kinds::{Character, Planet, Prop, Vehicle};
use starloom_protocol::{EntityKind, EntityView};
use starloom_render::{MainCamera, MatchView};

use crate::widgets::theme::{GLASS, TEXT};
use crate::widgets::{Gui, parts};

/// The half axes of the ellipse that arrows keep to, as shares of the screen. The corners belong to the rest of the HUD.
const RIM: Vec2 = vec2(0.34, 0.32);
/// An arrow that would be under a panel moves inward, in so many steps at most, until it has so many points round it.
const RIM_STEPS: u32 = 128;
const ARROW_ROOM: f32 = 36.0;

/// The camera, as the HUD needs it in this frame.
#[derive(Resource)]
pub struct Projector {
    camera: Transform,
    screen: Rect,
    focal_length: f32,
    /// The center and radius of each planet.
    globes: Vec<(Vec3, f32)>,
    /// What has been drawn on already.
    claimed: Vec<Rect>,
    /// Where scripts' widgets were last drawn. Arrows and captions keep clear of them.
    pub panels: Vec<Rect>,
}

impl Default for Projector {
    fn default() -> Self {
        let (globes, claimed, panels) = Default::default();
        Self { camera: Transform::IDENTITY, screen: Rect::ZERO, focal_length: 1.0, globes, claimed, panels }
    }
}

pub fn focus(
    (gui, match_view): (Res<Gui>, Res<MatchView>),
    camera: Single<(&Transform, &Projection), With<MainCamera>>,
    mut projector: ResMut<Projector>,
) {
    let (camera, Projection::Perspective(projection)) = *camera else { return };
    (projector.camera, projector.screen) = (*camera, gui.content_rect());
    projector.focal_length = projector.screen.height() / 2.0 / (projection.fov / 2.0).tan();
    let planets = match_view.current.entities.iter().filter(|entity| entity.kind == EntityKind::Planet);
    projector.globes = planets.map(|planet| bounds(&match_view, planet)).collect();
    projector.claimed.clear();
}

impl Projector {
    pub fn eye(&self) -> Vec3 {
        self.camera.translation
    }

    /// From the middle of the screen, and whether it is in front of the camera.
    fn offset(&self, position: Vec3) -> (Vec2, bool) {
        let seen = self.camera.rotation.inverse() * (position - self.eye());
        (vec2(seen.x, -seen.y) * self.focal_length / seen.z.abs().max(0.01), seen.z < 0.0)
    }

    /// Where `position` is seen, if it is on the screen.
    pub fn project(&self, position: Vec3) -> Option<Pos2> {
        let (offset, is_ahead) = self.offset(position);
        Some(self.screen.center() + offset).filter(|point| is_ahead && self.screen.contains(*point))
    }

    /// Where an arrow toward `position` belongs, and the way that it points.
    pub fn rim(&self, position: Vec3) -> (Pos2, Vec2) {
        let offset = Some(self.offset(position).0).filter(|offset| offset.length() > 0.01).unwrap_or(Vec2::DOWN);
        // One toward what a panel hides stops short of it.
        let reach = offset / (offset / (self.screen.size() * RIM)).length();
        let reach = if self.project(position).is_some() { offset } else { reach };
        let mut inward =
            (0..RIM_STEPS).map(|step| self.screen.center() + reach * (1.0 - step as f32 / RIM_STEPS as f32));
        let clear = inward.find(|&at| !self.is_covered(Rect::from_center_size(at, Vec2::splat(ARROW_ROOM))));
        (clear.unwrap_or(self.screen.center() + reach), offset.normalized())
    }

    /// Whether a script's widget hides any of `rect`.
    pub fn is_covered(&self, rect: Rect) -> bool {
        self.panels.iter().any(|panel| panel.intersects(rect))
    }

    /// How many points long something of `meters` looks at `position`.
    pub fn size(&self, meters: f32, position: Vec3) -> f32 {
        meters * self.focal_length / position.distance(self.eye()).max(0.1)
    }

    /// Whether the bulk of a planet is in the way.
    pub fn is_eclipsed(&self, position: Vec3) -> bool {
        let line = position - self.eye();
        self.globes.iter().any(|&(center, radius)| {
            let along = (center - self.eye()).dot(line) / line.length_squared();
            (0.0..0.999).contains(&along) && (self.eye() + line * along).distance(center) < radius
        })
    }

    pub fn is_claimed(&self, rect: Rect) -> bool {
        self.claimed.iter().any(|other| other.intersects(rect))
    }

    /// Takes `rect`, unless some of it is taken.
    pub fn claim(&mut self, rect: Rect) -> bool {
        let is_free = !self.is_claimed(rect);
        if is_free {
            self.claimed.push(rect);
        }
        is_free
    }

    /// Writes a line that stands on `foot`, if there is room, and returns its top.
    pub fn caption(&mut self, painter: &Painter, foot: Pos2, text: &str, color: Color32) -> Option<Pos2> {
        let text = parts::line(painter, text, 13.0, 220.0);
        let rect = Align2::CENTER_BOTTOM.anchor_size(foot, text.size());
        (!self.is_covered(rect) && self.claim(rect.expand2(vec2(4.0, -1.0)))).then(|| {
            painter.rect_filled(rect.expand2(vec2(4.0, 0.0)), 3.0, GLASS.gamma_multiply(0.85));
            parts::bold(painter, foot, Align2::CENTER_BOTTOM, text, color.lerp_to_gamma(TEXT, 0.3)).center_top()
        })
    }
}

/// The middle of an entity, and roughly how far it reaches from there.
pub fn bounds(match_view: &MatchView, entity: &EntityView) -> (Vec3, f32) {
    let (rise, radius) = (match_view.definition::<Character>(entity).map(|it| (it.height / 2.0, it.height / 2.0)))
        .or(match_view.definition::<Vehicle>(entity).map(|it| (0.0, it.radius)))
        .or(match_view.definition::<Planet>(entity).map(|it| (0.0, it.radius)))
        .or(match_view.definition::<Prop>(entity).map(|it| it.collider.size[1] / 2.0).map(|half| (half, half)))
        .unwrap_or_default();
    (match_view.pose(entity) * (Vec3::Y * rise), radius * entity.scale.y)
}

/// Just over an entity's head.
pub fn top(match_view: &MatchView, entity: &EntityView) -> Vec3 {
    let (middle, radius) = bounds(match_view, entity);
    middle + entity.gravity_up.unwrap_or(entity.rotation * Vec3::Y) * (radius + 0.35)
}

/// A triangle at `at` that points along `direction`.
pub fn arrowhead(at: Pos2, direction: Vec2, size: f32, color: Color32) -> Shape {
    let (along, across) = (direction * size, direction.rot90() * size * 0.6);
    let edge = Stroke::new(1.0, GLASS.gamma_multiply(f32::from(color.a()) / 255.0));
    Shape::convex_polygon(vec![at + along, at - along * 0.3 - across, at - along * 0.3 + across], color, edge)
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::pos2;

    use super::*;

    fn projector() -> Projector {
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(1000.0, 500.0));
        Projector { screen, focal_length: 500.0, globes: vec![(Vec3::NEG_Z * 100.0, 10.0)], ..Default::default() }
    }

    #[test]
    fn what_is_behind_gets_an_arrow_on_the_side_to_turn_to() {
        assert_eq!(projector().project(Vec3::new(1.0, 0.0, 10.0)), None);
        assert_eq!(projector().rim(Vec3::new(1.0, 0.0, 10.0)).1, Vec2::RIGHT);
        assert_eq!(projector().rim(Vec3::Z).1, Vec2::DOWN);
    }

    #[test]
    fn an_arrow_keeps_clear_of_a_panel() {
        let mut projector = projector();
        assert_eq!(projector.rim(Vec3::Z).0, pos2(500.0, 410.0));
        projector.panels.push(Rect::from_min_max(pos2(300.0, 380.0), pos2(700.0, 500.0)));
        for place in [Vec3::Z, Vec3::new(0.0, -4.0, -10.0)] {
            let (at, direction) = projector.rim(place);
            assert!((355.0..=362.0).contains(&at.y) && direction == Vec2::DOWN, "{at}");
        }
    }

    #[test]
    fn a_planet_hides_only_what_is_behind_it() {
        assert!(projector().is_eclipsed(Vec3::NEG_Z * 200.0));
        assert!(!projector().is_eclipsed(Vec3::NEG_Z * 50.0) && !projector().is_eclipsed(Vec3::new(40.0, 0.0, -200.0)));
    }

    #[test]
    fn room_goes_to_the_first_who_asks() {
        let mut projector = projector();
        let claims = [0.0, 5.0, 12.0].map(|x| projector.claim(Rect::from_min_size(pos2(x, 0.0), Vec2::splat(10.0))));
        assert_eq!(claims, [true, false, true]);
    }
}
