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
mod mounts;
mod placed;
mod replace;
mod scripts;
mod unused;

use std::sync::{Arc, LazyLock};

use starloom_content::{Build, Input, KindSchema, Problem, Vetoes};

pub(crate) use assets::Assets;
pub(crate) use files::Files;
pub(crate) use located::Located;

use crate::locale::{self, WidgetKeys};
use crate::progress::Stage;
use crate::{Catalog, Messages, Progress};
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
    script_checks: ScriptChecks,
    widget_keys: WidgetKeys,
}

impl LoadPass {
    /// That a `"*"` or `"#tag"` patch does not fit a tree shows only when the tree is joined. It is then vetoed for that
    /// behaviour, and the pass is built again.
    pub fn new(inputs: Vec<Input>, earlier: &[&Self], progress: &Progress) -> Self {
        let (mut vetoes, mut last) = (Vetoes::default(), None);
        loop {
            let before = vetoes.clone();
            let pass =
                Self::attempt(inputs.clone(), &mut vetoes, &[earlier, last.as_ref().as_slice()].concat(), progress);
            if vetoes == before {
                return pass;
            }
            last = Some(pass);
        }
    }

    fn attempt(inputs: Vec<Input>, vetoes: &mut Vetoes, earlier: &[&Self], progress: &Progress) -> Self {
        let catalogs: Vec<_> = earlier.iter().map(|pass| &*pass.catalog).collect();
        let mut diagnostics: Vec<_> = inputs.iter().flat_map(|input| input.pack.diagnostics()).cloned().collect();
        progress.reach(Stage::Defining, 0, 1);
        let mut build = Build::new(
            &ENGINE_KINDS,
            inputs,
            vetoes.clone(),
            &catalogs.iter().map(|catalog| &catalog.build).collect::<Vec<_>>(),
        );
        let mut files = Files::default();
        let assets = Assets::check(&build, &mut files, &catalogs, progress, &mut diagnostics);
        let messages = Messages::of_packs(&build, &catalogs.iter().map(|it| it.messages()).collect::<Vec<_>>());
        let (mut problems, conflicts) = build.take_findings();
        let mut catalog = Catalog::new(build, files, assets, messages, conflicts, catalogs.first().copied());
        let widget_keys = WidgetKeys::find(&catalog, &earlier.iter().map(|it| &it.widget_keys).collect::<Vec<_>>());
        let findings = locale::check(&catalog, &widget_keys);
        catalog.messages.former_keys = findings.former_keys;
        diagnostics.extend(findings.warnings);
        diagnostics.extend(unused::check(&catalog.build));
        problems.extend(diagnostics.into_iter().map(Problem::from));
        let mut faults = Faults::new(&catalog, vetoes, &mut problems);
        placed::check(&catalog, &mut faults);
        choices::check(&catalog, &mut faults);
        colliders::check(&catalog, &catalogs, &mut faults);
        actions::check(&catalog, &mut faults);
        progress.reach(Stage::Scripting, 0, 1);
        let earlier_checks: Vec<_> = earlier.iter().map(|pass| &pass.script_checks).collect();
        let script_checks = ScriptChecks::run(&catalog, &earlier_checks, vetoes, &mut problems);
        progress.reach(Stage::Scripting, 1, 1);
        Self { catalog: Arc::new(catalog), problems, script_checks, widget_keys }
    }
}
