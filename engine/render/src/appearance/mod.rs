//! Turns a definition's model or parts into entities.
//!
//! Parts that move together are merged into one mesh, which every copy of the definition shares whatever its team.

mod clips;
mod lod;
mod mesh_tags;
mod model;
mod motion;
mod pose;
mod prefab;
mod preview;
mod preview_camera;
mod preview_model;
mod shapes;
mod spec;
mod tint;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Id, Part, Poses};

use self::lod::LodLevel;
pub use self::mesh_tags::TagColor;
pub use self::model::ModelRig;
pub use self::motion::AnimationState;
use self::motion::Joint;
use self::pose::Bends;
pub use self::preview::{PreviewMeshes, PreviewTriangle};
pub use self::preview_camera::PreviewCamera;
pub use self::shapes::{add_part, corners_of};
pub use self::spec::AppearanceKey;
use self::spec::AppearanceSpec;
pub use self::tint::Tint;
use super::flat_mesh::FlatMesh;
use super::lighting::Lighting;
use super::materials::{LitMaterial, ShaderVariant};
use super::{DrawStep, ViewChanges};
use crate::assets::PackAssets;
use crate::view::MatchView;

/// A prop's large faces are divided into cells, for lamps to light at low quality. A cell is at least this many meters
/// wide, and at least this fraction of the prop's length.
const CELL: f32 = 1.4;
const CELL_SHARE: f32 = 1.0 / 20.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<AppearanceCache>()
        .add_systems(Update, forget_stale.run_if(|changes: Res<ViewChanges>| changes.any()).in_set(DrawStep::Prepare))
        .add_plugins((
            clips::plugin,
            preview::plugin,
            model::plugin,
            motion::plugin,
            pose::plugin,
            lod::plugin,
            mesh_tags::plugin,
            tint::plugin,
        ));
}

/// How one definition looks.
pub struct Appearance {
    spec: AppearanceSpec,
    /// Each with whether it is glass.
    submeshes: Vec<(Joint, bool, Handle<Mesh>)>,
    /// What stands for the opaque submeshes from afar, if that saves enough to be worth it.
    lod: Option<Handle<Mesh>>,
    materials: Materials,
    /// All its faces, if it is made of opaque parts and none of them moves.
    pub still: Option<FlatMesh>,
    /// The middle of the front of its parts, which for a weapon is the muzzle.
    pub front: Vec3,
    /// How far its parts, or with a model its collider, reach from its origin along each axis.
    pub reach: Vec3,
}

impl Appearance {
    fn new(key: AppearanceKey, spec: AppearanceSpec, materials: Materials, meshes: &mut Assets<Mesh>) -> Self {
        let span = |part: &Part| Vec3::from(part.position).length() * 2.0 + Vec3::from(part.size).abs().max_element();
        let cell_size = match key {
            AppearanceKey::Prop(_) => {
                CELL.max(spec.parts.values().map(span).fold(0.0, f32::max) * spec.scale * CELL_SHARE)
            }
            _ => f32::INFINITY,
        };
        let mut groups: Vec<((Joint, bool), FlatMesh)> = Vec::new();
        let mut parts: Vec<_> = spec.parts.iter().filter(|(_, part)| part.opacity > 0.0).collect();
        // Small parts mostly lie on large ones, whose hidden pixels cost less if they are drawn afterward.
        parts.sort_by(|(_, one), (_, other)| shapes::largest_side(one).total_cmp(&shapes::largest_side(other)));
        for (name, part) in parts {
            for side in shapes::sides(part) {
                let (scale, is_glass) = (side * spec.scale, part.opacity < 1.0);
                let group = (Joint::of(part, scale, Bends::of(&spec.poses, |part| part == name, scale)), is_glass);
                let index = groups.iter().position(|(other, _)| *other == group).unwrap_or_else(|| {
                    groups.push((group, default()));
                    groups.len() - 1
                });
                let cell_size = if is_glass { 2.0 * cell_size } else { cell_size };
                shapes::add_fine_part(&mut groups[index].1, part, Mat4::from_scale(scale), cell_size);
            }
        }
        let corners = || groups.iter().flat_map(|(_, flat_mesh)| flat_mesh.positions()).copied();
        let length = corners().map(|corner| corner.z).fold(0.0, f32::max);
        let tip: Vec4 = corners().filter(|corner| corner.z > length - 0.01).map(|corner| corner.extend(1.0)).sum();
        let reach = corners().map(Vec3::abs).fold(spec.reach.unwrap_or_default(), Vec3::max);
        let submesh = |((joint, is_glass), flat_mesh): &((Joint, bool), FlatMesh)| {
            Some((joint.clone(), *is_glass, meshes.add(flat_mesh.build()?)))
        };
        let submeshes = groups.iter().filter_map(submesh).collect();
        let lod = Some(lod::lod(&spec.parts, spec.scale));
        let lod = lod.filter(|lod| 4 * lod.positions().len() < 3 * corners().count());
        let lod = lod.and_then(|lod| Some(meshes.add(lod.build()?)));
        let is_still =
            spec.model.is_none() && groups.iter().all(|((joint, is_glass), _)| joint.is_fixed() && !is_glass);
        let still = is_still.then(|| groups.pop().map_or_else(default, |(_, flat_mesh)| flat_mesh));
        Self { spec, submeshes, lod, materials, still, front: tip.truncate() / tip.w.max(1.0), reach }
    }

