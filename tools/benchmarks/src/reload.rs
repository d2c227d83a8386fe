//! Edits among 500 packs: the work to reload each, and the whole wait from saving to having the new catalog.

use std::path::PathBuf;
use std::time::Duration;

use starloom_loader::{Reload, Reloader, Session};
use starloom_pack::{Changes, Profile, Scanner};

use crate::Outcome;
use crate::load::{PACKS, baseline};
use crate::mod_list::{self, Files, ModList, sources};
use crate::report::{self, median, percentile, timed};

const EDITS: usize = 21;
const SAVES: usize = 100;

/// Makes the nth edit, and returns the path that it wrote.
type Edit = fn(&ModList, usize) -> Outcome<PathBuf>;

pub fn run() -> Outcome {
    let list = ModList::write(PACKS)?;
    let baseline = baseline(&list)?;
    report::figure("baseline: unzip and parse on one thread", baseline, "ms");
    report::ratio("work: one file of a folder", work(&list, edit_one_file)?, "ms", baseline, 0.3);
    report::ratio("work: the zip that all others depend on", work(&list, edit_first_pack)?, "ms", baseline, 0.3);
    report::figure("work: a new weapon in that folder", work(&list, add_weapon)?, "ms");
    report::figure("work: a kind that this zip declares for all others", work(&list, edit_declared_kind)?, "ms");
    let waits = saves(&list)?;
    report::figure("save to live, median", median(&waits), "ms");
    report::ratio("save to live, 95th percentile", percentile(&waits, 0.95), "ms", baseline, 0.6);
    list.put_folder("all", &vec![("pack.toml", mod_list::manifest("all", &[]))])?;
    report::ratio("work: a \"*\" patch to 30,000 weapons", work(&list, edit_wildcard)?, "ms", baseline, 0.3);
    Ok(())
}

/// A pack's files, with a new value in the weapon that other packs extend.
fn with_spread(pack: usize, edit: usize) -> Files {
    let edited = |text: String| text.replace("[weapon.w0]\n", &format!("[weapon.w0]\nspread = 1.{edit}1\n"));
    mod_list::pack(pack).into_iter().map(|(path, text)| (path, edited(text))).collect()
}

fn edit_one_file(list: &ModList, edit: usize) -> Outcome<PathBuf> {
    let mut files = with_spread(PACKS - 1, edit);
    files.retain(|(path, _)| path.ends_with("weapons.toml"));
    list.put_folder(&format!("m{}", PACKS - 1), &files)
}

fn add_weapon(list: &ModList, edit: usize) -> Outcome<PathBuf> {
    list.put_folder(&format!("m{}", PACKS - 1), &vec![("content/new.toml", format!("[weapon.new{edit}]\n"))])
}

fn edit_first_pack(list: &ModList, edit: usize) -> Outcome<PathBuf> {
    list.put_zip("m0", &with_spread(0, edit))
}

/// The worst case: every pack that can see the kind is compiled again.
fn edit_declared_kind(list: &ModList, edit: usize) -> Outcome<PathBuf> {
    let mut files = mod_list::pack(0);
    files.push(("content/kind.toml", format!("[kind.k.fields]\nn = {{ type = \"number\", default = {edit} }}\n")));
    list.put_zip("m0", &files)
}

fn edit_wildcard(list: &ModList, edit: usize) -> Outcome<PathBuf> {
    list.put_folder("all", &vec![("content/a.toml", format!("[patch.weapon.\"*\"]\nmultiply.damage = 1.{edit}1\n"))])
}

/// The median time to rescan, load, and free what the edit made obsolete.
fn work(list: &ModList, edit: Edit) -> Outcome<f64> {
    let (mut scanner, mut session, profile) =
        (Scanner::new(sources(list.path())), Session::default(), Profile::default());
    session.update(&scanner.scan(), &profile);
    let time = |number| {
        let changes = Changes { paths: [edit(list, number)?].into(), ..Changes::default() };
        let (reload, time) = timed(|| {
            let reload = session.update(&scanner.rescan(&changes), &profile);
            session.tidy();
            reload
        });
        applied(Some(reload)).map(|()| time)
    };
    Ok(median(&(0..EDITS).map(time).collect::<Outcome<Vec<_>>>()?))
}

/// The time from before each write until its catalog has come through the watcher and the reloader.
fn saves(list: &ModList) -> Outcome<Vec<f64>> {
    let reloader = Reloader::start(sources(list.path()), Profile::default());
    applied(reloader.wait())?;
    let wait = |number| {
        std::thread::sleep(Duration::from_millis(50));
        let (outcome, time) = timed(|| {
            edit_one_file(list, EDITS + number).and_then(|_| applied(reloader.wait_for(Duration::from_secs(10))))
        });
        outcome.map(|()| time)
    };
    (0..SAVES).map(wait).collect()
}

fn applied(reload: Option<Reload>) -> Outcome {
    let is_clean = reload.is_some_and(|reload| reload.is_new && reload.loaded.diagnostics.is_empty());
    if is_clean { Ok(()) } else { Err("an edit did not apply cleanly".into()) }
}
