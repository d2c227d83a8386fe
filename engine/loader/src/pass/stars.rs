//! Checks what a schema cannot say of a galaxy's `placed` stars.

use std::cell::LazyCell;

use starloom_kinds::{Galaxy, Kind};
use starloom_pack::{Code, Diagnostic, NameIndex};

use super::faults::{Faults, MAX_BLAMED};
use crate::Catalog;

const MAX_PLACED: usize = 20_000;
const MAX_PLANETS: usize = 16;

pub(super) fn check(catalog: &Catalog, faults: &mut Faults) {
    for (id, Galaxy { placed, .. }) in catalog.all::<Galaxy>().map(|(id, galaxy)| (id, &**galaxy)) {
        let mut errors = Vec::new();
        if placed.len() > MAX_PLACED {
            let message = format!("a galaxy may place {MAX_PLACED} stars");
            errors.push((vec!["placed"], Diagnostic::error(Code::TooManyPlaced, message)));
        }
        for (key, _) in placed.iter().filter(|(_, star)| star.planets.iter().any(|all| all.len() > MAX_PLANETS)) {
            let message = format!("`placed.{key}` has more planets than the limit, {MAX_PLANETS}");
            errors.push((vec!["placed", key, "planets"], Diagnostic::error(Code::BadValue, message)));
        }
        faults.blame(Galaxy::NAME, id, errors);

        // Only a warning, because a patch may link to a star that a later version of the galaxy no longer has.
        let keys = LazyCell::new(|| NameIndex::new(placed.keys()));
        let links = placed.iter().flat_map(|(key, star)| star.links.iter().map(move |other| (key, other)));
        for (key, other) in links.filter(|(_, other)| !placed.contains_key(*other)).take(MAX_BLAMED) {
            let message = format!("`placed.{key}` links to `{other}`, which is the key of no placed star");
            let warning = Diagnostic::warning(Code::PlacedField, message).suggesting(other, keys.nearest(other));
            faults.warn(Galaxy::NAME, id, &[&["placed", key, "links"]], &warning);
        }
    }
}
