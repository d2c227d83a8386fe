//! Routes the two pieces of syntax that could show a table's history through the sandbox, keeping every line in place.
//!
//! `for k, v in t do` becomes `for k, v in LOOP(t) do`. `#t` becomes `LENGTH^t`: `^` is the one binary operator that
//! binds tighter than `#`, so it takes exactly the same operand, and nothing has to find where that ends.
//!
//! `__mode` becomes `__Mode`, which means nothing to Luau: a weak table would empty at times that no replay repeats.

use super::compiler;
use super::lexer::Lexer;

/// The global that gives a loop its one order.
pub(crate) const LOOP: &str = "__starloom_loop";

/// The global whose power is a length that depends on a table's contents alone.
pub(crate) const LENGTH: &str = "__starloom_length";

/// The bytes that may be compiled again for one file, to ask Luau what an `if` is.
const MAX_ASKED: usize = 16 << 20;

/// Something whose end is yet to come. Blocks are tracked only where they could hide a header's `do`: inside a function
/// that stands in the header with no brackets around it.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// What follows a loop's `in`.
    Header,
    Block,
    IfExpression,
}

/// The text to compile in place of `source`, which is valid Luau, unless that is `source` itself.
pub(super) fn rewrite(source: &str) -> Option<String> {
    let (mut text, mut copied) = (String::new(), 0);
    let mut replace = |from: usize, to: usize, with: &[&str]| {
        text.push_str(&source[copied..from]);
        text.extend(with.iter().copied());
        copied = to;
    };
    let mut open: Vec<(Open, usize)> = Vec::new();
    let (mut wants_value, mut previous, mut asked) = (false, "", 0);
    for token in Lexer::new(source) {
        let innermost = open.last().filter(|(_, depth)| *depth == token.depth).map(|&(what, _)| what);
        // A `>` may compare, or may close the type that ends a statement. Only a parser can tell.
        if (previous, token.text) == (">", "if") && innermost.is_some() && asked < MAX_ASKED {
            asked += source.len();
            wants_value = !can_start_statement(source, token.start);
        }
        match (token.text, innermost) {
            ("#", _) => replace(token.start, token.end(), &[" ", LENGTH, "^"]),
            ("__mode" | "'__mode'" | "\"__mode\"" | "`__mode`", _) => {
                replace(token.start, token.end(), &[&token.text.replace('m', "M")]);
            }
            ("in", _) => {
                replace(token.end(), token.end(), &[" ", LOOP, "("]);
                open.push((Open::Header, token.depth));
            }
            ("do", Some(Open::Header)) => {
                replace(token.start, token.start, &[") "]);
                *open.last_mut()? = (Open::Block, token.depth);
                if open.iter().rev().nth(1).is_none_or(|&(_, depth)| depth != token.depth) {
                    open.pop();
                }
            }
            ("if", Some(_)) if wants_value => open.push((Open::IfExpression, token.depth)),
            ("function" | "if" | "do", Some(_)) => open.push((Open::Block, token.depth)),
            ("end", Some(Open::Block)) | ("else", Some(Open::IfExpression)) => _ = open.pop(),
            _ => {}
        }
        (wants_value, previous) = (precedes_value(token.text, innermost), token.text);
    }
    (copied > 0).then(|| text + &source[copied..])
}

fn can_start_statement(source: &str, at: usize) -> bool {
    compiler().compile(format!("{} do end {}", &source[..at], &source[at..])).is_ok()
}

/// Whether an `if` after this token is sure to start an expression, which has no `end`.
fn precedes_value(token: &str, innermost: Option<Open>) -> bool {
    match token {
        "then" | "else" => innermost == Some(Open::IfExpression),
        "return" | "in" | "and" | "or" | "not" | "until" | "while" | "if" | "elseif" | ".." => true,
        text => text.len() == 1 && "=,+-*/%^<#".contains(text),
    }
}
