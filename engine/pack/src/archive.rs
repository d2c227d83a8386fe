//! Writes a pack as a zip.

use std::io::{self, BufWriter, Read, Seek, Write};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::File;

/// Zips some [`Pack::files`](crate::Pack::files). The bytes depend on the files' paths and contents alone, and not on
/// times, permissions or the system.
pub fn write_zip<'a>(files: impl IntoIterator<Item = &'a Arc<File>>, to: impl Write + Seek) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(to)).set_auto_large_file();
    let options = SimpleFileOptions::default()
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    for file in files {
        let is_compressed = file.named_format().is_compressed() || file.has_extension("zip");
        let method = if is_compressed { CompressionMethod::STORE } else { CompressionMethod::DEFLATE };
        zip.start_file(file.path(), options.compression_method(method))?;
        // Whole pieces of one size, because how Deflate is fed changes what it writes.
        let (mut from, mut piece) = (file.stored.reader()?, Vec::new());
        while from.by_ref().take(1 << 20).read_to_end(&mut piece)? > 0 {
            zip.write_all(&piece)?;
            piece.clear();
        }
    }
    zip.finish()?.flush()
}
