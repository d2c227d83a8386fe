//! Characters being knocked over by a hard push or a collision.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Topple};
use starloom_script::Call;

use crate::api::{ScriptHost, living};
use crate::registry::{SimBuilder, Step};
use crate::world::{Body, Bump, Bumps, Components, CurrentDefinition, Definition, EntityIndex, Lookup, Stunned, ticks};

/// On a character whose definition has a `topple.speed`.
#[derive(Component, Default)]
struct Topples;

#[derive(Component, Default, Serialize, Deserialize)]
#[require(Stunned)]
#[serde(default)]
struct KnockedDown {
    /// The ticks until it is up again.
    ticks: u16,
}

inventory::submit!(super::Mechanism("knock_down", register));

fn register(sim: &mut SimBuilder) {
    sim.derived::<Topples>();
    sim.saved_component::<KnockedDown>("knocked_down");
    sim.always_active::<KnockedDown>();
    sim.on_definition(|entity, definition| {
        entity.set_present::<Topples>(topple(definition).is_some_and(|topple| topple.speed.is_some()));
    });
    sim.on_push(fall_if_hard);
    sim.system(Step::Timers, get_up);
    sim.system(Step::Collisions, feel_bumps);
    sim.entity_view(|_, entity, view| view.is_down = entity.contains::<KnockedDown>());
    sim.api.section("Modifiers and poses");
    sim.api.entity_field("down", "boolean", "Whether it has been knocked over.", |world: &ScriptHost, id| {
        Ok(world.has::<KnockedDown>(id))
    });
    sim.api.entity_method(
        "topple",
        "(): ()",
        "Knocks a character over, for its `topple.seconds`.",
        |world: &mut ScriptHost, _: &Call, id, (): ()| {
            living::<Body>(world, id)?;
            let seconds = world.definition(id).and_then(topple).ok_or("only a character can be knocked over")?.seconds;
            fall(world, id, seconds);
            Ok(())
        },
    );
}

fn topple(definition: Definition<'_>) -> Option<&Topple> {
    if let Definition::Character(character) = definition { Some(&character.topple) } else { None }
}

/// Knocks a character over if this sudden change of speed is enough.
fn fall_if_hard(world: &mut World, id: EntityId, change: f32) {
    if let Some(&Topple { speed: Some(speed), seconds, .. }) = world.definition(id).and_then(topple)
        && change >= speed
    {
        fall(world, id, seconds);
    }
}

fn fall(world: &mut World, id: EntityId, seconds: f32) {
    if let ticks @ 1.. = ticks(seconds) as u16
        && let Some(down) = world.ensure::<KnockedDown>(id)
    {
        down.ticks = down.ticks.max(ticks);
        world.wake(id);
    }
}

fn get_up(mut fallen: Query<(Entity, &mut KnockedDown)>, mut commands: Commands) {
    for (entity, mut down) in &mut fallen {
        down.ticks = down.ticks.saturating_sub(1);
        if down.ticks == 0 {
            commands.entity(entity).remove::<(KnockedDown, Stunned)>();
        }
    }
}

/// May knock over each character that the last step ran something into, or threw against something.
fn feel_bumps(
    index: Res<EntityIndex>,
    bumps: Res<Bumps>,
    characters: Query<(&CurrentDefinition, &Body), With<Topples>>,
    mut commands: Commands,
) {
    if characters.is_empty() {
        return;
    }
    for &Bump { entity: id, before, after } in &bumps.0 {
        let Some((current, body)) = index.living.get(&id).and_then(|&it| characters.get(it).ok()) else { continue };
        let Some(definition) = current.get() else { continue };
        let [before, after] = [before, after].map(|it| it.reject_from_normalized(body.up()));
        let was_only_stopped = before.length() <= definition.speed() * 1.25 && after.length() <= before.length();
        if !was_only_stopped {
            commands.queue(move |world: &mut World| fall_if_hard(world, id, before.distance(after)));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tests::shots::{CHEST, hold, range};
    use crate::tests::*;

    #[test]
    fn a_hard_hit_fells_a_character_until_it_gets_up() {
        for (knockback, is_felled) in [(300, false), (900, true)] {
            let topple = "[patch.character.target]\ntopple = { speed = 5, seconds = 1 }";
            let mut sim = range(&format!("knockback = {knockback}\n{topple}"), "");
            hold(&mut sim, CHEST, true);
            run(&mut sim, 0.5);
            assert_eq!(entity(&sim, 2).is_down, is_felled);
            run(&mut sim, 1.0);
            assert!(!entity(&sim, 2).is_down);
        }
    }
}
