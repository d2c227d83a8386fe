//! A whole match on a track.
//!
//! Nothing is moved. The match stays in the carriage's own frame and gravity leans instead, which is the same thing to
//! whoever is inside, and lets no speed throw a body through a wall.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{Gravity, Id, Track};

use super::{Body, Busy, Content, Match, Thing};
use crate::space::Space;
use crate::{Course, RideView, Station};

/// No kink in a track adds more than this to gravity, in metres a second each second.
const HARDEST_JOLT: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ride {
    /// What a script has chosen in place of the mode's track; `Some(None)` is to stand still.
    pub chosen: Option<Option<Id>>,
    pub progress: f64,
}

/// A place along the match's track, and what is felt there.
pub struct Moment<'a> {
    pub id: Id,
    pub track: &'a Track,
    pub progress: f64,
    pub station: Station,
    /// What it adds to `uniform` gravity, in the match's frame.
    pub lean: Vec3,
}

impl Ride {
    /// Where the match will be after this many ticks more, if it rides a track.
    pub fn ahead(self, content: &Content, ticks: u64) -> Option<Moment<'_>> {
        let id = self.chosen.unwrap_or(content.mode.track.map(|track| track.id))?;
        let track = content.catalog.get::<Track>(id)?;
        let course = Course::new(track)?;
        let progress = course.advance(self.progress, ticks);
        let (station, gravity) = (course.at(progress), Vec3::from(content.mode.uniform_gravity));
        let felt = station.rotation.inverse() * (gravity - station.acceleration.clamp_length_max(HARDEST_JOLT));
        Some(Moment { id, track, progress, station, lean: (felt - gravity) * track.felt })
    }
}

pub fn ahead(world: &World, ticks: u64) -> Option<Moment<'_>> {
    world.resource::<Match>().ride.ahead(world.resource(), ticks)
}

pub fn view(world: &World) -> Option<RideView> {
    let Moment { id, station, .. } = ahead(world, 0)?;
    Some(RideView { track: id, position: station.position, rotation: station.rotation })
}

/// Leans gravity as the present place on the track says.
pub fn feel(world: &mut World) {
    let lean = ahead(world, 0).map_or(Vec3::ZERO, |moment| moment.lean);
    world.resource_mut::<Space>().lean = lean;
}

/// Moves the match along its track, and stirs everything that gravity pulls.
pub fn advance(
    content: Res<Content>,
    mut state: ResMut<Match>,
    mut space: ResMut<Space>,
    mut busy: ResMut<Busy>,
    mut things: Query<(Entity, &Thing, &mut Body)>,
) {
    let Some(Moment { progress, lean, .. }) = state.ride.ahead(&content, 1) else { return };
    state.ride.progress = progress;
    if std::mem::replace(&mut space.lean, lean) != lean && space.gravity == Gravity::Uniform {
        for (entity, thing, mut body) in things.iter_mut().filter(|(.., body)| !body.is_fixed()) {
            body.is_still = false;
            busy.mark(thing.id, entity, &mut body);
        }
    }
}
