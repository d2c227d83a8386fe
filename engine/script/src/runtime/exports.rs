//! Calls from one pack's VM into another's: `game:call` and `game:call_script`.

use mlua::{Function, MultiValue, Value};
use starloom_kinds::Id;

use super::link::refuse;
use super::programs::{BoundScript, Programs, hand_over};
use super::{Scripts, Shared};
use crate::copy::Reader;
use crate::sandbox::{Fault, is_lua, kind_of, return_line, split_file, suggestion};
use crate::{Call, limits};

impl Programs {
    fn export(&self, shared: &Shared, asked: &str, name: &str) -> Result<(&BoundScript, &Function), String> {
        let content = shared.content();
        let ids = ["mode", "rule"].map(|kind| (kind, content.current_id(kind, asked)));
        let named = self.all.iter().filter(|program| ids.contains(&(program.kind, Some(program.id))));
        if let Some(found) =
            named.clone().find_map(|program| Some((&program.script, program.handlers.exports.get(name)?)))
        {
            return Ok(found);
        }
        Err(match named.clone().next() {
            Some(_) => {
                let exports = named.flat_map(|program| program.handlers.exports.keys());
                format!("`{asked}` exports no `{name}`{}", suggestion(name, exports))
            }
            None => {
                let running = self.all.iter().map(|program| program.id.as_str());
                format!("no mode or rule `{asked}` is running{}", suggestion(asked, running))
            }
        })
    }
}

impl Scripts {
    /// The running mode and rules that have an export of this name, each with its kind.
    pub fn exporters(&self, name: &str) -> Vec<(&'static str, Id)> {
        let programs = self.shared.programs();
        programs.all.iter().filter(|it| it.handlers.exports.contains_key(name)).map(|it| (it.kind, it.id)).collect()
    }
}

pub(super) fn call_export(call: &Call) -> mlua::Result<MultiValue> {
    let shared = call.shared;
    let (id, name): (String, String) = call.expect_game().and_then(|()| call.arguments()).map_err(refuse)?;
    let (id, content, programs) = (call.whole_id(&id), shared.content(), shared.programs());
    let target = content.pack(split_file(&id).0).map_or(split_file(&id).0, |pack| pack.id());
    let reaches = |pack: &str| pack == target || content.depends_on(pack, target);
    if !reaches(&call.pack()) && !reaches(call.file_pack()) {
        return Err(refuse(format!("`{target}` is not a loaded dependency of `{}`", call.pack())));
    }
    let (script, function) = programs.export(shared, &id, &name).map_err(refuse)?;
    call_across(call, script, function, &call.values[3..], || format!("`{name}` of `{id}`"))
}

/// A pack that declares a kind or a field may call the scripts that its dependents put there.
pub(super) fn call_script(call: &Call) -> mlua::Result<MultiValue> {
    let name: String = call.expect_game().and_then(|()| call.arguments()).map_err(refuse)?;
    let (shared, content, name, own) = (call.shared, call.shared.content(), call.whole_id(&name), call.pack());
    let (target, path) = split_file(&name);
    let pack = content
        .pack(target)
        .filter(|pack| own == pack.id() || content.depends_on(pack.id(), &own) || content.depends_on(&own, pack.id()));
    let pack = pack.ok_or_else(|| refuse(format!("`{target}` neither depends on `{own}` nor is its dependency")))?;
    let found = pack.find(path).ok().filter(|found| is_lua(found.file));
    let script = found.and_then(|it| BoundScript::new(shared, Id::from(&format!("{}:{}", pack.id(), it.file.path()))));
    let script = script.ok_or_else(|| refuse(format!("there is no script `{name}`")))?;
    call.vm.sandbox.charge(50)?;
    // The file may or may not have run before, so what it does is free unless it fails.
    let extra = shared.call_bill.extra.get();
    let loaded = script.vm.sandbox.load(&*content, script.file);
    shared.call_bill.extra.set(extra);
    match loaded {
        Ok(Value::Function(function)) => {
            call_across(call, &script, &function, &call.values[2..], || format!("`{name}`"))
        }
        Ok(other) => {
            let mut fault = Fault::new(format!("the script must return a function, not {}", kind_of(&other)));
            fault.or_at(&script.file, return_line(&script.file, &*content));
            shared.fault(&mut fault, script.file, 0);
            Err(refuse(format!("`{name}` must return a function, not {}", kind_of(&other))))
        }
        Err(mut fault) => {
            shared.fault(&mut fault, script.file, 0);
            call.vm.sandbox.charge(if fault.is_overrun() { limits::STEPS / 2 } else { 1_000 })?;
            Err(refuse(format!("`{name}` failed")))
        }
    }
}

/// The function has a limit of its own, so that no pack can make another overrun; its caller pays after.
fn call_across(
    call: &Call,
    script: &BoundScript,
    function: &Function,
    arguments: &[Value],
    name: impl Fn() -> String,
) -> mlua::Result<MultiValue> {
    let shared = call.shared;
    if shared.call_depth.get() >= limits::NESTING {
        return Err(refuse(format!("exports call each other more than {} deep", limits::NESTING)));
    }
    let arguments = arguments.iter().map(|value| call.read(value)).collect::<Result<Vec<_>, _>>().map_err(refuse)?;
    shared.raise_fence(script.vm.pack);
    let mut ran = false;
    shared.call_depth.update(|depth| depth + 1);
    let results = script.run(shared, &shared.budgets.account(call.payer()), function, |vm| {
        ran = true;
        let copies = arguments.iter().map(|argument| hand_over(shared, vm, argument));
        let copies =
            [Ok(Value::Table(vm.game.clone()))].into_iter().chain(copies).collect::<mlua::Result<MultiValue>>()?;
        let (results, mut reader) = (function.call::<MultiValue>(copies)?, Reader::new());
        let copied = results.iter().map(|value| reader.read(value)).collect::<Result<Vec<_>, _>>();
        copied.map_err(|why| refuse(format!("the result of {} cannot be passed on: {why}", name())))
    });
    shared.call_depth.update(|depth| depth - 1);
    // An export that has overrun must leave its caller the steps to deal with that.
    let spent = if ran { script.vm.sandbox.meter.spent().min(limits::STEPS) } else { 0 };
    let charged = if results.is_some() { spent } else { spent.min(limits::STEPS / 8) };
    shared.call_bill.add(spent - charged);
    call.vm.sandbox.charge(20 + charged)?;
    let results =
        results.ok_or_else(|| refuse(format!("{} {}", name(), if ran { "failed" } else { "is suspended" })))?;
    results.iter().map(|result| call.write(result, false)).collect()
}
