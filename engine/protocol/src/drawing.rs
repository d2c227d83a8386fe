//! What scripts draw in the world.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Color, Id};

use crate::{ModelKind, Text, WidgetSize, WorldTarget};

/// What a script has drawn under one key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// In the order in which they are drawn.
    pub shapes: Vec<Shape>,
}

/// One line, ring, decal, label or ghost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// Which of those it is.
    pub kind: ShapeKind,
    /// Where it is, or where a line starts. It follows an entity, and is not drawn while that is gone.
    pub at: WorldTarget,
    /// Added to each of its places.
    pub offset: Vec3,
    /// The way that its top points, of length 1. Without one, it is against gravity where its entity is.
    pub up: Option<Vec3>,
    /// The way that a ghost faces, and that the top of a decal's image lies.
    pub forward: Vec3,
    /// Multiplies its own colors.
    pub color: Color,
    /// From 0 to 1.
    pub opacity: f32,
    /// The first tick at which it no longer shows.
    pub end: u64,
}

/// The sorts of shape. Lengths are in meters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum ShapeKind {
    /// Goes on `through` further places.
    Line { through: Vec<WorldTarget>, width: f32 },
    /// A circle, whose inside has the opacity `fill`.
    Ring { radius: f32, width: f32, fill: f32 },
    /// An image file, in a square that lies flat.
    Decal { image: Id, size: f32 },
    /// Words that face the player, at `scale` times the usual size.
    Label { text: Text, scale: f32 },
    /// A definition as it would look there.
    Ghost { kind: ModelKind, definition: Id, team: Option<Id>, scale: f32 },
}

impl Drawing {
    /// Whether none of it shows from `tick` on.
    pub fn has_ended(&self, tick: u64) -> bool {
        self.shapes.iter().all(|shape| shape.end <= tick)
    }

    /// A shape counts as one widget, and so do eight points of a line.
    pub fn size(&self) -> WidgetSize {
        let size = |shape: &Shape| match &shape.kind {
            ShapeKind::Line { through, .. } => WidgetSize { widgets: 1 + through.len() / 8, text: 0 },
            ShapeKind::Label { text, .. } => WidgetSize { widgets: 1, text: text.bytes() },
            _ => WidgetSize { widgets: 1, text: 0 },
        };
        self.shapes.iter().map(size).fold(WidgetSize::default(), WidgetSize::plus)
    }
}
