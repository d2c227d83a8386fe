//! Divides the screen: a bar on top, the timeline below, the dock on the left, and the rest for the world.

use bevy::prelude::{Local, Res, ResMut, Resource};
use bevy_egui::egui::{self, CursorIcon, Order, Rect, Sense, vec2};
use starloom_client::toolkit::Gui;

use super::{Inspector, Tab};
use crate::past::Watches;
use crate::time;

const BAR: f32 = 38.0;
/// Without the rows of plots and lanes, which may add so much of the screen's height.
pub const TIMELINE: f32 = 96.0;
const MAX_ROWS_SHARE: f32 = 0.3;
const NARROWEST_DOCK: f32 = 300.0;
const NARROWEST_VIEW: f32 = 240.0;

/// Where each part is, in points.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Layout {
    pub bar: Rect,
    pub dock: Rect,
    pub timeline: Rect,
    /// What is left for the world.
    pub view: Rect,
}

impl Default for Layout {
    fn default() -> Self {
        Self::of(Rect::from_min_size(egui::Pos2::ZERO, vec2(1280.0, 720.0)), share(Tab::Tree), 0.0)
    }
}

impl Layout {
    fn of(screen: Rect, share: f32, rows: f32) -> Self {
        let (bar, rest) = screen.split_top_bottom_at_y(screen.top() + BAR);
        let (rest, timeline) =
            rest.split_top_bottom_at_y(screen.bottom() - TIMELINE - rows.min(screen.height() * MAX_ROWS_SHARE).round());
        let width = (screen.width() * share).min(screen.width() - NARROWEST_VIEW).max(NARROWEST_DOCK).round();
        let (dock, view) = rest.split_left_right_at_x(screen.left() + width);
        Self { bar, dock, timeline, view }
    }
}

/// How much of the screen's width a tab takes until its edge is dragged.
fn share(tab: Tab) -> f32 {
    match tab {
        Tab::Tree | Tab::Past => 0.56,
        Tab::Entity | Tab::Placing => 0.28,
        Tab::Replay => 0.38,
        Tab::Definitions | Tab::Cost | Tab::Console => 0.48,
    }
}

pub fn divide(
    gui: Res<Gui>,
    (inspector, watches): (Res<Inspector>, Res<Watches>),
    mut layout: ResMut<Layout>,
    mut dragged: Local<[Option<f32>; Tab::ALL.len()]>,
) {
    let (screen, dragged) = (gui.content_rect(), &mut dragged[inspector.tab as usize]);
    *layout = Layout::of(screen, dragged.unwrap_or(share(inspector.tab)), time::rows_height(&watches));
    let edge = Rect::from_center_size(layout.dock.right_center(), vec2(6.0, layout.dock.height()));
    let area = egui::Area::new("dock edge".into()).order(Order::Foreground).fixed_pos(edge.min).constrain(false);
    let grip = area.show(&gui, |ui| ui.allocate_rect(edge, Sense::drag())).inner;
    if let Some(at) = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
        *dragged = Some((at.x - screen.left()) / screen.width());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_fill_any_screen_and_leave_the_world_in_view() {
        for size in [vec2(910.0, 510.0), vec2(1280.0, 720.0), vec2(3840.0, 2160.0)] {
            for share in Tab::ALL.map(share).into_iter().chain([-1.0, 0.0, 2.0]) {
                let Layout { bar, dock, timeline, view } =
                    Layout::of(Rect::from_min_size(egui::Pos2::ZERO, size), share, 500.0 * share.abs());
                assert_eq!(bar.area() + dock.area() + timeline.area() + view.area(), size.x * size.y);
                assert!(view.width() >= NARROWEST_VIEW && dock.width() >= NARROWEST_DOCK, "{share} of {size}");
            }
        }
    }
}
