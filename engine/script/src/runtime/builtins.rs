//! The members of `game` and of entities that every match has, whatever its host.

use mlua::{MultiValue, Value};

use super::link::refuse;
use super::renames::current_event;
use crate::api::{Owner, Role};
use crate::sandbox::split_file;
use crate::state::Timer;
use crate::tree::ticks;
use crate::{Call, Data, events};

#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// A field that Lua finds without calling Rust.
    Plain,
    Getter(fn(&Call) -> mlua::Result<Value>),
    Method(fn(&Call) -> mlua::Result<Value>),
    Variadic(fn(&Call) -> mlua::Result<MultiValue>),
}

pub(crate) struct Builtin {
    pub owner: Owner,
    pub name: &'static str,
    pub signature: &'static str,
    pub body: Body,
    pub doc: &'static str,
}

impl Builtin {
    pub fn role(&self) -> Role {
        if matches!(self.body, Body::Plain | Body::Getter(_)) { Role::Getter } else { Role::Method }
    }
}

const fn game(name: &'static str, signature: &'static str, body: Body, doc: &'static str) -> Builtin {
    Builtin { owner: Owner::Game, name, signature, body, doc }
}

const fn entity(name: &'static str, signature: &'static str, body: Body, doc: &'static str) -> Builtin {
    Builtin { owner: Owner::Entity, name, signature, body, doc }
}

/// What an event or a timer costs a pack's budget, besides copying its table.
const EMITTING: u64 = 100;

const TIMER: &str = "(seconds: number, name: string, event: any): number";

#[rustfmt::skip]
pub(crate) const BUILTINS: &[Builtin] = &[
    game("tick", "number", Body::Plain, "The tick being run. There are 60 in a second, and `start` runs at 0."),
    game("time", "number", Body::Plain, "The seconds that the match has run."),
    game("mode", "string", Body::Getter(|call| call.write(&call.shared.mode.get().into(), false)),
        "The whole id of the match's mode."),
    game("seed", "number", Body::Getter(|call| call.write(&call.shared.seed.into(), false)),
        "The seed that the match began with."),
    game("memory", "any", Body::Plain,
        "This pack's own lasting state, shared by its mode, rules and trees: a table of plain data."),
    game("storage", "any", Body::Getter(|call| Ok(Value::Table(call.vm.storage(call.shared)))),
        "This pack's plain data that is kept from match to match."),
    game("params", "any", Body::Getter(game_params),
        "The params of the running mode or rule; in any other script, the mode's. Read-only."),
    game("call", "(id: string, export: string, ...: any): ...any", Body::Variadic(super::exports::call_export),
        "Calls an export of a running mode or rule, of this pack or a dependency. Arguments and results are copied."),
    game("call_script", "(script: string, ...: any): ...any", Body::Variadic(super::exports::call_script),
        "Calls the function that a definition's script returns, as that file's pack, with `game` and copies of the arguments."),
    game("emit", "(name: string, event: any): ()", Body::Method(emit),
        "Queues this pack's event `pack:name`. If its table has an `entity`, only that one's `bt.wait_for` hears it."),
    game("after", TIMER, Body::Method(|call| start_timer(call, false)),
        "Emits an event once, later. Returns the timer's number."),
    game("every", TIMER, Body::Method(|call| start_timer(call, true)),
        "Emits an event again and again. Returns the timer's number."),
    game("cancel", "(timer: number): boolean", Body::Method(cancel),
        "Stops one of this pack's timers. Returns whether it was running."),
    entity("id", "number", Body::Plain, "Counts from 1 in spawn order, and is never used twice."),
    entity("valid", "boolean", Body::Getter(valid), "False once it is dead or dormant."),
    entity("memory", "any", Body::Getter(memory),
        "This pack's own lasting state about it: a table of plain data. It goes after the `died` event."),
    entity("params", "any", Body::Getter(entity_params),
        "Its behavior's params, then a subtree's, then its `behavior_params`. Read-only."),
    entity("stats", "{ [string]: any }", Body::Getter(super::stats::view),
        "Named values that all packs can read and assign. Tables are copied."),
    entity("game", "Game", Body::Plain, "The match."),
];

