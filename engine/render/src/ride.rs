//! The rails, sleepers and signs that go by a match which rides a track.
//!
//! They are made once, in the track's frame, under one entity that is moved against the ride.

use std::f32::consts::PI;
use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::{Id, Rails, Track};
use starloom_protocol::{Spline, SplineSample};

use super::appearance::{Appearance, Appearances, TagColor, is_same};
use super::color::{self, linear};
use super::flat_mesh::{FlatMesh, VertexData};
use super::lighting::Lighting;
use super::{DrawStep, ViewChanges, shown_if};
use crate::view::MatchView;

/// From one sleeper to the next, in gauges.
const SPACING: f32 = 0.8;
/// A long track's sleepers are spread further apart, so that it has about this many at most.
const MAX_SLEEPERS: f32 = 6000.0;
/// So many sleepers, and the rails on them, make one length, which is drawn or left out as a whole.
const LENGTH: usize = 16;
/// Sleepers are left out from further away than this many gauges.
const SLEEPER_DISTANCE: f32 = 45.0;
/// A rail is straight until the track has turned or rolled by this many radians.
const KINK: f32 = 0.04;
/// The curve is measured at about this many places.
const SAMPLES: usize = 60_000;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (follow_view, thin_sleepers).chain().in_set(DrawStep::Meshes));
}

/// Takes the track's frame to the match's, in this frame.
pub fn surroundings(match_view: &MatchView) -> Transform {
    let Some(now) = match_view.current.ride else { return Transform::IDENTITY };
    let before = match_view.previous.ride.filter(|before| before.track == now.track).unwrap_or(now);
    let rotation = before.rotation.slerp(now.rotation, match_view.blend).inverse();
    Transform::from_translation(rotation * -before.position.lerp(now.position, match_view.blend))
        .with_rotation(rotation)
}

/// The track that is drawn, and what it was made from.
#[derive(Component)]
#[require(Visibility)]
struct DrawnTrack {
    track: Arc<Track>,
    signs: Vec<(Id, Option<Arc<Appearance>>)>,
}

/// One length's sleepers.
#[derive(Component)]
struct Sleepers {
    middle: Vec3,
    draw_distance: f32,
}

/// The rails' own frame at a sample.
fn bed(sample: SplineSample, rails: &Rails) -> Transform {
    Transform::from_translation(sample.position - sample.rotation * Vec3::Y * rails.drop).with_rotation(sample.rotation)
}

/// Evenly spaced places along the rails, from end to end.
fn sleepers(spline: Spline, rails: &Rails) -> Vec<Transform> {
    let count = (SAMPLES / spline.segments()).clamp(4, 400) * spline.segments();
    let place = |sample: usize| bed(spline.at(sample as f64 * spline.segments() as f64 / count as f64), rails);
    let places: Vec<_> = (0..=count).map(place).collect();
    let length: f32 = places.array_windows().map(|[from, to]| from.translation.distance(to.translation)).sum();
    let spacing = (rails.gauge * SPACING).max(length / MAX_SLEEPERS).max(0.1);
    let spacing = length / (length / spacing).ceil().max(1.0);
    let (mut sleepers, mut gone) = (Vec::new(), 0.0);
    for [from, to] in places.array_windows() {
        let step = from.translation.distance(to.translation);
        while sleepers.len() as f32 * spacing < (gone + step).min(length - spacing / 2.0) {
            let along = (sleepers.len() as f32 * spacing - gone) / step;
            let place = Transform::from_translation(from.translation.lerp(to.translation, along));
            sleepers.push(place.with_rotation(from.rotation.slerp(to.rotation, along)));
        }
        gone += step;
    }
    sleepers.extend(places.last());
    sleepers
}

/// The rails through `places`, and a sleeper at each but the last.
fn flat_mesh(places: &[Transform], rails: &Rails) -> [FlatMesh; 2] {
    let [mut steel, mut ties] = [FlatMesh::default(), FlatMesh::default()];
    let bright = VertexData { color: linear(rails.color).extend(1.0), extra: vec2(rails.glow, 0.0) };
    let dull = VertexData {
        color: (linear(rails.color) * 0.14 + 0.04).extend(1.0),
        extra: vec2(rails.glow.min(1.0) * 0.3, 0.0),
    };
    let (half, thickness) = (rails.gauge / 2.0, rails.gauge * 0.04);
    let mut from = places[0];
    for (index, &to) in places.iter().enumerate().skip(1) {
        if index + 1 == places.len() || from.rotation.angle_between(to.rotation) > KINK {
            for side in [-half, half] {
                let section = [vec3(1.0, 0.0, 0.0), vec3(-1.0, 0.0, 0.0), vec3(0.0, -1.7, 0.0)];
                beam(&mut steel, [from, to], &section.map(|corner| corner * thickness + Vec3::X * side), bright);
            }
            from = to;
        }
    }
    let section = [vec3(1.0, -0.5, 0.0), vec3(-1.0, -0.5, 0.0), vec3(0.0, -1.5, 0.0)].map(|corner| corner * thickness);
    for &place in &places[..places.len() - 1] {
        let end =
            |side: f32| place * Transform::from_xyz(side, 0.0, 0.0).with_rotation(Quat::from_rotation_y(PI / 2.0));
        beam(&mut ties, [end(-half), end(half)], &section, dull);
    }
    [steel, ties]
}

