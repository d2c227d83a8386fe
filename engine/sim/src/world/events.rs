//! What has happened: events for scripts, and cues for the window.

use std::collections::VecDeque;

use bevy::ecs::prelude::*;
use glam::Vec3;
use rustc_hash::FxHashMap;
use starloom_kinds::{Effect, EntityId, Id, Ref, Sound, Weapon};
use starloom_loader::Catalog;
use starloom_pack::Diagnostic;
use starloom_script::{Data, events};

use crate::Cue;
use crate::registry::SimBuilder;

/// Cues that nobody takes, as in a match with no window, stop piling up here.
const MAX_CUES: usize = 4096;
const MAX_CHAIN: u32 = 100;
const MAX_CAUSED: u32 = 50_000;

/// Damage that is yet to be dealt.
#[derive(Clone, Debug)]
pub struct Damage {
    pub entity: EntityId,
    pub amount: f32,
    pub by: Option<EntityId>,
    /// The attacker's side, which outlives the attacker.
    pub team: Option<Id>,
    pub weapon: Option<Id>,
    /// What a script has tagged it with.
    pub tags: Vec<String>,
    /// The pack whose script has dealt it.
    pub script: Option<Id>,
}

impl Damage {
    /// From nobody, and with no weapon.
    pub fn new(entity: EntityId, amount: f32) -> Self {
        Self { entity, amount, by: None, team: None, weapon: None, tags: Vec::new(), script: None }
    }

    /// Its own tags, and then its weapon's.
    pub fn all_tags<'a>(&'a self, catalog: &'a Catalog) -> impl Iterator<Item = &'a str> {
        let of_weapon =
            self.weapon.and_then(|weapon| catalog.get::<Weapon>(weapon)).into_iter().flat_map(|it| &it.tags);
        self.tags.iter().chain(of_weapon.filter(|tag| !self.tags.contains(tag))).map(String::as_str)
    }

    /// The fields that the `damage` and `died` events share. `culprit` is what each calls the attacker.
    pub fn describe(&self, culprit: &str, catalog: &Catalog) -> Data {
        let event = Data::table().with("entity", self.entity).with(culprit, self.by);
        event.with("team", self.team).with("weapon", self.weapon).with("tags", Data::list(self.all_tags(catalog)))
    }
}

/// Adds an event's fields to a table.
pub trait EventFields: FnOnce(Data) -> Data + Send + Sync + 'static {}

impl<F: FnOnce(Data) -> Data + Send + Sync + 'static> EventFields for F {}

/// Something that scripts must hear of, or that must wait until no script is running.
pub enum Event {
    /// One of the engine's events, for `on` handlers. Its table is built only if something listens.
    Notice {
        name: &'static str,
        fill: Box<dyn EventFields>,
    },
    /// Something that is about to happen. Unless a `before` handler cancels it, `apply` gets the event as they have left
    /// it, which is nil if none listens, and then `on` handlers hear of it.
    Proposal {
        name: &'static str,
        fill: Box<dyn EventFields>,
        apply: Box<dyn FnOnce(&mut World, &Data) + Send + Sync>,
    },
    /// Work that is done once, however often the running script has called for it.
    Deferred(fn(&mut World)),
    Damage(Damage),
    /// A death, whatever health is left.
    Kill(Damage),
    Warning(Box<Diagnostic>),
    /// An event of a pack's own.
    Emitted {
        name: String,
        data: Data,
        /// The pack that it counts against while it waits, and by how much.
        pack: Id,
        bytes: usize,
    },
    /// A script has added to one of its totals.
    Counted {
        name: String,
        amount: f64,
    },
    /// Which tree should play this entity may have changed.
    BehaviorChanged(EntityId),
    /// The last event that names this departed entity has been handled.
    Gone(EntityId),
}

impl Event {
    pub fn notice(name: &'static str, fill: impl EventFields) -> Self {
        debug_assert!(events().iter().any(|event| event.name == name), "declare `{name}` with `sim.api.event`");
        Self::Notice { name, fill: Box::new(fill) }
    }

