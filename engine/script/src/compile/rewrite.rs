//! Routes the two pieces of syntax that could show a table's history through the sandbox, keeping every line in place.
//!
//! `for k, v in t do` becomes `for k, v in LOOP(t) do`. `#t` becomes `LENGTH^t`: `^` is the one binary operator that
//! binds tighter than `#`, so it takes exactly the same operand, and nothing has to find where that ends.
//!
//! `__mode` becomes `__Mode`, which means nothing to Luau: a weak table would empty at times that no replay repeats.
//!
//! Before the file's last `return` comes `DECLARE(function() return { a, b } end)`, with every name that follows a `local`.
//! That function is never called. What it captures is the top level's locals, which is how a save learns their names.

use rustc_hash::FxHashSet;

use super::compiler;
use super::lexer::{Lexer, Token};

/// The global that gives a loop its one order.
pub(crate) const LOOP: &str = "__starloom_loop";

/// The global whose power is a length that depends on a table's contents alone.
pub(crate) const LENGTH: &str = "__starloom_length";

/// The global that is given a function that has captured all of a top level's locals.
pub(crate) const DECLARE: &str = "__starloom_declare";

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
    let declaration = declaration(source);
    for token in Lexer::new(source) {
        if let Some((_, call)) = declaration.as_ref().filter(|(at, _)| *at == token.start) {
            replace(token.start, token.start, &[call]);
        }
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

/// Where the call of [`DECLARE`] goes, and its text. A name that is out of scope there is a global, and captures nothing.
fn declaration(source: &str) -> Option<(usize, String)> {
    let tokens: Vec<_> = Lexer::new(source).filter(|token| token.depth == 0).collect();
    let last = tokens.iter().rposition(|token| token.text == "return")?;
    let is_outermost = |&at: &usize| {
        let starts_line = source[..tokens[at].start].ends_with('\n');
        tokens[at].text == "return" && starts_line && tokens.get(at + 1).is_some_and(|next| next.text == "function")
    };
    let is_in_block = tokens[last..].iter().any(|token| ["end", "until"].contains(&token.text));
    let at = if is_in_block { (0..=last).rfind(is_outermost)? } else { last };
    let mut seen = FxHashSet::default();
    let declarations = (0..at).filter(|&place| tokens[place].text == "local");
    let names: Vec<_> =
        declarations.flat_map(|place| declared_names(&tokens[place + 1..])).filter(|&name| seen.insert(name)).collect();
    if names.is_empty() {
        return None;
    }
    Some((tokens[at].start, format!(" {DECLARE}(function() return {{ {} }} end) ", names.join(", "))))
}

/// The names that a `local` declares, given what follows it. One that comes after a type is left out.
pub(super) fn declared_names<'a>(rest: &[Token<'a>]) -> Vec<&'a str> {
    if rest[0].text == "function" {
        return vec![rest[1].text];
    }
    let others = rest[1..].chunks_exact(2).take_while(|pair| pair[0].text == ",").map(|pair| pair[1].text);
    [rest[0].text].into_iter().chain(others).collect()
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
