//! `starloom priority`

use std::process::ExitCode;

use serde_json::json;
use starloom_pack::{Error, printable};

use crate::installed::Installed;
use crate::output::{self, BOLD};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's id
    id: String,
    /// Its priority, which starts at 0. A higher one loads later, and wins conflicts
    #[arg(allow_negative_numbers = true, group = "place")]
    number: Option<i32>,
    /// Load it just before this pack
    #[arg(long, value_name = "ID", group = "place")]
    before: Option<String>,
    /// Load it just after this pack
    #[arg(long, value_name = "ID", group = "place")]
    after: Option<String>,
}

pub fn run(Args { id, number, before, after }: Args, context: &Context) -> Outcome {
    let mut installed = Installed::read(context)?;
    let pack = installed.get(&id)?.clone();
    let id = pack.id().to_owned();
    let beside = before.as_deref().or(after.as_deref());
    let new_order = beside.map(|other| moved(&mut installed, &id, other, after.is_some())).transpose()?;
    installed.profile = context.profiles().update(&context.profile_name, |profile| {
        match (new_order, number) {
            (Some(ids), _) => profile.set_order(ids.iter().map(String::as_str)),
            (None, Some(number)) => profile.set_priority(pack.manifest(), number),
            (None, None) => {}
        }
        profile.clone()
    })?;

    let (priority, order) = (installed.profile.priority_of(pack.manifest()), load_order(&installed));
    let place = order.iter().position(|other| *other == id).map(|index| index + 1);
    if context.json {
        output::json(&json!({ "id": id, "priority": priority, "place": place, "order": order }));
    } else {
        let place = place
            .map_or("is disabled".into(), |place| format!("is number {place} of {} in the load order", order.len()));
        say!("{BOLD}{}{BOLD:#} has priority {priority}, and {place}", printable(&id));
    }
    Ok(ExitCode::SUCCESS)
}

fn load_order(installed: &Installed) -> Vec<String> {
    installed.enabled().iter().map(|pack| pack.id().into()).collect()
}

/// The load order with `id` beside `other`, unless dependencies forbid that.
fn moved(installed: &mut Installed, id: &str, other: &str, is_after: bool) -> Result<Vec<String>, Error> {
    let packs = [installed.get(id)?.clone(), installed.get(other)?.clone()];
    let other = packs[1].id();
    if id == other || packs.iter().any(|pack| !installed.profile.is_enabled(pack.manifest())) {
        return Err(Error::new("name two different packs, both enabled"));
    }
    let (first, second) = if is_after { (other, id) } else { (id, other) };
    let place = |order: &[String], wanted: &str| order.iter().position(|id| id == wanted).unwrap_or(0);
    let mut order = load_order(installed);
    order.retain(|listed| listed != id);
    order.insert(place(&order, other) + usize::from(is_after), id.into());

    // What the first needs has to come before it, or it would wait for them and be overtaken.
    let needed = starloom_pack::requirements(&[first], &installed.chosen);
    let early = place(&order, first);
    order[early..].sort_by_key(|id| !needed.contains(id));
    installed.profile.set_order(order.iter().map(String::as_str));
    let result = load_order(installed);
    if place(&result, first) > place(&result, second) {
        return Err(Error::new(format!(
            "`{first}` cannot load before `{second}`: a pack always loads after its dependencies"
        )));
    }
    Ok(result)
}
