//! Trees: the `bt` builders that scripts declare them with, and joining several packs' declarations into one tree.

mod amounts;
mod builders;
mod flatten;
mod signature;
mod spec;

pub(crate) use self::amounts::AmountOption;
pub(crate) use self::builders::{BUILDERS, Builder, Parameters, builders};
pub(crate) use self::flatten::{FlatNode, FlatTree, TreeInputs, flatten};
pub(crate) use self::spec::{Detail, Spec};

/// The values of `bt.SUCCESS`, `bt.FAILURE` and `bt.RUNNING`, which are their own names.
pub(crate) const STATUSES: [&str; 3] = ["SUCCESS", "FAILURE", "RUNNING"];

/// Simulation ticks in a second.
pub(crate) const TICK_RATE: f64 = 60.0;

/// The first whole number of ticks that lasts `seconds`.
pub(crate) fn ticks(seconds: f64) -> u64 {
    (seconds * TICK_RATE - 1e-4).ceil() as u64
}
