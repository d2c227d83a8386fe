//! Finds the things near a point without looking at all of them.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Id};

use super::Solid;
use crate::ThingKind;

const CELL: f32 = 24.0;
/// A thing is filed by its centre, so a search widens by this much. Bigger things are on a list of their own.
const SMALL: f32 = 4.0;
/// Looking up one cell costs about as much as testing this many things.
const CELL_COST: f32 = 8.0;
/// More than this many things within this radius are a pile.
const PILE: usize = 24;
const PILE_RADIUS: f32 = 0.5;

/// What a search needs to know of a character, vehicle or prop.
#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    pub id: EntityId,
    pub kind: ThingKind,
    pub team: Option<Id>,
    pub is_fixed: bool,
    /// Whether nothing bumps into it.
    pub is_ghost: bool,
    pub solid: Solid,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shelf {
    Cell(IVec3),
    Large,
}

/// A sparse grid over all of space.
#[derive(Default)]
pub struct Grid {
    occupants: Vec<Occupant>,
    /// Each occupant's centre and bounding radius, packed so that a scan stays in cache.
    bounds: Vec<(Vec3, f32)>,
    slots: FxHashMap<EntityId, u32>,
    shelves: FxHashMap<Shelf, SmallVec<[u32; 8]>>,
}

impl Grid {
    pub fn get(&self, id: EntityId) -> Option<&Occupant> {
        self.slots.get(&id).map(|&slot| &self.occupants[slot as usize])
    }

    /// Adds an occupant, or replaces what is known of it.
    pub fn place(&mut self, occupant: Occupant) {
        let bound = (occupant.solid.center, occupant.solid.form.bound());
        let next = self.occupants.len() as u32;
        let slot = *self.slots.entry(occupant.id).or_insert(next);
        if slot == next {
            self.occupants.push(occupant);
            self.bounds.push(bound);
            return self.shelve(slot);
        }
        let has_moved = shelf(self.bounds[slot as usize]) != shelf(bound);
        if has_moved {
            self.unshelve(slot);
        }
        self.occupants[slot as usize] = occupant;
        self.bounds[slot as usize] = bound;
        if has_moved {
            self.shelve(slot);
        }
    }

    pub fn remove(&mut self, id: EntityId) {
        let Some(slot) = self.slots.remove(&id) else { return };
        let last = self.occupants.len() as u32 - 1;
        self.unshelve(slot);
        if slot != last {
            self.unshelve(last);
        }
        self.occupants.swap_remove(slot as usize);
        self.bounds.swap_remove(slot as usize);
        if let Some(moved) = self.occupants.get(slot as usize) {
            self.slots.insert(moved.id, slot);
            self.shelve(slot);
        }
    }

    /// Calls `visit` with each occupant whose bounds come within `radius` of `point`, in no fixed order.
    pub fn near<'a>(&'a self, point: Vec3, radius: f32, mut visit: impl FnMut(&'a Occupant)) {
        self.any_near(point, radius, |occupant| {
            visit(occupant);
            false
        });
    }

    /// Whether so many things stand at one spot that pushing them apart, pair by pair, would stall the match.
    pub fn has_pile_at(&self, point: Vec3) -> bool {
        let mut count = 0;
        self.any_near(point, PILE_RADIUS, |occupant| {
            count += usize::from(occupant.solid.center.distance(point) < PILE_RADIUS);
            count > PILE
        })
    }

    /// Like [`Self::near`], but it stops as soon as `is_wanted` holds.
    fn any_near<'a>(&'a self, point: Vec3, radius: f32, mut is_wanted: impl FnMut(&'a Occupant) -> bool) -> bool {
        let mut test = |slot: usize| {
            let (center, bound) = self.bounds[slot];
            center.distance_squared(point) <= (radius + bound).powi(2) && is_wanted(&self.occupants[slot])
        };
        let reach = radius + SMALL;
        if (reach * 2.0 / CELL + 1.0).powi(3) * CELL_COST >= self.bounds.len() as f32 {
            return (0..self.bounds.len()).any(test);
        }
        let mut search = |shelf: Shelf| self.shelves.get(&shelf).into_iter().flatten().any(|&slot| test(slot as usize));
        let (low, high) = (cell(point - reach), cell(point + reach));
        let mut column = |x, y| (low.z..=high.z).any(|z| search(Shelf::Cell(IVec3::new(x, y, z))));
        (low.x..=high.x).any(|x| (low.y..=high.y).any(|y| column(x, y))) || search(Shelf::Large)
    }

    fn shelve(&mut self, slot: u32) {
        self.shelves.entry(shelf(self.bounds[slot as usize])).or_default().push(slot);
    }

    fn unshelve(&mut self, slot: u32) {
        let shelf = shelf(self.bounds[slot as usize]);
        let Some(slots) = self.shelves.get_mut(&shelf) else { return };
        slots.retain(|other| *other != slot);
        if slots.is_empty() {
            self.shelves.remove(&shelf);
        }
    }
}

fn cell(point: Vec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

fn shelf((center, bound): (Vec3, f32)) -> Shelf {
    if bound > SMALL { Shelf::Large } else { Shelf::Cell(cell(center)) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use glam::Quat;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::space::Form;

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
                let form = Form::Ball { radius: random.random_range(0.1..5.0) };
                let solid = Solid { form, center: point(&mut random), rotation: Quat::IDENTITY };
                grid.place(Occupant { id, kind: ThingKind::Prop, team: None, is_fixed: true, is_ghost: false, solid });
                all.insert(id, solid);
            }
            if round % 20 == 0 {
                let (center, radius) = (point(&mut random), random.random_range(0.0..60.0));
                let mut found = Vec::new();
                grid.near(center, radius, |occupant| found.push(occupant.id));
                found.sort();
                let is_near = |solid: &Solid| solid.center.distance(center) <= radius + solid.form.bound();
                assert_eq!(
                    found,
                    all.iter().filter(|(_, solid)| is_near(solid)).map(|(&id, _)| id).collect::<Vec<_>>()
                );
            }
        }
    }
}
