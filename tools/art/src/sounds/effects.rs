//! Sounds of the world. Each recipe takes the number of its take, so that no two clips of a sound are quite alike.

use std::f32::consts::TAU;

use super::Recipe;
use super::synth::{LowPass, Noise, Oscillator, RATE, Resonator, clang, decay, mix, render};

pub const RECIPES: &[Recipe] = &[
    ("rifle_shot", 3, rifle_shot),
    ("scatter_shot", 2, scatter_shot),
    ("launcher_shot", 1, launcher_shot),
    ("cannon_shot", 2, cannon_shot),
    ("impact", 3, impact),
    ("explosion", 2, explosion),
    ("death", 2, death),
    ("jump", 1, jump),
    ("rocket_launch", 2, rocket_launch),
    ("missile_launch", 2, missile_launch),
    ("machine_gun", 3, machine_gun),
    ("laser_heavy", 2, laser_heavy),
    ("grenade_launch", 2, grenade_launch),
    ("grenade_bounce", 3, grenade_bounce),
    ("singularity_hum", 1, singularity_hum),
    ("singularity_pull", 1, singularity_pull),
    ("grapple", 1, grapple),
    ("crate_break", 3, crate_break),
    ("shield_break", 2, shield_break),
    ("big_explosion", 1, big_explosion),
];

/// A tone that dives from `high` to `low` hertz over a crack of noise, which is most of any gun.
fn zap(take: u64, seconds: f32, [high, low]: [f32; 2], crack: f32) -> Vec<f32> {
    let (mut tone, mut edge, mut filter) = (Oscillator::default(), Oscillator::default(), LowPass::default());
    let mut noise = Noise::new(take);
    render(seconds, |time| {
        let frequency = low + high * (0.9 + 0.07 * take as f32) * decay(time, seconds / 7.0);
        let body = tone.sine(frequency) + 0.5 * filter.filter(edge.saw(frequency * 1.5), frequency * 4.0);
        let burst = noise.below(400.0 + 7000.0 * decay(time, seconds / 9.0));
        (1.4 * (body * decay(time, seconds / 4.5) + crack * burst * decay(time, seconds / 7.0))).tanh()
    })
}

/// A thump under noise that darkens as it dies.
fn boom(take: u64, seconds: f32, thump: f32, brightness: f32) -> Vec<f32> {
    let (mut tone, mut noise) = (Oscillator::default(), Noise::new(100 + take));
    render(seconds, |time| {
        let body = tone.sine(thump * (1.0 + 2.0 * decay(time, 0.03))) * decay(time, seconds / 6.0);
        let roar = noise.below(brightness * (0.04 + decay(time, seconds / 8.0))) * decay(time, seconds / 5.0);
        (body + 2.2 * roar).tanh()
    })
}

fn rifle_shot(take: u64) -> Vec<f32> {
    zap(take, 0.22, [1900.0, 180.0], 0.9)
}

fn cannon_shot(take: u64) -> Vec<f32> {
    zap(take, 0.42, [1100.0, 70.0], 0.5)
}

fn scatter_shot(take: u64) -> Vec<f32> {
    boom(take, 0.45, 85.0, 7000.0)
}

fn impact(take: u64) -> Vec<f32> {
    boom(take, 0.13, 170.0 + 40.0 * take as f32, 5000.0)
}

fn explosion(take: u64) -> Vec<f32> {
    boom(take, 1.6, 42.0, 2600.0)
}

fn launcher_shot(take: u64) -> Vec<f32> {
    let (mut tone, mut noise) = (Oscillator::default(), Noise::new(take));
    render(0.7, |time| {
        let pop = tone.sine(70.0 + 260.0 * decay(time, 0.025)) * decay(time, 0.08);
        let rush = noise.below(500.0 + 3500.0 * time) * (time / 0.05).min(1.0) * decay(time, 0.17);
        (1.5 * pop + rush).tanh()
    })
}

/// A machine running down.
fn death(take: u64) -> Vec<f32> {
    let (mut tone, mut filter, mut noise) = (Oscillator::default(), LowPass::default(), Noise::new(take));
    render(0.7, |time| {
        let frequency = (420.0 + 70.0 * take as f32) * decay(time, 0.28) * (1.0 + 0.12 * (TAU * 22.0 * time).sin());
        filter.filter(tone.saw(frequency), frequency * 5.0) * decay(time, 0.22)
            + noise.below(2500.0) * decay(time, 0.06)
    })
}

