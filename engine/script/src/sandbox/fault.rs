//! What went wrong in a script, and where.

use std::fmt;

use mlua::Function;
use starloom_pack::{Code, Diagnostic};

use super::{PRELUDE, split_file};
use crate::{Sources, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Cause {
    #[default]
    Error,
    /// A file that it needs did not compile, which has been reported already.
    Uncompiled,
    Steps,
    /// The clock stopped it at this step.
    Time(u64),
    Memory,
    Log,
}

/// A call in a pack's file.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    /// As `pack:path`.
    pub file: String,
    pub line: Option<u32>,
    pub function: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fault {
    pub cause: Cause,
    pub message: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
    /// Whether it is reported at its outermost frame, which asked another pack's library for what has failed.
    pub blames_caller: bool,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn overrun(cause: Cause, stack: &str) -> Self {
        let message = match cause {
            Cause::Time(_) => "the script ran for too long".to_owned(),
            Cause::Memory => format!("the pack has used up its {} MiB of memory", limits::MEMORY >> 20),
            Cause::Log => format!("the pack printed more than {} lines in one tick", limits::LOG_LINES),
            _ => format!("the script took more than {} steps in one call", limits::STEPS),
        };
        Self { cause, message, frames: frames(stack), blames_caller: false }
    }

    pub fn from_error(error: &mlua::Error) -> Self {
        match error {
            mlua::Error::CallbackError { traceback, cause } => {
                let inner = Self::from_error(cause);
                if inner.frames.is_empty() { Self { frames: frames(traceback), ..inner } } else { inner }
            }
            mlua::Error::MemoryError(_) => Self::overrun(Cause::Memory, ""),
            mlua::Error::RuntimeError(report) => Self::from_report(report),
            other => other.downcast_ref().cloned().unwrap_or_else(|| Self::new(other.to_string())),
        }
    }

    fn from_report(report: &str) -> Self {
        let (message, stack) = report.rsplit_once("\nstack traceback:").unwrap_or((report, ""));
        let (mut message, mut frames) = (without_prelude(message), frames(stack));
        // `error(message, 2)` blames the caller.
        let blamed = frames.iter().enumerate().find_map(|(index, frame)| {
            Some((index, message.strip_prefix(&format!("{}:{}: ", frame.file, frame.line?))?))
        });
        if let Some((index, rest)) = blamed {
            message = rest;
            frames.drain(..index);
        }
        let message = match message.split_once(": 0x") {
            Some((kind @ ("table" | "function" | "userdata"), _)) => format!("a {kind} was raised as an error"),
            _ => message.chars().take(limits::LINE_LENGTH).collect(),
        };
        Self { cause: Cause::Error, message, frames, blames_caller: false }
    }

    pub fn is_overrun(&self) -> bool {
        matches!(self.cause, Cause::Steps | Cause::Time(_) | Cause::Memory)
    }

    /// Gives it a place if it has none.
    pub fn or_at(&mut self, file: &str, line: Option<u32>) {
        if self.frames.is_empty() {
            self.frames.push(Frame { file: file.to_owned(), line, function: None });
        }
    }

    /// Gives it the place where a function is defined, if it has none and that is in a pack.
    pub fn or_in(&mut self, function: &Function) {
        let info = function.info();
        if let Some(file) = info.source.as_ref().and_then(|name| name.strip_prefix('=')).filter(|it| it.contains(':')) {
            self.or_at(file, info.line_defined.map(|line| line as u32));
        }
    }

    /// Adds the line that had a library make the node which failed.
    pub fn add_caller(&mut self, caller: Frame) {
        self.blames_caller = self.frames.iter().all(|frame| split_file(&frame.file).0 != split_file(&caller.file).0);
        self.frames.push(caller);
    }

    /// Where it is reported.
    pub fn head(&self) -> Option<&Frame> {
        if self.blames_caller { self.frames.last() } else { self.frames.first() }
    }

    /// The report, at its [`head`](Self::head).
    pub fn diagnostic(&self, sources: &dyn Sources) -> Diagnostic {
        self.diagnostic_at(self.head(), sources)
    }

    /// The report, at the innermost call in the files of `pack`, which fails for it.
    pub fn blaming(&self, pack: &str, sources: &dyn Sources) -> Diagnostic {
        let frame = self.frames.iter().find(|frame| split_file(&frame.file).0 == pack);
        self.diagnostic_at(frame, sources).in_pack(pack)
    }

    fn diagnostic_at(&self, frame: Option<&Frame>, sources: &dyn Sources) -> Diagnostic {
        let mut diagnostic = match self.message.split_once("; did you mean ") {
            Some((message, meant)) => {
                Diagnostic::error(self.code(), message).with_help(format!("did you mean {meant}"))
            }
            None => Diagnostic { help: self.help().map(Into::into), ..Diagnostic::error(self.code(), &self.message) },
        };
        diagnostic.stack = self.frames.iter().map(Frame::to_string).collect();
        match frame {
            Some(frame) => place(diagnostic, &frame.file, frame.line, sources),
            None => diagnostic,
        }
    }

    pub fn code(&self) -> Code {
        match self.cause {
            Cause::Error | Cause::Uncompiled => Code::ScriptError,
            Cause::Steps => Code::ScriptSteps,
            Cause::Time(_) => Code::ScriptTime,
            Cause::Memory => Code::ScriptMemory,
            Cause::Log => Code::ScriptLog,
        }
    }

    fn help(&self) -> Option<&'static str> {
        Some(match self.cause {
            Cause::Steps | Cause::Time(_) => "look for an endless loop, or spread the work over several ticks",
            Cause::Log => "the lines past that are left out",
            _ if self.message.contains("readonly table") => {
                "Luau's libraries, definitions, params and entities cannot be changed; keep state in `memory`, or \
                 change a copy from `table.clone`"
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.file)?;
        self.line.iter().try_for_each(|line| write!(out, ":{line}"))?;
        self.function.iter().try_for_each(|name| write!(out, ", in {name}"))
    }
}

/// Points a diagnostic at a line of the file `pack:path`.
pub(crate) fn place(diagnostic: Diagnostic, file: &str, line: Option<u32>, sources: &dyn Sources) -> Diagnostic {
    let (pack, path) = split_file(file);
    let diagnostic = Diagnostic { line, ..diagnostic.in_pack(pack).in_file(path) };
    match line.zip(text_of(file, sources)) {
        Some((line, text)) => diagnostic.at_line(&text, line),
        None => diagnostic,
    }
}

/// The line of a file's last `return`, for an error in what it returned.
pub(crate) fn return_line(file: &str, sources: &dyn Sources) -> Option<u32> {
    let text = text_of(file, sources)?;
    let lines = (1..).zip(text.lines());
    lines.clone().filter(|(_, line)| line.starts_with("return")).last().or(lines.last()).map(|(number, _)| number)
}

fn text_of(file: &str, sources: &dyn Sources) -> Option<std::sync::Arc<str>> {
    let (pack, path) = split_file(file);
    Some(sources.script(sources.pack(pack)?.file(path)?)?.text)
}

/// A message without the place in the sandbox's own Lua that raised it, which means nothing to a pack's author.
pub(crate) fn without_prelude(message: &str) -> &str {
    let placed = message.strip_prefix(PRELUDE).and_then(|rest| rest.strip_prefix(':')?.split_once(": "));
    placed.filter(|(line, _)| line.parse::<u32>().is_ok()).map_or(message, |(_, rest)| rest)
}

/// The calls in packs' files, from a traceback whose lines are like `pack:path:12: in function 'name'`.
fn frames(stack: &str) -> Vec<Frame> {
    let frame = |text: &str| {
        let (place, function) = text.trim_start().split_once(": in ")?;
        let (file, line) = place.rsplit_once(':').filter(|(file, _)| file.contains(':'))?;
        let function = function.strip_prefix("function '").map(|name| name.trim_end_matches('\'').to_owned());
        Some(Frame { file: file.to_owned(), line: line.parse().ok(), function })
    };
    stack.lines().filter_map(frame).collect()
}
