//! Reads and writes the locals that a function has captured. mlua has no safe way to, and Luau's `debug` has none at all.

#![allow(unsafe_code, reason = "each function checks its arguments, and then makes one call to Luau's own API")]

use std::ffi::c_int;

use mlua::{Lua, Table, ffi, lua_State};

/// Adds them to a table that only the engine's own Lua can reach.
pub(super) fn install(lua: &Lua, natives: &Table) -> mlua::Result<()> {
    let functions: [(&str, mlua::lua_CFunction); 3] = [("get_upvalue", get), ("set_upvalue", set), ("clone", clone)];
    // SAFETY: they follow Lua's calling convention, and hold nothing to drop when Luau raises an error through them.
    functions
        .into_iter()
        .try_for_each(|(name, function)| natives.set(name, unsafe { lua.create_c_function(function) }?))
}

/// The upvalues of a C function may be Rust's, so those are refused.
unsafe fn expect_lua_function(state: *mut lua_State) {
    // SAFETY: Luau allows any index up to the stack's size, and a C function starts with room for twenty values.
    unsafe { ffi::luaL_argcheck(state, ffi::lua_isLfunction(state, 1), 1, c"Lua function expected".as_ptr()) }
}

/// `(function, index)` gives the value and the name, or nothing past the last.
unsafe extern "C-unwind" fn get(state: *mut lua_State) -> c_int {
    // SAFETY: the index is checked by Luau, and the name belongs to the function, which is on the stack.
    unsafe {
        expect_lua_function(state);
        let name = ffi::lua_getupvalue(state, 1, ffi::luaL_checkinteger_(state, 2));
        if name.is_null() {
            return 0;
        }
        ffi::lua_pushstring(state, name);
        2
    }
}

/// `(function, index, value)`.
unsafe extern "C-unwind" fn set(state: *mut lua_State) -> c_int {
    // SAFETY: the index is checked by Luau, and the value is on top.
    unsafe {
        expect_lua_function(state);
        ffi::lua_settop(state, 3);
        ffi::lua_setupvalue(state, 1, ffi::luaL_checkinteger_(state, 2));
        0
    }
}

/// `(function)` gives another that shares each local that can be assigned, and has copies of the rest.
unsafe extern "C-unwind" fn clone(state: *mut lua_State) -> c_int {
    // SAFETY: it is a Lua function, which is all that Luau asks.
    unsafe {
        expect_lua_function(state);
        ffi::lua_clonefunction(state, 1);
        1
    }
}
