//! Makes a tree of the parser's events, and finds the keys that are written twice.

use std::borrow::Cow;
use std::mem::take;

use toml::Spanned;
use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{EventReceiver, RecursionGuard, ValidateWhitespace, parse_document};
use toml_parser::{ErrorSink, Expected, ParseError, Raw, Source, Span as Place};

use super::DEEPEST;
use super::tree::{Form, Item, Key, Table, Value};
use crate::Span;

pub(super) const DUPLICATE: &str = "duplicate key";
/// The parser is given whole statements, about this many tokens at a time.
const BATCH: usize = 4096;
/// One bad line can have many errors. Past this many in all, the rest of the file is not read.
const MAX_ERRORS: usize = 10_000;

/// As much of `text` as makes sense, and each error's place and message, those of grammar first.
pub(super) fn build(text: &str) -> (Table<'_>, Vec<(Span, String)>) {
    let (source, mut grammar) = (Source::new(text), Errors::default());
    let (mut builder, mut tokens, mut batch) = (Builder { text, ..Builder::default() }, source.lex(), Vec::new());
    while !grammar.is_full() && !builder.errors.is_full() && refill(&mut batch, &mut tokens) {
        let mut checked = ValidateWhitespace::new(&mut builder, source);
        parse_document(&batch, &mut RecursionGuard::new(&mut checked, DEEPEST as u32), &mut grammar);
    }
    builder.end_line();
    builder.end_section();
    grammar.0.append(&mut builder.errors.0);
    (builder.root, grammar.0)
}

/// Takes the next whole statements. False where there are none.
fn refill(batch: &mut Vec<Token>, tokens: impl Iterator<Item = Token>) -> bool {
    batch.clear();
    let mut depth = 0_usize;
    for token in tokens {
        batch.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            TokenKind::Newline if depth == 0 && batch.len() >= BATCH => break,
            _ => {}
        }
    }
    !batch.is_empty()
}

#[derive(Default)]
struct Errors(Vec<(Span, String)>);

impl Errors {
    fn is_full(&self) -> bool {
        self.0.len() >= MAX_ERRORS
    }

    fn add(&mut self, span: Span, message: impl Into<String>) {
        if !self.is_full() {
            self.0.push((span, message.into()));
        }
    }
}

impl ErrorSink for Errors {
    fn report_error(&mut self, error: ParseError) {
        let word = |expected: &Expected| match expected {
            Expected::Literal("\n") => Some("newline".to_owned()),
            Expected::Literal(text) => Some(format!("`{text}`")),
            Expected::Description(words) => Some((*words).to_owned()),
            _ => None,
        };
        let expected: Vec<_> = error.expected().unwrap_or_default().iter().filter_map(word).collect();
        let joint = if expected.is_empty() { "" } else { ", expected " };
        let span = error.unexpected().map_or(0..0, span);
        self.add(span, format!("{}{joint}{}", error.description(), expected.join(", ")));
    }
}

fn span(place: Place) -> Span {
    place.start()..place.end()
}

/// Where the lines that are being read belong.
#[derive(Default)]
enum Section<'t> {
    #[default]
    Top,
    Under {
        parents: Vec<Key<'t>>,
        key: Key<'t>,
        heading: Span,
        is_listed: bool,
    },
    /// Under a heading that has an error.
    Nowhere,
}

#[derive(Default)]
struct Builder<'t> {
    text: &'t str,
    /// Everything but `current`, which joins it when its section ends.
    root: Table<'t>,
    current: Table<'t>,
    section: Section<'t>,
    /// The opening of a heading that has not closed yet, and whether that is `[[`.
    heading: Option<(Span, bool)>,
    /// The parts of the latest key, and whether a dot has promised another.
    keys: Vec<Key<'t>>,
    is_continued: bool,
    /// Each list and inline table that has not closed yet, with its start and its key.
    open: Vec<(usize, Vec<Key<'t>>, Value<'t>)>,
    errors: Errors,
}

