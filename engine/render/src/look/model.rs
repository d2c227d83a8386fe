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
use super::prefab::{self, Piece, Prefab};
use crate::Step;
use crate::lighting::Lighting;
use crate::materials::{Finish, Paint, Solid};

pub fn plugin(app: &mut App) {
    app.init_asset::<Prefab>().add_systems(Update, spawn_loaded.in_set(Step::Finish));
}

/// A model that has yet to load. Its entities then appear below this one.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Model(pub Handle<Prefab>, pub Poses);

/// The named nodes of the model that is below this entity.
#[derive(Component, Clone, Copy)]
pub struct Rig {
    pub hand: Option<Entity>,
    pub muzzle: Option<Entity>,
    /// Whether it has a clip of its own to die by.
    pub can_die: bool,
}

/// The material of each of a model's, and of its mirror image.
type Solids = FxHashMap<(AssetId<Prefab>, usize, bool), Handle<Solid>>;

fn spawn_loaded(
    mut commands: Commands,
    waiting: Query<(Entity, &Model, &ChildOf)>,
    (prefabs, lighting): (Res<Assets<Prefab>>, Res<Lighting>),
    mut solids: ResMut<Assets<Solid>>,
    mut made: Local<Solids>,
) {
    if prefabs.is_changed() {
        made.retain(|(prefab, ..), _| prefabs.contains(*prefab));
    }
    for (root, Model(handle, poses), &ChildOf(owner)) in &waiting {
        let Some(prefab) = prefabs.get(handle) else { continue };
        commands.entity(root).remove::<Model>();
        let nodes = spawn_nodes(&mut commands, prefab, poses, root, owner);
        for piece in &prefab.pieces {
            let solid = made.entry((handle.id(), piece.material, piece.is_mirrored));
            let solid = solid.or_insert_with(|| solids.add(material(prefab, piece, &lighting)));
            spawn_piece(&mut commands, piece, solid.clone(), &nodes);
        }
        let named =
            |word| prefab.nodes.iter().position(|node| node.name.eq_ignore_ascii_case(word)).map(|at| nodes[at]);
        let can_die = prefab.clips.as_ref().is_some_and(|(clips, _)| clips.die.is_some());
        commands.entity(owner).insert(Rig { hand: named("hand"), muzzle: named("muzzle"), can_die });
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

fn spawn_piece(commands: &mut Commands, piece: &Piece, solid: Handle<Solid>, nodes: &[Entity]) {
    let node = nodes[piece.node];
    let mut entity =
        commands.spawn((Mesh3d(piece.mesh.clone()), MeshMaterial3d(solid), MeshTag(0), piece.transform, ChildOf(node)));
    if let Some((joints, matrices)) = &piece.skin {
        let joints = joints.iter().map(|&joint| nodes[joint]).collect();
        entity.insert((SkinnedMesh { inverse_bindposes: matrices.clone(), joints }, DynamicSkinnedMeshBounds));
    }
    // Bevy's bounds leave out what morphing adds.
    if piece.is_morphed {
        entity.insert((MeshMorphWeights::Reference(node), NoFrustumCulling));
    }
}

fn material(prefab: &Prefab, piece: &Piece, lighting: &Lighting) -> Solid {
    let it = &prefab.materials[piece.material];
    let (alpha_mode, cutoff) = match it.alpha_mode {
        model::AlphaMode::Opaque => (AlphaMode::Opaque, 0.0),
        model::AlphaMode::Mask(cutoff) => (AlphaMode::Mask(cutoff), cutoff),
        model::AlphaMode::Blend => (AlphaMode::Blend, -1.0),
    };
    let finish = Finish::Model { is_two_sided: it.is_double_sided, is_mirrored: piece.is_mirrored };
    let mut solid = Solid::new(finish, lighting);
    [solid.texture, solid.glow_texture] =
        [it.color_texture, it.emissive_texture].map(|at| Some(prefab.textures[at?].clone()));
    solid.alpha_mode = alpha_mode;
    solid.paint = Paint {
        globe: default(),
        color: it.color,
        glow: it.emissive,
        team: is_team(it).into(),
        lit: (!it.is_unlit).into(),
        roughness: it.roughness,
        cutoff,
    };
    solid
}

pub fn is_team(material: &model::Material) -> bool {
    material.name.eq_ignore_ascii_case("team")
}
