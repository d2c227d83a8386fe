//! The load order that a write will lead to.

use std::collections::HashMap;

use starloom_loader::Catalog;
use starloom_pack::{MANIFEST, Pack, Profile, order};

use crate::syntax::TomlDocument;

/// Each pack's place, by id.
pub type LoadOrder = HashMap<String, usize>;

/// The order once `pack` depends on `owner`, which may put it behind other packs that patch the same definition.
pub fn load_order(catalog: &Catalog, profile: &Profile, pack: &Pack, owner: &str) -> LoadOrder {
    let mut packs: Vec<_> = catalog.packs().iter().map(|loaded| loaded.pack.clone()).collect();
    let place = |id: &str| packs.iter().position(|other| other.id() == id);
    let too_early = place(pack.id()).filter(|&own| Some(own) < place(owner));
    if let Some((own, manifest)) = too_early.zip(too_early.and_then(|_| manifest_needing(pack, owner))) {
        packs[own] = Pack::from_files([(MANIFEST, manifest)]);
        packs = order(&packs, profile, |_| false).loaded.into_iter().map(|placed| placed.pack).collect();
    }
    packs.iter().enumerate().map(|(place, pack)| (pack.id().to_owned(), place)).collect()
}

fn manifest_needing(pack: &Pack, owner: &str) -> Option<String> {
    let mut document = TomlDocument::parse(pack.manifest().text().to_string()).ok()?;
    let path = ["dependencies".to_owned(), owner.to_owned()];
    document.open(&path[..1]).and_then(|()| document.set(&path, &"*".into())).ok()?;
    document.into_text().ok()
}
