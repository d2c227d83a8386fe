//! Turns packs' image files, and pictures of our own, into textures.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::imageops::{self, FilterType};
use image::{ImageReader, Rgba, RgbaImage};

/// A planet's map is shrunk to this many pixels a side, which every graphics card can hold.
const LARGEST_MAP: u32 = 4096;

/// A PNG or JPEG with 8 bits a channel, shrunk to fit a square of `side` pixels.
pub fn decode(bytes: &[u8], side: u32) -> Option<RgbaImage> {
    let mut reader = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().ok()?;
    // The loader has refused whatever is over the pack format's own limit.
    reader.no_limits();
    let picture = reader.decode().ok()?;
    Some(
        if picture.width().max(picture.height()) > side { picture.thumbnail(side, side) } else { picture }.into_rgba8(),
    )
}

/// A texture whose bytes reach the shader as they are.
pub fn texture(picture: RgbaImage) -> Image {
    let size = Extent3d { width: picture.width(), height: picture.height(), depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8Unorm;
    Image::new(size, TextureDimension::D2, picture.into_raw(), format, RenderAssetUsages::RENDER_WORLD)
}

/// A map in longitude and latitude, which wraps from east to west and stays smooth from afar.
pub fn planet_map(bytes: &[u8]) -> Option<Image> {
    let mut level = decode(bytes, LARGEST_MAP)?;
    let mut map = texture(level.clone());
    while level.width().max(level.height()) > 1 {
        level = imageops::thumbnail(&level, (level.width() / 2).max(1), (level.height() / 2).max(1));
        map.data.as_mut()?.extend_from_slice(&level);
        map.texture_descriptor.mip_level_count += 1;
    }
    let sampler = ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        mipmap_filter: ImageFilterMode::Nearest,
        ..ImageSamplerDescriptor::linear()
    };
    map.sampler = ImageSampler::Descriptor(sampler);
    Some(map)
}

/// A PNG or JPEG scaled to fit a clear square of `side` pixels, and centred in it.
pub fn tile(bytes: &[u8], side: u32) -> Option<RgbaImage> {
    let picture = decode(bytes, side)?;
    let fit = |length: u32| (length * side / picture.width().max(picture.height())).max(1);
    let picture = imageops::resize(&picture, fit(picture.width()), fit(picture.height()), FilterType::Triangle);
    let mut tile = RgbaImage::new(side, side);
    imageops::replace(
        &mut tile,
        &picture,
        ((side - picture.width()) / 2).into(),
        ((side - picture.height()) / 2).into(),
    );
    Some(tile)
}

/// White, with an opacity for each distance from the middle, where 1 is the edge.
pub fn dot(side: u32, opacity: impl Fn(f32) -> f32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let distance = ((vec2(x as f32, y as f32) + 0.5) * 2.0 / side as f32 - 1.0).length().min(1.0);
        Rgba([255, 255, 255, (opacity(distance) * 255.0).round() as u8])
    })
}

/// The opacity of a soft dot.
pub fn soft(distance: f32) -> f32 {
    (1.0 - distance * distance).powi(2) * (1.0 - distance)
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, ImageBuffer, ImageFormat, Luma};

    use super::*;

    fn deep_grey_png(width: u32, height: u32) -> Vec<u8> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let picture = DynamicImage::from(ImageBuffer::from_pixel(width, height, Luma([0x8080_u16])));
        picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_map_of_any_size_has_every_mip_level() {
        for (width, height, pixels) in [(1, 1, 1), (5, 2, 10 + 2 + 1), (1, 4, 4 + 2 + 1)] {
            let map = planet_map(&deep_grey_png(width, height)).unwrap();
            assert_eq!(map.texture_descriptor.mip_level_count, width.max(height).ilog2() + 1);
            assert_eq!(map.data.unwrap(), [128, 128, 128, 255].repeat(pixels));
        }
    }

    #[test]
    fn a_tile_keeps_its_picture_s_proportions() {
        for (width, height) in [(2, 1), (64, 32)] {
            let tile = tile(&deep_grey_png(width, height), 8).unwrap();
            assert_eq!([1, 2, 5, 6].map(|row| tile.get_pixel(0, row)[3]), [0, 255, 255, 0]);
        }
        assert_eq!(tile(b"not a picture", 8), None);
    }
}
