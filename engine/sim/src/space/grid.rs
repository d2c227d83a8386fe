//! Finds the entities near a point without looking at all of them.

use glam::{IVec3, Vec3, Vec3A};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Id};

use super::{ColliderShape, PosedShape};
use crate::EntityKind;

/// An entity is filed by its center, so a search widens by the size of the largest. Each size is therefore filed apart:
/// these are the greatest radius in each tier, and the width of its cells.
const TIERS: [(f32, f32); 3] = [(3.0, 16.0), (24.0, 192.0), (f32::INFINITY, f32::INFINITY)];
/// Looking up one cell costs about as much as testing this many entities.
const CELL_COST: f32 = 6.0;
/// More than this many entities that overlap one, or are within this radius of it, are a pile.
pub const PILE: usize = 24;
const PILE_RADIUS: f32 = 0.5;

/// What a search needs to know of a character, vehicle or prop.
#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    pub id: EntityId,
    pub kind: EntityKind,
    pub team: Option<Id>,
    pub is_fixed: bool,
    /// Whether nothing bumps into it.
    pub is_ghost: bool,
    pub collider: PosedShape,
}

impl Occupant {
    /// Whether it is on a side, and not on `team`.
    pub fn is_enemy_of(&self, team: Option<Id>) -> bool {
        self.team.is_some() && self.team != team
    }

    /// Whether the entity `id` would bump into it.
    pub fn obstructs(&self, id: EntityId) -> bool {
        self.id != id && !self.is_ghost && self.collider.shape != ColliderShape::None
    }

    /// Whether it is loose, and deep inside a body that holds a ball of `radius` round `center`. Small things inside a
    /// large one do not count.
    pub fn is_sunk_in(&self, center: Vec3, radius: f32) -> bool {
        let reach = 2.0 * radius.min(self.collider.shape.inner_radius());
        !self.is_fixed && !self.is_ghost && self.collider.center.distance_squared(center) < reach * reach
    }
}

/// A sparse grid over all of space.
#[derive(Default)]
pub struct Grid {
    tiers: [Tier; TIERS.len()],
    /// Each occupant's tier, and its place there.
    slots: FxHashMap<EntityId, (u8, u32)>,
}

/// The entities of one size.
#[derive(Default)]
struct Tier {
    occupants: Vec<Occupant>,
    /// Each occupant's center and bounding radius, packed so that a scan stays in cache.
    bounds: Vec<(Vec3, f32)>,
    cells: FxHashMap<u64, SmallVec<[u32; 8]>>,
}

impl Grid {
    pub fn get(&self, id: EntityId) -> Option<&Occupant> {
        self.slots.get(&id).map(|&(tier, slot)| &self.tiers[usize::from(tier)].occupants[slot as usize])
    }

    /// Adds an occupant, or replaces what is known of it.
    pub fn place(&mut self, occupant: Occupant) {
        let (center, bound) = (occupant.collider.center, occupant.collider.shape.bound());
        let size = TIERS.iter().position(|&(largest, _)| bound <= largest).unwrap_or(TIERS.len() - 1);
        let (tier, home) = (&mut self.tiers[size], key(cell(center, size)));
        if let Some(&(_, slot)) = self.slots.get(&occupant.id).filter(|(tier, _)| usize::from(*tier) == size)
            && key(cell(tier.bounds[slot as usize].0, size)) == home
        {
            (tier.occupants[slot as usize], tier.bounds[slot as usize]) = (occupant, (center, bound));
            return;
        }
        self.remove(occupant.id);
        let tier = &mut self.tiers[size];
        let slot = tier.occupants.len() as u32;
        tier.occupants.push(occupant);
        tier.bounds.push((center, bound));
        tier.cells.entry(home).or_default().push(slot);
        self.slots.insert(occupant.id, (size as u8, slot));
    }

    pub fn remove(&mut self, id: EntityId) {
        let Some((size, slot)) = self.slots.remove(&id) else { return };
        let tier = &mut self.tiers[usize::from(size)];
        tier.occupants.swap_remove(slot as usize);
        let home = key(cell(tier.bounds.swap_remove(slot as usize).0, size.into()));
        if let Some(slots) = tier.cells.get_mut(&home) {
            slots.retain(|other| *other != slot);
            if slots.is_empty() {
                tier.cells.remove(&home);
            }
        }
        // The last has taken its place.
        let Some(moved) = tier.occupants.get(slot as usize) else { return };
        let slots = tier.cells.get_mut(&key(cell(moved.collider.center, size.into()))).into_iter().flatten();
        slots.filter(|other| **other as usize == tier.occupants.len()).for_each(|other| *other = slot);
        self.slots.insert(moved.id, (size, slot));
    }

