//! Takes typed values out of a manifest's TOML, and collects what is wrong with them.

use toml::de::DeValue;

use super::fields::{Field, Holds};
use crate::syntax::{Item, Key, Table};
use crate::{Code, Diagnostic, Lines, MANIFEST, Span};

/// A manifest with more problems than this is not one.
const MAX_PROBLEMS: usize = 100;
const MAX_NAMES: usize = 100;

pub(super) struct Reader<'a> {
    text: &'a str,
    lines: Lines<'a>,
    pub(super) problems: Vec<Diagnostic>,
    pub(super) other_release: Option<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str, problems: Vec<Diagnostic>) -> Self {
        let problems = problems.into_iter().map(|problem| problem.in_file(MANIFEST)).collect();
        Self { text, lines: Lines::new(text), problems, other_release: None }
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

    /// Reads each of `fields` that `table` has, in their order, and reports its other keys.
    pub(super) fn read<'f, T: 'f>(
        &mut self,
        table: &Table,
        fields: impl IntoIterator<Item = &'f Field<T>>,
        into: &mut T,
    ) {
        let fields: Vec<_> = fields.into_iter().collect();
        for field in &fields {
            if let Some(value) = table.get(field.name) {
                (field.read)(self, field.name, value, into);
            }
        }
        let offered: Vec<_> = fields.iter().filter(|it| !matches!(it.holds, Holds::Alias)).map(|it| it.name).collect();
        let unknown = table.iter().map(|(key, _)| key).filter(|key| fields.iter().all(|it| it.name != key.get_ref()));
        for key in unknown.take(MAX_PROBLEMS) {
            let problem = Diagnostic::error(Code::UnknownField, format!("unknown field `{:.80}`", key.get_ref()))
                .with_help(format!("the fields here are {}", offered.join(", ")))
                .suggesting(key.get_ref(), &offered);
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

    /// Leaves `text` as it is where `value` is no string.
    pub(super) fn text_into(&mut self, name: &str, value: &Item, text: &mut String) {
        if let Some(written) = self.string(name, value) {
            *text = written.into();
        }
    }

    /// Like [`strings`](Self::strings), with a limit on their number.
    pub(super) fn names(&mut self, name: &str, value: &Item) -> Vec<String> {
        let names = self.strings(name, value);
        if names.len() > MAX_NAMES {
            let message = format!("`{name}` has more names than the limit, {MAX_NAMES}");
            self.invalid(value.span(), message, "take out the oldest");
            return Vec::new();
        }
        names
    }

    /// What `read` makes of each entry of a table, in the order of their keys.
    pub(super) fn map<T>(
        &mut self,
        name: &str,
        value: &Item,
        read: fn(&mut Reader, &Key, &Item) -> Option<T>,
    ) -> Vec<T> {
        let Some(table) = self.table(name, value) else { return Vec::new() };
        table.iter().filter_map(|(key, value)| read(self, key, value)).collect()
    }

    /// Records that the pack is for another release. Nothing else that is wrong with it then counts.
    pub(super) fn refuse_release(&mut self, problem: Diagnostic, span: Span) {
        self.other_release = Some(self.lines.place(problem.in_file(MANIFEST), span));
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
