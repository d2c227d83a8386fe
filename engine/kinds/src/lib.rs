//! The kinds of definition that the engine understands: characters, weapons, planets and the rest.
//!
//! Each kind is declared once, with the `kind!` macro: its fields, their defaults, their checks and their manual text.
//! That declaration yields the Rust type that the simulation and the window read, and the JSON Schema (see
//! [`schemas`]) from which the loader checks packs and writes the reference. Units are meters, seconds, kilograms and
//! degrees. Y is up, and an entity's front is toward +z.

#[macro_use]
mod declare;

mod attachments;
mod character;
mod controls;
mod effect;
mod entity;
mod galaxy;
mod keys;
mod look;
mod mode;
pub mod modifiers;
mod placement;
mod planet;
mod prop;
mod script;
mod sound;
mod steering;
mod track;
mod values;
mod vehicle;
mod weapon;

pub use attachments::{Mounts, Spawns, Trigger, TriggerShape};
pub use character::{Character, Grapple, Recharge, Shell, Topple};
pub use controls::{Action, Camera, Flight, GamepadButton, HudPieces, PlayerControls};
pub use declare::{Kind, KindSchema};
pub use effect::{Effect, Emitter};
pub use entity::EntityKind;
pub use galaxy::{Frequency, Galaxy, PlacedStar, Star, Systems};
pub use keys::{DEFAULT_BINDINGS, MOUSE_CODES, key_codes};
pub use look::{Bend, Light, Lights, Motion, Part, Parts, Pose, Poses, Shape};
pub use mode::{Choice, Gravity, Mode, Sky, Swarm, Team};
pub use placement::Placement;
pub use planet::{Atmosphere, Deposit, Planet, PlanetColors, Rings, Scatter, Terrain};
pub use prop::{Collider, ColliderShape, Prop};
pub use script::{Behavior, NodePatch, Rule};
pub use sound::{Channel, Sound};
pub use steering::{Feeler, Steering, SteeringMethod};
pub use track::{Rails, Track, TrackPoint};
pub use values::{Color, EntityId, FreeTable, Id, ImageFile, ModelFile, Ref, ScriptFile, SoundFile};
pub use vehicle::{Crash, Engine, Handling, Hardpoint, PilotSeat, Vehicle};
pub use weapon::{Burst, Charge, Guidance, Magazine, Melee, Projectile, Target, Weapon};

/// Every kind that the engine declares, in the order of the manual.
pub fn schemas() -> Vec<KindSchema> {
    vec![
        KindSchema::of::<Character>(),
        KindSchema::of::<Weapon>(),
        KindSchema::of::<Vehicle>(),
        KindSchema::of::<Prop>(),
        KindSchema::of::<Planet>(),
        KindSchema::of::<Track>(),
        KindSchema::of::<Star>(),
        KindSchema::of::<Galaxy>(),
        KindSchema::of::<Behavior>(),
        KindSchema::of::<Mode>(),
        KindSchema::of::<Rule>(),
        KindSchema::of::<Sound>(),
        KindSchema::of::<Effect>(),
    ]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn no_field_is_named_like_a_word_of_the_pack_format() {
        let reserved = [
            "unset", "add", "multiply", "append", "remove", "extends", "abstract", "hidden", "when", "final",
            "formerly",
        ];
        let fields = |kind: KindSchema| kind.schema["properties"].as_object().unwrap().clone();
        let names: Vec<_> = schemas().into_iter().flat_map(fields).map(|(name, _)| name).collect();
        assert!(names.contains(&"speed".to_owned()));
        assert_eq!(names.iter().find(|name| reserved.contains(&name.as_str())), None);
    }

    #[test]
    fn a_part_of_a_table_keeps_the_other_defaults() {
        let weapon: Weapon = serde_json::from_value(json!({ "projectile": { "speed": 7 } })).unwrap();
        assert_eq!(weapon.projectile, Projectile { speed: 7.0, ..Projectile::default() });
    }

    #[test]
    fn colors_are_six_hex_digits() {
        assert_eq!(Color::parse("#FF8000"), Some(Color([255, 128, 0])));
        for wrong in ["ff8000", "#f80", "#+f+f+f", "#ff80é"] {
            assert_eq!(Color::parse(wrong), None, "{wrong}");
        }
    }
}
