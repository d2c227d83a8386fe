//! What players' commands do, which of them a player could have given, and the events that scripts hear of them.

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Id, PlayerControls};
use starloom_pack::Error;
use starloom_script::{Call, Data};

use super::hud::{values, visible};
use super::lifecycle::Spawn;
use super::players::{Player, notify};
use super::{Body, Content, Identity, Lookup, Match, Players, Trigger, controls, lifecycle, seats, weapons};
use crate::api::{ScriptHost, player};
use crate::registry::SimBuilder;
use crate::{Command, MAX_SELECTED, Map, Orders, PlayerId, Pointer, WidgetKind, WidgetValue, is_in_reach};

/// Each with its fields, and when it happens.
const EVENTS: [(&str, &str, &str); 10] = [
    ("action", "player: number, action: string", "A player has pressed one of the `actions` of the mode or of a rule."),
    ("action_released", "player: number, action: string", "They have let go of it."),
    ("click", "player: number, button: string", "A player has clicked the HUD button with this `id`."),
    (
        "drag",
        "player: number, from: string, to: string?",
        "A player has dragged one HUD button, and dropped it on another, or else on the world.",
    ),
    (
        "changed",
        "player: number, id: string, value: any",
        "A player has changed an `input`, a `slider` or a `toggle` of the HUD.",
    ),
    (
        "pointer_moved",
        "player: number, position: vector?, entity: Entity?",
        "With `controls.pointer`, what `game:pointer` gives for a player has changed. It comes while time is stopped, too.",
    ),
    (
        "world_click",
        "player: number, position: vector, entity: Entity?, secondary: boolean",
        "With `controls.pointer`, a player has clicked in the world. `entity` is never a planet. `secondary` is the \
         right button.",
    ),
    (
        "world_select",
        "player: number, entities: { Entity }",
        "With `controls.pointer`, a player has dragged a box round these characters, vehicles and props, or the first \
         1,000. They can drag one only where a script handles this.",
    ),
    (
        "map_click",
        "player: number, spot: Spot?, secondary: boolean",
        "A player has clicked on a map: on `spot`, or on nothing. `secondary` is the right button.",
    ),
    (
        "map_shown",
        "player: number, map: string?, star: number?",
        "A player now looks at the `galaxy`, at the `system` of `star`, or at no map.",
    ),
];

pub fn register(sim: &mut SimBuilder) {
    for (name, fields, doc) in EVENTS {
        sim.api.event(name, fields, doc);
    }
    sim.api.section("Players");
    sim.api.game_query(
        "held",
        "(player: number, action: string): boolean",
        "Whether a player is holding down one of the `actions` of the mode or of a rule.",
        |world: &mut ScriptHost, _: &Call, (number, name): (u32, String)| {
            let held = &world.resource::<Players>().each[&player(world, number)?].held;
            if held.iter().any(|action| *action == name.as_str()) {
                return Ok(true);
            }
            let said =
                |error: Error| [Some(error.message), error.help].into_iter().flatten().collect::<Vec<_>>().join("; ");
            find_action(world, &name, "hold").map(|()| false).map_err(said)
        },
    );
    sim.api.game_query(
        "pointer",
        "(player: number): { position: vector, entity: Entity? }?",
        "With `controls.pointer`, what a player points at. It is nil while they point at the HUD, or at nothing.",
        |world: &mut ScriptHost, _: &Call, number: u32| {
            let pointer = world.resource::<Players>().each[&player(world, number)?].pointer;
            Ok(pointer.map(|pointer| describe(among_living(world, pointer), Data::table())))
        },
    );
}

fn among_living(world: &World, pointer: Pointer) -> Pointer {
    Pointer { entity: pointer.entity.filter(|&id| world.has::<Identity>(id)), ..pointer }
}

fn describe(pointer: Pointer, table: Data) -> Data {
    table.with("position", pointer.position).with("entity", pointer.entity)
}

fn find_action(world: &World, name: &str, verb: &str) -> Result<(), Error> {
    let (catalog, mode) = (&world.resource::<Content>().catalog, world.resource::<Match>().setup.mode);
    let names = || catalog.actions(mode).map(|action| action.name);
    if names().any(|known| known == name) {
        return Ok(());
    }
    Err(Error::new(format!("the mode has no action `{name}` to {verb}")).suggesting(name, names()))
}

