//! Places a star.

use std::f32::consts::TAU;

use glam::Vec3;
use starloom_kinds::Galaxy;

use crate::dice::Dice;

/// A logarithmic spiral winds for ever toward its center, so arms are straight inside this fraction of the radius.
const LEAST_BAR: f32 = 0.04;
/// A bar's width beside its half-length.
const BAR_WIDTH: f32 = 0.16;
/// A bulge's height beside its width.
const BULGE_FLATNESS: f32 = 0.6;

/// Where a star is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// From the galaxy's center. The disc lies in x and z.
    pub position: Vec3,
    /// The distance from the center in that plane, as a fraction of the galaxy's radius: from 0 to 1.
    pub w: f32,
    /// The part of the galaxy that it belongs to.
    pub population: Population,
}

/// A part of a galaxy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Population {
    /// The central bulge.
    Bulge,
    /// The disc, wherever the arms are.
    Disc,
    /// An arm, or the bar that it starts from.
    Arm {
        /// How far the star is from the arm's ridge, in standard deviations. Less than 0 is the outer side.
        stray: f32,
    },
}

/// A galaxy's definition, with what is the same for every star worked out once.
pub(crate) struct Shape {
    galaxy: Galaxy,
    /// Radians that an arm turns while its distance from the center grows by a factor of e.
    winding: f32,
}

impl Shape {
    pub(crate) fn new(galaxy: &Galaxy) -> Self {
        Self {
            galaxy: Galaxy { placed: Default::default(), ..galaxy.clone() },
            winding: galaxy.pitch.to_radians().tan().recip(),
        }
    }

    pub(crate) fn place(&self, mut dice: Dice) -> Place {
        let galaxy = &self.galaxy;
        let (w, angle, height, population) = if dice.fraction() < galaxy.bulge {
            in_bulge(galaxy, &mut dice)
        } else {
            in_disc(galaxy, self.winding, &mut dice)
        };
        let (sin, cos) = angle.sin_cos();
        Place { position: Vec3::new(w * cos, height, w * sin) * galaxy.radius, w, population }
    }
}

fn in_bulge(galaxy: &Galaxy, dice: &mut Dice) -> (f32, f32, f32, Population) {
    // Two exponential draws give a dense core and a long skirt. The few stars beyond the rim wrap back inside.
    let distance = ((dice.exponential() + dice.exponential()) * galaxy.bulge_radius / 3.0).fract();
    let rise = dice.fraction() * 2.0 - 1.0;
    let w = distance * (1.0 - rise * rise).sqrt();
    (w, dice.fraction() * TAU, distance * rise * BULGE_FLATNESS, Population::Bulge)
}

fn in_disc(galaxy: &Galaxy, winding: f32, dice: &mut Dice) -> (f32, f32, f32, Population) {
    // Kumaraswamy's distribution falls off like a real disc, yet ends at the rim.
    let outward = (1.0 - dice.fraction().sqrt()).powf(1.0 / 1.6);
    let w = (galaxy.hole + (1.0 - galaxy.hole) * outward).min(1.0);
    let height = dice.normal() * galaxy.thickness / 2.0 * (1.0 - 0.85 * w);
    if dice.fraction() < galaxy.scatter || galaxy.arms == 0 {
        return (w, dice.fraction() * TAU, height, Population::Disc);
    }
    let gap = TAU / galaxy.arms as f32;
    let arm = (dice.fraction() * galaxy.arms as f32).floor() * gap;
    let stray = dice.normal();
    let start = galaxy.bar.max(LEAST_BAR);
    let turn = if w < start {
        (stray * BAR_WIDTH * start).atan2(w)
    } else {
        (w / start).ln() * winding + stray * galaxy.spread * gap
    };
    (w, arm + turn, height, Population::Arm { stray })
}
