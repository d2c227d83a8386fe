//! Draws one plot along the timeline: lines for what has a size, bands for the rest, and a strip of who wrote it.

use std::cmp::Reverse;
use std::ops::Range;

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Shape, pos2, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{BAD, DIM, EDGE, GOLD, GOOD, NIGHT, TEXT};
use starloom_script::{Data, WrittenBy};
use starloom_sim::{Plot, Sample};

use super::words::Names;
use crate::time::{TimeAxis, color_of};

/// The height of the strip of writers.
const STRIP: f32 = 5.0;
/// How far from a change the pointer may be, in points.
const SNAP: f32 = 5.0;
/// Those of a vector's parts.
const AXES: [Color32; 3] = [BAD, GOOD, Color32::from_rgb(110, 140, 255)];
/// The commonest writer is quiet, so that the rare ones stand out.
const WRITERS: [Color32; 6] = [
    Color32::from_rgb(96, 116, 156),
    GOLD,
    Color32::from_rgb(255, 130, 200),
    GOOD,
    Color32::from_rgb(180, 150, 255),
    Color32::from_rgb(255, 150, 90),
];

/// Who has written a plot's value, and how often: the commonest first.
pub struct Writers(pub Vec<(WrittenBy, usize)>);

impl Writers {
    pub fn of(plot: &Plot) -> Self {
        let mut counts = HashMap::<_, usize>::new();
        plot.samples.iter().filter_map(|sample| sample.by).for_each(|by| *counts.entry(by).or_default() += 1);
        let mut all: Vec<_> = counts.into_iter().collect();
        all.sort_by_key(|&(by, count)| (Reverse(count), by));
        Self(all)
    }

    fn rank(&self, by: &WrittenBy) -> usize {
        self.0.iter().position(|(other, _)| other == by).unwrap_or(0)
    }

    pub fn color(&self, by: &WrittenBy) -> Color32 {
        WRITERS[self.rank(by).checked_sub(1).map_or(0, |rank| 1 + rank % (WRITERS.len() - 1))]
    }
}

/// The height of one of a sample's lines. A vector has three, and a table is drawn by how many fields it has.
fn height(sample: &Sample, line: usize) -> Option<f64> {
    let height = match (&sample.value, sample.fields, line) {
        (Ok(Data::Vector(vector)), ..) => vector[line].into(),
        (Ok(Data::Number(number)), _, 0) => *number,
        (_, Some(fields), 0) => fields as f64,
        _ => return None,
    };
    Some(height).filter(|height| height.is_finite())
}

pub struct Chart<'a> {
    pub plot: &'a Plot,
    pub axis: TimeAxis,
    pub color: Color32,
    pub names: Names<'a>,
}

