//! Repeats passes, failing the packs that are at fault and no others, until what is left loads without an error.

use std::sync::Arc;

use starloom_content::{Input, Vetoes};
use starloom_pack::{Diagnostic, FileStore, Order, Pack, Profile, index_by_id, order};

use crate::Progress;
use crate::blame::Blame;
use crate::pass::LoadPass;

/// The packs that load together, and why the others do not.
pub(crate) struct Outcome {
    pub pass: Arc<LoadPass>,
    pub failed: Vec<Arc<Pack>>,
    pub disabled: Vec<Arc<Pack>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    pub fn has_failed(&self, id: &str) -> bool {
        self.failed.iter().any(|pack| pack.id() == id)
    }

    pub fn has_loaded(&self, id: &str) -> bool {
        self.pass.catalog.pack(id).is_some_and(|loaded| loaded.pack.id() == id)
    }
}

/// What a pass uses that makes no difference to its result.
#[derive(Default)]
pub(crate) struct Services {
    pub progress: Progress,
    pub store: Option<FileStore>,
}

/// Keeps earlier passes, from which a new one takes what is still true.
#[derive(Default)]
pub(crate) struct Loader {
    services: Services,
    pub running: Option<Arc<LoadPass>>,
    /// The previous load's first pass, this load's, and the latest. A first pass has the failed packs too.
    previous: Option<Arc<LoadPass>>,
    first: Option<Arc<LoadPass>>,
    latest: Option<Arc<LoadPass>>,
}

impl Loader {
    pub fn new(progress: Progress, store: Option<FileStore>) -> Self {
        Self { services: Services { progress, store }, ..Self::default() }
    }

    /// Loads one copy of each pack. A pass is repeated either with more vetoes, or with fewer packs.
    pub fn load(&mut self, chosen: &[Arc<Pack>], profile: &Profile) -> Outcome {
        let mut blame = Blame::default();
        let mut attempt = Attempt::new(chosen, profile, &mut blame, true);
        loop {
            let pass = self.pass(&attempt);
            if pass.vetoes != attempt.vetoes {
                attempt.vetoes = pass.vetoes.clone();
            } else if blame.accepts(&pass, &attempt.hidden) {
                return attempt.into_outcome(pass, &blame);
            } else {
                attempt = Attempt::new(chosen, profile, &mut blame, false);
            }
        }
    }

    fn pass(&mut self, attempt: &Attempt) -> Arc<LoadPass> {
        let mut earlier: Vec<&LoadPass> = Vec::new();
        for pass in [&self.running, &self.latest, &self.first, &self.previous].into_iter().flatten() {
            if !earlier.iter().any(|known| std::ptr::eq(*known, &**pass)) {
                earlier.push(pass);
            }
        }
        let pass = Arc::new(LoadPass::new(&attempt.inputs, attempt.vetoes.clone(), &earlier, &self.services));
        self.first.get_or_insert_with(|| pass.clone());
        self.latest.insert(pass).clone()
    }

    /// Ends a series of loads with the pass that is to run, and returns those that are no longer needed.
    pub fn commit(&mut self, running: &Arc<LoadPass>) -> Vec<Arc<LoadPass>> {
        let previous = std::mem::replace(&mut self.previous, self.first.take());
        [self.running.replace(running.clone()), previous, self.latest.take()].into_iter().flatten().collect()
    }
}

/// What the next pass is given.
struct Attempt {
    order: Order,
    inputs: Vec<Input>,
    /// See [`Blame::hide_suspects`].
    hidden: Vec<Vec<usize>>,
    vetoes: Vetoes,
    stale_settings: Vec<Diagnostic>,
}

impl Attempt {
    /// With `with_failed`, the packs that cannot load follow the others, so that one run reports their every error.
    fn new(chosen: &[Arc<Pack>], profile: &Profile, blame: &mut Blame, with_failed: bool) -> Self {
        let (order, mut stale_settings) = (order(chosen, profile, |pack| blame.is_at_fault(pack)), Vec::new());
        let mut input = |pack: &Arc<Pack>, dependencies, will_fail| {
            let (settings, stale) = profile.settings_of(pack.manifest());
            stale_settings.extend(stale);
            Input { pack: pack.clone(), dependencies, settings, will_fail }
        };
        let mut inputs: Vec<_> =
            order.loaded.iter().map(|placed| input(&placed.pack, placed.dependencies.clone(), false)).collect();
        let failed: Vec<_> = order.failed.iter().filter(|pack| pack.is_readable()).collect();
        if with_failed && !failed.is_empty() {
            let all: Vec<_> = order.loaded.iter().map(|placed| &placed.pack).chain(failed.iter().copied()).collect();
            let by_id = index_by_id(all.iter().copied());
            for pack in failed {
                let present = pack.manifest().dependencies.iter().filter_map(|needed| {
                    by_id.get(needed.id.as_str()).copied().filter(|&other| needed.accepts(all[other].version()))
                });
                inputs.push(input(pack, present.collect(), true));
            }
        }
        let hidden = blame.hide_suspects(&mut inputs);
        Self { order, inputs, hidden, vetoes: Vetoes::default(), stale_settings }
    }

    fn into_outcome(self, pass: Arc<LoadPass>, blame: &Blame) -> Outcome {
        let Order { failed, disabled, mut diagnostics, .. } = self.order;
        diagnostics.extend(self.stale_settings);
        diagnostics.extend(pass.problems.iter().map(|problem| problem.diagnostic.clone()));
        diagnostics.extend(failed.iter().flat_map(|pack| blame.diagnostics_of(pack)));
        Outcome { pass, failed, disabled, diagnostics }
    }
}
