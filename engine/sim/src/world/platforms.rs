//! Moves what physics does not: entities on tracks, entities fixed to others, and whoever stands on them.

use bevy::ecs::prelude::*;
use glam::Quat;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Id, Track};
use starloom_script::Call;

use super::attachments::{AttachedTo, Attachments};
use super::{
    ActiveSet, Body, Components, Content, DT, Definition, Frame, Identity, Lookup, Override, attachments, each_mut,
    lifecycle, modifiers, seats,
};
use crate::Spline;
use crate::api::{Reply, ScriptHost, definition, living};
use crate::registry::{SimBuilder, Step};
use crate::space::{CollisionObject, Layer, Space, Terrain};

/// Something this far from where its track had it has just started, or its track has been edited.
const OFF_TRACK: f32 = 0.1;
/// What is no higher than this above a moving planet's ground lies on it.
const ON_THE_GROUND: f32 = 1.0;

/// Where a turret rests, or the origin of the track that an entity follows.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Home(pub Frame);

#[derive(Component, Default, Serialize, Deserialize)]
#[serde(default)]
struct TrackFollower {
    chosen: Override,
    progress: f64,
}

/// The track that an entity follows now: the chosen one or its definition's, if that exists.
#[derive(Component, Clone, Copy)]
struct OnTrack(Id);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Home>("home");
    sim.saved_component::<TrackFollower>("track_follower");
    sim.derived::<OnTrack>();
    sim.always_active::<OnTrack>();
    sim.on_definition(take_up_track);
    sim.on_rename(|world, catalog| {
        each_mut(world, |follower: &mut TrackFollower| follower.chosen.rename(catalog, "track"));
    });
    sim.on_load(|world| {
        let mut are_sound = true;
        each_mut(world, |Home(home): &mut Home| are_sound &= home.is_sound());
        if are_sound { Ok(()) } else { Err("an entity's resting place is nowhere".to_owned()) }
    });
    sim.system(Step::Platforms, move_platforms);
    sim.api.section("Tracks");
    sim.api.entity_method(
        "follow",
        "(track: string?): ()",
        "Sends a fixed prop or a planet along a track, from its start. The track's origin is where it stood before it \
         followed any. With nil it stops where it is.",
        follow,
    );
}

fn follow(world: &mut ScriptHost, call: &Call, id: EntityId, given: Option<String>) -> Reply<()> {
    let body = living::<Body>(world, id)?;
    if body.properties.layer != Layer::Prop || !body.is_fixed() {
        return Err("only a planet, or a prop with no `mass`, can follow a track".to_owned());
    }
    let track = given.map(|track| definition(world, call, "track", &track)).transpose()?;
    world.set_component(id, Some(TrackFollower { chosen: track.into(), progress: 0.0 }));
    lifecycle::apply_definition(world, id);
    Ok(())
}

fn take_up_track(entity: &mut EntityWorldMut, definition: Definition) {
    let Some((frame, is_fixed)) = entity.get::<Body>().map(|body| (body.frame(), body.is_fixed())) else { return };
    let chosen = entity.get::<TrackFollower>().map(|follower| follower.chosen).unwrap_or_default();
    let exists = |track| entity.resource::<Content>().catalog.get::<Track>(track).is_some();
    let track = chosen.or(definition.track()).filter(|&track| is_fixed && exists(track));
    if let Some(track) = track {
        entity.insert(OnTrack(track)).set_present::<TrackFollower>(true);
    } else if entity.contains::<OnTrack>() {
        entity.remove::<OnTrack>();
    }
    if track.is_some() || definition.is_turret() {
        entity.insert_if_new(Home(frame));
    } else if entity.contains::<Home>() && !matches!(chosen, Override::Id(_)) {
        // A chosen track that has only gone with its pack keeps its origin, and is taken up again where it was left.
        entity.remove::<Home>();
    }
}

/// The altitude under which a moving planet carries a body along.
pub(super) fn carried_under(body: &Body) -> f32 {
    body.properties.shape.bound().max(ON_THE_GROUND)
}

/// Moves each follower along its track, and brings along whatever is fixed to anything that has moved.
fn move_platforms(
    world: &mut World,
    carriers: &mut QueryState<&Identity, Or<(With<OnTrack>, With<Attachments>)>>,
    mut due: Local<Vec<EntityId>>,
) {
    world.resource_scope(|world, mut active: Mut<ActiveSet>| {
        carriers.update_archetypes(world);
        due.extend(active.in_order().filter_map(|entity| Some(carriers.get_manual(world, entity).ok()?.id)));
    });
    for id in due.drain(..) {
        if follow_track(world, id).is_none() {
            carry_attachments(world, id, false);
        }
    }
}

