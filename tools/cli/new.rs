//! `starloom new`

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;
use starloom_pack::{Error, MANIFEST, read_packs, suggest_id};

use crate::installed::Installed;
use crate::output::{self, BOLD, GOOD, shown};
use crate::{Context, Outcome, editor, signals};

/// A new pack's files. `{id}`, `{name}` and `{dependencies}` are filled in.
const TEMPLATE: [(&str, &str); 4] = [
    (MANIFEST, include_str!("template/pack.toml")),
    ("content/main.toml", include_str!("template/main.toml")),
    ("scripts/armor.lua", include_str!("template/armor.lua")),
    ("tests/armor.lua", include_str!("template/armor_test.lua")),
];

#[derive(clap::Args)]
pub struct Args {
    /// The pack's id: a small letter, then small letters, digits and `_`
    #[arg(value_parser = pack_id)]
    id: String,
    /// The name that players see [default: from the id]
    #[arg(long)]
    name: Option<String>,
    /// An installed pack to depend on; may be repeated
    #[arg(long, value_name = "ID")]
    needs: Vec<String>,
}

fn pack_id(typed: &str) -> Result<String, String> {
    if starloom_pack::is_valid_id(typed) {
        return Ok(typed.into());
    }
    Err(format!("an id is a small letter, then small letters, digits and `_`; try `{}`", suggest_id(typed)))
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (id, installed) = (&args.id, Installed::read(context)?);
    if let Ok(existing) = installed.get(id) {
        return Err(Error::new(format!("there is already a pack `{id}`, at {}", existing.origin()))
            .with_help("choose another id"));
    }
    let _deferred = signals::defer();
    let folder = context.library().create(id, |draft| {
        write_template(draft, &args, &installed)?;
        let pack = read_packs(draft).remove(0);
        if pack.has_errors() {
            return Err(Error::new("no pack was made").because(pack.diagnostics().to_vec()));
        }
        editor::set_up(draft, &pack, &installed)
    })?;

    if context.json {
        output::json(&json!({ "id": id, "path": folder.to_string_lossy() }));
        return Ok(ExitCode::SUCCESS);
    }
    let folder = shown(&folder);
    say!("{GOOD}Made{GOOD:#} the pack {id} in {folder}. Open that folder in your editor, and then:\n");
    for (command, what) in [
        ("starloom".to_owned(), "play; what you save takes effect at once"),
        (format!("starloom test {id}"), "run its tests"),
        (format!("starloom pack {folder}"), "make a zip to share"),
    ] {
        say!("  {BOLD}{command}{BOLD:#}\n      {what}");
    }
    Ok(ExitCode::SUCCESS)
}

fn write_template(folder: &Path, args: &Args, installed: &Installed) -> Result<(), Error> {
    let mut dependencies = String::new();
    for id in &args.needs {
        let (version, start) = (installed.get(id)?.version(), format!("\n{id} = "));
        if !format!("{}\n{dependencies}", TEMPLATE[0].1).contains(&start) {
            dependencies +=
                &format!("{id} = \"{}\"\n", starloom_pack::Version { build: Default::default(), ..version.clone() });
        }
    }
    let from_id = args.id[..1].to_uppercase() + &args.id[1..].replace('_', " ");
    // A string in JSON is one in TOML too.
    let name = json!(args.name.as_ref().unwrap_or(&from_id)).to_string();
    for (path, template) in TEMPLATE {
        let text = template.replace("{id}", &args.id).replace("{dependencies}", &dependencies).replace("{name}", &name);
        editor::write(&folder.join(path), &text)?;
    }
    Ok(())
}
