//! From a file's text to bytecode. Packs only ever supply text.

mod chains;
mod hints;
pub(crate) mod lexer;
#[cfg(test)]
mod properties;
mod reads;
mod rewrite;
mod writes;

use std::fmt;
use std::sync::{Arc, OnceLock};

use mlua::chunk::Compiler;
use starloom_pack::{Code, Diagnostic, Lines};

pub(crate) use self::chains::is_name;
pub(crate) use self::reads::{READ, RECEIVER, route_reads};
pub(crate) use self::rewrite::{DECLARE, LENGTH, LOOP};
pub(crate) use self::writes::{NOTE, WRITE};
use crate::sandbox::Sandbox;

/// Library functions for which the compiler must take no shortcut. Either the sandbox replaces them, or the shortcut
/// gives way to an ordinary call, which is a step, whenever the collector is due or the stack is short.
const NO_SHORTCUT: [&str; 8] =
    ["rawlen", "setmetatable", "string.char", "string.sub", "table.insert", "table.unpack", "tostring", "unpack"];

/// A compiled Lua file. It does not know its path, so one serves every file with the same text.
#[derive(Clone)]
pub struct Script {
    pub(crate) text: Arc<str>,
    pub(crate) bytecode: Arc<[u8]>,
    /// The bytecode for a VM that logs writes, once one has needed it.
    logged: Arc<OnceLock<Arc<[u8]>>>,
}

impl Script {
    pub(crate) fn bytecode_for(&self, sandbox: &Sandbox) -> &[u8] {
        let logged = || writes::compile_logged(&self.text).map_or_else(|| self.bytecode.clone(), |it| it.bytecode);
        if sandbox.logs_writes { self.logged.get_or_init(logged) } else { &self.bytecode }
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Script({} bytes)", self.text.len())
    }
}

fn compiler() -> Compiler {
    let replaced = NO_SHORTCUT.into_iter().chain(["getmetatable", "rawset"]);
    Compiler::new().set_disabled_builtins(replaced).set_mutable_globals(["packs", "settings", "_G"])
}

/// The engine's own Lua sees the stock `getmetatable` and `rawset`.
pub(crate) fn prelude_compiler() -> Compiler {
    Compiler::new().set_disabled_builtins(NO_SHORTCUT)
}

/// Compiles a Lua file. The error has a line, and is yet to be given its pack and file.
pub fn compile(text: &str) -> Result<Script, Diagnostic> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // Saves need the names of locals. With those, constants count toward Luau's limit of 200 locals, so a file that
    // has more does without.
    let (named, plain) = (compiler().set_debug_level(2), compiler());
    let compile = |source: &str| {
        named.compile(source).or_else(|_| plain.compile(source)).map_err(|error| syntax_error(text, &error))
    };
    // The text as written goes first, so that errors speak of what its author sees.
    let mut bytecode = compile(text)?;
    refuse_reserved_names(text)?;
    if let Some(rewritten) = rewrite::rewrite(text) {
        bytecode = compile(&rewritten)?;
    }
    Ok(Script { text: text.into(), bytecode: bytecode.into(), logged: Arc::default() })
}

/// A local of such a name would take the sandbox's place in the rewritten text.
fn refuse_reserved_names(text: &str) -> Result<(), Diagnostic> {
    let Some(token) = lexer::Lexer::new(text).find(|token| [LOOP, LENGTH, DECLARE].contains(&token.text)) else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::ScriptSyntax, format!("the name `{}` is the engine's own", token.text))
        .with_help("choose another name")
        .at(text, token.start..token.end()))
}

