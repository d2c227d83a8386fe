//! The frame round a save or a replay: 16 bytes that name it, a 32-bit version, a BLAKE3 checksum of the version and
//! the body, and the body, which is deflated postcard.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use starloom_pack::{Error, Hash, write_atomically};

/// The most that a body may take, packed or unpacked.
const LARGEST: u64 = 2 << 30;
const HEADER: usize = 16 + 4 + 32;

pub struct Container {
    /// What the file is called in messages.
    pub noun: &'static str,
    pub magic: [u8; 16],
    pub version: u32,
}

impl Container {
    pub fn write(&self, value: &impl Serialize, path: &Path) -> Result<(), Error> {
        let plain = postcard::to_stdvec(value).map_err(super::unsaveable)?;
        if plain.len() as u64 > LARGEST {
            return Err(Error::new(format!("the {} would be over the limit of {} GiB", self.noun, LARGEST >> 30)));
        }
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&plain)?;
        let (version, body) = (self.version.to_le_bytes(), encoder.finish()?);
        let checksum = Hash::of_parts([&version[..], &body]);
        write_atomically(path, &[&self.magic[..], &version, &checksum.0, &body].concat())
            .map_err(Error::io("write", path))
    }

    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Error> {
        let (noun, name) = (self.noun, path.display());
        let damaged = |how: &str| {
            Error::new(format!("the {noun} {name} is damaged: {how}"))
                .with_help(format!("use an earlier {noun}, or a copy of this one"))
        };
        let mut file = File::open(path).map_err(Error::io("read", path))?;
        let mut read = |most: u64| {
            let mut bytes = Vec::new();
            (&mut file).take(most).read_to_end(&mut bytes).map(|_| bytes).map_err(Error::io("read", path))
        };
        let header = read(HEADER as u64)?;
        if !header.iter().zip(self.magic).all(|(&found, wanted)| found == wanted) {
            return Err(Error::new(format!("{name} is not a Starloom {noun}")));
        }
        let Some((version, checksum)) = header.get(16..HEADER).and_then(<[u8]>::split_first_chunk::<4>) else {
            return Err(damaged(if header.is_empty() { "it is empty" } else { "it is cut off" }));
        };
        let body = read(LARGEST)?;
        if Hash::of_parts([&version[..], &body]).0 != checksum {
            return Err(damaged("its checksum does not match, so it was cut off or changed"));
        }
        let version = u32::from_le_bytes(*version);
        if version > self.version {
            let reads = self.version;
            return Err(Error::new(format!(
                "{name} is a {noun} of format {version}, and this Starloom reads up to format {reads}"
            ))
            .with_help("update Starloom"));
        }
        let mut plain = Vec::new();
        DeflateDecoder::new(&body[..])
            .take(LARGEST)
            .read_to_end(&mut plain)
            .map_err(|_| damaged("it does not unpack"))?;
        postcard::from_bytes(&plain).map_err(|error| damaged(&error.to_string()))
    }
}
