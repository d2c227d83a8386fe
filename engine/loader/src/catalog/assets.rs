//! A catalog's files, after `[replace]`.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use starloom_assets::AssetError;
use starloom_assets::model::{Model, read_model};
use starloom_content::{AssetClass, Explanation, Step};
use starloom_kinds::{Id, Prop};
use starloom_pack::{Diagnostic, File, Hash, MANIFEST};

use crate::pass::{Located, model_parts};
use crate::{AssetFormat, Catalog};

/// A file of a loaded pack.
#[derive(Clone, Debug)]
pub struct Asset {
    /// Where it really is, after `[replace]`: `pack:assets/rock.png`.
    pub reference: String,
    /// Covers its bytes and, for a model, those of the files that it names.
    pub hash: Hash,
    /// Its contents.
    pub bytes: Arc<[u8]>,
    /// What it was decoded as.
    pub format: AssetFormat,
}

impl Catalog {
    /// The file that a whole reference means, or the one that replaces it. A large file is read from disk.
    pub fn asset(&self, reference: &str) -> Option<Asset> {
        self.read(Located::find(&self.build, reference)?)
    }

    /// The [`hash`](Asset::hash) that [`asset`](Self::asset) would give, without reading the file.
    pub fn asset_hash(&self, reference: &str) -> Option<Hash> {
        let at = self.assets.replacements.follow(&self.build, Located::find(&self.build, reference)?);
        Some(self.assets.hash(&self.build, &self.files, at))
    }

    /// The width and height of an image, without reading its file.
    pub fn image_size(&self, reference: &str) -> Option<[u32; 2]> {
        let at = self.assets.replacements.follow(&self.build, Located::find(&self.build, reference)?);
        self.files.media(at.file)?.size
    }

    /// The names of a model's clips, without reading its file.
    pub fn clip_names(&self, reference: &str) -> Option<&[String]> {
        let at = self.assets.replacements.follow(&self.build, Located::find(&self.build, reference)?);
        Some(&self.files.media(at.file)?.clips)
    }

    /// Whether a whole reference means an image, without reading its file. A replay that lacks the file goes by its
    /// name, so that its scripts run as they did.
    pub fn is_image(&self, reference: &str) -> bool {
        let Some(at) = Located::find(&self.build, reference) else { return false };
        let file = self.assets.replacements.follow(&self.build, at).file;
        match self.files.media(file) {
            Some(media) => media.format.class() == AssetClass::Image,
            None => file.is_absent() && AssetClass::Image.fits_name(file.path()),
        }
    }

    /// Reads a model, with the buffers and textures that it names or those that replace them.
    pub fn model(&self, reference: &str) -> Result<Model, AssetError> {
        let unreadable = || AssetError::damaged("model", format!("`{reference}` cannot be read"));
        let at = Located::find(&self.build, reference).ok_or_else(unreadable)?;
        let at = self.assets.replacements.follow(&self.build, at);
        // A model may name one large file many times.
        let opened = RefCell::new(FxHashMap::default());
        let open = |uri: &str| {
            let file = self.assets.replacements.follow(&self.build, at.beside(&self.build, uri).ok()?).file;
            opened.borrow_mut().entry(file.hash()).or_insert_with(|| file.bytes().ok()).clone()
        };
        read_model(&at.file.bytes().map_err(|_| unreadable())?, open)
    }

    /// The files on which a match depends, besides each pack's own TOML, Lua and translations: what generators read,
    /// scripts that fields name, and the geometry of props' models.
    pub(crate) fn files_that_decide_a_match(&self) -> Vec<&File> {
        let follow = |at| self.assets.replacements.follow(&self.build, at);
        let mut files: Vec<_> = self.data_files.iter().map(|(_, file)| &**file).collect();
        let scripts = self.build.asset_uses().filter(|used| used.class == AssetClass::Script);
        files.extend(scripts.filter_map(|used| Some(Located::find(&self.build, &used.reference)?.file)));
        let models = self.all::<Prop>().flat_map(|(_, prop)| [prop.model, prop.collider.model]).flatten();
        for model in models.filter_map(|model| Located::find(&self.build, &model.0)).map(follow) {
            let buffers = model_parts(&self.build, &self.files, model).filter(|(_, link)| !link.is_texture);
            files.extend(buffers.map(|(buffer, _)| follow(buffer).file).chain([model.file]));
        }
        files
    }

    pub(super) fn read(&self, at: Located) -> Option<Asset> {
        let at = self.assets.replacements.follow(&self.build, at);
        Some(Asset {
            reference: at.reference(&self.build),
            hash: self.assets.hash(&self.build, &self.files, at),
            bytes: at.file.bytes().ok()?,
            format: self.files.media(at.file).map_or(AssetFormat::Other, |media| media.format),
        })
    }

    /// A definition for a person to read: even an abstract one, and with the files that are really used.
    pub fn show(&self, kind: &str, id: Id) -> Option<Json> {
        let mut shown = self.kind(kind)?.show(id)?;
        self.apply_replacements(&mut shown, "", &mut Vec::new());
        Some(shown)
    }

    /// Every step that made a definition, or one field of it. `None` for an unknown id, and an error for an unknown field.
    pub fn explain(&self, kind: &str, id: Id, field: Option<&str>) -> Option<Result<Explanation, Box<Diagnostic>>> {
        Some(self.kind(kind)?.explain(id, field)?.map(|Explanation { mut value, mut steps }| {
            self.apply_replacements(&mut value, field.unwrap_or_default(), &mut steps);
            Explanation { value, steps }
        }))
    }

    fn apply_replacements(&self, value: &mut Json, field: &str, steps: &mut Vec<Step>) {
        match value {
            Json::Array(items) => items.iter_mut().for_each(|item| self.apply_replacements(item, field, steps)),
            Json::Object(entries) => {
                for (key, item) in entries {
                    self.apply_replacements(item, format!("{field}.{key}").trim_start_matches('.'), steps);
                }
            }
            Json::String(text) => {
                let Some(at) = Located::find(&self.build, text) else { return };
                for substitute in self.assets.replacements.substitutes(&self.build, at) {
                    let manifest = substitute.located().owner(&self.build).manifest();
                    *text = substitute.located().reference(&self.build);
                    steps.push(Step {
                        stage: Default::default(),
                        op: "set",
                        field: field.into(),
                        value: text.as_str().into(),
                        operand: Some(text.as_str().into()),
                        layer: Some("[replace]".into()),
                        pack: Some(manifest.id.clone()),
                        file: Some(MANIFEST.into()),
                        line: Some(manifest.line(&substitute.line.target_span)),
                    });
                }
            }
            _ => {}
        }
    }
}
