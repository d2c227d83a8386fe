//! Makes the Lua functions through which scripts call into their match.

use std::rc::Weak;

use mlua::{FromLuaMulti, Function, Lua, MultiValue, Value};
use starloom_kinds::EntityId;

use super::{Shared, Vm};
use crate::Call;

/// What any call into the engine costs, in steps.
const TOLL: u64 = 4;

/// What it costs a pack's budget besides.
const SURCHARGE: u64 = 8;

/// What it costs when the call fails, which takes a stack trace.
const ERROR: u64 = 300;

/// What a function of the engine's does.
pub(super) trait Native: Fn(&Call) -> mlua::Result<Value> + 'static {}

impl<F: Fn(&Call) -> mlua::Result<Value> + 'static> Native for F {}

/// The way back from a Lua function to its VM and match, which own it.
#[derive(Clone)]
pub(super) struct Link {
    pub shared: Weak<Shared>,
    pub vm: Weak<Vm>,
}

impl Link {
    /// A function that sees its first `count` values, up to seven. Each costs time to fetch, even when it is left out.
    pub fn function(&self, lua: &Lua, count: usize, body: impl Native) -> mlua::Result<Function> {
        match count {
            ..=1 => self.taking::<(Value,), 1>(lua, body),
            2 => self.taking::<(Value, Value), 2>(lua, body),
            3 => self.taking::<(Value, Value, Value), 3>(lua, body),
            4 => self.taking::<(Value, Value, Value, Value), 4>(lua, body),
            _ => self.taking::<(Value, Value, Value, Value, Value, Value, Value), 7>(lua, body),
        }
    }

    fn taking<A: FromLuaMulti + Into<[Value; N]>, const N: usize>(
        &self,
        lua: &Lua,
        body: impl Native,
    ) -> mlua::Result<Function> {
        let link = self.clone();
        lua.create_function(move |_, values: A| link.call(None, &values.into(), &body))
    }

    /// A function that sees all its values, and gives any number.
    pub fn variadic(
        &self,
        lua: &Lua,
        body: impl Fn(&Call) -> mlua::Result<MultiValue> + 'static,
    ) -> mlua::Result<Function> {
        let link = self.clone();
        lua.create_function(move |_, values: MultiValue| link.call(None, &values.into_vec(), &body))
    }

    /// A function of an entity's id. It trusts that, so it must never be handed to a script.
    pub fn getter(&self, lua: &Lua, body: impl Native) -> mlua::Result<Function> {
        let link = self.clone();
        lua.create_function(move |_, id: f64| link.call(Some(EntityId(id as u64)), &[], &body))
    }

    /// A [`getter`](Self::getter) that takes `N` values after the id.
    pub fn indexer<A: FromLuaMulti + Into<[Value; N]>, const N: usize>(
        &self,
        lua: &Lua,
        body: impl Native,
    ) -> mlua::Result<Function> {
        let link = self.clone();
        lua.create_function(move |_, (id, values): (f64, A)| {
            link.call(Some(EntityId(id as u64)), &values.into(), &body)
        })
    }

    #[inline]
    fn call<T>(
        &self,
        subject: Option<EntityId>,
        values: &[Value],
        body: &impl Fn(&Call) -> mlua::Result<T>,
    ) -> mlua::Result<T> {
        let (Some(shared), Some(vm)) = (self.shared.upgrade(), self.vm.upgrade()) else {
            return Err(mlua::Error::CallbackDestructed);
        };
        vm.sandbox.charge(TOLL)?;
        shared.call_bill.add(SURCHARGE);
        body(&Call { shared: &shared, vm: &vm, subject, values }).inspect_err(|_| shared.call_bill.add(ERROR))
    }
}

/// An error for the calling script.
pub(super) fn refuse(why: impl Into<String>) -> mlua::Error {
    mlua::Error::RuntimeError(why.into())
}
