//! Shields that shrug off part of the damage of every weapon but those that they are weak to.

use bevy::ecs::prelude::*;
use starloom_kinds::Kind;
use starloom_kinds::Weapon;

use crate::registry::SimBuilder;
use crate::world::{Content, Damage, Definition, Health, Lookup};

pub fn register(sim: &mut SimBuilder) {
    sim.on_damage(|world, damage| damage.amount = after_resistance(world, damage));
}

/// What is left of a weapon's damage once a shield that is not weak to it has shrugged off its share.
fn after_resistance(world: &World, damage: &Damage) -> f32 {
    let resisted = || {
        let Definition::Character(character) = world.definition(damage.entity)? else { return None };
        let weakness = character.shell.weak_to.as_ref()?;
        let weapon = world.resource::<Content>().catalog.get::<Weapon>(damage.weapon?)?;
        let shield = world.component::<Health>(damage.entity)?.shield;
        let felt = 1.0 - character.shell.resistance;
        let on_shield = damage.amount.min(shield / felt);
        (shield > 0.0 && !weapon.tags().contains(weakness)).then_some(on_shield * felt + (damage.amount - on_shield))
    };
    resisted().unwrap_or(damage.amount)
}
