//! Keeps what decoding a file showed, so that the next start need not decode it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use starloom_assets::DECODER_VERSION;
use starloom_pack::{Code, Diagnostic, FileStore, Hash};

/// A result is stale once the code that asked for it has changed.
const CHECKS: &[u8] = include_bytes!("mod.rs");

/// What `validate` gives for the files that `content` covers, from `store` if this decoder has been here before.
pub(super) fn cached<T: Serialize + DeserializeOwned>(
    store: Option<&FileStore>,
    check: &str,
    content: Hash,
    validate: impl FnOnce() -> Result<T, Box<Diagnostic>>,
) -> Result<T, Box<Diagnostic>> {
    let Some(store) = store else { return validate() };
    let key = Hash::of_parts([DECODER_VERSION.as_bytes(), CHECKS, check.as_bytes(), content.as_ref()]);
    if let Some(known) = store.result(key).and_then(|json| serde_json::from_slice(&json).ok()) {
        return known;
    }
    let result = validate();
    // That a file could not be read says nothing of what is in it.
    if !result.as_ref().is_err_and(|error| error.code == Code::Unreadable) {
        store.add_result(key, &serde_json::to_vec(&result).expect("a result is plain data"));
    }
    result
}

#[cfg(test)]
mod tests {
    use starloom_pack::Folders;

    use super::*;

    #[test]
    fn a_pass_or_a_failure_is_worked_out_once_but_a_failed_read_is_tried_again() {
        let home = tempfile::tempdir().unwrap();
        let store = FileStore::new(&Folders::under(home.path()));
        let twice = |name: &str, first: Result<u8, Code>| {
            let result = |result: Result<u8, Code>| result.map_err(|code| Box::new(Diagnostic::error(code, "")));
            _ = cached(Some(&store), "check", Hash::of(name.as_bytes()), || result(first));
            cached(Some(&store), "check", Hash::of(name.as_bytes()), || Ok(2)).map_err(|error| error.code)
        };
        assert_eq!(twice("sound", Ok(1)), Ok(1));
        assert_eq!(twice("damaged", Err(Code::BadAsset)), Err(Code::BadAsset));
        assert_eq!(twice("unreadable", Err(Code::Unreadable)), Ok(2));
    }
}
