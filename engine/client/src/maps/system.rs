//! One star's system, as a diagram: orbits are evenly spaced and bodies enlarged, so that each can be clicked.

use bevy::math::Vec3;
use bevy_egui::egui::epaint::EllipseShape;
use bevy_egui::egui::{Color32, Painter, Pos2, Stroke, Vec2, vec2};
use starloom_galaxy::{Body, Generator, Orbit, System};
use starloom_kinds::Planet;
use starloom_loader::Catalog;
use starloom_protocol::MapLocation;

use super::galaxy::flat;
use super::globe::Globe;
use super::paint::{self, Disc, Glows, MapLayout, PICK_REACH};
use super::pan_zoom::{Limits, Projection};
use super::planet_textures::PlanetTextures;
use super::whole;

const FIRST_ORBIT: f32 = 1.9;
const ORBIT_GAP: f32 = 0.85;
/// The orbits are seen at a slant.
const SLANT: Vec2 = vec2(1.0, 0.8);
/// Bodies take this many times longer than their periods.
const SLOWNESS: f64 = 6.0;
const BACKGROUND_STARS: u32 = 500;

pub fn limits(system: &System) -> Limits {
    Limits { radius: orbit_radius(system.planets.len().max(2) - 1) + 0.7, closest: 0.7 }
}

fn orbit_radius(place: usize) -> f32 {
    FIRST_ORBIT + ORBIT_GAP * place as f32
}

/// The planet or moon at a location of a system.
pub fn body(system: &System, location: MapLocation) -> Option<&Body> {
    let planet = system.planets.get((location.planet? as usize).checked_sub(1)?)?;
    location.moon.map_or(Some(planet), |moon| planet.moons.get((moon as usize).checked_sub(1)?))
}

/// A planet or moon, on the screen.
struct BodyOnScreen<'a> {
    location: MapLocation,
    body: &'a Body,
    disc: Disc,
    orbit: Disc,
}

pub struct SystemLayout<'a> {
    generator: &'a Generator,
    system: &'a System,
    star: u32,
    projection: Projection,
    seconds: f64,
    suns: Vec<(Disc, Vec3)>,
    bodies: Vec<BodyOnScreen<'a>>,
}

impl<'a> SystemLayout<'a> {
    pub fn new(
        (generator, catalog): (&'a Generator, &Catalog),
        (star, system): (u32, &'a System),
        projection: Projection,
        seconds: f64,
    ) -> Self {
        let (middle, scale) = (projection.on_screen(Vec2::ZERO), projection.scale);
        let along = |orbit: Orbit, path: Disc| {
            path.center + flat(Orbit { radius: path.radius, ..orbit }.position(seconds / SLOWNESS)) * SLANT
        };
        let place = |location, body: &'a Body, orbit: Disc, usual: f32| {
            let radius = catalog.get::<Planet>(body.definition).map_or(1.0, |it| it.radius / Planet::default().radius);
            let radius = usual * body.size.sqrt() * radius.powf(0.35).clamp(0.6, 1.5) * scale;
            BodyOnScreen { location, body, orbit, disc: Disc { center: along(body.orbit, orbit), radius } }
        };
        let mut bodies = Vec::new();
        for (number, body) in (1..).zip(&system.planets) {
            let location = MapLocation { planet: Some(number), ..whole(star) };
            let orbit = Disc { center: middle, radius: orbit_radius(number as usize - 1) * scale };
            let planet = place(location, body, orbit, 0.33);
            let Disc { center, radius } = planet.disc;
            bodies.push(planet);
            bodies.extend((1..).zip(&body.moons).map(|(number, moon)| {
                let orbit = Disc { center, radius: radius * 1.35 + (0.08 + 0.2 * number as f32) * scale };
                place(MapLocation { moon: Some(number), ..location }, moon, orbit, 0.13)
            }));
        }
        let usual = if system.suns.len() == 1 { 0.5 } else { 0.3 };
        let suns = system.suns.iter().map(|sun| {
            let (color, width) = paint::star_look(catalog, sun.class);
            let center = along(sun.orbit, Disc { center: middle, radius: sun.orbit.radius * 2.2 * scale });
            (Disc { center, radius: usual * width.min(1.6) * scale }, color)
        });
        Self { generator, system, star, projection, seconds, suns: suns.collect(), bodies }
    }

    pub fn paint(&self, painter: &Painter, catalog: &Catalog, planet_textures: &mut PlanetTextures, mut glows: Glows) {
        self.scatter_background(painter, &mut glows);
        for &(Disc { center, radius }, color) in &self.suns {
            glows.add(center, (radius * 7.0).min(radius * 2.0 + 220.0), color * 0.5);
            glows.add(center, radius * 2.9, color * 1.5);
        }
        painter.add(glows.0);
        for BodyOnScreen { location, orbit, .. } in &self.bodies {
            let color =
                Color32::from_rgb(110, 150, 220).gamma_multiply(if location.moon.is_some() { 0.25 } else { 0.42 });
            painter.add(EllipseShape::stroke(orbit.center, SLANT * orbit.radius, Stroke::new(1.0, color)));
        }
        for &(disc, color) in &self.suns {
            super::globe::sun(painter, disc, color);
        }
        let middle = self.projection.on_screen(Vec2::ZERO);
        for BodyOnScreen { body, disc, .. } in &self.bodies {
            let is_in_view = painter.clip_rect().expand(disc.radius * 4.0).contains(disc.center);
            let (Some(planet), true) = (catalog.get::<Planet>(body.definition), is_in_view) else { continue };
            Globe {
                planet,
                disc: *disc,
                planet_texture: planet_textures.get(painter.ctx(), catalog, body.definition, disc.radius),
                turn: body.orbit.phase + (self.seconds / 90.0).fract() as f32,
                sunward: (middle - disc.center).normalized(),
            }
            .paint(painter);
        }
    }

    /// Far stars, in a pattern of this system's own.
    fn scatter_background(&self, painter: &Painter, glows: &mut Glows) {
        use rand::{RngExt, SeedableRng};
        let (view, mut random) = (painter.clip_rect(), rand_pcg::Pcg32::seed_from_u64(self.star.into()));
        for _ in 0..BACKGROUND_STARS {
            let [x, y, warmth, brightness]: [f32; 4] = std::array::from_fn(|_| random.random());
            let (color, brightness) =
                (Vec3::new(0.6, 0.75, 1.0).lerp(Vec3::new(1.0, 0.8, 0.6), warmth), brightness.powi(4));
            glows.add(view.min + view.size() * vec2(x, y), 1.6 + brightness, color * (0.35 + 0.6 * brightness));
        }
    }

    fn center(&self) -> Disc {
        let center = self.projection.on_screen(Vec2::ZERO);
        let radius = self.suns.iter().map(|(sun, _)| sun.center.distance(center) + sun.radius).fold(0.0, f32::max);
        Disc { center, radius }
    }
}

impl MapLayout for SystemLayout<'_> {
    /// Another star is beyond the last orbit, in its true direction.
    fn locate(&self, location: MapLocation) -> Option<Disc> {
        if location.star != self.star {
            let [here, there] = [self.star, location.star].map(|star| flat(self.generator.place(star).position));
            let edge = (there - here).normalized() * limits(self.system).radius * 1.3;
            return Some(Disc { center: self.projection.on_screen(edge), radius: 0.0 });
        }
        let placed = self.bodies.iter().find(|placed| placed.location == location);
        if location.planet.is_none() { Some(self.center()) } else { placed.map(|placed| placed.disc) }
    }

