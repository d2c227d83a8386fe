//! Invisible walls along clicked points.

use bevy::prelude::*;
use serde_json::json;
use starloom_edit::{Action, Change};
use starloom_kinds::{Collider, Id, Kind, Prop};
use starloom_loader::Catalog;
use starloom_sim::Sim;

use super::ground;
use super::placements::SCALES;
use crate::editing::owner;

/// On a planet, a wall is made of straight pieces no longer than this, so that it follows the ground.
const LONGEST_PIECE: f32 = 6.0;
const MAX_PIECES: f32 = 100.0;
/// How far it reaches below the ground, so that a dip leaves no gap.
const FOOTING: f32 = 1.0;

pub struct Walls {
    pub points: Vec<Vec3>,
    pub height: f32,
    pub thickness: f32,
}

impl Default for Walls {
    fn default() -> Self {
        Self { points: Vec::new(), height: 4.0, thickness: 0.4 }
    }
}

impl Walls {
    /// The poses of unit boxes that join the points, and then `next`.
    pub fn pieces(&self, sim: &Sim, next: Option<Vec3>) -> Vec<Transform> {
        let points: Vec<Vec3> = self.points.iter().copied().chain(next).collect();
        let corners = |[from, to]: [Vec3; 2]| {
            let is_curved = sim.ground_below(from).is_some() && sim.ground_below(to).is_some();
            let count = if is_curved { (from.distance(to) / LONGEST_PIECE).ceil().clamp(1.0, MAX_PIECES) } else { 1.0 };
            let along = (0..=count as u32).map(|step| from.lerp(to, step as f32 / count));
            along
                .map(|point| if is_curved { sim.ground_below(point).unwrap_or(point) } else { point })
                .collect::<Vec<_>>()
        };
        let legs: Vec<_> = points.array_windows().copied().map(corners).collect();
        legs.iter()
            .flat_map(|corners| corners.array_windows())
            .filter_map(|&[from, to]| self.piece(sim, from, to))
            .collect()
    }

    fn piece(&self, sim: &Sim, from: Vec3, to: Vec3) -> Option<Transform> {
        let (middle, up) = (from.midpoint(to), ground::up(sim, from.midpoint(to)));
        let (rise, run) = ((to - from).dot(up).abs(), (to - from).reject_from_normalized(up));
        // Uprights lean apart on a planet, so neighbors overlap by as much as their tops would gape.
        let gape = self.height * ground::up(sim, from).distance(ground::up(sim, to));
        let size = vec3(self.thickness, self.height + rise + FOOTING, run.length() + self.thickness + gape);
        let pose = ground::standing(sim, middle - up * (rise / 2.0 + FOOTING), run);
        (run.length() > 0.05).then(|| pose.with_scale(size.clamp(Vec3::splat(SCALES[0]), Vec3::splat(SCALES[1]))))
    }
}

/// A prop that is a fixed, invisible, unbreakable unit box, from the mode's pack or `pack`. Where they have none, it
/// comes with the change that defines one in `pack`.
pub fn wall_prop(catalog: &Catalog, mode: Id, pack: &str) -> (Id, Option<Change>) {
    let is_wall = |prop: &Prop| {
        !prop.visible && prop.mass == 0.0 && prop.health.is_none() && prop.collider == Collider::default()
    };
    let mut at_hand = catalog.ids(Prop::NAME).filter(|&id| [pack, owner(mode)].contains(&owner(id)));
    if let Some(id) = at_hand.find(|&id| catalog.get::<Prop>(id).is_some_and(|prop| is_wall(prop))) {
        return (id, None);
    }
    let mut ids = (0..).map(|extra| Id::from(&format!("{pack}:wall{}", "_".repeat(extra))));
    let id = ids.find(|&id| catalog.show(Prop::NAME, id).is_none()).expect("names do not run out");
    let fields = json!({ "name": "Invisible wall", "visible": false, "hidden": true });
    (id, Some(Change::new(Prop::NAME, id, &[""; 0], Action::Define(fields))))
}
