//! The match's galaxy. Only its id and the seed are state: stars are made again whenever they are needed.

mod api;

pub use api::star_index;
use std::sync::OnceLock;

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_galaxy::{Chart, Generator};
use starloom_kinds::{Galaxy, Id};

use super::renames::rename;
use super::{Content, Match};
use crate::registry::SimBuilder;

/// What has been made of the galaxy so far.
#[derive(Resource, Default)]
struct Stars {
    generator: OnceLock<Option<Generator>>,
    chart: OnceLock<Chart>,
}

/// What a script has chosen in place of the mode's galaxy.
#[derive(Resource, Default, Serialize, Deserialize)]
struct ChosenGalaxy(Option<Id>);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<ChosenGalaxy>("galaxy");
    sim.derived_resource::<Stars>();
    sim.on_reload(|world, catalog| {
        world.resource_mut::<ChosenGalaxy>().0.iter_mut().for_each(|id| rename(catalog, "galaxy", id));
        refresh(world);
    });
    sim.match_view(|world, view| view.galaxy = galaxy(world));
    api::declare(&mut sim.api);
}

/// The galaxy that a script has chosen, while that exists, and otherwise the mode's.
fn galaxy(world: &World) -> Option<Id> {
    let Content { catalog, mode, .. } = world.resource::<Content>();
    let chosen = world.resource::<ChosenGalaxy>().0.filter(|&id| catalog.get::<Galaxy>(id).is_some());
    chosen.or(mode.galaxy.map(|galaxy| galaxy.id))
}

fn generator(world: &World) -> Option<&Generator> {
    let make =
        || world.resource::<Content>().catalog.galaxy_generator(galaxy(world)?, world.resource::<Match>().setup.seed);
    world.resource::<Stars>().generator.get_or_init(make).as_ref()
}

/// `on_made` is called if it has had to be made first.
fn chart(world: &World, on_made: impl FnOnce()) -> Option<&Chart> {
    let generator = generator(world)?;
    Some(world.resource::<Stars>().chart.get_or_init(|| {
        let chart = Chart::new(generator);
        on_made();
        chart
    }))
}

/// Forgets what was made under other definitions. A chart is dear, so it is kept if no star has changed.
fn refresh(world: &mut World) {
    let old = std::mem::take(&mut *world.resource_mut::<Stars>());
    let Some((Some(before), chart)) = old.generator.into_inner().zip(old.chart.into_inner()) else { return };
    if generator(world).is_some_and(|now| now.has_same_stars(&before)) {
        world.resource_mut::<Stars>().chart = chart.into();
    }
}
