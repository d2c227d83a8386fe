//! Health, shields and death.

use bevy::ecs::prelude::*;

use starloom_kinds::{Kind, Weapon};

use super::{
    Body, Busy, Content, Cues, DT, Damage, Definition, Event, Events, Factors, Lookup, Match, Seat, Thing, life, look,
    mounts, ticks,
};
use crate::Cue;

#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Health {
    pub health: f32,
    /// 0 for what cannot be hurt.
    pub max_health: f32,
    pub shield: f32,
    pub max_shield: f32,
    pub last_hurt: u64,
}

impl Health {
    /// Takes a definition's maxima and keeps the fractions. What had no maximum starts full.
    pub fn fit(&mut self, definition: Definition, factors: Factors) {
        let rescale = |value: &mut f32, max: &mut f32, new_max: f32| {
            if *max != new_max {
                *value = if *max > 0.0 {
                    (f64::from(*value) / f64::from(*max) * f64::from(new_max)) as f32
                } else {
                    new_max
                };
                *max = new_max;
            }
        };
        rescale(&mut self.health, &mut self.max_health, (definition.health() * factors.health).min(f32::MAX));
        rescale(&mut self.shield, &mut self.max_shield, (definition.shield() * factors.shield).min(f32::MAX));
    }
}

pub fn can_be_hurt(world: &World, damage: &Damage) -> bool {
    world.part::<Health>(damage.entity).is_some_and(|health| health.max_health > 0.0 || health.shield > 0.0)
}

/// What is left of a weapon's damage once a shield that is not weak to it has shrugged off its share.
pub fn after_resistance(world: &World, damage: &Damage) -> f32 {
    let resisted = || {
        let Definition::Character(character) = world.definition(damage.entity)? else { return None };
        let weakness = character.shell.weak_to.as_ref()?;
        let weapon = world.resource::<Content>().catalog.get::<Weapon>(damage.weapon?)?;
        let shield = world.part::<Health>(damage.entity)?.shield;
        let felt = 1.0 - character.shell.resistance;
        let on_shield = damage.amount.min(shield / felt);
        (shield > 0.0 && !weapon.tags().contains(weakness)).then_some(on_shield * felt + (damage.amount - on_shield))
    };
    resisted().unwrap_or(damage.amount)
}

/// Takes the damage off the shield, then off health, and says whether none is left.
pub fn deal(world: &mut World, damage: Damage) -> bool {
    let tick = world.resource::<Match>().tick;
    let Some(health) = world.part_mut::<Health>(damage.entity).filter(|_| damage.amount > 0.0) else { return false };
    let absorbed = damage.amount.min(health.shield);
    health.shield -= absorbed;
    health.health = (health.health - (damage.amount - absorbed)).max(0.0);
    health.last_hurt = tick;
    let is_fatal = health.health == 0.0 && health.max_health > 0.0;
    world.rouse(damage.entity);
    let Damage { entity, by, amount, .. } = damage;
    world.resource_mut::<Cues>().push(Cue::Hurt { entity, by, amount, shielded: absorbed == amount });
    is_fatal
}

/// Kills the victim of `damage`, whoever is shut inside it, and whatever is fixed to it.
pub fn kill(world: &mut World, damage: Damage) {
    let Some(thing) = look::thing(world, damage.entity) else { return };
    let effect = world.definition(thing.id).and_then(Definition::death_effect);
    let (center, up) = world.part::<Body>(thing.id).map(|body| (body.center(), body.up())).unwrap_or_default();
    let pilot = world.part::<Seat>(thing.id).and_then(|seat| seat.pilot);
    let pilot = pilot.filter(|_| !world.definition(thing.id).is_some_and(Definition::has_open_seat));
    for entity in pilot.into_iter().chain(mounts::fixed_to(world, thing.id).into_iter().map(|(child, _)| child)) {
        kill(world, Damage { entity, ..damage });
    }
    let catalog = world.resource::<Content>().catalog.clone();
    let mut cues = world.resource_mut::<Cues>();
    cues.push(Cue::Died { thing, by: damage.by });
    cues.effect(&catalog, effect, center, up, thing.team);
    if let Some(health) = world.part_mut::<Health>(thing.id) {
        (health.health, health.shield) = (0.0, 0.0);
    }
    life::despawn(world, thing.id, Some(Event::Died(damage)));
}

/// Queues damage, for scripts to see before it is dealt.
pub fn queue(world: &mut World, damage: Damage) {
    world.resource_mut::<Events>().push(Event::Damage(damage));
}

pub fn recharge_shields(
    content: Res<Content>,
    state: Res<Match>,
    mut busy: ResMut<Busy>,
    mut things: Query<(&Thing, &mut Health)>,
) {
    for entity in busy.in_order() {
        let Some((thing, mut health)) =
            things.get_mut(entity).ok().filter(|(_, health)| health.shield < health.max_shield)
        else {
            continue;
        };
        let recharge = Definition::of(&content.catalog, thing).and_then(Definition::recharge);
        if let Some(recharge) =
            recharge.filter(|recharge| state.tick.saturating_sub(health.last_hurt) > ticks(recharge.delay))
        {
            health.shield = (health.shield + recharge.rate * DT).min(health.max_shield);
        }
    }
}
