//! What a script may use. The manual's page on the sandbox lists the same figures.

use std::time::Duration;

/// The steps that one call from the engine may take. A call, a return and a round of a loop are a step each.
pub const STEPS: u64 = 5_000_000;

/// The steps that a pack may cost in a tick, on average. The engine's work for it counts too.
pub const TICK_BUDGET: u64 = 750_000;

/// The steps that a pack may be ahead of its budget before its trees think less often.
pub const BURST: u64 = 20_000_000;

/// A tick that leaves a pack this far ahead is an overrun of the pack's. What is beyond it is forgiven.
pub const MAX_DEBT: u64 = 40_000_000;

/// A pack that is this far ahead is suspended at once.
pub const TICK_STEPS: u64 = 200_000_000;

/// The ticks for which a pack's trees may think at a sixteenth of their rate, or less, before it is suspended.
pub const SLOW_TICKS: u32 = 180;

/// How long one call may run, as a last resort against work that steps do not count.
pub const TIME: Duration = Duration::from_secs(1);

/// The steps that a generator gains, beyond [`STEPS`], for each definition that it lists.
pub const STEPS_PER_DEFINITION: u64 = 2_000;

/// The steps that it gains for each byte of the files that it reads.
pub const STEPS_PER_BYTE: u64 = 20;

/// The most steps that a pack's generators can have, in equal shares.
pub const GENERATOR_STEPS: u64 = 200_000_000;

/// How long a generator may run, as a last resort.
pub const GENERATOR_TIME: Duration = Duration::from_secs(30);

/// The bytes of definitions and patches that a pack's generators may write, in equal shares.
pub const GENERATED: usize = 256 << 20;

/// The bytes that a pack's VM may hold.
pub const MEMORY: usize = 256 << 20;

/// How many overruns suspend a script, or a pack.
pub const OVERRUNS: u32 = 3;

/// The log lines that a pack may print in one tick.
pub const LOG_LINES: u32 = 1_000;

/// The characters at which a log line or an error's message is cut.
pub const LINE_LENGTH: usize = 1_000;

/// The bytes that one copy of plain data may take.
pub const COPY: usize = 32 << 20;

/// How deep tables may nest in a copy of plain data.
pub const COPY_DEPTH: usize = 64;

/// The bytes that the engine may hold for a pack, outside its VM: events, timers, stats, params and what it shows.
pub const HELD: usize = 128 << 20;

/// The bytes that a pack may keep in `game.storage`.
pub const STORAGE: usize = 4 << 20;

/// How deep `game:call`s may nest, and likewise `require`s.
pub const NESTING: usize = 24;

/// The nodes in a tree, subtrees and patches included.
pub const NODES: usize = 10_000;

/// How deep a tree may be.
pub const TREE_DEPTH: usize = 200;

/// How many dead entities are remembered before those that no pack refers to start to be forgotten.
pub const REMAINS: usize = 16_384;
