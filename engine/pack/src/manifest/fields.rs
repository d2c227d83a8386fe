//! Takes typed values out of a manifest's TOML, and collects what is wrong with them.

use toml::de::DeValue;

use crate::syntax::{Item, Key, Table};
use crate::{Code, Diagnostic, Lines, MANIFEST, Span};

/// A manifest with more problems than this is not one.
const MAX_PROBLEMS: usize = 100;
const MAX_FORMER_NAMES: usize = 100;

pub(super) struct Fields<'a> {
    text: &'a str,
    lines: Lines<'a>,
    pub(super) problems: Vec<Diagnostic>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(text: &'a str, problems: Vec<Diagnostic>) -> Self {
        let problems = problems.into_iter().map(|problem| problem.in_file(MANIFEST)).collect();
        Self { text, lines: Lines::new(text), problems }
    }

    /// Records a problem, unless its line is not even TOML and so has one already.
    pub(super) fn report(&mut self, problem: Diagnostic, span: Span) {
        if self.problems.len() >= MAX_PROBLEMS {
            return;
        }
        let line = Some(self.lines.number(span.start));
        let is_garbled = |earlier: &Diagnostic| {
            earlier.line == line
                && !matches!(earlier.code, Code::InvalidField | Code::MissingField | Code::UnknownField)
        };
        if !self.problems.iter().any(is_garbled) {
            self.problems.push(self.lines.place(problem.in_file(MANIFEST), span));
        }
    }

    pub(super) fn invalid(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(Code::InvalidField, message).with_help(help), span);
    }

    pub(super) fn missing(&mut self, span: Span, message: impl Into<String>, example: &str) {
        self.report(
            Diagnostic::error(Code::MissingField, message).with_help(format!("add a line such as `{example}`")),
            span,
        );
    }

    pub(super) fn only(&mut self, table: &Table, known: &[&str]) {
        for key in
            table.iter().map(|(key, _)| key).filter(|key| !known.contains(&key.get_ref().as_ref())).take(MAX_PROBLEMS)
        {
            let problem = Diagnostic::error(Code::UnknownField, format!("unknown field `{:.80}`", key.get_ref()))
                .with_help(format!("the fields here are {}", known.join(", ")))
                .suggesting(key.get_ref(), known);
            self.report(problem, key.span());
        }
    }

    pub(super) fn string<'v>(&mut self, name: &str, value: &'v Item) -> Option<&'v str> {
        let written =
            self.text.get(value.span()).filter(|written| written.len() < 40 && !written.starts_with(['[', '{']));
        let example = format!("\"{}\"", written.unwrap_or("text"));
        self.expect(value.get_ref().as_str(), name, value, "text in quotes", &example)
    }

    /// A list of strings, or one string that stands for a list of one.
    pub(super) fn strings(&mut self, name: &str, value: &Item) -> Vec<String> {
        match value.get_ref().as_list() {
            Some(list) => list.iter().filter_map(|item| self.string(name, item).map(String::from)).collect(),
            None => self.string(name, value).map(String::from).into_iter().collect(),
        }
    }

    pub(super) fn boolean(&mut self, name: &str, value: &Item) -> Option<bool> {
        self.expect(value.get_ref().as_bool(), name, value, "true or false", "true")
    }

    pub(super) fn number(&mut self, name: &str, value: &Item) -> Option<f64> {
        let number = value.get_ref().as_number();
        let wanted = if number.is_some() { "a finite number, not NaN or infinity" } else { "a number" };
        self.expect(number.filter(|n| n.is_finite()), name, value, wanted, "1")
    }

    pub(super) fn table<'v, 't>(&mut self, name: &str, value: &'v Item<'t>) -> Option<&'v Table<'t>> {
        if value.get_ref().as_table().is_none() {
            let help = format!("write the heading [{name}], and under it one `name = value` a line");
            self.invalid(value.span(), format!("`{name}` must be a table"), help);
        }
        value.get_ref().as_table()
    }

    /// The optional string `name` of `table`.
    pub(super) fn text_of(&mut self, table: &Table, name: &str) -> Option<String> {
        self.string(name, table.get(name)?).map(String::from)
    }

    /// The optional list `formerly` of `table`.
    pub(super) fn formerly(&mut self, table: &Table) -> Vec<String> {
        let Some(value) = table.get("formerly") else { return Vec::new() };
        let names = self.strings("formerly", value);
        if names.len() > MAX_FORMER_NAMES {
            let message = format!("`formerly` has more names than the limit, {MAX_FORMER_NAMES}");
            self.invalid(value.span(), message, "take out the oldest");
            return Vec::new();
        }
        names
    }

    /// The entries, sorted by key, of the optional table `name` of `table`.
    pub(super) fn entries_of<'v, 't>(&mut self, table: &'v Table<'t>, name: &str) -> Vec<(&'v Key<'t>, &'v Item<'t>)> {
        table.get(name).and_then(|value| self.table(name, value)).into_iter().flat_map(Table::iter).collect()
    }

    fn expect<T>(&mut self, found: Option<T>, name: &str, value: &Item, wanted: &str, example: &str) -> Option<T> {
        if found.is_none() && self.problems.len() < MAX_PROBLEMS {
            let is_only_quoted = value.get_ref().as_str().is_some_and(|text| DeValue::parse(text).is_ok());
            let help = if is_only_quoted {
                "take away the quotes".into()
            } else {
                format!("write, for example, `{name} = {example}`")
            };
            self.invalid(value.span(), format!("`{name}` must be {wanted}"), help);
        }
        found
    }
}
