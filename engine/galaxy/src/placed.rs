//! Stars laid by hand.
//!
//! Scripts keep stars' indices in their memory. So a placed star's index comes from its key, and lies beyond those of
//! all generated stars: adding one, or changing `stars`, renumbers nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use starloom_kinds::{Id, Planet, Star};

use crate::dice::Dice;
use crate::{Generator, Place, Population};

/// Placed stars' indices are from this up to twice this.
pub(crate) const FIRST_INDEX: u32 = 1_000_000_000;

#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub key: String,
    pub name: String,
    pub place: Place,
    /// Its place among the generator's classes.
    pub class: Option<usize>,
    pub planets: Option<Vec<(Id, Arc<Planet>)>>,
    /// Sorted.
    pub links: Vec<u32>,
}

impl Generator {
    /// Adds the galaxy's `placed` stars. These may be of any class and have any planets, even ones that are never drawn.
    #[must_use]
    pub fn with_placed<'a>(
        mut self,
        class: impl Fn(Id) -> Option<&'a Star>,
        planet: impl Fn(Id) -> Option<Arc<Planet>>,
    ) -> Self {
        let written = std::mem::take(&mut self.galaxy.placed);
        for (key, star) in &written {
            // Of two keys that would share an index, the later takes the next that is free.
            let start = (Dice::key(key) % u64::from(FIRST_INDEX)) as u32;
            let index = (FIRST_INDEX + start..).find(|index| !self.placed.contains_key(index)).unwrap_or_default();
            let position = Vec3::from(star.position);
            let w = (position.xz().length() / self.galaxy.radius).min(1.0);
            let class = match star.class {
                Some(named) => self.class_place(named.id, class(named.id)),
                None => self.race.winner_or_any(self.dice_of(index), w),
            };
            let planets =
                star.planets.as_ref().map(|all| all.iter().filter_map(|it| Some((it.id, planet(it.id)?))).collect());
            let name = if star.name.is_empty() { key } else { &star.name }.clone();
            let place = Place { position, w, population: Population::Disc };
            self.placed.insert(index, Placed { key: key.clone(), name, place, class, planets, links: Vec::new() });
            self.by_key.insert(key.clone(), index);
        }
        let mut links = BTreeMap::<u32, Vec<u32>>::new();
        for (key, star) in &written {
            for &other in star.links.iter().filter(|other| *other != key).filter_map(|other| self.by_key.get(other)) {
                links.entry(self.by_key[key]).or_default().push(other);
                links.entry(other).or_default().push(self.by_key[key]);
            }
        }
        for (index, star) in &mut self.placed {
            star.links = links.remove(index).unwrap_or_default();
            star.links.sort_unstable();
            star.links.dedup();
        }
        self
    }

    /// A class that is not among those that are drawn goes after them.
    fn class_place(&mut self, id: Id, class: Option<&Star>) -> Option<usize> {
        self.classes.iter().position(|(known, _)| *known == id).or_else(|| {
            self.classes.push((id, class?.clone()));
            Some(self.classes.len() - 1)
        })
    }

    #[inline]
    pub(crate) fn placed_star(&self, index: u32) -> Option<&Placed> {
        if index < FIRST_INDEX { None } else { self.placed.get(&index) }
    }

    /// The key and the index of each placed star, in the order of the keys.
    pub fn placed(&self) -> impl ExactSizeIterator<Item = (&str, u32)> {
        self.by_key.iter().map(|(key, &index)| (key.as_str(), index))
    }

    /// The index of the placed star with this key.
    pub fn index_of(&self, key: &str) -> Option<u32> {
        self.by_key.get(key).copied()
    }

    /// The key of star `index`, if it is placed.
    pub fn key(&self, index: u32) -> Option<&str> {
        self.placed_star(index).map(|star| star.key.as_str())
    }

    /// The stars that star `index` is joined to.
    pub fn links(&self, index: u32) -> &[u32] {
        self.placed_star(index).map_or(&[], |star| &star.links)
    }

    /// How far from the center its stars reach in the plane, which is beyond the rim if one is placed there.
    pub fn extent(&self) -> f32 {
        self.placed.values().map(|star| star.place.position.xz().length()).fold(self.galaxy.radius, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Chart;

    fn generator(stars: u32, placed: Value) -> Generator {
        let (galaxy, class) =
            (serde_json::from_value(json!({ "stars": stars, "placed": placed })).unwrap(), Star::default());
        Generator::new(&galaxy, [("t:common".into(), &class)], 1)
            .with_placed(|_| Some(&class), |_| Some(Arc::default()))
    }

    fn home() -> Value {
        json!({ "name": "Home", "position": [900, 0, 0], "class": "t:rare", "planets": ["t:earth", "t:mars"] })
    }

    #[test]
    fn a_placed_star_is_as_written_and_is_found_like_any_other() {
        let generator = generator(0, json!({ "home": home(), "away": { "links": ["home", "gone"] } }));
        let [home, away] = ["home", "away"].map(|key| generator.index_of(key).unwrap());
        let (star, system) = (generator.star(home), generator.system(home));
        assert_eq!((star.place.position.x, star.class, system.suns.len()), (900.0, Some("t:rare".into()), 1));
        assert_eq!(
            Vec::from_iter(system.planets.iter().map(|it| (it.name.as_str(), it.definition.as_str()))),
            [("Home I", "t:earth"), ("Home II", "t:mars")]
        );
        assert_eq!((generator.name(away), generator.star(away).class), ("away".into(), Some("t:common".into())));
        assert_eq!((generator.links(home), generator.links(away)), (&[away][..], &[home][..]));
        assert_eq!(
            (Vec::from_iter(generator.search("hO")), generator.count(), generator.has(0)),
            (vec![home], 2, false)
        );
        let chart = Chart::new(&generator);
        assert_eq!(chart.nearest(Vec3::X * 800.0, 1e6, 5).0, [home, away]);
        assert_eq!(chart.star(home), Some((star.place.position, star.class)));
    }

    #[test]
    fn placing_a_star_changes_and_renumbers_no_other() {
        let (plain, one, two) = (
            generator(500, json!({})),
            generator(500, json!({ "home": home() })),
            generator(900, json!({ "a": {}, "home": home() })),
        );
        assert!((0..500).all(|index| plain.system(index) == two.system(index) && plain.star(index) == two.star(index)));
        assert_eq!(one.index_of("home"), two.index_of("home"));
        assert_eq!(Chart::new(&two).star(7), Chart::new(&plain).star(7));
    }
}