    fn has(&self, location: MapLocation) -> bool {
        location.star == self.star && location.planet.is_some()
    }

    fn galaxy_scale(&self) -> Option<f32> {
        None
    }

    fn pick(&self, point: Pos2) -> Option<MapLocation> {
        let suns = self.suns.iter().map(|&(disc, _)| (whole(self.star), disc));
        let all = self.bodies.iter().map(|placed| (placed.location, placed.disc)).chain(suns);
        let gaps = all.map(|(location, disc)| (location, disc.center.distance(point) - disc.radius));
        gaps.filter(|&(_, gap)| gap < PICK_REACH)
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .map(|(location, _)| location)
    }

    fn name(&self, location: MapLocation) -> Option<String> {
        let name = if location.planet.is_none() { &self.system.name } else { &body(self.system, location)?.name };
        Some(name.clone())
    }

    fn named(&self) -> Vec<MapLocation> {
        let planets = self.bodies.iter().filter(|placed| placed.location.moon.is_none());
        let moons = self.bodies.iter().filter(|placed| placed.location.moon.is_some() && placed.disc.radius > 12.0);
        planets.chain(moons).map(|placed| placed.location).chain([whole(self.star)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bevy_egui::egui::Rect;
    use starloom_kinds::{Galaxy, Id, Star};

    use super::super::pan_zoom::PanZoom;
    use super::*;

    #[test]
    fn every_planet_starts_in_view_and_is_picked_where_it_is_drawn() {
        let (class, planet) = (Star::default(), Planet { distribution: vec![1.0], ..Planet::default() });
        let generator = Generator::new(&Galaxy::default(), [(Id::from("t:sun"), &class)], 1)
            .with_planets([(Id::from("t:rock"), Arc::new(planet))]);
        let room = Rect::from_min_size(Pos2::ZERO, vec2(590.0, 600.0));
        for star in 0..40 {
            let (system, mut pan_zoom) = (generator.system(star), PanZoom::default());
            pan_zoom.fit(limits(&system));
            let layout =
                SystemLayout::new((&generator, &Catalog::default()), (star, &system), pan_zoom.projection(room), 9.0);
            assert!(layout.bodies.len() >= 2);
            for BodyOnScreen { location, disc, .. } in &layout.bodies {
                assert!(room.shrink(disc.radius).contains(disc.center));
                assert_eq!(layout.pick(disc.center), Some(*location));
            }
            assert!(layout.locate(MapLocation { planet: Some(0), ..whole(star) }).is_none());
        }
    }
}
