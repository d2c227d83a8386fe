//! Brings 16-bit PNGs down to 8 bits. Bevy gives the grey ones an integer format, on which its renderer panics, and
//! the coloured ones a format that is not sRGB and that many graphics cards lack.

use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

/// Runs as soon as an image has been loaded, so it also meets those that are inside a model.
pub fn flatten(mut events: MessageReader<AssetEvent<Image>>, mut images: ResMut<Assets<Image>>) {
    for event in events.read() {
        let AssetEvent::LoadedWithDependencies { id } = event else { continue };
        let Some(image) = images.get_mut_untracked(*id) else { continue };
        if let Some(pixels) = image.data.as_ref().and_then(|data| to_rgba8(image.texture_descriptor.format, data)) {
            image.data = Some(pixels);
            image.texture_descriptor.format = TextureFormat::Rgba8UnormSrgb;
        }
    }
}

fn to_rgba8(format: TextureFormat, data: &[u8]) -> Option<Vec<u8>> {
    let samples = || data.as_chunks().0.iter().map(|&pair| (u16::from_ne_bytes(pair) >> 8) as u8).collect::<Vec<_>>();
    match format {
        TextureFormat::R16Uint => Some(samples().into_iter().flat_map(|grey| [grey, grey, grey, 255]).collect()),
        TextureFormat::Rg16Uint => {
            Some(samples().as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect())
        }
        TextureFormat::Rgba16Unorm => Some(samples()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_deep_format_becomes_rgba() {
        let data = [0x1234_u16, 0xff00, 0x0001, 0x8000].map(u16::to_ne_bytes).concat();
        let check = |format, expected: &[u8]| assert_eq!(to_rgba8(format, &data).unwrap()[..4], *expected);
        check(TextureFormat::R16Uint, &[0x12, 0x12, 0x12, 255]);
        check(TextureFormat::Rg16Uint, &[0x12, 0x12, 0x12, 0xff]);
        check(TextureFormat::Rgba16Unorm, &[0x12, 0xff, 0, 0x80]);
        assert_eq!(to_rgba8(TextureFormat::Rgba8UnormSrgb, &data), None);
    }
}
