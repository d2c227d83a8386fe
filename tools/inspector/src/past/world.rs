//! Draws in the world what the plotted expressions give at the moment shown: points, arrows, routes and entities.

use bevy::prelude::{NonSend, Res, Vec3};
use bevy_egui::egui::{Painter, Pos2, Shape, Stroke, vec2};
use starloom_client::toolkit::MatchView;
use starloom_host::Host;
use starloom_pack::printable;
use starloom_script::Data;
use starloom_sim::Plot;

use super::{Watch, Watches};
use crate::frame::Viewport;
use crate::world::tag;

/// So many of a point's earlier places are its trail.
const TRAIL: usize = 120;
/// A direction is drawn at least so many meters long.
const SHORTEST_ARROW: f32 = 2.5;

impl Watch {
    /// Whether a vector is a direction or a velocity, and not a place. Nothing but its name and length can tell.
    pub fn draws_arrow(&self, vector: Vec3) -> bool {
        let is_so_named = ["velocity", "forward", "direction"].iter().any(|word| self.name.contains(word));
        self.about.is_some() && self.is_arrow.unwrap_or(is_so_named || vector.length() < 1.01)
    }
}

pub fn draw(host: NonSend<Host>, (watches, viewport, match_view): (Res<Watches>, Res<Viewport>, Res<MatchView>)) {
    let (Some(sim), Some(painter)) = (&host.sim, viewport.painter()) else { return };
    for watch in &watches.list {
        let Some((plot, now)) = sim.plot(&watch.question).and_then(|plot| Some((plot, plot.index_at(sim.tick())?)))
        else {
            continue;
        };
        let center = |id| sim.center(id).filter(|_| match_view.current.entity(id).is_some());
        let pen = Pen { painter: &painter, viewport: &viewport, watch, from: watch.about.and_then(center) };
        match &plot.samples[now].value {
            &Ok(Data::Vector(vector)) if watch.draws_arrow(vector) => pen.arrow(vector),
            &Ok(Data::Vector(point)) => {
                pen.trail(plot, now);
                pen.point(point);
            }
            &Ok(Data::Entity(id)) => center(id).into_iter().for_each(|point| pen.point(point)),
            Ok(list) => pen.route(list.items().filter_map(Data::as_vector)),
            Err(_) => {}
        }
    }
}

struct Pen<'a> {
    painter: &'a Painter,
    viewport: &'a Viewport,
    watch: &'a Watch,
    /// The middle of the entity that the value is about.
    from: Option<Vec3>,
}

impl Pen<'_> {
    fn stroke(&self) -> Stroke {
        Stroke::new(2.0, self.watch.color)
    }

    fn name(&self, at: Pos2) {
        tag(self.painter, at - vec2(0.0, 12.0), &printable(&self.watch.name), self.watch.color);
    }

    fn point(&self, point: Vec3) {
        let Some(at) = self.viewport.project(point) else { return };
        if let Some(from) = self.from.and_then(|from| self.viewport.project(from)) {
            self.painter.line_segment([from, at], (1.0, self.watch.color.gamma_multiply(0.7)));
        }
        self.painter.circle(at, 7.0, self.watch.color.gamma_multiply(0.35), self.stroke());
        self.name(at);
    }

    fn arrow(&self, vector: Vec3) {
        let length = vector.length().max(SHORTEST_ARROW);
        let ends = self
            .from
            .map(|from| [from, from + vector.normalize_or_zero() * length].map(|it| self.viewport.project(it)));
        if let Some([Some(from), Some(to)]) = ends {
            self.painter.arrow(from, to - from, self.stroke());
            self.name(to);
        }
    }

    fn trail(&self, plot: &Plot, now: usize) {
        let earlier = plot.samples.range(now.saturating_sub(TRAIL)..now);
        let places = earlier.filter_map(|sample| self.viewport.project(sample.value.as_ref().ok()?.as_vector()?));
        places.for_each(|at| _ = self.painter.circle_filled(at, 2.0, self.watch.color.gamma_multiply(0.6)));
    }

    fn route(&self, points: impl Iterator<Item = Vec3>) {
        let points: Vec<_> = points.filter_map(|point| self.viewport.project(point)).collect();
        points.iter().for_each(|&at| _ = self.painter.circle_filled(at, 4.0, self.watch.color));
        points.last().into_iter().for_each(|&at| self.name(at));
        self.painter.add(Shape::line(points, self.stroke()));
    }
}
