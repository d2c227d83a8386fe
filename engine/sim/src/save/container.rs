//! The frame round a save or a replay, which `docs/saves.md` lays out.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use starloom_pack::{Error, Hash, write_atomically};

use super::{Summary, signature, unsaveable};

const VERSION: u32 = 2;
/// The most that a body may take, packed or unpacked.
const MAX_BODY: u64 = 2 << 30;
/// No body unpacks to more than this many times its size: the fast level of deflate stays under it even on zeros.
const MAX_RATIO: u64 = 170;
/// Room for the signature and the end of the stream, which count against that limit when a file is read.
const MARGIN: u64 = 1 << 10;
const HEADER: usize = 16 + 4 + 32;

pub struct Container {
    /// What the file is called in messages.
    pub noun: &'static str,
    pub magic: [u8; 16],
    /// Takes an unpacked body of format 1 to one of format 2.
    pub from_format_1: fn(&[u8]) -> Result<Vec<u8>, String>,
}

/// What follows the header in format 2.
struct Sections<'a> {
    signature: &'a [u8; 32],
    signed: &'a [u8],
    summary: &'a [u8],
    body: &'a [u8],
}

impl<'a> Sections<'a> {
    fn of(rest: &'a [u8]) -> Option<Self> {
        let (signature, signed) = rest.split_first_chunk()?;
        let (length, both) = signed.split_first_chunk()?;
        let (summary, body) = both.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(Self { signature, signed, summary, body })
    }
}

impl Container {
    pub fn write(&self, summary: &Summary, value: &impl Serialize, path: &Path) -> Result<(), Error> {
        let summary = cbor4ii::serde::to_vec(Vec::new(), summary).map_err(unsaveable)?;
        let start = [&(summary.len() as u32).to_le_bytes()[..], &summary].concat();
        let mut writer = BufWriter::with_capacity(1 << 16, DeflateEncoder::new(start, Compression::fast()));
        cbor4ii::serde::to_writer(&mut writer, value).map_err(unsaveable)?;
        let mut encoder = writer.into_inner().map_err(unsaveable)?;
        encoder.flush()?;
        if encoder.total_in().max(encoder.get_ref().len() as u64 + MARGIN) >= MAX_BODY {
            return Err(Error::new(format!("the {} would be over the limit of {} GiB", self.noun, MAX_BODY >> 30)));
        }
        let (version, signed) = (VERSION.to_le_bytes(), encoder.finish()?);
        let rest = [&signature::sign(&signed)[..], &signed].concat();
        let checksum = Hash::of_parts([&version[..], &rest]);
        write_atomically(path, &[&self.magic[..], &version, &checksum.0, &rest].concat())
            .map_err(Error::io("write", path))
    }

    /// The body, and whether this installation wrote it.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<(T, bool), Error> {
        self.read_from(File::open(path).map_err(Error::io("read", path))?, path)
    }

    /// Likewise for a file that is already open. Its `path` is only for messages.
    pub fn read_from<T: DeserializeOwned>(&self, file: impl Read, path: &Path) -> Result<(T, bool), Error> {
        let damaged = |how| self.damaged(path, how);
        let (plain, is_ours) = match self.open(file, path)? {
            (1, body) => (unpack(&body).and_then(|old| (self.from_format_1)(&old)).map_err(damaged)?, false),
            (_, rest) => {
                let Sections { signature, signed, body, .. } = self.sections(path, &rest)?;
                (unpack(body).map_err(damaged)?, signature::is_ours(signed, signature))
            }
        };
        Ok((self.decode(path, &plain)?, is_ours))
    }

    /// The summary alone, with nothing unpacked. Format 1 has none.
    pub fn read_summary(&self, path: &Path) -> Result<Option<Summary>, Error> {
        match self.open(File::open(path).map_err(Error::io("read", path))?, path)? {
            (1, _) => Ok(None),
            (_, rest) => self.decode(path, self.sections(path, &rest)?.summary).map(Some),
        }
    }

    fn sections<'a>(&self, path: &Path, rest: &'a [u8]) -> Result<Sections<'a>, Error> {
        Sections::of(rest).ok_or_else(|| self.damaged(path, "it is cut off"))
    }

    /// The decoder refuses deep nesting, and allocates only for what is really there.
    fn decode<T: DeserializeOwned>(&self, path: &Path, bytes: &[u8]) -> Result<T, Error> {
        cbor4ii::serde::from_slice(bytes).map_err(|error| match error {
            cbor4ii::serde::DecodeError::Custom(why) => self.damaged(path, why.escape_debug()),
            other => self.damaged(path, other),
        })
    }

    /// The version of a whole file, and all that follows its header.
    fn open(&self, mut file: impl Read, path: &Path) -> Result<(u32, Vec<u8>), Error> {
        let (noun, name) = (self.noun, path.display());
        let mut read = |most: u64| {
            let mut bytes = Vec::new();
            (&mut file).take(most).read_to_end(&mut bytes).map(|_| bytes).map_err(Error::io("read", path))
        };
        let header = read(HEADER as u64)?;
        if !header.iter().zip(self.magic).all(|(&found, wanted)| found == wanted) {
            return Err(Error::new(format!("{name} is not a Starloom {noun}")));
        }
        let Some((version, checksum)) = header.get(16..HEADER).and_then(<[u8]>::split_first_chunk::<4>) else {
            return Err(self.damaged(path, if header.is_empty() { "it is empty" } else { "it is cut off" }));
        };
        let rest = read(MAX_BODY)?;
        if Hash::of_parts([&version[..], &rest]).0 != checksum {
            return Err(self.damaged(path, "its checksum does not match, so it was cut off or changed"));
        }
        let version = u32::from_le_bytes(*version);
        if version == 0 {
            return Err(self.damaged(path, "there is no format 0"));
        } else if version > VERSION {
            let message =
                format!("{name} is a {noun} of format {version}, and this Starloom reads up to format {VERSION}");
            return Err(Error::new(message).with_help("update Starloom"));
        }
        Ok((version, rest))
    }

    fn damaged(&self, path: &Path, how: impl Display) -> Error {
        Error::new(format!("the {} {} is damaged: {how}", self.noun, path.display()))
            .with_help(format!("use an earlier {}, or a copy of this one", self.noun))
    }
}

fn unpack(body: &[u8]) -> Result<Vec<u8>, String> {
    let (limit, mut plain) = (MAX_BODY.min(body.len() as u64 * MAX_RATIO), Vec::new());
    DeflateDecoder::new(body).take(limit + 1).read_to_end(&mut plain).map_err(|_| "it does not unpack")?;
    if plain.len() as u64 > limit {
        return Err("it unpacks to more than any file of its size can".to_owned());
    }
    Ok(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_that_we_pack_is_read_and_a_bomb_is_refused() {
        let pack = |level| {
            let mut encoder = DeflateEncoder::new(Vec::new(), level);
            encoder.write_all(&vec![0; 8 << 20]).unwrap();
            encoder.finish().unwrap()
        };
        assert_eq!(unpack(&pack(Compression::fast())).map(|plain| plain.len()), Ok(8 << 20));
        assert!(unpack(&pack(Compression::best())).is_err());
    }
}
