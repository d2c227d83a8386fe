//! What is round one star: companions, planets, moons and deposits. It is made when it is asked for.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::{Id, Planet};

use crate::Generator;
use crate::dice::Dice;
use crate::race::Race;

/// Seconds for an orbit of radius 1 about a sun. Wider ones take longer, by Kepler's third law.
const YEAR: f32 = 40.0;
/// Each orbit is about this much wider than the last.
const ORBIT_GROWTH: f32 = 1.32;
const NUMERALS: [&str; 16] =
    ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV", "XVI"];

/// A star of the galaxy, seen from close by.
#[derive(Clone, Debug, PartialEq)]
pub struct System {
    /// The star's name.
    pub name: String,
    /// One to three, the galaxy's star first. They orbit their common center.
    pub suns: Vec<Sun>,
    /// From the innermost outward.
    pub planets: Vec<Body>,
}

/// One of a system's stars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Its `star` definition, unless the galaxy has none to draw from.
    pub class: Option<Id>,
    /// Its path about the system's center.
    pub orbit: Orbit,
}

/// A planet or a moon.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// The star's name with a numeral, and for a moon a letter.
    pub name: String,
    /// Its `planet` definition.
    pub definition: Id,
    /// Its size beside others of its type, from 0.7 to 1.3.
    pub size: f32,
    /// Its path about the system's center, or a moon's about its planet.
    pub orbit: Orbit,
    /// How rich it is in each thing that it has, by the key in its definition's `deposits`.
    pub deposits: BTreeMap<String, f32>,
    /// A planet's moons.
    pub moons: Vec<Body>,
}

/// A circle in the plane of x and z. A system's first planet is at a radius of about 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The circle's radius.
    pub radius: f32,
    /// Seconds for one round.
    pub period: f32,
    /// The angle at time 0, in radians.
    pub phase: f32,
}

impl Orbit {
    /// Where it has got to after so many seconds.
    pub fn position(&self, seconds: f64) -> Vec3 {
        let (sin, cos) = (self.phase + (seconds / f64::from(self.period)).fract() as f32 * TAU).sin_cos();
        Vec3::new(cos, 0.0, sin) * self.radius
    }
}

/// The planet types that a system's bodies are drawn from.
struct Types<'a> {
    offered: Vec<&'a (Id, Arc<Planet>)>,
    as_planets: Race,
    as_moons: Race,
}

impl Generator {
    /// The system of star `index`. Every draw has a key of its own, so a new planet type, deposit or class changes only
    /// what becomes it.
    pub fn system(&self, index: u32) -> System {
        let (star, dice, name) = (self.star(index), self.dice_of(index).named("system"), self.name(index));
        let class = star.class.and_then(|class| self.class(class));
        let listed = class.map_or(&[][..], |class| &class.planet_types);
        let is_listed = |id: Id| listed.is_empty() || listed.iter().any(|one| one.id == id);
        let offered: Vec<_> = self.planets.iter().filter(|(id, _)| is_listed(*id)).collect();
        let types = Types {
            as_planets: Race::new(offered.iter().map(|(id, planet)| (id.as_str(), &planet.distribution[..]))),
            as_moons: Race::new(
                offered.iter().map(|(id, planet)| (id.as_str(), std::slice::from_ref(&planet.moon_weight))),
            ),
            offered,
        };
        let count = class.map_or(0, |class| dice.named("count").between(class.planets)).min(NUMERALS.len() as u32);
        let placed = self.placed_star(index);
        let planet = |place: u32, chosen| types.planet(dice.branch(place.into()), &name, place, chosen);
        let planets = match placed.and_then(|star| star.planets.as_ref()) {
            Some(listed) => {
                (0..NUMERALS.len() as u32).zip(listed).map(|(place, chosen)| planet(place, chosen)).collect()
            }
            None => (0..count)
                .filter_map(|place| Some(planet(place, types.draw(dice.branch(place.into()), place, count)?)))
                .collect(),
        };
        System { suns: self.suns(dice, star.class, star.place.w, placed.is_some()), planets, name }
    }

    fn suns(&self, dice: Dice, first: Option<Id>, w: f32, is_single: bool) -> Vec<Sun> {
        let systems = &self.galaxy.systems;
        let sorts = [("single", &systems.single), ("double", &systems.double), ("triple", &systems.triple)];
        let race = Race::new(sorts.map(|(name, sort)| (name, &sort.distribution[..])));
        let companions = if is_single { 0 } else { race.winner_or_any(dice.named("suns"), w).unwrap_or(0) };
        let companion = |place: usize| self.draw_class(dice.named("companion").branch(place as u64), w);
        let classes: Vec<_> = std::iter::once(first).chain((0..companions).map(companion)).collect();

        // They stand at the corners of a line or a triangle that turns about its center of mass.
        let mass = |class: &Option<Id>| class.and_then(|class| self.class(class)).map_or(1.0, |class| class.size);
        let start = dice.named("phase").fraction() * TAU;
        let corner = |place: usize| glam::Vec2::from_angle(start + TAU * place as f32 / classes.len() as f32) * 0.3;
        let total: f32 = classes.iter().map(mass).sum();
        let center: glam::Vec2 =
            classes.iter().enumerate().map(|(place, class)| corner(place) * (mass(class) / total)).sum();
        let sun = |(place, &class): (usize, &Option<Id>)| {
            let offset = corner(place) - center;
            Sun { class, orbit: Orbit { radius: offset.length(), period: YEAR / 2.0, phase: offset.to_angle() } }
        };
        classes.iter().enumerate().map(sun).collect()
    }
}

