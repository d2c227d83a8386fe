//! One content file, parsed and split into definitions and patches. Nothing here depends on any other file.

use std::io;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use starloom_pack::syntax::{Item, Key, Table, Value};
use starloom_pack::{Code, Diagnostic, File, parse_toml};
use ustr::Ustr;

use crate::source::{Report, Source, Span, may_mention};

/// A TOML value.
#[derive(Debug)]
pub enum Raw {
    Boolean(bool),
    Number(f64),
    Text(Arc<str>),
    List(Box<[Node]>),
    Table(Box<[Entry]>),
    Date,
}

impl Raw {
    /// For "it is ...".
    pub fn describe(&self) -> String {
        match self {
            Self::Boolean(on) => on.to_string(),
            Self::Number(number) => format!("the number {number}"),
            Self::Text(text) => format!("the text \"{text:.60}\""),
            Self::List(_) => "a list".into(),
            Self::Table(_) => "a table".into(),
            Self::Date => "a date".into(),
        }
    }
}

/// A TOML value and its place.
#[derive(Debug)]
pub struct Node {
    pub raw: Raw,
    pub span: Span,
}

/// `key = node`. Entries are sorted by key.
#[derive(Debug)]
pub struct Entry {
    pub key: Ustr,
    pub span: Span,
    pub node: Node,
}

pub fn find<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Entry> {
    entries.iter().find(|entry| entry.key == key)
}

/// A name, and where it is written.
pub type Word = (Ustr, Span);

/// The words that say what a block is, and set no field.
#[derive(Debug, Default)]
pub struct Heading {
    pub when: Vec<Word>,
    pub formerly: Vec<Word>,
    pub is_abstract: bool,
    pub is_final: bool,
}

/// `[weapon.rifle]` or `[patch.weapon."target"]`, and what is under it.
#[derive(Debug)]
pub struct Block {
    /// A definition's whole id, or a patch's target as written.
    pub name: Ustr,
    pub span: Span,
    heading: Option<Box<Heading>>,
    /// Its place among its document's [`Bodies`].
    pub body: usize,
}

/// The fields and operators of each block of a document.
pub type Bodies = Vec<Box<[Entry]>>;

impl Block {
    pub fn heading(&self) -> &Heading {
        static PLAIN: Heading = Heading { when: Vec::new(), formerly: Vec::new(), is_abstract: false, is_final: false };
        self.heading.as_deref().unwrap_or(&PLAIN)
    }
}

/// A file's definitions of one kind, or its patches to one kind.
#[derive(Debug)]
pub struct Section {
    pub kind: Ustr,
    pub span: Span,
    pub is_patch: bool,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub when: Vec<Word>,
    /// The tables under `[kind]`.
    pub declarations: Vec<Entry>,
    pub sections: Vec<Section>,
}

#[derive(Debug)]
pub struct Document {
    pub source: Source,
    pub outline: Outline,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether some of the text could not be parsed, so that it may define more than the outline has.
    pub is_partial: bool,
    bodies: Mutex<Option<Bodies>>,
}

impl Document {
    pub fn parse(pack: Ustr, file: &Arc<File>) -> Self {
        let source = Source { pack, file: file.clone() };
        let Reading { outline, bodies, syntax_errors, problems } = Reading::of(&source)
            .unwrap_or_else(|error| Reading { syntax_errors: vec![unreadable(&error)], ..Reading::default() });
        let is_partial = !syntax_errors.is_empty();
        let blame = |problem: Diagnostic| problem.in_pack(pack.as_str()).in_file(file.path());
        let diagnostics = syntax_errors.into_iter().map(blame).chain(problems).collect();
        Self { source, outline, diagnostics, is_partial, bodies: Mutex::new(Some(bodies)) }
    }

    /// Most documents are compiled once, and their bodies are as large as all else. So the first caller takes them,
    /// and a later one parses again.
    pub fn take_bodies(&self, report: &mut Report) -> Option<Bodies> {
        let kept = self.bodies.lock().ok().and_then(|mut bodies| bodies.take());
        kept.or_else(|| match Reading::of(&self.source) {
            Ok(reading) => Some(reading.bodies),
            Err(error) => report.add(Span::default(), || unreadable(&error)),
        })
    }

