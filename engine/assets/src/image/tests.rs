use std::io::Cursor;

use glam::uvec2;
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage, Rgba};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

const FORMATS: [ImageFormat; 3] = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP];

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The same cases in every run, and as many as `PROPTEST_CASES` says.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn noise(side: u32) -> RgbImage {
    RgbImage::from_fn(side, side, |x, y| Rgb([x * 37, y * 91, x * y].map(|value| value as u8)))
}

fn shrunk(pixels: &[[u8; 4]], width: u32, alpha: Alpha) -> Vec<[u8; 4]> {
    let file = encoded(RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap(), ImageFormat::Png);
    read_image(&file, alpha, |_| uvec2(width, 1)).unwrap().as_chunks().0.to_vec()
}

#[test]
fn every_format_is_read_the_right_way_up_at_the_size_asked_for() {
    let picture =
        RgbImage::from_fn(200, 100, |x, y| Rgb([if x < 100 { 255 } else { 0 }, if y < 50 { 255 } else { 0 }, 0]));
    for file in FORMATS.map(|format| encoded(picture.clone(), format)) {
        assert_eq!((check_image(&file), image_size(&file)), (Ok(uvec2(200, 100)), Ok(uvec2(200, 100))));
        let small = read_image(&file, Alpha::Straight, |size| fit(size, 8)).unwrap();
        assert_eq!(small.dimensions(), (8, 4));
        let corners = [(0, 0), (7, 0), (0, 3), (7, 3)].map(|at| small[at].0.map(|value| value > 200));
        assert_eq!(
            corners.map(|[red, green, ..]| (red, green)),
            [(true, true), (false, true), (true, false), (false, false)]
        );
    }
}

#[test]
fn gray_and_deep_images_become_rgba() {
    let deep = encoded(ImageBuffer::from_pixel(3, 3, Luma([0x8080_u16])), ImageFormat::Png);
    for file in [deep, encoded(ImageBuffer::from_pixel(3, 3, Luma([0x80_u8])), ImageFormat::Jpeg)] {
        assert_eq!(read_image(&file, Alpha::Straight, |size| size).unwrap()[(2, 2)], Rgba([128, 128, 128, 255]));
    }
}

#[test]
fn an_interlaced_png_is_put_together() {
    let (mut file, mut info) = (Vec::new(), png::Info::with_size(2, 2));
    info.interlaced = true;
    // One stored block of zlib, holding the first, sixth and seventh passes, and then its checksum.
    let data = [0x78, 1, 1, 7, 0, !7, !0, 0, 10, 0, 20, 0, 30, 40, 0x00, 0xf7, 0x00, 0x65];
    png::Encoder::with_info(&mut file, info)
        .unwrap()
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &data)
        .unwrap();
    let image = read_image(&file, Alpha::Straight, |size| size).unwrap();
    assert_eq!(image.pixels().map(|pixel| pixel[0]).collect::<Vec<_>>(), [10, 20, 30, 40]);
}

#[test]
fn an_image_that_is_not_shrunk_keeps_every_value() {
    let pixels: Vec<_> = (0..=255).map(|value| [value, 255 - value, 7, value]).collect();
    assert_eq!(shrunk(&pixels, 999, Alpha::Straight), pixels);
}

#[test]
fn a_new_pixel_is_the_average_light_of_all_that_it_covers() {
    let (black, white) = ([0, 0, 0, 255], [255; 4]);
    assert_eq!(shrunk(&[black, white].repeat(64), 2, Alpha::Ignored), [[188, 188, 188, 255]; 2]);
    // Each covers one pixel and a half, so a third of it is white.
    assert_eq!(shrunk(&[black, white, black], 2, Alpha::Ignored), [[156, 156, 156, 255]; 2]);
}

#[test]
fn the_color_of_a_clear_pixel_shows_only_where_opacity_is_ignored() {
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 0], [255, 0, 0, 255], [0, 255, 0, 0]];
    assert_eq!(shrunk(&pixels, 1, Alpha::Straight), [[255, 0, 0, 128]]);
    assert_eq!(shrunk(&pixels, 1, Alpha::Premultiplied), [[188, 0, 0, 128]]);
    assert_eq!(shrunk(&pixels, 1, Alpha::Ignored), [[188, 188, 0, 255]]);
}

#[test]
fn mipmaps_halve_down_to_one_pixel() {
    let sizes: Vec<_> = mipmaps(RgbaImage::new(11, 2), Alpha::Straight).map(|level| level.dimensions()).collect();
    assert_eq!(sizes, [(11, 2), (5, 1), (2, 1), (1, 1)]);
}

#[test]
fn a_file_that_is_cut_off_is_refused() {
    for file in FORMATS.map(|format| encoded(noise(99), format)) {
        for length in [file.len() / 2, file.len() - 30] {
            let error = check_image(&file[..length]).unwrap_err();
            assert!(error.message.contains("cut off"), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_image_is_read_exactly_if_it_passes_its_check(
        format in prop::sample::select(&FORMATS[..]),
        edits in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        let mut file = encoded(noise(20), format);
        edits.iter().for_each(|(at, byte)| *at.get_mut(&mut file) = *byte);
        let read = read_image(&file, Alpha::Premultiplied, |size| fit(size, 7));
        prop_assert_eq!(check_image(&file).is_ok(), read.is_ok());
        prop_assert!(!read.is_err_and(|error| error.message.contains("gave up")));
    }
}

#[test]
fn colors_are_averaged_as_light_and_data_as_numbers() {
    let stripes = image::RgbaImage::from_fn(2, 2, |x, _| image::Rgba([255 * x as u8, 77, 0, 255]));
    let average = |alpha| mipmaps(stripes.clone(), alpha).last().unwrap()[(0, 0)].0;
    assert_eq!([average(Alpha::Ignored), average(Alpha::Data)], [[188, 77, 0, 255], [128, 77, 0, 255]]);
}
