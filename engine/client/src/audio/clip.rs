//! Sound files, decoded whole where they are short, and on a thread as they play where they are long.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use kira::Frame;
use kira::sound::streaming::Decoder;
use starloom_assets::{SoundReader, StereoFrame};

/// Clips with more frames than this, three seconds or so, are streamed.
const MAX_DECODED_FRAMES: usize = 1 << 17;

/// A sound file. Copies share their data.
#[derive(Clone)]
pub struct Clip {
    pub sample_rate: u32,
    pub samples: Samples,
}

#[derive(Clone)]
pub enum Samples {
    /// `mono` is for a sound that comes from one place.
    Decoded {
        stereo: Arc<[Frame]>,
        mono: Arc<[Frame]>,
    },
    Streamed(Arc<[u8]>),
}

impl Clip {
    /// Reads a sound file, unless it is damaged or has nothing in it.
    pub fn decode(bytes: Arc<[u8]>) -> Option<Self> {
        let mut reader = SoundReader::open(bytes.clone()).ok()?;
        let packets = std::iter::from_fn(|| reader.next_frames().ok()?);
        let frames: Vec<_> = packets.flatten().take(MAX_DECODED_FRAMES + 1).collect();
        let samples = match frames.len() {
            0 => return None,
            1..=MAX_DECODED_FRAMES => {
                let stereo: Arc<[Frame]> = convert(&frames, false).collect();
                let is_mono = frames.iter().all(|[left, right]| left == right);
                Samples::Decoded {
                    mono: if is_mono { stereo.clone() } else { convert(&frames, true).collect() },
                    stereo,
                }
            }
            _ => Samples::Streamed(bytes),
        };
        Some(Self { sample_rate: reader.sample_rate(), samples })
    }
}

fn convert(frames: &[StereoFrame], to_mono: bool) -> impl Iterator<Item = Frame> {
    frames
        .iter()
        .map(move |&[left, right]| Frame::new(left, right))
        .map(move |it| if to_mono { it.as_mono() } else { it })
}

/// Feeds a long clip to kira's decoding thread.
///
/// Kira wants a length, which only decoding the whole file would tell. So this is endless: it goes round by itself, or
/// else goes on with silence and says where the clip ended.
pub struct Stream {
    pub bytes: Arc<[u8]>,
    pub sample_rate: u32,
    pub is_looped: bool,
    pub is_mono: bool,
    /// In seconds.
    pub end: Arc<OnceLock<f64>>,
    pub reader: Option<SoundReader>,
    pub decoded: usize,
}

impl Decoder for Stream {
    type Error = Infallible;

    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn num_frames(&self) -> usize {
        usize::MAX
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Infallible> {
        if self.end.get().is_some() {
            return Ok(vec![Frame::ZERO; 1024]);
        }
        self.reader = self.reader.take().or_else(|| SoundReader::open(self.bytes.clone()).ok());
        let frames = self.reader.as_mut().and_then(|reader| reader.next_frames().ok()?).unwrap_or_else(|| {
            self.reader = None;
            if !self.is_looped {
                self.end.get_or_init(|| self.decoded as f64 / f64::from(self.sample_rate));
            }
            Vec::new()
        });
        self.decoded += frames.len();
        Ok(convert(&frames, self.is_mono).collect())
    }

    /// Only ever asked for the start, before the first frame.
    fn seek(&mut self, _: usize) -> Result<usize, Infallible> {
        Ok(self.decoded)
    }
}
