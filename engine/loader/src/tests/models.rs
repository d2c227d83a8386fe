//! Models, and the files that they name.

use serde_json::{Value as Json, json};

use super::assets::png;
use super::{check_problems, failed, load_with};
use crate::Loaded;

/// A textured, animated triangle, whose buffer is [`buffer`].
pub fn triangle() -> Json {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "children": [1] }, {}],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "emissiveTexture": { "index": 0 } }],
        "animations": [{ "samplers": [{ "input": 2, "output": 0 }], "channels": [{ "sampler": 0, "target": { "node": 1, "path": "scale" } }] }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "../textures/old%20paint.png" }],
        "buffers": [{ "uri": "m.bin", "byteLength": 40 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }, { "buffer": 0, "byteOffset": 36, "byteLength": 3 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1] },
            { "bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "SCALAR" },
        ],
    })
}

pub fn buffer(last_index: u8) -> Vec<u8> {
    [&[0; 36][..], &[0, 1, last_index, 0]].concat()
}

/// The pack `a` has the model, and `b` replaces one of its files with `new`.
fn load_model(model: &Json, replaced: Option<(&str, &[u8])>) -> Loaded {
    let (target, new) = replaced.unwrap_or(("models/m.bin", &[]));
    let line = replaced.map(|_| format!("\"a:assets/{target}\" = \"new\"")).unwrap_or_default();
    let (model, buffer, paint) = (model.to_string(), buffer(2), png(1));
    let files = [
        ("0/assets/models/m.gltf", model.as_bytes()),
        ("0/assets/models/m.bin", &buffer),
        ("0/assets/textures/old paint.png", &paint),
        ("1/new", new),
    ];
    load_with(&format!("== a\n== b: a?\n-- pack.toml\n[replace]\n{line}"), &files)
}

#[test]
fn a_normal_map_counts_in_the_hash_and_a_missing_one_only_warns() {
    let mut model = triangle();
    model["materials"][0] = json!({ "normalTexture": { "index": 0 } });
    let hash = |replaced: Option<(&str, &[u8])>| {
        load_model(&model, replaced).catalog.asset_hash("a:assets/models/m.gltf").unwrap()
    };
    assert_ne!(hash(None), hash(Some(("textures/old paint.png", &png(2)))));
    model["images"][0]["uri"] = "gone.png".into();
    let loaded = load_model(&model, None);
    assert_eq!(loaded.errors().count(), 0);
    assert!(loaded.diagnostics.iter().any(|it| it.message.contains("gone.png")), "{:?}", loaded.diagnostics);
}

#[test]
fn a_models_files_are_found_beside_it_and_count_in_its_hash() {
    let [plain, repainted] =
        [None, Some(("textures/old paint.png", &png(2)[..]))].map(|replaced| load_model(&triangle(), replaced));
    let [before, after] = [&plain, &repainted].map(|loaded| {
        check_problems(loaded, &[]);
        let model = "a:assets/models/m.gltf";
        (loaded.catalog.asset_hash(model).unwrap(), loaded.catalog.model(model).unwrap().images[0].to_vec())
    });
    assert_ne!(before.0, after.0);
    assert_eq!([before.1, after.1], [png(1), png(2)]);
}

#[test]
fn a_buffer_that_does_not_fit_fails_the_pack_that_replaced_it() {
    let loaded = load_model(&triangle(), Some(("models/m.bin", &buffer(3))));
    check_problems(&loaded, &["bad-asset b:7 does not fit `a:assets/models/m.gltf`"]);
    assert_eq!(failed(&loaded), ["b"]);
}

#[test]
fn only_what_a_model_uses_has_to_be_there() {
    for (edits, expected) in [
        (json!({ "/buffers/0/uri": "gone.bin" }), &["missing-file a:1 gone.bin"][..]),
        (json!({ "/buffers/0/uri": "../../../m.bin" }), &["outside-pack a:1"]),
        (json!({ "/buffers/0/byteLength": 41 }), &["bad-asset a:0 cut off"]),
        (json!({ "/images/0/uri": "gone.png" }), &["missing-file a:1 gone.png"]),
        (
            json!({ "/images/0/uri": "gone.png", "/materials/0": { "normalTexture": { "index": 0 } } }),
            &["missing-file a:1 gone.png"],
        ),
        (json!({ "/images/0": { "bufferView": 0 } }), &["bad-asset a:0 in a texture of this model"]),
    ] {
        let mut model = triangle();
        for (place, value) in edits.as_object().unwrap() {
            *model.pointer_mut(place).unwrap() = value.clone();
        }
        check_problems(&load_model(&model, None), expected);
    }
}

#[test]
fn a_collider_that_needs_a_model_says_what_is_wrong_with_it() {
    let check = |fields: &str, expected: &[&str]| {
        let (model, buffer, paint) = (triangle().to_string(), buffer(2), png(1));
        let files = [
            ("0/assets/models/m.gltf", model.as_bytes()),
            ("0/assets/models/m.bin", &buffer),
            ("0/assets/textures/old paint.png", &paint),
        ];
        check_problems(&load_with(&format!("== a\n[prop.p]\n{fields}"), &files), expected);
    };
    check("collider.shape = 'mesh'", &["bad-value a:2 no model"]);
    check("model = 'assets/models/m.gltf'\ncollider.shape = 'convex'", &["bad-value a:3 no triangles"]);
    check("collider.model = 'assets/models/m.gltf'", &["no-effect a:2 does nothing"]);
}
