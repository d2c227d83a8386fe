//! An entity's tint, and whether it is drawn. Neither changes the match.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Color, EntityId};
use starloom_script::Call;

use super::{Definition, Identity, Lookup};
use crate::EntityKind;
use crate::api::{Reply, ScriptHost, color, gone, identity, living};
use crate::registry::SimBuilder;

/// What scripts have set, over what the definition says.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Appearance {
    tint: Option<Color>,
    visible: Option<bool>,
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Appearance>("appearance");
    sim.entity_view(|world, entity, view| {
        let appearance = entity.get::<Appearance>().copied().unwrap_or_default();
        (view.tint, view.is_visible) = (appearance.tint, is_visible(world, view.id, view.kind, appearance));
    });
    sim.api.section("Showing and sounding");
    sim.api.entity_property(
        "tint",
        "string?",
        "A color, `#rrggbb`, that multiplies its own and its weapon's. A planet has none.",
        |world: &ScriptHost, id| Ok(appearance(world, id).tint.map(|tint| tint.to_string())),
        |world: &mut ScriptHost, _: &Call, id, tint: Option<String>| {
            let tint = tint.as_deref().map(color).transpose()?;
            change(world, id, |appearance| appearance.tint = tint)
        },
    );
    sim.api.entity_property(
        "visible",
        "boolean",
        "Whether it is drawn, with its health bar. It still collides, and agents still see it. A planet is always drawn.",
        |world: &ScriptHost, id| Ok(is_visible(world, id, identity(world, id)?.kind, appearance(world, id))),
        |world: &mut ScriptHost, _: &Call, id, visible: bool| {
            change(world, id, |appearance| appearance.visible = Some(visible))
        },
    );
}

fn appearance(world: &World, id: EntityId) -> Appearance {
    world.last_known(id).copied().unwrap_or_default()
}

fn is_visible(world: &World, id: EntityId, kind: EntityKind, appearance: Appearance) -> bool {
    let is_hidden_prop = || matches!(world.definition(id), Some(Definition::Prop(prop)) if !prop.visible);
    appearance.visible.unwrap_or_else(|| kind != EntityKind::Prop || !is_hidden_prop())
}

fn change(world: &mut World, id: EntityId, change: impl FnOnce(&mut Appearance)) -> Reply<()> {
    if living::<Identity>(world, id)?.kind == EntityKind::Planet {
        return Err("a planet is drawn only as its definition says".to_owned());
    }
    world.ensure(id).map(change).ok_or_else(|| gone(id))
}
