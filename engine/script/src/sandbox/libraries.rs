//! What the top level of a required file may do and no other code may, because Lua libraries are written that way:
//! probe for a name that is not there, as in `if jit then`, and assign a global, which then is that file's own.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use mlua::{Lua, Table, Value};
use rustc_hash::FxHashMap;
use starloom_kinds::Id;

use super::caller;
use super::fault::Fault;
use super::messages::{key_name, unknown_global};
use crate::Lexer;

/// What some version of Lua has, and libraries keep in locals in case they need it.
const STANDARD: &str = "buffer collectgarbage coroutine debug dofile getfenv io load loadstring newproxy os package setfenv \
                        dump foreach foreachi getn maxinteger mininteger mod randomseed tointeger type ult";

/// A line with none of these does not test what it reads, so a name that is not there is a slip.
const TESTS: [&str; 9] = ["if", "elseif", "and", "or", "not", "~", "type", "pcall", "assert"];

/// What a VM is running, as far as unknown names are concerned.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Running {
    #[default]
    Script,
    Test,
    /// Luau looks up each global of a file as it reads the bytecode, and keeps whatever is not nil.
    Bytecode,
    /// The top level of this required file.
    Library(Id),
}

#[derive(Default)]
pub(super) struct Libraries {
    pub running: Cell<Running>,
    /// The text of the library whose top level that is.
    pub text: RefCell<Arc<str>>,
    /// The globals that each file has assigned.
    globals: RefCell<FxHashMap<Id, Table>>,
    /// The file and line of the last probe, and the error that it would have been elsewhere.
    last_probe: RefCell<Option<(Id, u32, mlua::Error)>>,
}

impl Libraries {
    /// Reads a name that the shared globals lack.
    pub fn read(&self, lua: &Lua, key: &Value, globals: &Table) -> mlua::Result<Value> {
        if self.running.get() == Running::Bytecode {
            return Ok(Value::Nil);
        }
        let own = caller(lua).ok().and_then(|(file, _)| self.globals_of(file));
        match own.map(|own| own.raw_get(key)).transpose()? {
            None | Some(Value::Nil) => self.probe(lua, key, unknown_global(key, globals)).map(|()| Value::Nil),
            Some(value) => Ok(value),
        }
    }

    /// Raises `error`, for a name that is not there, unless a library is probing.
    pub fn probe(&self, lua: &Lua, key: &Value, error: mlua::Error) -> mlua::Result<()> {
        let Running::Library(library) = self.running.get() else { return Err(error) };
        let ((file, line), text) = (caller(lua)?, self.text.borrow());
        if file == library
            && !is_probe(&key_name(key), text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default())
        {
            return Err(error);
        }
        self.last_probe.replace(Some((file, line, error)));
        Ok(())
    }

    pub fn assign(&self, lua: &Lua, key: Value, value: Value) -> mlua::Result<()> {
        let (file, _) = caller(lua)?;
        if self.running.get() != Running::Library(file) {
            let name = key_name(&key);
            return Err(mlua::Error::runtime(format!(
                "assignment to the global `{name}`; write `local {name}`, or keep it in `memory` if it must last"
            )));
        }
        let own = self.globals_of(file).map_or_else(|| lua.create_table(), Ok)?;
        own.raw_set(key, value)?;
        self.globals.borrow_mut().insert(file, own);
        Ok(())
    }

    /// A top level that fails on nil, on the line of a probe, has most likely misspelled the name.
    pub fn explain(&self, fault: &mut Fault) {
        if let Some((file, line, error)) = self.last_probe.take()
            && fault.frames.first().is_some_and(|frame| file == frame.file.as_str() && frame.line == Some(line))
            && fault.message.contains("nil")
        {
            fault.message = Fault::from_error(&error).message;
        }
    }

    pub fn globals_of(&self, file: Id) -> Option<Table> {
        self.globals.borrow().get(&file).cloned()
    }

    pub fn forget(&self, file: Id) {
        self.globals.borrow_mut().remove(&file);
    }

    pub fn forget_all(&self) {
        self.globals.take();
    }
}

/// `local jit = jit` names it twice, and `_G[name]` not at all.
fn is_probe(name: &str, line: &str) -> bool {
    let words = || Lexer::new(line).map(|token| token.text);
    STANDARD.split(' ').any(|standard| standard == name)
        || line.contains("==")
        || words().any(|word| TESTS.contains(&word))
        || words().filter(|word| *word == name).count() != 1
}
