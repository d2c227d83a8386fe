//! What to write instead of syntax that other Luas and languages have and Luau lacks.

use std::ops::Range;

use starloom_pack::Span;

use super::lexer::Lexer;

const GOTO: &str = "Luau has no `goto` or labels: write `continue` or `break`, or move the code into a function";

/// A run of tokens, where `_` is any one; whether Luau's message must quote the first, because types use it too; and
/// the advice.
const HINTS: &[(&[&str], bool, &str)] = &[
    (&["goto", "_"], false, GOTO),
    (&[":", ":", "_", ":", ":"], false, GOTO),
    (&["<", "const", ">"], false, "Luau has no `<const>`: leave it out, and use `table.freeze` to protect a table"),
    (&["<", "close", ">"], false, "Luau has no `<close>`: leave it out, and clean up yourself"),
    (&["&", "&"], false, "write `and`"),
    (&["|", "|"], false, "write `or`"),
    (&["!", "="], false, "write `~=`"),
    (&["!"], true, "write `not`"),
    (&["&"], true, "Luau has no bitwise operators: write `bit32.band(a, b)`"),
    (&["|"], true, "Luau has no bitwise operators: write `bit32.bor(a, b)`"),
    (&["~"], true, "Luau has no bitwise operators: write `bit32.bxor(a, b)` or `bit32.bnot(a)`"),
    (&["<", "<"], false, "Luau has no bitwise operators: write `bit32.lshift(a, n)`"),
    (&[">", ">"], true, "Luau has no bitwise operators: write `bit32.rshift(a, n)`"),
];

/// The place and advice for the first known slip among the bytes `near` a syntax error.
pub(super) fn hint(source: &str, near: Range<usize>, message: &str) -> Option<(Span, &'static str)> {
    let tokens = Lexer::new(source).skip_while(|token| token.start < near.start);
    let tokens: Vec<_> = tokens.take_while(|token| token.start < near.end).take(1000).collect();
    if let Some(token) = tokens.iter().find(|token| token.text.starts_with(['“', '”', '‘', '’'])) {
        return Some((token.start..token.end(), "these are curly quotes: write straight ones, \" or '"));
    }
    HINTS.iter().find_map(|&(pattern, quoted, advice)| {
        let fits = |run: &&[_]| std::iter::zip(*run, pattern).all(|(token, &want)| is(token, want));
        let run = tokens.windows(pattern.len()).find(fits)?;
        let span = run[0].start..run[run.len() - 1].end();
        if !quoted || message.contains(&format!("'{}'", pattern[0])) { Some((span, advice)) } else { None }
    })
}

fn is(token: &super::lexer::Token, want: &str) -> bool {
    token.text == want || want == "_" && token.text.starts_with(|first: char| first.is_ascii_alphabetic())
}
