//! The limits of the pack format. Whatever is past one is refused before it is read.

/// The most bytes that a pack's files may add up to, unpacked.
pub const PACK_BYTES: u64 = 4 << 30;
/// The most files in a pack.
pub const PACK_FILES: usize = 100_000;
/// The most bytes in an asset.
pub const ASSET_BYTES: u64 = 512 << 20;
/// The most bytes in a TOML, Lua or translation file.
pub const TEXT_BYTES: u64 = 16 << 20;
/// The most pixels along one side of an image.
pub const IMAGE_SIDE: u32 = 16_384;

/// A size as people say it: `17 MiB`, `93.1 GiB`.
pub fn describe(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    // Rounded up, so that a size just past a limit does not read as the limit itself.
    let amount = (bytes as f64 / 1024f64.powi(power as i32) * 10.0).ceil() / 10.0;
    format!("{amount} {}", ["bytes", "KiB", "MiB", "GiB", "TiB"][power as usize])
}
