//! The globals that reach the match: `print`, `require`, `math.random`, `content`, `packs` and `settings`.

use mlua::{Lua, Table, Value};

use super::link::{Link, refuse};
use crate::sandbox::{MATCH_HOOKS, key_name, suggestion, top_level_error};
use crate::{Arguments, Call, Data, limits};

/// Puts a match's hooks in a new sandbox.
pub(super) fn install(lua: &Lua, hooks: &Table, link: &Link) -> mlua::Result<()> {
    for ((hook, name), body) in MATCH_HOOKS.into_iter().zip([random, get, list, resolve, packs, settings]) {
        let guarded = move |call: &Call| match call.vm.sandbox.meter.is_top_level() {
            true => Err(top_level_error(name)),
            false => body(call),
        };
        hooks.set(hook, link.function(lua, 2, guarded)?)?;
    }
    hooks.set("print", link.function(lua, 1, print)?)?;
    hooks.set("require", link.function(lua, 1, require)?)
}

/// The arguments of a plain function, which has nothing before a colon.
fn arguments<A: Arguments>(call: &Call, name: &str) -> mlua::Result<A> {
    A::take(&|place| call.read(&call.values[place - 1])).map_err(|why| refuse(format!("{name}: {why}")))
}

fn print(call: &Call) -> mlua::Result<Value> {
    let text = call.values[0].as_string().map(mlua::LuaString::to_string_lossy).unwrap_or_default();
    call.vm.sandbox.charge(text.len() as u64 / 64)?;
    call.shared.log(call.vm, || text.chars().take(limits::LINE_LENGTH).collect());
    Ok(Value::Nil)
}

fn require(call: &Call) -> mlua::Result<Value> {
    // The file may or may not have run before, so what it does is free.
    let extra = call.shared.call_bill.extra.get();
    let module = call.vm.sandbox.require(&*call.shared.content(), &call.values[0]);
    call.shared.call_bill.extra.set(extra);
    module
}

fn random(call: &Call) -> mlua::Result<Value> {
    call.shared.gate.pass(|| "draw a random number".into()).map_err(refuse)?;
    let (low, high) = match arguments::<(Option<f64>, Option<f64>)>(call, "math.random")? {
        (None, None) => return Ok(Value::Number(call.random())),
        (Some(high), None) => (1.0, high.trunc()),
        (low, high) => (low.unwrap_or(1.0).trunc(), high.unwrap_or(1.0).trunc()),
    };
    if low > high {
        return Err(refuse(format!("math.random: there is no whole number from {low} to {high}")));
    }
    Ok(Value::Number((low + (call.random() * (high - low + 1.0)).floor()).min(high)))
}

fn kind(call: &Call, function: &str, name: &str) -> mlua::Result<String> {
    let content = call.shared.content();
    let kind = content.kind(name, call.file_pack()).or_else(|| content.kind(name, &call.pack()));
    kind.ok_or_else(|| refuse(format!("{function}: there is no kind `{name}`")))
}

fn get(call: &Call) -> mlua::Result<Value> {
    let (name, id): (String, String) = arguments(call, "content.get")?;
    let (question, mut kept) = ((call.file_pack(), name, id), call.vm.definitions.borrow_mut());
    let (definition, steps) = match kept.answer(&question) {
        Some(known) => known,
        None => {
            let kind = kind(call, "content.get", &question.1)?;
            let id = call.shared.content().current_id(&kind, &call.whole_id(&question.2));
            let Some(id) = id else { return Ok(Value::Nil) };
            kept.look_up(call, question, kind, id)?
        }
    };
    call.vm.sandbox.charge(steps).map(|()| definition)
}

fn list(call: &Call) -> mlua::Result<Value> {
    let (name, tag): (String, Option<String>) = arguments(call, "content.list")?;
    let (content, kind) = (call.shared.content(), kind(call, "content.list", &name)?);
    let ids = content.list(&kind, tag.as_deref());
    call.vm.sandbox.charge(ids.len() as u64)?;
    call.write(&ids.into(), false)
}

fn resolve(call: &Call) -> mlua::Result<Value> {
    let (name, id): (String, String) = arguments(call, "content.resolve")?;
    let kind = kind(call, "content.resolve", &name)?;
    call.write(&call.shared.content().current_id(&kind, &call.whole_id(&id)).into(), false)
}

/// One pack's version, or with no name, all of them.
fn packs(call: &Call) -> mlua::Result<Value> {
    let content = call.shared.content();
    let version = |id: &str| content.pack(id).map(|pack| pack.version().to_string());
    let found: Data = match &call.values[0] {
        Value::Nil => content.pack_ids().into_iter().map(|id| (id, version(id))).collect(),
        name => version(&key_name(name)).into(),
    };
    call.write(&found, true)
}

/// One setting, or with no name, all of them. A library sees its own pack's over its caller's.
fn settings(call: &Call) -> mlua::Result<Value> {
    let content = call.shared.content();
    let mut settings = content.settings(&call.pack());
    settings.extend(content.settings(call.file_pack()));
    if call.values[0].is_nil() {
        return call.write(&(&settings).into(), true);
    }
    let mut name = key_name(&call.values[0]);
    if !settings.contains_key(&name) {
        let declared = [call.file_pack(), call.pack().as_str()]
            .into_iter()
            .filter_map(|id| content.pack(id).map(|pack| pack.manifest()));
        let renamed = declared.flat_map(|manifest| &manifest.settings).find(|(_, it)| it.formerly.contains(&name));
        name = renamed.map_or(name, |(now, _)| now.clone());
    }
    let missing =
        || refuse(format!("`{}` has no setting `{name}`{}", call.file_pack(), suggestion(&name, settings.keys())));
    call.write(&settings.get(&name).ok_or_else(missing)?.into(), true)
}
