//! Every star of a galaxy, filed by place, for maps and for scripts that look for neighbors.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use starloom_kinds::Id;

use crate::Generator;

/// The mean number of stars in a cell of the grid.
const STARS_PER_CELL: f32 = 8.0;
const NO_CLASS: u32 = u32::MAX;

/// A galaxy's stars, at about 21 bytes each.
pub struct Chart {
    /// The indices of the placed stars, sorted.
    placed: Vec<u32>,
    /// The placed ones, and then the generated ones in order of index.
    stars: Vec<(Vec3, u32)>,
    classes: Vec<Id>,
    /// The places in `stars`, cell after cell of a square grid over the disc.
    filed: Vec<u32>,
    /// Where in `filed` each cell starts, and then its length.
    starts: Vec<u32>,
    side: i32,
    radius: f32,
}

impl Chart {
    /// Makes every star, on all cores.
    pub fn new(generator: &Generator) -> Self {
        Self::of_first(generator, u32::MAX)
    }

    /// Makes the placed stars, and at most the first `count` others, which are a fair sample of all.
    pub fn of_first(generator: &Generator, count: u32) -> Self {
        let star = |index| {
            let (place, class) = generator.place_and_class(index);
            (place.position, class.map_or(NO_CLASS, |class| class as u32))
        };
        let placed: Vec<_> = generator.placed.keys().copied().collect();
        let mut stars: Vec<_> = placed.iter().copied().map(star).collect();
        stars.par_extend((0..generator.galaxy.stars.min(count)).into_par_iter().map(star));
        let side = ((stars.len() as f32 / STARS_PER_CELL).sqrt() as i32).max(1);
        let classes = generator.classes.iter().map(|(id, _)| *id).collect();
        let mut chart =
            Self { placed, stars, classes, filed: Vec::new(), starts: Vec::new(), side, radius: generator.extent() };
        (chart.filed, chart.starts) = chart.sorted_by_cell();
        chart
    }

    /// A counting sort.
    fn sorted_by_cell(&self) -> (Vec<u32>, Vec<u32>) {
        let cells = || self.stars.iter().map(|&(position, _)| self.slot(self.cell(position)));
        let mut starts = vec![0_u32; (self.side * self.side) as usize + 1];
        cells().for_each(|cell| starts[cell] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut filed = vec![0; self.stars.len()];
        for (index, cell) in cells().enumerate() {
            starts[cell] -= 1;
            filed[starts[cell] as usize] = index as u32;
        }
        (filed, starts)
    }

    /// How many stars there are.
    pub fn count(&self) -> u32 {
        self.stars.len() as u32
    }

    /// A star's place and its `star` definition.
    pub fn star(&self, index: u32) -> Option<(Vec3, Option<Id>)> {
        let place = self.placed.binary_search(&index).unwrap_or(self.placed.len() + index as usize);
        self.stars.get(place).map(|&(position, class)| (position, self.classes.get(class as usize).copied()))
    }

    /// The stars in every cell that the square `reach` either side of `center` touches, at any height, with their
    /// places. They come in no useful order.
    pub fn around(&self, center: Vec3, reach: f32) -> impl Iterator<Item = (u32, Vec3)> {
        self.rows(center, reach).flatten().map(|&place| (self.index_at(place), self.stars[place as usize].0))
    }

    fn index_at(&self, place: u32) -> u32 {
        self.placed.get(place as usize).copied().unwrap_or_else(|| place - self.placed.len() as u32)
    }

    /// How many stars must be drawn before star `index` is. The placed ones always are.
    pub fn rank(index: u32) -> u32 {
        if index < crate::placed::FIRST_INDEX { index } else { 0 }
    }

    /// How many stars [`around`](Self::around) gives, without reading them.
    pub fn count_around(&self, center: Vec3, reach: f32) -> usize {
        self.rows(center, reach).map(<[u32]>::len).sum()
    }

    fn rows(&self, center: Vec3, reach: f32) -> impl Iterator<Item = &[u32]> {
        let (low, high) = (self.cell(center - reach), self.cell(center + reach.max(0.0)));
        let row = move |y| {
            let (first, last) = (self.slot(IVec2::new(low.x.min(high.x), y)), self.slot(IVec2::new(high.x, y)));
            &self.filed[self.starts[first] as usize..self.starts[last + 1] as usize]
        };
        (low.y..=high.y).map(row)
    }

    /// Up to `most` stars within `range` of `center`, nearest first, and how many had to be looked at. It looks close
    /// by first, and further only if it must.
    pub fn nearest(&self, center: Vec3, range: f32, most: usize) -> (Vec<u32>, usize) {
        let (mut reach, mut looked_at) = ((self.radius * 2.0 / self.side as f32).max(f32::MIN_POSITIVE).min(range), 0);
        loop {
            let candidates = self.around(center, reach).inspect(|_| looked_at += 1);
            let mut found: Vec<_> = candidates
                .map(|(index, position)| (position.distance(center), index))
                .filter(|found| found.0 <= reach)
                .collect();
            if found.len() >= most.min(self.stars.len()) || reach >= range {
                found.sort_unstable_by_key(|&(distance, index)| (distance.to_bits(), index));
                return (found.into_iter().take(most).map(|(_, index)| index).collect(), looked_at);
            }
            reach = (reach * 2.0).min(range);
        }
    }

    fn cell(&self, position: Vec3) -> IVec2 {
        ((position.xz() / self.radius + 1.0) / 2.0 * self.side as f32)
            .as_ivec2()
            .clamp(IVec2::ZERO, IVec2::splat(self.side - 1))
    }

    fn slot(&self, cell: IVec2) -> usize {
        (cell.y * self.side + cell.x) as usize
    }
}

#[cfg(test)]
mod tests {
    use starloom_kinds::Galaxy;

    use super::*;

    #[test]
    fn the_nearest_are_those_that_a_scan_finds_but_few_are_looked_at() {
        let generator = Generator::new(&Galaxy::default(), [], 3);
        let chart = Chart::new(&generator);
        let far_outside = Vec3::new(900.0, 50.0, 0.0);
        for (center, range) in
            (0..20).map(|index| (generator.place(index).position, 30.0)).chain([(far_outside, f32::MAX)])
        {
            let mut all: Vec<_> =
                (0..chart.count()).map(|index| (chart.star(index).unwrap().0.distance(center), index)).collect();
            all.retain(|found| found.0 <= range);
            all.sort_by(|one, other| one.0.total_cmp(&other.0));
            let (found, looked_at) = chart.nearest(center, range, 5);
            assert_eq!(found, Vec::from_iter(all.iter().take(5).map(|found| found.1)));
            assert!(center == far_outside || looked_at < 5000, "{looked_at}");
        }
    }
}
