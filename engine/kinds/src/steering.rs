//! How an agent keeps clear of obstacles.

use std::collections::BTreeMap;

table! {
    /// How `agent:steer` bends a course round obstacles.
    Steering {
        /// The way in which obstacles are sensed.
        method: SteeringMethod = SteeringMethod::Feelers,
        /// How far ahead it looks, in seconds of travel at top speed.
        #[schemars(range(min = 0, max = 60))]
        foresight: f32 = 0.6,
        /// The rays of the `feelers` method, by name. With none, one points ahead and four fan out round it.
        feelers: BTreeMap<String, Feeler> = BTreeMap::new(),
    }
}

words! {
    /// A way to sense obstacles.
    SteeringMethod {
        /// Rays are cast, and each that hits pushes the course away.
        Feelers,
        /// Every obstacle nearby repels, the more the nearer it is.
        Field,
    }
}

table! {
    /// A ray that feels for obstacles.
    Feeler {
        /// Where it starts, from the agent's center.
        position: [f32; 3] = [0.0; 3],
        /// Where it points.
        direction: [f32; 3] = [0.0, 0.0, 1.0],
        /// Its length, as a fraction of the distance that `foresight` gives.
        #[schemars(range(min = 0, max = 10))]
        length: f32 = 1.0,
        /// Whether it has a twin on the other side, across x.
        mirror: bool = false,
    }
}
