//! Makes files as ordinary tools write them, and listens.

use symphonia::core::checksum::{Crc8Ccitt, Crc16Ansi};
use symphonia::core::io::Monitor;

use super::*;

/// What is heard of a file that passes its check.
fn decode(bytes: &[u8]) -> Result<Vec<StereoFrame>, AssetError> {
    check_sound(bytes.into())?;
    let mut reader = SoundReader::open(bytes.into())?;
    Ok(std::iter::from_fn(|| reader.next_frames().unwrap()).flatten().collect())
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let error = decode(bytes).map(|frames| frames.len()).unwrap_err();
    assert!(format!("{error}; {}", error.help).contains(cause), "{error:?}");
}

fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

fn format(encoding: u16, channels: u16, frame_bytes: u16, bits: u16, more: &[u8]) -> Vec<u8> {
    let fields = [encoding, channels, 8000, 0, 0, 0, frame_bytes, bits].map(u16::to_le_bytes);
    chunk(b"fmt ", &[fields.as_flattened(), more].concat())
}

fn wav(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

#[test]
fn a_wav_is_read_whatever_surrounds_its_samples() {
    let (plain, data) = (format(1, 1, 2, 16, &[]), chunk(b"data", &[0, 0x40, 0, 0xc0]));
    let odd = chunk(b"bext", &[7; 603]);
    let with_lengths = |whole: u32, samples: u32| {
        [b"RIFF", &whole.to_le_bytes()[..], b"WAVE", &plain, b"data", &samples.to_le_bytes(), &data[8..]].concat()
    };
    let files = [
        wav(&[&plain, &data, &odd]),
        wav(&[&odd, &plain, &data]),
        wav(&[&odd[..odd.len() - 1], &plain, &data]),
        wav(&[&data, &plain]),
        wav(&[&plain, &chunk(b"LIST", b"INFOINAM\xff\0\0\0"), &chunk(b"fact", &[0; 8]), &data]),
        wav(&[&format(1, 1, 2, 16, &[0; 4]), &data]),
        wav(&[&format(1, 1, 2, 12, &[]), &data]),
        with_lengths(u32::MAX, u32::MAX),
        with_lengths(0x7fff_f024, 0x7fff_f000),
        with_lengths(0, 0),
        with_lengths(4, 4),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(decode(file), Ok(vec![[0.5; 2], [-0.5; 2]]), "file {index}");
    }
}

#[test]
fn each_encoding_of_wav_gives_its_samples() {
    let extensible = b"\x16\0\x18\0\x04\0\0\0\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    let encodings: [(Vec<u8>, &[u8], StereoFrame); 8] = [
        (format(1, 2, 2, 8, &[]), &[0xc0, 0x40], [0.5, -0.5]),
        (format(1, 1, 4, 32, &[0, 0]), &[0, 0, 0, 0x40], [0.5; 2]),
        (format(0xfffe, 1, 3, 24, extensible), &[0, 0, 0x40], [0.5; 2]),
        (format(3, 1, 8, 64, &[]), &0.5_f64.to_le_bytes(), [0.5; 2]),
        (format(6, 1, 1, 8, &[0, 0]), &[0xaa], [32_256.0 / 32_768.0; 2]),
        (format(7, 1, 1, 8, &[]), &[0x80], [32_124.0 / 32_768.0; 2]),
        (format(0x11, 1, 8, 4, &[2, 0, 9, 0]), &[0, 0x40, 0, 0, 0, 0, 0, 0], [0.5; 2]),
        (format(1, 3, 3, 8, &[]), &[0x80, 0x80, 0xc0], [0.25; 2]),
    ];
    for (format, samples, first) in encodings {
        assert_eq!(decode(&wav(&[&format, &chunk(b"data", samples)])).map(|frames| frames[0]), Ok(first), "{format:?}");
    }
}

#[test]
fn a_bad_wav_is_refused_with_its_cause() {
    let (plain, data) = (format(1, 1, 2, 16, &[]), chunk(b"data", &[0; 100]));
    let whole = wav(&[&plain, &data]);
    (12..whole.len()).for_each(|length| assert_refused(&whole[..length], "cut off"));
    assert_refused(&wav(&[&plain, &chunk(b"data", &[]), &chunk(b"LIST", b"INFO")]), "no samples");
    assert_refused(&wav(&[&format(3, 1, 4, 32, &[]), &chunk(b"data", &f32::NAN.to_le_bytes())]), "NaN");
    assert_refused(&wav(&[&format(0x31, 1, 65, 0, &[]), &data]), "ffmpeg -i");
}

const VORBIS: &[u8] = include_bytes!("../../../../packs/base/assets/sounds/rifle_shot_1.ogg");

