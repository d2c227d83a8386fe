//! The clip that a script has told an entity's model to play.

use serde::{Deserialize, Serialize};

use crate::TICKS_PER_SECOND;

/// A hash of a clip's name, in any letter case. A script may name any clip, so the names are not interned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClipId(u64);

impl ClipId {
    /// By FNV-1a, which is the same on every machine.
    pub fn of(name: &str) -> Self {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3);
        Self(name.bytes().fold(0xcbf2_9ce4_8422_2325, step))
    }
}

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClipEnd {
    /// It starts again.
    Loop,
    /// It keeps its last frame.
    Hold,
    /// The model goes back to the clips that it plays by itself.
    Return,
}

/// A clip that is being played. Only the window knows how long it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    /// Which of the model's it is.
    pub clip: ClipId,
    /// The tick from which it has played at this speed.
    pub since: u64,
    /// How many of its seconds had been played by then.
    pub played: f64,
    /// Its seconds to one of the match's. Below 0 it plays backward from its end.
    pub speed: f32,
    /// The seconds in which it takes over from the clip before.
    pub blend: f32,
    /// What follows it.
    pub end: ClipEnd,
}

impl Playback {
    /// How many of its seconds have been played at a time of the match.
    pub fn played_at(&self, time: f64) -> f64 {
        let elapsed = time - self.since as f64 / f64::from(TICKS_PER_SECOND);
        self.played + elapsed.max(0.0) * f64::from(self.speed)
    }

    /// The second that shows, of a clip that is `length` seconds long, unless it is over.
    pub fn position(&self, time: f64, length: f32) -> Option<f32> {
        let (played, length) = (self.played_at(time), f64::from(length));
        let position = match self.end {
            ClipEnd::Loop => played.rem_euclid(length.max(f64::EPSILON)),
            ClipEnd::Return if played.abs() > length => return None,
            ClipEnd::Return | ClipEnd::Hold if self.speed < 0.0 => (length + played).max(0.0),
            ClipEnd::Return | ClipEnd::Hold => played.min(length),
        };
        Some(position as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_loops_holds_or_ends_in_either_direction() {
        let positions = |end, speed| {
            let playback = Playback { clip: ClipId::of("walk"), since: 60, played: 0.0, speed, blend: 0.0, end };
            [1.0, 1.25, 2.25].map(|time| playback.position(time, 2.0))
        };
        assert_eq!(positions(ClipEnd::Loop, 2.0), [Some(0.0), Some(0.5), Some(0.5)]);
        assert_eq!(positions(ClipEnd::Loop, -2.0), [Some(0.0), Some(1.5), Some(1.5)]);
        assert_eq!(positions(ClipEnd::Hold, 2.0), [Some(0.0), Some(0.5), Some(2.0)]);
        assert_eq!(positions(ClipEnd::Hold, -2.0), [Some(2.0), Some(1.5), Some(0.0)]);
        assert_eq!(positions(ClipEnd::Hold, 0.0), [Some(0.0); 3]);
        assert_eq!(positions(ClipEnd::Return, 2.0), [Some(0.0), Some(0.5), None]);
    }
}
