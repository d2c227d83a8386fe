//! Packs particle sprites and icons into one texture, each when it is first asked for.

use std::sync::{Mutex, PoisonError};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_pack::Hash;

use super::{DrawStep, ViewChanges, textures};
use crate::view::{MatchView, PendingJobs};

/// The side of a cell, in pixels. A picture that is drawn smaller takes only a corner of one.
const CELL: u32 = 128;
/// Cells along each side of the texture. The first holds the soft dot.
const CELLS: u32 = 16;

pub fn plugin(app: &mut App) {
    app.init_resource::<SpriteAtlas>().add_systems(Update, pack.in_set(DrawStep::Meshes));
}

/// A file, and the most pixels a side that it is kept at.
type Key = (Id, u32);

/// The atlas. When it is full, the picture that has gone longest unused makes room.
#[derive(Resource)]
pub struct SpriteAtlas {
    texture: Handle<Image>,
    entries: Mutex<FxHashMap<Key, Entry>>,
    frame: u64,
}

#[derive(Default)]
struct Entry {
    /// What the file held when it was read, once it has been. A missing file held nothing.
    content: Option<Option<Hash>>,
    job: Option<Task<Option<RgbaImage>>>,
    cell: Option<u32>,
    /// How many pixels of its cell it takes each way.
    side: u32,
    last_used: u64,
}

impl FromWorld for SpriteAtlas {
    fn from_world(world: &mut World) -> Self {
        let mut texture = textures::texture(RgbaImage::new(CELL * CELLS, CELL * CELLS));
        texture.asset_usage = RenderAssetUsages::all();
        texture.texture_descriptor.format = TextureFormat::Rgba8UnormSrgb;
        let mut dot = textures::dot(CELL, textures::soft);
        for Rgba(pixel) in dot.pixels_mut() {
            let opacity = f32::from(pixel[3]) / 255.0;
            *pixel = Srgba::from(LinearRgba::from_vec4(Vec4::splat(opacity))).to_u8_array();
        }
        paste(&mut texture, 0, &dot);
        Self { texture: world.add_asset(texture), entries: default(), frame: 0 }
    }
}

impl SpriteAtlas {
    /// The texture, and the square in it that holds an image file for drawing `side` pixels wide. The first answer is
    /// `None`: ask in every frame.
    pub fn get(&self, file: Id, side: u32) -> Option<(Handle<Image>, Rect)> {
        self.find((file, side.min(CELL).next_power_of_two())).map(|square| (self.texture(), square))
    }

    /// The same for a sprite, which may be drawn at any size.
    pub(super) fn square(&self, file: Id) -> Option<Rect> {
        self.find((file, CELL))
    }

    fn find(&self, key: Key) -> Option<Rect> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.entry(key).or_default();
        entry.last_used = self.frame;
        Some(square(entry.cell?, entry.side))
    }

    pub(super) fn texture(&self) -> Handle<Image> {
        self.texture.clone()
    }

    /// One opaque point, for a plain color.
    pub(super) fn white() -> Rect {
        Rect::from_center_size(Self::dot().center(), Vec2::ZERO)
    }

    pub(super) fn dot() -> Rect {
        square(0, CELL)
    }
}

/// Half a pixel is left off all round, so that no neighbor bleeds in.
fn square(cell: u32, side: u32) -> Rect {
    let (corner, whole) = ((uvec2(cell % CELLS, cell / CELLS) * CELL).as_vec2(), (CELL * CELLS) as f32);
    Rect::from_corners((corner + 0.5) / whole, (corner + side as f32 - 0.5) / whole)
}

fn paste(texture: &mut Image, cell: u32, tile: &RgbaImage) {
    let rows = texture.data.iter_mut().flat_map(|data| data.chunks_mut((CELL * CELLS * 4) as usize));
    for (row, line) in rows.skip((cell / CELLS * CELL) as usize).zip(tile.chunks(tile.width() as usize * 4)) {
        row[(cell % CELLS * CELL * 4) as usize..][..line.len()].copy_from_slice(line);
    }
}

/// A square that is free, or else that has not been used since `frame`.
fn make_room(entries: &mut FxHashMap<Key, Entry>, frame: u64) -> Option<u32> {
    let is_free = |&cell: &u32| entries.values().all(|entry| entry.cell != Some(cell));
    (1..CELLS * CELLS).find(is_free).or_else(|| {
        let idle = entries.iter().filter(|(_, entry)| entry.cell.is_some() && entry.last_used < frame);
        let oldest = *idle.min_by_key(|(_, entry)| entry.last_used)?.0;
        entries.remove(&oldest)?.cell
    })
}

fn pack(
    match_view: Res<MatchView>,
    changes: Res<ViewChanges>,
    mut atlas: ResMut<SpriteAtlas>,
    mut images: ResMut<Assets<Image>>,
    mut pending_jobs: ResMut<PendingJobs>,
) {
    let SpriteAtlas { texture, entries, frame } = &mut *atlas;
    let entries = entries.get_mut().unwrap_or_else(PoisonError::into_inner);
    let recently = frame.saturating_sub(1);
    *frame += 1;
    if changes.catalog {
        entries.retain(|(file, _), entry| entry.content == Some(match_view.catalog.asset_hash(file)));
    }
    let mut decoded = Vec::new();
    for (&key @ (file, side), entry) in entries.iter_mut() {
        if entry.content.is_none() {
            let catalog = match_view.catalog.clone();
            entry.content = Some(catalog.asset_hash(&file));
            entry.job =
                Some(IoTaskPool::get().spawn(async move { textures::tile(&catalog.asset(&file)?.bytes, side) }));
        }
        match &entry.job {
            Some(job) if !job.is_finished() => pending_jobs.jobs += 1,
            Some(_) if entry.last_used >= recently => decoded.push(key),
            _ => {}
        }
    }
    for key in decoded {
        let Some(cell) = make_room(entries, recently) else { break };
        let Some(entry) = entries.get_mut(&key) else { continue };
        let tile = entry.job.take().and_then(|mut job| check_ready(&mut job)).flatten();
        if let (Some(tile), Some(mut texture)) = (tile, images.get_mut(&*texture)) {
            paste(&mut texture, cell, &tile);
            (entry.cell, entry.side, entry.last_used) = (Some(cell), tile.width(), *frame);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_atlas_gives_up_its_oldest_picture_but_none_in_use() {
        let entry = |cell: u32| Entry { cell: Some(cell), last_used: 1000 - u64::from(cell), ..default() };
        let mut entries = (1..CELLS * CELLS).map(|cell| ((Id::from(&cell.to_string()), CELL), entry(cell))).collect();
        assert_eq!(make_room(&mut entries, 0), None);
        assert_eq!(make_room(&mut entries, 1000), Some(CELLS * CELLS - 1));
        entries.remove(&(Id::from("7"), CELL));
        assert_eq!(make_room(&mut entries, 0), Some(7));
    }
}
