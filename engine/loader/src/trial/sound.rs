//! Ogg Vorbis and WAV.

use std::io::Cursor;

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;

use super::AssetError;

/// The mixer converts rates by a ratio of whole numbers, which overflows on one that no recording has.
const RATES: std::ops::RangeInclusive<u32> = 1..=768_000;

fn check_format(what: &str, channels: u16, rate: u32) -> Result<(), AssetError> {
    let refusal = || AssetError::damaged(what, format!("it claims {channels} channels at {rate} samples a second"));
    (channels > 0 && RATES.contains(&rate)).then_some(()).ok_or_else(refusal)
}

/// A sound with no samples would be looped without end.
fn check_length(what: &str, samples: usize) -> Result<(), AssetError> {
    (samples > 0).then_some(()).ok_or_else(|| AssetError::damaged(what, "it has no samples"))
}

pub(super) fn decode_ogg(bytes: &[u8]) -> Result<(), AssetError> {
    const WHAT: &str = "Ogg sound";
    if bytes[..bytes.len().min(64)].windows(8).any(|word| word == b"OpusHead") {
        return Err(AssetError {
            help: "save it as Ogg Vorbis or WAV",
            ..AssetError::damaged(WHAT, "it is Opus, not Vorbis")
        });
    }
    let damaged = |error| AssetError::damaged(WHAT, format!("it is damaged or cut off ({error})"));
    let mut reader = OggStreamReader::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut samples = 0;
    while let Some(packet) = reader.read_dec_packet_generic::<Vec<Vec<f32>>>().map_err(damaged)? {
        // A file may chain several streams, each with its own header.
        check_format(WHAT, reader.ident_hdr.audio_channels.into(), reader.ident_hdr.audio_sample_rate)?;
        samples += packet.first().map_or(0, Vec::len);
    }
    check_length(WHAT, samples)
}

pub(super) fn decode_wav(bytes: &[u8]) -> Result<(), AssetError> {
    const WHAT: &str = "WAV sound";
    let damaged = |error| match error {
        hound::Error::IoError(_) => AssetError::damaged(WHAT, "it is cut off"),
        error => AssetError { help: "save it as 16-bit PCM", ..AssetError::damaged(WHAT, error) },
    };
    let mut reader = WavReader::new(Cursor::new(bytes)).map_err(damaged)?;
    check_format(WHAT, reader.spec().channels, reader.spec().sample_rate)?;
    check_length(WHAT, reader.len() as usize)?;
    let is_finite = match reader.spec().sample_format {
        SampleFormat::Int => reader.samples::<i32>().try_for_each(|sample| sample.map(drop)).map(|()| true),
        SampleFormat::Float => reader.samples::<f32>().try_fold(true, |all, sample| Ok(all && sample?.is_finite())),
    };
    is_finite.map_err(damaged)?.then_some(()).ok_or_else(|| AssetError::damaged(WHAT, "a sample is NaN or infinite"))
}
