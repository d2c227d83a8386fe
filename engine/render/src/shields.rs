//! Shields that show: the bubble round a planet, and a character's shell.

use std::f32::consts::PI;

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Character, Color, EntityId, Planet};
use starloom_protocol::{Cue, EntityView};

use super::appearance::TagColor;
use super::entities::{EntityVisual, VisualIndex};
use super::flat_mesh::{FlatMesh, VertexData};
use super::lighting::Lighting;
use super::materials::ShieldMaterial;
use super::planet::triangles;
use super::{DrawStep, ViewChanges, color, shown_if, smoothstep};
use crate::frame_rate::{Detail, FrameRate};
use crate::view::{CueMessage, MatchView};

/// Seconds in which a bubble grows, in which it bursts, and for which a hit shows.
const RISING: f32 = 0.6;
const BURSTING: f32 = 0.3;
const FLASH: f32 = 0.3;
/// The lattice shows from within this many of the bubble's radii. From further its lines would be too fine.
const LATTICE_DISTANCE: f32 = 5.0;
/// From further than this many, the skin is coarser.
const SKIN_DETAIL: f32 = 12.0;
/// The width of the lattice's lines, in radii.
const LINE: f32 = 0.005;

pub fn plugin(app: &mut App) {
    app.init_resource::<Bubbles>().add_systems(Update, (follow_view, draw).chain().in_set(DrawStep::Sprites));
}

#[derive(Resource)]
struct Bubbles {
    each: FxHashMap<EntityId, Entity>,
    skin: Handle<Mesh>,
    far_skin: Handle<Mesh>,
    lattice: Handle<Mesh>,
    material: Handle<ShieldMaterial>,
}

/// Its entity draws the skin, and its child the lattice.
#[derive(Component)]
#[require(TagColor)]
pub struct Bubble {
    shape: Shape,
    /// Whether its shield has gone, so that it is on its way out.
    is_burst: bool,
    /// From 0 to 1 as it grows, and back as it bursts.
    presence: f32,
    /// From 1 when it is hit down to 0.
    struck: f32,
}

/// A bubble as an entity asks for it.
#[derive(Clone, Copy)]
struct Shape {
    /// Takes a ball of radius 1 to it.
    pose: Transform,
    color: Color,
    /// The fraction of the shield that is left.
    charge: f32,
    is_in_sight: bool,
}

impl FromWorld for Bubbles {
    fn from_world(world: &mut World) -> Self {
        let shield = ShieldMaterial { environment: world.resource::<Lighting>().buffer.clone() };
        let [skin, far_skin, lattice] = [skin(16), skin(8), lattice()]
            .map(|flat_mesh| flat_mesh.build().map_or_else(default, |it| world.add_asset(it)));
        Self { each: default(), skin, far_skin, lattice, material: world.add_asset(shield) }
    }
}

/// A ball, in bands that share their corners, since it is shaded smoothly.
fn skin(bands: u32) -> FlatMesh {
    let mut flat_mesh = FlatMesh::default();
    let corner = |round: f32, up: f32| {
        let corner = Quat::from_rotation_y(round * 2.0 * PI) * Quat::from_rotation_x(-up * PI) * Vec3::NEG_Y;
        (corner, corner)
    };
    flat_mesh.grid([2 * bands, bands], VertexData::default(), corner);
    flat_mesh
}

/// The edges of a ball of hexagons, facing both in and out.
fn lattice() -> FlatMesh {
    let middles: Vec<_> = triangles(2).map(|[a, b, c]| (a + b + c).normalize()).collect();
    let (mut flat_mesh, vertex_data) = (FlatMesh::default(), VertexData { extra: Vec2::X, ..default() });
    for (index, &from) in middles.iter().enumerate() {
        let mut nearest: Vec<_> = (0..middles.len()).collect();
        nearest.select_nth_unstable_by_key(4, |&other| middles[other].distance_squared(from).to_bits());
        for to in nearest[..4].iter().filter(|&&other| other > index).map(|&other| middles[other]) {
            let side = from.cross(to).normalize() * LINE / 2.0;
            flat_mesh.two_sided_face([from - side, to - side, to + side, from + side], vertex_data);
        }
    }
    flat_mesh
}

fn shape(
    match_view: &MatchView,
    sim_entity: &EntityView,
    visual: Option<(&EntityVisual, &Transform, &Visibility)>,
) -> Option<Shape> {
    let charge = sim_entity.shield[0] / sim_entity.shield[1];
    if let Some(planet) = match_view.definition::<Planet>(sim_entity) {
        let pose = match_view.pose(sim_entity).with_scale(Vec3::splat(planet.radius * (1.0 + planet.shield_height)));
        return Some(Shape {
            pose,
            color: color::of_team(match_view, Some(sim_entity.team?)),
            charge,
            is_in_sight: true,
        });
    }
    let Character { radius, height, shell, .. } = &**match_view.definition::<Character>(sim_entity)?;
    let (color, (visual, pose, visibility)) = (shell.color?, visual?);
    let across = (radius * 1.5).max(height * 0.45).max(visual.reach().x.min(radius * 2.5));
    let size = vec3(across, (height * 0.66).max(across * 0.8), across);
    let pose = *pose * Transform::from_translation(Vec3::Y * height / 2.0).with_scale(size);
    Some(Shape { pose, color, charge, is_in_sight: visibility != Visibility::Hidden })
}

