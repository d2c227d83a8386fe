//! Multipliers that scripts lay on an entity, over what its definition and its weapons' say.

mod api;
mod paths;

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::prelude::*;
use paths::JsonCache;
pub use paths::{PathFactors, multiplied};
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_loader::Catalog;
use starloom_protocol::{BodySize, View};

use super::renames::pack_now;
use super::{
    Body, Content, CurrentDefinition, DT, Event, Events, HeldMemory, Identity, Lookup, Match, each_mut, lifecycle,
    reload,
};
use crate::registry::{SimBuilder, Step};

/// However many modifiers an entity has, together they multiply a number by no more than this.
const MAX_FACTOR: f32 = 1e6;

/// What starts a path into an entity's weapons.
const WEAPON: &str = "weapon.";

/// The stat that a path names, unless it is of something else or of a number inside a stat.
fn stat_of(path: &str) -> Option<&str> {
    path.strip_prefix("stats.").filter(|name| !name.contains('.'))
}

#[derive(Component, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Modifiers {
    /// By the pack that set them, and its key.
    each: BTreeMap<(Id, String), Modifier>,
    #[serde(skip)]
    product: Product,
    /// The first tick at which one of them ends.
    #[serde(skip)]
    next_end: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Modifier {
    factors: PathFactors,
    /// The tick at which it ends.
    end: Option<u64>,
    /// What it counts for in [`HeldMemory`].
    bytes: usize,
}

/// The product of the modifiers of the packs that are present.
#[derive(Default, PartialEq)]
struct Product {
    common: Factors,
    definition: PathFactors,
    weapons: PathFactors,
    stats: PathFactors,
}

/// The multipliers that any entity takes. Their readers apply them, so they need no copy of a definition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    pub health: f32,
    pub shield: f32,
    pub speed: f32,
    pub damage: f32,
    pub fire_rate: f32,
}

/// One modifier, for a designer to look at.
#[derive(Clone, Debug, PartialEq)]
pub struct ModifierView {
    /// The pack that set it.
    pub pack: Id,
    /// Its key in that pack.
    pub key: String,
    /// How long it has left, unless it lasts until it is taken away.
    pub seconds_left: Option<f32>,
    /// Its multipliers, by path.
    pub factors: BTreeMap<String, f32>,
}

impl Default for Factors {
    fn default() -> Self {
        Self { health: 1.0, shield: 1.0, speed: 1.0, damage: 1.0, fire_rate: 1.0 }
    }
}

impl Factors {
    fn named(&mut self, name: &str) -> Option<&mut f32> {
        match name {
            "health" => Some(&mut self.health),
            "shield" => Some(&mut self.shield),
            "speed" => Some(&mut self.speed),
            "damage" => Some(&mut self.damage),
            "fire_rate" => Some(&mut self.fire_rate),
            _ => None,
        }
    }
}

impl Product {
    fn of<'a>(modifiers: impl Iterator<Item = &'a Modifier>) -> Self {
        let mut product = Self::default();
        for (path, &factor) in modifiers.flat_map(|modifier| &modifier.factors) {
            let total = match (product.common.named(path), path.strip_prefix(WEAPON)) {
                (Some(total), _) => total,
                (None, Some(path)) => product.weapons.entry(path.to_owned()).or_insert(1.0),
                (None, None) => match stat_of(path) {
                    Some(name) => product.stats.entry(name.to_owned()).or_insert(1.0),
                    None => product.definition.entry(path.clone()).or_insert(1.0),
                },
            };
            *total = times(*total, factor);
        }
        // With no health at all, an entity could not be hurt.
        product.common.health = product.common.health.max(MAX_FACTOR.recip());
        product
    }
}

/// A factor that is negative or not a number, as only a forged save has, counts as 0.
fn times(one: f32, other: f32) -> f32 {
    if one * other > 0.0 { (one * other).min(MAX_FACTOR) } else { 0.0 }
}

impl Modifiers {
    /// Works out what follows from `each`, and gives the product that there was.
    fn multiply(&mut self, catalog: &Catalog) -> Product {
        self.next_end = self.each.values().filter_map(|modifier| modifier.end).min();
        let in_force = self.each.iter().filter(|((pack, _), _)| catalog.pack(pack).is_some());
        std::mem::replace(&mut self.product, Product::of(in_force.map(|(_, modifier)| modifier)))
    }

    /// The multiplier of a stat, if it has one.
    pub fn of_stat(&self, name: &str) -> Option<f64> {
        self.product.stats.get(name).map(|&factor| factor.into())
    }

