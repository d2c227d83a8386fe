//! Galaxies and the classes of star in them.

use std::collections::BTreeMap;

use crate::{Color, Planet, Ref};

kind! {
    /// A class of star.
    Star as "star" {
        /// The color of its light.
        color: Color = Color::hex(0xfff1d6),
        /// Its size beside other classes, as a sun and in a galaxy.
        #[schemars(extend("exclusiveMinimum" = 0))]
        size: f32 = 1.0,
        /// Its weight against other classes, in equal bands from a galaxy's center to its rim.
        #[schemars(inner(range(min = 0)))]
        distribution: Vec<f32> = vec![1.0],
        /// The fewest and most planets in its system.
        #[schemars(inner(range(max = 16)))]
        planets: [u32; 2] = [2, 6],
        /// The types that its planets and moons are drawn from. An empty list means all.
        planet_types: Vec<Ref<Planet>> = Vec::new(),
    }
}

kind! {
    /// The shape of a spiral galaxy. Its stars come from this and a seed.
    Galaxy as "galaxy" {
        /// How many stars it has, besides those that are `placed`.
        #[schemars(range(max = 100_000_000))]
        stars: u32 = 50_000,
        /// How many spiral arms it has. With none, its disc is even all round.
        #[schemars(range(max = 64))]
        arms: u32 = 2,
        /// The distance from its center to its rim.
        #[schemars(extend("exclusiveMinimum" = 0))]
        radius: f32 = 500.0,
        /// The classes that its stars are drawn from. An empty list means all.
        star_classes: Vec<Ref<Star>> = Vec::new(),
        /// The angle between an arm and a circle about the center. Small angles wind tightly.
        #[schemars(range(min = 1, max = 90))]
        pitch: f32 = 18.0,
        /// How far stars stray from their arm, as a fraction of the gap between arms.
        #[schemars(range(min = 0))]
        spread: f32 = 0.15,
        /// The fraction of the disc's stars that follow no arm.
        #[schemars(range(min = 0, max = 1))]
        scatter: f32 = 0.2,
        /// The fraction of stars in the central bulge.
        #[schemars(range(min = 0, max = 1))]
        bulge: f32 = 0.2,
        /// How far most of the bulge reaches, as a fraction of `radius`.
        #[schemars(range(min = 0, max = 1))]
        bulge_radius: f32 = 0.2,
        /// Where the disc starts, as a fraction of `radius`. A wide hole makes a ring galaxy.
        #[schemars(range(min = 0, max = 1))]
        hole: f32 = 0.0,
        /// Its thickness at the center, as a fraction of `radius`. It thins toward the rim.
        #[schemars(range(min = 0))]
        thickness: f32 = 0.06,
        /// The half-length of a straight bar from whose ends the arms start, as a fraction of `radius`.
        #[schemars(range(min = 0, max = 1))]
        bar: f32 = 0.0,
        /// How often a system has one, two or three suns.
        systems: Systems = Systems::default(),
        /// Stars laid by hand, by a key that scripts and `links` use.
        placed: BTreeMap<String, PlacedStar> = BTreeMap::new(),
    }
}

table! {
    /// A star laid by hand. It has one sun.
    PlacedStar {
        /// The name that players see. Without one, it is called by its key.
        name: String = String::new(),
        /// From the galaxy's center. The disc lies in x and z.
        #[schemars(inner(range(min = -1e9, max = 1e9)))]
        position: [f32; 3] = [0.0; 3],
        /// Its class. Without one, it gets one as a generated star there would.
        class: Option<Ref<Star>> = None,
        /// Up to 16 planets, from the innermost outward. Without a list, they are generated for its class.
        planets: Option<Vec<Ref<Planet>>> = None,
        /// The keys of placed stars that it is joined to, both ways. The map draws these, and scripts read them.
        links: Vec<String> = Vec::new(),
    }
}

table! {
    /// How often a system has one, two or three suns.
    Systems {
        /// Systems with one sun.
        single: Frequency = Frequency { distribution: vec![6.0] },
        /// Systems with two.
        double: Frequency = Frequency { distribution: vec![3.0] },
        /// Systems with three.
        triple: Frequency = Frequency { distribution: vec![1.0] },
    }
}

table! {
    /// How common a sort of system is.
    Frequency {
        /// Its weight against the other sorts, in equal bands from the galaxy's center to its rim.
        #[schemars(inner(range(min = 0)))]
        distribution: Vec<f32> = vec![1.0],
    }
}
