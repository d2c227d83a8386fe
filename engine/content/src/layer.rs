//! A definition's body or a patch, as a list of operations: the one mechanism by which every value is built.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use ustr::Ustr;

use crate::schema::Type;
use crate::source::Span;
use crate::value::{Table, Value};

/// The keys from a definition down to a field.
pub type Path = SmallVec<[Ustr; 2]>;

/// `projectile.speed`, with quotes around a key that has a dot.
pub fn dotted(path: &[Ustr]) -> String {
    let key = |key: &Ustr| if key.contains('.') { format!("\"{key}\"") } else { key.to_string() };
    path.iter().map(key).collect::<Vec<_>>().join(".")
}

/// Reads what [`dotted`] writes.
pub fn undotted(text: &str) -> Path {
    let mut is_quoted = false;
    let keys = text.split(|c| {
        is_quoted ^= c == '"';
        c == '.' && !is_quoted
    });
    keys.map(|key| Ustr::from(key.trim_matches('"'))).collect()
}

/// In the order in which they apply inside a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verb {
    Unset,
    Set,
    Add,
    Multiply,
    Append,
    Remove,
}

impl Verb {
    pub fn word(self) -> &'static str {
        match self {
            Self::Unset => "unset",
            Self::Set => "set",
            Self::Add => "add",
            Self::Multiply => "multiply",
            Self::Append => "append",
            Self::Remove => "remove",
        }
    }
}

/// One write to one field. Setting a table is a write to each of its fields.
#[derive(Clone, Debug)]
pub struct Op {
    pub verb: Verb,
    /// Shared by a document's operations on the same field.
    pub path: Arc<[Ustr]>,
    /// An empty table for `unset`. Setting an empty table only makes sure that one is there.
    pub operand: Value,
    pub span: Span,
}

/// An operator met nothing, or something that it cannot work on.
#[derive(Debug)]
pub struct Miss;

impl Op {
    /// Whether it can change what is at `path`, or a part of that.
    pub fn touches(&self, path: &[Ustr]) -> bool {
        self.path.starts_with(path) || (path.starts_with(&self.path) && self.overwrites(path))
    }

    /// Whether what was at `path` before makes no difference afterwards.
    pub fn overwrites(&self, path: &[Ustr]) -> bool {
        let replaces = self.verb == Verb::Unset || (self.verb == Verb::Set && !matches!(self.operand, Value::Table(_)));
        replaces && path.starts_with(&self.path)
    }

    /// Applies it to a table of type `holder`.
    pub fn apply(&self, table: &mut Table, holder: &Type) -> Result<(), Miss> {
        self.apply_at(&self.path, table, holder)
    }

    fn apply_at(&self, path: &[Ustr], table: &mut Table, holder: &Type) -> Result<(), Miss> {
        let (&key, rest) = path.split_first().ok_or(Miss)?;
        let Some((holds, default)) = holder.child_in(table, key) else {
            return if self.verb == Verb::Unset { Ok(()) } else { Err(Miss) };
        };
        let is_leaf = rest.is_empty();
        match self.verb {
            Verb::Unset if is_leaf => table.remove(key),
            Verb::Set if is_leaf && !matches!(self.operand, Value::Table(_)) => table.set(key, self.operand.clone()),
            Verb::Set if is_leaf && matches!(table.get(key), Some(Value::Table(_))) => {}
            Verb::Set if is_leaf => table.set(key, default.cloned().unwrap_or_else(Value::empty_table)),
            _ => {
                let is_usable = |value: &Value| self.verb != Verb::Set || matches!(value, Value::Table(_));
                if !table.get(key).is_some_and(is_usable) {
                    let Some(start) = default.cloned().or_else(|| self.start(is_leaf, holder, holds)) else {
                        return if matches!(self.verb, Verb::Unset | Verb::Remove) { Ok(()) } else { Err(Miss) };
                    };
                    table.set(key, start);
                }
                return match table.get_mut(key).ok_or(Miss)? {
                    value if is_leaf => self.operate(value),
                    Value::Table(inner) => self.apply_at(rest, Arc::make_mut(inner), holds),
                    _ if self.verb == Verb::Unset => Ok(()),
                    _ => Err(Miss),
                };
            }
        }
        holder.follow_tag(table, key);
        Ok(())
    }

    /// What it starts from where there is neither a value nor a default.
    fn start(&self, is_leaf: bool, holder: &Type, holds: &Type) -> Option<Value> {
        match (self.verb, is_leaf) {
            (Verb::Set | Verb::Append, false) => Some(Value::empty_table()),
            (Verb::Append, true) => Some(Value::empty_list()),
            // A map of numbers is a tally, in which what is not listed counts as 0.
            (Verb::Add, true) if matches!((holder, holds), (Type::Map(_), Type::Number(_))) => Some(Value::Number(0.0)),
            _ => None,
        }
    }

    fn operate(&self, value: &mut Value) -> Result<(), Miss> {
        match (self.verb, value, &self.operand) {
            (Verb::Add, Value::Number(number), Value::Number(by)) => *number += by,
            (Verb::Multiply, Value::Number(number), Value::Number(by)) => *number *= by,
            (Verb::Append, Value::List(items), Value::List(more)) => Arc::make_mut(items).extend_from_slice(more),
            (Verb::Remove, Value::List(items), Value::List(unwanted)) if unwanted.len() <= 8 => {
                if items.iter().any(|item| unwanted.contains(item)) {
                    Arc::make_mut(items).retain(|item| !unwanted.contains(item));
                }
            }
            (Verb::Remove, Value::List(items), Value::List(unwanted)) => {
                let unwanted: FxHashSet<_> = unwanted.iter().collect();
                Arc::make_mut(items).retain(|item| !unwanted.contains(item));
            }
            _ => return Err(Miss),
        }
        Ok(())
    }
}

/// What a layer applies to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// It is the body of this definition.
    Own(Ustr, Parent),
    Named(Ustr),
    Final(Ustr),
    Tagged(Arc<str>),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parent {
    Defaults,
    Extends(Ustr),
    /// `extends` names nothing that can be found, which has been reported.
    Unknown,
}

#[derive(Debug)]
pub struct Layer {
    pub kind: Ustr,
    pub target: Target,
    /// Where its parent is named, or else its heading.
    pub span: Span,
    pub ops: Box<[Op]>,
    /// Covers its pack, target and operations, but not their places: moving a line rebuilds nothing.
    pub fingerprint: u64,
}

impl Layer {
    /// Applies every operation that can be, and says whether all could.
    pub fn apply(&self, table: &mut Table, root: &Type) -> bool {
        self.ops.iter().filter(|op| op.apply(table, root).is_err()).count() == 0
    }
}
