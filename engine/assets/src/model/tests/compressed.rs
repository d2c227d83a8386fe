//! Draco and meshopt.

use super::*;

/// The square's positions and red vertex colors, as Google's encoder writes them.
const DRACO_SQUARE: &str = "RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgECAgMAAQEBAQEAAwMBMAEQAwAogpgAAAAAAP8AAAAAAAAAAAAAAAAAAAAAAABACAEBAQACAwFAAQABAAAAAAD/AAAA";

pub fn draco() -> File {
    let mut file = File::square();
    let view = file.view(&BASE64_STANDARD.decode(DRACO_SQUARE).unwrap());
    let colors =
        file.push("accessors", json!({ "componentType": 5121, "normalized": true, "type": "VEC3", "count": 4 }));
    file.with(json!({
        "/accessors/0/bufferView": null,
        "/accessors/1/bufferView": null,
        "@/attributes": { "POSITION": 0, "COLOR_0": colors },
        "@/extensions": { "KHR_draco_mesh_compression": { "bufferView": view, "attributes": { "POSITION": 0, "COLOR_0": 1 } } },
    }))
}

pub fn meshopt() -> File {
    let mut file = File::square();
    let normals = file.accessor("VEC3", 5120, &[0_i8; 12]);
    let filtered = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, 1.0, 0.0]; 4], 8);
    for (view, mode, filter, stride, count, bytes) in [
        (0, "ATTRIBUTES", "NONE", 12, 4, meshopt::encode_vertex_buffer(SQUARE.as_chunks::<3>().0)),
        (1, "TRIANGLES", "NONE", 2, 6, meshopt::encode_index_buffer(&[0, 1, 2, 0, 2, 3], 4)),
        (3, "ATTRIBUTES", "OCTAHEDRAL", 4, 4, meshopt::encode_vertex_buffer(&filtered)),
    ] {
        let place = file.view(&bytes.unwrap());
        let mut packed = file.json["bufferViews"][place].clone();
        (packed["mode"], packed["filter"]) = (mode.into(), filter.into());
        (packed["byteStride"], packed["count"]) = (stride.into(), count.into());
        file.json["bufferViews"][view] =
            json!({ "buffer": 1, "byteStride": stride, "extensions": { "EXT_meshopt_compression": packed } });
    }
    let fallback = json!({ "uri": "gone.bin", "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
    let buffers = json!([{ "byteLength": file.buffer.len() }, fallback]);
    file.with(json!({
        "/buffers": buffers,
        "/accessors/1/componentType": 5123,
        "/accessors/3/normalized": true,
        "@/attributes/NORMAL": normals,
    }))
}

#[test]
fn draco_is_decoded() {
    assert_is_red_square(draco().read());
    assert_eq!(draco().read().unwrap().primitives[0].colors[0].to_array(), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn meshopt_is_decoded_and_its_fallback_is_not_needed() {
    assert_is_red_square(meshopt().read());
    assert_eq!(crate::model::model_outline(&meshopt().glb()).unwrap().links, []);
}
