//! An entity's tint, whether it is drawn, and whether the pointer meets it. None changes the match.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Color, EntityId};
use starloom_script::Call;

use super::{Definition, Identity, Lookup, SetBy};
use crate::EntityKind;
use crate::api::{Reply, ScriptHost, color, gone, identity, living};
use crate::registry::SimBuilder;

/// What scripts have set, over what the definition says.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct LookOverrides {
    tint: Option<SetBy<Color>>,
    visible: Option<SetBy<bool>>,
    pickable: Option<SetBy<bool>>,
}

impl LookOverrides {
    fn of(world: &World, id: EntityId) -> Self {
        world.last_known(id).copied().unwrap_or_default()
    }

    fn tint(self, world: &World) -> Option<Color> {
        self.tint?.get(world)
    }

    fn is_visible(self, world: &World, id: EntityId, kind: EntityKind) -> bool {
        let is_hidden_prop = || matches!(world.definition(id), Some(Definition::Prop(prop)) if !prop.visible);
        self.visible.and_then(|it| it.get(world)).unwrap_or_else(|| kind != EntityKind::Prop || !is_hidden_prop())
    }

    fn is_pickable(self, world: &World) -> bool {
        self.pickable.and_then(|it| it.get(world)).unwrap_or(true)
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<LookOverrides>("appearance");
    sim.entity_view(|world, entity, view| {
        let set = entity.get::<LookOverrides>().copied().unwrap_or_default();
        (view.tint, view.is_pickable) = (set.tint(world), set.is_pickable(world));
        view.is_visible = set.is_visible(world, view.id, view.kind);
    });
    sim.api.section("Showing and sounding");
    sim.api.entity_property(
        "tint",
        "string?",
        "A color, `#rrggbb`, that multiplies its own and its weapon's. A planet has none.",
        |world: &ScriptHost, id| Ok(LookOverrides::of(world, id).tint(world).map(|tint| tint.to_string())),
        |world: &mut ScriptHost, call: &Call, id, tint: Option<String>| {
            let tint = tint.as_deref().map(color).transpose()?;
            change(world, id, |set| set.tint = tint.map(|tint| SetBy::new(call, tint)))
        },
    );
    sim.api.entity_property(
        "visible",
        "boolean",
        "Whether it is drawn, with its health bar. It still collides, and agents still see it. A planet is always drawn.",
        |world: &ScriptHost, id| Ok(LookOverrides::of(world, id).is_visible(world, id, identity(world, id)?.kind)),
        |world: &mut ScriptHost, call: &Call, id, visible: bool| {
            change(world, id, |set| set.visible = Some(SetBy::new(call, visible)))
        },
    );
    sim.api.entity_property(
        "pickable",
        "boolean",
        "Whether players' pointers meet it, and their boxes select it. Set it to false to point through a hero or a roof.",
        |world: &ScriptHost, id| Ok(LookOverrides::of(world, id).is_pickable(world)),
        |world: &mut ScriptHost, call: &Call, id, pickable: bool| {
            change(world, id, |set| set.pickable = Some(SetBy::new(call, pickable)))
        },
    );
}

fn change(world: &mut World, id: EntityId, change: impl FnOnce(&mut LookOverrides)) -> Reply<()> {
    if living::<Identity>(world, id)?.kind == EntityKind::Planet {
        return Err("a planet is drawn and picked only as its definition says".to_owned());
    }
    world.ensure(id).map(change).ok_or_else(|| gone(id))
}
