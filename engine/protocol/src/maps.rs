//! What scripts put on the galaxy map and the system map. The maps themselves are the window's.

use serde::{Deserialize, Serialize};
use starloom_kinds::Color;

use crate::{Text, Widget, WidgetSize};

/// A star, or a planet or moon of its system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MapLocation {
    /// The star's index, from 0.
    pub star: u32,
    /// The planet's place in its system, from 1.
    pub planet: Option<u32>,
    /// The moon's place about that planet, from 1.
    pub moon: Option<u32>,
}

/// One of the two maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Map {
    /// The whole galaxy.
    Galaxy,
    /// The system of this star.
    System(u32),
}

/// What a script has last asked a player's maps to show. The player is free to look elsewhere afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapRequest {
    /// Counts the requests, so that the window acts on each once. 0 is none yet.
    pub serial: u32,
    /// The map to open; without one, they shut.
    pub map: Option<Map>,
    /// The star that the galaxy map centers on.
    pub center: Option<u32>,
    /// How far from its center the galaxy map reaches, in the galaxy's units.
    pub reach: Option<f32>,
}

/// A marker, route or panel on the maps. One on a planet shows in its system, and not on the galaxy map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// Where it is, or where its route starts.
    pub at: MapLocation,
    /// Where its route ends, if it is one.
    pub to: Option<MapLocation>,
    /// The ticks at which its shape leaves `at` and reaches `to`. Without these it stays at `at`.
    pub journey: Option<[f64; 2]>,
    /// What is drawn there.
    pub shape: MarkShape,
    /// The radius of a circle round it on the galaxy map, in the galaxy's units.
    pub range: Option<f32>,
    /// The color of all of it.
    pub color: Option<Color>,
    /// The size of its shape and the width of its route, as a multiple of the usual.
    pub scale: f32,
    /// Words beside it.
    pub label: Option<Text>,
    /// A widget pinned beside it.
    pub panel: Option<Widget>,
}

/// What a mark looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MarkShape {
    /// Only its route, range, label or panel.
    None,
    /// A circle round the place.
    Ring,
    /// A filled spot.
    Dot,
    /// An outlined square on its corner.
    Diamond,
    /// A triangle, which points along its route.
    Arrow,
}

impl Mark {
    /// It counts as two widgets, besides its panel.
    pub fn size(&self) -> WidgetSize {
        let own = WidgetSize { widgets: 2, text: self.label.as_ref().map_or(0, Text::bytes) };
        own.plus(self.panel.as_ref().map(Widget::size).unwrap_or_default())
    }
}
