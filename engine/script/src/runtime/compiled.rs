//! A behavior's flat tree, bound to the VMs that its leaves run in, and shared by every agent that it plays.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use mlua::{Function, Table};
use starloom_behavior::{Edit, Kind, NodeIndex, Tree};
use starloom_kinds::Id;

use super::renames::current_event;
use super::trace::TreePaths;
use super::{Shared, Vm};
use crate::Data;
use crate::sandbox::{Fault, Frame, split_file};
use crate::tree::{Detail, FlatNode, FlatTree, TICK_RATE, TreeInputs, flatten};

pub(super) struct CompiledBehavior {
    pub behavior: Id,
    pub tree: Tree,
    pub nodes: Vec<Node>,
    /// The ticks from one think to the next.
    pub period: u64,
    pub vms: Vec<Rc<Vm>>,
    /// The `wait_for` and `on` nodes, by event.
    waits: BTreeMap<String, Vec<NodeIndex>>,
    /// The VM and the params of each `agent.params` table. The first for each VM are those of the root.
    views: Vec<(usize, Data)>,
    /// Agents with the same `behavior_params` share their tables.
    params: RefCell<BTreeMap<Data, Weak<Params>>>,
    inputs: TreeInputs,
    /// The edit from each other version of its tree that an agent has come from.
    edits: RefCell<Vec<(Box<str>, Rc<Edit>)>>,
    /// Made when an agent on it is first traced.
    pub shape: OnceCell<Arc<TreePaths>>,
}

pub(super) struct Node {
    pub flat: FlatNode,
    /// Its place in [`CompiledBehavior::vms`].
    pub vm: usize,
    /// Its place in [`Params::tables`]. Where that equals `vm`, the agent's handle already holds the right table.
    pub view: usize,
    /// Whether any of its functions can see a second argument. Most cannot, and so need no `state` table.
    pub takes_state: bool,
}

/// What `agent.params` is in each part of a tree.
pub(super) struct Params {
    pub overrides: Data,
    pub tables: Vec<Table>,
}

impl Params {
    /// Runs `body` with the params of a node's part of the tree on the agent's handle.
    #[inline]
    pub fn lend<T>(&self, vm: &Vm, node: &Node, handle: &Table, body: impl FnOnce() -> T) -> T {
        if node.view != node.vm {
            vm.set_field(handle, "params", &self.tables[node.view]);
        }
        let result = body();
        if node.view != node.vm {
            vm.set_field(handle, "params", &self.tables[node.vm]);
        }
        result
    }
}

impl Node {
    /// Reports a fault at the line that declares this node.
    #[cold]
    pub fn fail(&self, shared: &Shared, mut fault: Fault) {
        fault.or_at(&self.flat.spec.file, Some(self.flat.spec.line));
        self.library_caller().into_iter().for_each(|caller| fault.add_caller(caller));
        shared.fault(&mut fault, self.flat.script, 0);
    }

    /// An error of one of its functions. If a library has made the node, the stack ends at the line that asked for it.
    #[cold]
    pub fn with_caller(&self, error: mlua::Error, function: &Function) -> mlua::Error {
        let Some(caller) = self.library_caller() else { return error };
        let mut fault = Fault::from_error(&error);
        fault.or_in(function);
        fault.add_caller(caller);
        mlua::Error::external(fault)
    }

    fn library_caller(&self) -> Option<Frame> {
        let (file, line) = self.flat.spec.caller(self.flat.script).filter(|&(file, _)| file != self.flat.spec.file)?;
        Some(Frame { file: file.as_str().to_owned(), line: Some(line), function: None })
    }

    /// Whether it hears an event whoever that is about.
    pub fn hears_anyone(&self) -> bool {
        matches!(self.flat.spec.detail, Detail::Event { anyone: true, .. })
    }
}

