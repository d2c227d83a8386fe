//! Decides, from a round's problems, which packs are at fault.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use starloom_content::{Build, Problem};
use starloom_pack::{Diagnostic, Pack};

use crate::round::Round;

#[derive(Default)]
pub(crate) struct Verdicts {
    /// The packs that fail by their own fault, with their problems.
    condemned: FxHashMap<String, Vec<Diagnostic>>,
    /// The problems last seen in other packs, to report should those fail for want of a dependency.
    noted: FxHashMap<String, Vec<Diagnostic>>,
}

impl Verdicts {
    pub fn is_condemned(&self, pack: &Pack) -> bool {
        self.condemned.contains_key(pack.id())
    }

    pub fn diagnostics_of(&self, pack: &Pack) -> Vec<Diagnostic> {
        let known = self.condemned.get(pack.id()).or(self.noted.get(pack.id()));
        known.map_or(pack.diagnostics(), Vec::as_slice).to_vec()
    }

    /// Whether the round can run. If not, condemns the packs whose errors do not hang on another broken pack: the
    /// rest get another round without those.
    pub fn judge(&mut self, round: &Round) -> bool {
        let build = &round.catalog.build;
        let charges = Charges::new(build, &round.problems);
        let mut gone = vec![false; build.inputs().len()];
        charges.guilty().into_iter().for_each(|pack| gone[pack] = true);
        for (&pack, problems) in &charges.by_pack {
            let kept = problems.iter().filter(|problem| gone[pack] || charges.is_sure(pack, problem));
            let record = if gone[pack] { &mut self.condemned } else { &mut self.noted };
            record.insert(charges.id(pack), kept.map(|problem| problem.diagnostic.clone()).collect());
        }
        let can_run = charges.broken.is_empty() && !charges.has_doomed;
        let is_replayable =
            |pack: &usize| charges.errors(*pack).all(|it| it.diagnostic.code == Problem::INVALID_RESULT);
        if !can_run && !charges.has_doomed && charges.broken.iter().all(|pack| gone[*pack] || is_replayable(pack)) {
            self.follow_up(&charges, gone);
        }
        can_run
    }

    /// Of several packs that spoil one field, only the first is blamed while it is there. Finding each next one needs
    /// no round of its own, only a replay of the invalid definitions.
    fn follow_up(&mut self, first: &Charges, mut gone: Vec<bool>) {
        while let Some(problems) = first.build.errors_without(&gone).filter(|problems| !problems.is_empty()) {
            let charges = Charges::new(first.build, &problems);
            for pack in charges.guilty() {
                let warnings = first.by_pack.get(&pack).into_iter().flatten().filter(|it| !it.diagnostic.is_error());
                let all = charges.errors(pack).chain(warnings.copied());
                self.condemned.insert(charges.id(pack), all.map(|problem| problem.diagnostic.clone()).collect());
                gone[pack] = true;
            }
        }
    }
}

/// Some problems, by the place of the pack that each blames.
struct Charges<'a> {
    build: &'a Build,
    by_pack: BTreeMap<usize, Vec<&'a Problem>>,
    /// The packs that have errors, and would load otherwise.
    broken: Vec<usize>,
    has_doomed: bool,
}

impl<'a> Charges<'a> {
    fn new(build: &'a Build, problems: &'a [Problem]) -> Self {
        let mut by_pack = BTreeMap::<_, Vec<_>>::new();
        // A conflict ends when one of its packs fails.
        for problem in problems.iter().filter(|problem| problem.diagnostic.code != "conflict") {
            if let Some(pack) = problem.diagnostic.pack.as_deref().and_then(|id| build.index_of(id)) {
                by_pack.entry(pack).or_default().push(problem);
            }
        }
        let has_doomed = build.inputs().iter().any(|input| input.is_doomed);
        let charges = Self { build, by_pack, broken: Vec::new(), has_doomed };
        let is_broken = |pack: &usize| !charges.is_doomed(*pack) && charges.errors(*pack).next().is_some();
        let broken = charges.by_pack.keys().copied().filter(is_broken).collect();
        Self { broken, ..charges }
    }

    fn id(&self, pack: usize) -> String {
        self.build.inputs()[pack].pack.id().into()
    }

    fn is_doomed(&self, pack: usize) -> bool {
        self.build.inputs()[pack].is_doomed
    }

    fn errors(&self, pack: usize) -> impl Iterator<Item = &'a Problem> {
        self.by_pack[&pack].iter().copied().filter(|problem| problem.diagnostic.is_error())
    }

    /// Whether `pack` is, or depends on, a broken pack other than `apart_from`.
    fn is_shaky(&self, pack: usize, apart_from: usize) -> bool {
        self.broken.iter().any(|&other| other != apart_from && self.build.sees(pack, other))
    }

    /// Whether a problem of `pack` would be there without the other packs that may not load.
    fn is_sure(&self, pack: usize, problem: &Problem) -> bool {
        let stays = |&other: &usize| !self.is_shaky(other, pack) && (self.is_doomed(pack) || !self.is_doomed(other));
        problem.involved.iter().all(stays)
    }

    /// Where the broken packs all hang on each other, one must go for the next round to differ.
    fn guilty(&self) -> Vec<usize> {
        let independent = || self.broken.iter().copied().filter(|&pack| !self.is_shaky(pack, pack));
        let mut guilty: Vec<_> =
            independent().filter(|&pack| self.errors(pack).any(|error| self.is_sure(pack, error))).collect();
        if guilty.is_empty() && !self.has_doomed {
            guilty.extend(independent().next_back().or(self.broken.first().copied()));
        }
        guilty
    }
}
