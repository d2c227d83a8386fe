//! Puts a gun on each of a vehicle's hardpoints, and turns it toward the aim.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::{Hardpoint, Vehicle};
use starloom_protocol::EntityView;

use super::{Corpse, EntityVisual};
use crate::appearance::{AnimationState, AppearanceKey, Appearances};
use crate::view::MatchView;

pub fn mount(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut appearances: Appearances,
    mut visuals: Query<(Entity, &mut EntityVisual, &AnimationState), Without<Corpse>>,
    mut holders: Query<(&mut Transform, &mut AnimationState), Without<EntityVisual>>,
) {
    for (entity, mut visual, state) in &mut visuals {
        let Some(vehicle) = match_view.definition::<Vehicle>(&visual.sim_entity) else { continue };
        let Some(has_own_look) = visual.appearance.as_ref().map(|appearance| !appearance.is_default()) else {
            continue;
        };
        let gun = |hardpoint: &Hardpoint| {
            let appearance = appearances.get(AppearanceKey::Weapon(hardpoint.weapon?.id))?;
            // A gun that brings no look is taken to be part of the vehicle's.
            (!(has_own_look && appearance.is_default())).then(|| (appearance, pose(hardpoint, &visual.sim_entity)))
        };
        let wanted: Vec<_> = vehicle.hardpoints.values().filter_map(gun).collect();
        if !wanted.iter().map(|(it, _)| Arc::as_ptr(it)).eq(visual.guns.iter().map(|(it, _)| Arc::as_ptr(it))) {
            visual.guns.drain(..).for_each(|(_, holder)| commands.entity(holder).despawn());
            visual
                .guns
                .extend(wanted.iter().map(|(it, pose)| (it.clone(), it.spawn_held(&mut commands, entity, *pose))));
        }
        for ((_, pose), &(_, holder)) in wanted.into_iter().zip(&visual.guns) {
            if let Ok((mut transform, mut held)) = holders.get_mut(holder) {
                transform.set_if_neq(pose);
                held.is_afar = state.is_afar;
            }
        }
    }
}

/// In the vehicle's frame.
fn pose(hardpoint: &Hardpoint, vehicle: &EntityView) -> Transform {
    let position = Vec3::from(hardpoint.position);
    let toward = |point: Vec3| (vehicle.rotation.inverse() * (point - vehicle.position) - position).try_normalize();
    let aim =
        Vec3::Z.rotate_towards(vehicle.aim_point.and_then(toward).unwrap_or(Vec3::Z), hardpoint.swivel.to_radians());
    Transform::from_translation(position).looking_to(-aim, Vec3::Y)
}