    /// Whether the definition gave no appearance, and this stands in.
    pub fn is_default(&self) -> bool {
        self.spec.is_default
    }

    pub fn is_model(&self) -> bool {
        self.spec.model.is_some()
    }

    pub fn poses(&self) -> &Poses {
        &self.spec.poses
    }

    /// Gives `owner` a child that draws it, and that can be moved by itself.
    pub fn spawn_held(&self, commands: &mut Commands, owner: Entity, pose: Transform) -> Entity {
        let holder = commands.spawn((pose, Visibility::default(), AnimationState::default(), ChildOf(owner))).id();
        self.spawn(commands, holder);
        holder
    }

    /// Gives `owner` the children that draw it. They move by the owner's [`AnimationState`], if it has one.
    pub fn spawn(&self, commands: &mut Commands, owner: Entity) {
        if let Some(prefab) = self.spec.model.clone() {
            let scale = Transform::from_scale(Vec3::splat(self.spec.scale));
            commands.spawn((model::Model(prefab, self.spec.poses.clone()), scale, ChildOf(owner)));
        }
        for (joint, is_glass, mesh) in &self.submeshes {
            let material = if *is_glass { &self.materials.glass } else { &self.materials.opaque };
            commands
                .spawn((Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), MeshTag(0), ChildOf(owner)))
                .insert_if(joint.clone(), || !joint.is_fixed())
                .insert_if(NotShadowCaster, || *is_glass)
                .insert_if(LodLevel::Near, || !is_glass && self.lod.is_some());
        }
        if let Some(mesh) = self.lod.clone() {
            let submesh = (Mesh3d(mesh), MeshMaterial3d(self.materials.opaque.clone()), MeshTag(0), ChildOf(owner));
            commands.spawn((submesh, LodLevel::Afar, Visibility::Hidden));
        }
    }
}

/// The appearances that have been made so far.
#[derive(Resource)]
struct AppearanceCache {
    made: FxHashMap<AppearanceKey, Arc<Appearance>>,
    materials: Materials,
}

/// What all parts are drawn with.
#[derive(Clone)]
struct Materials {
    opaque: Handle<LitMaterial>,
    glass: Handle<LitMaterial>,
}

impl FromWorld for AppearanceCache {
    fn from_world(world: &mut World) -> Self {
        let lit_materials = [ShaderVariant::Parts, ShaderVariant::Glass]
            .map(|variant| LitMaterial::new(variant, world.resource::<Lighting>()));
        let [opaque, glass] = lit_materials.map(|material| world.add_asset(material));
        Self { made: default(), materials: Materials { opaque, glass } }
    }
}

/// Hands out appearances, making each when it is first wanted.
#[derive(SystemParam)]
pub struct Appearances<'w> {
    cache: ResMut<'w, AppearanceCache>,
    match_view: Res<'w, MatchView>,
    assets: Res<'w, PackAssets>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
}

impl Appearances<'_> {
    /// The same `Arc` until a reload changes how `key` looks.
    pub fn get(&mut self, key: AppearanceKey) -> Option<Arc<Appearance>> {
        if let Some(appearance) = self.cache.made.get(&key) {
            return Some(appearance.clone());
        }
        let spec = AppearanceSpec::of(key, &self.match_view.catalog, |file| prefab::load(&self.assets, file))?;
        let appearance = Arc::new(Appearance::new(key, spec, self.cache.materials.clone(), &mut self.meshes));
        self.cache.made.insert(key, appearance.clone());
        Some(appearance)
    }

    /// That of a prop which is no entity, so that only its definition says whether it is visible.
    pub fn of_scenery(&mut self, prop: Id) -> Option<Arc<Appearance>> {
        let key = AppearanceKey::Prop(prop);
        if key.is_invisible(&self.match_view.catalog) { None } else { self.get(key) }
    }

    /// What draws `flat_mesh` as parts are drawn, unless there are none.
    pub fn mesh_bundle(&mut self, flat_mesh: &FlatMesh) -> Option<(Mesh3d, MeshMaterial3d<LitMaterial>, MeshTag)> {
        Some((
            Mesh3d(self.meshes.add(flat_mesh.build()?)),
            MeshMaterial3d(self.cache.materials.opaque.clone()),
            MeshTag(0),
        ))
    }
}

/// Whether two optional appearances are the very same.
pub fn is_same(one: &Option<Arc<Appearance>>, other: &Option<Arc<Appearance>>) -> bool {
    one.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr)
}

fn forget_stale(match_view: Res<MatchView>, assets: Res<PackAssets>, mut cache: ResMut<AppearanceCache>) {
    cache.made.retain(|key, appearance| {
        let is_used = Arc::strong_count(appearance) > 1;
        is_used
            && AppearanceSpec::of(*key, &match_view.catalog, |file| prefab::load(&assets, file)).as_ref()
                == Some(&appearance.spec)
    });
}
