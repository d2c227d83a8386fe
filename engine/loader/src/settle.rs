//! Fails the packs that are at fault, and no others, until what is left loads without an error.

use std::sync::Arc;

use starloom_content::Input;
use starloom_pack::{Diagnostic, Order, Pack, Profile, index_by_id, order};

use crate::Progress;
use crate::blame::Blame;
use crate::pass::LoadPass;

/// The packs that load together, and why the others do not.
pub(crate) struct Settled {
    pub pass: Arc<LoadPass>,
    pub failed: Vec<Arc<Pack>>,
    pub disabled: Vec<Arc<Pack>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Settled {
    pub fn has_failed(&self, id: &str) -> bool {
        self.failed.iter().any(|pack| pack.id() == id)
    }

    pub fn has_loaded(&self, id: &str) -> bool {
        self.pass.catalog.pack(id).is_some_and(|loaded| loaded.pack.id() == id)
    }
}

/// Earlier passes, from which a new one takes what is still true.
#[derive(Default)]
pub(crate) struct Cache {
    running: Option<Arc<LoadPass>>,
    /// The previous load's first pass, this load's, and the latest. A first pass has the failed packs too.
    previous: Option<Arc<LoadPass>>,
    first: Option<Arc<LoadPass>>,
    latest: Option<Arc<LoadPass>>,
}

impl Cache {
    fn pass(&mut self, inputs: Vec<Input>, progress: &Progress) -> Arc<LoadPass> {
        let mut earlier: Vec<&LoadPass> = Vec::new();
        for pass in [&self.running, &self.latest, &self.first, &self.previous].into_iter().flatten() {
            earlier.extend((!earlier.iter().any(|known| std::ptr::eq(*known, &**pass))).then_some(&**pass));
        }
        let pass = Arc::new(LoadPass::new(inputs, &earlier, progress));
        self.first.get_or_insert_with(|| pass.clone());
        self.latest.insert(pass).clone()
    }

    /// Ends a load, and returns the passes that are no longer needed.
    pub fn commit(&mut self, running: &Arc<LoadPass>) -> Vec<Arc<LoadPass>> {
        let previous = std::mem::replace(&mut self.previous, self.first.take());
        [self.running.replace(running.clone()), previous, self.latest.take()].into_iter().flatten().collect()
    }
}

/// Loads one copy of each pack.
pub(crate) fn settle(chosen: &[Arc<Pack>], profile: &Profile, cache: &mut Cache, progress: &Progress) -> Settled {
    let mut blame = Blame::default();
    let mut is_first = true;
    loop {
        let order = order(chosen, profile, |pack| blame.is_condemned(pack));
        let mut warnings = Vec::new();
        let mut inputs = inputs(&order, is_first, profile, &mut warnings);
        let hidden = blame.hide_suspects(&mut inputs);
        let pass = cache.pass(inputs, progress);
        is_first = false;
        if hidden.iter().any(|dependencies| !dependencies.is_empty()) {
            blame.judge_apart(&pass, &hidden);
        } else if blame.judge(&pass) {
            let Order { failed, disabled, mut diagnostics, .. } = order;
            diagnostics.extend(warnings);
            diagnostics.extend(pass.problems.iter().map(|problem| problem.diagnostic.clone()));
            diagnostics.extend(failed.iter().flat_map(|pack| blame.diagnostics_of(pack)));
            return Settled { pass, failed, disabled, diagnostics };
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
