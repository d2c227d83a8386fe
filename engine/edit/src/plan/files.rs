//! The files of the pack that is being written to, as a draft changes them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use starloom_loader::Catalog;
use starloom_pack::{Error, Pack, decode_text, encode_like};

use crate::disk::{Contents, Place, Swap};
use crate::syntax::{Outcome, Sheet};

pub struct Files<'a> {
    pub catalog: &'a Catalog,
    pub pack: &'a Pack,
    pub folder: PathBuf,
    /// What was last written to each file.
    pub written: &'a BTreeMap<Place, Contents>,
    /// Each file as it was when the gesture first read it.
    pub originals: &'a mut BTreeMap<Place, Contents>,
    pub sheets: BTreeMap<String, (Place, Sheet)>,
}

impl Files<'_> {
    /// The text of a file, which is empty where there is none yet.
    pub fn sheet(&mut self, file: &str) -> Result<&mut Sheet, Error> {
        if !self.sheets.contains_key(file) {
            let place = Place::new(self.pack.id(), &self.folder, file);
            let bytes = self.original(&place)?.unwrap_or_default();
            let text = decode_text(&bytes).map(String::from).ok_or_else(|| "it is not text".to_owned());
            let sheet = text.and_then(Sheet::parse).map_err(|why| cannot_edit(&place, &why))?;
            self.sheets.insert(file.into(), (place, sheet));
        }
        Ok(&mut self.sheets.get_mut(file).expect("it has just been read").1)
    }

    pub fn edit(&mut self, file: &str, edit: impl FnOnce(&mut Sheet) -> Outcome) -> Result<(), Error> {
        edit(self.sheet(file)?).map_err(|why| cannot_edit(&self.sheets[file].0, &why))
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
        let swap = |(place, sheet): (Place, Sheet)| {
            let text = sheet.into_text().map_err(|why| cannot_edit(&place, &why))?;
            let from = self.originals[&place].clone();
            let bytes = encode_like(from.as_deref().unwrap_or_default(), &text);
            let to = (from.is_some() || !bytes.is_empty()).then(|| bytes.into());
            Ok(Swap { place, from, to })
        };
        self.sheets.into_values().map(swap).collect()
    }
}

fn cannot_edit(place: &Place, why: &str) -> Error {
    Error::new(format!("cannot edit {place}: {why}"))
}
