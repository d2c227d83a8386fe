//! PNG and JPEG.

use std::io::Cursor;

use image::ImageDecoder;
use starloom_pack::limits::IMAGE_SIDE;

use super::{AssetError, AssetFormat};

pub(super) fn decode(bytes: &[u8], format: AssetFormat) -> Result<(), AssetError> {
    if format == AssetFormat::Png { decode_png(bytes) } else { decode_jpeg(bytes) }
}

fn check_size((width, height): (u32, u32)) -> Result<(), AssetError> {
    if width.max(height) <= IMAGE_SIDE {
        return Ok(());
    }
    let message = format!("this image is {width} by {height} pixels, and the limit is {IMAGE_SIDE} a side");
    Err(AssetError { code: "limit", message, help: "scale it down" })
}

/// A row at a time, since a file of a few hundred kilobytes can hold two gigabytes of pixels.
fn decode_png(bytes: &[u8]) -> Result<(), AssetError> {
    let damaged = |error| match error {
        png::DecodingError::IoError(_) => AssetError::damaged("PNG image", "it is cut off"),
        error => AssetError::damaged("PNG image", error),
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    check_size(decoder.read_header_info().map_err(damaged)?.size())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    while reader.next_row().map_err(damaged)?.is_some() {}
    Ok(())
}

fn decode_jpeg(bytes: &[u8]) -> Result<(), AssetError> {
    let damaged = |error| AssetError::damaged("JPEG image", error);
    let decoder = image::codecs::jpeg::JpegDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    check_size(decoder.dimensions())?;
    // The decoder fills what is missing with grey. In a whole file, an end mark follows the start of a scan.
    let mark = |kind: u8| bytes.windows(2).rposition(|pair| pair == [0xff, kind]);
    let first_scan = bytes.windows(2).position(|pair| pair == [0xff, 0xda]);
    if mark(0xd9) < first_scan {
        return Err(AssetError::damaged("JPEG image", "it is cut off"));
    }
    image::DynamicImage::from_decoder(decoder).map(drop).map_err(damaged)
}
