//! Where each heading and each `key = value` of a TOML text is.

use std::ops::Range;

use toml_edit::{Document, InlineTable, Item, Table, TomlError, Value};

use super::lines::{line_end, skip_trivia};

pub type Path = Vec<String>;

/// Something that has pairs directly in it: the top of the file, a `[heading]`, or an inline table.
pub struct Holder {
    pub path: Path,
    pub is_inline: bool,
    /// The heading in its brackets, or the braces and all between. It is empty for the top of the file.
    pub span: Range<usize>,
}

/// One `dotted.key = value`.
pub struct Pair {
    /// From the top of the file.
    pub path: Path,
    pub holder: usize,
    /// Where its key starts.
    pub start: usize,
    pub value: Range<usize>,
}

impl Pair {
    pub fn span(&self) -> Range<usize> {
        self.start..self.value.end
    }
}

pub struct Outline {
    pub holders: Vec<Holder>,
    /// In the order of the text.
    pub pairs: Vec<Pair>,
    root: Item,
}

impl Outline {
    pub fn parse(text: &str) -> Result<Self, TomlError> {
        let root = Document::parse(text)?.into_item();
        let top = Holder { path: Path::new(), is_inline: false, span: 0..0 };
        let mut outline = Self { holders: vec![top], pairs: Vec::new(), root: Item::None };
        root.as_table().into_iter().for_each(|table| outline.add_table(table, &[], 0));
        outline.pairs.sort_by_key(|pair| pair.value.start);
        outline.find_starts(text);
        Ok(Self { root, ..outline })
    }

    /// What is at `path`, however it is written.
    pub fn get(&self, path: &[String]) -> Option<&Item> {
        path.iter().try_fold(&self.root, |item, key| item.as_table_like()?.get(key))
    }

    pub fn pairs_of(&self, holder: usize) -> impl DoubleEndedIterator<Item = &Pair> {
        self.pairs.iter().filter(move |pair| pair.holder == holder)
    }

    /// Where the last line of a heading's section ends.
    pub fn section_end(&self, text: &str, holder: usize) -> usize {
        line_end(text, self.pairs_of(holder).next_back().map_or(self.holders[holder].span.end, |pair| pair.value.end))
    }

    fn add_table(&mut self, table: &Table, path: &[String], holder: usize) {
        for (key, item) in table {
            let path = [path, &[key.to_owned()]].concat();
            match (item, item.span()) {
                (Item::Value(value), _) => self.add_value(value, path, holder),
                (Item::Table(inner), Some(span)) if !inner.is_dotted() && !inner.is_implicit() => {
                    self.holders.push(Holder { path: path.clone(), is_inline: false, span });
                    self.add_table(inner, &path, self.holders.len() - 1);
                }
                (Item::Table(inner), _) => self.add_table(inner, &path, holder),
                _ => {}
            }
        }
    }

    fn add_value(&mut self, value: &Value, path: Path, holder: usize) {
        match (value, value.span()) {
            (Value::InlineTable(inner), _) if inner.is_dotted() => self.add_inline(inner, &path, holder),
            (_, Some(span)) => {
                if let Value::InlineTable(inner) = value {
                    self.holders.push(Holder { path: path.clone(), is_inline: true, span: span.clone() });
                    self.add_inline(inner, &path, self.holders.len() - 1);
                }
                self.pairs.push(Pair { path, holder, start: span.start, value: span });
            }
            (_, None) => {}
        }
    }

    fn add_inline(&mut self, table: &InlineTable, path: &[String], holder: usize) {
        for (key, value) in table {
            self.add_value(value, [path, &[key.to_owned()]].concat(), holder);
        }
    }

    /// The parser keeps only the first place at which each part of a dotted key is written. A key starts at the first
    /// thing after its holder's opening, or after the pair before it.
    fn find_starts(&mut self, text: &str) {
        let opening = |holder: &Holder| if holder.is_inline { holder.span.start + 1 } else { holder.span.end };
        let mut reached: Vec<usize> = self.holders.iter().map(opening).collect();
        for pair in &mut self.pairs {
            pair.start = skip_trivia(text, std::mem::replace(&mut reached[pair.holder], pair.value.end));
        }
    }
}
