//! Characters, which walk.

use crate::{
    Behavior, Color, Effect, FreeTable, ImageFile, Lights, ModelFile, Parts, Poses, Ref, ScriptFile, Sound, Steering,
    Weapon,
};

kind! {
    /// Someone who walks, jumps and shoots, played by a person or by a behavior tree.
    Character as "character" {
        /// The damage that kills it.
        #[schemars(extend("exclusiveMinimum" = 0))]
        health: f32 = 100.0,
        /// Damage absorbed before health is touched.
        #[schemars(range(min = 0))]
        shield: f32 = 0.0,
        /// How the shield comes back.
        recharge: Recharge = Recharge::default(),
        /// The shield's color, and what breaks it.
        shell: Shell = Shell::default(),
        /// Its walking speed.
        #[schemars(range(min = 0))]
        speed: f32 = 6.0,
        /// With a force, in newtons, it pushes itself along: it keeps its momentum, and slides when gravity leans.
        #[schemars(range(min = 0.001, max = 1e9))]
        force: Option<f32> = None,
        /// The fraction of that force that it has in the air.
        #[schemars(range(min = 0, max = 1))]
        air_control: f32 = 0.25,
        /// The upward speed of a jump.
        #[schemars(range(min = 0))]
        jump: f32 = 8.0,
        /// The heavier it is, the less it is knocked about.
        #[schemars(range(min = 0.001))]
        mass: f32 = 80.0,
        /// What knocks it over.
        topple: Topple = Topple::default(),
        /// The radius of the capsule that collides and is hit.
        #[schemars(range(min = 0.01, max = 1000))]
        radius: f32 = 0.45,
        /// The height of that capsule. With no `model` or `parts`, it is drawn as a figure of this height.
        #[schemars(range(min = 0.01, max = 1000))]
        height: f32 = 1.8,
        /// The highest stair that it walks up without a jump.
        #[schemars(range(min = 0, max = 1000))]
        step: f32 = 0.35,
        /// The steepest slope of a prop that it can stand on, in degrees. No planet's hill is too steep.
        #[schemars(range(min = 0, max = 80))]
        slope: f32 = 53.0,
        /// With false it walks through other characters, and they through it. Shots still hit it.
        collides_with_characters: bool = true,
        /// What it carries. It starts with the first in hand.
        weapons: Vec<Ref<Weapon>> = Vec::new(),
        /// What its second trigger fires. It starts with the first selected.
        secondaries: Vec<Ref<Weapon>> = Vec::new(),
        /// Its grappling hook.
        grapple: Grapple = Grapple::default(),
        /// Where it holds a weapon, and so where shots start. A model's `hand` node draws the weapon there instead.
        hand: [f32; 3] = [-0.35, 1.2, 0.45],
        /// The tree that plays it while no person does.
        behavior: Option<Ref<Behavior>> = None,
        /// Overrides for that behavior's `params`.
        behavior_params: FreeTable = FreeTable::default(),
        /// How its behavior keeps clear of obstacles.
        steering: Steering = Steering::default(),
        /// The script whose `before` and `on` handlers hear the events about one of these.
        script: Option<ScriptFile> = None,
        /// Values that every pack's scripts can read and write as `entity.stats`.
        stats: FreeTable = FreeTable::default(),
        /// A glTF model, which takes the place of `parts`.
        model: Option<ModelFile> = None,
        /// Its look, from primitives. The origin is at the feet.
        parts: Parts = Parts::new(),
        /// Multiplies the size of its `model` or `parts`, and nothing else.
        #[schemars(range(min = 0.0001, max = 100000))]
        look_scale: f32 = 1.0,
        /// Its lamps, by name.
        lights: Lights = Lights::new(),
        /// Postures that `entity:pose` puts its parts in, by name.
        poses: Poses = Poses::new(),
        /// Its picture in menus.
        icon: Option<ImageFile> = None,
        /// Played when it jumps.
        jump_sound: Option<Ref<Sound>> = None,
        /// Shown where it dies.
        death_effect: Option<Ref<Effect>> = None,
    }
}

table! {
    /// How a shield comes back.
    Recharge {
        /// Seconds without damage before it starts.
        #[schemars(range(min = 0))]
        delay: f32 = 4.0,
        /// Shield regained each second.
        #[schemars(range(min = 0))]
        rate: f32 = 10.0,
    }
}

table! {
    /// A shield that shows, or that only some weapons break quickly.
    Shell {
        /// With a color, the shield is drawn as a bubble while any is left.
        color: Option<Color> = None,
        /// The tag of the weapons that do it full damage. Without one, all do.
        weak_to: Option<String> = None,
        /// The fraction of other weapons' damage that it shrugs off.
        #[schemars(range(min = 0, max = 1))]
        resistance: f32 = 0.85,
    }
}

table! {
    /// Being knocked over. While it is down it can neither move nor shoot.
    Topple {
        /// The sudden change of speed that fells it. Without one nothing does.
        #[schemars(range(min = 0.1))]
        speed: Option<f32> = None,
        /// Seconds until it is on its feet again.
        #[schemars(range(min = 0, max = 600))]
        seconds: f32 = 1.5,
    }
}

table! {
    /// A line that pulls a character to the prop that it catches, for as long as its button is held.
    Grapple {
        /// How far it reaches. 0 is no hook.
        #[schemars(range(min = 0, max = 10000))]
        range: f32 = 0.0,
        /// The tag of the props that it catches, even when aimed a little wide. Without one it catches any that it hits.
        anchor: Option<String> = None,
        /// How hard it pulls, in meters a second each second.
        #[schemars(range(min = 0, max = 10000))]
        pull: f32 = 60.0,
        /// The speed at which it reels in.
        #[schemars(range(min = 0, max = 2000))]
        speed: f32 = 18.0,
        /// The line's color.
        color: Color = Color::hex(0x9fe8ff),
        /// Played when it catches.
        sound: Option<Ref<Sound>> = None,
    }
}
