//! Multipliers that scripts lay on an entity, over what its definition says.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_loader::Catalog;
use starloom_script::{Call, Data, Options};

use super::renames::pack_now;
use super::{Content, HeldMemory, Lookup, each_mut, lifecycle};
use crate::api::{Reply, ScriptHost, gone, name};
use crate::registry::SimBuilder;

/// However many modifiers an entity has, together they multiply by no more than this.
const MAX_FACTOR: f32 = 1e6;

/// Keys that one pack may have on one entity.
const MAX_MODIFIERS: usize = 32;

/// What one takes, with its key.
const MODIFIER_BYTES: usize = 256;

#[derive(Component, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Modifiers {
    /// By the pack that set them, and its key.
    each: BTreeMap<(Id, String), Factors>,
    /// The product of those of the packs that are present.
    #[serde(skip)]
    product: Factors,
}

/// Multipliers of what a definition says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Factors {
    pub health: f32,
    pub shield: f32,
    pub speed: f32,
    pub damage: f32,
    pub fire_rate: f32,
}

impl Default for Factors {
    fn default() -> Self {
        Self::ONE
    }
}

impl Factors {
    pub const ONE: Self = Self { health: 1.0, shield: 1.0, speed: 1.0, damage: 1.0, fire_rate: 1.0 };

    pub fn times(self, other: &Self) -> Self {
        let product = |one: f32, other: f32| (one * other).min(MAX_FACTOR);
        Self {
            // With no health at all, an entity could not be hurt.
            health: product(self.health, other.health).max(MAX_FACTOR.recip()),
            shield: product(self.shield, other.shield),
            speed: product(self.speed, other.speed),
            damage: product(self.damage, other.damage),
            fire_rate: product(self.fire_rate, other.fire_rate),
        }
    }
}

pub fn factors(modifiers: Option<&Modifiers>) -> Factors {
    modifiers.map_or(Factors::ONE, |modifiers| modifiers.product)
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Modifiers>("modifiers");
    sim.on_reload(|world, catalog| {
        each_mut(world, |modifiers: &mut Modifiers| {
            let each = std::mem::take(&mut modifiers.each).into_iter();
            modifiers.each = each.map(|((pack, key), factors)| ((pack_now(catalog, pack), key), factors)).collect();
            modifiers.multiply(catalog);
        });
    });
    sim.api.section("Modifiers and poses");
    sim.api.type_alias(
        "Factors",
        "{ health: number?, shield: number?, speed: number?, damage: number?, fire_rate: number? }",
        "Multipliers, each 1 unless given. A pilot's `damage` and `fire_rate` apply to its vehicle too.",
    );
    sim.api.entity_method(
        "modify",
        "(key: string, factors: Factors?): ()",
        "Multiplies what its definition says, in place of what this pack last set under `key`. Nil takes that away. \
         Health and shield keep their fractions.",
        modify,
    );
}

impl Modifiers {
    fn multiply(&mut self, catalog: &Catalog) {
        let in_force = self.each.iter().filter(|((pack, _), _)| catalog.pack(pack).is_some());
        self.product = in_force.fold(Factors::ONE, |product, (_, factors)| product.times(factors));
    }
}

fn modify(world: &mut ScriptHost, call: &Call, id: EntityId, (key, given): (String, Data)) -> Reply<()> {
    let options = Options::new(&given, &["health", "shield", "speed", "damage", "fire_rate"])?;
    let factor = |field| match options.get::<Option<f32>>(field)?.unwrap_or(1.0) {
        factor if (0.0..=MAX_FACTOR).contains(&factor) => Ok(factor),
        factor => Err(format!("`{field}` multiplies, so it is from 0 to {MAX_FACTOR}, not {factor}")),
    };
    let factors = Factors {
        health: factor("health")?,
        shield: factor("shield")?,
        speed: factor("speed")?,
        damage: factor("damage")?,
        fire_rate: factor("fire_rate")?,
    };
    let key = (call.pack(), name(key)?);
    let modifiers = &world.ensure::<Modifiers>(id).ok_or_else(|| gone(id))?.each;
    let others = modifiers.keys().filter(|other| other.0 == key.0 && **other != key);
    if !given.is_nil() && others.count() >= MAX_MODIFIERS {
        return Err(format!("a pack may put {MAX_MODIFIERS} modifiers on one entity; take old ones away with nil"));
    }
    call.charge(20)?;
    let [old, new] = [modifiers.contains_key(&key), !given.is_nil()].map(|is_set| usize::from(is_set) * MODIFIER_BYTES);
    world.resource_mut::<HeldMemory>().replace_on(id, call.payer(), old, new)?;
    let catalog = world.resource::<Content>().catalog.clone();
    let modifiers = world.component_mut::<Modifiers>(id).ok_or_else(|| gone(id))?;
    if given.is_nil() {
        modifiers.each.remove(&key);
    } else {
        modifiers.each.insert(key, factors);
    }
    modifiers.multiply(&catalog);
    lifecycle::apply_definition(world, id);
    world.wake(id);
    Ok(())
}
