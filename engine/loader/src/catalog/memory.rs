//! What it costs to keep an old catalog.

use std::sync::Arc;

use starloom_pack::{File, Pack};

use crate::Catalog;

impl Catalog {
    /// Roughly the memory that dropping this catalog would free while `other` is kept.
    pub fn unshared_bytes(&self, other: &Self) -> usize {
        if std::ptr::eq(self, other) {
            return 0;
        }
        let packs = self.packs().iter().map(|own| pack_bytes(&own.pack, other.pack(own.pack.id()).map(|it| &*it.pack)));
        let conflicts = if Arc::ptr_eq(&self.conflicts, &other.conflicts) { 0 } else { self.conflicts.len() * 512 };
        packs.sum::<usize>()
            + conflicts
            + self.build.unshared_bytes(&other.build)
            + self.messages.unshared_bytes(&other.messages)
            + self.files.unshared_bytes(&other.files)
            + self.lists.bytes()
    }
}

fn pack_bytes(pack: &Pack, other: Option<&Pack>) -> usize {
    if other.is_some_and(|other| std::ptr::eq(pack, other)) {
        return 0;
    }
    let is_kept = |file: &Arc<File>| other.and_then(|it| it.file(file.path())).is_some_and(|it| Arc::ptr_eq(it, file));
    let own: usize = pack.files().iter().filter(|file| !is_kept(file)).map(|file| file.memory_bytes()).sum();
    size_of_val(pack.files()) + own
}
