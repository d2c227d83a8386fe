//! What scripts have printed and what has gone wrong in them. None of it is state: a loaded match reports afresh.

use std::collections::BTreeMap;

use starloom_kinds::Id;
use starloom_pack::{Code, Diagnostic, Hash};

use super::{Shared, Stop, Vm};
use crate::limits;
use crate::sandbox::{Cause, Fault, caller, place, split_file};

/// Something that a match's scripts have to tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// A script's `print`.
    Log {
        /// When.
        tick: u64,
        /// The pack that the script ran as.
        pack: Id,
        /// The arguments, joined by tabs. It may hold control characters.
        message: String,
    },
    /// A fault that has not happened before in this version of its pack.
    Fault {
        /// When.
        tick: u64,
        /// What and where.
        diagnostic: Diagnostic,
    },
    /// A known fault has now happened 10, 100, 1,000... times.
    Repeated {
        /// When.
        tick: u64,
        /// Its first report.
        diagnostic: Diagnostic,
        /// How many times in all.
        count: u64,
    },
    /// The clock stopped a call.
    Stopped(Stop),
}

/// A fault's file, line and code. Its message may differ each time.
type Key = (String, Option<u32>, Code);

#[derive(Default)]
pub(crate) struct ScriptLog {
    pub output: Vec<Output>,
    known: BTreeMap<Key, Known>,
    /// The lines that each pack has printed in this tick.
    pub printed: BTreeMap<Id, u32>,
}

struct Known {
    diagnostic: Diagnostic,
    count: u64,
    /// The packs that its stack runs through, as they were.
    packs: Vec<(String, Option<Hash>)>,
}

impl ScriptLog {
    pub fn faults(&self) -> Vec<(Diagnostic, u64)> {
        self.known.values().map(|known| (known.diagnostic.clone(), known.count)).collect()
    }

    /// Lets the faults of changed packs be reported again.
    pub fn forget_changed(&mut self, hash: impl Fn(&str) -> Option<Hash>) {
        self.known.retain(|_, known| known.packs.iter().all(|(pack, was)| hash(pack) == *was));
    }
}

impl Shared {
    pub fn log(&self, vm: &Vm, message: impl FnOnce() -> String) {
        let mut log = self.log.borrow_mut();
        let printed = log.printed.entry(vm.pack).or_default();
        *printed = printed.saturating_add(1);
        if *printed <= limits::LOG_LINES {
            log.output.push(Output::Log { tick: self.tick(), pack: vm.pack, message: message() });
        } else if *printed == limits::LOG_LINES + 1 {
            drop(log);
            let mut fault = Fault::overrun(Cause::Log, "");
            caller(&vm.sandbox.lua).iter().for_each(|(file, line)| fault.or_at(file, Some(*line)));
            self.report(fault.diagnostic(&*self.content()));
        }
    }

    /// Reports the fault of a call. One that has no place gets that of `script`.
    #[cold]
    pub fn fault(&self, fault: &mut Fault, script: Id, call: u64) {
        fault.or_at(&script, None);
        if let Cause::Time(step) = fault.cause {
            self.log.borrow_mut().output.push(Output::Stopped(Stop { tick: self.tick(), call, step }));
        }
        let frame = fault.head().expect("it has just been given a place");
        self.last_fault.set(Some(format!("{} ({frame})", fault.message)));
        self.record((frame.file.clone(), frame.line, fault.code()), || fault.diagnostic(&*self.content()));
    }

    /// Says that a script no longer runs for `payer`.
    pub fn report_suspended(&self, payer: Id, script: Id, line: Option<u32>) {
        let overrun = format!("`{script}` has overrun {} times", limits::OVERRUNS);
        if payer == split_file(&script).0 {
            let message = format!("{overrun}, and is suspended until its pack changes");
            return self.report(place(
                Diagnostic::error(Code::ScriptSuspended, message),
                &script,
                line,
                &*self.content(),
            ));
        }
        let message = format!("{overrun} for `{payer}`, and is suspended for that pack alone until either changes");
        let help = "look at the arguments or params that it is given";
        self.report(Diagnostic::error(Code::ScriptSuspended, message).with_help(help).in_pack(payer.as_str()));
    }

    /// Reports a warning at the line that is calling the engine. What follows a semicolon is its help.
    pub fn warn(&self, vm: &Vm, code: Code, message: impl FnOnce() -> String) {
        self.warn_about("", vm, code, message);
    }

    /// The same, once for each `subject`, where one line of a library may meet several.
    pub fn warn_about(&self, subject: &str, vm: &Vm, code: Code, message: impl FnOnce() -> String) {
        let Ok((file, line)) = caller(&vm.sandbox.lua) else { return };
        self.record(([file.as_str(), subject].concat(), Some(line), code), || {
            let text = message();
            let (message, help) = text.split_once("; ").map_or((&*text, None), |(message, help)| (message, Some(help)));
            let warning = Diagnostic { help: help.map(Into::into), ..Diagnostic::warning(code, message) };
            place(warning, &file, Some(line), &*self.content())
        });
    }

    /// Reports a problem that has its place.
    pub fn report(&self, diagnostic: Diagnostic) {
        let [pack, file] = [&diagnostic.pack, &diagnostic.file].map(|part| part.as_deref().unwrap_or_default());
        self.record((format!("{pack}:{file}"), diagnostic.line, diagnostic.code), || diagnostic);
    }

    fn record(&self, key: Key, diagnostic: impl FnOnce() -> Diagnostic) {
        // A warning comes while the host is borrowed, so the tick is not asked of that.
        let (tick, log) = (self.watchdog.tick(), &mut *self.log.borrow_mut());
        let known = log.known.entry(key).or_insert_with(|| {
            let (diagnostic, content) = (diagnostic(), self.content());
            let packs = diagnostic.stack.iter().filter_map(|frame| Some(frame.split_once(':')?.0));
            let hashed = |pack: &str| (pack.to_owned(), content.pack(pack).map(|pack| pack.hash()));
            Known { packs: packs.chain(diagnostic.pack.as_deref()).map(hashed).collect(), count: 0, diagnostic }
        });
        known.count += 1;
        if known.count == 1 {
            log.output.push(Output::Fault { tick, diagnostic: known.diagnostic.clone() });
        } else if known.diagnostic.is_error() && known.count == 10_u64.pow(known.count.ilog10()) {
            log.output.push(Output::Repeated { tick, diagnostic: known.diagnostic.clone(), count: known.count });
        }
    }
}
