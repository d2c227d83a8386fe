//! The actions that players have in a mode: its own, and those of the rules that run in it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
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
    /// Where the rule has it by `actions_from`, the kind and the id of a definition that asks for it.
    pub asker: Option<(&'static str, Id)>,
}

/// A key that the definitions of a rule's `actions_from` kind ask for.
struct AskedKey {
    kind: &'static str,
    action: Action,
    /// The first definition that asks for it in each mode, or under `None` in all.
    askers: FxHashMap<Option<Id>, Id>,
}

/// By rule, and then by the name of the action. They are gathered when first needed.
#[derive(Default)]
pub(super) struct AskedKeys(OnceLock<FxHashMap<Id, BTreeMap<String, AskedKey>>>);

impl Catalog {
    /// The mode's come first. Those with one name are one action, which the keys of each work.
    pub fn actions(&self, mode: Id) -> impl Iterator<Item = DeclaredAction<'_>> {
        let own = self.get::<Mode>(mode).map(|definition| (Mode::NAME, mode, &definition.actions));
        let rules = self.all::<Rule>().filter(move |(id, rule)| {
            (!rule.actions.is_empty() || rule.actions_from.is_some())
                && rule.runs_in(mode)
                && self.has_kind_for(*id, rule)
        });
        let owners = own.into_iter().chain(rules.map(|(id, rule)| (Rule::NAME, id, &rule.actions)));
        owners.flat_map(move |(kind, owner, all)| {
            let listed =
                all.iter().map(move |(name, action)| DeclaredAction { kind, owner, name, action, asker: None });
            let keys = self.asked_keys().get(&owner).filter(|_| kind == Rule::NAME).into_iter().flatten();
            listed.chain(keys.filter_map(move |(name, key)| {
                let asker = key.askers.get(&Some(mode)).or(key.askers.get(&None))?;
                Some(DeclaredAction { kind, owner, name, action: &key.action, asker: Some((key.kind, *asker)) })
            }))
        })
    }

    fn asked_keys(&self) -> &FxHashMap<Id, BTreeMap<String, AskedKey>> {
        self.asked_keys.0.get_or_init(|| {
            let keys = |(id, rule): (Id, &Arc<Rule>)| {
                Some((id, self.keys_of(self.kind_named_by(id, rule.actions_from.as_ref()?)?)))
            };
            self.all::<Rule>().filter_map(keys).collect()
        })
    }

    fn keys_of(&self, kind: &'static str) -> BTreeMap<String, AskedKey> {
        let (mut keys, noun) = (BTreeMap::new(), kind.rsplit(':').next().unwrap_or(kind));
        let title: String = noun.chars().take(1).flat_map(char::to_uppercase).chain(noun.chars().skip(1)).collect();
        for (id, definition) in self.ids(kind).filter_map(|id| Some((id, self.json(kind, id)?))) {
            let Some(key) = definition["key"].as_str().filter(|key| !key.is_empty()) else { continue };
            let asked = keys.entry(format!("{noun}-{}", key.to_lowercase())).or_insert_with(|| AskedKey {
                kind,
                action: Action { name: format!("{title} {key}"), key: key.into(), gamepad: None, hint: false },
                askers: FxHashMap::default(),
            });
            let listed = definition["modes"].as_array().into_iter().flatten();
            let modes: Vec<_> = listed.filter_map(|mode| mode.as_str()).map(|mode| Some(Id::from(mode))).collect();
            for mode in if modes.is_empty() { vec![None] } else { modes } {
                asked.askers.entry(mode).or_insert(id);
            }
        }
        keys
    }

    /// The kind that a rule's pack means by `name`.
    pub(crate) fn kind_named_by(&self, rule: Id, name: &str) -> Option<&'static str> {
        Some(self.kind(&Content::kind(self, name, rule.split(':').next()?)?)?.label())
    }

    /// Whether there is a definition of the kind that a rule runs `only_with`, if it names one.
    fn has_kind_for(&self, id: Id, rule: &Rule) -> bool {
        let has_any = |name: &str| self.kind_named_by(id, name).is_some_and(|kind| self.ids(kind).next().is_some());
        rule.only_with.as_deref().is_none_or(has_any)
    }
}
