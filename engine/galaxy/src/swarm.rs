//! A cluster of stars, each pulled by all the others.
//!
//! Three things keep it together with nothing to hold it in. The pull is softened, so no close pass slings a star out.
//! Each star starts on the circle that the others' pull asks for, so the whole starts in balance. And it is stepped by
//! leapfrog, whose errors in energy do not add up.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use crate::dice::Dice;

/// Two stars pull each other as if they were never nearer than this, in the cluster's radii.
const SOFTENING: f32 = 0.3;
/// Steps in one period.
const STEPS: f32 = 128.0;
/// The share of the stars that go the same way round, so that the whole is seen to turn.
const PROGRADE: f32 = 0.85;
/// The mass of all the stars, times the constant of gravity, with which a middling star goes round in one period.
const MASS: f32 = 15.0;

/// An n-body simulation. Lengths are in its radii at the start, and times in periods.
pub struct Swarm {
    stars: Vec<Member>,
    /// Where the stars will be at the end of this step, four at a time: their x, y and z, and their masses.
    ahead: Vec<[Vec4; 4]>,
    /// How far through this step it is, from 0 to 1.
    phase: f32,
    /// How many stars have had their pull summed for the next step.
    pulled: usize,
}

struct Member {
    /// At the start of this step.
    position: Vec3,
    /// All through this step.
    velocity: Vec3,
    /// At the end of this step, once it has been summed.
    pull: Vec3,
    size: f32,
    warmth: f32,
    /// Radians a second.
    twinkle: f32,
}

/// One star of a [`Swarm`] at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twinkle {
    /// From the cluster's center, in its radii. It turns about y.
    pub position: Vec3,
    /// From 0 to 1.
    pub brightness: f32,
    /// From 0, blue, to 1, orange.
    pub warmth: f32,
}

impl Swarm {
    /// A ball of `stars` that is densest in the middle.
    pub fn new(stars: u32, seed: u64) -> Self {
        let dice = Dice::new(seed).named("swarm");
        let stars = (0..stars).map(|index| Member::new(dice.branch(index.into()))).collect();
        let mut swarm = Self { stars, ahead: Vec::new(), phase: 0.0, pulled: 0 };
        swarm.center(|star| &mut star.position);
        swarm.look_ahead(0.0);
        swarm.sum_pulls(swarm.stars.len());
        for star in &mut swarm.stars {
            star.velocity *= (-star.pull.dot(star.position)).max(0.0).sqrt();
            star.velocity += star.pull / STEPS / 2.0;
        }
        swarm.center(|star| &mut star.velocity);
        swarm.look_ahead(1.0);
        swarm
    }

    /// Moves on by a fraction of a period, but never by more than one step of 128. The sums for a step are shared
    /// out among the calls that it lasts for, and the stars' paths are the same however time is cut up.
    pub fn advance(&mut self, periods: f32) {
        self.phase += (periods * STEPS).clamp(0.0, 1.0);
        if self.phase >= 1.0 {
            self.sum_pulls(self.stars.len());
            for star in &mut self.stars {
                star.position += star.velocity / STEPS;
                star.velocity += star.pull / STEPS;
            }
            self.look_ahead(1.0);
            self.phase -= 1.0;
        }
        self.sum_pulls((self.phase * self.stars.len() as f32) as usize);
    }

    /// The stars as they are now, and as they twinkle at a time in seconds.
    pub fn stars(&self, seconds: f64) -> impl ExactSizeIterator<Item = Twinkle> {
        self.stars.iter().map(move |star| {
            let angle = ((seconds + 100.0) * f64::from(star.twinkle) % std::f64::consts::TAU) as f32;
            Twinkle {
                position: star.position + star.velocity * (self.phase / STEPS),
                brightness: star.size * (0.7 + 0.3 * angle.sin()),
                warmth: star.warmth,
            }
        })
    }

    /// Takes the mean off a quantity, so that the cluster as a whole stays where it is.
    fn center(&mut self, quantity: fn(&mut Member) -> &mut Vec3) {
        let mean = self.stars.iter_mut().map(|star| *quantity(star)).sum::<Vec3>() / self.stars.len() as f32;
        self.stars.iter_mut().for_each(|star| *quantity(star) -= mean);
    }

