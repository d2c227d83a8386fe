//! Fails the packs that are at fault, and no others, until what is left loads without an error.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use starloom_content::{Input, Problem};
use starloom_pack::{Diagnostic, Order, Pack, Profile, order};

use crate::Progress;
use crate::round::Round;

/// The packs that load together, and why the others do not.
pub(crate) struct Settled {
    pub round: Arc<Round>,
    pub failed: Vec<Arc<Pack>>,
    pub disabled: Vec<Arc<Pack>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Settled {
    pub fn has_failed(&self, id: &str) -> bool {
        self.failed.iter().any(|pack| pack.id() == id)
    }

    pub fn has_loaded(&self, id: &str) -> bool {
        self.round.catalog.pack(id).is_some()
    }
}

/// Earlier rounds, from which a new one takes what is still true.
#[derive(Default)]
pub(crate) struct Cache {
    running: Option<Arc<Round>>,
    /// The previous load's first round, this load's, and the latest. A first round has the failed packs too.
    previous: Option<Arc<Round>>,
    first: Option<Arc<Round>>,
    latest: Option<Arc<Round>>,
}

impl Cache {
    fn round(&mut self, inputs: Vec<Input>, progress: &Progress) -> Arc<Round> {
        let mut earlier: Vec<&Round> = Vec::new();
        for round in [&self.running, &self.latest, &self.first, &self.previous].into_iter().flatten() {
            earlier.extend((!earlier.iter().any(|known| std::ptr::eq(*known, &**round))).then_some(&**round));
        }
        let round = Arc::new(Round::new(inputs, &earlier, progress));
        self.first.get_or_insert_with(|| round.clone());
        self.latest.insert(round).clone()
    }

    /// Ends a load, and returns the rounds that are no longer needed.
    pub fn commit(&mut self, running: &Arc<Round>) -> Vec<Arc<Round>> {
        let previous = std::mem::replace(&mut self.previous, self.first.take());
        [self.running.replace(running.clone()), previous, self.latest.take()].into_iter().flatten().collect()
    }
}

/// Loads one copy of each pack.
pub(crate) fn settle(chosen: &[Arc<Pack>], profile: &Profile, cache: &mut Cache, progress: &Progress) -> Settled {
    let mut verdicts = Verdicts::default();
    let mut is_first = true;
    loop {
        let order = order(chosen, profile, |pack| verdicts.condemned.contains_key(pack.id()));
        let mut warnings = Vec::new();
        let inputs = inputs(&order, is_first, profile, &mut warnings);
        let round = cache.round(inputs, progress);
        is_first = false;
        if verdicts.judge(&round) {
            let Order { failed, disabled, mut diagnostics, .. } = order;
            diagnostics.extend(warnings);
            diagnostics.extend(round.problems.iter().map(|problem| problem.diagnostic.clone()));
            diagnostics.extend(failed.iter().flat_map(|pack| verdicts.diagnostics_of(pack)));
            return Settled { round, failed, disabled, diagnostics };
        }
    }
}

/// The packs of `order` that load. With `with_failed` the others follow, so that one run reports their every error.
fn inputs(order: &Order, with_failed: bool, profile: &Profile, warnings: &mut Vec<Diagnostic>) -> Vec<Input> {
    let mut input = |pack: &Arc<Pack>, dependencies, is_doomed| {
        let (settings, stale) = profile.settings_of(pack.manifest());
        warnings.extend(stale);
        Input { pack: pack.clone(), dependencies, settings, is_doomed }
    };
    let mut inputs: Vec<_> =
        order.loaded.iter().map(|placed| input(&placed.pack, placed.dependencies.clone(), false)).collect();
    let doomed: Vec<_> = order.failed.iter().filter(|pack| with_failed && pack.is_readable()).collect();
    let all = order.loaded.iter().map(|placed| &placed.pack).chain(doomed.iter().copied());
    let by_id: FxHashMap<_, _> = all.enumerate().map(|(index, pack)| (pack.id(), (index, pack))).collect();
    for pack in doomed {
        let present = pack.manifest().dependencies.iter().filter_map(|needed| {
            by_id.get(needed.id.as_str()).filter(|(_, other)| needed.accepts(other.version())).map(|(index, _)| *index)
        });
        inputs.push(input(pack, present.collect(), true));
    }
    inputs
}

#[derive(Default)]
struct Verdicts {
    /// The packs that fail by their own fault, with their problems.
    condemned: FxHashMap<String, Vec<Diagnostic>>,
    /// The problems last seen in other packs, to report should those fail for want of a dependency.
    noted: FxHashMap<String, Vec<Diagnostic>>,
}

impl Verdicts {
    fn diagnostics_of(&self, pack: &Pack) -> Vec<Diagnostic> {
        let known = self.condemned.get(pack.id()).or(self.noted.get(pack.id()));
        known.map_or(pack.diagnostics(), Vec::as_slice).to_vec()
    }

    /// Whether the round can run. If not, condemns the packs whose errors do not hang on another broken pack: the
    /// rest get another round without those.
    fn judge(&mut self, round: &Round) -> bool {
        let build = &round.catalog.build;
        let mut problems = BTreeMap::<usize, Vec<&Problem>>::new();
        // A conflict ends when one of its packs fails.
        for problem in round.problems.iter().filter(|problem| problem.diagnostic.code != "conflict") {
            let pack = problem.diagnostic.pack.as_deref().and_then(|id| build.index_of(id));
            pack.into_iter().for_each(|pack| problems.entry(pack).or_default().push(problem));
        }
        let is_doomed = |pack: usize| build.inputs()[pack].is_doomed;
        let has_error =
            |pack: &usize| !is_doomed(*pack) && problems[pack].iter().any(|problem| problem.diagnostic.is_error());
        let broken: Vec<_> = problems.keys().copied().filter(has_error).collect();
        let is_shaky =
            |pack: usize, apart_from: usize| broken.iter().any(|&other| other != apart_from && build.sees(pack, other));
        let is_sure = |pack: usize, problem: &Problem| problem.involved.iter().all(|&other| !is_shaky(other, pack));
        let has_sure_error =
            |pack: usize| problems[&pack].iter().any(|problem| problem.diagnostic.is_error() && is_sure(pack, problem));
        let mut guilty: Vec<_> =
            broken.iter().copied().filter(|&pack| !is_shaky(pack, pack) && has_sure_error(pack)).collect();
        if guilty.is_empty() {
            guilty.extend(broken.iter().rfind(|&&pack| !is_shaky(pack, pack)).or(broken.first()));
        }
        for (&pack, problems) in &problems {
            let is_guilty = guilty.contains(&pack);
            let kept = problems.iter().filter(|problem| is_guilty || is_sure(pack, problem));
            let record = if is_guilty { &mut self.condemned } else { &mut self.noted };
            record.insert(
                build.inputs()[pack].pack.id().into(),
                kept.map(|problem| problem.diagnostic.clone()).collect(),
            );
        }
        broken.is_empty() && !(0..build.inputs().len()).any(is_doomed)
    }
}
