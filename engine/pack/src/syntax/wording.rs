//! Says what is wrong with a line of TOML, in a modder's words.

use super::build::DUPLICATE;
use crate::{Code, Diagnostic, Lines, Span};

/// The problem that the parser reported as `message`, at `span` of `text`.
pub(super) fn explain(text: &str, lines: &Lines, span: Span, message: &str) -> Diagnostic {
    let line = lines.around(span.start);
    match common_slip(&text[line.clone()]) {
        Some((problem, at)) if message != DUPLICATE => lines.place(problem, line.start + at.start..line.start + at.end),
        _ => lines.place(reworded(message, text.get(span.clone()).unwrap_or("")), span),
    }
}

/// Looks in a bad line, outside its strings and comment, for what keyboards and word processors do to TOML.
fn common_slip(line: &str) -> Option<(Diagnostic, Span)> {
    let (mut quote, mut escaped, mut lists) = (None, false, 0usize);
    let sets_a_field = line.contains('=');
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
                Diagnostic::error(Code::Syntax, "`#` starts a comment, so this has no value")
                    .with_help("a color goes in quotes: \"#ff8800\"")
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
                Diagnostic::error(Code::Syntax, "this is the fence of a Markdown code block")
                    .with_help("delete the line")
            }
            '−' | '–' | '—' => {
                Diagnostic::error(Code::Syntax, format!("`{c}` is a typographic dash")).with_help("type a plain `-`")
            }
            '\u{a0}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{2060}' | '\u{3000}' | '\u{feff}' => {
                Diagnostic::error(Code::Syntax, format!("there is an invisible character here (U+{:04X})", c as u32))
                    .with_help("delete it, or type a plain space; it often comes with text copied from a web page")
            }
            '\u{ff01}'..='\u{ff5e}' => Diagnostic::error(Code::Syntax, format!("`{c}` is a full-width character"))
                .with_help(format!("type a plain `{}`", char::from((c as u32 - 0xfee0) as u8))),
            '/' | '-' if after.starts_with(c) && (before.is_empty() || before.ends_with([' ', '\t'])) => {
                Diagnostic::error(Code::Syntax, format!("`{c}{c}` does not start a comment in TOML"))
                    .with_help("write `#`")
            }
            ':' if line.starts_with('[') && !sets_a_field => {
                Diagnostic::error(Code::Syntax, "a name with `:` needs quotes")
                    .with_help("write it as in [patch.weapon.\"pack:name\"]")
            }
            ':' if !sets_a_field => Diagnostic::error(Code::Syntax, "a field is set with `=`, not `:`"),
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
    Diagnostic::error(Code::CurlyQuote, format!("`{c}` is a curly (typographic) quote"))
        .with_help("type a straight quote, \", and edit with a code editor: word processors curl them")
}

fn decimal_comma(line: &str, comma: usize) -> (Diagnostic, Span) {
    let whole = &line[line[..comma].trim_end_matches(is_digit).len()..comma];
    let rest = &line[comma + 1..];
    let fraction = &rest[..rest.len() - rest.trim_start_matches(is_digit).len()];
    let or_thousands =
        if fraction.len() == 3 { format!(", or {whole}{fraction} if you meant thousands") } else { String::new() };
    let problem = Diagnostic::error(Code::DecimalComma, "a number is written with a decimal point, not a comma")
        .with_help(format!("write {whole:.20}.{fraction:.20}{or_thousands}"));
    (problem, comma - whole.len()..comma + 1 + fraction.len())
}

/// The parser's `message` about the text `found`, in plainer words where we have them.
fn reworded(message: &str, found: &str) -> Diagnostic {
    let error = |message: &str, help: &str| Diagnostic::error(Code::Syntax, message).with_help(help);
    let lower = found.to_lowercase();
    match message.split(", expected").next().unwrap_or(message) {
        DUPLICATE => Diagnostic::error(Code::DuplicateKey, format!("`{found:.80}` is written twice in this file"))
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
        _ => Diagnostic::error(Code::Syntax, message),
    }
}
