//! The second stage of a pass, in which generators read the definitions and write more.
//!
//! A generator reads a *view*: a build of every pack's TOML, and of what the generators of its dependencies wrote. So
//! its output does not depend on the load order, and packs whose dependencies generate nothing all share one view.

mod host;
mod reads;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starloom_content::{Build, Generated, Input, Vetoes};
use starloom_kinds::Id;
use starloom_pack::{Code, Diagnostic, File};

use crate::pass::ENGINE_KINDS;
use reads::Reads;

/// What one generator did.
struct Run {
    /// `None` where it failed.
    output: Option<Generated>,
    diagnostics: Vec<Diagnostic>,
    reads: Reads,
}

/// What every generator of a list of packs did.
#[derive(Default)]
pub(crate) struct Generation {
    /// By pack, what its generators wrote, unless one of them failed or could not run.
    pub output: Vec<Option<Generated>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that they read as data, each with the place of its pack.
    pub data_files: Vec<(usize, Arc<File>)>,
    /// Each with the ids of the packs whose output it has. The first has none.
    views: Vec<(Vec<Id>, Arc<Build>)>,
    /// By the script's whole path, with the view that it is known to be true of.
    runs: FxHashMap<Id, (Arc<Run>, Arc<Build>)>,
}

impl Generation {
    /// `earlier` generations and `builds` only make it faster.
    pub fn new(inputs: &[Input], vetoes: &Vetoes, earlier: &[&Self], builds: &[&Build]) -> Self {
        let mut generation = Self { output: vec![None; inputs.len()], ..Self::default() };
        let has_generators = |input: &Input| !input.will_fail && !input.pack.manifest().generators.is_empty();
        let mut waiting: Vec<_> = (0..inputs.len()).filter(|&pack| has_generators(&inputs[pack])).collect();
        if waiting.is_empty() {
            return generation;
        }
        let _span = tracing::info_span!("run_generators").entered();
        let (all, toml) = (waiting.clone(), generation.view(&[], inputs, vetoes, earlier, builds));
        let needs = |pack: usize, other: usize| other != pack && toml.sees(pack, other);
        while !waiting.is_empty() {
            let (later, ready): (Vec<_>, Vec<_>) =
                waiting.iter().partition(|&&pack| waiting.iter().any(|&it| needs(pack, it)));
            let mut jobs = Vec::new();
            for pack in ready {
                let needed = all.iter().filter(|&&other| needs(pack, other));
                let outputs = needed.map(|&other| Some((other, generation.output[other].as_ref()?)));
                // Where a dependency's generator has failed, this pass will not be the last.
                let Some(outputs) = outputs.collect::<Option<Vec<_>>>() else { continue };
                let shown: Vec<_> =
                    outputs.into_iter().filter(|(_, it)| !it.is_empty()).map(|(other, _)| other).collect();
                let view = generation.view(&shown, inputs, vetoes, earlier, builds);
                jobs.extend(
                    generation.scripts_of(pack, &inputs[pack]).into_iter().map(|script| (pack, script, view.clone())),
                );
            }
            let runs: Vec<_> = jobs.par_iter().map(|(pack, script, view)| run(*pack, *script, view, earlier)).collect();
            jobs.into_iter().zip(runs).for_each(|((pack, script, view), run)| generation.add(pack, script, run, view));
            waiting = later;
        }
        generation
    }

    /// The builds from which the last stage can take most of its work.
    pub fn views(&self) -> impl Iterator<Item = &Build> {
        self.views.iter().take(1).map(|(_, view)| &**view)
    }

    /// A build with the output of the packs that are `shown`.
    fn view(
        &mut self,
        shown: &[usize],
        inputs: &[Input],
        vetoes: &Vetoes,
        earlier: &[&Self],
        builds: &[&Build],
    ) -> Arc<Build> {
        let ids: Vec<_> = shown.iter().map(|&pack| Id::from(inputs[pack].pack.id())).collect();
        if let Some(view) = self.known_view(&ids) {
            return view.clone();
        }
        let mut output = vec![None; inputs.len()];
        shown.iter().for_each(|&pack| output[pack].clone_from(&self.output[pack]));
        let mut before: Vec<_> = earlier.iter().filter_map(|it| it.known_view(&ids)).map(|view| &**view).collect();
        if before.is_empty() {
            before.extend(builds);
        }
        before.extend(self.views());
        let view = Arc::new(Build::new(&ENGINE_KINDS, inputs, &output, vetoes, &before));
        self.views.push((ids, view.clone()));
        view
    }

    fn known_view(&self, ids: &[Id]) -> Option<&Arc<Build>> {
        self.views.iter().find(|(shown, _)| shown == ids).map(|(_, view)| view)
    }

    /// The whole paths of a pack's generators, or none where its manifest names one wrongly.
    fn scripts_of(&mut self, place: usize, Input { pack, .. }: &Input) -> Vec<Id> {
        let (manifest, mut scripts, mut problems) = (pack.manifest(), Vec::new(), Vec::new());
        for written in &manifest.generators {
            match pack.find(written).map(|found| (Id::from(&format!("{}:{}", pack.id(), found.file.path())), found)) {
                Err(why) => problems.push(pack.not_found(written, why)),
                Ok((_, found)) if !found.file.is_lua() => {
                    problems
                        .push(Diagnostic::error(Code::WrongAsset, format!("`{written}` is not named .lua or .luau")));
                }
                Ok((script, _)) if scripts.contains(&script) => {
                    problems.push(Diagnostic::error(Code::InvalidField, format!("`{written}` is listed twice")));
                }
                Ok((script, found)) => {
                    problems.extend(found.warning(written));
                    scripts.push(script);
                }
            }
        }
        self.diagnostics.extend(problems.iter().map(|it| manifest.blame(it.clone(), &manifest.generators_span)));
        if problems.iter().any(Diagnostic::is_error) {
            return Vec::new();
        }
        self.output[place] = Some(Generated::default());
        scripts
    }

    fn add(&mut self, pack: usize, script: Id, run: Arc<Run>, view: Arc<Build>) {
        match (&mut self.output[pack], &run.output) {
            (Some(all), Some(more)) => all.append(more),
            (all, _) => *all = None,
        }
        self.diagnostics.extend_from_slice(&run.diagnostics);
        self.data_files.extend(run.reads.data_files(&view.inputs()[pack].pack).map(|file| (pack, file.clone())));
        self.runs.insert(script, (run, view));
    }
}

/// Runs a generator, unless all that an earlier run of it read is the same in `view`.
fn run(pack: usize, script: Id, view: &Build, earlier: &[&Generation]) -> Arc<Run> {
    let mut known = earlier.iter().filter_map(|generation| generation.runs.get(&script));
    match known.find(|(run, old_view)| run.reads.are_same(old_view, view)) {
        Some((run, _)) => run.clone(),
        None => Arc::new(host::run(view, pack, script)),
    }
}

#[cfg(test)]
impl Generation {
    /// Whether the generator `pack:path` was spared from running again since `earlier`.
    pub fn shares_run_with(&self, earlier: &Self, script: &str) -> bool {
        Arc::ptr_eq(&self.runs[&Id::from(script)].0, &earlier.runs[&Id::from(script)].0)
    }
}
