//! The actions that players have in a mode: its own, and those of the rules that run in it.

use starloom_kinds::{Action, Id, Kind, Mode, Rule};
use starloom_script::Content;

use super::Catalog;

/// An action, and the mode or rule that declares it.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredAction<'a> {
    /// `mode` or `rule`.
    pub kind: &'static str,
    /// Its id.
    pub owner: Id,
    /// What events call the action.
    pub name: &'a str,
    /// Its keys.
    pub action: &'a Action,
}

impl Catalog {
    /// The mode's come first. Those with one name are one action, which the keys of each work.
    pub fn actions(&self, mode: Id) -> impl Iterator<Item = DeclaredAction<'_>> {
        let own = self.get::<Mode>(mode).map(|definition| (Mode::NAME, mode, &definition.actions));
        let rules = self
            .all::<Rule>()
            .filter(move |(id, rule)| !rule.actions.is_empty() && rule.runs_in(mode) && self.has_kind_for(*id, rule));
        own.into_iter().chain(rules.map(|(id, rule)| (Rule::NAME, id, &rule.actions))).flat_map(|(kind, owner, all)| {
            all.iter().map(move |(name, action)| DeclaredAction { kind, owner, name, action })
        })
    }

    /// Whether there is a definition of the kind that a rule runs `only_with`, if it names one.
    fn has_kind_for(&self, id: Id, rule: &Rule) -> bool {
        let pack = id.split(':').next().unwrap_or_default();
        let has_any = |name: &str| Content::kind(self, name, pack).is_some_and(|kind| self.ids(&kind).next().is_some());
        rule.only_with.as_deref().is_none_or(has_any)
    }
}
