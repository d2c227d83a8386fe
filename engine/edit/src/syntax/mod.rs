//! Edits TOML text by splicing it.
//!
//! `toml_edit` finds where everything is, but does not print the result: printing would gather dotted keys that are
//! written apart, and change line ends. So every byte that an edit does not name stays as it was.

mod lines;
mod literal;
mod outline;

use std::ops::Range;

use serde_json::Value as Json;
use toml_edit::{Array, Item, Value};

use lines::{Items, Splice, cut_line, indent, line_end, line_start};
pub use literal::{is_same, is_within, literal};
use literal::{key_parts, keys, pair, read};
use outline::Outline;
pub use outline::Path;

/// Why a text cannot be edited: it is not TOML.
pub type Outcome<T = ()> = Result<T, String>;

/// The text of one file, being edited.
pub struct TomlDocument {
    text: String,
    /// `text` as the parser accepts it, with every byte in the same place.
    plain: String,
    outline: Outline,
    /// Values to replace, which wait so that moving a hundred entities does not parse the file a hundred times.
    waiting: Vec<Splice>,
}

impl TomlDocument {
    pub fn parse(text: String) -> Outcome<Self> {
        let body = text.trim_start_matches('\u{feff}');
        let marks = "\n".repeat(text.len() - body.len());
        let lines: Vec<_> = body.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
        let plain = marks + &lines.join("\r\n");
        let outline = Outline::parse(&plain).map_err(|error| error.message().to_owned())?;
        Ok(Self { text, plain, outline, waiting: Vec::new() })
    }

    pub fn into_text(mut self) -> Outcome<String> {
        self.splice(Vec::new())?;
        Ok(self.text)
    }

    pub fn has(&self, path: &[String]) -> bool {
        self.outline.get(path).is_some()
    }

    /// The value that is written at `path`, unless a heading or dotted keys make it.
    pub fn value(&self, path: &[String]) -> Option<Json> {
        self.outline.get(path)?.as_value().map(read)
    }

    /// The keys of the table at `path`.
    pub fn keys(&self, path: &[String]) -> Vec<String> {
        let table = self.outline.get(path).and_then(Item::as_table_like);
        table.into_iter().flat_map(|table| table.iter().map(|(key, _)| key.to_owned())).collect()
    }

