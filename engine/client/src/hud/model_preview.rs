//! Small pictures of definitions' looks.
//!
//! Each is drawn again only when it would come out otherwise.

use std::sync::Arc;

use bevy::color::ColorToComponents;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Quat, ResMut, Resource, Transform, Vec3, vec3};
use bevy_egui::egui::{self, Color32, Painter, Rect, TextureHandle, TextureOptions, pos2};
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_protocol::ModelKind;
use starloom_protocol::widget::ModelPreview;
use starloom_render::{MatchView, PreviewCamera, PreviewMeshes, PreviewTriangle, team_color};

/// The line of sight: from behind, to the right and above.
const SIGHT: Vec3 = vec3(0.62, -0.4, 0.68);
/// The most pixels across a picture.
const LARGEST: usize = 320;
/// Radians a second, and how many times a second what turns by itself is drawn again.
const SPIN: f64 = 0.6;
const SPIN_RATE: f64 = 30.0;

/// The pictures that were on the screen in the last frame, by widget.
#[derive(Resource, Default)]
pub struct PreviewCache(FxHashMap<(egui::Id, ModelKind, Id), Preview>);

#[derive(SystemParam)]
pub struct Previews<'w> {
    cache: ResMut<'w, PreviewCache>,
    faces: PreviewMeshes<'w>,
}

struct Preview {
    catalog: Arc<Catalog>,
    faces: Arc<[PreviewTriangle]>,
    /// It eases after the script's attitude, which may be set only now and then.
    rotation: Quat,
    picture: Option<(PreviewCamera, TextureHandle)>,
    is_seen: bool,
}

pub fn forget_unseen(mut previews: ResMut<PreviewCache>) {
    previews.0.retain(|_, preview| std::mem::take(&mut preview.is_seen));
}

impl Previews<'_> {
    /// With `is_smooth` it draws four times the pixels that are shown, to smooth its edges.
    pub fn paint(
        &mut self,
        painter: &Painter,
        id: egui::Id,
        rect: Rect,
        model: ModelPreview,
        is_smooth: bool,
        match_view: &MatchView,
        tint: Color32,
    ) {
        let wanted = match model.attitude {
            Some((front, top)) => Transform::IDENTITY.looking_to(-front, top).rotation,
            None => Quat::from_rotation_y(2.6 + ((match_view.time * SPIN_RATE).floor() / SPIN_RATE * SPIN) as f32),
        };
        let key = (id, model.kind, model.id);
        if !self.cache.0.get(&key).is_some_and(|it| Arc::ptr_eq(&it.catalog, &match_view.catalog))
            && let Some(faces) = self.faces.of(model.kind, model.id, &match_view.catalog)
        {
            let catalog = match_view.catalog.clone();
            self.cache.0.insert(key, Preview { catalog, faces, rotation: wanted, picture: None, is_seen: true });
        }
        let Some(preview) = self.cache.0.get_mut(&key) else { return };
        let glides = model.attitude.is_some() && preview.rotation.angle_between(wanted) > 0.005;
        let share = 1.0 - (-14.0 * match_view.delta).exp();
        preview.rotation = if glides { preview.rotation.slerp(wanted, share) } else { wanted };
        preview.is_seen = true;

        let (side, fineness) = (rect.size().min_elem(), if is_smooth { 2.0 } else { 1.0 });
        let camera = PreviewCamera {
            rotation: Transform::IDENTITY.looking_to(SIGHT, Vec3::Y).rotation.inverse() * preview.rotation,
            team: team_color(match_view, model.team).to_linear().to_vec3(),
            pixels: ((fineness * side * painter.pixels_per_point()) as usize).clamp(1, LARGEST),
        };
        let (drawn, texture) = preview.picture.get_or_insert_with(|| {
            (camera, painter.ctx().load_texture("preview", camera.draw(&preview.faces), TextureOptions::LINEAR))
        });
        if std::mem::replace(drawn, camera) != camera {
            texture.set(camera.draw(&preview.faces), TextureOptions::LINEAR);
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(texture.id(), Rect::from_center_size(rect.center(), egui::Vec2::splat(side)), whole, tint);
    }
}
