//! What Rust keeps of a node that a script has declared.

use std::rc::Rc;

use mlua::{AnyUserData, Value};
use starloom_behavior::Kind;
use starloom_kinds::Id;

use crate::sandbox::Mark;

/// What a script said of a node, apart from its children and functions.
#[derive(Debug)]
pub(crate) struct Spec {
    pub kind: Kind,
    pub name: Option<String>,
    pub detail: Detail,
    pub file: Id,
    pub line: u32,
    /// The lines through which that one was reached, innermost first.
    pub callers: Vec<(Id, u32)>,
    /// Its nodes and its depth. Reusing a node can make a few lines stand for a vast tree.
    pub extent: (usize, usize),
}

#[derive(Debug, Default)]
pub(crate) enum Detail {
    #[default]
    None,
    Event {
        name: String,
        into: Option<String>,
        anyone: bool,
    },
    /// The whole id of its behavior.
    Subtree(String),
    Original,
}

impl Spec {
    /// The description of a node, if `value` is one.
    pub fn of(value: &Value) -> Option<Rc<Self>> {
        let holder: AnyUserData = value.as_table()?.raw_get(Mark::Node.key()).ok()?;
        holder.borrow::<Rc<Self>>().ok().map(|spec| spec.clone())
    }

    /// Where a function declares it, the line that called that function: in `script` if any is, and else the outermost.
    pub fn caller(&self, script: Id) -> Option<(Id, u32)> {
        let mut callers = self.callers.iter().copied().filter(|&place| place != (self.file, self.line));
        callers.clone().find(|&(file, _)| file == script).or(callers.next_back())
    }
}
