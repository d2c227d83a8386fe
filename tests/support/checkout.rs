//! The repository's own files. Paths are from its root.

use std::fs;
use std::path::{Path, PathBuf};

/// Where a path in the repository is on disk.
pub fn repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo runs the tests")).join(path)
}

/// The text of a file.
#[track_caller]
pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository(path)).unwrap().replace("\r\n", "\n")
}

/// The files under `folder` that have one of these extensions, sorted.
pub fn sources(folder: impl AsRef<Path>, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(repository(&folder)).unwrap().map(Result::unwrap) {
        let path = folder.as_ref().join(entry.file_name());
        if entry.path().is_dir() {
            files.extend(sources(path, extensions));
        } else if path.extension().is_some_and(|found| extensions.iter().any(|&wanted| found == wanted)) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Every page of documentation.
pub fn pages() -> Vec<PathBuf> {
    [sources("docs", &["md"]), vec!["README.md".into(), "CONTRIBUTING.md".into()]].concat()
}

/// The language and the text of each block of code in Markdown.
pub fn blocks(text: &str) -> Vec<(String, String)> {
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(language, body)| (language.into(), body.into())).collect()
}
