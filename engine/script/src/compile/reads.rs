//! Routes what an expression reads of tables through the engine, which can then tell that it runs none of a pack's code.
//!
//! `t.key` becomes `READ(t, "key")`, and `t:method()` becomes `RECEIVER(t):method()`.

use super::chains::{Link, chains, replace};
use super::lexer::Lexer;

pub(crate) const READ: &str = "__starloom_read";
pub(crate) const RECEIVER: &str = "__starloom_receiver";

/// Libraries whose functions change no table.
const PURE_LIBRARIES: [&str; 5] = ["bit32", "content", "math", "string", "vector"];
/// Other names that lead to a pack's tables only through what is routed.
const PURE_NAMES: [&str; 10] =
    ["agent", "entity", "game", "locals", "score", "state", "tonumber", "tostring", "type", "typeof"];

/// An expression whose reads are routed.
pub(crate) struct RoutedReads {
    pub text: String,
    /// Whether it can change a table or a local only through a function or a metatable that one of those reads gives it.
    pub is_pure: bool,
    /// Whether it is a path into a table.
    pub is_path: bool,
}

/// `source` is a valid expression. One with a function in it may hold statements, and is not routed.
pub(crate) fn route_reads(source: &str) -> Option<RoutedReads> {
    let tokens: Vec<_> = Lexer::new(source).collect();
    let count = |text| tokens.iter().filter(|token| token.text == text).count();
    if count("function") > 0 {
        return None;
    }
    let (chains, mut replacements, mut is_pure, mut methods) = (chains(&tokens), Vec::new(), true, 0);
    for chain in &chains {
        let (first, rest) = (tokens[chain.tokens.start], &source[tokens[chain.tokens.end - 1].end()..]);
        let is_key =
            chain.links.is_empty() && rest.trim_start().starts_with('=') && !rest.trim_start().starts_with("==");
        let is_library = PURE_LIBRARIES.contains(&first.text) && matches!(chain.links[..], [(Link::Field, _), ..]);
        is_pure &= is_key || is_library || first.text == "(" || PURE_NAMES.contains(&first.text);
        for (link, at) in chain.links[usize::from(is_library)..].iter().rev() {
            let (open, close) = (tokens[at.start], tokens[at.end - 1]);
            let function = match link {
                Link::Call => continue,
                Link::Field => {
                    replacements.push((open.start..close.end(), format!(", \"{}\")", close.text)));
                    READ
                }
                Link::Index => {
                    replacements
                        .extend([(open.start..open.end(), ", (".into()), (close.start..close.end(), "))".into())]);
                    READ
                }
                Link::Method => {
                    methods += 1;
                    replacements.push((open.start..open.end(), "):".into()));
                    RECEIVER
                }
            };
            replacements.push((first.start..first.start, format!(" {function}(")));
        }
    }
    let is_path = chains.first().is_some_and(|chain| chain.tokens.len() == tokens.len() && chain.last_key().is_some());
    // Any other colon belongs to a type, which may hide a call.
    Some(RoutedReads { text: replace(source, replacements), is_pure: is_pure && methods == count(":"), is_path })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, expected: &str, is_pure: bool, is_path: bool) {
        let routed = route_reads(source).unwrap();
        let text = routed.text.replace(&format!(" {READ}"), "R").replace(&format!(" {RECEIVER}"), "S");
        assert_eq!((&*text, routed.is_pure, routed.is_path), (expected, is_pure, is_path));
    }

    #[test]
    fn every_read_and_receiver_is_routed() {
        check("game.memory[agent.id]", "R(R(game, \"memory\"), (R(agent, \"id\")))", true, true);
        check("#game:entities({ team = 'a' })", "#S(game):entities({ team = 'a' })", true, false);
        check("math.abs((agent or game).x) + 1.5", "math.abs(R((agent or game), \"x\")) + 1.5", true, false);
        check("`{agent.id}`", "`{R(agent, \"id\")}`", true, false);
        check("require('./a').b", "R(require('./a'), \"b\")", false, true);
        check("rawset == game", "rawset == game", false, false);
        assert!(route_reads("(function() end)()").is_none());
    }
}