    /// Whether a syntax error may hide a definition or a kind called `name`.
    pub fn may_hide(&self, name: &str) -> bool {
        self.is_partial && may_mention(&self.source.file, name)
    }
}

/// Whether `name` can be a definition's own name, the part of its id after the colon.
pub fn is_valid_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

fn unreadable(error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("cannot read this file: {error}"))
}

#[derive(Default)]
struct Reading {
    outline: Outline,
    bodies: Bodies,
    syntax_errors: Vec<Diagnostic>,
    problems: Vec<Diagnostic>,
}

impl Reading {
    fn of(source: &Source) -> io::Result<Self> {
        let text = source.file.text()?;
        let (table, syntax_errors) = parse_toml(&text);
        let mut reader =
            Reader { pack: source.pack, keys: FxHashMap::default(), bodies: Vec::new(), report: Report::new(source) };
        let outline = reader.outline(&table);
        Ok(Self { outline, bodies: reader.bodies, syntax_errors, problems: reader.report.diagnostics })
    }
}

struct Reader<'a> {
    pack: Ustr,
    /// Spares the global interner's lock for the few keys that a file repeats.
    keys: FxHashMap<&'a str, Ustr>,
    bodies: Bodies,
    report: Report<'a>,
}

impl<'a> Reader<'a> {
    fn outline(&mut self, table: &'a Table<'a>) -> Outline {
        let mut outline = Outline::default();
        for (key, value) in table.iter() {
            match key.get_ref().as_ref() {
                "when" => outline.when = self.words("when", value),
                "kind" => {
                    let kinds = self.table(key, value, "[kind.NAME.fields]");
                    outline.declarations = kinds.map(|kinds| self.entries(kinds).into()).unwrap_or_default();
                }
                "patch" => {
                    let kinds = self.table(key, value, "[patch.KIND.\"pack:name\"]").into_iter().flat_map(Table::iter);
                    outline.sections.extend(kinds.filter_map(|(kind, blocks)| self.section(kind, blocks, true)));
                }
                _ => outline.sections.extend(self.section(key, value, false)),
            }
        }
        outline
    }

    fn table(&mut self, key: &Key, value: &'a Item<'a>, heading: &str) -> Option<&'a Table<'a>> {
        let problem = |message: String| move || Diagnostic::error(Code::Misplaced, message);
        match value.get_ref() {
            Value::Table(table) => Some(table),
            Value::List(items) if items.first().is_some_and(|item| item.get_ref().as_table().is_some()) => {
                let problem = problem(format!("`{key}` is a list of tables, which packs do not use"));
                self.report.add(key.span().into(), || problem().with_help(format!("use single brackets: {heading}")))
            }
            _ => {
                let problem = problem(format!("`{key}` is not inside a definition"));
                self.report.add(key.span().into(), || problem().with_help(format!("put it under a heading: {heading}")))
            }
        }
    }

    fn section(&mut self, kind: &'a Key<'a>, value: &'a Item<'a>, is_patch: bool) -> Option<Section> {
        let heading = if is_patch { "[patch.KIND.\"pack:name\"]" } else { "[KIND.NAME]" };
        let table = self.table(kind, value, heading)?;
        let heading = heading.replace("KIND", kind.get_ref());
        let mut blocks = Vec::with_capacity(table.iter().count());
        for (key, body) in table.iter() {
            blocks.extend(self.table(key, body, &heading).and_then(|body| self.block(kind, key, body, is_patch)));
        }
        if is_patch {
            blocks.sort_by_key(|block| block.span);
        }
        Some(Section { kind: Ustr::from(kind.get_ref()), span: kind.span().into(), is_patch, blocks })
    }

