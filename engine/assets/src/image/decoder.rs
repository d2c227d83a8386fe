//! Gives an image a row at a time, since a file of a few hundred kilobytes can hold a gigabyte of pixels.

use std::io::Cursor;
use std::sync::{Mutex, PoisonError};

use glam::UVec2;
use image::ImageDecoder;
use image::codecs::webp::WebPDecoder;
use starloom_pack::limits::IMAGE_SIDE;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus};

use crate::{AssetError, AssetFormat};

/// Images of more pixels take turns if they have to be held whole, so that the memory does not grow with the cores.
const LARGE: u32 = 4096 * 4096;

/// Takes rows from the top down. A pixel is 1 to 4 bytes: gray, gray and alpha, RGB or RGBA.
type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// An image whose header has been read.
pub struct Decoder<'a> {
    pub size: UVec2,
    codec: Codec<'a>,
}

enum Codec<'a> {
    Png(Box<png::Decoder<Cursor<&'a [u8]>>>),
    Jpeg(Box<JpegDecoder<ZCursor<&'a [u8]>>>),
    WebP(Box<WebPDecoder<Cursor<&'a [u8]>>>),
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, AssetError> {
        let ((width, height), codec) = match AssetFormat::of(bytes) {
            AssetFormat::Png => {
                let mut png = png::Decoder::new(Cursor::new(bytes));
                png.set_transformations(png::Transformations::normalize_to_color8());
                (png.read_header_info().map_err(bad_png)?.size(), Codec::Png(png.into()))
            }
            AssetFormat::Jpeg => {
                let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
                let mut jpeg = JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
                jpeg.decode_headers().map_err(bad_jpeg)?;
                if jpeg.input_colorspace() == Some(ColorSpace::Luma) {
                    jpeg.set_options(jpeg.options().jpeg_set_out_colorspace(ColorSpace::Luma));
                }
                let size = jpeg.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
                (size, Codec::Jpeg(jpeg.into()))
            }
            AssetFormat::WebP => {
                if bytes[4..].first_chunk().is_some_and(|&length| u32::from_le_bytes(length) as usize > bytes.len() - 8)
                {
                    return Err(bad_webp("it is cut off"));
                }
                let webp = WebPDecoder::new(Cursor::new(bytes)).map_err(bad_webp)?;
                (webp.dimensions(), Codec::WebP(webp.into()))
            }
            AssetFormat::Other => return Err(AssetError::unknown_format(bytes)),
            format => return Err(AssetError::damaged("image", format!("it is {}", format.describe()))),
        };
        if width.max(height) > IMAGE_SIDE {
            let message = format!("this image is {width} by {height} pixels, and the limit is {IMAGE_SIDE} a side");
            return Err(AssetError::limit(message, "scale it down"));
        }
        if width.min(height) == 0 {
            return Err(AssetError::damaged("image", "it has no pixels"));
        }
        Ok(Self { size: UVec2::new(width, height), codec })
    }

    /// Decodes every row, and gives each to `sink` if there is one.
    pub fn rows(self, sink: Option<Sink>) -> Result<(), AssetError> {
        static TURN: Mutex<()> = Mutex::new(());
        let is_held_whole = match &self.codec {
            Codec::Png(_) => false,
            Codec::Jpeg(jpeg) => jpeg.buffers_all_coefficients() == Some(true),
            Codec::WebP(_) => true,
        };
        let must_wait = is_held_whole && self.size.element_product() > LARGE;
        let _turn = must_wait.then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner));
        let height = self.size.y as usize;
        match self.codec {
            Codec::Png(png) => png_rows(*png, sink).map_err(bad_png),
            Codec::Jpeg(mut jpeg) => jpeg_rows(&mut jpeg, height, sink),
            // Its decoder gives only whole images.
            Codec::WebP(webp) => {
                let mut pixels = vec![0; webp.total_bytes() as usize];
                webp.read_image(&mut pixels).map_err(bad_webp)?;
                sink.into_iter().for_each(|sink| pixels.chunks(pixels.len() / height).for_each(sink));
                Ok(())
            }
        }
    }
}

fn png_rows(png: png::Decoder<Cursor<&[u8]>>, mut sink: Option<Sink>) -> Result<(), png::DecodingError> {
    let mut reader = png.read_info()?;
    // No row of an interlaced image is whole until its last pass.
    if reader.info().interlaced
        && let Some(sink) = &mut sink
    {
        let mut pixels = vec![0; reader.output_buffer_size().ok_or(png::DecodingError::LimitsExceeded)?];
        let frame = reader.next_frame(&mut pixels)?;
        pixels.chunks(frame.line_size).take(frame.height as usize).for_each(sink);
        return Ok(());
    }
    while let Some(row) = reader.next_row()? {
        sink.iter_mut().for_each(|sink| sink(row.data()));
    }
    Ok(())
}

fn jpeg_rows(jpeg: &mut JpegDecoder<ZCursor<&[u8]>>, height: usize, mut sink: Option<Sink>) -> Result<(), AssetError> {
    /// The height of the tallest block, which is then decoded with no copy.
    const ROWS_AT_ONCE: usize = 32;
    let stride = jpeg.output_buffer_size().unwrap_or_default() / height;
    let (mut lines, mut pixels) = (jpeg.scanline_output(), vec![0; stride * ROWS_AT_ONCE]);
    while lines.output_scanline() < height {
        let ScanlineReadStatus::RowsProcessed { rows: count @ 1.. } =
            lines.read_scanlines(&mut pixels, stride).map_err(bad_jpeg)?
        else {
            return Err(bad_jpeg("it is cut off"));
        };
        sink.iter_mut().for_each(|sink| pixels.chunks(stride).take(count).for_each(sink));
    }
    Ok(())
}

fn bad_png(error: png::DecodingError) -> AssetError {
    match error {
        png::DecodingError::IoError(_) => AssetError::damaged("PNG image", "it is cut off"),
        error => AssetError::damaged("PNG image", error),
    }
}

fn bad_jpeg(error: impl std::fmt::Display) -> AssetError {
    AssetError::damaged("JPEG image", error.to_string().trim_end())
}

fn bad_webp(error: impl std::fmt::Display) -> AssetError {
    AssetError::damaged("WebP image", error)
}
