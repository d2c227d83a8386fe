//! Level of detail (LOD): one rough, still mesh that takes the place of an appearance's opaque parts when it is far away.

use bevy::prelude::*;
use starloom_kinds::{Part, Parts};

use super::AnimationState;
use super::shapes::{add_part, largest_side, sides};
use crate::flat_mesh::FlatMesh;
use crate::{DrawStep, shown_if};

/// A part is left out if its broadest side has less than this share of the area of the largest part's.
const SLIGHT: f32 = 0.12;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, choose.in_set(DrawStep::Sprites));
}

/// From where a submesh is seen, by its owner's [`AnimationState`].
#[derive(Component, Clone, Copy, PartialEq)]
pub enum LodLevel {
    Near,
    Afar,
}

/// The larger opaque parts, with fewer sides and no bevels. What glows counts for more.
pub fn lod(parts: &Parts, scale: f32) -> FlatMesh {
    let weight = |part: &Part| largest_side(part) * (1.0 + part.glow.min(2.0));
    let opaque = || parts.values().filter(|part| part.opacity >= 1.0);
    let (least, mut flat_mesh) = (SLIGHT * opaque().map(weight).fold(0.0, f32::max), FlatMesh::default());
    for part in opaque().filter(|part| weight(part) >= least) {
        let rough = Part { bevel: 0.0, sides: part.sides.min((part.sides * 2 / 3).max(5)), ..part.clone() };
        sides(part).for_each(|side| add_part(&mut flat_mesh, &rough, Mat4::from_scale(side * scale)));
    }
    flat_mesh
}

fn choose(mut submeshes: Query<(&LodLevel, &ChildOf, &mut Visibility)>, states: Query<&AnimationState>) {
    for (seen, owner, mut visibility) in &mut submeshes {
        let is_afar = states.get(owner.parent()).is_ok_and(|state| state.is_afar);
        visibility.set_if_neq(shown_if(is_afar == (*seen == LodLevel::Afar)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lod_mesh_keeps_the_bulk_and_drops_trim_and_glass() {
        let text = "hull = { size = [2, 2, 2], bevel = 0.1 }\nknob.size = [0.2, 0.2, 0.2]\ndome.opacity = 0.5";
        let flat_mesh = lod(&toml::from_str(text).unwrap(), 2.0);
        assert_eq!((flat_mesh.positions().len(), flat_mesh.volume().round()), (24, 64.0));
    }
}
