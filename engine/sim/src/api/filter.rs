//! Chooses among entities by kind, team, tag or definition.

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Id};
use starloom_pack::Code;
use starloom_script::{Api, Call, Data, Options};

use super::{Reply, ScriptHost, word};
use crate::EntityKind;
use crate::world::{Content, Identity, Lookup};

pub struct Filter {
    kind: Option<EntityKind>,
    team: Option<String>,
    enemy_of: Option<String>,
    tag: Option<String>,
    /// The id that it has now, for each kind that has it.
    definition: Option<[Option<Id>; EntityKind::ALL.len()]>,
}

pub fn declare(api: &mut Api<ScriptHost>) {
    api.type_alias(
        "Filter",
        "{ kind: string?, team: string?, enemy_of: string?, tag: string?, definition: string? }",
        "Narrows a search to what fits every field given. `enemy_of` keeps what is on a team other than that one.",
    );
}

pub fn kind(name: &str) -> Reply<EntityKind> {
    word("kind of entity", name, &EntityKind::ALL.map(|kind| (kind.name(), kind)))
}

/// An id of a pack that is absent finds nothing and is no mistake, since that pack may be optional.
fn definitions(world: &World, call: &Call, id: &str) -> [Option<Id>; EntityKind::ALL.len()] {
    let (catalog, whole) = (&world.resource::<Content>().catalog, call.whole_id(id));
    let found = EntityKind::ALL.map(|kind| catalog.current_id(kind.name(), Id::from_existing(&whole)?));
    if found.iter().all(Option::is_none) && catalog.pack(whole.split(':').next().unwrap_or_default()).is_some() {
        call.warn(Code::UnknownId, || {
            let near = starloom_pack::nearest(&whole, EntityKind::ALL.iter().flat_map(|kind| catalog.ids(kind.name())));
            let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            format!("this filter finds nothing, since no entity can be a `{whole}`{hint}")
        });
    }
    found
}

impl Filter {
    pub fn read(world: &World, call: &Call, data: &Data) -> Reply<Self> {
        let options = Options::new(data, &["kind", "team", "enemy_of", "tag", "definition"])?;
        Ok(Self {
            kind: options.get::<Option<String>>("kind")?.as_deref().map(kind).transpose()?,
            team: options.get("team")?,
            enemy_of: options.get("enemy_of")?,
            tag: options.get("tag")?,
            definition: options.get::<Option<String>>("definition")?.map(|id| definitions(world, call, &id)),
        })
    }

    pub fn keeps(&self, world: &World, id: EntityId) -> bool {
        let Some(identity) = world.component::<Identity>(id) else { return false };
        let team = identity.team.map(|team| team.as_str());
        self.kind.is_none_or(|kind| kind == identity.kind)
            && self.team.as_deref().is_none_or(|wanted| team == Some(wanted))
            && self.enemy_of.as_deref().is_none_or(|own| team.is_some_and(|team| team != own))
            && self.definition.is_none_or(|wanted| wanted[identity.kind as usize] == Some(identity.definition))
            && self.tag.as_ref().is_none_or(|tag| world.definition(id).is_some_and(|found| found.tags().contains(tag)))
    }
}
