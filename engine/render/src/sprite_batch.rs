//! A mesh of sprites that is made anew in each frame.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::flat_mesh::SpriteMesh;
use super::materials::SpriteMaterial;
use super::shown_if;

/// Quads that are drawn for one frame, in the order in which they were added.
pub struct SpriteBatch {
    pub quads: SpriteMesh,
    pub entity: Entity,
    mesh: Handle<Mesh>,
}

impl SpriteBatch {
    pub fn new(world: &mut World, material: MeshMaterial3d<SpriteMaterial>) -> Self {
        let mesh = world.resource::<Assets<Mesh>>().reserve_handle();
        let entity = world.spawn((Mesh3d(mesh.clone()), material, NoFrustumCulling, Visibility::Hidden)).id();
        Self { quads: default(), mesh, entity }
    }

    pub fn flush(&mut self, meshes: &mut Assets<Mesh>, visibilities: &mut Query<&mut Visibility>) {
        let is_filled = self.quads.take_mesh().is_some_and(|mesh| meshes.insert(&self.mesh, mesh).is_ok());
        if let Ok(mut visibility) = visibilities.get_mut(self.entity) {
            visibility.set_if_neq(shown_if(is_filled));
        }
    }
}
