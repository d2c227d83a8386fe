//! Props, which stand about.

use crate::{
    Effect, FreeTable, ImageFile, Lights, ModelFile, Mounts, Parts, Poses, Ref, ScriptFile, Spawns, Track, Trigger,
};

kind! {
    /// Scenery and cover: a rock, a tree, a crate.
    Prop as "prop" {
        /// What blocks walkers and shots.
        collider: Collider = Collider::default(),
        /// With a mass it tumbles and can be pushed; at 0 it is fixed in place.
        #[schemars(range(min = 0))]
        mass: f32 = 0.0,
        /// The damage that breaks it. Without this it cannot be broken.
        #[schemars(extend("exclusiveMinimum" = 0))]
        health: Option<f32> = None,
        /// What a fixed prop follows, carrying whoever stands on it. The track's origin is where the prop is spawned.
        track: Option<Ref<Track>> = None,
        /// Where scripts may spawn entities on it.
        spawns: Spawns = Spawns::default(),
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
        /// Its look, from primitives. The origin is at its foot. With no look, it is drawn as its collider.
        parts: Parts = Parts::new(),
        /// Multiplies the size of its `model` or `parts`, and so of a collider that is made from a model.
        #[schemars(range(min = 0.0001, max = 100000))]
        look_scale: f32 = 1.0,
        /// Its lamps, by name.
        lights: Lights = Lights::new(),
        /// Postures that `entity:pose` puts its parts in, by name.
        poses: Poses = Poses::new(),
        /// Whether it is drawn. An invisible prop still blocks walkers, shots and sight.
        visible: bool = true,
        /// Its picture in menus.
        icon: Option<ImageFile> = None,
        /// Shown where it breaks.
        death_effect: Option<Ref<Effect>> = None,
    }
}

impl Prop {
    /// The model that its collider is made from.
    pub fn collider_model(&self) -> Option<ModelFile> {
        if self.collider.shape.needs_model() { self.collider.model.or(self.model) } else { None }
    }
}

impl ColliderShape {
    /// Whether it is made from a model, and not from a size.
    pub fn needs_model(self) -> bool {
        matches!(self, Self::Mesh | Self::Convex)
    }
}

table! {
    /// A solid shape.
    Collider {
        /// Its form.
        shape: ColliderShape = ColliderShape::Box,
        /// Its width, height and length. What is round takes its diameter from the width. A model has its own.
        #[schemars(inner(range(min = 0.01, max = 100000)))]
        size: [f32; 3] = [1.0; 3],
        /// Where the middle of its underside is, or a model's origin.
        #[schemars(inner(range(min = -100000, max = 100000)))]
        offset: [f32; 3] = [0.0; 3],
        /// For `mesh` and `convex`, a glTF model to use in place of the prop's own, usually a simpler one.
        model: Option<ModelFile> = None,
    }
}

words! {
    /// The form of a collider.
    ColliderShape {
        /// Everything passes through.
        None,
        /// A cuboid.
        Box,
        /// A ball.
        Sphere,
        /// An upright cylinder.
        Cylinder,
        /// An upright cylinder with round ends.
        Capsule,
        /// The triangles of a model, which block from both sides. A prop with a `mass` gets `convex` instead.
        Mesh,
        /// The convex hull of a model: what a tight wrapping would hold.
        Convex,
    }
}
