//! What players have put in inputs, sliders and toggles. It is kept in the widgets, and so is saved and sent with them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::prelude::*;

use super::visible;
use crate::widget::{Widget, WidgetKind, WidgetValue};
use crate::world::Players;
use crate::world::players::Shown;
use crate::{Mark, PlayerId};

/// Gives each widget of `new` that the script has given no `value` that of the one with its id in the tree it replaces.
pub fn carry_over(new: &mut Widget, old: &Widget) {
    let mut values = BTreeMap::new();
    old.visit(&mut |widget| values.extend(widget.kind.value().and_then(|value| Some((widget.kind.id()?, value)))));
    if values.is_empty() {
        return;
    }
    new.visit_mut(&mut |kind| {
        if let (Some(value), None) = (kind.id().and_then(|id| values.get(id)), kind.value()) {
            kind.set_value(value);
        }
    });
}

/// Changes the widgets with this id on a player's screen and on the shared one, and gives the value that they took.
pub fn set(world: &mut World, player: PlayerId, id: &str, value: &WidgetValue) -> Option<WidgetValue> {
    let value = visible::hud(world, player).find(id).filter(|kind| !kind.is_disabled())?.clone().set_value(value)?;
    let mut change = |kind: &mut WidgetKind| {
        if kind.id() == Some(id) {
            kind.set_value(&value);
        }
    };
    let mut players = world.resource_mut::<Players>();
    for owner in [Some(player), None] {
        let screen = players.screen(owner);
        for root in all(&mut screen.hud).filter(|root| root.find(id).is_some()) {
            Arc::make_mut(root).visit_mut(&mut change);
        }
        let has_it = |mark: &Mark| mark.panel.as_ref().is_some_and(|panel| panel.find(id).is_some());
        for mark in all(&mut screen.marks).filter(|mark| has_it(mark)) {
            Arc::make_mut(mark).panel.iter_mut().for_each(|panel| panel.visit_mut(&mut change));
        }
    }
    Some(value)
}

fn all<T>(shown: &mut Shown<T>) -> impl Iterator<Item = &mut Arc<T>> {
    shown.values_mut().flat_map(BTreeMap::values_mut)
}
