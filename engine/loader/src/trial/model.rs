//! glTF. The `gltf` crate checks that indices are in range, and Bevy takes nearly all the rest on trust.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine;
use gltf::json::validation::Checked;
use gltf::{Document, Gltf, Semantic, json};

use super::{AssetError, AssetFormat, Link, accessors, image};

/// Bevy walks nodes by recursion.
const DEEPEST: usize = 128;
/// The most joints of one skin that Bevy can draw.
const MOST_JOINTS: usize = 256;

pub(super) fn refuse<T>(why: impl std::fmt::Display) -> Result<T, AssetError> {
    Err(AssetError::damaged("model", why))
}

pub(super) fn require(holds: bool, why: impl FnOnce() -> String) -> Result<(), AssetError> {
    if holds { Ok(()) } else { refuse(why()) }
}

/// Checks a model's structure, and lists the files that it needs.
pub(super) fn links(bytes: &[u8]) -> Result<Vec<Link>, AssetError> {
    let gltf = parse(bytes)?;
    check_nodes(&gltf)?;
    let root = gltf.as_json();
    let buffers = root.buffers.iter().map(|buffer| (&buffer.uri, false));
    let used = used_images(&gltf).into_iter().map(|index| (&root.images[index].uri, true));
    let mut links = Vec::new();
    for (uri, is_texture) in buffers.chain(used).filter_map(|(uri, is_texture)| Some((uri.as_ref()?, is_texture))) {
        if !decoded(uri)?.starts_with("data:") {
            links.push(Link { uri: uri.clone(), is_texture });
        }
    }
    Ok(links)
}

/// Checks a model's data. `external` has the buffers that [`links`] listed.
pub(super) fn check(bytes: &[u8], external: &[Arc<[u8]>]) -> Result<(), AssetError> {
    let gltf = parse(bytes)?;
    let (mut external, mut buffers) = (external.iter(), Vec::new());
    for buffer in gltf.buffers() {
        let data = match buffer.source() {
            gltf::buffer::Source::Bin => gltf.blob.as_deref().map(Cow::from),
            gltf::buffer::Source::Uri(uri) => match embedded(uri)? {
                Some((media, data)) if ["application/octet-stream", "application/gltf-buffer"].contains(&&*media) => {
                    Some(data.into())
                }
                Some((media, _)) => return refuse(format!("buffer {} is embedded as `{media}`", buffer.index())),
                None => external.next().map(|data| Cow::from(&**data)),
            },
        };
        let data = data.filter(|data| data.len() >= buffer.length());
        buffers.push(data.map_or_else(|| refuse(format!("buffer {} is missing or cut off", buffer.index())), Ok)?);
    }
    accessors::check(&gltf, &buffers)?;
    used_images(&gltf).into_iter().try_for_each(|index| check_image(&gltf, index, &buffers))
}

fn parse(bytes: &[u8]) -> Result<Gltf, AssetError> {
    let unchecked = Gltf::from_slice_without_validation(bytes).or_else(refuse)?;
    let root = unchecked.document.into_json();
    if let Some(extension) =
        root.extensions_required.iter().find(|name| !json::extensions::ENABLED_EXTENSIONS.contains(&name.as_str()))
    {
        let refusal = AssetError::damaged("model", format!("it needs the glTF extension `{extension}`"));
        return Err(AssetError {
            help: "export it again without compression, and with PNG or JPEG textures",
            ..refusal
        });
    }
    // The crate's own validation follows this index before it checks it.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut positions =
        primitives.filter_map(|primitive| primitive.attributes.get(&Checked::Valid(Semantic::Positions)));
    require(positions.all(|index| index.value() < root.accessors.len()), || "a mesh's positions are missing".into())?;
    let has_data =
        |image: &json::Image| if image.buffer_view.is_some() { image.mime_type.is_some() } else { image.uri.is_some() };
    require(root.images.iter().all(has_data), || "an image has no data".into())?;
    let has_lens = |camera: &json::Camera| match camera.type_ {
        Checked::Valid(json::camera::Type::Orthographic) => camera.orthographic.is_some(),
        _ => camera.perspective.is_some(),
    };
    require(root.cameras.iter().all(has_lens), || "a camera has no projection".into())?;
    let is_sound = |channel: &json::animation::Channel| {
        channel.target.node.value() < root.nodes.len() && channel.target.path != Checked::Invalid
    };
    require(root.animations.iter().flat_map(|animation| &animation.channels).all(is_sound), || {
        "an animation moves something that is not there".into()
    })?;
    let document = Document::from_json(root).or_else(|error| refuse(format!("{:.300}", error.to_string())))?;
    Ok(Gltf { document, blob: unchecked.blob })
}