fn game_params(call: &Call) -> mlua::Result<Value> {
    let Call { shared, vm, .. } = call;
    let of_mode = || {
        let mode = shared.content().mode(shared.mode.get());
        vm.params_table(shared, &mode.map(|mode| Data::from(&mode.params)).unwrap_or_default())
    };
    let own = vm.params.borrow().clone();
    Ok(Value::Table(own.unwrap_or_else(|| vm.mode_params.borrow_mut().get_or_insert_with(of_mode).clone())))
}

/// The whole name and the contents of an event that the calling script may send.
fn own_event(call: &Call, name: &str, event: Data) -> Result<(String, Data), String> {
    let name = current_event(&*call.shared.content(), &call.whole_id(name));
    let pack = split_file(&name).0;
    if !events::is_pack_event(&name) || name.len() > 200 {
        return Err("an event's name must have 1 to 200 bytes".into());
    } else if call.pack() != pack && call.file_pack() != pack {
        return Err(format!("`{name}` is another pack's event; call one of its exports instead"));
    }
    match event {
        Data::Nil => Ok((name, Data::table())),
        Data::Table(_) => Ok((name, event)),
        other => Err(format!("an event must be a table, not {}", other.kind())),
    }
}

fn emit(call: &Call) -> mlua::Result<Value> {
    call.shared.gate.pass(|| "emit an event".into()).map_err(refuse)?;
    let (name, event): (String, Data) = call.expect_game().and_then(|()| call.arguments()).map_err(refuse)?;
    let (name, event) = own_event(call, &name, event).map_err(refuse)?;
    call.vm.sandbox.charge(20)?;
    call.bill(EMITTING);
    call.shared.host.borrow_mut().emit(call.payer(), name, event).map_err(refuse)?;
    Ok(Value::Nil)
}

fn start_timer(call: &Call, repeats: bool) -> mlua::Result<Value> {
    call.shared.gate.pass(|| "start a timer".into()).map_err(refuse)?;
    let (seconds, name, event): (f64, String, Data) =
        call.expect_game().and_then(|()| call.arguments()).map_err(refuse)?;
    let (name, event) = own_event(call, &name, event).map_err(refuse)?;
    if seconds < 0.0 {
        return Err(refuse(format!("the seconds must be 0 or more, not {seconds}")));
    }
    let wait = ticks(seconds).max(1);
    let (pack, due) = (call.pack().as_str().to_owned(), call.shared.tick().saturating_add(wait));
    let payer = Some(call.payer()).filter(|&payer| payer != call.pack());
    let timer =
        Timer { pack, payer, due, every: if repeats { Some(wait) } else { None }, is_paused: false, name, event };
    call.bill(EMITTING);
    let started = call.shared.timers.borrow_mut().start(timer, &mut *call.shared.host.borrow_mut());
    started.map(|number| Value::Number(number as f64)).map_err(refuse)
}

fn cancel(call: &Call) -> mlua::Result<Value> {
    call.shared.gate.pass(|| "cancel a timer".into()).map_err(refuse)?;
    let number = call.expect_game().and_then(|()| call.arguments()).map_err(refuse)?;
    Ok(Value::Boolean(call.shared.timers.borrow_mut().cancel(
        number,
        &call.pack(),
        &mut *call.shared.host.borrow_mut(),
    )))
}

fn valid(call: &Call) -> mlua::Result<Value> {
    Ok(Value::Boolean(call.shared.host.borrow().is_valid(call.entity().map_err(refuse)?)))
}

/// Reached only when the handle no longer holds a `memory`.
fn memory(call: &Call) -> mlua::Result<Value> {
    Err(refuse(format!(
        "entity {} is dead, and its memory has gone; check `valid` first",
        call.entity().map_err(refuse)?
    )))
}

/// Reached only in the VMs that the entity's tree does not run in.
fn entity_params(call: &Call) -> mlua::Result<Value> {
    let mut params = Data::table();
    let instance = call.shared.host.borrow().behavior(call.entity().map_err(refuse)?);
    if let Some((behavior, overrides)) = instance {
        params.merge(&call.shared.content().behavior(behavior).map(|behavior| Data::from(&behavior.params)).into());
        params.merge(&overrides);
    }
    call.write(&params, true)
}
