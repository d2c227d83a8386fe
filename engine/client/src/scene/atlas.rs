//! Packs particle sprites and icons into one texture, each when it is first asked for.

use std::sync::{Mutex, PoisonError};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use image::RgbaImage;
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_pack::Hash;

use super::{Changes, Step, pictures};
use crate::assets::premultiply;
use crate::stage::{Stage, Unfinished};

/// The side of a picture's square, in pixels.
const CELL: u32 = 128;
/// Squares along each side of the texture. The first holds the soft dot.
const CELLS: u32 = 16;
/// So many pictures are decoded in one frame, so that opening a long menu does not stall it.
const PACKED_AT_ONCE: usize = 8;

pub fn plugin(app: &mut App) {
    app.init_resource::<Icons>().add_systems(Update, pack.in_set(Step::Solids));
}

/// The atlas. When it is full, the picture that has gone longest unused makes room.
#[derive(Resource)]
pub struct Icons {
    texture: Handle<Image>,
    entries: Mutex<FxHashMap<Id, Entry>>,
    frame: u64,
}

#[derive(Default)]
struct Entry {
    /// What the file held when it was read, once it has been. A missing file held nothing.
    content: Option<Option<Hash>>,
    cell: Option<u32>,
    last_used: u64,
}

impl FromWorld for Icons {
    fn from_world(world: &mut World) -> Self {
        let mut texture = pictures::texture(RgbaImage::new(CELL * CELLS, CELL * CELLS));
        texture.asset_usage = RenderAssetUsages::all();
        texture.texture_descriptor.format = TextureFormat::Rgba8UnormSrgb;
        paste(&mut texture, 0, &pictures::dot(CELL, pictures::soft));
        Self { texture: world.add_asset(texture), entries: default(), frame: 0 }
    }
}

impl Icons {
    /// The texture and the square in it that holds an image file. The first answer is `None`: ask in every frame.
    pub fn get(&self, file: Id) -> Option<(Handle<Image>, Rect)> {
        self.square(file).map(|square| (self.texture(), square))
    }

    pub(super) fn square(&self, file: Id) -> Option<Rect> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.entry(file).or_default();
        entry.last_used = self.frame;
        entry.cell.map(square)
    }

    pub(super) fn texture(&self) -> Handle<Image> {
        self.texture.clone()
    }

    pub(super) fn dot() -> Rect {
        square(0)
    }
}

/// Half a pixel is left off all round, so that no neighbour bleeds in.
fn square(cell: u32) -> Rect {
    let corner = uvec2(cell % CELLS, cell / CELLS).as_vec2() / CELLS as f32;
    Rect::from_corners(corner, corner + 1.0 / CELLS as f32).inflate(-0.5 / (CELL * CELLS) as f32)
}

fn paste(texture: &mut Image, cell: u32, tile: &RgbaImage) {
    let row_bytes = CELL as usize * 4;
    let rows = texture.data.iter_mut().flat_map(|data| data.chunks_mut(row_bytes * CELLS as usize));
    let mut pixels = tile.to_vec();
    premultiply(&mut pixels);
    for (row, line) in rows.skip((cell / CELLS * CELL) as usize).zip(pixels.chunks(row_bytes)) {
        row[(cell % CELLS) as usize * row_bytes..][..row_bytes].copy_from_slice(line);
    }
}

/// A square that is free, or else that has not been used since `frame`.
fn make_room(entries: &mut FxHashMap<Id, Entry>, frame: u64) -> Option<u32> {
    let is_free = |&cell: &u32| entries.values().all(|entry| entry.cell != Some(cell));
    (1..CELLS * CELLS).find(is_free).or_else(|| {
        let idle = entries.iter().filter(|(_, entry)| entry.cell.is_some() && entry.last_used < frame);
        let oldest = *idle.min_by_key(|(_, entry)| entry.last_used)?.0;
        entries.remove(&oldest)?.cell
    })
}

fn pack(
    stage: Res<Stage>,
    changes: Res<Changes>,
    mut icons: ResMut<Icons>,
    mut images: ResMut<Assets<Image>>,
    mut unfinished: ResMut<Unfinished>,
) {
    let Icons { texture, entries, frame } = &mut *icons;
    let entries = entries.get_mut().unwrap_or_else(PoisonError::into_inner);
    let recently = frame.saturating_sub(1);
    *frame += 1;
    if changes.catalog {
        entries.retain(|file, entry| entry.content == Some(stage.catalog.asset(file).map(|file| file.hash)));
    }
    entries.retain(|_, entry| entry.content.is_some() || entry.last_used >= recently);
    let wanted = entries.iter().filter(|(_, entry)| entry.content.is_none()).map(|(file, _)| *file);
    for file in wanted.take(PACKED_AT_ONCE).collect::<Vec<_>>() {
        let Some(cell) = make_room(entries, recently) else { break };
        let found = stage.catalog.asset(&file);
        let tile = found.as_ref().and_then(|found| pictures::tile(&found.bytes, CELL));
        if let (Some(tile), Some(mut texture)) = (&tile, images.get_mut(&*texture)) {
            paste(&mut texture, cell, tile);
        }
        let content = Some(found.map(|found| found.hash));
        entries.insert(file, Entry { content, cell: tile.map(|_| cell), last_used: *frame });
        unfinished.jobs += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_atlas_gives_up_its_oldest_picture_but_none_in_use() {
        let entry = |cell: u32| Entry { content: None, cell: Some(cell), last_used: 1000 - u64::from(cell) };
        let mut entries = (1..CELLS * CELLS).map(|cell| (Id::from(&cell.to_string()), entry(cell))).collect();
        assert_eq!(make_room(&mut entries, 0), None);
        assert_eq!(make_room(&mut entries, 1000), Some(CELLS * CELLS - 1));
        entries.remove(&Id::from("7"));
        assert_eq!(make_room(&mut entries, 0), Some(7));
    }
}
