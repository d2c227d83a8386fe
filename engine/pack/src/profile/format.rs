//! A profile's file. Its types are apart from [`Profile`], so that the one can change and the other still be read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use semver::Version;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Code, Diagnostic, Error, Profile, SettingValue, limits, parse_toml, text, write_atomically};

/// The version of the formats of profiles and mod lists.
pub(super) const FORMAT: i64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfileV1 {
    format: i64,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    disabled: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    priority: BTreeMap<String, i32>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pinned: BTreeMap<String, Version>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    settings: BTreeMap<String, BTreeMap<String, SettingValue>>,
}

impl Profile {
    /// Reads a profile's file. Where there is none, the player has chosen nothing yet.
    pub fn read(path: &Path) -> Result<Self, Error> {
        if !path.try_exists().map_err(Error::io("read", path))? {
            return Ok(Self::default());
        }
        let ProfileV1 { disabled, priority, pinned, settings, .. } =
            read(path, "profile", "correct it, or delete it to start afresh")?;
        Ok(Self { disabled, priority, pinned, settings })
    }

    /// Writes a profile's file, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let Self { disabled, priority, pinned, settings } = self.clone();
        write(path, &ProfileV1 { format: FORMAT, disabled, priority, pinned, settings })
    }
}

pub(super) fn write(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let text = toml::to_string_pretty(value).map_err(io::Error::other);
    text.and_then(|text| write_atomically(path, text.as_bytes())).map_err(Error::io("write", path))
}

/// Reads a TOML file that is a `what` and has a `format`. `help` says what to do if it is damaged.
pub(super) fn read<T: DeserializeOwned>(path: &Path, what: &str, help: &str) -> Result<T, Error> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    fs::File::open(path)
        .and_then(|file| file.take(limits::TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::io("read", path))?;
    if bytes.len() as u64 > limits::TEXT_BYTES {
        return Err(Error::new(format!("{name} is not a {what}: it is over {}", limits::describe(limits::TEXT_BYTES))));
    }
    let damaged = |problem: Diagnostic| {
        Error::new(format!("{name} is not a valid {what}")).with_help(help).because([problem.in_file(&name)])
    };
    let (text, bad_encoding) = text::decode(&bytes);
    let (table, syntax_errors) = parse_toml(&text);
    if let Some(problem) = bad_encoding.into_iter().chain(syntax_errors).next() {
        return Err(damaged(problem));
    }
    let format = table.get("format").and_then(|value| value.get_ref().as_number()).map(|number| number as i64);
    drop(table);
    match format {
        Some(FORMAT) => toml::from_str(&text).map_err(|error| {
            damaged(Diagnostic::error(Code::InvalidField, error.message()).at(&text, error.span().unwrap_or(0..0)))
        }),
        Some(newer) if newer > FORMAT => {
            Err(Error::new(format!("{name} is a {what} in format {newer}, from a newer Starloom"))
                .with_help("update Starloom"))
        }
        _ => Err(damaged(Diagnostic::error(Code::MissingField, format!("it does not start with `format = {FORMAT}`")))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. This text must stay readable, so never edit it.
    const FORMAT_1: &str = "format = 1\ndisabled = [\"a\"]\n\n[priority]\nb = -2\n\n[pinned]\nb = \"1.2.0\"\n\n\
                            [settings.b]\nloud = true\nmood = \"calm\"\nrecoil = 1.5\n";

    fn check(text: &str) -> Result<Profile, Error> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("p.toml"), text).unwrap();
        Profile::read(&folder.path().join("p.toml"))
    }

    #[test]
    fn format_1_is_read_and_written() {
        let profile = check(FORMAT_1).unwrap();
        assert_eq!((profile.disabled.contains("a"), profile.priority["b"]), (true, -2));
        assert_eq!(profile.pinned["b"], Version::new(1, 2, 0));
        assert_eq!(profile.settings["b"]["recoil"], SettingValue::Number(1.5));
        let folder = tempfile::tempdir().unwrap();
        profile.write(&folder.path().join("p.toml")).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("p.toml")).unwrap(), FORMAT_1);
    }

    #[test]
    fn damage_is_placed_and_a_newer_format_is_named() {
        assert_eq!(check("format = 1\ndisabeld = []").unwrap_err().diagnostics[0].line, Some(2));
        assert!(check("format = 2\nfuture = 1").unwrap_err().message.contains("newer Starloom"));
        assert!(check("").is_err());
    }
}
