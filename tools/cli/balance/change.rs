//! `--set`: changes to try, loaded as the patches of a pack that comes after all others.

use std::fmt::Write;
use std::fs;
use std::sync::Arc;

use starloom_loader::Catalog;
use starloom_pack::Error;

use crate::{Context, assignment};

const PACK: &str = "balance_set";

/// One field of one definition, and the value to try.
#[derive(Clone)]
pub struct Change {
    kind: String,
    id: String,
    /// A dotted TOML key, which may start with an operator such as `multiply`.
    field: String,
    value: String,
}

impl Change {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (target, value) = assignment::split(text)?;
        let mut parts = target.splitn(3, '.').map(str::to_owned);
        let (Some(kind), Some(id), Some(field)) = (parts.next(), parts.next(), parts.next()) else {
            return Err("expected a kind, a whole id and a field, as in weapon.pack:rifle.damage=12".to_owned());
        };
        if text.contains(char::is_control) {
            return Err("a change is one line".to_owned());
        }
        // A shell has usually eaten the quotes round a word.
        let is_word =
            value.starts_with(|c: char| c.is_alphabetic() || c == '#') && !["true", "false"].contains(&value.as_str());
        Ok(Self { kind, id, field, value: if is_word { quoted(&value) } else { value } })
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}: {} = {}", self.kind, self.id, self.field, self.value)
    }
}

/// A JSON string is also a TOML string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The catalog with `changes` made.
pub fn apply(changes: &[Change], baseline: &Catalog, context: &Context) -> Result<Arc<Catalog>, Error> {
    let mut manifest = format!("format = 1\nid = \"{PACK}\"\nversion = \"1.0.0\"\n\n[dependencies]\n");
    baseline
        .packs()
        .iter()
        .for_each(|loaded| _ = writeln!(manifest, "{} = \"={}\"", loaded.pack.id(), loaded.pack.version()));
    let mut patches = String::new();
    for Change { kind, id, field, value } in changes {
        super::params::check_spelling(baseline, kind, id, field)?;
        _ = writeln!(patches, "patch.{}.{}.{field} = {value}", quoted(kind), quoted(id));
    }
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("content"))?;
    fs::write(folder.path().join("pack.toml"), manifest)?;
    fs::write(folder.path().join("content/set.toml"), patches)?;

    let mut sources = context.sources();
    sources.named.push(folder.path().into());
    let loaded = crate::load::load_from(&sources, &context.profile()?);
    if loaded.catalog.pack(PACK).is_none() {
        let own = loaded.diagnostics.into_iter().filter(|diagnostic| diagnostic.pack.as_deref() == Some(PACK));
        return Err(Error::new("a change given with --set cannot be made").because(own));
    }
    Ok(loaded.catalog)
}
