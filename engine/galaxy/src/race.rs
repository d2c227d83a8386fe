//! Draws one of several things by their weights, so that adding another changes as little as can be.

use crate::dice::Dice;

/// The entrants of a draw, each with weights in equal bands from 0 to 1.
pub(crate) struct Race(Vec<Entrant>);

struct Entrant {
    key: u64,
    /// One over each band's weight; infinite where that is 0.
    slowness: Vec<f32>,
}

impl Entrant {
    fn slowness(&self, at: f32) -> f32 {
        let bands = self.slowness.len();
        let band = ((at * bands as f32) as usize).min(bands.saturating_sub(1));
        self.slowness.get(band).copied().unwrap_or(f32::INFINITY)
    }
}

impl Race {
    /// Each entrant has a name that is the same in every run, and its weights.
    pub(crate) fn new<'a>(entrants: impl IntoIterator<Item = (&'a str, &'a [f32])>) -> Self {
        // The floor keeps the least weight that is not 0 from overflowing into one that is.
        let slowness = |&weight: &f32| if weight > 0.0 { weight.max(1e-30).recip() } else { f32::INFINITY };
        let entrant = |(name, weights): (&str, &[f32])| Entrant {
            key: Dice::key(name),
            slowness: weights.iter().map(slowness).collect(),
        };
        Self(entrants.into_iter().map(entrant).collect())
    }

    /// The place in the list of the winner at `at`, unless every weight there is 0.
    ///
    /// Each entrant runs at the rate of its weight, with a draw of its own. Each then wins in proportion to its weight,
    /// and a newcomer can only win or leave the result as it was.
    pub(crate) fn winner(&self, dice: Dice, at: f32) -> Option<usize> {
        self.fastest(dice, |entrant| entrant.slowness(at))
    }

    /// Likewise, but where every weight is 0 all have the same chance.
    pub(crate) fn winner_or_any(&self, dice: Dice, at: f32) -> Option<usize> {
        self.winner(dice, at).or_else(|| self.fastest(dice, |_| 1.0))
    }

    fn fastest(&self, dice: Dice, slowness: impl Fn(&Entrant) -> f32) -> Option<usize> {
        let (mut winner, mut best) = (None, f32::INFINITY);
        for (place, entrant) in self.0.iter().enumerate() {
            let (draw, slowness) = (dice.draw(entrant.key), slowness(entrant));
            // A time is -ln(draw), which is at least 1 - draw. That spares most losers their logarithm.
            if (1.0 - draw) * slowness * 0.999 < best && -draw.ln() * slowness < best {
                (winner, best) = (Some(place), -draw.ln() * slowness);
            }
        }
        winner
    }
}
