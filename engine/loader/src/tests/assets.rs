//! Files that definitions name, their trials, and `[replace]`.

use starloom_pack::Code;
use std::io::Cursor;

use image::{DynamicImage, ImageFormat};

use super::{check_problems, check_values, failed, load_with};
use crate::AssetFormat;

pub fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(width: u32) -> Vec<u8> {
    encoded(&DynamicImage::new_luma16(width, 2), ImageFormat::Png)
}

pub fn wav(sample_rate: u32, samples: usize) -> Vec<u8> {
    let length = 2 * samples as u32;
    let numbers = [16, 0x1_0001, sample_rate, 2 * sample_rate, 0x10_0002].map(u32::to_le_bytes).concat();
    let header = [&b"RIFF"[..], &(length + 36).to_le_bytes(), b"WAVEfmt ", &numbers, b"data", &length.to_le_bytes()];
    [header.concat(), vec![1; 2 * samples]].concat()
}

#[test]
fn a_file_is_known_by_its_bytes_and_its_reference_becomes_its_real_path() {
    let jpeg = encoded(&DynamicImage::new_rgb8(9, 9), ImageFormat::Jpeg);
    let loaded = load_with(
        "== a\n[planet.p]\ntexture = 'Art\\ROCK.png'\n== b: a\n[planet.p]\nextends = \"a:p\"",
        &[("0/art/rock.png", &jpeg)],
    );
    check_problems(&loaded, &["file-spelling a:2 write `art/rock.png`"]);
    check_values(&loaded, &[("planet b:p texture", "\"a:art/rock.png\"")]);
    let asset = loaded.catalog.asset("a:art/rock.png").unwrap();
    assert_eq!((asset.format, &*asset.bytes), (AssetFormat::Jpeg, &*jpeg));
}

#[test]
fn webp_is_an_image_like_any_other() {
    let webp = encoded(&DynamicImage::new_rgba8(9, 4), ImageFormat::WebP);
    let loaded = load_with("== a\n[planet.p]\ntexture = 'assets/rock.webp'", &[("0/assets/rock.webp", &webp)]);
    check_problems(&loaded, &[]);
    assert_eq!(loaded.catalog.image_size("a:assets/rock.webp"), Some([9, 4]));
}

#[test]
fn a_reference_must_be_to_the_right_sort_of_file_inside_a_pack() {
    for (path, expected) in [
        ("assets/rok.png", "missing-file a:2 did you mean `assets/rock.png`?"),
        ("../rock.png", "outside-pack a:2"),
        ("C:/rock.png", "outside-pack a:2"),
        ("c:/rock.png", "outside-pack a:2"),
        ("other:assets/rock.png", "undeclared-dependency a:2"),
        ("assets/boom.wav", "wrong-asset a:2 is a WAV sound"),
    ] {
        let files = [("0/assets/rock.png", &png(1)[..]), ("0/assets/boom.wav", &wav(8000, 9))];
        check_problems(&load_with(&format!("== a\n[planet.p]\ntexture = \"{path}\""), &files), &[expected]);
    }
}

#[test]
fn a_file_that_does_not_decode_fails_its_pack_even_if_no_definition_names_it() {
    let (png_bytes, wav_bytes) = (png(300), wav(8000, 99));
    let jpeg = encoded(&DynamicImage::new_rgb8(99, 99), ImageFormat::Jpeg);
    for (path, bytes, expected) in [
        ("assets/x.png", &png_bytes[..png_bytes.len() - 20], "bad-asset a:0 cut off"),
        ("assets/x.png", &png(16_385)[..40], "limit a:0 16385 by 2 pixels"),
        ("assets/x.png", b"GIF89a", "bad-asset a:0 GIF"),
        ("assets/x.png", b"", "bad-asset a:0 empty"),
        ("assets/x.jpg", &jpeg[..jpeg.len() - 20], "bad-asset a:0 cut off"),
        ("assets/x.wav", &wav_bytes[..99], "bad-asset a:0 cut off"),
        ("assets/x.wav", &wav(8000, 0), "bad-asset a:0 no samples"),
        ("assets/x.wav", &wav(100_000_000, 9), "bad-asset a:0 samples a second"),
        ("assets/x.ogg", b"OggS\0\0\0\0", "bad-asset a:0 damaged"),
        ("locale/x.ttf", b"OTTO\0\0\0\0\0\0\0\0", "bad-asset a:0 font"),
        ("locale/x.ttf", &png_bytes, "wrong-asset a:0 not a font"),
    ] {
        check_problems(&load_with("== a", &[(&format!("0/{path}"), bytes)]), &[expected]);
    }
    check_problems(&load_with("== a", &[("0/assets/x.png", &png(16_384)), ("0/assets/notes.txt", b"anything")]), &[]);
}

