//! From a byte of a text to its line and column, and the part of the line that a diagnostic quotes.

use std::borrow::Cow;

use line_index::{LineCol, LineIndex, TextSize, WideEncoding};

use crate::{Diagnostic, Span};

/// The most bytes of a line that a diagnostic keeps on each side of its place.
pub(crate) const CONTEXT: usize = 200;

/// Places many problems in one text.
pub struct Lines<'a> {
    text: &'a str,
    /// Most texts have no problem to place.
    table: std::cell::OnceCell<LineTable>,
}

impl<'a> Lines<'a> {
    /// For `text`, which is indexed when first needed.
    pub fn new(text: &'a str) -> Self {
        Self { text, table: Default::default() }
    }

    fn table(&self) -> &LineTable {
        self.table.get_or_init(|| LineTable::new(self.text))
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn number(&self, offset: usize) -> u32 {
        self.table().number(offset)
    }

    /// The bytes of the line that holds `offset`, without its line end.
    pub fn around(&self, offset: usize) -> Span {
        self.table().line(self.number(offset) - 1)
    }

    /// Sets a diagnostic's line, column, length and source. Any span is safe, even one outside the text.
    pub fn place(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        self.table().place(diagnostic, span, |part| self.text[part].into())
    }
}

/// An index of a text that need not be in memory.
#[derive(Debug)]
pub(crate) struct LineTable(LineIndex);

impl LineTable {
    pub fn new(text: &str) -> Self {
        Self(LineIndex::new(text))
    }

    /// The start of the character that holds `offset`, or else the end of the text.
    fn floor(&self, offset: usize) -> (usize, LineCol) {
        let mut starts = (0..=offset.min(self.0.len().into())).rev();
        let found = starts.find_map(|start| Some((start, self.0.try_line_col(TextSize::new(start as u32))?)));
        found.expect("a text starts between characters")
    }

    /// Counts from 0, and leaves out the line end.
    fn line(&self, index: u32) -> Span {
        let start = |line| self.0.offset(LineCol { line, col: 0 }).map(usize::from);
        let end = start(index + 1).map_or(self.0.len().into(), |next| next - 1);
        start(index).unwrap_or(end)..end
    }

    pub fn start_of(&self, number: u32) -> usize {
        self.line(number.saturating_sub(1)).start
    }

    pub fn number(&self, offset: usize) -> u32 {
        self.floor(offset).1.line + 1
    }

    pub fn place<'t>(&self, diagnostic: Diagnostic, span: Span, read: impl Fn(Span) -> Cow<'t, str>) -> Diagnostic {
        let (start, at) = self.floor(span.start);
        let line = self.line(at.line);
        let (from, quoted) = self.floor(start.saturating_sub(CONTEXT).max(line.start));
        let source = read(from..self.floor((start + CONTEXT).min(line.end)).0).into_owned();
        let count = |end: usize| source[..source.floor_char_boundary(end - from)].chars().count() as u32;
        let source_offset = self.0.to_wide(WideEncoding::Utf32, quoted).map_or(0, |wide| wide.col);
        Diagnostic {
            line: Some(at.line + 1),
            column: Some(source_offset + count(start) + 1),
            length: Some((count(span.end.max(start)) - count(start)).max(1)),
            source: Some(source),
            source_offset,
            ..diagnostic
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_is_the_one_that_counting_from_the_start_gives() {
        let text = format!("a\n\n{}\n{}", "星é.".repeat(700), "b = 1\n".repeat(300));
        let (lines, mut expected) = (Lines::new(&text), (1, 1));
        for (at, c) in text.char_indices() {
            let placed = lines.place(Diagnostic::default(), at..at);
            assert_eq!(
                (placed.line, placed.column, lines.number(at)),
                (Some(expected.0), Some(expected.1), expected.0)
            );
            let marked = placed.source.unwrap().chars().nth((expected.1 - 1 - placed.source_offset) as usize);
            assert_eq!(marked.unwrap_or('\n'), c);
            expected = if c == '\n' { (expected.0 + 1, 1) } else { (expected.0, expected.1 + 1) };
        }
        assert_eq!(lines.place(Diagnostic::default(), usize::MAX..usize::MAX).line, Some(expected.0));
        assert_eq!(Lines::new("").number(9), 1);
    }
}
