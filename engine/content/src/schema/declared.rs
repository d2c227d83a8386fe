//! Reads `[kind.NAME.fields]`, by which a pack declares a kind, and `[extend.KIND.fields]`, by which it adds to one.

use starloom_pack::{AssetClass, Code, Diagnostic, is_valid_id, listed};
use ustr::Ustr;

use super::{Bounds, Field, KindSchema, RESERVED, Record, Type};
use crate::compile::Compiler;
use crate::document::{Entry, Node, Raw, find};
use crate::layer::dotted;
use crate::value::{Table, Value};

pub(super) const TYPES: [&str; 14] = [
    "number",
    "integer",
    "vector",
    "boolean",
    "string",
    "choice",
    "color",
    "asset",
    "script",
    "reference",
    "list",
    "map",
    "table",
    "modifiers",
];

/// The schema that a declaration gives.
pub(crate) fn declare(name: Ustr, declaration: &Entry, compiler: &mut Compiler) -> KindSchema {
    let entries = compiler.table(&declaration.node, "a kind").unwrap_or_default();
    compiler.refuse_others(entries, &["fields", "description", "formerly", "fallback"]);
    // These have been read along with the names, so only their types are left to check.
    option(entries, "fallback", &Type::Boolean, compiler);
    option(entries, "formerly", &Type::List(Box::new(Type::Text), None), compiler);
    let mut record = common_fields();
    add_fields(&mut record, entries, &RESERVED, "every kind has it already", compiler);
    KindSchema::new(name, description(entries, compiler), record)
}

/// Adds the fields of an extension to those that its pack has given the same kind so far.
pub(crate) fn extend(record: &mut Record, extension: &Entry, compiler: &mut Compiler) {
    let entries = compiler.table(&extension.node, "an extension").unwrap_or_default();
    compiler.refuse_others(entries, &["fields"]);
    let mut extended = record.clone();
    add_fields(&mut extended, entries, &[], "this pack has added it already", compiler);
    let Some(omission) = Type::Record(extended.clone()).omissions(&Table::default()).into_iter().next() else {
        *record = extended;
        return;
    };
    let written = find(entries, "fields").and_then(|fields| match &fields.node.raw {
        Raw::Table(fields) => find(fields, &omission.path[0]),
        _ => None,
    });
    compiler.report.add::<()>(written.unwrap_or(extension).span, || {
        Diagnostic::error(
            Code::BadKind,
            format!("`{}` needs a `default`, or `optional = true`", dotted(&omission.path)),
        )
        .with_help("other packs' definitions get the field too, and know nothing of it")
    });
}

/// Reads the `fields` among `entries`. A field with a mistake takes anything, so that its uses raise no more errors.
fn add_fields(record: &mut Record, entries: &[Entry], reserved: &[&str], if_taken: &str, compiler: &mut Compiler) {
    let fields = find(entries, "fields").and_then(|fields| compiler.table(&fields.node, "`fields`"));
    let mut fields: Vec<_> = fields.unwrap_or_default().iter().collect();
    fields.sort_by_key(|entry| entry.span);
    for entry in fields {
        let why = if reserved.contains(&entry.key.as_str()) {
            "it is a word of the pack format"
        } else if record.fields.contains_key(&entry.key) {
            if_taken
        } else if !is_valid_id(&entry.key.to_lowercase()) {
            "use letters, digits and `_`, starting with a letter"
        } else {
            record.fields.insert(entry.key, field(entry, compiler).unwrap_or_else(|| Field::new(Type::Free, None)));
            continue;
        };
        let message = format!("a field cannot be called `{}`: {why}", entry.key);
        compiler.report.add::<()>(entry.span, || Diagnostic::error(Code::BadKind, message));
    }
}

fn common_fields() -> Record {
    let text = || Field::new(Type::Text, Some(Value::Text("".into())));
    let tags = Field::new(Type::List(Box::new(Type::Text), None), Some(Value::empty_list()));
    let fields = [
        ("name", text(), "The name that players see."),
        ("description", text(), "A sentence or two for menus."),
        ("tags", tags, "Words by which patches and scripts select this definition."),
    ];
    Record::new(fields.map(|(name, field, about)| (name.into(), Field { description: about.into(), ..field })))
}

fn description(entries: &[Entry], compiler: &mut Compiler) -> String {
    option(entries, "description", &Type::Text, compiler)
        .and_then(|text| text.as_str().map(Into::into))
        .unwrap_or_default()
}

fn option(entries: &[Entry], key: &str, holds: &Type, compiler: &mut Compiler) -> Option<Value> {
    let entry = find(entries, key)?;
    compiler.literal(&entry.node, holds, &[entry.key])
}

