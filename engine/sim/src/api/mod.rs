//! What the Lua bindings of all features share, and those bindings that belong to no one feature.

pub mod crowds;
pub mod entity;
pub mod filter;
pub mod game;
mod host;
pub mod raycasts;
pub mod senses;
pub mod transaction;

use bevy::ecs::prelude::*;
use glam::Vec3;
pub use host::ScriptHost;
use starloom_kinds::{Color, EntityId, Id};
use starloom_script::{Api, Call, Data, EventSource};

use crate::registry::SimBuilder;
use crate::world::{Body, Content, Events, HeldMemory, Identity, Lookup, Players};
use crate::{EDGE_OF_SPACE, PlayerId, is_in_reach};

/// What a binding gives back: its value, or the script's error.
pub type Reply<T> = Result<T, String>;

/// The bytes of a team's name, a key or a button's id.
const MAX_NAME: usize = 100;

/// Every function and field that the simulation offers to scripts.
pub fn api() -> Api<ScriptHost> {
    SimBuilder::with_all_features().api
}

inventory::submit!(EventSource(|| api().into_events()));

pub fn gone(id: EntityId) -> String {
    format!("entity {id} is dead or dormant; check its `valid` first")
}

pub fn living<C: Component>(world: &World, id: EntityId) -> Reply<&C> {
    world.component(id).ok_or_else(|| gone(id))
}

pub fn identity(world: &World, id: EntityId) -> Reply<&Identity> {
    world.last_known::<Identity>(id).ok_or_else(|| gone(id))
}

pub fn body(world: &World, id: EntityId) -> Reply<&Body> {
    world.last_known::<Body>(id).ok_or_else(|| gone(id))
}

pub fn point(point: Vec3) -> Reply<Vec3> {
    if !is_in_reach(point) {
        return Err(format!("{point} is more than {EDGE_OF_SPACE:e} meters from the origin"));
    }
    Ok(point)
}

/// An argument that may be an entity, which stands for its center, or a point.
pub fn place(world: &World, target: &Data) -> Reply<Vec3> {
    match *target {
        Data::Entity(id) => Ok(body(world, id)?.center()),
        Data::Vector(vector) => point(vector),
        _ => Err(format!("expected an entity or a vector, not {}", target.kind())),
    }
}

pub fn name(text: String) -> Reply<String> {
    name_fits(&text).map(|()| text)
}

pub fn team(world: &mut World, pack: Id, name: Option<String>) -> Reply<Option<Id>> {
    name.map(|name| name_fits(&name).and_then(|()| world.resource_mut::<HeldMemory>().team(pack, &name))).transpose()
}

pub fn name_fits(text: &str) -> Reply<()> {
    if text.len() > MAX_NAME { Err(format!("a name is at most {MAX_NAME} bytes long")) } else { Ok(()) }
}

pub fn player(world: &World, number: u32) -> Reply<PlayerId> {
    let player =
        u8::try_from(number).ok().map(PlayerId).filter(|player| world.resource::<Players>().each.contains_key(player));
    player.ok_or_else(|| format!("there is no player {number}; `game:players()` lists those there are"))
}

/// The whole id of an existing definition.
pub fn definition(world: &World, call: &Call, kind: &str, id: &str) -> Reply<Id> {
    let (catalog, whole) = (&world.resource::<Content>().catalog, call.whole_id(id));
    Id::from_existing(&whole).and_then(|id| catalog.current_id(kind, id)).ok_or_else(|| {
        // A script may fail here on every tick, so of a very long kind only the named pack's are all compared.
        const MAX_COMPARED: usize = 1000;
        call.bill(10 * MAX_COMPARED as u64);
        let pack = whole.split_inclusive(':').next().unwrap_or_default();
        let likely = catalog.ids(kind).enumerate().filter(|(place, id)| *place < MAX_COMPARED || id.starts_with(pack));
        let hint =
            starloom_pack::nearest(&whole, likely.map(|(_, id)| id)).map(|near| format!("; did you mean `{near}`?"));
        format!("there is no {kind} `{whole}`{}", hint.unwrap_or_default())
    })
}

pub fn color(text: &str) -> Reply<Color> {
    Color::parse(text).ok_or_else(|| format!("`{text}` is no color; write \"#rrggbb\""))
}

/// One of a fixed set of words.
pub fn word<T: Copy>(what: &str, given: &str, words: &[(&str, T)]) -> Reply<T> {
    words.iter().find(|(word, _)| *word == given).map(|&(_, value)| value).ok_or_else(|| {
        let words: Vec<&str> = words.iter().map(|&(word, _)| word).collect();
        format!("`{given}` is no {what}; write one of {}", words.join(", "))
    })
}

/// Call it before a script queues an event. It refuses an endless chain.
pub fn allow_event(world: &mut World, call: &Call) -> Reply<()> {
    world.resource_mut::<Events>().allow(call.payer())
}
