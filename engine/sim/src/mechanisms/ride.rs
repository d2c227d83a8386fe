//! A whole match on a track.
//!
//! Nothing is moved. The match stays in the carriage's own frame and gravity leans instead, which is the same to
//! whoever is inside, and lets no speed throw a body through a wall.

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Gravity, Id, Track};
use starloom_script::{Call, Data};

use crate::api::{Reply, ScriptHost, definition};
use crate::registry::{SimBuilder, Step};
use crate::space::Space;
use crate::world::{ActiveSet, Body, Content, EntityIndex, Identity, Override, lifecycle, ticks};
use crate::{RideView, Spline, SplineSample};

/// No kink in a track adds more than this to gravity, in meters a second each second.
const MAX_JOLT: f32 = 60.0;

const MAX_AHEAD: f32 = 60.0;

#[derive(Resource, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Ride {
    chosen: Override,
    progress: f64,
}

/// A place along the match's track, and what is felt there.
struct RideSample<'a> {
    id: Id,
    track: &'a Track,
    progress: f64,
    sample: SplineSample,
    /// What it adds to `uniform` gravity, in the match's frame.
    lean: Vec3,
}

impl Ride {
    /// Where the match will be after this many ticks more, if it rides a track.
    fn ahead(self, content: &Content, ticks: u64) -> Option<RideSample<'_>> {
        let id = self.chosen.or(content.mode.track.map(|track| track.id))?;
        let track = content.catalog.get::<Track>(id)?;
        let spline = Spline::new(track)?;
        let progress = spline.advance(self.progress, ticks);
        let (sample, gravity) = (spline.at(progress), Vec3::from(content.mode.uniform_gravity));
        let felt = sample.rotation.inverse() * (gravity - sample.acceleration.clamp_length_max(MAX_JOLT));
        Some(RideSample { id, track, progress, sample, lean: (felt - gravity) * track.felt })
    }
}

inventory::submit!(super::Mechanism("ride", register));

fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<Ride>("ride");
    sim.on_reload(|world, catalog| {
        world.resource_mut::<Ride>().chosen.rename(catalog, "track");
        lean_gravity(world);
    });
    sim.system(Step::Forces, advance);
    sim.match_view(|world, match_view| match_view.ride = view(world));
    sim.api.section("Tracks");
    sim.api.game_method(
        "ride",
        "(track: string?): ()",
        "Puts the whole match at the start of a track, in place of the mode's `track`. With nil it stands still.",
        |world: &mut ScriptHost, call: &Call, id: Option<String>| {
            call.charge(world.resource::<EntityIndex>().living.len() as u64 * 10)?;
            let track = id.map(|id| definition(world, call, "track", &id)).transpose()?;
            *world.resource_mut::<Ride>() = Ride { chosen: track.into(), progress: 0.0 };
            lean_gravity(world);
            lifecycle::queue_wake_all(world);
            Ok(())
        },
    );
    sim.api.game_field("track", "string?", "The track that the match rides.", |world: &ScriptHost| {
        Ok(ahead(world, 0).map(|moment| moment.id))
    });
    sim.api.type_alias(
        "Station",
        "{ position: vector, forward: vector, up: vector, speed: number, gravity: vector, point: number, note: string? }",
        "A place on the ride, in the track's frame. `gravity` is what is felt there, in the match's frame. `point` is \
         the last one passed, from 1, and `note` is that point's.",
    );
    sim.api.game_query(
        "ahead",
        "(seconds: number): Station?",
        "Where the match will be on its track, up to 60 seconds from now. It is nil with no track.",
        look_ahead,
    );
}

fn look_ahead(world: &mut ScriptHost, call: &Call, seconds: f32) -> Reply<Option<Data>> {
    if !(0.0..=MAX_AHEAD).contains(&seconds) {
        return Err(format!("`ahead` sees from 0 to {MAX_AHEAD} seconds, not {seconds}"));
    }
    call.charge(ticks(seconds))?;
    let gravity = Vec3::from(world.resource::<Content>().mode.uniform_gravity);
    Ok(ahead(world, ticks(seconds)).map(|RideSample { track, sample, lean, .. }| {
        Data::table()
            .with("position", sample.position)
            .with("forward", sample.rotation * Vec3::Z)
            .with("up", sample.rotation * Vec3::Y)
            .with("speed", sample.velocity.length())
            .with("gravity", gravity + lean)
            .with("point", sample.point as u32 + 1)
            .with("note", track.points[sample.point].note.clone())
    }))
}

fn ahead(world: &World, ticks: u64) -> Option<RideSample<'_>> {
    world.resource::<Ride>().ahead(world.resource(), ticks)
}

fn view(world: &World) -> Option<RideView> {
    let RideSample { id, sample, .. } = ahead(world, 0)?;
    Some(RideView { track: id, position: sample.position, rotation: sample.rotation })
}

/// Leans gravity as the present place on the track says.
fn lean_gravity(world: &mut World) {
    let lean = ahead(world, 0).map_or(Vec3::ZERO, |moment| moment.lean);
    world.resource_mut::<Space>().lean = lean;
}

/// Moves the match along its track, and wakes everything that gravity pulls.
fn advance(
    content: Res<Content>,
    mut ride: ResMut<Ride>,
    mut space: ResMut<Space>,
    mut active: ResMut<ActiveSet>,
    mut entities: Query<(Entity, &Identity, &mut Body)>,
) {
    let Some(RideSample { progress, lean, .. }) = ride.ahead(&content, 1) else { return };
    ride.progress = progress;
    if std::mem::replace(&mut space.lean, lean) != lean && space.gravity == Gravity::Uniform {
        for (entity, identity, mut body) in entities.iter_mut().filter(|(.., body)| !body.is_fixed()) {
            body.is_still = false;
            active.mark(identity.id, entity, &mut body);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use crate::tests::*;

    #[test]
    fn a_ride_leans_gravity_and_throws_only_what_is_moved_by_forces() {
        let content = format!(
            "[track.slope]\nclosed = false\nspeed = 5
         points = [{{ position = [0, 0, 0], note = 'down' }}, {{ position = [0, -200, 100] }}]
         [character.firm]\n[character.loose]\nforce = 2000\n[prop.block]\nmass = 50\n{ROOM}"
        );
        let spawn = "game:spawn('prop', 'floor') game:spawn('character', 'firm')
                 game:spawn('character', 'loose', { position = v(5, 0, 0) }) game:spawn('prop', 'block', { position = v(10, 0, 0) })";
        let mut sim = start(catalog(&content, &at_start(spawn), ""));
        run(&mut sim, 5.0);
        assert_eq!(ask(&mut sim, "game:ahead(1) == nil").unwrap(), "true");
        ask(&mut sim, "game:ride('slope')").unwrap();
        let is_foretold = "game:ahead(3).note == 'down' and vector.magnitude(game:ahead(3).gravity - vector.create(0, -4.38, 8.77)) < 0.05";
        assert_eq!(ask(&mut sim, is_foretold).unwrap(), "true");
        run(&mut sim, 3.0);
        let [firm, loose, block] = [2, 3, 4].map(|id| entity(&sim, id));
        assert!(firm.position.z.abs() < 0.1 && loose.position.z > 3.0 && block.position.z > 10.0);
        assert_eq!(loose.gravity_up, Some(Vec3::Y));
    }
}
