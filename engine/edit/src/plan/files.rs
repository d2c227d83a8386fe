//! The files of the pack that is being written to, as a draft changes them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use starloom_loader::Catalog;
use starloom_pack::{Error, Pack, decode_text, encode_like};

use crate::disk::{Contents, Place, Swap};
use crate::syntax::{Outcome, TomlDocument};

pub struct Files<'a> {
    pub catalog: &'a Catalog,
    pub pack: &'a Pack,
    pub folder: PathBuf,
    /// What was last written to each file.
    pub written: &'a BTreeMap<Place, Contents>,
    /// Each file as it was when the gesture first read it.
    pub originals: &'a mut BTreeMap<Place, Contents>,
    pub documents: BTreeMap<String, (Place, TomlDocument)>,
}

impl Files<'_> {
    /// The text of a file, which is empty where there is none yet.
    pub fn document(&mut self, file: &str) -> Result<&mut TomlDocument, Error> {
        if !self.documents.contains_key(file) {
            let place = Place::new(self.pack.id(), &self.folder, file);
            let bytes = self.original(&place)?.unwrap_or_default();
            let text = decode_text(&bytes).map(String::from).ok_or_else(|| "it is not text".to_owned());
            let document = text.and_then(TomlDocument::parse).map_err(|why| cannot_edit(&place, &why))?;
            self.documents.insert(file.into(), (place, document));
        }
        Ok(&mut self.documents.get_mut(file).expect("it has just been read").1)
    }

    pub fn edit(&mut self, file: &str, edit: impl FnOnce(&mut TomlDocument) -> Outcome) -> Result<(), Error> {
        edit(self.document(file)?).map_err(|why| cannot_edit(&self.documents[file].0, &why))
    }

    /// The plan rests on the catalog, so a file must be the one that was loaded, or else our own later version of it.
    fn original(&mut self, place: &Place) -> Result<Contents, Error> {
        let unread = match self.originals.entry(place.clone()) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(unread) => unread,
        };
        let contents = place.read()?;
        if self.written.get(place) != Some(&contents) && !place.is_loaded(self.catalog, &contents) {
            return Err(place
                .changed_meanwhile()
                .with_help("once its errors are fixed and it has reloaded, try again"));
        }
        Ok(unread.insert(contents).clone())
    }

    pub fn into_swaps(self) -> Result<Vec<Swap>, Error> {
        let swap = |(place, document): (Place, TomlDocument)| {
            let text = document.into_text().map_err(|why| cannot_edit(&place, &why))?;
            let from = self.originals[&place].clone();
            let bytes = encode_like(from.as_deref().unwrap_or_default(), &text);
            let to = (from.is_some() || !bytes.is_empty()).then(|| bytes.into());
            Ok(Swap { place, from, to })
        };
        self.documents.into_values().map(swap).collect()
    }
}

fn cannot_edit(place: &Place, why: &str) -> Error {
    Error::new(format!("cannot edit {place}: {why}"))
}
