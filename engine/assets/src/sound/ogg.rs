//! Finds damage in an Ogg file. Symphonia skips a bad page without a word, as a media player should.

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::damaged;
use crate::AssetError;

/// A page's header, and where in it the flags and the checksum are. Its last byte counts the segments.
const HEADER: usize = 27;
const FLAGS: usize = 5;
const CHECKSUM: std::ops::Range<usize> = 22..26;
const END_OF_STREAM: u8 = 4;

pub fn check_pages(bytes: &[u8]) -> Result<(), AssetError> {
    let (mut rest, mut has_ended) = (bytes, false);
    while rest.starts_with(b"OggS") {
        let page = first_page(rest).ok_or_else(|| damaged("it is damaged or cut off"))?;
        if page[CHECKSUM] != checksum(page) {
            return Err(damaged(format!("it is damaged after byte {}", bytes.len() - rest.len())));
        }
        (rest, has_ended) = (&rest[page.len()..], page[FLAGS] & END_OF_STREAM != 0);
    }
    // Taggers append their own formats, and a recording of a broadcast has no page that is marked as the last.
    if has_ended || rest.is_empty() || rest.starts_with(b"TAG") {
        return Ok(());
    }
    Err(damaged(format!("it is damaged or cut off after byte {}", bytes.len() - rest.len())))
}

pub(super) fn first_page(bytes: &[u8]) -> Option<&[u8]> {
    let body = HEADER + usize::from(*bytes.get(HEADER - 1)?);
    bytes.get(..body + bytes.get(HEADER..body)?.iter().map(|&length| usize::from(length)).sum::<usize>())
}

pub(super) fn checksum(page: &[u8]) -> [u8; 4] {
    let mut crc = Crc32::new(0);
    for part in [&page[..CHECKSUM.start], &[0; 4], &page[CHECKSUM.end..]] {
        crc.process_buf_bytes(part);
    }
    crc.crc().to_le_bytes()
}
