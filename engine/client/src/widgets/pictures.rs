//! Packs' images, for egui.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, pos2};
use bevy_egui::{EguiTextureHandle, EguiUserTextures};
use starloom_kinds::{Character, Id, Kind, Planet, Prop, Vehicle, Weapon};
use starloom_loader::Catalog;
use starloom_pack::File;
use starloom_render::{PackAssets, SpriteAtlas};

/// The most pixels a side that an image is kept at, however large it is drawn.
const MAX_SIDE: f32 = 4096.0;

/// The size of `rect` on the screen.
pub fn pixels(painter: &egui::Painter, rect: egui::Rect) -> egui::Vec2 {
    rect.size() * painter.pixels_per_point()
}

/// An image, or a square of the atlas.
pub struct Picture {
    texture: egui::TextureId,
    part: egui::Rect,
    /// Its width over its height.
    aspect: f32,
}

impl Picture {
    /// Paints it as large as fits in `rect`.
    pub fn paint(&self, painter: &egui::Painter, rect: egui::Rect, tint: Color32) {
        let height = rect.height().min(rect.width() / self.aspect);
        let fitted = egui::Rect::from_center_size(rect.center(), egui::vec2(height * self.aspect, height));
        painter.image(self.texture, fitted, self.part, tint);
    }
}

#[derive(SystemParam)]
pub struct Pictures<'w> {
    textures: ResMut<'w, EguiUserTextures>,
    images: Res<'w, Assets<Image>>,
    assets: Res<'w, PackAssets>,
    icons: Res<'w, SpriteAtlas>,
}

impl Pictures<'_> {
    /// A definition's `icon` from the atlas, to fill so many [`pixels`].
    pub fn icon(&mut self, catalog: &Catalog, kind: &str, id: Id, pixels: egui::Vec2) -> Option<Picture> {
        let file = match kind {
            Character::NAME => catalog.get::<Character>(id)?.icon,
            Vehicle::NAME => catalog.get::<Vehicle>(id)?.icon,
            Weapon::NAME => catalog.get::<Weapon>(id)?.icon,
            Prop::NAME => catalog.get::<Prop>(id)?.icon,
            Planet::NAME => catalog.get::<Planet>(id)?.icon,
            _ => None,
        };
        let (atlas, part) = self.icons.get(file?.0, pixels.min_elem().round() as u32)?;
        self.picture(&atlas, part)
    }

    /// Any image, by its whole file reference, to fill so many [`pixels`]. It has to be decoded first.
    pub fn image(&mut self, file: Id, pixels: egui::Vec2) -> Option<Picture> {
        let aspect = self.aspect(file);
        let side = pixels.y.min(pixels.x / aspect) * aspect.max(1.0);
        let image = self.assets.picture(file, side.min(MAX_SIDE).round() as u32)?;
        Some(Picture { aspect, ..self.picture(&image, Rect::new(0.0, 0.0, 1.0, 1.0))? })
    }

    /// An image's width over its height, which is known at once.
    pub fn aspect(&self, file: Id) -> f32 {
        self.assets.image_size(file).map_or(1.0, |[width, height]| width as f32 / height as f32)
    }

    /// An image in any pack, loaded or not, such as its icon.
    pub fn file(&mut self, file: &std::sync::Arc<File>) -> Option<Picture> {
        self.picture(&self.assets.thumbnail(file), Rect::new(0.0, 0.0, 1.0, 1.0))
    }

    fn picture(&mut self, image: &Handle<Image>, part: Rect) -> Option<Picture> {
        let aspect = self.images.get(image)?.aspect_ratio().ratio();
        let texture = self.textures.add_image(EguiTextureHandle::Weak(image.id()));
        let part = egui::Rect::from_min_max(pos2(part.min.x, part.min.y), pos2(part.max.x, part.max.y));
        Some(Picture { texture, part, aspect })
    }
}
