//! A definition's look as plain triangles, for pictures that are drawn outside the scene.

use bevy::prelude::*;
use starloom_kinds::{Id, Part, Parts, Planet, Shape};
use starloom_loader::Catalog;
use starloom_sim::ThingKind;

use super::design::{Design, Subject};
use super::shapes::{add_part, sides};
use crate::scene::color::linear;
use crate::scene::facets::Facets;

/// A triangle of a part.
pub struct Face {
    /// Anticlockwise, as seen from outside.
    pub corners: [Vec3; 3],
    /// In linear light.
    pub color: Vec3,
    /// Whether the team's colour multiplies that.
    pub is_team: bool,
    pub glow: f32,
    pub opacity: f32,
}

/// The faces of a definition at rest, at no particular scale. A model gives its `parts`, or else its kind's stand-in.
pub fn faces_of(kind: ThingKind, id: Id, catalog: &Catalog) -> Vec<Face> {
    let designed = |subject| Design::of(subject, catalog, |_| None).map(|design| design.parts);
    let parts = match kind {
        ThingKind::Character => designed(Subject::Character(id)),
        ThingKind::Vehicle => designed(Subject::Vehicle(id)),
        ThingKind::Prop => designed(Subject::Prop(id)),
        ThingKind::Planet => catalog.get::<Planet>(id).map(|planet| globe(planet)),
    };
    let mut faces = Vec::new();
    for part in parts.iter().flat_map(Parts::values) {
        let mut facets = Facets::default();
        sides(part).for_each(|side| add_part(&mut facets, part, Mat4::from_scale(side)));
        let Part { team: is_team, glow, opacity, .. } = *part;
        let color = linear(part.color);
        faces.extend(facets.triangles().map(|corners| Face { corners, color, is_team, glow, opacity }));
    }
    faces
}

/// A rough ball of land, which shows through a smooth one of its lowest colour.
fn globe(planet: &Planet) -> Parts {
    let low = if planet.terrain.sea > 0.0 { planet.colors.sea } else { planet.colors.hill };
    let ball = |shape, size, color| Part { shape, size: [size; 3], color, sides: 14, ..default() };
    Parts::from([
        ("land".into(), ball(Shape::Rock, 1.0, planet.colors.land)),
        ("low".into(), ball(Shape::Sphere, 0.94, low)),
    ])
}