fn follow_view(
    mut commands: Commands,
    (match_view, changes, ids): (Res<MatchView>, Res<ViewChanges>, Res<VisualIndex>),
    mut cues: MessageReader<CueMessage>,
    mut all: ResMut<Bubbles>,
    mut bubbles: Query<&mut Bubble>,
    visuals: Query<(&EntityVisual, &Transform, &Visibility)>,
) {
    let mut earlier = std::mem::take(&mut all.each);
    if changes.match_view {
        earlier.drain().for_each(|(_, entity)| commands.entity(entity).despawn());
    }
    for sim_entity in match_view.current.entities.iter().filter(|sim_entity| sim_entity.shield[0] > 0.0) {
        let visual = ids.get(&sim_entity.id).and_then(|&visual| visuals.get(visual).ok());
        let Some(shape) = shape(&match_view, sim_entity, visual) else { continue };
        let entity = earlier.remove(&sim_entity.id).unwrap_or_else(|| {
            let drawn = |mesh: &Handle<Mesh>| {
                (Mesh3d(mesh.clone()), MeshMaterial3d(all.material.clone()), MeshTag(0), NotShadowCaster)
            };
            // What is there from the start does not grow.
            let presence = f32::from(match_view.previous.entity(sim_entity.id).is_none() || changes.match_view);
            let bubble = Bubble { shape, is_burst: false, presence, struck: 0.0 };
            commands.spawn((bubble, drawn(&all.skin), children![drawn(&all.lattice)])).id()
        });
        bubbles.get_mut(entity).into_iter().for_each(|mut bubble| bubble.shape = shape);
        all.each.insert(sim_entity.id, entity);
    }
    let mut gone = bubbles.iter_many_mut(earlier.values());
    while let Some(mut bubble) = gone.fetch_next() {
        bubble.is_burst = true;
    }
    for CueMessage(cue) in cues.read() {
        if let Cue::Hurt { entity, .. } = cue
            && let Some(Ok(mut bubble)) = all.each.get(entity).map(|&bubble| bubbles.get_mut(bubble))
        {
            bubble.struck = 1.0;
        }
    }
}

fn draw(
    mut commands: Commands,
    (match_view, lighting, frame_rate, all): (Res<MatchView>, Res<Lighting>, Res<FrameRate>, Res<Bubbles>),
    mut bubbles: Query<(Entity, &mut Bubble, &mut Transform, &mut TagColor, &mut Mesh3d, &Children)>,
    mut visibilities: Query<&mut Visibility>,
) {
    for (entity, mut bubble, mut transform, mut tag_color, mut skin, lattice) in &mut bubbles {
        let Shape { pose, color, charge, is_in_sight } = bubble.shape;
        bubble.presence =
            (bubble.presence + match_view.delta / if bubble.is_burst { -BURSTING } else { RISING }).min(1.0);
        // A bubble that has gone while the match is paused, as after a rewind, does not wait for time to pass.
        if bubble.is_burst && (bubble.presence <= 0.0 || match_view.delta == 0.0) {
            commands.entity(entity).despawn();
            continue;
        }
        let presence = smoothstep(0.0, 1.0, bubble.presence);
        let (size, struck) = if bubble.is_burst { (1.35, 1.0) } else { (0.7, bubble.struck) };
        transform.set_if_neq(pose.with_scale(pose.scale * size.lerp(1.0, presence)));
        tag_color.set_if_neq(TagColor::new(color, struck, presence * (0.5 + 0.5 * charge.max(struck))));
        bubble.struck = (bubble.struck - match_view.delta / FLASH).max(0.0);
        let (eye, reach) = (lighting.eye.translation, transform.scale.max_element());
        let radii = pose.translation.distance(eye) / pose.scale.x;
        let is_near = radii < LATTICE_DISTANCE * frame_rate.lod_scale(Detail::Lattice);
        skin.set_if_neq(Mesh3d(
            if radii < SKIN_DETAIL * frame_rate.lod_scale(Detail::Surfaces) { &all.skin } else { &all.far_skin }
                .clone(),
        ));
        let is_in_sight = is_in_sight && !lighting.nearest().eclipses(eye, pose.translation, reach);
        for (entity, is_shown) in [(entity, is_in_sight), (lattice[0], is_near)] {
            visibilities.get_mut(entity).into_iter().for_each(|mut it| _ = it.set_if_neq(shown_if(is_shown)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skin_faces_outward_and_the_lattice_has_every_edge_once() {
        assert!((skin(16).volume() / (4.0 / 3.0 * PI) - 1.0).abs() < 0.03);
        assert_eq!(lattice().positions().len(), 4 * 320 * 3 / 2);
    }
}
