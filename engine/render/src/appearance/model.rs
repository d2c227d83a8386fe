//! Spawns the entities of a model.

use bevy::animation::AnimatedBy;
use bevy::camera::visibility::{DynamicSkinnedMeshBounds, NoFrustumCulling};
use bevy::mesh::MeshTag;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_assets::model;
use starloom_kinds::Poses;

use super::clips::target_id;
use super::pose::{Bends, PosedNode};
use super::prefab::{self, Prefab, Submesh};
use crate::DrawStep;
use crate::lighting::Lighting;
use crate::materials::{LitMaterial, MaterialParams, ShaderVariant, UvTransform};

pub fn plugin(app: &mut App) {
    app.init_asset::<Prefab>().add_systems(Update, spawn_loaded.in_set(DrawStep::Upload));
}

/// A model that has yet to load. Its entities then appear below this one.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Model(pub Handle<Prefab>, pub Poses);

/// The named nodes of the model that is below this entity.
#[derive(Component, Clone, Copy)]
pub struct ModelRig {
    pub hand: Option<Entity>,
    pub muzzle: Option<Entity>,
    /// Whether it has a clip of its own to die by.
    pub can_die: bool,
}

/// The material of each of a model's, and of its mirror image.
type MaterialCache = FxHashMap<(AssetId<Prefab>, usize, bool), Handle<LitMaterial>>;

fn spawn_loaded(
    mut commands: Commands,
    waiting: Query<(Entity, &Model, &ChildOf)>,
    (prefabs, lighting): (Res<Assets<Prefab>>, Res<Lighting>),
    mut lit_materials: ResMut<Assets<LitMaterial>>,
    mut made: Local<MaterialCache>,
) {
    if prefabs.is_changed() {
        made.retain(|(prefab, ..), _| prefabs.contains(*prefab));
    }
    for (root, Model(handle, poses), &ChildOf(owner)) in &waiting {
        let Some(prefab) = prefabs.get(handle) else { continue };
        commands.entity(root).remove::<Model>();
        let nodes = spawn_nodes(&mut commands, prefab, poses, root, owner);
        for submesh in &prefab.submeshes {
            let material = made.entry((handle.id(), submesh.material, submesh.is_mirrored));
            let material = material.or_insert_with(|| lit_materials.add(make_material(prefab, submesh, &lighting)));
            spawn_submesh(&mut commands, submesh, material.clone(), &nodes);
        }
        let named =
            |word| prefab.nodes.iter().position(|node| node.name.eq_ignore_ascii_case(word)).map(|at| nodes[at]);
        let can_die = prefab.clips.as_ref().is_some_and(|(clips, _)| clips.die.is_some());
        commands.entity(owner).insert(ModelRig { hand: named("hand"), muzzle: named("muzzle"), can_die });
        if let Some(clips) = prefab.clips.clone() {
            commands.entity(root).insert(clips);
        }
    }
}

fn spawn_nodes(commands: &mut Commands, prefab: &Prefab, poses: &Poses, root: Entity, owner: Entity) -> Vec<Entity> {
    let mut nodes = Vec::with_capacity(prefab.nodes.len());
    for (index, node) in prefab.nodes.iter().enumerate() {
        let (rest, parent) = (prefab::transform(node.transform), node.parent.map_or(root, |parent| nodes[parent]));
        let mut entity = commands.spawn((rest, Visibility::default(), ChildOf(parent)));
        if prefab.clips.is_some() {
            entity.insert((target_id(index), AnimatedBy(root)));
        }
        if !node.morph_weights.is_empty() {
            entity.insert(MorphWeights::new(node.morph_weights.clone(), None).expect("the reader has the same limit"));
        }
        if let Some(bends) = Bends::of(poses, |part| node.name.eq_ignore_ascii_case(part), Vec3::ONE) {
            let from_model = node.parent.map_or_else(default, |parent| prefab.at_rest[parent].inverse());
            entity.insert(PosedNode { owner, bends, rest, from_model });
        }
        nodes.push(entity.id());
    }
    nodes
}

fn spawn_submesh(commands: &mut Commands, submesh: &Submesh, material: Handle<LitMaterial>, nodes: &[Entity]) {
    let node = nodes[submesh.node];
    let mut entity = commands.spawn((
        Mesh3d(submesh.mesh.clone()),
        MeshMaterial3d(material),
        MeshTag(0),
        submesh.transform,
        ChildOf(node),
    ));
    if let Some((joints, matrices)) = &submesh.skin {
        let joints = joints.iter().map(|&joint| nodes[joint]).collect();
        entity.insert((SkinnedMesh { inverse_bindposes: matrices.clone(), joints }, DynamicSkinnedMeshBounds));
    }
    // Bevy's bounds leave out what morphing adds.
    if submesh.is_morphed {
        entity.insert((MeshMorphWeights::Reference(node), NoFrustumCulling));
    }
}

fn make_material(prefab: &Prefab, submesh: &Submesh, lighting: &Lighting) -> LitMaterial {
    let it = &prefab.materials[submesh.material];
    let (alpha_mode, cutoff) = match it.alpha_mode {
        model::AlphaMode::Opaque => (AlphaMode::Opaque, 0.0),
        model::AlphaMode::Mask(cutoff) => (AlphaMode::Mask(cutoff), cutoff),
        model::AlphaMode::Blend => (AlphaMode::Blend, -1.0),
    };
    let variant = ShaderVariant::Model { is_two_sided: it.is_double_sided, is_mirrored: submesh.is_mirrored };
    let mut material = LitMaterial::new(variant, lighting);
    [material.texture, material.glow_texture] =
        [it.color_map, it.emissive_map].map(|map| Some(prefab.textures[map?.texture].clone()));
    [material.normal_texture, material.metallic_roughness_texture, material.occlusion_texture] =
        [it.normal_map, it.metallic_roughness_map, it.occlusion_map]
            .map(|map| prefab.data_textures[map?.texture].clone());
    let maps = [it.color_map, it.emissive_map, it.normal_map, it.metallic_roughness_map, it.occlusion_map];
    material.alpha_mode = alpha_mode;
    material.params = MaterialParams {
        color: it.color,
        glow: it.emissive,
        team: is_team(it).into(),
        lit: (!it.is_unlit).into(),
        roughness: it.roughness,
        metallic: it.metallic,
        normal_scale: if material.normal_texture.is_some() { it.normal_scale } else { 0.0 },
        occlusion_strength: it.occlusion_strength,
        cutoff,
        uv_transforms: maps.map(|map| map.map_or_else(default, uv_transform)),
        ..material.params
    };
    material
}

fn uv_transform(model::TextureMap { uv_set, transform, .. }: model::TextureMap) -> UvTransform {
    let [u, v] = [0, 1].map(|row| {
        let Vec2 { x, y } = transform.matrix2.row(row);
        if uv_set == 0 { vec4(x, y, 0.0, 0.0) } else { vec4(0.0, 0.0, x, y) }
    });
    UvTransform { u, v, offset: transform.translation }
}

pub fn is_team(material: &model::Material) -> bool {
    material.name.eq_ignore_ascii_case("team")
}
