//! Tells one scope from another by its functions, so that an edit never gives one's `finish` another's run.

use mlua::{Function, Table, Value};
use starloom_behavior::Signature;
use starloom_pack::Hash;

use crate::sandbox::key_name;

/// The strings that the functions have captured are their subject. A trial run has no `natives` to ask, and no edits.
pub(super) fn signature<'a>(natives: &Table, functions: impl Iterator<Item = &'a Value>) -> mlua::Result<Signature> {
    let Some(source_of) = natives.raw_get::<Option<Function>>("source_of")? else { return Ok(Signature::default()) };
    let get_upvalue: Function = natives.raw_get("get_upvalue")?;
    let (mut code, mut subject) = (Vec::new(), Vec::new());
    for function in functions {
        code.extend(source_of.call::<Option<String>>(function)?);
        for index in 1_u32.. {
            match get_upvalue.call::<(Value, Value)>((function, index)) {
                Ok((_, Value::Nil)) | Err(_) => break,
                Ok((value @ Value::String(_), _)) => subject.push(key_name(&value)),
                Ok((value, _)) => code.push(key_name(&value)),
            }
        }
    }
    let short = |parts: &[String]| {
        let [a, b, c, d, ..] = Hash::of_parts(parts).0;
        u32::from_le_bytes([a, b, c, d])
    };
    Ok(Signature { code: short(&code), subject: short(&subject) })
}