    pub fn proposal(
        name: &'static str,
        fill: impl EventFields,
        apply: impl FnOnce(&mut World, &Data) + Send + Sync + 'static,
    ) -> Self {
        let is_declared = || events().iter().any(|event| event.name == name && event.has_before);
        debug_assert!(is_declared(), "declare `{name}` with `sim.api.event_with_before`");
        Self::Proposal { name, fill: Box::new(fill), apply: Box::new(apply) }
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.derived_resource::<Events>();
    sim.derived_resource::<Cues>();
}

/// The queue of events. It is empty between ticks, so it is never saved.
#[derive(Resource, Default)]
pub struct Events {
    /// Each with its depth and its cause.
    queue: VecDeque<(Event, u32, Option<Id>)>,
    /// The pack that has caused the event being handled, or whose script has since queued one.
    cause: Option<Id>,
    /// How many events led to the one being handled; 0 outside any handler.
    depth: u32,
    /// How many events each pack's handlers have caused since the queue was last empty.
    caused: FxHashMap<Id, u32>,
}

impl Events {
    /// Tells scripts of one of the engine's events, once none is running.
    pub fn notify(&mut self, name: &'static str, fill: impl EventFields) {
        self.push(Event::notice(name, fill));
    }

    pub fn push(&mut self, event: Event) {
        self.push_for(self.cause, event);
    }

    pub fn push_for(&mut self, cause: Option<Id>, event: Event) {
        self.queue.push_back((event, self.depth + 1, cause));
    }

    /// The next event, and the pack that has caused it.
    pub fn pop(&mut self) -> Option<(Event, Option<Id>)> {
        let Some((event, depth, cause)) = self.queue.pop_front() else {
            (self.depth, self.cause) = (0, None);
            self.caused.clear();
            // Spawning a crowd fills the queue once.
            self.queue.shrink_to(1024);
            return None;
        };
        (self.depth, self.cause) = (depth, cause);
        Some((event, cause))
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Takes out the chosen ones among those from the place `first` on.
    pub fn withdraw(&mut self, first: usize, is_chosen: impl Fn(&Event) -> bool) -> Vec<Event> {
        let (chosen, kept): (Vec<_>, Vec<_>) = self.queue.drain(first..).partition(|(event, ..)| is_chosen(event));
        self.queue.extend(kept);
        chosen.into_iter().map(|(event, ..)| event).collect()
    }

    /// Asked before a script queues an event. Refusing there ends an endless chain with a file and a line.
    pub fn allow(&mut self, pack: Id) -> Result<(), String> {
        self.cause = Some(pack);
        if self.depth == 0 {
            return Ok(());
        }
        let caused = self.caused.entry(pack).or_default();
        *caused += 1;
        if self.depth >= MAX_CHAIN || *caused > MAX_CAUSED {
            return Err(format!(
                "events keep causing events (the limits are {MAX_CHAIN} in a chain and {MAX_CAUSED} in all); \
                 does this handler cause the event that it handles?"
            ));
        }
        Ok(())
    }
}

/// What the window has yet to show or play. It is no part of the state.
#[derive(Resource, Default)]
pub struct Cues(pub Vec<Cue>);

impl Cues {
    pub fn push(&mut self, cue: Cue) {
        if self.0.len() < MAX_CUES {
            self.0.push(cue);
        }
    }

    pub fn sound(&mut self, sound: Option<Ref<Sound>>, position: Vec3) {
        if let Some(sound) = sound {
            self.push(Cue::Sound { sound: sound.id, position: Some(position), only: None });
        }
    }

    pub fn effect(&mut self, catalog: &Catalog, effect: Option<Id>, position: Vec3, direction: Vec3, team: Option<Id>) {
        self.push(Cue::Effect { effect, position, direction, team });
        self.sound(effect.and_then(|effect| catalog.get::<Effect>(effect)?.sound), position);
    }
}
