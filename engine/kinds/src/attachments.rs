//! What can be fixed to a prop or a vehicle: other entities, a trigger, places to spawn at.

use std::collections::BTreeMap;

use crate::{ColliderShape, Placement};

/// Entities that come with another, by name, placed in its own frame.
pub type Mounts = BTreeMap<String, Placement>;

table! {
    /// A space that notices what is in it, and stops nothing.
    Trigger {
        /// Its form. With `none` there is no trigger.
        shape: TriggerShape = TriggerShape::None,
        /// Its width, height and length. What is round takes its diameter from the width.
        #[schemars(inner(range(min = 0.01, max = 100000)))]
        size: [f32; 3] = [1.0; 3],
        /// Its middle.
        #[schemars(inner(range(min = -100000, max = 100000)))]
        center: [f32; 3] = [0.0; 3],
    }
}

words! {
    /// The form of a trigger.
    TriggerShape {
        /// There is no trigger.
        None,
        /// A cuboid.
        Box,
        /// A ball.
        Sphere,
        /// An upright cylinder.
        Cylinder,
        /// An upright cylinder with round ends.
        Capsule,
    }
}

impl From<TriggerShape> for ColliderShape {
    fn from(shape: TriggerShape) -> Self {
        match shape {
            TriggerShape::None => Self::None,
            TriggerShape::Box => Self::Box,
            TriggerShape::Sphere => Self::Sphere,
            TriggerShape::Cylinder => Self::Cylinder,
            TriggerShape::Capsule => Self::Capsule,
        }
    }
}

table! {
    /// Places that `entity:spawn_point` draws from, in the prop's own frame.
    Spawns {
        /// Single places, each as likely as the next.
        pool: Vec<[f32; 3]> = Vec::new(),
        /// A mesh of triangles, each as its three corners. Every square meter is as likely as the next.
        floor: Vec<[[f32; 3]; 3]> = Vec::new(),
    }
}
