//! A read-only look at an agent's tree.

use starloom_behavior::{Kind, Status};
use starloom_kinds::{EntityId, Id};

use super::Scripts;
use crate::sandbox::split_file;
use crate::tree::FlatNode;

/// An agent's tree, with subtrees and patches in place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeView {
    /// The behavior that plays it.
    pub behavior: Id,
    /// The version of its tree that the paths are of, for a [`PathMap`](super::PathMap).
    pub outline: Id,
    /// Whether it is waiting at no cost.
    pub asleep: bool,
    /// In depth-first order.
    pub nodes: Vec<NodeView>,
}

/// One node of a [`TreeView`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeView {
    /// The names from the root down to it.
    pub path: String,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its builder's name in `bt`.
    pub kind: &'static str,
    /// How many ancestors it has.
    pub depth: usize,
    /// The pack whose file declares it.
    pub pack: Id,
    /// That file's path.
    pub file: &'static str,
    /// The line in that file.
    pub line: u32,
    /// If a function declares it, as a library's does, the pack, file and line that called that.
    pub caller: Option<(Id, &'static str, u32)>,
    /// The reason or the parts that its function last gave, if the agent is traced. It holds packs' text.
    pub reason: Option<String>,
    /// What its last tick gave. One that was halted, or has not been reached since a load, has none.
    pub status: Option<Status>,
}

impl Scripts {
    /// The tree that is playing an entity.
    pub fn inspect(&self, entity: EntityId) -> Option<TreeView> {
        let instance = self.instances.get(entity)?;
        let (compiled, tree) = (&instance.agent.compiled, &instance.agent.compiled.tree);
        let view = |node: usize| {
            let FlatNode { spec, script, .. } = &compiled.nodes[node].flat;
            let caller = spec.caller(*script).map(|(file, line)| (split_file(file.as_str()), line));
            let (pack, file) = split_file(spec.file.as_str());
            NodeView {
                path: tree.path(node),
                name: tree.name(node).map(str::to_owned),
                kind: tree.kind(node).label(),
                depth: tree.ancestors(node).count(),
                pack: pack.into(),
                file,
                line: spec.line,
                caller: caller.map(|((pack, file), line)| (pack.into(), file, line)),
                reason: self.trace_of(entity).and_then(|trace| trace.reason(node)),
                status: instance.progress.status(node),
            }
        };
        Some(TreeView {
            behavior: compiled.behavior,
            outline: Id::from(tree.outline()),
            asleep: instance.asleep,
            nodes: (0..tree.len()).map(view).collect(),
        })
    }

    /// The outline of the tree that a behavior has now, if it plays anyone.
    pub fn outline(&self, behavior: Id) -> Option<Id> {
        let mut trees = self.instances.iter().map(|instance| &instance.agent.compiled);
        trees.find(|compiled| compiled.behavior == behavior).map(|compiled| Id::from(compiled.tree.outline()))
    }

    /// The behavior that plays an entity.
    pub fn behavior(&self, entity: EntityId) -> Option<Id> {
        Some(self.instances.get(entity)?.agent.compiled.behavior)
    }

    /// The behavior that plays an entity, and the outline of its tree.
    pub fn outline_of(&self, entity: EntityId) -> Option<(Id, Id)> {
        let compiled = &self.instances.get(entity)?.agent.compiled;
        Some((compiled.behavior, Id::from(compiled.tree.outline())))
    }

    /// What an entity is doing: the name of a running leaf, or of the nearest named node above that. Of several, it is
    /// the last that has a name, since senses and claims stand before the branch that they serve.
    pub fn activity(&self, entity: EntityId) -> Option<String> {
        let instance = self.instances.get(entity)?;
        let tree = &instance.agent.compiled.tree;
        let is_running = |node| instance.progress.status(node) == Some(Status::Running);
        // A name above the parallel node is shared by all its branches, and tells none from another.
        let is_own = |&node: &usize| !matches!(tree.kind(node), Kind::Parallel { .. });
        let has_name = |node| tree.name(node).is_some();
        let leaves = (0..tree.len()).filter(|&node| tree.kind(node).is_leaf() && is_running(node));
        let leaf =
            leaves.max_by_key(|&leaf| has_name(leaf) || tree.ancestors(leaf).take_while(is_own).any(has_name))?;
        let name = [leaf].into_iter().chain(tree.ancestors(leaf)).find_map(|node| tree.name(node));
        Some(name.unwrap_or(tree.kind(leaf).label()).to_owned())
    }
}
