//! The mode's `placed` as the designer has it now, and the changes that bring the packs to that.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::DVec3;
use bevy::prelude::*;
use serde_json::{Map, Value as Json};
use starloom_edit::{Action, Change};
use starloom_kinds::{Id, Kind, Mode, Vehicle};
use starloom_loader::Catalog;
use starloom_sim::{EntityKind, Placing, Sim};

use super::ground;
use crate::editing::owner;

/// The limits of a placement's `scale`.
pub const SCALES: [f32; 2] = [0.01, 10_000.0];

/// One placed entity, at the pose in which it starts a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedEntity {
    pub kind: EntityKind,
    pub definition: Id,
    pub pose: Transform,
    pub team: Option<Id>,
}

impl PlacedEntity {
    fn of(placing: Placing, catalog: &Catalog, sim: &Sim) -> Self {
        let Placing { kind, definition, position, rotation, scale, team } = placing;
        let pose = match rotation {
            None if kind != EntityKind::Planet => {
                let lowest = sim
                    .ground_below(position)
                    .map(|it| it + ground::up(sim, it) * clearance(catalog, kind, definition));
                let position = lowest.filter(|&it| (it - position).dot(ground::up(sim, it)) > 0.0).unwrap_or(position);
                ground::standing(sim, position, Vec3::Z)
            }
            _ => Transform::from_translation(position).with_rotation(rotation.unwrap_or_default()),
        };
        Self { kind, definition, pose: pose.with_scale(scale), team }
    }

    /// Degrees about x, then y, then z.
    pub fn degrees(&self) -> Vec3 {
        Vec3::from(self.pose.rotation.to_euler(EulerRot::XYZEx)).map(f32::to_degrees)
    }

    /// Its fields as they are written, to the centimeter and the hundredth of a degree.
    fn fields(&self) -> Map<String, Json> {
        let rounded = |vector| Json::from(rounded(vector).to_array());
        let fields = [
            (self.kind.name(), Some(self.definition.as_str().into())),
            ("position", Some(rounded(self.pose.translation))),
            ("rotation", (self.kind != EntityKind::Planet).then(|| rounded(self.degrees()))),
            ("scale", (self.kind == EntityKind::Prop).then(|| rounded(self.pose.scale))),
            ("team", self.team.map(|team| team.as_str().into())),
        ];
        fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}

/// To the hundredth, as numbers are written.
pub fn rounded(vector: Vec3) -> DVec3 {
    (vector.as_dvec3() * 100.0).round() / 100.0 + 0.0
}

/// The height of a definition's origin when it stands on the ground.
pub fn clearance(catalog: &Catalog, kind: EntityKind, definition: Id) -> f32 {
    if kind == EntityKind::Vehicle { catalog.get::<Vehicle>(definition).map_or(0.0, |it| it.clearance) } else { 0.0 }
}

#[derive(Default)]
pub struct Placements {
    pub entities: BTreeMap<String, PlacedEntity>,
    pub selected: BTreeSet<String>,
    /// What each key that this gesture has touched had before it.
    before: BTreeMap<String, Option<PlacedEntity>>,
    /// The keys with no `rotation`, which stand where the ground puts them and not where they say.
    standing: BTreeSet<String>,
    /// Every key of the mode's, with those that place nothing.
    taken: BTreeSet<String>,
    /// The old and the new key of the last rename.
    renamed: Option<(String, String)>,
    /// What was done, if it has yet to be proposed.
    pub description: Option<String>,
}

impl Placements {
    pub fn read(&mut self, catalog: &Catalog, mode: &Mode, sim: &Sim) {
        let placed = |(key, placement): (&String, _)| {
            Some((key.clone(), PlacedEntity::of(Placing::of(placement)?, catalog, sim)))
        };
        self.entities = mode.placed.iter().filter_map(placed).collect();
        self.standing =
            mode.placed.iter().filter(|(_, it)| it.rotation.is_none()).map(|(key, _)| key.clone()).collect();
        self.taken = mode.placed.keys().cloned().collect();
        // An undo goes the other way.
        for (from, to) in self.renamed.iter().flat_map(|(old, new)| [(old, new), (new, old)]) {
            if !self.entities.contains_key(from) && self.selected.remove(from) {
                self.selected.insert(to.clone());
            }
        }
        self.selected.retain(|key| self.entities.contains_key(key));
    }

    pub fn selection(&self) -> Vec<(String, PlacedEntity)> {
        self.selected.iter().filter_map(|key| Some((key.clone(), *self.entities.get(key)?))).collect()
    }

    /// Changes a key's entity, or with `None` takes it away.
    pub fn put(&mut self, verb: &str, key: &str, placed: Option<PlacedEntity>) {
        let before = match placed {
            Some(placed) => self.entities.insert(key.into(), placed),
            None => self.entities.remove(key).inspect(|_| _ = self.selected.remove(key)),
        };
        if before != placed {
            self.before.entry(key.into()).or_insert(before);
            let what = if self.before.len() == 1 { key } else { "several entities" };
            self.description = Some(format!("{verb} {what}"));
        }
    }

    /// Adds entities under new keys, and selects them. A patch's keys start with its pack, so that no two mods'
    /// collide.
    pub fn add(&mut self, verb: &str, entities: impl IntoIterator<Item = PlacedEntity>, mode: Id, pack: Option<&str>) {
        let prefix = pack.filter(|pack| *pack != owner(mode)).map(|pack| format!("{pack}_")).unwrap_or_default();
        self.selected.clear();
        let mut numbers = 1..;
        for placed in entities {
            let name = placed.definition.rsplit(':').next().unwrap_or_default();
            let key =
                numbers.by_ref().map(|number| format!("{prefix}{name}_{number}")).find(|key| !self.taken.contains(key));
            let key = key.expect("numbers do not run out");
            self.put(verb, &key, Some(placed));
            self.taken.insert(key.clone());
            self.selected.insert(key);
        }
    }

    /// The change that renames a key. The selection follows once the packs have been read again.
    pub fn rename(&mut self, old: &str, new: &str, mode: Id) -> Change {
        self.renamed = Some((old.into(), new.into()));
        Change::new(Mode::NAME, mode, &["placed", old], Action::Rename(new.into()))
    }

    /// All that this gesture has changed. Only fields that differ are written, so that another pack can patch the rest.
    pub fn changes(&self, mode: Id) -> Vec<Change> {
        let change = |path: &[&str], action| Change::new(Mode::NAME, mode, &[&["placed"], path].concat(), action);
        let mut changes = Vec::new();
        for (key, before) in &self.before {
            let (Some(before), Some(now)) = (before, self.entities.get(key)) else {
                let whole = self.entities.get(key).map(|placed| {
                    let mut fields = placed.fields();
                    fields.retain(|field, _| field != "scale" || placed.pose.scale != Vec3::ONE);
                    Action::Set(fields.into())
                });
                changes.push(change(&[key], whole.unwrap_or(Action::Unset)));
                continue;
            };
            let (old, new) = (before.fields(), now.fields());
            let differs = |field: &str| old.get(field) != new.get(field);
            let is_pinned = self.standing.contains(key) && (differs("position") || differs("rotation"));
            for field in ["position", "rotation", "scale", "team"] {
                if differs(field) || (is_pinned && matches!(field, "position" | "rotation") && new.contains_key(field))
                {
                    changes.push(change(&[key, field], new.get(field).cloned().map_or(Action::Unset, Action::Set)));
                }
            }
        }
        changes
    }

    pub fn end_gesture(&mut self) {
        self.before.clear();
    }
}
