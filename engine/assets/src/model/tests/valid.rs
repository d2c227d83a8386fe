//! What the format allows, and what exporters write.

use glam::{Vec4, vec2};

use super::*;
use crate::Alpha;
use crate::model::{AlphaMode, Interpolation, Link, Texture, TextureMap, Topology, Wrap, model_outline};

#[test]
fn what_is_not_drawn_or_is_only_spelled_otherwise_changes_nothing() {
    let pointer =
        json!({ "sampler": 0, "target": { "path": "pointer", "extensions": { "KHR_animation_pointer": {} } } });
    let specular = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0 } } });
    for edits in [
        json!({}),
        json!({ "/scenes": [{ "nodes": [0] }, { "name": "empty" }] }),
        json!({ "/scenes": [{}, { "nodes": [0] }], "/scene": 0 }),
        json!({ "/scenes": [{ "nodes": [1] }, { "nodes": [0] }], "/scene": 1, "/nodes": [{ "mesh": 0 }, { "mesh": 0, "scale": [9, 9, 9] }] }),
        json!({ "/scenes": null }),
        json!({ "/scenes": null, "/nodes": null }),
        json!({ "/scenes/0/nodes": [0, 1], "/nodes": [{ "mesh": 0 }, { "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } }] }),
        json!({ "/animations": [{ "samplers": [{ "input": 9, "output": 9 }], "channels": [pointer] }] }),
        json!({ "/extensionsRequired": ["KHR_materials_sheen", "VENDOR_new"], "/materials/0/extensions": { "VENDOR_new": 1 } }),
        json!({ "/materials/0": { "extensions": specular } }),
        json!({ "/textures/0": { "extensions": { "EXT_texture_webp": { "source": 0 } } }, "/images/0/uri": picture(ImageFormat::WebP) }),
        json!({ "/textures/0/extensions": { "KHR_texture_basisu": { "source": 9 } } }),
        json!({ "/images": [{ "uri": picture(ImageFormat::Png) }, { "uri": "data:,junk" }], "/textures": [{ "source": 0 }, { "source": 1 }] }),
        json!({ "/accessors/0/count": 4.0, "/nodes/0/camera": 9 }),
        json!({ "/nodes/0": { "mesh": 0, "children": null, "translation": null, "extensions": null } }),
        json!({ "/samplers": [{ "magFilter": null }], "/textures/0/sampler": 0 }),
        json!({ "@/mode": 6, "@/indices": null }),
        json!({ "/nodes/0": { "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1] } }),
    ] {
        println!("{edits}");
        assert_is_red_square(File::square().with(edits).read());
    }
}

#[test]
fn a_text_file_may_have_a_byte_order_mark_and_names_only_the_files_that_it_uses() {
    let file = File::square().with(json!({
        "/buffers": [{ "uri": "a%20b.bin", "byteLength": 86 }],
        "/images": [{ "uri": "used.png" }, { "uri": "unused.png" }],
    }));
    let text = format!("\u{feff}{}", file.json);
    let link = |uri: &str, is_texture| Link { uri: uri.into(), is_texture, is_optional: false };
    assert_eq!(model_outline(text.as_bytes()).unwrap().links, [link("a%20b.bin", false), link("used.png", true)]);
    let image = File::square().read().unwrap().images[0].clone();
    let open = |uri: &str| Some(if uri == "used.png" { image.clone() } else { file.buffer.clone().into() });
    assert_is_red_square(read_model(text.as_bytes(), open));
}

#[test]
fn positions_may_be_quantized_interleaved_or_sparse() {
    let mut file = File::square();
    let shorts = file.accessor(
        "VEC4",
        5122,
        &SQUARE
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[x, y, z]| [x, y, z, 7.0].map(|it| (it * 16_383.5) as i16))
            .collect::<Vec<_>>(),
    );
    let (indices, values) = (file.view(&[1, 2, 3]), file.view(cast_slice(&SQUARE[3..])));
    let sparse = json!({ "count": 3, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    assert_is_red_square(
        file.clone().with(json!({ "/accessors/0/bufferView": null, "/accessors/0/sparse": sparse })).read(),
    );
    let quantized = json!({
        "@/attributes/POSITION": shorts,
        "/accessors/3/type": "VEC3",
        "/accessors/3/normalized": true,
        "/bufferViews/3/byteStride": 8,
        "/nodes/0/scale": [2, 2, 2],
    });
    assert_is_red_square(file.with(quantized).read());
}

#[test]
fn strips_and_loops_become_lists() {
    let mut file = File::square();
    let strip = file.accessor("SCALAR", 5123, &[0_u16, 1, 3, 2]);
    assert_is_red_square(file.clone().with(json!({ "@/mode": 5, "@/indices": strip })).read());
    for (mode, topology, indices) in [
        (0, Topology::Points, &[0, 1, 2, 3][..]),
        (1, Topology::Lines, &[0, 1, 2, 3]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2, 2, 3]),
    ] {
        let model = file.clone().with(json!({ "@/mode": mode, "@/indices": null })).read().unwrap();
        assert_eq!((model.primitives[0].topology, &model.primitives[0].indices[..]), (topology, indices));
        assert!(model.materials[0].is_unlit);
    }
}

#[test]
fn a_material_has_its_metalness_and_its_maps() {
    let model = File::square().with(json!({
        "/materials/0/pbrMetallicRoughness/metallicFactor": 0.25,
        "/materials/0/pbrMetallicRoughness/metallicRoughnessTexture": { "index": 0 },
        "/materials/0/normalTexture": { "index": 0, "texCoord": 3, "scale": 2 },
        "/materials/0/occlusionTexture": { "index": 0, "strength": 0.5 },
    }));
    let model = model.read().unwrap();
    let it = &model.materials[0];
    assert_eq!((it.metallic, it.normal_scale, it.occlusion_strength), (0.25, 2.0, 0.5));
    let maps = [it.metallic_roughness_map, it.normal_map, it.occlusion_map].map(|map| map.unwrap().uv_set);
    assert_eq!((maps, model.images.len()), ([0, 1, 0], 1));
    assert!(matches!(model.decode_data_textures()[..], [Some(_)]));
}

#[test]
fn a_map_that_cannot_be_read_is_left_out() {
    let normal = |texture: Json, image: Json| {
        let images = json!([{ "uri": picture(ImageFormat::Png) }, image]);
        json!({ "/materials/0/normalTexture": { "index": 1 }, "/textures": [{ "source": 0 }, texture], "/images": images })
    };
    for edits in [
        normal(json!({ "source": 1 }), json!({ "bufferView": 0 })),
        normal(json!({ "source": 1 }), json!({ "uri": "missing.png" })),
        normal(json!({ "source": 7 }), json!({})),
        normal(json!({ "extensions": { "KHR_texture_basisu": { "source": 1 } } }), json!({})),
        json!({ "/materials/0/normalTexture": "flat" }),
    ] {
        let file = File::square().with(edits.clone());
        assert!(model_outline(&file.glb()).unwrap().links.iter().all(|link| link.is_optional), "{edits}");
        assert!(file.read().unwrap().decode_data_textures().iter().all(Option::is_none), "{edits}");
        assert_is_red_square(file.read());
    }
}

#[test]
fn each_texture_has_its_own_uv_map_transform_and_sampler() {
    let mut file = File::square();
    let second = file.floats("VEC2", &[1.0, 0.0].repeat(4));
    let transform = json!({ "offset": [0, 5], "rotation": std::f32::consts::FRAC_PI_2, "scale": [3, 1] });
    let model = file.with(json!({
        "@/attributes/TEXCOORD_1": second,
        "/materials/0/pbrMetallicRoughness/baseColorTexture": { "index": 0, "texCoord": 1, "extensions": { "KHR_texture_transform": transform } },
        "/materials/0/emissiveTexture": { "index": 1 },
        "/materials/0/alphaMode": "MASK",
        "/textures": [{ "source": 0, "sampler": 0 }, { "source": 0 }],
        "/samplers": [{ "magFilter": 9728, "minFilter": 9729, "wrapS": 33_071, "wrapT": 33_648 }],
    }));
    let model = model.read().unwrap();
    let uv = |map: Option<TextureMap>, vertex: usize| {
        map.unwrap().transform.transform_point2(model.primitives[0].uvs[map.unwrap().uv_set][vertex]).round()
    };
    let material = &model.materials[0];
    assert_eq!((uv(material.color_map, 0), uv(material.emissive_map, 2)), (vec2(0.0, 2.0), vec2(1.0, 1.0)));
    let plain =
        Texture { image: 0, alpha: Alpha::Ignored, wrap: [Wrap::Repeat; 2], is_pixelated: false, has_mipmaps: true };
    let sampled = Texture {
        image: 0,
        alpha: Alpha::Straight,
        wrap: [Wrap::Clamp, Wrap::Mirror],
        is_pixelated: true,
        has_mipmaps: false,
    };
    assert_eq!((&model.textures[..], model.materials[0].alpha_mode), (&[sampled, plain][..], AlphaMode::Mask(0.5)));
}

#[test]
fn vertex_colors_glass_and_strong_light_are_kept() {
    let mut file = File::square();
    let colors = file.accessor("VEC3", 5121, &[0_u8, 255, 0].repeat(4));
    let extensions = json!({
        "KHR_materials_transmission": { "transmissionFactor": 1 },
        "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
    });
    let edits = json!({
        "@/attributes/COLOR_0": colors,
        "/accessors/3/normalized": true,
        "/materials/0": { "emissiveFactor": [1, 0, 0], "extensions": extensions },
    });
    let model = file.with(edits).read().unwrap();
    let material = &model.materials[0];
    assert_eq!(model.primitives[0].colors, [Vec4::new(0.0, 1.0, 0.0, 1.0); 6]);
    assert_eq!(
        (material.emissive, material.alpha_mode, material.color.w < 0.5),
        (Vec3::X * 4.0, AlphaMode::Blend, true)
    );
}

#[test]
fn instances_are_each_drawn_in_their_node() {
    let mut file = File::square();
    let places = file.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 3.0]);
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    let model = file.with(json!({ "/nodes/0/extensions": instancing, "/nodes/0/scale": [1, 1, 2] })).read().unwrap();
    assert_eq!((bounds(&model), area(&model)), ([[0.0; 3], [2.0, 2.0, 6.0]], [0.0, 0.0, 8.0]));
}

#[test]
fn the_rest_pose_is_morphed_and_skinned_wherever_the_skeleton_is() {
    for scene in [json!([0, 1]), json!([0])] {
        let model = File::rigged().with(json!({ "/scenes/0/nodes": scene })).read().unwrap();
        assert_eq!(bounds(&model), [[0.0, 0.0, 3.0], [2.0, 3.0, 3.0]]);
        assert_eq!((model.clips[0].channels[0].node, &model.clips[0].channels[0].times[..]), (2, &[0.0, 1.0][..]));
    }
}

#[test]
fn a_mesh_may_be_drawn_with_a_large_skin_and_with_none() {
    let mut nodes = vec![json!({}); 300];
    (nodes[0], nodes[1]) = (json!({ "mesh": 0, "skin": 0 }), json!({ "mesh": 0 }));
    let model =
        File::rigged().with(json!({ "/nodes": nodes, "/skins/0/joints": Vec::from_iter(2..300) })).read().unwrap();
    let joints: Vec<_> = model.primitives.iter().map(|it| it.skinning.as_ref().map(|it| it.joints.len())).collect();
    assert_eq!(joints, [Some(2), None]);
}

#[test]
fn a_key_at_a_repeated_time_is_dropped() {
    let mut file = File::rigged();
    let (times, values) =
        (file.floats("SCALAR", &[1.0, 1.0]), file.floats("VEC3", &Vec::from_iter((0..18_u8).map(f32::from))));
    let keys = json!({ "input": times, "output": values, "interpolation": "CUBICSPLINE" });
    let model = file.with(json!({ "/animations/0/samplers/0": keys })).read().unwrap();
    let channel = &model.clips[0].channels[0];
    assert_eq!((channel.interpolation, &channel.values[..]), (Interpolation::Step, &[3.0, 4.0, 5.0][..]));
}
