//! Synthesized effects and music.

mod effects;
mod music;
mod signals;
mod synth;

use std::path::Path;
use std::process::Command;

use crate::Result;
use synth::RATE;

/// A share of full scale. Vorbis overshoots on bursts of noise by over a third, which must still fit.
const PEAK: f32 = 0.7;

/// A sound's name, how many takes it has, and what makes the take with a given number.
type Recipe = (&'static str, u64, fn(u64) -> Vec<f32>);

/// Writes every sound under `packs`.
pub fn write(packs: &Path) -> Result {
    let folder = packs.join("base/assets/sounds");
    std::fs::create_dir_all(&folder)?;
    for &(name, takes, recipe) in effects::RECIPES.iter().chain(signals::RECIPES) {
        for take in 1..=takes {
            let file = if takes == 1 { format!("{name}.ogg") } else { format!("{name}_{take}.ogg") };
            write_ogg(&folder.join(file), &[recipe(take)])?;
        }
    }
    // Vorbis blurs a clip's ends, which a loop this short would turn into a tick.
    write_wav(&folder.join("engine.wav"), &[effects::engine()])?;
    write_ogg(&folder.join("menu_music.ogg"), &music::menu())?;
    write_ogg(&folder.join("sandbox_music.ogg"), &music::sandbox())?;
    write_ogg(&folder.join("music_battle.ogg"), &music::battle())?;
    write_ogg(&folder.join("music_coaster.ogg"), &music::coaster())
}

/// Writes channels of equal length, scaled to [`PEAK`].
fn write_wav(path: &Path, channels: &[Vec<f32>]) -> Result {
    let peak = channels.iter().flatten().fold(f32::EPSILON, |peak, sample| peak.max(sample.abs()));
    let spec = hound::WavSpec {
        channels: channels.len() as u16,
        sample_rate: RATE as u32,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    for index in 0..channels[0].len() {
        for channel in channels {
            writer.write_sample((channel[index] / peak * PEAK * f32::from(i16::MAX)) as i16)?;
        }
    }
    Ok(writer.finalize()?)
}

fn write_ogg(path: &Path, channels: &[Vec<f32>]) -> Result {
    let wav = tempfile::NamedTempFile::with_suffix(".wav")?;
    write_wav(wav.path(), channels)?;
    // A fixed serial number makes the file the same on every run.
    let status = Command::new("oggenc")
        .args(["--quiet", "--quality=1", "--serial=1", "--output"])
        .args([path, wav.path()])
        .status()
        .map_err(|error| format!("cannot run oggenc, which vorbis-tools provides: {error}"))?;
    status.success().then_some(()).ok_or_else(|| format!("oggenc could not write {}", path.display()).into())
}
