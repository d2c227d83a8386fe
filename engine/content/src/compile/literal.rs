//! Checks a written value against its field's type.

use std::sync::Arc;

use starloom_pack::{Code, Diagnostic, listed};
use ustr::Ustr;

use super::Compiler;
use crate::document::{Entry, Node, Raw, find};
use crate::layer::dotted;
use crate::schema::Type;
use crate::value::Value;

/// Whether a table in a free table stands for one value: `{ setting = ... }` or `{ ref = ..., kind = ... }`.
pub(super) fn is_special(entries: &[Entry]) -> bool {
    setting_name(entries).is_some() || (entries.len() <= 2 && find(entries, "ref").is_some_and(is_reference(entries)))
}

fn is_reference(entries: &[Entry]) -> impl Fn(&Entry) -> bool {
    |id| matches!(id.node.raw, Raw::Text(_)) && entries.iter().all(|entry| entry.key == "ref" || entry.key == "kind")
}

fn setting_name(entries: &[Entry]) -> Option<&str> {
    match entries {
        [Entry { key, node: Node { raw: Raw::Text(name), .. }, .. }] if *key == "setting" => Some(name),
        _ => None,
    }
}

impl Compiler<'_> {
    /// The value of `node` as a whole, with its references resolved. `path` names it in messages.
    pub(crate) fn literal(&mut self, node: &Node, holds: &Type, path: &[Ustr]) -> Option<Value> {
        let value = match (&node.raw, holds) {
            (Raw::Boolean(on), Type::Boolean | Type::Free) => Value::Boolean(*on),
            (Raw::Number(number), Type::Number(bounds)) if bounds.is_whole() && number.fract().abs() > 0.0 => {
                // What a script works out may be whole for one definition and not for the next.
                let code = if self.report.source.is_lua() { Code::BadValue } else { Code::WrongType };
                return self.report.add(node.span, || Diagnostic { code, ..mismatch(node, holds, path) });
            }
            (Raw::Number(number), Type::Number(_) | Type::Free) => Value::Number(*number),
            (Raw::Text(text), _) => return self.text(text, node, holds, path),
            (raw, Type::List(item, _)) if let Some(items) = raw.as_list(self.report.source) => {
                self.list(items, item, path)?
            }
            (Raw::List(items), Type::Free) => self.list(items, holds, path)?,
            (Raw::Table(entries), Type::Map(_) | Type::Record(_)) => self.whole_table(entries, node, holds, path)?,
            (Raw::Table(entries), _) if is_special(entries) => self.special(entries, node, holds, path)?,
            (Raw::Table(entries), Type::Free) => self.whole_table(entries, node, holds, path)?,
            _ => return self.mismatch(node, holds, path),
        };
        let Some(rule) = holds.broken_by(&value) else { return Some(value) };
        let message = format!("`{}` must be {rule}, but it is {value}", dotted(path));
        self.report.add(node.span, || Diagnostic::error(Code::BadValue, message))
    }

    fn text(&mut self, text: &Arc<str>, node: &Node, holds: &Type, path: &[Ustr]) -> Option<Value> {
        let is_color =
            || text.len() == 7 && text.strip_prefix('#').is_some_and(|hex| hex.bytes().all(|c| c.is_ascii_hexdigit()));
        match holds {
            Type::Text | Type::Free => Some(Value::Text(text.clone())),
            Type::Color if is_color() => Some(Value::Text(text.clone())),
            Type::Choice(words) if words.iter().any(|word| word.0 == **text) => Some(Value::Text(text.clone())),
            Type::Reference(kind) => self.definition(*kind, text, node.span, false).map(Value::Reference),
            Type::Asset(class) => self.asset(text, node.span, *class).map(Value::Reference),
            _ => self.mismatch(node, holds, path),
        }
    }

    fn list(&mut self, items: &[Node], item: &Type, path: &[Ustr]) -> Option<Value> {
        let values: Vec<_> = items.iter().filter_map(|node| self.literal(node, item, path)).collect();
        (values.len() == items.len()).then(|| Value::List(Arc::new(values)))
    }

    fn whole_table(&mut self, entries: &[Entry], node: &Node, holds: &Type, path: &[Ustr]) -> Option<Value> {
        if let Type::Record(record) = holds {
            self.refuse_others(entries, &record.fields().map(|(name, _)| name).collect::<Vec<_>>());
        }
        let entry = |entry: &Entry| {
            let value = self.literal(&entry.node, holds.child(entry.key)?.0, &[path, &[entry.key]].concat())?;
            Some((entry.key, value))
        };
        let values: Vec<_> = entries.iter().filter_map(entry).collect();
        if values.len() < entries.len() {
            return None;
        }
        let table = values.into_iter().collect();
        let excluded =
            entries.iter().find_map(|entry| Some((vec![entry.key], holds.excluded_by_variant(&table, entry.key)?)));
        let omitted = || holds.omissions(&table).into_iter().next().map(|it| (it.path, format!("set to {}", it.rule)));
        let Some((field, rule)) = excluded.or_else(omitted) else { return Some(Value::Table(Arc::new(table))) };
        let message = format!("`{}` must be {rule}", dotted(&[path, &field].concat()));
        self.report.add(node.span, || Diagnostic::error(Code::BadValue, message))
    }

    fn special(&mut self, entries: &[Entry], node: &Node, holds: &Type, path: &[Ustr]) -> Option<Value> {
        if let Some(name) = setting_name(entries) {
            return match (self.setting(name, node.span)?, holds) {
                (value @ Value::Number(_), Type::Number(_) | Type::Free) => Some(value),
                (value @ Value::Boolean(_), Type::Boolean | Type::Free) => Some(value),
                (Value::Text(word), _) => self.literal(&Node { raw: Raw::Text(word), span: node.span }, holds, path),
                (value, _) => self.report.add(node.span, || {
                    let message =
                        format!("`{}` must be {}, but the setting `{name}` is {value}", dotted(path), holds.describe());
                    Diagnostic::error(Code::WrongType, message)
                }),
            };
        }
        let (Type::Free, Some(id)) = (holds, find(entries, "ref")) else { return self.mismatch(node, holds, path) };
        let Some(kind) = find(entries, "kind") else {
            let error = Diagnostic::error(Code::BadReference, "this reference does not say which kind it refers to");
            return self
                .report
                .add(node.span, || error.with_help("write it as in { ref = \"name\", kind = \"weapon\" }"));
        };
        let kind = self.kind_named(&kind.node)?;
        self.literal(&id.node, &Type::Reference(kind), path)
    }

    fn mismatch(&mut self, node: &Node, holds: &Type, path: &[Ustr]) -> Option<Value> {
        self.report.add(node.span, || mismatch(node, holds, path))
    }

    /// The entries of `node`, which must be a table. `what` names it in the message.
    pub(crate) fn table<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n [Entry]> {
        let message = || format!("{what} must be a table, but it is {}", node.raw.describe());
        match &node.raw {
            Raw::Table(entries) => Some(entries),
            _ => self.report.add(node.span, || Diagnostic::error(Code::WrongType, message())),
        }
    }

    /// Reports each key that is not among `known`.
    pub(crate) fn refuse_others(&mut self, entries: &[Entry], known: &[&str]) {
        for entry in entries.iter().filter(|entry| !known.contains(&entry.key.as_str())) {
            self.report.add::<()>(entry.span, || {
                Diagnostic::error(Code::UnknownField, format!("`{}` means nothing here", entry.key))
                    .with_help(format!("this table takes {}", listed(known)))
                    .suggesting(&entry.key, known)
            });
        }
    }
}

