//! Effects, which flash and fade.

use std::collections::BTreeMap;

use crate::{Color, ImageFile, Ref, Sound};

kind! {
    /// A burst of particles with a sound. It is only for show, and changes nothing in the match.
    Effect as "effect" {
        /// Its particles, by name. With none, it is a small flash.
        emitters: BTreeMap<String, Emitter> = BTreeMap::new(),
        /// Played where it happens.
        sound: Option<Ref<Sound>> = None,
        /// How far its flash lights the surroundings.
        #[schemars(range(min = 0))]
        light: f32 = 0.0,
        /// The color of that light. Without one it takes the team's.
        light_color: Option<Color> = None,
        /// How hard it shakes a camera nearby.
        #[schemars(range(min = 0, max = 10))]
        shake: f32 = 0.0,
    }
}

table! {
    /// Particles that start together.
    Emitter {
        /// How many.
        #[schemars(range(max = 1000))]
        count: u32 = 12,
        /// Their picture. Without one, a soft dot.
        sprite: Option<ImageFile> = None,
        /// The fastest that they start.
        #[schemars(range(min = 0))]
        speed: f32 = 5.0,
        /// The largest angle between their course and the effect's direction.
        #[schemars(range(min = 0, max = 180))]
        spread: f32 = 180.0,
        /// Their acceleration along the effect's direction: smoke rises, and debris falls with less than 0.
        rise: f32 = 0.0,
        /// How quickly they slow down. At 0 they never do.
        #[schemars(range(min = 0))]
        drag: f32 = 3.0,
        /// Draws each as a streak, as long as its flight in this many seconds.
        #[schemars(range(min = 0))]
        streak: f32 = 0.0,
        /// The longest that they last.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 60))]
        seconds: f32 = 0.5,
        /// Their diameter at the start and at the end.
        #[schemars(inner(range(min = 0)))]
        size: [f32; 2] = [0.4, 0.0],
        /// Their color at the start. Without one they take the team's.
        color: Option<Color> = None,
        /// Their color at the end. Without one it does not change.
        end_color: Option<Color> = None,
        /// How brightly they shine. At 0 they cover what is behind them, as smoke does.
        #[schemars(range(min = 0))]
        glow: f32 = 2.0,
    }
}