    fn block(&mut self, kind: &Key, name: &Key, body: &'a Table<'a>, is_patch: bool) -> Option<Block> {
        let span = name.span().into();
        if !is_patch && !is_valid_name(name.get_ref()) {
            let help = if name.get_ref().contains([':', '*', '#']) {
                format!("to change what is already defined, write [patch.{kind}.\"{name}\"]")
            } else {
                "use letters, digits, `_` and `-`; the name that players see goes in the field `name`".into()
            };
            let message = format!("`{name}` cannot be a definition's id");
            return self.report.add(span, || Diagnostic::error(Code::BadId, message).with_help(help));
        }
        let (mut heading, mut entries) = (None::<Box<Heading>>, Vec::with_capacity(body.iter().count()));
        for (key, value) in body.iter() {
            match (key.get_ref().as_ref(), is_patch) {
                ("when", _) => heading.get_or_insert_default().when = self.words("when", value),
                ("formerly", false) => heading.get_or_insert_default().formerly = self.words("formerly", value),
                ("abstract", false) => heading.get_or_insert_default().is_abstract = self.flag(key, value),
                ("final", true) => heading.get_or_insert_default().is_final = self.flag(key, value),
                ("formerly" | "abstract" | "extends", true) | ("final", false) => self.misplaced_word(key, is_patch),
                _ => entries.push(self.entry(key, value)),
            }
        }
        let name = name.get_ref();
        let name = if is_patch { Ustr::from(name) } else { Ustr::from(&[self.pack.as_str(), ":", name].concat()) };
        self.bodies.push(entries.into());
        Some(Block { name, span, heading, body: self.bodies.len() - 1 })
    }

    fn misplaced_word(&mut self, word: &Key, is_patch: bool) {
        let (place, help) = match (is_patch, word.get_ref().as_ref()) {
            (true, "abstract") => ("a definition", "to keep it out of menus and random choices, write `hidden = true`"),
            (true, _) => ("a definition", "a patch changes fields only"),
            (false, _) => ("a patch", "to have the last word on a field, set it in a patch with `final = true`"),
        };
        let problem = || Diagnostic::error(Code::Misplaced, format!("only {place} can have `{word}`")).with_help(help);
        self.report.add::<()>(word.span().into(), problem);
    }

    fn flag(&mut self, key: &Key, value: &Item) -> bool {
        let problem = || Diagnostic::error(Code::WrongType, format!("`{key}` must be true or false, with no quotes"));
        value.get_ref().as_bool().or_else(|| self.report.add(value.span().into(), problem)).unwrap_or(false)
    }

    fn words(&mut self, key: &str, value: &Item) -> Vec<Word> {
        let word = |item: &Item| Some((Ustr::from(item.get_ref().as_str()?), item.span().into()));
        let words = value.get_ref().as_list().and_then(|items| items.iter().map(word).collect());
        let problem = || {
            Diagnostic::error(Code::WrongType, format!("`{key}` must be a list of ids"))
                .with_help(format!("write {key} = [\"{}\"]", value.get_ref().as_str().unwrap_or("id")))
        };
        words.or_else(|| self.report.add(value.span().into(), problem)).unwrap_or_default()
    }

    fn entries(&mut self, table: &'a Table<'a>) -> Box<[Entry]> {
        table.iter().map(|(key, value)| self.entry(key, value)).collect()
    }

    fn entry(&mut self, key: &'a Key<'a>, value: &'a Item<'a>) -> Entry {
        let text: &str = key.get_ref();
        let interned = *self.keys.entry(text).or_insert_with(|| Ustr::from(text));
        Entry { key: interned, span: key.span().into(), node: self.node(value) }
    }

    fn node(&mut self, value: &'a Item<'a>) -> Node {
        let raw = match value.get_ref() {
            Value::Boolean(on) => Raw::Boolean(*on),
            Value::Number(number) => Raw::Number(*number),
            Value::Text(text) => Raw::Text(text.as_ref().into()),
            Value::List(items) => Raw::List(items.iter().map(|item| self.node(item)).collect()),
            Value::Table(table) => Raw::Table(self.entries(table)),
            Value::Date => Raw::Date,
        };
        Node { raw, span: value.span().into() }
    }
}