    fn look_ahead(&mut self, steps: f32) {
        let mass = MASS / self.stars.len() as f32;
        self.ahead.clear();
        self.ahead.extend(self.stars.chunks(4).map(|four| {
            let place = |star: &Member| (star.position + star.velocity * steps / STEPS).extend(mass);
            let places = [0, 1, 2, 3].map(|lane| four.get(lane).map_or(Vec4::ZERO, place));
            [0, 1, 2, 3].map(|axis| Vec4::from(places.map(|place| place[axis])))
        }));
        self.pulled = 0;
    }

    /// Sums the pull on each of the first `count` stars that still lacks it.
    fn sum_pulls(&mut self, count: usize) {
        for (index, star) in self.stars.iter_mut().enumerate().take(count).skip(self.pulled) {
            let [own_x, own_y, own_z, _] = self.ahead[index / 4].map(|axis| Vec4::splat(axis[index % 4]));
            let mut sums = [Vec4::ZERO; 3];
            for &[x, y, z, mass] in &self.ahead {
                let (x, y, z) = (x - own_x, y - own_y, z - own_z);
                let square = x * x + y * y + z * z + SOFTENING * SOFTENING;
                let strength = mass / (square * square.sqrt());
                sums = [sums[0] + x * strength, sums[1] + y * strength, sums[2] + z * strength];
            }
            star.pull = sums.map(Vec4::element_sum).into();
        }
        self.pulled = self.pulled.max(count);
    }
}

impl Member {
    /// Its velocity is only a direction so far.
    fn new(mut dice: Dice) -> Self {
        let outward = Vec3::new(dice.normal(), dice.normal(), dice.normal()).normalize_or(Vec3::X);
        let radius = dice.fraction().powf(0.9);
        let ((sine, cosine), (east, north)) = ((TAU * dice.fraction()).sin_cos(), outward.any_orthonormal_pair());
        let along = east * sine + north * cosine;
        let is_turned = (outward.cross(along).y > 0.0) != (dice.fraction() < PROGRADE);
        Self {
            position: outward * radius,
            velocity: if is_turned { -along } else { along },
            pull: Vec3::ZERO,
            size: 0.3 + 0.7 * dice.fraction().powi(4),
            warmth: (1.1 - radius + 0.3 * dice.normal()).clamp(0.0, 1.0),
            twinkle: 2.0 + 6.0 * dice.fraction(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stars' distances from the center, in order.
    fn radii(swarm: &Swarm) -> Vec<f32> {
        let mut radii: Vec<_> = swarm.stars(0.0).map(|star| star.position.length()).collect();
        radii.sort_by(f32::total_cmp);
        radii
    }

    #[test]
    fn the_stars_go_round_and_the_cluster_keeps_its_size() {
        let mut swarm = Swarm::new(150, 7);
        let (before, mut travelled) = (radii(&swarm), 0.0);
        for _ in 0..5 * STEPS as usize {
            let last: Vec<_> = swarm.stars(0.0).collect();
            swarm.advance(1.0);
            let turns = swarm.stars(0.0).zip(last).map(|(now, last)| now.position.angle_between(last.position) / TAU);
            travelled += turns.sum::<f32>() / 150.0;
        }
        let after = radii(&swarm);
        assert!((4.0..7.0).contains(&travelled), "they went round {travelled} times in 5 periods");
        assert!((after[75] / before[75] - 1.0).abs() < 0.15 && after[149] < 1.6, "{after:?}");
    }

    #[test]
    fn the_frame_rate_changes_nothing() {
        let after = |frames: u32| {
            let mut swarm = Swarm::new(30, 1);
            (0..3 * frames).for_each(|_| swarm.advance(1.0 / STEPS / frames as f32));
            swarm.stars(2.0).collect::<Vec<_>>()
        };
        assert_eq!(after(1), after(16));
    }

    #[test]
    fn a_swarm_of_next_to_no_stars_stays_finite() {
        for stars in 0..3 {
            let mut swarm = Swarm::new(stars, 0);
            (0..9).for_each(|_| swarm.advance(1.0));
            assert_eq!(swarm.stars(0.0).filter(|star| star.position.length() < 2.0).count(), stars as usize);
        }
    }
}
