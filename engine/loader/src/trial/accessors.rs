//! Checks that a model's numbers are all there, and of the types that their uses need.

use std::borrow::Cow;

use gltf::accessor::DataType::{self, F32, I8, I16, U8, U16, U32};
use gltf::accessor::Dimensions::{self, Mat4, Scalar, Vec3, Vec4};
use gltf::animation::{Channel, Interpolation, Property};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Primitive, Semantic};
use starloom_pack::limits::ASSET_BYTES;

use super::AssetError;
use super::model::{refuse, require};

/// The most morph targets of one mesh that Bevy can draw.
const MOST_TARGETS: usize = 256;

pub(super) fn check(document: &Document, buffers: &[Cow<[u8]>]) -> Result<(), AssetError> {
    for view in document.views() {
        let end = view.offset().checked_add(view.length());
        require(end.is_some_and(|end| end <= view.buffer().length()), || {
            format!("buffer view {} is past its buffer's end", view.index())
        })?;
    }
    for accessor in document.accessors() {
        require(fits(&accessor), || format!("accessor {} is empty, or past the end of its data", accessor.index()))?;
    }
    let primitives = || document.meshes().flat_map(|mesh| mesh.primitives());
    // Meshes can share their data, but each is unpacked by itself.
    let targets = primitives()
        .flat_map(|primitive| primitive.morph_targets().filter_map(|target| target.positions()).collect::<Vec<_>>());
    let used = primitives().flat_map(|primitive| {
        primitive.attributes().map(|(_, data)| data).chain(primitive.indices()).collect::<Vec<_>>()
    });
    let unpacked: u64 = used.chain(targets).map(|accessor| (accessor.count() * accessor.size()) as u64).sum();
    require(unpacked <= 2 * ASSET_BYTES, || "its meshes unpack to over 1 GiB".into())?;
    for mesh in document.meshes() {
        let targets = mesh
            .primitives()
            .map(|primitive| primitive.morph_targets().len())
            .chain(mesh.weights().map(<[f32]>::len))
            .max();
        require(targets <= Some(MOST_TARGETS), || {
            format!("mesh {} has over {MOST_TARGETS} morph targets", mesh.index())
        })?;
    }
    primitives().try_for_each(|primitive| check_primitive(&primitive, buffers))?;
    check_skins(document, buffers)?;
    document
        .animations()
        .flat_map(|animation| animation.channels())
        .try_for_each(|channel| check_channel(&channel, buffers))
}

fn fits(accessor: &Accessor) -> bool {
    let spans = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end =
            count.checked_sub(1).and_then(|gaps| gaps.checked_mul(stride)?.checked_add(size)?.checked_add(offset));
        stride >= size && end.is_some_and(|end| end <= view.length())
    };
    let (count, size) = (accessor.count(), accessor.size());
    (1..=ASSET_BYTES as usize / size).contains(&count)
        && accessor.view().is_none_or(|view| spans(view, accessor.offset(), count, size))
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            spans(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && spans(values.view(), values.offset(), sparse.count(), size)
        })
}

fn expect(accessor: &Accessor, shape: Dimensions, types: &[DataType], role: &str) -> Result<(), AssetError> {
    let is_right = accessor.dimensions() == shape
        && types.contains(&accessor.data_type())
        && !(accessor.normalized() && accessor.data_type() == F32);
    require(is_right, || format!("accessor {} has the wrong type for {role}", accessor.index()))
}

