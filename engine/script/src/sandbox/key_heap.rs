//! Lends tables the metatable of `key_heap.luau`, and takes it back.

use std::cell::{Cell, RefCell};

use mlua::{Lua, Table};

use super::{Mark, unlimited};

/// How many tables may have one at once. Rust can hold only so many references into a VM.
const MAX_TABLES: usize = 1024;

/// The tables that have been lent one, oldest first.
#[derive(Default)]
pub(super) struct KeyHeaps {
    tables: RefCell<Vec<Table>>,
    /// The length of `tables`, which every call reads.
    count: Cell<usize>,
}

impl KeyHeaps {
    #[inline]
    pub fn count(&self) -> usize {
        self.count.get()
    }

    pub fn lend(&self, table: Table, metatable: Table) -> mlua::Result<()> {
        if self.count() < MAX_TABLES {
            set_metatable(&table, Some(metatable))?;
            self.tables.borrow_mut().push(table);
            self.count.update(|count| count + 1);
        }
        Ok(())
    }

    /// Takes back all but the first `kept`. A script may have given a table a metatable of its own meanwhile.
    #[cold]
    pub fn take_back(&self, lua: &Lua, kept: usize) {
        self.count.set(kept);
        let tables = self.tables.borrow_mut().split_off(kept);
        let has_key_heap = |table: &&Table| has_marked_metatable(table, Mark::KeyHeap);
        unlimited(lua, || tables.iter().filter(has_key_heap).try_for_each(|it| set_metatable(it, None)));
    }
}

pub(crate) fn set_metatable(table: &Table, metatable: Option<Table>) -> mlua::Result<()> {
    let is_frozen = table.is_readonly();
    table.set_readonly(false);
    let result = table.set_metatable(metatable);
    table.set_readonly(is_frozen);
    result
}

fn has_marked_metatable(table: &Table, mark: Mark) -> bool {
    table.metatable().is_some_and(|metatable| metatable.raw_get(mark.key()).unwrap_or(false))
}

/// Whether a table has no metatable that a script could see.
#[inline]
pub(crate) fn is_plain(table: &Table) -> bool {
    !table.has_metatable() || has_marked_metatable(table, Mark::Hidden)
}
