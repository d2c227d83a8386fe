//! Finds the format and the samples in a WAV file.
//!
//! Tools differ in all the rest: the lengths that they leave when they write to a pipe, their padding and their tags.
//! Symphonia refuses many of those, so it is given only these two chunks.

use std::io::{Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use super::{check_sample_rate, damaged};
use crate::AssetError;

/// A tool that writes to a pipe cannot go back to fill in the length, and puts about 2 or 4 GiB.
const UNKNOWN_LENGTH: usize = 0x7fff_0000;
const PCM: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;

pub fn with_plain_header(bytes: Arc<[u8]>) -> Result<impl Read + Send + Sync, AssetError> {
    let (format, samples) = find_chunks(&bytes)?;
    let format = plain_format(format)?;
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header =
        [b"RIFF", &[0xff; 4][..], b"WAVEfmt ", &length(format.len()), &format, b"data", &length(samples.len())];
    let mut data = Cursor::new(bytes);
    data.set_position(samples.start as u64);
    Ok(Cursor::new(header.concat()).chain(data.take(samples.len() as u64)))
}

fn find_chunks(bytes: &[u8]) -> Result<(&[u8], Range<usize>), AssetError> {
    let cut_off = || damaged("it is cut off");
    let length_at = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (mut at, mut format, mut samples) = (12, None, None);
    loop {
        let (start, mut length) = (at + 8, length_at(at + 4).ok_or_else(cut_off)?);
        let id = &bytes[at..at + 4];
        // Other tools leave both the file's length and this one as they were before the first sample.
        let is_unset = length == 0 && length_at(4).is_some_and(|whole| whole <= start || whole >= UNKNOWN_LENGTH);
        if id == b"data" && (is_unset || length >= UNKNOWN_LENGTH) {
            length = bytes.len() - start;
        }
        let body = bytes[start..].get(..length).ok_or_else(cut_off)?;
        at = start + length;
        match id {
            b"fmt " => format = Some(body),
            b"data" => samples = Some(start..at),
            _ => {}
        }
        if let (Some(format), Some(samples)) = (format, &samples) {
            return Ok((format, samples.clone()));
        }
        // A chunk of odd length should be padded, but the next one's name may come at once.
        at += usize::from(length % 2 == 1 && !bytes.get(at).is_some_and(u8::is_ascii_alphanumeric));
    }
}

/// Drops what follows the fields of an encoding that needs no more.
fn plain_format(format: &[u8]) -> Result<Vec<u8>, AssetError> {
    let fields: &[u8; 16] = format.first_chunk().ok_or_else(|| damaged("its header is too short"))?;
    let field = |at: usize| u16::from_le_bytes([fields[at], fields[at + 1]]);
    let (encoding, channels, frame_bytes, bits) = (field(0), field(2), field(12), field(14));
    check_sample_rate(u32::from(field(4)) | u32::from(field(6)) << 16)?;
    Ok(match encoding {
        // Samples of 12 or 20 bits fill the top of whole bytes.
        PCM if channels > 0 => {
            let bytes = (frame_bytes / channels).min(4).max(bits.div_ceil(8));
            [&fields[..14], &bytes.saturating_mul(8).to_le_bytes()].concat()
        }
        FLOAT => fields.into(),
        A_LAW | MU_LAW => [&fields[..], &[0, 0]].concat(),
        _ => format[..format.len() & !1].into(),
    })
}
