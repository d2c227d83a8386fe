//! Decides whether a call may run and on what terms: suspends scripts that keep overrunning, and stops a call in a
//! replay where the clock stopped it in the recording.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use starloom_kinds::Id;
use starloom_pack::Hash;

use crate::sandbox::split_file;
use crate::state::Overruns;
use crate::{Content, limits};

/// A call that the clock stopped. Nothing else that scripts do depends on the machine, so a recording
/// holds it as a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    /// The tick that it happened in.
    pub tick: u64,
    /// Which call of that tick it was, counted from 1.
    pub call: u64,
    /// The step at which it was stopped.
    pub step: u64,
}

#[derive(Default)]
pub(crate) struct ScriptWatchdog {
    tick: Cell<u64>,
    /// The calls that this tick has had.
    calls: Cell<u64>,
    /// Whether there is any overrun or expected stop. Usually there is none, and nothing is looked up.
    is_alert: Cell<bool>,
    /// By the pack that asked for the calls, and the script. One pack's bad arguments stop a script for it alone.
    overruns: RefCell<BTreeMap<(Id, Id), Overruns>>,
    stops: RefCell<BTreeMap<(u64, u64), u64>>,
}

impl ScriptWatchdog {
    pub fn begin_tick(&self, tick: u64) {
        self.tick.set(tick);
        self.calls.set(0);
        self.stops.borrow_mut().retain(|&(due, _), _| due >= tick);
        self.is_alert.set(!self.overruns.borrow().is_empty() || !self.stops.borrow().is_empty());
    }

    /// The number of the next call and the step at which a replay stops it, unless `script` is suspended for `payer`.
    #[inline]
    pub fn admit(&self, payer: Id, script: Id) -> Option<(u64, u64)> {
        let call = self.calls.get() + 1;
        self.calls.set(call);
        if self.is_alert.get() {
            self.stop_at(payer, script, call).map(|step| (call, step))
        } else {
            Some((call, u64::MAX))
        }
    }

    #[cold]
    fn stop_at(&self, payer: Id, script: Id, call: u64) -> Option<u64> {
        let stop_at = self.stops.borrow().get(&(self.tick.get(), call)).map_or(u64::MAX, |&step| step.max(1));
        if self.is_suspended(payer, script) { None } else { Some(stop_at) }
    }

    pub fn is_suspended(&self, payer: Id, script: Id) -> bool {
        self.overruns.borrow().get(&(payer, script)).is_some_and(|overruns| overruns.count >= limits::OVERRUNS)
    }

    pub fn tick(&self) -> u64 {
        self.tick.get()
    }

    pub fn calls(&self) -> u64 {
        self.calls.get()
    }

    pub fn count_from(&self, calls: u64) {
        self.calls.set(calls);
    }

    pub fn expect_none(&self) {
        self.stops.take();
    }

    pub fn expect(&self, stop: Stop) {
        self.stops.borrow_mut().insert((stop.tick, stop.call), stop.step);
        self.is_alert.set(true);
    }

    /// Counts an overrun. Returns whether it is the one that suspends the script.
    pub fn count_overrun(&self, payer: Id, script: Id, content: &dyn Content) -> bool {
        self.is_alert.set(true);
        let mut overruns = self.overruns.borrow_mut();
        let new = || Overruns { count: 0, code: code_of_both(payer, script, content) };
        let record = overruns.entry((payer, script)).or_insert_with(new);
        record.count += 1;
        record.count == limits::OVERRUNS
    }

    /// Gives a clean record to the scripts whose packs have changed, or to all.
    pub fn pardon(&self, content: &dyn Content, everyone: bool) {
        let stays = |&(payer, script): &(Id, Id), overruns: &mut Overruns| {
            !everyone && overruns.code == code_of_both(payer, script, content)
        };
        self.overruns.borrow_mut().retain(stays);
    }

    pub fn overruns(&self) -> BTreeMap<(Id, Id), Overruns> {
        self.overruns.borrow().clone()
    }

    pub fn restore(&self, overruns: &BTreeMap<(Id, Id), Overruns>) {
        self.overruns.replace(overruns.clone());
        self.is_alert.set(true);
    }
}

fn code_of_both(payer: Id, script: Id, content: &dyn Content) -> Hash {
    let own = code_hash(&script, content);
    if payer == split_file(&script).0 { own } else { Hash::of_parts([own, code_hash(&payer, content)]) }
}

/// The hash of a pack, or of a script's, and of its dependencies, since a fault may lie in a library. Their settings
/// count too.
pub(super) fn code_hash(pack_or_script: &str, content: &dyn Content) -> Hash {
    let own = pack_or_script.split(':').next().unwrap_or_default();
    let ids = content.pack_ids().into_iter().filter(|&id| id == own || content.depends_on(own, id));
    let part = |id| {
        Some([content.pack(id)?.hash().as_ref(), Json::from(content.settings(id)).to_string().as_bytes()].concat())
    };
    Hash::of_parts(ids.filter_map(part))
}
