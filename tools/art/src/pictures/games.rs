//! The games' own icons.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use image::RgbaImage;

use super::canvas::Canvas;
use super::icons::{AMBER, BLUE, DARK, GLOW, LIGHT, NIGHT, STEEL, night_sky};

const RED: u32 = 0xff5a4a;

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    let icons = [
        ("conquest/icon", conquest()),
        ("fleet/icon", fleet()),
        ("gladiators/icon", gladiators()),
        ("gladiators/assets/icons/pulse", pulse()),
        ("gladiators/assets/icons/rocket", rocket()),
        ("gladiators/assets/icons/machine_gun", machine_gun()),
        ("gladiators/assets/icons/grenade", grenade()),
        ("gladiators/assets/icons/singularity", singularity()),
    ];
    icons.map(|(name, canvas)| (name, canvas.render())).into()
}

/// An arm that winds out from the center, starting in the direction `turn`, a share of the circle.
fn arm(turn: f32) -> impl Fn(f32) -> Vec2 {
    move |along| Vec2::splat(50.0) + Vec2::from_angle(TAU * (turn + 0.6 * along)) * (9.0 + 35.0 * along)
}

fn conquest() -> Canvas {
    night_sky()
        .disc(RED, [20, 36], 11.0, 10)
        .disc(0x23407c, [54, 66], 30.0, 48)
        .disc(BLUE, [54, 66], 24.0, 12)
        .fill(0x2c6fc0, &[[78, 66], [75, 78], [66, 87], [54, 90], [42, 87], [62, 74]])
        .rectangle(LIGHT, [52, 12, 56, 48])
        .fill(AMBER, &[[56, 12], [84, 21], [56, 31]])
}

fn fleet() -> Canvas {
    let ship = |sky: Canvas, [x, y]: [i32; 2]| {
        sky.fill(GLOW, &[[x - 3, y + 24], [x + 3, y + 24], [x, y + 42]])
            .fill(BLUE, &[[x, y + 6], [x + 16, y + 29], [x, y + 24], [x - 16, y + 29]])
            .fill(LIGHT, &[[x, y], [x + 5, y + 25], [x - 5, y + 25]])
    };
    let sky = night_sky().pair(RED, &[[22, 26], [25, 26], [25, 44], [22, 44]]);
    [[50, 16], [24, 50], [76, 50]].into_iter().fold(sky, ship)
}

fn gladiators() -> Canvas {
    let track = |along: f32| {
        let turn = TAU * (along * 1.6 - 0.3).clamp(0.0, 1.0);
        vec2(6.0 + 88.0 * along + 38.0 * turn.sin(), 52.0 + 30.0 * turn.cos())
    };
    night_sky().stroke(AMBER, 6.0, track).rectangle(LIGHT, [37, 27, 63, 40]).rectangle(RED, [40, 31, 60, 36])
}

fn pulse() -> Canvas {
    let chevron = |canvas: Canvas, x| {
        canvas.fill(0x6fe3ff, &[[x, 22], [x + 16, 22], [x + 38, 50], [x + 16, 78], [x, 78], [x + 22, 50]])
    };
    [5, 31, 57].into_iter().fold(Canvas::default(), chevron)
}

fn rocket() -> Canvas {
    Canvas::default()
        .pair(AMBER, &[[50, 74], [41, 74], [43, 86], [50, 99]])
        .pair(0xff6a2b, &[[38, 48], [20, 68], [20, 84], [38, 72]])
        .pair(LIGHT, &[[50, 24], [37, 24], [36, 66], [39, 76], [50, 76]])
        .pair(0xff6a2b, &[[50, 1], [42, 12], [37, 27], [50, 27]])
}

fn machine_gun() -> Canvas {
    let round = |canvas: Canvas, x| {
        canvas
            .fill(LIGHT, &[[x - 8, 40], [x - 7, 24], [x, 10], [x + 7, 24], [x + 8, 40]])
            .rectangle(0xffe14a, [x - 11, 40, x + 11, 90])
    };
    [21, 50, 79].into_iter().fold(Canvas::default(), round).rectangle(DARK, [4, 66, 96, 76])
}

fn grenade() -> Canvas {
    Canvas::default()
        .disc(0x5dff7a, [47, 62], 34.0, 10)
        .rectangle(NIGHT, [14, 59, 80, 65])
        .rectangle(STEEL, [36, 16, 58, 32])
        .fill(LIGHT, &[[34, 8], [66, 8], [90, 40], [90, 58], [83, 42], [62, 17], [34, 17]])
}

fn singularity() -> Canvas {
    let arms = (0..3).fold(Canvas::default(), |canvas, index| canvas.stroke(0xc070ff, 8.0, arm(index as f32 / 3.0)));
    arms.disc(LIGHT, [50, 50], 18.0, 32).disc(NIGHT, [50, 50], 14.0, 32)
}
