//! Files that are damaged, forged, or stored in a way that is not decoded.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::compressed::{draco, meshopt};
use super::*;
use crate::image::tests::seeded;

#[track_caller]
fn assert_refused(bytes: &[u8], expected: &str) {
    let error = checked(bytes).map(drop).expect_err(expected);
    let said = format!("{} {} {}", error.code, error.message, error.help);
    assert!(expected.split(" .. ").all(|words| said.contains(words)), "{said}");
}

#[test]
fn damage_is_named() {
    for (edits, expected) in [
        (json!({ "/nodes/0/mesh": "one" }), "invalid type .. at line 1 column"),
        (json!({ "/nodes/0/mesh": 1 }), "mesh 1, which is not there"),
        (json!({ "/buffers": [{ "byteLength": 9999 }] }), "buffer 0 is missing or cut off"),
        (json!({ "/buffers": [{ "uri": "data:;base64,!" }] }), "embedded data is damaged"),
        (json!({ "/bufferViews/1/byteLength": 9999 }), "past the end of buffer 0"),
        (json!({ "/accessors/0/count": 5 }), "accessor 0 is past the end"),
        (json!({ "/accessors/0/count": 2 }), "a vertex that is not there"),
        (json!({ "/accessors/0/type": "VEC2" }), "wrong type for POSITION"),
        (json!({ "/accessors/2/count": 3 }), "TEXCOORD_0 does not have one value for each vertex"),
        (json!({ "/accessors/6/count": 1 }), "a value for each keyframe"),
        (json!({ "/nodes/2": { "children": [1] } }), "cycle"),
        (json!({ "/nodes/0/children": [2] }), "node 2 has two parents"),
        (json!({ "/nodes/2/scale": [1e30, 1, 1], "/nodes/1/scale": [1e30, 1, 1] }), "infinity"),
        (json!({ "/skins/0/joints": [1] }), "a joint that its skin lacks"),
        (json!({ "/images/0": {} }), "image 0 has no data"),
        (json!({ "/images/0": { "bufferView": 0 } }), "in a texture of this model .. no format"),
    ] {
        assert_refused(&File::rigged().with(edits).glb(), expected);
    }
    let whole = File::square().glb();
    assert_refused(&whole[..whole.len() - 1], "cut off");
}

#[test]
fn what_is_not_decoded_gets_the_command_that_converts_it() {
    let only = |extension: &str| json!({ "/textures/0": { "extensions": { extension: { "source": 0 } } } });
    for (edits, expected) in [
        (only("KHR_texture_basisu"), "KTX2 .. ktxdecompress"),
        (only("EXT_texture_avif"), "AVIF .. --formats avif"),
        (json!({ "/asset/version": "1.0", "/nodes": { "a": {} } }), "glTF 1.0 .. gltf-pipeline"),
        (json!({ "/extensionsRequired": ["VENDOR_packed"], "/accessors/0/bufferView": null }), "`VENDOR_packed`"),
    ] {
        assert_refused(&File::square().with(edits).glb(), expected);
    }
    assert_refused(b"glTF\x01\0\0\0", "glTF 1.0");
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let zeros = |count: u32| json!({ "componentType": 5126, "type": "VEC3", "count": count });
    let instanced = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 2 } } });
    let copies = |count| json!({ "/nodes/0/extensions": instanced, "/accessors/2": zeros(count), "@/material": null });
    let packed = "/bufferViews/0/extensions/EXT_meshopt_compression/count";
    for (file, expected) in [
        (File::square().with(json!({ "/accessors/0": zeros(u32::MAX) })), "limit .. over 1 GiB"),
        (meshopt().with(json!({ packed: u32::MAX })), "limit .. over 1 GiB"),
        (File::square().with(copies(100_001)), "limit .. over 100000 meshes"),
        (
            File::square().with(copies(99_999)).with(json!({ "/accessors/0": zeros(3000), "@/indices": null })),
            "limit .. triangles",
        ),
        (File::square().with(json!({ "@/targets": vec![json!({}); 257] })), "limit .. 256 morph targets"),
    ] {
        assert_refused(&file.glb(), expected);
    }
    assert_refused(format!(r#"{{"nodes":[{}{{}}]}}"#, "{},".repeat(2_000_000)).as_bytes(), "limit .. objects");

    let mut file = File::square();
    let mut huge = Vec::new();
    drop(png::Encoder::new(&mut huge, 16_384, 16_384).write_header());
    let view = file.view(&huge);
    let primitive = |material| json!({ "attributes": { "POSITION": 0 }, "material": material });
    let five = |item: &dyn Fn(usize) -> Json| (0..5).map(item).collect::<Json>();
    let edits = json!({
        "/images": five(&|_| json!({ "bufferView": view })),
        "/textures": five(&|index| json!({ "source": index })),
        "/materials": five(&|index| json!({ "emissiveTexture": { "index": index } })),
        "/meshes/0/primitives": five(&primitive),
    });
    assert_refused(&file.with(edits).glb(), "limit .. textures add up");
}

fn numbers<'a>(json: &'a mut Json, all: &mut Vec<&'a mut Json>) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| numbers(item, all)),
        Json::Object(fields) => fields.values_mut().for_each(|item| numbers(item, all)),
        Json::Number(_) => all.push(json),
        _ => {}
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_model_is_refused_or_is_safe_to_draw(
        which in 0..3_usize,
        new_numbers in prop::collection::vec((any::<Index>(), select(&[0, 1, 2, 3, 4, 5, 8, 260, 5120, 5125, u32::MAX][..])), 0..3),
        new_bytes in prop::collection::vec((any::<Index>(), any::<u8>()), 0..4),
    ) {
        let mut file = [File::rigged, draco, meshopt][which]();
        let mut all = Vec::new();
        numbers(&mut file.json, &mut all);
        new_numbers.iter().for_each(|(at, number)| **at.get_mut(&mut all) = json!(number));
        new_bytes.iter().for_each(|(at, byte)| *at.get_mut(&mut file.buffer) = *byte);
        match file.read() {
            Err(error) => prop_assert!(!error.message.contains("gave up")),
            Ok(model) => {
                // This follows every index that drawing does.
                model.bounds();
                prop_assert!(model.decode_textures(None).is_ok());
                prop_assert!(model.primitives.iter().all(|it| it.normals.len() == it.positions.len()));
            }
        }
    }
}
