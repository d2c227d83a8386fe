//! The options that may be a number, or a function that gives one as the node starts.

use mlua::Value;
use starloom_behavior::{Amount, Kind};

use super::ticks;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AmountOption {
    Seconds,
    Times,
    Attempts,
}

impl AmountOption {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Loop(_) => Self::Times,
            Kind::Retry(_) => Self::Attempts,
            _ => Self::Seconds,
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::Times => "times",
            Self::Attempts => "attempts",
        }
    }

    pub fn wanted(self) -> &'static str {
        if self == Self::Seconds { "a number, 0 or more" } else { WHOLE }
    }

    /// A count that is left out is no limit.
    pub fn if_left_out(self) -> Option<u32> {
        (self != Self::Seconds).then_some(Amount::ENDLESS)
    }

    /// A value in ticks or rounds, if it is one that the option takes.
    pub fn read(self, value: &Value) -> Option<u32> {
        match self {
            Self::Seconds => not_negative(value).map(|it| ticks(it).try_into().unwrap_or(Amount::ENDLESS)),
            Self::Times | Self::Attempts => whole(value),
        }
    }
}

pub(super) const WHOLE: &str = "a whole number, 1 or more";

pub(super) fn whole(value: &Value) -> Option<u32> {
    u32::try_from(value.as_integer()?).ok().filter(|count| *count > 0)
}

pub(super) fn not_negative(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64)).filter(|number| *number >= 0.0)
}
