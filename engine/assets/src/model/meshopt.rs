//! `EXT_meshopt_compression`, and `KHR_meshopt_compression` which grew out of it.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::json::Meshopt;

/// The library learns the size of a vertex from its type.
#[derive(Clone)]
#[repr(transparent)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

/// A view's bytes, unless its data or its description is damaged. The library trusts the counts and strides.
pub fn decode(view: &Meshopt, bytes: &[u8]) -> Option<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", _) if stride.is_multiple_of(4) => {
            let mut words = vertices(bytes, count, stride / 4)?;
            filter(&mut words, view.filter.as_deref().unwrap_or("NONE"), stride)?;
            as_bytes(Some(words))
        }
        ("TRIANGLES", _) if !count.is_multiple_of(3) => None,
        ("TRIANGLES", 2) => as_bytes(meshopt::decode_index_buffer::<u16>(bytes, count).ok()),
        ("TRIANGLES", 4) => as_bytes(meshopt::decode_index_buffer::<u32>(bytes, count).ok()),
        ("INDICES", 2) => as_bytes(meshopt::decode_index_sequence::<u16>(bytes, count).ok()),
        ("INDICES", 4) => as_bytes(meshopt::decode_index_sequence::<u32>(bytes, count).ok()),
        _ => None,
    }
}

fn as_bytes<T: Pod>(values: Option<Vec<T>>) -> Option<Vec<u8>> {
    Some(cast_slice(&values?).to_vec())
}

fn vertices(bytes: &[u8], count: usize, words: usize) -> Option<Vec<u32>> {
    fn of<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count).ok()?;
        Some(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
    }
    macro_rules! by_size {
        ($($size:literal)*) => {
            match words {
                $($size => of::<$size>(bytes, count),)*
                _ => None,
            }
        };
    }
    by_size!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}

fn filter(words: &mut [u32], name: &str, stride: usize) -> Option<()> {
    match (name, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return None,
    }
    Some(())
}