/// Moves a follower on, with its mounts. It is `None` for what follows nothing.
fn follow_track(world: &mut World, id: EntityId) -> Option<()> {
    let (&OnTrack(track), &Home(home)) = world.component(id).zip(world.component(id))?;
    let (before, body) = (world.component::<TrackFollower>(id)?.progress, world.component::<Body>(id)?);
    let track = world.resource::<Content>().catalog.get::<Track>(track)?;
    let spline = Spline::new(track)?;
    let turns = track.turns && world.resource::<Space>().planet(id).is_none();
    let place = |progress| {
        let sample = spline.at(progress);
        home.frame(sample.position, if turns { sample.rotation } else { Quat::IDENTITY })
    };
    let progress = spline.step(before, modifiers::factors(world.component(id)).speed);
    let is_jump = before == 0.0 || place(before).position.distance(body.position) > OFF_TRACK;
    let is_carried = world.has::<AttachedTo>(id) && before != 0.0;
    let goal = place(progress);
    world.component_mut::<TrackFollower>(id)?.progress = progress;
    shift(world, id, goal, is_jump && !is_carried);
    Some(())
}

/// Puts what is fixed to `id` where it belongs. A jump, such as a teleport, takes nobody along and shoves nothing.
pub fn carry_attachments(world: &mut World, id: EntityId, is_jump: bool) {
    for (child, goal) in attachments::fixed_to(world, id) {
        let Some(now) = world.component::<Body>(child).map(Body::frame) else { continue };
        let home = world.component(child).map(|&Home(home)| home);
        if home.unwrap_or(now) == goal {
            continue;
        }
        match home {
            Some(home) => {
                world.set_component(child, Some(Home(goal)));
                // A turret keeps its aim. A follower is placed by its own track, later in this tick.
                let rotation = (goal.rotation * home.rotation.inverse() * now.rotation).normalize();
                if !world.has::<OnTrack>(child) {
                    shift(world, child, Frame { rotation, ..goal }, is_jump);
                }
            }
            None => shift(world, child, goal, is_jump),
        }
    }
}

fn shift(world: &mut World, id: EntityId, goal: Frame, is_jump: bool) {
    let Some(from) = world.component::<Body>(id).map(Body::frame) else { return };
    let riders = if is_jump { SmallVec::new() } else { riders(world, id) };
    place(world, id, goal, is_jump);
    if !is_jump && let Some(body) = world.component_mut::<Body>(id) {
        body.velocity = (goal.position - from.position) / DT;
    }
    let turn = goal.rotation * from.rotation.inverse();
    for rider in riders {
        let Some(body) = world.component::<Body>(rider) else { continue };
        let moved = Frame { rotation: turn, ..goal }.frame(body.position - from.position, body.rotation);
        if let Some(Home(home)) = world.component_mut(rider) {
            home.position = moved.position;
        }
        place(world, rider, moved, false);
    }
}

fn place(world: &mut World, id: EntityId, goal: Frame, is_jump: bool) {
    let Some(body) = world.component_mut::<Body>(id) else { return };
    (body.position, body.rotation, body.is_still) = (goal.position, goal.rotation, false);
    let mut space = world.resource_mut::<Space>();
    if is_jump {
        space.drop_rigid_body(id);
    }
    space.move_planet(id, goal.position);
    lifecycle::update_collider(world, id);
    world.wake(id);
    if let Some(pilot) = seats::pilot_of(world, id) {
        seats::sit(world, pilot, id);
    }
    carry_attachments(world, id, is_jump);
}

/// What goes along with a platform or a planet, in order of id.
fn riders(world: &World, id: EntityId) -> SmallVec<[EntityId; 8]> {
    let (space, mut riders) = (world.resource::<Space>(), SmallVec::<[EntityId; 8]>::new());
    if let Some(terrain) = space.planet(id) {
        space.objects.near(terrain.center, terrain.reach, |other| {
            if lies_on(world, other, terrain) {
                riders.push(other.id);
            }
        });
    } else if let Some(CollisionObject { collider, .. }) = space.objects.get(id) {
        space.objects.others_near(collider.center, collider.shape.bound(), |other| {
            if world.component::<Body>(other.id).is_some_and(|body| body.is_grounded && body.ground == Some(id)) {
                riders.push(other.id);
            }
        });
    }
    riders.sort_unstable();
    riders
}

/// Whether something belongs to a planet, and has no track or mount to say where it goes.
fn lies_on(world: &World, other: &CollisionObject, terrain: &Terrain) -> bool {
    let Some(body) = world.component::<Body>(other.id) else { return false };
    let is_placed = world.has::<OnTrack>(other.id) || (other.is_fixed() && world.has::<AttachedTo>(other.id));
    let is_here = world.resource::<Space>().planet_at(body.position).is_some_and(|nearest| nearest.id == terrain.id);
    let is_low = || terrain.altitude(body.position) < carried_under(body);
    is_here && !is_placed && (other.layer == Layer::Character || body.is_grounded || is_low())
}
