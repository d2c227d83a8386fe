//! The state of one weapon in hand or on a hardpoint: its cooldown, burst, magazine and charge.

use std::sync::Arc;

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Id, Weapon};

use super::Trigger;
use crate::world::modifiers::{self, PathFactors};
use crate::world::{Content, ticks};

/// The longest that a swing is shown for, in seconds.
const SWING: f32 = 0.25;

/// A weapon, as modifiers have changed it.
#[derive(Clone)]
pub struct ModifiedWeapon {
    pub id: Id,
    pub definition: Arc<Weapon>,
    pub factors: Option<Arc<PathFactors>>,
}

impl ModifiedWeapon {
    pub fn find(world: &World, id: Id, factors: Option<Arc<PathFactors>>) -> Option<Self> {
        let plain = world.resource::<Content>().catalog.get::<Weapon>(id)?;
        let definition = match &factors {
            Some(factors) => modifiers::multiplied(world, id, &**plain, factors),
            None => plain.clone(),
        };
        Some(Self { id, definition, factors })
    }
}

/// A weapon, and where and how it is held.
pub struct Mount {
    pub weapon: ModifiedWeapon,
    pub trigger: Trigger,
    /// In its holder's frame.
    pub muzzle: Vec3,
    /// How far it turns from its holder's front, in radians, unless it turns all round.
    pub gimbal: Option<f32>,
}

/// Times and amounts are kept as what has passed or been spent, so that an edit to the weapon applies at once.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WeaponSlot {
    /// A place in the definition's list, so that an edit to the list changes what is held.
    pub slot: u32,
    /// A weapon from outside that list, held instead.
    pub given: Option<Id>,
    /// The tick of the last round.
    pub last_round: Option<u64>,
    /// What is left of a burst.
    pub rounds_left: u32,
    /// The rounds that are missing from the magazine of each weapon that has been held here.
    pub spent: Vec<(Id, u32)>,
    /// The tick at which the reload that is under way began.
    reload_start: Option<u64>,
    /// For how many ticks it has been charged.
    charged: u32,
    /// Boxed, since most slots are empty.
    #[serde(skip)]
    pub mount: Option<Box<Mount>>,
}

impl WeaponSlot {
    pub fn weapon(&self) -> Option<(Id, &Weapon)> {
        self.mount.as_ref().map(|mount| (mount.weapon.id, &*mount.weapon.definition))
    }

    /// Ends a burst or a charge.
    pub fn interrupt(&mut self) {
        (self.rounds_left, self.charged) = (0, 0);
    }

    /// Ends a reload too, before another weapon is taken.
    pub fn put_away(&mut self) {
        self.interrupt();
        self.reload_start = None;
    }

    /// Whether it has work to do with no trigger held.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.rounds_left > 0 || self.charged > 0 || self.reload_start.is_some() || self.is_empty()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.spent.is_empty() && matches!(self.ammo(), Some([0, _]))
    }

    /// The rounds in its magazine, now and at most.
    pub fn ammo(&self) -> Option<[u32; 2]> {
        let (id, weapon) = self.weapon().filter(|(_, weapon)| weapon.magazine.rounds > 0)?;
        let spent = self.spent.iter().find(|(other, _)| *other == id).map_or(0, |&(_, spent)| spent);
        Some([weapon.magazine.rounds.saturating_sub(spent), weapon.magazine.rounds])
    }

    pub fn spend_round(&mut self) {
        if let Some([rounds, _]) = self.ammo() {
            self.set_ammo(rounds.saturating_sub(1));
        }
    }

    pub fn set_ammo(&mut self, rounds: u32) {
        let Some(((id, _), [_, most])) = self.weapon().zip(self.ammo()) else { return };
        self.spent.retain(|(other, _)| *other != id);
        if rounds < most {
            self.spent.push((id, most - rounds));
        } else {
            self.reload_start = None;
        }
    }

    /// Starts a reload, unless one is under way or there is no need, and says whether it did.
    pub fn start_reload(&mut self, tick: u64) -> bool {
        let starts = self.reload_start.is_none() && self.ammo().is_some_and(|[now, most]| now < most);
        if starts {
            self.interrupt();
            self.reload_start = Some(tick);
        }
        starts
    }

    /// How much of a reload is done, from 0 to 1.
    pub fn reloading(&self, tick: u64) -> Option<f32> {
        Some(progress(tick.saturating_sub(self.reload_start?), self.weapon()?.1.magazine.reload))
    }

    /// Fills the magazine if its reload is done, and says whether it did.
    pub fn finish_reload(&mut self, tick: u64) -> bool {
        let is_done = self.reloading(tick) == Some(1.0);
        if is_done {
            self.set_ammo(u32::MAX);
            self.reload_start = None;
        }
        is_done
    }

    /// From 0 to 1, for a weapon that charges.
    pub fn charge(&self) -> Option<f32> {
        let (_, weapon) = self.weapon().filter(|(_, weapon)| weapon.charge.seconds > 0.0)?;
        Some(progress(self.charged.into(), weapon.charge.seconds))
    }

    /// How much of a swing is done, while one is.
    pub fn swing(&self, fire_rate: f32, tick: u64) -> Option<f32> {
        let (_, weapon) = self.weapon().filter(|(_, weapon)| weapon.is_melee())?;
        let seconds = SWING.min(weapon.cooldown / fire_rate);
        Some(progress(tick.saturating_sub(self.last_round?), seconds)).filter(|&done| done < 1.0)
    }

    /// How far from ready it is, from 1 down to 0.
    pub fn cooling(&self, fire_rate: f32, tick: u64) -> f32 {
        let Some(((_, weapon), last)) = self.weapon().zip(self.last_round) else { return 0.0 };
        let wait = ticks(if self.rounds_left > 0 { weapon.burst.interval } else { weapon.cooldown } / fire_rate).max(1);
        wait.saturating_sub(tick.saturating_sub(last)) as f32 / wait as f32
    }

    /// Goes on for one tick. If a round is due, it gives that round's charge, which most weapons have none of.
    pub fn pull(&mut self, is_held: bool, fire_rate: f32, tick: u64) -> Option<Option<f32>> {
        let (_, weapon) = self.weapon()?;
        let (burst, minimum, charge) = (weapon.burst.count, weapon.charge.minimum, self.charge());
        let has_held_enough = |hold| u64::from(self.charged) >= ticks(weapon.charge.seconds).max(1) + ticks(hold);
        let must_fire = weapon.charge.hold.is_some_and(has_held_enough);
        if self.reload_start.is_some() || self.cooling(fire_rate, tick) > 0.0 {
            return None;
        }
        if self.rounds_left == 0 {
            let fires = match charge {
                None => is_held,
                Some(_) if is_held && !must_fire => {
                    self.charged = self.charged.saturating_add(1);
                    return None;
                }
                Some(charge) => charge > 0.0 && charge >= minimum,
            };
            if !fires {
                self.charged = 0;
                return None;
            }
            self.rounds_left = burst;
        }
        (self.rounds_left, self.last_round) = (self.rounds_left.saturating_sub(1), Some(tick));
        if self.rounds_left == 0 {
            self.charged = 0;
        }
        Some(charge)
    }
}

/// What share of `seconds` so many ticks are, up to 1.
fn progress(passed: u64, seconds: f32) -> f32 {
    (passed as f32 / ticks(seconds).max(1) as f32).min(1.0)
}
