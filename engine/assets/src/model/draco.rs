//! `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};

use super::accessors::{Component, Source};
use super::json::{Accessor, Draco};
use super::{Budget, Result, damaged};

/// About what the decoder holds for each triangle while it works.
const BYTES_PER_FACE: usize = 128;

/// A primitive that has been decompressed.
pub struct Decoded<'a> {
    description: &'a Draco,
    mesh: Mesh,
}

impl<'a> Decoded<'a> {
    pub fn new(source: &Source, description: &'a Draco) -> Result<Self> {
        let (bytes, budget) = (source.view(description.buffer_view)?, &source.budget);
        let limits = DecodeLimits::default()
            .with_max_faces((budget.left() / BYTES_PER_FACE) as u64)
            .with_max_decoded_bytes(budget.left() as u64);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh).map_err(|error| {
            match error.kind() {
                ErrorKind::LimitExceeded => Budget::exceeded(),
                _ => damaged(format!("its Draco data does not decode: {error}")),
            }
        })?;
        budget.spend(mesh.num_faces(), size_of::<[u32; 3]>())?;
        // Attributes that go unused were decoded too, and one stream may be named any number of times.
        (0..mesh.num_attributes()).try_for_each(|id| budget.spend(mesh.attribute(id).buffer().data_size(), 1))?;
        Ok(Self { description, mesh })
    }

    pub fn triangles(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// An attribute's numbers, `width` to a vertex, unless it is not among those that were compressed.
    pub fn floats(&self, name: &str, accessor: &Accessor, width: usize, budget: &Budget) -> Result<Option<Vec<f32>>> {
        let Some(id) = self.description.attributes.get(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id.0 as u32);
        let attribute = attribute.ok_or_else(|| damaged(format!("its Draco data lacks {name}")))?;
        budget.spend(self.mesh.num_points(), width * size_of::<f32>())?;
        let mut numbers = attribute.read_f32s(self.mesh.num_points(), width);
        if accessor.normalized && attribute.data_type() != DataType::Float32 {
            Component::of(accessor.component_type)?.normalize(&mut numbers);
        }
        Ok(Some(numbers))
    }
}
