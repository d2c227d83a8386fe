//! Particle sprites, which are white so that an emitter can tint them, and planet maps.

use std::f32::consts::{PI, TAU};

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{Vec2, Vec3, vec2};
use image::{Rgba, RgbaImage};

use super::canvas::{Canvas, channels};

const WHITE: u32 = 0xffffff;

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    let puff = Canvas::default()
        .disc(0xd0d0d0, [50, 50], 47.0, 7)
        .fill(0xe8e8e8, &[[50, 50], [97, 50], [79, 87], [40, 96], [30, 62]])
        .fill(WHITE, &[[50, 50], [40, 5], [79, 14], [97, 50], [68, 64]]);
    let shard =
        Canvas::default().fill(WHITE, &[[8, 70], [66, 6], [92, 30]]).fill(0xb8b8b8, &[[8, 70], [92, 30], [34, 92]]);
    let star = veil(|at| (1.0 - at.x.abs().sqrt() - at.y.abs().sqrt()) * 2.5 + (0.4 - at.length()).max(0.0));
    let ring = veil(|at| at.length().powi(10) * (1.0 - at.length()) * 28.0);
    vec![
        ("base/assets/sprites/puff", puff.render()),
        ("base/assets/sprites/shard", shard.render()),
        ("base/assets/sprites/star", star),
        ("base/assets/sprites/ring", ring),
        ("base/assets/planets/giant", gas_giant()),
    ]
}

/// White, with an opacity given for each point from -1 to 1.
fn veil(opacity: impl Fn(Vec2) -> f32) -> RgbaImage {
    RgbaImage::from_fn(128, 128, |x, y| {
        Rgba([255, 255, 255, (opacity((vec2(x as f32, y as f32) + 0.5) / 64.0 - 1.0) * 255.0) as u8])
    })
}

/// Flat bands from pole to pole, with wavy edges and one great storm.
fn gas_giant() -> RgbaImage {
    const BANDS: [u32; 18] = [
        0x9a7a8c, 0xb58a8a, 0xd9ad8e, 0xf0d2a8, 0xd98f68, 0xe8b284, 0xf8e6c4, 0xe09a6a, 0xc46f58, 0xf2d0a0, 0xfaeed2,
        0xe8ae7e, 0xcf8262, 0xecc49a, 0xd9a484, 0xbd8c86, 0xa07c8c, 0x8a7090,
    ];
    let mut noise = FastNoiseLite::with_seed(5);
    noise.set_frequency(Some(1.6));
    noise.set_fractal_type(Some(FractalType::FBm));
    RgbaImage::from_fn(1024, 512, |x, y| {
        let (longitude, south) = (x as f32 / 1024.0 * TAU, y as f32 / 512.0);
        let around = Vec2::from_angle(longitude) * (south * PI).sin();
        let band = (south + noise.get_noise_3d(around.x, around.y, south * 7.0) * 0.016) * BANDS.len() as f32;
        let color_of = |band: f32| channels(BANDS[(band as usize).min(BANDS.len() - 1)]);
        let banded = color_of(band - 1.0).lerp(color_of(band), (band.fract() * 6.0).min(1.0));
        let storm = vec2((longitude - 2.0) / 0.3, (south - 0.6) / 0.045).length();
        let within = |edge: f32| ((edge - storm) * 10.0).clamp(0.0, 1.0);
        let color: Vec3 = banded.lerp(channels(0xfaeed2), within(1.0)).lerp(channels(0xc9604a), within(0.75));
        Rgba(color.extend(255.0).to_array().map(|channel| channel as u8))
    })
}
