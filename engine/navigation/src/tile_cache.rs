//! The tiles that any match of this process has lately used, by a hash of all that they were built from. So a load, a
//! rewind, a restart and a door that shuts again build nothing.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::tile::Tile;

/// Of each of the two generations.
const MAX_BYTES: usize = 8 << 20;

/// Its random key keeps a pack from making two tiles with one hash.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
static CACHE: LazyLock<Mutex<TileCache>> = LazyLock::new(Mutex::default);

/// When `recent` is full it becomes `older`, whose tiles are dropped.
#[derive(Default)]
struct TileCache {
    recent: FxHashMap<u64, Arc<Tile>>,
    recent_bytes: usize,
    older: FxHashMap<u64, Arc<Tile>>,
}

fn cache() -> MutexGuard<'static, TileCache> {
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The tile that was built from `source`, or else the one that `build` gives.
pub fn get_or_build(source: &impl Hash, build: impl FnOnce() -> Tile) -> Arc<Tile> {
    let key = HASHER.hash_one(source);
    if let Some(tile) = cache().recent.get(&key) {
        return tile.clone();
    }
    let older = cache().older.remove(&key);
    let tile = older.unwrap_or_else(|| Arc::new(build()));
    let mut cache = cache();
    if cache.recent_bytes > MAX_BYTES {
        *cache = TileCache { older: std::mem::take(&mut cache.recent), ..TileCache::default() };
    }
    cache.recent_bytes += tile.bytes();
    cache.recent.insert(key, tile.clone());
    tile
}