fn page(serial: u8, number: u8, flags: u8, packet: &[u8]) -> Vec<u8> {
    let header = [b"OggS\0", &[flags][..], &[0; 8], &[serial, 0, 0, 0, number], &[0; 7], &[1, packet.len() as u8]];
    let mut page = [&header.concat(), packet].concat();
    let checksum = ogg::checksum(&page);
    page[22..26].copy_from_slice(&checksum);
    page
}

#[test]
fn an_ogg_is_read_beside_tags_and_video() {
    let (first, rest) = VORBIS.split_at(ogg::first_page(VORBIS).unwrap().len());
    let files = [
        [VORBIS, b"TAG", &[b' '; 125]].concat(),
        [VORBIS, &[0; 999]].concat(),
        [&page(9, 0, 2, b"\x80theora\x03\x02\x01"), first, &page(9, 1, 0, b"\x81theora"), rest].concat(),
    ];
    let plain = decode(VORBIS).unwrap();
    assert!(plain.iter().any(|frame| frame[0] > 0.1));
    for (index, file) in files.iter().enumerate() {
        assert!(decode(file).unwrap() == plain, "file {index}");
    }
}

#[test]
fn joined_oggs_play_in_turn_at_their_own_speeds() {
    let length = decode(VORBIS).unwrap().len();
    assert_eq!(decode(&VORBIS.repeat(2)).unwrap().len(), 2 * length);

    let (mut slower, header) = (VORBIS.to_vec(), ogg::first_page(VORBIS).unwrap().len());
    let rate = SoundReader::open(VORBIS.into()).unwrap().sample_rate();
    slower[40..44].copy_from_slice(&(rate / 2).to_le_bytes());
    let checksum = ogg::checksum(&slower[..header]);
    slower[22..26].copy_from_slice(&checksum);
    assert_eq!(decode(&[VORBIS, &slower].concat()).unwrap().len(), 3 * length);
}

#[test]
fn a_bad_ogg_is_refused_with_its_cause() {
    for length in [8, 58, 100, VORBIS.len() / 2, VORBIS.len() - 1] {
        assert_refused(&VORBIS[..length], "cut off");
    }
    let mut flipped = VORBIS.to_vec();
    flipped[VORBIS.len() - 20] ^= 1;
    assert_refused(&flipped, "damaged");
    let head = page(1, 0, 2, b"OpusHead\x01\x01\0\0\x80\xbb\0\0\0\0\0");
    let opus = [head, page(1, 1, 0, b"OpusTags\0\0\0\0\0\0\0\0"), page(1, 2, 4, b"\xf8\xff\xfe")].concat();
    assert_refused(&opus, "Opus, not Vorbis; convert it with `ffmpeg");
}

#[test]
fn an_mp3_is_read_unless_it_is_shorter_than_it_says() {
    let frame = |body: &[u8]| [b"\xff\xfb\x90\xc0", body, &[0; 413][body.len()..]].concat();
    let (silence, tag) = (frame(&[]), b"ID3\x03\0\0\0\0\0\x0cTIT2\0\0\0\x02\0\0\0A");
    assert_eq!(decode(&[&tag[..], &silence.repeat(10), b"TAG", &[0; 125]].concat()).unwrap().len(), 11_520);
    let header = frame(&[&[0; 17][..], b"Xing\0\0\0\x01\0\0\0\x0a"].concat());
    assert_eq!(decode(&[&header[..], &silence.repeat(10)].concat()).unwrap().len(), 11_520);
    assert_refused(&[header, silence.repeat(5)].concat(), "cut off");
}

/// Mono at 44.1 kHz, in blocks of 192 samples that are all 0.5.
fn flac(declared: u64, blocks: u8) -> Vec<u8> {
    let numbers = (44_100 << 44 | 15 << 36 | declared).to_be_bytes();
    let mut file = [&b"fLaC\x80\0\0\x22\0\xc0\0\xc0\0\0\0\0\0\0"[..], &numbers, &[0; 16]].concat();
    for number in 0..blocks {
        let (mut block, mut short, mut long) =
            (vec![0xff, 0xf8, 0x19, 0x08, number], Crc8Ccitt::new(0), Crc16Ansi::new(0));
        short.process_buf_bytes(&block);
        block.extend([short.crc(), 0, 0x40, 0]);
        long.process_buf_bytes(&block);
        file.extend(block.into_iter().chain(long.crc().to_be_bytes()));
    }
    file
}

#[test]
fn a_flac_is_read_unless_it_is_cut_off_or_too_long() {
    assert_eq!(decode(&flac(576, 3)), Ok(vec![[0.5; 2]; 576]));
    assert_eq!(decode(&flac(0, 3)), Ok(vec![[0.5; 2]; 576]));
    assert_refused(&flac(576, 2), "cut off");
    assert_refused(&flac(MAX_SAMPLES + 1, 3), "two hours");
}