impl Chart<'_> {
    pub fn paint(&self, painter: &Painter, rect: Rect) {
        let (area, strip) = rect.shrink2(vec2(0.0, 2.0)).split_top_bottom_at_y(rect.bottom() - STRIP - 1.0);
        let shown = self.shown();
        let heights =
            || shown.clone().flat_map(|at| (0..3).filter_map(move |line| height(&self.plot.samples[at], line)));
        let range = heights().reduce(f64::min).zip(heights().reduce(f64::max));
        shown
            .clone()
            .filter(|&at| height(&self.plot.samples[at], 0).is_none())
            .for_each(|at| self.band(painter, area, at));
        if let Some(range) = range {
            let has_vectors = shown.clone().any(|at| height(&self.plot.samples[at], 1).is_some());
            let colors = if has_vectors { &AXES[..] } else { std::slice::from_ref(&self.color) };
            colors
                .iter()
                .enumerate()
                .for_each(|(line, &color)| self.line(painter, area.shrink(1.5), range, line, color));
            self.scale(painter, area, range);
        }
        let writers = Writers::of(self.plot);
        let mut writes: Vec<_> = self.plot.samples.range(shown).filter_map(|it| Some((it.tick, it.by?))).collect();
        writes.sort_by_cached_key(|(_, by)| writers.rank(by));
        for (tick, by) in writes {
            let mark = Rect::from_center_size(pos2(self.axis.x(tick), strip.center().y + 1.0), vec2(3.0, STRIP));
            painter.rect_filled(mark, 0.0, writers.color(&by));
        }
        let unknown = rect.with_max_x(self.axis.x(self.plot.from));
        if self.plot.failure.is_none() && self.plot.from > self.axis.start() {
            let words = parts::line(painter, "running the past again…", 12.0, unknown.width() - 8.0);
            parts::put(painter, unknown.right_center() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, words, DIM);
        }
    }

    /// The samples that hold at some tick in view.
    fn shown(&self) -> Range<usize> {
        let ticks = self.axis.shown();
        self.plot.index_at(*ticks.start()).unwrap_or(0)..self.plot.index_at(*ticks.end()).map_or(0, |last| last + 1)
    }

    /// From where to where a sample holds.
    fn across(&self, at: usize) -> Rangef {
        let until = self.plot.samples.get(at + 1).map_or(self.axis.end(), |next| next.tick);
        Rangef::new(self.axis.x(self.plot.samples[at].tick), self.axis.x(until))
    }

    fn band(&self, painter: &Painter, area: Rect, at: usize) {
        let (sample, across) = (&self.plot.samples[at], self.across(at));
        let rect = Rect::from_x_y_ranges(across.min..=(across.max - 1.0).max(across.min + 1.5), area.y_range());
        let color = match &sample.value {
            Ok(Data::Nil) => {
                painter.hline(across, area.bottom() - 1.0, (1.0, EDGE));
                return;
            }
            Ok(Data::Bool(true)) => self.color,
            Ok(Data::Bool(false)) => EDGE,
            Ok(value) => color_of(painter, &value.to_string()),
            Err(_) => BAD.gamma_multiply(0.5),
        };
        painter.rect_filled(rect, 2.0, NIGHT.lerp_to_gamma(color, if rect.width() > 3.0 { 0.35 } else { 1.0 }));
        let rect = rect.intersect(painter.clip_rect());
        if rect.width() > 24.0 {
            let words = parts::line(painter, &self.names.sample(sample).0, 12.0, rect.width() - 8.0);
            let color = if sample.value.is_ok() { TEXT } else { DIM };
            parts::put(painter, rect.left_center() + vec2(5.0, 0.0), Align2::LEFT_CENTER, words, color);
        }
    }

    /// A value holds until it changes, so the line is a stair.
    fn line(&self, painter: &Painter, area: Rect, (least, most): (f64, f64), line: usize, color: Color32) {
        let share = |height: f64| if most > least { ((height - least) / (most - least)) as f32 } else { 0.5 };
        let mut points: Vec<Pos2> = Vec::new();
        let flush = |points: &mut Vec<Pos2>| _ = painter.add(Shape::line(std::mem::take(points), (1.5, color)));
        for at in self.shown() {
            let Some(height) = height(&self.plot.samples[at], line) else {
                flush(&mut points);
                continue;
            };
            let (across, y) = (self.across(at), area.bottom() - share(height) * area.height());
            for point in [pos2(across.min, y), pos2(across.max, y)] {
                if points.last().is_none_or(|last| last.distance(point) >= 1.0) {
                    points.push(point);
                }
            }
        }
        flush(&mut points);
    }

    fn scale(&self, painter: &Painter, area: Rect, (least, most): (f64, f64)) {
        let ends = [(most, Align2::LEFT_TOP), (least, Align2::LEFT_BOTTOM)];
        for (height, corner) in ends.into_iter().take(if most > least { 2 } else { 1 }) {
            let words = parts::line(
                painter,
                &Data::from(if most - least > 1.0 { (height * 10.0).round() / 10.0 } else { height }).to_lua(),
                10.0,
                80.0,
            );
            let at = corner.pos_in_rect(&area.expand2(vec2(-2.0, 1.0)));
            painter.rect_filled(corner.anchor_size(at, words.size()), 2.0, NIGHT.gamma_multiply(0.8));
            parts::put(painter, at, corner, words, DIM);
        }
    }

    /// The change that is within a few points of `x`. Of several, that of the rarest writer is most likely meant.
    pub fn change_near(&self, x: f32) -> Option<usize> {
        let gap = |at: usize| (self.axis.x(self.plot.samples[at].tick) - x).abs();
        let writers = Writers::of(self.plot);
        let rarity = |at: usize| Reverse(self.plot.samples[at].by.map_or(0, |by| writers.rank(&by)));
        self.shown().filter(|&at| gap(at) <= SNAP).min_by_key(|&at| (rarity(at), gap(at).to_bits()))
    }
}
