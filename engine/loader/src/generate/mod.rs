//! The second stage of a pass, in which generators read the definitions and write more.
//!
//! A generator reads a *view*: a build of every pack's TOML, and of what the generators of its dependencies wrote. So
//! its output does not depend on the load order, and packs whose dependencies generate nothing all share one view.

mod host;
mod reads;
mod writes;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use starloom_content::{Build, Generated, Input, Vetoes};
use starloom_kinds::Id;
use starloom_pack::{Code, Diagnostic, File, MANIFEST};

use crate::pass::{ENGINE_KINDS, LoadPass};
use reads::Reads;

/// What one generator did.
struct Run {
    /// `None` where it failed.
    output: Option<Generated>,
    diagnostics: Vec<Diagnostic>,
    reads: Reads,
}

/// What every generator of a list of packs did.
#[derive(Clone, Default)]
pub(crate) struct Generation {
    /// By pack, what its generators wrote, unless one of them failed or could not run.
    pub output: Vec<Option<Generated>>,
    pub diagnostics: Vec<Diagnostic>,
    vetoes: Vetoes,
    /// Each with the ids of the packs whose output it has. The first has none.
    views: Vec<(Vec<Id>, Arc<Build>)>,
    /// By the script's whole path, with the view that it is known to be true of.
    runs: BTreeMap<Id, (Arc<Run>, Arc<Build>)>,
}

impl Generation {
    /// Runs the generators, and builds every definition. The `earlier` passes only make it faster.
    pub fn build(inputs: &[Input], vetoes: &Vetoes, earlier: &[&LoadPass]) -> (Self, Build) {
        let mut builds: Vec<_> = earlier.iter().map(|pass| &pass.catalog.build).collect();
        // Most edits change nothing that is generated, and the build itself can often show that.
        let alike = earlier.iter().find(|pass| pass.generation.may_serve(&pass.catalog.build, inputs, vetoes));
        let guess = match alike {
            Some(LoadPass { generation, catalog, .. }) => {
                let build = Build::new(&ENGINE_KINDS, inputs, &generation.output, vetoes, &builds);
                let is_untouched = |(run, _): &(Arc<Run>, _)| run.reads.are_untouched(&catalog.build, &build);
                if build.has_names_of(&catalog.build) && generation.runs.values().all(is_untouched) {
                    return (generation.clone(), build);
                }
                Some(build)
            }
            None => None,
        };
        let generations: Vec<_> = earlier.iter().map(|pass| &pass.generation).collect();
        let generation = Self::new(inputs, vetoes, &generations, &builds);
        let build = match guess {
            Some(guess) if alike.is_some_and(|pass| pass.generation.output == generation.output) => guess,
            _ => {
                builds.extend(guess.iter().chain(generation.views()));
                Build::new(&ENGINE_KINDS, inputs, &generation.output, vetoes, &builds)
            }
        };
        (generation, build)
    }

    /// The files that generators read as data, each with the place of its pack in `build`.
    pub fn data_files(&self, build: &Build) -> Vec<(usize, Arc<File>)> {
        let runs = self.runs.values().filter_map(|(run, _)| Some((build.index_of(&run.reads.pack)?, &run.reads)));
        let mut files = Vec::new();
        for (pack, reads) in runs {
            files.extend(reads.data_files(&build.inputs()[pack].pack).map(|file| (pack, file.clone())));
        }
        files
    }

    /// Whether `inputs` name the same generators as those that ran for `build`, which all succeeded.
    fn may_serve(&self, build: &Build, inputs: &[Input], vetoes: &Vetoes) -> bool {
        let manifest = |input: &Input| input.pack.file(MANIFEST).map(|file| file.hash());
        let is_alike = |((old, new), output): ((&Arc<Input>, &Input), &Option<Generated>)| match output {
            Some(_) => has_generators(new) && manifest(old) == manifest(new),
            None => !has_generators(old) && !has_generators(new),
        };
        !self.runs.is_empty()
            && self.vetoes == *vetoes
            && inputs.len() == self.output.len()
            && build.inputs().iter().zip(inputs).zip(&self.output).all(is_alike)
    }

    fn new(inputs: &[Input], vetoes: &Vetoes, earlier: &[&Self], builds: &[&Build]) -> Self {
        let mut generation = Self { output: vec![None; inputs.len()], ..Self::default() };
        let mut waiting: Vec<_> = (0..inputs.len()).filter(|&pack| has_generators(&inputs[pack])).collect();
        if waiting.is_empty() {
            return generation;
        }
        let _span = tracing::info_span!("run_generators").entered();
        generation.vetoes = vetoes.clone();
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
    fn views(&self) -> impl Iterator<Item = &Build> {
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
        self.runs.insert(script, (run, view));
    }
}

fn has_generators(input: &Input) -> bool {
    !input.will_fail && !input.pack.manifest().generators.is_empty()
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

    /// Whether no view has been built since `earlier`.
    pub fn shares_views_with(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.views[0].1, &earlier.views[0].1)
    }
}
