//! Checks what a schema cannot say of a mode's `placed` and an entity's `mounts`: which of an entry's fields go together.

use std::collections::BTreeMap;

use starloom_kinds::{Kind, Mode, Placement, Planet, Prop, Vehicle};
use starloom_pack::{Code, Diagnostic};

use super::faults::{Fault, Faults};
use super::mounts::{self, MountCounter};
use crate::Catalog;

const MAX_PLACED: usize = 20_000;
/// Each planet lays out its scenery and stirs every other entity.
const MAX_PLANETS: usize = 500;
const MAX_HARDPOINTS: usize = 64;
const LONGEST_TEAM: usize = 100;

pub(super) fn check(catalog: &Catalog, faults: &mut Faults) {
    let mut counter = MountCounter::default();
    let modes = catalog.all::<Mode>().map(|(id, mode)| (Mode::NAME, id, "placed", &mode.placed, excess(mode)));
    let holders =
        mounts::holders(catalog).map(|(kind, id, all)| (kind, id, "mounts", all, counter.excess(catalog, kind, id)));
    for (kind, id, table, entries, excess) in modes.chain(holders) {
        let of_entries = entries.iter().filter_map(|(key, placement)| {
            let (field, diagnostic) = fault(table, key, placement)?;
            Some(([table, key].into_iter().chain(field).collect(), diagnostic))
        });
        let found = excess.map(|error| (vec![table], error)).into_iter().chain(of_entries);
        faults.blame(kind, id, found.chain(taken_keys(table, entries)).collect());
    }
    for (id, _) in catalog.all::<Vehicle>().filter(|(_, vehicle)| vehicle.hardpoints.len() > MAX_HARDPOINTS) {
        let error = Diagnostic::error(Code::BadValue, format!("a vehicle may have {MAX_HARDPOINTS} hardpoints"));
        faults.blame(Vehicle::NAME, id, vec![(vec!["hardpoints"], error)]);
    }
}

/// An error for each old key that already means another entry.
fn taken_keys<'a>(table: &'a str, entries: &'a BTreeMap<String, Placement>) -> Vec<Fault<'a>> {
    let (mut claims, mut errors) = (BTreeMap::new(), Vec::new());
    for (key, placement) in entries {
        for old in &placement.formerly {
            let holder = if entries.contains_key(old) { old } else { *claims.entry(old).or_insert(key) };
            if holder != key || old == key {
                let error = Diagnostic::error(Code::DuplicateId, format!("`{old}` already means `{table}.{holder}`"));
                errors.push((
                    vec![table, key, "formerly"],
                    error.with_help("`formerly` lists keys that are no longer in use"),
                ));
            }
        }
    }
    errors
}

fn excess(mode: &Mode) -> Option<Diagnostic> {
    let planets = mode.placed.values().filter(|placement| placement.planet.is_some()).count();
    let message = || format!("a mode may place {MAX_PLACED} entities, of which {MAX_PLANETS} may be planets");
    (mode.placed.len() > MAX_PLACED || planets > MAX_PLANETS).then(|| Diagnostic::error(Code::TooManyPlaced, message()))
}

/// What is wrong with an entry, and the field at fault.
fn fault(table: &str, key: &str, placement: &Placement) -> Option<(Option<&'static str>, Diagnostic)> {
    let idle = |field, why: &str| {
        Some((
            Some(field),
            Diagnostic::warning(Code::PlacedField, format!("`{table}.{key}.{field}` does nothing: {why}")),
        ))
    };
    let mut kinds = placement.definitions().map(|(kind, _)| kind);
    match (kinds.next(), kinds.next()) {
        // Only a warning, because a patch may move an entity that a later version of the mode no longer has.
        (None, _) => {
            let warning =
                Diagnostic::warning(Code::PlacedNothing, format!("`{table}.{key}` does not say what to place"));
            Some((None, warning.with_help("give it a `prop`, `character`, `vehicle` or `planet`")))
        }
        (Some(one), Some(other)) => {
            let error = Diagnostic::error(Code::PlacedTwice, format!("`{table}.{key}` is both a {one} and a {other}"));
            Some((
                None,
                error.with_help(format!("to change its kind, a patch writes `unset = [\"{table}.{key}.KIND\"]`")),
            ))
        }
        _ if placement.team.as_ref().is_some_and(|team| team.len() > LONGEST_TEAM) => Some((
            Some("team"),
            Diagnostic::error(Code::BadValue, format!("a team's name is at most {LONGEST_TEAM} bytes long")),
        )),
        (Some(Planet::NAME), _) if table == "mounts" => Some((
            Some("planet"),
            Diagnostic::error(Code::BadValue, "a planet cannot be mounted")
                .with_help("to move one, have it follow a track"),
        )),
        (Some(kind), _) if kind != Prop::NAME && placement.scale != [1.0; 3] => {
            idle("scale", "only a prop can be scaled")
        }
        (Some(Planet::NAME), _) if placement.rotation.is_some() => idle("rotation", "a planet is never turned"),
        (Some(Prop::NAME | Planet::NAME), _) if placement.behavior.is_some() || !placement.params.0.is_empty() => idle(
            if placement.behavior.is_some() { "behavior" } else { "params" },
            "only a character or a vehicle runs a tree",
        ),
        _ => None,
    }
}