/// The sides of a bar that runs along +z from one end to the other. Its `section` runs counterclockwise about +z.
fn beam(flat_mesh: &mut FlatMesh, [from, to]: [Transform; 2], section: &[Vec3], vertex_data: VertexData) {
    for (&here, &next) in section.iter().zip(section.iter().cycle().skip(1)) {
        flat_mesh.face(&[from * here, from * next, to * next, to * here], vertex_data);
    }
}

fn spawn(
    track: &Arc<Track>,
    spline: Spline,
    match_view: &MatchView,
    commands: &mut Commands,
    appearances: &mut Appearances,
) {
    let root =
        commands.spawn((surroundings(match_view), TagColor::new(color::of_team(match_view, None), 0.0, 0.0))).id();
    let rails = &track.rails;
    let places = if rails.gauge > 0.0 { sleepers(spline, rails) } else { Vec::new() };
    for start in (0..places.len().saturating_sub(1)).step_by(LENGTH) {
        let length = &places[start..places.len().min(start + LENGTH + 1)];
        let [steel, ties] = flat_mesh(length, rails);
        let middle = length[length.len() / 2].translation;
        let draw_distance = rails.gauge * SLEEPER_DISTANCE + middle.distance(length[0].translation);
        commands.spawn_batch(appearances.mesh_bundle(&steel).map(|submesh| (submesh, ChildOf(root))));
        commands.spawn_batch(
            appearances.mesh_bundle(&ties).map(|submesh| (submesh, Sleepers { middle, draw_distance }, ChildOf(root))),
        );
    }
    let mut signs = Vec::new();
    for (index, sign) in track.points.iter().enumerate().filter_map(|(index, point)| Some((index, point.sign?.id))) {
        let appearance = appearances.of_scenery(sign);
        let about = Transform::from_rotation(Quat::from_rotation_y(PI));
        let owner =
            commands.spawn((bed(spline.at(index as f64), rails) * about, Visibility::default(), ChildOf(root))).id();
        appearance.iter().for_each(|appearance| appearance.spawn(commands, owner));
        signs.push((sign, appearance));
    }
    commands.entity(root).insert(DrawnTrack { track: track.clone(), signs });
}

fn follow_view(
    mut commands: Commands,
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    mut appearances: Appearances,
    mut drawn: Query<(Entity, &mut DrawnTrack, &mut Transform)>,
) {
    let track = match_view.current.ride.and_then(|ride| match_view.catalog.get::<Track>(ride.track));
    if let Ok((entity, mut drawn_track, mut transform)) = drawn.single_mut() {
        let is_used = |(sign, appearance): &(Id, _)| is_same(appearance, &appearances.of_scenery(*sign));
        let is_current = !changes.any() || drawn_track.signs.iter().all(is_used);
        if let Some(track) =
            track.filter(|track| is_current && (Arc::ptr_eq(track, &drawn_track.track) || **track == drawn_track.track))
        {
            drawn_track.track = track.clone();
            transform.set_if_neq(surroundings(&match_view));
            return;
        }
        commands.entity(entity).despawn();
    }
    if let Some((track, spline)) = track.and_then(|track| Some((track, Spline::new(track)?))) {
        spawn(track, spline, &match_view, &mut commands, &mut appearances);
    }
}

fn thin_sleepers(
    match_view: Res<MatchView>,
    lighting: Res<Lighting>,
    mut lengths: Query<(&Sleepers, &mut Visibility)>,
) {
    let frame = surroundings(&match_view);
    for (sleepers, mut visibility) in &mut lengths {
        visibility.set_if_neq(shown_if(
            (frame * sleepers.middle).distance(lighting.eye.translation) < sleepers.draw_distance,
        ));
    }
}

#[cfg(test)]
mod tests {
    use starloom_kinds::TrackPoint;

    use super::*;

    fn laid(places: &[[f32; 3]], closed: bool) -> Vec<Transform> {
        let points = places.iter().map(|&position| TrackPoint { position, ..default() }).collect();
        let track = Track { points, closed, ..default() };
        sleepers(Spline::new(&track).unwrap(), &track.rails)
    }

    #[test]
    fn sleepers_are_evenly_spaced_below_the_track_from_end_to_end() {
        let sleepers = laid(&[[0.0; 3], [0.0, 0.0, 30.0], [0.0, 0.0, 119.0]], false);
        assert_eq!(sleepers.len(), 39);
        for (index, sleeper) in sleepers.iter().enumerate() {
            assert!(
                sleeper.translation.abs_diff_eq(vec3(0.0, -2.0, index as f32 * 119.0 / 38.0), 0.01),
                "{index}: {sleeper:?}"
            );
        }
    }

    #[test]
    fn a_track_of_any_length_has_a_bounded_number() {
        assert!(laid(&[[1.0; 3]; 3], true).len() <= 2, "a track of no length has only its ends");
        assert!(laid(&[[0.0; 3], [1e6, 0.0, 0.0], [0.0, 0.0, 1e6]], true).len() <= MAX_SLEEPERS as usize + 2);
    }
}
