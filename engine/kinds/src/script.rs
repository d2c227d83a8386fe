//! The kinds that are mostly a script: behaviors and rules.

use std::collections::BTreeMap;

use crate::{Action, FreeTable, Id, Mode, Ref, ScriptFile};

kind! {
    /// A behavior tree that plays a character or a vehicle.
    Behavior as "behavior" {
        /// The script that returns the tree. Without one, the agent does nothing.
        script: Option<ScriptFile> = None,
        /// What the tree reads as `agent.params`.
        params: FreeTable = FreeTable::default(),
        /// Changes to single branches, by the name of their node.
        nodes: BTreeMap<String, NodePatch> = BTreeMap::new(),
        /// How many times a second the tree is ticked.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 60))]
        think_rate: f32 = 60.0,
    }
}

table! {
    /// A change to one named node of a tree.
    NodePatch {
        /// A behavior that takes the node's place. In its script, `bt.original()` is the node that it replaces.
        replace: Option<Ref<Behavior>> = None,
        /// Behaviors that become siblings before the node.
        before: Vec<Ref<Behavior>> = Vec::new(),
        /// Behaviors that become siblings after the node.
        after: Vec<Ref<Behavior>> = Vec::new(),
    }
}

kind! {
    /// A script that runs beside a mode's.
    Rule as "rule" {
        /// The script that returns its handlers.
        script: Option<ScriptFile> = None,
        /// What its handlers read as `game.params`.
        params: FreeTable = FreeTable::default(),
        /// The modes that it runs in. An empty list means all.
        modes: Vec<Ref<Mode>> = Vec::new(),
        /// The kind that it looks after. It starts only once a pack has a definition of that, and so costs other matches nothing.
        only_with: Option<String> = None,
        /// Keys that it adds to those modes, which work as a mode's own do.
        actions: BTreeMap<String, Action> = BTreeMap::new(),
        /// A kind whose definitions have a `key`. Each such key adds an action, as `spell-g` for the kind `spell` and the
        /// key `G`: in the definition's `modes`, if it lists any.
        actions_from: Option<String> = None,
    }
}

impl Rule {
    /// Whether it runs in this mode.
    pub fn runs_in(&self, mode: Id) -> bool {
        self.modes.is_empty() || self.modes.iter().any(|listed| listed.id == mode)
    }
}
