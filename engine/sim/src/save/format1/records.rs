//! The world in format 1.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::scripts::Data;

pub type Id = String;
pub type Vector = [f32; 3];

#[derive(Deserialize)]
pub struct WorldRecord {
    pub setup: SetupRecord,
    pub tick: u64,
    /// Whether the match is over, and then who won.
    pub outcome: Option<Option<String>>,
    pub music: Option<Option<Id>>,
    pub galaxy: Option<Id>,
    /// What a script has chosen in place of the mode's track, and the progress along it.
    pub ride: (Option<Option<Id>>, f64),
    pub random: Random,
    pub last_id: u64,
    /// In order of id.
    pub entities: Vec<EntityRecord>,
    /// In order of key.
    pub placed: Vec<PlacedRecord>,
    pub last_shot: u64,
    pub shots: Vec<ShotRecord>,
    pub players: Vec<PlayerRecord>,
    pub screen: ScreenRecord,
}

#[derive(Deserialize)]
pub struct SetupRecord {
    pub mode: Id,
    pub seed: u64,
    pub players: u8,
    pub words: BTreeMap<String, String>,
    pub numbers: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
pub struct EntityRecord {
    pub id: u64,
    pub kind: KindRecord,
    pub definition: Id,
    pub team: Option<Id>,
    pub spawner: Option<Id>,
    pub dormant: bool,

    pub position: Vector,
    pub rotation: [f32; 4],
    pub scale: Vector,
    pub velocity: Vector,
    pub spin: Vector,
    pub grounded: bool,
    pub busy: bool,
    pub still: bool,
    pub ghost: bool,
    pub down: u16,
    /// Index and generation in the physics record, which is not read.
    pub _rigid: Option<(u32, u32)>,
    pub _footing: Option<(u32, u32)>,

    pub health: f32,
    pub max_health: f32,
    pub shield: f32,
    pub max_shield: f32,
    pub last_hurt: u64,

    pub arms: WeaponSlotRecord,

    pub movement: Vector,
    pub aim: Option<Vector>,
    pub fire: bool,
    pub jump: bool,
    pub fire_secondary: bool,
    pub grapple: bool,
    pub player: Option<u8>,
    pub has_behavior: bool,

    pub aboard: Option<u64>,
    pub pilot: Option<u64>,
    pub borrowed: bool,

    pub behavior: Option<Id>,
    pub params: Option<Data>,
    pub stats: BTreeMap<String, Data>,
    pub extras: Option<Box<ExtrasRecord>>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct WeaponSlotRecord {
    pub slot: u32,
    pub given: Option<Id>,
    pub last_round: Option<u64>,
    pub rounds_left: u32,
}

#[derive(Default, Deserialize)]
pub struct ExtrasRecord {
    pub modifiers: Vec<ModifierRecord>,
    pub secondary: WeaponSlotRecord,
    /// What it has caught, and where on that.
    pub hook: Option<(u64, Vector)>,
    /// Its name, and the tick at which it ends.
    pub pose: Option<(Id, u64)>,
    pub home: Option<(Vector, [f32; 4])>,
    pub chosen_track: Option<Option<Id>>,
    pub progress: f64,
    pub parent: Option<u64>,
    pub mounts: Vec<PlacedRecord>,
    pub inside: Option<Vec<u64>>,
}

#[derive(Deserialize)]
pub struct ModifierRecord {
    pub pack: Id,
    pub key: String,
    pub health: f32,
    pub shield: f32,
    pub speed: f32,
    pub damage: f32,
    pub fire_rate: f32,
}

/// What a key of the mode's `placed`, or of an entity's `mounts`, last asked for. Its entity may be long dead.
#[derive(Deserialize)]
pub struct PlacedRecord {
    pub key: String,
    pub entity: u64,
    pub kind: KindRecord,
    pub definition: Id,
    pub position: Vector,
    pub rotation: Option<[f32; 4]>,
    pub scale: Vector,
    pub team: Option<Id>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum KindRecord {
    Character,
    Vehicle,
    Prop,
    Planet,
}

#[derive(Deserialize)]
pub struct ShotRecord {
    pub serial: u64,
    pub weapon: Id,
    pub secondary: bool,
    pub power: f32,
    pub shooter: u64,
    pub by: u64,
    pub team: Option<Id>,
    pub quarry: Option<u64>,
    pub position: Vector,
    pub velocity: Vector,
    pub nose: [f32; 4],
    pub spin: Vector,
    pub last_error: Vector,
    pub summed_error: Vector,
    pub flown: f32,
    pub age: u32,
}

#[derive(Deserialize)]
pub struct PlayerRecord {
    pub number: u8,
    pub entity: Option<u64>,
    pub watching: Option<u64>,
    pub screen: ScreenRecord,
    /// JSON.
    pub map: String,
}

#[derive(Deserialize)]
pub struct ScreenRecord {
    pub hud: Vec<ShownRecord>,
    pub marks: Vec<ShownRecord>,
}

#[derive(Deserialize)]
pub struct ShownRecord {
    pub pack: Id,
    pub key: String,
    /// JSON names its fields, so widgets and marks can gain new ones without a new format.
    pub json: String,
}

#[derive(Serialize, Deserialize)]
pub struct Random {
    state: u64,
    increment: u64,
}
