//! Takes egui's triangles away from Bevy's renderer, along with copies of their textures.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageSampler};
use bevy::prelude::*;
use bevy_egui::egui::epaint::Primitive;
use bevy_egui::egui::{self, ClippedPrimitive, TextureId};
use bevy_egui::{EguiManagedTextures, EguiOutput, EguiRenderOutput, EguiUserTextures};
use rustc_hash::FxHashMap;
use starloom_raster::{Canvas, Texture};

use crate::view::MainCamera;

/// One frame's interface, from the back to the front.
pub struct Layers {
    meshes: Vec<(egui::Mesh, Arc<Texture>, egui::Rect)>,
    pixels_per_point: f32,
}

impl Layers {
    /// Shares the canvas among so many threads. They are its own, since a pool's may all be busy loading packs.
    pub fn paint(&self, canvas: &mut Canvas, threads: usize) {
        let paint = |mut strip: Canvas| {
            self.meshes
                .iter()
                .for_each(|(mesh, texture, clip)| strip.paint(mesh, texture, *clip, self.pixels_per_point))
        };
        std::thread::scope(|scope| {
            let mut strips = canvas.strips(threads);
            let own = strips.next();
            strips.for_each(|strip| _ = scope.spawn(move || paint(strip)));
            own.map(paint)
        });
    }
}

#[derive(SystemParam)]
pub struct Interface<'w, 's> {
    drawn: Query<'w, 's, (Entity, &'static mut EguiRenderOutput, &'static EguiOutput), With<MainCamera>>,
    eguis_images: Res<'w, EguiManagedTextures>,
    packs_images: Res<'w, EguiUserTextures>,
    images: Res<'w, Assets<Image>>,
    changes: MessageReader<'w, 's, AssetEvent<Image>>,
    copies: Local<'s, FxHashMap<AssetId<Image>, Arc<Texture>>>,
}

impl Interface<'_, '_> {
    pub fn forget_changed_textures(&mut self) {
        for change in self.changes.read() {
            let (AssetEvent::Added { id }
            | AssetEvent::Modified { id }
            | AssetEvent::Removed { id }
            | AssetEvent::Unused { id }
            | AssetEvent::LoadedWithDependencies { id }) = change;
            self.copies.remove(id);
        }
    }

    /// What egui has drawn in this frame. Bevy will find none of it.
    pub fn take(&mut self) -> Option<Layers> {
        let (camera, mut drawn, output) = self.drawn.single_mut().ok()?;
        let (jobs, pixels_per_point) = (std::mem::take(&mut drawn.paint_jobs), output.pixels_per_point);
        let mut of_packs = None;
        let meshes = jobs.into_iter().filter_map(|ClippedPrimitive { clip_rect, primitive }| {
            let Primitive::Mesh(mesh) = primitive else { return None };
            let image = match mesh.texture_id {
                TextureId::Managed(number) => self.eguis_images.get(&(camera, number))?.handle.id(),
                TextureId::User(_) => *of_packs.get_or_insert_with(|| self.images_of_packs()).get(&mesh.texture_id)?,
            };
            Some((mesh, self.texture(image)?, clip_rect))
        });
        Some(Layers { meshes: meshes.collect(), pixels_per_point })
    }

    /// egui's own table goes only the other way.
    fn images_of_packs(&self) -> FxHashMap<TextureId, AssetId<Image>> {
        self.images.ids().filter_map(|id| Some((self.packs_images.image_id(id)?, id))).collect()
    }

    fn texture(&mut self, image: AssetId<Image>) -> Option<Arc<Texture>> {
        if !self.copies.contains_key(&image) {
            self.copies.insert(image, Arc::new(copy(self.images.get(image)?)?));
        }
        self.copies.get(&image).cloned()
    }
}

fn copy(image: &Image) -> Option<Texture> {
    let repeats =
        matches!(&image.sampler, ImageSampler::Descriptor(it) if it.address_mode_u == ImageAddressMode::Repeat);
    Texture::new(image.data.as_ref()?, [image.width().try_into().ok()?, image.height().try_into().ok()?], repeats)
}