impl<'t> Builder<'t> {
    fn raw(&self, place: Place, encoding: Option<Encoding>) -> Raw<'t> {
        Raw::new_unchecked(self.text.get(span(place)).unwrap_or_default(), encoding, place)
    }

    fn open_heading(&mut self, place: Place, is_listed: bool) {
        self.end_section();
        self.heading = Some((span(place), is_listed));
    }

    fn close_heading(&mut self, end: Option<Place>) -> Option<()> {
        let (opening, is_listed) = self.heading.take()?;
        let mut parents = take(&mut self.keys);
        let key = parents.pop()?;
        let parent = descend(&mut self.root, &parents, Form::Implied, &mut self.errors)?;
        if is_listed {
            if parent.get(key.get_ref()).is_some_and(|old| !is_list_of_headings(old.get_ref())) {
                self.errors.add(key.span(), DUPLICATE);
                return None;
            }
        } else if let Some(old) = parent.remove(key.get_ref()) {
            if let Value::Table(old) = old.into_inner() {
                self.current = old;
            }
            if take(&mut self.current.form) != Form::Implied {
                self.errors.add(key.span(), DUPLICATE);
            }
        }
        let heading = opening.start..end.map_or(key.span().end, |end| end.end());
        self.section = Section::Under { parents, key, heading, is_listed };
        Some(())
    }

    /// A heading that never closed still defines its name, but what is under it could be meant for anything.
    fn end_line(&mut self) {
        if self.close_heading(None).is_some() {
            self.end_section();
        }
    }

    fn end_section(&mut self) {
        let table = take(&mut self.current);
        match std::mem::replace(&mut self.section, Section::Nowhere) {
            Section::Top => self.root = table,
            Section::Under { parents, key, heading, is_listed } => {
                let Some(parent) = descend(&mut self.root, &parents, Form::Implied, &mut self.errors) else { return };
                let table = Spanned::new(heading.clone(), Value::Table(table));
                if !is_listed {
                    parent.get_or_insert(&key, || table);
                } else if let Value::List(tables) =
                    parent.get_or_insert(&key, || Spanned::new(heading, Value::List(Vec::new()))).get_mut()
                {
                    tables.push(table);
                }
            }
            Section::Nowhere => {}
        }
    }

    fn open_value(&mut self, place: Place, value: Value<'t>) -> bool {
        self.open.push((place.start(), take(&mut self.keys), value));
        true
    }

    fn close_value(&mut self, place: Place) {
        let Some((start, keys, mut value)) = self.open.pop() else { return };
        if let Value::List(items) = &mut value {
            items.shrink_to_fit();
        }
        self.keys = keys;
        self.put(Spanned::new(start..place.end(), value));
    }

    /// Gives a finished value to the list that is open, or else to the latest key.
    fn put(&mut self, item: Item<'t>) {
        let holder = match self.open.last_mut() {
            Some((.., Value::List(items))) => return items.push(item),
            Some((.., Value::Table(table))) => table,
            _ => &mut self.current,
        };
        if let Some((key, parents)) = self.keys.split_last()
            && let Some(parent) = descend(holder, parents, Form::Dotted, &mut self.errors)
        {
            if parent.get(key.get_ref()).is_some() || (!parents.is_empty() && parent.form != Form::Dotted) {
                self.errors.add(key.span(), DUPLICATE);
            } else {
                parent.get_or_insert(key, || item);
            }
        }
        self.keys.clear();
    }
}