fn used_images(document: &Document) -> std::collections::BTreeSet<usize> {
    document.textures().map(|texture| texture.source().index()).collect()
}

fn decoded(uri: &str) -> Result<Cow<'_, str>, AssetError> {
    percent_encoding::percent_decode_str(uri)
        .decode_utf8()
        .or_else(|_| refuse(format!("the path `{uri:.100}` is not UTF-8")))
}

/// The media type and bytes of a `data:` URI.
fn embedded(uri: &str) -> Result<Option<(String, Vec<u8>)>, AssetError> {
    let uri = decoded(uri)?;
    let Some(uri) = uri.strip_prefix("data:") else { return Ok(None) };
    let Some((media, data)) = uri.split_once(',') else { return refuse("its embedded data is cut off") };
    let Some(media) = media.strip_suffix(";base64") else { return Ok(Some((media.into(), data.into()))) };
    let data =
        base64::engine::general_purpose::STANDARD.decode(data).or_else(|_| refuse("its embedded data is damaged"))?;
    Ok(Some((media.into(), data)))
}

fn check_image(document: &Document, index: usize, buffers: &[Cow<[u8]>]) -> Result<(), AssetError> {
    let bytes = match document.images().nth(index).map(|image| image.source()) {
        Some(gltf::image::Source::View { view, .. }) => {
            Cow::from(&buffers[view.buffer().index()][view.offset()..][..view.length()])
        }
        Some(gltf::image::Source::Uri { uri, .. }) => match embedded(uri)? {
            Some((_, bytes)) => bytes.into(),
            None => return Ok(()),
        },
        None => return Ok(()),
    };
    match AssetFormat::of(&bytes) {
        format @ (AssetFormat::Png | AssetFormat::Jpeg) => image::decode(&bytes, format).map_err(|refusal| {
            AssetError { message: format!("in image {index} of this model: {}", refusal.message), ..refusal }
        }),
        _ => refuse(format!("image {index} is neither PNG nor JPEG")),
    }
}

/// The nodes must form trees of a sane depth, and each skin's joints must be in the scene that uses it.
fn check_nodes(document: &Document) -> Result<(), AssetError> {
    let mut parents = vec![None; document.nodes().len()];
    for (parent, child) in
        document.nodes().flat_map(|node| node.children().map(move |child| (node.index(), child.index())))
    {
        require(parents[child].replace(parent).is_none(), || format!("node {child} has two parents"))?;
    }
    for node in 0..parents.len() {
        let depth = std::iter::successors(Some(node), |&node| parents[node]).take(DEEPEST + 1).count();
        require(depth <= DEEPEST, || format!("its nodes form a cycle, or are over {DEEPEST} deep"))?;
    }
    for skin in document.skins() {
        let (index, joints) = (skin.index(), skin.joints().len());
        require((1..=MOST_JOINTS).contains(&joints), || {
            format!("skin {index} has {joints} joints, and 1 to {MOST_JOINTS} can be drawn")
        })?;
    }
    for scene in document.scenes() {
        let (mut waiting, mut members) = (scene.nodes().collect::<Vec<_>>(), std::collections::BTreeMap::new());
        while let Some(node) = waiting.pop() {
            waiting.extend(node.children());
            let index = node.index();
            require(members.insert(index, node).is_none(), || format!("node {index} is in a scene twice"))?;
        }
        let mut joints = members.values().filter_map(gltf::Node::skin).flat_map(|skin| skin.joints());
        require(joints.all(|joint| members.contains_key(&joint.index())), || {
            "a skin has a joint outside its scene".into()
        })?;
    }
    Ok(())
}
