//! Sounds and music.

use crate::SoundFile;

kind! {
    /// A sound effect or a piece of music. The main menu loops the last one tagged `menu`.
    Sound as "sound" {
        /// One of these is picked at random each time.
        clips: Vec<SoundFile> = Vec::new(),
        /// Its loudness, where 1 is as recorded.
        #[schemars(range(min = 0, max = 4))]
        volume: f32 = 1.0,
        /// The lowest and highest pitch, picked between at random each time. Music is always played as recorded.
        #[schemars(inner(range(min = 0.1, max = 10)))]
        pitch: [f32; 2] = [0.83, 1.2],
        /// The distance at which it has faded to nothing.
        #[schemars(extend("exclusiveMinimum" = 0))]
        reach: f32 = 60.0,
        /// Which of the player's volumes applies.
        channel: Channel = Channel::Effects,
    }
}

words! {
    /// A group of sounds with one volume setting.
    Channel {
        /// Heard from where it happens.
        Effects,
        /// Heard alike everywhere.
        Music,
    }
}
