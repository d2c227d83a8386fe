//! Makes a galaxy's generator from the catalog.

use starloom_galaxy::Generator;
use starloom_kinds::{Galaxy, Id, Planet, Star};
use starloom_loader::Catalog;

/// The generator of a `galaxy`, with every star class and planet type of every pack that is not hidden.
pub fn generator(catalog: &Catalog, galaxy: Id, seed: u64) -> Option<Generator> {
    let galaxy = catalog.get::<Galaxy>(galaxy)?;
    let is_listed = |id| galaxy.star_classes.iter().any(|listed| listed.id == id);
    let classes = catalog.all::<Star>().filter(|&(id, _)| is_listed(id) || !catalog.is_hidden("star", id));
    let planets = catalog.all::<Planet>().filter(|&(id, _)| !catalog.is_hidden("planet", id));
    let generator = Generator::new(galaxy, classes.map(|(id, star)| (id, &**star)), seed);
    Some(generator.with_planets(planets.map(|(id, planet)| (id, planet.clone()))))
}
