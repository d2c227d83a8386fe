//! A planet's scenery, merged into one mesh for each of eighty groves.

use std::sync::Arc;

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_sim::Scenery;

use super::patch::{FACES, Patch};
use super::{Drawn, Planets};
use crate::frame_rate::{Detail, Pace};
use crate::quality::Quality;
use crate::render::facets::{Facets, Quads};
use crate::render::glow::{BlobShadow, Blobs};
use crate::render::lighting::Lighting;
use crate::render::look::{Look, Subject, Tint, Wardrobe, is_same};
use crate::render::{Changes, color, shown_if};
use crate::view::Stage;

/// Scenery is left out when it is further away than this many times its size, at high and at low quality.
const SIGHT: [f32; 2] = [100.0, 36.0];
/// Scenery lower than this is undergrowth, which has groves of its own so that it is left out sooner.
const UNDERGROWTH: f32 = 0.8;
/// A model may be larger than its collider, so it is taken to be at least this tall.
const MODEL_HEIGHT: f32 = 4.0;

/// All of one planet's scenery.
pub struct Groves {
    looks: FxHashMap<Id, Option<Arc<Look>>>,
    groves: Vec<Grove>,
}

struct Grove {
    patch: Patch,
    members: Vec<(Scenery, Arc<Look>)>,
    /// The height of its tallest member.
    height: f32,
    /// Made when it is first seen.
    entity: Option<Entity>,
}

impl Groves {
    fn new(drawn: &Drawn, wardrobe: &mut Wardrobe) -> Self {
        let patches: Vec<_> = FACES.iter().flat_map(Patch::quarters).map(|patch| (patch, patch.middle())).collect();
        let (mut looks, mut groves) = (FxHashMap::default(), FxHashMap::default());
        for scenery in drawn.surface.scenery(&drawn.planet) {
            let look = looks.entry(scenery.prop).or_insert_with(|| wardrobe.look(Subject::Prop(scenery.prop)));
            let nearness = |(_, middle): &&(Patch, Vec3)| middle.dot(scenery.position);
            let nearest = patches.iter().max_by(|one, other| nearness(one).total_cmp(&nearness(other)));
            let (Some(look), Some(&(patch, _))) = (look, nearest) else { continue };
            let height = scenery.scale * look.reach.max_element().max(if look.is_model() { MODEL_HEIGHT } else { 0.0 });
            let empty = Grove { patch, members: Vec::new(), height, entity: None };
            let grove = groves.entry((patch.id, height < UNDERGROWTH)).or_insert(empty);
            grove.members.push((scenery, look.clone()));
            grove.height = grove.height.max(height);
        }
        Self { looks, groves: groves.into_values().collect() }
    }
}

impl Grove {
    fn is_in_sight(&self, eye: Vec3, drawn: &Drawn, sight: f32) -> bool {
        let (floor, top) = (drawn.surface.lowest(), drawn.surface.highest());
        let distance = eye.distance(self.patch.middle() * top) - self.patch.span() * top * 0.6;
        distance < sight * self.height && self.patch.is_in_sight(eye, floor, top + self.height)
    }

    fn spawn(
        &self,
        drawn: &Drawn,
        tint: Tint,
        blobs: &Blobs,
        commands: &mut Commands,
        meshes: &mut Assets<Mesh>,
    ) -> Entity {
        let grove = commands.spawn((Transform::default(), Visibility::default(), tint, ChildOf(drawn.root))).id();
        let (mut facets, mut shadows) = (Facets::default(), Quads::default());
        let mut random = Pcg32::seed_from_u64(self.patch.id);
        for (Scenery { position, rotation, scale, .. }, look) in &self.members {
            let pose = Transform { translation: *position, rotation: *rotation, scale: Vec3::splat(*scale) };
            if let Some(still) = &look.still {
                facets.append(still, pose, random.random_range(0.85..1.1));
            } else {
                let owner = commands.spawn((pose, Visibility::default(), ChildOf(grove))).id();
                look.dress(commands, owner);
            }
            if self.height >= UNDERGROWTH {
                let radius = (look.reach.xz().max_element() * scale).min(2.5);
                Blobs::lay(&mut shadows, Vec3::ZERO, &drawn.surface, position.normalize(), radius, 0.8);
            }
        }
        if let Some(mesh) = facets.mesh() {
            let paint = if self.height < UNDERGROWTH { &drawn.paints.undergrowth } else { &drawn.paints.scenery };
            commands.spawn((Mesh3d(meshes.add(mesh)), MeshMaterial3d(paint.clone()), ChildOf(grove)));
        }
        if let Some(mesh) = shadows.take_mesh() {
            commands.spawn((BlobShadow, Mesh3d(meshes.add(mesh)), blobs.material.clone(), ChildOf(grove)));
        }
        grove
    }
}

pub fn show(
    mut commands: Commands,
    (stage, changes): (Res<Stage>, Res<Changes>),
    (quality, pace): (Res<Quality>, Res<Pace>),
    (lighting, blobs): (Res<Lighting>, Res<Blobs>),
    mut planets: ResMut<Planets>,
    mut wardrobe: Wardrobe,
    mut visibilities: Query<&mut Visibility>,
) {
    let tint = Tint::new(color::of_team(&stage, None), 0.0, 0.0);
    let sight = SIGHT[usize::from(*quality == Quality::Low)] * pace.sight(Detail::Scenery);
    for drawn in planets.0.values_mut() {
        let stale = drawn.groves.take_if(|groves| {
            changes.any()
                && groves.looks.iter().any(|(prop, look)| !is_same(look, &wardrobe.look(Subject::Prop(*prop))))
        });
        for entity in stale.into_iter().flat_map(|stale| stale.groves).filter_map(|grove| grove.entity) {
            commands.entity(entity).despawn();
        }
        let mut groves = drawn.groves.take().unwrap_or_else(|| Groves::new(drawn, &mut wardrobe));
        for grove in &mut groves.groves {
            let is_in_sight = grove.is_in_sight(lighting.eye.translation - drawn.globe.center, drawn, sight);
            if let Some(Ok(mut visibility)) = grove.entity.map(|entity| visibilities.get_mut(entity)) {
                visibility.set_if_neq(shown_if(is_in_sight));
            } else if is_in_sight {
                grove.entity = Some(grove.spawn(drawn, tint, &blobs, &mut commands, &mut wardrobe.meshes));
            }
        }
        drawn.groves = Some(groves);
    }
}
