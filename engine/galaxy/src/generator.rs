//! Makes any star of one galaxy.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use starloom_kinds::{Galaxy, Id, Planet, Star};

use crate::dice::Dice;
use crate::names::Names;
use crate::placed::Placed;
use crate::race::Race;
use crate::shape::{Place, Shape};

/// One galaxy: a definition, its classes of star, its types of planet and a seed.
pub struct Generator {
    pub(crate) galaxy: Galaxy,
    /// Those that are drawn, in order of id, and then any others that placed stars have.
    pub(crate) classes: Vec<(Id, Star)>,
    pub(crate) planets: Vec<(Id, Arc<Planet>)>,
    /// By index.
    pub(crate) placed: BTreeMap<u32, Placed>,
    pub(crate) by_key: BTreeMap<String, u32>,
    pub(crate) race: Race,
    shape: Shape,
    names: Names,
    dice: Dice,
}

/// A star of a galaxy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StarSummary {
    /// Where it is.
    pub place: Place,
    /// Its `star` definition, unless the galaxy has none to draw from.
    pub class: Option<Id>,
}

impl Generator {
    /// `classes` are those on offer, in any order. A galaxy that lists `star_classes` takes only those.
    pub fn new<'a>(galaxy: &Galaxy, classes: impl IntoIterator<Item = (Id, &'a Star)>, seed: u64) -> Self {
        let listed = &galaxy.star_classes;
        let taken = classes.into_iter().filter(|(id, _)| listed.is_empty() || listed.iter().any(|one| one.id == *id));
        let mut classes: Vec<_> = taken.map(|(id, star)| (id, star.clone())).collect();
        classes.sort_by_key(|(id, _)| *id);
        let (race, dice) =
            (Race::new(classes.iter().map(|(id, star)| (id.as_str(), &star.distribution[..]))), Dice::new(seed));
        Self {
            galaxy: galaxy.clone(),
            classes,
            planets: Vec::new(),
            placed: BTreeMap::new(),
            by_key: BTreeMap::new(),
            race,
            shape: Shape::new(galaxy),
            names: Names::new(dice),
            dice,
        }
    }

    /// Offers these types of planet, in any order, to its systems.
    #[must_use]
    pub fn with_planets(mut self, planets: impl IntoIterator<Item = (Id, Arc<Planet>)>) -> Self {
        let occurs =
            |planet: &Planet| planet.moon_weight > 0.0 || planet.distribution.iter().any(|&weight| weight > 0.0);
        self.planets = planets.into_iter().filter(|(_, planet)| occurs(planet)).collect();
        self.planets.sort_by_key(|(id, _)| *id);
        self
    }

    /// Its definition. For `placed`, ask [`placed`](Self::placed).
    pub fn galaxy(&self) -> &Galaxy {
        &self.galaxy
    }

    /// Whether `other` has the same stars as this, at the same places, so that one's chart serves both.
    pub fn has_same_stars(&self, other: &Self) -> bool {
        (self.dice, &self.galaxy, &self.classes, &self.placed)
            == (other.dice, &other.galaxy, &other.classes, &other.placed)
    }

    /// How many stars it has, generated and placed.
    pub fn count(&self) -> u32 {
        self.galaxy.stars + self.placed.len() as u32
    }

    /// Whether it has a star with this index.
    pub fn has(&self, index: u32) -> bool {
        index < self.galaxy.stars || self.placed.contains_key(&index)
    }

    /// Where star `index` is, or would be if the galaxy had that many.
    pub fn place(&self, index: u32) -> Place {
        self.placed_star(index).map_or_else(|| self.shape.place(self.dice_of(index)), |star| star.place)
    }

    /// Star `index`.
    pub fn star(&self, index: u32) -> StarSummary {
        let (place, class) = self.place_and_class(index);
        StarSummary { place, class: class.map(|class| self.classes[class].0) }
    }

    /// Every generated star, in order of index, made on all cores.
    pub fn stars(&self) -> impl IndexedParallelIterator<Item = StarSummary> {
        (0..self.galaxy.stars).into_par_iter().map(|index| self.star(index))
    }

    /// The name of star `index`.
    pub fn name(&self, index: u32) -> String {
        self.placed_star(index).map_or_else(|| self.names.of(index), |star| star.name.clone())
    }

    /// The stars whose names start with `text`, in any case, the placed ones first. No star is made to find them.
    pub fn search(&self, text: &str) -> impl Iterator<Item = u32> {
        let start = text.trim().to_lowercase();
        let placed = self.placed.iter().filter(move |(_, star)| star.name.to_lowercase().starts_with(&start));
        placed.map(|(&index, _)| index).chain(self.names.search(text, self.galaxy.stars))
    }

    pub(crate) fn dice_of(&self, index: u32) -> Dice {
        self.dice.branch(index.into())
    }

    pub(crate) fn place_and_class(&self, index: u32) -> (Place, Option<usize>) {
        if let Some(star) = self.placed_star(index) {
            return (star.place, star.class);
        }
        let dice = self.dice_of(index);
        let place = self.shape.place(dice);
        (place, self.race.winner_or_any(dice, place.w))
    }

    pub(crate) fn draw_class(&self, dice: Dice, w: f32) -> Option<Id> {
        self.race.winner_or_any(dice, w).map(|class| self.classes[class].0)
    }

    pub(crate) fn class(&self, id: Id) -> Option<&Star> {
        self.classes.iter().find(|(known, _)| *known == id).map(|(_, class)| class)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3Swizzles};
    use serde_json::{Value, json};

    use super::*;

    type Weights<'a> = [(&'a str, &'a [f32])];

    const CLASSES: &Weights = &[("t:a", &[10.0, 0.0, 30.0]), ("t:b", &[30.0, 0.0, 0.0, 0.0, 10.0, 10.0])];

    fn generate(fields: Value, weights: &Weights, seed: u64) -> Vec<StarSummary> {
        let galaxy: Galaxy = serde_json::from_value(fields).unwrap();
        let class = |row: &[f32]| Star { distribution: row.to_vec(), ..Star::default() };
        let classes: Vec<_> = weights.iter().map(|(id, row)| (Id::from(id), class(row))).collect();
        Generator::new(&galaxy, classes.iter().map(|(id, star)| (*id, star)), seed).stars().collect()
    }

    fn between(stars: &[StarSummary], from: f32, to: f32) -> Vec<StarSummary> {
        stars.iter().filter(|star| (from..to).contains(&star.place.w)).copied().collect()
    }

    /// The strength and phase of the pattern that repeats `order` times round a thin ring.
    fn wave(stars: &[StarSummary], order: u32, w: f32) -> Vec2 {
        let ring = between(stars, w, w + 0.03);
        let waves = ring.iter().map(|star| Vec2::from_angle(star.place.position.xz().to_angle() * order as f32));
        waves.sum::<Vec2>() / ring.len() as f32
    }

    #[test]
    fn classes_follow_their_weights_and_share_evenly_where_all_are_zero() {
        let stars = generate(json!({}), CLASSES, 1);
        for (from, to, share) in [(0.0, 0.16, 0.25), (0.17, 0.33, 1.0), (0.34, 0.66, 0.5), (0.67, 1.0, 0.75)] {
            let band = between(&stars, from, to);
            let found = band.iter().filter(|star| star.class == Some("t:a".into())).count() as f32 / band.len() as f32;
            assert!((found - share).abs() < 0.02, "{found} from {from}");
        }
    }

    #[test]
    fn a_new_class_changes_only_the_stars_that_take_it() {
        let before = generate(json!({ "stars": 5000 }), CLASSES, 1);
        let after = generate(json!({ "stars": 5000 }), &[CLASSES[1], ("t:new", &[9.0, 0.0]), CLASSES[0]], 1);
        let changed: Vec<_> = before.iter().zip(&after).filter(|(old, new)| old != new).collect();
        assert!(changed.len() > 500);
        assert!(changed.iter().all(|(old, new)| **new == StarSummary { class: Some("t:new".into()), ..**old }));
    }

    #[test]
    fn more_stars_keep_the_old_and_another_seed_moves_them_all() {
        let few = generate(json!({ "stars": 100 }), CLASSES, 1);
        assert_eq!(few, generate(json!({ "stars": 300 }), CLASSES, 1)[..100]);
        assert!(generate(json!({ "stars": 100 }), CLASSES, 2).iter().all(|star| !few.contains(star)));
    }

    #[test]
    fn only_listed_classes_are_drawn() {
        let classes = |fields, weights| generate(fields, weights, 1).into_iter().map(|star| star.class);
        assert!(classes(json!({ "stars": 99, "star_classes": ["t:b"] }), CLASSES).all(|id| id == Some("t:b".into())));
        assert!(classes(json!({ "stars": 99 }), &[("t:none", &[])]).all(|id| id == Some("t:none".into())));
        assert!(classes(json!({ "stars": 99 }), &[]).all(|id| id.is_none()));
    }

    #[test]
    fn arms_wind_at_their_pitch() {
        for arms in [1, 2, 5] {
            let stars = generate(json!({ "arms": arms, "pitch": 30 }), CLASSES, 1);
            let strength = |order: &u32| wave(&stars, *order, 0.6).length();
            assert_eq!((1..8).max_by(|one, other| strength(one).total_cmp(&strength(other))), Some(arms));
            let turn = wave(&stars, arms, 0.5).angle_to(wave(&stars, arms, 0.6)) / arms as f32;
            assert!((turn - (0.615_f32 / 0.515).ln() / 30_f32.to_radians().tan()).abs() < 0.12, "{turn}");
        }
    }

    #[test]
    fn a_bar_is_straight_a_ring_is_hollow_and_a_disc_thins_outward() {
        let barred = generate(json!({ "bar": 0.5, "bulge": 0 }), CLASSES, 1);
        assert!([0.2, 0.45].iter().all(|&w| wave(&barred, 2, w).to_angle().abs() < 0.1));
        let depth = |from, to| {
            let band = between(&barred, from, to);
            band.iter().map(|star| star.place.position.y.abs()).sum::<f32>() / band.len() as f32
        };
        assert!(depth(0.0, 0.2) > 2.0 * depth(0.8, 1.0));
        let ring = generate(json!({ "hole": 0.7, "bulge": 0, "arms": 0, "stars": 999 }), CLASSES, 1);
        assert_eq!(between(&ring, 0.7, 1.01).len(), 999);
    }

    #[test]
    fn w_is_the_distance_in_the_plane_at_every_extreme() {
        for fields in [
            json!({ "stars": 2000, "bulge": 1, "bulge_radius": 1 }),
            json!({ "stars": 2000, "pitch": 90, "hole": 1, "arms": 64 }),
            json!({ "stars": 2000, "pitch": 1, "bar": 1, "spread": 100, "thickness": 0 }),
        ] {
            for StarSummary { place, .. } in generate(fields, CLASSES, 3) {
                assert!((0.0..=1.0).contains(&place.w));
                assert!((place.position.xz().length() / 500.0 - place.w).abs() < 1e-5);
            }
        }
    }
}