fn check_primitive(primitive: &Primitive, buffers: &[Cow<[u8]>]) -> Result<(), AssetError> {
    require(!matches!(primitive.mode(), Mode::LineLoop | Mode::TriangleFan), || {
        "it has a triangle fan or a line loop".into()
    })?;
    let Some(positions) = primitive.get(&Semantic::Positions) else { return refuse("a mesh has no positions") };
    let vertices = positions.count();
    let morphs = primitive
        .morph_targets()
        .flat_map(|target| [target.positions(), target.normals(), target.tangents()])
        .flatten();
    let is_empty =
        |target: gltf::mesh::MorphTarget| target.positions().or(target.normals()).or(target.tangents()).is_none();
    require(!primitive.morph_targets().any(is_empty), || "a morph target is empty".into())?;
    for (semantic, accessor) in primitive.attributes().chain(morphs.map(|accessor| (Semantic::Positions, accessor))) {
        require(accessor.count() == vertices, || {
            format!("accessor {} does not have one value for each vertex", accessor.index())
        })?;
        match semantic {
            Semantic::Positions | Semantic::Normals => expect(&accessor, Vec3, &[F32], "positions or normals")?,
            Semantic::Joints(0) => {
                expect(&accessor, Vec4, if accessor.normalized() { &[] } else { &[U8, U16] }, "joints")?
            }
            Semantic::Weights(0) => {
                expect(&accessor, Vec4, if accessor.normalized() { &[U8, U16] } else { &[F32] }, "weights")?
            }
            _ => {}
        }
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &**data));
    require(reader.read_positions().into_iter().flatten().flatten().all(f32::is_finite), || {
        "a vertex is at NaN or infinity".into()
    })?;
    primitive.indices().iter().try_for_each(|indices| expect(indices, Scalar, &[U8, U16, U32], "indices"))?;
    let mut indices = reader.read_indices().into_iter().flat_map(|indices| indices.into_u32());
    require(indices.all(|index| (index as usize) < vertices), || "a triangle uses a vertex that is not there".into())?;
    let corners = primitive.indices().map_or(vertices, |indices| indices.count());
    require(primitive.mode() != Mode::Triangles || corners.is_multiple_of(3), || "a triangle lacks a corner".into())
}

/// A mesh with joints must be drawn with a skin that has them, and one with none must be drawn without.
fn check_skins(document: &Document, buffers: &[Cow<[u8]>]) -> Result<(), AssetError> {
    for skin in document.skins() {
        let Some(matrices) = skin.inverse_bind_matrices() else { continue };
        expect(&matrices, Mat4, &[F32], "a skin")?;
        require(matrices.count() >= skin.joints().len(), || {
            format!("skin {} has fewer matrices than joints", skin.index())
        })?;
    }
    let mut fewest_joints = vec![None::<usize>; document.meshes().len()];
    for (mesh, skin) in document.nodes().filter_map(|node| node.mesh().zip(node.skin())) {
        let fewest = &mut fewest_joints[mesh.index()];
        *fewest = Some(fewest.unwrap_or(usize::MAX).min(skin.joints().len()));
    }
    let mut unskinned = document.nodes().filter(|node| node.skin().is_none()).filter_map(|node| node.mesh());
    require(unskinned.all(|mesh| fewest_joints[mesh.index()].is_none()), || {
        "a mesh is used both with a skin and without".into()
    })?;
    for (mesh, joints) in document.meshes().zip(fewest_joints).filter_map(|(mesh, joints)| Some((mesh, joints?))) {
        let is_bound = |primitive: Primitive| {
            let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &**data));
            let bindings = reader.read_joints(0).zip(reader.read_weights(0));
            bindings.is_some_and(|(bound, weights)| {
                let mut pulls = bound.into_u16().flatten().zip(weights.into_f32().flatten());
                pulls.all(|(joint, weight)| usize::from(joint) < joints || weight == 0.0)
            })
        };
        require(mesh.primitives().all(is_bound), || {
            format!("mesh {} lacks weights, or uses a joint that its skin lacks", mesh.index())
        })?;
    }
    Ok(())
}

fn check_channel(channel: &Channel, buffers: &[Cow<[u8]>]) -> Result<(), AssetError> {
    let (sampler, target) = (channel.sampler(), channel.target());
    let (times, values) = (sampler.input(), sampler.output());
    expect(&times, Scalar, &[F32], "an animation's times")?;
    let morphs =
        target.node().mesh().and_then(|mesh| mesh.primitives().map(|primitive| primitive.morph_targets().len()).max());
    let (shape, types, width): (_, &[DataType], _) = match target.property() {
        Property::Translation | Property::Scale => (Vec3, &[F32], 1),
        Property::Rotation => (Vec4, &[F32, I8, U8, I16, U16], 1),
        Property::MorphTargetWeights => (Scalar, &[F32, I8, U8, I16, U16], morphs.unwrap_or(0)),
    };
    expect(&values, shape, types, "an animation's values")?;
    let each = if sampler.interpolation() == Interpolation::CubicSpline { 3 * width } else { width };
    require(values.count() == times.count() * each, || {
        format!("accessor {} does not have a value for each keyframe", values.index())
    })?;
    let reader = channel.reader(|buffer| buffers.get(buffer.index()).map(|data| &**data));
    require(reader.read_inputs().into_iter().flatten().all(f32::is_finite), || {
        "a keyframe is at NaN or infinity".into()
    })
}
