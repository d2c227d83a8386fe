//! Finds the table of a pack in which to write about a definition.

use starloom_kinds::Id;
use starloom_loader::{KindView, Stage, Step};
use starloom_pack::{AssetClass, Error};

use super::files::Files;
use crate::syntax::{Path, TomlDocument};

/// What has no place in a pack yet goes in a file whose path starts so.
pub const EDITS: &str = "content/edits";

/// A definition's body, or a patch that names it.
pub struct Site {
    pub stage: Stage,
    pub file: String,
    /// The keys of its heading.
    pub block: Path,
}

impl Site {
    pub fn path(&self, verb: Option<&str>, field: &[String]) -> Path {
        self.block.iter().cloned().chain(verb.map(String::from)).chain(field.iter().cloned()).collect()
    }
}

/// The definition that a site is wanted for.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub kind: KindView<'a>,
    pub id: Id,
}

/// Where the pack last wrote the field itself, and not through a parent or a wildcard.
pub fn last_own<'a>(steps: &'a [Step], pack: &str) -> Option<&'a Step> {
    let is_direct = |step: &Step| matches!(step.stage, Stage::Body | Stage::Patch | Stage::Final);
    steps.iter().rfind(|step| step.pack.as_deref() == Some(pack) && is_direct(step))
}

pub fn is_generator(file: &str) -> bool {
    AssetClass::Script.fits_name(file)
}

impl Subject<'_> {
    /// Where the pack already writes the field; else the definition's body if it is the pack's; else a patch.
    pub fn site(self, files: &mut Files, steps: &[Step]) -> Result<Site, Error> {
        let pack = files.pack.id();
        let written = last_own(steps, pack).and_then(|step| Some((step.stage, step.file.clone()?)));
        let body = self.kind.home(self.id).filter(|home| home.0 == pack).map(|home| (Stage::Body, home.1.to_owned()));
        for (stage, file) in written.into_iter().chain(body).filter(|(_, file)| !is_generator(file)) {
            if let Some(block) = self.block_in(files.document(&file)?, pack, stage) {
                return Ok(Site { stage, file, block });
            }
        }
        self.patch(files, Stage::Patch)
    }

    /// A patch of the pack's that always applies, which may be yet to be written.
    pub fn patch(self, files: &mut Files, stage: Stage) -> Result<Site, Error> {
        let pack = files.pack;
        let mentions = |file: &&std::sync::Arc<starloom_pack::File>| {
            file.has_extension("toml")
                && file.text().is_ok_and(|text| text.contains(self.id.as_str()) && text.contains("patch"))
        };
        let mut known: Vec<String> = pack.files_in("content").filter(mentions).map(|file| file.path().into()).collect();
        known.reverse();
        let stem = if stage == Stage::Final { format!("{EDITS}_final") } else { EDITS.into() };
        let fresh =
            (1..).map(|number| if number == 1 { format!("{stem}.toml") } else { format!("{stem}_{number}.toml") });
        let mut candidates = known.into_iter().map(|file| (file, false)).chain(fresh.map(|file| (file, true)));
        let heading = vec!["patch".to_owned(), self.kind.label().into(), self.id.to_string()];
        loop {
            let (file, may_add) = candidates.next().expect("file names do not run out");
            let document = files.document(&file)?;
            let has_condition = |block: &[String]| document.has(&[block, &["when".into()]].concat());
            let block = self.block_in(document, pack.id(), stage).filter(|block| !has_condition(block));
            let block = block.or_else(|| (may_add && !document.has(&heading)).then(|| heading.clone()));
            if let Some(block) = block
                && !has_condition(&[])
            {
                return Ok(Site { stage, file, block });
            }
        }
    }

    /// The heading under which a file has the body or patch, in whichever way it spells the kind and the id.
    fn block_in(self, document: &TomlDocument, pack: &str, stage: Stage) -> Option<Path> {
        let top: Path = if stage == Stage::Body { Vec::new() } else { vec!["patch".into()] };
        let under = |path: Path| document.keys(&path).into_iter().map(move |key| [path.as_slice(), &[key]].concat());
        let schema = self.kind.schema();
        let is_kind =
            |path: &Path| path.last().is_some_and(|word| word == schema.name.as_str() || word == schema.short_name());
        let is_meant = |name: &String| {
            let whole = Id::from_existing(&if name.contains(':') { name.clone() } else { format!("{pack}:{name}") });
            whole.is_some_and(|id| id == self.id || self.kind.get(id).is_some_and(|(current, _)| current == self.id))
        };
        let is_final =
            |block: &Path| document.value(&[block.as_slice(), &["final".into()]].concat()) == Some(true.into());
        let mut blocks = under(top).filter(is_kind).flat_map(under);
        blocks.rfind(|block| block.last().is_some_and(is_meant) && is_final(block) == (stage == Stage::Final))
    }
}
