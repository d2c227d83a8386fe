//! Fails the packs that are at fault, and no others, until what is left loads without an error.

use std::sync::Arc;

use starloom_content::Input;
use starloom_pack::{Diagnostic, Order, Pack, Profile, index_by_id, order};

use crate::Progress;
use crate::round::Round;
use crate::verdicts::Verdicts;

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
        self.round.catalog.pack(id).is_some_and(|loaded| loaded.pack.id() == id)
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
        let order = order(chosen, profile, |pack| verdicts.is_condemned(pack));
        let mut warnings = Vec::new();
        let mut inputs = inputs(&order, is_first, profile, &mut warnings);
        let hidden = verdicts.hide_suspects(&mut inputs);
        let round = cache.round(inputs, progress);
        is_first = false;
        if hidden.iter().any(|dependencies| !dependencies.is_empty()) {
            verdicts.judge_apart(&round, &hidden);
        } else if verdicts.judge(&round) {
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
    let all: Vec<_> = order.loaded.iter().map(|placed| &placed.pack).chain(doomed.iter().copied()).collect();
    let by_id = index_by_id(all.iter().copied());
    for pack in doomed {
        let present = pack.manifest().dependencies.iter().filter_map(|needed| {
            by_id.get(needed.id.as_str()).copied().filter(|&other| needed.accepts(all[other].version()))
        });
        inputs.push(input(pack, present.collect(), true));
    }
    inputs
}
