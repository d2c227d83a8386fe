//! The globals that reach the match: `print`, `math.random`, `content`, `packs` and `settings`.

use mlua::Value;

use super::bindings::refuse;
use crate::copy::writing_steps;
use crate::sandbox::{key_name, suggestion};
use crate::{Arguments, Call, Data, limits};

/// How many copies of definitions a VM keeps.
const KEPT_DEFINITIONS: usize = 1024;

/// The arguments of a plain function, which has nothing before a colon.
fn arguments<A: Arguments>(call: &Call, name: &str) -> mlua::Result<A> {
    A::take(&|place| call.read(&call.values[place - 1])).map_err(|why| refuse(format!("{name}: {why}")))
}

pub(super) fn print(call: &Call) -> mlua::Result<Value> {
    let text = call.values[0].as_string().map(mlua::LuaString::to_string_lossy).unwrap_or_default();
    call.vm.sandbox.charge(text.len() as u64 / 64)?;
    call.shared.log(call.vm, || text.chars().take(limits::LINE_LENGTH).collect());
    Ok(Value::Nil)
}

pub(super) fn random(call: &Call) -> mlua::Result<Value> {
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

/// Trees ask for the same few definitions on every tick, so the copies are kept. A kept one costs the same steps.
pub(super) fn get(call: &Call) -> mlua::Result<Value> {
    let (name, id): (String, String) = arguments(call, "content.get")?;
    let (content, kind) = (call.shared.content(), kind(call, "content.get", &name)?);
    let Some(id) = content.current_id(&kind, &call.whole_id(&id)) else { return Ok(Value::Nil) };
    let (key, mut kept) = ((kind, id), call.vm.definitions.borrow_mut());
    if !kept.contains_key(&key) {
        if kept.len() >= KEPT_DEFINITIONS {
            kept.clear();
        }
        let definition = Data::from(content.json(&key.0, id).as_ref());
        kept.insert(key.clone(), (call.vm.write(call.shared, &definition, true)?, writing_steps(&definition)));
    }
    let (definition, steps) = &kept[&key];
    call.vm.sandbox.charge(*steps).map(|()| definition.clone())
}

pub(super) fn list(call: &Call) -> mlua::Result<Value> {
    let (name, tag): (String, Option<String>) = arguments(call, "content.list")?;
    let (content, kind) = (call.shared.content(), kind(call, "content.list", &name)?);
    let mut ids = content.ids(&kind);
    call.vm.sandbox.charge(ids.len() as u64)?;
    ids.retain(|&id| !content.is_hidden(&kind, id) && tag.as_ref().is_none_or(|tag| content.has_tag(&kind, id, tag)));
    ids.sort_unstable();
    call.write(&ids.into(), false)
}

/// One pack's version, or with no name, all of them.
pub(super) fn packs(call: &Call) -> mlua::Result<Value> {
    let content = call.shared.content();
    let version = |id: &str| content.pack(id).map(|pack| pack.version().to_string());
    let found: Data = match &call.values[0] {
        Value::Nil => content.pack_ids().into_iter().map(|id| (id, version(id))).collect(),
        name => version(&key_name(name)).into(),
    };
    call.write(&found, true)
}

/// One setting, or with no name, all of them. A library sees its own pack's over its caller's.
pub(super) fn settings(call: &Call) -> mlua::Result<Value> {
    let content = call.shared.content();
    let mut settings = content.settings(&call.pack());
    settings.extend(content.settings(call.file_pack()));
    if call.values[0].is_nil() {
        return call.write(&(&settings).into(), true);
    }
    let name = key_name(&call.values[0]);
    let missing =
        || refuse(format!("`{}` has no setting `{name}`{}", call.file_pack(), suggestion(&name, settings.keys())));
    call.write(&settings.get(&name).ok_or_else(missing)?.into(), true)
}
