//! Multiplies an entity's colors, by giving its meshes tinted copies of their materials.
//!
//! A mesh's tag has no room for another color. Meshes of one tint share a copy, so they are still drawn together.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::Color;

use crate::DrawStep;
use crate::color::linear;
use crate::materials::LitMaterial;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, swap_materials.in_set(DrawStep::Tint));
}

/// Applies to every mesh below its entity.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tint {
    color: Color,
    opacity: u8,
}

impl Default for Tint {
    fn default() -> Self {
        Self::new(None, 1.0)
    }
}

impl Tint {
    pub fn new(color: Option<Color>, opacity: f32) -> Self {
        Self { color: color.unwrap_or(Color::hex(0xffffff)), opacity: (opacity * 255.0) as u8 }
    }

    fn apply(self, mut material: LitMaterial) -> LitMaterial {
        material.params.tint = linear(self.color).extend(f32::from(self.opacity) / 255.0);
        if self.opacity < u8::MAX && material.alpha_mode != AlphaMode::Premultiplied {
            material.alpha_mode = AlphaMode::Blend;
        }
        material
    }
}

/// The material that a mesh had before it was first tinted.
#[derive(Component)]
struct Untinted(Handle<LitMaterial>);

/// A copy lasts only while a mesh holds it.
type Copies = FxHashMap<(AssetId<LitMaterial>, Tint), AssetId<LitMaterial>>;

fn swap_materials(
    mut commands: Commands,
    (changed, tints): (Query<(Entity, Ref<Tint>), Changed<Tint>>, Query<&Tint>),
    (children, parents): (Query<&Children>, Query<&ChildOf>),
    new: Query<Entity, Added<MeshMaterial3d<LitMaterial>>>,
    meshes: Query<(&MeshMaterial3d<LitMaterial>, Option<&Untinted>)>,
    mut materials: ResMut<Assets<LitMaterial>>,
    mut copies: Local<Copies>,
) {
    copies.retain(|_, copy| materials.contains(*copy));
    let retinted = changed.iter().filter(|(_, tint)| !tint.is_added() || **tint != Tint::default());
    for entity in retinted.flat_map(|(owner, _)| children.iter_descendants(owner)).chain(&new) {
        let Ok((current, untinted)) = meshes.get(entity) else { continue };
        let Some(&tint) = parents.iter_ancestors(entity).find_map(|owner| tints.get(owner).ok()) else { continue };
        let original = untinted.map_or(&current.0, |Untinted(original)| original);
        let wanted = if tint == Tint::default() {
            original.clone()
        } else if let Some(copy) = copies.get(&(original.id(), tint)).and_then(|&id| materials.get_strong_handle(id)) {
            copy
        } else {
            let Some(material) = materials.get(original).cloned() else { continue };
            let copy = materials.add(tint.apply(material));
            copies.insert((original.id(), tint), copy.id());
            copy
        };
        if wanted != current.0 {
            let swapped = (MeshMaterial3d(wanted), Untinted(original.clone()));
            commands.entity(entity).insert(swapped).insert_if(NotShadowCaster, || tint.opacity < u8::MAX);
        }
    }
}
