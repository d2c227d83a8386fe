//! The arc that a melee weapon leaves behind it.

use bevy::prelude::*;

use super::{Billboards, RibbonPoint, emissive};
use crate::color::own_or_team;
use crate::entities::{Swing, VisualIndex};
use crate::view::MatchView;

const POINTS: usize = 14;
/// The arc's radius, as a share of the weapon's reach.
const RADIUS: f32 = 0.8;

pub fn draw(
    match_view: Res<MatchView>,
    visuals: Res<VisualIndex>,
    poses: Query<&Transform>,
    mut billboards: ResMut<Billboards>,
) {
    for sim_entity in &match_view.current.entities {
        let Some(swing) = Swing::of(&match_view, sim_entity) else { continue };
        let Some(Ok(pose)) = visuals.get(&sim_entity.id).map(|&visual| poses.get(visual)) else { continue };
        let (center, reach) = (pose.translation + pose.rotation * swing.center, swing.weapon.melee.reach);
        let color = own_or_team(swing.weapon.projectile.color, &match_view, sim_entity.team) + 0.5;
        let points: [_; POINTS] = std::array::from_fn(|index| {
            // From 0 at its tail to 1 at the blade.
            let along = index as f32 / (POINTS - 1) as f32;
            let turn = Quat::from_axis_angle(pose.rotation * Vec3::Y, swing.angle_at(swing.done * along));
            RibbonPoint {
                position: center + turn * sim_entity.aim * reach * RADIUS,
                width: reach * 0.25 * along,
                color: emissive(color, 1.5, along * (1.0 - swing.done.powi(4))),
            }
        });
        billboards.ribbon(&points);
    }
}
