//! Which packs load, and in what order.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::graph::DependencyGraph;
use crate::manifest::is_within;
use crate::{Code, Dependency, Diagnostic, NameIndex, Pack, Profile, Role, Version, index_by_id};

/// The most problems with other packs that are listed for one pack.
const MAX_PROBLEMS: usize = 100;
/// A longer cycle is printed for one of its members only.
const LONG_CYCLE: usize = 32;

/// What became of a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is in use.
    Loaded,
    /// It, or a pack that it requires, has an error.
    Failed,
    /// The player switched it off.
    Disabled,
    /// Another copy of its id is used.
    Shadowed,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Loaded => "loaded",
            Self::Failed => "failed",
            Self::Disabled => "disabled",
            Self::Shadowed => "shadowed",
        })
    }
}

/// A pack with its place in the load order.
#[derive(Clone, Debug)]
pub struct Placed {
    /// The pack.
    pub pack: Arc<Pack>,
    /// Its direct dependencies, as indices of earlier packs in [`Order::loaded`]. An optional one that is not here
    /// counts as absent.
    pub dependencies: Vec<usize>,
}

/// The outcome of [`order`].
#[derive(Clone, Debug, Default)]
pub struct Order {
    /// In load order.
    pub loaded: Vec<Placed>,
    /// The packs that are broken, or whose needs are not met.
    pub failed: Vec<Arc<Pack>>,
    /// The packs that are switched off.
    pub disabled: Vec<Arc<Pack>>,
    /// The problems between packs. Those inside one are in [`Pack::diagnostics`].
    pub diagnostics: Vec<Diagnostic>,
}

/// Orders `packs`, which hold one copy of each id in any order.
///
/// Packs that are unreadable or `broken` fail, and take those that require them along. A caller that wants to look for
/// more errors in a pack that already has some can leave it out of `broken` at first.
pub fn order(packs: &[Arc<Pack>], profile: &Profile, broken: impl Fn(&Pack) -> bool) -> Order {
    let mut packs: Vec<_> = packs.iter().collect();
    // From here on a pack is known by its place in this list, and the lower number goes first wherever there is a choice.
    packs.sort_by_cached_key(|&pack| {
        (profile.priority_of(pack.manifest()), !pack.is_built_in(), pack.id(), pack.origin())
    });
    let status = |pack: &&Arc<Pack>| match pack.origin().role {
        role if role != Role::Named && !profile.is_enabled(pack.manifest()) => Status::Disabled,
        _ if !pack.is_readable() || broken(pack) => Status::Failed,
        _ => Status::Loaded,
    };
    let mut plan = Plan {
        status: packs.iter().map(status).collect(),
        by_id: index_by_id(packs.iter().copied()),
        ids: OnceCell::new(),
        problems: vec![Vec::new(); packs.len()],
        packs,
    };
    let mut edges = plan.required_edges();
    plan.fail_cycles(&edges);
    plan.fail_dependants(&edges);
    plan.fail_incompatible();
    plan.fail_dependants(&edges);
    plan.blame_failed_dependencies(&edges);
    plan.add_optional_edges(&mut edges);
    plan.finish(&edges)
}

struct Plan<'a> {
    packs: Vec<&'a Arc<Pack>>,
    by_id: FxHashMap<&'a str, usize>,
    /// To search for what a missing id may have meant.
    ids: OnceCell<NameIndex>,
    status: Vec<Status>,
    problems: Vec<Vec<Diagnostic>>,
}

impl<'a> Plan<'a> {
    fn with_status(&self, wanted: Status) -> impl Iterator<Item = usize> {
        (0..self.packs.len()).filter(move |&number| self.status[number] == wanted)
    }

