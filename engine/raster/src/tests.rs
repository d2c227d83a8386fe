use epaint::ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};
use epaint::{Color32, Mesh, Pos2, Rect, Vertex, pos2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

const SIDE: usize = 16;
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

fn white() -> Texture {
    Texture::new(&[255; 4], [1, 1], false).unwrap()
}

fn area(left: f32, top: f32, right: f32, bottom: f32) -> Rect {
    Rect::from_min_max(pos2(left, top), pos2(right, bottom))
}

fn painted(beneath: u32, mesh: &Mesh, texture: &Texture) -> Vec<u32> {
    let mut pixels = vec![beneath; SIDE * SIDE];
    Canvas::new(&mut pixels, SIDE).unwrap().paint(mesh, texture, Rect::EVERYTHING, 1.0);
    pixels
}

fn rectangle(rect: Rect, part: Rect, color: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_rect_with_uv(rect, part, color);
    mesh
}

fn grays(shades: &[u8]) -> Vec<u8> {
    shades.iter().flat_map(|&shade| [shade, shade, shade, 255]).collect()
}

fn blues(pixels: &[u32]) -> Vec<u8> {
    pixels.iter().map(|&pixel| pixel as u8).collect()
}

#[test]
fn every_opaque_shade_comes_out_as_it_went_in() {
    for shade in 0..=255 {
        let mesh = rectangle(WHOLE, Rect::ZERO, Color32::from_rgb(shade, 255 - shade, 7));
        assert_eq!(painted(0x12_3456, &mesh, &white())[0].to_be_bytes(), [0, shade, 255 - shade, 7]);
    }
}

#[test]
fn colors_are_multiplied_and_blended_in_linear_light() {
    let mut random = Pcg32::seed_from_u64(1);
    for _ in 0..2000 {
        let [color, alpha, texel, texel_alpha, beneath]: [u8; 5] = random.random();
        let texture = Texture::new(&[0, 0, texel, texel_alpha], [1, 1], false).unwrap();
        let side = if random.random() { 1.0 } else { 99.0 };
        let part = if random.random() { WHOLE } else { Rect::ZERO };
        let mesh = rectangle(area(0.0, 0.0, side, side), part, Color32::from_rgba_premultiplied(0, 0, color, alpha));
        let [color, texel, under] = [color, texel, beneath].map(linear_f32_from_gamma_u8);
        let opacity = f32::from(alpha) * f32::from(texel_alpha) / 255.0 / 255.0;
        let wanted = color * texel + under * (1.0 - opacity);
        let got = painted(beneath.into(), &mesh, &texture)[0] as u8;
        let is_near = (linear_f32_from_gamma_u8(got) - wanted).abs() < 0.01;
        assert!(is_near || got.abs_diff(gamma_u8_from_linear_f32(wanted)) <= 1, "{got} for {wanted}");
    }
}

#[test]
fn triangles_that_share_edges_paint_each_pixel_once() {
    let mut random = Pcg32::seed_from_u64(2);
    let glow = Color32::from_rgb_additive(0, 0, 100);
    for case in 0..500 {
        // Half of the fans have their edges exactly through the middles of pixels.
        let mut place =
            || if case % 2 == 0 { random.random_range(0..32) as f32 / 2.0 } else { random.random_range(0.0..16.0) };
        let (far, mut mesh) = (SIDE as f32 + 1.5, Mesh::default());
        let rim =
            [(-1.5, -1.5), (place(), -1.5), (far, -1.5), (far, place()), (far, far), (-1.5, far), (-1.5, place())];
        mesh.colored_vertex(pos2(place(), place()), glow);
        for (index, (x, y)) in (0..).zip(rim) {
            mesh.colored_vertex(pos2(x, y), glow);
            mesh.add_triangle(0, 1 + index, 1 + (index + 1) % rim.len() as u32);
        }
        assert_eq!(painted(0, &mesh, &white()), [100; SIDE * SIDE], "case {case}");
    }
}

#[test]
fn a_mesh_is_scaled_and_kept_within_its_clip() {
    let (mut pixels, mesh) = ([0; 6 * 4], rectangle(area(1.0, -9.0, 99.0, 99.0), Rect::ZERO, Color32::BLUE));
    Canvas::new(&mut pixels, 6).unwrap().paint(&mesh, &white(), area(-5.0, 0.5, 2.5, 1.5), 2.0);
    assert_eq!(blues(&pixels), [[0; 6], [0, 0, 255, 255, 255, 0], [0, 0, 255, 255, 255, 0], [0; 6]].concat());
}

#[test]
fn color_changes_evenly_between_corners() {
    let mut mesh = rectangle(area(0.0, 0.0, 4.0, 1.0), Rect::ZERO, Color32::BLACK);
    mesh.vertices.iter_mut().filter(|corner| corner.pos.x > 0.0).for_each(|it| it.color = Color32::from_gray(200));
    assert_eq!(blues(&painted(0, &mesh, &white())[..5]), [25, 75, 125, 175, 0]);
}

#[test]
fn a_texture_is_exact_at_its_own_size_and_smooth_at_others() {
    let row = |width: f32, part: Rect, repeats| {
        let texture = Texture::new(&grays(&[40, 200]), [2, 1], repeats).unwrap();
        blues(&painted(0, &rectangle(area(0.0, 0.0, width, 1.0), part, Color32::WHITE), &texture)[..width as usize])
    };
    assert_eq!(row(2.0, WHOLE, false), [40, 200]);
    assert_eq!(row(4.0, WHOLE, false), [40, 80, 160, 200]);
    assert_eq!(row(4.0, WHOLE, true), [80, 80, 160, 160]);
    assert_eq!(row(4.0, area(-1.0, 0.0, 1.0, 1.0), true), [40, 200, 40, 200]);
    assert!(Texture::new(&grays(&[1, 2, 3]), [2, 1], false).is_none() && Texture::new(&[], [0, 0], false).is_none());
}

#[test]
fn a_huge_stretched_picture_is_all_but_exact() {
    let ramp: Vec<_> = (0..100).map(|texel| 200 - texel).collect();
    let texture = Texture::new(&grays(&ramp), [100, 1], false).unwrap();
    let row = |height| {
        let mesh = rectangle(area(-20.0, 0.0, 380.0, height), WHOLE, Color32::WHITE);
        blues(&painted(0, &mesh, &texture)[..SIDE])
    };
    let (exact, quick) = (row(2.0), row(400.0));
    assert_eq!((exact[0], exact[15]), (195, 192));
    assert!(exact.iter().zip(&quick).all(|(exact, quick)| exact.abs_diff(*quick) <= 1), "{quick:?}");
}

#[test]
fn strips_come_out_as_the_whole_does() {
    let (mut random, mut mesh) = (Pcg32::seed_from_u64(4), Mesh::default());
    for index in 0..60 {
        let [red, green, blue, alpha] = random.random();
        let at = Pos2::from([0; 2].map(|_| random.random_range(-4.0..20.0)));
        mesh.colored_vertex(at, Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        mesh.indices.push(index);
    }
    for count in [0, 2, 3, 99] {
        let mut pixels = vec![7; SIDE * SIDE];
        let mut canvas = Canvas::new(&mut pixels, SIDE).unwrap();
        canvas.strips(count).for_each(|mut strip| strip.paint(&mesh, &white(), Rect::EVERYTHING, 1.0));
        assert_eq!(pixels, painted(7, &mesh, &white()));
    }
}

#[test]
fn no_number_in_a_mesh_takes_it_off_the_canvas() {
    let mut random = Pcg32::seed_from_u64(3);
    let numbers = [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e-40, 1e12, -1e12, -3.0, 0.0, 0.5, 7.3, 16.0];
    for _ in 0..5000 {
        let texture = Texture::new(&grays(&[9, 99, 199]), [3, 1], random.random()).unwrap();
        let mut point = || Pos2::from([0; 2].map(|_| numbers[random.random_range(0..numbers.len())]));
        let corners =
            [1, 2, 3].map(|shade| Vertex { pos: point(), uv: point(), color: Color32::from_gray(shade * 80) });
        let mesh = Mesh { vertices: corners.into(), indices: vec![0, 1, 2, 0, 1, 3], ..Mesh::default() };
        let mut pixels = [0; SIDE * SIDE + 1];
        Canvas::new(&mut pixels, SIDE).unwrap().paint(&mesh, &texture, Rect { min: point(), max: point() }, 1.0);
        assert_eq!(pixels[SIDE * SIDE], 0);
    }
}

#[test]
fn a_picture_covers_a_canvas_of_any_size() {
    let covered = |bytes: &[u8], width, bytes_per_row, [across, down]: [usize; 2]| {
        let mut pixels = vec![1; across * down];
        Canvas::new(&mut pixels, across).unwrap().cover(&Picture { bytes, width, bytes_per_row });
        pixels
    };
    assert_eq!(covered(&[1, 2, 3, 4, 9, 9, 9, 9], 1, 8, [1, 1]), [0x01_0203]);
    let square = grays(&[0, 160, 77, 80, 240, 77]);
    let smooth = [[0, 40, 120, 160], [20, 60, 140, 180], [60, 100, 180, 220], [80, 120, 200, 240]];
    assert_eq!(blues(&covered(&square, 2, 12, [4, 4])), smooth.concat());
    assert_eq!(blues(&covered(&square, 2, 12, [1, 1])), [120]);
    for size in (1..9).flat_map(|across| (1..9).map(move |down| [across, down])) {
        assert!(covered(&grays(&[50; 15]), 3, 12, size).iter().all(|&pixel| pixel == 0x32_3232));
    }
    assert_eq!(covered(&[], 0, 0, [1, 1]), [1]);
}
