//! glTF that would load, and glTF that would stop the renderer.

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
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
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
fn a_models_files_are_found_beside_it_and_count_in_its_hash() {
    let [plain, repainted] =
        [None, Some(("textures/old paint.png", &png(2)[..]))].map(|replaced| load_model(&triangle(), replaced));
    let [before, after] = [&plain, &repainted].map(|loaded| {
        check_problems(loaded, &[]);
        let model = loaded.catalog.asset("a:assets/models/m.gltf").unwrap();
        (model.hash, loaded.catalog.asset_beside(&model, "../textures/old%20paint.png").unwrap().reference)
    });
    assert_ne!(before.0, after.0);
    assert_eq!([before.1, after.1], ["a:assets/textures/old paint.png", "b:new"]);
}

#[test]
fn a_buffer_that_does_not_fit_fails_the_pack_that_replaced_it() {
    let loaded = load_model(&triangle(), Some(("models/m.bin", &buffer(3))));
    check_problems(&loaded, &["bad-asset b:7 does not fit `a:assets/models/m.gltf`"]);
    assert_eq!(failed(&loaded), ["b"]);
}

#[test]
fn what_the_renderer_takes_on_trust_is_checked() {
    let skinned = json!({ "mesh": 0, "skin": 0, "children": [1] });
    for (edits, expected) in [
        (json!({ "/buffers/0/uri": "gone.bin" }), "missing-file a:1 gone.bin"),
        (json!({ "/buffers/0/uri": "../../../m.bin" }), "outside-pack a:1"),
        (json!({ "/buffers/0/uri": "%ff.bin" }), "bad-asset a:0 not UTF-8"),
        (json!({ "/buffers/0/uri": "data:application/octet-stream;base64,!" }), "bad-asset a:0 embedded data"),
        (json!({ "/buffers/0/byteLength": 41 }), "bad-asset a:0 cut off"),
        (json!({ "/bufferViews/1/byteLength": 5 }), "bad-asset a:0 past its buffer's end"),
        (json!({ "/accessors/0/count": 4 }), "bad-asset a:0 accessor 0 is empty, or past"),
        (json!({ "/accessors/1/count": 0 }), "bad-asset a:0 accessor 1 is empty"),
        (json!({ "/accessors/1/count": 2 }), "bad-asset a:0 lacks a corner"),
        (json!({ "/accessors/0/count": 2 }), "bad-asset a:0 a vertex that is not there"),
        (json!({ "/accessors/0/componentType": 5123 }), "bad-asset a:0 wrong type"),
        (json!({ "/accessors/2/count": 1 }), "bad-asset a:0 each keyframe"),
        (json!({ "/meshes/0/primitives/0/attributes/POSITION": 9 }), "bad-asset a:0 positions are missing"),
        (json!({ "/animations/0/channels/0/target/node": 9 }), "bad-asset a:0 not there"),
        (json!({ "/nodes/1": { "children": [0] } }), "bad-asset a:0 cycle"),
        (json!({ "/images/0": {} }), "bad-asset a:0 no data"),
        (json!({ "/images/0": { "bufferView": 0, "mimeType": "image/png" } }), "bad-asset a:0 neither PNG nor JPEG"),
        (json!({ "skins": [{ "joints": [1] }], "/nodes/0": skinned }), "bad-asset a:0 lacks weights"),
        (
            json!({ "skins": [{ "joints": [1] }], "/nodes/0": { "mesh": 0, "skin": 0 } }),
            "bad-asset a:0 outside its scene",
        ),
        (json!({ "extensionsRequired": ["KHR_draco_mesh_compression"] }), "bad-asset a:0 without compression"),
    ] {
        let mut model = triangle();
        for (place, value) in edits.as_object().unwrap() {
            *(if place.starts_with('/') { model.pointer_mut(place).unwrap() } else { &mut model[place] }) =
                value.clone();
        }
        check_problems(&load_model(&model, None), &[expected]);
    }
}
