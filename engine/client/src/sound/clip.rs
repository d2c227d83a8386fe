//! Sound files, decoded whole where they are short and as they play where they are long.

use std::io::Cursor;
use std::sync::Arc;

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;

/// Clips with more frames than this, three seconds or so, are not kept decoded.
const LONGEST_KEPT: usize = 1 << 17;

/// A left and a right sample.
pub type Frame = [f32; 2];
type Stream = Box<dyn Iterator<Item = Frame> + Send>;

/// A sound file. Copies share their data.
#[derive(Clone)]
pub struct Clip {
    /// Frames a second.
    pub rate: f32,
    data: Data,
}

#[derive(Clone)]
enum Data {
    Decoded(Arc<[Frame]>),
    Encoded(Arc<[u8]>),
}

impl Clip {
    /// Reads an Ogg Vorbis or WAV file, unless it is damaged or has nothing in it.
    pub fn decode(bytes: Arc<[u8]>) -> Option<Self> {
        let (rate, stream) = open(bytes.clone())?;
        let frames: Vec<Frame> = stream.take(LONGEST_KEPT + 1).collect();
        let is_empty = frames.is_empty() || rate == 0;
        let data = if frames.len() > LONGEST_KEPT { Data::Encoded(bytes) } else { Data::Decoded(frames.into()) };
        (!is_empty).then_some(Self { rate: rate as f32, data })
    }
}

/// A place in a clip. It yields the frames from there on.
pub struct Playhead {
    clip: Clip,
    played: usize,
    stream: Option<Stream>,
}

impl Playhead {
    pub fn new(clip: Clip) -> Self {
        Self { clip, played: 0, stream: None }
    }

    pub fn rate(&self) -> f32 {
        self.clip.rate
    }

    pub fn rewind(&mut self) {
        (self.played, self.stream) = (0, None);
    }
}

impl Iterator for Playhead {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        self.played += 1;
        match &self.clip.data {
            Data::Decoded(frames) => frames.get(self.played - 1).copied(),
            Data::Encoded(bytes) => {
                if self.played == 1 {
                    self.stream = open(bytes.clone()).map(|(_, stream)| stream);
                }
                self.stream.as_mut()?.next()
            }
        }
    }
}

/// A file's rate and frames. Damage ends the stream early.
fn open(bytes: Arc<[u8]>) -> Option<(u32, Stream)> {
    if bytes.starts_with(b"OggS") {
        let mut reader = OggStreamReader::new(Cursor::new(bytes)).ok()?;
        let (rate, channels) = (reader.ident_hdr.audio_sample_rate, reader.ident_hdr.audio_channels);
        let samples = std::iter::from_fn(move || reader.read_dec_packet_itl().ok()?).flatten();
        return Some((rate, stereo(samples.map(|sample| f32::from(sample) / 32768.0), channels.into())));
    }
    let reader = WavReader::new(Cursor::new(bytes)).ok()?;
    let spec = reader.spec();
    let stream = match spec.sample_format {
        SampleFormat::Float => {
            let tame = |sample: f32| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 };
            stereo(reader.into_samples().map_while(Result::ok).map(tame), spec.channels)
        }
        SampleFormat::Int => {
            let full = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
            let samples = reader.into_samples::<i32>().map_while(Result::ok);
            stereo(samples.map(move |sample| sample as f32 / full), spec.channels)
        }
    };
    Some((spec.sample_rate, stream))
}

/// Keeps the first two of any number of interleaved channels, and doubles a lone one.
fn stereo(mut samples: impl Iterator<Item = f32> + Send + 'static, channels: u16) -> Stream {
    Box::new(std::iter::from_fn(move || {
        let left = samples.next()?;
        let right = if channels > 1 { samples.next()? } else { left };
        (2..channels).try_for_each(|_| samples.next().map(drop))?;
        Some([left, right])
    }))
}
