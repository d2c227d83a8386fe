//! Level of detail (LOD): one rough, still mesh that takes the place of a look's opaque parts when it is far away.

use bevy::prelude::*;
use starloom_kinds::{Part, Parts};

use super::Posture;
use super::shapes::{add_part, broadside, sides};
use crate::facets::Facets;
use crate::{Step, shown_if};

/// A part is left out if its broadest side has less than this share of the area of the largest part's.
const SLIGHT: f32 = 0.12;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, choose.in_set(Step::Glows));
}

/// From where a piece is seen, by its owner's [`Posture`].
#[derive(Component, Clone, Copy, PartialEq)]
pub enum LodLevel {
    Near,
    Afar,
}

/// The larger opaque parts, with fewer sides and no bevels. What glows counts for more.
pub fn lod(parts: &Parts, scale: f32) -> Facets {
    let weight = |part: &Part| broadside(part) * (1.0 + part.glow.min(2.0));
    let opaque = || parts.values().filter(|part| part.opacity >= 1.0);
    let (least, mut facets) = (SLIGHT * opaque().map(weight).fold(0.0, f32::max), Facets::default());
    for part in opaque().filter(|part| weight(part) >= least) {
        let rough = Part { bevel: 0.0, sides: part.sides.min((part.sides * 2 / 3).max(5)), ..part.clone() };
        sides(part).for_each(|side| add_part(&mut facets, &rough, Mat4::from_scale(side * scale)));
    }
    facets
}

fn choose(mut pieces: Query<(&LodLevel, &ChildOf, &mut Visibility)>, postures: Query<&Posture>) {
    for (seen, owner, mut visibility) in &mut pieces {
        let is_afar = postures.get(owner.parent()).is_ok_and(|posture| posture.is_afar);
        visibility.set_if_neq(shown_if(is_afar == (*seen == LodLevel::Afar)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lod_mesh_keeps_the_bulk_and_drops_trim_and_glass() {
        let text = "hull = { size = [2, 2, 2], bevel = 0.1 }\nknob.size = [0.2, 0.2, 0.2]\ndome.opacity = 0.5";
        let facets = lod(&toml::from_str(text).unwrap(), 2.0);
        assert_eq!((facets.positions().len(), facets.volume().round()), (24, 64.0));
    }
}
