//! Damage, deaths and packs' events, noted for a designer's timeline while one is asking. They are no part of the state.

use starloom_kinds::EntityId;

use crate::Sim;

/// The most that are noted in one tick.
const MAX_IN_A_TICK: usize = 256;

/// Something that has happened in a match.
#[derive(Clone, Debug, PartialEq)]
pub struct Occurrence {
    /// When. What came between two ticks counts as part of the second.
    pub tick: u64,
    /// What.
    pub kind: OccurrenceKind,
    /// Whom it befell. An event with no `entity` is for all.
    pub entity: Option<EntityId>,
    /// The attacker or killer.
    pub by: Option<EntityId>,
}

/// The sorts of [`Occurrence`].
#[derive(Clone, Debug, PartialEq)]
pub enum OccurrenceKind {
    /// So much damage was dealt.
    Damage(f32),
    /// An entity died.
    Death,
    /// A pack's event of this name was sent.
    Event(String),
}

impl Sim {
    pub(crate) fn note_occurrences(&mut self, is_on: bool) {
        self.occurred = is_on.then(|| self.occurred.take().unwrap_or_default());
    }

    #[inline]
    pub(crate) fn occur(
        &mut self,
        kind: impl FnOnce() -> OccurrenceKind,
        entity: Option<EntityId>,
        by: Option<EntityId>,
    ) {
        if let Some(list) = self.occurred.as_mut().filter(|list| list.len() < MAX_IN_A_TICK) {
            list.push(Occurrence { tick: 0, kind: kind(), entity, by });
        }
    }

    /// Those of the tick that has just run.
    pub(crate) fn take_occurrences(&mut self) -> impl Iterator<Item = Occurrence> {
        let tick = self.tick();
        self.occurred.iter_mut().flat_map(|list| list.drain(..)).map(move |it| Occurrence { tick, ..it })
    }
}