fn mismatch(node: &Node, holds: &Type, path: &[Ustr]) -> Diagnostic {
    let message = format!("`{}` must be {}, but it is {}", dotted(path), holds.describe(), node.raw.describe());
    advise(Diagnostic::error(Code::WrongType, message), &node.raw, holds, &dotted(path))
}

fn advise(error: Diagnostic, written: &Raw, holds: &Type, field: &str) -> Diagnostic {
    let is_number = |text: &str| text.trim().parse::<f64>().is_ok_and(f64::is_finite);
    match (written, holds) {
        (Raw::Text(text), Type::Number(_)) if is_number(text) => error.with_help("take the quotes away"),
        (Raw::Text(text), Type::Number(_)) if is_number(&text.replace(',', ".")) => {
            error.with_help("take the quotes away, and write a decimal point in place of the comma")
        }
        (Raw::Text(text), Type::Boolean) if matches!(&**text, "true" | "false") => {
            error.with_help("take the quotes away")
        }
        (Raw::Text(text), Type::Choice(words)) => error.suggesting(text, words.iter().map(|word| &word.0)),
        (Raw::Text(text), Type::List(_, None)) => error.with_help(format!("write [\"{text:.60}\"]")),
        (Raw::Number(_) | Raw::Boolean(_) | Raw::Date, Type::Text | Type::Free) => error.with_help("put it in quotes"),
        (Raw::List(_), Type::Map(_)) => {
            error.with_help(format!("give each a name, as in `{field}.first`, so that a patch can change one"))
        }
        (_, Type::Record(record)) => {
            error.with_help(format!("its fields are {}", listed(record.fields().map(|field| field.0))))
        }
        _ => error,
    }
}
