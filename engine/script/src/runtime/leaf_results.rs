//! What the result of a leaf's function means.

use mlua::Value;
use starloom_behavior::Status;

use super::vm::Vm;
use crate::sandbox::{Fault, key_name, kind_of};
use crate::tree::AmountOption;

type LeafResult<T> = Result<T, Box<Fault>>;

#[inline]
pub(super) fn condition(vm: &Vm, value: &Value) -> LeafResult<bool> {
    match value {
        Value::Nil => Ok(false),
        Value::Boolean(holds) => Ok(*holds),
        other => match status(vm, other) {
            Some(Status::Running) => refuse("a condition cannot return bt.RUNNING; make it an action"),
            status => Ok(status != Some(Status::Failure)),
        },
    }
}

#[inline]
pub(super) fn action(vm: &Vm, value: &Value) -> LeafResult<Status> {
    const WANTED: &str = "bt.SUCCESS, bt.FAILURE, bt.RUNNING, true, false or nothing";
    match value {
        Value::Nil => Ok(Status::Success),
        Value::Boolean(succeeded) => Ok((*succeeded).into()),
        other => match status(vm, other) {
            Some(status) => Ok(status),
            None => refuse(format!("an action must return {WANTED}, not {}", kind_of(other))),
        },
    }
}

pub(super) fn score(_: &Vm, value: &Value) -> LeafResult<Option<f64>> {
    match value {
        Value::Nil | Value::Boolean(false) => Ok(None),
        Value::Integer(score) => Ok(Some(*score as f64)),
        Value::Number(score) if score.is_nan() => refuse("a score must be a number or nil, not NaN"),
        Value::Number(score) => Ok(Some(*score)),
        other => refuse(format!("a score must be a number or nil, not {}", kind_of(other))),
    }
}

/// Whether a scope's `start` lets its child run.
pub(super) fn admission(vm: &Vm, value: &Value) -> LeafResult<bool> {
    Ok(value.as_boolean() != Some(false) && status(vm, value) != Some(Status::Failure))
}

pub(super) fn amount(option: AmountOption, value: &Value) -> LeafResult<u32> {
    option.read(value).map(Ok).unwrap_or_else(|| {
        let given = if value.is_number() || value.is_integer() { key_name(value) } else { kind_of(value).to_owned() };
        refuse(format!("the function of `{}` must return {}, not {given}", option.key(), option.wanted()))
    })
}

/// For a function whose result means nothing.
pub(super) fn ignored(_: &Vm, (): &()) -> LeafResult<()> {
    Ok(())
}

/// The status that a value names, if it is one of `bt`'s.
#[inline]
fn status(vm: &Vm, value: &Value) -> Option<Status> {
    let address = value.as_string()?.to_pointer();
    let place = vm.statuses.iter().position(|(_, known)| *known == address)?;
    Some([Status::Success, Status::Failure, Status::Running][place])
}

#[cold]
fn refuse<T>(message: impl Into<String>) -> LeafResult<T> {
    Err(Box::new(Fault::new(message)))
}
