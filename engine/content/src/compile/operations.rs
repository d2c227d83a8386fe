//! Flattens a block's tables and operators into single writes.

use std::sync::LazyLock;

use starloom_pack::{Code, Diagnostic, listed};
use ustr::Ustr;

use super::Compiler;
use crate::document::{Entry, Node, Raw};
use crate::layer::{Op, Path, Verb, dotted, undotted};
use crate::schema::{EXT, KindSchema, RESERVED, Record, Type};
use crate::source::Span;
use crate::value::Value;

impl Compiler<'_> {
    /// In the order in which they apply.
    pub(super) fn operations(&mut self, entries: &[Entry], kind: &KindSchema) -> Vec<Op> {
        let mut walk = Walk { compiler: self, kind, path: Path::new(), ops: Vec::with_capacity(entries.len()) };
        for entry in entries {
            match entry.key.as_str() {
                "extends" => {}
                "unset" => walk.unset(&entry.node),
                "add" => walk.operator(Verb::Add, entry),
                "multiply" => walk.operator(Verb::Multiply, entry),
                "append" => walk.operator(Verb::Append, entry),
                "remove" => walk.operator(Verb::Remove, entry),
                _ => walk.entry(Verb::Set, entry, &kind.root),
            }
        }
        walk.ops.sort_by_key(|op| op.verb);
        walk.ops
    }
}

struct Walk<'w, 'a> {
    compiler: &'w mut Compiler<'a>,
    kind: &'w KindSchema,
    path: Path,
    ops: Vec<Op>,
}

impl Walk<'_, '_> {
    fn write(&mut self, verb: Verb, operand: Value, span: Span) {
        let path = self.compiler.paths.entry(self.path.clone()).or_insert_with(|| self.path.as_slice().into()).clone();
        self.ops.push(Op { verb, path, operand, span });
    }

    fn operator(&mut self, verb: Verb, entry: &Entry) {
        if let Raw::Table(entries) = &entry.node.raw {
            return entries.iter().for_each(|entry| self.entry(verb, entry, &self.kind.root));
        }
        let example = if verb < Verb::Append { "FIELD = 2" } else { "tags = [\"word\"]" };
        let error = Diagnostic::error(Code::WrongType, format!("`{}` must name a field", entry.key));
        self.compiler.report.add::<()>(entry.span, || error.with_help(format!("write `{}.{example}`", entry.key)));
    }

    /// Adds `key` to the path, and returns the type of what is there.
    fn enter<'t>(&mut self, holder: &'t Type, mut key: Ustr, span: Span) -> Option<&'t Type> {
        static NO_EXTENSIONS: LazyLock<Type> = LazyLock::new(|| Type::Record(Record::default()));
        if *self.path == [*EXT] && !self.kind.has_own_ext() {
            if let Some(help) = extension_help(holder, key).filter(|_| holder.child(key).is_none()) {
                let error = || Diagnostic::error(Code::UnknownField, format!("`ext.{key}` lacks the id of its pack"));
                return self.compiler.report.add(span, || error().with_help(help));
            }
            key = self.compiler.extending_pack(&key, span)?;
        }
        let holds = match holder.child(key) {
            Some((holds, _)) => holds,
            None if self.path.is_empty() && key == *EXT => &*NO_EXTENSIONS,
            None => return self.compiler.report.add(span, || unknown_field(self.kind, holder, &self.path, key)),
        };
        self.path.push(key);
        Some(holds)
    }

    fn entry(&mut self, verb: Verb, entry: &Entry, holder: &Type) {
        let Some(holds) = self.enter(holder, entry.key, entry.span) else { return };
        match (&entry.node.raw, holds) {
            (Raw::Table(entries), Type::Record(_) | Type::Map(_)) => self.table(verb, entry, entries, holds),
            (Raw::Table(entries), Type::Free) if !super::literal::is_special(entries) => {
                self.table(verb, entry, entries, holds)
            }
            _ => {
                let operand = self.operand(verb, entry, holds);
                operand.into_iter().for_each(|operand| self.write(verb, operand, entry.span));
            }
        }
        self.path.pop();
    }

    fn table(&mut self, verb: Verb, entry: &Entry, entries: &[Entry], holds: &Type) {
        if entries.is_empty() && verb == Verb::Set && (*self.path != [*EXT] || self.kind.has_own_ext()) {
            self.write(verb, Value::empty_table(), entry.span);
        }
        // A union's tag goes first, since it takes out the fields of other variants.
        let is_tag = |entry: &&Entry| holds.as_union().is_some_and(|union| union.tag == entry.key);
        let in_order = entries.iter().filter(is_tag).chain(entries.iter().filter(|entry| !is_tag(entry)));
        in_order.for_each(|entry| self.entry(verb, entry, holds));
    }

    fn operand(&mut self, verb: Verb, entry: &Entry, holds: &Type) -> Option<Value> {
        let expected = match (verb, holds) {
            (Verb::Set, _) | (Verb::Append | Verb::Remove, Type::List(_, None)) => holds,
            (Verb::Add | Verb::Multiply, Type::Number(_) | Type::Free) => &Type::Number(Default::default()),
            (Verb::Append | Verb::Remove, Type::Free) => &Type::List(Box::new(Type::Free), None),
            _ => return self.compiler.report.add(entry.span, || wrong_operator(verb, &self.path, holds)),
        };
        self.compiler.literal(&entry.node, expected, &self.path)
    }

    fn unset(&mut self, node: &Node) {
        let problem = || {
            Diagnostic::error(Code::WrongType, "`unset` must be a list of fields in quotes")
                .with_help("write it as in unset = [\"description\", \"params.size\"]")
        };
        let Some(items) = node.raw.as_list(self.compiler.report.source) else {
            return self.compiler.report.add(node.span, problem).unwrap_or_default();
        };
        for item in items {
            let (Some(text), root) = (item.raw.as_str(), &self.kind.root) else {
                self.compiler.report.add::<()>(item.span, problem);
                continue;
            };
            if undotted(text).into_iter().try_fold(root, |holder, key| self.enter(holder, key, item.span)).is_some() {
                self.write(Verb::Unset, Value::empty_table(), item.span);
            }
            self.path.clear();
        }
    }
}

