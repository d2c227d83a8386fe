//! Decides, from a pass's problems, which packs are at fault.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use starloom_content::{Build, Input, Problem};
use starloom_pack::{Code, Diagnostic, Pack};

use crate::pass::LoadPass;

#[derive(Default)]
pub(crate) struct Blame {
    /// The packs that fail by their own fault, with their problems.
    at_fault: FxHashMap<String, Vec<Diagnostic>>,
    /// The problems last seen in other packs, to report should those fail for want of a dependency.
    noted: FxHashMap<String, Vec<Diagnostic>>,
    /// The packs that had errors in the last pass, which may have come from a broken dependency.
    suspects: FxHashSet<String>,
}

impl Blame {
    pub fn is_at_fault(&self, pack: &Pack) -> bool {
        self.at_fault.contains_key(pack.id())
    }

    pub fn diagnostics_of(&self, pack: &Pack) -> Vec<Diagnostic> {
        let known = self.at_fault.get(pack.id()).or(self.noted.get(pack.id()));
        known.map_or(pack.diagnostics(), Vec::as_slice).to_vec()
    }

    /// Whether the pass can run. If not, the next one will differ. `hidden` is from [`Self::hide_suspects`].
    pub fn accepts(&mut self, pass: &LoadPass, hidden: &[Vec<usize>]) -> bool {
        if hidden.iter().all(Vec::is_empty) {
            return self.judge(pass);
        }
        self.judge_apart(pass, hidden);
        false
    }

    /// Whether the pass can run. If not, blames the packs whose errors do not hang on another broken pack: the
    /// rest get another pass without those.
    fn judge(&mut self, pass: &LoadPass) -> bool {
        let build = &pass.catalog.build;
        let by_pack = ProblemsByPack::new(build, &pass.problems);
        let mut gone = vec![false; build.inputs().len()];
        by_pack.culprits().into_iter().for_each(|pack| gone[pack] = true);
        for (&pack, problems) in &by_pack.by_pack {
            let kept = problems.iter().filter(|problem| gone[pack] || by_pack.is_sure(pack, problem));
            let record = if gone[pack] { &mut self.at_fault } else { &mut self.noted };
            record.insert(by_pack.id(pack), kept.map(|problem| problem.diagnostic.clone()).collect());
        }
        self.suspects = by_pack.broken.iter().filter(|&&pack| !gone[pack]).map(|&pack| by_pack.id(pack)).collect();
        let can_run = by_pack.broken.is_empty() && !by_pack.has_failing;
        let is_replayable = |pack: &usize| by_pack.errors(*pack).all(|it| it.diagnostic.code == Code::InvalidResult);
        if !can_run && !by_pack.has_failing && by_pack.broken.iter().all(|pack| gone[*pack] || is_replayable(pack)) {
            self.follow_up(&by_pack, gone);
        }
        can_run
    }

    /// In a chain of broken packs, each an optional dependency of the next, a pass would blame only the first. So the
    /// next pass supposes that they all fail. This takes them out of the optional dependencies of `inputs`, and returns
    /// those that each has lost.
    pub fn hide_suspects(&mut self, inputs: &mut [Input]) -> Vec<Vec<usize>> {
        let suspects = std::mem::take(&mut self.suspects);
        let (mut may_fail, mut hidden) = (Vec::<bool>::new(), Vec::new());
        for pack in 0..if suspects.len() > 1 { inputs.len() } else { 0 } {
            let input = &inputs[pack];
            let is_hidden = |&other: &usize| may_fail[other] && is_optional(input, &inputs[other]);
            let (lost, kept): (Vec<_>, Vec<_>) = input.dependencies.iter().copied().partition(is_hidden);
            may_fail.push(suspects.contains(input.pack.id()) || kept.iter().any(|&other| may_fail[other]));
            inputs[pack].dependencies = kept;
            hidden.push(lost);
        }
        hidden
    }

