//! From a thing's rarer state to its record, and back.

use glam::Quat;
use starloom_kinds::{EntityId, Id};

use super::convert::{placed, placed_record};
use super::records::{ArmsRecord, ExtrasRecord, ModifierRecord};
use crate::world::extras::Hook;
use crate::world::{Arms, Extras, Factors, Frame};

/// `None` for a thing that has none, whether or not it once had some.
pub fn record(extras: &Extras) -> Option<Box<ExtrasRecord>> {
    let modifier = |((pack, key), &Factors { health, shield, speed, damage, fire_rate }): (&(Id, String), _)| {
        ModifierRecord { pack: *pack, key: key.clone(), health, shield, speed, damage, fire_rate }
    };
    let record = ExtrasRecord {
        modifiers: extras.modifiers.iter().map(modifier).collect(),
        secondary: extras.secondary.into(),
        hook: extras.hook.map(|hook| (hook.anchor.0, hook.offset.into())),
        pose: extras.pose,
        home: extras.home.map(|home| (home.position.into(), home.rotation.into())),
        chosen_track: extras.chosen_track,
        progress: extras.progress,
        parent: extras.parent.map(|id| id.0),
        mounts: extras.mounts.iter().map(placed_record).collect(),
        inside: extras.inside.as_ref().map(|inside| inside.iter().map(|id| id.0).collect()),
    };
    (record != ExtrasRecord::default()).then(|| Box::new(record))
}

/// What follows from the definitions is left for fitting to fill in.
pub fn restore(record: &ExtrasRecord) -> Extras {
    let modifier = |&ModifierRecord { pack, ref key, health, shield, speed, damage, fire_rate }| {
        ((pack, key.clone()), Factors { health, shield, speed, damage, fire_rate })
    };
    let mut extras = Extras::default();
    let rare = extras.edit();
    rare.modifiers = record.modifiers.iter().map(modifier).collect();
    rare.secondary = record.secondary.into();
    rare.hook = record.hook.map(|(anchor, offset)| Hook { anchor: EntityId(anchor), offset: offset.into() });
    rare.pose = record.pose;
    rare.home = record
        .home
        .map(|(position, rotation)| Frame { position: position.into(), rotation: Quat::from_array(rotation) });
    rare.chosen_track = record.chosen_track;
    rare.progress = record.progress;
    rare.parent = record.parent.map(EntityId);
    rare.mounts = record.mounts.iter().map(placed).collect();
    rare.inside = record.inside.as_ref().map(|inside| inside.iter().copied().map(EntityId).collect());
    extras
}

impl From<Arms> for ArmsRecord {
    fn from(Arms { slot, given, last_round, rounds_left }: Arms) -> Self {
        Self { slot, given, last_round, rounds_left }
    }
}

impl From<ArmsRecord> for Arms {
    fn from(ArmsRecord { slot, given, last_round, rounds_left }: ArmsRecord) -> Self {
        Self { slot, given, last_round, rounds_left }
    }
}
