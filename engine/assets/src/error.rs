//! Why a file cannot be used.

use std::fmt::{self, Display};

use starloom_pack::{Code, Diagnostic, contain};

/// Why a file cannot be used, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct AssetError {
    /// The diagnostic's code.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub help: &'static str,
}

impl AssetError {
    /// A file, such as a "PNG image", that does not decode.
    pub fn damaged(what: &str, why: impl Display) -> Self {
        Self { code: Code::BadAsset, message: format!("this {what} cannot be used: {why}"), help: "export it again" }
    }

    /// A file that is past a stated limit.
    pub fn limit(message: String, help: &'static str) -> Self {
        Self { code: Code::Limit, message, help }
    }

    /// The same error with other advice.
    pub fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }
}

impl Display for AssetError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for AssetError {}

impl From<AssetError> for Diagnostic {
    fn from(error: AssetError) -> Self {
        Self::error(error.code, error.message).with_help(error.help)
    }
}

/// Turns a panic in a decoding library into an error.
pub fn guarded<T>(decode: impl FnOnce() -> Result<T, AssetError>) -> Result<T, AssetError> {
    contain(decode).unwrap_or_else(|_| Err(AssetError::damaged("file", "its decoder gave up on it")))
}
