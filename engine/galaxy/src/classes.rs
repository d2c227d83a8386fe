//! Draws a star's class.

use starloom_kinds::{Id, Star};

use crate::dice::Dice;

/// The classes that a galaxy's stars are drawn from.
pub(crate) struct Classes(Vec<Class>);

struct Class {
    id: Id,
    key: u64,
    distribution: Vec<f32>,
}

impl Class {
    fn weight(&self, w: f32) -> f32 {
        let bands = self.distribution.len();
        let band = ((w * bands as f32) as usize).min(bands.saturating_sub(1));
        self.distribution.get(band).copied().unwrap_or(0.0)
    }
}

impl Classes {
    pub(crate) fn new<'a>(classes: impl Iterator<Item = (Id, &'a Star)>) -> Self {
        let class =
            |(id, star): (Id, &Star)| Class { id, key: Dice::key(&id), distribution: star.distribution.clone() };
        let mut classes: Vec<_> = classes.map(class).collect();
        classes.sort_by_key(|class| class.id);
        Self(classes)
    }

    /// The classes race, each at the rate of its weight and with a draw of its own. Each then wins in proportion to its
    /// weight, and a newcomer can only win a star or leave it as it was.
    pub(crate) fn draw(&self, star: Dice, w: f32) -> Option<Id> {
        let is_even = self.0.iter().all(|class| class.weight(w) <= 0.0);
        let times = self.0.iter().filter_map(|class| {
            let weight = if is_even { 1.0 } else { class.weight(w) };
            (weight > 0.0).then(|| (f64::from(star.branch(class.key).exponential()) / f64::from(weight), class.id))
        });
        times.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, id)| id)
    }
}