fn wrong_operator(verb: Verb, path: &[Ustr], holds: &Type) -> Diagnostic {
    let (field, word) = (dotted(path), verb.word());
    let needs = if verb < Verb::Append { "a number" } else { "a list that can grow and shrink" };
    let help = match (verb, holds) {
        (Verb::Add, Type::List(_, None)) => format!("write `append.{field}`"),
        (Verb::Append, Type::Number(_)) => format!("write `add.{field}`"),
        (Verb::Remove, Type::Map(_)) => format!("write `unset = [\"{field}.KEY\"]`"),
        (_, Type::Map(_) | Type::Record(_)) => format!("name what is inside it: `{field}.KEY`"),
        _ => format!("set it instead: `{field} = ...`"),
    };
    Diagnostic::error(Code::WrongOperator, format!("`{word}` needs {needs}, but `{field}` is {}", holds.describe()))
        .with_help(help)
}

/// Where `key` belongs, if it is a field that some pack has added. `packs` is the type of `ext`.
fn extension_help(packs: &Type, key: Ustr) -> Option<String> {
    let Type::Record(packs) = packs else { return None };
    let (pack, _) =
        packs.fields().find(|(_, pack)| matches!(pack.holds, Type::Record(_)) && pack.holds.child(key).is_some())?;
    Some(format!("did you mean `ext.{pack}.{key}`?"))
}

fn unknown_field(kind: &KindSchema, holder: &Type, path: &[Ustr], key: Ustr) -> Diagnostic {
    let within = dotted(path);
    let owner = if path.is_empty() { format!("the kind `{}`", kind.short_name()) } else { format!("`{within}`") };
    let error = Diagnostic::error(Code::UnknownField, format!("{owner} has no field `{key}`"));
    let Type::Record(record) = holder else { return error.with_help(format!("it is {}", holder.describe())) };
    if RESERVED.contains(&key.as_str()) {
        let is_operator = ["add", "multiply", "append", "remove"].contains(&key.as_str());
        let help =
            if is_operator { format!("the operator comes first: `{key}.{within}.FIELD`") } else { "move it up".into() };
        return error.with_help(format!("`{key}` belongs directly under the definition's heading; {help}"));
    }
    let names = || record.fields().map(|(name, _)| name);
    let is_inside = |holds: &Type| matches!(holds, Type::Record(_)) && holds.child(key).is_some();
    let inner = record.fields().filter(|(_, field)| is_inside(&field.holds));
    let inner: Vec<_> = inner.map(|(table, _)| format!("`{table}.{key}`")).collect();
    if !inner.is_empty() {
        return error.with_help(format!("did you mean {}?", inner.join(" or ")));
    }
    if let Some(help) = holder.child(*EXT).and_then(|(packs, _)| extension_help(packs, key)) {
        return error.with_help(help);
    }
    let words = if path.is_empty() { &RESERVED[..] } else { &[] }.iter().copied();
    error.with_help(format!("its fields are {}", listed(names()))).suggesting(&key, names().chain(words))
}
