//! Things that walk.

use crate::{Behavior, Effect, FreeTable, ImageFile, ModelFile, Parts, Ref, Sound, Steering, Weapon};

kind! {
    /// Someone who walks, jumps and shoots, played by a person or by a behaviour tree.
    Character as "character" {
        /// The damage that kills it.
        #[schemars(extend("exclusiveMinimum" = 0))]
        health: f32 = 100.0,
        /// Damage absorbed before health is touched.
        #[schemars(range(min = 0))]
        shield: f32 = 0.0,
        /// How the shield comes back.
        recharge: Recharge = Recharge::default(),
        /// Its walking speed.
        #[schemars(range(min = 0))]
        speed: f32 = 6.0,
        /// The upward speed of a jump.
        #[schemars(range(min = 0))]
        jump: f32 = 8.0,
        /// The heavier it is, the less it is knocked about.
        #[schemars(range(min = 0.001))]
        mass: f32 = 80.0,
        /// The radius of the capsule that collides and is hit.
        #[schemars(range(min = 0.01, max = 1000))]
        radius: f32 = 0.45,
        /// The height of that capsule. With no `model` or `parts`, it is drawn as a figure of this height.
        #[schemars(range(min = 0.01, max = 1000))]
        height: f32 = 1.8,
        /// What it carries. It starts with the first in hand.
        weapons: Vec<Ref<Weapon>> = Vec::new(),
        /// Where it holds a weapon, and so where shots start. A model's `hand` node draws the weapon there instead.
        hand: [f32; 3] = [-0.35, 1.2, 0.45],
        /// The tree that plays it while no person does.
        behavior: Option<Ref<Behavior>> = None,
        /// Overrides for that behaviour's `params`.
        behavior_params: FreeTable = FreeTable::default(),
        /// How its behaviour keeps clear of obstacles.
        steering: Steering = Steering::default(),
        /// Values that every pack's scripts can read and write as `entity.stats`.
        stats: FreeTable = FreeTable::default(),
        /// A glTF model, which takes the place of `parts`.
        model: Option<ModelFile> = None,
        /// Its look, from primitives. The origin is at the feet.
        parts: Parts = Parts::new(),
        /// Multiplies the size of its `model` or `parts`, and nothing else.
        #[schemars(range(min = 0.0001, max = 100000))]
        look_scale: f32 = 1.0,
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
