//! Parses TOML, and says what is wrong with it in a modder's words.
//!
//! The grammar is `toml_parser`'s. The tree is our own, because the `toml` crate's takes a kilobyte for each table and
//! two copies of every token, which comes to gigabytes for a file within the limit.

mod build;
mod tree;
mod wording;

use toml_parser::lexer::TokenKind;

pub use tree::{Item, Key, Table, Value};

use crate::{Code, Diagnostic, Lines, Span};

/// A file with more bad lines than this is not TOML at all, and listing them helps nobody.
const MAX_ERRORS: usize = 100;
/// The most tables and lists that a value may be inside.
const DEEPEST: usize = 80;

/// Parses as much of `text` as it can. The errors, one for each bad line, have a place but no pack or file yet.
pub fn parse_toml(text: &str) -> (Table<'_>, Vec<Diagnostic>) {
    if let Some(span) = too_deep(text) {
        let error =
            Diagnostic::error(Code::Limit, format!("this is past the limit of {DEEPEST} tables inside one another"));
        return (Table::default(), vec![error.at(text, span)]);
    }
    let (table, errors) = build::build(text);
    if errors.is_empty() {
        return (table, Vec::new());
    }
    let lines = Lines::new(text);
    let mut errors: Vec<_> =
        errors.into_iter().map(|(span, message)| (lines.number(span.start), span, message)).collect();
    errors.sort_by_key(|(line, ..)| *line);
    errors.dedup_by_key(|(line, ..)| *line);
    let listed = errors.into_iter().take(MAX_ERRORS);
    (table, listed.map(|(_, span, message)| wording::explain(text, &lines, span, &message)).collect())
}

/// The parser limits brackets and a key's dots apart, and inline tables multiply the two until the stack overflows.
fn too_deep(text: &str) -> Option<Span> {
    // Each open bracket has the token that closes it, and the depth inside it.
    let (mut open, mut dots, mut key_dots) = (Vec::<(TokenKind, usize)>::new(), 0, 0);
    let deepest = toml_parser::Source::new(text.contains('{').then_some(text)?).lex().find(|token| {
        let (closer, depth) = open.last().copied().unwrap_or((TokenKind::Eof, 0));
        let mut inside = || depth + std::mem::take(&mut key_dots) + 1;
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => key_dots = std::mem::take(&mut dots),
            TokenKind::LeftCurlyBracket => open.push((TokenKind::RightCurlyBracket, inside())),
            TokenKind::LeftSquareBracket => open.push((TokenKind::RightSquareBracket, inside())),
            kind if kind == closer => drop(open.pop()),
            TokenKind::Comma => (dots, key_dots) = (0, 0),
            TokenKind::Newline if closer != TokenKind::RightCurlyBracket => (dots, key_dots) = (0, 0),
            _ => {}
        }
        depth > DEEPEST
    });
    deepest.map(|token| token.span().start()..token.span().end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[(u32, &str)]) {
        let errors = parse_toml(text).1;
        let matches = errors
            .iter()
            .zip(expected)
            .all(|(e, (line, words))| e.line == Some(*line) && e.to_string().contains(words));
        assert!(matches && errors.len() == expected.len(), "{text:?} gave {errors:#?}");
    }

    #[test]
    fn slips_are_named() {
        check("a = 1,5", &[(1, "write 1.5")]);
        check("a = 1,500", &[(1, "or 1500")]);
        check("a = { b = 0,25 }", &[(1, "write 0.25")]);
        check("a = “Gun”", &[(1, "curly")]);
        check("a = \"Gun”", &[(1, "curly")]);
        check("a = −1", &[(1, "dash")]);
        check("a\u{a0}= 1", &[(1, "U+00A0")]);
        check("a = Gun", &[(1, "write \"Gun\"")]);
        check("a = True", &[(1, "`true`")]);
        check("a = NaN", &[(1, "finite")]);
        check("a = #ff0000", &[(1, "color")]);
        check("a = \"assets\\gun.png\"", &[(1, "backslash")]);
        check("```toml", &[(1, "Markdown")]);
        check("a: 1", &[(1, "`=`")]);
        check("// note", &[(1, "`#`")]);
        check("[patch.weapon.a:b]", &[(1, "needs quotes")]);
        check(&format!("a = {}", format!("{{ x = 1.5, {}a\n=\n", "a.".repeat(70)).repeat(70)), &[(5, "limit")]);
        check("a = 1\na = 2", &[(2, "`a` is written twice")]);
    }

    #[test]
    fn strings_lists_and_comments_may_hold_anything() {
        check("a = \"“1,5”\" # “\nb = [1,5]", &[]);
    }

    #[test]
    fn many_shallow_tables_are_not_too_deep() {
        check(&format!("a = [{}]", "{ b.c = 1.5, d = [0.5, 0.5] },\n".repeat(200)), &[]);
    }

    #[test]
    fn every_bad_line_is_reported_once() {
        check("a = 1,5\nb = 2\nc = “x y”\nb = 3\n", &[(1, "comma"), (3, "curly"), (4, "twice")]);
        check(
            "a\nb = Gun\n[c\nd = 1\n[e]\nd = 1\nd.f = 2",
            &[(1, "nothing"), (2, "quotes"), (3, "not closed"), (7, "under it")],
        );
    }

    #[test]
    fn a_large_file_has_all_of_its_errors_too() {
        let padding = "# a line of no consequence\n".repeat(50_000);
        check(&format!("a = 1,5\n{padding}b = Gun"), &[(1, "comma"), (50_002, "quotes")]);
        check(&format!("a {}= 1", ": ".repeat(100_000)), &[(1, "nothing")]);
        assert_eq!(parse_toml(&"?\n".repeat(100_000)).1.len(), MAX_ERRORS);
    }
}
