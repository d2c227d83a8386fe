//! Each test changes a few things about one small model.

mod compressed;
mod refused;
mod valid;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytemuck::{Pod, cast_slice};
use glam::Vec3;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{Model, Result, read_model};
use crate::image::tests::encoded;

const SQUARE: [f32; 12] = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 2.0, 0.0, 0.0, 2.0, 0.0];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// A glTF file in the making.
#[derive(Clone, Debug)]
struct File {
    json: Json,
    buffer: Vec<u8>,
}

impl File {
    /// A red square that faces +z. Its accessors are the positions, the indices and a UV map.
    fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 }, "indices": 1, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
            "textures": [{ "source": 0 }],
            "images": [{ "uri": picture(ImageFormat::Png) }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.floats("VEC3", &SQUARE);
        file.accessor("SCALAR", 5121, &[0_u8, 1, 2, 0, 2, 3]);
        file.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0]);
        file
    }

    /// The square, whose top follows node 2, with a morph target that is half on and a clip that lifts that node.
    fn rigged() -> Self {
        let mut file = Self::square();
        let joints = file.accessor("VEC4", 5121, &[[0_u8; 4], [0; 4], [1, 9, 9, 9], [1, 0, 0, 0]].concat());
        let weights = file.floats("VEC4", &[0.5, 0.0, 0.0, 0.0].repeat(4));
        let offsets = file.floats("VEC3", &[0.0, 0.0, 6.0].repeat(4));
        let (times, places) =
            (file.floats("SCALAR", &[0.0, 1.0]), file.floats("VEC3", &[0.0, 1.0, 0.0, 0.0, 9.0, 0.0]));
        file.with(json!({
            "/nodes": [{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "children": [2] }, { "translation": [0, 1, 0] }],
            "/scenes/0/nodes": [0, 1],
            "/skins": [{ "joints": [1, 2] }],
            "/meshes/0/weights": [0.5],
            "@/attributes/JOINTS_0": joints,
            "@/attributes/WEIGHTS_0": weights,
            "@/targets": [{ "POSITION": offsets }],
            "/animations": [{
                "samplers": [{ "input": times, "output": places }],
                "channels": [{ "sampler": 0, "target": { "node": 2, "path": "translation" } }],
            }],
        }))
    }

    fn push(&mut self, list: &str, item: Json) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    fn accessor<T: Pod>(&mut self, shape: &str, component: u32, numbers: &[T]) -> usize {
        let (view, width) =
            (self.view(cast_slice(numbers)), shape.strip_prefix("VEC").map_or(1, |it| it.parse().unwrap()));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": shape, "count": numbers.len() / width }),
        )
    }

    fn floats(&mut self, shape: &str, numbers: &[f32]) -> usize {
        self.accessor(shape, 5126, numbers)
    }

    /// Sets the value at each JSON pointer, or removes it for null. `@` stands for the primitive.
    fn with(mut self, edits: Json) -> Self {
        for (pointer, value) in edits.as_object().unwrap() {
            let pointer = pointer.replace('@', PRIMITIVE);
            let (parent, key) = pointer.rsplit_once('/').unwrap();
            match self.json.pointer_mut(parent).unwrap() {
                Json::Array(items) => items[key.parse::<usize>().unwrap()] = value.clone(),
                Json::Object(fields) if value.is_null() => drop(fields.remove(key)),
                object => object[key] = value.clone(),
            }
        }
        self
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json.as_object_mut().unwrap().entry("buffers").or_insert(json!([{ "byteLength": self.buffer.len() }]));
        let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
        let body = [chunk(b"JSON", json.to_string().as_bytes()), chunk(b"BIN\0", &self.buffer)].concat();
        [b"glTF\x02\0\0\0", &(12 + body.len() as u32).to_le_bytes()[..], &body].concat()
    }

    fn read(&self) -> Result<Model> {
        checked(&self.glb())
    }
}

fn checked(bytes: &[u8]) -> Result<Model> {
    read_model(bytes, |_| None).and_then(|model| model.check_images().map(|()| model))
}

/// A red image, in a URI that gives the wrong media type.
fn picture(format: ImageFormat) -> String {
    let bytes = encoded(RgbaImage::from_pixel(2, 2, Rgba([255, 0, 0, 255])), format);
    format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn bounds(model: &Model) -> [[f32; 3]; 2] {
    model.bounds().unwrap().map(|corner| corner.round().into())
}

/// The sum of each triangle's area times the way that it faces.
fn area(model: &Model) -> [f32; 3] {
    let mut sum = Vec3::ZERO;
    for placement in model.placements() {
        for triangle in model.primitives[placement.primitive].indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| model.position(&placement, vertex));
            sum += (b - a).cross(c - a) * if placement.is_mirrored() { -0.5 } else { 0.5 };
        }
    }
    sum.round().into()
}

#[track_caller]
fn assert_is_red_square(model: Result<Model>) {
    let model = model.unwrap();
    assert_eq!((bounds(&model), area(&model)), ([[0.0; 3], [2.0, 2.0, 0.0]], [0.0, 0.0, 4.0]));
    assert!(model.primitives[0].normals.iter().all(|normal| normal.abs_diff_eq(Vec3::Z, 0.02)));
    let texture = model.materials[model.primitives[0].material].color_map.unwrap().texture;
    assert_eq!(model.decode_textures(None).unwrap()[texture][(0, 0)], Rgba([255, 0, 0, 255]));
}
