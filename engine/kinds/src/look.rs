//! Looks built from primitive parts.

use std::collections::BTreeMap;

use crate::Color;

/// A look's parts, by name, so that a patch can change one.
pub type Parts = BTreeMap<String, Part>;

table! {
    /// One primitive of a look.
    Part {
        /// Its form. Cylinders, cones and capsules stand along y.
        shape: Shape = Shape::Box,
        /// Its width, height and length.
        size: [f32; 3] = [1.0; 3],
        /// Its centre.
        position: [f32; 3] = [0.0; 3],
        /// Degrees about x, then y, then z.
        rotation: [f32; 3] = [0.0; 3],
        /// The width of its top as a fraction of its bottom's.
        #[schemars(range(min = 0))]
        taper: f32 = 1.0,
        /// How much is cut off a box's edges.
        #[schemars(range(min = 0))]
        bevel: f32 = 0.0,
        /// How many faces a round shape has about y.
        #[schemars(range(min = 3, max = 64))]
        sides: u32 = 8,
        /// Its colour. With `team`, a tint on the team's.
        color: Color = Color::hex(0xffffff),
        /// Whether it takes the team's colour.
        team: bool = false,
        /// How brightly it shines by itself.
        #[schemars(range(min = 0))]
        glow: f32 = 0.0,
        /// Whether it has a twin on the other side, across x. Twins swing in opposition.
        mirror: bool = false,
        /// How it moves.
        motion: Motion = Motion::None,
        /// The joint that it swings or spins about.
        pivot: [f32; 3] = [0.0; 3],
    }
}

words! {
    /// The form of a part.
    Shape {
        /// A cuboid.
        Box,
        /// A faceted ball.
        Sphere,
        /// A prism with round ends.
        Cylinder,
        /// A cone with its point up.
        Cone,
        /// A cylinder with domed ends.
        Capsule,
        /// A ramp that falls toward the front.
        Wedge,
        /// A ring that lies flat.
        Torus,
        /// A rough lump.
        Rock,
    }
}

words! {
    /// How a part moves.
    Motion {
        /// It is fixed to the body.
        None,
        /// It swings with each step.
        Leg,
        /// It swings against the legs, and rises to aim a weapon.
        Arm,
        /// It turns about y.
        Spin,
        /// It floats up and down.
        Bob,
    }
}