    /// Makes sure that there is a table at `block`, with a heading of its own where it is new.
    pub fn open(&mut self, block: &[String]) -> Outcome {
        if self.has(block) {
            return Ok(());
        }
        self.splice(Vec::new())?;
        if self.outline.holders[self.holder_for(block)].is_inline {
            return self.insert(block, &Json::Object(Default::default()));
        }
        let end = self.plain.len();
        let gap = match self.plain.trim_end_matches([' ', '\t']).replace('\r', "") {
            text if text.trim().is_empty() || text.ends_with("\n\n") => "",
            text if text.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        self.splice(vec![(end..end, format!("{gap}[{}]\n", keys(block)))])
    }

    /// Writes `value` at `path`: where it is written now, or else in the way that its neighbors are.
    pub fn set(&mut self, path: &[String], value: &Json) -> Outcome {
        let span = |document: &Self| Some(document.outline.pairs.iter().find(|pair| pair.path == path)?.value.clone());
        let overlaps =
            |span: Range<usize>| self.waiting.iter().any(|(other, _)| other.start < span.end && span.start < other.end);
        if span(self).is_none_or(overlaps) {
            self.splice(Vec::new())?;
        }
        let (Some(span), Some(old)) = (span(self), self.outline.get(path).and_then(Item::as_value)) else {
            self.cut(path)?;
            return self.insert(path, value);
        };
        match (old, value) {
            (Value::Array(old), Json::Array(new)) if old.len() != new.len() => {
                let splices = self.resize(old, span, new);
                self.splice(splices)?;
                self.set(path, value)
            }
            _ => {
                let splices = self.replace(old, value);
                self.waiting.extend(splices);
                Ok(())
            }
        }
    }

    /// Takes out everything at `path` and under it. The first `kept` keys of the path still lead to a table afterward.
    pub fn remove(&mut self, path: &[String], kept: usize) -> Outcome {
        if !self.has(path) {
            return Ok(());
        }
        self.cut(path)?;
        // An inline table that has been emptied would still be a write. One with a comment in it stays.
        for length in (kept + 1..path.len()).rev() {
            let written = self.outline.pairs.iter().find(|pair| pair.path == path[..length]);
            if written.is_some_and(|pair| self.plain[pair.value.clone()].split_whitespace().collect::<String>() == "{}")
            {
                self.cut(&path[..length])?;
            }
        }
        self.open(&path[..kept])
    }

    /// Changes the last key of `path`, in each heading and dotted key that spells it.
    pub fn rename(&mut self, path: &[String], key: &str) -> Outcome {
        self.splice(Vec::new())?;
        let Outline { holders, pairs, .. } = &self.outline;
        let headings = holders.iter().filter(|holder| !holder.is_inline).map(|it| (&it.path, 0, it.span.start + 1));
        let pairs = pairs.iter().map(|pair| (&pair.path, holders[pair.holder].path.len(), pair.start));
        let splice = |(whole, implied, start): (&Path, usize, usize)| {
            let part = path.len().checked_sub(implied + 1).filter(|_| whole.starts_with(path))?;
            Some((key_parts(&self.plain, start).nth(part)?, keys(&[key.to_owned()])))
        };
        let splices = headings.chain(pairs).filter_map(splice).collect();
        self.splice(splices)
    }

    fn cut(&mut self, path: &[String]) -> Outcome {
        if self.has(path) {
            self.splice(Vec::new())?;
        }
        while let Some(splices) = self.has(path).then(|| self.first_cut(path)).flatten() {
            self.splice(splices)?;
        }
        Ok(())
    }

    fn first_cut(&self, path: &[String]) -> Option<Vec<Splice>> {
        let (text, outline) = (self.plain.as_str(), &self.outline);
        let Some(pair) = outline.pairs.iter().find(|pair| pair.path.starts_with(path)) else {
            let heading = outline.holders.iter().find(|holder| holder.path.starts_with(path))?.span.clone();
            return Some(vec![cut_heading(text, heading)]);
        };
        if !outline.holders[pair.holder].is_inline {
            return Some(vec![cut_line(text, pair.span())]);
        }
        let items = self.items(pair.holder);
        Some(items.remove(items.spans.iter().position(|span| span.start == pair.start)?))
    }

    /// Changes only the items that differ, so that a list keeps its layout and comments.
    fn replace(&self, old: &Value, new: &Json) -> Vec<Splice> {
        match (old, new, old.span()) {
            (Value::Array(old), Json::Array(new), _) if old.len() == new.len() => {
                old.iter().zip(new).flat_map(|(old, new)| self.replace(old, new)).collect()
            }
            (_, _, Some(span)) if !is_same(&read(old), new) => vec![(span.clone(), literal(new, &self.plain[span]))],
            _ => Vec::new(),
        }
    }

    /// Brings a list one item nearer to the length of `new`.
    fn resize(&self, old: &Array, brackets: Range<usize>, new: &[Json]) -> Vec<Splice> {
        let items = Items { text: &self.plain, brackets, spans: old.iter().filter_map(Value::span).collect() };
        match new.get(old.len()) {
            Some(item) => items.push(&literal(item, items.spans.last().map_or("", |last| &self.plain[last.clone()]))),
            None => items.remove(old.iter().zip(new).take_while(|(old, new)| is_same(&read(old), new)).count()),
        }
    }

    fn items(&self, holder: usize) -> Items<'_> {
        let spans = self.outline.pairs_of(holder).map(outline::Pair::span).collect();
        Items { text: &self.plain, brackets: self.outline.holders[holder].span.clone(), spans }
    }

