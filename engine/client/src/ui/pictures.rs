//! Packs' images, for egui.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, pos2};
use bevy_egui::{EguiTextureHandle, EguiUserTextures};
use starloom_kinds::{Character, Id, Kind, Planet, Prop, Vehicle, Weapon};
use starloom_loader::Catalog;
use starloom_pack::File;

use crate::assets::PackAssets;
use crate::scene::Icons;

/// An image, or a part of one.
pub struct Picture {
    texture: egui::TextureId,
    part: egui::Rect,
    /// Its width over its height.
    pub aspect: f32,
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
    icons: Res<'w, Icons>,
}

impl Pictures<'_> {
    /// A definition's `icon`, from the atlas.
    pub fn icon(&mut self, catalog: &Catalog, kind: &str, id: Id) -> Option<Picture> {
        let file = match kind {
            Character::NAME => catalog.get::<Character>(id)?.icon,
            Vehicle::NAME => catalog.get::<Vehicle>(id)?.icon,
            Weapon::NAME => catalog.get::<Weapon>(id)?.icon,
            Prop::NAME => catalog.get::<Prop>(id)?.icon,
            Planet::NAME => catalog.get::<Planet>(id)?.icon,
            _ => None,
        };
        let (atlas, part) = self.icons.get(file?.0)?;
        self.picture(&atlas, part)
    }

    /// Any image, by its whole file reference, once it has loaded.
    pub fn image(&mut self, file: Id) -> Option<Picture> {
        self.picture(&self.assets.image(file)?, Rect::new(0.0, 0.0, 1.0, 1.0))
    }

    /// An image in any pack, loaded or not, such as its icon.
    pub fn file(&mut self, file: &std::sync::Arc<File>) -> Option<Picture> {
        self.picture(&self.assets.thumbnail(file), Rect::new(0.0, 0.0, 1.0, 1.0))
    }

    fn picture(&mut self, image: &Handle<Image>, part: Rect) -> Option<Picture> {
        let size = self.images.get(image)?.size_f32() * part.size();
        let texture = self.textures.add_image(EguiTextureHandle::Weak(image.id()));
        let part = egui::Rect::from_min_max(pos2(part.min.x, part.min.y), pos2(part.max.x, part.max.y));
        Some(Picture { texture, part, aspect: size.x / size.y })
    }
}
