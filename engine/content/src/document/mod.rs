//! A content file, or a part of what a generator wrote, split into definitions and patches. Nothing here depends on any
//! other document.

mod blocks;
mod generated;
mod toml;

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use starloom_pack::{Code, Diagnostic, File, Hash};
use ustr::Ustr;

pub use generated::{Generated, Write};

use crate::source::{Origin, Report, Source, Span, may_mention};
use crate::value::fingerprint;

/// A value as it is written.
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
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Lua cannot tell an empty list from an empty table.
    pub fn as_list(&self, source: &Source) -> Option<&[Node]> {
        match self {
            Self::List(items) => Some(items),
            Self::Table(entries) if entries.is_empty() && source.is_lua() => Some(&[]),
            _ => None,
        }
    }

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

/// A value and its place.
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
#[derive(Clone, Debug, Default)]
pub struct Heading {
    pub when: Vec<Word>,
    pub formerly: Vec<Word>,
    pub is_abstract: bool,
    pub is_final: bool,
}

/// `[weapon.rifle]` or `[patch.weapon."target"]`, and what is under it.
#[derive(Clone, Debug)]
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
    /// Covers its blocks' names and headings, but not their places or bodies.
    pub names_key: u64,
}

impl Section {
    fn new(kind: Ustr, span: Span, is_patch: bool, blocks: Vec<Block>) -> Self {
        let words = |words: &[Word]| words.iter().map(|word| word.0).collect::<Vec<_>>();
        let heading = |it: &Heading| (words(&it.when), words(&it.formerly), it.is_abstract);
        let names = blocks.iter().map(|block| (block.name, block.heading.as_deref().map(heading)));
        Self { names_key: fingerprint(Vec::from_iter(names)), kind, span, is_patch, blocks }
    }
}

#[derive(Debug, Default)]
pub struct Outline {
    pub when: Vec<Word>,
    /// The tables under `[kind]`.
    pub declarations: Vec<Entry>,
    /// The tables under `[extend]`.
    pub extensions: Vec<Entry>,
    pub sections: Vec<Section>,
}

#[derive(Debug)]
pub struct Document {
    pub source: Source,
    /// Of its file, or of all the writes that it was made from.
    pub hash: Hash,
    /// A fingerprint of the writes that it leaves out, or 0.
    pub skipped: u64,
    pub outline: Outline,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether some of the text could not be parsed, so that it may define more than the outline has.
    pub is_partial: bool,
    bodies: Mutex<Option<Arc<Bodies>>>,
}

/// Documents with one key are alike: a pack, a path, a hash and what is skipped.
pub type DocumentKey<'a> = (Ustr, &'a str, Hash, u64);

impl Document {
    pub fn parse(pack: Ustr, file: &Arc<File>) -> Self {
        let source = Source { pack, origin: Origin::Toml(file.clone()) };
        let toml::Parsed { outline, bodies, syntax_errors, problems } = toml::parse(&source, file)
            .unwrap_or_else(|error| toml::Parsed { syntax_errors: vec![unreadable(&error)], ..Default::default() });
        let is_partial = !syntax_errors.is_empty();
        let blame = |problem: Diagnostic| problem.in_pack(pack.as_str()).in_file(file.path());
        let diagnostics = syntax_errors.into_iter().map(blame).chain(problems).collect();
        let bodies = Some(Arc::new(bodies)).into();
        Self { source, hash: file.hash(), skipped: 0, outline, diagnostics, is_partial, bodies }
    }

    pub fn key(&self) -> DocumentKey<'_> {
        (self.source.pack, self.toml_file().map_or("", File::path), self.hash, self.skipped)
    }

    pub fn toml_file(&self) -> Option<&File> {
        if let Origin::Toml(file) = &self.source.origin { Some(file) } else { None }
    }

    fn kept_bodies(&self) -> Option<Arc<Bodies>> {
        self.bodies.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Most files are compiled once, and their bodies are as large as all else. So the first caller takes them, and a
    /// later one parses again.
    pub fn take_bodies(&self, report: &mut Report) -> Option<Arc<Bodies>> {
        let Some(file) = self.toml_file() else { return self.kept_bodies() };
        let kept = self.bodies.lock().unwrap_or_else(PoisonError::into_inner).take();
        kept.or_else(|| match toml::parse(&self.source, file) {
            Ok(parsed) => Some(Arc::new(parsed.bodies)),
            Err(error) => report.add(Span::default(), || unreadable(&error)),
        })
    }

    /// Whether a syntax error may hide a definition or a kind called `name`.
    pub fn may_hide(&self, name: &str) -> bool {
        self.is_partial && self.toml_file().is_some_and(|file| may_mention(file, name))
    }
}

/// Whether `name` can be a definition's own name, the part of its id after the colon.
pub fn is_valid_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

fn unreadable(error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("cannot read this file: {error}"))
}
