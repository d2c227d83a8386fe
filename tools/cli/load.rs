//! Loading for a command, and finding the definition that its arguments name.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use starloom_kinds::Id;
use starloom_loader::{KindView, Loaded, Progress, Status};
use starloom_pack::{Error, Profile, Sources, listed, nearest};

use crate::context::Context;
use crate::output::WARN;
use crate::print::count;

/// A load that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

/// Loads the built-in packs and the mods folder, under the profile in use.
pub fn load(context: &Context) -> Result<Loaded, Error> {
    Ok(load_from(&context.sources(), &context.profile()?))
}

/// Loads `sources`, with a progress bar on a terminal if it takes long.
pub fn load_from(sources: &Sources, profile: &Profile) -> Loaded {
    let progress = Progress::default();
    with_progress(&progress, || starloom_loader::load(sources, profile, &progress))
}

/// Does `work`, and meanwhile shows `progress` on a terminal.
pub fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let (working, finished) = std::sync::mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let (bar, start) = (ProgressBar::new(100).with_style(style), Instant::now());
            while finished.recv_timeout(Duration::from_millis(50)) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                if start.elapsed() > PATIENCE {
                    bar.set_position((progress.fraction() * 100.0) as u64);
                    bar.set_message(progress.activity());
                }
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work()
    })
}

/// Says on standard error that some packs play no part in what is reported.
pub fn mention_failures(loaded: &Loaded) {
    let failed = loaded.packs.iter().filter(|report| report.status == Status::Failed).count();
    if failed > 0 {
        note!("{WARN}note{WARN:#}: {} failed to load; `starloom check` says why", count(failed, "pack"));
    }
}

/// Every kind that `name` could mean, which is at least one.
pub fn kinds<'a>(loaded: &'a Loaded, name: &'a str) -> Result<Vec<KindView<'a>>, Error> {
    let kinds: Vec<_> = loaded.catalog.kinds_called(name).collect();
    let known: Vec<_> = loaded.catalog.kinds().collect();
    let unknown =
        Error::new(format!("there is no kind `{name}`")).with_help(format!("the kinds are {}", known.join(", ")));
    if kinds.is_empty() { Err(unknown.suggesting(name, known)) } else { Ok(kinds) }
}

/// The kind and id that a command's arguments name. The id may lack its pack, where only one pack has it.
pub fn definition(loaded: &Loaded, kind: &str, typed: &str) -> Result<(&'static str, Id), Error> {
    let kinds = kinds(loaded, kind)?;
    let ids = || {
        kinds.iter().flat_map(|kind| {
            kind.definitions().map(|(id, _)| id).chain(kind.abstract_ids()).map(|id| (kind.label(), id))
        })
    };
    let own_name = |id: &str| id.rsplit(':').next().unwrap_or_default().to_owned();
    let has_it = |kind: &&KindView| kind.home(Id::from(typed)).is_some();
    if let Some(kind) = kinds.iter().find(has_it) {
        return Ok((kind.label(), kind.get(Id::from(typed)).map_or(Id::from(typed), |(current, _)| current)));
    }
    // A pack's id stands for its `main`, as in `starloom play PACK`.
    let main = Id::from(&format!("{typed}:main"));
    let has_namesake = ids().any(|(_, id)| own_name(&id) == typed);
    if let Some(found) = ids().find(|&(_, id)| id == main && kind == "mode" && !has_namesake) {
        return Ok(found);
    }
    let namesakes: Vec<_> = ids().filter(|(_, id)| own_name(id) == own_name(typed)).collect();
    let error = Error::new(format!("there is no {kind} `{typed}`"));
    let report = typed.split_once(':').and_then(|(pack, _)| loaded.report(pack));
    Err(match (namesakes.as_slice(), report.map(|report| (&report.id, report.status))) {
        (&[only], _) if !typed.contains(':') => return Ok(only),
        (_, Some((pack, Status::Disabled))) => {
            error.with_help(format!("`{pack}` is disabled; `starloom enable {pack}` loads it"))
        }
        (_, Some((pack, Status::Failed))) => error
            .with_help(format!("`{pack}` failed to load"))
            .because(loaded.errors().filter(|problem| problem.pack.as_ref() == Some(pack)).cloned()),
        ([_, _, ..], _) if !typed.contains(':') => {
            Error::new(format!("{kind} `{typed}` could mean any of {}", listed(namesakes.iter().map(|(_, id)| id))))
                .with_help("give the whole id")
        }
        ([(_, first), ..], _) => error.with_help(format!("did you mean `{first}`?")),
        _ => error.with_help(match nearest(typed, ids().map(|(_, id)| id)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("`starloom list {kind}` shows the ids"),
        }),
    })
}
