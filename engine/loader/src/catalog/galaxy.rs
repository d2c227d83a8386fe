//! Makes a galaxy's generator from the catalog.

use starloom_galaxy::Generator;
use starloom_kinds::{Galaxy, Id, Planet, Star};

use super::Catalog;

impl Catalog {
    /// The generator of a `galaxy`, with every star class and planet type of every pack that is not hidden.
    pub fn galaxy_generator(&self, galaxy: Id, seed: u64) -> Option<Generator> {
        let galaxy = self.get::<Galaxy>(galaxy)?;
        let is_listed = |id| galaxy.star_classes.iter().any(|listed| listed.id == id);
        let classes = self.all::<Star>().filter(|&(id, _)| is_listed(id) || !self.is_hidden("star", id));
        let planets = self.all::<Planet>().filter(|&(id, _)| !self.is_hidden("planet", id));
        let generator = Generator::new(galaxy, classes.map(|(id, star)| (id, &**star)), seed)
            .with_placed(|id| self.get::<Star>(id).map(|star| &**star), |id| self.get::<Planet>(id).cloned());
        Some(generator.with_planets(planets.map(|(id, planet)| (id, planet.clone()))))
    }
}
