//! The match's galaxy. Only its id and the seed are state: stars are made again whenever they are needed.

use std::sync::OnceLock;

use bevy::ecs::prelude::*;
use starloom_galaxy::{Chart, Generator};
use starloom_kinds::{Galaxy, Id};

use super::{Content, Match};

/// What has been made of the galaxy so far.
#[derive(Resource, Default)]
pub struct Stars {
    generator: OnceLock<Option<Generator>>,
    chart: OnceLock<Chart>,
}

/// The galaxy that a script has chosen, while that exists, and otherwise the mode's.
pub fn galaxy(world: &World) -> Option<Id> {
    let Content { catalog, mode, .. } = world.resource::<Content>();
    let chosen = world.resource::<Match>().galaxy.filter(|&id| catalog.get::<Galaxy>(id).is_some());
    chosen.or(mode.galaxy.map(|galaxy| galaxy.id))
}

pub fn generator(world: &World) -> Option<&Generator> {
    let make =
        || crate::generator(&world.resource::<Content>().catalog, galaxy(world)?, world.resource::<Match>().setup.seed);
    world.resource::<Stars>().generator.get_or_init(make).as_ref()
}

/// `on_made` is called if it has had to be made first.
pub fn chart(world: &World, on_made: impl FnOnce()) -> Option<&Chart> {
    let generator = generator(world)?;
    Some(world.resource::<Stars>().chart.get_or_init(|| {
        let chart = Chart::new(generator);
        on_made();
        chart
    }))
}

/// Forgets what was made under other definitions. A chart is dear, so it is kept if no star has changed.
pub fn refresh(world: &mut World) {
    let old = std::mem::take(&mut *world.resource_mut::<Stars>());
    let Some((Some(before), chart)) = old.generator.into_inner().zip(old.chart.into_inner()) else { return };
    if generator(world).is_some_and(|now| now.has_same_stars(&before)) {
        world.resource_mut::<Stars>().chart = chart.into();
    }
}
