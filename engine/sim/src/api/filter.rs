//! Chooses among entities by kind, team, tag or definition.

use bevy::ecs::world::World;
use starloom_kinds::EntityId;
use starloom_script::{Api, Call, Data, Options};

use super::{Arena, Reply, word};
use crate::ThingKind;
use crate::world::{Lookup, Thing};

pub struct Filter {
    kind: Option<ThingKind>,
    team: Option<String>,
    enemy_of: Option<String>,
    tag: Option<String>,
    definition: Option<String>,
}

pub fn declare(api: &mut Api<Arena>) {
    api.type_alias(
        "Filter",
        "{ kind: string?, team: string?, enemy_of: string?, tag: string?, definition: string? }",
        "Narrows a search to what fits every field given. `enemy_of` keeps what is on a team other than that one.",
    );
}

pub fn kind(name: &str) -> Reply<ThingKind> {
    word("kind of entity", name, &ThingKind::ALL.map(|kind| (kind.name(), kind)))
}

impl Filter {
    pub fn read(call: &Call, data: &Data) -> Reply<Self> {
        let options = Options::new(data, &["kind", "team", "enemy_of", "tag", "definition"])?;
        Ok(Self {
            kind: options.get::<Option<String>>("kind")?.as_deref().map(kind).transpose()?,
            team: options.get("team")?,
            enemy_of: options.get("enemy_of")?,
            tag: options.get("tag")?,
            definition: options.get::<Option<String>>("definition")?.map(|id| call.whole_id(&id)),
        })
    }

    pub fn keeps(&self, world: &World, id: EntityId) -> bool {
        let Some(thing) = world.part::<Thing>(id) else { return false };
        let team = thing.team.map(|team| team.as_str());
        self.kind.is_none_or(|kind| kind == thing.kind)
            && self.team.as_deref().is_none_or(|wanted| team == Some(wanted))
            && self.enemy_of.as_deref().is_none_or(|own| team.is_some_and(|team| team != own))
            && self.definition.as_deref().is_none_or(|wanted| thing.definition == wanted)
            && self.tag.as_ref().is_none_or(|tag| world.definition(id).is_some_and(|found| found.tags().contains(tag)))
    }
}
