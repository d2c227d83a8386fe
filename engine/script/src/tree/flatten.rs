//! Joins a behavior's tree, its subtrees and the patches to its branches into one flat tree.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Value};
use starloom_behavior::{Kind, NodeIndex, Tree, TreeBuilder};
use starloom_kinds::{Behavior, Id};
use starloom_pack::{Code, Diagnostic};

use super::{Detail, Spec};
use crate::copy::Reader;
use crate::sandbox::{Cause, Fault, kind_of, place, return_line, split_file};
use crate::{Data, Problem, Sources, limits};

/// A behavior, ready to run.
#[derive(Default)]
pub(crate) struct FlatTree {
    pub tree: Tree,
    pub nodes: Vec<FlatNode>,
    /// The params in force at the root, then in each other part, before the character's are laid over them.
    pub scopes: Vec<Data>,
}

#[derive(Clone)]
pub(crate) struct FlatNode {
    /// What declared it. A node that the engine adds has the spec of the one that it stands at.
    pub spec: Rc<Spec>,
    /// The behavior's script that it is part of, whose pack it runs as.
    pub script: Id,
    pub scope: usize,
    pub start: Option<Function>,
    /// Also a condition's function, an option's score, an `on`'s handler, and what computes an amount.
    pub tick: Option<Function>,
    pub halt: Option<Function>,
    pub finish: Option<Function>,
    pub draw: Option<Function>,
}

/// What a flat tree was made from.
#[derive(Default)]
pub(crate) struct TreeInputs {
    /// Each behavior that was asked for, and what was found.
    pub behaviors: BTreeMap<String, Option<(Id, Arc<Behavior>)>>,
    pub scripts: Vec<Id>,
}

impl TreeInputs {
    /// Whether every behavior is still as it was.
    pub fn holds(&self, sources: &dyn Sources) -> bool {
        self.behaviors.iter().all(|(asked, found)| find(sources, asked) == *found)
    }
}

fn find(sources: &dyn Sources, id: &str) -> Option<(Id, Arc<Behavior>)> {
    let id = sources.current_id("behavior", id)?;
    Some((id, sources.behavior(id)?))
}

/// Makes a behavior's flat tree. `load` runs a script and gives what it returns. One that cannot be made is empty,
/// and comes with those of its problems that are not another behavior's to report.
pub(crate) fn flatten(
    sources: &dyn Sources,
    behavior: Id,
    load: &dyn Fn(Id) -> Result<Value, Box<Fault>>,
) -> (FlatTree, TreeInputs, Vec<Problem>) {
    let mut flattener = Flattener {
        sources,
        load,
        root: behavior,
        builder: TreeBuilder::default(),
        flat: FlatTree::default(),
        blames: Vec::new(),
        inputs: TreeInputs::default(),
        problems: Vec::new(),
        failed: false,
        depth: 0,
        params_weight: 0,
    };
    match flattener.look_up(behavior.as_str()) {
        Some((id, definition)) => flattener.behavior(id, &definition, &Data::Nil, Link::default()),
        None => flattener.flat.scopes.push(Data::table()),
    }
    flattener.flat.tree = std::mem::take(&mut flattener.builder).finish();
    flattener.check_options();
    let Flattener { mut flat, inputs, problems, failed, .. } = flattener;
    if failed {
        (flat.tree, flat.nodes) = Default::default();
    }
    (flat, inputs, problems)
}

/// A field of a behavior's `nodes`: the behavior, the node's name, and `replace`, `before` or `after`.
type Patch = (Id, String, &'static str);

/// How a behavior came to be part of the tree.
#[derive(Clone, Default)]
struct Link<'a> {
    outer: Option<&'a Site<'a>>,
    patch: Option<Patch>,
    /// The node of the outer behavior that it replaces.
    original: Option<&'a Value>,
}

/// One use of a behavior in the tree.
struct Site<'a> {
    id: Id,
    definition: &'a Behavior,
    script: Id,
    scope: usize,
    link: Link<'a>,
}

impl<'a> Site<'a> {
    fn outwards(&'a self) -> impl Iterator<Item = &'a Site<'a>> {
        std::iter::successors(Some(self), |site| site.link.outer)
    }
}

struct Flattener<'a> {
    sources: &'a dyn Sources,
    load: &'a dyn Fn(Id) -> Result<Value, Box<Fault>>,
    root: Id,
    builder: TreeBuilder,
    flat: FlatTree,
    /// For each node, the patch that it stands for.
    blames: Vec<Option<Patch>>,
    inputs: TreeInputs,
    problems: Vec<Problem>,
    failed: bool,
    depth: usize,
    /// The bytes of params that its behaviors have had so far.
    params_weight: usize,
}

