//! The runtime, on packs written inline and a world that is only a list of entities.

mod checks;
mod fixture;
mod libraries;
mod locals;
mod modes;
mod order;
mod reloads;
mod sandbox;
mod saves;
mod trees;
mod world;

inventory::submit!(crate::EventSource(|| {
    let mut api = crate::Api::<()>::new();
    api.event("spawned", "entity: Entity", "");
    api.event_with_before("damage", "entity: Entity", "");
    api.event_with_before("died", "entity: Entity", "");
    api.into_events()
}));
