//! A line of Lua, run as a pack in the running match.

use mlua::MultiValue;
use mlua::chunk::ChunkMode;
use starloom_kinds::{EntityId, Id};

use super::blackboard::show;
use super::{Output, Scripts, Stop};
use crate::compile;
use crate::sandbox::{CallLimits, Cause, suggestion};

/// The bytes that a line may have.
const LONGEST_LINE: usize = 10_000;
/// The values that are shown of those that a line gives.
const MAX_RESULTS: usize = 20;

impl Scripts {
    /// Runs an expression or statements as `pack`, with `game` and `agent` in scope, on the budget of any other call.
    /// It gives the values, or the error, as text. An error is not counted against the pack.
    pub fn console(&mut self, pack: Id, agent: Option<EntityId>, line: &str) -> Result<String, String> {
        let (shared, content) = (&*self.shared, self.shared.content());
        if content.pack(&pack).is_none() {
            return Err(format!("there is no pack `{pack}`{}", suggestion(&pack, content.pack_ids())));
        } else if line.len() > LONGEST_LINE {
            return Err(format!("a line is at most {LONGEST_LINE} bytes long"));
        }
        let after = |lead: &str| compile(&format!("local game, agent = ...; {lead}{line}")).map_err(|it| it.message);
        let script = after("return ").or_else(|_| after(""))?;
        // As if it were a file among the pack's scripts, so that bare ids and `require` mean what they do there.
        let (vm, file) = (shared.vm(pack), Id::from(&format!("{pack}:scripts/console")));
        let (call, stop_at) = shared.watchdog.admit(pack, file).ok_or("the console is suspended")?;
        let lua = &vm.sandbox.lua;
        shared.call_bill.open(pack);
        let values = vm.sandbox.meter.run(lua, CallLimits { stop_at, ..CallLimits::CALL }, || {
            let agent = agent.map(|entity| vm.handle(shared, entity)).transpose()?;
            let chunk = lua.load(&*script.bytecode).set_name(format!("={file}")).set_mode(ChunkMode::Binary);
            chunk.call::<MultiValue>((&vm.game, agent))
        });
        let values = values.map_err(|fault| {
            if let Cause::Time(step) = fault.cause {
                shared.log.borrow_mut().output.push(Output::Stopped(Stop { tick: shared.tick(), call, step }));
            }
            fault.message
        })?;
        Ok(values.iter().take(MAX_RESULTS).map(|value| show(&vm, value).to_string()).collect::<Vec<_>>().join(", "))
    }
}
