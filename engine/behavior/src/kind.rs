//! The kinds of node.

/// A number of ticks or of rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Amount {
    /// The same for every run.
    Fixed(u32),
    /// What [`Leaves::amount`](crate::Leaves::amount) says as each run starts.
    Computed,
}

impl Amount {
    /// At one a tick, this outlasts two years.
    pub const ENDLESS: u32 = u32::MAX;
}

/// Hashes that tell one scope from another through an edit, since most have no name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Of its functions.
    pub code: u32,
    /// Of what they were made for, such as the key of a lock. The same code for another subject is another scope.
    pub subject: u32,
}

/// What a node does. Times are in ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Runs its children in turn until one fails, resuming at the running one.
    Sequence,
    /// Runs its children in turn until one succeeds, resuming at the running one.
    Selector,
    /// A sequence that starts from its first child on every tick.
    ReactiveSequence,
    /// A selector that starts from its first child on every tick.
    ReactiveSelector,
    /// Ticks all its unfinished children.
    Parallel {
        /// It succeeds at this many successes; by default, all.
        success: Option<u32>,
        /// It fails at this many failures.
        failure: u32,
    },
    /// A selector that tries its children in a random order.
    RandomSelector,
    /// A reactive selector that tries its children in the order of their scores.
    UtilitySelector {
        /// What the running child's score gains.
        hysteresis: f64,
    },
    /// Swaps success and failure.
    Invert,
    /// Succeeds when its child ends.
    Succeed,
    /// Fails when its child ends.
    Fail,
    /// Repeats its child until it fails or has succeeded so many times.
    Loop(Amount),
    /// Repeats its child until it succeeds or has failed so many times.
    Retry(Amount),
    /// Halts its child and fails after this long.
    Timeout(Amount),
    /// Fails for this long after its child has succeeded.
    Cooldown(Amount),
    /// Runs its child to its end once, and gives that result ever after.
    Once,
    /// Does something before each run of its child, and after it however it ends.
    Scope(Signature),
    /// Hears an event while its child runs.
    On,
    /// Gives a child of a utility selector its score.
    Option,
    /// Stands for another tree, whose root is its child.
    Subtree,
    /// Runs for this long.
    Wait(Amount),
    /// Runs until [`Progress::hear`](crate::Progress::hear) is called for it.
    WaitFor,
    /// Succeeds or fails at once.
    Condition,
    /// Does something, over any number of ticks.
    Action,
}

impl Kind {
    /// The name that scripts, paths and saves know it by.
    pub fn label(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Selector => "selector",
            Self::ReactiveSequence => "reactive_sequence",
            Self::ReactiveSelector => "reactive_selector",
            Self::Parallel { .. } => "parallel",
            Self::RandomSelector => "random_selector",
            Self::UtilitySelector { .. } => "utility_selector",
            Self::Invert => "invert",
            Self::Succeed => "succeed",
            Self::Fail => "fail",
            Self::Loop(_) => "loop",
            Self::Retry(_) => "retry",
            Self::Timeout(_) => "timeout",
            Self::Cooldown(_) => "cooldown",
            Self::Once => "once",
            Self::Scope(_) => "scope",
            Self::On => "on",
            Self::Option => "option",
            Self::Subtree => "subtree",
            Self::Wait(_) => "wait",
            Self::WaitFor => "wait_for",
            Self::Condition => "condition",
            Self::Action => "action",
        }
    }

    /// The kind that has this label, with `amount` if it takes one. Its other options are at their defaults.
    pub(crate) fn labeled(label: &str, amount: Amount) -> Option<Self> {
        let all = [
            Self::Sequence,
            Self::Selector,
            Self::ReactiveSequence,
            Self::ReactiveSelector,
            Self::Parallel { success: None, failure: 1 },
            Self::RandomSelector,
            Self::UtilitySelector { hysteresis: 0.0 },
            Self::Invert,
            Self::Succeed,
            Self::Fail,
            Self::Loop(amount),
            Self::Retry(amount),
            Self::Timeout(amount),
            Self::Cooldown(amount),
            Self::Once,
            Self::Scope(Signature::default()),
            Self::On,
            Self::Option,
            Self::Subtree,
            Self::Wait(amount),
            Self::WaitFor,
            Self::Condition,
            Self::Action,
        ];
        all.into_iter().find(|kind| kind.label() == label)
    }

    /// Whether the two differ at most in their options.
    pub(crate) fn is_like(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    /// Its ticks or rounds, if it has any.
    pub(crate) fn amount(self) -> Option<Amount> {
        match self {
            Self::Loop(it) | Self::Retry(it) | Self::Timeout(it) | Self::Cooldown(it) | Self::Wait(it) => Some(it),
            _ => None,
        }
    }

    pub(crate) fn signature(self) -> Option<Signature> {
        if let Self::Scope(signature) = self { Some(signature) } else { None }
    }

    /// Whether it has no children.
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Wait(_) | Self::WaitFor | Self::Condition | Self::Action)
    }

    /// Whether it has any number of children. A node that is neither this nor a leaf has exactly one.
    pub fn is_composite(self) -> bool {
        self.is_reactive()
            || matches!(self, Self::Sequence | Self::Selector | Self::Parallel { .. } | Self::RandomSelector)
    }

    /// Whether it counts anything, or keeps a time.
    pub(crate) fn has_counter(self) -> bool {
        self.amount().is_some() || matches!(self, Self::Once | Self::Scope(_) | Self::On | Self::WaitFor)
    }

    /// Whether it looks at other children while one is running.
    pub(crate) fn is_reactive(self) -> bool {
        matches!(self, Self::ReactiveSequence | Self::ReactiveSelector | Self::UtilitySelector { .. })
    }
}
