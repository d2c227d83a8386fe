//! Worlds to walk round.

use std::collections::BTreeMap;

use crate::{Color, Effect, ImageFile, Prop, Recharge, Ref};

kind! {
    /// A round world with its own gravity.
    Planet as "planet" {
        /// The distance from its center to sea level.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 1000000))]
        radius: f32 = 40.0,
        /// The pull at its surface, in meters a second each second.
        gravity: f32 = 18.0,
        /// How far above sea level its gravity zone reaches, as a fraction of `radius`.
        #[schemars(range(min = 0))]
        zone: f32 = 1.0,
        /// The damage that destroys it, from weapons that hurt planets. Without this nothing does.
        #[schemars(extend("exclusiveMinimum" = 0))]
        health: Option<f32> = None,
        /// While it has a team and any of this is left, a bubble in that team's color stops enemy shots from outside.
        #[schemars(range(min = 0))]
        shield: f32 = 0.0,
        /// How far above sea level that bubble stands, as a fraction of `radius`. Everything but shots passes through.
        #[schemars(range(min = 0, max = 100))]
        shield_height: f32 = 0.6,
        /// How the shield comes back.
        recharge: Recharge = Recharge::default(),
        /// The lie of the land.
        terrain: Terrain = Terrain::default(),
        /// The colors of the ground, by height.
        colors: PlanetColors = PlanetColors::default(),
        /// A map in longitude and latitude, which takes the place of `colors`.
        texture: Option<ImageFile> = None,
        /// The air around it.
        atmosphere: Atmosphere = Atmosphere::default(),
        /// Rings around it.
        rings: Rings = Rings::default(),
        /// Fixed scenery strewn over its land, by name.
        scatter: BTreeMap<String, Scatter> = BTreeMap::new(),
        /// Its weight against other types in a galaxy's systems, in equal bands from the innermost orbit to the
        /// outermost. With none, it is never one of their planets.
        #[schemars(inner(range(min = 0)))]
        distribution: Vec<f32> = Vec::new(),
        /// Its weight against other types as a moon in those systems.
        #[schemars(range(min = 0))]
        moon_weight: f32 = 0.0,
        /// The fewest and most moons that it has there.
        #[schemars(inner(range(max = 8)))]
        moons: [u32; 2] = [0, 1],
        /// What it may hold there, by words that all packs share, as they do tags.
        deposits: BTreeMap<String, Deposit> = BTreeMap::new(),
        /// Its picture in menus.
        icon: Option<ImageFile> = None,
        /// Shown where it is destroyed.
        death_effect: Option<Ref<Effect>> = None,
    }
}

table! {
    /// Generated hills and seas.
    Terrain {
        /// Each number gives other continents.
        seed: u32 = 0,
        /// The height of the highest hills above sea level.
        #[schemars(range(min = 0, max = 100000))]
        height: f32 = 3.0,
        /// Roughly how many hills stand between equator and pole.
        #[schemars(range(min = 0, max = 100))]
        hills: f32 = 2.0,
        /// Roughly the fraction under water. Seas are shallow enough to wade.
        #[schemars(range(min = 0, max = 1))]
        sea: f32 = 0.3,
    }
}

table! {
    /// The colors of the ground, from lowest to highest.
    PlanetColors {
        /// Water.
        sea: Color = Color::hex(0x2a7fc9),
        /// How brightly the sea shines by itself, as lava does.
        #[schemars(range(min = 0))]
        sea_glow: f32 = 0.0,
        /// Beaches.
        shore: Color = Color::hex(0xe6d49a),
        /// Most of the land.
        land: Color = Color::hex(0x62b04f),
        /// Hills.
        hill: Color = Color::hex(0x3d8450),
        /// Steep slopes.
        cliff: Color = Color::hex(0x8a8378),
        /// The highest ground.
        peak: Color = Color::hex(0xe9edf0),
    }
}

table! {
    /// A glowing rim from space, and a haze at the horizon from the ground.
    Atmosphere {
        /// Its color.
        color: Color = Color::hex(0x6fb7ff),
        /// Its depth, as a fraction of the planet's radius. 0 is no air.
        #[schemars(range(min = 0, max = 4))]
        depth: f32 = 0.25,
        /// How many clouds drift in it.
        #[schemars(range(max = 1000))]
        clouds: u32 = 0,
        /// Their color.
        cloud_color: Color = Color::hex(0xffffff),
    }
}

table! {
    /// Flat rings around the equator. They are scenery: entities pass through.
    Rings {
        /// Their color.
        color: Color = Color::hex(0xd9c7a3),
        /// Where they start, in planet radii from the center.
        #[schemars(range(min = 1))]
        inner: f32 = 1.5,
        /// Their width, in planet radii. 0 is no rings.
        #[schemars(range(min = 0))]
        width: f32 = 0.0,
        /// Their angle to the equator.
        tilt: f32 = 20.0,
    }
}

table! {
    /// Copies of a prop on dry land. They block walkers and shots, but never move or break.
    Scatter {
        /// What is strewn.
        prop: Option<Ref<Prop>> = None,
        /// How many.
        #[schemars(range(max = 10000))]
        count: u32 = 20,
        /// The lowest and highest ground that they stand on, from 0 at sea level to 1 on the peaks.
        elevation: [f32; 2] = [0.05, 1.0],
        /// The smallest and largest scale.
        #[schemars(inner(range(min = 0.01, max = 1000)))]
        scale: [f32; 2] = [0.8, 1.3],
    }
}

table! {
    /// Something that a planet of a galaxy may hold.
    Deposit {
        /// The fraction of such planets that have it.
        #[schemars(range(min = 0, max = 1))]
        chance: f32 = 1.0,
        /// The poorest and richest that it can be. What the number means is the game's affair.
        #[schemars(inner(range(min = 0, max = 1e12)))]
        richness: [f32; 2] = [1.0, 1.0],
    }
}
