//! Turns a definition's model or parts into entities.
//!
//! Parts that move together are merged into one mesh, which every copy of the definition shares whatever its team.

mod clips;
mod design;
mod faces;
mod lod;
mod model;
mod model_faces;
mod motion;
mod pose;
mod prefab;
mod shapes;
mod tint;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Part, Poses};

use self::design::Design;
pub use self::design::Subject;
pub use self::faces::{Face, Faces};
use self::lod::LodLevel;
pub use self::model::Rig;
use self::motion::Joint;
pub use self::motion::Posture;
use self::pose::Bends;
pub use self::shapes::{add_part, corners_of};
pub use self::tint::Tint;
use super::facets::Facets;
use super::lighting::Lighting;
use super::materials::{Finish, Solid};
use super::{Changes, Step};
use crate::assets::PackAssets;
use crate::view::MatchView;

/// A prop's large faces are divided into cells, for lamps to light at low quality. A cell is at least this many meters
/// wide, and at least this fraction of the prop's length.
const GRAIN: f32 = 1.4;
const GRAIN_SHARE: f32 = 1.0 / 20.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Looks>()
        .add_systems(Update, forget_stale.run_if(|changes: Res<Changes>| changes.any()).in_set(Step::Prepare))
        .add_plugins((
            clips::plugin,
            faces::plugin,
            model::plugin,
            motion::plugin,
            pose::plugin,
            lod::plugin,
            tint::plugin,
        ));
}

/// How one definition looks.
pub struct Look {
    design: Design,
    /// Each with whether it is glass.
    pieces: Vec<(Joint, bool, Handle<Mesh>)>,
    /// What stands for the opaque pieces from afar, if that saves enough to be worth it.
    lod: Option<Handle<Mesh>>,
    materials: Materials,
    /// All its faces, if it is made of opaque parts and none of them moves.
    pub still: Option<Facets>,
    /// The middle of the front of its parts, which for a weapon is the muzzle.
    pub front: Vec3,
    /// How far its parts, or with a model its collider, reach from its origin along each axis.
    pub reach: Vec3,
}

impl Look {
    fn new(subject: Subject, design: Design, materials: Materials, meshes: &mut Assets<Mesh>) -> Self {
        let span = |part: &Part| Vec3::from(part.position).length() * 2.0 + Vec3::from(part.size).abs().max_element();
        let grain = match subject {
            Subject::Prop(_) => {
                GRAIN.max(design.parts.values().map(span).fold(0.0, f32::max) * design.scale * GRAIN_SHARE)
            }
            _ => f32::INFINITY,
        };
        let mut groups: Vec<((Joint, bool), Facets)> = Vec::new();
        let mut parts: Vec<_> = design.parts.iter().filter(|(_, part)| part.opacity > 0.0).collect();
        // Small parts mostly lie on large ones, whose hidden pixels cost less if they are drawn afterward.
        parts.sort_by(|(_, one), (_, other)| shapes::broadside(one).total_cmp(&shapes::broadside(other)));
        for (name, part) in parts {
            for side in shapes::sides(part) {
                let (scale, is_glass) = (side * design.scale, part.opacity < 1.0);
                let key = (Joint::of(part, scale, Bends::of(&design.poses, |part| part == name, scale)), is_glass);
                let index = groups.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
                    groups.push((key, default()));
                    groups.len() - 1
                });
                let grain = if is_glass { 2.0 * grain } else { grain };
                shapes::add_fine_part(&mut groups[index].1, part, Mat4::from_scale(scale), grain);
            }
        }
        let corners = || groups.iter().flat_map(|(_, facets)| facets.positions()).copied();
        let length = corners().map(|corner| corner.z).fold(0.0, f32::max);
        let tip: Vec4 = corners().filter(|corner| corner.z > length - 0.01).map(|corner| corner.extend(1.0)).sum();
        let reach = corners().map(Vec3::abs).fold(design.reach.unwrap_or_default(), Vec3::max);
        let piece = |((joint, is_glass), facets): &((Joint, bool), Facets)| {
            Some((joint.clone(), *is_glass, meshes.add(facets.mesh()?)))
        };
        let pieces = groups.iter().filter_map(piece).collect();
        let lod = Some(lod::lod(&design.parts, design.scale));
        let lod = lod.filter(|lod| 4 * lod.positions().len() < 3 * corners().count());
        let lod = lod.and_then(|lod| Some(meshes.add(lod.mesh()?)));
        let is_still =
            design.model.is_none() && groups.iter().all(|((joint, is_glass), _)| joint.is_fixed() && !is_glass);
        let still = is_still.then(|| groups.pop().map_or_else(default, |(_, facets)| facets));
        Self { design, pieces, lod, materials, still, front: tip.truncate() / tip.w.max(1.0), reach }
    }

    /// Whether the definition gave no look, and this stands in.
    pub fn is_default(&self) -> bool {
        self.design.is_default
    }

    pub fn is_model(&self) -> bool {
        self.design.model.is_some()
    }

    pub fn poses(&self) -> &Poses {
        &self.design.poses
    }

    /// Gives `owner` the children that draw it. They move by the owner's [`Posture`], if it has one.
    pub fn dress(&self, commands: &mut Commands, owner: Entity) {
        if let Some(prefab) = self.design.model.clone() {
            let scale = Transform::from_scale(Vec3::splat(self.design.scale));
            commands.spawn((model::Model(prefab, self.design.poses.clone()), scale, ChildOf(owner)));
        }
        for (joint, is_glass, mesh) in &self.pieces {
            let material = if *is_glass { &self.materials.glass } else { &self.materials.opaque };
            commands
                .spawn((Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), MeshTag(0), ChildOf(owner)))
                .insert_if(joint.clone(), || !joint.is_fixed())
                .insert_if(NotShadowCaster, || *is_glass)
                .insert_if(LodLevel::Near, || !is_glass && self.lod.is_some());
        }
        if let Some(mesh) = self.lod.clone() {
            let piece = (Mesh3d(mesh), MeshMaterial3d(self.materials.opaque.clone()), MeshTag(0), ChildOf(owner));
            commands.spawn((piece, LodLevel::Afar, Visibility::Hidden));
        }
    }
}

