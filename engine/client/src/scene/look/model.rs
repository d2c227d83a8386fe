//! Spawns glTF models, moves them to our material, and plays their clips.

use std::time::Duration;

use bevy::gltf::{Gltf, GltfMaterialName};
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use rustc_hash::FxHashMap;
use starloom_kinds::Poses;

use super::Posture;
use super::pose::{Bends, PosedNode};
use crate::scene::Step;
use crate::scene::lighting::Lighting;
use crate::scene::materials::{Finish, Paint, Solid};
use crate::stage::{Stage, Unfinished};

/// How long one clip takes to blend into the next.
const BLEND: Duration = Duration::from_millis(120);

pub fn plugin(app: &mut App) {
    app.init_resource::<Converted>()
        .add_systems(Update, (spawn_loaded, play_clips, forget_unloaded).in_set(Step::Glows))
        .add_observer(convert_materials)
        .add_observer(find_rig)
        .add_observer(find_posed_nodes);
}

/// A model, whose entities appear below this one once it has loaded.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Model(pub Handle<Gltf>, pub Poses);

/// The named nodes of the model that is below this entity.
#[derive(Component, Clone, Copy)]
pub struct Rig {
    pub hand: Option<Entity>,
    pub muzzle: Option<Entity>,
    /// Whether it has a clip of its own to die by.
    pub can_die: bool,
}

/// The clips that one of a model's animation players has, and whose [`Posture`] chooses among them.
#[derive(Component, Clone, Copy)]
struct Clips {
    owner: Entity,
    idle: Option<AnimationNodeIndex>,
    walk: Option<AnimationNodeIndex>,
    fire: Option<AnimationNodeIndex>,
    die: Option<AnimationNodeIndex>,
}

/// Our material for each that Bevy's loader has made.
#[derive(Resource, Default)]
struct Converted(FxHashMap<AssetId<StandardMaterial>, Handle<Solid>>);

fn spawn_loaded(
    mut commands: Commands,
    waiting: Query<(Entity, &Model), Without<WorldAssetRoot>>,
    gltfs: Res<Assets<Gltf>>,
    server: Res<AssetServer>,
    mut unfinished: ResMut<Unfinished>,
) {
    for (entity, Model(handle, _)) in &waiting {
        let loading = server.recursive_dependency_load_state(handle).is_loading();
        let scene = gltfs.get(handle).and_then(|gltf| gltf.default_scene.as_ref().or(gltf.scenes.first()));
        if let (Some(scene), false) = (scene, loading) {
            commands.entity(entity).try_insert(WorldAssetRoot(scene.clone()));
        }
        unfinished.jobs += usize::from(loading || scene.is_some());
    }
}

fn convert_materials(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    children: Query<&Children>,
    meshes: Query<(&MeshMaterial3d<StandardMaterial>, Option<&GltfMaterialName>)>,
    originals: Res<Assets<StandardMaterial>>,
    lighting: Res<Lighting>,
    mut solids: ResMut<Assets<Solid>>,
    mut converted: ResMut<Converted>,
) {
    for entity in children.iter_descendants(ready.entity) {
        // Blender exports its scene's camera and lamps along with the model.
        let mut node = commands.entity(entity);
        node.try_remove::<(Camera3d, Camera, DirectionalLight, PointLight, SpotLight)>();
        let Ok((handle, name)) = meshes.get(entity) else { continue };
        let Some(original) = originals.get(handle) else { continue };
        let is_team = name.is_some_and(|name| name.0.eq_ignore_ascii_case("team"));
        let solid = converted.0.entry(handle.id()).or_insert_with(|| solids.add(convert(original, is_team, &lighting)));
        node.try_remove::<MeshMaterial3d<StandardMaterial>>().try_insert((MeshMaterial3d(solid.clone()), MeshTag(0)));
    }
}

fn convert(original: &StandardMaterial, is_team: bool, lighting: &Lighting) -> Solid {
    let mut solid = Solid::new(Finish::Model { is_two_sided: original.double_sided }, lighting);
    solid.texture = original.base_color_texture.clone();
    solid.glow_texture = original.emissive_texture.clone();
    solid.alpha_mode = original.alpha_mode;
    solid.paint = Paint {
        globe: default(),
        uv_transform: original.uv_transform.into(),
        color: original.base_color.to_linear().to_vec4(),
        glow: original.emissive.to_vec3(),
        team: is_team.into(),
        lit: (!original.unlit).into(),
        roughness: original.perceptual_roughness,
        cutoff: match original.alpha_mode {
            AlphaMode::Opaque => 0.0,
            AlphaMode::Mask(cutoff) => cutoff,
            _ => -1.0,
        },
    };
    solid
}

