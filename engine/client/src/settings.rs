//! What a player has chosen in Settings.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_render::Quality;

pub const SCALES: RangeInclusive<f32> = 0.7..=1.4;
pub const SENSITIVITIES: RangeInclusive<f32> = 0.2..=3.0;

/// A player's settings. Change this resource and the change is applied and saved.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Without one, the system's.
    pub language: Option<String>,
    /// Without one, what suits the graphics card.
    pub quality: Option<Quality>,
    pub fullscreen: bool,
    pub interface_scale: f32,
    pub sensitivity: f32,
    pub invert_look: bool,
    pub hints: bool,
    pub volumes: Volumes,
    /// By control, where it is not the default.
    pub keys: BTreeMap<String, Key>,
    pub gamepad: BTreeMap<String, GamepadButton>,
}

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Volumes {
    pub master: f32,
    pub music: f32,
    pub effects: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 0.8, music: 0.5, effects: 1.0 }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: None,
            quality: None,
            fullscreen: false,
            interface_scale: 1.0,
            sensitivity: 1.0,
            invert_look: false,
            hints: true,
            volumes: default(),
            keys: default(),
            gamepad: default(),
        }
    }
}

/// A key or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a key is named like \"KeyW\" or \"Space\", and a mouse button like \"Left\"")]
pub enum Key {
    Board(KeyCode),
    Mouse(MouseButton),
}
