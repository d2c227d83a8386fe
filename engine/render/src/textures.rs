//! Turns packs' image files, and pictures of our own, into textures.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::{Rgba, RgbaImage, imageops};
use starloom_assets::{Alpha, AssetError, fit, mipmaps, read_image};

/// A planet's map is shrunk to this many pixels round the equator, and from pole to pole.
const LARGEST_MAP: UVec2 = uvec2(4096, 2048);

/// A texture whose bytes reach the shader as they are.
pub fn texture(picture: RgbaImage) -> Image {
    let size = Extent3d { width: picture.width(), height: picture.height(), depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8Unorm;
    Image::new(size, TextureDimension::D2, picture.into_raw(), format, RenderAssetUsages::RENDER_WORLD)
}

/// The same, with the smaller copies that keep it smooth from afar.
pub fn mipmapped(picture: RgbaImage, alpha: Alpha) -> Image {
    let (size, mut data) = (picture.dimensions(), Vec::with_capacity(picture.len() / 2 * 3));
    let levels = mipmaps(picture, alpha).map(|level| data.extend_from_slice(&level)).count();
    let mut image = Image { data: Some(data), ..texture(default()) };
    let descriptor = &mut image.texture_descriptor;
    ((descriptor.size.width, descriptor.size.height), descriptor.mip_level_count) = (size, levels as u32);
    image
}

/// A map in longitude and latitude, which wraps from east to west.
pub fn planet_map(bytes: &[u8]) -> Result<Image, AssetError> {
    let mut map = mipmapped(read_image(bytes, Alpha::Ignored, |_| LARGEST_MAP)?, Alpha::Ignored);
    let sampler = ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        mipmap_filter: ImageFilterMode::Nearest,
        ..ImageSamplerDescriptor::linear()
    };
    map.sampler = ImageSampler::Descriptor(sampler);
    Ok(map)
}

/// An image in the middle of a clear square of at most `side` pixels, multiplied by its opacity.
pub fn tile(bytes: &[u8], side: u32) -> Option<RgbaImage> {
    let picture = read_image(bytes, Alpha::Premultiplied, |size| fit(size, side)).ok()?;
    let size = UVec2::from(picture.dimensions());
    let (mut tile, margin) = (RgbaImage::new(size.max_element(), size.max_element()), (size.max_element() - size) / 2);
    imageops::replace(&mut tile, &picture, margin.x.into(), margin.y.into());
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

    fn deep_gray_png(width: u32, height: u32) -> Vec<u8> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let picture = DynamicImage::from(ImageBuffer::from_pixel(width, height, Luma([0x8080_u16])));
        picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_map_of_any_size_has_every_mip_level() {
        for (width, height, pixels) in [(1, 1, 1), (5, 2, 10 + 2 + 1), (1, 4, 4 + 2 + 1)] {
            let map = planet_map(&deep_gray_png(width, height)).unwrap();
            assert_eq!(map.texture_descriptor.mip_level_count, width.max(height).ilog2() + 1);
            assert_eq!(map.data.unwrap(), [128, 128, 128, 255].repeat(pixels));
        }
    }

    #[test]
    fn a_tile_keeps_its_picture_s_proportions() {
        for (width, height) in [(8, 4), (64, 32)] {
            let tile = tile(&deep_gray_png(width, height), 8).unwrap();
            assert_eq!([1, 2, 5, 6].map(|row| tile.get_pixel(0, row)[3]), [0, 255, 255, 0]);
        }
        assert_eq!(tile(b"not a picture", 8), None);
    }
}
