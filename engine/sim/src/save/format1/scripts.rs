//! The scripts' state in format 1. Each type is read as postcard, and written under the names of format 2.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

/// Format 1 let scripts nest tables 64 deep, and postcard has no limit of its own.
const MAX_DEPTH: u32 = 100;

#[derive(Deserialize)]
pub enum ScriptState {
    One(State),
}

#[derive(Serialize, Deserialize)]
pub struct State {
    mode: String,
    seed: u64,
    started: BTreeMap<(String, String), String>,
    packs: BTreeMap<String, PackState>,
    trees: BTreeMap<u64, TreeState>,
    timers_started: u64,
    timers: BTreeMap<u64, Timer>,
    remains: BTreeMap<u64, Data>,
    remains_limit: u64,
    #[serde(serialize_with = "by_pack_and_script")]
    overruns: BTreeMap<String, Overruns>,
}

#[derive(Serialize, Deserialize)]
struct PackState {
    heap: Heap,
    streams: BTreeMap<u64, u64>,
}

#[derive(Serialize, Deserialize)]
struct Heap {
    roots: BTreeMap<Root, u32>,
    tables: Vec<SavedTable>,
    strings: Vec<ByteBuf>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Root {
    Game,
    Entity(u64),
    Run(u64, u32),
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    frozen: bool,
    fields: Vec<(Saved, Saved)>,
}

#[derive(Serialize, Deserialize)]
enum Saved {
    #[serde(rename = "b")]
    Bool(bool),
    #[serde(rename = "n", serialize_with = "serde_bytes::serialize")]
    Number([u8; 8]),
    #[serde(rename = "s")]
    Text(u32),
    #[serde(rename = "v")]
    Vector([u32; 3]),
    #[serde(rename = "e")]
    Entity(u64),
    #[serde(rename = "t")]
    Table(u32),
}

#[derive(Serialize, Deserialize)]
struct TreeState {
    behavior: String,
    asleep: bool,
    nodes: Vec<SavedNode>,
}

#[derive(Serialize, Deserialize)]
struct SavedNode {
    parent: Option<u32>,
    segment: String,
    kind: String,
    running: bool,
    mark: Option<bool>,
    count: u32,
    since: u64,
}

#[derive(Serialize, Deserialize)]
struct Timer {
    pack: String,
    due: u64,
    every: Option<u64>,
    is_paused: bool,
    name: String,
    event: Data,
}

#[derive(Serialize, Deserialize)]
struct Overruns {
    count: u32,
    code: String,
}

#[derive(Serialize, Deserialize)]
pub enum Data {
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    Vector([f32; 3]),
    Entity(u64),
    #[serde(serialize_with = "write_table", deserialize_with = "read_table")]
    Table(Vec<(Data, Data)>),
}

/// Format 1 held only the overruns of scripts that ran for their own packs.
fn by_pack_and_script<S: Serializer>(overruns: &BTreeMap<String, Overruns>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(overruns.iter().map(|(script, it)| ((script.split(':').next().unwrap_or_default(), script), it)))
}

fn write_table<S: Serializer>(fields: &[(Data, Data)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(fields.iter().map(|(key, value)| (key, value)))
}

fn read_table<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<(Data, Data)>, D::Error> {
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let fields =
        if depth < MAX_DEPTH { Vec::deserialize(input) } else { Err(D::Error::custom("tables nest too deep")) };
    DEPTH.set(depth);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_nesting_is_refused() {
        // A table of one field, whose key is nil.
        let nested = |depth| [[6, 1, 0].repeat(depth), vec![0]].concat();
        assert!(postcard::from_bytes::<Data>(&nested(1_000_000)).is_err());
        assert!(postcard::from_bytes::<Data>(&nested(64)).is_ok());
    }
}