fn forget_unloaded(originals: Res<Assets<StandardMaterial>>, mut converted: ResMut<Converted>) {
    converted.0.retain(|original, _| originals.contains(*original));
}

fn find_rig(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    models: Query<(&Model, &ChildOf)>,
    children: Query<&Children>,
    names: Query<&Name>,
    players: Query<Entity, With<AnimationPlayer>>,
    gltfs: Res<Assets<Gltf>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    let Ok((Model(handle, _), &ChildOf(owner))) = models.get(ready.entity) else { return };
    let Some(gltf) = gltfs.get(handle) else { return };
    let clip =
        |word| gltf.named_animations.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, clip)| clip);
    let mut found = ["idle", "walk", "fire", "die"].map(clip);
    if found.iter().all(Option::is_none) {
        found[0] = gltf.animations.first();
    }
    let mut graph = AnimationGraph::new();
    let [idle, walk, fire, die] = found.map(|clip| Some(graph.add_clip(clip?.clone(), 1.0, graph.root)));
    let graph = AnimationGraphHandle(graphs.add(graph));
    for player in players.iter_many(children.iter_descendants(ready.entity)) {
        let clips = Clips { owner, idle, walk, fire, die };
        commands.entity(player).try_insert((clips, graph.clone(), AnimationTransitions::new()));
    }
    let node = |word| {
        let is_named = |node: &Entity| names.get(*node).is_ok_and(|name| name.eq_ignore_ascii_case(word));
        children.iter_descendants(ready.entity).find(is_named)
    };
    commands.entity(owner).try_insert(Rig { hand: node("hand"), muzzle: node("muzzle"), can_die: die.is_some() });
}

fn find_posed_nodes(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    models: Query<(&Model, &ChildOf)>,
    (children, parents): (Query<&Children>, Query<&ChildOf>),
    nodes: Query<(Entity, &Name, &Transform)>,
    transforms: Query<&Transform>,
) {
    let Ok((Model(_, poses), &ChildOf(owner))) = models.get(ready.entity) else { return };
    for (entity, name, &rest) in nodes.iter_many(children.iter_descendants(ready.entity)) {
        let Some(bends) = Bends::of(poses, |part| name.eq_ignore_ascii_case(part), Vec3::ONE) else { continue };
        let above = parents.iter_ancestors(entity).take_while(|&ancestor| ancestor != ready.entity);
        let from_model = transforms.iter_many(above).map(|above| above.compute_affine().inverse()).reduce(|a, b| a * b);
        commands.entity(entity).try_insert(PosedNode {
            owner,
            bends,
            rest,
            from_model: from_model.unwrap_or_default(),
        });
    }
}

fn play_clips(
    stage: Res<Stage>,
    time: Res<Time>,
    postures: Query<&Posture>,
    mut players: Query<(&Clips, &mut AnimationPlayer, &mut AnimationTransitions)>,
) {
    for (clips, mut player, mut transitions) in &mut players {
        let posture = postures.get(clips.owner).copied().unwrap_or_default();
        let playing = transitions.get_main_animation();
        let is_firing = playing == clips.fire
            && playing.and_then(|clip| player.animation(clip)).is_some_and(|clip| !clip.is_finished());
        let once = if posture.is_dead { clips.die } else { clips.fire.filter(|_| posture.has_just_fired || is_firing) };
        let wanted = once.or(clips.walk.filter(|_| posture.pace > 0.15)).or(clips.idle);
        match wanted {
            Some(clip) if playing != wanted || !player.is_playing_animation(clip) => {
                let active = transitions.play(&mut player, clip, BLEND);
                if once.is_none() {
                    active.repeat();
                }
            }
            Some(clip) if posture.has_just_fired && wanted == clips.fire => player.play(clip).replay(),
            Some(_) => {}
            // With no clip to stand by, it stops as it would have started.
            None => _ = player.rewind_all(),
        }
        // Bevy plays clips by its own clock, which does not pause with the match.
        let speed = if wanted.is_some() { stage.delta / time.delta_secs().max(1e-6) } else { 0.0 };
        player.playing_animations_mut().for_each(|(_, clip)| _ = clip.set_speed(speed));
    }
}
