//! Gathers flat-shaded triangles, and textured quads, into meshes.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

/// What a vertex carries besides its place. Each variant in `pixel_lit.wgsl` says what the numbers mean to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct VertexData {
    pub color: Vec4,
    pub extra: Vec2,
}

impl VertexData {
    /// An opaque color with no glow.
    pub fn plain(color: Vec3) -> Self {
        Self { color: color.extend(1.0), extra: Vec2::ZERO }
    }
}

/// A mesh of flat faces in the making.
#[derive(Clone, Default)]
pub struct FlatMesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    corner_data: Vec<VertexData>,
    indices: Vec<u32>,
}

impl FlatMesh {
    /// Adds a flat, convex face whose corners run counterclockwise as seen from outside. One of no area is left out.
    pub fn face(&mut self, corners: &[Vec3], vertex_data: VertexData) {
        let fan = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
        if let Some(normal) = fan.sum::<Vec3>().try_normalize() {
            self.face_toward(normal, corners.iter().map(|&corner| (corner, vertex_data)));
        }
    }

    /// Adds a face that is lit as if it faced `normal`, with vertex data for each corner.
    pub fn face_toward(&mut self, normal: Vec3, corners: impl IntoIterator<Item = (Vec3, VertexData)>) {
        let first = self.positions.len() as u32;
        for (position, vertex_data) in corners {
            self.positions.push(position);
            self.normals.push(normal);
            self.corner_data.push(vertex_data);
        }
        self.indices.extend((first + 2..self.positions.len() as u32).flat_map(|last| [first, last - 1, last]));
    }

    /// Adds a face like [`face`](Self::face), as a grid of cells no narrower than `cell_size`, so that light which is
    /// worked out only at corners can pool on it.
    pub fn fine_face(&mut self, corners: &[Vec3], vertex_data: VertexData, cell_size: f32) {
        let cells = |one: f32, other: f32| ((one.max(other) / cell_size) as u32).clamp(1, 32);
        let fan = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
        let Some(normal) = fan.sum::<Vec3>().try_normalize() else { return };
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let mut grid = |[a, b, c, d]: [Vec3; 4]| {
            let cells = [cells(a.distance(b), d.distance(c)), cells(a.distance(d), b.distance(c))];
            self.grid(cells, vertex_data, |across, up| (a.lerp(b, across).lerp(d.lerp(c, across), up), normal));
        };
        match *corners {
            [a, b, c, d] => grid([a, b, c, d]),
            // One that is long and thin, as the side of a beveled bar is, is left as it is.
            _ if corners.iter().all(|corner| corner.distance(middle) > 2.0 * cell_size) && corners.len() > 4 => {
                corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(&a, &b)| grid([a, b, middle, middle]));
            }
            _ => self.face(corners, vertex_data),
        }
    }

    /// Adds a grid of `cells` that share their corners. `corner` gives a place and a normal for each fraction of the
    /// way to the right and up, as seen from outside.
    pub fn grid(&mut self, cells: [u32; 2], vertex_data: VertexData, corner: impl Fn(f32, f32) -> (Vec3, Vec3)) {
        let (first, [columns, rows]) = (self.positions.len() as u32, cells);
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (position, normal) = corner(column as f32 / columns as f32, row as f32 / rows as f32);
            self.positions.push(position);
            self.normals.push(normal);
            self.corner_data.push(vertex_data);
            if row < rows && column < columns {
                let (here, above) = (first + row * (columns + 1) + column, first + (row + 1) * (columns + 1) + column);
                self.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
            }
        }
    }

    /// Adds a face that is seen from both sides, and lit as its front is.
    pub fn two_sided_face(&mut self, corners: [Vec3; 4], vertex_data: VertexData) {
        let front = self.indices.len();
        self.face(&corners, vertex_data);
        let back = self.indices.len();
        self.indices.extend_from_within(front..);
        self.indices[back..].reverse();
    }

    /// Adds a copy of `other`, moved, turned and evenly scaled, and with its colors multiplied by `shade`.
    pub fn append(&mut self, other: &Self, transform: Transform, shade: f32) {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions.iter().map(|&position| transform * position));
        self.normals.extend(other.normals.iter().map(|&normal| transform.rotation * normal));
        let shade = Vec3::splat(shade).extend(1.0);
        self.corner_data.extend(
            other.corner_data.iter().map(|&vertex_data| VertexData { color: vertex_data.color * shade, ..vertex_data }),
        );
        self.indices.extend(other.indices.iter().map(|index| first + index));
    }

    /// Has every face lit as if it were turned part of the way toward `direction`.
    pub fn lean_toward(&mut self, direction: Vec3) {
        self.normals.iter_mut().for_each(|normal| *normal = (*normal + direction).normalize_or(*normal));
    }

    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices.as_chunks().0.iter().map(|corners| corners.map(|at| self.positions[at as usize]))
    }

    /// The mesh, unless there is nothing in it.
    pub fn build(&self) -> Option<Mesh> {
        let (colors, extras) =
            self.corner_data.iter().map(|vertex_data| (vertex_data.color, vertex_data.extra)).unzip();
        let mesh = mesh(self.positions.clone(), extras, colors, self.indices.clone());
        (!self.indices.is_empty()).then(|| mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals.clone()))
    }

    /// The space inside the faces, which is less than 0 if they are inside out.
    #[cfg(test)]
    pub fn volume(&self) -> f32 {
        self.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }
}

/// A mesh of sprites in the making.
#[derive(Default)]
pub struct SpriteMesh {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
}

impl SpriteMesh {
    /// All of a texture.
    pub const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

    /// Adds the part `uv` of the texture, reaching `right` and `up` from `center`.
    pub fn square(&mut self, center: Vec3, [right, up]: [Vec3; 2], uv: Rect, color: Vec4) {
        self.strip([center + up, center - up], [right; 2], uv, [color; 2]);
    }

    /// Adds the part `uv` of the texture, from its top at one end to its bottom at the other.
    pub fn strip(&mut self, ends: [Vec3; 2], sides: [Vec3; 2], uv: Rect, colors: [Vec4; 2]) {
        self.quad([ends[0] - sides[0], ends[0] + sides[0], ends[1] + sides[1], ends[1] - sides[1]], uv, colors);
    }

    /// Adds the part `uv` of the texture, clockwise from its top left, with a color for its top and one for its bottom.
    pub fn quad(&mut self, corners: [Vec3; 4], uv: Rect, colors: [Vec4; 2]) {
        self.positions.extend(corners);
        self.uvs.extend([uv.min, vec2(uv.max.x, uv.min.y), uv.max, vec2(uv.min.x, uv.max.y)]);
        self.colors.extend([colors[0], colors[0], colors[1], colors[1]]);
    }

    pub fn quad_count(&self) -> usize {
        self.positions.len() / 4
    }

    /// The mesh, unless there is nothing in it. The quads are gone afterward, and their room is kept.
    pub fn take_mesh(&mut self) -> Option<Mesh> {
        let indices = (0..self.positions.len() as u32 / 4).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|at| quad * 4 + at));
        let (positions, uvs) = (self.positions.drain(..).collect::<Vec<_>>(), self.uvs.drain(..).collect());
        (!positions.is_empty()).then(|| mesh(positions, uvs, self.colors.drain(..).collect(), indices.collect()))
    }
}

fn mesh(positions: Vec<Vec3>, uvs: Vec<Vec2>, colors: Vec<Vec4>, indices: Vec<u32>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_indices(Indices::U32(indices))
}
