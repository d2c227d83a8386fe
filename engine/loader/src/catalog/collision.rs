//! Models as collisions need them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use starloom_assets::model::{Model, Placement, Topology};
use starloom_kinds::{Id, ModelFile, Prop};
use starloom_pack::Hash;
use starloom_physics::{CollisionModel, Definitions};

use crate::Catalog;

/// Each model that has been asked for, after the hash of its files.
#[derive(Default)]
pub(super) struct CollisionModels(Mutex<Cache>);

type Cache = FxHashMap<ModelFile, (Option<Hash>, Option<Arc<CollisionModel>>)>;

impl Catalog {
    fn collision_cache(&self) -> MutexGuard<'_, Cache> {
        self.collision_models.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes over the models that an edit has left alone.
    pub(crate) fn keep_collision_models(&self, earlier: &Self) {
        let mut kept = earlier.collision_cache().clone();
        kept.retain(|file, (hash, _)| *hash == self.asset_hash(&file.0));
        self.collision_cache().extend(kept);
    }
}

impl Definitions for Catalog {
    fn prop(&self, id: Id) -> Option<&Prop> {
        self.get::<Prop>(id).map(|prop| &**prop)
    }

    fn collision_model(&self, file: ModelFile) -> Option<Arc<CollisionModel>> {
        let read =
            || (self.asset_hash(&file.0), self.model(&file.0).ok().map(|model| Arc::new(for_collisions(&model))));
        self.collision_cache().entry(file).or_insert_with(read).1.clone()
    }
}

fn for_collisions(model: &Model) -> CollisionModel {
    let placements = model.placements();
    let is_solid = |placement: &&Placement| model.primitives[placement.primitive].topology == Topology::Triangles;
    let triangles = placements.iter().filter(is_solid).flat_map(|placement| {
        let (corners, _) = model.primitives[placement.primitive].indices.as_chunks::<3>();
        corners.iter().map(move |corners| corners.map(|vertex| model.position(placement, vertex)))
    });
    let named = model.nodes.iter().zip(model.node_transforms()).filter(|(node, _)| !node.name.is_empty());
    CollisionModel::new(triangles, named.map(|(node, place)| (node.name.clone(), place)).collect())
}