fn field(entry: &Entry, compiler: &mut Compiler) -> Option<Field> {
    let (holds, entries) = read_type(&entry.node, &["default", "optional", "description"], compiler)?;
    let is_optional = option(entries, "optional", &Type::Boolean, compiler) == Some(Value::Boolean(true));
    let default = match (find(entries, "default"), &holds) {
        (Some(default), _) => Some(compiler.literal(&default.node, &holds, &[entry.key])?),
        (None, _) if is_optional => None,
        (None, Type::List(_, None)) => Some(Value::empty_list()),
        (None, Type::Map(_) | Type::Record(_)) => Some(Value::empty_table()),
        (None, _) => None,
    };
    let is_required = default.is_none() && !is_optional;
    let holds_modifiers = option(entries, "type", &Type::Text, compiler) == Some(Value::Text("modifiers".into()));
    Some(Field { holds, description: description(entries, compiler), is_required, holds_modifiers, default })
}

/// Reads `{ type = ... }`, which may also have the keys `more`.
fn read_type<'n>(node: &'n Node, more: &[&str], compiler: &mut Compiler) -> Option<(Type, &'n [Entry])> {
    let needs = |what: &'static str| move || Diagnostic::error(Code::BadKind, format!("this needs {what}"));
    let Raw::Table(entries) = &node.raw else {
        return compiler.report.add(node.span, needs("to be a table such as { type = \"number\", default = 1 }"));
    };
    let Some(written) = find(entries, "type") else {
        return compiler
            .report
            .add(node.span, || needs("a `type`")().with_help(format!("there are {}", listed(TYPES))));
    };
    let types = Type::Choice(TYPES.map(|name| (name.into(), String::new())).into());
    let name = compiler.literal(&written.node, &types, &[written.key])?;
    let mut item = || match find(entries, "of") {
        Some(of) => read_type(&of.node, &[], compiler).map(|(holds, _)| Box::new(holds)),
        None => Some(Box::new(Type::Free)),
    };
    let (holds, keys): (_, &[&str]) = match name.as_str()? {
        "list" => (Type::List(item()?, None), &["of"]),
        "map" => (Type::Map(item()?), &["of"]),
        "modifiers" if more.is_empty() => {
            return compiler
                .report
                .add(node.span, needs("to be a field of a `table`, since it is of the type `modifiers`"));
        }
        "modifiers" => {
            (Type::Map(Box::new(Type::Number(Bounds { min: Some(0.0), max: Some(1e6), ..Bounds::default() }))), &[])
        }
        "boolean" => (Type::Boolean, &[]),
        "string" => (Type::Text, &[]),
        "asset" => (Type::Asset(AssetClass::Any), &[]),
        "script" => (Type::Asset(AssetClass::Script), &[]),
        "color" => (Type::Color, &[]),
        "choice" => {
            let listed = option(entries, "choices", &Type::List(Box::new(Type::Text), None), compiler);
            let words: Vec<_> =
                crate::definition::words(listed.as_ref()).map(|word| (word.into(), String::new())).collect();
            if words.is_empty() {
                return compiler.report.add(node.span, needs("its `choices`, as in choices = [\"fire\", \"ice\"]"));
            }
            (Type::Choice(words), &["choices"])
        }
        "table" => {
            if find(entries, "fields").is_none() {
                return compiler.report.add(node.span, needs("its `fields`; a table with any keys is a `map`"));
            }
            let mut record = Record::default();
            add_fields(&mut record, entries, &[], "", compiler);
            (Type::Record(record), &["fields"])
        }
        "reference" => {
            let kind = find(entries, "kind").or_else(|| {
                compiler.report.add(node.span, needs("the `kind` that it refers to, as in kind = \"weapon\""))
            })?;
            (Type::Reference(compiler.kind_named(&kind.node)?), &["kind"])
        }
        "vector" => {
            let each = Bounds { storage: Some(Bounds::FLOAT), ..bounds(node, entries, false, compiler)? };
            (Type::List(Box::new(Type::Number(each)), Some(3)), &["min", "max"])
        }
        name => (Type::Number(bounds(node, entries, name == "integer", compiler)?), &["min", "max"]),
    };
    compiler.refuse_others(entries, &[&["type"], keys, more].concat());
    Some((holds, entries))
}

fn bounds(node: &Node, entries: &[Entry], is_whole: bool, compiler: &mut Compiler) -> Option<Bounds> {
    let [min, max] = ["min", "max"].map(|key| match option(entries, key, &Type::Number(Bounds::default()), compiler) {
        Some(Value::Number(bound)) => Some(bound),
        _ => None,
    });
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        return compiler
            .report
            .add(node.span, || Diagnostic::error(Code::BadKind, "`min` is above `max`, so no number fits"));
    }
    Some(Bounds { is_whole, min, max, ..Bounds::default() })
}
