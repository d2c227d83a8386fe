//! Splits a definition or a patch, whether TOML or Lua wrote it, into its heading and its body.

use starloom_pack::{Code, Diagnostic};
use ustr::Ustr;

use super::{Block, Bodies, Entry, Heading, Node, Raw, Word, is_valid_name};
use crate::source::{Report, Source, Span};

pub struct BlockReader<'a> {
    pub bodies: Bodies,
    pub report: Report<'a>,
}

impl<'a> BlockReader<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { bodies: Vec::new(), report: Report::new(source) }
    }

    pub fn block(
        &mut self,
        kind: Ustr,
        name: &str,
        span: Span,
        mut entries: Vec<Entry>,
        is_patch: bool,
    ) -> Option<Block> {
        if !is_patch && !is_valid_name(name) {
            let help = match (name.contains([':', '*', '#']), self.report.source.is_lua()) {
                (true, false) => format!("to change what is already defined, write [patch.{kind}.\"{name}\"]"),
                (true, true) => {
                    "`data:name(id)` makes a name of an id, and `data:patch` changes what is defined".into()
                }
                _ => "use letters, digits, `_` and `-`; the name that players see goes in the field `name`".into(),
            };
            let message = format!("`{name}` cannot be a definition's id");
            return self.report.add(span, || Diagnostic::error(Code::BadId, message).with_help(help));
        }
        let mut heading = None::<Box<Heading>>;
        entries.retain(|entry| {
            match (entry.key.as_str(), is_patch) {
                ("when", _) => heading.get_or_insert_default().when = self.words(entry),
                ("formerly", false) => heading.get_or_insert_default().formerly = self.words(entry),
                ("abstract", false) => heading.get_or_insert_default().is_abstract = self.flag(entry),
                ("final", true) => heading.get_or_insert_default().is_final = self.flag(entry),
                ("formerly" | "abstract" | "extends", true) | ("final", false) => self.misplaced_word(entry, is_patch),
                _ => return true,
            }
            false
        });
        let pack = self.report.source.pack.as_str();
        let name = if is_patch { Ustr::from(name) } else { Ustr::from(&[pack, ":", name].concat()) };
        self.bodies.push(entries.into());
        Some(Block { name, span, heading, body: self.bodies.len() - 1 })
    }

    fn misplaced_word(&mut self, &Entry { key, span, .. }: &Entry, is_patch: bool) {
        let (place, help) = match (is_patch, key.as_str()) {
            (true, "abstract") => ("a definition", "to keep it out of menus and random choices, write `hidden = true`"),
            (true, _) => ("a definition", "a patch changes fields only"),
            (false, _) => ("a patch", "to have the last word on a field, set it in a patch with `final = true`"),
        };
        let problem = || Diagnostic::error(Code::Misplaced, format!("only {place} can have `{key}`")).with_help(help);
        self.report.add::<()>(span, problem);
    }

    fn flag(&mut self, Entry { key, node, .. }: &Entry) -> bool {
        let problem = || Diagnostic::error(Code::WrongType, format!("`{key}` must be true or false, with no quotes"));
        if let Raw::Boolean(on) = node.raw { on } else { self.report.add(node.span, problem).unwrap_or(false) }
    }

    pub fn words(&mut self, Entry { key, node, .. }: &Entry) -> Vec<Word> {
        let word = |item: &Node| Some((Ustr::from(item.raw.as_str()?), item.span));
        let words = node.raw.as_list(self.report.source).and_then(|items| items.iter().map(word).collect());
        let problem = || {
            Diagnostic::error(Code::WrongType, format!("`{key}` must be a list of ids"))
                .with_help(format!("write {key} = [\"{}\"]", node.raw.as_str().unwrap_or("id")))
        };
        words.or_else(|| self.report.add(node.span, problem)).unwrap_or_default()
    }
}
