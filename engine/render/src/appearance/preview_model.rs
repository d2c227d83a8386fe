//! A model as a few thousand plain triangles, which the CPU can draw small many times a second.

use std::sync::Arc;

use bevy::prelude::*;
use image::RgbaImage;
use rustc_hash::FxHashSet;
use starloom_assets::AssetError;
use starloom_assets::model::{AlphaMode, Model, Primitive, TextureMap};

use super::model::is_team;
use super::preview::{PreviewTexturing, PreviewTriangle, TextureMapping};

const TEXTURE_SIDE: u32 = 128;
/// A model with more triangles has its corners moved onto a grid, which leaves most of them with no area.
const DETAILED: usize = 20_000;
/// Cells along the model's longest side. A line or a point is one cell thick.
const GRID_CELLS: f32 = 96.0;
const MAX_FACES: usize = 100_000;

/// Three of a primitive's vertices, each with where it is drawn.
type Triangle = [(u32, Vec3); 3];

pub fn faces(model: &Model) -> Result<Vec<PreviewTriangle>, AssetError> {
    let images: Vec<_> = model.decode_textures(Some(TEXTURE_SIDE))?.into_iter().map(Arc::new).collect();
    let placements = model.placements();
    let count: usize = placements.iter().map(|it| model.primitives[it.primitive].indices.len() / 3).sum();
    let cell = model.bounds().map_or(0.0, |[least, most]| (most - least).max_element() / GRID_CELLS);
    let (mut faces, mut seen) = (Vec::new(), FxHashSet::default());
    for placement in &placements {
        let primitive = &model.primitives[placement.primitive];
        let is_double_sided = model.materials[primitive.material].is_double_sided;
        let corner = |vertex| (vertex, model.position(placement, vertex));
        for shape in primitive.indices.chunks(primitive.topology.corners()) {
            if faces.len() >= MAX_FACES {
                return Ok(faces);
            }
            let mut add = |triangle| faces.push(face(model, &images, primitive, triangle));
            let &[a, b, c] = shape else {
                thicken(corner(shape[0]), corner(shape[shape.len() - 1]), cell).into_iter().for_each(add);
                continue;
            };
            let mut triangle = if placement.is_mirrored() { [a, c, b] } else { [a, b, c] }.map(corner);
            if count > DETAILED {
                let [a, b, c] = triangle.map(|(_, at)| (at / cell).round().as_ivec3());
                if a == b || b == c || c == a || !seen.insert([a, b, c]) {
                    continue;
                }
                [triangle[0].1, triangle[1].1, triangle[2].1] = [a, b, c].map(|at| at.as_vec3() * cell);
            }
            add(triangle);
            if is_double_sided {
                triangle.reverse();
                add(triangle);
            }
        }
    }
    Ok(faces)
}

/// A thin tetrahedron along a line, or a small one at a point.
fn thicken((first, from): (u32, Vec3), (last, to): (u32, Vec3), width: f32) -> [Triangle; 4] {
    let along = (to - from).normalize_or(Vec3::Z);
    let across = along.any_orthonormal_vector() * width;
    let (up, (from, to)) = (along.cross(across), (from - along * width / 2.0, to + along * width / 2.0));
    let [a, b, c, d] = [(first, from + across), (first, from - across), (last, to + up), (last, to - up)];
    [[a, b, c], [b, a, d], [a, c, d], [b, d, c]]
}

fn face(model: &Model, images: &[Arc<RgbaImage>], primitive: &Primitive, triangle: Triangle) -> PreviewTriangle {
    let (material, vertices) = (&model.materials[primitive.material], triangle.map(|(vertex, _)| vertex as usize));
    let mapping = |TextureMap { texture, uv_set, transform }| {
        let uv =
            |vertex| primitive.uvs[uv_set].get(vertex).map_or(Vec2::splat(0.5), |&uv| transform.transform_point2(uv));
        TextureMapping { image: images[texture].clone(), wrap: model.textures[texture].wrap, uvs: vertices.map(uv) }
    };
    let (opacity, cutoff) = match material.alpha_mode {
        AlphaMode::Opaque => (1.0, Some(0.0)),
        AlphaMode::Mask(cutoff) => (1.0, Some(cutoff / material.color.w)),
        AlphaMode::Blend => (material.color.w, None),
    };
    let srgb = |color: &Vec4| Srgba::from(LinearRgba::from_vec4(*color)).to_vec4();
    let pattern = PreviewTexturing {
        colors: vertices.map(|vertex| primitive.colors.get(vertex).map_or(Vec4::ONE, srgb)),
        color_texture: material.color_map.map(mapping),
        glow_texture: material.emissive_map.map(mapping),
        cutoff,
    };
    let is_plain = material.color_map.or(material.emissive_map).is_none() && primitive.colors.is_empty();
    PreviewTriangle {
        corners: triangle.map(|(_, at)| at),
        color: material.color.truncate(),
        glow: material.emissive,
        is_team: is_team(material),
        is_unlit: material.is_unlit,
        opacity,
        pattern: if is_plain { None } else { Some(pattern.into()) },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thickened_line_faces_outward() {
        for triangle in thicken((0, Vec3::NEG_ONE), (1, Vec3::ONE), 0.1) {
            let [a, b, c] = triangle.map(|(_, at)| at);
            assert!(a.dot(b.cross(c)) > 0.0);
        }
    }
}
