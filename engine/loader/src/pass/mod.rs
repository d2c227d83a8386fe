//! Builds and checks one list of packs.

mod actions;
mod assets;
mod choices;
mod colliders;
mod faults;
mod files;
mod layout;
mod located;
mod models;
mod modifiers;
mod mounts;
mod placed;
mod replace;
mod scripts;
mod stars;
mod unused;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use starloom_content::{AssetClass, Build, Input, KindSchema, Problem, Vetoes};

pub(crate) use assets::Assets;
pub(crate) use files::Files;
pub(crate) use located::Located;
pub(crate) use models::parts as model_parts;

use crate::generate::Generation;
use crate::loader::Services;
use crate::locale::{self, WidgetKeys};
use crate::progress::Stage;
use crate::{Catalog, Messages};
use faults::Faults;
use scripts::ScriptChecks;

/// The kinds that the engine declares.
pub(crate) static ENGINE_KINDS: LazyLock<Vec<Arc<KindSchema>>> = LazyLock::new(|| {
    starloom_kinds::schemas().iter().map(|kind| Arc::new(KindSchema::from_json(kind.name, &kind.schema))).collect()
});

/// A catalog, which may run only if none of the problems is an error. Each problem names one of its packs.
pub(crate) struct LoadPass {
    pub catalog: Arc<Catalog>,
    pub problems: Vec<Problem>,
    /// Those that it was given, and any that it has found. With new ones, it must be made again.
    pub vetoes: Vetoes,
    pub generation: Generation,
    script_checks: ScriptChecks,
    widget_keys: WidgetKeys,
}

impl LoadPass {
    pub fn new(inputs: &[Input], mut vetoes: Vetoes, earlier: &[&Self], services: &Services) -> Self {
        let _span = tracing::info_span!("load_pass", packs = inputs.len()).entered();
        let catalogs: Vec<_> = earlier.iter().map(|pass| &*pass.catalog).collect();
        let mut diagnostics: Vec<_> = inputs.iter().flat_map(|input| input.pack.diagnostics()).cloned().collect();

        services.progress.reach(Stage::Defining, 0, 1);
        let (generation, mut build) = Generation::build(inputs, &vetoes, earlier);
        diagnostics.extend_from_slice(&generation.diagnostics);

        let mut files = Files::default();
        let assets = Assets::check(&build, &mut files, &catalogs, services, &mut diagnostics);
        let messages = Messages::of_packs(&build, &catalogs.iter().map(|it| it.messages()).collect::<Vec<_>>());
        let (mut problems, conflicts) = build.take_findings();
        let mut catalog = Catalog::new(build, files, assets, messages, conflicts, catalogs.first().copied());
        catalog.data_files = generation.data_files(&catalog.build);
        let widget_keys = WidgetKeys::find(&catalog, &earlier.iter().map(|it| &it.widget_keys).collect::<Vec<_>>());
        let findings = locale::check(&catalog, &widget_keys);
        catalog.messages.former_keys = findings.former_keys;
        diagnostics.extend(findings.warnings);
        diagnostics.extend(unused::check(&catalog));
        problems.extend(diagnostics.into_iter().map(Problem::from));
        let mut faults = Faults::new(&catalog, &mut vetoes, &mut problems);
        placed::check(&catalog, &mut faults);
        stars::check(&catalog, &mut faults);
        choices::check(&catalog, &mut faults);
        colliders::check(&catalog, &catalogs, &mut faults);
        modifiers::check(&catalog, &mut faults);
        actions::check(&catalog, &mut faults);
        services.progress.reach(Stage::Scripting, 0, 1);
        let earlier_checks: Vec<_> = earlier.iter().map(|pass| &pass.script_checks).collect();
        let script_checks = ScriptChecks::run(&catalog, &earlier_checks, &mut vetoes, &mut problems);
        services.progress.reach(Stage::Scripting, 1, 1);

        catalog.build.veto_invalid_writes(&mut vetoes);
        involve_what_generators_read(&catalog.build, &mut problems);
        Self { catalog: Arc::new(catalog), problems, vetoes, generation, script_checks, widget_keys }
    }
}

/// A generator reads every pack, so its pack's errors may be the fault of any other that is broken.
fn involve_what_generators_read(build: &Build, problems: &mut [Problem]) {
    let pack_of =
        |it: &Problem| if it.diagnostic.is_error() { build.index_of(it.diagnostic.pack.as_ref()?) } else { None };
    let has_generators = |pack: usize| !build.inputs()[pack].pack.manifest().generators.is_empty();
    let is_in_script =
        |it: &Problem| it.diagnostic.file.as_ref().is_some_and(|path| AssetClass::Script.fits_name(path));
    let broken =
        problems.iter().filter_map(|it| pack_of(it).filter(|&pack| !(has_generators(pack) && is_in_script(it))));
    let failing = (0..build.inputs().len()).filter(|&pack| build.inputs()[pack].will_fail);
    let broken: BTreeSet<_> = broken.chain(failing).collect();
    for problem in problems {
        if pack_of(problem).is_some_and(has_generators) && is_in_script(problem) {
            problem.involved.extend(&broken);
        }
    }
}
