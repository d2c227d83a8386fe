//! Following and riding tracks.

use glam::Vec3;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Api, Call, Data};

use super::{Arena, Reply, definition, living};
use crate::ThingKind;
use crate::world::ride::{self, Moment, Ride};
use crate::world::{Body, Content, Match, Roster, Thing, extras, life, ticks};

const FURTHEST_AHEAD: f32 = 60.0;

pub fn declare(api: &mut Api<Arena>) {
    api.section("Tracks");
    api.entity_method(
        "follow",
        "(track: string?): ()",
        "Sends a fixed prop or a planet along a track, from its start. The track's origin is where it stood before it \
         followed any. With nil it stops where it is.",
        follow,
    );
    api.game_method(
        "ride",
        "(track: string?): ()",
        "Puts the whole match at the start of a track, in place of the mode's `track`. With nil it stands still.",
        |world: &mut Arena, call: &Call, id: Option<String>| {
            call.charge(world.resource::<Roster>().living.len() as u64 * 10)?;
            world.resource_mut::<Match>().ride = Ride { chosen: Some(track(world, call, id)?), progress: 0.0 };
            ride::feel(world);
            life::rouse_all(world);
            Ok(())
        },
    );
    api.game_field("track", "string?", "The track that the match rides.", |world: &Arena| {
        Ok(ride::ahead(world, 0).map(|moment| moment.id))
    });
    api.type_alias(
        "Station",
        "{ position: vector, forward: vector, up: vector, speed: number, gravity: vector, point: number, note: string? }",
        "A place on the ride, in the track's frame. `gravity` is what is felt there, in the match's frame. `point` is \
         the last one passed, from 1, and `note` is that point's.",
    );
    api.game_method(
        "ahead",
        "(seconds: number): Station?",
        "Where the match will be on its track, up to 60 seconds from now. It is nil with no track.",
        ahead,
    );
}

fn track(world: &Arena, call: &Call, id: Option<String>) -> Reply<Option<Id>> {
    id.map(|id| definition(world, call, "track", &id)).transpose()
}

fn follow(world: &mut Arena, call: &Call, id: EntityId, given: Option<String>) -> Reply<()> {
    if living::<Thing>(world, id)?.kind == ThingKind::Vehicle || !living::<Body>(world, id)?.is_fixed() {
        return Err("only a planet, or a prop with no `mass`, can follow a track".to_owned());
    }
    let track = track(world, call, given)?;
    extras::change(world, id, |rare| (rare.chosen_track, rare.progress) = (Some(track), 0.0));
    Ok(())
}

fn ahead(world: &mut Arena, call: &Call, seconds: f32) -> Reply<Option<Data>> {
    if !(0.0..=FURTHEST_AHEAD).contains(&seconds) {
        return Err(format!("`ahead` sees from 0 to {FURTHEST_AHEAD} seconds, not {seconds}"));
    }
    call.charge(ticks(seconds))?;
    let gravity = Vec3::from(world.resource::<Content>().mode.uniform_gravity);
    Ok(ride::ahead(world, ticks(seconds)).map(|Moment { track, station, lean, .. }| {
        Data::table()
            .with("position", station.position)
            .with("forward", station.rotation * Vec3::Z)
            .with("up", station.rotation * Vec3::Y)
            .with("speed", station.velocity.length())
            .with("gravity", gravity + lean)
            .with("point", station.point as u32 + 1)
            .with("note", track.points[station.point].note.clone())
    }))
}