fn jump(take: u64) -> Vec<f32> {
    let (mut tone, mut noise) = (Oscillator::default(), Noise::new(take));
    render(0.22, |time| {
        let swell = (time / 0.02).min(1.0) * decay(time, 0.07);
        (tone.sine(170.0 + 1300.0 * time) + 0.6 * noise.below(1500.0)) * swell
    })
}

/// A kick, then a motor that crackles away into the distance.
fn rocket_launch(take: u64) -> Vec<f32> {
    let (mut noise, mut crackle) = (Noise::new(200 + take), Noise::new(210 + take));
    let motor = render(1.1, |time| {
        let roar = noise.below(250.0 + 3200.0 * decay(time, 0.3)) * (1.0 + 1.6 * crackle.below(60.0));
        (2.5 * roar).tanh() * (time / 0.04).min(1.0) * decay(time, 0.3)
    });
    mix([(0.0, 1.0, boom(20 + take, 0.3, 58.0, 5000.0)), (0.02, 0.9, motor)])
}

/// A tick, and a thin whistle that climbs.
fn missile_launch(take: u64) -> Vec<f32> {
    let (mut noise, mut band, mut tone) = (Noise::new(220 + take), Resonator::default(), Oscillator::default());
    let whistle = render(0.6, |time| {
        let frequency = (600.0 + 90.0 * take as f32) * (1.0 + 5.0 * time);
        let air = band.filter(noise.below(9000.0), frequency, 5.0);
        (3.0 * air + 0.2 * tone.sine(frequency)) * (time / 0.03).min(1.0) * decay(time, 0.17)
    });
    mix([(0.0, 0.6, boom(30 + take, 0.08, 210.0, 6000.0)), (0.0, 1.0, whistle)])
}

/// Dry and short, so that a dozen a second stay apart.
fn machine_gun(take: u64) -> Vec<f32> {
    let bolt = render(0.07, |time| clang(1250.0 + 110.0 * take as f32, time, 0.012));
    mix([(0.0, 1.0, boom(40 + take, 0.16, 105.0 + 8.0 * take as f32, 11000.0)), (0.035, 0.16, bolt)])
}

/// Two saws a little apart, diving over a deep thump.
fn laser_heavy(take: u64) -> Vec<f32> {
    let (mut one, mut other, mut band) = (Oscillator::default(), Oscillator::default(), Resonator::default());
    let mut dull = LowPass::default();
    let beam = render(0.65, |time| {
        let frequency = 75.0 + (620.0 + 70.0 * take as f32) * decay(time, 0.11);
        let buzz = one.saw(frequency) + other.saw(frequency * 1.03);
        let voice = band.filter(buzz, 300.0 + 3600.0 * decay(time, 0.12), 4.0);
        (1.2 * dull.filter(buzz, frequency * 3.0) + 3.0 * voice).tanh() * decay(time, 0.17)
    });
    mix([(0.0, 0.9, beam), (0.0, 0.55, boom(50 + take, 0.4, 48.0, 900.0))])
}

/// The hollow note of a tube.
fn grenade_launch(take: u64) -> Vec<f32> {
    let (mut tone, mut noise, mut tube) = (Oscillator::default(), Noise::new(230 + take), Resonator::default());
    render(0.32, |time| {
        let frequency = (300.0 + 25.0 * take as f32) * (1.0 - 0.6 * decay(time, 0.025));
        let puff = noise.below(3000.0);
        let hollow = tone.sine(frequency) + 3.0 * tube.filter(puff, frequency * 3.0, 9.0);
        (1.5 * hollow * decay(time, 0.055) + 1.5 * puff * decay(time, 0.008)).tanh()
    })
}

fn grenade_bounce(take: u64) -> Vec<f32> {
    let ring = render(0.2, |time| clang(480.0 + 75.0 * take as f32, time, 0.04));
    mix([(0.0, 0.7, ring), (0.0, 0.5, boom(60 + take, 0.06, 150.0, 3000.0))])
}

/// A throb that swells and fades, so that one can follow on another.
fn singularity_hum(_: u64) -> Vec<f32> {
    const SECONDS: f32 = 1.4;
    let (mut one, mut other, mut band) = (Oscillator::default(), Oscillator::default(), Resonator::default());
    render(SECONDS, |time| {
        let drone = one.saw(73.0) + other.saw(110.5);
        let vowel = band.filter(drone, 480.0 + 280.0 * (TAU * 5.0 * time).sin(), 4.0);
        let swell = (time / 0.06).min((SECONDS - time) / 0.6).min(1.0);
        (1.6 * vowel + 0.5 * (TAU * 73.0 * time).sin()) * swell
    })
}

