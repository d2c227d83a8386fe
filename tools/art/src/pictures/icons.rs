//! Pictures for menus and the HUD, made to be seen on a dark panel.

use image::RgbaImage;

use super::canvas::Canvas;

pub const LIGHT: u32 = 0xe9edf2;
pub const STEEL: u32 = 0x9aa6bf;
pub const DARK: u32 = 0x5a6584;
pub const BLUE: u32 = 0x4aa8ff;
pub const GLOW: u32 = 0x8ff0ff;
pub const AMBER: u32 = 0xf2b134;
pub const NIGHT: u32 = 0x161c36;

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    let icons = [
        ("base/icon", pack()),
        ("base/assets/icons/rifle", rifle(84)),
        ("base/assets/icons/long_rifle", rifle(99).fill(STEEL, &[[28, 29], [54, 27], [54, 37], [28, 35]])),
        ("base/assets/icons/chaingun", chaingun()),
        ("base/assets/icons/scattergun", scattergun()),
        ("base/assets/icons/launcher", launcher()),
        ("base/assets/icons/ship_cannon", ship_cannon()),
        ("base/assets/icons/fighter", fighter()),
        ("base/assets/icons/trooper", helmet(shoulders()).rectangle(BLUE, [44, 10, 56, 34])),
        ("base/assets/icons/scout", scout()),
        ("base/assets/icons/heavy", heavy()),
        ("base/assets/icons/sniper", sniper()),
        ("base/assets/icons/grenadier", grenadier()),
    ];
    icons.map(|(name, canvas)| (name, canvas.render())).into()
}

/// What every pack's icon stands on.
pub fn night_sky() -> Canvas {
    let sky = Canvas::default().pair(NIGHT, &[[50, 0], [12, 0], [0, 12], [0, 88], [12, 100], [50, 100]]);
    let stars = [[14, 20], [84, 14], [90, 78], [22, 88], [64, 7]];
    stars.into_iter().fold(sky, |sky, star| sky.disc(LIGHT, star, 2.0, 4))
}

fn pack() -> Canvas {
    night_sky()
        .disc(0x23407c, [50, 54], 38.0, 48)
        .disc(0x4a8fe0, [50, 54], 34.0, 48)
        .disc(0x1f7fd0, [50, 54], 31.0, 12)
        .fill(0x8fd460, &[[23, 38], [34, 27], [50, 23], [66, 27], [60, 42], [44, 46], [38, 62], [19, 54]])
        .fill(0x63b052, &[[34, 27], [44, 46], [38, 62], [19, 54], [23, 38]])
        .fill(0x479a58, &[[58, 58], [72, 50], [81, 54], [77, 70], [66, 81], [54, 74]])
        .fill(0x2c8c56, &[[40, 25], [46, 6], [55, 24]])
        .fill(LIGHT, &[[60, 38], [64, 32], [74, 31], [82, 38], [74, 41]])
}

fn grip() -> Canvas {
    Canvas::default().fill(DARK, &[[28, 54], [39, 54], [35, 74], [24, 72]])
}

fn rifle(muzzle: i32) -> Canvas {
    grip()
        .fill(DARK, &[[2, 42], [22, 42], [22, 54], [2, 61]])
        .rectangle(STEEL, [60, 44, muzzle, 50])
        .fill(LIGHT, &[[18, 41], [23, 37], [62, 37], [69, 43], [69, 53], [63, 57], [18, 57]])
        .rectangle(BLUE, [38, 44, 62, 49])
}

fn chaingun() -> Canvas {
    ([36, 45, 54].into_iter().fold(grip(), |gun, top| gun.rectangle(STEEL, [50, top, 97, top + 6])))
        .rectangle(LIGHT, [82, 32, 89, 64])
        .fill(LIGHT, &[[6, 38], [14, 30], [56, 30], [56, 64], [14, 64], [6, 56]])
        .rectangle(BLUE, [20, 43, 48, 51])
}