impl Flattener<'_> {
    fn look_up(&mut self, id: &str) -> Option<(Id, Arc<Behavior>)> {
        self.inputs.behaviors.entry(id.to_owned()).or_insert_with(|| find(self.sources, id)).clone()
    }

    fn report(&mut self, problem: Problem) {
        self.failed = true;
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Reports a problem against the patch that caused it, or else at the node.
    fn refuse(&mut self, patch: Option<&Patch>, spec: &Spec, diagnostic: Diagnostic) {
        self.failed = true;
        match patch {
            None => self.report(place(diagnostic, &spec.file, Some(spec.line), self.sources).into()),
            Some((owner, name, field)) if *owner == self.root => {
                self.report(Problem { diagnostic, field: ["nodes", name, field].map(str::to_owned).into() });
            }
            Some(_) => {}
        }
    }

    fn behavior(&mut self, id: Id, definition: &Behavior, params: &Data, link: Link) {
        let mut scope = link.outer.map_or_else(Data::table, |outer| self.flat.scopes[outer.scope].clone());
        scope.merge(&(&definition.params).into());
        scope.merge(params);
        self.params_weight += scope.weight();
        let scopes = &mut self.flat.scopes;
        let scope = scopes.iter().position(|known| *known == scope).unwrap_or_else(|| {
            scopes.push(scope);
            scopes.len() - 1
        });
        let Some(script) = definition.script.map(|script| script.0) else {
            return self.check_patches(id, definition, &Value::Nil);
        };
        if let Some(root) = self.run(script) {
            self.check_patches(id, definition, &root);
            self.patched(&root, &Site { id, definition, script, scope, link }, false);
        }
    }

    fn run(&mut self, script: Id) -> Option<Value> {
        if !self.inputs.scripts.contains(&script) {
            self.inputs.scripts.push(script);
        }
        let mut fault = match (self.load)(script) {
            Ok(root) if Spec::of(&root).is_some() => return Some(root),
            Ok(other) => {
                let mut fault = Fault::new(format!("a behavior's script must return a tree, not {}", kind_of(&other)));
                fault.or_at(&script, return_line(&script, self.sources));
                fault
            }
            Err(fault) => *fault,
        };
        fault.or_at(&script, None);
        self.failed = true;
        if fault.cause != Cause::Uncompiled {
            self.report(fault.blaming(split_file(&script).0, self.sources).into());
        }
        None
    }

    fn check_patches(&mut self, id: Id, definition: &Behavior, root: &Value) {
        if id != self.root || definition.nodes.is_empty() {
            return;
        }
        let mut names = BTreeMap::new();
        count_names(root, &mut names);
        for (name, patch) in &definition.nodes {
            let diagnostic = match names.get(name) {
                Some(1) => continue,
                Some(count) => {
                    Diagnostic::error(Code::AmbiguousNode, format!("`{id}` has {count} nodes named `{name}`"))
                        .with_help("only a node with a name of its own can be patched")
                }
                None => Diagnostic::error(Code::UnknownNode, format!("`{id}` has no node named `{name}`"))
                    .with_help(format!(
                        "its nodes are `{}`",
                        names.keys().take(40).cloned().collect::<Vec<_>>().join("`, `")
                    ))
                    .suggesting(name, names.keys()),
            };
            let used = [("replace", patch.replace.is_some()), ("before", !patch.before.is_empty())];
            let field = used.into_iter().find(|(_, is_used)| *is_used).map_or("after", |(field, _)| field);
            self.report(Problem { diagnostic, field: ["nodes", name, field].map(str::to_owned).into() });
        }
    }

    /// Adds a node with whatever its behavior's `nodes` puts around it or in its place.
    fn patched(&mut self, node: &Value, site: &Site, can_have_siblings: bool) {
        let Some(spec) = Spec::of(node) else { return };
        let Some((name, patch)) = spec.name.as_ref().and_then(|name| site.definition.nodes.get_key_value(name)) else {
            return self.node(node, site);
        };
        let link = |field, original| Link { outer: Some(site), patch: Some((site.id, name.clone(), field)), original };
        let needs_sequence = !(can_have_siblings || patch.before.is_empty() && patch.after.is_empty());
        if needs_sequence && !self.open(Kind::Sequence, None, &spec, site, None) {
            return;
        }
        patch.before.iter().for_each(|other| self.include(&other.id, &Data::Nil, &spec, site, link("before", None)));
        match patch.replace {
            Some(other) => self.include(&other.id, &Data::Nil, &spec, site, link("replace", Some(node))),
            None => self.node(node, site),
        }
        patch.after.iter().for_each(|other| self.include(&other.id, &Data::Nil, &spec, site, link("after", None)));
        if needs_sequence {
            self.close();
        }
    }

    fn node(&mut self, node: &Value, site: &Site) {
        let (Some(spec), Some(table)) = (Spec::of(node), node.as_table()) else { return };
        if let (Detail::Original, Some(original), Some(outer)) = (&spec.detail, site.link.original, site.link.outer) {
            return self.node(original, outer);
        } else if let (Detail::Subtree(behavior), false) = (&spec.detail, self.is_too_large()) {
            let params = Reader::new().read(&table.raw_get("params").unwrap_or(Value::Nil)).unwrap_or_default();
            return self.include(behavior, &params, &spec, site, Link { outer: Some(site), ..Link::default() });
        } else if !self.open(spec.kind, spec.name.as_deref(), &spec, site, None) {
            return;
        }
        if let Some(added) = self.flat.nodes.last_mut() {
            [added.start, added.tick, added.halt, added.finish, added.draw] =
                ["start", "tick", "halt", "finish", "draw"].map(|role| table.raw_get(role).ok());
        }
        for child in table.sequence_values::<Value>().flatten() {
            self.patched(&child, site, spec.kind.is_composite());
        }
        self.close();
    }

    /// Adds another behavior's tree, under a node that is named after it.
    fn include(&mut self, asked: &str, params: &Data, spec: &Rc<Spec>, site: &Site, link: Link) {
        let (own, other) = (split_file(&site.script).0, split_file(asked).0);
        let is_reachable = link.patch.is_some() || own == other || self.sources.depends_on(own, other);
        let (Some((id, definition)), true) = (self.look_up(asked), is_reachable) else {
            let mut diagnostic = Diagnostic::error(Code::UnknownSubtree, format!("there is no behavior `{asked}`"));
            diagnostic.help = (!is_reachable).then(|| format!("`{other}` is not a loaded dependency of `{own}`"));
            return self.refuse(link.patch.as_ref(), spec, diagnostic);
        };
        if site.outwards().any(|outer| outer.id == id) {
            let cycle: Vec<_> = site.outwards().take_while(|outer| outer.id != id).collect();
            let patch = cycle.iter().rev().map(|site| &site.link).chain([&link]).find_map(|link| link.patch.as_ref());
            let names: String = cycle.iter().rev().map(|site| format!("{} → ", site.id)).collect();
            let diagnostic =
                Diagnostic::error(Code::SubtreeCycle, format!("a tree contains itself: {id} → {names}{id}"))
                    .with_help("to wrap the node that is being replaced, use `bt.original()`");
            return self.refuse(patch, spec, diagnostic);
        }
        // A behavior with no script has nothing to do, and an empty sequence succeeds at that.
        let kind = if definition.script.is_some() { Kind::Subtree } else { Kind::Sequence };
        if self.open(kind, Some(asked), spec, site, link.patch.clone()) {
            self.behavior(id, &definition, params, link);
            self.close();
        }
    }

    fn open(&mut self, kind: Kind, name: Option<&str>, spec: &Rc<Spec>, site: &Site, patch: Option<Patch>) -> bool {
        if self.is_too_large() {
            if !self.failed {
                self.refuse_size(spec, site);
            }
            return false;
        }
        // The behavior's own pack goes unnamed, so that it can be renamed.
        let pack = split_file(&site.script).0;
        let is_own = site.outwards().last().is_some_and(|root| split_file(&root.script).0 == pack);
        self.builder.open(kind, name, if is_own { "" } else { pack });
        self.depth += 1;
        self.blames.push(patch);
        let Site { script, scope, .. } = *site;
        let (start, tick, halt, finish, draw) = Default::default();
        self.flat.nodes.push(FlatNode { spec: spec.clone(), script, scope, start, tick, halt, finish, draw });
        true
    }

    fn is_too_large(&self) -> bool {
        self.flat.nodes.len() >= limits::NODES || self.depth >= limits::TREE_DEPTH || self.params_weight > limits::COPY
    }

    fn refuse_size(&mut self, spec: &Rc<Spec>, site: &Site) {
        let (nodes, depth, mib) = (limits::NODES, limits::TREE_DEPTH, limits::COPY >> 20);
        let message = format!("`{}` has over {nodes} nodes or {mib} MiB of params, or is over {depth} deep", self.root);
        let outermost = site.outwards().filter_map(|site| site.link.patch.as_ref()).last();
        let top = self.flat.nodes.first().map_or(spec, |root| &root.spec).clone();
        self.refuse(outermost, &top, Diagnostic::error(Code::TreeTooLarge, message));
    }

    fn close(&mut self) {
        self.builder.close();
        self.depth -= 1;
    }

    fn check_options(&mut self) {
        if self.failed {
            return;
        }
        let tree = &self.flat.tree;
        let selectors = (0..tree.len()).filter(|&node| matches!(tree.kind(node), Kind::UtilitySelector { .. }));
        let children = selectors.flat_map(|node| tree.children(node));
        for child in children.filter(|&child| tree.option(child).is_none()).collect::<Vec<NodeIndex>>() {
            let diagnostic = Diagnostic::error(Code::UnscoredNode, "a child of a utility selector has no score")
                .with_help("wrap it in `bt.option { score = function(agent) ... end, child }`");
            self.refuse(self.blames[child].clone().as_ref(), &self.flat.nodes[child].spec.clone(), diagnostic);
        }
    }
}

fn count_names(node: &Value, names: &mut BTreeMap<String, usize>) {
    let (Some(spec), Some(table)) = (Spec::of(node), node.as_table()) else { return };
    spec.name.iter().for_each(|name| *names.entry(name.clone()).or_default() += 1);
    table.sequence_values::<Value>().flatten().for_each(|child| count_names(&child, names));
}
