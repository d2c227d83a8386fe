//! Models and images, from a pack's files to Bevy's assets and entities.

use std::io::Cursor;
use std::time::Duration;

use bevy::animation::AnimatedBy;
use bevy::ecs::system::RunSystemOnce;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use super::*;
use crate::appearance::ModelRig;
use crate::assets::{PackAssets, Usage};
use crate::materials::ShaderVariant;

/// Red on the left, and blue on the right.
fn flag(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let color = |x, _| Rgba(if x < width / 2 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, color).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// `t:x` and `t:walker` are a mirrored triangle with a flag on its second UV map, and a hand that one clip holds up and
/// another lifts.
pub fn model_pack() -> Vec<(&'static str, Vec<u8>)> {
    let numbers = [0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 7.0, 0.0];
    let floats = |first: usize, count: usize, shape| json!({ "bufferView": 0, "byteOffset": first * 4, "componentType": 5126, "count": count, "type": shape });
    let model = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0, "scale": [-1, 1, 1] }, { "name": "Hand" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_1": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 1 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "flag.webp" }],
        "animations": [{
            "samplers": [{ "input": 2, "output": 3 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
        }, {
            "name": "Wave",
            "samplers": [{ "input": 4, "output": 5 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
        }],
        "accessors": [floats(0, 3, "VEC3"), floats(9, 3, "VEC2"), floats(0, 1, "SCALAR"), floats(15, 1, "VEC3"), floats(2, 2, "SCALAR"), floats(12, 2, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "buffers": [{ "uri": "m.bin", "byteLength": 72 }],
    });
    vec![
        ("t/content/a.toml", "prop.x.model = 'assets/m.gltf'\ncharacter.walker.model = 'assets/m.gltf'".into()),
        ("t/assets/m.gltf", model.to_string().into()),
        ("t/assets/m.bin", numbers.map(f32::to_le_bytes).concat()),
        ("t/assets/flag.webp", flag(8, 4, ImageFormat::WebP)),
    ]
}

pub fn app_with(files: &[(&str, Vec<u8>)]) -> App {
    let mut app = app();
    follow(&mut app, files);
    app
}

fn follow(app: &mut App, files: &[(&str, Vec<u8>)]) {
    let loaded = load_fixture(files);
    assert_eq!(loaded.diagnostics, []);
    match_view(app).catalog = loaded.catalog.clone();
    app.world_mut().resource_mut::<PackAssets>().follow(loaded.catalog);
}

/// Draws frames until the work of other threads has arrived.
pub fn wait_for<T>(app: &mut App, mut find: impl FnMut(&mut World) -> Option<T>) -> T {
    let next = |_| {
        app.update();
        std::thread::sleep(Duration::from_millis(2));
        find(app.world_mut())
    };
    (0..10_000).find_map(next).expect("it never arrived")
}

/// The material that has a texture, and that texture.
fn textured(world: &mut World) -> Option<(ShaderVariant, Image)> {
    let (_, material) =
        world.resource::<Assets<LitMaterial>>().iter().find(|(_, material)| material.texture.is_some())?;
    Some((material.into(), world.resource::<Assets<Image>>().get(material.texture.as_ref()?)?.clone()))
}

#[test]
fn a_model_becomes_entities_that_are_mirrored_mipmapped_and_animated() {
    let mut app = app_with(&model_pack());
    app.add_plugins(bevy::animation::AnimationPlugin);
    let (variant, texture) = wait_for(&mut app, textured);
    assert_eq!(variant, ShaderVariant::Model { is_two_sided: false, is_mirrored: true });
    assert_eq!((texture.texture_descriptor.mip_level_count, texture.data.unwrap().len()), (4, 4 * (32 + 8 + 2 + 1)));
    let hand = wait_for(&mut app, |world| world.query::<&ModelRig>().single(world).ok()?.hand);
    wait_for(&mut app, |world| (world.get::<Transform>(hand)?.translation.y == 7.0).then_some(()));
}

#[test]
fn a_match_waits_for_its_models_and_shows_how_many_have_come() {
    let mut app = app_with(&model_pack());
    let (release, held) = std::sync::mpsc::channel::<()>();
    let slow = move |_: &_, _: &_| Ok(held.recv().map(|()| Image::default()).unwrap());
    app.world().resource::<PackAssets>().load("t:assets/flag.webp".into(), Usage::Picture(1), slow).unwrap();
    for _ in 0..10 {
        app.update();
        assert!(match_view(&mut app).is_loading);
    }
    assert!(app.world_mut().run_system_once(|assets: MatchAssets| assets.progress()).unwrap() <= 0.5);
    release.send(()).unwrap();
    wait_for(&mut app, |world| (!world.resource::<MatchView>().is_loading).then_some(()));
    assert_eq!(app.world_mut().query::<&ModelRig>().iter(app.world()).count(), 1);
    match_view(&mut app).generation += 1;
    app.update();
    wait_for(&mut app, |world| (!world.resource::<MatchView>().is_loading).then_some(()));
    let are_awaited = app.world_mut().run_system_once(|assets: MatchAssets| assets.are_awaited()).unwrap();
    assert!(!are_awaited, "the next match has them already");
}

#[test]
fn a_level_whose_first_snapshot_comes_a_frame_late_is_waited_for_too() {
    let mut app = app_with(&model_pack());
    let entities = std::mem::take(&mut match_view(&mut app).current.entities);
    app.update();
    assert!(match_view(&mut app).is_loading);
    match_view(&mut app).current.entities = entities;
    wait_for(&mut app, |world| (!world.resource::<MatchView>().is_loading).then_some(()));
    assert_eq!(app.world_mut().query::<&ModelRig>().iter(app.world()).count(), 1);
}

#[test]
fn a_model_is_made_again_only_when_one_of_its_files_changes() {
    let mut files = model_pack();
    let mut app = app_with(&files);
    let node = |world: &mut World| world.query_filtered::<Entity, With<AnimatedBy>>().iter(world).min();
    let first = wait_for(&mut app, node);
    files[0].1.extend(b"\ncharacter.walker.health = 1");
    follow(&mut app, &files);
    assert_eq!(wait_for(&mut app, node), first);
    files[3].1 = flag(2, 2, ImageFormat::Png);
    follow(&mut app, &files);
    wait_for(&mut app, |world| textured(world).filter(|(_, texture)| texture.width() == 2));
    wait_for(&mut app, |world| (world.resource::<Assets<AnimationClip>>().len() == 2).then_some(()));
}

#[test]
fn a_picture_is_kept_at_about_the_size_that_it_is_drawn() {
    let (mut app, file) =
        (app_with(&[("t/assets/big.png", flag(1000, 500, ImageFormat::Png))]), "t:assets/big.png".into());
    let size = |world: &mut World, side| {
        let handle = world.resource::<PackAssets>().picture(file, side)?;
        Some(world.resource::<Assets<Image>>().get(&handle)?.size())
    };
    assert_eq!(wait_for(&mut app, |world| size(world, 50)), uvec2(64, 32));
    assert_eq!(size(app.world_mut(), 9999), Some(uvec2(64, 32)), "the last size stands in");
    wait_for(&mut app, |world| size(world, 9999).filter(|size| *size == uvec2(1000, 500)));
    let (_, square) = wait_for(&mut app, |world| world.resource::<SpriteAtlas>().get(file, 30));
    assert_eq!(square.size() * 2048.0, Vec2::splat(31.0));
}

#[test]
fn a_planet_takes_its_map_when_that_arrives_and_frees_it_when_it_goes() {
    let content = "[planet.home]\nradius = 5\ntexture = 'assets/map.png'";
    let mut app =
        app_with(&[("t/content/a.toml", content.into()), ("t/assets/map.png", flag(2, 3000, ImageFormat::Png))]);
    let (variant, map) = wait_for(&mut app, textured);
    assert_eq!((variant, map.size()), (ShaderVariant::Map, uvec2(2, 2048)));
    match_view(&mut app).current.entities.clear();
    wait_for(&mut app, |world| {
        world.resource::<Assets<Image>>().iter().all(|(_, it)| it.size() != map.size()).then_some(())
    });
}