fn syntax_error(text: &str, error: &mlua::Error) -> Diagnostic {
    let report = match error {
        mlua::Error::SyntaxError { message, .. } => message.clone(),
        other => other.to_string(),
    };
    let placed = report.split_once(": ").and_then(|(line, message)| Some((line.parse::<u32>().ok()?, message)));
    let (line, message) = placed.unwrap_or((1, &report));
    let diagnostic = Diagnostic::error(Code::ScriptSyntax, message);
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let lines = Lines::new(text);
    match hints::hint(text, lines.around(start), message) {
        Some((span, advice)) => lines.place(diagnostic.with_help(advice), span),
        None => diagnostic.at_line(text, line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, expected: &str) {
        let rewritten = rewrite::rewrite(source).unwrap_or_else(|| source.to_owned());
        assert_eq!(rewritten.replace(LOOP, "LOOP").replace(LENGTH, "LENGTH"), expected);
        compile(source).unwrap();
    }

    #[test]
    fn loops_and_lengths_are_wrapped_on_their_own_lines() {
        check("for k, v in t do end", "for k, v in LOOP( t ) do end");
        check("for k in next, t -- in\ndo end", "for k in LOOP( next, t -- in\n) do end");
        check("for i = 1, #t do end return#a.b+1", "for i = 1,  LENGTH^t do end return LENGTH^a.b+1");
        check("print(`{#t} in \\u{23} { f{#t} } #`)", "print(`{ LENGTH^t} in \\u{23} { f{ LENGTH^t} } #`)");
    }

    #[test]
    fn a_weak_mode_is_renamed_however_it_is_written() {
        check("t = { __mode = 'k' } t['__mode'] = t.__mode", "t = { __Mode = 'k' } t['__Mode'] = t.__Mode");
    }

    #[test]
    fn strings_and_comments_are_left_alone() {
        let source = "a, b = 'in \\' #', [=[ ]] in # ]=] --[[ in\n# ]] return \"é\\\\\" -- #";
        check(source, source);
    }

    #[test]
    fn locals_are_declared_before_the_last_return() {
        let declare = |names| format!(" {DECLARE}(function() return {{ {names} }} end) ");
        let head = "local a, b = 1 local function f() local c return c end\n";
        for tail in ["return { f = function() return a end }", "return function() return a end"] {
            check(&format!("{head}{tail}"), &format!("{head}{}{tail}", declare("a, b, f, c")));
        }
        check(head, head);
    }

    #[test]
    fn a_function_in_a_header_does_not_end_it() {
        check("for k in f(function() do end end) do end", "for k in LOOP( f(function() do end end) ) do end");
        check(
            "for k in function() for j in t do if j then return if a then b else c end end end do do end end",
            "for k in LOOP( function() for j in LOOP( t ) do if j then return if a then b else c end end end ) do do end end",
        );
        check("for k in if a then b else c do end", "for k in LOOP( if a then b else c ) do end");
    }

    #[test]
    fn an_if_in_a_header_is_told_by_what_is_before_it() {
        for body in [
            "return a > if b then c else d",
            "return a < b > if c then d else e",
            "local x: A<B> if a then f() else g() end",
            "local x = y :: A<B<C>> if a then end",
            "type T<U> = A<U> if a > if b then c else d then end",
            "return .....if a then b else c",
        ] {
            let header = format!("function(...) {body} end");
            check(&format!("for k in {header} do do end end"), &format!("for k in LOOP( {header} ) do do end end"));
        }
        check("for k in a > if b then c else d do end", "for k in LOOP( a > if b then c else d ) do end");
    }

    #[test]
    fn syntax_that_luau_lacks_says_what_to_write() {
        for (source, advice) in [
            ("for i = 1, 2 do goto next end", "continue"),
            ("::top::", "continue"),
            ("local x <const> = 1", "leave it out"),
            ("local x = a & 1", "bit32.band"),
            ("local x = a | 1", "bit32.bor"),
            ("local x = a ~ 1", "bit32.bxor"),
            ("local x = a << 1", "bit32.lshift"),
            ("local x = a >> 1", "bit32.rshift"),
            ("if a != b then end", "~="),
            ("print(“a”)", "curly"),
            ("local function __starloom_loop(...) return ... end", "another name"),
            ("local __starloom_length = 2", "another name"),
        ] {
            let error = compile(&format!("-- first\n{source}")).unwrap_err();
            assert_eq!(error.line, Some(2), "{error}");
            assert!(error.help.as_ref().is_some_and(|help| help.contains(advice)), "{source}: {error}");
        }
    }

    #[test]
    fn deep_nesting_is_an_error() {
        for piece in ["(", "{", "#", "function() return ", "a .. ", "a + ", "a.", "if a then a else ", "`{"] {
            compile(&format!("return {}a", piece.repeat(100_000))).unwrap_err();
        }
        compile(&"do ".repeat(100_000)).unwrap_err();
        compile(&format!("type T = {}", "{".repeat(100_000))).unwrap_err();
    }
}
