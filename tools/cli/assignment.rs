//! Arguments of the form `KEY=VALUE`.

/// Splits at the first `=`.
pub fn split(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected an `=` between the name and its value")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}