/// Says why a player could not have given a command, as the match is now.
pub fn check(world: &World, player: PlayerId, command: &Command) -> Result<(), Error> {
    crate::api::player(world, player.0.into())?;
    check_mode(world, command)?;
    let usable = |noun: &str, id: &str, verb: &str| match visible::hud(world, player).find(id) {
        None => Err(Error::new(format!("the {noun} `{id}` is not shown to this player, who could not have {verb} it"))),
        Some(kind) if kind.is_disabled() => {
            Err(Error::new(format!("the {noun} `{id}` is disabled, so it was not {verb}")))
        }
        Some(kind) => Ok(kind.clone()),
    };
    let button = |id: &str, verb| match usable("button", id, verb)? {
        WidgetKind::Button(button) => Ok(button),
        _ => Err(Error::new(format!("the widget `{id}` is not a button"))),
    };
    match command {
        Command::Click(id) => button(id, "clicked").map(drop),
        Command::Drag { from, to } => {
            if !button(from, "dragged")?.is_draggable {
                return Err(Error::new(format!("the button `{from}` is not `draggable`")));
            }
            to.iter().try_for_each(|to| button(to, "used").map(drop))
        }
        Command::Change { id, value } => match usable("widget", id, "changed")?.set_value(value) {
            Some(_) => Ok(()),
            None => Err(Error::new(format!("the widget `{id}` cannot hold that value")).with_help(
                "an input takes one line of at most `max_length` characters, a slider a number, and a toggle a boolean",
            )),
        },
        _ => Ok(()),
    }
}

/// The half of that check which a replay must pass too. Its clicks count even if an edit has since moved their buttons.
fn check_mode(world: &World, command: &Command) -> Result<(), Error> {
    let mode = &world.resource::<Content>().mode;
    let needs =
        |is_on: bool, field: &str| if is_on { Ok(()) } else { Err(Error::new(format!("the mode's `{field}` is off"))) };
    let reaches = |point| if is_in_reach(point) { Ok(()) } else { Err(Error::new(format!("{point} is out of reach"))) };
    match command {
        Command::Orders(orders) => [orders.movement].into_iter().chain(orders.aim).try_for_each(reaches),
        Command::SelectWeapon(_) | Command::CycleWeapon(_) => {
            needs(mode.controls.switch_weapon, "controls.switch_weapon")
        }
        Command::Reload => needs(mode.controls.reload, "controls.reload"),
        Command::Action(action) => find_action(world, action, "press"),
        Command::Point(Some(pointer)) | Command::WorldClick { at: pointer, .. } => {
            needs(mode.controls.pointer, "controls.pointer").and(reaches(pointer.position))
        }
        Command::WorldSelect(entities) if entities.len() > MAX_SELECTED => {
            Err(Error::new(format!("a player can select {MAX_SELECTED} entities at once")))
        }
        Command::WorldSelect(_) => needs(mode.controls.pointer, "controls.pointer"),
        Command::Equip(_) => needs(mode.palette, "palette"),
        Command::Spawn { position, .. } => needs(mode.palette, "palette").and(reaches(*position)),
        _ => Ok(()),
    }
}

fn seat(world: &mut World, player: PlayerId) -> &mut Player {
    world.resource_mut::<Players>().into_inner().each.entry(player).or_default()
}

