//! Marks an enemy for a character on foot, in a mode with `targeting`.

use bevy::ecs::prelude::*;
use smallvec::SmallVec;
use starloom_kinds::EntityId;

use crate::api::ScriptHost;
use crate::registry::SimBuilder;
use crate::space::{CollisionObject, Layer, Ray, Space};
use crate::world::weapons::aiming;
use crate::world::{Agent, Body, Content, Controls, Lookup, Piloted, Seat, Trigger, behavior_of, weapons};

/// Targeting looks for a clear line to this many of the nearest enemies.
const MAX_SIGHTED: usize = 8;

inventory::submit!(super::Mechanism("aim_assist", register));

fn register(sim: &mut SimBuilder) {
    sim.player_view(|world, view| {
        view.target = view.entity.and_then(|id| {
            let enemy = target(world, id)?;
            Some((enemy, aiming::lead(world, id, Trigger::Main, aiming::target_motion(world, enemy)?)))
        });
    });
    sim.api.section("Orders");
    sim.api.entity_field(
        "target",
        "Entity?",
        "In a mode with `controls.targeting`, the enemy that is marked for a character on foot.",
        |world: &ScriptHost, id| Ok(target(world, id)),
    );
}

/// In a mode with `targeting`, the nearest enemy that a character on foot can see and hurt. An empty ship is none.
fn target(world: &World, id: EntityId) -> Option<EntityId> {
    let space = world.resource::<Space>();
    let own = space.objects.get(id)?;
    if !world.resource::<Content>().mode.controls.targeting || !world.has::<Agent>(id) || world.has::<Seat>(id) {
        return None;
    }
    let (_, weapon) = weapons::held(world, id, Trigger::Main)?;
    let muzzle = world.component::<Body>(id)?.frame().point(world.definition(id)?.muzzle());
    let mut enemies = SmallVec::<[(f32, &CollisionObject); 32]>::new();
    space.objects.near(muzzle, weapon.range, |other| {
        let is_parked = || {
            world.has::<Seat>(other.id)
                && !world.has::<Piloted>(other.id)
                && behavior_of(world, other.id).is_none()
                && world.component::<Controls>(other.id).is_some_and(|controls| controls.player.is_none())
        };
        if aiming::is_target(own.team, weapon, other) && !is_parked() {
            enemies.push((muzzle.distance(other.collider.center), other));
        }
    });
    enemies.sort_unstable_by_key(|(distance, other)| (distance.to_bits(), other.id));
    let is_in_sight = |enemy: &&CollisionObject| {
        space.cast(Ray::between(muzzle, enemy.collider.center), |other| other.layer == Layer::Prop).is_none()
    };
    enemies.into_iter().take(MAX_SIGHTED).map(|(_, enemy)| enemy).find(is_in_sight).map(|enemy| enemy.id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::PLAYER;
    use crate::tests::shots::range;

    #[test]
    fn targeting_marks_the_nearest_enemy_in_sight() {
        let hidden = "game:spawn('character', 'target', { team = 'blue', position = v(0, 0, -6) })
                  game:spawn('prop', 'wall', { position = v(0, 0, -3) })";
        for (targeting, target) in [(true, Some(EntityId(2))), (false, None)] {
            let sim = range(
                &format!("[prop.wall]\ncollider.size = [4, 4, 1]\n[patch.mode.m]\ncontrols.targeting = {targeting}"),
                hidden,
            );
            assert_eq!(sim.player(PLAYER).target.map(|(id, _)| id), target);
        }
    }
}
