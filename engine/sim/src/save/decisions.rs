//! The decisions of a recorded match, at a few bytes each.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_script::{Change, Decision};

/// Every decision that agents made in thinking.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DecisionLog {
    nodes: Vec<NodeRecord>,
    /// The versions of trees that the nodes are in. Format 1 has none.
    #[serde(default)]
    outlines: Vec<Id>,
    /// For each tick that had any, a [`TickRecord`] in postcard.
    #[serde(with = "serde_bytes")]
    ticks: Vec<u8>,
    #[serde(skip)]
    places: FxHashMap<(Id, Id, Id), u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct NodeRecord {
    behavior: Id,
    /// A place in [`DecisionLog::outlines`].
    #[serde(default)]
    outline: usize,
    path: Id,
    is_action: bool,
}

/// The tick, and for each decision the agent, the node's place in the log, the change and whether it came at once.
type TickRecord = (u64, Vec<(u64, u32, Change, bool)>);

impl DecisionLog {
    /// Adds the decisions of one tick.
    pub fn add(&mut self, tick: u64, decisions: &[Decision]) {
        let record = |decision: &Decision| {
            let &Decision { behavior, outline, node: path, is_action, .. } = decision;
            let place = *self.places.entry((behavior, outline, path)).or_insert_with(|| {
                let outline = self.outlines.iter().rposition(|&known| known == outline).unwrap_or_else(|| {
                    self.outlines.push(outline);
                    self.outlines.len() - 1
                });
                self.nodes.push(NodeRecord { behavior, outline, path, is_action });
                self.nodes.len() as u32 - 1
            });
            (decision.entity.0, place, decision.change, decision.at_once)
        };
        let record: TickRecord = (tick, decisions.iter().filter(|decision| !decision.is_forced).map(record).collect());
        if !record.1.is_empty() {
            self.ticks.extend(postcard::to_stdvec(&record).unwrap_or_default());
        }
    }

    /// The decisions of `tick`, if they come next at the byte `next`, which is then moved past them.
    pub fn read(&self, next: &mut usize, tick: u64) -> Vec<Decision> {
        let unread = &self.ticks[*next..];
        if postcard::from_bytes::<u64>(unread) != Ok(tick) {
            return Vec::new();
        }
        let Ok(((_, records), rest)) = postcard::take_from_bytes::<TickRecord>(unread) else { return Vec::new() };
        *next = self.ticks.len() - rest.len();
        let decision = |(entity, place, change, at_once)| {
            let &NodeRecord { behavior, outline, path: node, is_action } = self.nodes.get(place as usize)?;
            Some(Decision {
                tick,
                entity: EntityId(entity),
                behavior,
                outline: self.outlines.get(outline).copied().unwrap_or_default(),
                node,
                change,
                is_action,
                at_once,
                is_forced: false,
            })
        };
        records.into_iter().filter_map(decision).collect()
    }
}