/// The table that `path` leads to. Those on the way are made in the given `form`, where they are not there yet.
fn descend<'a, 't>(
    mut table: &'a mut Table<'t>,
    path: &[Key<'t>],
    form: Form,
    errors: &mut Errors,
) -> Option<&'a mut Table<'t>> {
    for key in path {
        let value = table.get_or_insert(key, || Spanned::new(key.span(), Value::Table(Table::new(form)))).get_mut();
        let is_listed = is_list_of_headings(value);
        let value = match (value, is_listed) {
            (Value::List(tables), true) => tables.last_mut()?.get_mut(),
            (value, _) => value,
        };
        table = match value {
            Value::Table(inner) if inner.form != Form::Inline => inner,
            _ => {
                let name = key.get_ref();
                errors.add(key.span(), format!("`{name:.80}` has its whole value already, so nothing can go under it"));
                return None;
            }
        };
        match (form, table.form) {
            (Form::Dotted, Form::Implied) => table.form = Form::Dotted,
            (Form::Dotted, Form::Heading) if !is_listed => {
                errors.add(key.span(), DUPLICATE);
                return None;
            }
            _ => {}
        }
    }
    Some(table)
}

fn is_list_of_headings(value: &Value) -> bool {
    let last = value.as_list().and_then(|items| items.last()?.get_ref().as_table());
    last.is_some_and(|table| table.form == Form::Heading)
}

impl EventReceiver for Builder<'_> {
    fn std_table_open(&mut self, place: Place, _: &mut dyn ErrorSink) {
        self.open_heading(place, false);
    }

    fn std_table_close(&mut self, place: Place, _: &mut dyn ErrorSink) {
        self.close_heading(Some(place));
    }

    fn array_table_open(&mut self, place: Place, _: &mut dyn ErrorSink) {
        self.open_heading(place, true);
    }

    fn array_table_close(&mut self, place: Place, _: &mut dyn ErrorSink) {
        self.close_heading(Some(place));
    }

    fn inline_table_open(&mut self, place: Place, _: &mut dyn ErrorSink) -> bool {
        self.open_value(place, Value::Table(Table::new(Form::Inline)))
    }

    fn inline_table_close(&mut self, place: Place, _: &mut dyn ErrorSink) {
        self.close_value(place);
    }

    fn array_open(&mut self, place: Place, _: &mut dyn ErrorSink) -> bool {
        self.open_value(place, Value::List(Vec::new()))
    }

    fn array_close(&mut self, place: Place, _: &mut dyn ErrorSink) {
        self.close_value(place);
    }

    fn simple_key(&mut self, place: Place, encoding: Option<Encoding>, _: &mut dyn ErrorSink) {
        if !take(&mut self.is_continued) {
            self.keys.clear();
        }
        let mut name = Cow::Borrowed("");
        self.raw(place, encoding).decode_key(&mut name, &mut self.errors);
        self.keys.push(Spanned::new(span(place), name));
    }

    fn key_sep(&mut self, _: Place, _: &mut dyn ErrorSink) {
        self.is_continued = true;
    }

    fn scalar(&mut self, place: Place, encoding: Option<Encoding>, _: &mut dyn ErrorSink) {
        let mut text = Cow::Borrowed("");
        let decimal = |digits: &str| digits.parse().unwrap_or(f64::INFINITY);
        let value = match self.raw(place, encoding).decode_scalar(&mut text, &mut self.errors) {
            ScalarKind::String => Value::Text(text),
            ScalarKind::Boolean(on) => Value::Boolean(on),
            ScalarKind::Float => Value::Number(decimal(&text)),
            ScalarKind::Integer(radix) => {
                Value::Number(i64::from_str_radix(&text, radix.value()).map_or_else(|_| decimal(&text), |n| n as f64))
            }
            ScalarKind::DateTime => {
                if let Err(error) = text.parse::<toml::value::Datetime>() {
                    self.errors.add(span(place), error.to_string());
                }
                Value::Date
            }
        };
        self.put(Spanned::new(span(place), value));
    }

    fn newline(&mut self, _: Place, _: &mut dyn ErrorSink) {
        self.end_line();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_few_statements_are_held_as_tokens() {
        let text = "a = [\n1,\n{ b = 2 },\n]\n".repeat(2000);
        let (mut tokens, mut batch) = (Source::new(&text).lex(), Vec::new());
        while refill(&mut batch, &mut tokens) {
            let start = batch[0].span().start();
            assert!(batch.len() < BATCH + 30 && (start == text.len() || text[start..].starts_with("a =")));
        }
    }
}