    /// Calls `visit` with each occupant whose bounds come within `radius` of `point`, in no fixed order.
    pub fn near<'a>(&'a self, point: Vec3, radius: f32, mut visit: impl FnMut(&'a Occupant)) {
        self.any_near(point, radius, |occupant| {
            visit(occupant);
            false
        });
    }

    /// Whether so many entities stand at one spot that pushing them apart, pair by pair, would stall the match.
    /// `radius` is that of a ball within the body that asks.
    pub fn has_pile_at(&self, point: Vec3, radius: f32) -> bool {
        let mut count = 0;
        self.any_near(point, PILE_RADIUS.max(radius), |occupant| {
            let is_here = occupant.collider.center.distance(point) < PILE_RADIUS;
            count += usize::from(is_here || occupant.is_sunk_in(point, radius));
            count > PILE
        })
    }

    /// Like [`Self::near`], but it stops as soon as `is_wanted` holds.
    pub fn any_near<'a>(&'a self, point: Vec3, radius: f32, mut is_wanted: impl FnMut(&'a Occupant) -> bool) -> bool {
        let mut tiers = self.tiers.iter().enumerate().filter(|(_, tier)| !tier.bounds.is_empty());
        tiers.any(|(size, tier)| tier.any_near(size, point, radius, &mut is_wanted))
    }
}

impl Tier {
    /// It takes a `dyn`, so that the loops are compiled once and call out only for the few that are near.
    fn any_near<'a>(
        &'a self,
        size: usize,
        point: Vec3,
        radius: f32,
        is_wanted: &mut dyn FnMut(&'a Occupant) -> bool,
    ) -> bool {
        let is_near = |&(center, bound): &(Vec3, f32)| center.distance_squared(point) <= (radius + bound).powi(2);
        let (largest, width) = TIERS[size];
        let reach = radius + largest;
        let is_worth_looking_up = (reach * 2.0 / width + 1.0).powi(3) * CELL_COST < self.bounds.len() as f32;
        if !is_worth_looking_up {
            return self.bounds.iter().zip(&self.occupants).any(|(bounds, it)| is_near(bounds) && is_wanted(it));
        }
        let (low, high) = (cell(point - reach, size), cell(point + reach, size));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    for &slot in self.cells.get(&key(IVec3::new(x, y, z))).map_or(&[][..], |slots| slots) {
                        if is_near(&self.bounds[slot as usize]) && is_wanted(&self.occupants[slot as usize]) {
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use glam::Quat;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn finds_what_a_scan_of_everything_finds() {
        let mut random = Pcg32::seed_from_u64(1);
        let point = |random: &mut Pcg32| Vec3::from_array([(); 3].map(|()| random.random_range(-150.0..150.0)));
        let (mut grid, mut all) = (Grid::default(), BTreeMap::new());
        for round in 0..6000 {
            let id = EntityId(random.random_range(1..2000));
            if round % 4 == 0 {
                grid.remove(id);
                all.remove(&id);
            } else {
                let shape = ColliderShape::Ball { radius: random.random_range(0.5_f32..4.0).powi(3) };
                let collider = PosedShape { shape, center: point(&mut random), rotation: Quat::IDENTITY };
                grid.place(Occupant {
                    id,
                    kind: EntityKind::Prop,
                    team: None,
                    is_fixed: true,
                    is_ghost: false,
                    collider,
                });
                all.insert(id, collider);
            }
            if round % 20 == 0 {
                let (center, radius) = (point(&mut random), random.random_range(0.0..60.0));
                let mut found = Vec::new();
                grid.near(center, radius, |occupant| found.push(occupant.id));
                found.sort();
                let is_near =
                    |collider: &PosedShape| collider.center.distance(center) <= radius + collider.shape.bound();
                assert_eq!(
                    found,
                    all.iter().filter(|(_, collider)| is_near(collider)).map(|(&id, _)| id).collect::<Vec<_>>()
                );
            }
        }
    }
}
