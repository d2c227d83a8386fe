//! Tells the shader an entity's team, and how hard it was just hit, through each of its meshes' tag.

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use starloom_kinds::Color;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (tag_new_meshes, spread_changes).chain());
}

/// Applies to its entity's mesh, and to every mesh below it.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct TagColor(u32);

impl TagColor {
    /// The team's color in the low three bytes, then four bits each of `hurt` and `shield`, which run from 0 to 1.
    pub fn new(team: Color, hurt: f32, shield: f32) -> Self {
        let [red, green, blue] = team.0;
        let level = |strength: f32| (strength.clamp(0.0, 1.0) * 15.0) as u8;
        Self(u32::from_le_bytes([red, green, blue, level(hurt) | level(shield) << 4]))
    }
}

fn tag_new_meshes(
    mut meshes: Query<(Entity, &mut MeshTag), Added<MeshTag>>,
    parents: Query<&ChildOf>,
    tag_colors: Query<&TagColor>,
) {
    for (entity, mut tag) in &mut meshes {
        if let Some(tag_color) = parents.iter_ancestors(entity).find_map(|ancestor| tag_colors.get(ancestor).ok()) {
            tag.0 = tag_color.0;
        }
    }
}

fn spread_changes(
    tag_colors: Query<(Entity, &TagColor), Changed<TagColor>>,
    children: Query<&Children>,
    mut tags: Query<&mut MeshTag>,
) {
    for (entity, tag_color) in &tag_colors {
        let mut tags = tags.iter_many_mut(children.iter_descendants(entity).chain([entity]));
        while let Some(mut tag) = tags.fetch_next() {
            tag.0 = tag_color.0;
        }
    }
}