impl Types<'_> {
    fn draw(&self, dice: Dice, place: u32, count: u32) -> Option<&(Id, Arc<Planet>)> {
        let outward = (place as f32 + dice.named("band").fraction()) / count as f32;
        Some(self.offered[self.as_planets.winner(dice.named("type"), outward)?])
    }

    fn planet(&self, dice: Dice, star: &str, place: u32, chosen: &(Id, Arc<Planet>)) -> Body {
        let radius = ORBIT_GROWTH.powf(place as f32 + dice.named("radius").fraction() * 0.3);
        let name = format!("{star} {}", NUMERALS[place as usize]);
        let moon = |(place, letter): (u32, char)| {
            let dice = dice.named("moon").branch(place.into());
            let chosen = self.offered[self.as_moons.winner(dice.named("type"), 0.0)?];
            let radius = 0.12 + 0.05 * place as f32;
            Some(body(dice, chosen, format!("{name} {letter}"), radius, YEAR * radius * 2.0))
        };
        let moons = (0..dice.named("moons").between(chosen.1.moons)).zip('a'..='z').filter_map(moon).collect();
        Body { moons, ..body(dice, chosen, name, radius, YEAR * radius.powf(1.5)) }
    }
}

fn body(dice: Dice, (definition, planet): &(Id, Arc<Planet>), name: String, radius: f32, period: f32) -> Body {
    let deposit = |(key, deposit): (&String, &starloom_kinds::Deposit)| {
        let (mut dice, [poorest, richest]) = (dice.named("deposit").named(key), deposit.richness);
        (dice.fraction() < deposit.chance).then(|| (key.clone(), poorest + (richest - poorest) * dice.fraction()))
    };
    Body {
        name,
        definition: *definition,
        size: 0.7 + 0.6 * dice.named("size").fraction(),
        orbit: Orbit { radius, period, phase: dice.named("phase").fraction() * TAU },
        deposits: planet.deposits.iter().filter_map(deposit).collect(),
        moons: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use starloom_kinds::Star;

    use super::*;

    fn systems(galaxy: Value, planets: &[(&str, Value)]) -> Vec<System> {
        let classes =
            [("t:big", 3.0), ("t:small", 1.0)].map(|(id, size)| (Id::from(id), Star { size, ..Star::default() }));
        let planets = planets
            .iter()
            .map(|(id, fields)| (Id::from(id), Arc::new(serde_json::from_value(fields.clone()).unwrap())));
        let classes = classes.iter().map(|(id, star)| (*id, star));
        let generator = Generator::new(&serde_json::from_value(galaxy).unwrap(), classes, 1).with_planets(planets);
        (0..2000).map(|index| generator.system(index)).collect()
    }

    fn rock() -> (&'static str, Value) {
        (
            "t:rock",
            json!({ "distribution": [1], "moons": [0, 2], "moon_weight": 1, "deposits": { "iron": { "chance": 0.5 } } }),
        )
    }

    fn planets(systems: Vec<System>) -> Vec<Body> {
        systems.into_iter().flat_map(|system| system.planets).collect()
    }

    #[test]
    fn suns_come_as_often_as_their_distributions_say_and_balance_about_their_center() {
        let sorts = json!({ "single": { "distribution": [2] }, "double": { "distribution": [1] }, "triple": { "distribution": [1] } });
        let all = systems(json!({ "systems": sorts }), &[]);
        for (suns, share) in [(1, 0.5), (2, 0.25), (3, 0.25)] {
            assert!(
                (all.iter().filter(|system| system.suns.len() == suns).count() as f32 / 2000.0 - share).abs() < 0.04
            );
        }
        let moment = |sun: &Sun| sun.orbit.position(7.0) * if sun.class == Some("t:big".into()) { 3.0 } else { 1.0 };
        assert!(all.iter().all(|system| system.suns.iter().map(moment).sum::<Vec3>().length() < 1e-5));
    }

    #[test]
    fn a_new_planet_type_changes_only_the_planets_that_take_it() {
        let before = planets(systems(json!({}), &[rock()]));
        let after = planets(systems(json!({}), &[("t:ice", json!({ "distribution": [0, 1] })), rock()]));
        let changed: Vec<_> = before.iter().zip(&after).filter(|(old, new)| old != new).collect();
        assert!(before.len() == after.len() && changed.len() > before.len() / 5);
        assert!(
            changed
                .iter()
                .all(|(old, new)| new.definition == "t:ice" && (&old.name, old.orbit) == (&new.name, new.orbit))
        );
    }

    #[test]
    fn a_new_deposit_leaves_the_others_where_they_were() {
        let before = planets(systems(json!({}), &[rock()]));
        let (id, mut fields) = rock();
        fields["deposits"]["gold"] = json!({ "chance": 0.1, "richness": [2, 3] });
        let after = planets(systems(json!({}), &[(id, fields)]));
        assert!(before.iter().zip(&after).all(|(old, new)| old.deposits.get("iron") == new.deposits.get("iron")));
        let gold: Vec<f32> = after.iter().filter_map(|planet| planet.deposits.get("gold").copied()).collect();
        assert!(
            (gold.len() as f32 / after.len() as f32 - 0.1).abs() < 0.02
                && gold.iter().all(|rich| (2.0..=3.0).contains(rich))
        );
    }
}