    /// Blames each pack of such a pass that is still broken, provided that all that was `hidden` from it does fail.
    fn judge_apart(&mut self, pass: &LoadPass, hidden: &[Vec<usize>]) {
        let build = &pass.catalog.build;
        let by_pack = ProblemsByPack::new(build, &pass.problems);
        let (mut fails, mut has_right_dependencies) = (Vec::<bool>::new(), Vec::<bool>::new());
        for (pack, input) in build.inputs().iter().enumerate() {
            let is_right = hidden[pack].iter().all(|&other| fails[other])
                && input.dependencies.iter().all(|&other| has_right_dependencies[other]);
            // A patch that could mend an invalid result may be waiting for a hidden pack.
            let is_own = |error: &Problem| {
                error.diagnostic.code != Code::InvalidResult && error.involved.iter().all(|&it| build.sees(pack, it))
            };
            let is_culprit = is_right
                && by_pack.broken.binary_search(&pack).is_ok()
                && !by_pack.depends_on_broken(pack, pack)
                && by_pack.errors(pack).any(is_own);
            if is_culprit {
                let problems = by_pack.by_pack[&pack].iter().map(|problem| problem.diagnostic.clone());
                self.at_fault.insert(by_pack.id(pack), problems.collect());
            }
            let lacks = |&other: &usize| fails[other] && !is_optional(input, &build.inputs()[other]);
            fails.push(is_culprit || input.dependencies.iter().any(lacks));
            has_right_dependencies.push(is_right);
        }
    }

    /// Of several packs that spoil one field, only the first is blamed while it is there. Finding each next one needs
    /// no pass of its own, only a replay of the invalid definitions.
    fn follow_up(&mut self, first: &ProblemsByPack, mut gone: Vec<bool>) {
        while let Some(problems) = first.build.errors_without(&gone).filter(|problems| !problems.is_empty()) {
            let by_pack = ProblemsByPack::new(first.build, &problems);
            for pack in by_pack.culprits() {
                let warnings = first.by_pack.get(&pack).into_iter().flatten().filter(|it| !it.diagnostic.is_error());
                let all = by_pack.errors(pack).chain(warnings.copied());
                self.at_fault.insert(by_pack.id(pack), all.map(|problem| problem.diagnostic.clone()).collect());
                gone[pack] = true;
            }
        }
    }
}

fn is_optional(input: &Input, dependency: &Input) -> bool {
    input.pack.manifest().dependency_on(dependency.pack.manifest()).is_some_and(|needed| needed.optional)
}

/// Some problems, by the place of the pack that each blames.
struct ProblemsByPack<'a> {
    build: &'a Build,
    by_pack: BTreeMap<usize, Vec<&'a Problem>>,
    /// The packs that have errors, and would load otherwise.
    broken: Vec<usize>,
    has_failing: bool,
}

impl<'a> ProblemsByPack<'a> {
    fn new(build: &'a Build, problems: &'a [Problem]) -> Self {
        let mut by_pack = BTreeMap::<_, Vec<_>>::new();
        // A conflict ends when one of its packs fails.
        for problem in problems.iter().filter(|problem| problem.diagnostic.code != Code::Conflict) {
            if let Some(pack) = problem.diagnostic.pack.as_deref().and_then(|id| build.index_of(id)) {
                by_pack.entry(pack).or_default().push(problem);
            }
        }
        let has_failing = build.inputs().iter().any(|input| input.will_fail);
        let by_pack = Self { build, by_pack, broken: Vec::new(), has_failing };
        let is_broken = |pack: &usize| !by_pack.will_fail(*pack) && by_pack.errors(*pack).next().is_some();
        let broken = by_pack.by_pack.keys().copied().filter(is_broken).collect();
        Self { broken, ..by_pack }
    }

    fn id(&self, pack: usize) -> String {
        self.build.inputs()[pack].pack.id().into()
    }

    fn will_fail(&self, pack: usize) -> bool {
        self.build.inputs()[pack].will_fail
    }

    fn errors(&self, pack: usize) -> impl Iterator<Item = &'a Problem> {
        self.by_pack[&pack].iter().copied().filter(|problem| problem.diagnostic.is_error())
    }

    /// Whether `pack` is, or depends on, a broken pack other than `apart_from`.
    fn depends_on_broken(&self, pack: usize, apart_from: usize) -> bool {
        self.broken.iter().any(|&other| other != apart_from && self.build.sees(pack, other))
    }

    /// Whether a problem of `pack` would be there without the other packs that may not load.
    fn is_sure(&self, pack: usize, problem: &Problem) -> bool {
        let stays =
            |&other: &usize| !self.depends_on_broken(other, pack) && (self.will_fail(pack) || !self.will_fail(other));
        problem.involved.iter().all(stays)
    }

    /// Where the broken packs all hang on each other, one must go for the next pass to differ.
    fn culprits(&self) -> Vec<usize> {
        let independent = || self.broken.iter().copied().filter(|&pack| !self.depends_on_broken(pack, pack));
        let mut culprits: Vec<_> =
            independent().filter(|&pack| self.errors(pack).any(|error| self.is_sure(pack, error))).collect();
        if culprits.is_empty() && !self.has_failing {
            culprits.extend(independent().next_back().or(self.broken.first().copied()));
        }
        culprits
    }
}
