//! Routes a file's assignments through the write log, keeping every line in place and adding no step.
//!
//! `t.key = x` becomes `WRITE[t].key = x`, and `count = x`, of a top-level local, `WRITE.count = 0; count = x`.

use rustc_hash::FxHashSet;

use super::chains::{Replacement, chains, replace};
use super::lexer::{Lexer, Token};
use super::rewrite::declared_names;
use super::{Script, compile};

/// The global through which a VM that logs writes makes them.
pub(crate) const WRITE: &str = "__starloom_write";

/// How many lines of one file may turn out to hold something else that looks like an assignment.
const MAX_MISTAKES: usize = 50;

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
    let (locals, mut is_target) = (top_level_locals(source, &tokens), vec![false; tokens.len() + 1]);
    let before = |at: usize, text: String| (tokens[at].start..tokens[at].start, text);
    let mut all = Vec::new();
    for chain in chains(&tokens).iter().rev() {
        let (first, Some(next)) = (chain.tokens.start, tokens.get(chain.tokens.end)) else { continue };
        is_target[first] =
            is_assignment(&source[next.start..]) || (next.text == "," && is_target[chain.tokens.end + 1]);
        if !is_target[first] {
            continue;
        }
        let name = tokens[first].text;
        let starts_statement = first == 0 || !["{", ",", "local", "for", "type"].contains(&tokens[first - 1].text);
        if let Some(key) = chain.last_key() {
            all.push(vec![before(first, format!(" {WRITE}[")), before(key, "]".into())]);
        } else if chain.links.is_empty() && starts_statement && locals.contains(name) {
            all.push(vec![before(first, format!("{WRITE}.{name} = 0; "))]);
        }
    }
    all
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
        assert_eq!(text.replace(&format!(" {WRITE}["), "W[").replace(WRITE, "W"), expected);
    }

    #[test]
    fn each_target_of_an_assignment_is_logged() {
        check("a.b.c = 1 a[k[1]] += 2", "W[a.b].c = 1 W[a][k[1]] += 2");
        check("a.x, y, f'g'{}:h(1).z = 1", "W[a].x, y, W[f'g'{}:h(1)].z = 1");
        check("f(function() (a or b).c ..= 'x' end)", "f(function() W[(a or b)].c ..= 'x' end)");
        check(
            "local n = 0\nlocal function f()\n local m\n m = 1 n -= 1 end",
            "local n = 0\nlocal function f()\n local m\n m = 1 W.n = 0; n -= 1 end",
        );
    }

    #[test]
    fn what_only_looks_like_an_assignment_is_left_alone() {
        for source in
            ["f(a.b == 1, a.b <= 1, { [a] = 1, b = 2 })", "local x: a.B = 1", "local n = { n = 1 } for n = 1, 2 do end"]
        {
            check(source, source);
        }
        check("local x: nil | a.B = 1\na.b = 2", "local x: nil | a.B = 1\nW[a].b = 2");
    }
}
