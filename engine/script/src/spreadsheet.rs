//! Reads the rows of a CSV file for a generator.

use csv::{ErrorKind, ReaderBuilder, StringRecord, Trim};
use rustc_hash::FxHashSet;
use serde_json::{Number, Value as Json};

/// Each row that is not blank, as an object whose keys are the headings in the first.
pub fn rows(text: &str, separator: u8) -> Result<impl Iterator<Item = Result<Json, String>>, String> {
    let mut reader = ReaderBuilder::new().delimiter(separator).trim(Trim::All).from_reader(text.as_bytes());
    let headings = reader.headers().map_err(describe)?.clone();
    check(&headings)?;
    let to_row = move |cells: StringRecord| {
        let filled = headings.iter().zip(&cells).filter(|(heading, cell)| !heading.is_empty() && !cell.is_empty());
        let row: serde_json::Map<_, _> = filled.map(|(heading, cell)| (heading.to_owned(), value(cell))).collect();
        if !row.is_empty() { Some(Json::Object(row)) } else { None }
    };
    Ok(reader.into_records().filter_map(move |cells| cells.map(&to_row).map_err(describe).transpose()))
}

fn check(headings: &StringRecord) -> Result<(), String> {
    if headings.iter().all(str::is_empty) {
        return Err("its first row must have the headings".into());
    }
    if let Some(other) = headings[0].matches([',', ';', '\t']).next()
        && headings.len() == 1
    {
        return Err(format!("its columns seem to be separated by {other:?}; pass that as the second argument"));
    }
    let mut seen = FxHashSet::default();
    match headings.iter().find(|heading| !heading.is_empty() && !seen.insert(*heading)) {
        Some(heading) => Err(format!("two columns are headed `{heading}`")),
        None => Ok(()),
    }
}

/// Numbers are spelled as in JSON, so that `007` and `1,5` stay text and are never misread.
fn value(cell: &str) -> Json {
    let boolean = || cell.to_ascii_lowercase().parse().map(Json::Bool);
    cell.parse::<Number>().map(Json::Number).or_else(|_| boolean()).unwrap_or_else(|_| cell.into())
}

fn describe(error: csv::Error) -> String {
    match error.kind() {
        ErrorKind::UnequalLengths { pos: Some(place), expected_len, len } => {
            format!("line {} has {len} cells, and the headings have {expected_len}", place.line())
        }
        _ => error.to_string(),
    }
}
