//! Turns a definition's model or parts into entities.
//!
//! Parts that move together are merged into one mesh, which every copy of the definition shares whatever its team.

mod design;
mod faces;
mod model;
mod motion;
mod shapes;
mod tint;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::Motion;

use self::design::Design;
pub use self::design::Subject;
pub use self::faces::{Face, faces_of};
pub use self::model::Rig;
use self::motion::Joint;
pub use self::motion::Posture;
pub use self::shapes::{add_part, corners_of};
pub use self::tint::Tint;
use super::facets::Facets;
use super::lighting::Lighting;
use super::materials::{Finish, Solid};
use super::{Changes, Step};
use crate::assets::PackAssets;
use crate::stage::Stage;

pub fn plugin(app: &mut App) {
    app.init_resource::<Looks>()
        .add_systems(Update, forget_stale.run_if(|changes: Res<Changes>| changes.any()).in_set(Step::Prepare))
        .add_plugins((model::plugin, motion::plugin, tint::plugin));
}

/// How one definition looks.
pub struct Look {
    design: Design,
    pieces: Vec<(Joint, Handle<Mesh>)>,
    material: Handle<Solid>,
    /// All its faces, if it is made of parts and none of them moves.
    pub still: Option<Facets>,
    /// The middle of the front of its parts, which for a weapon is the muzzle.
    pub front: Vec3,
    /// How far its parts, or with a model its collider, reach from its origin along each axis.
    pub reach: Vec3,
}

impl Look {
    fn new(design: Design, material: Handle<Solid>, meshes: &mut Assets<Mesh>) -> Self {
        let mut groups: Vec<(Joint, Facets)> = Vec::new();
        for part in design.parts.values() {
            for side in shapes::sides(part) {
                let scale = side * design.scale;
                let joint = Joint::of(part, scale);
                let index = groups.iter().position(|(other, _)| *other == joint).unwrap_or_else(|| {
                    groups.push((joint, default()));
                    groups.len() - 1
                });
                add_part(&mut groups[index].1, part, Mat4::from_scale(scale));
            }
        }
        let corners = || groups.iter().flat_map(|(_, facets)| facets.positions()).copied();
        let length = corners().map(|corner| corner.z).fold(0.0, f32::max);
        let tip: Vec4 = corners().filter(|corner| corner.z > length - 0.01).map(|corner| corner.extend(1.0)).sum();
        let reach = corners().map(Vec3::abs).fold(design.reach.unwrap_or_default(), Vec3::max);
        let pieces = groups.iter().filter_map(|(joint, facets)| Some((*joint, meshes.add(facets.mesh()?)))).collect();
        let is_still = design.model.is_none() && groups.iter().all(|(joint, _)| joint.motion == Motion::None);
        let still = is_still.then(|| groups.pop().unwrap_or_default().1);
        Self { design, pieces, material, still, front: tip.truncate() / tip.w.max(1.0), reach }
    }

    /// Whether the definition gave no look, and this stands in.
    pub fn is_default(&self) -> bool {
        self.design.is_default
    }

    pub fn is_model(&self) -> bool {
        self.design.model.is_some()
    }

    /// Gives `owner` the children that draw it. They move by the owner's [`Posture`], if it has one.
    pub fn dress(&self, commands: &mut Commands, owner: Entity) {
        if let Some(gltf) = self.design.model.clone() {
            let scale = Transform::from_scale(Vec3::splat(self.design.scale));
            commands.spawn((model::Model(gltf), scale, ChildOf(owner)));
        }
        for (joint, mesh) in &self.pieces {
            let piece = (Mesh3d(mesh.clone()), MeshMaterial3d(self.material.clone()), MeshTag(0), ChildOf(owner));
            commands.spawn(piece).insert_if(*joint, || joint.motion != Motion::None);
        }
    }
}

/// The looks that have been made so far.
#[derive(Resource)]
struct Looks {
    made: FxHashMap<Subject, Arc<Look>>,
    material: Handle<Solid>,
}

impl FromWorld for Looks {
    fn from_world(world: &mut World) -> Self {
        let material = Solid::new(Finish::Parts, world.resource::<Lighting>());
        Self { made: default(), material: world.add_asset(material) }
    }
}

/// Hands out looks, making each when it is first wanted.
#[derive(SystemParam)]
pub struct Wardrobe<'w> {
    looks: ResMut<'w, Looks>,
    stage: Res<'w, Stage>,
    assets: Res<'w, PackAssets>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
}

impl Wardrobe<'_> {
    /// The same `Arc` until a reload changes how `subject` looks.
    pub fn look(&mut self, subject: Subject) -> Option<Arc<Look>> {
        if let Some(look) = self.looks.made.get(&subject) {
            return Some(look.clone());
        }
        let design = Design::of(subject, &self.stage.catalog, |file| self.assets.model(file))?;
        let look = Arc::new(Look::new(design, self.looks.material.clone(), &mut self.meshes));
        self.looks.made.insert(subject, look.clone());
        Some(look)
    }
}

/// Whether two optional looks are the very same.
pub fn is_same(one: &Option<Arc<Look>>, other: &Option<Arc<Look>>) -> bool {
    one.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr)
}

fn forget_stale(stage: Res<Stage>, assets: Res<PackAssets>, mut looks: ResMut<Looks>) {
    looks.made.retain(|subject, look| {
        let is_worn = Arc::strong_count(look) > 1;
        is_worn && Design::of(*subject, &stage.catalog, |file| assets.model(file)).as_ref() == Some(&look.design)
    });
}