/// Carries out a command. One that makes no sense, as a damaged replay might hold, does nothing.
pub fn apply(world: &mut World, player: PlayerId, command: &Command) {
    let Some(entity) = world.resource::<Players>().each.get(&player).map(|seat| seat.entity) else { return };
    if check_mode(world, command).is_err() {
        return;
    }
    if let Some(id) = entity {
        control(world, player, id, command);
    }
    match command.clone() {
        Command::Action(action) => {
            seat(world, player).held.insert(action);
            notify(world, player, "action", move |event| event.with("action", action));
        }
        Command::Release(action) => release(world, player, action),
        Command::Click(button) => notify(world, player, "click", move |event| event.with("button", button)),
        Command::Drag { from, to } => {
            notify(world, player, "drag", move |event| event.with("from", from).with("to", to))
        }
        Command::Change { id, value } => {
            let value: Data = match values::set(world, player, &id, &value) {
                Some(WidgetValue::Text(text)) => text.into(),
                Some(WidgetValue::Number(number)) => number.into(),
                Some(WidgetValue::Flag(flag)) => flag.into(),
                None => return,
            };
            notify(world, player, "changed", move |event| event.with("id", id).with("value", value));
        }
        Command::Point(pointer) => point(world, player, pointer),
        Command::WorldClick { at, secondary } => {
            point(world, player, Some(at));
            let at = among_living(world, at);
            notify(world, player, "world_click", move |event| describe(at, event).with("secondary", secondary));
        }
        Command::WorldSelect(mut entities) => {
            entities.retain(|&id| world.has::<Identity>(id));
            entities.sort_unstable();
            entities.dedup();
            notify(world, player, "world_select", move |event| event.with("entities", entities));
        }
        Command::MapClick { location, secondary } => notify(world, player, "map_click", move |event| {
            let spot =
                location.map(|at| Data::table().with("star", at.star).with("planet", at.planet).with("moon", at.moon));
            event.with("spot", spot).with("secondary", secondary)
        }),
        Command::MapShown(map) => notify(world, player, "map_shown", move |event| match map {
            Some(Map::Galaxy) => event.with("map", "galaxy"),
            Some(Map::System(star)) => event.with("map", "system").with("star", star),
            None => event,
        }),
        Command::Spawn { kind, definition, position, team } => {
            let forward = entity.and_then(|id| world.component::<Body>(id)).map(Body::forward);
            let spawn = Spawn { forward, team, player: Some(player), ..Spawn::at(position, kind, definition) };
            // The definition may have gone since the palette was drawn, and then there is nothing to do.
            _ = lifecycle::spawn(world, spawn);
        }
        _ => {}
    }
}

fn point(world: &mut World, player: PlayerId, pointer: Option<Pointer>) {
    if std::mem::replace(&mut seat(world, player).pointer, pointer) != pointer {
        let pointer = pointer.map(|pointer| among_living(world, pointer));
        notify(world, player, "pointer_moved", move |event| pointer.into_iter().fold(event, |it, at| describe(at, it)));
    }
}

fn release(world: &mut World, player: PlayerId, action: Id) {
    if seat(world, player).held.remove(&action) {
        notify(world, player, "action_released", move |event| event.with("action", action));
    }
}

/// Carries out those commands that are for the entity that a player plays.
fn control(world: &mut World, player: PlayerId, id: EntityId, command: &Command) {
    let mode = world.resource::<Content>().mode.clone();
    match *command {
        Command::Orders(given) => {
            let mut last = seat(world, player).orders;
            controls::order(world, id, |orders| merge_orders(&mode.controls, &given, &mut last, orders));
            seat(world, player).orders = last;
        }
        Command::SelectWeapon(slot) => _ = weapons::select_weapon(world, id, Trigger::Main, |_, _| slot),
        Command::CycleWeapon(by) => {
            weapons::select_weapon(world, id, Trigger::Main, |slot, count| {
                (i64::from(slot) + i64::from(by)).rem_euclid(count.into()) as u32
            });
        }
        Command::Interact => {
            if mode.controls.board
                && let Some(vehicle) = seats::vehicle_in_reach(world, id)
            {
                _ = seats::board(world, id, vehicle);
            } else if !(mode.controls.board && seats::leave(world, id)) && mode.controls.switch_weapon {
                weapons::select_weapon(world, id, Trigger::Secondary, |slot, count| slot.saturating_add(1) % count);
            }
        }
        Command::Reload => _ = weapons::reload(world, id),
        Command::Equip(weapon) => _ = weapons::equip(world, id, weapon),
        _ => {}
    }
}

/// A control that is off leaves its part of the `orders` to scripts. If an edit has just switched it off, what the
/// player had `last` ordered with it ends.
fn merge_orders(controls: &PlayerControls, given: &Orders, last: &mut Orders, orders: &mut Orders) {
    fn merge<T: Copy + Default + PartialEq>(is_on: bool, given: T, last: &mut T, order: &mut T) {
        let new = if is_on { given } else { T::default() };
        if std::mem::replace(last, new) != new || is_on {
            *order = new;
        }
    }
    merge(controls.r#move, given.movement, &mut last.movement, &mut orders.movement);
    merge(controls.aim, given.aim, &mut last.aim, &mut orders.aim);
    merge(controls.jump, given.jump, &mut last.jump, &mut orders.jump);
    merge(controls.fire, given.fire, &mut last.fire, &mut orders.fire);
    merge(controls.secondary, given.fire_secondary, &mut last.fire_secondary, &mut orders.fire_secondary);
    merge(controls.grapple, given.grapple, &mut last.grapple, &mut orders.grapple);
}
