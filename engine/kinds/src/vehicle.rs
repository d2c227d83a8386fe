//! Vehicles, which fly.

use std::collections::BTreeMap;

use crate::{
    Behavior, Color, Effect, FreeTable, ImageFile, Lights, ModelFile, Mounts, Parts, Poses, Recharge, Ref, ScriptFile,
    Sound, Steering, Trigger, Weapon,
};

kind! {
    /// A ship or a turret, worked by the character who has boarded it or by a behavior tree of its own.
    Vehicle as "vehicle" {
        /// The damage that destroys it.
        #[schemars(extend("exclusiveMinimum" = 0))]
        health: f32 = 300.0,
        /// Damage absorbed before health is touched.
        #[schemars(range(min = 0))]
        shield: f32 = 0.0,
        /// How the shield comes back.
        recharge: Recharge = Recharge::default(),
        /// How it moves.
        handling: Handling = Handling::Hover,
        /// Its top speed.
        #[schemars(range(min = 0))]
        speed: f32 = 40.0,
        /// The speed below which a `winged` one never drops.
        #[schemars(range(min = 0))]
        least_speed: f32 = 0.0,
        /// How quickly it changes speed, in meters a second each second.
        #[schemars(range(min = 0))]
        acceleration: f32 = 30.0,
        /// Degrees a second that it turns.
        #[schemars(range(min = 0))]
        turn: f32 = 110.0,
        /// The heavier it is, the less it is knocked about.
        #[schemars(range(min = 0.001))]
        mass: f32 = 1500.0,
        /// The radius of the ball that collides and is hit.
        #[schemars(range(min = 0.01, max = 10000))]
        radius: f32 = 2.0,
        /// The height of its center when landed.
        #[schemars(range(min = 0))]
        clearance: f32 = 1.2,
        /// What hitting the ground, scenery or a prop does to it.
        crash: Crash = Crash::default(),
        /// Where its pilot is.
        seat: PilotSeat = PilotSeat::default(),
        /// What it is armed with.
        weapons: Vec<Ref<Weapon>> = Vec::new(),
        /// Where shots start.
        muzzle: [f32; 3] = [0.0, 0.0, 2.5],
        /// More guns, by name. They fire along with the selected weapon, each with its own cooldown and magazine.
        hardpoints: BTreeMap<String, Hardpoint> = BTreeMap::new(),
        /// The tree that flies it while nobody is aboard.
        behavior: Option<Ref<Behavior>> = None,
        /// Overrides for that behavior's `params`.
        behavior_params: FreeTable = FreeTable::default(),
        /// How its behavior keeps clear of obstacles.
        steering: Steering = Steering::default(),
        /// What is spawned with it. Fixed props and turrets go where it goes, and die with it.
        mounts: Mounts = Mounts::new(),
        /// A space round it that scripts can watch.
        trigger: Trigger = Trigger::default(),
        /// The script whose `before` and `on` handlers hear the events about one of these.
        script: Option<ScriptFile> = None,
        /// Values that every pack's scripts can read and write as `entity.stats`.
        stats: FreeTable = FreeTable::default(),
        /// A glTF model, which takes the place of `parts`.
        model: Option<ModelFile> = None,
        /// Its look, from primitives. The origin is at its center.
        parts: Parts = Parts::new(),
        /// Multiplies the size of its `model` or `parts`, and nothing else.
        #[schemars(range(min = 0.0001, max = 100000))]
        look_scale: f32 = 1.0,
        /// Its lamps, by name.
        lights: Lights = Lights::new(),
        /// Postures that `entity:pose` puts its parts in, by name.
        poses: Poses = Poses::new(),
        /// Its flames and trails, by name.
        engines: BTreeMap<String, Engine> = BTreeMap::new(),
        /// Its picture in menus.
        icon: Option<ImageFile> = None,
        /// Looped while it flies.
        engine_sound: Option<Ref<Sound>> = None,
        /// Shown where it is destroyed.
        death_effect: Option<Ref<Effect>> = None,
    }
}

table! {
    /// A gun in its own place on a vehicle.
    Hardpoint {
        /// The gun. Without one the place is empty.
        weapon: Option<Ref<Weapon>> = None,
        /// Where its shots start.
        #[schemars(inner(range(min = -10000, max = 10000)))]
        position: [f32; 3] = [0.0; 3],
        /// How far it turns from the vehicle's nose toward the aim. At 180 it fires any way.
        #[schemars(range(min = 0, max = 180))]
        swivel: f32 = 20.0,
        /// Whether the second trigger fires it.
        secondary: bool = false,
    }
}

table! {
    /// A flame that grows with thrust and lays a trail.
    Engine {
        /// Where the flame starts.
        position: [f32; 3] = [0.0, 0.0, -2.0],
        /// The flame's radius.
        #[schemars(range(min = 0))]
        radius: f32 = 0.3,
        /// Its color. Without one it takes the team's.
        color: Option<Color> = None,
        /// Seconds for which the trail stays.
        #[schemars(range(min = 0, max = 30))]
        trail: f32 = 1.2,
    }
}

words! {
    /// How a vehicle moves.
    Handling {
        /// It goes any way, whichever way its nose points, and can land.
        Hover,
        /// It goes where its nose points, and turns that toward where it is told to go.
        Winged,
        /// It stays in place and turns toward its aim. With no aim it goes back to rest.
        Turret,
    }
}

table! {
    /// Running into entities. The `damage` event names what was hit as the attacker.
    Crash {
        /// The damage. At 0 it only bumps.
        #[schemars(range(min = 0))]
        damage: f32 = 0.0,
        /// The least speed that counts.
        #[schemars(range(min = 0))]
        speed: f32 = 8.0,
    }
}

table! {
    /// A vehicle's seat.
    PilotSeat {
        /// Whether the pilot stands in sight, and is thrown clear when the vehicle is destroyed.
        open: bool = false,
        /// Where the feet of such a pilot are. On a turret, this does not turn with the gun.
        #[schemars(inner(range(min = -10000, max = 10000)))]
        position: [f32; 3] = [0.0; 3],
    }
}
