//! Shields that shrug off part of the damage of every weapon but those that they are weak to.

use bevy::ecs::prelude::*;

use crate::registry::SimBuilder;
use crate::world::{Content, Damage, Definition, Health, Lookup};

inventory::submit!(super::Mechanism("colored_shields", register));

fn register(sim: &mut SimBuilder) {
    sim.on_damage(|world, damage| damage.amount = after_resistance(world, damage));
}

/// What is left of damage with a weapon or tags once a shield that is not weak to it has shrugged off its share.
fn after_resistance(world: &World, damage: &Damage) -> f32 {
    let resisted = || {
        let Definition::Character(character) = world.definition(damage.entity)? else { return None };
        let weakness = character.shell.weak_to.as_ref()?;
        let is_weak = damage.all_tags(&world.resource::<Content>().catalog).any(|tag| tag == weakness);
        let shield = world.component::<Health>(damage.entity)?.shield;
        if shield <= 0.0 || is_weak || (damage.weapon.is_none() && damage.tags.is_empty()) {
            return None;
        }
        let felt = 1.0 - character.shell.resistance;
        let on_shield = damage.amount.min(shield / felt);
        Some(on_shield * felt + (damage.amount - on_shield))
    };
    resisted().unwrap_or(damage.amount)
}

#[cfg(test)]
mod tests {
    use crate::tests::shots::{CHEST, check};

    #[test]
    fn a_shell_shrugs_off_all_but_its_weakness_until_it_breaks() {
        let shell =
            "[patch.character.target]\nshield = 10\nrecharge.rate = 0\nshell = { weak_to = 'red', resistance = 0.8 }";
        check(shell, "", CHEST, 2, [100.0, 8.0]);
        check(&format!("tags = ['red']\n{shell}"), "", CHEST, 2, [100.0, 0.0]);
        check(&format!("damage = 70\n{shell}"), "", CHEST, 2, [80.0, 0.0]);
    }
}
