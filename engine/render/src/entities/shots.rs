//! Where shots are drawn, and the solid bodies of those that have `parts`.

use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::Weapon;
use starloom_protocol::{ShotView, TICKS_PER_SECOND};

use crate::appearance::{Appearance, AppearanceKey, Appearances, TagColor};
use crate::color;
use crate::view::MatchView;

/// Where a shot is in this frame, and how far it has flown by then.
pub fn place_shot(match_view: &MatchView, shot: &ShotView) -> (Transform, f32) {
    let earlier = &match_view.previous.shots;
    let before = earlier.binary_search_by_key(&shot.serial, |shot| shot.serial).map_or_else(
        |_| {
            let step = (shot.velocity / TICKS_PER_SECOND as f32).clamp_length_max(shot.flown);
            ShotView { position: shot.position - step, flown: shot.flown - step.length(), ..*shot }
        },
        |index| earlier[index],
    );
    let pose = Transform::from_translation(before.position.lerp(shot.position, match_view.blend))
        .with_rotation(before.rotation.slerp(shot.rotation, match_view.blend));
    (pose, before.flown.lerp(shot.flown, match_view.blend).max(0.0))
}

/// What draws the body of each shot that has one, by its serial.
#[derive(Resource, Default)]
pub struct ShotBodies(FxHashMap<u64, (Entity, Arc<Appearance>)>);

impl ShotBodies {
    /// How far the body of a shot reaches behind its middle, if it has a body.
    pub fn tail(&self, shot: &ShotView) -> Option<f32> {
        self.0.get(&shot.serial).map(|(_, appearance)| appearance.reach.z)
    }
}

pub fn fly(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut appearances: Appearances,
    mut bodies: ResMut<ShotBodies>,
) {
    let mut earlier = std::mem::take(&mut bodies.0);
    let is_solid = |shot: &&ShotView| {
        match_view.catalog.get::<Weapon>(shot.weapon).is_some_and(|weapon| !weapon.projectile.parts.is_empty())
    };
    for shot in match_view.current.shots.iter().filter(is_solid) {
        let Some(appearance) = appearances.get(AppearanceKey::Shot(shot.weapon)) else { continue };
        let is_kept = earlier.get(&shot.serial).is_some_and(|(_, used)| Arc::ptr_eq(used, &appearance));
        let entity = is_kept.then(|| earlier.remove(&shot.serial)).flatten().map(|(entity, _)| entity);
        let entity = entity.unwrap_or_else(|| {
            let tag_color = TagColor::new(color::of_team(&match_view, shot.team), 0.0, 0.0);
            let entity = commands.spawn((Visibility::default(), tag_color)).id();
            appearance.spawn(&mut commands, entity);
            entity
        });
        commands.entity(entity).insert(place_shot(&match_view, shot).0);
        bodies.0.insert(shot.serial, (entity, appearance));
    }
    earlier.into_values().for_each(|(entity, _)| commands.entity(entity).despawn());
}
