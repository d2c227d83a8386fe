//! Animations.

use glam::Vec4;
use rustc_hash::FxHashSet;

use super::accessors::Source;
use super::nodes::{Places, unit_rotation};
use super::{Channel, Clip, Interpolation, Node, Property, Result, get, json, require};

/// The clips that move any of `nodes`.
pub fn read(source: &Source, places: &Places, nodes: &[Node]) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for animation in &source.root.animations {
        let (mut channels, mut moved) = (Vec::new(), FxHashSet::default());
        for json::Channel { sampler, target } in &animation.channels {
            let Some(node) = target.node else { continue };
            let Some(node) = *get(places, node, "node")? else { continue };
            let (property, width) = match target.path.as_str() {
                "translation" => (Property::Translation, 3),
                "rotation" => (Property::Rotation, 4),
                "scale" => (Property::Scale, 3),
                "weights" => (Property::MorphWeights, nodes[node].morph_weights.len()),
                _ => continue,
            };
            if width > 0 && moved.insert((node, property)) {
                let keys = get(&animation.samplers, *sampler, "animation sampler")?;
                channels.push(channel(source, keys, node, property, width)?);
            }
        }
        channels.retain(|channel| !channel.times.is_empty());
        if !channels.is_empty() {
            clips.push(Clip { name: animation.name.clone().unwrap_or_default(), channels });
        }
    }
    Ok(clips)
}

fn channel(source: &Source, keys: &json::Keys, node: usize, property: Property, width: usize) -> Result<Channel> {
    let times = source.finite_floats(keys.input, 1, "keyframe times")?;
    let values = source.floats(keys.output, if property == Property::MorphWeights { 1 } else { width }, "keyframes")?;
    let is_cubic = keys.interpolation == Interpolation::CubicSpline;
    let stride = if is_cubic { 3 * width } else { width };
    require(values.len() == times.len() * stride, || {
        format!("accessor {} does not have a value for each keyframe", keys.output.0)
    })?;
    let mut channel =
        Channel { node, property, interpolation: keys.interpolation, times: Vec::new(), values: Vec::new() };
    // Exporters repeat a time to make a jump, and leave NaN where a bone is scaled to nothing.
    for (&time, key) in times.iter().zip(values.chunks(stride)) {
        if channel.times.last().is_none_or(|&last| last < time) && key.iter().all(|number| number.is_finite()) {
            channel.times.push(time);
            channel.values.extend(key);
        }
    }
    if is_cubic && channel.times.len() == 1 {
        (channel.interpolation, channel.values) = (Interpolation::Step, channel.values[width..2 * width].to_vec());
    }
    if property == Property::Rotation && channel.interpolation != Interpolation::CubicSpline {
        channel.values.as_chunks_mut().0.iter_mut().for_each(|it| *it = unit_rotation(Vec4::from_array(*it)).into());
    }
    Ok(channel)
}
