//! Printing. Color is dropped where the stream is not a terminal, and a failure to print never stops a command.
//!
//! Text that comes from a pack must pass through [`printable`] first.

use std::fmt::Arguments;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish};
use starloom_pack::{Error, printable};

/// For what went well.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
/// For errors.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// For warnings.
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
/// For names and things to type.
pub const BOLD: Style = Style::new().bold();
/// For details.
pub const DIM: Style = Style::new().dimmed();

/// Prints a line of a command's result, on standard output.
macro_rules! say {
    () => { say!("") };
    ($($format:tt)+) => { $crate::output::to_stdout(format_args!($($format)+)) };
}

/// Prints a line that is not the result, such as progress or a problem, on standard error.
macro_rules! note {
    () => { note!("") };
    ($($format:tt)+) => { $crate::output::to_stderr(format_args!($($format)+)) };
}

/// The first failure to write to standard output, after which nothing more is written there.
static STDOUT_ERROR: OnceLock<std::io::Error> = OnceLock::new();

/// Use `say!`.
pub fn to_stdout(line: Arguments) {
    write_unless_closed(|| anstream::stdout().write_all(format!("{line}\n").as_bytes()));
}

/// Use `note!`.
pub fn to_stderr(line: Arguments) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Prints `value` as one line of JSON, flushed at once.
pub fn json(value: &impl serde::Serialize) {
    write_unless_closed(|| {
        let text = serde_json::to_string(value)?;
        // JSON leaves these controls raw, and some terminals obey them.
        let is_control = |c| ('\u{7f}'..='\u{9f}').contains(&c);
        let mut line = String::with_capacity(text.len() + 1);
        for c in text.chars() {
            if is_control(c) { line += &format!("\\u{:04x}", c as u32) } else { line.push(c) }
        }
        std::io::stdout().write_all((line + "\n").as_bytes())
    });
}

/// Prints the error that stopped a command.
pub fn failure(error: &Error, as_json: bool) {
    if as_json {
        let Error { message, help, diagnostics } = error;
        json(&serde_json::json!({ "event": "error", "message": message, "help": help, "diagnostics": diagnostics }));
    }
    crate::print::diagnostics(&error.diagnostics);
    note!("{BAD}error{BAD:#}: {}", printable(&error.message));
    if let Some(help) = &error.help {
        note!("{BOLD}help{BOLD:#}: {}", printable(help));
    }
}

/// A path that is safe to print.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// Shows on a terminal that work of unknown length goes on, until it is dropped.
pub fn spinner(activity: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(activity).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Whether standard output can no longer be written, as when its reader or its terminal has gone.
pub fn is_closed() -> bool {
    STDOUT_ERROR.get().is_some()
}

/// An error if some of the result was lost. A reader that left, such as `head`, had all that it wanted.
pub fn check_written() -> Result<(), Error> {
    match STDOUT_ERROR.get() {
        Some(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

fn write_unless_closed(write: impl FnOnce() -> std::io::Result<()>) {
    if !is_closed()
        && let Err(error) = write()
    {
        _ = STDOUT_ERROR.set(error);
    }
}
