//! Shows diagnostics as a compiler does: the message, the source line with the place marked, and what to do.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use starloom_pack::{Diagnostic, printable};

/// Prints diagnostics on standard error.
pub fn diagnostics(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| note!("{}\n", render(diagnostic)));
}

/// A diagnostic in color, over several lines. Nothing in it can act on a terminal.
pub fn render(diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(printable(&diagnostic.message)).id(diagnostic.code.as_str()));
    let names: Vec<_> = diagnostic.pack.iter().chain(&diagnostic.file).map(|name| printable(name)).collect();
    let path = names.join(":");
    if let (Some(source), Some(line)) = (&diagnostic.source, diagnostic.line) {
        let (source, marked) = excerpt(source, diagnostic);
        let snippet = Snippet::source(source).path(path).line_start(line as usize);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(marked)));
    } else if !path.is_empty() {
        let origin = Origin::path(path);
        group = group.element(diagnostic.line.into_iter().fold(origin, |origin, line| origin.line(line as usize)));
    }
    let calls = diagnostic.stack.iter().map(|call| Level::NOTE.with_name("stack").message(printable(call)));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(printable(help)));
    Renderer::styled().render(&[group.elements(calls).elements(help)])
}

/// The line made safe, and the bytes of it that are at fault: with no column, all but its indentation.
fn excerpt(source: &str, diagnostic: &Diagnostic) -> (String, std::ops::Range<usize>) {
    let offset = |characters: u32| source.char_indices().nth(characters as usize).map_or(source.len(), |(at, _)| at);
    let (start, end) = match diagnostic.column {
        Some(column) => {
            let first = column.saturating_sub(1).saturating_sub(diagnostic.source_offset);
            (offset(first), offset(first.saturating_add(diagnostic.length.unwrap_or(1))))
        }
        None => (source.len() - source.trim_start().len(), source.len()),
    };
    let [before, marked, after] = [&source[..start], &source[start..end], &source[end..]].map(printable);
    (format!("{before}{marked}{after}"), before.len()..before.len() + marked.len())
}

/// `1 pack` or `2 packs`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prints rows with their columns lined up. Cells may be styled, and must be safe already.
pub fn table(rows: &[Vec<String>]) {
    let width = |cell: &String| anstream::adapter::strip_str(cell).map(|text| text.chars().count()).sum::<usize>();
    // One long cell pushes only its own row out.
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).filter(|&width| width <= 48).max();
    let widths: Vec<_> =
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|column| widest(column).unwrap_or(0)).collect();
    for row in rows {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, room)| format!("{cell}{:1$}", "", room.saturating_sub(width(cell)) + 2));
        say!("{}", cells.collect::<String>().trim_end());
    }
}

/// A value as a pack would write it, safe for a terminal.
pub fn value(value: &serde_json::Value) -> String {
    use serde_json::Value;
    match value {
        Value::Null => "(absent)".into(),
        Value::Array(items) => format!("[{}]", items.iter().map(self::value).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) if !entries.is_empty() => {
            let entries: Vec<_> =
                entries.iter().map(|(name, item)| format!("{} = {}", key(name), self::value(item))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        plain => printable(&plain.to_string()).into(),
    }
}

/// A key as a pack would write it.
pub fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_' || c == b'-');
    if is_bare { name.into() } else { value(&name.into()) }
}
