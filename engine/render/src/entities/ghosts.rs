//! The ghosts of definitions that scripts draw.

use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_protocol::ShapeKind;

use crate::appearance::{Appearance, AppearanceKey, Appearances, TagColor, Tint};
use crate::color;
use crate::view::MatchView;

/// Any more are left out.
const MAX_GHOSTS: usize = 512;

/// Those of the last frame, which this frame's take over.
type Pool = FxHashMap<AppearanceKey, (Arc<Appearance>, Vec<Entity>)>;

pub fn place(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut appearances: Appearances,
    mut ghosts: Query<(&mut Transform, &mut TagColor, &mut Tint)>,
    mut pool: Local<Pool>,
) {
    let mut spare = std::mem::take(&mut *pool);
    // In the order of the last frame, so that each keeps its tint.
    spare.values_mut().for_each(|(_, entities)| entities.reverse());
    let wanted = match_view.shapes().filter_map(|(shape, pose)| {
        let ShapeKind::Ghost { kind, definition, team, scale } = shape.kind else { return None };
        Some((AppearanceKey::of(kind, definition)?, shape, team, pose.with_scale(Vec3::splat(scale.max(1e-3)))))
    });
    for (key, shape, team, pose) in wanted.take(MAX_GHOSTS) {
        let Some(appearance) = appearances.get(key) else { continue };
        let (tag, tint) =
            (TagColor::new(color::of_team(&match_view, team), 0.0, 0.0), Tint::new(Some(shape.color), shape.opacity));
        let reused = spare.get_mut(&key).filter(|(old, _)| Arc::ptr_eq(old, &appearance)).and_then(|(_, it)| it.pop());
        if let Some(Ok((mut old_pose, mut old_tag, mut old_tint))) = reused.map(|entity| ghosts.get_mut(entity)) {
            old_pose.set_if_neq(pose);
            old_tag.set_if_neq(tag);
            old_tint.set_if_neq(tint);
        }
        let entity = reused.unwrap_or_else(|| {
            let entity = commands.spawn((pose, tag, tint, Visibility::default())).id();
            appearance.spawn(&mut commands, entity);
            entity
        });
        pool.entry(key).or_insert((appearance, Vec::new())).1.push(entity);
    }
    spare.into_values().flat_map(|(_, entities)| entities).for_each(|entity| commands.entity(entity).despawn());
}