/// The looks that have been made so far.
#[derive(Resource)]
struct Looks {
    made: FxHashMap<Subject, Arc<Look>>,
    materials: Materials,
}

/// What all parts are drawn with.
#[derive(Clone)]
struct Materials {
    opaque: Handle<Solid>,
    glass: Handle<Solid>,
}

impl FromWorld for Looks {
    fn from_world(world: &mut World) -> Self {
        let solids = [Finish::Parts, Finish::Glass].map(|finish| Solid::new(finish, world.resource::<Lighting>()));
        let [opaque, glass] = solids.map(|solid| world.add_asset(solid));
        Self { made: default(), materials: Materials { opaque, glass } }
    }
}

/// Hands out looks, making each when it is first wanted.
#[derive(SystemParam)]
pub struct LookBuilder<'w> {
    looks: ResMut<'w, Looks>,
    match_view: Res<'w, MatchView>,
    assets: Res<'w, PackAssets>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
}

impl LookBuilder<'_> {
    /// The same `Arc` until a reload changes how `subject` looks.
    pub fn look(&mut self, subject: Subject) -> Option<Arc<Look>> {
        if let Some(look) = self.looks.made.get(&subject) {
            return Some(look.clone());
        }
        let design = Design::of(subject, &self.match_view.catalog, |file| prefab::load(&self.assets, file))?;
        let look = Arc::new(Look::new(subject, design, self.looks.materials.clone(), &mut self.meshes));
        self.looks.made.insert(subject, look.clone());
        Some(look)
    }

    /// What draws `facets` as parts are drawn, unless there are none.
    pub fn piece(&mut self, facets: &Facets) -> Option<(Mesh3d, MeshMaterial3d<Solid>, MeshTag)> {
        Some((Mesh3d(self.meshes.add(facets.mesh()?)), MeshMaterial3d(self.looks.materials.opaque.clone()), MeshTag(0)))
    }
}

/// Whether two optional looks are the very same.
pub fn is_same(one: &Option<Arc<Look>>, other: &Option<Arc<Look>>) -> bool {
    one.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr)
}

fn forget_stale(match_view: Res<MatchView>, assets: Res<PackAssets>, mut looks: ResMut<Looks>) {
    looks.made.retain(|subject, look| {
        let is_worn = Arc::strong_count(look) > 1;
        is_worn
            && Design::of(*subject, &match_view.catalog, |file| prefab::load(&assets, file)).as_ref()
                == Some(&look.design)
    });
}
