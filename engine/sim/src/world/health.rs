//! Health, shields and death.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_script::{Call, Data, Options};

use super::{
    ActiveSet, Body, Components, Content, Cues, CurrentDefinition, DT, Damage, Definition, Event, Events, Identity,
    Lookup, Match, attachments, carrying, lifecycle, modifiers, ticks, views,
};
use crate::api::entity::charge_for_move;
use crate::api::{Reply, ScriptHost, allow_event, definition, identity, living, name_fits};
use crate::registry::{SimBuilder, Step};
use crate::{Cue, EntityView};

/// Tags that a script may give to one `damage`.
const MAX_TAGS: usize = 16;

/// Only what can be hurt has this.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Health {
    pub health: f32,
    /// 0 for what has only a shield.
    pub max_health: f32,
    pub shield: f32,
    pub max_shield: f32,
    pub last_hurt: u64,
    /// The share of the shield that was gone when its maximum went to 0.
    shield_lost: f32,
}

impl Health {
    pub fn can_be_hurt(&self) -> bool {
        self.max_health > 0.0 || self.shield > 0.0
    }

    /// Takes new maxima and keeps the fractions. What never had a maximum starts full.
    fn set_maxima(&mut self, health: f32, shield: f32) {
        if shield == 0.0 && self.max_shield > 0.0 {
            self.shield_lost = 1.0 - self.shield / self.max_shield;
        }
        let rescale = |value: &mut f32, max: &mut f32, new_max: f32, lost: f32| {
            if *max != new_max {
                *value = if *max > 0.0 {
                    (f64::from(*value) / f64::from(*max) * f64::from(new_max)) as f32
                } else {
                    new_max * (1.0 - lost).clamp(0.0, 1.0)
                };
                *max = new_max;
            }
        };
        rescale(&mut self.health, &mut self.max_health, health.min(f32::MAX), 0.0);
        rescale(&mut self.shield, &mut self.max_shield, shield.min(f32::MAX), self.shield_lost);
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Health>("health");
    sim.on_definition(|entity, definition| {
        let factors = modifiers::factors(entity.get());
        let (health, shield) = (definition.health() * factors.health, definition.shield() * factors.shield);
        entity.set_present::<Health>(health > 0.0 || definition.shield() > 0.0);
        if let Some(mut stored) = entity.get_mut::<Health>() {
            stored.set_maxima(health, shield);
        }
    });
    sim.system(Step::Recover, recharge_shields);
    sim.entity_view(|_, entity, view| {
        let health = entity.get::<Health>().copied().unwrap_or_default();
        (view.health, view.shield) = ([health.health, health.max_health], [health.shield, health.max_shield]);
    });
    declare_api(sim);
}

/// Takes the damage off the shield, then off health, and says whether none is left.
pub fn deal(world: &mut World, damage: &Damage) -> bool {
    let tick = world.resource::<Match>().tick;
    let (Some(health), true) = (world.component_mut::<Health>(damage.entity), damage.amount > 0.0) else {
        return false;
    };
    let absorbed = damage.amount.min(health.shield);
    health.shield -= absorbed;
    health.health = (health.health - (damage.amount - absorbed)).max(0.0);
    health.last_hurt = tick;
    let is_fatal = health.health == 0.0 && health.max_health > 0.0;
    world.wake(damage.entity);
    let &Damage { entity, by, amount, .. } = damage;
    world.resource_mut::<Cues>().push(Cue::Hurt { entity, by, amount, shielded: absorbed == amount });
    is_fatal
}

/// Kills the victim of `damage`, whoever is shut inside it, and whatever is fixed to it.
pub fn kill(world: &mut World, damage: &Damage) {
    let Some(victim) = views::entity(world, damage.entity) else { return };
    if !world.definition(victim.id).is_some_and(Definition::has_open_seat)
        && let Some(pilot) = victim.pilot.and_then(|pilot| views::entity(world, pilot))
    {
        kill_alone(world, pilot, Damage { entity: pilot.id, ..damage.clone() });
    }
    carrying::let_go(world, victim.id);
    for (entity, _) in attachments::fixed_to(world, victim.id) {
        kill(world, &Damage { entity, ..damage.clone() });
    }
    kill_alone(world, victim, damage.clone());
}

fn kill_alone(world: &mut World, victim: EntityView, damage: Damage) {
    let effect = world.definition(victim.id).and_then(Definition::death_effect);
    let (center, up) = world.component::<Body>(victim.id).map(|body| (body.center(), body.up())).unwrap_or_default();
    let catalog = world.resource::<Content>().catalog.clone();
    let mut cues = world.resource_mut::<Cues>();
    cues.push(Cue::Died { entity: victim.into(), by: damage.by });
    cues.effect(&catalog, effect, center, up, victim.team);
    if let Some(health) = world.component_mut::<Health>(victim.id) {
        (health.health, health.shield) = (0.0, 0.0);
    }
    lifecycle::despawn(world, victim.id, Some(Event::notice("died", move |_| damage.describe("killer", &catalog))));
}

fn recharge_shields(
    state: Res<Match>,
    mut active: ResMut<ActiveSet>,
    mut entities: Query<(&CurrentDefinition, &mut Health, &mut Body)>,
) {
    for entity in active.in_order() {
        let Some((definition, mut health, mut body)) =
            entities.get_mut(entity).ok().filter(|(_, health, _)| health.shield < health.max_shield)
        else {
            continue;
        };
        let recharge = definition.get().and_then(Definition::recharge);
        if let Some(recharge) =
            recharge.filter(|recharge| state.tick.saturating_sub(health.last_hurt) > ticks(recharge.delay))
        {
            health.shield = (health.shield + recharge.rate * DT).min(health.max_shield);
        }
        if health.shield < health.max_shield {
            body.keep_active();
        }
    }
}

fn declare_api(sim: &mut SimBuilder) {
    sim.api.event_with_before(
        "damage",
        "entity: Entity, amount: number, attacker: Entity?, team: string?, weapon: string?, tags: { string }",
        "Something is hurt. `before` may change `amount`, or cancel. `team` is the attacker's. `tags` are those given to `entity:damage`, and the weapon's own.",
    );
    sim.api.event_with_before(
        "died",
        "entity: Entity, killer: Entity?, team: string?, weapon: string?, tags: { string }",
        "Something has died. If `before` cancels, it lives on with 1 health. `team` is the killer's.",
    );
    sim.api.section("Entities");
    sim.api.entity_property(
        "health",
        "number",
        "What is left of its health. Setting it goes past shields and handlers, and cannot kill: `damage` does that.",
        |world: &ScriptHost, id| Ok(health(world, id)?.health),
        |world: &mut ScriptHost, _: &Call, id, value: f32| {
            living::<Identity>(world, id)?;
            if let Some(health) = world.component_mut::<Health>(id) {
                health.health = value.max(1e-3).min(health.max_health);
            }
            Ok(())
        },
    );
    sim.api.entity_field(
        "max_health",
        "number",
        "Its definition's `health`, as modified, or 0 if it cannot be hurt.",
        |world: &ScriptHost, id| Ok(health(world, id)?.max_health),
    );
    sim.api.entity_property(
        "shield",
        "number",
        "What is left of its shield.",
        |world: &ScriptHost, id| Ok(health(world, id)?.shield),
        |world: &mut ScriptHost, _: &Call, id, value: f32| {
            living::<Identity>(world, id)?;
            if let Some(health) = world.component_mut::<Health>(id) {
                health.shield = value.max(0.0).min(health.max_shield);
            }
            world.wake(id);
            Ok(())
        },
    );
    sim.api.entity_field(
        "max_shield",
        "number",
        "Its definition's `shield`, as modified.",
        |world: &ScriptHost, id| Ok(health(world, id)?.max_shield),
    );
    sim.api.type_alias(
        "DamageOptions",
        "{ tags: { string }?, weapon: string? }",
        "What the `damage` and `died` events say of the cause. A `weapon` brings its own tags.",
    );
    sim.api.entity_method(
        "damage",
        "(amount: number, attacker: Entity?, options: DamageOptions?): ()",
        "Queues a `damage` event, which is dealt once the running script has returned. The dead take none.",
        |world: &mut ScriptHost, call: &Call, entity, (amount, by, options): (f32, Option<EntityId>, Data)| {
            if amount < 0.0 {
                return Err("damage cannot be negative; to heal, raise `health`".to_owned());
            }
            queue(world, call, Damage { by, ..Damage::new(entity, amount) }, &options, Event::Damage)
        },
    );
    sim.api.entity_method(
        "kill",
        "(attacker: Entity?, options: DamageOptions?): ()",
        "Queues its death, whatever health and shield it has or lacks. There is a `died` event, and no `damage`.",
        |world: &mut ScriptHost, call: &Call, entity, (by, options): (Option<EntityId>, Data)| {
            charge_for_move(world, call, entity)?;
            queue(world, call, Damage { by, ..Damage::new(entity, 0.0) }, &options, Event::Kill)
        },
    );
}

fn queue(
    world: &mut ScriptHost,
    call: &Call,
    mut damage: Damage,
    options: &Data,
    event: fn(Damage) -> Event,
) -> Reply<()> {
    let options = Options::new(options, &["tags", "weapon"])?;
    damage.tags = options.get::<Option<_>>("tags")?.unwrap_or_default();
    if damage.tags.len() > MAX_TAGS {
        return Err(format!("damage may have {MAX_TAGS} tags"));
    }
    damage.tags.iter().try_for_each(|tag| name_fits(tag))?;
    damage.weapon =
        options.get::<Option<String>>("weapon")?.map(|id| definition(world, call, "weapon", &id)).transpose()?;
    damage.script = Some(call.pack());
    damage.team = damage.by.and_then(|by| identity(world, by).ok()?.team);
    call.charge(20 * (1 + damage.tags.len() as u64))?;
    allow_event(world, call)?;
    world.resource_mut::<Events>().push(event(damage));
    Ok(())
}

/// It is all zeros for what cannot be hurt.
fn health(world: &World, id: EntityId) -> Reply<Health> {
    identity(world, id).map(|_| world.last_known(id).copied().unwrap_or_default())
}