impl CompiledBehavior {
    /// Runs what the behavior needs. If that fails, the fault is reported and the tree is empty.
    pub fn new(shared: &Shared, behavior: Id) -> Self {
        let content = shared.content();
        let vm_of = |script: Id| shared.vm(split_file(&script).0.into());
        let (flat, inputs, problems) =
            flatten(&*content, behavior, &|script| vm_of(script).sandbox.load(&*content, script));
        for mut problem in problems {
            problem.diagnostic.pack.get_or_insert_with(|| split_file(&behavior).0.to_owned());
            shared.report(problem.diagnostic);
        }
        let FlatTree { tree, nodes, scopes } = flat;
        let mut vms: Vec<Rc<Vm>> = Vec::new();
        let in_vms: Vec<_> = nodes.iter().map(|node| place_of(&mut vms, vm_of(node.script), Rc::ptr_eq)).collect();
        let mut views: Vec<_> = (0..vms.len()).map(|vm| (vm, 0)).collect();
        let mut waits: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let bind = |(index, (flat, vm)): (NodeIndex, (FlatNode, usize))| {
            if let Detail::Event { name, .. } = &flat.spec.detail {
                waits.entry(current_event(&*content, name)).or_default().push(index);
            }
            let functions = [&flat.start, &flat.tick, &flat.halt, &flat.finish, &flat.draw];
            let takes_state = matches!(tree.kind(index), Kind::Action | Kind::Scope(_))
                && functions
                    .into_iter()
                    .flatten()
                    .map(Function::info)
                    .any(|info| info.is_vararg || info.num_params > 1);
            Node { view: place_of(&mut views, (vm, flat.scope), PartialEq::eq), vm, takes_state, flat }
        };
        let nodes = nodes.into_iter().zip(in_vms).enumerate().map(bind).collect();
        let rate = content.behavior(behavior).map_or(TICK_RATE, |behavior| behavior.think_rate.into());
        Self {
            behavior,
            tree,
            nodes,
            period: (TICK_RATE / rate).round().clamp(1.0, u32::MAX.into()) as u64,
            vms,
            waits,
            views: views.into_iter().map(|(vm, scope)| (vm, scopes[scope].clone())).collect(),
            params: RefCell::default(),
            inputs,
            edits: RefCell::default(),
            shape: OnceCell::new(),
        }
    }

    /// Whether it would be made the same again. The VMs must have forgotten their changed files, and run none since.
    pub fn is_current(&self, shared: &Shared) -> bool {
        let is_loaded = |&script: &Id| shared.vm(split_file(&script).0.into()).sandbox.has_loaded(script);
        self.inputs.holds(&*shared.content()) && self.inputs.scripts.iter().all(is_loaded)
    }

    /// The edit that leads to its tree from the one with this outline. Its own stands in for a damaged one.
    pub fn edit_from(&self, outline: &str) -> Rc<Edit> {
        let mut edits = self.edits.borrow_mut();
        if let Some((_, edit)) = edits.iter().find(|(known, _)| **known == *outline) {
            return edit.clone();
        }
        let old = Tree::from_outline(outline).unwrap_or_else(|| self.tree.clone());
        let edit = Rc::new(Edit::between(old, &self.tree));
        edits.push((outline.into(), edit.clone()));
        edit
    }

    pub fn params(&self, shared: &Shared, overrides: Data) -> Rc<Params> {
        let mut known = self.params.borrow_mut();
        if let Some(params) = known.get(&overrides).and_then(Weak::upgrade) {
            return params;
        } else if known.len().is_power_of_two() {
            known.retain(|_, params| params.strong_count() > 0);
        }
        let table = |(vm, scope): &(usize, Data)| {
            let mut params = scope.clone();
            params.merge(&overrides);
            let (vm, table) = (&self.vms[*vm], self.vms[*vm].params_table(shared, &params));
            vm.engine(|| vm.misspelt_params.watch(&table));
            table
        };
        let params = Rc::new(Params { tables: self.views.iter().map(table).collect(), overrides: overrides.clone() });
        known.insert(overrides, Rc::downgrade(&params));
        params
    }

    /// The `wait_for` and `on` nodes of an event.
    pub fn waiting_for(&self, event: &str) -> &[NodeIndex] {
        self.waits.get(event).map_or(&[], Vec::as_slice)
    }

    pub fn vm(&self, node: NodeIndex) -> &Vm {
        &self.vms[self.nodes[node].vm]
    }
}

/// Where `item` is in `list`, once it has been added if it was not there.
fn place_of<T>(list: &mut Vec<T>, item: T, same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| same(known, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
