//! The lines that scripts and the console have written.

use std::collections::VecDeque;

use bevy::prelude::Resource;
use starloom_client::toolkit::parts;
use starloom_kinds::Id;
use starloom_pack::printable;
use starloom_sim::Report;

/// Older lines are dropped.
const MAX_LINES: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Print,
    /// What a script has printed in a replay against an edit.
    Replay,
    Fault,
    /// What was typed into the console.
    Input,
    Output,
}

pub struct Line {
    pub tick: u64,
    pub pack: Id,
    pub kind: LineKind,
    pub text: String,
}

#[derive(Resource, Default)]
pub struct Log(VecDeque<Line>);

impl Log {
    pub fn write(&mut self, tick: u64, pack: Id, kind: LineKind, text: &str) {
        for line in parts::brief(text).lines() {
            if self.0.len() == MAX_LINES {
                self.0.pop_front();
            }
            self.0.push_back(Line { tick, pack, kind, text: printable(&line.replace('\t', "  ")).into() });
        }
    }

    pub fn report(&mut self, report: &Report) {
        match report {
            Report::Log { tick, pack, message } => self.write(*tick, *pack, LineKind::Print, message),
            Report::Fault { tick, diagnostic, count } => {
                let line = diagnostic.line.map(|line| format!(":{line}")).unwrap_or_default();
                let place = diagnostic.file.as_ref().map(|file| format!("{file}{line}: ")).unwrap_or_default();
                let times = if *count > 1 { format!(" ({count} times)") } else { String::new() };
                let pack = diagnostic.pack.as_deref().unwrap_or_default().into();
                self.write(*tick, pack, LineKind::Fault, &format!("{place}{}{times}", diagnostic.message));
            }
        }
    }

    /// The lines of one pack or of all, that hold every word of `search`.
    pub fn find(&self, pack: Option<Id>, search: &str) -> Vec<&Line> {
        let search = search.to_lowercase();
        let is_found = |line: &&Line| search.is_empty() || parts::matches(&line.text.to_lowercase(), &search);
        self.0.iter().filter(|line| pack.is_none_or(|pack| pack == line.pack)).filter(is_found).collect()
    }
}

#[cfg(test)]
mod tests {
    use starloom_pack::Diagnostic;

    use super::*;

    #[track_caller]
    fn check(log: &Log, pack: Option<&str>, search: &str, expected: &[&str]) {
        assert_eq!(log.find(pack.map(Id::from), search).iter().map(|line| &line.text).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn the_log_is_filtered_by_pack_and_by_words() {
        let mut log = Log::default();
        log.report(&Report::Log { tick: 1, pack: "a".into(), message: "Red\twins\nagain".into() });
        let diagnostic = Diagnostic::error(starloom_pack::Code::ScriptError, "no red")
            .in_pack("b")
            .in_file("x.luau")
            .at_line("\n\n", 2);
        log.report(&Report::Fault { tick: 2, diagnostic, count: 10 });
        check(&log, Some("a"), "", &["Red  wins", "again"]);
        check(&log, None, "RED", &["Red  wins", "x.luau:2: no red (10 times)"]);
        check(&log, Some("b"), "wins", &[]);
    }

    #[test]
    fn the_oldest_lines_make_room() {
        let mut log = Log::default();
        (0..=MAX_LINES).for_each(|number| log.write(0, "a".into(), LineKind::Print, &format!("<{number}>")));
        check(&log, None, "<0>", &[]);
        check(&log, None, "<1>", &["<1>"]);
    }
}
