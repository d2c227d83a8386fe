//! Routes a file's assignments through the write log, keeping every line in place and adding no step.
//!
//! `t.key = x` becomes `WRITE[t].key = x`. That reads `t` before `x`, where Luau reads a local after it. So if `t` is ever
//! assigned, the statement stays as it is, after `NOTE[t].key = 0`. One that assigns a top-level local follows `NOTE.name = 0`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::{Chain, Link, Replacement, chains, replace};
use super::lexer::{Lexer, Token};
use super::rewrite::declared_names;
use super::{Script, compile};

/// The global through which a VM that logs writes makes them.
pub(crate) const WRITE: &str = "__starloom_write";
/// The global that is told of a write that is about to be made.
pub(crate) const NOTE: &str = "__starloom_note";

/// How many lines of one file may turn out to hold something else that looks like an assignment.
const MAX_MISTAKES: usize = 100;

/// The file with its writes logged. Tokens cannot tell an assignment from every type, so Luau's parser has the last word.
pub(super) fn compile_logged(source: &str) -> Option<Script> {
    let mut assignments = assignments(source);
    for _ in 0..MAX_MISTAKES {
        let line = match compile(&replace(source, assignments.iter().flatten().cloned().collect())) {
            Ok(script) => return Some(script),
            Err(error) => error.line? as usize,
        };
        let start: usize = source.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let end = source[start..].find('\n').map_or(source.len(), |length| start + length);
        assignments.retain(|parts| parts.iter().all(|(bytes, _)| !(start..end).contains(&bytes.start)));
    }
    None
}

/// The replacements for each target of an assignment.
fn assignments(source: &str) -> Vec<Vec<Replacement>> {
    let tokens: Vec<_> = Lexer::new(source).collect();
    let (chains, locals) = (chains(&tokens), top_level_locals(source, &tokens));
    let targets = targets(source, &tokens, &chains);
    let is_local = |(chain, statement): &&(&Chain, Option<usize>)| chain.links.is_empty() && statement.is_some();
    let assigned: FxHashSet<_> =
        targets.iter().filter(is_local).map(|(chain, _)| tokens[chain.tokens.start].text).collect();
    let before = |at: usize, text: String| (tokens[at].start..tokens[at].start, text);
    let (mut notes, mut routes) = (Vec::new(), Vec::new());
    for &(chain, statement) in &targets {
        let (first, text) = (chain.tokens.start, |at: usize| tokens[at].text);
        let mut note =
            |what: String| notes.extend(statement.map(|at| vec![before(at, format!(" {NOTE}{what} = 0; "))]));
        let is_cast = text(first) == "(" && [")", ":"].contains(&text(first + 2));
        let name = text(first + usize::from(is_cast));
        match (chain.last_key(), &chain.links[..]) {
            (Some(key), [(link, at)]) if assigned.contains(name) => note(match link {
                Link::Field => format!("[{name}].{}", text(key + 1)),
                _ if at.len() == 3 && !text(key + 1).contains('\n') => format!("[{name}][ {} ]", text(key + 1)),
                _ => format!("[{name}][nil]"),
            }),
            (Some(key), _) => routes.push(vec![before(first, format!(" {WRITE}[")), before(key, "]".into())]),
            (None, []) if locals.contains(name) => note(format!(".{name}")),
            (None, _) => {}
        }
    }
    // A note goes before its statement, and so before a route that starts there.
    [notes, routes].concat()
}

/// The chains that are assigned to, each with the first token of its statement unless it seems to be in none.
fn targets<'a>(source: &str, tokens: &[Token], chains: &'a [Chain]) -> Vec<(&'a Chain, Option<usize>)> {
    let mut is_target = vec![false; tokens.len() + 1];
    for Chain { tokens: at, .. } in chains.iter().rev() {
        let is_assigned =
            |next: &Token| is_assignment(&source[next.start..]) || (next.text == "," && is_target[at.end + 1]);
        is_target[at.start] = tokens.get(at.end).is_some_and(is_assigned);
    }
    let (mut statements, mut all) = (FxHashMap::default(), Vec::new());
    for chain in chains.iter().filter(|chain| is_target[chain.tokens.start]) {
        let first = chain.tokens.start;
        let starts_statement = first == 0 || can_end_statement(tokens[first - 1].text);
        let statement = if starts_statement { Some(first) } else { statements.get(&first).copied().flatten() };
        if tokens[chain.tokens.end].text == "," {
            statements.insert(chain.tokens.end + 1, statement);
        }
        all.push((chain, statement));
    }
    all
}

fn can_end_statement(token: &str) -> bool {
    let is_closed = token.ends_with(|last: char| last.is_alphanumeric() || "_)]}\"'`;?".contains(last));
    is_closed && !["and", "for", "in", "local", "not", "or", "return", "type"].contains(&token)
}

fn is_assignment(rest: &str) -> bool {
    let operators = ["=", "+=", "-=", "*=", "/=", "//=", "%=", "^=", "..="];
    operators.iter().any(|operator| rest.starts_with(operator)) && !rest.starts_with("==")
}

/// The locals that are declared on lines that are not indented.
fn top_level_locals<'a>(source: &str, tokens: &[Token<'a>]) -> FxHashSet<&'a str> {
    let is_top_level = |token: &Token| {
        let line = source[..token.start].rfind('\n').map_or(0, |end| end + 1);
        token.text == "local" && token.depth == 0 && !source[line..].starts_with([' ', '\t'])
    };
    let declarations = (0..tokens.len()).filter(|&at| tokens[at].text == "local" && is_top_level(&tokens[at]));
    declarations.flat_map(|at| declared_names(&tokens[at + 1..])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, expected: &str) {
        let text = compile_logged(source).unwrap().text;
        assert_eq!(text.replace(&format!(" {WRITE}"), "W").replace(&format!(" {NOTE}"), "N"), expected);
    }

    #[test]
    fn each_target_of_an_assignment_is_logged() {
        check("a.b.c = 1 a[k[1]] += 2", "W[a.b].c = 1 W[a][k[1]] += 2");
        check("a.x, y, f'g'{}:h(1).z = 1", "W[a].x, y, W[f'g'{}:h(1)].z = 1");
        check("f(function() (a or b).c ..= 'x' end)", "f(function() W[(a or b)].c ..= 'x' end)");
        check("local m, n = 0\nt.x, n = 1 m -= 1", "local m, n = 0\nN.n = 0; W[t].x, n = 1 N.m = 0; m -= 1");
    }

    #[test]
    fn a_table_in_a_local_that_is_assigned_is_only_noted() {
        check(
            "a = b a.x = f() a[k] = 1 a[k + 1] = 1",
            "a = b N[a].x = 0; a.x = f() N[a][ k ] = 0; a[k] = 1 N[a][nil] = 0; a[k + 1] = 1",
        );
        check("a = b; (a :: any).x = f() a.b.c = 1", "a = b; N[a].x = 0; (a :: any).x = f() W[a.b].c = 1");
    }

    #[test]
    fn what_only_looks_like_an_assignment_is_left_alone() {
        for source in [
            "f(a.b == 1, a.b <= 1, { [a] = 1, b = 2 })",
            "local x: a.B = 1",
            "local n = { n = n, m = 1 } for n = 1, 2 do end",
        ] {
            check(source, source);
        }
        check("local x: nil | a.B = 1\na.b = 2", "local x: nil | a.B = 1\nW[a].b = 2");
    }
}
