//! A file of a build.

use starloom_content::Build;
use starloom_pack::{File, NotFound, Pack};

/// A file, and the place of its pack in the load order.
#[derive(Clone, Copy)]
pub(crate) struct Located<'a> {
    pub pack: usize,
    pub file: &'a File,
}

impl<'a> Located<'a> {
    /// The file that a whole reference means, before `[replace]`.
    pub fn find(build: &'a Build, reference: &str) -> Option<Self> {
        let (pack, path) = reference.split_once(':')?;
        let pack = build.index_of(pack)?;
        Some(Self { pack, file: build.inputs()[pack].pack.find(path).ok()?.file })
    }

    /// The file that a URI in this model means. Exporters differ on whether they escape a name.
    pub fn beside(self, build: &'a Build, uri: &str) -> Result<Self, NotFound> {
        let find = |path: &str| build.inputs()[self.pack].pack.find_beside(self.file.path(), path);
        let found = find(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()).or_else(|_| find(uri))?;
        Ok(Self { file: found.file, ..self })
    }

    pub fn owner(self, build: &Build) -> &Pack {
        &build.inputs()[self.pack].pack
    }

    pub fn reference(self, build: &Build) -> String {
        format!("{}:{}", self.owner(build).id(), self.file.path())
    }
}