fn scattergun() -> Canvas {
    grip()
        .fill(STEEL, &[[52, 39], [90, 34], [90, 47], [52, 47]])
        .fill(STEEL, &[[52, 49], [90, 49], [90, 62], [52, 57]])
        .fill(AMBER, &[[12, 42], [19, 35], [56, 35], [56, 60], [12, 60]])
        .rectangle(GLOW, [26, 31, 48, 36])
}

fn launcher() -> Canvas {
    grip()
        .rectangle(0x8fa37c, [6, 36, 78, 58])
        .fill(STEEL, &[[76, 36], [95, 29], [95, 65], [76, 58]])
        .rectangle(DARK, [3, 33, 12, 61])
        .rectangle(AMBER, [58, 34, 66, 60])
}

fn ship_cannon() -> Canvas {
    Canvas::default()
        .pair(GLOW, &[[38, 4], [42, 22], [38, 30], [34, 22]])
        .pair(STEEL, &[[33, 34], [43, 34], [44, 72], [32, 72]])
        .pair(LIGHT, &[[50, 64], [26, 64], [16, 80], [16, 92], [50, 92]])
        .rectangle(BLUE, [34, 76, 66, 82])
}

fn fighter() -> Canvas {
    Canvas::default()
        .pair(BLUE, &[[42, 44], [8, 62], [8, 76], [42, 76]])
        .pair(LIGHT, &[[8, 46], [12, 56], [12, 80], [4, 80], [4, 56]])
        .pair(GLOW, &[[31, 84], [41, 84], [36, 99]])
        .pair(STEEL, &[[32, 54], [42, 54], [43, 84], [29, 84]])
        .pair(LIGHT, &[[50, 3], [46, 10], [40, 44], [41, 80], [50, 80]])
        .pair(0x2c5f86, &[[50, 28], [45, 38], [45, 52], [50, 57]])
}

fn shoulders() -> Canvas {
    Canvas::default().pair(BLUE, &[[50, 70], [22, 70], [12, 80], [12, 96], [50, 96]])
}

fn helmet(body: Canvas) -> Canvas {
    body.pair(LIGHT, &[[50, 16], [35, 16], [25, 27], [24, 58], [34, 68], [50, 68]])
        .pair(NIGHT, &[[50, 37], [30, 37], [33, 54], [50, 54]])
        .pair(GLOW, &[[50, 41], [35, 41], [37, 50], [50, 50]])
}

fn scout() -> Canvas {
    shoulders()
        .pair(BLUE, &[[14, 2], [36, 28], [26, 40]])
        .disc(LIGHT, [50, 45], 26.0, 10)
        .pair(NIGHT, &[[50, 42], [30, 37], [35, 55], [50, 57]])
        .pair(GLOW, &[[50, 46], [35, 42], [38, 52], [50, 53]])
}

fn heavy() -> Canvas {
    Canvas::default()
        .pair(STEEL, &[[20, 14], [30, 14], [30, 54], [20, 54]])
        .pair(BLUE, &[[50, 58], [30, 46], [10, 46], [1, 58], [1, 96], [50, 96]])
        .pair(LIGHT, &[[50, 32], [38, 32], [30, 40], [30, 66], [38, 74], [50, 74]])
        .rectangle(NIGHT, [34, 47, 66, 57])
        .rectangle(GLOW, [37, 50, 63, 54])
}

fn sniper() -> Canvas {
    shoulders()
        .pair(DARK, &[[50, 34], [30, 34], [30, 60], [38, 69], [50, 69]])
        .disc(GLOW, [42, 51], 7.0, 8)
        .pair(LIGHT, &[[50, 10], [3, 38], [50, 41]])
}

fn grenadier() -> Canvas {
    let tanks = shoulders().pair(AMBER, &[[3, 50], [9, 43], [17, 47], [22, 70], [9, 80]]);
    helmet(tanks).rectangle(AMBER, [16, 29, 84, 36])
}
