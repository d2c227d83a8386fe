//! What a declared function knows of the script that is calling it.

use mlua::Value;
use starloom_kinds::{EntityId, Id};
use starloom_pack::Code;

use super::Arguments;
use crate::Data;
use crate::copy::{COPY_SURCHARGE, Reader, SCALAR_STEPS, entity_of, scalar, writing_steps};
use crate::runtime::{Crowd, Shared, Vm};
use crate::sandbox::{caller, split_file, whole_id};

/// A call from a script into the engine.
pub struct Call<'a> {
    pub(crate) shared: &'a Shared,
    pub(crate) vm: &'a Vm,
    /// Whose field is read. The sandbox's own Lua gives it by id, which is quicker than a handle.
    pub(crate) subject: Option<EntityId>,
    /// The arguments, of which a method's first is the entity or the game.
    pub(crate) values: &'a [Value],
}

impl Call<'_> {
    /// What [`warn`](Self::warn) costs a pack's budget.
    pub const WARNING_STEPS: u64 = 50;

    /// The pack that the script runs as.
    pub fn pack(&self) -> Id {
        self.vm.pack
    }

    /// A bare id or file path, as one of the pack whose file makes the call. A whole one stays as it is, whichever
    /// pack it names, because scripts hand whole ids to each other.
    pub fn whole_id(&self, id: &str) -> String {
        whole_id(id, || self.file_pack())
    }

    /// Whether it is made for the inspector, and so must leave no trace.
    pub fn is_read_only(&self) -> bool {
        self.shared.gate.is_shut.get()
    }

    /// The pack that has asked for the running call, and pays for it.
    pub fn payer(&self) -> Id {
        self.shared.call_bill.payer.get()
    }

    /// Counts work against the pack's budget alone, and not against the limit of one call.
    #[inline]
    pub fn bill(&self, steps: u64) {
        self.shared.call_bill.add(steps);
    }

    /// Whether `pack` would have to pay for this call's searches meeting its entities: the game's own scripts cannot
    /// know what a mod will spawn.
    pub fn can_bill_crowd_of(&self, pack: Id) -> bool {
        !self.shared.is_game(pack) && self.shared.is_game(self.payer())
    }

    /// Notes one search through a crowd.
    pub fn bill_crowd(&self, crowd: Crowd) {
        self.shared.call_bill.add_crowd(crowd);
    }

    /// Leaves the time so far out of the call's limit, after work that the engine does once for all.
    pub fn restart_clock(&self) {
        self.vm.sandbox.meter.restart_clock();
    }

    /// Warns, once, at the calling line. What follows a semicolon in the message is its help.
    pub fn warn(&self, code: Code, message: impl FnOnce() -> String) {
        self.bill(Self::WARNING_STEPS);
        self.shared.warn(self.vm, code, message);
    }

    /// Counts work against the call's limit and the pack's budget. Pass an error on: the script is over.
    #[inline]
    pub fn charge(&self, steps: u64) -> Result<(), String> {
        self.vm.sandbox.charge(steps).map_err(|error| error.to_string())
    }

    /// The next number of the script's `math.random`, from 0 up to but not including 1.
    pub fn random(&self) -> f64 {
        self.vm.random(self.shared)
    }

    /// The pack whose file makes the call.
    pub(crate) fn file_pack(&self) -> &'static str {
        caller(&self.vm.sandbox.lua).map_or(self.vm.pack.as_str(), |(file, _)| split_file(file.as_str()).0)
    }

    /// The entity before the dot or the colon.
    #[inline]
    pub(crate) fn entity(&self) -> Result<EntityId, String> {
        self.subject.or_else(|| self.receiver()).ok_or_else(|| "call it with a colon".into())
    }

    fn receiver(&self) -> Option<EntityId> {
        let (handle, running_agent) = (self.values.first()?.as_table()?, self.shared.running_agent.get());
        if handle.to_pointer() == running_agent.handle { Some(running_agent.entity) } else { entity_of(handle) }
    }

    pub(crate) fn expect_game(&self) -> Result<(), String> {
        let is_game = self.values.first().and_then(Value::as_table) == Some(&self.vm.game);
        if is_game { Ok(()) } else { Err("call it with a colon".into()) }
    }

    pub(crate) fn arguments<A: Arguments>(&self) -> Result<A, String> {
        A::take(&|place| self.values.get(place).map_or(Ok(Data::Nil), |value| self.read(value)))
    }

    #[inline]
    pub(crate) fn read(&self, value: &Value) -> Result<Data, String> {
        match scalar(value) {
            Some(data) => self.charge(SCALAR_STEPS).map(|()| data),
            None => self.copy(value),
        }
    }

    fn copy(&self, value: &Value) -> Result<Data, String> {
        let mut reader = Reader::new();
        let data = reader.read(value);
        self.bill(COPY_SURCHARGE * reader.steps());
        self.charge(reader.steps())?;
        data
    }

    #[inline]
    pub(crate) fn write(&self, data: &Data, frozen: bool) -> mlua::Result<Value> {
        let steps = writing_steps(data);
        self.bill(COPY_SURCHARGE * steps);
        self.vm.sandbox.charge(steps)?;
        self.vm.write(self.shared, data, frozen)
    }
}