    /// The innermost holder that `path` lies in.
    fn holder_for(&self, path: &[String]) -> usize {
        let holders = self.outline.holders.iter().enumerate().filter(|(_, holder)| path.starts_with(&holder.path));
        holders.max_by_key(|(_, holder)| holder.path.len()).map_or(0, |(index, _)| index)
    }

    fn insert(&mut self, path: &[String], value: &Json) -> Outcome {
        let (text, outline) = (self.plain.as_str(), &self.outline);
        let holder = self.holder_for(path);
        let depth = outline.holders[holder].path.len();
        let line = pair(&path[depth..], value);
        if outline.holders[holder].is_inline {
            let splices = self.items(holder).push(&line);
            return self.splice(splices);
        }
        let shared = |other: &[String]| other.iter().zip(path).take_while(|(one, other)| one == other).count();
        let neighbor = outline.pairs_of(holder).max_by_key(|pair| shared(&pair.path));
        let headings = outline.holders.iter().enumerate().filter(|(_, holder)| !holder.is_inline);
        let section = headings.max_by_key(|(_, holder)| (shared(&holder.path), holder.span.start));
        let splice = match section {
            // Headings make a table on the way, and dotted keys may not add to such a one.
            Some((section, heading)) if shared(&heading.path) > neighbor.map_or(depth, |pair| shared(&pair.path)) => {
                let end = outline.section_end(text, section);
                (end..end, format!("\n\n{}", section_for(path, value)))
            }
            _ => {
                let end = line_end(text, neighbor.map_or(outline.holders[holder].span.end, |pair| pair.value.end));
                let indent = neighbor.and_then(|pair| indent(text, pair.start)).unwrap_or_default();
                (end..end, format!("\n{indent}{line}"))
            }
        };
        self.splice(vec![splice])
    }

    /// Applies `splices` and those that wait. Where the result is not TOML, the text stays as it was.
    fn splice(&mut self, mut splices: Vec<Splice>) -> Outcome {
        splices.append(&mut self.waiting);
        if splices.is_empty() {
            return Ok(());
        }
        splices.sort_by_key(|(range, _)| range.start);
        let first_end = self.text.find(['\r', '\n']).map_or("\n", |at| &self.text[at..]);
        let ending = ["\r\n", "\r"].into_iter().find(|end| first_end.starts_with(end)).unwrap_or("\n");
        let (mut text, mut reached) = (String::with_capacity(self.text.len()), 0);
        for (range, new) in splices {
            text += self.text.get(reached..range.start).ok_or("two changes are to one place")?;
            text += &new.replace('\n', ending);
            reached = range.end;
        }
        *self = Self::parse(text + &self.text[reached..])?;
        Ok(())
    }
}

/// A heading, and the lines under it that write `value` at `path`.
fn section_for(path: &[String], value: &Json) -> String {
    let (heading, lines) = match value {
        Json::Object(entries) => {
            (path, entries.iter().map(|(key, value)| pair(std::slice::from_ref(key), value)).collect())
        }
        _ => (&path[..path.len() - 1], vec![pair(&path[path.len() - 1..], value)]),
    };
    lines.iter().fold(format!("[{}]", keys(heading)), |text, line| text + "\n" + line)
}

/// Takes out a heading with nothing left under it, and the blank line before it.
fn cut_heading(text: &str, heading: Range<usize>) -> Splice {
    let (mut range, nothing) = cut_line(text, heading);
    let before = line_start(text, range.start.saturating_sub(1));
    let is_spaced = |line: &str| line.trim().is_empty();
    let follows = &text[range.end..line_end(text, range.end)];
    // A byte-order mark reads as blank lines at the very start.
    if before >= '\u{feff}'.len_utf8() && is_spaced(&text[before..range.start]) && is_spaced(follows) {
        range.start = before;
    }
    (range, nothing)
}