    /// The multipliers of its entity's own definition, if there are any.
    pub fn of_definition(&self) -> Option<&PathFactors> {
        Some(&self.product.definition).filter(|factors| !factors.is_empty())
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Modifiers>("modifiers");
    sim.derived_resource::<JsonCache>();
    sim.on_reload(|world, catalog| {
        *world.resource_mut::<JsonCache>() = JsonCache::default();
        each_mut(world, |modifiers: &mut Modifiers| {
            let each = std::mem::take(&mut modifiers.each).into_iter();
            modifiers.each = each.map(|((pack, key), modifier)| ((pack_now(catalog, pack), key), modifier)).collect();
            modifiers.multiply(catalog);
        });
    });
    sim.system(Step::Timers, expire);
    sim.match_view(view_sizes);
    api::declare(sim);
}

fn view_sizes(world: &World, view: &mut View) {
    view.sizes.clear();
    let Some(mut query) = world.try_query::<(&Identity, &Modifiers, &Body, &CurrentDefinition)>() else { return };
    let catalog = &world.resource::<Content>().catalog;
    for (identity, _, body, current) in query.iter(world).filter(|it| it.1.of_definition().is_some()) {
        let picked = current.get().map(|definition| definition.picked_body(body.scale, catalog)).unwrap_or_default();
        view.sizes.push((identity.id, BodySize { half: picked.shape.half_size(), offset: picked.offset }));
    }
    view.sizes.sort_unstable_by_key(|&(entity, _)| entity);
}

pub fn factors(modifiers: Option<&Modifiers>) -> Factors {
    modifiers.map(|modifiers| modifiers.product.common).unwrap_or_default()
}

/// What multiplies the weapons of a crew, which is an entity and its pilot.
pub fn of_weapons(crew: [Option<&Modifiers>; 2]) -> (Factors, Option<Arc<PathFactors>>) {
    let (mut common, mut paths) = (Factors::default(), PathFactors::new());
    for Modifiers { product, .. } in crew.into_iter().flatten() {
        common.damage = times(common.damage, product.common.damage);
        common.fire_rate = times(common.fire_rate, product.common.fire_rate);
        for (path, &factor) in &product.weapons {
            let total = paths.entry(path.clone()).or_insert(1.0);
            *total = times(*total, factor);
        }
    }
    (common, if paths.is_empty() { None } else { Some(paths.into()) })
}

pub fn views(world: &World, id: EntityId) -> Vec<ModifierView> {
    let tick = world.resource::<Match>().tick;
    let view = |((pack, key), modifier): (&(Id, String), &Modifier)| ModifierView {
        pack: *pack,
        key: key.clone(),
        seconds_left: modifier.end.map(|end| end.saturating_sub(tick) as f32 * DT),
        factors: modifier.factors.clone(),
    };
    world.component::<Modifiers>(id).into_iter().flat_map(|modifiers| &modifiers.each).map(view).collect()
}

/// Brings an entity, and the vehicle that it is in, into line with a change to its modifiers.
fn apply(world: &mut World, id: EntityId) {
    let catalog = world.resource::<Content>().catalog.clone();
    let Some(modifiers) = world.component_mut::<Modifiers>(id) else { return };
    let before = modifiers.multiply(&catalog);
    if before == modifiers.product {
        return;
    } else if before.definition == modifiers.product.definition {
        lifecycle::apply_definition(world, id);
    } else {
        reload::update_one(world, id);
        world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
    }
    world.wake(id);
    let carrier = world.carrier(id);
    if carrier != id {
        lifecycle::apply_definition(world, carrier);
    }
}

fn expire(world: &mut World, modified: &mut QueryState<(&Identity, &Modifiers)>) {
    let tick = world.resource::<Match>().tick;
    let is_over = |end: Option<u64>| end.is_some_and(|end| end <= tick);
    let due = modified.iter(world).filter(|(_, modifiers)| is_over(modifiers.next_end));
    let mut due: Vec<_> = due.map(|(identity, _)| identity.id).collect();
    due.sort_unstable();
    for id in due {
        let Some(Modifiers { each, .. }) = world.component_mut(id) else { continue };
        let ended: Vec<_> = each.extract_if(.., |_, modifier| is_over(modifier.end)).collect();
        for ((pack, _), modifier) in ended {
            _ = world.resource_mut::<HeldMemory>().replace_on(id, pack, modifier.bytes, 0);
        }
        apply(world, id);
    }
}
