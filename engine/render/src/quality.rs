//! How much the picture may cost.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use serde::{Deserialize, Serialize};
use wgpu_types::DeviceType;

/// How finely the scene is drawn. It is there from `PreStartup` on, and can change at any time.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Playable with no graphics card.
    Low,
    /// Lit pixel by pixel, with every map of a material and smooth edges.
    Medium,
    /// Also with shadow maps and bloom.
    High,
}

/// Whether the CPU stands in for a graphics card.
pub fn is_software(adapter: Option<&RenderAdapterInfo>) -> bool {
    adapter.is_none_or(|adapter| adapter.device_type == DeviceType::Cpu)
}
