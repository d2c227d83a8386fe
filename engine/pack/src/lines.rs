//! From a byte of a text to its line and column, at a cost that does not grow with the text or the line.

use crate::{Diagnostic, Span};

/// The most bytes of a line that a diagnostic keeps on each side of its place.
pub(crate) const CONTEXT: usize = 200;
/// Bytes between marks.
const STRIDE: usize = 1024;

/// Places many problems in one text.
pub struct Lines<'a> {
    text: &'a str,
    marks: Marks,
}

impl<'a> Lines<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        Self { text, marks: Marks::new(text) }
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn number(&self, offset: usize) -> u32 {
        self.marks.number(&self.text[self.marks.window(offset)], offset)
    }

    /// The bytes of the line that holds `offset`, without its line end.
    pub fn around(&self, offset: usize) -> Span {
        line_around(self.text, self.text.floor_char_boundary(offset))
    }

    /// Sets a diagnostic's line, column, length and source. Any span is safe, even one outside the text.
    pub fn place(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        self.marks.place(&self.text[self.marks.window(span.start)], diagnostic, span)
    }
}

/// An index of a text that need not be in memory. Each question comes with the [`window`](Self::window) of its offset.
#[derive(Debug)]
pub(crate) struct Marks(Vec<Mark>);

/// A byte, and how many lines and how many characters of its own line come before it.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    offset: usize,
    lines: u32,
    characters: u32,
}

impl Mark {
    fn after(self, text: &str) -> Self {
        let (before, last_line) = text.rsplit_once('\n').map_or((self.characters, text), |(_, last)| (0, last));
        Self {
            offset: self.offset + text.len(),
            lines: self.lines + text.bytes().filter(|&byte| byte == b'\n').count() as u32,
            characters: before + characters(last_line),
        }
    }
}

impl Marks {
    pub(crate) fn new(text: &str) -> Self {
        let mut mark = Mark::default();
        let next = |number| {
            mark = mark.after(&text[mark.offset..text.floor_char_boundary(number * STRIDE)]);
            mark
        };
        Self((0..=text.len().div_ceil(STRIDE)).map(next).collect())
    }

    /// The bytes that hold `offset` and all that a diagnostic there can quote.
    pub(crate) fn window(&self, offset: usize) -> Span {
        let (first, last) = self.ends(offset);
        first.offset..last.offset
    }

    fn ends(&self, offset: usize) -> (Mark, Mark) {
        let last = self.0.len() - 1;
        let own = (offset / STRIDE).min(last);
        (self.0[own.saturating_sub(1)], self.0[(own + 2).min(last)])
    }

    pub(crate) fn number(&self, window: &str, offset: usize) -> u32 {
        let (first, _) = self.ends(offset);
        first.after(&window[..window.floor_char_boundary(offset - first.offset)]).lines + 1
    }

    pub(crate) fn place(&self, window: &str, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        let (first, _) = self.ends(span.start);
        let [start, end] = [span.start, span.end].map(|at| window.floor_char_boundary(at.saturating_sub(first.offset)));
        let line = line_around(window, start);
        let from = window.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line.start);
        let to = window.floor_char_boundary(start + CONTEXT).min(line.end);
        let quoted = first.after(&window[..from]);
        Diagnostic {
            line: Some(quoted.lines + 1),
            column: Some(quoted.characters + characters(&window[from..start]) + 1),
            length: Some(characters(&window[start..end.clamp(start, to)]).max(1)),
            source: Some(window[from..to].to_owned()),
            source_offset: quoted.characters,
            ..diagnostic
        }
    }
}

fn characters(text: &str) -> u32 {
    text.chars().count() as u32
}

fn line_around(text: &str, at: usize) -> Span {
    text[..at].rfind('\n').map_or(0, |end| end + 1)..text[at..].find('\n').map_or(text.len(), |length| at + length)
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
