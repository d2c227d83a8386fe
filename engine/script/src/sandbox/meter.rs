//! Counts the steps, time and memory of the call that a VM is running, and stops it when it overruns.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use mlua::Lua;

use super::fault::{Cause, Fault};
use super::key_heap::KeyHeaps;
use super::stopwatch::Stopwatch;
use super::write_gate::WriteGate;
use crate::limits;

/// The steps between looks at memory.
const STRIDE: u64 = 16;

/// One look in so many also reads the clock, which costs more than the steps between two.
const LOOKS_PER_READING: u32 = 8;

/// A VM that holds more bytes than this can do so much in one step that every look reads the clock.
const LARGE: usize = 16 << 20;

/// Over many ticks, work that steps do not count may take one part in so many of a call's time limit in each.
const TICK_SHARE: u32 = 100;

/// What a step may take on a slow machine. Only a call's time beyond that is work that steps do not count.
const SLOW_STEP: Duration = Duration::from_nanos(100);

/// How a call is run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallLimits {
    /// Whether it is a file's top level, which must not reach the match.
    pub top_level: bool,
    /// The step at which the clock stopped this call in the match that is being replayed.
    pub stop_at: u64,
    /// The step of the first look at the limits.
    pub first_look: u64,
}

impl CallLimits {
    pub const CALL: Self = Self { top_level: false, stop_at: u64::MAX, first_look: STRIDE };
    /// For the engine's own Lua, which no limit stops.
    pub const FREE: Self = Self { first_look: u64::MAX, ..Self::CALL };
    pub const TOP_LEVEL: Self = Self { top_level: true, ..Self::CALL };
}

#[derive(Clone, Copy)]
struct Frame {
    limits: CallLimits,
    number: u64,
    looks: u32,
    stopwatch: Stopwatch,
}

pub(crate) struct Meter {
    steps: Cell<u64>,
    /// The step of the next look. It is 0 once the call has overrun, so that every further step fails.
    next_look: Cell<u64>,
    frame: Cell<Frame>,
    calls: Cell<u64>,
    overrun: RefCell<Option<Fault>>,
    /// The steps that the last call to end took.
    spent: Cell<u64>,
    pub step_limit: Cell<u64>,
    pub time_limit: Cell<Duration>,
    /// The time of such work, less what each tick since has allowed.
    time_debt: Cell<Duration>,
    /// The bytes that the engine keeps in the VM about top levels, which are not the pack's to pay for.
    pub overhead: Cell<usize>,
    collect_at: Cell<usize>,
    /// The call, the bytes in use and the stack when memory was last seen growing near its limit. Luau's own error has
    /// no place.
    growth: RefCell<(u64, usize, String)>,
    pub(super) key_heaps: KeyHeaps,
    /// That of its match.
    pub gate: RefCell<Rc<WriteGate>>,
}

impl Meter {
    pub fn new() -> Self {
        Self {
            steps: Cell::new(0),
            next_look: Cell::new(u64::MAX),
            frame: Cell::new(Frame { limits: CallLimits::CALL, number: 0, looks: 0, stopwatch: Stopwatch::Unread }),
            calls: Cell::new(0),
            overrun: RefCell::default(),
            spent: Cell::new(0),
            step_limit: Cell::new(limits::STEPS),
            time_limit: Cell::new(limits::TIME),
            time_debt: Cell::default(),
            overhead: Cell::new(0),
            collect_at: Cell::new(limits::MEMORY / 2),
            growth: RefCell::default(),
            key_heaps: KeyHeaps::default(),
            gate: RefCell::default(),
        }
    }

    /// Runs `body` on a budget of its own. Whatever call it interrupts goes on afterwards where it was.
    #[inline]
    pub fn run<T>(
        &self,
        lua: &Lua,
        limits: CallLimits,
        body: impl FnOnce() -> mlua::Result<T>,
    ) -> Result<T, Box<Fault>> {
        self.calls.set(self.calls.get() + 1);
        let frame =
            self.frame.replace(Frame { limits, number: self.calls.get(), looks: 0, stopwatch: Stopwatch::Unread });
        let (steps, next_look) = (self.steps.replace(0), self.next_look.replace(limits.first_look.min(limits.stop_at)));
        let key_heaps = self.key_heaps.count();
        let result = match body() {
            Ok(value) if self.next_look.get() > 0 => Ok(value),
            result => Err(self.explain(lua, result.err())),
        };
        if self.key_heaps.count() > key_heaps {
            self.key_heaps.take_back(lua, key_heaps);
        }
        if let Some(time) = self.frame.get().stopwatch.long_time()
            && !self.gate.borrow().is_shut.get()
        {
            let counted = SLOW_STEP.saturating_mul(self.steps.get().try_into().unwrap_or(u32::MAX));
            self.time_debt.update(|debt| debt + time.saturating_sub(counted));
        }
        self.spent.set(self.steps.replace(steps));
        self.next_look.set(next_look);
        self.frame.set(frame);
        result
    }

