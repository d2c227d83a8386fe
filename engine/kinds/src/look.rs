//! Looks built from primitive parts.

use std::collections::BTreeMap;

use crate::Color;

/// A look's parts, by name, so that a patch can change one.
pub type Parts = BTreeMap<String, Part>;

/// A look's lamps, by name.
pub type Lights = BTreeMap<String, Light>;

/// A look's postures, by name.
pub type Poses = BTreeMap<String, Pose>;

table! {
    /// One primitive of a look.
    Part {
        /// Its form. Cylinders, cones and capsules stand along y.
        shape: Shape = Shape::Box,
        /// Its width, height and length.
        size: [f32; 3] = [1.0; 3],
        /// Its center.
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
        /// Its color. With `team`, a tint on the team's.
        color: Color = Color::hex(0xffffff),
        /// Whether it takes the team's color.
        team: bool = false,
        /// How brightly it shines by itself.
        #[schemars(range(min = 0))]
        glow: f32 = 0.0,
        /// How much it hides what is behind it. Below 1 it is glass.
        #[schemars(range(min = 0, max = 1))]
        opacity: f32 = 1.0,
        /// Whether it has a twin on the other side, across x. Twins swing in opposition.
        mirror: bool = false,
        /// How it moves.
        motion: Motion = Motion::None,
        /// The joint that it swings, spins or is posed about.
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

table! {
    /// A lamp that lights what is near it.
    Light {
        /// Where it is.
        position: [f32; 3] = [0.0; 3],
        /// Its color. Without one it takes the team's.
        color: Option<Color> = None,
        /// How far it shines.
        #[schemars(range(min = 0, max = 10000))]
        reach: f32 = 10.0,
    }
}

table! {
    /// A posture. The parts that it names leave their `motion` while it is held.
    Pose {
        /// Seconds to get into it, and out again.
        #[schemars(range(min = 0, max = 60))]
        ease: f32 = 0.15,
        /// How each part is moved, by its name or that of a model's node. A twin mirrors it.
        parts: BTreeMap<String, Bend> = BTreeMap::new(),
    }
}

table! {
    /// What a pose does to one part.
    Bend {
        /// Degrees about its `pivot`: about x, then y, then z.
        rotation: [f32; 3] = [0.0; 3],
        /// How far it is shifted.
        offset: [f32; 3] = [0.0; 3],
        /// Degrees that it waves to either side of `rotation`.
        wave: [f32; 3] = [0.0; 3],
        /// Waves a second.
        #[schemars(range(min = 0, max = 60))]
        rate: f32 = 2.0,
    }
}