#[test]
fn a_broken_webp_mp3_or_flac_fails_its_pack_only_if_it_is_used() {
    let (aac, pointer) = (&b"\0\0\0\x20ftypM4A "[..], &b"version https://git-lfs.github.com/spec/v1"[..]);
    for (path, user) in
        [("x.webp", "planet.p.texture = '@'"), ("x.mp3", "sound.s.clips = ['@']"), ("x.flac", "sound.s.clips = ['@']")]
    {
        for bytes in [aac, pointer] {
            let files = [(&*format!("0/assets/{path}"), bytes)];
            let spare = load_with("== a", &files);
            assert!(
                failed(&spare).is_empty() && spare.diagnostics.iter().any(|it| it.code == Code::BadAsset),
                "{path}"
            );
            let used = load_with(&format!("== a\n{}", user.replace('@', &format!("assets/{path}"))), &files);
            assert_eq!(failed(&used), ["a"]);
            assert!(used.diagnostics.iter().all(|it| it.is_error() == (it.code == Code::BadAsset)), "{path}");
        }
    }
    let webp = encoded(&DynamicImage::new_rgba8(9, 4), ImageFormat::WebP);
    let for_a_script = load_with("== a", &[("0/assets/x.webp", &webp)]);
    assert_eq!(for_a_script.catalog.image_size("a:assets/x.webp"), Some([9, 4]));
}

const ROCK: &str = "== a\n[planet.p]\ntexture = \"assets/rock.png\"\n";

fn replacer(heading: &str, target: &str) -> String {
    format!("== {heading}\n-- pack.toml\n[replace]\n\"{target}\" = \"new.png\"\n")
}

#[test]
fn a_replacement_stands_in_wherever_the_asset_is_used() {
    let fixture = [
        ROCK,
        &replacer("b: a", "a:assets/rock.png"),
        &replacer("c: b", "b:new.png"),
        &replacer("d: ghost?", "ghost:x.png"),
    ];
    let loaded = load_with(
        &fixture.concat(),
        &[("0/assets/rock.png", &png(1)), ("1/new.png", &png(2)), ("2/new.png", &png(3)), ("3/new.png", &png(4))],
    );
    check_problems(&loaded, &[]);
    assert_eq!(*loaded.catalog.asset("a:assets/rock.png").unwrap().bytes, png(3));
    check_values(&loaded, &[("planet a:p texture", "\"c:new.png\"")]);
    let steps = loaded.catalog.explain("planet", "a:p".into(), Some("texture")).unwrap().unwrap().steps;
    assert_eq!(steps.iter().filter_map(|step| step.pack.as_deref()).collect::<String>(), "abc");
}

#[test]
fn a_bad_replacement_fails_the_pack_that_replaces() {
    for (heading, target, bytes, expected) in [
        ("b: a", "a:assets/rok.png", png(2), "missing-file b:7"),
        ("b", "a:assets/rock.png", png(2), "undeclared-dependency b:6"),
        ("b: a", "a:content/a.toml", png(2), "bad-replacement b:7"),
        ("b: a", "a:assets/rock.png", wav(8000, 9), "wrong-asset b:7"),
        ("b: a", "a:assets/rock.png", b"junk".into(), "bad-asset b:0"),
    ] {
        let loaded = load_with(
            &[ROCK, &replacer(heading, target)].concat(),
            &[("0/assets/rock.png", &png(1)), ("1/new.png", &bytes)],
        );
        check_problems(&loaded, &[expected]);
        assert_eq!(failed(&loaded), ["b"]);
    }
}

#[test]
fn of_two_strangers_that_replace_one_asset_the_later_wins_with_a_warning() {
    let fixture = [ROCK, &replacer("b: a", "a:assets/rock.png"), &replacer("c: a", "a:assets/rock.png")].concat();
    let loaded = load_with(&fixture, &[("0/assets/rock.png", &png(1)), ("1/new.png", &png(2)), ("2/new.png", &png(3))]);
    check_problems(&loaded, &["conflict c:7 `b` and `c` both replace"]);
    assert_eq!(loaded.catalog.asset("a:assets/rock.png").unwrap().reference, "c:new.png");
}

#[test]
fn a_wrong_icon_is_placed_however_it_is_written() {
    let manifest = b"format = 1\nid = 'a'\nversion = '1'\n  icon = 'a.wav'";
    let loaded = load_with("== a", &[("0/pack.toml", manifest), ("0/a.wav", &wav(8000, 9))]);
    check_problems(&loaded, &["wrong-asset a:4 must be an image"]);
}

#[test]
fn a_manifest_of_nothing_but_bad_replacements_is_cut_short() {
    let lines: String = (0..500).map(|n| format!("\"a:{n}.png\" = \"new.png\"\n")).collect();
    let loaded = load_with(&format!("== a\n== b: a\n-- pack.toml\n[replace]\n{lines}"), &[("1/new.png", &png(1))]);
    assert_eq!((loaded.diagnostics.len(), failed(&loaded)), (100, vec!["b"]));
}
