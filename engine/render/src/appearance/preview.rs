//! A definition's appearance as plain triangles, for pictures that are drawn outside the scene.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use image::RgbaImage;
use starloom_assets::model::Wrap;
use starloom_kinds::{Id, ModelFile, Part, Parts, Planet, Shape};
use starloom_loader::Catalog;
use starloom_protocol::ModelKind;

use super::preview_model;
use super::shapes::{add_part, sides};
use super::spec::{AppearanceKey, AppearanceSpec};
use crate::assets::{PackAssets, Usage};
use crate::color::linear;
use crate::flat_mesh::FlatMesh;

pub fn plugin(app: &mut App) {
    app.init_asset::<PreviewMesh>();
}

/// A triangle of a part or a model.
#[derive(Clone)]
pub struct PreviewTriangle {
    /// Counterclockwise, as seen from outside.
    pub(super) corners: [Vec3; 3],
    /// In linear light, as is `glow`.
    pub(super) color: Vec3,
    pub(super) glow: Vec3,
    /// Whether the team's color multiplies both.
    pub(super) is_team: bool,
    pub(super) is_unlit: bool,
    pub(super) opacity: f32,
    pub(super) pattern: Option<Box<PreviewTexturing>>,
}

/// What varies across a face.
#[derive(Clone)]
pub struct PreviewTexturing {
    /// At each corner, in sRGB.
    pub colors: [Vec4; 3],
    pub color_texture: Option<TextureMapping>,
    pub glow_texture: Option<TextureMapping>,
    /// What is less opaque than this is a hole, and the rest is solid.
    pub cutoff: Option<f32>,
}

impl PreviewTexturing {
    /// The sRGB color and opacity of a face that is `lit` and has this `glow`, where its corners have these shares.
    pub fn at(&self, shares: Vec3, lit: Vec4, glow: Vec3) -> Vec4 {
        let texel = |texture: &Option<TextureMapping>| texture.as_ref().map_or(Vec4::ONE, |it| it.at(shares));
        let [a, b, c] = self.colors;
        let own = (a * shares.x + b * shares.y + c * shares.z) * texel(&self.color_texture);
        let opacity = self.cutoff.map_or(own.w, |cutoff| f32::from(own.w >= cutoff));
        // Light adds up, and is about the square of its sRGB value.
        let (reflected, emitted) = ((own * lit).truncate(), glow * texel(&self.glow_texture).truncate());
        (reflected * reflected + emitted * emitted).map(f32::sqrt).extend(opacity * lit.w)
    }
}

/// A texture, and where a face's corners are on it.
#[derive(Clone)]
pub struct TextureMapping {
    pub image: Arc<RgbaImage>,
    pub wrap: [Wrap; 2],
    pub uvs: [Vec2; 3],
}

impl TextureMapping {
    fn at(&self, shares: Vec3) -> Vec4 {
        let place = |at: f32, wrap, length: u32| {
            let share = match wrap {
                Wrap::Repeat => at - at.floor(),
                Wrap::Mirror => 1.0 - (at.rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => at,
            };
            ((share * length as f32) as u32).min(length - 1)
        };
        let Self { image, wrap: [across, down], uvs: [a, b, c] } = self;
        let uv = a * shares.x + b * shares.y + c * shares.z;
        let pixel = image[(place(uv.x, *across, image.width()), place(uv.y, *down, image.height()))];
        Vec4::from_array(pixel.0.map(f32::from)) / 255.0
    }
}

#[derive(Asset, TypePath)]
pub struct PreviewMesh(Arc<[PreviewTriangle]>);

/// Hands out the triangles that a [`PreviewCamera`](super::PreviewCamera) draws.
#[derive(SystemParam)]
pub struct PreviewMeshes<'w> {
    assets: Res<'w, PackAssets>,
    lists: Res<'w, Assets<PreviewMesh>>,
}

impl PreviewMeshes<'_> {
    /// The faces of a definition at rest, fitted into the ball of radius 1, with glass last. A model has to load first.
    pub fn of(&self, kind: ModelKind, id: Id, catalog: &Catalog) -> Option<Arc<[PreviewTriangle]>> {
        let Some(key) = AppearanceKey::of(kind, id) else {
            return Some(fitted(triangles_of(&globe(catalog.get::<Planet>(id)?))));
        };
        if key.is_invisible(catalog) {
            return Some(default());
        }
        let Some(ModelFile(file)) = key.model(catalog) else {
            let parts = AppearanceSpec::of(key, catalog, |_| None).map(|spec| spec.parts);
            return Some(fitted(triangles_of(&parts.unwrap_or_default())));
        };
        let list = self.assets.load(file, Usage::Preview, move |catalog, _| {
            Ok(PreviewMesh(fitted(preview_model::faces(&catalog.model(&file)?)?)))
        });
        Some(self.lists.get(&list?)?.0.clone())
    }
}

fn fitted(mut faces: Vec<PreviewTriangle>) -> Arc<[PreviewTriangle]> {
    let corners = || faces.iter().flat_map(|face| face.corners);
    let middle = corners().fold(Vec3::INFINITY, Vec3::min).midpoint(corners().fold(Vec3::NEG_INFINITY, Vec3::max));
    let radius = corners().map(|corner| corner.distance(middle)).fold(1e-6, f32::max);
    faces.iter_mut().for_each(|face| face.corners = face.corners.map(|corner| (corner - middle) / radius));
    faces.sort_by_key(|face| face.opacity < 1.0);
    faces.into()
}

fn triangles_of(parts: &Parts) -> Vec<PreviewTriangle> {
    let mut faces = Vec::new();
    for part in parts.values() {
        let mut flat_mesh = FlatMesh::default();
        sides(part).for_each(|side| add_part(&mut flat_mesh, part, Mat4::from_scale(side)));
        let Part { team: is_team, glow, opacity, .. } = *part;
        let color = linear(part.color);
        let glow = color * glow.min(2.0);
        let face = |corners| PreviewTriangle { corners, color, glow, is_team, is_unlit: false, opacity, pattern: None };
        faces.extend(flat_mesh.triangles().map(face));
    }
    faces
}

/// A rough ball of land, which shows through a smooth one of its lowest color.
fn globe(planet: &Planet) -> Parts {
    let low = if planet.terrain.sea > 0.0 { planet.colors.sea } else { planet.colors.hill };
    let ball = |shape, size, color| Part { shape, size: [size; 3], color, sides: 14, ..default() };
    Parts::from([
        ("land".into(), ball(Shape::Rock, 1.0, planet.colors.land)),
        ("low".into(), ball(Shape::Sphere, 0.94, low)),
    ])
}
