//! The galaxy from above: a photograph of all its light, which fades as its stars come apart.

use bevy::math::Vec3;
use bevy_egui::egui::{Painter, Pos2, Rect, Stroke, TextureId, Vec2, vec2};
use rustc_hash::FxHashMap;
use starloom_galaxy::{Chart, Generator, Pose};
use starloom_loader::Catalog;
use starloom_protocol::MapLocation;
use starloom_render::Quality;

use super::paint::{self, Disc, Glows, MapLayout, PICK_REACH};
use super::pan_zoom::{Limits, Projection};
use super::star_charts::{Sample, StarCharts};
use super::whole;

/// Stars are named once they are this many points apart.
const NAMED_SPACING: f32 = 62.0;
const MAX_NAMES: usize = 200;
const LINK_COLOR: Vec3 = Vec3::new(0.25, 0.4, 0.55);

/// Where a point of the galaxy is on its map. The screen's y runs down.
pub fn flat(position: Vec3) -> Vec2 {
    vec2(position.x, -position.z)
}

fn in_plane(place: Vec2) -> Vec3 {
    Vec3::new(place.x, 0.0, -place.y)
}

/// The closest view has a star or two in it.
pub fn limits(generator: &Generator) -> Limits {
    let closest = 0.7 * generator.galaxy().radius / (generator.count().max(100) as f32).sqrt();
    Limits { radius: generator.extent(), closest }
}

pub struct GalaxyLayout<'a> {
    generator: &'a Generator,
    projection: Projection,
    view: Rect,
    photograph: Option<TextureId>,
    sample: Option<Sample<'a>>,
    /// The mean distance between the stars in view, drawn or not, in points.
    spacing: f32,
}

impl<'a> GalaxyLayout<'a> {
    pub fn new(
        generator: &'a Generator,
        star_charts: &'a mut StarCharts,
        projection: Projection,
        view: Rect,
        quality: Quality,
    ) -> Self {
        let photograph = star_charts.photograph.as_ref().map(|photograph| photograph.id());
        let (side, wanted) = (view.size().max_elem(), if quality != Quality::Low { 16_000 } else { 4000 });
        let sample =
            star_charts.sample(in_plane(projection.on_map(view.center())), side / 2.0 / projection.scale, wanted);
        let stars = sample.as_ref().map_or(1.0, |sample| sample.share) * generator.count() as f32;
        let spacing = side.min(2.0 * generator.galaxy().radius * projection.scale) / stars.max(1.0).sqrt();
        Self { generator, projection, view, photograph, sample, spacing }
    }

    /// Two draw calls.
    pub fn paint(&self, painter: &Painter, catalog: &Catalog, mut glows: Glows) {
        let radius = self.generator.galaxy().radius * self.projection.scale;
        if let Some(photograph) = self.photograph {
            let size = Vec2::from(Pose::FACE_ON.field.to_array()) * 2.0 * radius;
            let frame = Rect::from_center_size(self.projection.on_screen(Vec2::ZERO), size);
            let exposure = (500.0 / radius).powf(0.5).clamp(0.2, 1.0);
            painter.image(photograph, frame, paint::WHOLE, paint::ink(Vec3::splat(exposure), 0.0));
        }
        self.paint_links(painter);
        let Some(sample) = &self.sample else { return };
        let mut looks = FxHashMap::default();
        for (index, center) in self.within(self.view.expand(20.0)) {
            let class = sample.chart.star(index).and_then(|(_, class)| class);
            let (color, width) = *looks.entry(class).or_insert_with(|| paint::star_look(catalog, class));
            // A star fades in as the view closes on it, and the first few stand out from afar.
            let rank = Chart::rank(index) as f32 / sample.limit;
            let brightness = ((1.0 - rank) * 1.5).min(1.0) * (0.5 + self.spacing / 40.0).min(1.0);
            let size = (width * self.star_radius().max(1.25 * (rank + 0.01).powf(-0.2))).max(1.5);
            if size > 2.6 {
                glows.add(center, size * 3.4, color * brightness * 0.42);
                glows.add(center, size * 0.8, Vec3::splat(brightness * 0.9));
            }
            glows.add(center, size * 1.2, color * brightness);
        }
        painter.add(glows.0);
    }

    fn paint_links(&self, painter: &Painter) {
        let on_screen = |star| self.projection.on_screen(flat(self.generator.place(star).position));
        for (_, star) in self.generator.placed() {
            for &other in self.generator.links(star).iter().filter(|&&other| other > star) {
                let ends = [star, other].map(on_screen);
                if Rect::from_points(&ends).intersects(self.view) {
                    painter.line_segment(ends, Stroke::new(1.5, paint::ink(LINK_COLOR, 0.5)));
                }
            }
        }
    }

    fn star_radius(&self) -> f32 {
        (self.spacing.sqrt() * 0.95 - 1.4).clamp(0.0, 11.0)
    }

    /// The stars that are drawn in a part of the screen.
    fn within(&self, rect: Rect) -> impl Iterator<Item = (u32, Pos2)> {
        let center = in_plane(self.projection.on_map(rect.center()));
        let reach = rect.size().max_elem() / 2.0 / self.projection.scale;
        let near = self.sample.iter().flat_map(move |sample| {
            sample.chart.around(center, reach).filter(move |&(index, _)| (Chart::rank(index) as f32) < sample.limit)
        });
        near.map(move |(index, position)| (index, self.projection.on_screen(flat(position))))
            .filter(move |&(_, point)| rect.contains(point))
    }
}

impl MapLayout for GalaxyLayout<'_> {
    fn locate(&self, location: MapLocation) -> Option<Disc> {
        let center = self.projection.on_screen(flat(self.generator.place(location.star).position));
        if self.generator.has(location.star) {
            Some(Disc { center, radius: self.star_radius().max(2.0) })
        } else {
            None
        }
    }

    fn has(&self, location: MapLocation) -> bool {
        location.planet.is_none()
    }

    fn galaxy_scale(&self) -> Option<f32> {
        Some(self.projection.scale)
    }

    fn pick(&self, point: Pos2) -> Option<MapLocation> {
        let near = self.within(Rect::from_center_size(point, Vec2::splat(2.0 * PICK_REACH)));
        near.min_by(|one, other| one.1.distance(point).total_cmp(&other.1.distance(point))).map(|(star, _)| whole(star))
    }

    fn name(&self, location: MapLocation) -> Option<String> {
        Some(self.generator.name(location.star))
    }

    fn named(&self) -> Vec<MapLocation> {
        if self.spacing < NAMED_SPACING && self.generator.placed().len() == 0 {
            return Vec::new();
        }
        let is_named = |&star: &u32| self.spacing >= NAMED_SPACING || self.generator.key(star).is_some();
        let mut stars: Vec<u32> = self.within(self.view).map(|(star, _)| star).filter(is_named).collect();
        stars.sort_unstable_by_key(|&star| (Chart::rank(star), star));
        stars.into_iter().take(MAX_NAMES).map(whole).collect()
    }
}
