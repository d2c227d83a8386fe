//! Lines, and items between brackets, in text that is known to be TOML.

use std::ops::Range;

/// Text to put in the place of a range.
pub type Splice = (Range<usize>, String);

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// Where the line's `\n` or `\r\n` starts, or the text ends.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

pub fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length + 1)
}

/// The first place from `at` on that is no space, comma or comment.
pub fn skip_trivia(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start_matches([' ', '\t', '\r', '\n', ',']).len();
        if !text[at..].starts_with('#') {
            return at;
        }
        at = next_line(text, at);
    }
}

/// The space before `at` on its line, unless there is more than space.
pub fn indent(text: &str, at: usize) -> Option<&str> {
    Some(&text[line_start(text, at)..at]).filter(|before| before.trim().is_empty())
}

/// The comma that follows the item which ends at `end`.
fn comma_after(text: &str, end: usize) -> Option<usize> {
    let mut at = end;
    text[end..skip_trivia(text, end)].split_inclusive('\n').find_map(|line| {
        let found = line.split('#').next()?.find(',').map(|comma| at + comma);
        at += line.len();
        found
    })
}

/// Takes out something that starts its line. A comment after it stays, and else the line goes.
pub fn cut_line(text: &str, span: Range<usize>) -> Splice {
    let rest = text[span.end..line_end(text, span.end)].trim_start();
    let range = if rest.is_empty() {
        line_start(text, span.start)..next_line(text, span.end)
    } else {
        span.start..line_end(text, span.end) - rest.len()
    };
    (range, String::new())
}

/// The items of a list or of an inline table.
pub struct Items<'a> {
    pub text: &'a str,
    pub brackets: Range<usize>,
    pub spans: Vec<Range<usize>>,
}

impl Items<'_> {
    /// Adds an item at the end, on a line of its own if the last one has one.
    pub fn push(&self, item: &str) -> Vec<Splice> {
        let (text, close) = (self.text, self.brackets.end - 1);
        let Some(last) = self.spans.last() else {
            let (inside, pad) = (self.brackets.start + 1..close, if text[close..].starts_with('}') { " " } else { "" });
            let is_blank = text[inside.clone()].trim().is_empty();
            return vec![(if is_blank { inside } else { close..close }, format!("{pad}{item}{pad}"))];
        };
        let end = line_end(text, last.end);
        match (indent(text, last.start).filter(|_| end < close), comma_after(text, last.end)) {
            (Some(indent), Some(comma)) if comma < end => vec![(end..end, format!("\n{indent}{item},"))],
            (Some(indent), None) => vec![(last.end..last.end, ",".into()), (end..end, format!("\n{indent}{item}"))],
            _ => vec![(last.end..last.end, format!(", {item}"))],
        }
    }

    /// Takes an item out with its comma, and leaves every comment.
    pub fn remove(&self, index: usize) -> Vec<Splice> {
        let (text, item) = (self.text, self.spans[index].clone());
        let cut = |range: Range<usize>| (range, String::new());
        let is_bare = |range: Range<usize>| !text[range].contains(['#', '\n']);
        let (open, close) = (self.brackets.start + 1, self.brackets.end - 1);
        let comma = comma_after(text, item.end);
        let before = index.checked_sub(1).map(|before| self.spans[before].end);
        match (comma, before) {
            _ if self.spans.len() == 1 && is_bare(open..item.start) && is_bare(item.end..close) => {
                vec![cut(open..close)]
            }
            (Some(comma), _) if !is_bare(item.end..comma) => vec![cut(item), cut(comma..comma + 1)],
            _ if indent(text, item.start).is_some() => {
                vec![cut_line(text, item.start..comma.map_or(item.end, |at| at + 1))]
            }
            (_, Some(before)) if is_bare(before..item.start) => vec![cut(before..item.end)],
            (Some(comma), _) => vec![cut(item.start..text.len() - text[comma + 1..].trim_start_matches(' ').len())],
            (None, _) => vec![cut(item)],
        }
    }
}
