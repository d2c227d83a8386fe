//! A map of each type of planet, in longitude and latitude, made in the background from its definition.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use bevy::math::{Vec3, uvec2};
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions};
use fastnoise_lite::{FastNoiseLite, FractalType};
use image::{Rgba, RgbaImage, imageops};
use rustc_hash::FxHashMap;
use starloom_assets::{Alpha, read_image};
use starloom_galaxy::smoothstep;
use starloom_kinds::{Id, Planet};
use starloom_loader::Catalog;
use starloom_pack::Hash;
use starloom_physics::Surface;

use super::paint::{channels, ink};
use super::star_charts::finished;

/// Pixels round the equator, from afar and from close by. egui has no mip maps.
const WIDTHS: [u32; 2] = [80, 384];
/// The radius, in points, from which a planet is close by.
const CLOSE: f32 = 30.0;

#[derive(Default)]
pub struct PlanetTextures(FxHashMap<Id, PlanetTexture>);

#[derive(Default)]
struct PlanetTexture {
    source: Option<(Arc<Planet>, Option<Hash>)>,
    job: Option<Task<[ColorImage; 2]>>,
    textures: Option<[TextureHandle; 2]>,
}

impl PlanetTextures {
    pub fn get(&mut self, context: &Context, catalog: &Catalog, id: Id, radius: f32) -> Option<TextureId> {
        let (planet, planet_texture) = (catalog.get::<Planet>(id)?, self.0.entry(id).or_default());
        let source = Some((planet.clone(), planet.texture.and_then(|file| catalog.asset_hash(&file.0))));
        if planet_texture.source != source {
            let (planet, file) = (planet.clone(), planet.texture.and_then(|file| catalog.asset(&file.0)));
            let make = async move {
                let size = uvec2(WIDTHS[1], WIDTHS[1] / 2);
                let map = file
                    .and_then(|file| read_image(&file.bytes, Alpha::Ignored, |_| size).ok())
                    .unwrap_or_else(|| map(&planet));
                WIDTHS.map(|width| opaque(&imageops::resize(&map, width, width / 2, imageops::FilterType::Triangle)))
            };
            (planet_texture.source, planet_texture.job) = (source, Some(AsyncComputeTaskPool::get().spawn(make)));
        }
        if let Some(maps) = finished(&mut planet_texture.job) {
            planet_texture.textures =
                Some(maps.map(|map| context.load_texture("planet", map, TextureOptions::LINEAR_REPEAT)));
        }
        Some(planet_texture.textures.as_ref()?[usize::from(radius > CLOSE)].id())
    }

    pub fn jobs(&self) -> usize {
        self.0
            .values()
            .filter(|planet_texture| planet_texture.job.as_ref().is_some_and(|job| !job.is_finished()))
            .count()
    }
}

fn opaque(picture: &RgbaImage) -> ColorImage {
    let bytes: Vec<u8> = picture.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    ColorImage::from_rgb([picture.width() as usize, picture.height() as usize], &bytes)
}

fn map(planet: &Planet) -> RgbaImage {
    let (surface, air, width) = (Surface::new(planet), &planet.atmosphere, WIDTHS[1]);
    let mut weather = FastNoiseLite::with_seed(planet.terrain.seed as i32);
    weather.set_fractal_type(Some(FractalType::FBm));
    weather.set_frequency(Some(1.6));
    let clear = 0.75 - 0.1 * (air.clouds.min(60) as f32).sqrt();
    RgbaImage::from_fn(width, width / 2, |x, y| {
        let (sin, cos) = ((x as f32 / width as f32 - 0.5) * TAU).sin_cos();
        let (out, height) = ((y as f32 + 0.5) / (width / 2) as f32 * PI).sin_cos();
        let up = Vec3::new(sin * out, height, cos * out);
        let cloud = smoothstep(clear, clear + 0.2, weather.get_noise_3d(up.x, up.y * 2.5, up.z));
        let cover = if air.clouds > 0 { cloud * 0.85 } else { 0.0 };
        Rgba(ink(ground(planet, surface.elevation(up)).lerp(channels(air.cloud_color), cover), 1.0).to_array())
    })
}

fn ground(planet: &Planet, elevation: f32) -> Vec3 {
    let colors = &planet.colors;
    if elevation < 0.0 && planet.terrain.sea > 0.0 {
        return channels(colors.sea) * (1.05 + 0.3 * elevation);
    }
    channels(colors.shore)
        .lerp(channels(colors.land), smoothstep(0.03, 0.09, elevation))
        .lerp(channels(colors.hill), smoothstep(0.25, 0.7, elevation))
        .lerp(channels(colors.peak), smoothstep(0.84, 0.92, elevation))
}
