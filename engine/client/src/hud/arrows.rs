//! Pointing the way: scripts' arrows, and in free play one of the window's own to a ship or a planet.

use bevy::prelude::{Res, ResMut, Vec3};
use bevy_egui::egui::{Color32, LayerId, Order, Painter, Rect, Shape, Stroke, Vec2, vec2};
use starloom_kinds::Planet;
use starloom_sim::{Pointee, ThingKind, ThingView, Widget, WidgetKind};

use super::lens::{Lens, arrowhead, bounds, top};
use crate::camera::Rig;
use crate::localization::Words;
use crate::screen::Takeover;
use crate::session::Sight;
use crate::view::Stage;
use crate::widgets::theme::{self, GLASS, GOLD};
use crate::widgets::{Gui, parts};

const MOST_ARROWS: usize = 64;

/// Somewhere to go.
struct Goal {
    place: Vec3,
    /// Metres short of `place` at which one has arrived.
    radius: f32,
    caption: String,
    color: Color32,
}

impl Goal {
    fn at(stage: &Stage, thing: &ThingView, caption: String, color: Color32) -> Self {
        let (place, radius) =
            if thing.kind == ThingKind::Planet { bounds(stage, thing) } else { (top(stage, thing), 0.0) };
        Self { place, radius, caption, color }
    }
}

pub fn draw(
    (gui, words): (Res<Gui>, Res<Words>),
    (stage, sight, rig, takeover): (Res<Stage>, Res<Sight>, Res<Rig>, Res<Takeover>),
    mut lens: ResMut<Lens>,
) {
    let mut goals = Vec::new();
    sight.player.hud.iter().for_each(|(_, widget)| gather(widget, &stage, &words, &mut goals));
    let body = stage.steered();
    if goals.is_empty() && stage.mode().is_some_and(|mode| mode.palette) {
        let thing = body.and_then(|body| nearest_lift(&stage, &sight, body));
        goals.extend(thing.map(|it| Goal::at(&stage, it, words.name(it.kind.name(), it.definition), GOLD)));
    }
    let from = body.map_or(rig.pivot, |body| stage.pose(body).translation);
    // The way to go must not be lost under a script's panel, but a tool's panels stay on top.
    let over_panels = || gui.layer_painter(LayerId::new(Order::Foreground, "arrows".into()));
    let painter = if takeover.view.is_some() { parts::backdrop(&gui) } else { over_panels() };
    for goal in goals.iter().take(MOST_ARROWS) {
        let metres = words.with("metres", &[("count", ((from.distance(goal.place) - goal.radius) as usize).into())]);
        let place = body.and_then(|body| way_round(&stage, body, goal.place)).unwrap_or(goal.place);
        let caption = format!("{}  {metres}", goal.caption);
        beacon(&painter, &mut lens, place, caption.trim_start(), goal.color);
    }
}

fn gather(widget: &Widget, stage: &Stage, words: &Words, goals: &mut Vec<Goal>) {
    let WidgetKind::Arrow { at, text } = &widget.kind else {
        return widget.children().for_each(|child| gather(child, stage, words, goals));
    };
    let (caption, color) = (words.text(text), widget.color.map_or(GOLD, theme::of_pack));
    goals.extend(match *at {
        Pointee::Place(place) => Some(Goal { place, radius: 0.0, caption, color }),
        Pointee::Thing(id) => {
            let is_other = |thing: &&ThingView| stage.steered().is_none_or(|body| body.id != thing.id);
            stage.outermost(id).filter(is_other).map(|thing| Goal::at(stage, thing, caption, color))
        }
    });
}

/// For a walker the nearest parked ship, and for a pilot in open space the nearest planet.
fn nearest_lift<'a>(stage: &'a Stage, sight: &Sight, body: &ThingView) -> Option<&'a ThingView> {
    let is_wanted = |thing: &&ThingView| match (body.kind, thing.kind) {
        (ThingKind::Character, ThingKind::Vehicle) => {
            thing.grounded && thing.pilot.is_none() && sight.player.can_board.is_none()
        }
        (ThingKind::Vehicle, ThingKind::Planet) => body.planet.is_none(),
        _ => false,
    };
    let gap = |thing: &ThingView| body.position.distance(thing.position) - bounds(stage, thing).1;
    stage.current.things.iter().filter(is_wanted).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

/// For a place on the ground of the planet that `body` is at: that place, or where it is below the horizon, ahead on
/// the shortest way round.
fn way_round(stage: &Stage, body: &ThingView, to: Vec3) -> Option<Vec3> {
    let (planet, up) = stage.current.thing(body.planet?).zip(body.gravity_up)?;
    let height = to.distance(planet.position) / stage.definition::<Planet>(planet)?.radius;
    let from = stage.pose(body).translation;
    let along = (to - from).reject_from(up);
    let is_in_plain_view = body.kind == ThingKind::Vehicle && (from - to).dot(to - planet.position) > 0.0;
    ((0.5..1.5).contains(&height) && !is_in_plain_view)
        .then(|| from + along + up * (to - from).dot(up).max(-0.25 * along.length()))
}

/// A diamond at `position`, or an arrow toward it where it is off the screen.
fn beacon(painter: &Painter, lens: &mut Lens, position: Vec3, caption: &str, color: Color32) {
    let at = if let Some(at) = lens.project(position).map(|at| at - vec2(0.0, 10.0)) {
        let corners = [Vec2::UP * 10.0, Vec2::RIGHT * 7.0, Vec2::DOWN * 10.0, Vec2::LEFT * 7.0].map(|way| at + way);
        painter.add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, GLASS)));
        at
    } else {
        let (at, direction) = lens.rim(position);
        painter.add(arrowhead(at, direction, 14.0, color));
        at
    };
    // Above it, or failing that below.
    [-15.0, 31.0, -31.0].into_iter().find_map(|down| lens.caption(painter, at + vec2(0.0, down), caption, color));
    lens.claim(Rect::from_center_size(at, Vec2::splat(16.0)));
}
