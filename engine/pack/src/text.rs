//! Text on its way in from an editor, and on its way out to a terminal.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Code, Diagnostic};

/// Makes a stranger's text safe to print on one line: control characters, line ends included, and the marks that
/// reorder text become visible escapes such as `\u{1b}`. Tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if acts(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// `a`, `b` and `c`, each in backticks, with a long list cut short.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const MAX_LISTED: usize = 40;
    let mut names = names.into_iter();
    let mut quoted: Vec<_> = names.by_ref().take(MAX_LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
    let last = match names.count() {
        0 => quoted.pop().unwrap_or_else(|| "none".into()),
        more => format!("{more} more"),
    };
    if quoted.is_empty() { last } else { format!("{} and {last}", quoted.join(", ")) }
}

/// The encoding that a byte-order mark names, or else UTF-8.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding)
}

/// A file's text with its byte-order mark and line ends as they are, or none where it is not text.
pub fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    encoding_of(bytes).decode_without_bom_handling_and_without_replacement(bytes)
}

/// `text` in the encoding of the file `original`, which undoes [`decode_text`].
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    // The library reads UTF-16, and does not write it.
    match encoding_of(original) {
        encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

/// Whether a file of unknown type is beyond doubt text.
pub(crate) fn is_plainly_text(bytes: &[u8]) -> bool {
    decode_text(bytes).is_some_and(|text| !text.contains('\0'))
}

/// Turns a text file as any editor saved it into UTF-8 with `\n` line ends and no byte-order mark.
///
/// Where the encoding is unknown, the result is the nearest readable text, with an error at the first bad byte.
pub(crate) fn decode(bytes: &[u8]) -> (String, Option<Diagnostic>) {
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    let text = with_plain_line_ends(text.into_owned());
    let fault = if text.chars().take(2).any(|c| c == '\0') {
        Some((0, "this file is not UTF-8 text: it has zero bytes, as UTF-16 without a byte-order mark does"))
    } else if is_damaged {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(text.len());
        Some((at, "this file is not UTF-8 text, so a character here cannot be read"))
    } else {
        None
    };
    let problem = fault.map(|(at, message)| {
        Diagnostic::error(Code::Encoding, message).with_help("save it again with the encoding UTF-8").at(&text, at..at)
    });
    (text, problem)
}

/// Text as a pack holds it: with `\n` line ends and no byte-order mark.
pub fn with_plain_line_ends(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..marks);
    if text.contains('\r') { text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_editor_gives_the_same_text() {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        for bytes in [
            "ab = \"星\"\n".into(),
            "\u{feff}ab = \"星\"\r\n".into(),
            "ab = \"星\"\r".into(),
            utf16("\u{feff}ab = \"星\"\r\n", u16::to_le_bytes),
            utf16("\u{feff}ab = \"星\"\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), ("ab = \"星\"\n".into(), None));
            assert_eq!(encode_like(&bytes, &decode_text(&bytes).unwrap()), bytes);
        }
        assert!(decode(&utf16("ab = 1", u16::to_le_bytes)).1.unwrap().message.contains("without a byte-order mark"));
    }

    #[test]
    fn a_legacy_encoding_is_an_error_at_its_first_letter() {
        let problem = decode(b"a = 1\nname = \"Caf\xe9\"").1.unwrap();
        assert_eq!((problem.line, problem.column), (Some(2), Some(12)));
    }

    #[test]
    fn escape_codes_are_shown_and_not_obeyed() {
        assert_eq!(printable("é\u{1b}[2J\n\u{9b}\u{202e}\t"), "é\\u{1b}[2J\\n\\u{9b}\\u{202e}\t");
    }
}
