//! Weapons and their shots.

use crate::{Color, Effect, ImageFile, ModelFile, Parts, Ref, ScriptFile, Sound};

kind! {
    /// A gun or a blade, in a character's hand or on a vehicle.
    Weapon as "weapon" {
        /// The damage of one shot.
        #[schemars(range(min = 0))]
        damage: f32 = 10.0,
        /// What it can hurt. Its shots pass through characters and vehicles that it cannot.
        hurts: Vec<Target> = vec![Target::Character, Target::Vehicle, Target::Prop],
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
        /// The rounds that it fires between reloads.
        magazine: Magazine = Magazine::default(),
        /// Makes it charge while the trigger is held, and fire on release.
        charge: Charge = Charge::default(),
        /// Makes each round a swing, with no shot.
        melee: Melee = Melee::default(),
        /// The push on the shooter for each round, in newton seconds.
        recoil: f32 = 0.0,
        /// The push on what is hit, in newton seconds.
        knockback: f32 = 0.0,
        /// The radius within which a shot that ends also hurts and pushes, less with distance. 0 is no blast.
        #[schemars(range(min = 0))]
        blast: f32 = 0.0,
        /// The speed toward the blast's center that everything in it but the shooter gets, whatever its mass.
        #[schemars(range(min = 0, max = 2000))]
        pull: f32 = 0.0,
        /// The shot.
        projectile: Projectile = Projectile::default(),
        /// The script whose `before` and `on` handlers hear the events that name this weapon.
        script: Option<ScriptFile> = None,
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
    /// Ammunition. An empty magazine is reloaded by itself, and each weapon keeps its own while another is in hand.
    Magazine {
        /// How many it holds. 0 is no magazine, and so no reloading.
        rounds: u32 = 0,
        /// Seconds that a reload takes.
        #[schemars(range(min = 0, max = 3600))]
        reload: f32 = 1.5,
        /// Played as a reload starts.
        sound: Option<Ref<Sound>> = None,
    }
}

table! {
    /// A charge, from 0 to 1.
    Charge {
        /// How long a full charge takes. 0 is no charging.
        #[schemars(range(min = 0, max = 3600))]
        seconds: f32 = 0.0,
        /// The least charge that fires. Letting go sooner fires nothing.
        #[schemars(range(min = 0, max = 1))]
        minimum: f32 = 0.0,
        /// Seconds for which a full charge can be held, after which it fires by itself. Without this there is no limit.
        #[schemars(range(min = 0, max = 3600))]
        hold: Option<f32> = None,
        /// Multiplies `damage` at full charge. The factor grows evenly from 1.
        #[schemars(range(min = 0, max = 1000000))]
        damage: f32 = 1.0,
        /// Likewise for `projectile.speed`.
        #[schemars(range(min = 0.001, max = 1000))]
        speed: f32 = 1.0,
    }
}

table! {
    /// A swing, which at once hits everything in a cone round the aim that is not behind cover. It takes the place of
    /// `range`, `spread`, `pellets`, `blast` and the projectile's flight.
    Melee {
        /// How far it reaches from the middle of a character, or from a vehicle's muzzle. 0 is no swing.
        #[schemars(range(min = 0, max = 1000))]
        reach: f32 = 0.0,
        /// The whole width of the cone.
        #[schemars(range(min = 0, max = 360))]
        angle: f32 = 90.0,
    }
}

impl Weapon {
    /// Whether it is swung, and fires no shot.
    pub fn is_melee(&self) -> bool {
        self.melee.reach > 0.0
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
        /// Makes a homing shot a missile, which swings round with inertia.
        guidance: Guidance = Guidance::default(),
        /// With this it never bursts on contact: it rebounds with this fraction of its speed.
        #[schemars(range(min = 0, max = 1))]
        bounce: Option<f32> = None,
        /// Seconds after which it bursts, wherever it is.
        #[schemars(range(min = 0, max = 60))]
        fuse: Option<f32> = None,
        /// Whether it lasts while the trigger is held, and bursts on release. It passes through characters and
        /// vehicles, and waits where anything else or its range stops it.
        held: bool = false,
        /// Its radius, as drawn and as it hits.
        #[schemars(range(min = 0, max = 100))]
        radius: f32 = 0.1,
        /// Its color. Without one it takes the shooter's team's.
        color: Option<Color> = None,
        /// The length of the streak behind it.
        #[schemars(range(min = 0))]
        trail: f32 = 2.0,
        /// Seconds for which it leaves smoke where it has been.
        #[schemars(range(min = 0, max = 30))]
        smoke: f32 = 0.0,
        /// How far it lights its surroundings.
        #[schemars(range(min = 0, max = 10000))]
        light: f32 = 0.0,
        /// A solid body, from primitives, with its nose toward +z.
        parts: Parts = Parts::new(),
        /// Played where it rebounds.
        bounce_sound: Option<Ref<Sound>> = None,
    }
}

words! {
    /// A kind of entity that a weapon can hurt.
    Target {
        /// People on foot.
        Character,
        /// Ships and turrets.
        Vehicle,
        /// Props that have `health`.
        Prop,
        /// Planets that have `health`.
        Planet,
    }
}

table! {
    /// A PID controller that turns a missile's nose toward its quarry, no faster than `homing`. Its error is the
    /// rotation that would get it there, in radians, and its output is angular acceleration.
    Guidance {
        /// How hard its motor bends its course toward its nose, in meters a second each second. 0 is no missile.
        #[schemars(range(min = 0, max = 100000))]
        thrust: f32 = 0.0,
        /// The gain on the error.
        #[schemars(range(min = 0, max = 1000))]
        proportional: f32 = 30.0,
        /// The gain on the error summed over time.
        #[schemars(range(min = 0, max = 1000))]
        integral: f32 = 2.0,
        /// The gain on how fast the error changes, which damps the swing.
        #[schemars(range(min = 0, max = 50))]
        derivative: f32 = 8.0,
    }
}
