//! Parses TOML, and says what is wrong with it in a modder's words.

use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

use crate::{Diagnostic, Lines, Span};

/// A file with more bad lines than this is not TOML at all, and listing them helps nobody.
const MOST_ERRORS: usize = 100;
/// The most tables and lists that a value may be inside.
const DEEPEST: usize = 80;

/// Parses as much of `text` as it can. The errors, one for each bad line, have a place but no pack or file yet.
pub fn parse_toml(text: &str) -> (DeTable<'_>, Vec<Diagnostic>) {
    if let Some(span) = too_deep(text) {
        let error =
            Diagnostic::error("limit", format!("this is past the limit of {DEEPEST} tables inside one another"));
        return (DeTable::new(), vec![error.at(text, span)]);
    }
    let (table, errors) = match DeTable::parse(text) {
        Ok(table) => return (table.into_inner(), Vec::new()),
        // Collecting errors costs memory for each, so a huge broken file gets only its first.
        Err(first) if text.len() > 1 << 20 => (DeTable::new(), vec![first]),
        Err(_) => {
            let (table, errors) = DeTable::parse_recoverable(text);
            (table.into_inner(), errors)
        }
    };
    let lines = Lines::new(text);
    let mut errors: Vec<_> = errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    errors.sort_by_key(|(span, _)| lines.number(span.start));
    errors.dedup_by_key(|(span, _)| lines.number(span.start));
    let explained = errors.into_iter().take(MOST_ERRORS).map(|(span, message)| {
        let line = lines.around(span.start);
        let (problem, span) = match common_slip(&text[line.clone()]) {
            Some((problem, at)) if message != "duplicate key" => (problem, line.start + at.start..line.start + at.end),
            _ => (reworded(message, text.get(span.clone()).unwrap_or("")), span),
        };
        lines.place(problem, span)
    });
    (table, explained.collect())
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

/// Looks in a bad line, outside its strings and comment, for what keyboards and word processors do to TOML.
fn common_slip(line: &str) -> Option<(Diagnostic, Span)> {
    let (mut quote, mut escaped, mut lists) = (None, false, 0usize);
    for (at, c) in line.char_indices() {
        if let Some(open) = quote {
            if c == open && !escaped {
                quote = None;
            }
            escaped = open == '"' && c == '\\' && !escaped;
            continue;
        }
        let here = at..at + c.len_utf8();
        let (before, after) = (&line[..at], &line[here.end..]);
        let problem = match c {
            '#' if before.trim_end().ends_with('=') => {
                Diagnostic::error("syntax", "`#` starts a comment, so this has no value")
                    .with_help("a colour goes in quotes: \"#ff8800\"")
            }
            '#' => return None,
            '"' | '\'' => {
                quote = Some(c);
                continue;
            }
            '[' | ']' => {
                lists = if c == '[' { lists + 1 } else { lists.saturating_sub(1) };
                continue;
            }
            ',' if lists == 0 && before.ends_with(is_digit) && after.starts_with(is_digit) => {
                return Some(decimal_comma(line, at));
            }
            '“' | '”' | '„' | '‘' | '’' | '‚' | '«' | '»' => curly_quote(c),
            '`' if at == 0 && after.starts_with("``") => {
                Diagnostic::error("syntax", "this is the fence of a Markdown code block").with_help("delete the line")
            }
            '−' | '–' | '—' => {
                Diagnostic::error("syntax", format!("`{c}` is a typographic dash")).with_help("type a plain `-`")
            }
            '\u{a0}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{2060}' | '\u{3000}' | '\u{feff}' => {
                Diagnostic::error("syntax", format!("there is an invisible character here (U+{:04X})", c as u32))
                    .with_help("delete it, or type a plain space; it often comes with text copied from a web page")
            }
            '\u{ff01}'..='\u{ff5e}' => Diagnostic::error("syntax", format!("`{c}` is a full-width character"))
                .with_help(format!("type a plain `{}`", char::from((c as u32 - 0xfee0) as u8))),
            '/' | '-' if after.starts_with(c) && (before.is_empty() || before.ends_with([' ', '\t'])) => {
                Diagnostic::error("syntax", format!("`{c}{c}` does not start a comment in TOML")).with_help("write `#`")
            }
            ':' if line.starts_with('[') && !line.contains('=') => {
                Diagnostic::error("syntax", "a name with `:` needs quotes")
                    .with_help("write it as in [patch.weapon.\"pack:name\"]")
            }
            ':' if !line.contains('=') => Diagnostic::error("syntax", "a field is set with `=`, not `:`"),
            _ => continue,
        };
        return Some((problem, here));
    }
    // A string that opens with a straight quote and is closed by a curly one.
    let (at, c) = line.char_indices().rfind(|(_, c)| quote.is_some() && "“”’".contains(*c))?;
    Some((curly_quote(c), at..at + c.len_utf8()))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn curly_quote(c: char) -> Diagnostic {
    Diagnostic::error("curly-quote", format!("`{c}` is a curly (typographic) quote"))
        .with_help("type a straight quote, \", and edit with a code editor: word processors curl them")
}

fn decimal_comma(line: &str, comma: usize) -> (Diagnostic, Span) {
    let whole = &line[line[..comma].trim_end_matches(is_digit).len()..comma];
    let rest = &line[comma + 1..];
    let fraction = &rest[..rest.len() - rest.trim_start_matches(is_digit).len()];
    let or_thousands =
        if fraction.len() == 3 { format!(", or {whole}{fraction} if you meant thousands") } else { String::new() };
    let problem = Diagnostic::error("decimal-comma", "a number is written with a decimal point, not a comma")
        .with_help(format!("write {whole:.20}.{fraction:.20}{or_thousands}"));
    (problem, comma - whole.len()..comma + 1 + fraction.len())
}

/// The parser's `message` about the text `found`, in plainer words where we have them.
fn reworded(message: &str, found: &str) -> Diagnostic {
    let error = |message: &str, help: &str| Diagnostic::error("syntax", message).with_help(help);
    let lower = found.to_lowercase();
    match message.split(", expected").next().unwrap_or(message) {
        "duplicate key" => Diagnostic::error("duplicate-key", format!("`{found:.80}` is written twice in this file"))
            .with_help("keep one of the two, or give this one another name"),
        _ if lower == "true" || lower == "yes" || lower == "on" => error("this is not a TOML value", "write `true`"),
        _ if lower == "false" || lower == "no" || lower == "off" => error("this is not a TOML value", "write `false`"),
        _ if matches!(lower.trim_start_matches(['-', '+']), "nan" | "inf" | "infinity") => {
            error("a number must be finite: NaN and infinity are not allowed", "write a plain number")
        }
        "string values must be quoted" | "missing opening quote" if found.is_empty() => {
            error("this field has no value", "write one after `=`, or delete the line")
        }
        "string values must be quoted" if found.starts_with(is_digit) => {
            error("this is neither a number nor text", "write a number with no unit or spaces, or put text in quotes")
        }
        "string values must be quoted" => error("text must be in quotes", &format!("write \"{found:.80}\"")),
        "missing escaped value" | "too few unicode value digits" => {
            error("a backslash in quotes starts an escape", "write paths with `/`, and a real backslash as `\\\\`")
        }
        "invalid basic string" | "invalid literal string" => {
            error("this text is not closed", "end it with a quote on the same line")
        }
        "key with no value" => error("this line sets nothing", "write `name = value`, or start a comment with `#`"),
        "unclosed table" => {
            error("this heading is not closed", "end it with `]`, and quote a name that has spaces or signs")
        }
        _ => Diagnostic::error("syntax", message),
    }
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
        check("a = #ff0000", &[(1, "colour")]);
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
    }
}
