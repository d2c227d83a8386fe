//! Trial runs, which tell the loader whether a script's top level runs and returns what it should.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use mlua::Value;
use starloom_kinds::{Behavior, Id, ScriptFile};
use starloom_pack::{Diagnostic, File, Pack};

use crate::handlers::{Handlers, ScriptOwner};
use crate::sandbox::{Sandbox, unlimited};
use crate::{EndlessScripts, Script, Sources, tree};

/// The result of a trial run, and what it depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    /// What is wrong. Trials of behaviors that share a script find the same problems in it.
    pub problems: Vec<Problem>,
    /// The packs, present or not, whose Lua files, file lists and dependencies it depends on.
    pub packs: Vec<Id>,
    /// The behaviors, present or not, whose definitions it depends on.
    pub behaviors: Vec<Id>,
    /// Whether it met an endless script. If another trial ran that, this one depends on the other's `packs` too.
    pub has_met_endless: bool,
}

/// Something wrong with a script, or with a patch to its tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// What is wrong. Unless there is a `field`, it has its place, and its pack is the one at fault.
    pub diagnostic: Diagnostic,
    /// The field of the checked definition that is at fault, such as `nodes`, `fight`, `replace`; or nothing.
    pub field: Vec<String>,
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, field: Vec::new() }
    }
}

/// Runs a behavior's script, and joins its tree with its subtrees and patches.
pub fn check_behavior(sources: &dyn Sources, behavior: Id, endless: &EndlessScripts) -> Checked {
    trial(sources, endless, |sandbox, sources| {
        tree::flatten(sources, behavior, &|script| sandbox.load(sources, script)).2
    })
}

/// Runs a script, and looks at the handlers that it returns.
pub fn check_handlers(
    sources: &dyn Sources,
    script: ScriptFile,
    owner: ScriptOwner,
    endless: &EndlessScripts,
) -> Checked {
    trial(sources, endless, |sandbox, sources| {
        Handlers::load(sandbox, sources, script.0, owner).1.into_iter().map(Into::into).collect()
    })
}

thread_local! {
    /// Nothing that a script can reach in a sandbox can be changed, so one serves every trial on its thread.
    static SCRATCH: RefCell<Option<Sandbox>> = const { RefCell::new(None) };
}

fn trial(
    sources: &dyn Sources,
    endless: &EndlessScripts,
    run: impl FnOnce(&Sandbox, &dyn Sources) -> Vec<Problem>,
) -> Checked {
    let sandbox = SCRATCH.take().unwrap_or_else(Sandbox::new);
    let watched = TrackedSources { sources, packs: RefCell::default(), behaviors: RefCell::default() };
    let problems = sandbox.lua.scope(|scope| {
        let require = scope.create_function(|_, name: Value| sandbox.require(&watched, &name))?;
        unlimited(&sandbox.lua, || sandbox.hooks.raw_set("require", require));
        Ok(sandbox.skipping(endless, || run(&sandbox, &watched)))
    });
    sandbox.forget_all();
    // What one trial leaves behind must not count against the next.
    if sandbox.lua.used_memory() < 8 << 20 {
        SCRATCH.set(Some(sandbox));
    }
    let ids = |names: RefCell<BTreeSet<String>>| names.into_inner().iter().map(|name| Id::from(name)).collect();
    let (problems, has_met_endless) = problems.expect("a scratch VM has room for one function");
    Checked { problems, packs: ids(watched.packs), behaviors: ids(watched.behaviors), has_met_endless }
}

/// Sources that note what is asked of them.
struct TrackedSources<'a> {
    sources: &'a dyn Sources,
    packs: RefCell<BTreeSet<String>>,
    behaviors: RefCell<BTreeSet<String>>,
}

impl Sources for TrackedSources<'_> {
    fn pack(&self, id: &str) -> Option<&Pack> {
        self.packs.borrow_mut().insert(id.to_owned());
        self.sources.pack(id)
    }

    fn depends_on(&self, pack: &str, other: &str) -> bool {
        self.packs.borrow_mut().extend([pack.to_owned(), other.to_owned()]);
        self.sources.depends_on(pack, other)
    }

    fn script(&self, file: &File) -> Option<Script> {
        self.sources.script(file)
    }

    fn current_id(&self, kind: &str, id: &str) -> Option<Id> {
        self.behaviors.borrow_mut().insert(id.to_owned());
        self.sources.current_id(kind, id)
    }

    fn behavior(&self, id: Id) -> Option<Arc<Behavior>> {
        self.behaviors.borrow_mut().insert(id.as_str().to_owned());
        self.sources.behavior(id)
    }
}
