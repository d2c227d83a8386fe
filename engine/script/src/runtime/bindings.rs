//! Binds the host's members, the built-in ones and the sandbox's hooks in a new VM.

use mlua::{Function, Lua, MultiValue, Table, Value};

use super::builtins::{BUILTINS, Body, Native};
use super::vm::{Link, Vm};
use super::{Shared, globals};
use crate::api::{Owner, Role};
use crate::sandbox::{MATCH_HOOKS, Prelude, advice, key_name, prelude, seal, suggestion, top_level_error};
use crate::{Call, Data};

static OBJECTS: Prelude = prelude!("objects.luau");

/// What any call into the engine costs, in steps.
const TOLL: u64 = 4;

pub(super) fn install(vm: &Vm, shared: &Shared, link: &Link) -> mlua::Result<()> {
    let (lua, hooks) = (&vm.sandbox.lua, &vm.sandbox.hooks);
    let match_hooks: [Native; 5] = [globals::random, globals::get, globals::list, globals::packs, globals::settings];
    for ((hook, name), native) in MATCH_HOOKS.into_iter().zip(match_hooks) {
        let guarded = move |call: &Call| match call.vm.sandbox.meter.is_top_level() {
            true => Err(top_level_error(name)),
            false => native(call),
        };
        hooks.set(hook, function(lua, link, guarded)?)?;
    }
    hooks.set("print", function(lua, link, globals::print)?)?;
    hooks.set(
        "require",
        function(lua, link, |call| call.vm.sandbox.require(&*call.shared.content(), &call.values[0]))?,
    )?;

    let stats = lua.create_table()?;
    for (name, native) in [("get", get_stat as Native), ("set", set_stat), ("all", all_stats)] {
        stats.set(name, function(lua, link, native)?)?;
    }
    let (make, stats): (Function, Table) = vm.sandbox.prelude(&OBJECTS)?.call((&vm.sandbox.natives, stats))?;
    seal(&vm.game, &metatable(vm, shared, link, &make, Owner::Game)?)?;
    let entity = metatable(vm, shared, link, &make, Owner::Entity)?;
    vm.metatables.get_or_init(|| (entity, stats));
    Ok(())
}

/// A Lua function of up to seven values, which takes no allocation to call.
fn function(lua: &Lua, link: &Link, body: impl Fn(&Call) -> mlua::Result<Value> + 'static) -> mlua::Result<Function> {
    let link = link.clone();
    lua.create_function(move |_, values: (Value, Value, Value, Value, Value, Value, Value)| {
        link.call(&<[Value; 7]>::from(values), |call| call.vm.sandbox.charge(TOLL).and_then(|()| body(call)))
    })
}

fn metatable(vm: &Vm, shared: &Shared, link: &Link, make: &Function, owner: Owner) -> mlua::Result<Table> {
    let lua = &vm.sandbox.lua;
    let tables = [lua.create_table()?, lua.create_table()?, lua.create_table()?];
    let mut names = Vec::new();
    for builtin in BUILTINS.iter().filter(|builtin| builtin.owner == owner) {
        names.push(builtin.name.to_owned());
        let label = owner.label(builtin.role(), builtin.name);
        let function = match builtin.body {
            Body::Plain => continue,
            Body::Getter(native) | Body::Method(native) => {
                function(lua, link, move |call| native(call).map_err(|error| labelled(&label, error)))?
            }
            Body::Variadic(native) => {
                let link = link.clone();
                lua.create_function(move |_, values: MultiValue| {
                    link.call(&values.into_vec(), native).map_err(|error| labelled(&label, error))
                })?
            }
        };
        tables[builtin.role() as usize].set(builtin.name, function)?;
    }
    for (member, body) in shared.members.iter().filter(|(member, _)| member.owner == owner) {
        names.push(member.name.clone());
        let (label, body) = (owner.label(member.role, &member.name), body.clone());
        // Assigning into what a field gave would change nothing, so it is an error.
        let frozen = member.role == Role::Getter;
        let native = move |call: &Call| call.write(&body(call).map_err(|why| labelled(&label, refuse(why)))?, frozen);
        tables[member.role as usize].set(member.name.as_str(), function(lua, link, native)?)?;
    }
    let unknown = lua.create_function(move |_, (key, is_assigned): (Value, bool)| {
        let (owner, name) = (owner.name(), key_name(&key));
        let advice = match is_assigned {
            true => advice(&name, &names, &format!("keep your own data in `{owner}.memory`")),
            false => suggestion(&name, &names),
        };
        Err::<(), _>(refuse(format!("{owner} has no `{name}`{advice}")))
    })?;
    let [methods, getters, setters] = tables;
    if owner == Owner::Entity {
        // The same for every entity, so it is looked up as a method is.
        methods.set("game", &vm.game)?;
    }
    make.call((owner.name(), methods, getters, setters, unknown))
}

fn labelled(label: &str, error: mlua::Error) -> mlua::Error {
    match error {
        mlua::Error::RuntimeError(why) => refuse(format!("{label}: {why}")),
        other => other,
    }
}

/// An error for the calling script.
pub(super) fn refuse(why: impl Into<String>) -> mlua::Error {
    mlua::Error::RuntimeError(why.into())
}

fn stat_name(call: &Call) -> mlua::Result<String> {
    call.arguments().map_err(|_| refuse("a stat's name must be a string"))
}

fn get_stat(call: &Call) -> mlua::Result<Value> {
    let (entity, name) = (call.entity().map_err(refuse)?, stat_name(call)?);
    let value = call.shared.host.borrow().stat(entity, &name);
    call.write(&value, true)
}

fn all_stats(call: &Call) -> mlua::Result<Value> {
    let stats = call.shared.host.borrow().stats(call.entity().map_err(refuse)?);
    call.write(&if stats.is_nil() { Data::table() } else { stats }, true)
}

fn set_stat(call: &Call) -> mlua::Result<Value> {
    let (entity, name) = (call.entity().map_err(refuse)?, stat_name(call)?);
    let set = call.read(&call.values[2]).and_then(|value| call.shared.host.borrow_mut().set_stat(entity, &name, value));
    set.map(|()| Value::Nil).map_err(|why| refuse(format!("stats.{name}: {why}")))
}