/// An explosion backward: a knock, air that rushes in, and a thud as it closes.
fn singularity_pull(take: u64) -> Vec<f32> {
    const SECONDS: f32 = 0.45;
    let (mut noise, mut band, mut tone) = (Noise::new(240), Resonator::default(), Oscillator::default());
    let rush = render(SECONDS, |time| {
        let near = decay(SECONDS - time, 0.2);
        (3.0 * band.filter(noise.below(8000.0), 3400.0 * near, 3.0) + 0.5 * tone.sine(620.0 * near)) * near
    });
    mix([(0.0, 0.5, boom(70, 0.2, 90.0, 700.0)), (0.0, 0.7, rush), (0.43, 1.0, boom(70 + take, 0.8, 40.0, 500.0))])
}

/// A catch let go, line running off a ratchet, and a hook that bites.
fn grapple(take: u64) -> Vec<f32> {
    let (mut noise, mut band, mut ratchet) = (Noise::new(250), Resonator::default(), Oscillator::default());
    let line = render(0.26, |time| {
        let teeth = (0.5 - 0.5 * ratchet.saw(45.0 + 220.0 * time)).powi(3);
        6.0 * band.filter(noise.below(9000.0) * teeth, 1600.0 + 5000.0 * time, 4.0)
    });
    let hook = render(0.3, |time| clang(880.0, time, 0.06));
    mix([(0.0, 0.8, boom(80 + take, 0.09, 180.0, 6000.0)), (0.02, 0.7, line), (0.25, 0.6, hook)])
}

/// A crack, and planks that clatter down.
fn crate_break(take: u64) -> Vec<f32> {
    let mut chance = Noise::new(260 + take);
    let planks = (0..11).map(|index| {
        let (mut noise, mut wood) = (Noise::new(take * 20 + index), Resonator::default());
        let frequency = chance.between(280.0, 1300.0);
        let knock = render(0.12, |time| wood.filter(noise.below(5000.0) * decay(time, 0.008), frequency, 10.0));
        let start = 0.004 * (index * index) as f32 + chance.between(0.0, 0.02);
        (start, 9.0 * decay(start, 0.25), knock)
    });
    mix(planks.chain([(0.0, 0.9, boom(90 + take, 0.2, 95.0, 6000.0))]))
}

/// Glass, over a field that loses its power.
fn shield_break(take: u64) -> Vec<f32> {
    let mut chance = Noise::new(270 + take);
    let shards = (0..14).map(|index| {
        let (frequency, start) = (chance.between(1500.0, 3400.0), 0.0018 * (index * index) as f32);
        (start, 0.25 * decay(start, 0.22), render(0.35, |time| clang(frequency, time, 0.07)))
    });
    mix(shards.chain([(0.0, 0.6, zap(take, 0.6, [900.0, 60.0], 1.5))]))
}

/// A blast, three more inside it, and a long rumble.
fn big_explosion(_: u64) -> Vec<f32> {
    let blasts = [
        (0.0, 1.0, boom(11, 1.2, 46.0, 6000.0)),
        (0.05, 0.8, boom(12, 3.6, 29.0, 1500.0)),
        (0.34, 0.6, boom(13, 1.0, 52.0, 3500.0)),
        (0.71, 0.45, boom(14, 1.4, 38.0, 2400.0)),
    ];
    mix(blasts).into_iter().map(f32::tanh).collect()
}

/// One second that loops: its tones are whole numbers of hertz, and its noise fades into its own start.
pub fn engine() -> Vec<f32> {
    let (length, mut noise) = (RATE as usize, Noise::new(7));
    let wind: Vec<f32> = (0..2 * length).map(|_| noise.below(420.0)).collect();
    let sample = |index: usize| {
        let time = index as f32 / RATE;
        let tones = [(55.0, 0.5), (110.0, 0.3), (112.0, 0.2), (165.0, 0.15), (442.0, 0.04), (880.0, 0.02)];
        let hum: f32 = tones.iter().map(|(frequency, gain)| gain * (TAU * frequency * time).sin()).sum();
        hum + wind[index] * time.sqrt() + wind[index + length] * (1.0 - time).sqrt()
    };
    (0..length).map(sample).collect()
}
