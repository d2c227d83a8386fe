//! Things that shoot.

use crate::{Color, Effect, ImageFile, ModelFile, Parts, Ref, Sound};

kind! {
    /// A gun, in a character's hand or on a vehicle.
    Weapon as "weapon" {
        /// The damage of one shot.
        #[schemars(range(min = 0))]
        damage: f32 = 10.0,
        /// Seconds from one burst's last round to the next burst.
        #[schemars(range(min = 0))]
        cooldown: f32 = 0.5,
        /// How far a shot flies.
        #[schemars(range(min = 0))]
        range: f32 = 50.0,
        /// The largest angle between a shot and the aim.
        #[schemars(range(min = 0, max = 180))]
        spread: f32 = 0.0,
        /// Shots in each round.
        #[schemars(range(min = 1, max = 256))]
        pellets: u32 = 1,
        /// Rounds for each pull of the trigger.
        burst: Burst = Burst::default(),
        /// The push on the shooter for each round, in newton seconds.
        recoil: f32 = 0.0,
        /// The push on what is hit, in newton seconds.
        knockback: f32 = 0.0,
        /// The radius within which a shot that ends also hurts and pushes, less with distance. 0 is no blast.
        #[schemars(range(min = 0))]
        blast: f32 = 0.0,
        /// The shot.
        projectile: Projectile = Projectile::default(),
        /// A glTF model, which takes the place of `parts`.
        model: Option<ModelFile> = None,
        /// Its look, from primitives. The origin is at the grip.
        parts: Parts = Parts::new(),
        /// Multiplies the size of its `model` or `parts`, and nothing else.
        #[schemars(range(min = 0.0001, max = 100000))]
        look_scale: f32 = 1.0,
        /// Its picture in menus and the HUD.
        icon: Option<ImageFile> = None,
        /// Played for each round.
        sound: Option<Ref<Sound>> = None,
        /// Shown where a shot hits.
        hit_effect: Option<Ref<Effect>> = None,
    }
}

table! {
    /// Several rounds for one pull of the trigger.
    Burst {
        /// How many.
        #[schemars(range(min = 1))]
        count: u32 = 1,
        /// Seconds between them.
        #[schemars(range(min = 0))]
        interval: f32 = 0.08,
    }
}

table! {
    /// How a shot flies and looks.
    Projectile {
        /// Its speed as it leaves the weapon.
        #[schemars(extend("exclusiveMinimum" = 0))]
        speed: f32 = 90.0,
        /// How much gravity pulls it: 0 flies straight, 1 falls like a stone.
        gravity: f32 = 0.0,
        /// Degrees a second that it turns toward the enemy it was aimed at.
        #[schemars(range(min = 0))]
        homing: f32 = 0.0,
        /// Its radius, as drawn and as it hits.
        #[schemars(range(min = 0, max = 100))]
        radius: f32 = 0.1,
        /// Its colour. Without one it takes the shooter's team's.
        color: Option<Color> = None,
        /// The length of the streak behind it.
        #[schemars(range(min = 0))]
        trail: f32 = 2.0,
    }
}
