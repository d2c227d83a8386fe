//! One Fluent file. A message that cannot be read is skipped with a warning, and the rest are kept.

use std::sync::Arc;

use fluent_bundle::FluentResource;
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use fluent_syntax::parser::{ParserError, parse_runtime};
use starloom_pack::{Code, Diagnostic, Hash, Lines, Span};

/// The parser recurses at each `{` and `(`, with no limit of its own.
const MAX_BRACKETS: usize = 200;
const MAX_WARNINGS: usize = 100;

/// A name as a script or another message writes it: `key`, `key.attribute` or `-term`.
pub(super) type Name = (String, Span);

pub(super) struct Ftl {
    pub hash: Hash,
    pub resource: Arc<FluentResource>,
    /// Each message and term, followed by its attributes.
    pub names: Vec<Name>,
    /// The messages and terms that its messages use.
    pub references: Vec<Name>,
    /// They have no pack or file yet.
    pub warnings: Vec<Diagnostic>,
}

impl Ftl {
    pub fn parse(text: &str) -> Self {
        let (lines, mut warnings) = (Lines::new(text), Vec::new());
        let readable = blank_unreadable(text, &mut warnings);
        let resource = FluentResource::try_new(readable).unwrap_or_else(|(rest, _)| rest);
        let (mut names, mut references) = (Vec::new(), Vec::new());
        let span = |word: &str| {
            let start = word.as_ptr().addr() - resource.source().as_ptr().addr();
            start..start + word.len()
        };
        for entry in resource.entries() {
            let (dash, id, value, attributes) = match entry {
                Entry::Message(message) => ("", message.id.name, message.value.as_ref(), &message.attributes),
                Entry::Term(term) => ("-", term.id.name, Some(&term.value), &term.attributes),
                _ => continue,
            };
            names.push((format!("{dash}{id}"), span(id)));
            names.extend(attributes.iter().map(|it| (format!("{dash}{id}.{}", it.id.name), span(it.id.name))));
            for pattern in value.into_iter().chain(attributes.iter().map(|attribute| &attribute.value)) {
                visit(pattern, &mut |expression| match expression {
                    InlineExpression::MessageReference { id, attribute } => {
                        let attribute = attribute.as_ref().map(|it| format!(".{}", it.name)).unwrap_or_default();
                        references.push((format!("{}{attribute}", id.name), span(id.name)));
                    }
                    InlineExpression::TermReference { id, .. } => {
                        references.push((format!("-{}", id.name), span(id.name)))
                    }
                    InlineExpression::FunctionReference { id, .. } if id.name != "NUMBER" => {
                        let warning =
                            Diagnostic::warning(Code::UnknownFunction, format!("there is no function `{}`", id.name));
                        warnings.push((warning.with_help("the only function is `NUMBER`"), span(id.name)));
                    }
                    _ => {}
                });
            }
        }
        let warnings =
            warnings.into_iter().take(MAX_WARNINGS).map(|(warning, span)| lines.place(warning, span)).collect();
        Self { hash: Hash::of(text.as_bytes()), resource: Arc::new(resource), names, references, warnings }
    }
}

fn syntax_warning(text: &str, error: &ParserError) -> (Diagnostic, Span) {
    let warning =
        Diagnostic::warning(Code::Syntax, format!("this message is skipped, as it is not valid Fluent: {error}"))
            .with_help("a message is `name = text`, and its `.description = text` is indented on the next line");
    let found = text.get(error.pos.start..).and_then(|rest| rest.chars().next());
    let warning = match found.filter(|c| !c.is_ascii() && !c.is_alphanumeric()) {
        Some(c) => {
            warning.with_help(format!("the character here is U+{:04X}; type it again as plain ASCII", u32::from(c)))
        }
        None => warning,
    };
    // An unclosed `{` is noticed only past the end of its message.
    let last = error.slice.as_ref().and_then(|junk| Some(junk.start + text.get(junk.clone())?.trim_end().len()));
    let start = error.pos.start.min(last.unwrap_or(usize::MAX));
    (warning, start..start)
}

/// `text` with spaces in the place of what is not valid, is nested too deep, or has letters that could not be decoded, of
/// which the pack's reader has warned. Each message is tried alone, so that an unclosed `{` cannot swallow the next.
fn blank_unreadable(text: &str, warnings: &mut Vec<(Diagnostic, Span)>) -> String {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-')
            && name.trim_end().bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-' || c == b'_')
    };
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let mut readable = String::with_capacity(text.len());
    for message in lines.chunk_by(|_, next| !next.split_once('=').is_some_and(|(name, _)| is_name(name))) {
        let content = || message.iter().filter(|line| !line.starts_with('#'));
        let is_too_deep = content().map(|line| line.matches(['{', '(']).count()).sum::<usize>() > MAX_BRACKETS;
        let (start, length) = (readable.len(), message.iter().map(|line| line.len()).sum());
        let (source, mut unreadable) = (&text[start..start + length], Vec::new());
        if is_too_deep {
            let message = format!("this message is skipped: it is past the limit of {MAX_BRACKETS} opening brackets");
            warnings.push((Diagnostic::warning(Code::Limit, message), start..start + 1));
        }
        if is_too_deep || content().any(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
            unreadable.push(0..length);
        } else if let Err((_, errors)) = parse_runtime(source) {
            for (warning, span) in errors.iter().take(MAX_WARNINGS).map(|error| syntax_warning(source, error)) {
                warnings.push((warning, start + span.start..start + span.end));
            }
            unreadable.extend(errors.into_iter().filter_map(|error| error.slice));
        }
        let mut bytes = source.as_bytes().to_vec();
        for span in unreadable {
            bytes[span.start.min(length)..span.end.min(length)]
                .iter_mut()
                .filter(|c| **c != b'\n')
                .for_each(|c| *c = b' ');
        }
        readable += &String::from_utf8(bytes).unwrap_or_else(|_| " ".repeat(length));
    }
    readable
}

/// Shows `see` every expression in a message, the nested ones too.
pub(super) fn visit<'a>(pattern: &Pattern<&'a str>, see: &mut dyn FnMut(&InlineExpression<&'a str>)) {
    for element in &pattern.elements {
        if let PatternElement::Placeable { expression } = element {
            visit_expression(expression, see);
        }
    }
}

fn visit_expression<'a>(expression: &Expression<&'a str>, see: &mut dyn FnMut(&InlineExpression<&'a str>)) {
    let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
    match inline {
        InlineExpression::Placeable { expression } => visit_expression(expression, see),
        other => see(other),
    }
    if let Expression::Select { variants, .. } = expression {
        variants.iter().for_each(|variant| visit(&variant.value, see));
    }
}