    fn id(&self, number: usize) -> &'a str {
        self.packs[number].id()
    }

    /// The pack that `named` names, if it is going to load.
    fn loading(&self, named: &Dependency) -> Option<usize> {
        self.by_id.get(named.id.as_str()).copied().filter(|&other| self.status[other] == Status::Loaded)
    }

    /// Reports `problem` at the line where pack `number` names the pack `other`.
    fn report(&mut self, number: usize, other: usize, problem: Diagnostic) {
        if let Some(named) = self.packs[number].manifest().dependency_on(self.packs[other].manifest()) {
            self.report_at(number, named, problem);
        }
    }

    fn report_at(&mut self, number: usize, named: &Dependency, problem: Diagnostic) {
        if problem.is_error() {
            self.status[number] = Status::Failed;
        }
        if self.problems[number].len() < MAX_PROBLEMS {
            self.problems[number].push(self.packs[number].manifest().blame(problem, &named.span));
        }
    }

    /// The required dependencies that are there. A pack fails for each that is not.
    fn required_edges(&mut self) -> DependencyGraph {
        let mut edges = DependencyGraph::new(self.packs.len());
        for (number, pack) in self.packs.clone().into_iter().enumerate() {
            if self.status[number] == Status::Disabled {
                continue;
            }
            for needed in pack.manifest().dependencies.iter().filter(|needed| !needed.optional) {
                match self.meet(pack, needed) {
                    Ok(other) => edges.add(number, other),
                    Err(problem) => self.report_at(number, needed, *problem),
                }
                if self.problems[number].len() == MAX_PROBLEMS {
                    break;
                }
            }
        }
        edges
    }

    fn meet(&self, pack: &Pack, needed: &Dependency) -> Result<usize, Box<Diagnostic>> {
        let (id, Dependency { id: other_id, range, .. }) = (pack.id(), needed);
        let problem = match self.by_id.get(other_id.as_str()).map(|&other| (other, self.packs[other].version())) {
            None => {
                let near = self
                    .ids
                    .get_or_init(|| NameIndex::new(self.by_id.keys().copied()))
                    .nearest(other_id)
                    .filter(|near| *near != id);
                let typo = near.map(|near| format!(" (or did its author mean `{near}`?)")).unwrap_or_default();
                Diagnostic::error(
                    Code::MissingDependency,
                    format!("`{id}` needs `{other_id}` {range}, which is not installed"),
                )
                .with_help(format!("install `{other_id}`{typo}, or disable `{id}`"))
            }
            Some((other, _)) if self.status[other] == Status::Disabled => {
                Diagnostic::error(Code::DisabledDependency, format!("`{id}` needs `{other_id}`, which is disabled"))
                    .with_help(format!("enable `{other_id}`, or disable `{id}`"))
            }
            Some((other, version)) if self.packs[other].is_readable() && !needed.accepts(version) => {
                let message = format!("`{id}` needs `{other_id}` {range}, but {}", installed_instead(needed, version));
                let help = if is_within(range, version) {
                    format!("install a finished release of `{other_id}`, or write \">={version}\" to accept this one")
                } else {
                    format!("install a version of `{other_id}` in that range, or another version of `{id}`")
                };
                Diagnostic::error(Code::DependencyVersion, message).with_help(help)
            }
            Some((other, _)) => return Ok(other),
        };
        Err(problem.into())
    }

    fn describe(&self, route: &[usize]) -> String {
        route.iter().map(|&number| self.id(number)).collect::<Vec<_>>().join(" -> ")
    }

    fn fail_cycles(&mut self, edges: &DependencyGraph) {
        for members in edges.cycles() {
            for &member in &members {
                let Some(next) = edges.needs(member).filter(|it| members.binary_search(it).is_ok()).min() else {
                    continue;
                };
                let cycle = if members.len() <= LONG_CYCLE || member == members[0] {
                    format!("{} -> {}", self.id(member), self.describe(&edges.path(next, member).unwrap_or_default()))
                } else {
                    format!("see `{}`", self.id(members[0]))
                };
                let problem =
                    Diagnostic::error(Code::DependencyCycle, format!("packs need each other in a cycle: {cycle}"));
                self.report(member, next, problem.with_help("remove one of these dependencies, or make it optional"));
            }
        }
    }

    fn fail_dependants(&mut self, edges: &DependencyGraph) {
        for number in edges.reversed().reachable(self.with_status(Status::Failed)) {
            self.status[number] = Status::Failed;
        }
    }

    fn blame_failed_dependencies(&mut self, edges: &DependencyGraph) {
        for number in 0..self.packs.len() {
            if self.problems[number].iter().any(|problem| problem.code == Code::DependencyCycle) {
                continue;
            }
            for other in edges.needs(number) {
                if self.status[other] == Status::Failed {
                    let (id, other_id) = (self.id(number), self.id(other));
                    let message = format!("`{id}` needs `{other_id}`, which failed to load");
                    let problem = Diagnostic::error(Code::FailedDependency, message);
                    self.report(number, other, problem.with_help(format!("fix `{other_id}` first")));
                }
            }
        }
    }

    /// All clashes are found before any pack fails, so the order of the packs decides nothing.
    fn fail_incompatible(&mut self) {
        let mut clashes = Vec::new();
        for (number, &pack) in
            self.packs.iter().enumerate().filter(|(number, _)| self.status[*number] != Status::Disabled)
        {
            for named in &pack.manifest().incompatible {
                let is_meant = |&other: &usize| other != number && is_within(&named.range, self.packs[other].version());
                let other = self.loading(named).filter(is_meant);
                clashes.extend(other.map(|other| (number, named, self.packs[other].version())));
            }
        }
        for (number, named, version) in clashes {
            let (id, other) = (self.id(number), &named.id);
            let problem =
                Diagnostic::error(Code::Incompatible, format!("`{id}` is incompatible with `{other}` {version}"));
            self.report_at(number, named, problem.with_help(format!("disable `{id}` or `{other}`")));
        }
    }

    /// The optional dependencies that will load and are in range.
    fn optional_edges(&mut self) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for number in self.with_status(Status::Loaded).collect::<Vec<_>>() {
            let pack = self.packs[number];
            for wanted in pack.manifest().dependencies.iter().filter(|wanted| wanted.optional) {
                let Some(other) = self.loading(wanted) else { continue };
                let version = self.packs[other].version();
                if wanted.accepts(version) {
                    found.push((number, other));
                    continue;
                }
                let (id, Dependency { id: other, range, .. }) = (pack.id(), wanted);
                let instead = installed_instead(wanted, version);
                let message = format!("`{id}` works with `{other}` {range}, but {instead}, so it counts as absent");
                self.report_at(number, wanted, Diagnostic::warning(Code::OptionalVersion, message));
            }
        }
        found
    }

    /// Adds each optional edge that closes no cycle. Later packs' edges go first, so the one that is dropped is that of
    /// the pack that would load first anyway.
    fn add_optional_edges(&mut self, edges: &mut DependencyGraph) {
        let optional = self.optional_edges();
        let mut all = edges.clone();
        optional.iter().for_each(|&(from, to)| all.add(from, to));
        let mut cycle_of = vec![None; self.packs.len()];
        for (cycle, members) in all.cycles().into_iter().enumerate() {
            members.into_iter().for_each(|member| cycle_of[member] = Some(cycle));
        }
        for (from, to) in optional.into_iter().rev() {
            let may_close_cycle = cycle_of[from].is_some() && cycle_of[from] == cycle_of[to];
            let Some(way_back) = (if may_close_cycle { edges.path(to, from) } else { None }) else {
                edges.add(from, to);
                continue;
            };
            let (id, other, cycle) = (self.id(from), self.id(to), self.describe(&way_back));
            let message = format!(
                "the cycle {id} -> {cycle} is broken at this optional dependency: `{id}` loads as if `{other}` were absent"
            );
            self.report(from, to, Diagnostic::warning(Code::OptionalCycle, message));
        }
    }

    fn finish(self, edges: &DependencyGraph) -> Order {
        let mut waiting: Vec<_> = (0..self.packs.len()).map(|number| edges.needs(number).count()).collect();
        let mut ready: BinaryHeap<_> =
            self.with_status(Status::Loaded).filter(|&number| waiting[number] == 0).map(Reverse).collect();
        let (mut loaded, mut place) = (Vec::new(), vec![0; self.packs.len()]);
        while let Some(Reverse(number)) = ready.pop() {
            place[number] = loaded.len();
            let mut dependencies: Vec<_> = edges.needs(number).map(|other| place[other]).collect();
            dependencies.sort_unstable();
            dependencies.dedup();
            loaded.push(Placed { pack: self.packs[number].clone(), dependencies });
            for dependant in edges.dependents(number) {
                waiting[dependant] -= 1;
                if waiting[dependant] == 0 && self.status[dependant] == Status::Loaded {
                    ready.push(Reverse(dependant));
                }
            }
        }
        let all = |status| self.with_status(status).map(|number| self.packs[number].clone()).collect();
        Order {
            loaded,
            failed: all(Status::Failed),
            disabled: all(Status::Disabled),
            diagnostics: self.problems.concat(),
        }
    }
}

/// Why `needed` refuses `version`.
fn installed_instead(needed: &Dependency, version: &Version) -> String {
    if is_within(&needed.range, version) {
        format!("the installed {version} is a pre-release, which a range accepts only if it names one")
    } else {
        format!("version {version} is installed")
    }
}
