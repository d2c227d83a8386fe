//! A line of Lua, run as a pack in the running match.

use mlua::MultiValue;
use starloom_kinds::{EntityId, Id};

use super::blackboard::show;
use super::expression::{FILE, check_length, compile_typed};
use super::{Output, Scripts, Stop, Vm};
use crate::Script;
use crate::sandbox::{CallLimits, Cause, ReadErrorKind};

/// The values that are shown of those that a line gives.
const MAX_RESULTS: usize = 20;

impl Scripts {
    /// Runs an expression or statements as `pack`, with `game` and `agent` in scope, on the budget of any other call.
    /// It gives the values, or the error, as text. An error is not counted against the pack.
    pub fn console(&mut self, pack: Id, agent: Option<EntityId>, line: &str) -> Result<String, String> {
        let (shared, script) = (&*self.shared, self.compile_line(pack, line)?);
        let (vm, file) = (shared.vm(pack), Id::from(&format!("{pack}{FILE}")));
        let (call, stop_at) = shared.watchdog.admit(pack, file).ok_or("the console is suspended")?;
        shared.call_bill.open(pack);
        let limits = CallLimits { stop_at, ..CallLimits::CALL };
        let answer = vm.sandbox.meter.run(&vm.sandbox.lua, limits, || self.answer(&vm, &script, agent));
        answer.map_err(|fault| {
            if let Cause::Time(step) = fault.cause {
                shared.log.borrow_mut().output.push(Output::Stopped(Stop { tick: shared.tick(), call, step }));
            }
            fault.message
        })
    }

    /// Answers a line as the [`console`](Self::console) would, and changes nothing. It gives nothing for one that writes.
    pub fn console_if_read_only(
        &mut self,
        pack: Id,
        agent: Option<EntityId>,
        line: &str,
    ) -> Option<Result<String, String>> {
        let script = match self.compile_line(pack, line) {
            Ok(script) => script,
            Err(why) => return Some(Err(why)),
        };
        let vm = self.shared.vm(pack);
        let (answer, printed) = self.read_only_printing(&vm, || self.answer(&vm, &script, agent));
        if answer.as_ref().is_err_and(|error| matches!(error.kind, ReadErrorKind::Writes | ReadErrorKind::Loads)) {
            return None;
        }
        self.shared.log.borrow_mut().output.extend(printed);
        Some(answer.map_err(|error| error.message))
    }

    fn compile_line(&self, pack: Id, line: &str) -> Result<Script, String> {
        self.check_pack(pack).and(check_length(line))?;
        compile_typed("return ", line).or_else(|_| compile_typed("", line))
    }

    fn answer(&self, vm: &Vm, script: &Script, agent: Option<EntityId>) -> mlua::Result<String> {
        let (values, _) = self.call_typed::<MultiValue>(vm, script.bytecode_for(&vm.sandbox), agent, false)?;
        Ok(values.iter().take(MAX_RESULTS).map(|value| show(vm, value).to_string()).collect::<Vec<_>>().join(", "))
    }
}
