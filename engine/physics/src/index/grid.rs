//! Bounding balls in a sparse grid over all of space.

use glam::{IVec3, Vec3, Vec3A};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Bounds;

/// A ball is filed by its center, so a search widens by the size of the largest. Each size is therefore filed apart:
/// these are the greatest radius in each tier, and the width of its cells.
const TIERS: [(f32, f32); 3] = [(3.0, 16.0), (24.0, 192.0), (f32::INFINITY, f32::INFINITY)];
/// Looking up one cell costs about as much as testing this many balls.
const CELL_COST: f32 = 6.0;

/// Balls by slot.
#[derive(Default)]
pub struct BoundsGrid {
    tiers: [Tier; TIERS.len()],
    /// For each slot in use, its tier and its place there.
    places: Vec<Option<(u8, u32)>>,
}

/// The balls of one size.
#[derive(Default)]
struct Tier {
    /// Packed, so that a scan stays in cache.
    bounds: Vec<Bounds>,
    slots: Vec<u32>,
    /// Places in those two.
    cells: FxHashMap<u64, SmallVec<[u32; 8]>>,
}

impl BoundsGrid {
    pub fn set(&mut self, slot: u32, bounds: Bounds) {
        let size = TIERS.iter().position(|&(largest, _)| bounds.radius <= largest).unwrap_or(TIERS.len() - 1);
        let (tier, home) = (&mut self.tiers[size], key(cell(bounds.center, size)));
        if let Some(&Some((old_size, place))) = self.places.get(slot as usize)
            && usize::from(old_size) == size
            && key(cell(tier.bounds[place as usize].center, size)) == home
        {
            tier.bounds[place as usize] = bounds;
            return;
        }
        self.places.resize(self.places.len().max(slot as usize + 1), None);
        self.remove(slot);
        let tier = &mut self.tiers[size];
        let place = tier.slots.len() as u32;
        tier.slots.push(slot);
        tier.bounds.push(bounds);
        tier.cells.entry(home).or_default().push(place);
        self.places[slot as usize] = Some((size as u8, place));
    }

    pub fn remove(&mut self, slot: u32) {
        let Some((size, place)) = self.places.get_mut(slot as usize).and_then(Option::take) else { return };
        let tier = &mut self.tiers[usize::from(size)];
        tier.slots.swap_remove(place as usize);
        let home = key(cell(tier.bounds.swap_remove(place as usize).center, size.into()));
        if let Some(places) = tier.cells.get_mut(&home) {
            places.retain(|other| *other != place);
            if places.is_empty() {
                tier.cells.remove(&home);
            }
        }
        // The last has taken its place.
        let Some(moved) = tier.bounds.get(place as usize) else { return };
        let places = tier.cells.get_mut(&key(cell(moved.center, size.into()))).into_iter().flatten();
        places.filter(|other| **other as usize == tier.slots.len()).for_each(|other| *other = place);
        self.places[tier.slots[place as usize] as usize] = Some((size, place));
    }

    /// Offers each slot whose ball comes within `radius` of `point`, until one is wanted. It takes a `dyn`, so that the
    /// loops are compiled once and call out only for the few that are near.
    pub fn any_near(&self, point: Vec3, radius: f32, is_wanted: &mut dyn FnMut(u32) -> bool) -> bool {
        let mut tiers = self.tiers.iter().enumerate().filter(|(_, tier)| !tier.bounds.is_empty());
        tiers.any(|(size, tier)| tier.any_near(size, point, radius, is_wanted))
    }
}

impl Tier {
    fn any_near(&self, size: usize, point: Vec3, radius: f32, is_wanted: &mut dyn FnMut(u32) -> bool) -> bool {
        let (largest, width) = TIERS[size];
        let reach = radius + largest;
        let is_worth_looking_up = (reach * 2.0 / width + 1.0).powi(3) * CELL_COST < self.bounds.len() as f32;
        if !is_worth_looking_up {
            return self.bounds.iter().zip(&self.slots).any(|(it, &slot)| it.is_near(point, radius) && is_wanted(slot));
        }
        let (low, high) = (cell(point - reach, size), cell(point + reach, size));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    for &place in self.cells.get(&key(IVec3::new(x, y, z))).map_or(&[][..], |places| places) {
                        if self.bounds[place as usize].is_near(point, radius) && is_wanted(self.slots[place as usize]) {
                            return true;
                        }
                    }
                }
            }
        }
        false
    }
}

/// Cells are centered on the origin, where a small match has all its entities.
fn cell(point: Vec3, size: usize) -> IVec3 {
    (Vec3A::from(point) * TIERS[size].1.recip() + 0.5).floor().as_ivec3()
}

/// Cells two million apart share a key, which costs a search only a few more tests.
fn key(cell: IVec3) -> u64 {
    cell.to_array().into_iter().fold(0, |key, at| key << 21 | u64::from(at.cast_unsigned() & 0x1f_ffff))
}
