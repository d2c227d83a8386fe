//! Binds the members of `game` and of entities in a new VM: the host's, and the built-in ones.

use mlua::{Function, Lua, Table, Value};

use super::builtins::{BUILTINS, Body};
use super::link::{Link, Native, refuse};
use super::stats;
use crate::Call;
use crate::api::{Bound, Owner, Role};
use crate::sandbox::{Prelude, Sandbox, advice, key_name, prelude, seal, suggestion};

static OBJECTS: Prelude = prelude!("objects.luau");

/// The most arguments that a built-in method takes, unless it is variadic.
const BUILTIN_ARGUMENTS: usize = 3;

pub(super) struct Metatables {
    pub entity: Table,
    pub stats: Table,
}

/// Gives `game` its members, and makes the metatables of the rest.
pub(super) fn install(sandbox: &Sandbox, game: &Table, members: &[Bound], link: &Link) -> mlua::Result<Metatables> {
    let lua = &sandbox.lua;
    let (make, stats): (Function, Table) =
        sandbox.prelude(&OBJECTS)?.call((&sandbox.natives, stats::functions(lua, link)?))?;
    let metatable = |owner: Owner| -> mlua::Result<Table> {
        let [methods, getters, setters] = functions(lua, owner, members, link)?;
        if owner == Owner::Entity {
            // The same for every entity, so it is looked up as a method is.
            methods.set("game", game)?;
        }
        make.call((owner.name(), methods, getters, setters, unknown(lua, owner, members)?))
    };
    seal(game, &metatable(Owner::Game)?)?;
    Ok(Metatables { entity: metatable(Owner::Entity)?, stats })
}

/// An owner's functions by name, in a table for each [`Role`].
fn functions(lua: &Lua, owner: Owner, members: &[Bound], link: &Link) -> mlua::Result<[Table; 3]> {
    let tables = [lua.create_table()?, lua.create_table()?, lua.create_table()?];
    for builtin in BUILTINS.iter().filter(|builtin| builtin.owner == owner) {
        let label = owner.label(builtin.role(), builtin.name);
        let function = match builtin.body {
            Body::Plain => continue,
            Body::Getter(body) | Body::Method(body) => {
                let body = move |call: &Call| body(call).map_err(|error| labeled(&label, error));
                function(lua, link, builtin.role(), BUILTIN_ARGUMENTS, body)?
            }
            Body::Variadic(body) => {
                link.variadic(lua, move |call| body(call).map_err(|error| labeled(&label, error)))?
            }
        };
        tables[builtin.role() as usize].set(builtin.name, function)?;
    }
    for Bound { member, arguments, body } in members.iter().filter(|bound| bound.member.owner == owner) {
        let (label, body) = (owner.label(member.role, &member.name), body.clone());
        // Assigning into what a field gave would change nothing, so it is an error.
        let frozen = member.role == Role::Getter;
        let body = move |call: &Call| match &body(call) {
            Ok(result) => call.write(result, frozen),
            Err(why) => Err(refuse(format!("{label}: {why}"))),
        };
        tables[member.role as usize].set(member.name.as_str(), function(lua, link, member.role, *arguments, body)?)?;
    }
    Ok(tables)
}

fn function(lua: &Lua, link: &Link, role: Role, arguments: usize, body: impl Native) -> mlua::Result<Function> {
    if role == Role::Getter { link.getter(lua, body) } else { link.function(lua, 1 + arguments, body) }
}

/// Raises the error for a member that there is not.
fn unknown(lua: &Lua, owner: Owner, members: &[Bound]) -> mlua::Result<Function> {
    let built_in = BUILTINS.iter().map(|builtin| (builtin.owner, builtin.name));
    let all = built_in.chain(members.iter().map(|bound| (bound.member.owner, bound.member.name.as_str())));
    let names: Vec<_> = all.filter(|&(of, _)| of == owner).map(|(_, name)| name.to_owned()).collect();
    lua.create_function(move |_, (key, is_assigned): (Value, bool)| {
        let (owner, name) = (owner.name(), key_name(&key));
        let advice = match is_assigned {
            true => advice(&name, &names, &format!("keep your own data in `{owner}.memory`")),
            false => suggestion(&name, &names),
        };
        Err::<(), _>(refuse(format!("{owner} has no `{name}`{advice}")))
    })
}

fn labeled(label: &str, error: mlua::Error) -> mlua::Error {
    match error {
        mlua::Error::RuntimeError(why) => refuse(format!("{label}: {why}")),
        other => other,
    }
}
