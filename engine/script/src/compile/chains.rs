//! Finds the chains in valid Luau: a name or a bracketed expression, and the fields, indexes and calls that follow it.

use std::ops::Range;

use super::lexer::Token;

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not", "or",
    "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    /// `.name`
    Field,
    /// `[key]`
    Index,
    /// `:name`, before its arguments.
    Method,
    Call,
}

/// Such as `game:placed("guard").memory[key]`. It counts in tokens.
pub(super) struct Chain {
    pub tokens: Range<usize>,
    pub links: Vec<(Link, Range<usize>)>,
}

impl Chain {
    /// The token that starts its last link, if that reads a key of a table.
    pub fn last_key(&self) -> Option<usize> {
        self.links.last().filter(|(link, _)| matches!(link, Link::Field | Link::Index)).map(|(_, tokens)| tokens.start)
    }
}

/// Whether it can be written after a dot.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !KEYWORDS.contains(&text)
}

/// Every chain, inner ones too, in the order of their starts.
pub(super) fn chains(tokens: &[Token]) -> Vec<Chain> {
    let (mut all, mut is_taken) = (Vec::new(), vec![false; tokens.len()]);
    for (first, token) in tokens.iter().enumerate() {
        let is_member = first > 0 && [".", ":"].contains(&tokens[first - 1].text);
        let mut end = match token.text {
            _ if is_taken[first] => continue,
            "function" => {
                let header = tokens[first..].iter().position(|token| token.text == "(").unwrap_or(0);
                is_taken[first..=first + header].fill(true);
                continue;
            }
            "(" => after_brackets(tokens, first),
            text if is_name(text) && !is_member => first + 1,
            _ => continue,
        };
        let mut links = Vec::new();
        while let Some((link, after)) = link_at(tokens, end) {
            is_taken[end] = true;
            links.push((link, end..after));
            end = after;
        }
        all.push(Chain { tokens: first..end, links });
    }
    all
}

/// The link that starts at a token, and the token after it.
fn link_at(tokens: &[Token], at: usize) -> Option<(Link, usize)> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let is_string = |text: &str| text.len() > 1 && text.starts_with(['"', '\'', '[']);
    let starts_call = |text: &str| text == "(" || text == "{" || is_string(text);
    match text(at) {
        "." if is_name(text(at + 1)) => Some((Link::Field, at + 2)),
        ":" if is_name(text(at + 1)) && starts_call(text(at + 2)) => Some((Link::Method, at + 2)),
        "[" => Some((Link::Index, after_brackets(tokens, at))),
        "(" | "{" => Some((Link::Call, after_brackets(tokens, at))),
        text if is_string(text) => Some((Link::Call, at + 1)),
        _ => None,
    }
}

fn after_brackets(tokens: &[Token], open: usize) -> usize {
    (open + 1..tokens.len()).find(|&at| tokens[at].depth <= tokens[open].depth).map_or(tokens.len(), |close| close + 1)
}

/// A stretch of bytes, and the text that takes its place.
pub(super) type Replacement = (Range<usize>, String);

/// Makes replacements that do not overlap. Insertions at one place keep their order.
pub(super) fn replace(source: &str, mut replacements: Vec<Replacement>) -> String {
    replacements.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let (mut text, mut copied) = (String::new(), 0);
    for (bytes, with) in replacements {
        text.extend([&source[copied..bytes.start], &with]);
        copied = bytes.end;
    }
    text + &source[copied..]
}