    #[cold]
    fn explain(&self, lua: &Lua, error: Option<mlua::Error>) -> Box<Fault> {
        let mut fault = self.overrun.take().or_else(|| error.as_ref().map(Fault::from_error)).unwrap_or_default();
        if fault.cause == Cause::Memory {
            let (call, _, stack) = self.growth.take();
            if call == self.call_number() {
                fault = Fault::overrun(Cause::Memory, &stack);
            }
            // The limit counts garbage, and the call's own has just become that.
            _ = lua.gc_collect();
        }
        Box::new(fault)
    }

    #[inline]
    pub fn charge(&self, lua: &Lua, steps: u64) -> mlua::Result<()> {
        let total = self.steps.get().saturating_add(steps);
        self.steps.set(total);
        if total < self.next_look.get() { Ok(()) } else { self.look(lua) }
    }

    #[cold]
    fn look(&self, lua: &Lua) -> mlua::Result<()> {
        let (steps, mut frame) = (self.steps.get(), self.frame.get());
        if self.next_look.get() == 0 {
            return Err(stopped());
        } else if steps >= frame.limits.stop_at {
            return Err(self.stop(lua, Cause::Time(steps)));
        } else if steps > self.step_limit.get() {
            return Err(self.stop(lua, Cause::Steps));
        }
        let used = lua.used_memory();
        frame.looks += 1;
        let reads_clock = used > LARGE || frame.looks.is_multiple_of(LOOKS_PER_READING);
        if reads_clock && frame.stopwatch.has_reached(self.time_allowed(steps)) {
            return Err(self.stop(lua, Cause::Time(steps)));
        }
        self.frame.set(frame);
        self.next_look.set((steps + STRIDE).min(frame.limits.stop_at));
        self.watch_memory(lua, used)
    }

    /// A pack whose calls keep coming near the time limit would stall every tick, so in the end it gets far less.
    fn time_allowed(&self, steps: u64) -> Duration {
        let limit = self.time_limit.get();
        if self.time_debt.get() > limit { limit / TICK_SHARE + SLOW_STEP * steps as u32 } else { limit }
    }

    pub fn begin_tick(&self) {
        self.time_debt.update(|debt| debt.saturating_sub(self.time_limit.get() / TICK_SHARE));
    }

    /// Leaves the time that the running call has taken so far out of its limit.
    pub fn restart_clock(&self) {
        self.frame.update(|frame| Frame { stopwatch: Stopwatch::Unread, ..frame });
    }

    /// Collects before the limit is reached, so that garbage seldom counts against a pack.
    fn watch_memory(&self, lua: &Lua, used: usize) -> mlua::Result<()> {
        let threshold = |used: usize| used.midpoint(self.memory_limit()).max(used + (16 << 20));
        if used > self.collect_at.get() {
            lua.gc_collect()?;
            self.collect_at.set(threshold(lua.used_memory()));
        }
        self.collect_at.set(self.collect_at.get().min(threshold(used)));
        if used > limits::MEMORY / 4 && used.abs_diff(self.growth.borrow().1) > 64 << 10 {
            let stack = stack(lua);
            self.growth.replace((self.call_number(), used, stack));
        }
        Ok(())
    }

    /// Ends the running call for good, here.
    pub fn stop(&self, lua: &Lua, cause: Cause) -> mlua::Error {
        self.latch(Fault::overrun(cause, &stack(lua)))
    }

    /// Ends the running call for good, with this fault unless it has one already.
    pub fn latch(&self, fault: Fault) -> mlua::Error {
        self.overrun.borrow_mut().get_or_insert(fault);
        self.next_look.set(0);
        stopped()
    }

    pub fn memory_limit(&self) -> usize {
        limits::MEMORY + self.overhead.get()
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// A number that is the same throughout a call, and different in any other.
    pub fn call_number(&self) -> u64 {
        self.frame.get().number
    }

    pub fn is_top_level(&self) -> bool {
        self.frame.get().limits.top_level
    }
}

fn stopped() -> mlua::Error {
    mlua::Error::runtime("the script has overrun")
}

fn stack(lua: &Lua) -> String {
    super::unlimited(lua, || lua.traceback(None, 0)).to_string_lossy()
}
