//! Something to point at or look at.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;

/// An entity or a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorldTarget {
    /// An entity, wherever it goes, for as long as it lives.
    #[serde(alias = "Thing")]
    Entity(EntityId),
    /// A fixed place.
    #[serde(alias = "Place")]
    Point(Vec3),
}
