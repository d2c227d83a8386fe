//! Moves what physics does not: things on tracks, things fixed to others, and whoever stands on them.

use bevy::ecs::prelude::*;
use glam::Quat;
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Track};

use super::{Body, Busy, Content, DT, Extras, Frame, Lookup, Seat, Thing, life, mounts, seats, walking};
use crate::space::{Globe, Occupant, Space};
use crate::{Course, ThingKind};

/// Something this far from where its track had it has just started, or its track has been edited.
const ASTRAY: f32 = 0.1;
/// What is no higher than this above a moving planet's ground lies on it.
const ON_THE_GROUND: f32 = 1.0;

/// The altitude under which a moving planet carries a body along.
pub(super) fn carried_under(body: &Body) -> f32 {
    body.build.form.bound().max(ON_THE_GROUND)
}

/// Moves each follower along its track, and brings along whatever is fixed to anything that has moved.
pub fn convey(world: &mut World, mut due: Local<Vec<EntityId>>) {
    world.resource_scope(|world, mut busy: Mut<Busy>| {
        let conveys = |extras: &Extras| extras.track.is_some() || !extras.mounts.is_empty();
        let conveyors = busy.in_order().filter(|&entity| world.get(entity).is_some_and(conveys));
        due.extend(conveyors.filter_map(|entity| Some(world.get::<Thing>(entity)?.id)));
    });
    for id in due.drain(..) {
        if follow_track(world, id).is_none() {
            carry_mounts(world, id, false);
        }
    }
}

/// Moves a follower on, with its mounts. It is `None` for what follows nothing.
fn follow_track(world: &mut World, id: EntityId) -> Option<()> {
    let (extras, body) = world.part::<Extras>(id).zip(world.part::<Body>(id))?;
    let track = world.resource::<Content>().catalog.get::<Track>(extras.track?)?;
    let (course, home) = (Course::new(track)?, extras.home?);
    let turns = track.turns && world.resource::<Space>().globe(id).is_none();
    let place = |progress| {
        let station = course.at(progress);
        home.frame(station.position, if turns { station.rotation } else { Quat::IDENTITY })
    };
    let progress = course.advance(extras.progress, 1);
    let is_jump = extras.progress == 0.0 || place(extras.progress).position.distance(body.position) > ASTRAY;
    let is_carried = extras.parent.is_some() && extras.progress != 0.0;
    let goal = place(progress);
    world.part_mut::<Extras>(id)?.edit().progress = progress;
    shift(world, id, goal, is_jump && !is_carried);
    Some(())
}

/// Puts what is fixed to `id` where it belongs. A jump, such as a teleport, takes nobody along and shoves nothing.
pub fn carry_mounts(world: &mut World, id: EntityId, is_jump: bool) {
    for (child, goal) in mounts::fixed_to(world, id) {
        let Some(now) = world.part::<Body>(child).map(Body::frame) else { continue };
        let Some(extras) = world.part_mut::<Extras>(child).filter(|extras| extras.home.unwrap_or(now) != goal) else {
            continue;
        };
        match extras.home {
            Some(home) => {
                extras.edit().home = Some(goal);
                // A turret keeps its aim. A follower is placed by its own track, later in this tick.
                let rotation = (goal.rotation * home.rotation.inverse() * now.rotation).normalize();
                if extras.track.is_none() {
                    shift(world, child, Frame { rotation, ..goal }, is_jump);
                }
            }
            None => shift(world, child, goal, is_jump),
        }
    }
}

fn shift(world: &mut World, id: EntityId, goal: Frame, is_jump: bool) {
    let Some(from) = world.part::<Body>(id).map(Body::frame) else { return };
    let riders = if is_jump { SmallVec::new() } else { riders(world, id) };
    place(world, id, goal, is_jump);
    if let Some(body) = world.part_mut::<Body>(id).filter(|_| !is_jump) {
        body.velocity = (goal.position - from.position) / DT;
    }
    let turn = goal.rotation * from.rotation.inverse();
    for rider in riders {
        let Some(body) = world.part::<Body>(rider) else { continue };
        let moved = Frame { rotation: turn, ..goal }.frame(body.position - from.position, body.rotation);
        if let Some(extras) = world.part_mut::<Extras>(rider).filter(|extras| extras.home.is_some()) {
            let home = extras.edit().home.as_mut();
            home.into_iter().for_each(|home| home.position = moved.position);
        }
        place(world, rider, moved, false);
    }
}

fn place(world: &mut World, id: EntityId, goal: Frame, is_jump: bool) {
    life::with_physics(world, id, |physics, _, body| {
        (body.position, body.rotation, body.is_still) = (goal.position, goal.rotation, false);
        physics.convey(body, is_jump);
    });
    life::file_occupant(world, id);
    world.resource_mut::<Space>().globes.shift(id, goal.position);
    world.rouse(id);
    if let Some(pilot) = world.part::<Seat>(id).and_then(|seat| seat.pilot) {
        seats::sit(world, pilot, id);
    }
    carry_mounts(world, id, is_jump);
}

/// What goes along with a platform or a planet, in order of id.
fn riders(world: &World, id: EntityId) -> SmallVec<[EntityId; 8]> {
    let (space, mut riders) = (world.resource::<Space>(), SmallVec::<[EntityId; 8]>::new());
    if let Some(globe) = space.globe(id) {
        let rides = |other: &Occupant| lies_on(world, other, globe).then_some(other.id);
        space.grid.near(globe.center, globe.reach, |other| riders.extend(rides(other)));
    } else if let Some(Occupant { solid, .. }) = space.grid.get(id) {
        let rides = |other: &Occupant| (footing_of(world, other) == Some(id)).then_some(other.id);
        space.grid.near(solid.center, solid.form.bound(), |other| riders.extend(rides(other)));
    }
    riders.sort_unstable();
    riders
}

/// Whether something belongs to a planet, and has no track or mount to say where it goes.
fn lies_on(world: &World, thing: &Occupant, globe: &Globe) -> bool {
    let Some((body, extras)) = world.part::<Body>(thing.id).zip(world.part::<Extras>(thing.id)) else { return false };
    let is_placed = extras.track.is_some() || (thing.is_fixed && extras.parent.is_some());
    let is_here = world.resource::<Space>().globe_at(body.position).is_some_and(|nearest| nearest.id == globe.id);
    let is_low = || globe.altitude(body.position) < carried_under(body);
    is_here && !is_placed && (thing.kind == ThingKind::Character || body.is_grounded || is_low())
}

/// What a character stands on.
fn footing_of(world: &World, thing: &Occupant) -> Option<EntityId> {
    let body = world.part::<Body>(thing.id).filter(|body| thing.kind == ThingKind::Character && body.is_grounded)?;
    let space = world.resource::<Space>();
    Some(walking::support_below(body, thing.id, space, space.up(body.center())?)?.entity)
}
