//! The world as scripts see it. Each declaration yields a binding, a Luau type and an entry in the reference.

mod condition;
mod crowds;
mod entity;
mod filter;
mod fittings;
mod galaxy;
mod game;
mod host;
mod hud;
mod maps;
mod orders;
mod senses;
mod stats;
mod tracks;
mod transaction;
mod widgets;

use bevy::ecs::prelude::*;
use glam::Vec3;
pub use host::Arena;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Api, Call, Data};

use crate::world::{Body, Content, Events, HeldMemory, Lookup, Players, Thing};
use crate::{EDGE_OF_SPACE, PlayerId, is_in_reach};

/// What a binding gives back: its value, or the script's error.
type Reply<T> = Result<T, String>;

/// The bytes of a team's name, a key or a button's id.
const LONGEST_NAME: usize = 100;

/// Every function and field that the simulation offers to scripts.
pub fn api() -> Api<Arena> {
    let mut api = Api::new();
    game::declare(&mut api);
    entity::declare(&mut api);
    orders::declare(&mut api);
    senses::declare(&mut api);
    condition::declare(&mut api);
    fittings::declare(&mut api);
    tracks::declare(&mut api);
    hud::declare(&mut api);
    galaxy::declare(&mut api);
    maps::declare(&mut api);
    api
}

fn gone(id: EntityId) -> String {
    format!("entity {id} is dead or dormant; check its `valid` first")
}

fn living<C: Component>(world: &World, id: EntityId) -> Reply<&C> {
    world.part(id).ok_or_else(|| gone(id))
}

fn thing(world: &World, id: EntityId) -> Reply<&Thing> {
    world.last_known(id, |parts| &parts.thing).ok_or_else(|| gone(id))
}

fn body(world: &World, id: EntityId) -> Reply<&Body> {
    world.last_known(id, |parts| &parts.body).ok_or_else(|| gone(id))
}

fn point(point: Vec3) -> Reply<Vec3> {
    is_in_reach(point)
        .then_some(point)
        .ok_or_else(|| format!("{point} is more than {EDGE_OF_SPACE:e} metres from the origin"))
}

/// An argument that may be an entity, which stands for its centre, or a point.
fn place(world: &World, target: &Data) -> Reply<Vec3> {
    match *target {
        Data::Entity(id) => Ok(body(world, id)?.center()),
        Data::Vector(vector) => point(vector),
        _ => Err(format!("expected an entity or a vector, not {}", target.kind())),
    }
}

fn name(text: String) -> Reply<String> {
    name_fits(&text).map(|()| text)
}

fn team(world: &mut World, pack: Id, name: Option<String>) -> Reply<Option<Id>> {
    name.map(|name| name_fits(&name).and_then(|()| world.resource_mut::<HeldMemory>().team(pack, &name))).transpose()
}

fn name_fits(text: &str) -> Reply<()> {
    (text.len() <= LONGEST_NAME).then_some(()).ok_or_else(|| format!("a name is at most {LONGEST_NAME} bytes long"))
}

fn player(world: &World, number: u32) -> Reply<PlayerId> {
    let player =
        u8::try_from(number).ok().map(PlayerId).filter(|player| world.resource::<Players>().each.contains_key(player));
    player.ok_or_else(|| format!("there is no player {number}; `game:players()` lists those there are"))
}

/// The whole id of an existing definition.
fn definition(world: &World, call: &Call, kind: &str, id: &str) -> Reply<Id> {
    let (catalog, whole) = (&world.resource::<Content>().catalog, call.whole_id(id));
    Id::from_existing(&whole).and_then(|id| catalog.current_id(kind, id)).ok_or_else(|| {
        // A script may fail here on every tick, so of a very long kind only the named pack's are all compared.
        const MOST_COMPARED: usize = 1000;
        call.bill(10 * MOST_COMPARED as u64);
        let pack = whole.split_inclusive(':').next().unwrap_or_default();
        let likely = catalog.ids(kind).enumerate().filter(|(place, id)| *place < MOST_COMPARED || id.starts_with(pack));
        let hint =
            starloom_pack::nearest(&whole, likely.map(|(_, id)| id)).map(|near| format!("; did you mean `{near}`?"));
        format!("there is no {kind} `{whole}`{}", hint.unwrap_or_default())
    })
}

/// One of a fixed set of words.
fn word<T: Copy>(what: &str, given: &str, words: &[(&str, T)]) -> Reply<T> {
    words.iter().find(|(word, _)| *word == given).map(|&(_, value)| value).ok_or_else(|| {
        let words: Vec<&str> = words.iter().map(|&(word, _)| word).collect();
        format!("`{given}` is no {what}; write one of {}", words.join(", "))
    })
}

/// Asks leave to queue an event.
fn admit(world: &mut World, call: &Call) -> Reply<()> {
    world.resource_mut::<Events>().admit(call.payer())
}
