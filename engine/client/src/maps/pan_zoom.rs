//! Pan and zoom, which glide.

use bevy_egui::egui::{Pos2, Rect, Vec2};

/// How many times a second the view closes the gap to where it is going.
const RATE: f32 = 11.0;

/// The size of a map, in its own units.
#[derive(Clone, Copy)]
pub struct Limits {
    /// How far it reaches from its middle.
    pub radius: f32,
    /// The reach of the closest view.
    pub closest: f32,
}

#[derive(Clone, Copy, Default)]
struct View {
    center: Vec2,
    reach: f32,
}

/// The part of a map that is in view. At first that is all of it.
#[derive(Default)]
pub struct PanZoom {
    now: View,
    goal: View,
}

impl PanZoom {
    /// Keeps the map in sight.
    pub fn fit(&mut self, Limits { radius, closest }: Limits) {
        for view in [&mut self.now, &mut self.goal] {
            view.reach = if view.reach > 0.0 { view.reach.min(radius * 1.5).max(closest) } else { radius };
            view.center = view.center.max(Vec2::splat(-radius)).min(Vec2::splat(radius));
        }
    }

    pub fn reach(&self) -> f32 {
        self.goal.reach
    }

    pub fn glide_to(&mut self, center: Option<Vec2>, reach: Option<f32>) {
        let reach = reach.filter(|&reach| reach > 0.0).unwrap_or(self.goal.reach);
        self.goal = View { center: center.unwrap_or(self.goal.center), reach };
    }

    pub fn arrive(&mut self) {
        self.now = self.goal;
    }

    /// Center and reach close their gaps at one rate, which keeps the point that is being zoomed to still.
    pub fn glide(&mut self, seconds: f32) {
        let share = 1.0 - (-RATE * seconds).exp();
        self.now.center += (self.goal.center - self.now.center) * share;
        self.now.reach += (self.goal.reach - self.now.reach) * share;
    }

    /// Moves the map by so many points at once.
    pub fn drag(&mut self, room: Rect, points: Vec2) {
        let shift = points / self.projection(room).scale;
        self.now.center -= shift;
        self.goal.center -= shift;
    }

    /// Magnifies by `factor` about a point of the screen.
    pub fn zoom(&mut self, room: Rect, about: Pos2, factor: f32, limits: Limits) {
        let offset = (about - room.center()) / half(room);
        let reach = (self.goal.reach / factor).min(limits.radius * 1.5).max(limits.closest);
        self.goal = View { center: self.goal.center + offset * (self.goal.reach - reach), reach };
    }

    /// The view's reach just fits in `room`.
    pub fn projection(&self, room: Rect) -> Projection {
        Projection { middle: room.center(), center: self.now.center, scale: half(room) / self.now.reach }
    }
}

fn half(room: Rect) -> f32 {
    (room.size().min_elem() / 2.0).max(1.0)
}

/// Between a map's units and the screen's points.
#[derive(Clone, Copy)]
pub struct Projection {
    middle: Pos2,
    center: Vec2,
    /// Points to a unit.
    pub scale: f32,
}

impl Projection {
    pub fn on_screen(&self, place: Vec2) -> Pos2 {
        self.middle + (place - self.center) * self.scale
    }

    pub fn on_map(&self, point: Pos2) -> Vec2 {
        self.center + (point - self.middle) / self.scale
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{pos2, vec2};

    use super::*;

    #[test]
    fn what_is_under_the_pointer_stays_there_all_through_a_zoom() {
        let (room, pointer) = (Rect::from_min_size(pos2(50.0, 0.0), vec2(800.0, 600.0)), pos2(600.0, 100.0));
        let (mut pan_zoom, limits) = (PanZoom::default(), Limits { radius: 500.0, closest: 2.0 });
        pan_zoom.fit(limits);
        let place = pan_zoom.projection(room).on_map(pointer);
        for _ in 0..60 {
            pan_zoom.zoom(room, pointer, 1.3, limits);
            pan_zoom.fit(limits);
            pan_zoom.glide(0.03);
            assert!(pan_zoom.projection(room).on_screen(place).distance(pointer) < 0.5);
        }
        assert_eq!(pan_zoom.reach(), 2.0);
    }
}
