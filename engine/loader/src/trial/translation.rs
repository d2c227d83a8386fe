//! Fluent files.

use std::sync::Arc;

use fluent_bundle::FluentResource;
use starloom_pack::{Diagnostic, Lines};

/// The parser recurses at each `{` and `(`, with no limit of its own.
const MOST_BRACKETS: usize = 200;
const MOST_ERRORS: usize = 100;

pub(crate) fn translation(text: &str) -> Result<Arc<FluentResource>, Vec<Diagnostic>> {
    if let Some(line) = overgrown_line(text) {
        let error =
            Diagnostic::error("limit", format!("this message is past the limit of {MOST_BRACKETS} opening brackets"));
        return Err(vec![error.at_line(text, line)]);
    }
    FluentResource::try_new(text.into()).map(Arc::new).map_err(|(_, errors)| {
        let lines = Lines::new(text);
        let place = |error: &fluent_syntax::parser::ParserError| {
            let problem = Diagnostic::error("syntax", format!("this is not valid Fluent: {error}"))
                .with_help("a message is `name = text`, and its `.description = text` is indented on the next line");
            // An unclosed `{` is noticed only in the next message, but the text that was given up is this one.
            let last =
                error.slice.as_ref().and_then(|junk| Some(junk.start + text.get(junk.clone())?.trim_end().len()));
            lines.place(problem, error.pos.start.min(last.unwrap_or(usize::MAX))..error.pos.end)
        };
        errors.iter().take(MOST_ERRORS).map(place).collect()
    })
}

fn overgrown_line(text: &str) -> Option<u32> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-')
            && name.trim_end().bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-' || c == b'_')
    };
    let mut brackets = 0;
    let is_overgrown = |line: &str| {
        if line.split_once('=').is_some_and(|(name, _)| is_name(name)) {
            brackets = 0;
        }
        brackets += if line.starts_with('#') { 0 } else { line.matches(['{', '(']).count() };
        brackets > MOST_BRACKETS
    };
    text.lines().position(is_overgrown).map(|index| index as u32 + 1)
}
