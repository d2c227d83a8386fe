//! Turns the body of a file of format 1, which is postcard, into one of format 2.
//!
//! This folder is frozen. It has its own copy of every type that format 1 was made of, and imports nothing of the
//! engine's. What it writes is read like any other file of format 2, so it needs no change when the engine's types do.

#![allow(non_camel_case_types, reason = "`record!` names a type parameter after each field")]

/// A value that is written as a struct with these fields.
macro_rules! record {
    ($($field:ident: $value:expr),* $(,)?) => {{
        #[derive(serde::Serialize)]
        struct Record<$($field),*> { $($field: $field),* }
        Record { $($field: $value),* }
    }};
}

mod json;
mod records;
mod scripts;
mod world;

use records::{SetupRecord, WorldRecord};
use scripts::ScriptState;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Deserialize)]
struct Save {
    packs: Vec<PackStamp>,
    catalog: String,
    world: WorldRecord,
    scripts: ScriptState,
    /// The build's name and Rapier's bytes. Nothing shows who wrote them, so they are not used.
    _physics: (String, ByteBuf),
}

#[derive(Serialize, Deserialize)]
struct PackStamp {
    id: String,
    version: String,
    hash: String,
}

#[derive(Deserialize)]
struct Replay {
    packs: Vec<PackStamp>,
    start: Start<SetupRecord, Box<Save>>,
    entries: Vec<(u64, String)>,
    stops: Vec<Stop>,
    decisions: DecisionLog,
    end_tick: u64,
    _end_hash: String,
}

#[derive(Serialize, Deserialize)]
enum Start<Setup, Save> {
    New(Setup),
    Loaded(Save),
}

#[derive(Serialize, Deserialize)]
struct Stop {
    tick: u64,
    call: u64,
    step: u64,
}

#[derive(Serialize, Deserialize)]
struct DecisionLog {
    nodes: Vec<NodeRecord>,
    ticks: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct NodeRecord {
    behavior: String,
    path: String,
    is_action: bool,
}

pub fn save(body: &[u8]) -> Result<Vec<u8>, String> {
    cbor(&converted(&postcard::from_bytes(body).map_err(|error| error.to_string())?)?)
}

pub fn replay(body: &[u8]) -> Result<Vec<u8>, String> {
    let old: Replay = postcard::from_bytes(body).map_err(|error| error.to_string())?;
    let (mode, start) = match &old.start {
        Start::New(setup) => (&setup.mode, Start::New(world::setup(setup))),
        Start::Loaded(save) => (&save.world.setup.mode, Start::Loaded(converted(save)?)),
    };
    cbor(&record! {
        summary: record! { mode: mode, tick: old.end_tick, packs: &old.packs },
        start: start,
        entries: &old.entries,
        stops: &old.stops,
        decisions: &old.decisions,
    })
}

fn converted(old: &Save) -> Result<impl Serialize, String> {
    let ScriptState::One(scripts) = &old.scripts;
    Ok(record! {
        summary: record! { mode: &old.world.setup.mode, tick: old.world.tick, packs: &old.packs },
        catalog: &old.catalog,
        world: world::tables(&old.world)?,
        scripts: scripts,
    })
}

fn cbor(value: &impl Serialize) -> Result<Vec<u8>, String> {
    cbor4ii::serde::to_vec(Vec::new(), value).map_err(|error| error.to_string())
}
