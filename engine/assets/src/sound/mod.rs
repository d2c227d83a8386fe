//! Decodes Ogg Vorbis, WAV, MP3 and FLAC to stereo frames, a packet at a time.

mod ogg;
#[cfg(test)]
mod tests;
mod wav;

use std::io::{Cursor, ErrorKind, Read};
use std::ops::RangeInclusive;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};

use crate::{AssetError, AssetFormat};

/// Two hours of stereo at 48 kHz. A small file of silence could otherwise take hours to check.
const MAX_SAMPLES: u64 = 2 * 3600 * 2 * 48_000;
const SAMPLE_RATES: RangeInclusive<u32> = 1..=768_000;
/// Encoders disagree on whether the length in an MP3's header counts the header's own frame and the last one.
const MP3_SLACK: u64 = 2 * 1152;
const CONVERT: &str = "convert it with `ffmpeg -i FILE -vn -c:a libvorbis NEW.ogg`";

/// A left and a right sample, each from -1 to 1.
pub type StereoFrame = [f32; 2];

/// Decodes a whole sound and keeps none of it, so that what passes can be played to its end.
pub fn check_sound(bytes: Arc<[u8]>) -> Result<(), AssetError> {
    if AssetFormat::of(&bytes) == AssetFormat::Ogg {
        ogg::check_pages(&bytes)?;
    }
    let mut reader = SoundReader::open(bytes)?;
    let (declared, mut frames) = (reader.track.declared_frames, 0);
    while let Some(packet) = reader.next_frames()? {
        frames += packet.len() as u64;
    }
    // The decoder passes over damaged parts of an MP3 or a FLAC file in silence.
    if frames + if reader.track.is_mp3 { MP3_SLACK } else { 0 } < declared {
        return Err(damaged(format!("it is damaged or cut off: it has {frames} of its {declared} samples")));
    }
    // It would be looped without end.
    if frames == 0 { Err(damaged("it has no samples")) } else { Ok(()) }
}

/// A place in a sound file.
pub struct SoundReader {
    container: Box<dyn FormatReader>,
    track: Track,
    sample_rate: u32,
    /// How many it has decoded, counting each channel.
    samples: u64,
}

impl SoundReader {
    /// Reads the file's headers.
    pub fn open(bytes: Arc<[u8]>) -> Result<Self, AssetError> {
        let source: Box<dyn Read + Send + Sync> = match AssetFormat::of(&bytes) {
            AssetFormat::Wav => Box::new(wav::with_plain_header(bytes)?),
            _ => Box::new(Cursor::new(bytes)),
        };
        // Where it can seek, symphonia guesses an MP3's length from its size.
        let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(source)), Default::default());
        let probe = symphonia::default::get_probe();
        let container =
            probe.probe(&Default::default(), stream, Default::default(), Default::default()).map_err(explain)?;
        let track = Track::of(&*container)?;
        Ok(Self { container, sample_rate: track.sample_rate, track, samples: 0 })
    }

    /// Frames a second.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// The next few frames, which may be none, until the sound has ended.
    pub fn next_frames(&mut self) -> Result<Option<Vec<StereoFrame>>, AssetError> {
        let packet = match self.container.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track.id && !packet.data.is_empty() => packet,
            Ok(Some(_)) => return Ok(Some(Vec::new())),
            Ok(None) => return Ok(None),
            // Whether that is too soon is for `check_sound` to say.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
            // The next of several Ogg files that have been joined.
            Err(Error::ResetRequired) => {
                self.track = Track::of(&*self.container)?;
                return Ok(Some(Vec::new()));
            }
            Err(error) => return Err(explain(error)),
        };
        let decoded = match self.track.decoder.decode(&packet) {
            // Bytes in a tag can look like a frame.
            Err(_) if self.track.is_mp3 => return Ok(Some(Vec::new())),
            decoded => decoded.map_err(explain)?,
        };
        let mut samples: Vec<f32> = Vec::new();
        decoded.copy_to_vec_interleaved(&mut samples);
        if !samples.iter().all(|sample| sample.is_finite()) {
            return Err(damaged("a sample is NaN or infinite"));
        }
        let (from, to) = (self.track.sample_rate, self.sample_rate);
        self.samples += samples.len() as u64 * u64::from(to.div_ceil(from));
        check_length(self.samples)?;
        let frames: Vec<_> = samples.chunks_exact(decoded.num_planes().max(1)).map(to_stereo).collect();
        Ok(Some(if from == to { frames } else { resample(&frames, from, to) }))
    }
}

/// The audio in a container, which may hold video too.
struct Track {
    id: u32,
    decoder: Box<dyn AudioDecoder>,
    sample_rate: u32,
    /// The length in its header, or 0.
    declared_frames: u64,
    is_mp3: bool,
}

impl Track {
    fn of(container: &dyn FormatReader) -> Result<Self, AssetError> {
        let track = container.default_track(TrackType::Audio);
        let found = track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)));
        let (track, codec) = found.ok_or_else(|| damaged("it has no audio in a known encoding").with_help(CONVERT))?;
        if codec.codec == CODEC_ID_OPUS {
            return Err(damaged("it is Opus, not Vorbis").with_help(CONVERT));
        }
        let sample_rate = codec.sample_rate.unwrap_or(0);
        check_sample_rate(sample_rate)?;
        let channels = codec.channels.as_ref().map_or(1, |channels| channels.count());
        let declared_frames = track.num_frames.unwrap_or(0);
        check_length(declared_frames.saturating_mul(channels as u64))?;
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(explain)?;
        Ok(Self { id: track.id, decoder, sample_rate, declared_frames, is_mp3: codec.codec == CODEC_ID_MP3 })
    }
}

fn check_sample_rate(rate: u32) -> Result<(), AssetError> {
    if SAMPLE_RATES.contains(&rate) { Ok(()) } else { Err(damaged(format!("it claims {rate} samples a second"))) }
}

fn check_length(samples: u64) -> Result<(), AssetError> {
    if samples <= MAX_SAMPLES {
        return Ok(());
    }
    let message = format!("this sound has more than {MAX_SAMPLES} samples, which is two hours of stereo at 48 kHz");
    Err(AssetError::limit(message, "cut it into several clips"))
}

/// Channels after the first two, such as the center one that carries speech, go to both ears.
fn to_stereo(channels: &[f32]) -> StereoFrame {
    let shared = channels.iter().skip(2).sum::<f32>() / 2.0;
    [channels[0], *channels.get(1).unwrap_or(&channels[0])].map(|sample| (sample + shared).clamp(-1.0, 1.0))
}

/// Linear interpolation, for a later part of a joined file that has another rate than the first.
fn resample(frames: &[StereoFrame], from: u32, to: u32) -> Vec<StereoFrame> {
    let step = f64::from(from) / f64::from(to);
    let at = |position: f64| {
        let [before, after] = [0, 1].map(|next| frames[(position as usize + next).min(frames.len() - 1)]);
        [0, 1].map(|ear| before[ear] + (after[ear] - before[ear]) * position.fract() as f32)
    };
    (0..(frames.len() as f64 / step).round() as usize).map(|index| at(index as f64 * step)).collect()
}

fn damaged(why: impl std::fmt::Display) -> AssetError {
    AssetError::damaged("sound", why)
}

fn explain(error: Error) -> AssetError {
    match error {
        Error::IoError(_) => damaged("it is damaged or cut off"),
        Error::Unsupported(what) => damaged(format!("its encoding is not supported ({what})")).with_help(CONVERT),
        error => damaged(format!("it is damaged ({error})")),
    }
}
