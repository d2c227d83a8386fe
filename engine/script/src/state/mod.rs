//! The saved state of a match's scripts.
//!
//! The names of these types' fields and variants are the save format, so a new field needs a default. They hold paths
//! where the runtime holds places in a tree.

mod byte_strings;
mod compare;
mod table_keys;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use starloom_behavior::SavedNode;
use starloom_kinds::{EntityId, Id};
use starloom_pack::Hash;

pub use self::compare::Difference;
use crate::copy::key_suffix;
use crate::runtime::SavedAccount;
use crate::{Data, Storage, Suspension};

/// All that [`Scripts::restore`](crate::Scripts::restore) needs to go on from a moment between two ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptState(pub(crate) State);

impl ScriptState {
    /// The packs that are suspended.
    pub fn suspensions(&self) -> BTreeMap<Id, Suspension> {
        self.0.accounts.iter().filter_map(|(&pack, account)| Some((pack, account.suspension()?))).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub mode: String,
    pub seed: u64,
    /// The version that each mode and rule last ran under, by kind and id.
    pub started: BTreeMap<(String, String), String>,
    /// Those with nothing to remember are left out.
    pub packs: BTreeMap<String, PackState>,
    pub trees: BTreeMap<EntityId, TreeState>,
    pub timers_started: u64,
    pub timers: BTreeMap<u64, Timer>,
    pub remains: BTreeMap<EntityId, Data>,
    pub remains_limit: u64,
    /// By the pack that asked for the calls, and the script.
    pub overruns: BTreeMap<(Id, Id), Overruns>,
    /// What each pack has spent. Those that owe nothing are left out.
    pub accounts: BTreeMap<Id, SavedAccount>,
    /// The hash of the code whose `start` or `migrate` has failed, by kind and id.
    pub failed: BTreeMap<(String, String), Hash>,
    /// What each mode and rule with a `reloaded` handler last ran under. That covers images too, so it is not hashed.
    pub sources: BTreeMap<(String, String), Hash>,
    /// The `game.storage` of the packs that have not yet needed it. The others' is in their heaps.
    pub unread_storage: Storage,
    pub origin: Hash,
    /// How far each entity had come in the behaviors that are absent.
    pub absent_trees: BTreeMap<EntityId, BTreeMap<Id, Vec<SavedNode>>>,
    /// The entities whose saved nodes are from each version of a behavior's tree. It tells of the code, and not of play.
    pub outlines: BTreeMap<(Id, Arc<str>), Vec<EntityId>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackState {
    pub heap: Heap,
    /// How many random numbers each entity has drawn. The pack's own count is under 0.
    pub streams: BTreeMap<EntityId, u64>,
    /// The files that have been run other than by a top level, in order, and whether each was required. The pack's own
    /// are without its id.
    #[serde(default)]
    pub files: Vec<(String, bool)>,
    /// What helps to find its top levels' tables again after an edit, by name. It tells of the code, and not of play.
    #[serde(default)]
    pub hints: BTreeMap<String, String>,
}

/// A pack's lasting tables, numbered in the order in which a sorted walk from the roots meets them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Heap {
    /// An empty table that nothing else refers to is left out.
    pub roots: BTreeMap<Root, u32>,
    pub tables: Vec<SavedTable>,
    #[serde(with = "byte_strings")]
    pub strings: Vec<Vec<u8>>,
}

/// A way into a pack's lasting tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Root {
    /// `game.memory`.
    Game,
    /// An entity's `memory`.
    Entity(EntityId),
    /// The `state` of a running action or scope, by its place among its tree's saved nodes.
    Run(EntityId, u32),
    /// What play has changed of the locals and tables that top levels made, by name.
    Locals,
    /// How each of those began.
    LocalNotes,
    /// `game.storage`.
    Storage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedTable {
    pub frozen: bool,
    /// In the order of [`Heap::order`].
    pub fields: Vec<(Saved, Saved)>,
}

/// A value. Numbers are kept as their bits, so that every one equals itself. A file spells out the name of each one's
/// variant, so those are short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Saved {
    #[serde(rename = "b")]
    Bool(bool),
    #[serde(rename = "n", with = "serde_bytes")]
    Number([u8; 8]),
    #[serde(rename = "s")]
    Text(u32),
    #[serde(rename = "v")]
    Vector([u32; 3]),
    #[serde(rename = "e")]
    Entity(EntityId),
    #[serde(rename = "t")]
    Table(u32),
    /// A function or a tree's node that a top level has made, or one of the engine's own, by its name among the strings.
    #[serde(rename = "f")]
    Named(u32),
    /// The key of a table's metatable.
    #[serde(rename = "mt")]
    Metatable,
    /// The key of a table's name, if it is a top level's or a definition's. Its fields serve only if that has gone.
    #[serde(rename = "name")]
    Name,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TreeState {
    pub behavior: String,
    pub asleep: bool,
    pub nodes: Vec<SavedNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub pack: String,
    /// The pack that asked for it, if that is another.
    #[serde(default)]
    pub payer: Option<Id>,
    /// The tick that it fires on; while it is paused, the ticks that are left.
    pub due: u64,
    pub every: Option<u64>,
    pub is_paused: bool,
    pub name: String,
    pub event: Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overruns {
    pub count: u32,
    /// The hash of the code that overran.
    pub code: Hash,
}

impl Root {
    pub fn entity(self) -> Option<EntityId> {
        match self {
            Self::Game | Self::Storage | Self::Locals | Self::LocalNotes => None,
            Self::Entity(entity) | Self::Run(entity, _) => Some(entity),
        }
    }

    /// How a script would write what these keys lead to from it.
    pub fn path(self, heap: &Heap, keys: &[Saved]) -> String {
        let (start, keys) = match (self, keys) {
            (Self::Locals | Self::LocalNotes, [name, keys @ ..]) => {
                (heap.plain(*name).to_string().trim_end_matches('=').to_owned(), keys)
            }
            (Self::Entity(_), _) => ("memory".to_owned(), keys),
            (Self::Run(..), _) => ("state".to_owned(), keys),
            (Self::Storage, _) => ("game.storage".to_owned(), keys),
            _ => ("game.memory".to_owned(), keys),
        };
        let suffix = |&key: &Saved| match key {
            Saved::Metatable => ".<metatable>".to_owned(),
            key => key_suffix(&heap.plain(key)),
        };
        start + &keys.iter().take(40).map(suffix).collect::<String>()
    }
}

impl Heap {
    /// A value as plain data, for a message. A table is given without its fields.
    pub fn plain(&self, value: Saved) -> Data {
        match value {
            Saved::Bool(value) => value.into(),
            Saved::Number(bytes) => f64::from_le_bytes(bytes).into(),
            Saved::Text(index) | Saved::Named(index) => {
                String::from_utf8_lossy(&self.strings[index as usize]).into_owned().into()
            }
            Saved::Vector(bits) => glam::Vec3::from(bits.map(f32::from_bits)).into(),
            Saved::Entity(entity) => entity.into(),
            Saved::Table(_) | Saved::Metatable | Saved::Name => Data::table(),
        }
    }

    /// The order of keys, which for `a` in this heap and `b` in `other` depends on neither's numbering.
    pub fn order(&self, a: Saved, other: &Self, b: Saved) -> std::cmp::Ordering {
        let rank = |key| match key {
            Saved::Named(_) => 1,
            Saved::Metatable => 2,
            Saved::Name => 3,
            _ => 0,
        };
        let without_text = |heap: &Self, value| if let Saved::Text(_) = value { "".into() } else { heap.plain(value) };
        match (a, b) {
            (Saved::Text(a), Saved::Text(b)) => self.strings[a as usize].cmp(&other.strings[b as usize]),
            _ => (rank(a), without_text(self, a)).cmp(&(rank(b), without_text(other, b))),
        }
    }

    /// Whether every number in it leads somewhere, and Lua would take every key.
    pub fn is_sound(&self) -> bool {
        let exists = |value: Saved| match value {
            Saved::Text(index) | Saved::Named(index) => (index as usize) < self.strings.len(),
            Saved::Table(index) => (index as usize) < self.tables.len(),
            Saved::Metatable | Saved::Name => false,
            _ => true,
        };
        let is_field = |&(key, value): &(Saved, Saved)| match key {
            Saved::Number(bytes) => !f64::from_le_bytes(bytes).is_nan(),
            Saved::Vector(bits) => !bits.map(f32::from_bits).into_iter().any(f32::is_nan),
            Saved::Metatable => matches!(value, Saved::Table(_)),
            Saved::Name => matches!(value, Saved::Text(_)),
            key => exists(key),
        };
        let mut fields = self.tables.iter().flat_map(|table| &table.fields);
        self.roots.values().all(|&index| exists(Saved::Table(index))) && fields.all(|it| exists(it.1) && is_field(it))
    }
}
